"""The functions as they reach the optimiser, and the facts about them that guide inlining."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Var
from caml_llvm.ir.traverse import LEAVES, PARTS, subexpressions
from caml_llvm.optimise.tail_calls import loop_tail_calls


class Source:
    def __init__(self, function: Function) -> None:
        loop_tail_calls(function)
        self.code = replace(function)
        """A copy that keeps the original body, from which every version is made."""
        self.parts = subexpressions(function.body)
        self.size = len([part for part in self.parts if type(part) not in LEAVES])
        self.mentions = [
            part.function
            for part in self.parts
            if type(part) is ir.Call or type(part) is ir.FunctionRef
        ]
        self.recursive = function in self.mentions
        self.higher_order: set[Var | int] | None = None
        self.leaked: set[Var] | None = None


class Sources:
    def __init__(self, functions: list[Function]) -> None:
        self.sources: dict[Function, Source] = {}
        self.mentions: Counter[Function] = Counter()
        for function in functions:
            self.add(function)

    def add(self, function: Function) -> None:
        self.sources[function] = Source(function)
        self.mentions.update(self.sources[function].mentions)

    def __getitem__(self, function: Function) -> Source:
        return self.sources[function]

    def calls_argument(self, function: Function, position: int) -> bool:
        """Whether it helps `function` to know which functions that argument holds."""
        return self[function].code.params[position] in self.higher_order(function)

    def calls_captured(self, function: Function, position: int) -> bool:
        return position + 1 in self.higher_order(function)

    def contains_argument(self, function: Function, position: int) -> bool:
        """Whether inlining may leave a block in that position with only its fields in use."""
        source = self[function]
        if source.recursive or function.inline is False:
            return False
        if source.leaked is None:
            source.leaked = set()
            for part in source.parts:
                source.leaked.update([x for x in self.leaked_by(part) if type(x) is Var])
        return source.code.params[position] not in source.leaked

    def leaked_by(self, expr: Expr) -> Sequence[Expr]:
        match expr:
            case ir.Field() | ir.Closure():
                return ()
            case ir.SetField(value=value):
                return [value]
            case ir.Call(function, args) | ir.Apply(ir.FunctionRef(function), args):
                if len(args) == len(function.params):
                    return [
                        x for i, x in enumerate(args) if not self.contains_argument(function, i)
                    ]
        return PARTS[type(expr)](expr)

    def higher_order(self, function: Function) -> set[Var | int]:
        """The variables, and fields of its closure, from which `function` takes code to run."""
        source = self[function]
        if source.higher_order is None:
            found = source.higher_order = set()
            origins: dict[Var, list[Expr]] = {}
            pending: list[Expr] = []
            for part in source.parts:
                if type(part) is ir.Let:
                    origins[part.var] = [part.value]
                elif type(part) is ir.Loop:
                    origins.update({p: [a] for p, a in zip(part.params, part.args, strict=True)})
                else:
                    pending += self.run_by(part)
            for expr in pending:
                if type(expr) is Var and expr not in found:
                    found.add(expr)
                    pending += origins.get(expr, ())
                elif type(expr) is ir.Field and not expr.mutable:
                    if expr.block is source.code.closure:
                        found.add(expr.index)
                    pending.append(expr.block)
        return source.higher_order

    def run_by(self, expr: Expr) -> list[Expr]:
        """The operands of `expr` whose code it may run."""
        match expr:
            case ir.Closure(function, captured):
                return [x for i, x in enumerate(captured) if self.calls_captured(function, i)]
            case ir.Call(function, args) | ir.Apply(ir.FunctionRef(function), args):
                direct = args[: len(function.params)]
                found = [x for i, x in enumerate(direct) if self.calls_argument(function, i)]
                closure = expr.closure if isinstance(expr, ir.Call) else None
                return [*found, *args[len(direct) :], *filter(None, [closure])]
            case ir.Apply(callee):
                return [callee]
        return []
