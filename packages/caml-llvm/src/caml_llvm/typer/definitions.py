"""What a path stands for, and the components of the module at a path."""

from __future__ import annotations

from copy import copy as shallow_copy
from functools import cached_property, partial
from typing import Any

from caml_llvm.typer.declarations import (
    AliasType,
    ClassDecl,
    Constructor,
    Field,
    FunctorType,
    ModuleType,
    ModuleTypeDecl,
    NamedType,
    Signature,
    TypeDecl,
    ValueDecl,
)
from caml_llvm.typer.paths import Applied, Dot, Ident, Kind, Path
from caml_llvm.typer.substitution import Substitution, own_definition
from caml_llvm.typer.types import GENERIC, Con

Scraped = Signature | FunctorType | NamedType


class MissingComponent(Exception):
    """A path leads nowhere, as it can while recursive modules are only approximated."""

    def __init__(self, path: Path) -> None:
        self.path = path


class Members:
    """The components of the structure at `path`, as seen from outside."""

    def __init__(self, path: Path, signature: Signature) -> None:
        self.path = path
        self.index = signature.index
        self.prefixed = Substitution(
            {item: path.dot(item.kind, item.name) for item in signature.items}
        )

    def find(self, kind: Kind, name: str) -> Path | None:
        item = self.index.get((kind, name))
        return item and self.prefixed.paths[item]

    def names(self, kind: Kind) -> list[str]:
        return [name for its_kind, name in self.index if its_kind == kind]

    @cached_property
    def labels(self) -> tuple[dict[str, list[Constructor]], dict[str, list[Field]]]:
        """The constructors and the fields of each name, latest last."""
        constructors: dict[str, list[Constructor]] = {}
        fields: dict[str, list[Field]] = {}
        for path in self.prefixed.paths.values():
            if path.kind == "extension":
                constructors.setdefault(path.name, []).append(definition(path))
            elif path.kind == "type":
                decl = type_decl(path)
                for constructor in decl.constructors or ():
                    constructors.setdefault(constructor.name, []).append(constructor)
                for field in decl.fields or ():
                    fields.setdefault(field.name, []).append(field)
        return constructors, fields


def members(path: Path) -> Members | None:
    """None unless the module is a structure."""
    if path.members is None:
        signature = scrape(module_type(path))
        if isinstance(signature, Signature):
            path.members = Members(path, signature)
    return path.members


def definition(path: Path) -> Any:
    if path.info is not None:
        return path.info
    if isinstance(path, Ident):
        return own_definition(path)
    if isinstance(path, Dot):
        path.info = _component(path)
    else:
        assert isinstance(path, Applied)
        path.info = _application(path)
    return path.info


def _component(path: Dot) -> Any:
    inside = members(path.parent)
    item = inside.index.get((path.kind, path.name)) if inside else None
    if inside is None or item is None:
        raise MissingComponent(path)
    return inside.prefixed.definition(item)


def _application(path: Applied) -> ModuleType:
    functor = scrape(module_type(path.functor))
    if not isinstance(functor, FunctorType) or functor.param is None:
        raise MissingComponent(path)
    result = Substitution({functor.param: path.argument}).module_type(functor.result)
    # `F(Alias).t` must equal `F(Original).t`.
    normal = normalize(path)
    return result if normal is path else strengthen(result, normal, aliasable=False)


def type_decl(path: Path) -> TypeDecl:
    return path.info or definition(path)  # type: ignore[no-any-return]


def value_decl(path: Path) -> ValueDecl:
    return path.info or definition(path)  # type: ignore[no-any-return]


def extension_decl(path: Path) -> Constructor:
    return definition(path)  # type: ignore[no-any-return]


def class_decl(path: Path) -> ClassDecl:
    return definition(path)  # type: ignore[no-any-return]


def module_type(path: Path) -> ModuleType:
    return definition(path)  # type: ignore[no-any-return]


def module_type_decl(path: Path) -> ModuleTypeDecl:
    return definition(path)  # type: ignore[no-any-return]


def normalize(path: Path) -> Path:
    """The path with every module alias in it replaced by what it names."""
    if isinstance(path, Dot):
        path = normalize(path.parent).dot(path.kind, path.name)
    elif isinstance(path, Applied):
        return normalize(path.functor).applied_to(normalize(path.argument))
    if path.kind == "module" and isinstance(alias := module_type(path), AliasType):
        return normalize(alias.path)
    return path


def normalize_module_type(path: Path) -> Path:
    """The last of a chain of module types that name each other."""
    while isinstance(named := module_type_decl(path).type, NamedType):
        path = named.path
    return normalize(path)


def unfold(type: ModuleType) -> ModuleType:
    """See through the names of module types, but not through aliases."""
    while isinstance(type, NamedType) and (body := module_type_decl(type.path).type) is not None:
        type = body
    return type


def scrape(type: ModuleType) -> Scraped:
    """A signature, a functor type, or the name of an abstract module type."""
    type = unfold(type)
    while isinstance(type, AliasType):
        type = unfold(strengthen(module_type(type.path), type.path, aliasable=True))
    return type


def strengthen(type: ModuleType, path: Path, *, aliasable: bool) -> ModuleType:
    """The type of the module at `path`, saying that its components are that module's own."""
    found = unfold(type)
    if isinstance(found, Signature):
        adjust = partial(_strengthen_item, path, aliasable)
        return Signature(Substitution({}).items(found.items, adjust=adjust))
    if isinstance(found, FunctorType) and found.param is not None:
        param, result = found.param, found.result
        if param.name == "_":
            param = Ident("module", "Arg", module_type(param))
        return FunctorType(param, strengthen(result, path.applied_to(param), aliasable=False))
    return found


def _strengthen_item(owner: Path, aliasable: bool, item: Ident, info: Any) -> Any:
    path = owner.dot(item.kind, item.name)
    if item.kind == "module":
        if isinstance(info, AliasType):
            return info
        return AliasType(path) if aliasable else strengthen(info, path, aliasable=False)
    if item.kind == "module type" and (aliasable or info.type is None):
        return ModuleTypeDecl(NamedType(path))
    if isinstance(info, TypeDecl):
        hidden = info.private_row or (info.private and not info.is_data)
        if info.manifest is None or hidden:
            info = shallow_copy(info)
            info.manifest = Con(GENERIC, path, info.params)
            info.private = info.private and info.is_data
            info.private_row = False
    return info
