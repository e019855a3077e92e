"""Structures, and the recursive modules in them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy as shallow_copy
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion, items, modules, signatures, tree
from caml_llvm.typer.bindings import check_bindings
from caml_llvm.typer.copying import copy_generic
from caml_llvm.typer.cycles import type_paths
from caml_llvm.typer.declarations import ModuleType, Signature, TypeDecl
from caml_llvm.typer.definitions import (
    members,
    module_type,
    strengthen,
    type_decl,
)
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import blamed_on, error
from caml_llvm.typer.levels import lower_level
from caml_llvm.typer.module_order import evaluation_order
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.rules import infer
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import Substitution
from caml_llvm.typer.type_declarations import check_reexport, declare_types
from caml_llvm.typer.types import GENERIC, Con, Object, Row, RowName, Type, Var, Variant, reachable
from compilerkit_core.source import Span


def check_structure(env: Env, written: ast.MStructure, place: modules.Place) -> tree.Structure:
    mark, settings = env.mark(), env.warnings.settings
    outer_item = env.type_variables, env.item_level
    checker = _StructureChecker(env, place)
    for item in written.items:
        env.type_variables, env.item_level = {}, state.level + 1
        with blamed_on(item.span):
            _RULES[type(item)](checker, item)
    for ident, decl in checker.anchored:
        ident.define(decl)
    env.restore(mark)
    env.warnings.settings = settings
    env.type_variables, env.item_level = outer_item
    exports, signature = checker.exports.signatures()
    return tree.Structure(signature, tuple(checker.items), exports, span=written.span)


def bind_module(
    env: Env, name: str, written: ast.ModuleExpr, place: modules.Place, span: Span
) -> tree.Module:
    scope = state.new_scope()
    inside = place.anchor and members(place.anchor)
    place = place._replace(anchor=inside.find("module", name) if inside else None)
    module = modules.check_module(env, written, place, alias=True)
    ident = Ident("module", name, module.type, scope, span)
    if isinstance(module, tree.Structure | tree.Functor) or env.has_weak_functor:
        _export_weak_types(ident)
    return tree.Module(ident, module, span=span)


def _export_weak_types(module: Ident) -> None:
    """Ready for the code outside a module the parts of its types that are never copied."""
    for node in reachable(*[type for _, type, _ in modules.weak_types(module.info)]):
        if node.level == GENERIC:
            continue
        if isinstance(node, Var):
            # It may not become one of the module's own types: in a functor's result, they
            # differ from one application to the next.
            lower_level(node, module.scope - 1)
        elif isinstance(node, Row) and node.has_variable and (inside := members(module)):
            _rename_inside(node, inside.prefixed)


def _rename_inside(row: Row, substitution: Substitution) -> None:
    copier = substitution.copier()

    def renamed(part: Type) -> Type:
        return copy_generic(copier.copy(part), row.level, {})

    if row.name is not None:
        row.name = RowName(substitution.path(row.name.path), [renamed(a) for a in row.name.args])
    if isinstance(row, Object):
        row.methods = {name: renamed(method) for name, method in row.methods.items()}
    elif isinstance(row, Variant):
        for name, tag in row.tags.items():
            row.tags[name] = tag._replace(args=tuple([renamed(arg) for arg in tag.args]))


class _StructureChecker:
    def __init__(self, env: Env, place: modules.Place) -> None:
        self.env = env
        self.place = place
        self.items: list[tree.Item] = []
        self.exports = items.Exports()
        self.anchored: list[tuple[Ident, TypeDecl | ModuleType]] = []

    def add(self, item: tree.Item, idents: Sequence[Ident], included: Span | None = None) -> None:
        self.items.append(item)
        self.exports.add(idents, included)
        self.env.add_all(idents)

    def evaluate(self, item: ast.Eval) -> None:
        outer, settings = state.enter(), self.env.warnings.apply(item.attributes)
        self.items.append(tree.Evaluate(infer(self.env, item.expr), span=item.span))
        state.level, self.env.warnings.settings = outer, settings

    def values(self, item: ast.Values) -> None:
        bindings, idents = check_bindings(self.env, item.recursive, item.bindings)
        self.items.append(tree.Values(item.recursive, bindings, span=item.span))
        self.exports.add(idents)
        # To later functions, a call of a global one is like any other.
        for ident in idents if self.place.is_global else ():
            self.env.tail_mod_cons.pop(ident, None)

    def external(self, item: ast.ValueSpec) -> None:
        ident = items.declare_value(self.env, item)
        if ident.info.primitive is None:
            raise error("bad-external", "`val` belongs in a signature", item.span, help="use `let`")
        self.add(
            tree.External(ident, ident.info.type, ident.info.primitive, span=item.span), [ident]
        )

    def types(self, item: ast.Types) -> None:
        idents = declare_types(self.env, item)
        self.items.append(tree.Declarations(tuple(idents), span=item.span))
        self.exports.add(idents)
        self.env.add_types(idents)
        inside = self.place.anchor and members(self.place.anchor)
        for ident in idents:
            if inside and (outside := inside.find("type", ident.name)):
                self.anchored.append((ident, ident.info))
                ident.define(_equated(ident.info, outside))

    def extension(self, item: ast.TypeExtension) -> None:
        for each in items.extend_type(self.env, item, defines=True):
            self.add(each, [each.ident])

    def exception(self, item: ast.ExceptionDecl) -> None:
        declared = items.declare_exception(self.env, item.constructor)
        self.add(declared, [declared.ident])

    def module(self, item: ast.ModuleBinding) -> None:
        settings = self.env.warnings.apply(item.attributes)
        bound = bind_module(self.env, item.name.text, item.module, self.place, item.span)
        self.env.warnings.settings = settings
        self.add(bound, [bound.ident])
        if self.place.anchor is not None:
            self.anchored.append((bound.ident, bound.expr.type))
            bound.ident.define(self.as_anchored(bound.ident.name, bound.expr.type))

    def as_anchored(self, name: str, type: ModuleType) -> ModuleType:
        """A submodule's type, saying that it is that part of the enclosing recursive module."""
        inside = self.place.anchor and members(self.place.anchor)
        outside = inside.find("module", name) if inside else None
        return type if outside is None else _enriched(type, outside)

    def recursive_modules(self, item: ast.RecursiveModules) -> None:
        specs, sources = [], []
        for binding in item.bindings:
            if not isinstance(binding.module, ast.MConstraint):
                raise error("bad-recursion", "a recursive module needs a signature", binding.span)
            specs.append(ast.ModuleSpec(binding.name, binding.module.type, span=binding.span))
            sources.append(binding.module.module)
        idents = signatures.declare_recursive(self.env, specs)
        bodies = [
            modules.check_module(self.env, source, modules.Place(self.place.applicative, ident))
            for ident, source in zip(idents, sources, strict=True)
        ]
        types = [self.as_anchored(i.name, b.type) for i, b in zip(idents, bodies, strict=True)]
        _check_recursive_bodies(idents, types, [body.span for body in bodies])
        for ident in idents:
            for path in type_paths(ident):
                check_reexport(path, ident.span)
        self.env.parameters.difference_update(idents)
        bound = [
            tree.Module(i, tree.ModuleConstraint(i.info, body, span=body.span), span=i.span)
            for i, body in zip(idents, bodies, strict=True)
        ]
        evaluation_order(bound)
        self.add(tree.RecursiveModules(tuple(bound), span=item.span), idents)

    def module_type(self, item: ast.ModuleTypeDecl) -> None:
        ident = signatures.declare_module_type(self.env, item)
        self.add(tree.Declarations((ident,), span=item.span), [ident])

    def open(self, item: ast.Open) -> None:
        opened = modules.open_module(self.env, item.module, self.place)
        if opened is not None:
            self.items.append(opened)
            self.exports.hide(opened.idents, item.span)

    def include(self, item: ast.Include) -> None:
        module = modules.check_module(self.env, item.module, self.place._replace(anchor=None))
        idents = signatures.included_items(module.type, item.module.span)
        self.add(tree.Include(module, tuple(idents), span=item.span), idents, item.span)

    def classes(self, item: ast.Classes) -> None:
        from caml_llvm.typer.class_declarations import declare_classes

        self.add(*declare_classes(self.env, item))

    def class_types(self, item: ast.ClassTypes) -> None:
        from caml_llvm.typer.class_declarations import declare_class_types

        idents = declare_class_types(self.env, item)
        self.add(tree.Declarations(tuple(idents), span=item.span), idents)

    def attribute(self, item: ast.Attribute) -> None:
        self.env.warnings.apply([item])

    def unknown(self, item: ast.Extension) -> None:
        raise unsupported(item)


def _enriched(type: ModuleType, outside: Path) -> ModuleType:
    inside = members(outside)
    if not isinstance(type, Signature) or inside is None:
        return type

    def adjust(item: Ident, info: Any) -> Any:
        known = inside.find(item.kind, item.name)
        if known is not None and item.kind == "module":
            return _enriched(info, known)
        return _equated(info, known) if known is not None and item.kind == "type" else info

    return Signature(Substitution({}).items(type.items, adjust=adjust))


def _equated(decl: TypeDecl, outside: Path) -> TypeDecl:
    """Inside a recursive module, its own new types equal the ones it is known by."""
    if decl.manifest is not None or len(type_decl(outside).params) != len(decl.params):
        return decl
    decl = shallow_copy(decl)
    decl.manifest = Con(GENERIC, outside, decl.params)
    return decl


def _check_recursive_bodies(
    idents: Sequence[Ident], types: Sequence[ModuleType], spans: Sequence[Span]
) -> None:
    """Each body must fit its signature, once the modules are known to be those bodies.

    Defining them by their own types could be circular, so the definitions are unrolled
    (Leroy, "A proposal for recursive modules in Objective Caml", 2003).
    """
    known = Substitution({})
    actual = types
    for _ in idents:
        copies: dict[Path, Path] = {
            ident: Ident("module", ident.name, type, ident.scope)
            for ident, type in zip(idents, actual, strict=True)
        }
        known = Substitution(copies)
        actual = [
            strengthen(known.module_type(type), copies[ident], aliasable=False)
            for ident, type in zip(idents, types, strict=True)
        ]
    for ident, span, type in zip(idents, spans, actual, strict=True):
        inclusion.require(span, type, known.module_type(module_type(ident)))


_RULES: dict[type, Callable[[_StructureChecker, Any], None]] = {
    ast.Eval: _StructureChecker.evaluate,
    ast.Values: _StructureChecker.values,
    ast.ValueSpec: _StructureChecker.external,
    ast.Types: _StructureChecker.types,
    ast.TypeExtension: _StructureChecker.extension,
    ast.ExceptionDecl: _StructureChecker.exception,
    ast.ModuleBinding: _StructureChecker.module,
    ast.RecursiveModules: _StructureChecker.recursive_modules,
    ast.ModuleTypeDecl: _StructureChecker.module_type,
    ast.Open: _StructureChecker.open,
    ast.Include: _StructureChecker.include,
    ast.Classes: _StructureChecker.classes,
    ast.ClassTypes: _StructureChecker.class_types,
    ast.Attribute: _StructureChecker.attribute,
    ast.Extension: _StructureChecker.unknown,
}
