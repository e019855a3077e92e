"""`let` and `let rec`: where types are generalised."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.syntax import ast
from caml_llvm.typer import tree
from caml_llvm.typer.annotations import Translator, parameter_type
from caml_llvm.typer.cases import check_scrutinee, match_on
from caml_llvm.typer.closing import settle_variants
from caml_llvm.typer.copying import instance, open_poly
from caml_llvm.typer.coverage import check_pattern_coverage
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import agree, blamed_on, error
from caml_llvm.typer.functions import annotated
from caml_llvm.typer.generality import Opened, is_value
from caml_llvm.typer.levels import generalize, restrict
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.patterns import PatternChecker
from caml_llvm.typer.recursion import check_recursion
from caml_llvm.typer.rules import check, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.tail_calls import choose_tail_calls
from caml_llvm.typer.types import Arrow, Con, Row, Tuple, Type, Var, reachable
from compilerkit_core.diagnostics import Label
from compilerkit_core.nodes import walk


@rule(ast.Let)
def let(env: Env, expr: ast.Let, expected: Type) -> tree.Expr:
    first = expr.bindings[0]
    if len(expr.bindings) == 1 and not expr.recursive and _needs_case(first):
        pattern, value = _as_written(first)
        case = ast.Case(pattern, None, expr.body, span=expr.span)
        return match_on(env, check_scrutinee(env, value), [case], expected, expr.span)
    mark, outer = env.mark(), state.level
    has_modules = any([_has(binding, ast.PUnpack) for binding in expr.bindings])
    scope = state.new_scope() if has_modules else None
    bindings, _ = check_bindings(env, expr.recursive, expr.bindings, scope)
    body = check(env, expr.body, expected)
    env.restore(mark)
    state.level = outer
    return tree.Let(
        expected if has_modules else body.type, expr.recursive, bindings, body, span=expr.span
    )


def _needs_case(binding: ast.Binding) -> bool:
    """Whether the pattern may introduce types, which are then local to the body."""
    return not binding.attributes and _has(binding, ast.PConstruct)


def _has(binding: ast.Binding, kind: type) -> bool:
    pattern = binding.pattern
    return type(pattern) is not ast.PVar and any([isinstance(n, kind) for n in walk(pattern)])


def _as_written(binding: ast.Binding) -> tuple[ast.Pattern, ast.Expr]:
    """An annotation that is not polymorphic holds for both the pattern and the value."""
    pattern, written = binding.pattern, binding.annotation
    if written is None:
        return pattern, binding.value
    type = written.coercion or written.type
    assert type is not None
    return ast.PConstraint(pattern, type, span=pattern.span), annotated(binding.value, written)


def polymorphic_annotation(env: Env, written: ast.Annotation | None) -> Type | None:
    """The type of `: 'a. t` or `: type a. t`. None for any other annotation."""
    if written is None or written.type is None:
        return None
    translator = Translator(env)
    if written.abstract:
        names = [name.text for name in written.abstract]
        return translator.quantified(names, written.type, written.span, translator.abstract)
    return translator.type(written.type) if isinstance(written.type, ast.TPoly) else None


def check_bindings(
    env: Env, recursive: bool, bindings: Sequence[ast.Binding], scope: int | None = None
) -> tuple[tuple[tree.Binding, ...], list[Ident]]:
    """Check a group, and bring its variables into scope. Modules unpack only with a `scope`."""
    outer = state.enter()
    checker = PatternChecker(env, scope)
    prepared = [_prepare(env, checker, binding, recursive) for binding in bindings]
    if checker.has_gadt and scope is not None:
        message = "this pattern has a GADT constructor, so it needs a `let` of its own"
        raise error("existential-not-allowed", message, bindings[0].pattern.span)
    for pattern, _, _ in prepared if checker.variants else ():
        settle_variants(
            [pattern], [node for node in walk(pattern) if isinstance(node, tree.PVariant)]
        )
    if recursive:
        checker.define()
        checker.bind_all()
    opened = [Opened(poly) if poly else None for _, _, poly in prepared]
    checked = [
        _check_value(env, binding, pattern, value, scheme.body if scheme else pattern.type)
        for binding, (pattern, value, _), scheme in zip(bindings, prepared, opened, strict=True)
    ]
    if not recursive:
        checker.define()
        checker.bind_all()
    idents = [ident for ident, _ in checker.bound.values()]
    values = [ident.info for ident in idents if ident.kind == "value"]
    for decl in values:
        # Generalisation stops at the generic nodes that an annotation or an alias leaves.
        decl.type = instance(decl.type)
    for binding, (pattern, _, poly) in zip(checked, prepared, strict=True):
        if poly is not None and isinstance(pattern, tree.PVar):
            pattern.ident.info.type = _declared_type(poly, binding.expr)
    state.level = outer
    for binding, scheme in zip(checked, opened, strict=True):
        if not is_value(binding.expr):
            for type in (scheme.poly, scheme.body) if scheme else (binding.pattern.type,):
                restrict(type)
    for binding, scheme in zip(checked, opened, strict=True):
        if scheme:
            scheme.generalize(binding.expr.span, Label(binding.pattern.span, "declared here"))
    for decl in values:
        generalize(decl.type)
        if state.equations:
            env.share(decl)
    for binding in checked:
        generalize(binding.expr.type)
    if recursive:
        for binding in checked:
            if not isinstance(binding.pattern, tree.PVar):
                message = "`let rec` can bind only plain names"
                raise error("bad-recursion", message, binding.pattern.span)
        check_recursion(checked)
    if any([binding.attributes and binding.is_tail_mod_cons for binding in checked]):
        checked = choose_tail_calls(env, checked)
    return tuple(checked), idents


def _declared_type(poly: Type, value: tree.Expr) -> Type:
    """An open row in the annotation was checked as a copy, which may have grown."""
    if any([isinstance(node, Row) and node.has_variable for node in reachable(poly)]):
        return instance(value.type)
    return open_poly(poly, named=True)[1]


def _prepare(
    env: Env, checker: PatternChecker, binding: ast.Binding, recursive: bool
) -> tuple[tree.Pattern, ast.Expr, Type | None]:
    """The checked pattern, the value still to check, and its declared polymorphic type."""
    poly = polymorphic_annotation(env, binding.annotation)
    if poly is not None and binding.annotation is not None:
        outer = state.enter()
        scheme = open_poly(poly)[1]
        state.level = outer
        generalize(scheme)
        value = binding.value
        if binding.annotation.abstract:
            value = annotated(value, binding.annotation)
        return checker.check(binding.pattern, scheme), value, poly
    written, value = _as_written(binding)
    type = Var(state.level)
    pattern = checker.check(written, type)
    if recursive:
        if isinstance(pattern, tree.PAlias) and isinstance(pattern.pattern, tree.PAny):
            pattern = tree.PVar(pattern.type, pattern.ident, span=pattern.span)
        agree(pattern.span, type, approximate(env, value), "pattern")
    return pattern, value, None


def _check_value(
    env: Env, binding: ast.Binding, pattern: tree.Pattern, value: ast.Expr, expected: Type
) -> tree.Binding:
    settings = env.warnings.apply(binding.attributes)
    with blamed_on(binding.pattern.span):
        expr = check(env, value, expected)
    if not isinstance(pattern, tree.PVar):
        check_pattern_coverage(env, pattern, pattern.span)
    env.warnings.settings = settings
    names = tuple([_attribute_words(attribute) for attribute in binding.attributes])
    return tree.Binding(pattern, expr, names, span=binding.span)


def _attribute_words(attribute: ast.Attribute) -> str:
    """The name and the text of the payload, as in `inline never`."""
    return " ".join([attribute.name, *[item.span.text for item in attribute.payload]])


def approximate(env: Env, expr: ast.Expr | ast.Cases) -> Type:
    """What a recursive value's shape says of its type, so that its uses know its labels."""
    level = state.level
    match expr:
        case ast.Function(params, result, body):
            return _approximate_function(env, params, result, body)
        case ast.Cases(cases):
            return Arrow(level, "", Var(level), approximate(env, cases[0].body))
        case ast.Match(_, cases):
            return approximate(env, cases[0].body)
        case ast.Let(_, _, inner) | ast.Try(inner) | ast.If(_, inner) | ast.Sequence(_, inner):
            return approximate(env, inner)
        case ast.Tuple(items):
            return Tuple(level, [approximate(env, item) for item in items])
        case ast.Constraint(inner, written):
            type = _outline(env, written)
            agree(expr.span, approximate(env, inner), type)
            return type
        case ast.Coerce(_, _, target):
            return _outline(env, target)
    return Var(level)


def _approximate_function(
    env: Env,
    params: Sequence[ast.Param | ast.TypeParam],
    result: ast.Annotation | None,
    body: ast.Expr | ast.Cases,
) -> Type:
    level = state.level
    if not params:
        type = approximate(env, body)
        if result is None or result.type is None or result.coercion is not None:
            return type if result is None else Var(level)
        agree(body.span, type, _outline(env, result.type))
        return type
    if isinstance(params[0], ast.TypeParam):
        return Var(level)
    label, pattern = params[0].label, params[0].pattern
    param = parameter_type(label, Var(level))
    if isinstance(pattern, ast.PConstraint) and params[0].default is not None:
        param = parameter_type(label, _outline(env, pattern.type))
    elif isinstance(pattern, ast.PConstraint):
        agree(pattern.span, _outline(env, pattern.type), param, "pattern")
    rest = _approximate_function(env, params[1:], result, body)
    return Arrow(level, label, param, rest)


def _outline(env: Env, written: ast.CoreType) -> Type:
    level = state.level
    match written:
        case ast.TArrow(label, _, result):
            return Arrow(level, label, parameter_type(label, Var(level)), _outline(env, result))
        case ast.TTuple(items):
            return Tuple(level, [_outline(env, item) for item in items])
        case ast.TConstr(name, args):
            path = env.lookup("type", name)
            decl = type_decl(path)
            if len(decl.params) == len(args) and not decl.constrained:
                return Con(level, path, [_outline(env, arg) for arg in args])
    return Var(level)
