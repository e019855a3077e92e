"""The `@emit` decorator, which gives a function a JavaScript template for a body."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import NamedTuple

from compilerkit_core.source import Span
from transpile_hooks import ir
from transpile_hooks.backend.templates import TemplateError, check_template
from transpile_hooks.errors import refuse
from transpile_hooks.frontend.parse import span_of
from transpile_hooks.frontend.scopes import FunctionNode, Scope
from transpile_hooks.frontend.statics import Resolver

_PROMISES = ("float", "int", "bool", "str", "list")


class Template(NamedTuple):
    text: str
    takes_float: tuple[bool, ...]
    returns: str
    boxed: bool

    def apply(self, args: Sequence[ir.Expr], span: Span) -> ir.Expr:
        converted = [
            ir.RuntimeCall("$toFloat", (arg,)) if is_float else arg
            for arg, is_float in zip(args, self.takes_float, strict=True)
        ]
        return ir.Emit(self.text, tuple(converted), self.returns, self.boxed, span=span)


def is_emit(resolver: Resolver, scope: Scope, decorator: ast.expr) -> bool:
    return resolver.name_of(scope, getattr(decorator, "func", decorator)) == "transpile_hooks.emit"


def template_of(resolver: Resolver, scope: Scope, node: FunctionNode) -> Template | None:
    for decorator in node.decorator_list:
        if is_emit(resolver, scope, decorator):
            arguments = node.args
            declared = [*arguments.posonlyargs, *arguments.args, arguments.vararg]
            declared += [*arguments.kwonlyargs, arguments.kwarg]
            floats = tuple([_annotated(arg.annotation) == "float" for arg in declared if arg])
            text = template_text(scope, decorator, len(floats))
            returns = _annotated(node.returns)
            returns = returns if returns in _PROMISES else "any"
            return Template(text, floats, returns, scope.module.is_library)
    return None


def template_text(scope: Scope, call: ast.expr, count: int) -> str:
    """The first argument of `emit(...)` or `js(...)`, checked for `count` values."""
    span = span_of(scope.module.source, call)
    match call:
        case ast.Call(_, [ast.Constant(str(text)), *_], []):
            try:
                check_template(text, count)
            except TemplateError as error:
                raise refuse("bad-template", str(error), span) from None
            return text
    raise refuse("bad-template", "the template must be a string literal", span)


def _annotated(annotation: ast.expr | None) -> str:
    if isinstance(annotation, ast.Subscript):
        annotation = annotation.value
    return annotation.id if isinstance(annotation, ast.Name) else ""
