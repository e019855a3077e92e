"""`Hashtbl.hash`, as straight-line code for types whose values all have the same structure."""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code, shapes
from caml_llvm.lower.code import prim
from caml_llvm.lower.shapes import Shape

_MEANINGFUL, _TOTAL = 10, 100
"""The hash stops after this many numbers and strings, or after this many values of any sort."""
_MAX_BLOCKS = 8
_STEPS = {"int": "hash_int", "float": "hash_float", "string": "hash_bytes"}


def hash(shape: Shape, value: Expr) -> Expr:
    def of_atom(atom: Expr) -> Expr:
        if state := _mix(shape, atom):
            return prim("hash_finish", state)
        return prim("poly_hash", ir.Int(_MEANINGFUL), ir.Int(_TOTAL), ir.Int(0), atom)

    return code.with_atoms([value], of_atom)


def _mix(shape: Shape, value: Expr) -> Expr | None:
    """Mix in the parts breadth first, or give None if they depend on the value."""
    state: Expr = ir.Word(0)
    queue, leaves, blocks = [(shape, value)], 0, 0
    for shape, value in queue:
        if leaves == _MEANINGFUL:
            break
        if shape.form in _STEPS:
            operand = code.unbox("float", value) if shape.form == "float" else value
            state = prim(_STEPS[shape.form], state, operand)
            leaves += 1
            continue
        if shape.form not in ("tuple", "data") or blocks == _MAX_BLOCKS:
            return None
        immediates, variants = shapes.layout(shape)
        if immediates or len(variants) != 1 or len(queue) + len(variants[0]) > _TOTAL:
            return None
        parts = variants[0]
        if parts[0].raw:
            return None
        state = prim("hash_word", state, ir.Word(len(parts) << 10))
        queue += [(part.shape, part.read(value, index)) for index, part in enumerate(parts)]
        blocks += 1
    return state
