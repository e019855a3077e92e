"""Proving the kind of each variable, across calls, without trusting any annotation.

One walk collects every flow of a value into a variable. A function whose calls are all in
sight gets its parameters' kinds from them. The flows then run to a fixed point.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from compilerkit_core.nodes import Node, children
from transpile_hooks import ir, signatures
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.kinds import ANY, BOOL, INT, NEVER, NUMBERS, SMALL, STR
from transpile_hooks.analysis.loops import loop_parts
from transpile_hooks.linker.index import runtime_index

Source = ir.Expr | Callable[[], str]


@dataclass(eq=False)
class Callee:
    """A variable that only ever holds one function."""

    function: ir.Function
    result: ir.Variable
    is_private: bool
    """Whether every use is a call whose arguments were matched at compile time."""


@dataclass(eq=False)
class _Usage:
    stores: list[Source] = field(default_factory=list)
    calls: list[ir.Call] = field(default_factory=list)
    reads: int = 0


class Facts:
    def __init__(self, program: ir.Program) -> None:
        self.callees: dict[ir.Variable, Callee] = {}
        self.bound_calls: dict[int, list[ir.Expr | None]] = {}
        self.foreign: list[ir.Foreign] = []
        self.templates: set[str] = set()
        self.attributes: set[str] = set()
        self.computed_attributes: set[str] = set()
        """Names that may be properties, so that reading one twice could be noticed."""
        self._usage: dict[ir.Variable, _Usage] = {}
        self._functions: list[ir.Function] = []
        self._returns: dict[int, list[Source]] = {}
        self._current: list[Source] = []
        self._homes: dict[ir.Variable, ir.Function] = {}
        self._function: ir.Function | None = None
        self._in_expression = False
        self._inline: set[ir.Variable] = set()
        self._volatile: set[ir.Variable] = set()
        self._assigned: set[ir.Variable] = set()
        self._kinds: dict[ir.Variable, str] = {}
        self._memo: dict[int, tuple[ir.Expr, str]] = {}
        self._readers: dict[ir.Variable, set[int]] = {}
        self._reader: int | None = None
        self._visit(program)
        self._connect_functions()
        self._solve()

    def variable(self, variable: ir.Variable) -> str:
        if self._reader is not None:
            self._readers.setdefault(variable, set()).add(self._reader)
        return self._kinds.get(variable, ANY)

    def is_constant(self, variable: ir.Variable) -> bool:
        """Whether no part of an expression can change the variable while another part runs."""
        return variable not in self._volatile or variable.name[0] == "$"

    def is_assigned(self, variable: ir.Variable) -> bool:
        return variable in self._assigned

    def globals_of(self, module: str) -> list[str]:
        return [variable.name for variable in self._usage if variable.module == module]

    def stores_plainly(self, method: ir.Function) -> bool:
        return False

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

    def _use(self, variable: ir.Variable) -> _Usage:
        usage = self._usage.get(variable)
        if usage is None:
            usage = self._usage[variable] = _Usage()
        return usage

    def _visit(self, node: Node) -> None:
        if type(node) is ir.Name:
            self._use(node.variable).reads += 1
        elif type(node) is ir.Const:
            pass
        elif type(node) is ir.Assign:
            self._store(node.target, node.value)
            self._visit(node.value)
        elif type(node) is ir.For:
            self._store_items(node.target, node.iterable)
            self._visit_all([node.iterable, *node.body])
        elif type(node) is ir.Function:
            outer, self._current = self._current, self._returns.setdefault(id(node), [])
            self._functions.append(node)
            own = [*node.variables, *[parameter.variable for parameter in node.parameters]]
            self._homes |= dict.fromkeys(own, node)
            around = self._function, self._in_expression
            self._function, self._in_expression = node, False
            self._visit_all(children(node))
            self._current, (self._function, self._in_expression) = outer, around
        elif type(node) is ir.Block or type(node) is ir.Generator:
            was_inside, self._in_expression = self._in_expression, True
            self._inline.update(node.variables)
            self._visit_all(children(node))
            self._in_expression = was_inside
        elif type(node) is ir.Delete and type(node.target) is ir.Name:
            self._assigned.add(node.target.variable)
        else:
            self._note(node)
            self._visit_all(children(node))

    def _visit_all(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            self._visit(node)

    def _note(self, node: Node) -> None:
        if type(node) is ir.Call and type(node.callee) is ir.Name:
            self._use(node.callee.variable).calls.append(node)
        elif type(node) is ir.Attribute:
            self.attributes.add(node.name)
        elif type(node) is ir.Return:
            self._current.append(node.value)
        elif type(node) is ir.Try:
            self._use(node.caught).stores.append(_anything)
        elif type(node) is ir.Emit:
            self.templates.add(node.template)
        elif type(node) is ir.Foreign:
            self.foreign.append(node)

    def _store(self, target: ir.Expr, source: Source) -> None:
        if isinstance(target, ir.Name):
            self._use(target.variable).stores.append(source)
            self._assigned.add(target.variable)
            is_far = self._homes.get(target.variable) is not self._function or self._in_expression
            if is_far and target.variable not in self._inline:
                self._volatile.add(target.variable)
            if target.variable.may_hide and isinstance(source, ir.Call):
                self._note_member(target.variable.name, source)
        elif isinstance(target, ir.Unpack | ir.Star):
            for part in children(target):
                assert isinstance(part, ir.Expr)
                self._store(part, _anything)
        else:
            self._visit(target)

    def _note_member(self, name: str, value: ir.Call) -> None:
        decorates = bool(value.args) and isinstance(value.args[0], ir.Function)
        if not decorates or "property" in repr(value.callee):
            self.computed_attributes.add(name)

    def _store_items(self, target: ir.Expr, iterable: ir.Expr) -> None:
        match loop_parts(target, iterable):
            case "enumerate", [counter, item], [inner, start]:
                self._store(counter, lambda: SMALL if self.kind(start) in (SMALL, NEVER) else INT)
                self._store_items(item, inner)
            case "zip", targets, iterables:
                for item, inner in zip(targets, iterables, strict=True):
                    self._store_items(item, inner)
            case _:
                self._store(target, lambda: self.item_kind(iterable))

    def item_kind(self, iterable: ir.Expr) -> str:
        if isinstance(iterable, ir.RuntimeCall) and iterable.name == "$py$range":
            bounds = [arg for arg in iterable.args if arg]
            known = [self.kind(arg) for arg in bounds]
            if NEVER in known:
                return NEVER
            counts = len(bounds) < 3 or kinds.is_step(bounds[2])
            is_small = len(bounds) == 1 or (known[0] == SMALL and (counts or known[1] == SMALL))
            return SMALL if is_small else INT
        kind = self.kind(iterable)
        return kind if kind in (STR, NEVER) else ANY

    def _connect_functions(self) -> None:
        private = set()
        parameters = {p.variable for function in self._functions for p in function.parameters}
        for variable, usage in list(self._usage.items()):
            function = usage.stores[0] if len(usage.stores) == 1 else None
            if not isinstance(function, ir.Function) or function.is_method:
                continue
            if variable not in parameters and self._connect(variable, usage, function):
                private.add(id(function))
        for function in self._functions:
            for parameter in () if id(function) in private else function.parameters:
                self._use(parameter.variable).stores.append(_anything)

    def _connect(self, variable: ir.Variable, usage: _Usage, function: ir.Function) -> bool:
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
        results = self._use(result).stores
        if function.kind != "plain":
            results.append(_anything)
        else:
            results += self._returns[id(function)]
            results += [] if always_leaves(function.body) else [ir.Const(None)]
        for place, parameter in enumerate(function.parameters if is_private else ()):
            stores = self._use(parameter.variable).stores
            if parameter.kind[0] == "*":
                stores.append(ir.Dict(()) if parameter.kind == "**" else ir.Collection("tuple", ()))
                continue
            given = [bound[place] for bound in matched if place < len(bound)]
            stores += [value for value in [*given, parameter.default] if value] or [_anything]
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
                    new = self.kind(source) if isinstance(source, ir.Expr) else source()
                    if (new := kinds.join(old, new)) != old:
                        self._kinds[variable] = new
                        pending |= dict.fromkeys(self._readers.get(variable, ()))
            for variable, kind in self._kinds.items():
                if kind == NEVER:
                    self._kinds[variable] = ANY
                    pending |= dict.fromkeys(self._readers.get(variable, ()))
        self._reader = None


def _anything() -> str:
    return ANY


def always_leaves(body: ir.Body) -> bool:
    """Whether control surely does not run off the end of the statements."""
    match body[-1:]:
        case [ir.Return() | ir.Throw()]:
            return True
        case [ir.If(_, first, second) | ir.Try(first, _, second)]:
            return always_leaves(first) and always_leaves(second)
        case [ir.Finally(inner)]:
            return always_leaves(inner)
        case [ir.While(ir.Const(value), inner)]:
            return bool(value) and not _breaks(inner)
    return False


def _breaks(nodes: Sequence[Node]) -> bool:
    inner = [node for node in nodes if isinstance(node, ir.Stmt)]
    return any([isinstance(node, ir.Break) or _breaks(children(node)) for node in inner])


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
    ir.Binary: lambda facts, n: kinds.of_binary(n, facts.kind(n.left), facts.kind(n.right)),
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
