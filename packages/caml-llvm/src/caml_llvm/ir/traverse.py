"""The parts of each kind of expression, as tables: many times quicker than the generic walks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, get_args

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Var

CONSTANTS: frozenset[type] = frozenset(get_args(ir.Constant))
LEAVES = CONSTANTS | {Var, ir.GetGlobal, ir.Unreachable}
EXITS: frozenset[type] = frozenset({ir.Jump, ir.Raise, ir.Unreachable})
"""These never give a result."""

Rewrite = Callable[[Expr], Expr]


def _switch_parts(e: ir.Switch) -> list[Expr]:
    parts = [e.scrutinee, *[body for _, body in e.cases]]
    return parts if e.default is None else [*parts, e.default]


PARTS: dict[type, Callable[[Any], Sequence[Expr]]] = {
    **dict.fromkeys(LEAVES, lambda e: ()),
    **dict.fromkeys([ir.Let, ir.LetValues], attrgetter("value", "body")),
    **dict.fromkeys([ir.Assign, ir.SetGlobal], lambda e: (e.value,)),
    **dict.fromkeys([ir.Prim, ir.CCall, ir.Jump], attrgetter("args")),
    **dict.fromkeys([ir.Join, ir.Try], attrgetter("body", "handler")),
    ir.Seq: attrgetter("first", "body"),
    ir.Values: attrgetter("items"),
    ir.Lambda: lambda e: (e.body,),
    ir.LetRec: lambda e: (*[function for _, function in e.bindings], e.body),
    ir.Closure: attrgetter("captured"),
    ir.Apply: lambda e: (e.callee, *e.args),
    ir.Call: lambda e: e.args if e.closure is None else (*e.args, e.closure),
    ir.Alloc: attrgetter("fields"),
    ir.Field: lambda e: (e.block,),
    ir.SetField: attrgetter("block", "value"),
    ir.If: attrgetter("test", "then", "otherwise"),
    ir.Switch: _switch_parts,
    ir.Loop: lambda e: (*e.args, e.body),
    ir.For: attrgetter("start", "stop", "body"),
    ir.Raise: lambda e: (e.exception,),
}
"""The expressions directly inside each kind. Binders and the fields of `Data` are not parts."""

BINDERS: dict[type, Callable[[Any], Sequence[Var]]] = {
    **dict.fromkeys([ir.Let, ir.For, ir.Try], lambda e: (e.var,)),
    **dict.fromkeys([ir.Lambda, ir.Join, ir.Loop], attrgetter("params")),
    ir.LetValues: attrgetter("vars"),
    ir.LetRec: lambda e: [var for var, _ in e.bindings],
}

_MAPS: dict[type, Callable[[Any, Any], Expr]] = {
    **dict.fromkeys(LEAVES, lambda e, f: e),
    ir.Let: lambda e, f: ir.Let(e.var, f(e.value), f(e.body)),
    ir.Seq: lambda e, f: ir.Seq(f(e.first), f(e.body)),
    ir.Assign: lambda e, f: ir.Assign(e.var, f(e.value)),
    ir.SetGlobal: lambda e, f: ir.SetGlobal(e.target, f(e.value)),
    ir.Values: lambda e, f: ir.Values(tuple([f(x) for x in e.items])),
    ir.LetValues: lambda e, f: ir.LetValues(e.vars, f(e.value), f(e.body)),
    ir.Lambda: lambda e, f: ir.Lambda(e.name, e.params, f(e.body), e.result, e.inline),
    ir.LetRec: lambda e, f: ir.LetRec(tuple([(v, f(x)) for v, x in e.bindings]), f(e.body)),
    ir.Closure: lambda e, f: ir.Closure(e.function, tuple([f(x) for x in e.captured])),
    ir.Apply: lambda e, f: ir.Apply(f(e.callee), tuple([f(x) for x in e.args])),
    ir.Call: lambda e, f: ir.Call(
        e.function, tuple([f(x) for x in e.args]), e.closure and f(e.closure)
    ),
    ir.Prim: lambda e, f: ir.Prim(e.name, tuple([f(x) for x in e.args])),
    ir.CCall: lambda e, f: ir.CCall(e.function, tuple([f(x) for x in e.args])),
    ir.Alloc: lambda e, f: ir.Alloc(e.tag, tuple([f(x) for x in e.fields]), e.mutable),
    ir.Field: lambda e, f: ir.Field(f(e.block), e.index, e.type, e.mutable),
    ir.SetField: lambda e, f: ir.SetField(f(e.block), e.index, f(e.value), e.type),
    ir.If: lambda e, f: ir.If(f(e.test), f(e.then), f(e.otherwise)),
    ir.Switch: lambda e, f: ir.Switch(
        f(e.scrutinee), tuple([(keys, f(x)) for keys, x in e.cases]), e.default and f(e.default)
    ),
    ir.Join: lambda e, f: ir.Join(e.label, e.params, f(e.body), f(e.handler)),
    ir.Loop: lambda e, f: ir.Loop(e.label, e.params, tuple([f(x) for x in e.args]), f(e.body)),
    ir.Jump: lambda e, f: ir.Jump(e.label, tuple([f(x) for x in e.args])),
    ir.For: lambda e, f: ir.For(e.var, f(e.start), f(e.stop), e.upward, f(e.body)),
    ir.Try: lambda e, f: ir.Try(f(e.body), e.var, f(e.handler), e.catches),
    ir.Raise: lambda e, f: ir.Raise(f(e.exception)),
}


def map_parts(expr: Expr, rewrite: Rewrite) -> Expr:
    """`expr` with each part rewritten, and the same binders."""
    return _MAPS[type(expr)](expr, rewrite)


def subexpressions(root: Expr) -> list[Expr]:
    """`root` and everything inside it, each before its own parts."""
    found = [root]
    for expr in found:
        if type(expr) not in LEAVES:
            found += PARTS[type(expr)](expr)
    return found
