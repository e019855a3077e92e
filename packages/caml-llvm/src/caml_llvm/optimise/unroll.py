"""Inlines a small recursive function into itself, so that half its calls are never made."""

from __future__ import annotations

from dataclasses import replace

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.simplify import Simplifier

_MAX_SIZE = 160
"""Of the result, in operations."""
_MAX_LEVELS = 2


def unroll_recursion(program: ir.Program, index: Index) -> ir.Program:
    for function in program.functions:
        listing = index[function]
        calls, size = listing.called.get(function, 0), len(listing.operations)
        kinds = {type(op) for _, op in listing.operations}
        if calls == 1 and (ir.Alloc in kinds or ir.Apply in kinds or len(listing.called) > 1):
            continue  # A walk along a list gains too little.
        levels, copies = 0, 1 + calls
        while calls and levels < _MAX_LEVELS and copies * size <= _MAX_SIZE:
            levels, copies = levels + 1, 1 + calls * copies
        if levels and function.inline is not False:
            _Unroller(function, levels).define(function, function)
    return program


class _Unroller(Simplifier):
    def __init__(self, function: Function, levels: int) -> None:
        super().__init__()
        self.function = function
        self.source = replace(function)
        self.levels = levels

    def called(self, function: Function, args: tuple[Expr, ...], closure: Expr | None) -> Expr:
        if function is not self.function or not self.levels:
            return ir.Call(function, args, closure)
        self.levels -= 1
        try:
            return self.expand(self.source, args, closure)
        finally:
            self.levels += 1
