"""Visitors and transformers that dispatch on a node's class and never recurse."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, cast

from compilerkit_core.nodes import N, Node, children, field_names, is_sequence, replace


class _Dispatcher:
    def _handlers(self, prefix: str) -> Callable[[type], Callable[[Any], Any] | None]:
        """A cached look-up of the method `prefix + ClassName`, falling back to base classes."""
        known: dict[type, Callable[[Any], Any] | None] = {}

        def handler(cls: type) -> Callable[[Any], Any] | None:
            if cls not in known:
                methods = [getattr(self, prefix + base.__name__, None) for base in cls.__mro__]
                known[cls] = next(filter(None, methods), None)
            return known[cls]

        return handler


class Visitor(_Dispatcher):
    """Calls `enter_Kind(node)` before a node's children and `leave_Kind(node)` after them.

    An `enter_` method that returns False skips the children.
    """

    def visit(self, root: Node) -> None:
        entering, leaving = self._handlers("enter_"), self._handlers("leave_")
        pending: list[tuple[Node, Callable[[Any], Any] | None]] = [(root, None)]
        while pending:
            current, leave = pending.pop()
            if leave:
                leave(current)
                continue
            enter = entering(type(current))
            if leave := leaving(type(current)):
                pending.append((current, leave))
            if enter is None or enter(current) is not False:
                pending += [(child, None) for child in reversed(children(current))]


class Transformer(_Dispatcher):
    """Rebuilds a tree from the leaves up, replacing each node by `leave_Kind(node)`."""

    def transform(self, root: Node) -> Node:
        leaving = self._handlers("leave_")

        def step(current: Node) -> Node:
            leave = leaving(type(current))
            return current if leave is None else cast(Node, leave(current))

        return rewrite(root, step)


def rewrite(root: Node, step: Callable[[Node], Node]) -> Node:
    """Apply `step` to every node, children first. Unchanged subtrees are shared, not copied."""
    done: list[Node] = []
    pending: list[tuple[Node, list[Node] | None]] = [(root, None)]
    while pending:
        current, old = pending.pop()
        if old is None:
            old = children(current)
            pending.append((current, old))
            pending += [(child, None) for child in reversed(old)]
            continue
        first = len(done) - len(old)
        done[first:] = [step(_with_children(current, old, done[first:]))]
    return done[0]


def _with_children(parent: N, old: list[Node], new: list[Node]) -> N:
    if all([a is b for a, b in zip(old, new, strict=True)]):
        return parent
    supply = iter(new)
    names = field_names(type(parent))
    return replace(parent, **{name: _refill(getattr(parent, name), supply) for name in names})


def _refill(value: Any, supply: Iterator[Node]) -> Any:
    if isinstance(value, Node):
        return next(supply)
    if is_sequence(value):
        return type(value)([_refill(item, supply) for item in value])
    return value
