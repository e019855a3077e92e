"""Builders of patterns and parameters."""

from __future__ import annotations

from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.syntax.ast import CoreType, Pattern
from caml_llvm.syntax.builders.operators import Chain, group_chain
from caml_llvm.syntax.limits import MAX_DEPTH, too_deep
from caml_llvm.syntax.literals import wrap
from compilerkit_core.source import Span

Fields = tuple[tuple[ast.LongIdent, Pattern], ...]


def link(span: Span, chain: Any, *more: object) -> Chain:
    """Lengthen a chain. Until it has an operator, it is just its operand."""
    links = chain if type(chain) is list else [chain]
    links += more
    return links


def grouped_pattern(span: Span, chain: Chain | Pattern) -> Pattern:
    return group_chain(chain, _binary, _product) if isinstance(chain, list) else chain


def _binary(left: Pattern, operator: ast.Name, right: Pattern) -> Pattern:
    span = left.span.to(right.span)
    if operator.text == "|":
        return ast.POr(left, right, span=span)
    return _cons(span, operator.span, left, right)


def _product(span: Span, items: list[Pattern]) -> Pattern:
    return ast.PTuple(tuple(items), span=span)


def _cons(span: Span, operator: Span, head: Pattern, tail: Pattern) -> Pattern:
    name = ast.LongIdent(None, "::", span=operator)
    return ast.PConstruct(name, ast.PTuple((head, tail), span=span), span=span)


def _constructor(span: Span, text: str) -> Pattern:
    return ast.PConstruct(ast.LongIdent(None, text, span=span), None, span=span)


def _constrained(pattern: Pattern, type: CoreType | None) -> Pattern:
    if type is None:
        return pattern
    return ast.PConstraint(pattern, type, span=pattern.span.to(type.span))


def alias_pattern(span: Span, chain: Chain | Pattern, name: ast.Name) -> ast.PAlias:
    return ast.PAlias(grouped_pattern(span, chain), name, span=span)


def existential_pattern(
    span: Span, name: ast.LongIdent, existentials: tuple[ast.Name, ...], arg: Pattern
) -> ast.PConstruct:
    return ast.PConstruct(name, arg, existentials, span=span)


def constant_pattern(span: Span, name: ast.LongIdent) -> ast.PConstruct:
    return ast.PConstruct(name, None, span=span)


def tag_pattern(span: Span, tag: str) -> ast.PVariant:
    return ast.PVariant(tag, None, span=span)


def open_empty_pattern(span: Span, module: ast.LongIdent, brackets: str) -> ast.POpen:
    return ast.POpen(module, _constructor(span, brackets), span=span)


def unpack_pattern(span: Span, name: ast.Name, package: ast.TPackage | None) -> Pattern:
    return _constrained(ast.PUnpack(name, span=span), package)


def list_pattern(span: Span, items: tuple[Pattern, ...]) -> Pattern:
    if len(items) > MAX_DEPTH:
        raise too_deep("elements in one list", MAX_DEPTH, items[MAX_DEPTH].span)
    result = _constructor(Span(span.source, span.end - 1, span.end), "[]")
    for item in reversed(items[1:]):
        rest = Span(span.source, item.span.start, span.end)
        result = _cons(rest, rest, item, result)
    return _cons(span, span, items[0], result)


def array_pattern(span: Span, items: tuple[Pattern, ...] | None) -> ast.PArray:
    return ast.PArray(items or (), span=span)


def closed_record_pattern(span: Span, fields: Fields) -> ast.PRecord:
    return ast.PRecord(fields, True, span=span)


def open_record_pattern(span: Span, fields: Fields) -> ast.PRecord:
    return ast.PRecord(tuple(fields), False, span=span)


def field_pattern(
    span: Span, name: ast.LongIdent, type: CoreType | None, pattern: Pattern | None
) -> tuple[ast.LongIdent, Pattern]:
    return name, _constrained(pattern or ast.PVar(name.name, span=name.span), type)


def negative(span: Span, number: ast.Constant) -> ast.Constant:
    value = number.value
    assert not isinstance(value, bytes)
    negated = -value if isinstance(value, float) else wrap(-value, number.kind)
    return ast.Constant(number.kind, negated, span=span)


def plain_parameter(span: Span, pattern: Pattern) -> ast.Param:
    return ast.Param("", None, pattern, span=span)


def labelled_parameter(span: Span, label: str, pattern: Pattern) -> ast.Param:
    return ast.Param(label, None, pattern, span=span)


def punned_parameter(span: Span, pattern: ast.PVar | ast.PConstraint) -> ast.Param:
    variable = pattern if isinstance(pattern, ast.PVar) else pattern.pattern
    assert isinstance(variable, ast.PVar)
    return ast.Param(variable.name, None, pattern, span=span)


def punned_optional(
    span: Span, variable: ast.PVar, type: CoreType | None = None, default: ast.Expr | None = None
) -> ast.Param:
    return optional_parameter(span, "?" + variable.name, variable, type, default)


def optional_parameter(
    span: Span,
    label: str,
    pattern: Pattern,
    type: CoreType | None = None,
    default: ast.Expr | None = None,
) -> ast.Param:
    return ast.Param(label, default, _constrained(pattern, type), span=span)
