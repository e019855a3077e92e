"""The flat form that the simplifier gives, and on which all later passes rely.

A *block* is a chain of statements (`Let`, `LetValues`, `Seq`) that ends in an
operation. Every operand is an *atom*: a constant or an immutable variable. Only
the control operations hold further blocks, and a mutable variable starts as an atom.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Type, Var
from caml_llvm.ir.primitives import C_TYPES, PRIMITIVES, Effect
from caml_llvm.ir.traverse import CONSTANTS, EXITS, PARTS

Statement = tuple[tuple[Var, ...], Expr]
"""An operation, and the variables that take its results: none if they are dropped."""

_CHAIN: frozenset[type] = frozenset({ir.Let, ir.Seq, ir.LetValues})


def split(block: Expr) -> tuple[list[Statement], Expr]:
    statements: list[Statement] = []
    while True:
        if type(block) is ir.Let:
            statements.append(((block.var,), block.value))
        elif type(block) is ir.Seq:
            statements.append(((), block.first))
        elif type(block) is ir.LetValues:
            statements.append((block.vars, block.value))
        else:
            return statements, block
        block = block.body


def assemble(statements: Sequence[Statement], tail: Expr) -> Expr:
    for bound, value in reversed(statements):
        if not bound:
            tail = ir.Seq(value, tail)
        elif len(bound) > 1:
            same = type(tail) is ir.Values and _identical(tail.items, bound)
            tail = value if same else ir.LetValues(bound, value, tail)
        else:
            tail = value if tail is bound[0] else ir.Let(bound[0], value, tail)
    return tail


def _identical(left: Sequence[Expr], right: Sequence[Expr]) -> bool:
    return [id(item) for item in left] == [id(item) for item in right]


def together(items: Sequence[Expr]) -> Expr:
    return items[0] if len(items) == 1 else ir.Values(tuple(items))


def fresh(var: Var) -> Var:
    return Var(var.name, var.type, var.mutable)


BLOCKS: dict[type, Callable[[Any], Sequence[Expr]]] = {
    ir.If: attrgetter("then", "otherwise"),
    ir.Switch: lambda e: PARTS[ir.Switch](e)[1:],
    ir.Join: attrgetter("body", "handler"),
    ir.Try: attrgetter("body", "handler"),
    ir.Loop: lambda e: (e.body,),
    ir.For: lambda e: (e.body,),
}
"""The blocks of each control operation. Their results are its own, except in `For`."""

OPERANDS: dict[type, Callable[[Any], Sequence[Expr]]] = {
    **PARTS,
    **dict.fromkeys(CONSTANTS | {Var}, lambda e: (e,)),
    **dict.fromkeys([ir.Join, ir.Try], lambda e: ()),
    ir.If: lambda e: (e.test,),
    ir.Switch: lambda e: (e.scrutinee,),
    ir.Loop: attrgetter("args"),
    ir.For: attrgetter("start", "stop"),
}
"""The atoms that an operation reads. An atom reads itself."""


def with_blocks(control: Expr, blocks: Sequence[Expr]) -> Expr:
    match control:
        case ir.If(test):
            return ir.If(test, blocks[0], blocks[1])
        case ir.Switch(scrutinee, cases, default):
            cases = tuple([(keys, blocks[index]) for index, (keys, _) in enumerate(cases)])
            return ir.Switch(scrutinee, cases, default and blocks[-1])
        case ir.Join(label, params):
            return ir.Join(label, params, blocks[0], blocks[1])
        case ir.Try(_, var, _, catches):
            return ir.Try(blocks[0], var, blocks[1], catches)
        case ir.Loop(label, params, args):
            return ir.Loop(label, params, args, blocks[0])
    assert isinstance(control, ir.For)
    return ir.For(control.var, control.start, control.stop, control.upward, blocks[0])


def leaves(block: Expr) -> list[Expr]:
    """The operations that may give the result of `block`: none if it never ends normally."""
    found = []
    pending: list[Any] = [block]
    for expr in pending:
        while type(expr) in _CHAIN:
            expr = expr.body
        if type(expr) in BLOCKS and type(expr) is not ir.For:
            pending += BLOCKS[type(expr)](expr)
        elif type(expr) not in EXITS:
            found.append(expr)
    return found


def map_tails(block: Expr, rewrite: Callable[[list[Statement], Expr], Expr]) -> Expr:
    """Replaces each innermost block in tail position. This serves trees that aren't flat too."""
    statements, tail = split(block)
    if type(tail) is ir.Try:
        blocks = [tail.body, map_tails(tail.handler, rewrite)]
    elif type(tail) in BLOCKS and type(tail) is not ir.For:
        blocks = [map_tails(inner, rewrite) for inner in BLOCKS[type(tail)](tail)]
    else:
        return rewrite(statements, tail)
    return assemble(statements, with_blocks(tail, blocks))


EFFECTS: dict[type, Callable[[Any], Effect]] = {
    **dict.fromkeys(PARTS, lambda e: Effect.WRITES),
    **dict.fromkeys(CONSTANTS | {ir.Values, ir.Closure}, lambda e: Effect.PURE),
    **dict.fromkeys([Var, ir.Field], lambda e: Effect.READS if e.mutable else Effect.PURE),
    ir.GetGlobal: lambda e: Effect.READS if e.target.mutable else Effect.PURE,
    ir.Alloc: lambda e: Effect.ALLOCATES if e.mutable else Effect.PURE,
    ir.Prim: lambda e: PRIMITIVES[e.name].effect,
    ir.CCall: lambda e: Effect.PURE if e.function.pure else Effect.WRITES,
}
"""What an operation may do. Calls and control are taken to do anything."""

_TYPES: dict[type, Callable[[Any], Type]] = {
    **dict.fromkeys(PARTS, lambda e: Type.VALUE),
    **dict.fromkeys([Var, ir.Field, ir.Boxed], attrgetter("type")),
    **dict.fromkeys([ir.Int, ir.Assign, ir.SetField, ir.SetGlobal, ir.For], lambda e: Type.INT),
    ir.Float: lambda e: Type.FLOAT,
    ir.Word: lambda e: Type.WORD,
    ir.GetGlobal: lambda e: e.target.type,
    ir.Prim: lambda e: PRIMITIVES[e.name].result,
    ir.CCall: lambda e: C_TYPES[e.function.result][0],
    ir.Call: lambda e: e.function.results[0],
}


def type_of(leaf: Expr) -> Type:
    return _TYPES[type(leaf)](leaf)


def fields_of(op: Expr) -> Sequence[Expr]:
    """The contents of the block that `op` makes, if any. A closure's code has a stand-in."""
    if type(op) is ir.Alloc or type(op) is ir.Data:
        return op.fields
    return (ir.UNIT, *op.captured) if type(op) is ir.Closure else ()


def common_type(types: Sequence[Type]) -> Type:
    return types[0] if types and types.count(types[0]) == len(types) else Type.VALUE


BOX = {
    Type.BOXED_FLOAT: "box_float",
    Type.BOXED_INT32: "box_int32",
    Type.BOXED_INT64: "box_int64",
    Type.BOXED_NATIVEINT: "box_nativeint",
}
BOXED_BY = {name: kind for kind, name in BOX.items()}
UNBOXING = ("unbox_float", "unbox_word")
