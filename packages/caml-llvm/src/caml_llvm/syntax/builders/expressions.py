"""Builders of expressions and bindings."""

from __future__ import annotations

from typing import Any, NamedTuple

from caml_llvm.syntax import ast
from caml_llvm.syntax.ast import CoreType, Expr, Pattern
from caml_llvm.syntax.builders.common import enclosed, refuse
from caml_llvm.syntax.builders.operators import Chain, group_chain
from caml_llvm.syntax.builders.patterns import negative
from caml_llvm.syntax.limits import MAX_DEPTH, too_deep
from compilerkit_core.source import Span

Argument = tuple[str, Expr]


def _variable(span: Span, text: str) -> ast.Ident:
    return ast.Ident(ast.LongIdent(None, text, span=span), span=span)


def _constructor(span: Span, text: str) -> ast.Construct:
    return ast.Construct(ast.LongIdent(None, text, span=span), None, span=span)


def _cons(span: Span, operator: Span, head: Expr, tail: Expr) -> ast.Construct:
    name = ast.LongIdent(None, "::", span=operator)
    return ast.Construct(name, ast.Tuple((head, tail), span=span), span=span)


# Bindings and functions


def coercion(span: Span, target: CoreType) -> ast.Annotation:
    return ast.Annotation(None, target, span=span)


def abstract_annotation(span: Span, names: tuple[ast.Name, ...], type: CoreType) -> ast.Annotation:
    return ast.Annotation(type, None, names, span=span)


def annotated(span: Span, value: Expr, annotation: ast.Annotation | None) -> Expr:
    if annotation is None:
        return value
    if annotation.coercion is not None:
        return ast.Coerce(value, annotation.type, annotation.coercion, span=span)
    assert annotation.type is not None
    return ast.Constraint(value, annotation.type, span=span)


def annotated_name(
    span: Span, name: Pattern, annotation: ast.Annotation, value: Expr
) -> ast.Binding:
    return ast.Binding(name, value, annotation, span=span)


def annotated_pattern(span: Span, pattern: Pattern, type: CoreType, value: Expr) -> ast.Binding:
    return ast.Binding(pattern, value, ast.Annotation(type, span=type.span), span=span)


def function(
    span: Span,
    parameters: list[ast.Param | tuple[ast.Name, ...]],
    result: ast.Annotation | None,
    body: Expr,
) -> Expr:
    params: list[ast.Param | ast.TypeParam] = []
    for parameter in parameters:
        if isinstance(parameter, tuple):
            params += [ast.TypeParam(name.text, span=name.span) for name in parameter]
        else:
            params.append(parameter)
    # Unless it is in brackets, `function` adds one more parameter to this same function.
    if isinstance(body, ast.Function) and not body.params and body.span == body.body.span:
        attributes = body.attributes
        return ast.Function(tuple(params), result, body.body, span=span, attributes=attributes)
    abstract = [param for param in params if isinstance(param, ast.TypeParam)]
    if len(abstract) < len(params):
        return ast.Function(tuple(params), result, body, span=span)
    body = annotated(body.span, body, result)
    for param in reversed(abstract):
        body = ast.NewType(ast.Name(param.name, span=param.span), body, span=span)
    return body


def function_of_cases(span: Span, cases: tuple[ast.Case, ...]) -> ast.Function:
    return ast.Function((), None, ast.Cases(cases, span=span), span=span)


def refutation(span: Span, pattern: Pattern) -> ast.Case:
    dot = Span(span.source, span.end - 1, span.end)
    return ast.Case(pattern, None, ast.Unreachable(span=dot), span=span)


def let(span: Span, group: list[Any], body: Expr) -> ast.Let:
    return ast.Let(group[0], tuple(group[1:]), body, span=span)


def for_loop(
    span: Span, pattern: Pattern, start: Expr, upward: bool, stop: Expr, body: Expr
) -> ast.For:
    return ast.For(pattern, start, stop, upward, body, span=span)


def punned_binding(span: Span, name: ast.PVar) -> tuple[Pattern, Expr]:
    return name, _variable(span, name.name)


def annotated_operand(
    span: Span, pattern: Pattern, type: CoreType, value: Expr
) -> tuple[Pattern, Expr]:
    return ast.PConstraint(pattern, type, span=pattern.span.to(type.span)), value


def first_operator_binding(
    span: Span, operator: ast.Name, bound: tuple[Pattern, Expr]
) -> tuple[ast.BindingOp, ...]:
    return (ast.BindingOp(operator, *bound, span=operator.span.to(bound[1].span)),)


def next_operator_binding(
    span: Span, earlier: tuple[ast.BindingOp, ...], operator: ast.Name, bound: tuple[Pattern, Expr]
) -> tuple[ast.BindingOp, ...]:
    return earlier + first_operator_binding(span, operator, bound)


# Operators and applications


def grouped(span: Span, chain: Chain | Expr) -> Expr:
    return group_chain(chain, _binary, _product) if isinstance(chain, list) else chain


def _binary(left: Expr, operator: ast.Name, right: Expr) -> Expr:
    span = Span(left.span.source, left.span.start, right.span.end)
    if operator.text == "::":
        return _cons(span, operator.span, left, right)
    return ast.Apply(_variable(operator.span, operator.text), (("", left), ("", right)), span=span)


def _product(span: Span, items: list[Expr]) -> Expr:
    return ast.Tuple(tuple(items), span=span)


def hash_operation(span: Span, left: Expr, operator: ast.Name, right: Expr) -> Expr:
    return _binary(left, operator, right)


def prefixed(span: Span, operator: ast.Name, operand: Expr) -> ast.Apply:
    return ast.Apply(_variable(operator.span, operator.text), (("", operand),), span=span)


def signed(span: Span, sign: str, operand: Expr) -> Expr:
    """A sign before a number is part of it, and so `-1.5` needs no `-.`."""
    if (
        isinstance(operand, ast.Constant)
        and not operand.attributes
        and (operand.kind == "float" or (operand.kind not in ("char", "string") and len(sign) == 1))
    ):
        return negative(span, operand) if sign[0] == "-" else enclosed(span, operand)
    operator = ast.Name("~" + sign, span=Span(span.source, span.start, span.start + len(sign)))
    return prefixed(span, operator, operand)


def unlabelled(span: Span, value: Expr) -> Argument:
    return "", value


def punned_argument(span: Span, label: str, annotation: ast.Annotation | None = None) -> Argument:
    return label, annotated(span, _variable(span, label), annotation)


def punned_optional_argument(span: Span, label: str) -> Argument:
    return "?" + label, _variable(span, label)


def set_variable(span: Span, text: str, value: Expr) -> ast.SetVariable:
    name = ast.Name(text, span=Span(span.source, span.start, span.start + len(text)))
    return ast.SetVariable(name, value, span=span)


class Index(NamedTuple):
    """The functions that read and write through `.(i)` or its like, and their arguments."""

    module: ast.LongIdent | None
    getter: str
    setter: str | None
    args: tuple[Expr, ...]
    span: Span

    def call(self, name: str, span: Span, args: tuple[Expr, ...]) -> ast.Apply:
        callee = ast.Ident(ast.LongIdent(self.module, name, span=self.span), span=self.span)
        return ast.Apply(callee, tuple([("", arg) for arg in args]), span=span)


def array_index(span: Span, index: Expr) -> Index:
    return Index(ast.LongIdent(None, "Array", span=span), "get", "set", (index,), span)


def string_index(span: Span, index: Expr) -> Index:
    return Index(ast.LongIdent(None, "String", span=span), "get", None, (index,), span)


def bigarray_index(span: Span, index: Expr) -> Index:
    args = index.items if isinstance(index, ast.Tuple) else (index,)
    name = f"Array{len(args)}"
    if len(args) > 3:
        name, args = "Genarray", (ast.Array(args, span=index.span),)
    module = ast.LongIdent(ast.LongIdent(None, "Bigarray", span=span), name, span=span)
    return Index(module, "get", "set", args, span)


def user_index(
    span: Span, module: ast.LongIdent | None, dot: str, indices: tuple[str, tuple[Expr, ...], str]
) -> Index:
    opening, args, closing = indices
    if len(args) > 1:
        opening, args = opening + ";..", (ast.Array(args, span=span),)
    name = dot + opening + closing
    return Index(module, name, name + "<-", args, span)


def index_get(span: Span, container: Expr, index: Index) -> ast.Apply:
    return index.call(index.getter, span, (container, *index.args))


def index_set(span: Span, container: Expr, index: Index, value: Expr) -> ast.Apply:
    if index.setter is None:
        refuse("a string cannot be changed", span, "make it `bytes`, and use `Bytes.set`")
    return index.call(index.setter, span, (container, *index.args, value))


# Data


def constant_constructor(span: Span, name: ast.LongIdent) -> ast.Construct:
    return ast.Construct(name, None, span=span)


def constant_tag(span: Span, tag: str) -> ast.Variant:
    return ast.Variant(tag, None, span=span)


def unit(span: Span) -> ast.Construct:
    return _constructor(span, "()")


def local_open(span: Span, module: ast.LongIdent, body: Expr) -> ast.LetOpen:
    return ast.LetOpen(ast.MIdent(module, span=module.span), body, span=span)


def open_empty(span: Span, module: ast.LongIdent, brackets: str) -> ast.LetOpen:
    return local_open(span, module, _constructor(span, brackets))


def list_literal(span: Span, items: tuple[Expr, ...]) -> ast.Construct:
    if len(items) > MAX_DEPTH:
        raise too_deep("elements in one list", MAX_DEPTH, items[MAX_DEPTH].span)
    result = _constructor(Span(span.source, span.end - 1, span.end), "[]")
    for item in reversed(items[1:]):
        rest = Span(span.source, item.span.start, span.end)
        result = _cons(rest, rest, item, result)
    return _cons(span, span, items[0], result)


def array_literal(span: Span, items: tuple[Expr, ...] | None) -> ast.Array:
    return ast.Array(items or (), span=span)


def record_literal(
    span: Span, base: Expr | None, fields: tuple[tuple[ast.LongIdent, Expr], ...]
) -> ast.Record:
    return ast.Record(fields, base, span=span)


def field_value(
    span: Span, name: ast.LongIdent, annotation: ast.Annotation | None, value: Expr | None
) -> tuple[ast.LongIdent, Expr]:
    return name, annotated(span, value or _variable(name.span, name.name), annotation)


def object_copy(span: Span, fields: tuple[tuple[ast.Name, Expr], ...] | None) -> ast.Override:
    return ast.Override(fields or (), span=span)


def override_value(span: Span, name: ast.Name, value: Expr | None) -> tuple[ast.Name, Expr]:
    return name, value or _variable(name.span, name.text)


def packed(span: Span, module: ast.ModuleExpr, package: ast.TPackage | None) -> Expr:
    pack = ast.Pack(module, span=span)
    return pack if package is None else ast.Constraint(pack, package, span=span)
