"""Groups a flat chain of operands and infix operators by precedence."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from caml_llvm.syntax import ast
from caml_llvm.syntax.builders.common import attach
from caml_llvm.syntax.limits import MAX_DEPTH, too_deep
from compilerkit_core.nodes import Node
from compilerkit_core.source import Span

T = TypeVar("T", bound=Node)

Chain = list[Any]
"""An operand, and then operators that are each followed by an operand, and attributes."""

_ASSIGN, _BAR, _COMMA, _OR, _AND, _COMPARE, _APPEND, _ATTRIBUTE, _CONS, _ADD, _MUL, _POWER = range(
    12
)
_RIGHT_ASSOCIATIVE = {_ASSIGN, _COMMA, _OR, _AND, _APPEND, _CONS, _POWER}
_BY_NAME = {":=": _ASSIGN, "|": _BAR, ",": _COMMA, "or": _OR, "||": _OR, "&": _AND, "&&": _AND}
_BY_NAME |= {"::": _CONS, "lsl": _POWER, "lsr": _POWER, "asr": _POWER}
_BY_FIRST_CHARACTER = dict.fromkeys("=<>|&$!", _COMPARE) | dict.fromkeys("@^", _APPEND)
_BY_FIRST_CHARACTER |= dict.fromkeys("+-", _ADD) | dict.fromkeys("*/%ml", _MUL)


def _precedence(operator: str) -> int:
    if operator in _BY_NAME:
        return _BY_NAME[operator]
    return _POWER if operator.startswith("**") else _BY_FIRST_CHARACTER[operator[0]]


def group_chain(
    chain: Chain, binary: Callable[[T, ast.Name, T], T], product: Callable[[Span, list[T]], T]
) -> T:
    """`product` makes the tuple of operands that commas separate; `binary` does the rest."""
    operands: list[T] = [chain[0]]
    pending: list[tuple[int, ast.Name]] = []
    if len(chain) > 2 * MAX_DEPTH:
        raise too_deep("operators in one expression", MAX_DEPTH, chain[0].span)

    def reduce_from(lowest: int) -> None:
        while pending and pending[-1][0] >= lowest:
            level, operator = pending.pop()
            if level != _COMMA:
                right = operands.pop()
                operands[-1] = binary(operands[-1], operator, right)
                continue
            count = 2
            while pending and pending[-1][0] == _COMMA:
                pending.pop()
                count += 1
            items = operands[-count:]
            operands[-count:] = [product(items[0].span.to(items[-1].span), items)]

    links = iter(chain[1:])
    for link in links:
        if type(link) is ast.Attribute:
            reduce_from(_ATTRIBUTE)
            operands[-1] = attach(operands[-1], (link,))
        else:
            level = _precedence(link.text)
            reduce_from(level + (level in _RIGHT_ASSOCIATIVE))
            pending.append((level, link))
            operands.append(next(links))
    reduce_from(_ASSIGN)
    return operands[0]
