"""Conditionals, loops, matches and handlers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code, trail
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.dispatch import as_switch, chain
from caml_llvm.lower.kinds import held_as
from caml_llvm.lower.locations import raise_at
from caml_llvm.lower.matching import extension_identity, lower_match
from caml_llvm.lower.polls import interruptible
from caml_llvm.lower.scope import Known, Scope, rule
from caml_llvm.typer import tree


@rule(tree.If)
def _if(expr: tree.If, scope: Scope) -> Expr:
    branches = []
    rest: tree.Expr | None = expr
    while isinstance(rest, tree.If):
        condition = scope.lower(rest.condition)
        # What the library does only in some programs costs the others no time.
        if condition is not ir.FALSE or not scope.in_library:
            branches.append((condition, scope.lower(rest.then)))
        rest = rest.otherwise
    return as_switch(chain(branches, scope.lower(rest) if rest else ir.UNIT))


@rule(tree.While)
def _while(expr: tree.While, scope: Scope) -> Expr:
    label = ir.Label("while")
    condition = scope.lower(expr.condition)
    again = ir.Seq(scope.lower(expr.body), ir.Jump(label))
    return ir.Loop(label, (), (), interruptible(ir.If(condition, again, ir.UNIT), scope))


@rule(tree.For)
def _for(expr: tree.For, scope: Scope) -> Expr:
    index = ir.Var(expr.index.name, ir.Type.INT)
    scope.names[expr.index] = Known(index)
    start, stop = scope.lower(expr.start), scope.lower(expr.stop)
    return ir.For(index, start, stop, expr.upward, interruptible(scope.lower(expr.body), scope))


@rule(tree.Assert)
def _assert(expr: tree.Assert, scope: Scope) -> Expr:
    condition, failure = scope.lower(expr.condition), raise_at("Assert_failure", expr.span)
    is_false = isinstance(condition, ir.Int) and not condition.value
    return failure if is_false else ir.If(condition, ir.UNIT, failure)


@rule(tree.Unreachable)
def _unreachable(expr: tree.Unreachable, scope: Scope) -> Expr:
    return ir.Unreachable()


@rule(tree.Match)
def _match(expr: tree.Match, scope: Scope) -> Expr:
    def failure() -> Expr:
        # A guard may change a mutable field, and so defeat the check that the match is total.
        total = expr.total and all([case.guard is None for case in expr.cases])
        return ir.Unreachable() if total else raise_at("Match_failure", expr.span)

    def match(subject: Expr | list[Expr]) -> Expr:
        return lower_match(subject, expr.cases, scope, failure)

    scrutinee = expr.scrutinee
    if expr.effects:
        return _with_effects(scrutinee, match, expr.exceptions, expr.effects, scope)
    is_tuple = isinstance(scrutinee, tree.Tuple)
    items = scrutinee.items if isinstance(scrutinee, tree.Tuple) else (scrutinee,)
    block = Block()
    atoms: list[Expr] = []
    if expr.exceptions:
        label = ir.Label("value")
        params = tuple([ir.Var("matched", held_as(item.type, scope)) for item in items])
        jump = ir.Jump(label, tuple([scope.lower(item) for item in items]))
        block.join(label, params, _catch(jump, expr.exceptions, scope))
        atoms += params
    else:
        # Unlike any other tuple, this one is evaluated from left to right.
        for item in items:
            value = scope.lower(item)
            is_atom = type(value) in code.ATOMS
            atoms.append(
                value if is_atom else block.let("matched", value, held_as(item.type, scope))
            )
    return block.around(match(atoms if is_tuple else atoms[0]))


@rule(tree.Try)
def _try(expr: tree.Try, scope: Scope) -> Expr:
    if expr.effects:
        return _with_effects(expr.body, lambda value: value, expr.cases, expr.effects, scope)
    return _catch(scope.lower(expr.body), expr.cases, scope)


def _catch(body: Expr, cases: Sequence[tree.Case], scope: Scope) -> Expr:
    exception = ir.Var("exception")
    handler = lower_match(exception, cases, scope, lambda: ir.Raise(exception))
    return trail.handling(ir.Try(body, exception, handler, _caught(cases, scope)), scope)


def _caught(cases: Sequence[tree.Case], scope: Scope) -> tuple[ir.Extension, ...] | None:
    """The constructors that the cases handle, if they are all known."""
    found: dict[ir.Extension, None] = {}
    pending = [case.pattern for case in cases]
    for pattern in pending:
        if isinstance(pattern, tree.POr):
            pending += pattern.left, pattern.right
        elif isinstance(pattern, tree.PAlias):
            pending.append(pattern.pattern)
        elif isinstance(pattern, tree.PConstruct) and pattern.constructor.extension:
            identity = extension_identity(pattern.constructor.extension, scope)
            if not isinstance(identity, ir.Extension):
                return None
            found[identity] = None
        else:
            return None
    return tuple(found)


def _with_effects(
    body: tree.Expr,
    on_value: Callable[[Expr], Expr],
    exceptions: Sequence[tree.Case],
    effects: Sequence[tree.EffectCase],
    scope: Scope,
) -> Expr:
    """The syntax of effect handlers stands for a call of `Effect.Deep.match_with`."""

    def function(role: str, make_body: Callable[[ir.Var], Expr]) -> ir.Lambda:
        param = ir.Var(role)
        return ir.Lambda(f"{scope.name}.({role})", (param,), make_body(param))

    def on_exception(exception: ir.Var) -> Expr:
        return lower_match(exception, exceptions, scope, lambda: ir.Raise(exception))

    def resume(effect: tree.EffectCase, continuation: ir.Var) -> Expr:
        if effect.continuation is not None:
            scope.names[effect.continuation] = Known(continuation)
        return scope.lower(effect.case.body)

    def handled(index: int) -> Expr:
        return ir.Alloc(0, (function("continuation", lambda k: resume(effects[index], k)),))

    def on_effect(effect: ir.Var) -> Expr:
        cases = [effect.case for effect in effects]
        return lower_match(effect, cases, scope, lambda: ir.Int(0), handled)

    computation = function("handled", lambda _: scope.lower(body))
    handlers = {"value": on_value, "exception": on_exception, "effect": on_effect}
    handler = ir.Alloc(0, tuple([function(role, make) for role, make in handlers.items()]))
    return scope.context.call_library("Effect.Deep.match_with", computation, ir.UNIT, handler)
