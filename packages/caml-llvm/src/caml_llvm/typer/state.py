"""The state of inference, which all operations on types share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from caml_llvm.typer.paths import Path
    from caml_llvm.typer.types import Type


class Equation(NamedTuple):
    """What a GADT pattern revealed about an abstract type, from level `scope` inwards."""

    type: Type
    scope: int


class State:
    """`equations` is replaced, never changed, so holding on to it saves it.

    `lock` lets one thread at a time check units or load the library's.
    """

    __slots__ = ("equations", "level", "lock", "trail")

    def __init__(self) -> None:
        self.lock = RLock()
        self.level = 1
        self.equations: dict[Path, Equation] = {}
        self.trail: list[tuple[object, str, Any]] | None = None

    def enter(self) -> int:
        """Go one level deeper, and give the level to come back to."""
        self.level += 1
        return self.level - 1

    def new_scope(self) -> int:
        """The scope of a new type or module: no variable that exists yet may mention it."""
        self.level += 1
        return self.level

    def set(self, node: object, attribute: str, value: object) -> None:
        """Change a type in a way that `attempt` can undo."""
        if self.trail is not None:
            self.trail.append((node, attribute, getattr(node, attribute)))
        setattr(node, attribute, value)

    @contextmanager
    def attempt(self, *, keep: bool = True) -> Iterator[None]:
        """Undo the block's changes if it raises, or in any case unless `keep`."""
        outer, level, equations = self.trail, self.level, self.equations
        trail = self.trail = []
        done = False
        try:
            yield
            done = keep
        finally:
            self.trail = outer
            if not done:
                self.level, self.equations = level, equations
                for node, attribute, value in reversed(trail):
                    setattr(node, attribute, value)
            elif outer is not None:
                outer += trail

    @contextmanager
    def fresh(self) -> Iterator[None]:
        """Check another unit, perhaps in the middle of one that needs it."""
        with self.lock:
            saved = self.level, self.equations, self.trail
            self.level, self.equations, self.trail = 1, {}, None
            try:
                yield
            finally:
                self.level, self.equations, self.trail = saved


state = State()
