"""Modules at run time, which only first-class modules need.

A structure is a block of its values, extension constructors, modules and classes, in the order
of its signature. A functor is a function between such blocks.
"""

from __future__ import annotations

from typing import Any

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.scope import Known, Module, Scope, TypeName, Use, unsupported
from caml_llvm.typer.declarations import FunctorType, ModuleType, NamedType, Signature
from caml_llvm.typer.definitions import Scraped, class_decl, module_type, scrape, value_decl
from caml_llvm.typer.paths import Ident, Kind, roots
from compilerkit_core.source import NO_SPAN

_AT_RUN_TIME = ("value", "extension", "module", "class")


def concrete(type: ModuleType, scope: Scope) -> tuple[Scraped, Scope]:
    """A module type, seen through any abstraction that is known statically."""
    found = scrape(type)
    while isinstance(found, NamedType):
        named: TypeName | None = scope.find(found.path)
        if named is None or named.ident is found.path:
            break
        found, scope = scrape(NamedType(named.ident)), named.scope
    return found, scope


def components(signature: Signature) -> list[Ident]:
    return [item for item in signature.items if item.kind in _AT_RUN_TIME]


class _Unpacked(Module):
    def __init__(self, value: ir.Expr, type: Scraped, scope: Scope) -> None:
        super().__init__()
        self.value = value
        self.type = type
        self.scope = scope
        items = components(type) if isinstance(type, Signature) else []
        self.positions = {(item.kind, item.name): (i, item) for i, item in enumerate(items)}

    def member(self, kind: Kind, name: str) -> Any:
        if (kind, name) not in self.positions:
            return None
        position, item = self.positions[kind, name]
        value = ir.Field(self.value, position)
        if kind == "class":
            # Classes hold patterns, which may unpack modules, so this import must wait.
            from caml_llvm.lower.extenders import PackedClass

            return PackedClass(value, class_decl(item).type)
        return unpack(value, module_type(item), self.scope) if kind == "module" else Known(value)

    def apply(self, argument: Module | None, block: Block) -> Module:
        assert isinstance(self.type, FunctorType)
        param, result = self.type
        scope = self.scope.child()
        packed: ir.Expr = ir.UNIT
        if param is not None and argument is not None:
            scope.names[param] = argument
            packed = pack(argument, module_type(param), scope)
        return unpack(block.define("module", ir.Apply(self.value, (packed,))), result, scope)


def unpack(value: ir.Expr, type: ModuleType, scope: Scope) -> Module:
    """`value` is read again for each component that is used."""
    return _Unpacked(value, *concrete(type, scope))


def pack(module: Module, type: ModuleType, scope: Scope) -> ir.Expr:
    found, scope = concrete(type, scope)
    if isinstance(module, _Unpacked) and (module.type is found or isinstance(found, NamedType)):
        return module.value
    if isinstance(found, Signature):
        inside = scope.child()
        for item in found.items:
            if item.kind in ("type", "module", "module type"):
                inside.names[item] = module.member(item.kind, item.name)
        fields = [_pack_item(module, item, inside) for item in components(found)]
        return code.allocate(0, fields)
    if isinstance(found, FunctorType):
        return _pack_functor(module, found, scope.child())
    message = f"a first-class module cannot hold a module of the abstract type `{found.path!r}`"
    root = roots(found.path)[0]
    raise unsupported(message, root.span if isinstance(root, Ident) else NO_SPAN)


def _pack_item(module: Module, item: Ident, scope: Scope) -> ir.Expr:
    member = module.member(item.kind, item.name)
    if item.kind == "module":
        return pack(member, module_type(item), scope)
    if item.kind == "class":
        from caml_llvm.lower.extenders import pack_class

        return pack_class(member, class_decl(item).type, scope)
    value: ir.Expr = member.get(Use(value_decl(item).type if item.kind == "value" else None, scope))
    return value


def _pack_functor(functor: Module, type: FunctorType, scope: Scope) -> ir.Expr:
    variable, block = ir.Var("module"), Block()
    argument = None
    if type.param is not None:
        argument = scope.names[type.param] = unpack(variable, module_type(type.param), scope)
    result = pack(functor.apply(argument, block), type.result, scope)
    return ir.Lambda(scope.name + ".(functor)", (variable,), block.around(result))
