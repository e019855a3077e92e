"""Expressions with operators, and the parentheses that their precedence calls for."""

from __future__ import annotations

from typing import Any

from py_astgen import nodes as n
from py_astgen.printer import marks as m
from py_astgen.printer import state as s
from py_astgen.printer.marks import AT_COMPARE, AT_IF, END, GROUP
from py_astgen.printer.state import COMPARE, EXPRESSIONS, MAX_CHAIN, OR, POWER, TEST, UNARY, Printer
from py_astgen.schema import by_class, classes

_BINARY_OPERATORS = {
    "BitOr": ("|", s.BIT_OR, m.AT_BIT_OR),
    "BitXor": ("^", s.BIT_XOR, m.AT_BIT_XOR),
    "BitAnd": ("&", s.BIT_AND, m.AT_BIT_AND),
    "LShift": ("<<", s.SHIFT, m.AT_SHIFT),
    "RShift": (">>", s.SHIFT, m.AT_SHIFT),
    "Add": ("+", s.SUM, m.AT_SUM),
    "Sub": ("-", s.SUM, m.AT_SUM),
    "Mult": ("*", s.PRODUCT, m.AT_PRODUCT),
    "MatMult": ("@", s.PRODUCT, m.AT_PRODUCT),
    "Div": ("/", s.PRODUCT, m.AT_PRODUCT),
    "FloorDiv": ("//", s.PRODUCT, m.AT_PRODUCT),
    "Mod": ("%", s.PRODUCT, m.AT_PRODUCT),
    "Pow": ("**", POWER, m.AT_POWER),
}
_COMPARISON_SIGNS = {
    "Eq": "==",
    "NotEq": "!=",
    "Lt": "<",
    "LtE": "<=",
    "Gt": ">",
    "GtE": ">=",
    "Is": "is",
    "IsNot": "is not",
    "In": "in",
    "NotIn": "not in",
}

SIGNS = by_class({name: sign for name, (sign, _, _) in _BINARY_OPERATORS.items()})
_BINARY = by_class({k: (f"{at}{sign} ", own) for k, (sign, own, at) in _BINARY_OPERATORS.items()})
_COMPARISONS = by_class({name: f"{AT_COMPARE}{sign} " for name, sign in _COMPARISON_SIGNS.items()})
_BOOLEAN = by_class({"Or": (f"{m.AT_BOOLEAN}or ", OR), "And": (f"{m.AT_BOOLEAN}and ", s.AND)})
_UNARY = by_class(
    {"Not": ("not ", s.NOT), "Invert": ("~", UNARY), "UAdd": ("+", UNARY), "USub": ("-", UNARY)}
)

_BIN_OP, _BOOL_OP, _UNARY_OP = classes("BinOp"), classes("BoolOp"), classes("UnaryOp")
_NAME, _CONSTANT, _ATTRIBUTE = classes("Name"), classes("Constant"), classes("Attribute")
_NOT = classes("Not")

# A compiler that folds `and` or `or` pairwise would soon run out of parentheses.
_DEEPEST_KEPT_GROUPING = 16


def binary(p: Printer, node: n.BinOp, level: int) -> str:
    sign, own = _BINARY[type(node.op)]
    left, right = node.left, node.right
    if own == POWER:
        base = EXPRESSIONS[type(left)](p, left, s.AWAIT)
        exponent = EXPRESSIONS[type(right)](p, right, UNARY)
        is_tight = base[0] != GROUP and is_simple(left) and is_simple(right)
        text = f"{base}{'**' if is_tight else sign}{exponent}"
    elif type(left) in _BIN_OP:
        text = _chain(p, node, own)
    else:
        first = EXPRESSIONS[type(left)](p, left, own)
        text = f"{first}{sign}{EXPRESSIONS[type(right)](p, right, own + 1)}"
    return f"{GROUP}{text}{END}" if level > own else text


def _chain(p: Printer, link: Any, own: int) -> str:
    """`a + b - c + ...` by a loop, which keeps a long sum linear in time and flat in stack."""
    links = []
    while type(link) in _BIN_OP and _BINARY[type(link.op)][1] == own:
        links.append(link)
        link = link.left
        if len(links) > MAX_CHAIN:
            raise RecursionError
    pieces = [EXPRESSIONS[type(link)](p, link, own)]
    for node in reversed(links):
        right = node.right
        pieces += _BINARY[type(node.op)][0], EXPRESSIONS[type(right)](p, right, own + 1)
    return "".join(pieces)


def is_simple(node: Any) -> bool:
    """A number or dotted name, perhaps signed: `**` and `:` take no spaces beside these."""
    if type(node) in _UNARY_OP and type(node.op) not in _NOT:
        node = node.operand
    if type(node) in _CONSTANT:
        return not isinstance(node.value, str | bytes | tuple)
    while type(node) in _ATTRIBUTE:
        node = node.value
    return type(node) in _NAME


def boolean(p: Printer, node: n.BoolOp, level: int) -> str:
    sign, own = _BOOLEAN[type(node.op)]
    if len(node.values) < 2:
        raise s.too_few(node, "values", "two operands")
    values = node.values
    if type(values[0]) in _BOOL_OP or type(values[-1]) in _BOOL_OP:
        values = _regrouped(node, own)
    texts = []
    for value in values:
        texts.append(EXPRESSIONS[type(value)](p, value, own + 1))
    text = sign.join(texts)
    return f"{GROUP}{text}{END}" if level > own else text


def _regrouped(node: n.BoolOp, own: int) -> list[n.expr]:
    operands: list[n.expr] = []
    deepest = 0
    pending: list[tuple[Any, int]] = [(node, 0)]
    while pending:
        value, depth = pending.pop()
        if type(value) in _BOOL_OP and _BOOLEAN[type(value.op)][1] == own and len(value.values) > 1:
            pending += [(operand, depth + 1) for operand in reversed(value.values)]
            deepest = max(deepest, depth)
            if len(pending) + len(operands) > MAX_CHAIN:
                raise RecursionError
        else:
            operands.append(value)
    return operands if deepest > _DEEPEST_KEPT_GROUPING else list(node.values)


def unary(p: Printer, node: n.UnaryOp, level: int) -> str:
    sign, own = _UNARY[type(node.op)]
    operand = node.operand
    text = EXPRESSIONS[type(operand)](p, operand, own)
    return f"{GROUP}{sign}{text}{END}" if level > own else sign + text


def compare(p: Printer, node: n.Compare, level: int) -> str:
    left: Any = node.left
    ops, comparators = node.ops, node.comparators
    kind = type(left)
    text = (kind in _NAME and p.names.get(left.id)) or EXPRESSIONS[kind](p, left, s.BIT_OR)
    if len(ops) == 1 == len(comparators):
        right = comparators[0]
        text = f"{text}{_COMPARISONS[type(ops[0])]}{EXPRESSIONS[type(right)](p, right, s.BIT_OR)}"
    else:
        s.same_length(node, "ops", "comparators")
        if not ops:
            raise s.too_few(node, "ops", "one operator")
        for op, right in zip(ops, comparators, strict=True):
            text += _COMPARISONS[type(op)] + s.expression(p, right, s.BIT_OR)
    return f"{GROUP}{text}{END}" if level > COMPARE else text


def conditional(p: Printer, node: n.IfExp, level: int) -> str:
    body, test = s.expression(p, node.body, OR), s.expression(p, node.test, OR)
    text = f"{body}{AT_IF}if {test}{AT_IF}else {s.expression(p, node.orelse)}"
    return f"{GROUP}{text}{END}" if level > TEST else text
