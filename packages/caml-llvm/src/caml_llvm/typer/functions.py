"""The rules for functions and for locally abstract types."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from caml_llvm.syntax import ast
from caml_llvm.typer import tree
from caml_llvm.typer.annotations import parameter_type
from caml_llvm.typer.cases import Branch, match_on, open_patterns
from caml_llvm.typer.copying import detach
from caml_llvm.typer.coverage import check_pattern_coverage
from caml_llvm.typer.declarations import TypeDecl, ValueDecl, new_local_type
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import Rejected, agree, clash, error, revealed
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.levels import Mismatch, lower_level
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.rules import check, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Arrow, Con, Type, Var, reachable
from caml_llvm.typer.unify import unify
from compilerkit_core.nodes import replace
from compilerkit_core.source import Span


@rule(ast.Function)
def function(env: Env, expr: ast.Function, expected: Type) -> tree.Expr:
    params: list[tree.Param] = []
    mark = env.mark()
    body = _parameters(env, expr, expr.params, expected, params)
    env.restore(mark)
    if not all([isinstance(param.pattern, tree.PVar) for param in params[:-1]]):
        _check_arity(expected, params, expr.span)
    return tree.Function(expected, tuple(params), body, span=expr.span)


def _check_arity(type: Type, params: Sequence[tree.Param], span: Span) -> None:
    """All arguments come before any pattern runs, so no equation can supply a parameter."""
    for param in params:
        type = _split(type, param.label, span, is_first=False).result


def _parameters(
    env: Env,
    expr: ast.Function,
    remaining: Sequence[ast.Param | ast.TypeParam],
    expected: Type,
    params: list[tree.Param],
) -> tree.Expr:
    """Add the remaining parameters to `params`, and give the body."""
    if not remaining:
        return _body(env, expr, expected, params)
    param, rest = remaining[0], remaining[1:]
    if isinstance(param, ast.TypeParam):
        return with_abstract_type(
            env, param.name, expr.span, expected, lambda t: _parameters(env, expr, rest, t, params)
        )
    arrow = _split(expected, param.label, expr.span, is_first=not params)
    pattern = param.pattern
    if isinstance(pattern, ast.PVar) and param.default is None:
        ident = Ident("value", pattern.name, ValueDecl(arrow.param), 0, pattern.span)
        env.bind(ident)
        variable = tree.PVar(arrow.param, ident, span=pattern.span)
        params.append(tree.Param(param.label, variable, span=param.span))
        return _parameters(env, expr, rest, arrow.result, params)
    outer, equations = state.level, state.equations
    checked, branch = open_parameter(env, param, arrow.param)
    params.append(checked)
    body = _parameters(env, expr, rest, branch.enter(arrow.result), params)
    state.level, state.equations = outer, equations
    check_pattern_coverage(env, branch.pattern, param.span)
    return body


def open_parameter(env: Env, param: ast.Param, type: Type) -> tuple[tree.Param, Branch]:
    """Check a parameter's default and pattern. This enters a level."""
    default = None
    if param.default is not None:
        option = expand_head(type)
        assert isinstance(option, Con)
        type = option.args[0]
        value = param.default
        if isinstance(param.pattern, ast.PConstraint):
            value = ast.Constraint(value, param.pattern.type, span=value.span)
        default = check(env, value, type)
    state.enter()
    (branch,) = open_patterns(env, [param.pattern], type)
    return tree.Param(param.label, branch.pattern, default, span=param.span), branch


def _body(env: Env, expr: ast.Function, expected: Type, params: list[tree.Param]) -> tree.Expr:
    body = expr.body
    if not isinstance(body, ast.Cases):
        return check(env, annotated(body, expr.result), expected)
    if expr.result is not None:
        alone = ast.Function((), None, body, span=body.span)
        inner = check(env, annotated(alone, expr.result), expected)
        if not isinstance(inner, tree.Function):
            return inner
        params += inner.params
        return inner.body
    arrow = _split(expected, "", expr.span, is_first=not params)
    ident = Ident("value", "param", ValueDecl(arrow.param), 0, body.span)
    params.append(tree.Param("", tree.PVar(arrow.param, ident, span=body.span), span=body.span))
    for case in body.cases:
        if isinstance(case.pattern, ast.PException | ast.PEffect):
            message = "a `function` has nothing to catch from: this case needs a `match`"
            raise error("bad-pattern", message, case.pattern.span)
    settings = env.warnings.apply(body.attributes)
    scrutinee = tree.Variable(arrow.param, ident, span=body.span)
    checked = match_on(env, scrutinee, body.cases, arrow.result, body.span)
    env.warnings.settings = settings
    return checked


def annotated(expr: ast.Expr, annotation: ast.Annotation | None) -> ast.Expr:
    if annotation is None:
        return expr
    if annotation.coercion is not None:
        return ast.Coerce(expr, annotation.type, annotation.coercion, span=expr.span)
    assert annotation.type is not None
    expr = ast.Constraint(expr, annotation.type, span=expr.span)
    for name in reversed(annotation.abstract):
        expr = ast.NewType(name, expr, span=expr.span)
    return expr


def _split(expected: Type, label: str, span: Span, *, is_first: bool) -> Arrow:
    arrow = revealed(span, expected)
    if isinstance(arrow, Var):
        level = arrow.level
        fresh = Arrow(level, label, parameter_type(label, Var(level)), Var(level))
        unify(arrow, fresh)
        return fresh
    if isinstance(arrow, Arrow) and arrow.label == label:
        return arrow
    raise _not_expected(expected, label, span, is_first)


def _not_expected(expected: Type, label: str, span: Span, is_first: bool) -> Rejected:
    arrow = expand_head(expected)
    if isinstance(arrow, Arrow):
        has, wanted = [
            f"the label `{each}`" if each else "no label" for each in (label, arrow.label)
        ]
        message = f"this function's parameter has {has}, but `{expected}` calls for {wanted}"
    elif is_first:
        message = f"this is a function, but `{expected}` was expected"
    else:
        message = f"this function has too many parameters: it should return `{expected}` sooner"
    rejected = error("type-mismatch", message, span)
    rejected.expected = expected
    return rejected


def with_abstract_type(
    env: Env, name: str, span: Span, expected: Type, check_inside: Callable[[Type], tree.Expr]
) -> tree.Expr:
    """Check with `name` as a new abstract type, which afterwards is a type variable."""
    outer, mark = state.enter(), env.mark()
    ident = new_local_type(name, state.level)
    env.bind(ident)
    inside = Var(state.level)
    checked = check_inside(inside)
    env.restore(mark)
    state.level = outer
    variable = Var(outer, None if name.startswith("_") else name)
    type = detach(inside)
    for node in reachable(type):
        if isinstance(node, Con) and node.path is ident:
            node.link = variable
    ident.define(TypeDecl(manifest=variable, local=True))
    try:
        lower_level(type, outer)
    except Mismatch as mismatch:
        raise clash(span, inside, expected, mismatch, "expression") from None
    agree(span, type, expected)
    return checked


@rule(ast.NewType)
def new_type(env: Env, expr: ast.NewType, expected: Type) -> tree.Expr:
    checked = with_abstract_type(
        env, expr.name.text, expr.span, expected, lambda type: check(env, expr.body, type)
    )
    return replace(checked, type=expected)
