"""The rules for building data and reading it: tuples, constructors, records and arrays."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.calls import check_argument
from caml_llvm.typer.copying import Memo, copy_generic, instances, open_poly
from caml_llvm.typer.declarations import Field
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import agree, error
from caml_llvm.typer.expand import data_declaration, expand_head
from caml_llvm.typer.expressions import variable
from caml_llvm.typer.generality import check_polymorphic
from caml_llvm.typer.labels import (
    check_distinct,
    constructor_arguments,
    find_constructor,
    find_fields,
    specialize,
)
from caml_llvm.typer.patterns import inline_record_escapes
from caml_llvm.typer.rows import present
from caml_llvm.typer.rules import check, infer, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.tags import add_tag, known_tag
from caml_llvm.typer.types import Con, Poly, Tuple, Type, Var, Variant, resolve
from compilerkit_core.diagnostics import Label
from compilerkit_core.source import Span


@rule(ast.Tuple)
def tuple_(env: Env, expr: ast.Tuple, expected: Type) -> tree.Expr:
    shape = resolve(expected)
    if not isinstance(shape, Tuple) or len(shape.items) != len(expr.items):
        shape = Tuple(state.level, [Var(state.level) for _ in expr.items])
        agree(expr.span, shape, expected)
    items = [check(env, item, type) for item, type in zip(expr.items, shape.items, strict=True)]
    return tree.Tuple(shape, tuple(items), span=expr.span)


@rule(ast.Array)
def array(env: Env, expr: ast.Array, expected: Type) -> tree.Expr:
    element = Var(state.level)
    agree(expr.span, Con(state.level, predefined.ARRAY, (element,)), expected)
    items = [check(env, item, element) for item in expr.items]
    return tree.Array(expected, tuple(items), span=expr.span)


@rule(ast.Construct)
def construct(env: Env, expr: ast.Construct, expected: Type) -> tree.Expr:
    constructor = find_constructor(env, expr.name, expected)
    env.used.add(constructor)
    given = constructor_arguments(constructor, expr.arg, expr.span)
    if constructor.generalized:
        memo: Memo = {}
        agree(expr.span, copy_generic(constructor.result, state.level, memo), expected)
    else:
        memo = specialize(constructor.result, expected, expr.span, "expression")
    types = [copy_generic(arg, state.level, memo) for arg in constructor.args]
    if constructor.inline is not None:
        args = [_inline_record(env, given[0], types[0])]
    else:
        args = [check_argument(env, arg, type) for arg, type in zip(given, types, strict=True)]
    if constructor.private:
        message = f"`{constructor.name}` is private: only its own module can build with it"
        raise error("private-type", message, expr.span)
    return tree.Construct(expected, constructor, tuple(args), span=expr.span)


def _inline_record(env: Env, expr: ast.Expr, expected: Type) -> tree.Expr:
    if isinstance(expr, ast.Ident):
        return variable(env, expr, expected, inline=True)
    if isinstance(expr, ast.Record) and (expr.base is None or isinstance(expr.base, ast.Ident)):
        return record(env, expr, expected, inline=True)
    raise inline_record_escapes(expr.span)


@rule(ast.Variant)
def variant(env: Env, expr: ast.Variant, expected: Type) -> tree.Expr:
    known = known_tag(expected, expr.tag) or known_tag(expand_head(expected), expr.tag)
    if known is not None and known.present and known.constant == (expr.arg is None):
        arg = None if expr.arg is None else check_argument(env, expr.arg, known.args[0])
    else:
        arg = None if expr.arg is None else infer(env, expr.arg)
        tag = present(None if arg is None else arg.type)
        if not add_tag(expected, expr.tag, tag):
            row = Variant(state.level, {expr.tag: tag}, False, Var(state.level))
            agree(expr.span, row, expected)
    return tree.Variant(expected, expr.tag, arg, span=expr.span)


def _record_operand(env: Env, expr: ast.Expr) -> tree.Expr:
    if isinstance(expr, ast.Ident):
        return variable(env, expr, Var(state.level), inline=True)
    return infer(env, expr)


@rule(ast.Record)
def record(env: Env, expr: ast.Record, expected: Type, *, inline: bool = False) -> tree.Expr:
    base = None
    guide = expected
    if expr.base is not None:
        base = _record_operand(env, expr.base) if inline else infer(env, expr.base)
        if data_declaration(expected) is None:
            guide = base.type
    fields = find_fields(env, [name for name, _ in expr.fields], guide, complete=base is None)
    values: dict[int, tree.Expr] = {}
    pairs = sorted(zip(fields, expr.fields, strict=True), key=lambda pair: pair[0].index)
    for field, (name, value) in pairs:
        place = name.span if values else expr.span
        values[field.index] = _field_value(env, field, value, expected, place)
    check_distinct(fields, expr.span)
    declared = fields[0].siblings
    if base is not None:
        _keep_fields(declared, values, base, expected, expr.span)
    elif missing := [f"`{field.name}`" for field in declared if field.index not in values]:
        message = f"this record lacks the field{'s' * (len(missing) > 1)} {', '.join(missing)}"
        raise error("missing-field", message, expr.span)
    all_fields = tuple([(field, values.get(field.index)) for field in declared])
    return tree.Record(expected, all_fields, base, span=expr.span)


def _keep_fields(
    declared: Sequence[Field],
    values: dict[int, tree.Expr],
    base: tree.Expr,
    result: Type,
    span: Span,
) -> None:
    """The new record may have other type arguments, except where kept fields use them."""
    old = specialize(declared[0].record, base.type, base.span, "expression")
    new = specialize(declared[0].record, result, span, "expression")
    for field in declared:
        if field.index not in values:
            kept = copy_generic(field.type, state.level, old)
            agree(span, kept, copy_generic(field.type, state.level, new), "record's kept field")


def _field_value(env: Env, field: Field, value: ast.Expr, owner: Type, span: Span) -> tree.Expr:
    memo = specialize(field.record, owner, span, "record")
    if field.private:
        message = f"`{field.record}` is private: only its own module can build or change it"
        raise error("private-type", message, span)
    type = copy_generic(field.type, state.level, memo)
    if isinstance(type, Poly):
        return check_polymorphic(type, lambda body: check_argument(env, value, body))
    return check_argument(env, value, type)


def _access(env: Env, expr: ast.Field | ast.SetField) -> tuple[tree.Expr, Field]:
    owner = _record_operand(env, expr.record)
    known = data_declaration(owner.type)
    is_variant = known is not None and known[1].fields is None
    if is_variant or not isinstance(expand_head(owner.type), Var | Con):
        message = f"this has type `{owner.type}`, which is not a record"
        field = Label(expr.name.span, "so it has no such field")
        rejected = error("type-mismatch", message, expr.record.span, secondary=[field])
        rejected.found = owner.type
        raise rejected
    return owner, find_fields(env, [expr.name], owner.type)[0]


@rule(ast.Field)
def get_field(env: Env, expr: ast.Field, expected: Type) -> tree.Expr:
    owner, field = _access(env, expr)
    memo = specialize(field.record, owner.type, expr.record.span, "expression")
    type = open_poly(copy_generic(field.type, state.level, memo))[1]
    agree(expr.span, type, expected)
    return tree.GetField(type, owner, field, span=expr.span)


@rule(ast.SetField)
def set_field(env: Env, expr: ast.SetField, expected: Type) -> tree.Expr:
    owner, field = _access(env, expr)
    agree(expr.record.span, owner.type, instances([field.record])[0])
    value = _field_value(env, field, expr.value, owner.type, expr.name.span)
    if not field.mutable:
        help = f"declare it as `mutable {field.name}`, or copy the record with `with`"
        raise error("not-mutable", f"the field `{field.name}` is not mutable", expr.span, help=help)
    agree(expr.span, Con(state.level, predefined.UNIT), expected)
    return tree.SetField(expected, owner, field, value, span=expr.span)
