"""The compiler answers `version("name")` itself, from its environment."""

from typing import NoReturn


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self) -> str:
        return f"No package metadata was found for {self.args[0]}"


def _not_found(name: str) -> NoReturn:
    raise PackageNotFoundError(name)
