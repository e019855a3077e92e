"""The shape of every node, read from its class: the one table behind all readers and writers."""

from __future__ import annotations

import ast
import dataclasses
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from compilerkit_core.nodes import Node
from py_astgen import nodes as n
from py_astgen.errors import Step

T = TypeVar("T")

REQUIRED: Any = dataclasses.MISSING

UNIONS = (n.mod, n.stmt, n.expr, n.pattern, n.type_param, n.boolop, n.operator, n.unaryop, n.cmpop)


class Field(NamedTuple):
    """`kind` names a union, a record or a plain type. In a list, `optional` is about its items."""

    name: str
    kind: str
    many: bool
    optional: bool
    default: Any


class Shape(NamedTuple):
    """One case of the union `kind`. A record is the only case of the kind with its own name."""

    name: str
    kind: str
    fields: tuple[Field, ...]
    build: Callable[..., Any]


def declare(name: str, annotation: str, default: object = REQUIRED) -> Field:
    """A field from the text of its annotation, such as `Sequence[expr | None]`."""
    item = annotation.removeprefix("Sequence[").removesuffix("]")
    kind = item.removesuffix(" | None")
    return Field(name, kind, item != annotation, kind != item, default)


def _shape(cls: type[Node]) -> Shape:
    fields = [declare(f.name, str(f.type), f.default) for f in dataclasses.fields(cls) if f.compare]
    kind = cls.__mro__[1] if issubclass(cls, UNIONS) else cls
    return Shape(cls.__name__, kind.__name__, tuple(fields), cls)


SHAPES = {
    name: _shape(cls)
    for name, cls in vars(n).items()
    if isinstance(cls, type) and issubclass(cls, Node) and cls not in (Node, *UNIONS)
}


def classes(*names: str) -> frozenset[type]:
    """Our classes of these names, and those of `ast` that this Python has."""
    return frozenset(
        [vars(home)[name] for name in names for home in (n, ast) if name in vars(home)]
    )


def by_class(table: dict[str, T]) -> dict[type, T]:
    """A table keyed by node names, rekeyed by the classes of both families."""
    return {cls: value for name, value in table.items() for cls in classes(name)}


SHAPE_OF = by_class(SHAPES)


def sized(items: Sequence[T]) -> Sequence[T]:
    """`items`, about to be read twice. An iterator would lose them, and is a `TypeError`."""
    len(items)
    return items


def members(parent: object) -> Iterator[tuple[tuple[Step, ...], Field, Any]]:
    """What a node of either family holds: each item's steps from it, its field and its value."""
    shape = SHAPE_OF.get(type(parent))
    for field in shape.fields if shape else ():
        value = getattr(parent, field.name, None)
        if field.many:
            for index, item in enumerate(sized(value or ())):
                yield (field.name, index), field, item
        elif value is not None:
            yield (field.name,), field, value


def subnodes(parent: object) -> list[Any]:
    return [value for _, _, value in members(parent) if type(value) in SHAPE_OF]


def descendants(root: object) -> Iterator[Any]:
    """Each distinct node of a tree, parents first. Safe on a tree that holds itself."""
    pending, seen = [root], set()
    while pending:
        current = pending.pop()
        if id(current) not in seen:
            seen.add(id(current))
            yield current
            pending += reversed(subnodes(current))
