"""Resolved names.

A path carries its own definition, so nothing needs an environment to find out what
a type or module is. That works because every identifier has exactly one definition:
whatever changes a signature gives its items new identifiers. Paths are interned, so
`is` compares them and they serve as dictionary keys. `definitions` reads them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Literal

from compilerkit_core.source import NO_SPAN, Span

Kind = Literal["value", "type", "extension", "module", "module type", "class", "class type"]
"""A namespace. Exceptions are extension constructors."""

Group = Literal["alone", "first", "next", "implied"]
"""An item's place in a `rec ... and` group. An implied item comes with a class or a row."""


class Path:
    """`scope` is the level at which the path's innermost identifier was bound."""

    __slots__ = ("derived", "info", "kind", "members", "name", "scope")

    def __init__(self, kind: Kind, name: str, scope: int, info: Any) -> None:
        self.kind = kind
        self.name = name
        self.scope = scope
        self.info = info
        self.members: Any = None
        self.derived: dict[object, Path] | None = None

    def __repr__(self) -> str:
        return self.name

    def dot(self, kind: Kind, name: str) -> Path:
        """The path of a component of this module."""
        if self.derived is None:
            self.derived = {}
        found = self.derived.get((kind, name))
        if found is None:
            found = self.derived[kind, name] = Dot(self, kind, name)
        return found

    def applied_to(self, argument: Path) -> Path:
        """The path of this functor's result."""
        # Kept with the argument, so that a library functor does not keep programs alive.
        if argument.derived is None:
            argument.derived = {}
        found = argument.derived.get(self)
        if found is None:
            found = argument.derived[self] = Applied(self, argument)
        return found

    def define(self, info: Any) -> None:
        """Replace a provisional definition, and forget all that was derived from it."""
        self.info = info
        self.members = None
        for path in (self.derived or {}).values():
            path.define(None)


class Ident(Path):
    """One binding of a name. While `info` is None, `pending` computes it."""

    __slots__ = ("group", "pending", "span")

    def __init__(
        self, kind: Kind, name: str, info: Any = None, scope: int = 0, span: Span = NO_SPAN
    ) -> None:
        self.kind = kind
        self.name = name
        self.scope = scope
        self.info = info
        self.members = self.derived = None
        self.span = span
        self.group: Group = "alone"
        self.pending: Callable[[], Any] | None = None


class UnitIdent(Ident):
    """A compilation unit. A library unit has one identifier for the whole process."""

    __slots__ = ("in_library",)

    def __init__(self, name: str, in_library: bool) -> None:
        super().__init__("module", name)
        self.in_library = in_library


class Dot(Path):
    """`parent.name`"""

    __slots__ = ("parent",)

    def __init__(self, parent: Path, kind: Kind, name: str) -> None:
        super().__init__(kind, name, parent.scope, None)
        self.parent: Final = parent

    def __repr__(self) -> str:
        return f"{self.parent!r}.{self.name}"


class Applied(Path):
    """`functor(argument)`, which occurs only inside types."""

    __slots__ = ("argument", "functor")

    def __init__(self, functor: Path, argument: Path) -> None:
        super().__init__("module", functor.name, max(functor.scope, argument.scope), None)
        self.functor: Final = functor
        self.argument: Final = argument

    def __repr__(self) -> str:
        return f"{self.functor!r}({self.argument!r})"


def roots(path: Path) -> list[Path]:
    """The identifiers that a path starts from."""
    while isinstance(path, Dot):
        path = path.parent
    return roots(path.functor) + roots(path.argument) if isinstance(path, Applied) else [path]
