"""Arithmetic on number literals at compile time, so that `10**9 + 7` is one constant."""

from __future__ import annotations

import operator
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from transpile_hooks import ir

_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "**": operator.pow,
    "<<": operator.lshift,
}
_MAX_EXPONENT = 128


def fold(expr: ir.Unary | ir.Binary) -> ir.Expr:
    with suppress(ArithmeticError, TypeError, ValueError):
        match expr:
            case ir.Unary(op, ir.Const(int() | float() as value)) if op in _UNARY:
                return ir.Const(_UNARY[op](value + 0 if isinstance(value, bool) else value))
            case ir.Binary(op, ir.Const(int() | float() as a), ir.Const(int() | float() as b)):
                grows = op in ("**", "<<") and (abs(b) > _MAX_EXPONENT or abs(a) > 2**64)
                if op in _BINARY and not grows:
                    return ir.Const(_BINARY[op](a, b))
    return expr
