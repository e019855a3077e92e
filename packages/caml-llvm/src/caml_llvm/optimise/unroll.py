"""Spares recursive functions many of their calls, by inlining all or part of them in themselves."""

from __future__ import annotations

from dataclasses import replace

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.peel import nodes, quick_cases
from caml_llvm.optimise.simplify import Simplifier

_MAX_UNROLLED = 100
"""The size of a function that has been inlined in itself, in operations."""
_MAX_LEVELS = 2
_MAX_PEELED = 300
"""What quick cases may add to a function, in nodes."""


def unroll_recursion(program: ir.Program, index: Index) -> ir.Program:
    for function in program.functions:
        listing = index[function]
        calls = listing.called.get(function, 0)
        kinds = {type(op) for _, op in listing.operations}
        is_list_walk = calls == 1 and (ir.Alloc in kinds or ir.Apply in kinds)
        if not calls or is_list_walk or function.inline is False:
            continue
        copies: list[Function] = []
        sites, bodies = calls, 1 + calls
        while len(copies) < _MAX_LEVELS and bodies * len(listing.operations) <= _MAX_UNROLLED:
            copies.append(replace(function))
            sites *= calls
            bodies += sites
        if (quick := quick_cases(function)) and sites * nodes(quick.body) <= _MAX_PEELED:
            copies.append(quick)
        if copies:
            _Unroller(function, copies).define(function, function)
    return program


class _Unroller(Simplifier):
    """Replaces the calls at each depth by one of `copies`."""

    def __init__(self, function: Function, copies: list[Function]) -> None:
        super().__init__()
        self.function = function
        self.copies = copies
        self.depth = 0

    def called(self, function: Function, args: tuple[Expr, ...], closure: Expr | None) -> Expr:
        if function is not self.function or self.depth == len(self.copies):
            return super().called(function, args, closure)
        self.depth += 1
        try:
            return self.expand(self.copies[self.depth - 1], args, closure)
        finally:
            self.depth -= 1
