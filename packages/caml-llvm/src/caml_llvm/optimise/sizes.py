"""Estimates how much machine code a flat function takes."""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Var
from caml_llvm.ir.primitives import PRIMITIVES, Effect
from caml_llvm.ir.traverse import CONSTANTS
from caml_llvm.optimise.flat import BOXED_BY, UNBOXING
from caml_llvm.optimise.index import Listing

_FREE = CONSTANTS | {Var, ir.Assign, ir.Join, ir.Jump, ir.Unreachable, ir.Values}
_LONG = {ir.Call, ir.Apply, ir.CCall, ir.Loop, ir.For}


def size(listing: Listing) -> int:
    return sum([_cost(op) for _, op in listing.operations])


def is_leaf(listing: Listing) -> bool:
    """Whether the function has neither calls nor loops."""
    return _LONG.isdisjoint([type(op) for _, op in listing.operations])


def _cost(op: Expr) -> int:
    if type(op) is ir.Prim:
        # Boxing mostly disappears with inlining.
        if op.name in BOXED_BY or op.name in UNBOXING:
            return 0
        return 3 if PRIMITIVES[op.name].effect is Effect.ALLOCATES else 1
    return 0 if type(op) in _FREE else 2 if type(op) in _LONG else 1
