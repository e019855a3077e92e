"""What the whole program tells about each function: who calls it, and what it may raise.

A function that raises returns a mark, which its caller checks. An exception that
no handler up the stack could catch ends the program on the spot instead, so that
most calls in most programs need no check.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from caml_llvm.backend.currying import currying_functions
from caml_llvm.backend.primitives import RAISES
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import LAZY_TAG
from caml_llvm.ir.traverse import PARTS
from compilerkit_core.graphs import strong_components

ANYTHING = -1
"""A set of exceptions is a bit mask."""
_BULK = 40


@dataclass(slots=True, eq=False)
class Facts:
    calls: list[Site] = field(default_factory=list)
    raises: int = 0
    """What it raises itself, outside its own handlers."""
    catchable: int = 0
    """What the handlers around its callers may catch."""
    may_raise: bool = False
    is_closure_code: bool = False
    wipes_frame: bool = False
    cycle: int = 0
    """Equal for functions that may call one another."""
    tail_cycle: int = 0
    """Equal for those that may do so by tail calls alone."""


@dataclass(slots=True)
class Site:
    callee: Facts
    is_tail: bool
    caught: int | None
    """What the handlers around the call catch; None if it is in no `Try`."""


def held(types: tuple[ir.Type, ...]) -> tuple[ir.Type, ...]:
    return tuple([type_ if type_.is_raw else ir.Type.VALUE for type_ in types])


class CallGraph:
    """Covers what the entry points reach. `unknown` stands for the code of any closure."""

    def __init__(self, entries: list[ir.Function]) -> None:
        self.facts: dict[ir.Function, Facts] = {}
        self.unknown = Facts()
        self.bits: dict[ir.Extension, int] = {}
        self.counts: set[int] = set()
        self.pending: list[ir.Function] = []
        self.seen_data: set[int] = set()
        self.built: dict[ir.Var, int] = {}
        """What raising each variable that is bound to a new block would raise."""
        self.in_bulk: set[int] = set()
        """The ids of the allocations that come in long runs, as those of a large literal do."""
        self.appliers: dict[int, ir.Function] = {}
        self.suspending: set[Facts] = set()
        """The functions that make lazy values."""

        for function in entries:
            self.of(function)
        self._explore()
        if self.counts:
            arities = {len(f.params) for f, facts in self.facts.items() if facts.is_closure_code}
            self.appliers = currying_functions(arities, self.counts)
            for function in self.appliers.values():
                self._closure_code(function)
            self._explore()
        self._solve()

    @cached_property
    def has_streams(self) -> bool:
        """Whether forcing a lazy value can make another, and so on without end."""
        reached = strong_components([self.unknown], lambda f: [site.callee for site in f.calls])
        return any([self.suspending.intersection(members) for members in reached])

    def of(self, function: ir.Function) -> Facts:
        facts = self.facts.get(function)
        if facts is None:
            facts = self.facts[function] = Facts()
            self.pending.append(function)
        return facts

    def mask(self, *exceptions: ir.Extension) -> int:
        return sum({self.bits.setdefault(e, 1 << len(self.bits)) for e in exceptions})

    def predefined(self, *names: str) -> int:
        return self.mask(*[ir.PREDEFINED_EXCEPTIONS[name] for name in names])

    def caught_by(self, attempt: ir.Try) -> int:
        return ANYTHING if attempt.catches is None else self.mask(*attempt.catches)

    def raised_by(self, exception: ir.Expr) -> int:
        if isinstance(exception, ir.Alloc | ir.Data) and exception.fields:
            exception = exception.fields[0]
        elif isinstance(exception, ir.Var):
            return self.built.get(exception, ANYTHING)
        return self.mask(exception) if isinstance(exception, ir.Extension) else ANYTHING

    def _closure_code(self, function: ir.Function) -> None:
        facts = self.of(function)
        if not facts.is_closure_code:
            facts.is_closure_code = True
            self.unknown.calls.append(Site(facts, True, None))

    def _explore(self) -> None:
        while self.pending:
            function = self.pending.pop()
            self._scan(self.facts[function], function.body, held(function.results), None)

    def _scan(
        self, facts: Facts, e: ir.Expr, results: tuple[ir.Type, ...] | None, caught: int | None
    ) -> None:
        """`results` are the function's own if `e` is in tail position."""
        blocks = []
        while type(e) is ir.Let or type(e) is ir.LetValues or type(e) is ir.Seq:
            value = e.first if type(e) is ir.Seq else e.value  # type: ignore[union-attr]
            if type(e) is ir.Let and type(value) is ir.Alloc and not e.var.mutable:
                self.built[e.var] = self.raised_by(value)
                blocks.append(id(value))
            self._scan(facts, value, None, caught)
            e = e.body
        if len(blocks) >= _BULK:
            self.in_bulk.update(blocks)
        kind = type(e)
        if kind is ir.Var or kind is ir.Int:
            return
        parts = PARTS[kind](e)
        operands = len(parts)
        if type(e) is ir.Prim:
            facts.wipes_frame |= e.name == "wipe_frame"
            if e.name in RAISES and caught is None:
                facts.raises |= self.predefined(*RAISES[e.name])
        elif type(e) is ir.Call:
            is_tail = results == held(e.function.results)
            facts.calls.append(Site(self.of(e.function), is_tail, caught))
        elif type(e) is ir.Apply:
            self.counts.add(len(e.args))
            facts.calls.append(Site(self.unknown, results == (ir.Type.VALUE,), caught))
        elif type(e) is ir.Alloc and e.tag == LAZY_TAG:
            self.suspending.add(facts)
        elif kind is ir.If or kind is ir.Switch:
            operands = 1
        elif kind is ir.Join:
            operands = 0
        elif type(e) is ir.Loop:
            operands = len(e.args)
        elif type(e) is ir.Try:
            self._scan(facts, e.body, None, (caught or 0) | self.caught_by(e))
            parts, operands = (e.handler,), 0
        elif type(e) is ir.Raise:
            if caught is None:
                facts.raises |= self.raised_by(e.exception)
        elif type(e) is ir.Closure or type(e) is ir.FunctionRef:
            self._closure_code(e.function)
        elif type(e) is ir.Data and id(e) not in self.seen_data:
            self.seen_data.add(id(e))
            parts, operands = e.fields, len(e.fields)
        for index, part in enumerate(parts):
            if type(part) is not ir.Var:
                self._scan(facts, part, None if index < operands else results, caught)

    def _solve(self) -> None:
        everything = [self.unknown, *self.facts.values()]
        tail_cycles = strong_components(
            everything, lambda f: [s.callee for s in f.calls if s.is_tail]
        )
        for number, members in enumerate(tail_cycles):
            for facts in members:
                facts.tail_cycle = number
        cycles = strong_components(everything, lambda f: [site.callee for site in f.calls])

        for number, members in reversed(list(enumerate(cycles))):
            catchable = 0
            for facts in members:
                facts.cycle = -number - 1
            for facts in members:
                catchable |= facts.catchable
                for site in facts.calls:
                    if site.callee.cycle == facts.cycle:
                        catchable |= site.caught or 0
            for facts in members:
                facts.catchable = catchable
                for site in facts.calls:
                    site.callee.catchable |= catchable | (site.caught or 0)

        overflow = self.predefined("Stack_overflow")
        callers: dict[Facts, list[Facts]] = {facts: [] for facts in everything}
        raising = []
        for facts in everything:
            for site in facts.calls:
                if site.caught is None:
                    callers[site.callee].append(facts)
                    if not site.is_tail and site.callee.cycle == facts.cycle:
                        facts.raises |= overflow
            if facts.raises & facts.catchable:
                raising.append(facts)
        for facts in raising:
            if facts.catchable and not facts.may_raise:
                facts.may_raise = True
                raising += callers[facts]
