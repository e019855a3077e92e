"""For `Gc.Memprof`: a poll after each call, and each nest of blocks, in the user's code.

So a sample's callback runs before the program goes on, and sees the call stack that led to it.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import map_parts, subexpressions
from caml_llvm.lower import code
from caml_llvm.lower.scope import Context, Use


class ProfilePolls:
    """Made before the program is assembled, so that what it calls becomes a part of that."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.prelude: dict[int, Expr] = {}
        run = context.library_value("CamlinternalPoll.run_holding")
        self.run = run.get(Use(None, context.root))

    def insert(self, program: ir.Program) -> None:
        self.prelude = {id(e): e for e in subexpressions(self.context.prelude.around(ir.UNIT))}
        for function in program.functions:
            if function is program.main or self.context.is_users(function.name):
                function.body = self._visit(function.body)

    def after(self, value: Expr) -> Expr:
        """Gives `value`, after a poll."""
        held, is_due = ir.Var("held"), code.prim("is_interrupted")
        return ir.Let(held, value, ir.If(is_due, ir.Apply(self.run, (held,)), held))

    def _visit(self, expr: Expr) -> Expr:
        is_library = type(expr) is ir.Lambda and not self.context.is_users(expr.name)
        if is_library or id(expr) in self.prelude:
            return expr
        if type(expr) is ir.Alloc:
            if not expr.mutable:
                return self.after(self._nest(expr))
            # A ref that never escapes can still become a variable, as under ocamlopt.
            block = ir.Var("block")
            return ir.Let(block, self._nest(expr), ir.Seq(self.after(ir.UNIT), block))
        return map_parts(expr, self._visit)

    def _nest(self, expr: Expr) -> Expr:
        if type(expr) is not ir.Alloc:
            return self._visit(expr)
        # As if mutable, the block is not folded to a constant, which nothing could sample.
        return ir.Alloc(expr.tag, tuple([self._nest(field) for field in expr.fields]), True)
