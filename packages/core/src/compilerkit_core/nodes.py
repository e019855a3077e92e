"""Tree nodes, and the walks over them that need no knowledge of any language.

Nothing here recurses, so a tree may be as deep as memory allows. A node's
children are the nodes in its fields, also inside tuples and lists.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

from compilerkit_core.source import NO_SPAN, Span

T = TypeVar("T")
N = TypeVar("N", bound="Node")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: type[T]) -> type[T]:
    """Make a slots dataclass.

    Only the type checker forbids mutation: freezing at run time would make
    construction 3.5 times slower. A field declared with `compare=False` is an
    annotation, like `span`: walks, `==` and `dump` pass over it.
    """
    # Without a docstring, `dataclass` spends half its time computing a signature for one.
    cls.__doc__ = cls.__doc__ or cls.__name__
    return dataclass(slots=True, eq=False, repr=False)(cls)


@node
class Node:
    """The base of all nodes. `==` compares structure and ignores spans."""

    span: Span = field(default=NO_SPAN, kw_only=True, compare=False)

    def __eq__(self, other: object) -> bool:
        return equal(self, other) if isinstance(other, Node) else NotImplemented

    def __repr__(self) -> str:
        return _one_line(self)


class _FieldNames(dict[type[Node], tuple[str, ...]]):
    def __missing__(self, cls: type[Node]) -> tuple[str, ...]:
        names = self[cls] = tuple([f.name for f in fields(cls) if f.compare])
        return names


_FIELD_NAMES = _FieldNames()


def field_names(cls: type[Node]) -> tuple[str, ...]:
    """The fields that make up a node's structure, in order."""
    return _FIELD_NAMES[cls]


def is_sequence(value: object) -> bool:
    """Whether walks look inside `value`. Named tuples, such as spans, are leaves."""
    return type(value) is tuple or type(value) is list


def replace(old: N, /, **changes: Any) -> N:
    """A copy with some fields changed; the span and other annotations carry over."""
    kept = {f.name: getattr(old, f.name) for f in fields(old) if f.init}
    return type(old)(**(kept | changes))


def children(parent: Node) -> list[Node]:
    """The nodes directly below `parent`, in field order."""
    found = []
    pending = [getattr(parent, name) for name in _FIELD_NAMES[type(parent)]]
    while pending:
        value = pending.pop()
        if isinstance(value, Node):
            found.append(value)
        elif type(value) is tuple or type(value) is list:
            pending += value
    found.reverse()
    return found


def walk(root: Node) -> Iterator[Node]:
    """Every node of a tree, parents first, left to right."""
    pending = [root]
    while pending:
        current = pending.pop()
        yield current
        pending += reversed(children(current))


def equal(left: object, right: object) -> bool:
    """Structural equality, as a compiler needs it.

    `1`, `1.0` and `True` differ, as do the two zeros, and NaN equals itself.
    A list equals a tuple with the same items.
    """
    pending: list[tuple[Any, Any]] = [(left, right)]
    while pending:
        a, b = pending.pop()
        if a is b:
            continue
        if is_sequence(a) and is_sequence(b):
            if len(a) != len(b):
                return False
            pending += zip(a, b, strict=True)
        elif type(a) is not type(b):
            return False
        elif isinstance(a, Node):
            pending += [(getattr(a, name), getattr(b, name)) for name in _FIELD_NAMES[type(a)]]
        elif repr(a) != repr(b) if isinstance(a, float | complex) else a != b:
            return False
    return True


def _one_line(root: Node) -> str:
    """The constructor calls that would build `root`, without spans."""
    pieces = []
    pending: list[tuple[str, Any]] = [("", root)]
    end = object()
    while pending:
        prefix, value = pending.pop()
        pieces.append(prefix)
        if isinstance(value, Node):
            opening, closing = f"{type(value).__name__}(", ")"
            items = [(f"{name}=", getattr(value, name)) for name in _FIELD_NAMES[type(value)]]
        elif is_sequence(value):
            brackets = ("(", ",)" if len(value) == 1 else ")")
            opening, closing = brackets if type(value) is tuple else ("[", "]")
            items = [("", item) for item in value]
        else:
            pieces.append("" if value is end else repr(value))
            continue
        pieces.append(opening)
        pending.append((closing, end))
        pending += reversed([(", " * (i > 0) + key, item) for i, (key, item) in enumerate(items)])
    return "".join(pieces)
