"""Copies a recursive function's quick cases to its recursive calls.

Half the calls in a walk over a tree meet a leaf, and cost more in saving
registers than in work. `depth left` becomes

    if is_int(left) then 0 else depth(left)

The call repeats the tests, so only what may be repeated comes ahead of it.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function
from caml_llvm.ir.primitives import Effect
from caml_llvm.ir.traverse import EXITS, LEAVES, subexpressions
from caml_llvm.optimise.flat import BLOCKS, EFFECTS, assemble, split, with_blocks

_MAX_CASE = 14
"""Of a quick case, in nodes other than atoms."""
_MAX_TESTS = 8
"""Statements ahead of it."""
_SLOW: frozenset[type] = frozenset({ir.Call, ir.Apply, ir.CCall, ir.Loop, ir.For, ir.Try, ir.Jump})


def nodes(expr: Expr) -> int:
    return len([part for part in subexpressions(expr) if type(part) not in LEAVES])


def quick_cases(function: Function) -> Function | None:
    """A function that does those, and calls `function` for the rest."""
    slow = ir.Label("slow")
    quick = _Peeler().peel(function.body, _MAX_TESTS, ir.Jump(slow))
    if quick is None:
        return None
    body = ir.Join(slow, (), quick, ir.Call(function, function.params))
    return Function(function.name, function.params, body, function.results)


class _Peeler:
    def __init__(self) -> None:
        self.handlers: dict[ir.Label, ir.Join] = {}

    def peel(self, block: Expr, room: int, give_up: ir.Jump) -> Expr | None:
        statements, tail = split(block)
        if type(tail) not in BLOCKS and type(tail) not in EXITS:
            parts = subexpressions(block)
            is_quick = (
                _SLOW.isdisjoint([type(part) for part in parts]) and nodes(block) <= _MAX_CASE
            )
            return block if is_quick else None
        room -= len(statements)
        if room < 0 or any([EFFECTS[type(op)](op) > Effect.RAISES for _, op in statements]):
            return None
        rest = self.control(tail, room, give_up)
        return rest and assemble(statements, rest)

    def control(self, op: Expr, room: int, give_up: ir.Jump) -> Expr | None:
        match op:
            case ir.If() | ir.Switch():
                cases = [self.peel(block, room, give_up) for block in BLOCKS[type(op)](op)]
                return with_blocks(op, [case or give_up for case in cases]) if any(cases) else None
            case ir.Join(label, _, body):
                self.handlers[label] = op
                return self.peel(body, room, give_up)
            case ir.Loop(_, params, args, body):
                first = self.peel(body, room, give_up)
                return first and assemble(
                    [((p,), a) for p, a in zip(params, args, strict=True)], first
                )
            case ir.Jump(label, args) if label in self.handlers:
                join = self.handlers[label]
                rest = self.peel(join.handler, room - 1, give_up)
                bound = zip(join.params, args, strict=True)
                return rest and assemble([((param,), arg) for param, arg in bound], rest)
        return None
