"""Structural equality and order, as code for one type.

Each tuple, record, variant or array gets a function, which gives what the generic comparison
would. It tail-calls on the last field, so lists are compared in a loop.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code, shapes
from caml_llvm.lower.code import prim
from caml_llvm.lower.dispatch import switch
from caml_llvm.lower.scope import Context, Use, unsupported
from caml_llvm.lower.shapes import Part, Shape

_MAX_FIELDS = 64
"""Larger types are compared by the runtime, since their code would take too long to compile."""
_ZERO = ir.Int(0)


class _Survey(NamedTuple):
    is_small: bool
    is_total: bool
    """It has no floats and nothing unknown: each value equals itself, and all are ordered."""
    has_bigarray: bool


def check_supported(operator: str, shape: Shape, use: Use) -> None:
    """The runtime's comparison, which takes the cases that get no code, knows no bigarrays."""
    survey = _survey(shape, use.scope.context)
    if survey.has_bigarray and (operator not in ("eq", "ne", "compare") or not survey.is_small):
        help = "`=`, `<>` and `compare` work on them, alone or inside a type of up to 64 fields"
        raise unsupported("bigarrays cannot be compared in this way", use.span, help)


def _is_bigarray(shape: Shape) -> bool:
    named = shape.named
    return bool(named and shape.name == "t" and named.scope.name == "CamlinternalBigarray")


def relation(operator: str, shape: Shape, left: Expr, right: Expr, context: Context) -> Expr:
    """`operator` is `eq`, `ne`, `lt`, `le`, `gt`, `ge` or `compare`."""
    form = shape.form
    if form == "int":
        return prim(operator if operator in ("eq", "ne") else "int_" + operator, left, right)
    if form in code.BOXED:
        name = ("float_" if form == "float" else "word_") + operator
        return prim(name, code.unbox(form, left), code.unbox(form, right))
    survey = _survey(shape, context)
    is_order = operator not in ("eq", "ne", "compare")
    if form == "opaque" or not survey.is_small or (is_order and not survey.is_total):
        return prim("poly_" + operator, left, right)
    if operator == "ne":
        return prim("not", relation("eq", shape, left, right, context))
    if is_order:
        return prim("int_" + operator, relation("compare", shape, left, right, context), _ZERO)
    if form == "string":
        return prim("bytes_equal" if operator == "eq" else "bytes_compare", left, right)
    if _is_bigarray(shape):
        name = "equal" if operator == "eq" else operator
        return context.call_library(f"CamlinternalBigarray.{name}", left, right)
    return ir.Call(_function(operator, shape, context), (left, right))


def _survey(shape: Shape, context: Context) -> _Survey:
    found: _Survey | None = context.comparators.get(shape)
    if found is None:
        seen, pending, fields = {shape}, [shape], 0
        while pending and fields <= _MAX_FIELDS:
            current = pending.pop()
            is_open = current.form in shapes.COMPOSITE and not _is_bigarray(current)
            blocks = shapes.layout(current).blocks if is_open else []
            parts = [part.shape for block in blocks for part in block]
            fields += len(parts)
            pending += [part for part in dict.fromkeys(parts) if part not in seen]
            seen.update(parts)
        is_total = all([each.form not in ("float", "opaque") for each in seen])
        has_bigarray = any([_is_bigarray(each) for each in seen])
        found = _Survey(fields <= _MAX_FIELDS, is_total and not has_bigarray, has_bigarray)
        context.comparators[shape] = found
    return found


def _function(operator: str, shape: Shape, context: Context) -> ir.Function:
    function: ir.Function | None = context.comparators.get((operator, shape))
    if function is None:
        left, right = ir.Var("left"), ir.Var("right")
        name = "equal" if operator == "eq" else operator
        function = ir.Function(f"{name}.{shape.name}", (left, right), ir.UNIT, (ir.Type.INT,))
        context.comparators[operator, shape] = function
        context.functions.append(function)
        function.body = _Comparator(operator, left, right, context).body(shape)
    return function


class _Comparator(NamedTuple):
    operator: str
    left: ir.Var
    right: ir.Var
    context: Context

    def body(self, shape: Shape) -> Expr:
        operator, left, right, context = self
        result = self._elements(shape.parts[0]) if shape.form == "array" else self._blocks(shape)
        is_total = _survey(shape, context).is_total
        # A tuple is quicker without the test, which would also keep it from being unboxed.
        if shape.form != "tuple" if is_total else operator == "compare":
            return ir.If(prim("eq", left, right), ir.TRUE if operator == "eq" else _ZERO, result)
        return result

    def _blocks(self, shape: Shape) -> Expr:
        operator, left, right, _ = self
        immediates, blocks = shapes.layout(shape)
        cases = [([tag], self._all_fields(parts)) for tag, parts in enumerate(blocks)]
        result = switch(prim("tag", left), cases, None)
        if len(blocks) > 1:
            tags = prim("tag", left), prim("tag", right)
            unlike = ir.FALSE if operator == "eq" else prim("int_compare", *tags)
            result = ir.If(prim("eq", *tags), result, unlike)
        if immediates and operator == "eq":
            result = ir.If(prim("is_int", right), ir.FALSE, result)
            result = ir.If(prim("is_int", left), prim("eq", left, right), result)
        elif immediates:
            right_is_int = prim("is_int", right)
            low = ir.If(right_is_int, prim("int_compare", left, right), ir.Int(-1))
            result = ir.If(prim("is_int", left), low, ir.If(right_is_int, ir.Int(1), result))
        return result

    def _elements(self, element: Shape) -> Expr:
        operator, left, right, context = self
        label, index = ir.Label("element"), ir.Var("index", ir.Type.INT)
        pair = [code.array_get(element.form, array, index) for array in (left, right)]
        again = ir.Jump(label, (prim("int_add", index, ir.Int(1)),))
        step = self._then(relation(operator, element, pair[0], pair[1], context), again)
        lengths = prim("array_length", left), prim("array_length", right)
        alike = ir.TRUE if operator == "eq" else _ZERO
        loop = ir.Loop(
            label, (index,), (_ZERO,), ir.If(prim("int_lt", index, lengths[0]), step, alike)
        )
        return self._then(relation(operator, Shape("int"), *lengths, context), loop)

    def _then(self, outcome: Expr, rest: Expr) -> Expr:
        """`outcome`, unless it finds no difference."""
        if self.operator == "eq":
            return ir.If(outcome, rest, ir.FALSE)
        order = ir.Var("order", ir.Type.INT)
        return ir.Let(order, outcome, ir.If(prim("eq", order, _ZERO), rest, order))

    def _all_fields(self, parts: Sequence[Part]) -> Expr:
        *earlier, result = [self._field(index, part) for index, part in enumerate(parts)]
        for outcome in reversed(earlier):
            result = self._then(outcome, result)
        return result

    def _field(self, index: int, part: Part) -> Expr:
        left, right = part.read(self.left, index), part.read(self.right, index)
        return relation(self.operator, part.shape, left, right, self.context)
