"""Recovers the SPEC tree from a function's bytecode.

Operations and call statements become nodes, nested as their `with` blocks are.
All other code stays where it is, and the nodes point back into it.
"""

from __future__ import annotations

import dis
from collections import defaultdict
from functools import cached_property
from types import CodeType, FunctionType
from typing import NamedTuple

from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.garbage import collector_paused
from compilerkit_core.source import Span
from spec_edsl import versions
from spec_edsl.check import check
from spec_edsl.errors import SpecError, definition_span, raise_errors
from spec_edsl.python.calls import CallSite, Use, find_calls
from spec_edsl.python.flow import UNKNOWN, Flow
from spec_edsl.python.misuse import Misuse, not_a_plain_function
from spec_edsl.python.names import Names
from spec_edsl.python.unpacking import Unpacking
from spec_edsl.tree import Argument, Call, Constant, Operation, Python, Spec, Statement, operations
from spec_edsl.vocabulary import Vocabulary


class Recovered(NamedTuple):
    tree: Spec
    flow: Flow
    names: Names
    warnings: list[Diagnostic]
    undefined: dict[tuple[str, int], Diagnostic]
    """An error for each name and line at which an undefined global is read."""


@collector_paused()
def recover(function: FunctionType, vocabulary: Vocabulary | None) -> Recovered:
    """The checked tree of a function, with its names as they are now."""
    code = function.__code__
    if not versions.SUPPORTED:
        message = "spec-edsl knows the bytecode of Python 3.11 to 3.14 only"
        raise SpecError.at(definition_span(code), "python-version", message)
    flow = Flow(code)
    if versions.suspends(code):
        raise SpecError(not_a_plain_function(flow))
    names = Names(function, vocabulary)
    names.assigned = _assigned_globals(code)
    sites = find_calls(flow)
    misuse = Misuse(names)
    misuse.check(flow, sites)
    raise_errors(misuse.diagnostics)

    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    body = _Nesting(flow, names, sites).body(None)
    tree = Spec(function.__qualname__, parameters, body, span=definition_span(code))
    if vocabulary is None:
        misuse.check_spelling(
            {op.name: op.span for op in operations(body)[::-1] if not op.declared}
        )
    warnings = raise_errors([*misuse.diagnostics, *check(tree, vocabulary)])
    return Recovered(tree, flow, names, warnings, misuse.undefined)


def _assigned_globals(code: CodeType) -> set[str]:
    assigned = set()
    if dis.opmap["STORE_GLOBAL"] in code.co_code[::2]:
        assigned = {i.argval for i in dis.get_instructions(code) if i.opname == "STORE_GLOBAL"}
    nested = [_assigned_globals(inner) for inner in code.co_consts if isinstance(inner, CodeType)]
    return assigned.union(*nested)


class _Nesting:
    """Sorts call sites into blocks, each known by the slot that its `ENTER` left on the stack."""

    def __init__(self, flow: Flow, names: Names, sites: list[CallSite]) -> None:
        self.flow = flow
        self.names = names
        sites = [site for site in sites if site.use is not Use.VALUE]
        names.decisive = {site.callee for site in sites if site.callee in names.answers}
        copies: dict[range, list[CallSite]] = defaultdict(list)
        calls = []
        for site in sites:
            if names.is_operation(site):
                copies[site.loads].append(site)
            elif site.use is Use.STATEMENT:
                calls.append(site)
        self.blocks = {s.step + 1 for group in copies.values() for s in group if s.use is Use.WITH}
        self.operations: dict[int | None, list[list[CallSite]]] = defaultdict(list)
        self.calls: dict[int | None, list[CallSite]] = defaultdict(list)
        for group in copies.values():
            self.operations[self.parent(group[0])].append(group)
        for site in calls:
            self.calls[self.parent(site)].append(site)

    def parent(self, site: CallSite) -> int | None:
        stack = self.flow.stacks[site.step]
        return next((slot for slot in reversed(stack) if slot in self.blocks), None)

    def body(self, block: int | None) -> tuple[Statement, ...]:
        body: list[Statement] = [self.operation(group) for group in self.operations.get(block, ())]
        for site in self.calls.get(block, ()):
            spec = site.callee and self.names.plain_spec(site.callee)
            body.append(Call(str(site.callee or "…"), site, spec, span=self.flow.span(site.step)))
        return tuple(sorted(body, key=lambda statement: statement.span.start))

    def operation(self, sites: list[CallSite]) -> Operation:
        first = sites[0]
        assert first.callee
        declared = self.names.declaration(first.callee)
        known = [self.keywords(site) for site in sites]
        keywords, is_whole = known[0]
        span = self.flow.span(first.step)
        return Operation(
            declared.name if declared else first.callee.root,
            tuple(
                [
                    self.argument(name, {k.get(name, UNKNOWN) for k, _ in known}, span)
                    for name in keywords
                ]
            ),
            tuple([s for site in sites if site.use is Use.WITH for s in self.body(site.step + 1)]),
            None if is_whole else Python(),
            declared,
            tuple(sites),
            span=span,
        )

    @cached_property
    def unpacking(self) -> Unpacking:
        return Unpacking(self.flow)

    def keywords(self, site: CallSite) -> tuple[dict[str, int], bool]:
        return self.unpacking.keywords(site) if site.keywords is None else (site.keywords, True)

    def argument(self, name: str, producers: set[int], span: Span) -> Argument:
        slot, *others = producers
        step = self.flow.producer(slot)
        if not others and step.name in versions.CONSTANT_LOADS:
            return Argument(name, Constant(step.arg, span=self.flow.span(slot)), span=span)
        if not others and step.name in ("LOAD_GLOBAL", *versions.LOCAL_LOADS):
            return Argument(name, Python(versions.loaded_name(step.arg)), span=span)
        return Argument(name, Python(), span=span)
