"""Monomorphisation: a let-bound function is lowered when used, once for each way it can differ.

    let largest a b = if a > b then a else b      (* compares ints at `largest 1 2` *)

An instance records each question that its code asked about a type variable. Another use shares
it if its own types give the same answers, so a function that asks nothing is lowered only once.
The generic instance, which knows no answers, is right for every use.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import kinds, polls, printf
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.functions import lower_function
from caml_llvm.lower.kinds import Question
from caml_llvm.lower.scope import Scope, Use, Value
from caml_llvm.lower.tail_mod_cons import calls_last
from caml_llvm.typer import tree, types
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.types import Type
from compilerkit_core.nodes import replace

MAX_INSTANCES = 24
_MAX_EXTRA_INSTANCES = 3000
"""For the whole program: the copies of nested functions multiply."""
_MAX_SCHEME_NODES = 200

Route = tuple[tuple[object, int], ...]
"""The way down to a part of a type: at each step, what must be there and which part to take."""


def _step(type: Type, scope: Scope) -> tuple[object, Sequence[Type], kinds.Head]:
    found = kinds.head(type, scope)
    inner = found.type
    if isinstance(inner, types.Con):
        return found.named or inner.path, inner.args, found
    if isinstance(inner, types.Arrow | types.Tuple):
        parts = inner.parts()
        return (inner.__class__, len(parts)), parts, found
    return None, (), found


def generic_variables(scheme: Type, scope: Scope) -> dict[Type, Route]:
    """The shortest route to each generic variable, leaving out any that only rows mention."""
    routes: dict[Type, Route] = {}
    pending: list[tuple[Type, Scope, Route]] = [(scheme, scope, ())]
    for type, its_scope, route in pending:
        mark, parts, found = _step(type, its_scope)
        if isinstance(found.type, types.Var) and found.type.level == types.GENERIC:
            routes.setdefault(found.type, route)
        if len(pending) < _MAX_SCHEME_NODES:
            pending += [(part, found.scope, (*route, (mark, i))) for i, part in enumerate(parts)]
    return routes


def _follow(route: Route, use: Use) -> tuple[Type, Scope] | None:
    type, scope = use.type, use.scope
    if type is None:
        return None
    for expected, index in route:
        mark, parts, found = _step(type, scope)
        if mark != expected:
            return None
        type, scope = parts[index], found.scope
    return type, scope


class Group:
    """Functions that are defined together, with the instances made of them so far."""

    def __init__(
        self, bindings: Sequence[tree.Binding], recursive: bool, scope: Scope, block: Block
    ) -> None:
        self.scope = scope
        self.recursive = recursive
        self.place = block.functions(scope.context.functions, recursive)
        self.members = [Template(self, binding) for binding in bindings]
        self.instances: list[Instance] = []
        self._generic: Instance | None = None
        self._variables: set[Type] | None = None
        for member in self.members:
            scope.names[member.ident] = member

    @property
    def variables(self) -> set[Type]:
        if self._variables is None:
            self._variables = {variable for member in self.members for variable in member.routes}
        return self._variables

    @property
    def generic(self) -> Instance:
        if self._generic is None:
            self._generic = Instance(self, set())
        return self._generic

    def instance_for(self, member: Template, use: Use) -> Instance:
        if use.type is None or not member.routes:
            return self.generic
        for instance in self.instances:
            # An unfinished instance may have more questions to ask.
            if instance.entry is not None:
                return self.generic
            if instance.suits(member, use):
                return instance
        context = self.scope.context
        if len(self.instances) == MAX_INSTANCES or context.extra_instances > _MAX_EXTRA_INSTANCES:
            return self.generic
        context.extra_instances += bool(self.instances)
        self.instances.append(Instance(self, self.variables))
        return self.instances[-1]


class Template(Value):
    """A let-bound function, as seen from outside its group."""

    __slots__ = ("_routes", "binding", "group", "ident")

    def __init__(self, group: Group, binding: tree.Binding) -> None:
        assert isinstance(binding.pattern, tree.PVar)
        self.group = group
        self.binding = binding
        self.ident: Ident = binding.pattern.ident
        self._routes: dict[Type, Route] | None = None

    @property
    def routes(self) -> dict[Type, Route]:
        if self._routes is None:
            self._routes = generic_variables(self.binding.expr.type, self.group.scope)
        return self._routes

    def get(self, use: Use) -> ir.Expr:
        return self.group.instance_for(self, use).enter(self, use)

    def call(self, use: Use, args: Sequence[ir.Expr]) -> ir.Expr:
        scope = self.group.scope
        if "wipes_caller" in self.binding.attributes and scope.in_library:
            return polls.between_wipes(self.get(use), args, use.scope)
        is_printf = scope.in_library and scope.name == printf.UNIT_NAME
        expanded = printf.expand_printf(self.ident.name, args, scope.context) if is_printf else None
        return expanded or super().call(use, args)

    def ask(self, question: Question, variable: Type, use: Use) -> Any:
        """The answer for what `variable` stands for at `use`."""
        route = self.routes.get(variable)
        bound = None if route is None else _follow(route, use)
        return question(*(bound or (variable, self.group.scope)))


class Instance:
    def __init__(self, group: Group, variables: set[Type]) -> None:
        self.group = group
        self.variables = variables
        self.answers: dict[tuple[Question, Type], Any] = {}
        self.lowered: dict[Template, ir.Expr] = {}
        self.entry: tuple[Template, Use] | None = None
        """The use that is being lowered for, which new questions are put to."""
        self.scope = group.scope
        if variables:
            self.scope = group.scope.child()
            self.scope.instance = self
            if group.recursive:
                self.scope.names = {each.ident: _Recursion(self, each) for each in group.members}

    def suits(self, member: Template, use: Use) -> bool:
        for (question, variable), answer in self.answers.items():
            if member.ask(question, variable, use) != answer:
                return False
        return True

    def answer(self, question: Question, variable: Type) -> Any:
        key = question, variable
        if key not in self.answers and self.entry is not None:
            member, use = self.entry
            self.answers[key] = member.ask(question, variable, use)
        return self.answers.get(key)

    def enter(self, member: Template, use: Use) -> ir.Expr:
        if member in self.lowered or not self.variables:
            return self.function(member)
        self.entry = member, use
        reference = self.function(member)
        self.entry = None
        if log := self.scope.context.log:
            self._report(member, use, log)
        return reference

    def function(self, member: Template) -> ir.Expr:
        if member not in self.lowered:
            name = self.scope.qualified(member.ident.name)
            place, binding = self.group.place, member.binding
            reference = self.lowered[member] = place.declare(name)
            assert isinstance(binding.expr, tree.Function)
            inside = self.scope.child(name)
            function = lower_function(binding.expr, inside, binding.attributes)
            if member.binding.is_tail_mod_cons and (
                body := calls_last(function.body, self._is_tail_mod_cons)
            ):
                function = replace(function, body=body)
            place.define(reference, function)
        return self.lowered[member]

    def _is_tail_mod_cons(self, callee: ir.Expr) -> bool:
        return any(
            [
                code is callee and each.binding.is_tail_mod_cons
                for each, code in self.lowered.items()
            ]
        )

    def _report(self, member: Template, use: Use, log: Callable[[str], None]) -> None:
        known = {str(answer) for answer in self.answers.values()} - {"unknown", "opaque", "other"}
        if known:
            log(
                f"{self.scope.name}.{member.ident.name} : {member.binding.expr.type!r}"
                f" at {use.type!r}, specialised for {', '.join(sorted(known))}"
            )


class _Recursion(Value):
    """A function, as seen from inside one instance of its own group."""

    __slots__ = ("instance", "member")

    def __init__(self, instance: Instance, member: Template) -> None:
        self.instance = instance
        self.member = member

    def get(self, use: Use) -> ir.Expr:
        instance = self.instance if self._is_monomorphic(use) else self.member.group.generic
        return instance.function(self.member)

    def _is_monomorphic(self, use: Use) -> bool:
        if use.type and types.resolve(use.type) is types.resolve(self.member.binding.expr.type):
            return True
        for variable, route in self.member.routes.items():
            bound = _follow(route, use)
            if bound is None or kinds.head(*bound).type is not variable:
                return False
        return True
