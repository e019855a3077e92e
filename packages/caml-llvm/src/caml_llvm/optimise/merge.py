"""Inlines for the sake of the call itself, now that every call in the program is known.

A function with a single call moves there, which costs no code. When that closes
a cycle of tail calls, the cycle becomes a loop. Other small functions are copied
to the calls that are likely to run often: in loops and in recursive functions.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.simplify import Simplifier
from caml_llvm.optimise.sizes import is_leaf, size
from caml_llvm.optimise.tail_calls import loop_tail_calls
from compilerkit_core.graphs import strong_components

_MOVED = 150
"""The size up to which a function moves to its only call, if that runs often."""
_MOVED_ANYWHERE = 40
_COPIED = 28
_COPIED_LEAF = 60
_GROWTH = 600
"""What one caller may take in."""


class _Candidate(NamedTuple):
    size: int
    only_in_loops: bool
    is_copied: bool


def merge_functions(program: ir.Program, index: Index) -> ir.Program:
    sites: Counter[Function] = Counter()
    for function in program.functions:
        sites.update(index[function].called)
    first_class = index.first_class(program)
    candidates: dict[Function, _Candidate] = {}

    def consider(function: Function, *, may_copy: bool) -> None:
        listing = index[function]
        candidates.pop(function, None)
        # LLVM works hard on any function with a counted loop, so those stay small.
        counts = any([type(op) is ir.For for _, op in listing.operations])
        if counts or function.inline is False or function in listing.called:
            return
        cost, is_only = size(listing), sites[function] == 1
        copied = (_COPIED_LEAF if is_leaf(listing) else _COPIED) * may_copy
        if is_only and cost <= _MOVED_ANYWHERE:
            candidates[function] = _Candidate(cost, only_in_loops=False, is_copied=False)
        elif cost <= (_MOVED if is_only and function not in first_class else copied):
            candidates[function] = _Candidate(cost, only_in_loops=True, is_copied=not is_only)

    for cycle in strong_components(program.functions, lambda function: index[function].called):
        for function in cycle:
            consider(function, may_copy=False)
        recurs = len(cycle) > 1 or cycle[0] in index[cycle[0]].called
        moved: set[Function] = set()
        for function in cycle:
            if function not in moved and not candidates.keys().isdisjoint(index[function].called):
                merger = _Merger(candidates, function, size(index[function]), recurs)
                merger.define(function, function)
                loop_tail_calls(function)
                consider(function, may_copy=False)
                moved.update([f for f in merger.inlined if sites[f] == 1 and f not in first_class])
        for function in cycle:
            consider(function, may_copy=True)
    return index.prune(program)


class _Merger(Simplifier):
    def __init__(
        self, candidates: dict[Function, _Candidate], function: Function, size: int, recurs: bool
    ) -> None:
        super().__init__()
        self.candidates = candidates
        self.growth = 0
        self.room_for_copies = _COPIED_LEAF + 2 * size
        self.loops = int(recurs)
        self.active = {function}
        self.inlined: set[Function] = set()

    def called(self, function: Function, args: tuple[Expr, ...], closure: Expr | None) -> Expr:
        candidate = self.candidates.get(function)
        if (
            candidate is None
            or function in self.active
            or (candidate.only_in_loops and not self.loops)
            or self.growth + candidate.size > _GROWTH
            or (candidate.is_copied and candidate.size > self.room_for_copies)
        ):
            return super().called(function, args, closure)
        self.growth += candidate.size
        self.room_for_copies -= candidate.size * candidate.is_copied
        self.inlined.add(function)
        self.active.add(function)
        try:
            return self.expand(function, args, closure)
        finally:
            self.active.remove(function)
