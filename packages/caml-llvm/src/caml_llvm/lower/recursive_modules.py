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
from caml_llvm.lower.extenders import PackedClass, pack_class
from caml_llvm.lower.locations import raise_at
from caml_llvm.lower.scope import Known, Module, Scope, Use, Value, rule
from caml_llvm.typer import tree
from caml_llvm.typer.declarations import ModuleType, Signature
from caml_llvm.typer.definitions import class_decl, module_type, scrape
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

    def _stand_in(self, item: Ident) -> _Future | Value:
        if item.kind == "module":
            return _Future(module_type(item), self.scope, self.before, self.span)
        # The cell holds the current value, and the stand-in, which is the first such value.
        cell = self.before.define("cell", code.prim("obj_block", ir.Int(0), ir.Int(2)))
        self.cells[item] = cell
        current, argument = ir.Field(cell, 0, mutable=True), ir.Var("argument")
        is_lazy = is_suspension(item)
        call = self.scope.context.call_library
        forward = (
            call("CamlinternalLazy.force", current) if is_lazy else code.apply(current, [argument])
        )
        is_undefined = code.prim("eq", current, ir.Field(cell, 1, mutable=True))
        body = ir.If(is_undefined, raise_at("Undefined_recursive_module", self.span), forward)
        function = ir.Lambda(f"{self.scope.name}.{item.name}", (argument,), body)
        stand_in = ir.Alloc(layout.LAZY_TAG, (function,), True) if is_lazy else function
        self.before.run(ir.SetField(cell, 0, stand_in))
        self.before.run(ir.SetField(cell, 1, current))
        if item.kind == "class":
            return PackedClass(current, class_decl(item).type)
        return Known(current)

    def _connect(self, item: Ident) -> None:
        if self.actual is None:
            return
        actual = self.actual.member(item.kind, item.name)
        if item.kind == "module":
            self.stand_ins[item].complete(actual, self.after)
        elif actual is not self.stand_ins[item]:
            if item.kind == "class":
                value = pack_class(actual, class_decl(item).type, self.scope)
            else:
                value = actual.get(Use(None, self.scope))
            self.after.run(ir.SetField(self.cells[item], 0, value))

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
        named = inside.child(scope.qualified(module.ident.name))
        actual = named.evaluate(module.expr, block, scope.item_path(module.ident.name))
        scope.names[module.ident] = actual
        if future := inside.names.get(module.ident):
            future.complete(actual, block.reserve())
