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
_AT_HAND = (ir.Const, ir.Name)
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
    if fused := _modular(em, node):
        return fused
    if left in INTEGERS and right in INTEGERS and node.op != "@":
        return _integers(em, node, left == right == SMALL)
    if em.kind(node) == FLOAT:
        if node.op == "/" and FLOAT not in (left, right):
            return em.call("$quotient", *em.values(sides))
        return _floats(em, node)
    if node.op == "+" and left == right == STR:
        return js.binary("+", *em.values(sides))
    is_immutable = left in (*NUMBERS, STR, kinds.TUPLE) or em.kind(node) in NUMBERS
    suffix = "InPlace" if node.in_place and not is_immutable else ""
    match node:
        case ir.Binary("+", total, ir.Binary("*", a, b)) if (
            right == kinds.ANY and em.facts.survey.mentions_float
        ):
            return em.call("$plusProduct", *em.values([total, a, b]), em.runtime(f"$opAdd{suffix}"))
    return em.call(f"$op{word}{suffix}", *em.values(sides))


def _modular(em: Emitter, node: ir.Binary) -> Js | None:
    """`(a * b + c) % m`, the heart of hashes and generators, can do without a BigInt."""
    if node.op not in ("%", "&") or em.kind(node) == FLOAT or not isinstance(node.right, _AT_HAND):
        return None
    match node.left:
        case ir.Binary("+", ir.Binary("*", a, b), c) if _has_no_effect(c):
            parts = [a, b, c]
        case ir.Binary("*", a, b):
            parts = [a, b]
        case _:
            return None
    if not all([em.kind(part) in (SMALL, kinds.INT, kinds.NUMBER, kinds.ANY) for part in parts]):
        return None
    first, second, *addend, modulus = em.values([*parts, node.right])
    return em.call(f"$product{_WORDS[node.op]}", first, second, modulus, *addend)


def _has_no_effect(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.RuntimeCall) and expr.name == "$py$ord":
        return isinstance(expr.args[0], ir.Name)
    return isinstance(expr, _AT_HAND)


def _floats(em: Emitter, node: ir.Binary) -> Js:
    def operand(expr: ir.Expr) -> Js:
        if em.kind(expr) in NUMBERS:
            return em.double(expr)
        place = js.literal(f"x{node.op}" if expr is node.left else f"{node.op}x")
        if isinstance(expr, ir.Binary) and expr.op in ("+", "-", "*"):
            sides = em.values([expr.left, expr.right])
            return em.call(f"$real{_WORDS[expr.op]}", *sides, place)
        value = em.value(expr)
        callee = value.get("callee", {}).get("name")
        if em.needs.copies.get(callee, callee) in ("$attr", "$floatField"):
            return em.call("$realAttr", *value["arguments"], place)
        return em.call("$real", value, place)

    if em.kind(node.left) not in NUMBERS and not _is_quiet(node.right):
        # A left side that is no number must fail only once the right side has run.
        held, other = em.temporary(), em.temporary()
        first, second = em.operands([(node.left, em.value), (node.right, operand)])
        a = em.call("$real", held, js.literal(f"x{node.op}"))
        steps = [js.assign(held, first), js.assign(other, second)]
        return js.sequence([*steps, _float_operation(em, node, a, other)])
    return _float_operation(em, node, *em.operands([(node.left, operand), (node.right, operand)]))


def _is_quiet(expr: ir.Expr) -> bool:
    """Whether an expression only reads, adds and multiplies."""
    match expr:
        case ir.Binary("+" | "-" | "*", first, second) | ir.Index(first, second):
            return _is_quiet(first) and _is_quiet(second)
        case ir.Attribute(owner):
            return _is_quiet(owner)
    return isinstance(expr, _AT_HAND)


def _float_operation(em: Emitter, node: ir.Binary, a: Js, b: Js) -> Js:
    is_nonzero = isinstance(node.right, ir.Const) and bool(node.right.value)
    if node.op in ("+", "-", "*") or (node.op == "/" and is_nonzero):
        return js.binary(node.op, a, b)
    return em.call(f"$float{_WORDS[node.op]}", a, b)


def _integers(em: Emitter, node: ir.Binary, are_small: bool) -> Js:
    a, b = em.values([node.left, node.right])
    op, constant = node.op, kinds.int_constant(node.right)
    if are_small and op in ("+", "-"):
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
