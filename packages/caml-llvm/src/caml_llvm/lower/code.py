"""Small constructors of IR."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import CONSTANTS

ATOMS = CONSTANTS | {ir.Var, ir.GetGlobal}
"""These cost nothing and never change, so they may be repeated or moved."""

BOXED = {
    "float": ir.Type.BOXED_FLOAT,
    "int32": ir.Type.BOXED_INT32,
    "int64": ir.Type.BOXED_INT64,
    "nativeint": ir.Type.BOXED_NATIVEINT,
}
_ARRAYS = {"unknown": "any", "int": "int", "float": "float"}
MOST_FIELDS_BACKWARDS = 256


def prim(name: str, *args: Expr) -> ir.Prim:
    return ir.Prim(name, args)


def constant(kind: str, value: int | float | bytes) -> ir.Constant:
    if isinstance(value, bytes):
        return ir.String(value)
    if isinstance(value, float):
        return ir.Boxed(ir.Type.BOXED_FLOAT, ir.Float(value))
    return ir.Boxed(BOXED[kind], ir.Word(value)) if kind in BOXED else ir.Int(value)


def text(value: str) -> ir.String:
    return ir.String(value.encode("utf-8", "surrogateescape"))


def box(kind: str, raw: Expr) -> Expr:
    return ir.Prim("box_" + kind, (raw,))


def unbox(kind: str, value: Expr) -> Expr:
    if type(value) is ir.Boxed and (kind == "float") == (type(value.number) is ir.Float):
        return value.number
    if type(value) is ir.Prim and value.name == "box_" + kind:
        return value.args[0]
    return ir.Prim("unbox_float" if kind == "float" else "unbox_word", (value,))


def allocate(tag: int, fields: Sequence[Expr], mutable: bool = False) -> Expr:
    if not mutable and all([type(field) in CONSTANTS for field in fields]):
        return ir.Data(tag, tuple(fields))  # type: ignore[arg-type]
    return fresh_block(tag, fields, mutable)


def fresh_block(tag: int, fields: Sequence[Expr], mutable: bool) -> Expr:
    """As under ocamlopt, the fields of a very large block are evaluated left to right."""
    if len(fields) <= MOST_FIELDS_BACKWARDS:
        return ir.Alloc(tag, tuple(fields), mutable)
    held = ir.Type.FLOAT if tag == FLOAT_ARRAY_TAG else ir.Type.VALUE
    parts = [
        f if type(f) in ATOMS or type(f) is ir.Lambda else ir.Var("field", held) for f in fields
    ]
    block: Expr = ir.Alloc(tag, tuple(parts), mutable)
    for part, field in zip(reversed(parts), reversed(fields), strict=True):
        if part is not field and isinstance(part, ir.Var):
            block = ir.Let(part, field, block)
    return block


def apply(callee: Expr, args: Sequence[Expr]) -> Expr:
    """As under ocamlopt, a callee runs first, unless it is a call or ends in a known function."""
    if not args:
        return callee
    if type(callee) is ir.Apply:
        return ir.Apply(callee.callee, (*callee.args, *args))
    last = callee
    while isinstance(last, ir.Let | ir.Seq | ir.LetRec):
        last = last.body
    if type(last) in ATOMS or type(last) is ir.Lambda:
        return ir.Apply(callee, tuple(args))
    return with_atoms([callee], lambda function: ir.Apply(function, tuple(args)))


def with_atoms(values: Sequence[Expr], use: Callable[..., Expr]) -> Expr:
    """Evaluate `values` once, right to left, for code that needs each of them several times."""
    atoms = [value if type(value) in ATOMS else ir.Var("operand") for value in values]
    result = use(*atoms)
    for atom, value in zip(atoms, values, strict=True):
        if atom is not value and isinstance(atom, ir.Var):
            result = ir.Let(atom, value, result)
    return result


def array_get(kind: str, array: Expr, index: Expr) -> Expr:
    """An unchecked read from an array whose elements are of `kind`."""
    value = prim(_ARRAYS.get(kind, "value") + "_array_get", array, index)
    return box(kind, value) if kind == "float" else value


def array_set(kind: str, array: Expr, index: Expr, value: Expr) -> Expr:
    value = unbox(kind, value) if kind == "float" else value
    return prim(_ARRAYS.get(kind, "value") + "_array_set", array, index, value)
