"""Recursive modules.

A module is *safe* if all its values are functions or suspensions, and then it can be used before
it exists, through stand-ins that raise `Undefined_recursive_module` until it does. The unsafe
ones are evaluated first, each after those that it mentions. At top level, whatever is lowered
after a module is complete refers to it directly, which is nearly every function body.
"""

from __future__ import annotations

from typing import Any

from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block, Mode
from caml_llvm.lower.scope import Known, Module, Scope, Use, rule
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import ModuleType, Signature
from caml_llvm.typer.definitions import module_type, scrape
from caml_llvm.typer.module_order import evaluation_order, is_suspension
from caml_llvm.typer.paths import Ident, Kind
from compilerkit_core.source import Span


class _Future(Module):
    """A safe module. `before` holds the stand-ins, and `after` points them at the real values."""

    def __init__(self, type: ModuleType, scope: Scope, before: Block, span: Span) -> None:
        super().__init__()
        signature = scrape(type)
        assert isinstance(signature, Signature)
        self.signature = signature
        self.scope = scope
        self.before = before
        self.span = span
        self.actual: Module | None = None
        self.after = before
        self.stand_ins: dict[Ident, Any] = {}
        self.cells: dict[Ident, ir.Expr] = {}

    def member(self, kind: Kind, name: str) -> Any:
        item = self.signature.index.get((kind, name))
        # Inside a function, a definition is out of reach of the ones that come before it.
        is_local = self.before.mode is Mode.LOCAL and kind in ("value", "class", "module")
        if self.actual is not None and not is_local:
            return self.actual.member(kind, name)
        if item is None or kind not in ("value", "class", "module"):
            return None
        if item not in self.stand_ins:
            self.stand_ins[item] = self._stand_in(item)
            self._connect(item)
        return self.stand_ins[item]

    def _stand_in(self, item: Ident) -> _Future | Known:
        if item.kind == "module":
            return _Future(module_type(item), self.scope, self.before, self.span)
        name, argument = f"{self.scope.name}.{item.name}", ir.Var("argument")
        failure = code.raise_at("Undefined_recursive_module", self.span)
        undefined: ir.Expr = ir.Lambda(name, (ir.Var("argument"),), failure)
        if is_suspension(item):
            undefined = ir.Alloc(layout.LAZY_TAG, (undefined,), True)
        cell = self.cells[item] = self.before.define("cell", ir.Alloc(0, (undefined,), True))
        current = ir.Field(cell, 0, mutable=True)
        value: ir.Expr
        if is_suspension(item):
            force = self.scope.context.call_library("CamlinternalLazy.force", current)
            value = ir.Alloc(layout.LAZY_TAG, (ir.Lambda(name, (argument,), force),), True)
        else:
            value = ir.Lambda(name, (argument,), ir.Apply(current, (argument,)))
        return Known(self.before.define(item.name, value))

    def _connect(self, item: Ident) -> None:
        if self.actual is None:
            return
        actual = self.actual.member(item.kind, item.name)
        if item.kind == "module":
            self.stand_ins[item].complete(actual, self.after)
        elif actual is not self.stand_ins[item]:
            self.after.run(ir.SetField(self.cells[item], 0, actual.get(Use(None, self.scope))))

    def complete(self, actual: Module, after: Block) -> None:
        last: Module | None = actual
        while isinstance(last, _Future) and last is not self:
            last = last.actual
        # `module rec M : S = M` never gets any values.
        if last is not self:
            self.actual, self.after = actual, after
            for item in list(self.stand_ins):
                self._connect(item)


@rule(tree.RecursiveModules)
def _recursive_modules(item: tree.RecursiveModules, scope: Scope, block: Block) -> None:
    unsafe, safe = evaluation_order(item.modules)
    block = block.reserve(Mode.LOCAL if block.mode is Mode.LOCAL else Mode.RECURSIVE)
    before, inside = block.reserve(), scope.child()
    for module in safe:
        assert isinstance(module.expr, tree.ModuleConstraint)
        inside.names[module.ident] = _Future(module.expr.type, scope, before, module.expr.body.span)
    for module in (*unsafe, *safe):
        actual = inside.evaluate(module.expr, block, scope.module + module.ident.name)
        scope.names[module.ident] = actual
        if future := inside.names.get(module.ident):
            future.complete(actual, block.reserve())
