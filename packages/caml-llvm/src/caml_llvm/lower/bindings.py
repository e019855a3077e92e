"""`let`, in expressions and in structures."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.lower.blocks import Block, Mode
from caml_llvm.lower.instances import Group, generic_variables
from caml_llvm.lower.kinds import held_as
from caml_llvm.lower.matching import destructure
from caml_llvm.lower.polls import discarded
from caml_llvm.lower.recursive_values import define_recursive_values
from caml_llvm.lower.scope import Scope, Use, Value, rule
from caml_llvm.typer import tree


class Alias(Value):
    """`let compare = compare` is specialised, or inlined, wherever the original would be."""

    __slots__ = ("_found", "original", "scope")

    def __init__(self, original: tree.Variable, scope: Scope) -> None:
        self.original = original
        self.scope = scope
        self._found: tuple[Value, Use, bool] | None = None

    def _follow(self) -> tuple[Value, Use, bool]:
        """The end of a chain of aliases, its use here, and whether that use is polymorphic."""
        if self._found is None:
            original, scope = self.original, self.scope
            target = scope.find(original.path)
            is_polymorphic = True
            if isinstance(target, Alias):
                self._found = target, _, is_polymorphic = target._follow()
            if self._found is None or is_polymorphic:
                is_polymorphic = bool(generic_variables(original.type, scope))
                self._found = target, Use(original.type, scope, original.span), is_polymorphic
        return self._found

    def _target(self, use: Use) -> tuple[Value, Use]:
        target, own, is_polymorphic = self._follow()
        if is_polymorphic and use.type is not None:
            return target, Use(use.type, use.scope, own.span)
        return target, own

    def get(self, use: Use) -> ir.Expr:
        target, use = self._target(use)
        return target.get(use)

    def call(self, use: Use, args: Sequence[ir.Expr]) -> ir.Expr:
        target, use = self._target(use)
        return target.call(use, args)


class Deferred(Value):
    """A top-level value that is computed only if the program uses it."""

    __slots__ = ("code", "expr", "name", "place", "scope")

    def __init__(self, name: str, expr: tree.Expr, scope: Scope, place: Block) -> None:
        self.name = name
        self.expr = expr
        self.scope = scope
        self.place = place
        self.code: ir.Expr | None = None

    def get(self, use: Use) -> ir.Expr:
        if self.code is None:
            name = self.scope.qualified(self.name)
            value = self.scope.child(name).lower(self.expr)
            self.code = self.place.define(name, value, held_as(self.expr.type, self.scope))
        return self.code


def _has_no_effects(expr: tree.Expr) -> bool:
    pending: list[tree.Expr | None] = [expr]
    for part in pending:
        if isinstance(part, tree.Construct):
            pending += part.args
        elif isinstance(part, tree.Tuple | tree.Array):
            pending += part.items
        elif isinstance(part, tree.Variant):
            pending.append(part.arg)
        elif isinstance(part, tree.Record) and part.base is None:
            pending += [value for _, value in part.fields]
        elif not isinstance(
            part, tree.Constant | tree.Format | tree.Variable | tree.Function | tree.Lazy | None
        ):
            return False
    return True


def _ends_in_function(expr: tree.Expr) -> bool:
    while isinstance(expr, tree.Let):
        expr = expr.body
    return isinstance(expr, tree.Function)


def define_values(
    recursive: bool, bindings: Sequence[tree.Binding], scope: Scope, block: Block
) -> None:
    if not recursive:
        for binding in bindings:
            _define(binding, scope, block)
    elif all([isinstance(binding.expr, tree.Function) for binding in bindings]):
        Group(bindings, True, scope, block)
    else:
        define_recursive_values(bindings, scope, block)


def _define(binding: tree.Binding, scope: Scope, block: Block) -> None:
    pattern, expr, mode = binding.pattern, binding.expr, block.mode
    if isinstance(pattern, tree.PAny):
        block.run(discarded(scope.lower(expr), scope))
    elif not isinstance(pattern, tree.PVar):
        destructure(pattern, scope.lower(expr), scope, block, pattern.span)
    elif isinstance(expr, tree.Function):
        Group([binding], False, scope, block)
    elif isinstance(expr, tree.Variable) and mode is not Mode.RECURSIVE:
        scope.names[pattern.ident] = Alias(expr, scope)
    elif mode is Mode.LIBRARY or (mode is Mode.TOP and _has_no_effects(expr)):
        scope.names[pattern.ident] = Deferred(pattern.ident.name, expr, scope, block.reserve())
    elif mode is Mode.TOP and isinstance(expr, tree.Let) and _ends_in_function(expr):
        # With its private state in globals, the function needs no closure.
        define_values(expr.recursive, expr.bindings, scope, block)
        _define(tree.Binding(pattern, expr.body, binding.attributes), scope, block)
    else:
        is_local = scope.module is None
        inside = scope if is_local else scope.child(scope.qualified(pattern.ident.name))
        destructure(pattern, inside.lower(expr), scope, block, pattern.span)


@rule(tree.Values)
def _values(item: tree.Values, scope: Scope, block: Block) -> None:
    define_values(item.recursive, item.bindings, scope, block)


@rule(tree.Evaluate)
def _evaluate(item: tree.Evaluate, scope: Scope, block: Block) -> None:
    block.run(scope.lower(item.expr))


@rule(tree.Let)
@rule(tree.LetItem)
@rule(tree.Sequence)
def _statements(expr: tree.Expr, scope: Scope) -> ir.Expr:
    block = Block()
    scope = scope if scope.module is None else scope.child()
    while True:
        if isinstance(expr, tree.Let):
            define_values(expr.recursive, expr.bindings, scope, block)
            expr = expr.body
        elif isinstance(expr, tree.Sequence):
            block.run(scope.lower(expr.first))
            expr = expr.second
        elif isinstance(expr, tree.LetItem):
            scope.define(expr.item, block)
            expr = expr.body
        else:
            return block.around(scope.lower(expr))
