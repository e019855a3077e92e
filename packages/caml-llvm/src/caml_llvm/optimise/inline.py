"""Simplifies the whole program from `main` down, resolving, specialising and inlining calls.

A callee is simplified when its first call is met, so its final size decides
whether it is inlined. This pass inlines what exposes more to the optimiser;
`merge` later inlines to save the calls themselves.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Global, Type, Var
from caml_llvm.ir.traverse import subexpressions
from caml_llvm.optimise.flat import BLOCKS, leaves
from caml_llvm.optimise.fold import definition
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.shapes import IMMEDIATE, MAX_DEPTH, MAX_FIELDS, Shape, block_shape, either
from caml_llvm.optimise.simplify import Simplifier
from caml_llvm.optimise.sizes import is_leaf, size
from caml_llvm.optimise.sources import Sources
from caml_llvm.optimise.tail_calls import loop_tail_calls
from caml_llvm.optimise.versions import Version, Versions

_TRIVIAL = 4
"""Always inlined."""
_TINY = 10
"""Inlined, except in top-level code that runs once."""
_SMALL = 24
"""Likewise, if it calls nothing, or if its result may not need to be allocated."""
_HELPFUL = 60
"""Inlined for the sake of a closure or a ref that it receives, or a closure that it gives."""
_ASKED = 400
"""Inlined if marked `[@inline]`."""
_FREE_WORK = 1500
_WORK_PER_NODE = 6
"""What may be copied into a function, at first and for each node of its own."""


def inline(program: ir.Program, index: Index) -> ir.Program:
    return index.prune(program, _World(program, index).summary)


class _Summary(NamedTuple):
    size: int
    recursive: bool
    is_leaf: bool
    returns: bool
    allocates: bool
    """Whether the result may be a new block."""
    shape: Shape


class _World:
    def __init__(self, program: ir.Program, index: Index) -> None:
        self.index = index
        self.main = program.main
        self.sources = Sources(program.functions)
        self.versions = Versions(self.sources)
        self.summaries: dict[Function, _Summary | None] = {}
        self.constants: dict[Global, Expr] = {}
        self.shapes: dict[Global, Shape] = {}

    def summary(self, function: Function) -> _Summary | None:
        """Simplifies `function`, once. There is no summary while that is under way."""
        if function not in self.summaries:
            self.summaries[function] = None
            version = self.versions[function]
            source = self.sources[version.origin]
            self.versions.charge(function, source.size)
            inliner = _Inliner(self, function, version)
            inliner.define(function, source.code)
            self.versions.charge(function, inliner.work)
            results = leaves(function.body)
            shape = either([inliner.shape(result) for result in results])
            loop_tail_calls(function)
            listing = self.index[function]
            self.summaries[function] = _Summary(
                size(listing),
                function in listing.called,
                is_leaf(listing),
                bool(results),
                any([type(result) in (ir.Alloc, ir.Closure) for result in results]),
                shape,
            )
        return self.summaries[function]


class _Inliner(Simplifier):
    def __init__(self, world: _World, function: Function, version: Version) -> None:
        super().__init__()
        self.world = world
        self.versions = world.versions
        self.shapes: dict[Var, Shape] = {function.params[i]: shape for i, shape in version.params}
        if function.closure:
            self.shapes[function.closure] = self.versions.find(version._replace(params=()))
        self.active = {version.origin}
        """The functions being expanded, which must not be expanded again."""
        self.consumed = {version.origin}
        """The functions that have been expanded here whatever their size."""
        self.escaped: set[Var] = set()
        self.runs_once = function is world.main
        self.work = 0
        self.own: set[Function] = set()
        """The functions whose only use is here, which add to the allowance."""
        self.allowance = _FREE_WORK + _WORK_PER_NODE * world.sources[version.origin].size

    # Shapes

    def shape(self, expr: Expr, depth: int = MAX_DEPTH) -> Shape:
        if type(expr) is Var:
            if expr not in self.shapes:
                known = self.definitions.get(expr) if expr.type is Type.VALUE else None
                self.shapes[expr] = self.shape(known) if known else None
            return self.shapes[expr]
        match expr:
            case ir.Int():
                return IMMEDIATE
            case ir.Field(block, index, _, False):
                shape = self.shape(block)
                if isinstance(shape, Function):
                    return dict(self.versions[shape].captured).get(index - 1)
                return shape[index] if shape and index < len(shape) else None
            case ir.FunctionRef(function) | ir.Closure(function):
                return function
            case ir.Alloc(_, fields) | ir.Data(_, fields) if depth and len(fields) <= MAX_FIELDS:
                return block_shape([self.shape(field, depth - 1) for field in fields])
            case ir.Call(function):
                summary = self.world.summaries.get(function)
                return summary.shape if summary else None
            case ir.GetGlobal(target):
                return self.world.shapes.get(target)
        if type(expr) in BLOCKS and type(expr) is not ir.For:
            return either([self.shape(leaf) for leaf in leaves(expr)])
        return None

    def joined(self, params: Sequence[Var], jumps: Sequence[Sequence[Expr]]) -> None:
        for position, param in enumerate(params):
            self.shapes[param] = either([self.shape(args[position]) for args in jumps])

    def loop(self, expr: ir.Loop) -> Expr:
        """Guesses that each parameter keeps its first shape, and starts again if one doesn't."""
        args = self.atoms(expr.args)
        guesses = [self.shape(arg) or None if self.has_room() else None for arg in args]
        while True:
            consumed = set(self.consumed) if any(guesses) else self.consumed
            label, params = self.relabel(expr.label), self.renew(expr.params)
            self.shapes.update(zip(params, guesses, strict=True))
            body = self.repeated(expr.body)
            found = [
                guess and either([guess, *[self.shape(again[i]) for again in self.jumps[label]]])
                for i, guess in enumerate(guesses)
            ]
            if found == guesses:
                return ir.Loop(label, params, args, body)
            guesses = [old if old == new else None for old, new in zip(guesses, found, strict=True)]
            self.consumed = consumed
            self.work += len(subexpressions(body))

    # Globals

    def get_global(self, expr: ir.GetGlobal) -> Expr:
        return self.world.constants.get(expr.target) or super().get_global(expr)

    def set_global(self, expr: ir.SetGlobal) -> ir.SetGlobal:
        op = super().set_global(expr)
        if not op.target.mutable:
            self.world.shapes[op.target] = self.shape(op.value)
            if type(op.value) is not Var:
                self.world.constants[op.target] = op.value
        return op

    # Calls

    def closure(self, expr: ir.Closure) -> Expr:
        return self.close(expr.function, self.atoms(expr.captured))

    def close(self, function: Function, captured: tuple[Expr, ...]) -> Expr:
        shapes = [self.shape(atom) for atom in captured]
        return ir.Closure(self.versions.capturing(function, shapes), captured)

    def applied(self, callee: Expr, args: tuple[Expr, ...]) -> Expr:
        function = self.shape(callee)
        if not isinstance(function, Function):
            return super().applied(callee, args)
        arity = len(function.params)
        closure = callee if function.closure else None
        if len(args) < arity:
            partial = self.versions.partial(function, len(args))
            return self.close(partial, (*args, closure) if closure else args)
        result = self.called(function, args[:arity], closure)
        return self.applied(self.bind(result), args[arity:]) if args[arity:] else result

    def called(self, function: Function, args: tuple[Expr, ...], closure: Expr | None) -> Expr:
        origin = self.versions[function].origin
        allowed = origin.inline is not False and origin not in self.active
        frees = allowed and self.frees_operand(origin, args, closure)
        if frees and (inlined := self.inline_source(origin, args, closure)):
            return inlined
        shapes = [self.shape(arg) for arg in args]
        if closure or any(shapes):
            code = self.shape(closure) if closure else None
            function = self.versions.receiving(function, shapes, code)
        summary = self.world.summary(function)
        if summary and not summary.returns:
            self.out.append(((), super().called(function, args, closure)))
            return ir.Unreachable()
        if allowed and summary and summary.size <= self.limit(origin, summary, frees):
            self.work += summary.size
            return self.expand_once(function, args, closure, self.active | {origin})
        self.escaped.update([arg for arg in args if type(arg) is Var])
        return super().called(function, args, closure)

    def limit(self, origin: Function, summary: _Summary, frees: bool) -> int:
        if summary.recursive:
            return -1
        repeats = self.loops or not self.runs_once
        if self.has_room():
            if origin.inline and repeats:
                return _ASKED
            if frees or summary.shape:
                return _HELPFUL
            if repeats and (summary.is_leaf or summary.allocates):
                return _SMALL
        return _TINY if repeats else _TRIVIAL

    def has_room(self) -> bool:
        return self.work < self.allowance

    def frees_operand(self, origin: Function, args: Sequence[Expr], closure: Expr | None) -> bool:
        """Whether inlining might make a closure or a mutable block needless."""
        if closure and self.is_new_closure(closure):
            return True
        for position, arg in enumerate(args):
            known = definition(arg, self.definitions)
            is_new = type(known) is ir.Alloc and known.mutable and arg not in self.escaped
            if is_new and self.world.sources.contains_argument(origin, position):
                return True
        return self.iterates(origin, args)

    def is_new_closure(self, atom: Expr) -> bool:
        return type(definition(atom, self.definitions)) is ir.Closure

    def iterates(self, origin: Function, args: Sequence[Expr]) -> bool:
        return any(
            [
                self.is_new_closure(arg) and self.world.sources.calls_argument(origin, position)
                for position, arg in enumerate(args)
            ]
        )

    def inline_source(
        self, origin: Function, args: tuple[Expr, ...], closure: Expr | None
    ) -> Expr | None:
        """Inlines a function that has just one use, or that is a loop around a new closure.

        Taking the original body saves simplifying nested lambdas once for each level.
        """
        sources = self.world.sources
        source = sources[origin]
        if source.recursive or not self.has_room():
            return None
        if origin not in self.consumed and sources.mentions[origin] <= 1 and not origin.inline:
            self.consumed.add(origin)
            self.work += source.size
            if origin not in self.own:
                self.own.add(origin)
                self.allowance += _WORK_PER_NODE * source.size
            # This happens once for each function, so the iterators around it may be used again.
            return self.expand_once(source.code, args, closure, {origin})
        if source.size <= _HELPFUL and (origin.inline or self.iterates(origin, args)):
            self.work += source.size
            return self.expand_once(source.code, args, closure, self.active | {origin})
        return None

    def expand_once(
        self, source: Function, args: tuple[Expr, ...], closure: Expr | None, active: set[Function]
    ) -> Expr:
        outer, self.active = self.active, active
        try:
            return self.expand(source, args, closure)
        finally:
            self.active = outer
