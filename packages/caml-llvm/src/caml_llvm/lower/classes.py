"""Classes, evaluated at compile time like functors. What is left of one is its constructor."""

from __future__ import annotations

from functools import partial

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code
from caml_llvm.lower.bindings import define_values
from caml_llvm.lower.blocks import Block, Functions
from caml_llvm.lower.extenders import call_extender, class_arity, make_extender
from caml_llvm.lower.functions import bind_parameter, curried
from caml_llvm.lower.late_objects import LateBlueprint
from caml_llvm.lower.objects import Blueprint, Code, Members
from caml_llvm.lower.scope import Scope, TypeName, Use, Value, rule
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import class_signature
from caml_llvm.typer.definitions import class_decl

_MOST_NESTED = 3
"""Through a recursive module, a class's method can make an object that inherits that class."""


class _Class(Value):
    """As a value, a class is the function that makes its objects; from unit, if from nothing."""

    __slots__ = ("expansions", "expr", "extender", "place", "reference", "scope")

    def __init__(self, expr: tree.ClassExpr, scope: Scope, place: Functions) -> None:
        self.expr = expr
        self.scope = scope
        self.place = place
        self.reference: ir.Var | ir.FunctionRef | None = None
        self.extender: ir.Var | ir.FunctionRef | None = None
        self.expansions = 0
        """The unfinished blueprints that it is a part of."""

    def get(self, use: Use) -> Expr:
        if self.reference is None:
            self.reference = self.place.declare(self.scope.name)
            self.place.define(self.reference, _constructor(self.expr, self.scope.child()))
        return self.reference

    def extend(self, args: list[Expr], members: Members, block: Block) -> None:
        if not isinstance(members.blueprint, LateBlueprint):
            _flatten(self.expr, self.scope.child(), args, members, block)
            return
        if self.extender is None:
            self.extender = self.place.declare(self.scope.name + ".(inherit)")
            body = partial(_flatten, self.expr, self.scope.child())
            self.place.define(self.extender, make_extender(body, self.expr.type, self.scope))
        call_extender(self.extender, self.expr.type, args, members, block)


def _constructor(expr: tree.ClassExpr, scope: Scope) -> ir.Lambda:
    block, params = Block(), []
    while isinstance(expr, tree.ClassFunction):
        params.append(ir.Var("argument"))
        bind_parameter(expr.param, params[-1], scope, block, expr.span)
        expr = expr.body
    rest = [ir.Var("argument") for _ in range(class_arity(expr.type))]
    if params and rest and isinstance(expr, tree.ClassLet):
        # This `let` runs as soon as the parameters before it have been given.
        inner = _constructor(_run_leading_lets(expr, scope, block), scope)
        return curried(scope.name, params, block.around(inner))
    body = block.around(_instantiate(expr, scope, [*rest]))
    return curried(scope.name, params + rest or [ir.Var("unit")], body)


def _instantiate(expr: tree.ClassExpr, scope: Scope, args: list[Expr]) -> Expr:
    block, ancestors = Block(), _ancestors(expr, scope, ())
    context = scope.context
    blueprint = LateBlueprint(context, block) if ancestors is None else Blueprint(context)
    members = Members(blueprint)
    for each in ancestors or ():
        each.expansions += 1
    _flatten(expr, scope, args, members, block)
    created = blueprint.instantiate(members, block)
    for each in ancestors or ():
        each.expansions -= 1
    return block.around(created)


def _ancestors(expr: tree.ClassExpr, scope: Scope, heirs: tuple[_Class, ...]) -> set[_Class] | None:
    """None if they can't all be flattened at compile time."""
    found: set[_Class] = set()
    pending = [expr]
    for part in pending:
        if isinstance(part, tree.ClassStructure):
            pending += [field.parent for field in part.fields if isinstance(field, tree.Inherit)]
        elif isinstance(part, tree.ClassApply):
            pending.append(part.callee)
        elif isinstance(part, tree.ClassFunction | tree.ClassLet | tree.ClassConstraint):
            pending.append(part.body)
        else:
            assert isinstance(part, tree.ClassPath)
            parent = scope.find(part.path)
            if not isinstance(parent, _Class):
                return None
            if parent in heirs or parent.expansions == _MOST_NESTED:
                return None
            if (above := _ancestors(parent.expr, parent.scope, (*heirs, parent))) is None:
                return None
            found |= {parent, *above}
    return found


def _flatten(
    expr: tree.ClassExpr, scope: Scope, args: list[Expr], members: Members, block: Block
) -> None:
    """Add to `members` all that the class defines, given these arguments."""
    if isinstance(expr, tree.ClassStructure):
        for field in expr.fields:
            _add_field(field, expr, scope, members, block)
    elif isinstance(expr, tree.ClassPath):
        scope.find(expr.path).extend(args, members.restricted(class_signature(expr.type)), block)
    elif isinstance(expr, tree.ClassFunction):
        bind_parameter(expr.param, args[0], scope, block, expr.span)
        _flatten(expr.body, scope, args[1:], members, block)
    elif isinstance(expr, tree.ClassApply):
        given = [block.let("argument", scope.lower(a)) if a else None for a in expr.args[::-1]]
        rest = iter(args)
        merged = [arg or next(rest) for arg in reversed(given)]
        _flatten(expr.callee, scope, [*merged, *rest], members, block)
    elif isinstance(expr, tree.ClassLet):
        define_values(expr.recursive, expr.bindings, scope, block)
        _flatten(expr.body, scope, args, members, block)
    else:
        assert isinstance(expr, tree.ClassConstraint)
        _flatten(expr.body, scope, args, members.restricted(class_signature(expr.type)), block)


def _add_field(
    field: tree.ClassField, of: tree.ClassStructure, scope: Scope, members: Members, block: Block
) -> None:
    blueprint = members.blueprint
    if isinstance(field, tree.Inherit):
        _flatten(field.parent, scope, [], members, block)
        for ident in field.variables:
            scope.names[ident] = members.variable(ident.name)
        if field.ancestor is not None:
            inherited = class_signature(field.parent.type).methods
            scope.names[field.ancestor] = {
                name: blueprint.inherited(members.method(name), block) for name in inherited
            }
    elif isinstance(field, tree.InstanceVariable):
        position = scope.names[field.ident] = members.variable(field.ident.name)
        if field.value is not None:
            value = block.let(field.ident.name, scope.lower(field.value))
            blueprint.set_variable(position, value, block)
    elif isinstance(field, tree.Initializer):
        initializer = Code("initializer", field.body, of.self, scope, members)
        blueprint.add_initializer(initializer, block)
    elif field.body is not None:
        method = Code(field.name, field.body, of.self, scope, members)
        blueprint.define(members.method(field.name), method, block)


@rule(tree.Classes)
def _classes(item: tree.Classes, scope: Scope, block: Block) -> None:
    for ident in item.types:
        scope.names[ident] = TypeName(ident, scope)
    bodies = []
    for definition in item.classes:
        inside = scope.child(scope.qualified(definition.ident.name))
        bodies.append((definition.ident, _run_leading_lets(definition.expr, inside, block), inside))
    place = block.functions(scope.context.functions, recursive=True)
    for ident, expr, inside in bodies:
        scope.names[ident] = _Class(expr, inside, place)


def _run_leading_lets(expr: tree.ClassExpr, scope: Scope, block: Block) -> tree.ClassExpr:
    """A `let` before all parameters runs once, and not for each object."""
    while isinstance(expr, tree.ClassLet):
        define_values(expr.recursive, expr.bindings, scope, block)
        expr = expr.body
    return expr


@rule(tree.New)
def _new(expr: tree.New, scope: Scope) -> Expr:
    constructor: Expr = scope.find(expr.path).get(Use(None, scope))
    takes_arguments = class_arity(class_decl(expr.path).type) > 0
    return constructor if takes_arguments else code.apply(constructor, [ir.UNIT])


@rule(tree.Object)
def _object(expr: tree.Object, scope: Scope) -> Expr:
    return _instantiate(expr.body, scope.child(scope.qualified("object")), [])
