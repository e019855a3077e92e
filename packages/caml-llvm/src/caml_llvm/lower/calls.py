"""Variables and applications."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code, trail
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.functions import curried
from caml_llvm.lower.objects import send
from caml_llvm.lower.scope import Known, Scope, Use, Value, rule
from caml_llvm.typer import tree
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.types import Arrow, Type


@rule(tree.Variable)
def _variable(expr: tree.Variable, scope: Scope) -> ir.Expr:
    value: Value = scope.find(expr.path)
    return value.code if type(value) is Known else value.get(Use(expr.type, scope, expr.span))


@rule(tree.Apply)
def _apply(expr: tree.Apply, scope: Scope) -> ir.Expr:
    args = [scope.lower(arg) for arg in expr.args if arg is not None]
    if len(args) < len(expr.args):
        return _apply_out_of_order(expr, args, scope)
    return _traced_call(expr, args, scope) if trail.is_traced(scope) else _call(expr, args, scope)


def _traced_call(expr: tree.Apply, args: Sequence[ir.Expr], scope: Scope) -> ir.Expr:
    callee = expr.callee
    if not isinstance(callee, tree.Variable):
        return trail.marked(_call(expr, args, scope), expr.span, scope)
    arity = scope.find(callee.path).primitive_arity
    if arity is not None:
        call = _call(expr, args, scope)
        return trail.marked(call, expr.span, scope) if len(args) > arity else call
    # The calls among the arguments come before this one's frame.
    call = code.with_atoms(
        args, lambda *atoms: trail.marked(_call(expr, atoms, scope), expr.span, scope)
    )
    # This one reports its caller, so it can't be a tail call.
    result = ir.Var("result")
    return ir.Let(result, call, result) if callee.path.name == "get_callstack" else call


@rule(tree.Send)
def _send(expr: tree.Send, scope: Scope) -> ir.Expr:
    return trail.marked(send(expr, scope), expr.span, scope)


def _call(expr: tree.Apply, args: Sequence[ir.Expr], scope: Scope) -> ir.Expr:
    callee = expr.callee
    if type(callee) is tree.Variable:
        value: Value = scope.find(callee.path)
        return value.call(Use(callee.type, scope, expr.span), args)
    if type(callee) is tree.Apply and all(callee.args):
        return _call(callee, [*[scope.lower(arg) for arg in callee.args if arg], *args], scope)
    if type(callee) is tree.Send:
        return send(callee, scope, args)
    return code.apply(scope.lower(callee), args)


def _apply_out_of_order(expr: tree.Apply, given: list[ir.Expr], scope: Scope) -> ir.Expr:
    """With labels, `f ~second:x` is `fun first -> f first x`, but evaluates `x` only once."""
    block = Block()
    first_gap = [arg is None for arg in expr.args].index(True)
    # Optional arguments alone do not start the call.
    leading = 0 if _are_optional(expr.callee.type, first_gap) else first_gap
    later = reversed([block.let("argument", arg) for arg in reversed(given[leading:])])
    callee = block.let(
        "partial", _call(expr, given[:leading], scope) if leading else scope.lower(expr.callee)
    )
    omitted: list[ir.Var] = []
    args: list[ir.Expr] = []
    for arg in expr.args[leading:]:
        if arg is None:
            omitted.append(ir.Var("omitted"))
        args.append(omitted[-1] if arg is None else next(later))
    return block.around(curried(scope.name + ".(partial)", omitted, code.apply(callee, args)))


def _are_optional(function: Type, count: int) -> bool:
    """Whether the first `count` parameters are."""
    for _ in range(count):
        arrow = expand_head(function)
        if not isinstance(arrow, Arrow) or not arrow.label.startswith("?"):
            return False
        function = arrow.result
    return True
