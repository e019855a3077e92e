"""`Hashtbl.hash`, as code for one type.

The hash reads a value breadth first, and stops after ten numbers or strings. So for most types
of key, the runtime's walk can be done at compile time, which leaves a few tests on constructors.
Any branch that gets out of hand starts again with the runtime's function.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code, shapes
from caml_llvm.lower.code import prim
from caml_llvm.lower.dispatch import Cases, switch
from caml_llvm.lower.scope import Context
from caml_llvm.lower.shapes import Shape

_MEANINGFUL, _TOTAL = 10, 100
"""The hash stops after this many numbers and strings, or after this many values of any sort."""
_MAX_STEPS = 48
"""Bounds the code for one type. Being below `_TOTAL`, it keeps that limit from mattering."""
_MIXERS = {"int": "hash_int", "float": "hash_float", "string": "hash_bytes"}
_SIZE_SHIFT = 10

Queue = tuple[tuple[Shape, Expr], ...]


def hash(shape: Shape, value: Expr, context: Context) -> Expr:
    if shape.form in _MIXERS:
        return prim("hash_finish", _mix(shape, ir.Word(0), value))
    if shape.form not in shapes.COMPOSITE:
        return _generic(value)
    function: ir.Function | None = context.comparators.get(("hash", shape))
    if function is None:
        key = ir.Var("key")
        body = _Walk(key).visit(ir.Word(0), ((shape, key),), _MEANINGFUL)
        function = ir.Function("hash." + shape.name, (key,), body, (ir.Type.INT,))
        context.comparators["hash", shape] = function
        context.functions.append(function)
    return ir.Call(function, (value,))


def _generic(value: Expr) -> Expr:
    return prim("poly_hash", ir.Int(_MEANINGFUL), ir.Int(_TOTAL), ir.Int(0), value)


def _mix(shape: Shape, state: Expr, value: Expr) -> Expr:
    operand = code.unbox("float", value) if shape.form == "float" else value
    return prim(_MIXERS[shape.form], state, operand)


class _Walk:
    def __init__(self, key: ir.Var) -> None:
        self.key = key
        self.steps = 0

    def visit(self, mixed: Expr, queue: Queue, wanted: int) -> Expr:
        """The hash, given the state so far and the values that are yet to be read."""
        if not queue or not wanted:
            return prim("hash_finish", mixed)
        self.steps += 1
        (shape, part), rest = queue[0], queue[1:]
        if self.steps + len(queue) > _MAX_STEPS:
            return _generic(self.key)
        if shape.form in _MIXERS:
            return self.visit(_mix(shape, mixed, part), rest, wanted - 1)
        state, value = ir.Var("state", ir.Type.WORD), ir.Var("part")
        if shape.form == "array" and shape.parts[0].form in _MIXERS and not rest:
            body = _elements(shape.parts[0], state, value, wanted)
        elif shape.form in ("tuple", "data"):
            body = self._constructors(shape, state, value, rest, wanted)
        else:
            return _generic(self.key)
        return ir.Let(state, mixed, ir.Let(value, part, body))

    def _constructors(
        self, shape: Shape, state: Expr, value: Expr, rest: Queue, wanted: int
    ) -> Expr:
        immediates, blocks = shapes.layout(shape)
        if blocks and blocks[0][0].raw:
            floats = [(part.shape, part.read(value, i)) for i, part in enumerate(blocks[0])]
            return self.visit(state, (*floats, *rest), wanted)
        constant = (
            self.visit(prim("hash_int", state, value), rest, wanted - 1) if immediates else None
        )
        cases: Cases = []
        for tag, parts in enumerate(blocks):
            header = prim("hash_word", state, ir.Word(len(parts) << _SIZE_SHIFT | tag))
            fields = [(part.shape, part.read(value, i)) for i, part in enumerate(parts)]
            cases.append(([tag], self.visit(header, (*rest, *fields), wanted)))
        by_tag = switch(prim("tag", value), cases, None)
        return by_tag if constant is None else ir.If(prim("is_int", value), constant, by_tag)


def _elements(element: Shape, start: Expr, array: Expr, wanted: int) -> Expr:
    """Finish with an array of numbers or strings. One of floats has no header to mix in."""
    label, length = ir.Label("element"), ir.Var("length", ir.Type.INT)
    state, index = ir.Var("state", ir.Type.WORD), ir.Var("index", ir.Type.INT)
    size = prim("word_of_int", prim("int_lsl", length, ir.Int(_SIZE_SHIFT)))
    first: Expr = prim("hash_word", start, size)
    if element.form == "float":
        first = ir.If(prim("eq", length, ir.Int(0)), first, start)
    mixed = _mix(element, state, code.array_get(element.form, array, index))
    again = ir.Jump(label, (mixed, prim("int_add", index, ir.Int(1))))
    more = ir.If(prim("int_lt", index, length), prim("int_lt", index, ir.Int(wanted)), ir.FALSE)
    loop = ir.Loop(
        label, (state, index), (first, ir.Int(0)), ir.If(more, again, prim("hash_finish", state))
    )
    return ir.Let(length, prim("array_length", array), loop)
