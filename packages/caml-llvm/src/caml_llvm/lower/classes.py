"""Classes, evaluated at compile time like functors. What is left of one is its constructor."""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code
from caml_llvm.lower.bindings import define_values
from caml_llvm.lower.blocks import Block, Functions
from caml_llvm.lower.functions import bind_parameter, curried
from caml_llvm.lower.objects import Blueprint, Code, Members
from caml_llvm.lower.scope import Scope, TypeName, Use, Value, rule, unsupported
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import ClassArrow, ClassType, class_signature
from caml_llvm.typer.definitions import class_decl


def _arity(type: ClassType) -> int:
    return 1 + _arity(type.result) if isinstance(type, ClassArrow) else 0


class _Class(Value):
    """As a value, a class is the function that makes its objects; from unit, if from nothing."""

    __slots__ = ("expr", "place", "reference", "scope")

    def __init__(self, expr: tree.ClassExpr, scope: Scope, place: Functions) -> None:
        self.expr = expr
        self.scope = scope
        self.place = place
        self.reference: ir.Var | ir.FunctionRef | None = None

    def get(self, use: Use) -> Expr:
        if self.reference is None:
            self.reference = self.place.declare(self.scope.name)
            self.place.define(self.reference, _constructor(self.expr, self.scope.child()))
        return self.reference


def _constructor(expr: tree.ClassExpr, scope: Scope) -> ir.Lambda:
    block, params = Block(), []
    while isinstance(expr, tree.ClassFunction):
        params.append(ir.Var("argument"))
        bind_parameter(expr.param, params[-1], scope, block, expr.span)
        expr = expr.body
    rest = [ir.Var("argument") for _ in range(_arity(expr.type))]
    if params and rest and isinstance(expr, tree.ClassLet):
        # This `let` runs as soon as the parameters before it have been given.
        inner = _constructor(_run_leading_lets(expr, scope, block), scope)
        return curried(scope.name, params, block.around(inner))
    body = block.around(_instantiate(expr, scope, [*rest]))
    return curried(scope.name, params + rest or [ir.Var("unit")], body)


def _instantiate(expr: tree.ClassExpr, scope: Scope, args: list[Expr]) -> Expr:
    block, blueprint = Block(), Blueprint(scope.context)
    members = Members(blueprint)
    _flatten(expr, scope, args, members, block)
    return block.around(blueprint.instantiate(members, block))


def _flatten(
    expr: tree.ClassExpr, scope: Scope, args: list[Expr], members: Members, block: Block
) -> None:
    """Add to `members` all that the class defines, given these arguments."""
    if isinstance(expr, tree.ClassStructure):
        for field in expr.fields:
            _add_field(field, expr, scope, members, block)
    elif isinstance(expr, tree.ClassPath):
        parent = scope.find(expr.path)
        if not isinstance(parent, _Class):
            raise unsupported(
                "a class from a first-class module, or from a recursive module that is still being"
                " defined, can be instantiated but not inherited",
                expr.span,
            )
        visible = members.restricted(class_signature(expr.type))
        _flatten(parent.expr, parent.scope.child(), args, visible, block)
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
    if isinstance(field, tree.Inherit):
        _flatten(field.parent, scope, [], members, block)
        for ident in field.variables:
            scope.names[ident] = members.variable(ident.name)
        if field.ancestor is not None:
            inherited = class_signature(field.parent.type).methods
            scope.names[field.ancestor] = {name: members.method(name).code for name in inherited}
    elif isinstance(field, tree.InstanceVariable):
        index = scope.names[field.ident] = members.variable(field.ident.name)
        if field.value is not None:
            members.blueprint.values[index] = block.let(field.ident.name, scope.lower(field.value))
    elif isinstance(field, tree.Initializer):
        initializer = Code("initializer", field.body, of.self, scope, members)
        members.blueprint.initializers.append(initializer)
    elif field.body is not None:
        members.method(field.name).code = Code(field.name, field.body, of.self, scope, members)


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
    return constructor if _arity(class_decl(expr.path).type) else code.apply(constructor, [ir.UNIT])


@rule(tree.Object)
def _object(expr: tree.Object, scope: Scope) -> Expr:
    return _instantiate(expr.body, scope.child(scope.qualified("object")), [])
