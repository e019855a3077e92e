"""Builders of modules, module types and their items."""

from __future__ import annotations

from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.syntax.ast import CoreType, ModuleExpr, ModuleType
from caml_llvm.syntax.builders.common import refuse
from caml_llvm.syntax.builders.expressions import annotated
from caml_llvm.syntax.builders.types import Equations
from compilerkit_core.source import Span

Params = list[ast.FunctorParam | None]
TypeParams = tuple[ast.TypeParameter, ...]


def functor(span: Span, params: Params, body: ModuleExpr) -> ModuleExpr:
    for param in reversed(params):
        body = ast.MFunctor(param, body, span=span)
    return body


def functor_type(span: Span, params: Params, body: ModuleType) -> ModuleType:
    for param in reversed(params):
        body = ast.MTFunctor(param, body, span=span)
    return body


def arrow_module_type(span: Span, param: ModuleType, body: ModuleType) -> ast.MTFunctor:
    unnamed = ast.FunctorParam(ast.Name("_", span=param.span), param, span=param.span)
    return ast.MTFunctor(unnamed, body, span=span)


def generative_application(span: Span, applied: ModuleExpr) -> ast.MApply:
    return ast.MApply(applied, None, span=span)


def unpacked(
    span: Span, value: ast.Expr, source: ast.TPackage | None, target: ast.TPackage | None
) -> ast.MUnpack:
    annotation = ast.Annotation(source, target) if source or target else None
    return ast.MUnpack(annotated(span, value, annotation), span=span)


def module_definition(
    span: Span, params: Params | None, type: ModuleType | None, body: ModuleExpr
) -> ModuleExpr:
    if type is not None:
        body = ast.MConstraint(body, type, span=Span(span.source, span.start, body.span.end))
    return functor(span, params or [], body)


def module_specification(
    span: Span, name: ast.Name, params: Params | None, type: ModuleType
) -> ast.ModuleSpec:
    return ast.ModuleSpec(name, functor_type(span, params or [], type), span=span)


def module_alias(span: Span, name: ast.Name, target: ast.LongIdent) -> ast.ModuleSpec:
    return ast.ModuleSpec(name, ast.MTAlias(target, span=target.span), span=span)


def module_type_substitution(span: Span, name: ast.Name, type: ModuleType) -> ast.ModuleTypeDecl:
    return ast.ModuleTypeDecl(name, type, True, span=span)


def with_type(
    span: Span,
    params: TypeParams,
    path: ast.LongIdent,
    substitution: bool,
    private: bool,
    manifest: CoreType,
    equations: Equations,
) -> ast.WithType:
    if substitution and private:
        refuse("`:=` removes the type, so it cannot make it private", span)
    name = ast.Name(path.name, span=path.span)
    declared = ast.TypeDecl(
        name, params, manifest, private=private, constraints=equations, span=span
    )
    return ast.WithType(path, declared, substitution, span=span)


def with_module(
    span: Span, path: ast.LongIdent, substitution: bool, target: ast.LongIdent | ast.LongApply
) -> ast.WithModule:
    return ast.WithModule(path, target, substitution, span=span)


def with_module_type(
    span: Span, path: ast.LongIdent, substitution: bool, type: ModuleType
) -> ast.WithModuleType:
    return ast.WithModuleType(path, type, substitution, span=span)


def value_items(span: Span, group: list[Any]) -> ast.Values:
    return ast.Values(group[0], tuple(group[1:]), span=span)


def type_items(span: Span, group: list[Any]) -> ast.Types:
    return ast.Types(not group[0], tuple(group[1:]), span=span)


def type_substitutions(span: Span, group: list[Any]) -> ast.Types:
    if group[0]:
        refuse("`:=` is never recursive, so it takes no `nonrec`", span)
    return ast.Types(False, tuple(group[1:]), True, span=span)


def recursive_modules(span: Span, group: list[ast.ModuleBinding]) -> ast.RecursiveModules:
    return ast.RecursiveModules(tuple(group), span=span)


def recursive_specifications(span: Span, group: list[ast.ModuleSpec]) -> ast.RecursiveModuleSpecs:
    return ast.RecursiveModuleSpecs(tuple(group), span=span)


def class_items(span: Span, group: list[ast.ClassDecl]) -> ast.Classes:
    return ast.Classes(tuple(group), span=span)


def class_specifications(span: Span, group: list[ast.ClassTypeDecl]) -> ast.ClassSpecs:
    return ast.ClassSpecs(tuple(group), span=span)


def class_type_items(span: Span, group: list[ast.ClassTypeDecl]) -> ast.ClassTypes:
    return ast.ClassTypes(tuple(group), span=span)


def external(
    span: Span, name: ast.Name, type: CoreType, strings: tuple[ast.Constant, ...]
) -> ast.ValueSpec:
    names = [text.value.decode("latin-1") for text in strings if isinstance(text.value, bytes)]
    return ast.ValueSpec(name, type, tuple(names), span=span)


def type_extension(
    span: Span,
    nonrec: bool,
    params: TypeParams,
    path: ast.LongIdent,
    private: bool,
    constructors: tuple[ast.ConstructorDecl | ast.ConstructorRebind, ...],
) -> ast.TypeExtension:
    if nonrec:
        refuse("a type extension cannot be `nonrec`", span)
    return ast.TypeExtension(path, params, constructors, private, span=span)
