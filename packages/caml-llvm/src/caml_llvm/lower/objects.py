"""Objects at run time.

An object is a block of its class's number, its id, its instance variables, and whatever local
values its methods mention; so methods are closed functions. The whole program is known, and so
there are no method tables: a call switches on the class's number, among direct calls.

Inheritance is flattened anew for each class that is instantiated (see `classes`). So a method
knows the exact class of `self`: its variables are at fixed positions, and its calls are direct.
`late_objects` has the exception.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import BINDERS, map_parts, subexpressions
from caml_llvm.lower import code, kinds
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.dispatch import Cases, switch
from caml_llvm.lower.functions import lower_function
from caml_llvm.lower.scope import Context, Known, Scope, rule
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import ClassSignature
from caml_llvm.typer.paths import Ident

_CLASS, _ID, _FIRST_VARIABLE = range(3)

Position = int | Expr
"""Of an instance variable: an index into a blueprint's values, or the code for a field's index."""


class Method(Protocol):
    def function(self) -> Expr:
        """Takes the object first."""


class Blueprint:
    """One object's fields and code, as its class is being flattened."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.values: list[Expr] = []
        self.initializers: list[Code] = []
        self.functions: list[ir.Function] = []

    def new_variable(self) -> Position:
        self.values.append(ir.UNIT)
        return len(self.values) - 1

    def set_variable(self, position: Position, value: Expr, block: Block) -> None:
        assert isinstance(position, int)
        self.values[position] = value

    def define(self, slot: MethodSlot, method: Code, block: Block) -> None:
        slot.code = method

    def add_initializer(self, initializer: Code, block: Block) -> None:
        self.initializers.append(initializer)

    def inherited(self, slot: MethodSlot, block: Block) -> Method | None:
        """What the slot holds now, whatever overrides it later."""
        return slot.code

    def new_class(self, methods: Mapping[str, Expr]) -> ir.Int:
        number = self.context.classes
        self.context.classes += 1
        for name, method in methods.items():
            self.context.methods.setdefault(name, []).append((number, method))
        return ir.Int(number)

    def instantiate(self, members: Members, block: Block) -> Expr:
        public = {name: slot.code for name, slot in members.methods.items() if slot.code}
        number = self.new_class({name: method.function() for name, method in public.items()})
        initializers = [each.function() for each in self.initializers]
        positions: dict[ir.Var, int] = {}
        for function in self.functions:
            self._close(function, positions)
        fields = (number, code.prim("fresh_id"), *self.values)
        created = block.let("object", ir.Alloc(layout.OBJECT_TAG, fields, True))
        for initializer in initializers:
            block.run(ir.Apply(initializer, (created,)))
        return created

    def _close(self, function: ir.Function, positions: dict[ir.Var, int]) -> None:
        """Make the function read its free variables from the object."""
        parts = subexpressions(function.body)
        bound = set(function.params)
        for part in parts:
            bound.update(BINDERS[type(part)](part) if type(part) in BINDERS else ())
        free = [part for part in parts if isinstance(part, ir.Var) and part not in bound]
        for variable in free:
            if variable not in positions:
                positions[variable] = _FIRST_VARIABLE + len(self.values)
                self.values.append(variable)

        def rewrite(expr: Expr) -> Expr:
            if isinstance(expr, ir.Var) and expr not in bound:
                return ir.Field(function.params[0], positions[expr], expr.type)
            return map_parts(expr, rewrite)

        if free:
            function.body = rewrite(function.body)


class Code:
    """The body of a method or an initializer, which is lowered when first needed."""

    def __init__(self, name: str, body: tree.Expr, self_name: Ident, scope: Scope, of: Members):
        self.name = f"{scope.name}#{name}"
        self.body = body
        self.self_name = self_name
        self.scope = scope
        self.members = of
        self.reference: ir.FunctionRef | None = None

    def lower(self) -> ir.Lambda:
        scope, receiver = self.scope.child(self.name), ir.Var("self")
        scope.names[self.self_name] = _Self(receiver, self.members)
        return lower_function(self.body, scope, first=[receiver])

    def function(self) -> ir.FunctionRef:
        if self.reference is None:
            function = ir.Function(self.name, (), ir.UNIT)
            self.reference = ir.FunctionRef(function)
            self.scope.context.functions.append(function)
            self.members.blueprint.functions.append(function)
            lowered = self.lower()
            function.params, function.body = lowered.params, lowered.body
            function.results = (lowered.result,)
        return self.reference


class MethodSlot:
    """Holds the latest definition of a method, which is what overriding replaces."""

    code: Method | None = None


class Members:
    """What the names of methods and variables mean in one part of a class.

    Below a constraint, those that `visible` leaves out are not the ones of the class `outside`.
    """

    def __init__(
        self, blueprint: Blueprint, outside: tuple[Members, ClassSignature] | None = None
    ) -> None:
        self.blueprint = blueprint
        self.outside = outside
        self.methods: dict[str, MethodSlot] = {}
        self.variables: dict[str, Position] = {}

    def restricted(self, visible: ClassSignature) -> Members:
        return Members(self.blueprint, (self, visible))

    def method(self, name: str) -> MethodSlot:
        if self.outside is not None and name in self.outside[1].methods:
            return self.outside[0].method(name)
        return self.methods.setdefault(name, MethodSlot())

    def variable(self, name: str) -> Position:
        if self.outside is not None and name in self.outside[1].variables:
            return self.outside[0].variable(name)
        if name not in self.variables:
            self.variables[name] = self.blueprint.new_variable()
        return self.variables[name]


class _Self(Known):
    __slots__ = ("members",)

    def __init__(self, receiver: ir.Var, members: Members) -> None:
        super().__init__(receiver)
        self.members = members


def send(expr: tree.Send, scope: Scope, args: Sequence[Expr] = ()) -> Expr:
    """A method call, together with any arguments that it is applied to."""
    known = scope.find(expr.receiver.path) if isinstance(expr.receiver, tree.Variable) else None
    if isinstance(known, _Self) and (method := known.members.method(expr.method).code):
        return ir.Apply(method.function(), (known.code, *args))
    dispatchers = scope.context.dispatchers
    key = expr.method, len(args)
    if key not in dispatchers:
        params = ir.Var("self"), *[ir.Var("argument") for _ in args]
        dispatchers[key] = ir.Function("#" + expr.method, params, ir.UNIT)
        scope.context.functions.append(dispatchers[key])
    receiver = scope.lower(expr.receiver)
    return code.with_atoms([receiver], lambda atom: ir.Call(dispatchers[key], (atom, *args)))


def write_dispatchers(context: Context) -> None:
    """The last step of lowering, when all the classes are known."""
    for (name, _), function in context.dispatchers.items():
        methods = context.methods.get(name, [])
        cases: Cases = [([number], ir.Apply(method, function.params)) for number, method in methods]
        function.body = switch(ir.Field(function.params[0], _CLASS, ir.Type.INT), cases, None)


@rule(tree.SendSuper)
def _send_super(expr: tree.SendSuper, scope: Scope) -> Expr:
    inherited: Method = scope.find(expr.ancestor)[expr.method]
    return ir.Apply(inherited.function(), (scope.find(expr.self).code,))


@rule(tree.GetVariable)
def _get_variable(expr: tree.GetVariable, scope: Scope) -> Expr:
    receiver, position = scope.find(expr.self).code, scope.find(expr.variable)
    if not isinstance(position, int):
        return code.prim("obj_field", receiver, position)
    return ir.Field(receiver, _FIRST_VARIABLE + position, kinds.held_as(expr.type, scope), True)


def _store(target: Expr, variable: Ident, value: tree.Expr, scope: Scope) -> Expr:
    position, stored = scope.find(variable), scope.lower(value)
    if not isinstance(position, int):
        return code.prim("obj_set_field", target, position, stored)
    kind = kinds.stored_as(value.type, scope)
    return ir.SetField(target, _FIRST_VARIABLE + position, stored, kind)


@rule(tree.SetVariable)
def _set_variable(expr: tree.SetVariable, scope: Scope) -> Expr:
    return _store(scope.find(expr.self).code, expr.variable, expr.value, scope)


@rule(tree.Override)
def _override(expr: tree.Override, scope: Scope) -> Expr:
    block = Block()
    copy = block.let("copy", code.prim("obj_dup", scope.find(expr.self).code))
    block.run(ir.SetField(copy, _ID, code.prim("fresh_id"), ir.Type.INT))
    for variable, value in expr.values:
        block.run(_store(copy, variable, value, scope))
    return block.around(copy)
