"""Removing all mention of some identifiers from a module type.

The result of `F (struct ... end)` cannot speak of the nameless argument. Abbreviations
that go through it are expanded, and equations that cannot be kept are forgotten.
"""

from __future__ import annotations

from collections.abc import Collection
from copy import copy as shallow_copy
from typing import Any

from caml_llvm.typer.copying import Copier
from caml_llvm.typer.declarations import (
    AliasType,
    FunctorType,
    ModuleType,
    ModuleTypeDecl,
    NamedType,
    Signature,
    TypeDecl,
)
from caml_llvm.typer.definitions import (
    definition,
    module_type,
    module_type_decl,
    normalize_module_type,
    strengthen,
    type_decl,
)
from caml_llvm.typer.expand import expand_once, expand_private
from caml_llvm.typer.paths import Ident, Path, roots
from caml_llvm.typer.substitution import PathCopier, Substitution
from caml_llvm.typer.types import Con, Package, Row, Type, resolve


class CannotEliminate(Exception):
    def __init__(self, root: Path) -> None:
        self.root = root


def eliminate(banned: Collection[Path], type: ModuleType) -> ModuleType:
    return _Eliminator(banned).module_type(type)


class _Eliminator(Substitution):
    """While `strict`, inside the definition of a module type, nothing may be forgotten."""

    def __init__(self, banned: Collection[Path]) -> None:
        super().__init__({})
        self.banned = banned
        self.strict = False

    def culprit(self, path: Path) -> Path | None:
        return next((root for root in roots(path) if root in self.banned), None)

    def copier(self) -> Copier:
        return _Expander(self)

    def module_type(self, old: ModuleType) -> ModuleType:
        if isinstance(old, AliasType | NamedType) and (root := self.culprit(old.path)):
            if isinstance(old, NamedType):
                body = module_type_decl(old.path).type
            else:
                body = module_type(old.path)
                if not isinstance(body, AliasType):
                    body = strengthen(body, old.path, aliasable=False)
            if body is None:
                raise CannotEliminate(root)
            return self.module_type(body)
        new = super().module_type(old)
        if isinstance(new, Signature):
            for item in new.items:
                definition(item)
        elif isinstance(new, FunctorType) and new.param is not None:
            definition(new.param)
        return new

    def definition(self, ident: Ident) -> Any:
        old = definition(ident)
        try:
            if isinstance(old, ModuleTypeDecl) and old.type is not None:
                exact = shallow_copy(self)
                exact.strict = True
                return ModuleTypeDecl(exact.module_type(old.type))
            return super().definition(ident)
        except CannotEliminate:
            if self.strict or not isinstance(old, TypeDecl | ModuleTypeDecl):
                raise
        return ModuleTypeDecl(None) if isinstance(old, ModuleTypeDecl) else self.weakened(old)

    def weakened(self, old: TypeDecl) -> TypeDecl:
        weaker = shallow_copy(old)
        if old.manifest is not None and not old.is_data:
            weaker.manifest, weaker.private = expand_private(old.manifest), True
            try:
                return self.type_decl(weaker)
            except CannotEliminate:
                weaker.private = False
        weaker.manifest, weaker.private_row = None, False
        try:
            return self.type_decl(weaker)
        except CannotEliminate:
            weaker.constructors = weaker.fields = None
            weaker.private = False
            return self.type_decl(weaker)


class _Expander(PathCopier):
    def __init__(self, eliminator: _Eliminator) -> None:
        super().__init__(eliminator)
        self.culprit = eliminator.culprit
        self.expanding: dict[tuple[object, ...], Type] = {}

    def structure(self, old: Type) -> Type:
        if isinstance(old, Con):
            return self.named(old)
        if isinstance(old, Package) and self.culprit(old.path):
            path = normalize_module_type(old.path)
            if root := self.culprit(path):
                raise CannotEliminate(root)
            old = Package(old.level, path, old.names, old.args)
        new = super().structure(old)
        if isinstance(old, Row) and isinstance(new, Row) and old.name:
            new.name = None if self.culprit(old.name.path) else new.name
        return new

    def named(self, old: Con) -> Type:
        try:
            if root := self.culprit(old.path):
                raise CannotEliminate(root)
            return super().structure(old)
        except CannotEliminate:
            # The same use must give the same expansion, or a recursive one would never end.
            key = (old.path, *[resolve(arg) for arg in old.args])
            expanded = self.expanding.get(key) or expand_once(old)
            if expanded is None or type_decl(old.path).private_row:
                raise
        self.expanding[key] = expanded
        return self.copy(expanded)
