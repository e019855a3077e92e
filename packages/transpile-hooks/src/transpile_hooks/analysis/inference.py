"""Proving the kind of each variable, across calls, without trusting any annotation.

The survey has every flow of a value into a variable. A function whose calls are all in
sight gets its parameters' kinds from them. The flows then run to a fixed point.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from transpile_hooks import ir, signatures
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.fields import float_fields
from transpile_hooks.analysis.kinds import ANY, BOOL, INT, NEVER, NUMBERS, SMALL, STR
from transpile_hooks.analysis.loops import cleaning_methods
from transpile_hooks.analysis.overloads import plain_operators
from transpile_hooks.analysis.survey import CountFrom, ItemOf, Source, Survey, Usage, always_leaves
from transpile_hooks.linker.index import runtime_index


@dataclass(eq=False)
class Callee:
    """A variable that only ever holds one function."""

    function: ir.Function
    result: ir.Variable
    is_private: bool
    """Whether every use is a call whose arguments were matched at compile time."""


class Facts:
    def __init__(self, program: ir.Program) -> None:
        self.callees: dict[ir.Variable, Callee] = {}
        self.bound_calls: dict[int, list[ir.Expr | None]] = {}
        self.survey = Survey(program)
        self.plain_operators = plain_operators(self.survey)
        self.cleaning_methods = cleaning_methods(program, self.survey.functions)
        spoken = self.survey.attributes | self.survey.defined_names
        self.only_iterates = spoken.isdisjoint(["send", "throw", "close", "__await__"])
        """Whether `yield from` has nothing to pass on but items."""
        self._usage = self.survey.usage
        self._kinds: dict[ir.Variable, str] = {}
        self._memo: dict[int, tuple[ir.Expr, str]] = {}
        self._readers: dict[ir.Variable, set[int]] = {}
        self._reader: int | None = None
        self._connect_functions()
        self._solve()
        self.float_fields = float_fields(self.survey, self.kind)

    def variable(self, variable: ir.Variable) -> str:
        if self._reader is not None:
            self._readers.setdefault(variable, set()).add(self._reader)
        return self._kinds.get(variable, ANY)

    def is_constant(self, variable: ir.Variable) -> bool:
        """Whether no part of an expression can change the variable while another part runs."""
        return not self._usage[variable].is_volatile or variable.name[0] == "$"

    def is_assigned(self, variable: ir.Variable) -> bool:
        return self._usage[variable].is_assigned

    def globals_of(self, module: str) -> list[str]:
        return [variable.name for variable in self._usage if variable.module == module]

    def kind(self, expr: ir.Expr) -> str:
        rule = _RULES.get(type(expr))
        if rule is None:
            return ANY
        if self._reader is not None:
            return rule(self, expr)
        if id(expr) not in self._memo:
            self._memo[id(expr)] = expr, rule(self, expr)
        return self._memo[id(expr)][1]

    def callee(self, call: ir.Call) -> Callee | None:
        if id(call) in self.bound_calls and isinstance(call.callee, ir.Name):
            return self.callees[call.callee.variable]
        return None

    def _stored(self, source: Source) -> str:
        if isinstance(source, ItemOf):
            return self.item_kind(source.iterable)
        if isinstance(source, CountFrom):
            return SMALL if self.kind(source.start) in (SMALL, NEVER) else INT
        return ANY if source is None else self.kind(source)

    def item_kind(self, iterable: ir.Expr) -> str:
        if isinstance(iterable, ir.RuntimeCall) and iterable.name == "$py$range":
            bounds = [arg for arg in iterable.args if arg]
            known = [self.kind(arg) for arg in bounds]
            if NEVER in known:
                return NEVER
            counts = len(bounds) < 3 or kinds.is_step(bounds[2])
            is_small = len(bounds) == 1 or (known[0] == SMALL and (counts or known[1] == SMALL))
            return SMALL if is_small else INT
        if isinstance(iterable, ir.Collection) and iterable.items:
            joined = reduce(kinds.join, [self.kind(item) for item in iterable.items])
            # Nothing can add to a literal while it is walked, but its floats are boxed.
            return kinds.NUMBER if joined == kinds.FLOAT else joined
        kind = self.kind(iterable)
        return kind if kind in (STR, NEVER) else ANY

    def _connect_functions(self) -> None:
        private = set()
        parameters = {p.variable for function in self.survey.functions for p in function.parameters}
        for variable, usage in list(self._usage.items()):
            function = usage.stores[0] if len(usage.stores) == 1 else None
            if not isinstance(function, ir.Function) or function.is_method:
                continue
            if variable not in parameters and self._connect(variable, usage, function):
                private.add(id(function))
        for function in self.survey.functions:
            for parameter in () if id(function) in private else function.parameters:
                self._usage[parameter.variable].stores.append(None)

    def _connect(self, variable: ir.Variable, usage: Usage, function: ir.Function) -> bool:
        signature = signatures.signature_of(function)
        matched = []
        for call in usage.calls:
            bound = signatures.bind(signature, call.args, call.keywords)
            if bound is not None:
                self.bound_calls[id(call)] = bound
                matched.append(bound)
        defaults = [parameter.default for parameter in function.parameters if parameter.default]
        is_private = len(matched) == usage.reads and all([type(d) is ir.Const for d in defaults])
        result = ir.Variable("result")
        self.callees[variable] = Callee(function, result, is_private)
        results = self._usage[result].stores
        if function.kind != "plain":
            results.append(None)
        else:
            results += self.survey.returns[id(function)]
            results += [] if always_leaves(function.body) else [ir.Const(None)]
        for place, parameter in enumerate(function.parameters if is_private else ()):
            stores = self._usage[parameter.variable].stores
            if parameter.kind[0] == "*":
                stores.append(ir.Dict(()) if parameter.kind == "**" else ir.Collection("tuple", ()))
                continue
            given = [bound[place] for bound in matched if place < len(bound)]
            stores += [value for value in [*given, parameter.default] if value] or [None]
        return is_private

    def _solve(self) -> None:
        flows = [(v, source) for v, usage in self._usage.items() for source in usage.stores]
        self._kinds = {variable: NEVER for variable, _ in flows}
        pending = dict.fromkeys(reversed(range(len(flows))))
        while pending:
            while pending:
                self._reader, _ = pending.popitem()
                variable, source = flows[self._reader]
                old = self._kinds[variable]
                if old != ANY:
                    self._kinds[variable] = kinds.join(old, self._stored(source))
                if self._kinds[variable] != old:
                    pending |= dict.fromkeys(self._readers.get(variable, ()))
            for variable, kind in self._kinds.items():
                if kind == NEVER:
                    self._kinds[variable] = ANY
                    pending |= dict.fromkeys(self._readers.get(variable, ()))
        self._reader = None


def _of_call(facts: Facts, call: ir.Call) -> str:
    if callee := facts.callee(call):
        return facts.variable(callee.result)
    if isinstance(call.callee, ir.Attribute):
        owner = facts.kind(call.callee.owner)
        method = runtime_index().declarations.get(f"${owner}${call.callee.name}")
        if owner == NEVER or (method and method.returns != kinds.FLOAT and owner not in NUMBERS):
            return method.returns if method else NEVER
    return ANY


def _of_runtime_call(facts: Facts, call: ir.RuntimeCall) -> str:
    if call.name in ("$py$abs", "$lesser", "$greater"):
        given = [facts.kind(arg) for arg in call.args if arg]
        joined = NEVER if NEVER in given else kinds.join(given[0], given[-1])
        return joined if joined in (*NUMBERS, NEVER) else ANY
    return runtime_index().declarations[call.name].returns


def _of_binary(facts: Facts, node: ir.Binary) -> str:
    left, right = facts.kind(node.left), facts.kind(node.right)
    if ANY in (left, right) and NEVER not in (left, right) and node.op in facts.plain_operators:
        return kinds.of_plain_operator(node, right if left == ANY else left)
    return kinds.of_binary(node, left, right)


def _of_index(facts: Facts, node: ir.Index) -> str:
    owner = facts.kind(node.owner)
    is_slice = isinstance(node.key, ir.Slice) and owner in (kinds.LIST, kinds.TUPLE)
    return owner if is_slice or owner in (STR, NEVER) else ANY


def _of_comparison(facts: Facts, node: ir.Compare) -> str:
    if node.op[0] in "in":
        return BOOL
    return kinds.of_comparison(node.op, facts.kind(node.left), facts.kind(node.right))


_RULES: dict[type, Callable[[Facts, Any], str]] = {
    ir.Const: lambda facts, node: kinds.of_constant(node.value),
    ir.Name: lambda facts, node: facts.variable(node.variable),
    ir.Unary: lambda facts, node: kinds.of_unary(node.op, facts.kind(node.operand)),
    ir.Binary: _of_binary,
    ir.Compare: _of_comparison,
    ir.Logical: lambda facts, node: kinds.join(facts.kind(node.left), facts.kind(node.right)),
    ir.Conditional: lambda facts, n: kinds.join(facts.kind(n.then), facts.kind(n.otherwise)),
    ir.Collection: lambda facts, node: node.kind,
    ir.Dict: lambda facts, node: kinds.DICT,
    ir.Text: lambda facts, node: STR,
    ir.Block: lambda facts, node: facts.kind(node.value),
    ir.Wrapped: lambda facts, node: facts.kind(node.value),
    ir.Emit: lambda facts, node: node.returns,
    ir.Index: _of_index,
    ir.Call: _of_call,
    ir.RuntimeCall: _of_runtime_call,
}
