"""Groups of cases: `match`, `try`, `function`, and the patterns of parameters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.closing import settle_variants, without_optional_tags
from caml_llvm.typer.copying import detach, instance
from caml_llvm.typer.coverage import check_coverage
from caml_llvm.typer.declarations import ValueDecl, new_local_type
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import agree, causes, error
from caml_llvm.typer.generality import generalize_result
from caml_llvm.typer.levels import Mismatch, generalize
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.patterns import PatternChecker, Raised
from caml_llvm.typer.rules import check, check_is, infer, rule
from caml_llvm.typer.state import Equation, state
from caml_llvm.typer.type_printing import TypePrinter
from caml_llvm.typer.types import Con, Type, free_variables, reachable
from compilerkit_core.nodes import walk
from compilerkit_core.source import Span


class Branch(NamedTuple):
    """A checked pattern, and what holds in the code that it guards."""

    pattern: tree.Pattern
    checker: PatternChecker
    equations: dict[Path, Equation]

    def enter(self, expected: Type) -> Type:
        """Bring the variables and equations into scope, and give the type to expect there."""
        self.checker.bind_all()
        state.equations = self.equations
        return instance(detach(expected)) if self.checker.has_gadt else expected


def open_patterns(
    env: Env, patterns: Sequence[ast.Pattern], scrutinee: Type, *, exceptions: bool = False
) -> list[Branch]:
    """Check all patterns before any body. The caller has entered a level for the cases."""
    scope, equations, mark = state.enter(), state.equations, env.mark()
    type = matched = instance(scrutinee)
    loosened = without_optional_tags(type)
    if loosened is not None and any([_mentions_tags(pattern) for pattern in patterns]):
        matched = loosened
    branches = []
    unknown = free_variables(matched)
    # Each pattern fills in a polymorphic scrutinee's variables with no help from the others.
    apart = len(patterns) > 1 and any([var.level == state.level for var in unknown])
    apart = apart and not any([_mentions_tags(pattern) for pattern in patterns])
    owns = [instance(scrutinee) if apart else matched for _ in patterns]
    for pattern, own in zip(patterns, owns, strict=True):
        if apart:
            unknown = free_variables(own)
        checker = PatternChecker(env, scope, unknown)
        checked = checker.case(pattern, own) if exceptions else checker.check(pattern, own)
        if checker.has_gadt:
            _check_unambiguous(unknown, scope, pattern.span)
        branches.append(Branch(checked, checker, state.equations))
        state.equations = equations
        env.restore(mark)
    if variants := [variant for branch in branches for variant in branch.checker.variants]:
        values = [split(branch.pattern)[0] for branch in branches]
        env.matched_tags += variants
        settle_variants([value for value in values if value is not None], variants)
    for pattern, own in zip(patterns, owns if apart else (), strict=False):
        agree(pattern.span, own, matched, "pattern")
    if matched is not type:
        agree(patterns[0].span, matched, type, "pattern")
    state.level = scope
    for branch in branches:
        state.equations = branch.equations
        branch.checker.define()
        for _, bound in branch.checker.bound.values():
            generalize(bound)
    state.equations = equations
    return branches


def _check_unambiguous(inferred: Sequence[Type], scope: int, span: Span) -> None:
    """What a pattern says of the scrutinee's type must hold without that pattern's equations."""
    for node in reachable(*inferred):
        if node.scope >= scope:
            message = f"this pattern makes the type `{node}` ambiguous"
            notes = causes(TypePrinter(node), Mismatch("ambiguous", node))
            raise error("type-escapes", message, span, note=notes)


def _mentions_tags(pattern: ast.Pattern) -> bool:
    return any([isinstance(node, ast.PVariant | ast.PType) for node in walk(pattern)])


def split(pattern: tree.Pattern) -> tuple[tree.Pattern | None, tree.Pattern | None]:
    """The part of a case's pattern that matches values, and the part for exceptions."""
    if isinstance(pattern, Raised):
        return None, pattern.pattern
    if not isinstance(pattern, tree.POr):
        return pattern, None
    left, right = split(pattern.left), split(pattern.right)
    if left[1] is None and right[1] is None:
        return pattern, None
    value, raised = [
        tree.POr(a.type, a, b, span=pattern.span) if a and b else a or b
        for a, b in zip(left, right, strict=True)
    ]
    return value, raised


def check_cases(
    env: Env, cases: Sequence[ast.Case], scrutinee: Type, expected: Type, exceptions: bool = False
) -> list[tree.Case]:
    outer, equations, mark = state.enter(), state.equations, env.mark()
    patterns = [case.pattern for case in cases]
    checked = []
    branches = open_patterns(env, patterns, scrutinee, exceptions=exceptions)
    for case, branch in zip(cases, branches, strict=True):
        wanted = branch.enter(expected)
        guard = None if case.guard is None else check_is(env, case.guard, predefined.BOOL)
        checked.append(
            tree.Case(branch.pattern, guard, check(env, case.body, wanted), span=case.span)
        )
        env.restore(mark)
    state.level, state.equations = outer, equations
    return checked


def match_on(
    env: Env, scrutinee: tree.Expr, cases: Sequence[ast.Case], expected: Type, span: Span
) -> tree.Match:
    plain = [case for case in cases if not isinstance(case.pattern, ast.PEffect)]
    values, raised = [], []
    for case in check_cases(env, plain, scrutinee.type, expected, exceptions=True):
        value, exception = split(case.pattern)
        if value is not None and exception is not None and case.guard is not None:
            message = "a case for both values and exceptions cannot have a guard"
            raise error("bad-pattern", message, case.pattern.span)
        if value is not None:
            values.append(tree.Case(value, case.guard, case.body, span=case.span))
        if exception is not None:
            raised.append(tree.Case(exception, case.guard, case.body, span=case.span))
    if not values:
        raise error("bad-pattern", "this `match` has no case for a value", span)
    effects = _effect_cases(env, cases, expected) if len(plain) < len(cases) else ()
    total = check_coverage(env, values, values[0].pattern.type, span)
    if raised:
        check_coverage(env, raised, raised[0].pattern.type, None)
    return tree.Match(expected, scrutinee, tuple(values), total, tuple(raised), effects, span=span)


def _effect_cases(env: Env, cases: Sequence[ast.Case], result: Type) -> tuple[tree.EffectCase, ...]:
    checked = []
    for case in cases:
        if not isinstance(case.pattern, ast.PEffect):
            continue
        outer, mark = state.enter(), env.mark()
        reply = Con(state.level, new_local_type("%eff", state.level))
        continuation = None
        name = case.pattern.continuation
        if isinstance(name, ast.PVar):
            type = Con(state.level, predefined.CONTINUATION, (reply, result))
            continuation = Ident("value", name.name, ValueDecl(type), 0, name.span)
            env.bind(continuation)
        elif not isinstance(name, ast.PAny):
            raise error("bad-pattern", "a continuation must be a name or `_`", name.span)
        inner = ast.Case(case.pattern.effect, case.guard, case.body, span=case.span)
        (done,) = check_cases(env, [inner], Con(state.level, predefined.EFF, (reply,)), result)
        for part in walk(done.pattern) if continuation else ():
            if isinstance(part, tree.PVar | tree.PAlias) and part.ident.name == name.span.text:
                message = f"`{part.ident}` is bound twice in this pattern"
                raise error("duplicate-variable", message, name.span)
        for use in walk(done.guard) if done.guard else ():
            if isinstance(use, tree.Variable) and use.path is continuation:
                raise error("bad-pattern", "a guard cannot use the continuation", use.span)
        checked.append(tree.EffectCase(done, continuation, span=case.span))
        state.level = outer
        env.restore(mark)
    return tuple(checked)


def check_scrutinee(env: Env, expr: ast.Expr) -> tree.Expr:
    outer = state.enter()
    scrutinee = infer(env, expr)
    state.level = outer
    generalize_result(scrutinee, scrutinee.type)
    return scrutinee


@rule(ast.Match)
def match(env: Env, expr: ast.Match, expected: Type) -> tree.Expr:
    return match_on(env, check_scrutinee(env, expr.scrutinee), expr.cases, expected, expr.span)


@rule(ast.Try)
def handle(env: Env, expr: ast.Try, expected: Type) -> tree.Expr:
    body = check(env, expr.body, expected)
    plain = [case for case in expr.cases if not isinstance(case.pattern, ast.PEffect)]
    exn = Con(state.level, predefined.EXN)
    cases = check_cases(env, plain, exn, expected)
    check_coverage(env, cases, exn, None)
    effects = _effect_cases(env, expr.cases, expected)
    return tree.Try(expected, body, tuple(cases), effects, span=expr.span)
