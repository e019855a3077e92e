"""Builders of type expressions and type declarations."""

from __future__ import annotations

from typing import Any, NamedTuple

from caml_llvm.syntax import ast
from caml_llvm.syntax.ast import CoreType
from caml_llvm.syntax.builders.common import refuse
from compilerkit_core.source import Span

Rows = tuple[ast.RowTag | CoreType, ...]
Methods = tuple[ast.MethodType | CoreType, ...]
Labels = tuple[ast.LabelDecl, ...]
Representation = tuple[ast.ConstructorDecl, ...] | Labels | bool | None
"""True stands for `..`."""
Equations = tuple[tuple[CoreType, CoreType], ...]


def unlabelled_arrow(span: Span, param: CoreType, result: CoreType) -> ast.TArrow:
    return ast.TArrow("", param, result, span=span)


def tuple_type(span: Span, head: CoreType, rest: tuple[CoreType, ...]) -> ast.TTuple:
    return ast.TTuple((head, *rest), span=span)


def type_constant(span: Span, name: ast.LongIdent) -> ast.TConstr:
    return ast.TConstr(name, (), span=span)


def type_of_one(span: Span, arg: CoreType, name: ast.LongIdent) -> ast.TConstr:
    return ast.TConstr(name, (arg,), span=span)


def type_of_many(span: Span, args: tuple[CoreType, ...], name: ast.LongIdent) -> ast.TConstr:
    return ast.TConstr(name, args, span=span)


def class_instances(
    span: Span, args: CoreType | tuple[CoreType, ...] | None, name: ast.LongIdent
) -> ast.TClass:
    if args is None:
        return ast.TClass(name, (), span=span)
    return ast.TClass(name, args if isinstance(args, tuple) else (args,), span=span)


def empty_object_type(span: Span) -> ast.TObject:
    return ast.TObject((), True, span=span)


def any_object_type(span: Span) -> ast.TObject:
    return ast.TObject((), False, span=span)


def closed_object_type(span: Span, methods: Methods) -> ast.TObject:
    return ast.TObject(methods, True, span=span)


def open_object_type(span: Span, methods: Methods) -> ast.TObject:
    return ast.TObject(tuple(methods), False, span=span)


def constant_row(span: Span, tag: str) -> ast.RowTag:
    return ast.RowTag(tag, True, (), span=span)


def one_tag_type(span: Span, row: ast.RowTag) -> ast.TVariant:
    return ast.TVariant((row,), True, None, span=span)


def exact_variant_type(span: Span, rows: Rows) -> ast.TVariant:
    return ast.TVariant(rows, True, None, span=span)


def joined_variant_type(span: Span, row: ast.RowTag | CoreType, rows: Rows) -> ast.TVariant:
    return ast.TVariant((row, *rows), True, None, span=span)


def open_variant_type(span: Span, rows: Rows | None) -> ast.TVariant:
    return ast.TVariant(rows or (), False, None, span=span)


def bounded_variant_type(span: Span, rows: Rows, present: tuple[str, ...] | None) -> ast.TVariant:
    return ast.TVariant(rows, True, present or (), span=span)


def package_type(span: Span, module_type: ast.ModuleType) -> ast.TPackage:
    equations = []
    if isinstance(module_type, ast.MTWith):
        for item in module_type.constraints:
            if not isinstance(item, ast.WithType) or item.substitution:
                refuse("a package type allows only `with type t = ...`", item.span)
            declared = item.declaration
            if declared.params or declared.private or declared.constraints or not declared.manifest:
                refuse("a package type's equation cannot have parameters or be private", item.span)
            equations.append((item.name, declared.manifest))
        module_type = module_type.type
    if not isinstance(module_type, ast.MTIdent):
        refuse("a package type must be the name of a module type", module_type.span)
    return ast.TPackage(module_type.name, tuple(equations), span=span)


def type_parameter(span: Span, variance: str | None, name: str | None = None) -> ast.TypeParameter:
    if variance not in (None, "+", "-", "!", "+!", "-!", "!+", "!-"):
        refuse(f"`{variance}` is not a variance", span)
    return ast.TypeParameter(name, variance or "", span=span)


class TypeBody(NamedTuple):
    manifest: CoreType | None = None
    private: bool = False
    representation: Representation = None


def abbreviation(span: Span, private: bool, manifest: CoreType) -> TypeBody:
    return TypeBody(manifest, private)


def new_type(span: Span, private: bool, representation: Representation) -> TypeBody:
    return TypeBody(None, private, representation)


def reexported_type(
    span: Span, misplaced: bool, manifest: CoreType, private: bool, representation: Representation
) -> TypeBody:
    if misplaced:
        refuse("`private` goes after the second `=`", span)
    return TypeBody(manifest, private, representation)


def _is_record(items: object) -> bool:
    return isinstance(items, tuple) and bool(items) and isinstance(items[0], ast.LabelDecl)


def type_declaration(
    span: Span,
    params: tuple[ast.TypeParameter, ...],
    name: ast.Name,
    body: TypeBody | None,
    equations: Equations,
) -> ast.TypeDecl:
    manifest, private, _ = body = body or TypeBody()
    items: Any = body.representation
    labels = items if _is_record(items) else None
    constructors = items if isinstance(items, tuple) and labels is None else None
    return ast.TypeDecl(
        name, params, manifest, constructors, labels, items is True, private, equations, span=span
    )


def label_declaration(span: Span, mutable: bool, name: ast.Name, type: CoreType) -> ast.LabelDecl:
    return ast.LabelDecl(name, mutable, type, span=span)


def constructor_declaration(span: Span, name: ast.Name, args: Any) -> ast.ConstructorDecl:
    return gadt_constructor(span, name, None, args, None)


def gadt_constructor(
    span: Span, name: ast.Name, vars: tuple[str, ...] | None, args: Any, result: CoreType | None
) -> ast.ConstructorDecl:
    if _is_record(args):
        return ast.ConstructorDecl(name, (), args, result, vars or (), span=span)
    return ast.ConstructorDecl(name, args or (), None, result, vars or (), span=span)
