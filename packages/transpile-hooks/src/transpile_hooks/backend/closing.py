"""Closing the generator that only a `for` loop holds, as CPython does when the loop is left.

Only a generator with a `try` or a `with` can tell, so a program without one pays nothing.
"""

from __future__ import annotations

from dataclasses import replace

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.loops import cleans_up
from transpile_hooks.backend.emitter import Emitter


def hold_generator(em: Emitter, iterable: ir.Expr) -> tuple[ir.Expr, ir.Stmt | None]:
    """What the loop is to walk instead, and what to do when it is left, if anything."""
    names = em.facts.cleaning_methods
    match iterable:
        case ir.RuntimeCall("$py$enumerate", [ir.Expr() as inner, *rest]):
            inner, closing = hold_generator(em, inner)
            return (replace(iterable, args=(inner, *rest)) if closing else iterable), closing
        case ir.Call() if callee := em.facts.callee(iterable):
            if cleans_up(callee.function):
                held = _hold(em, iterable)
                return held, _close(held)
        case ir.Call(ir.Attribute(owner, name)) if name in names:
            owner = _hold(em, owner)
            is_own = _hold(em, _makes_generator(owner, name))
            held = _hold(em, replace(iterable, callee=ir.Attribute(owner, name)))
            return held, ir.If(is_own, (_close(held),))
    may_be_instance = em.kind(iterable) == kinds.ANY and not _is_builtin(iterable)
    if "__iter__" not in names or not may_be_instance:
        return iterable, None
    owner = _hold(em, iterable)
    is_own = _hold(em, _makes_generator(owner, "__iter__"))
    held = _hold(em, ir.Conditional(is_own, ir.RuntimeCall("$py$iter", (owner,)), owner))
    return held, ir.If(is_own, (_close(held),))


def _hold(em: Emitter, value: ir.Expr) -> ir.Name:
    held = ir.Name(ir.Variable("$held"))
    em.statements([ir.Assign(held, value)])
    return held


def _close(generator: ir.Name) -> ir.Stmt:
    return ir.Evaluate(ir.RuntimeCall("$resumable$close", (generator,)))


def _makes_generator(owner: ir.Expr, name: str) -> ir.Expr:
    return ir.RuntimeCall("$isGeneratorMethod", (owner, ir.Const(name)))


def _is_builtin(expr: ir.Expr) -> bool:
    """Whether it is one of the calls that a loop takes apart."""
    return isinstance(expr, ir.RuntimeCall) and expr.name in ("$py$range", "$py$zip")
