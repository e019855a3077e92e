"""Makes an optimised program fit to run inside Python: it can be interrupted, and it asks
Python before it prints, blocks or exits.

Recursion already polls where it checks the stack. This adds polls to loops and to cycles
of tail calls, but not to the short or tight loops where they would cost the most.
"""

from __future__ import annotations

from dataclasses import replace

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Type, Var
from caml_llvm.ir.traverse import map_parts, subexpressions
from caml_llvm.optimise.flat import split
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.recursion import MAX_DEPTH
from compilerkit_core.graphs import strong_components

_POLL = ir.Prim("poll", ())
_STRIP = 1 << 16
"""A tight loop polls once in this many rounds."""
_LINEAR = frozenset({"int_add", "int_sub", "int_mul"})
_INDEXING = frozenset(
    ["check_bound", "bytes_get", "bytes_set"]
    + [f"{kind}_array_{use}" for kind in ("any", "value", "int", "float") for use in ("get", "set")]
)
_QUICK: tuple[str, ...] = (
    "int_",
    "float_",
    "word_",
    "box_",
    "unbox_",
    "bits",
    "is_",
    "eq",
    "ne",
    "not",
    "tag",
)
_QUICK += ("array_length", "bytes_length")

_REDIRECTED = {
    "caml_exit": "caml_host_exit",
    "caml_write": "caml_host_write",
    "read": "caml_host_read",
    "signal": "caml_host_signal",
    "siginterrupt": "caml_host_signal",
}
_BLOCKING = frozenset({"open", "system"})
_BLOCK = ir.CCall(ir.CFunction("caml_host_block", (), "void"), ())


def add_polls(program: ir.Program) -> ir.Program:
    looping = _tail_recursive(program)
    for function in program.functions:
        body = _rewrite(function, function.body)
        function.body = ir.Seq(_POLL, body) if function in looping else body
    return program


def _tail_recursive(program: ir.Program) -> set[ir.Function | None]:
    """The functions in cycles of tail calls. None stands for the code of any closure."""
    index = Index()
    callees: dict[ir.Function | None, list[ir.Function | None]] = {None: []}
    for function in index.prune(program).functions:
        tails = [op for bound, op in index[function].operations if bound is None]
        calls = [op for op in tails if isinstance(op, ir.Call | ir.Apply)]
        callees[function] = [op.function if isinstance(op, ir.Call) else None for op in calls]
        callees[None] += index[function].named
    cycles = strong_components(list(callees), callees.__getitem__)
    return {f for cycle in cycles for f in cycle if len(cycle) > 1 or f in callees[f]}


def _rewrite(function: ir.Function, expr: Expr) -> Expr:
    if type(expr) is ir.CCall:
        name = expr.function.name
        if name in _REDIRECTED:
            return ir.CCall(replace(expr.function, name=_REDIRECTED[name]), expr.args)
        return ir.Seq(_BLOCK, expr) if name in _BLOCKING else expr
    if type(expr) is ir.For and _is_tight(expr.body):
        return expr if _is_short(expr) else _in_strips(expr)
    is_covered = type(expr) is ir.Loop and _is_former_recursion(function, expr)
    expr = map_parts(expr, lambda part: _rewrite(function, part))
    if type(expr) is ir.Loop and not is_covered:
        return ir.Loop(expr.label, expr.params, expr.args, ir.Seq(_POLL, expr.body))
    if type(expr) is ir.For:
        return ir.For(expr.var, expr.start, expr.stop, expr.upward, ir.Seq(_POLL, expr.body))
    return expr


def _is_tight(body: Expr) -> bool:
    """Whether one round takes a short, fixed time."""
    for part in subexpressions(body):
        if isinstance(part, ir.For | ir.Loop | ir.Call | ir.Apply):
            return False
        if isinstance(part, ir.CCall) and not part.function.pure:
            return False
        if isinstance(part, ir.Prim) and not part.name.startswith((*_QUICK, *_INDEXING)):
            return False
    return True


def _is_former_recursion(function: ir.Function, loop: ir.Loop) -> bool:
    """Such a loop ends in `Stack_overflow` at the latest, and a call that is left in it polls."""
    if not any([type(arg) is ir.Int and arg.value == MAX_DEPTH for arg in loop.args]):
        return False
    if not any([param.name == "depth" for param in loop.params]):
        return False
    calls = [part.function for part in subexpressions(loop.body) if type(part) is ir.Call]
    return function in calls or _is_tight(loop.body)


def _is_short(loop: ir.For) -> bool:
    """Whether its rounds are few, or no more than some array has elements."""
    start, stop = loop.start, loop.stop
    if type(start) is ir.Int and type(stop) is ir.Int and abs(stop.value - start.value) < _STRIP:
        return True
    statements, tail = split(loop.body)
    linear = {loop.var}
    for bound, op in [*statements, ((), tail)]:
        if type(op) is ir.Prim:
            varies = [type(arg) is Var and arg in linear for arg in op.args]
            if op.name in _LINEAR and any(varies):
                linear.update(bound)
            elif op.name in _INDEXING and varies[op.name != "check_bound"]:
                return True
    return False


def _in_strips(loop: ir.For) -> Expr:
    """An outer loop that polls, around the original, which LLVM can still vectorise."""
    again, first, last = ir.Label("strip"), Var("first", Type.INT), Var("last", Type.INT)
    onward, beyond = ("int_add", "int_gt") if loop.upward else ("int_sub", "int_lt")
    left = ir.Prim("int_sub", (loop.stop, first) if loop.upward else (first, loop.stop))
    is_last = ir.Prim("int_below", (left, ir.Int(_STRIP)))
    end = ir.If(is_last, loop.stop, ir.Prim(onward, (first, ir.Int(_STRIP - 1))))
    following = ir.Seq(_POLL, ir.Jump(again, (ir.Prim(onward, (last, ir.Int(1))),)))
    strip = ir.Seq(
        ir.For(loop.var, first, last, loop.upward, loop.body),
        ir.If(ir.Prim("eq", (last, loop.stop)), ir.UNIT, following),
    )
    strips = ir.Loop(again, (first,), (loop.start,), ir.Let(last, end, strip))
    return ir.If(ir.Prim(beyond, (loop.start, loop.stop)), ir.UNIT, strips)
