"""The vocabulary of an image pipeline."""

from typing import Literal

from spec_edsl import operation


@operation
def load(*, pattern: str) -> None: ...


@operation
def stage(*, name: str) -> None: ...


@operation
def resize(*, width: int) -> None: ...


@operation
def save(*, format: Literal["png", "webp"], quality: int = 90) -> None: ...
