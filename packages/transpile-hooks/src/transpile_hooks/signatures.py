"""Matching a call's arguments to parameters at compile time.

Compiled functions and runtime functions take one JavaScript argument for each parameter:
an array for `*args`, a dict for `**kwargs`, and `undefined` where the default applies.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from transpile_hooks import ir


class Slot(NamedTuple):
    name: str
    kind: ir.ParameterKind
    optional: bool


Signature = tuple[Slot, ...]


def signature_of(function: ir.Function) -> Signature:
    return tuple([Slot(p.variable.name, p.kind, bool(p.default)) for p in function.parameters])


def is_positional(signature: Signature) -> bool:
    return all([slot.kind.startswith("positional") for slot in signature])


def spell(signature: Signature) -> str:
    """The text that the runtime reads, such as `a,/,b=,*,c,**rest`."""
    words = []
    previous = ""
    for name, kind, optional in signature:
        if previous == "positional-only" != kind:
            words.append("/")
        if kind == "keyword-only" and previous not in ("*", kind):
            words.append("*")
        words.append(kind + name if kind[0] == "*" else name + "=" * optional)
        previous = kind
    return ",".join(words + ["/"] * (previous == "positional-only"))


def bind(
    signature: Signature, args: Sequence[ir.Expr], keywords: Sequence[ir.Keyword]
) -> list[ir.Expr | None] | None:
    """An argument for each parameter, or None if only the runtime can tell, or the call fails."""
    named = {keyword.name: keyword.value for keyword in keywords}
    if None in named:
        return None
    rest = list(args)
    bound: list[ir.Expr | None] = []
    for name, kind, optional in signature:
        value: ir.Expr | None = None
        if kind == "*":
            value, rest = ir.Collection("list", tuple(rest)), []
        elif kind == "**":
            if named:
                value = ir.Dict(tuple([(ir.Const(key), item) for key, item in named.items()]))
            named = {}
        elif rest and kind != "keyword-only":
            value = rest.pop(0)
            if isinstance(value, ir.Star) or (kind == "positional" and name in named):
                return None
        elif name in named and kind != "positional-only":
            value = named.pop(name)
        elif not optional:
            return None
        bound.append(value)
    if rest or named or not _keeps_order(bound, keywords):
        return None
    while bound and bound[-1] is None:
        bound.pop()
    return bound


def _keeps_order(bound: Sequence[ir.Expr | None], keywords: Sequence[ir.Keyword]) -> bool:
    """Whether running the keyword arguments in the parameters' order cannot be noticed."""
    places = {id(value): place for place, value in enumerate(bound)}
    moving = [k.value for k in keywords if not isinstance(k.value, ir.Const | ir.Function)]
    order = [places.get(id(value), len(bound)) for value in moving]
    return order == sorted(order) or all([isinstance(value, ir.Name) for value in moving])
