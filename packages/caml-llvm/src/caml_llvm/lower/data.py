"""Constants, tuples, constructors, records, arrays and suspensions, in OCaml's layout."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import CONSTANTS
from caml_llvm.lower import code, kinds
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.decisions import field_position
from caml_llvm.lower.matching import extension_identity
from caml_llvm.lower.printf import format_value
from caml_llvm.lower.scope import Scope, rule
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import Field
from caml_llvm.typer.rows import variant_hash

_COPIED_ARRAY = 8
"""A literal array of more constants than this is a copy of static data."""


@rule(tree.Constant)
def _constant(expr: tree.Constant, scope: Scope) -> Expr:
    return code.constant(expr.kind, expr.value)


@rule(tree.Format)
def _format(expr: tree.Format, scope: Scope) -> Expr:
    return format_value(expr.text)


@rule(tree.Tuple)
def _tuple(expr: tree.Tuple, scope: Scope) -> Expr:
    return code.allocate(0, [scope.lower(item) for item in expr.items])


@rule(tree.Construct)
def _construct(expr: tree.Construct, scope: Scope) -> Expr:
    constructor, args = expr.constructor, expr.args
    path = constructor.extension
    identity = [] if path is None else [extension_identity(path, scope)]
    if not args:
        return identity[0] if identity else ir.Int(constructor.tag)
    if constructor.inline is not None and isinstance(args[0], tree.Record):
        return _record(args[0], scope, identity)
    if constructor.unboxed or constructor.inline is not None:
        return scope.lower(args[0])
    tag = 0 if identity else constructor.tag
    return code.allocate(tag, identity + [scope.lower(arg) for arg in args])


@rule(tree.Variant)
def _variant(expr: tree.Variant, scope: Scope) -> Expr:
    tag = ir.Int(variant_hash(expr.tag))
    return tag if expr.arg is None else code.allocate(0, [tag, scope.lower(expr.arg)])


@rule(tree.ExtensionSlot)
def _extension_slot(expr: tree.ExtensionSlot, scope: Scope) -> Expr:
    return extension_identity(expr.path, scope)


@rule(tree.Record)
def _record(expr: tree.Record, scope: Scope, identity: Sequence[Expr] = ()) -> Expr:
    block = Block()
    base = ir.UNIT if expr.base is None else block.let("base", scope.lower(expr.base))
    values = [
        _read(base, field, ir.Type.VALUE) if value is None else scope.lower(value)
        for field, value in expr.fields
    ]
    first = expr.fields[0][0]
    if first.layout == "unboxed":
        return block.around(values[0])
    tag = first.tag
    if first.layout == "floats":
        tag, values = layout.FLOAT_ARRAY_TAG, [code.unbox("float", value) for value in values]
    elif first.layout == "extension":
        tag, values = 0, [*(identity or [ir.Field(base, 0)]), *values]
    return block.around(code.allocate(tag, values, any([f.mutable for f, _ in expr.fields])))


def _read(record: Expr, field: Field, held: ir.Type) -> Expr:
    if field.layout == "unboxed":
        return record
    if field.layout == "floats":
        return code.box("float", ir.Field(record, field.index, ir.Type.FLOAT, field.mutable))
    return ir.Field(record, field_position(field), held, field.mutable)


@rule(tree.GetField)
def _get_field(expr: tree.GetField, scope: Scope) -> Expr:
    return _read(scope.lower(expr.record), expr.field, kinds.held_as(expr.type, scope))


@rule(tree.SetField)
def _set_field(expr: tree.SetField, scope: Scope) -> Expr:
    record, field, value = scope.lower(expr.record), expr.field, scope.lower(expr.value)
    if field.layout == "floats":
        return ir.SetField(record, field.index, code.unbox("float", value), ir.Type.FLOAT)
    stored = kinds.stored_as(expr.value.type, scope)
    return ir.SetField(record, field_position(field), value, stored)


@rule(tree.Array)
def _array(expr: tree.Array, scope: Scope) -> Expr:
    if not expr.items:
        return ir.Data(0, ())
    kind = kinds.element_kind(expr.type, scope)
    tag, items = 0, [scope.lower(item) for item in expr.items]
    if kind == "unknown":
        return code.prim("array_of_block", code.fresh_block(0, items, True))
    if kind == "float":
        tag, items = layout.FLOAT_ARRAY_TAG, [code.unbox(kind, item) for item in items]
    array = code.allocate(tag, items, mutable=len(items) <= _COPIED_ARRAY)
    if isinstance(array, ir.Data):
        return code.prim("obj_dup", array)
    if len(items) <= code.MOST_FIELDS_BACKWARDS:
        return ir.Alloc(tag, tuple(items), True)
    return _filled_array(kind, tag, items)


def _filled_array(kind: str, tag: int, items: Sequence[Expr]) -> Expr:
    """Each item is stored at once: LLVM's time is quadratic in the values that wait."""
    block = Block()
    blank: Expr = ir.Float(0.0) if kind == "float" else ir.UNIT
    start = [item if type(item) in CONSTANTS else blank for item in items]
    array = block.let("array", ir.Alloc(tag, tuple(start), True))
    for index, item in enumerate(items):
        if item is not start[index]:
            value = code.box(kind, item) if kind == "float" else item
            block.run(code.array_set(kind, array, ir.Int(index), value))
    return block.around(array)


@rule(tree.Lazy)
def _lazy(expr: tree.Lazy, scope: Scope) -> Expr:
    body = expr.body
    is_constant = isinstance(body, tree.Construct) and not body.args
    if is_constant or isinstance(body, tree.Constant | tree.Variable | tree.Function):
        return ir.Alloc(layout.FORWARD_TAG, (scope.lower(body),), True)
    thunk = ir.Lambda(scope.name + ".(lazy)", (ir.Var("unit"),), scope.lower(body))
    return ir.Alloc(layout.LAZY_TAG, (thunk,), True)
