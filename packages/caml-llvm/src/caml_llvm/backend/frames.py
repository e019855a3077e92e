"""Exact frames, for the functions that register a finaliser or ask for a collection.

The collector takes any word in a frame for a root, and LLVM leaves dead ones there. Such a
function expects its values to die on time, so each variable lives in a slot of ours, is read
again at each use, and is zeroed before the calls that follow its last one.
"""

from __future__ import annotations

from collections import Counter

from caml_llvm.backend.text import Body
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.traverse import subexpressions

_MOST_VARIABLES = 400
"""Each call zeroes all the dead, which is quadratic."""


class ExactFrame:
    """Code is written in an order in which it may run, except for the jumps that repeat a loop."""

    def __init__(self, function: ir.Function, body: Body) -> None:
        self.body = body
        parts = subexpressions(function.body)
        self.uses = Counter([e for e in parts if type(e) is ir.Var and e.type is ir.Type.VALUE])
        if len(self.uses) > _MOST_VARIABLES:
            self.uses.clear()
        self.slots = {var: body.stack_slot("i64") for var in self.uses}
        self.depths: dict[ir.Var, int] = {}
        self.loops: list[list[ir.Var]] = []
        """For each open loop, the variables from just outside it that are last used in it."""
        self.dead = list(self.slots)
        self.wipe()
        self.dead = []

    def write(self, var: ir.Var, operand: str) -> None:
        self.depths.setdefault(var, len(self.loops))
        self.body.emit(f"store volatile i64 {operand}, ptr {self.slots[var]}")

    def read(self, var: ir.Var) -> str:
        self.uses[var] -= 1
        if self.uses[var] == 0:
            depth = self.depths[var]
            (self.loops[depth] if depth < len(self.loops) else self.dead).append(var)
        return self.body.let(f"load volatile i64, ptr {self.slots[var]}")

    def enter_loop(self) -> None:
        self.loops.append([])

    def leave_loop(self) -> None:
        self.dead += self.loops.pop()

    def wipe(self) -> None:
        for var in self.dead:
            self.body.emit(f"store volatile i64 0, ptr {self.slots[var]}")
