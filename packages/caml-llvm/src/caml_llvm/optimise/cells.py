"""Replaces mutable blocks that never escape, refs above all, by one variable for each field.

A local block becomes mutable `Var`s, and a top-level one mutable `Global`s, which
need no write barrier. Globals that nothing reads are dropped, unless a weak
pointer or a finaliser could tell.
"""

from __future__ import annotations

from collections import defaultdict

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.ir.nodes import Expr, Function, Global, Type, Var
from caml_llvm.ir.traverse import map_parts
from caml_llvm.optimise.flat import OPERANDS, Statement, assemble, common_type
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.simplify import simplify

_MAX_FIELDS = 24


def dissolve_cells(program: ir.Program, index: Index) -> ir.Program:
    cells = _Cells(program, index)
    for function in program.functions:
        if function in cells.changed:
            function.body = cells.rewrite(function.body)
            simplify(function)
    return index.prune(program)


class _Cells:
    def __init__(self, program: ir.Program, index: Index) -> None:
        self.owners: dict[Var, Function] = {}
        self.blocks: dict[Var, ir.Alloc] = {}
        self.escaping: set[Var] = set()
        self.reads: dict[Var, list[ir.Field]] = defaultdict(list)
        self.written: set[tuple[Var, int]] = set()
        self.aliases: dict[Global, list[Var]] = defaultdict(list)
        self.stores: list[tuple[Function, ir.SetGlobal]] = []
        for function in program.functions:
            for bound, op in index[function].operations:
                self.note(function, bound, op)
        self.changed: set[Function] = set()
        self.dropped: set[Global] = set()
        self.fields: dict[Var, list[Expr | Global]] = {}
        self.decide(program.keeps_globals)

    def note(self, function: Function, bound: tuple[Var, ...] | None, op: Expr) -> None:
        operands = OPERANDS[type(op)](op)
        if type(op) is ir.Field:
            if type(op.block) is Var:
                self.reads[op.block].append(op)
            return
        if type(op) is ir.SetField:
            if type(op.block) is Var:
                self.written.add((op.block, op.index))
            operands = [op.value]
        elif type(op) is ir.SetGlobal:
            self.stores.append((function, op))
            if not op.target.mutable:
                return
        elif type(op) is ir.GetGlobal or (type(op) is ir.Alloc and op.mutable):
            # The result of a branch is bound to a variable that has other definitions.
            var = bound[0] if bound else Var("result")
            if var in self.owners or not bound:
                self.escaping.add(var)
            if type(op) is ir.GetGlobal:
                self.aliases[op.target].append(var)
            elif type(op) is ir.Alloc and len(op.fields) <= _MAX_FIELDS:
                self.blocks[var] = op
        if bound:
            self.owners[bound[0]] = function
        self.escaping.update([atom for atom in operands if type(atom) is Var])

    def decide(self, keeps_globals: bool) -> None:
        homes: dict[Var, list[Global]] = defaultdict(list)
        for function, store in self.stores:
            if store.target not in self.aliases and not keeps_globals:
                self.dropped.add(store.target)
                self.changed.add(function)
            elif type(store.value) is Var:
                homes[store.value].append(store.target)
        for var, block in self.blocks.items():
            names = [var, *[alias for home in homes[var] for alias in self.aliases[home]]]
            if any([name in self.escaping or (name is not var and homes[name]) for name in names]):
                continue
            types = self.field_types(block, [read for name in names for read in self.reads[name]])
            if types is None:
                continue
            fields: list[Expr | Global] = (
                [Global(homes[var][0].name, kind, mutable=True) for kind in types]
                if homes[var]
                else [Var(var.name, kind, mutable=True) for kind in types]
            )
            for position, start in enumerate(block.fields):
                unchanged = self.written.isdisjoint([(name, position) for name in names])
                if unchanged and type(start) is not Var:
                    fields[position] = start
            self.dropped.update(homes[var])
            for name in names:
                self.fields[name] = fields
                self.changed.add(self.owners[name])

    @staticmethod
    def field_types(block: ir.Alloc, reads: list[ir.Field]) -> list[Type] | None:
        raw = block.tag == FLOAT_ARRAY_TAG
        if any([read.index >= len(block.fields) or read.type.is_raw != raw for read in reads]):
            return None
        return [
            Type.FLOAT if raw else common_type([r.type for r in reads if r.index == position])
            for position in range(len(block.fields))
        ]

    def rewrite(self, expr: Expr) -> Expr:
        if type(expr) is ir.Let and expr.var in self.fields:
            values = expr.value.fields if type(expr.value) is ir.Alloc else ()
            starts: list[Statement] = [
                ((cell,), value) if isinstance(cell, Var) else ((), ir.SetGlobal(cell, value))
                for cell, value in zip(self.fields[expr.var], values, strict=False)
                if isinstance(cell, Var | Global)
            ]
            return assemble(starts, self.rewrite(expr.body))
        if type(expr) is ir.SetGlobal and expr.target in self.dropped:
            return ir.UNIT
        if type(expr) is ir.Field and type(expr.block) is Var and expr.block in self.fields:
            cell = self.fields[expr.block][expr.index]
            return ir.GetGlobal(cell) if isinstance(cell, Global) else cell
        if type(expr) is ir.SetField and type(expr.block) is Var and expr.block in self.fields:
            cells = self.fields[expr.block]
            cell = cells[expr.index] if expr.index < len(cells) else ir.UNIT
            if not isinstance(cell, Var | Global) or cell.type.is_raw != expr.type.is_raw:
                return ir.Unreachable()
            if isinstance(cell, Var):
                return ir.Assign(cell, expr.value)
            return ir.SetGlobal(cell, expr.value)
        return map_parts(expr, self.rewrite)
