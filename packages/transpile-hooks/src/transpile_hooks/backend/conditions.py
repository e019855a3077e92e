"""ESTree for truth, comparisons and the operators that may skip an operand."""

from __future__ import annotations

from collections.abc import Callable

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.kinds import ANY, BOOL, FLOAT, INT, INTEGERS, NONE, SMALL, STR
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.emitter import Emitter, emits
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.expressions import is_literal

_GENERAL = {"==": "$eq", "!=": "$ne", "<": "$lt", "<=": "$le", ">": "$gt", ">=": "$ge"}
_OPPOSITE = {"===": "!==", "!==": "===", "==": "!=", "!=": "=="}
_PLAIN_NUMBERS = (SMALL, INT, FLOAT)


def condition(em: Emitter, expr: ir.Expr) -> Js:
    """An expression that is truthy in JavaScript just when `expr` is true in Python."""
    if isinstance(expr, ir.Logical):
        return _short_circuit(em, expr, em.test, lambda value: value)
    if isinstance(expr, ir.Unary) and expr.op == "not":
        return negate(em.test(expr.operand))
    if isinstance(expr, ir.Compare) and em.kind(expr) == ANY:
        return _compare(em, expr, as_test=True)
    return truth(em, em.natural(expr), em.kind(expr))


def truth(em: Emitter, value: Js, kind: str) -> Js:
    if kind in (BOOL, STR, NONE, *INTEGERS):
        return value
    if kind == FLOAT:
        return js.binary("!==", value, js.literal(0))
    return js.member(value, "length") if kind == kinds.LIST else em.call("$truth", value)


def negate(test: Js) -> Js:
    if test["type"] == "BinaryExpression" and test["operator"] in _OPPOSITE:
        return test | {"operator": _OPPOSITE[test["operator"]]}
    return js.unary("!", test)


@emits(ir.Logical)
def _logical(em: Emitter, node: ir.Logical) -> Js:
    kind = em.kind(node)
    return _short_circuit(em, node, lambda e: em.as_kind(e, kind), lambda v: truth(em, v, kind))


def _short_circuit(
    em: Emitter, node: ir.Logical, translate: Callable[[ir.Expr], Js], is_true: Callable[[Js], Js]
) -> Js:
    left = translate(node.left)
    needed, right = em.guarded(node.right, translate)
    if needed:
        result = em.save(left | {"stable": False})
        go_on = is_true(result) if node.op == "and" else negate(is_true(result))
        em.out.append(js.if_(go_on, [*needed, js.statement(js.assign(result, right))]))
        return result
    if is_true(left) is left:
        return js.binary("&&" if node.op == "and" else "||", left, right)
    first, again = em.twice(left)
    return js.conditional(is_true(first), *((right, again) if node.op == "and" else (again, right)))


@emits(ir.Conditional)
def _conditional(em: Emitter, node: ir.Conditional) -> Js:
    kind, test = em.kind(node), em.test(node.test)
    branches = [em.guarded(e, lambda e: em.as_kind(e, kind)) for e in (node.then, node.otherwise)]
    if not any([needed for needed, _ in branches]):
        return js.conditional(test, *[value for _, value in branches])
    result = em.temporary()
    bodies = [[*needed, js.statement(js.assign(result, value))] for needed, value in branches]
    em.out.append(js.if_(test, *bodies))
    return result


@emits(ir.Compare)
def _compare(em: Emitter, node: ir.Compare, as_test: bool = False) -> Js:
    op, sides = node.op, (node.left, node.right)
    if op in ("in", "not in"):
        found = _membership(em, *sides)
        return found if op == "in" else negate(found)
    if op in ("is", "is not"):
        return js.binary("===" if op == "is" else "!==", *em.values(sides))
    known = {em.kind(side) for side in sides}
    is_equality = op in ("==", "!=")
    is_ascii = any([isinstance(s, ir.Const) and str(s.value).isascii() for s in sides])
    if (
        known.issubset(_PLAIN_NUMBERS)
        or known == {BOOL}
        or (known == {STR} and (is_equality or is_ascii))
    ):
        # A BigInt and a float are equal only by the loose test.
        strict = "=" * (is_equality and known != {INT, FLOAT})
        return js.binary(op + strict, *em.operands([(side, em.natural) for side in sides]))
    name = _GENERAL[op] + "Test" * as_test
    return em.call(name, *em.values(sides))


def _membership(em: Emitter, item: ir.Expr, container: ir.Expr) -> Js:
    if isinstance(container, ir.Collection) and 0 < len(container.items) <= 8:
        options = container.items
        is_hashed = container.kind == "set" and em.kind(item) not in (STR, *INTEGERS)
        if all([isinstance(option, ir.Const) for option in options]) and not is_hashed:
            first, again = em.twice(em.value(item))
            result: Js | None = None
            for option in options:
                pair = (again if result else first, em.value(option))
                is_plain = {em.kind(item), em.kind(option)} <= {STR, SMALL, INT}
                same = js.binary("===", *pair) if is_plain else em.call("$same", *pair)
                result = js.binary("||", result, same) if result else same
            assert result is not None
            return result
    value, holder = em.values([item, container])
    if isinstance(container, ir.Collection) and container.kind != "tuple":
        holder = em.once(holder) if all([is_literal(each) for each in container.items]) else holder
    if em.kind(item) == em.kind(container) == STR and holder.get("stable"):
        return js.method(holder, "includes", value)
    return em.call("$isIn", value, holder)
