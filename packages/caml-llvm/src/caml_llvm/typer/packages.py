"""The signatures that first-class module types stand for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy as shallow_copy
from typing import Any

from caml_llvm.typer import inclusion
from caml_llvm.typer.compare import equal
from caml_llvm.typer.copying import detach, instance
from caml_llvm.typer.declarations import ModuleType, NamedType, Signature, new_local_type
from caml_llvm.typer.definitions import definition, normalize_module_type, scrape
from caml_llvm.typer.errors import error
from caml_llvm.typer.expand import expand_head, is_immediate
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import Substitution
from caml_llvm.typer.types import Con, Package, Type, Var, free_variables
from compilerkit_core.source import Span


def as_package(type: Type, span: Span) -> Package:
    package = expand_head(type)
    if isinstance(package, Var):
        message = "the signature of this first-class module is not known here"
        raise error("bad-package", message, span, help="annotate it, as in `(module M : S)`")
    if not isinstance(package, Package):
        raise error("type-mismatch", f"`{type}` is not a first-class module type", span)
    return package


def unpacked_type(type: Type, span: Span) -> ModuleType:
    package = as_package(type, span)
    if free_variables(package):
        message = f"a module of type `{package}` cannot be unpacked: the type has variables"
        raise error("bad-package", message, span, help="use a locally abstract type, `(type a)`")
    return package_signature(package, package.args)


def package_signature(package: Package, args: Sequence[Type]) -> ModuleType:
    known = {name: detach(arg) for name, arg in zip(package.names, args, strict=True)}
    return _constrained(NamedType(package.path), known)


def _constrained(type: ModuleType, known: dict[str, Type]) -> ModuleType:
    if not known or not isinstance(signature := scrape(type), Signature):
        return type

    def adjust(item: Ident, info: Any) -> Any:
        if item.kind == "type" and item.name in known:
            info = shallow_copy(info)
            info.manifest = known[item.name]
        elif item.kind == "module":
            prefix = item.name + "."
            inner = {k.removeprefix(prefix): v for k, v in known.items() if k.startswith(prefix)}
            return _constrained(info, inner)
        return info

    return Signature(Substitution({}).items(signature.items, adjust=adjust))


def find_type(type: ModuleType, dotted: str) -> Ident | None:
    """The item that declares a type, perhaps inside submodules."""
    head, _, rest = dotted.partition(".")
    signature = scrape(type)
    if not isinstance(signature, Signature):
        return None
    item = signature.index.get(("module" if rest else "type", head))
    return find_type(definition(item), rest) if item and rest else item


def check_constraints(package: Package, span: Span) -> None:
    for name, arg in zip(package.names, package.args, strict=True):
        item = find_type(NamedType(package.path), name)
        if item is None:
            raise error("bad-package", f"`{package.path}` has no type `{name}`", span)
        decl = definition(item)
        if decl.params or (decl.manifest is not None and not decl.private):
            message = f"`{name}` must be abstract and without parameters in `{package.path}`"
            raise error("bad-package", message, span)
        differs = decl.manifest is not None and not equal([decl.manifest], [arg])
        if differs or (decl.immediate and not is_immediate(arg)):
            raise error("bad-package", f"`{arg}` does not fit the declaration of `{name}`", span)


def unify_packages(a: Package, b: Package, unify: Callable[[Type, Type], None]) -> None:
    """Package types are equal when their signatures are, whatever those are called."""
    for name in sorted({*a.names, *b.names}):
        left, right = known_type(a, name), known_type(b, name)
        if left is None or right is None:
            raise Mismatch
        unify(left, right)
    if normalize_module_type(a.path) is normalize_module_type(b.path):
        return
    if not (is_subpackage(a, b) and is_subpackage(b, a)):
        raise Mismatch


def is_subpackage(a: Package, b: Package) -> bool:
    """Whether a module of type `a` is one of type `b`, whatever their variables stand for."""
    with state.attempt(keep=False):
        for var in free_variables(a, b):
            state.set(var, "link", Con(var.level, new_local_type("'a", 0)))
        return inclusion.forgets_only_types(
            package_signature(a, a.args), package_signature(b, b.args)
        )


def known_type(package: Package, name: str) -> Type | None:
    """What a constraint or the signature says that the type is."""
    if name in package.names:
        return package.args[package.names.index(name)]
    item = find_type(NamedType(package.path), name)
    decl = item and definition(item)
    if not decl or decl.manifest is None or decl.params or decl.private:
        return None
    return instance(decl.manifest)
