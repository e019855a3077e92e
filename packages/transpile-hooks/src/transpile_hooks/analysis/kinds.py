"""The kinds of value that the back end represents or treats specially, and their arithmetic.

    any
    ├─ number          an int or a float, in the general representation
    │  ├─ int          a safe JavaScript number, or a BigInt
    │  │  └─ small     a number below 2**51 in magnitude, so that a sum of two is still exact
    │  └─ float        a plain JavaScript number, even if it is whole
    └─ bool, str, list, tuple, dict, set, none

`never` is the kind of code that no value has reached yet.
"""

from __future__ import annotations

from transpile_hooks import ir

ANY, NEVER = "any", "never"
SMALL, INT, FLOAT, NUMBER = "small", "int", "float", "number"
BOOL, STR, NONE = "bool", "str", "none"
LIST, TUPLE, DICT, SET = "list", "tuple", "dict", "set"

INTEGERS = (SMALL, INT)
NUMBERS = (SMALL, INT, FLOAT, NUMBER)

_SMALL_LIMIT = 2**50
# Adding this much at a time, a program cannot count from the limit to twice the limit in a day.
_MAX_STEP = 16


def join(a: str, b: str) -> str:
    if a == b or b == NEVER:
        return a
    if a == NEVER:
        return b
    if a in NUMBERS and b in NUMBERS:
        return INT if a in INTEGERS and b in INTEGERS else NUMBER
    return ANY


def of_constant(value: object) -> str:
    if type(value) is int:
        return SMALL if abs(value) <= _SMALL_LIMIT else INT
    return {float: FLOAT, bool: BOOL, str: STR, type(None): NONE}.get(type(value), ANY)


def int_constant(expr: ir.Expr | None) -> int | None:
    return expr.value if isinstance(expr, ir.Const) and type(expr.value) is int else None


def is_step(expr: ir.Expr | None) -> bool:
    value = int_constant(expr)
    return value is not None and abs(value) <= _MAX_STEP


def of_unary(op: str, operand: str) -> str:
    if op == "not":
        return BOOL
    return operand if operand in (*INTEGERS, NEVER) or (operand in NUMBERS and op != "~") else ANY


def of_binary(node: ir.Binary, left: str, right: str) -> str:
    op = node.op
    if NEVER in (left, right):
        return NEVER
    if left == LIST and op == "+" and node.in_place:
        return LIST
    if left in INTEGERS and right in INTEGERS:
        return _of_integers(node, left, right)
    if left in NUMBERS and right in NUMBERS:
        if op == "**":
            # A negative number to a fractional power is complex.
            base = node.left.value if isinstance(node.left, ir.Const) else -1
            is_real = right in INTEGERS or (isinstance(base, int | float) and base >= 0)
            return ANY if not is_real else FLOAT if FLOAT in (left, right) else NUMBER
        if op in ("+", "-", "*", "/", "//", "%"):
            return FLOAT if op == "/" or FLOAT in (left, right) else NUMBER
    if op == "+" and left == right and left in (STR, LIST, TUPLE):
        return left
    if op == "*" and left in (STR, LIST, TUPLE) and right in INTEGERS:
        return left
    return STR if op == "%" and left == STR else ANY


def of_plain_operator(node: ir.Binary, known: str) -> str:
    """For an operator that no class defines, between anything and a value of kind `known`."""
    op = node.op
    if op in ("<<", ">>") or (op == "&" and known in INTEGERS):
        mask = int_constant(node.right)
        return known if op == "&" and mask is not None and mask >= 0 else INT
    if op == "/" or (known == FLOAT and op in ("+", "-", "*")):
        return FLOAT
    if op == "*" and known in (STR, LIST, TUPLE):
        return known
    return NUMBER if known in NUMBERS and op in ("+", "-", "//") else ANY


def _of_integers(node: ir.Binary, left: str, right: str) -> str:
    op, constant = node.op, int_constant(node.right)
    if op == "/":
        return FLOAT
    if op == "**":
        return INT if constant is not None and constant >= 0 else NUMBER
    if op in ("+", "-"):
        counts = left == right == SMALL and (is_step(node.left) or is_step(node.right))
        return SMALL if counts else INT
    if op == "%" or (op == "&" and constant is not None and constant >= 0):
        return right
    if op in ("//", ">>"):
        return left
    return ANY if op == "@" else INT


def of_comparison(op: str, left: str, right: str) -> str:
    """A class of the user's may answer `<` or `==` with anything."""
    if op in ("is", "is not", "in", "not in"):
        return BOOL
    return NEVER if NEVER in (left, right) else ANY if ANY in (left, right) else BOOL
