"""Modules, evaluated at compile time: a functor's body is lowered anew for each application.

A signature changes nothing here, since components are found by name.
"""

from __future__ import annotations

from typing import Any

from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block, Mode
from caml_llvm.lower.packages import pack, unpack
from caml_llvm.lower.scope import Known, Module, Scope, TypeName, rule
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import Signature
from caml_llvm.typer.paths import Kind
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError

MAX_EXPANDED_ITEMS = 200_000
"""Each functor in a chain may apply the one before it twice."""
_FIRST_EXTENSION_ID = 1 << 60
"""Far above the ids that are given out at run time."""


class _Structure(Module):
    def __init__(self, exports: Signature, scope: Scope) -> None:
        super().__init__()
        self.exports = exports
        self.scope = scope

    def member(self, kind: Kind, name: str) -> Any:
        ident = self.exports.index.get((kind, name))
        return ident and self.scope.names.get(ident)


class _Functor(Module):
    def __init__(self, expr: tree.Functor, scope: Scope, name: str) -> None:
        super().__init__()
        self.expr = expr
        self.scope = scope
        self.name = name

    def apply(self, argument: Module | None, block: Block) -> Module:
        param, inside = self.expr.param, self.scope.child()
        if param is not None:
            inside.names[param] = argument
        name = f"{self.name}({param.name})" if self.name and param and param.name != "_" else ""
        return inside.evaluate(self.expr.body, block, name)


@rule(tree.Structure)
def _structure(expr: tree.Structure, scope: Scope, block: Block, name: str) -> Module:
    inside = scope.child()
    inside.module = name
    for item in expr.items:
        inside.define(item, block)
    return _Structure(expr.exports, inside)


@rule(tree.ModulePath)
def _path(expr: tree.ModulePath, scope: Scope, block: Block, name: str) -> Module:
    module: Module = scope.find(expr.path)
    return module


@rule(tree.Functor)
def _functor(expr: tree.Functor, scope: Scope, block: Block, name: str) -> Module:
    return _Functor(expr, scope, name)


@rule(tree.ModuleApply)
def _apply(expr: tree.ModuleApply, scope: Scope, block: Block, name: str) -> Module:
    argument = scope.evaluate(expr.argument, block) if expr.argument else None
    functor = scope.evaluate(expr.functor, block)
    result = functor.apply(argument, block)
    scope.context.expanded_items += 1 + (
        len(result.exports.items) if type(result) is _Structure else 0
    )
    if scope.context.expanded_items > MAX_EXPANDED_ITEMS:
        message = f"functor applications expand to more than {MAX_EXPANDED_ITEMS:,} definitions"
        raise DiagnosticError(Diagnostic.error("too-large", message, expr.span))
    if argument is not None:
        functor.results.setdefault(argument, result)
    return result


@rule(tree.ModuleConstraint)
def _constraint(expr: tree.ModuleConstraint, scope: Scope, block: Block, name: str) -> Module:
    return scope.evaluate(expr.body, block, name)


@rule(tree.Unpack)
def _unpack(expr: tree.Unpack, scope: Scope, block: Block, name: str) -> Module:
    return unpack(block.define("module", scope.lower(expr.expr)), expr.type, scope)


@rule(tree.Pack)
def _pack(expr: tree.Pack, scope: Scope) -> ir.Expr:
    block = Block()
    return block.around(pack(scope.evaluate(expr.module, block), expr.module.type, scope))


@rule(tree.Module)
def _module(item: tree.Module, scope: Scope, block: Block) -> None:
    inside = scope.child(scope.qualified(item.ident.name))
    scope.names[item.ident] = inside.evaluate(item.expr, block, scope.item_path(item.ident.name))


@rule(tree.Include)
def _include(item: tree.Include, scope: Scope, block: Block) -> None:
    name = scope.module if item.is_open and scope.is_global_structure else None
    module = scope.evaluate(item.module, block, name or "")
    for ident in item.idents:
        scope.names[ident] = module.member(ident.kind, ident.name)


@rule(tree.Declarations)
def _declarations(item: tree.Declarations, scope: Scope, block: Block) -> None:
    for ident in item.idents:
        scope.names[ident] = TypeName(ident, scope)


@rule(tree.Extension)
def _extension(item: tree.Extension, scope: Scope, block: Block) -> None:
    if item.rebinds is not None:
        scope.names[item.ident] = scope.find(item.rebinds)
        return
    name = scope.item_path(item.ident.name) or item.ident.name
    identity: ir.Expr
    if block.mode is Mode.LOCAL:
        identity = ir.Alloc(layout.OBJECT_TAG, (code.text(name), code.prim("fresh_id")), True)
    else:
        scope.context.extensions += 1
        identity = ir.Extension(name, _FIRST_EXTENSION_ID + scope.context.extensions)
        if not scope.in_library and scope.is_global_structure:
            scope.context.exceptions[item.ident] = identity
    scope.names[item.ident] = Known(block.define(item.ident.name, identity))
