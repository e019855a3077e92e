"""Types, as a graph that unification rewrites in place.

Any node may be linked to another, so call `resolve` (or `expand.expand_head`) before
looking at one. Cycles pass only through `Object` and `Variant`. Every node has a level
(Rémy, "Extension of ML type system with a sorted equational theory on types", 1992);
the nodes at level `GENERIC` are the ones that instantiation copies.

An open object or variant type is one node with one row variable, `rest`, that belongs
to it alone. Unifying two of them merges the nodes, so rows never form chains.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.typer.paths import Path
from caml_llvm.typer.state import state

GENERIC = 100_000_000


class Type:
    """`scope` is the lowest level at which the GADT equations that the node relies on hold."""

    __slots__ = ("level", "link", "scope")

    link: Type | None
    level: int
    scope: int

    def __repr__(self) -> str:
        from caml_llvm.typer.type_printing import show_type

        return show_type(self)

    def parts(self) -> Sequence[Type]:
        """The types directly inside this one."""
        return ()


class Var(Type):
    __slots__ = ("name",)

    def __init__(self, level: int, name: str | None = None) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.name = name


class Univar(Type):
    """A variable that a `Poly` binds."""

    __slots__ = ("name",)

    def __init__(self, level: int, name: str | None = None) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.name = name


class Arrow(Type):
    """`label` is "", "name" or "?name"; an optional parameter's type is an `option`.

    `guessed` marks an arrow inferred from a call, whose labels may not be reordered.
    """

    __slots__ = ("guessed", "label", "param", "result")

    def __init__(
        self, level: int, label: str, param: Type, result: Type, guessed: bool = False
    ) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.label = label
        self.param = param
        self.result = result
        self.guessed = guessed

    def parts(self) -> Sequence[Type]:
        return self.param, self.result


class Tuple(Type):
    __slots__ = ("items",)

    def __init__(self, level: int, items: Sequence[Type]) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.items = items

    def parts(self) -> Sequence[Type]:
        return self.items


class Con(Type):
    """A named type applied to its arguments."""

    __slots__ = ("args", "path")

    def __init__(self, level: int, path: Path, args: Sequence[Type] = ()) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.path = path
        self.args = args

    def parts(self) -> Sequence[Type]:
        return self.args


class RowName(NamedTuple):
    """The abbreviation that a row came from, which lets it print as `#c` or `[< t ]`."""

    path: Path
    args: Sequence[Type]


class Row(Type):
    """`rest` is a `Var` while the row may change, None if it is exact, else rigid.

    A `fixed` row has a variable that is being checked to be universal.
    """

    __slots__ = ("fixed", "name", "rest")

    rest: Type | None
    name: RowName | None
    fixed: bool

    @property
    def has_variable(self) -> bool:
        return self.rest is not None and isinstance(resolve(self.rest), Var)

    @property
    def is_flexible(self) -> bool:
        return self.has_variable and not self.fixed

    def _tail(self) -> list[Type]:
        return [*([self.rest] if self.rest else ()), *(self.name.args if self.name else ())]


class Object(Row):
    """The type of self has its class's level as `self_level`: it may not be closed, or leave.

    While an immediate object is checked, its closed type can still gain its `private` methods.
    """

    __slots__ = ("methods", "private", "self_level")

    def __init__(
        self, level: int, methods: dict[str, Type], rest: Type | None, name: RowName | None = None
    ) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.methods = methods
        self.rest = rest
        self.name = name
        self.fixed = False
        self.self_level = 0
        self.private: dict[str, Type] | None = None

    def may_gain(self, name: str) -> bool:
        return self.is_flexible or name in (self.private or ())

    def parts(self) -> Sequence[Type]:
        return [*self.methods.values(), *self._tail()]


class Tag(NamedTuple):
    """What a polymorphic variant type knows of one tag.

    A tag that is not `present` is merely allowed. Should it become present, all of its
    `args` must agree, and there must be none if it is `constant`. `matched` holds while
    the patterns that introduced the tag are being checked.
    """

    present: bool
    constant: bool
    args: tuple[Type, ...]
    matched: bool = False


class Variant(Row):
    """A polymorphic variant type. If it is `closed`, it has no tags besides `tags`."""

    __slots__ = ("closed", "tags")

    def __init__(
        self,
        level: int,
        tags: dict[str, Tag],
        closed: bool,
        rest: Type | None,
        name: RowName | None = None,
    ) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.tags = tags
        self.closed = closed
        self.fixed = False
        self.rest = rest
        self.name = name

    def parts(self) -> Sequence[Type]:
        return [*[arg for tag in self.tags.values() for arg in tag.args], *self._tail()]


class Poly(Type):
    """`'a 'b. body`: the type of a polymorphic field or method. `vars` is never empty."""

    __slots__ = ("body", "vars")

    def __init__(self, level: int, vars: Sequence[Type], body: Type) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.vars = vars
        self.body = body

    def parts(self) -> Sequence[Type]:
        return self.body, *self.vars


class Package(Type):
    """`(module path with type name = ...)`; the names are dotted and sorted."""

    __slots__ = ("args", "names", "path")

    def __init__(
        self, level: int, path: Path, names: tuple[str, ...], args: Sequence[Type]
    ) -> None:
        self.link = None
        self.level = level
        self.scope = 0
        self.path = path
        self.names = names
        self.args = args

    def parts(self) -> Sequence[Type]:
        return self.args


def resolve(type: Type) -> Type:
    """The node that stands for `type` now."""
    found = type
    while found.link is not None:
        found = found.link
    if state.trail is None:
        while type.link is not None:
            type.link, type = found, type.link
    return found


def reachable(*types: Type) -> list[Type]:
    """Every node of the types, once each, in reading order."""
    seen: dict[Type, None] = {}
    pending = list(reversed(types))
    while pending:
        type = pending.pop()
        while type.link is not None:
            type = type.link
        if type not in seen:
            seen[type] = None
            pending += reversed(type.parts())
    return list(seen)


def free_variables(*types: Type) -> list[Var]:
    return [type for type in reachable(*types) if isinstance(type, Var)]
