"""What is added to a program that has signal handlers, finalisers or `Gc.Memprof`: polls above all.

The library's own code is never cut short, and a program that can have none of these has no polls.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.primitives import PRIMITIVES, Effect
from caml_llvm.ir.traverse import PARTS
from caml_llvm.lower import code
from caml_llvm.lower.scope import Context, Scope

_ALLOCATING = (ir.Alloc, ir.Lambda, ir.Apply, ir.Call)
_ALLOCATING_PRIMITIVES = {name for name, p in PRIMITIVES.items() if p.effect is Effect.ALLOCATES}


def poll(context: Context) -> Expr:
    uses = context.checked.uses
    if not (uses.signal_handlers or uses.collector_callbacks):
        return ir.UNIT
    return context.call_library("CamlinternalPoll.poll", ir.UNIT)


def interruptible(body: Expr, scope: Scope) -> Expr:
    """For the body of a function or a loop. Only one that allocates gives the collector news."""
    uses = scope.context.checked.uses
    if scope.in_library:
        return body
    if uses.signal_handlers or (uses.collector_callbacks and _may_allocate(body, scope.context)):
        return ir.Seq(poll(scope.context), body)
    return body


def _may_allocate(body: Expr, context: Context) -> bool:
    """Other than in the user's top-level functions, which have their own polls."""
    pending = [body]
    for part in pending:
        if isinstance(part, ir.Apply) and isinstance(part.callee, ir.FunctionRef):
            if not context.is_users(part.callee.function.name):
                return True
        elif isinstance(part, _ALLOCATING):
            return True
        if isinstance(part, ir.Prim) and part.name in _ALLOCATING_PRIMITIVES:
            return True
        pending += PARTS[type(part)](part)
    return False


def discarded(value: Expr, scope: Scope) -> Expr:
    """A program that can watch the collector may make garbage on purpose, so it must be made."""
    if scope.in_library or not scope.context.checked.uses.lifetimes or type(value) in code.ATOMS:
        return value
    return code.prim("opaque", value)


def between_wipes(callee: Expr, args: Sequence[Expr], scope: Scope) -> Expr:
    """A call for which no dead value may linger in the caller's frame; see `backend.frames`."""
    if not scope.context.checked.uses.lifetimes:
        return code.apply(callee, args)
    wipe, result = code.prim("wipe_frame"), ir.Var("result")

    def call(*atoms: Expr) -> Expr:
        return ir.Seq(wipe, ir.Let(result, code.apply(callee, atoms), ir.Seq(wipe, result)))

    return code.with_atoms(args, call)
