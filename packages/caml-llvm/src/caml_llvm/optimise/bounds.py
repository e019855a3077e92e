"""Takes bounds checks out of innermost `For` loops, so that LLVM can vectorise them.

An index that is linear in the counter is in bounds throughout if it is at both
ends. The loop is compiled twice: without those checks, for when a test ahead of
it proves them all, and as it was, to raise at the right moment otherwise.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Type, Var
from caml_llvm.ir.primitives import Effect
from caml_llvm.ir.traverse import EXITS, map_parts, subexpressions
from caml_llvm.optimise.flat import BLOCKS, EFFECTS, OPERANDS, Statement, assemble, split
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.simplify import identity, simplify

_MAX_SIZE = 400
"""Of a loop that is worth copying, in nodes."""
_SIZE_PER_CHECK = 60
"""A loop that does more than this for each check would gain little."""
_SMALL = ir.Int(2**30)
"""With fewer rounds than this, and a smaller stride, an index can't wrap around."""
_NUMBER_STORES = frozenset({"int_array_set", "float_array_set", "bytes_set"})


def hoist_bounds_checks(program: ir.Program, index: Index) -> ir.Program:
    def rewrite(expr: Expr) -> Expr:
        if type(expr) is ir.For and (versioned := _version(expr)):
            return versioned
        return map_parts(expr, rewrite)

    for function in program.functions:
        loops = [op for _, op in index[function].operations if type(op) is ir.For]
        if any([_version(loop) for loop in loops]):
            function.body = rewrite(function.body)
            simplify(function)
    return program


def _version(loop: ir.For) -> Expr | None:
    statements, tail = split(loop.body)
    statements.append(((), tail))
    if not any([type(op) is ir.Prim and op.name == "check_bound" for _, op in statements]):
        return None
    parts = subexpressions(loop.body)
    if len(parts) > _MAX_SIZE or any([type(p) in (ir.For, ir.Loop, ir.Call) for p in parts]):
        return None
    hoister = _Hoister(loop, statements, parts)
    kept = [statement for statement in statements if not hoister.hoists(*statement)]
    if hoister.checks * _SIZE_PER_CHECK < len(parts):
        return None
    quick = ir.For(loop.var, loop.start, loop.stop, loop.upward, assemble(kept, ir.UNIT))
    return ir.Join(hoister.slow, (), assemble(hoister.ahead, quick), loop)


class _Hoister:
    """Looks only at the statements that every round runs, unless an earlier one leaves the loop."""

    def __init__(self, loop: ir.For, statements: list[Statement], parts: list[Expr]) -> None:
        self.slow = ir.Label("checked")
        self.ahead: list[Statement] = []
        self.required: set[tuple[object, ...]] = set()
        self.checks = 0
        self.guarded = False
        """Whether a test has been passed on which a block's constructor might depend."""
        self.varying = {loop.var, *[var for bound, _ in statements for var in bound]}
        self.ends: dict[Var, tuple[Expr, Expr]] = {loop.var: (loop.start, loop.stop)}
        """For each linear variable, its values in the first and the last round."""
        self.unit_stride = {loop.var}
        self.assigned = {part.var for part in parts if type(part) is ir.Assign}
        self.keeps_pointers = all([_keeps_pointers(part) for part in parts])
        self.pointers = {
            operand
            for part in parts
            if type(part) is ir.Field or (type(part) is ir.Prim and part.name.endswith("_length"))
            for operand in OPERANDS[type(part)](part)
            if type(operand) is Var
        }
        low, high = (loop.start, loop.stop) if loop.upward else (loop.stop, loop.start)
        self.require("int_le", low, high)
        self.require("int_below", ir.Prim("int_sub", (high, low)), _SMALL)

    def require(self, test: str, *args: Expr) -> None:
        key = (test, *[identity(arg) for arg in args])
        if key not in self.required:
            self.required.add(key)
            self.ahead.append(((), ir.If(ir.Prim(test, args), ir.UNIT, ir.Jump(self.slow))))

    def varies(self, atom: Expr) -> bool:
        return type(atom) is Var and (atom in self.varying or atom in self.assigned)

    def at_ends(self, atom: Expr) -> tuple[Expr, Expr] | None:
        return self.ends.get(atom) if type(atom) is Var and self.varies(atom) else (atom, atom)

    def hoists(self, bound: tuple[Var, ...], op: Expr) -> bool:
        if type(op) is ir.Prim and op.name == "check_bound":
            position, length = op.args
            ends = self.at_ends(position)
            if bound or ends is None or self.varies(length):
                return False
            for end in ends:
                self.require("int_below", end, length)
            self.checks += 1
            return True
        if type(op) in BLOCKS:
            self.guarded |= any([type(part) in EXITS for part in subexpressions(op)])
            return False
        if len(bound) != 1 or bound[0].mutable:
            return False
        if any([self.varies(atom) for atom in OPERANDS[type(op)](op)]):
            if type(op) is ir.Prim:
                self.follow(bound[0], op)
            return False
        if not self.is_invariant(bound[0], op):
            return False
        self.varying.remove(bound[0])
        self.ahead.append((bound, op))
        return True

    def is_invariant(self, var: Var, op: Expr) -> bool:
        """Whether `op`, whose operands don't vary, may run once ahead of the loop."""
        if type(op) is Var:
            return True
        if type(op) is ir.Prim and op.name == "value_array_get":
            # An unchecked access might be guarded by an exit earlier in the loop.
            array, position = op.args
            if not (self.keeps_pointers and var in self.pointers):
                return False
            self.require("int_below", position, ir.Prim("array_length", (array,)))
            return True
        if (type(op) is ir.Field and not self.guarded) or type(op) is ir.GetGlobal:
            fixed = EFFECTS[type(op)](op) is Effect.PURE
            return fixed or (self.keeps_pointers and var in self.pointers)
        return type(op) is ir.Prim and op.name in _INDEXING

    def follow(self, var: Var, op: ir.Prim) -> None:
        if op.name not in ("int_add", "int_sub", "int_mul"):
            return
        left, right = [self.at_ends(atom) for atom in op.args]
        moving = [atom for atom in op.args if type(atom) is Var and self.varies(atom)]
        if left is None or right is None or len(moving) > 1:
            return
        if op.name == "int_mul":
            if moving[0] not in self.unit_stride:
                return
            self.require("int_below", op.args[op.args[0] is moving[0]], _SMALL)
        elif moving[0] in self.unit_stride:
            self.unit_stride.add(var)
        self.ends[var] = first, last = Var("first", Type.INT), Var("last", Type.INT)
        self.ahead.append(((first,), ir.Prim(op.name, (left[0], right[0]))))
        self.ahead.append(((last,), ir.Prim(op.name, (left[1], right[1]))))


_INDEXING = frozenset({"array_length", "bytes_length", "int_add", "int_sub", "int_mul"})


def _keeps_pointers(expr: Expr) -> bool:
    """Whether `expr` itself leaves every field that holds a block as it is."""
    if type(expr) is ir.Prim:
        return expr.name in _NUMBER_STORES or EFFECTS[ir.Prim](expr) < Effect.WRITES
    if type(expr) is ir.SetField:
        return expr.type in (Type.INT, Type.FLOAT)
    if type(expr) is ir.SetGlobal:
        return expr.target.type is not Type.VALUE
    return type(expr) is not ir.Apply
