"""Cuts the top level into a chain of small functions, each ending in a call of the next.

LLVM's time grows faster than a function's size, and it works hardest on a
function with a tight loop. So each loop is set apart from the code around it.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.traverse import map_parts, subexpressions
from caml_llvm.optimise.flat import assemble, split

_PIECE_SIZE = 400
_SMALLEST_PIECE = 40
_MOST_PASSED = 24


def outline_top_level(program: ir.Program) -> ir.Program:
    statements, tail = split(program.main.body)
    insides = [subexpressions(value) for _, value in statements] + [subexpressions(tail)]
    last_uses = {
        e.var if type(e) is ir.Assign else e: index
        for index, inside in enumerate(insides)
        for e in inside
        if type(e) is ir.Var or type(e) is ir.Assign
    }
    loops = [any([type(e) is ir.Loop or type(e) is ir.For for e in inside]) for inside in insides]

    cuts: list[tuple[int, tuple[ir.Var, ...]]] = []
    live: dict[ir.Var, None] = {}
    size = 0
    for index, (bound, _) in enumerate(statements):
        size += len(insides[index])
        live |= dict.fromkeys([var for var in bound if var in last_uses])
        for e in insides[index]:
            var = e.var if type(e) is ir.Assign else e
            if type(var) is ir.Var and last_uses[var] == index:
                live.pop(var, None)
        least = _SMALLEST_PIECE if loops[index] or loops[index + 1] else _PIECE_SIZE
        if size >= least and len(live) <= _MOST_PASSED:
            cuts.append((index + 1, tuple(live)))
            size = 0

    stop = len(statements)
    for start, passed in reversed(cuts):
        renamed = {var: ir.Var(var.name, var.type, var.mutable) for var in passed}
        body = _rename(assemble(statements[start:stop], tail), renamed)
        piece = ir.Function("main", tuple(renamed.values()), body, program.main.results)
        program.functions.append(piece)
        tail, stop = ir.Call(piece, passed), start
    program.main.body = assemble(statements[:stop], tail)
    return program


def _rename(body: ir.Expr, renamed: dict[ir.Var, ir.Var]) -> ir.Expr:
    def visit(e: ir.Expr) -> ir.Expr:
        if type(e) is ir.Var:
            return renamed.get(e, e)
        if type(e) is ir.Assign:
            return ir.Assign(renamed.get(e.var, e.var), visit(e.value))
        return map_parts(e, visit)

    return visit(body) if renamed else body
