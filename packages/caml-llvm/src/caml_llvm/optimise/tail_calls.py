"""Turns a function's tail calls of itself into a loop.

Parameters that every such call passes on unchanged stay outside the loop, so
that what is known of them still holds once the function is inlined.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function
from caml_llvm.optimise.flat import Statement, assemble, fresh, leaves, map_tails


def own_arguments(function: Function, expr: Expr) -> tuple[Expr, ...] | None:
    """The arguments, if `expr` calls `function` in full and with its present closure."""
    if type(expr) is ir.Call and expr.function is function and expr.closure is function.closure:
        return expr.args
    if type(expr) is ir.Apply and len(expr.args) == len(function.params):
        callee = expr.callee
        if type(callee) is ir.FunctionRef and callee.function is function:
            return expr.args
    return None


def loop_tail_calls(function: Function) -> None:
    candidates = [own_arguments(function, leaf) for leaf in leaves(function.body)]
    calls = [args for args in candidates if args is not None]
    if not calls:
        return
    params = function.params
    varying = [i for i, param in enumerate(params) if any([a[i] is not param for a in calls])]
    label = ir.Label("again")

    def jump(statements: list[Statement], tail: Expr) -> Expr:
        if (args := own_arguments(function, tail)) is not None:
            tail = ir.Jump(label, tuple([args[i] for i in varying]))
        return assemble(statements, tail)

    function.params = tuple([fresh(p) if i in varying else p for i, p in enumerate(params)])
    function.body = ir.Loop(
        label,
        tuple([params[i] for i in varying]),
        tuple([function.params[i] for i in varying]),
        map_tails(function.body, jump),
    )
