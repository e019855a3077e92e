"""What is added to a program that has signal handlers, finalisers or `Gc.Memprof`: polls above all.

The library's own code is never cut short, and a program that can have none of these has no polls.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.primitives import PRIMITIVES, Effect
from caml_llvm.ir.traverse import PARTS, map_parts, subexpressions
from caml_llvm.lower import code
from caml_llvm.lower.scope import Context, Scope, Use

_ALLOCATING = (ir.Alloc, ir.Lambda, ir.Apply, ir.Call)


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
    if uses.signal_handlers or (uses.collector_callbacks and _may_allocate(body)):
        return ir.Seq(poll(scope.context), body)
    return body


def _may_allocate(body: Expr) -> bool:
    pending = [body]
    for part in pending:
        if isinstance(part, _ALLOCATING):
            return True
        if isinstance(part, ir.Prim) and PRIMITIVES[part.name].effect is Effect.ALLOCATES:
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


class BlockPolls:
    """For `Gc.Memprof`: a callback comes right after each nest of blocks in the user's code."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.prelude: dict[int, Expr] = {}
        self.units = {unit.name for unit in context.checked.units}
        self.poll = poll(context)
        self.after = context.library_value("CamlinternalPoll.after").get(Use(None, context.root))

    def insert(self, program: ir.Program) -> None:
        self.prelude = {id(e): e for e in subexpressions(self.context.prelude.around(ir.UNIT))}
        for function in program.functions:
            if function is program.main or self._is_users(function.name):
                function.body = self._visit(function.body)

    def _is_users(self, name: str) -> bool:
        return name.partition(".")[0] in self.units

    def _visit(self, expr: Expr) -> Expr:
        if id(expr) in self.prelude:
            return expr
        if type(expr) is ir.Alloc and expr.mutable:
            # A ref that never escapes can still become a variable, as under ocamlopt.
            block = ir.Var("block")
            return ir.Let(block, self._nest(expr), ir.Seq(self.poll, block))
        if type(expr) is ir.Alloc:
            return ir.Apply(self.after, (self._nest(expr),))
        if type(expr) is ir.Lambda and not self._is_users(expr.name):
            return expr
        return map_parts(expr, self._visit)

    def _nest(self, expr: Expr) -> Expr:
        if type(expr) is not ir.Alloc:
            return self._visit(expr)
        # As if mutable, the block is not folded to a constant, which nothing could sample.
        return ir.Alloc(expr.tag, tuple([self._nest(field) for field in expr.fields]), True)
