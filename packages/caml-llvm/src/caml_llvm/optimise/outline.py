"""Cuts long code into small functions, since LLVM's time grows faster than a function's size.

The top level becomes a chain of functions, each ending in a call of the next. LLVM works hardest
on a function with a tight loop, so each loop there is set apart from the code around it. Anywhere
else, a very long run of statements, such as a large literal makes, becomes a few calls.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.traverse import BINDERS, map_parts, subexpressions
from caml_llvm.optimise.flat import BLOCKS, Statement, assemble, fresh, split, together, with_blocks

_PIECE_SIZE = 400
_SMALLEST_PIECE = 40
_MOST_PASSED = 24
_LONG_RUN = 1000
_RUN_PIECE = 200


def outline(program: ir.Program) -> ir.Program:
    _chain_top_level(program)
    for function in list(program.functions):
        function.body = _shorten(function.body, function, program)
    return program


def _chain_top_level(program: ir.Program) -> None:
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


def _shorten(block: ir.Expr, function: ir.Function, program: ir.Program) -> ir.Expr:
    """Gives `block` itself if it has no long run."""
    statements, tail = split(block)
    statements.append(((), tail))
    is_changed = len(statements) > _LONG_RUN
    for index, (bound, op) in enumerate(statements):
        if type(op) in BLOCKS:
            before = BLOCKS[type(op)](op)
            after = [_shorten(inner, function, program) for inner in before]
            if any([old is not new for old, new in zip(before, after, strict=True)]):
                statements[index], is_changed = (bound, with_blocks(op, after)), True
    if not is_changed:
        return block
    tail = statements.pop()[1]
    if len(statements) >= _LONG_RUN:
        statements = _call_pieces(statements, tail, function.name, program)
    return assemble(statements, tail)


def _call_pieces(
    statements: list[Statement], tail: ir.Expr, name: str, program: ir.Program
) -> list[Statement]:
    insides = [subexpressions(op) for _, op in statements] + [subexpressions(tail)]
    last_uses = {e: n for n, inside in enumerate(insides) for e in inside if type(e) is ir.Var}
    shortened: list[Statement] = []
    for start in range(0, len(statements), _RUN_PIECE):
        stop = min(start + _RUN_PIECE, len(statements))
        run, parts = statements[start:stop], [e for inside in insides[start:stop] for e in inside]
        made = [var for bound, _ in run for var in bound]
        own = {*made, *[var for e in parts if type(e) in BINDERS for var in BINDERS[type(e)](e)]}
        taken = {e: fresh(e) for e in parts if type(e) is ir.Var and e not in own}
        given = {var: fresh(var) for var in made if last_uses.get(var, 0) >= stop}
        labels = {e.label for e in parts if type(e) is ir.Join or type(e) is ir.Loop}
        if (
            max(len(taken), len(given)) > _MOST_PASSED
            or any([var.mutable for var in (*made, *taken)])
            or any([type(e) is ir.Assign and e.var not in own for e in parts])
            or any([type(e) is ir.Jump and e.label not in labels for e in parts])
        ):
            shortened += run
            continue
        inner = [(tuple([given.get(var, var) for var in bound]), op) for bound, op in run]
        body = assemble(inner, together(list(given) or [ir.UNIT]))
        results = tuple([var.type for var in given]) or (ir.Type.INT,)
        piece = ir.Function(name, tuple(taken.values()), _rename(body, taken | given), results)
        program.functions.append(piece)
        shortened.append((tuple(given), ir.Call(piece, tuple(taken))))
    return shortened


def _rename(body: ir.Expr, renamed: dict[ir.Var, ir.Var]) -> ir.Expr:
    def visit(e: ir.Expr) -> ir.Expr:
        if type(e) is ir.Var:
            return renamed.get(e, e)
        if type(e) is ir.Assign:
            return ir.Assign(renamed.get(e.var, e.var), visit(e.value))
        return map_parts(e, visit)

    return visit(body) if renamed else body
