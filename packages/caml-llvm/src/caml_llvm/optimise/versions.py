"""The copies of functions that are specialised on the functions they receive or capture.

`Map.fold` with a known `f` becomes `Map.fold<f>`, whose own recursive calls find
that same version. A version keeps the signature of its origin, and closures keep
their identity; `unbox` later drops or unpacks the parameters that this frees.
A version gets its body only when something needs it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Function
from caml_llvm.optimise.closures import forwarder
from caml_llvm.optimise.flat import fresh
from caml_llvm.optimise.shapes import Shape
from caml_llvm.optimise.sources import Sources

_MAX_NESTING = 6
"""How deep versions may be made of versions."""
_MAX_REPEATS = 2
"""How often one origin may occur in such a nest: continuations would nest for ever."""
_FREE_SIZE = 12_000
"""All versions together may be twice as large as the program, and this much more."""

Shapes = tuple[tuple[int, Shape], ...]
"""The known shapes, by position."""


class Version(NamedTuple):
    origin: Function
    captured: Shapes = ()
    params: Shapes = ()


class Versions:
    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.functions: dict[Version, Function] = {}
        self.versions: dict[Function, Version] = {}
        self.nests: dict[Function, tuple[int, Counter[Function]]] = {}
        self.partials: dict[tuple[Function, int], Function] = {}
        self.budget = _FREE_SIZE + 2 * sum([source.size for source in sources.sources.values()])

    def __getitem__(self, function: Function) -> Version:
        return self.versions.get(function) or Version(function)

    def capturing(self, function: Function, captured: Sequence[Shape]) -> Function:
        """The version of a closure's code for these captured values."""
        origin, known, _ = self[function]
        useful = {
            position: shape
            for position, shape in enumerate(captured)
            if shape and self.sources.calls_captured(origin, position)
        }
        return self.find(Version(origin, _merged(known, useful))) or function

    def receiving(self, function: Function, args: Sequence[Shape], closure: Shape) -> Function:
        """The version of `function` for one call."""
        origin, captured, params = self[function]
        if isinstance(closure, Function) and self[closure].origin is origin:
            captured = _merged(captured, dict(self[closure].captured))
        useful = {
            position: shape
            for position, shape in enumerate(args)
            if shape and self.sources.calls_argument(origin, position)
        }
        return self.find(Version(origin, captured, _merged(params, useful))) or function

    def partial(self, function: Function, count: int) -> Function:
        """The code of `function` applied to only `count` arguments."""
        key = self[function].origin, count
        if key not in self.partials:
            self.partials[key] = forwarder(key[0], range(count))
            self.sources.add(self.partials[key])
        return self.partials[key]

    def find(self, version: Version) -> Function | None:
        origin = version.origin
        if not version.captured and not version.params:
            return origin
        if version in self.functions:
            return self.functions[version]
        known = _functions_in(version.captured + version.params)
        depth, repeats = 0, Counter[Function]()
        for inner in known:
            inner_depth, inner_repeats = self.nests.get(inner) or (0, Counter())
            depth = max(depth, inner_depth)
            repeats |= inner_repeats
        repeats[origin] += 1
        source = self.sources[origin]
        if depth >= _MAX_NESTING or repeats[origin] > _MAX_REPEATS or source.size > self.budget:
            return None
        function = self.functions[version] = Function(
            f"{origin.name}<{self[known[0]].origin.name}>",
            tuple([fresh(param) for param in source.code.params]),
            ir.Unreachable(),
            origin.results,
            origin.closure and fresh(origin.closure),
            origin.inline,
        )
        self.versions[function] = version
        self.nests[function] = depth + 1, repeats
        return function

    def charge(self, function: Function, size: int) -> None:
        if function in self.versions:
            self.budget -= size


def _merged(known: Shapes, more: Mapping[int, Shape]) -> Shapes:
    return tuple(sorted({**dict(known), **more}.items())) if more else known


def _functions_in(shapes: Shapes) -> list[Function]:
    pending = [shape for _, shape in shapes]
    for shape in pending:
        if isinstance(shape, tuple):
            pending += shape
    return [shape for shape in pending if isinstance(shape, Function)]
