"""Builders of classes and class types."""

from __future__ import annotations

import re
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.syntax.ast import ClassExpr, ClassType, CoreType, Expr
from caml_llvm.syntax.builders.common import refuse
from caml_llvm.syntax.builders.expressions import annotated
from compilerkit_core.diagnostics import Label
from compilerkit_core.source import Span

_NEXT_WORD = re.compile(r"\s*(\S*)")

Modifiers = tuple[str, ...]
Head = tuple[bool, tuple[ast.TypeParameter, ...] | None, ast.Name]


def _has(modifiers: Modifiers, flag: str, span: Span, *, virtual: bool) -> bool:
    """Whether `flag` is there. Only `virtual` may accompany it, and only if there is no body."""
    allowed = {flag, "virtual"} if virtual else {flag}
    for index, modifier in enumerate(modifiers):
        if modifier not in allowed or modifier in modifiers[:index]:
            refuse(f"`{modifier}` is not allowed here", span)
    return flag in modifiers


def _check_virtual(override: bool, modifiers: Modifiers, span: Span) -> None:
    if override or "virtual" not in modifiers:
        following = _NEXT_WORD.match(span.source.text, span.end)
        assert following is not None
        place = Label(span.source.span(*following.span(1)), "a definition needs `=` before this")
        refuse("this needs either a definition or the keyword `virtual`", span, secondary=[place])


def inherit_field(
    span: Span, override: bool, parent: ClassExpr, alias: ast.Name | None
) -> ast.Inherit:
    return ast.Inherit(parent, alias, override, span=span)


def variable_field(
    span: Span,
    override: bool,
    modifiers: Modifiers,
    name: ast.Name,
    annotation: ast.Annotation | None,
    value: Expr,
) -> ast.InstanceVariable:
    mutable = _has(modifiers, "mutable", span, virtual=False)
    value = annotated(value.span, value, annotation)
    return ast.InstanceVariable(name, mutable, value, override, span=span)


def variable_specification(
    span: Span, modifiers: Modifiers, name: ast.Name, type: CoreType
) -> ast.VariableSpec:
    mutable = _has(modifiers, "mutable", span, virtual=True)
    return ast.VariableSpec(name, mutable, "virtual" in modifiers, type, span=span)


def virtual_variable(
    span: Span, override: bool, modifiers: Modifiers, name: ast.Name, type: CoreType
) -> ast.VariableSpec:
    _check_virtual(override, modifiers, span)
    return variable_specification(span, modifiers, name, type)


def unannotated(span: Span, body: Expr) -> tuple[None, Expr]:
    return None, body


def method_field(
    span: Span,
    override: bool,
    modifiers: Modifiers,
    name: ast.Name,
    definition: tuple[ast.Annotation | None, Expr],
) -> ast.Method:
    annotation, body = definition
    if annotation is not None and annotation.coercion is not None:
        refuse("a method without parameters cannot be coerced: coerce its body", annotation.span)
    private = _has(modifiers, "private", span, virtual=False)
    return ast.Method(name, private, body, annotation, override, span=span)


def method_specification(
    span: Span, modifiers: Modifiers, name: ast.Name, type: CoreType
) -> ast.MethodSpec:
    private = _has(modifiers, "private", span, virtual=True)
    return ast.MethodSpec(name, private, "virtual" in modifiers, type, span=span)


def virtual_method(
    span: Span, override: bool, modifiers: Modifiers, name: ast.Name, type: CoreType
) -> ast.MethodSpec:
    _check_virtual(override, modifiers, span)
    return method_specification(span, modifiers, name, type)


def class_function(span: Span, params: tuple[ast.Param, ...], body: ClassExpr) -> ClassExpr:
    for param in reversed(params):
        body = ast.CFunction(param, body, span=span)
    return body


def class_let(span: Span, group: list[Any], body: ClassExpr) -> ast.CLet:
    return ast.CLet(group[0], tuple(group[1:]), body, span=span)


def class_name(span: Span, args: tuple[CoreType, ...] | None, name: ast.LongIdent) -> ast.CConstr:
    return ast.CConstr(name, args or (), span=span)


def unlabelled_class_arrow(span: Span, param: CoreType, result: ClassType) -> ast.CTArrow:
    return ast.CTArrow("", param, result, span=span)


def class_declaration(
    span: Span, head: Head, params: tuple[ast.Param, ...], type: ClassType | None, body: ClassExpr
) -> ast.ClassDecl:
    virtual, type_params, name = head
    if type is not None:
        body = ast.CConstraint(body, type, span=type.span.to(body.span))
    body = class_function(span, params, body)
    return ast.ClassDecl(name, virtual, type_params or (), body, span=span)


def class_type_declaration(span: Span, head: Head, type: ClassType) -> ast.ClassTypeDecl:
    virtual, params, name = head
    return ast.ClassTypeDecl(name, virtual, params or (), type, span=span)
