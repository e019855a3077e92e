"""Replacing paths throughout types, declarations and module types.

A substituted signature gets new identifiers, whose definitions are worked out only
when someone asks for them: applying `Map.Make` costs nothing for the values not used.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy as shallow_copy
from functools import partial
from typing import Any, NamedTuple

from caml_llvm.typer.copying import Copier, copy_generic
from caml_llvm.typer.declarations import (
    AliasType,
    ClassArrow,
    ClassDecl,
    ClassSignature,
    ClassType,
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
from caml_llvm.typer.paths import Applied, Dot, Ident, Path
from caml_llvm.typer.state import state
from caml_llvm.typer.types import (
    GENERIC,
    Arrow,
    Con,
    Package,
    Row,
    RowName,
    Type,
    Var,
    reachable,
    resolve,
)


class TypeFunction(NamedTuple):
    params: Sequence[Type]
    body: Type


def own_definition(ident: Ident) -> Any:
    if ident.info is None and ident.pending is not None:
        ident.info = ident.pending()
        ident.pending = None
    return ident.info


class Substitution:
    """`paths` renames; `expansions` replaces a type or a module type by its definition."""

    def __init__(self, paths: dict[Path, Path], outer: Substitution | None = None) -> None:
        self.paths = paths
        self.outer = outer
        self.expansions: dict[Path, Any] = outer.expansions if outer else {}
        self.weak_rows: dict[Type, Type] = {}

    def extended(self, paths: dict[Path, Path]) -> Substitution:
        inner = shallow_copy(self)
        inner.paths, inner.outer = paths, self
        return inner

    def path(self, path: Path) -> Path:
        layer: Substitution | None = self
        while layer is not None:
            if path in layer.paths:
                return layer.paths[path]
            layer = layer.outer
        if isinstance(path, Dot):
            parent = self.path(path.parent)
            return path if parent is path.parent else parent.dot(path.kind, path.name)
        if isinstance(path, Applied):
            return self.path(path.functor).applied_to(self.path(path.argument))
        return path

    def package_path(self, path: Path) -> Path:
        replacement = self.expansions.get(path)
        if isinstance(replacement, NamedType):
            return self.package_path(replacement.path)
        return self.path(path)

    def copier(self) -> Copier:
        """One for each declaration, so that its parts keep sharing what they share."""
        return PathCopier(self)

    def definition(self, ident: Ident) -> Any:
        """The substituted definition of any item."""
        info = own_definition(ident)
        if isinstance(info, ValueDecl):
            return ValueDecl(self.copier().copy(info.type), info.primitive)
        if isinstance(info, TypeDecl):
            return self.type_decl(info)
        if isinstance(info, Constructor):
            return self.constructor(info, self.copier())
        if isinstance(info, ModuleTypeDecl):
            return ModuleTypeDecl(None if info.type is None else self.module_type(info.type))
        if isinstance(info, ClassDecl):
            return self.class_decl(info)
        return self.module_type(info)

    def type_decl(self, old: TypeDecl, copier: Copier | None = None) -> TypeDecl:
        copier = copier or self.copier()
        new = shallow_copy(old)
        new.params = [copier.copy(param) for param in old.params]
        new.manifest = old.manifest and copier.copy(old.manifest)
        if old.constructors is not None:
            new.constructors = [self.constructor(each, copier) for each in old.constructors]
            for constructor in new.constructors:
                constructor.siblings = new.constructors
        if old.fields is not None:
            fields: list[Field] = []
            for field in old.fields:
                field = shallow_copy(field)
                field.type, field.record = copier.copy(field.type), copier.copy(field.record)
                field.siblings = fields
                fields.append(field)
            new.fields = fields
        return new

    def constructor(self, old: Constructor, copier: Copier) -> Constructor:
        new = shallow_copy(old)
        new.result = copier.copy(old.result)
        new.extension = old.extension and self.path(old.extension)
        if old.inline is None:
            new.args = [copier.copy(arg) for arg in old.args]
            return new
        record = resolve(old.args[0])
        assert isinstance(record, Con)
        ident = Ident("type", record.path.name)
        copier.memo[record] = Con(GENERIC, ident, [copier.copy(arg) for arg in record.args])
        new.args = [copier.memo[record]]
        new.inline = ident.info = self.type_decl(old.inline, copier)
        return new

    def class_decl(self, old: ClassDecl) -> ClassDecl:
        copy = self.copier().copy
        return ClassDecl(
            [copy(param) for param in old.params],
            map_class_type(old.type, copy, self.path),
            self.path(old.path),
            old.virtual,
            old.constructor and copy(old.constructor),
        )

    def module_type(self, old: ModuleType) -> ModuleType:
        if isinstance(old, Signature):
            return Signature(self.items(old.items))
        if isinstance(old, FunctorType):
            if old.param is None:
                return FunctorType(None, self.module_type(old.result))
            (param,) = self.items([old.param])
            return FunctorType(param, self.extended({old.param: param}).module_type(old.result))
        if isinstance(old, AliasType):
            return AliasType(self.path(old.path))
        if old.path in self.expansions:
            return self.module_type(self.expansions[old.path])
        return NamedType(self.path(old.path))

    def items(
        self,
        items: Sequence[Ident],
        scope: int = 0,
        adjust: Callable[[Ident, Any], Any] | None = None,
    ) -> list[Ident]:
        """New identifiers for `items`. `adjust` may alter each one's new definition."""
        renamed: dict[Path, Path] = {}
        inner = self.extended(renamed)
        define = inner.definition if adjust is None else partial(inner._adjusted, adjust)
        fresh = []
        for item in items:
            new = renamed[item] = Ident(item.kind, item.name, None, scope, item.span)
            new.group = item.group
            new.pending = partial(define, item)
            fresh.append(new)
        return fresh

    def _adjusted(self, adjust: Callable[[Ident, Any], Any], item: Ident) -> Any:
        return adjust(item, self.definition(item))


class PathCopier(Copier):
    def __init__(self, substitution: Substitution) -> None:
        self.memo = {}
        self.substitution = substitution

    def variable(self, old: Type) -> Type:
        """A weak row is shared, unless its parts change: then all items share one copy."""
        if not isinstance(old, Row):
            return old
        copies, rename = self.substitution.weak_rows, self.substitution.path
        paths = [node.path for node in reachable(old) if isinstance(node, Con | Package)]
        scopes = [new.scope for path in paths if (new := rename(path)) is not path]
        if scopes and old not in copies:
            level = max(old.level, state.level, *scopes)
            self.memo[resolve(old.rest or old)] = Var(level)
            copies[old] = copy_generic(self.structure(old), level, {})
        self.memo[old] = copies.get(old, old)
        return self.memo[old]

    def structure(self, old: Type) -> Type:
        if type(old) is Arrow:
            param, result = self.copy(old.param), self.copy(old.result)
            arrow = Arrow(GENERIC, old.label, param, result, old.guessed)
            arrow.scope = old.scope
            return self.memo.setdefault(old, arrow)
        rename, expansions = self.substitution.path, self.substitution.expansions
        if type(old) is Con:
            args = old.args and [self.copy(arg) for arg in old.args]
            if old.path not in expansions:
                con = Con(GENERIC, rename(old.path), args)
                con.scope = old.scope
                return self.memo.setdefault(old, con)
            params, body = expansions[old.path]
            copier = PathCopier(self.substitution)
            bound = dict(zip([copier.copy(param) for param in params], args, strict=True))
            return copy_generic(copier.copy(body), GENERIC, bound)
        marker = resolve(old.rest) if isinstance(old, Row) and old.rest else None
        decl = marker.path.info if isinstance(marker, Con) else None
        if marker and decl and decl.private_row and resolve(decl.manifest) is not old:
            # An expansion of a private row would not follow the type to its new definition.
            return self.copy(marker)
        new = super().structure(old)
        if isinstance(old, Package) and isinstance(new, Package):
            new.path = self.substitution.package_path(old.path)
        elif isinstance(new, Row) and new.name is not None:
            gone = new.name.path in expansions
            new.name = None if gone else RowName(rename(new.name.path), new.name.args)
        return new


def map_class_type(
    old: ClassType, copy: Callable[[Type], Type], rename: Callable[[Path], Path] = lambda p: p
) -> ClassType:
    if isinstance(old, ClassArrow):
        return ClassArrow(old.label, copy(old.param), map_class_type(old.result, copy, rename))
    return ClassSignature(
        copy(old.self_type),
        {name: each._replace(type=copy(each.type)) for name, each in old.variables.items()},
        {name: each._replace(type=copy(each.type)) for name, each in old.methods.items()},
        old.name and (rename(old.name[0]), [copy(arg) for arg in old.name[1]]),
    )


def class_type_parts(type: ClassType) -> list[Type]:
    if isinstance(type, ClassArrow):
        return [type.param, *class_type_parts(type.result)]
    members = [member.type for _, member in type.members]
    return [type.self_type, *members, *(type.name[1] if type.name else ())]
