"""Turns recursion that only builds a block or a sum after its call into a loop.

In `x :: append rest ys` the cell is made first, with a hole where the call's
result belongs, and the next round fills that hole (Allain, Bour, Clément,
Pottier and Scherer, "Tail Modulo Cons, OCaml, and Relational Separation Logic",
2025). In `n + sum rest` the terms go to an accumulator. Only pure operations
move ahead of the call, so effects keep their order.
"""

from __future__ import annotations

from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Type, Var
from caml_llvm.ir.primitives import Effect
from caml_llvm.optimise.flat import EFFECTS, OPERANDS, Statement, assemble, fresh, map_tails
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.simplify import simplify
from caml_llvm.optimise.tail_calls import own_arguments

MAX_DEPTH = 2**26
"""Recursion that runs away must still raise `Stack_overflow`."""

_IDENTITIES = {"int_add": 0, "int_mul": 1}


def loop_recursion(program: ir.Program, index: Index) -> ir.Program:
    for function in program.functions:
        if function in index[function].called and len(function.results) == 1:
            _convert(function, index)
    return program


class _Site(NamedTuple):
    """A recursive call, and the pure operations that lead from its result to the function's."""

    before: list[Statement]
    args: tuple[Expr, ...]
    result: Var
    context: list[tuple[Var, ir.Alloc | ir.Prim]]
    kind: str

    @property
    def hole(self) -> int:
        innermost = self.context[0][1]
        return [id(atom) for atom in OPERANDS[type(innermost)](innermost)].index(id(self.result))


def _site(function: Function, statements: list[Statement], tail: Expr) -> _Site | None:
    statements = [*statements, ((Var("whole"),), tail)]
    position = len(statements) - 1
    while position and EFFECTS[type(op := statements[position][1])](op) <= Effect.ALLOCATES:
        position -= 1
    bound, call = statements[position]
    args = own_arguments(function, call)
    if args is None or not bound or call is tail:
        return None
    before = statements[:position]
    context: list[tuple[Var, ir.Alloc | ir.Prim]] = []
    pending = {bound[0]}
    latest = bound[0]
    for names, op in statements[position + 1 :]:
        uses = [atom for atom in OPERANDS[type(op)](op) if type(atom) is Var and atom in pending]
        if not uses:
            before.append((names, op))
        elif len(uses) == 1 and uses[0] is latest and isinstance(op, ir.Alloc | ir.Prim):
            latest = names[0]
            pending.add(latest)
            context.append((latest, op))
        else:
            return None
    kinds = {op.name if isinstance(op, ir.Prim) else "block" for _, op in context}
    if len(kinds) != 1 or context[-1][1] is not tail or not kinds <= {"block", *_IDENTITIES}:
        return None
    return None if bound[0].type.is_raw else _Site(before, args, bound[0], context, kinds.pop())


def _convert(function: Function, index: Index) -> None:
    sites: list[_Site] = []

    def collect(statements: list[Statement], tail: Expr) -> Expr:
        sites.extend(filter(None, [_site(function, statements, tail)]))
        return tail

    map_tails(function.body, collect)
    if not sites:
        return
    kind = sites[0].kind
    # Where most calls stay, as in an interpreter, the loop's state would only burden them.
    share = len([site for site in sites if site.kind == kind]) / index[function].called[function]
    if share < (0.6 if kind == "block" else 0.5) or not _may_leave_tail_position(function, index):
        return
    holes = {site.hole for site in sites if site.kind == kind}
    context = _Hole(holes) if kind == "block" else _Accumulator(kind)
    again, done = ir.Label("again"), ir.Label("done")
    depth, result = Var("depth", Type.INT), Var("result", function.results[0])
    overflow = ir.Raise(ir.PREDEFINED_EXCEPTIONS["Stack_overflow"])

    def step(statements: list[Statement], tail: Expr) -> Expr:
        site = _site(function, statements, tail)
        if site is None or site.kind != kind:
            return assemble(statements, tail)
        extended, state = context.extend(site)
        deeper = ir.Jump(again, (*site.args, ir.Prim("int_sub", (depth, ir.Int(1))), *state))
        checked = ir.If(ir.Prim("eq", (depth, ir.Int(0))), overflow, deeper)
        return assemble(site.before + extended, checked)

    params = function.params
    function.params = tuple([fresh(param) for param in params])
    body = ir.Jump(done, (map_tails(function.body, step),))
    function.body = ir.Loop(
        again,
        (*params, depth, *context.state),
        (*function.params, ir.Int(MAX_DEPTH), *context.start),
        ir.Join(done, (result,), body, context.finish(result)),
    )
    simplify(function)


def _may_leave_tail_position(function: Function, index: Index) -> bool:
    """Whether no tail call of `function` can lead back to it, and so must stay a tail call."""
    pending, seen = [function], {function}
    for caller in pending:
        for bound, op in index[caller].operations:
            if bound is None and type(op) is ir.Apply:
                return False
            if bound is None and type(op) is ir.Call:
                if op.function is function:
                    return False
                if op.function not in seen:
                    seen.add(op.function)
                    pending.append(op.function)
    return True


def _filled(site: _Site, value: Expr) -> list[Statement]:
    """The context around `value` in place of the call's result."""
    return [((site.result,), value), *[((var,), op) for var, op in site.context]]


class _Accumulator:
    def __init__(self, operator: str) -> None:
        self.operator = operator
        self.total = Var("total", Type.INT)
        self.state: tuple[Var, ...] = (self.total,)
        self.start: tuple[Expr, ...] = (ir.Int(_IDENTITIES[operator]),)

    def extend(self, site: _Site) -> tuple[list[Statement], tuple[Expr, ...]]:
        return _filled(site, self.total), (site.context[-1][0],)

    def finish(self, result: Var) -> Expr:
        return ir.Prim(self.operator, (self.total, result))


class _Hole:
    """The block to return, and the block and field to fill next: immediates until there is one."""

    def __init__(self, indices: set[int]) -> None:
        self.indices = sorted(indices)
        self.root, self.block, self.index = Var("root"), Var("hole"), Var("index", Type.INT)
        self.state: tuple[Var, ...] = (self.root, self.block, self.index)
        self.start: tuple[Expr, ...] = (ir.UNIT,) * 3

    def extend(self, site: _Site) -> tuple[list[Statement], tuple[Expr, ...]]:
        statements = _filled(site, ir.UNIT)
        block, innermost = site.context[0]
        assert isinstance(innermost, ir.Alloc)
        statements[1] = (block,), ir.Alloc(innermost.tag, innermost.fields, mutable=True)
        root = Var("root")
        statements.append(((root,), self.finish(site.context[-1][0])))
        return statements, (root, block, ir.Int(site.hole))

    def finish(self, result: Var) -> Expr:
        store: Expr = ir.SetField(self.block, self.indices[0], result)
        if len(self.indices) > 1:
            store = ir.Prim("obj_set_field", (self.block, self.index, result))
        return ir.If(ir.Prim("is_int", (self.block,)), result, ir.Seq(store, self.root))
