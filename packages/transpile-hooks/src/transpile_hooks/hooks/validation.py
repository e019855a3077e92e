"""Checking what a plugin returns against the IR's own annotations."""

from __future__ import annotations

import types
import typing
from functools import cache
from typing import Any, Literal

from compilerkit_core.nodes import Node, field_names
from transpile_hooks import ir
from transpile_hooks.backend.templates import TemplateError, check_template
from transpile_hooks.linker.index import runtime_index

_TARGETS = (ir.Name, ir.Attribute, ir.Index, ir.Unpack)
_OPERATORS = {
    ir.Unary: ["+", "-", "~", "not"],
    ir.Binary: ["+", "-", "*", "/", "//", "%", "**", "@", "<<", ">>", "&", "|", "^"],
    ir.Compare: [*["==", "!=", "<", "<=", ">", ">=", "is", "in"], "is not", "not in"],
}


def fault_in(result: object, expected: object) -> str | None:
    pending: list[tuple[Any, Any, str]] = [(result, expected, "the result")]
    while pending:
        value, kind, place = pending.pop()
        origin, args = typing.get_origin(kind), typing.get_args(kind)
        if origin in (types.UnionType, typing.Union):
            pending += [(value, args[0], place)] * (value is not None)
        elif origin is Literal:
            if value not in args:
                return f"{place} is {value!r}, not one of {args}"
        elif origin is tuple:
            if type(value) not in (tuple, list) or (
                args[-1] is not ... and len(value) != len(args)
            ):
                return f"{place} is {_show(value)}, not a sequence of the right shape"
            kinds = [args[0]] * len(value) if args[-1] is ... else args
            pending += [(v, k, f"an item of {place}") for v, k in zip(value, kinds, strict=True)]
        elif not isinstance(value, kind):
            return f"{place} is {_show(value)}, not {kind.__name__}"
        elif isinstance(value, Node):
            cls: type = type(value)
            if fault := _fault_of(value):
                return fault
            hints = _hints(cls)
            pending += [
                (getattr(value, n), hints[n], f"{cls.__name__}.{n}") for n in field_names(cls)
            ]
    return None


def _fault_of(node: Node) -> str | None:
    cls = type(node)
    if cls in (ir.Expr, ir.Stmt) or getattr(ir, cls.__name__, None) is not cls:
        return f"{cls.__name__} is not a node of the IR"
    match node:
        case ir.Const(value) if not isinstance(value, int | float | complex | str | bytes):
            return None if value is None or value is ... else f"{_show(value)} is no constant"
        case ir.Unary(op) | ir.Binary(op) | ir.Compare(op) if op not in _OPERATORS[cls]:
            return f"{op!r} is no operator of {cls.__name__}"
        case ir.Runtime(name) | ir.RuntimeCall(name) if not runtime_index().knows(str(name)):
            return f"the runtime has no `{name}`"
        case ir.Assign(target) | ir.For(target) if not isinstance(target, _TARGETS):
            return f"{_show(target)} cannot be assigned to"
        case ir.Emit(str(template), [*args]):
            try:
                check_template(template, len(args))
            except TemplateError as error:
                return str(error)
    return None


@cache
def _hints(cls: type) -> dict[str, Any]:
    return typing.get_type_hints(cls)


def _show(value: object) -> str:
    return type(value).__name__ if isinstance(value, Node) else repr(value)[:40]
