"""ESTree for arithmetic: JavaScript's operator where the kinds allow it, or else a helper."""

from __future__ import annotations

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.kinds import FLOAT, INTEGERS, NUMBERS, SMALL, STR
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.conditions import negate
from transpile_hooks.backend.emitter import Emitter, emits
from transpile_hooks.backend.estree import Js

# fmt: off
_WORDS = {
    "+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "//": "FloorDiv", "%": "Mod", "**": "Pow",
    "@": "MatMul", "<<": "Shl", ">>": "Shr", "&": "And", "|": "Or", "^": "Xor",
}
# fmt: on
_UNARY = {"-": "$neg", "+": "$pos", "~": "$invert"}


@emits(ir.Unary)
def _unary(em: Emitter, node: ir.Unary) -> Js:
    if node.op == "not":
        return negate(em.test(node.operand))
    kind = em.kind(node.operand)
    if node.op == "-" and kind == FLOAT:
        return js.unary("-", em.natural(node.operand))
    if node.op == "-" and kind == SMALL:
        # JavaScript's `-0` is not an int.
        return js.binary("-", js.literal(0), em.natural(node.operand))
    if node.op == "+" and kind in NUMBERS:
        return em.natural(node.operand)
    return em.call(_UNARY[node.op], em.value(node.operand))


@emits(ir.Binary)
def _binary(em: Emitter, node: ir.Binary) -> Js:
    left, right = em.kind(node.left), em.kind(node.right)
    sides, word = (node.left, node.right), _WORDS[node.op]
    if left in INTEGERS and right in INTEGERS and node.op != "@":
        return _integers(em, node, left == right == SMALL)
    if em.kind(node) == FLOAT:
        if node.op == "/" and FLOAT not in (left, right):
            return em.call("$toFloat", em.call("$opDiv", *em.values(sides)))
        return _floats(em, node)
    if node.op == "+" and left == right == STR:
        return js.binary("+", *em.values(sides))
    is_immutable = left in (*NUMBERS, STR, kinds.TUPLE)
    return em.call(
        f"$op{word}" + "InPlace" * (node.in_place and not is_immutable), *em.values(sides)
    )


def _floats(em: Emitter, node: ir.Binary) -> Js:
    a, b = em.operands([(node.left, em.double), (node.right, em.double)])
    is_nonzero = isinstance(node.right, ir.Const) and bool(node.right.value)
    if node.op in "+-*" or (node.op == "/" and is_nonzero):
        return js.binary(node.op, a, b)
    return em.call(f"$float{_WORDS[node.op]}", a, b)


def _integers(em: Emitter, node: ir.Binary, are_small: bool) -> Js:
    a, b = em.values([node.left, node.right])
    op, constant = node.op, kinds.int_constant(node.right)
    if are_small and op in "+-":
        return js.binary(op, a, b)
    if are_small and constant is not None and constant > 0:
        if op == "/":
            return js.binary("/", a, b)
        if op == "//":
            return js.method(js.name("Math"), "floor", js.binary("/", a, b))
        if op == "&" and constant < 2**31:
            return js.binary("&", a, b)
        if op == "%" and constant.bit_count() == 1 and constant <= 2**31:
            return js.binary("&", a, js.literal(constant - 1))
    return em.call(f"$int{_WORDS[op]}", a, b)
