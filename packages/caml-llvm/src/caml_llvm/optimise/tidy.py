"""Drops what nothing uses from flat code, and moves allocations and loads down to their uses.

    let p = alloc(a, b) in if c then f(p) else 0

becomes `if c then f(alloc(a, b)) else 0`. The walk runs backwards, so that the
innermost block holding every use of a variable is known at its definition.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Var
from caml_llvm.ir.primitives import Effect
from caml_llvm.ir.traverse import EXITS
from caml_llvm.optimise.flat import (
    BLOCKS,
    BOXED_BY,
    EFFECTS,
    OPERANDS,
    assemble,
    split,
    with_blocks,
)

_SINKS: frozenset[type] = frozenset({ir.Alloc, ir.Closure, ir.Field})


class _Block:
    __slots__ = ("depth", "is_open", "loops", "operations", "parent")

    def __init__(self, parent: _Block | None, *, repeats: bool) -> None:
        self.parent = parent or self
        self.depth: int = parent.depth + 1 if parent else 0
        self.loops: int = parent.loops + repeats if parent else 0
        self.is_open = True
        self.operations: list[tuple[tuple[Var, ...], Expr, list[_Block] | None]] = []
        """From the last to the first."""

    def build(self) -> Expr:
        statements = [
            (bound, with_blocks(op, [block.build() for block in inner]) if inner else op)
            for bound, op, inner in reversed(self.operations)
        ]
        return assemble(statements, statements.pop()[1])

    def is_empty(self) -> bool:
        return len(self.operations) == 1 and self.operations[0][1] is ir.UNIT


def tidy(body: Expr) -> Expr:
    return _Tidier().block(body, _Block(None, repeats=False), needed=True).build()


class _Tidier:
    def __init__(self) -> None:
        self.homes: dict[Var, _Block] = {}

    def block(self, expr: Expr, block: _Block, *, needed: bool) -> _Block:
        statements, tail = split(expr)
        if needed or type(tail) in EXITS:
            self.keep((), tail, block, needed=True)
        else:
            block.operations.append(((), ir.UNIT, None))
            statements.append(((), tail))
        homes = self.homes
        for bound, op in reversed(statements):
            if len(bound) == 1 and (home := homes.get(bound[0])):
                if home is block or not _sinks(op):
                    home = block
                while home.loops > block.loops:
                    home = home.parent
                self.keep(bound, op, home, needed=True)
            elif len(bound) > 1 and any([var in homes for var in bound]):
                self.keep(bound, op, block, needed=True)
            elif EFFECTS[type(op)](op) >= Effect.RAISES:
                self.keep((), op, block, needed=False)
        block.is_open = False
        return block

    def keep(self, bound: tuple[Var, ...], op: Expr, block: _Block, *, needed: bool) -> None:
        kind = type(op)
        inner = None
        if kind in BLOCKS:
            repeats = kind is ir.For or kind is ir.Loop
            inner = [
                self.block(
                    body, _Block(block, repeats=repeats), needed=needed and kind is not ir.For
                )
                for body in BLOCKS[kind](op)
            ]
            if not needed and all([branch.is_empty() for branch in inner]):
                return
        elif type(op) is ir.Assign:
            self.homes[op.var] = block
        block.operations.append((bound, op, inner))
        homes = self.homes
        for atom in OPERANDS[kind](op):
            if type(atom) is Var:
                home = homes.setdefault(atom, block)
                if not home.is_open:
                    homes[atom] = _enclosing(home, block)


def _sinks(op: Expr) -> bool:
    if type(op) is ir.Prim:
        return op.name in BOXED_BY
    return type(op) in _SINKS and EFFECTS[type(op)](op) <= Effect.ALLOCATES


def _enclosing(one: _Block, other: _Block) -> _Block:
    while one is not other:
        if one.depth >= other.depth:
            one = one.parent
        else:
            other = other.parent
    return one
