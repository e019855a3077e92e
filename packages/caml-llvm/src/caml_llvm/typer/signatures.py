"""Module types and signatures."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.typer import items, modules
from caml_llvm.typer.constraints import check_packages, constrain, substitute_away, type_replacement
from caml_llvm.typer.cycles import check_acyclic, check_recursive_modules, check_regular, type_paths
from caml_llvm.typer.declarations import (
    INVARIANT,
    AliasType,
    FunctorType,
    ModuleType,
    ModuleTypeDecl,
    NamedType,
    Signature,
    TypeDecl,
)
from caml_llvm.typer.definitions import module_type, scrape
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import Rejected, blamed_on, error
from caml_llvm.typer.paths import Ident, Path, roots
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import Substitution
from caml_llvm.typer.type_declarations import abstract_type, declare_types
from compilerkit_core.source import Span

MAX_INNER_MODULES = 5_000
"""A module type doubles with each definition that uses the last one twice."""


def check_size(type: ModuleType, span: Span) -> None:
    """Refuse a type that is about to be copied, if it holds too many modules."""
    pending, count = [type], 0
    while pending:
        part = pending.pop()
        if isinstance(part, FunctorType):
            pending.append(part.result)
        elif isinstance(part, Signature):
            inner = [module_type(item) for item in part.items if item.kind == "module"]
            count += len(inner)
            pending += inner
        if count > MAX_INNER_MODULES:
            message = f"there are more than {MAX_INNER_MODULES:,} modules inside this one"
            raise error("too-large", message, span)


def check_module_type(env: Env, written: ast.ModuleType, *, outline: bool = False) -> ModuleType:
    """An `outline` has only abstract types and modules: enough to check recursive ones."""
    match written:
        case ast.MTIdent(name):
            return NamedType(env.lookup("module type", name))
        case ast.MTAlias(name):
            path = env.module(name)
            if not env.is_aliasable(path) and not outline:
                raise error(
                    "bad-alias", f"`{name}` is a parameter, so it has no aliases", name.span
                )
            return AliasType(path)
        case ast.MTSignature(specs):
            return _SignatureChecker(env, outline).check(specs)
        case ast.MTFunctor(param, body):
            with functor_parameter(env, param, outline=outline) as ident:
                return FunctorType(ident, check_module_type(env, body, outline=outline))
        case ast.MTWith(base, constraints):
            type = check_module_type(env, base, outline=outline)
            for constraint in constraints:
                if not outline:
                    type = constrain(env, type, constraint, written.span, check_module_type)
                elif isinstance(constraint, ast.WithModule):
                    _require_finished(env, constraint.target)
            check_recursive_modules(type, written.span)
            return type
        case ast.MTTypeOf(module):
            return modules.type_of(env, module)
    raise unsupported(written)


def _require_finished(env: Env, name: ast.LongIdent | ast.LongApply) -> None:
    if not env.unfinished.isdisjoint(roots(env.module(name))):
        message = f"the signature of the recursive module `{name}` is not known yet"
        raise error("bad-recursion", message, name.span)


@contextmanager
def functor_parameter(
    env: Env, param: ast.FunctorParam | None, *, outline: bool = False
) -> Iterator[Ident | None]:
    mark, ident = env.mark(), None
    if param is not None:
        type = check_module_type(env, param.type, outline=outline)
        ident = Ident("module", param.name.text, type, state.new_scope(), param.span)
        env.parameters.add(ident)
        env.bind(ident)
    yield ident
    env.restore(mark)


def included_items(type: ModuleType, span: Span) -> list[Ident]:
    signature = scrape(type)
    if not isinstance(signature, Signature):
        raise error("not-a-structure", "only a structure can be included or opened", span)
    check_size(signature, span)
    return Substitution({}).items(signature.items, state.new_scope())


def declare_module_type(env: Env, written: ast.ModuleTypeDecl, outline: bool = False) -> Ident:
    body = None if written.type is None else check_module_type(env, written.type, outline=outline)
    scope = state.new_scope()
    return Ident("module type", written.name.text, ModuleTypeDecl(body), scope, written.span)


def declare_recursive(env: Env, specs: Sequence[ast.ModuleSpec]) -> list[Ident]:
    """Bind recursive modules. Each pass over their types sees what the last one found."""
    scope = state.new_scope()
    idents = [Ident("module", each.name.text, Signature([]), scope, each.span) for each in specs]
    for index, ident in enumerate(idents):
        ident.group = "next" if index else "first"
        env.bind(ident)
    env.parameters.update(idents)
    env.unfinished.update(idents)
    for round in range(3):
        types = [check_module_type(env, each.type, outline=round == 0) for each in specs]
        for ident, type in zip(idents, types, strict=True):
            ident.define(type)
        if round:
            env.unfinished.difference_update(idents)
            _check_recursive_types(idents, specs)
    return idents


def _check_recursive_types(idents: Sequence[Ident], specs: Sequence[ast.ModuleSpec]) -> None:
    owners = {
        path: spec for ident, spec in zip(idents, specs, strict=True) for path in type_paths(ident)
    }
    for check in (check_acyclic, check_regular):
        for path, spec in owners.items():
            try:
                check(path, owners, spec.type.span)
            except Rejected as rejected:
                rejected.point_at(spec.name.span, "in this recursive module")
                raise


def _outline(written: ast.TypeDecl) -> TypeDecl:
    decl = abstract_type(len(written.params))
    if written.constructors is not None or written.labels is not None or written.extensible:
        decl.variance = [INVARIANT] * len(decl.params)
    return decl


class _SignatureChecker:
    def __init__(self, env: Env, outline: bool) -> None:
        self.env = env
        self.outline = outline
        self.exports = items.Exports()
        self.replacements: dict[Path, Any] = {}

    def check(self, specs: Sequence[ast.SignatureItem]) -> Signature:
        env = self.env
        mark, settings = env.mark(), env.warnings.settings
        for spec in specs:
            if self.outline and isinstance(spec, _NOT_IN_OUTLINE):
                continue
            with blamed_on(spec.span):
                declared = _RULES[type(spec)](self, spec)
            (env.add_types if isinstance(spec, ast.Types) else env.add_all)(declared)
            visible = [ident for ident in declared if ident not in self.replacements]
            self.exports.add(visible, spec.span if isinstance(spec, ast.IncludeSpec) else None)
        env.restore(mark)
        env.warnings.settings = settings
        signature = self.exports.signatures()[1]
        check_packages(signature, self.replacements)
        return substitute_away(signature, self.replacements) if self.replacements else signature

    def value(self, spec: ast.ValueSpec) -> list[Ident]:
        return [items.declare_value(self.env, spec)]

    def types(self, spec: ast.Types) -> list[Ident]:
        if self.outline:
            return [
                Ident("type", each.name.text, _outline(each), state.level, each.span)
                for each in spec.declarations
            ]
        idents = declare_types(self.env, spec)
        if spec.substitution:
            for ident in idents:
                decl = ident.info
                if decl.manifest is None or decl.is_data or decl.private or decl.private_row:
                    raise error("bad-substitution", "`:=` needs a type expression", ident.span)
                self.replacements[ident] = type_replacement(ident.info)
        return idents

    def extension(self, spec: ast.TypeExtension) -> list[Ident]:
        return [each.ident for each in items.extend_type(self.env, spec, defines=False)]

    def exception(self, spec: ast.ExceptionDecl) -> list[Ident]:
        return [items.declare_exception(self.env, spec.constructor).ident]

    def module(self, spec: ast.ModuleSpec) -> list[Ident]:
        type = check_module_type(self.env, spec.type, outline=self.outline)
        return [Ident("module", spec.name.text, type, state.new_scope(), spec.span)]

    def module_substitution(self, spec: ast.ModuleSubstitution) -> list[Ident]:
        self.env.bind(self.env.module(spec.target), spec.name.text)
        return []

    def recursive_modules(self, spec: ast.RecursiveModuleSpecs) -> list[Ident]:
        idents = declare_recursive(self.env, spec.modules)
        self.env.parameters.difference_update(idents)
        return idents

    def module_type(self, spec: ast.ModuleTypeDecl) -> list[Ident]:
        ident = declare_module_type(self.env, spec, self.outline)
        if spec.substitution:
            self.replacements[ident] = ident.info.type
        return [ident]

    def open(self, spec: ast.OpenSpec) -> list[Ident]:
        if self.outline:
            _require_finished(self.env, spec.module)
        self.env.open(self.env.module(spec.module), spec.module.span)
        return []

    def include(self, spec: ast.IncludeSpec) -> list[Ident]:
        type = check_module_type(self.env, spec.type, outline=self.outline)
        return included_items(type, spec.type.span)

    def classes(self, spec: ast.ClassSpecs | ast.ClassTypes) -> list[Ident]:
        from caml_llvm.typer.class_declarations import declare_class_types

        return declare_class_types(self.env, spec, outline=self.outline)

    def attribute(self, spec: ast.Attribute) -> list[Ident]:
        self.env.warnings.apply([spec])
        return []

    def unknown(self, spec: ast.Extension) -> list[Ident]:
        raise unsupported(spec)


_NOT_IN_OUTLINE = (ast.ValueSpec, ast.TypeExtension, ast.ExceptionDecl)
_RULES: dict[type, Callable[[_SignatureChecker, Any], list[Ident]]] = {
    ast.ValueSpec: _SignatureChecker.value,
    ast.Types: _SignatureChecker.types,
    ast.TypeExtension: _SignatureChecker.extension,
    ast.ExceptionDecl: _SignatureChecker.exception,
    ast.ModuleSpec: _SignatureChecker.module,
    ast.ModuleSubstitution: _SignatureChecker.module_substitution,
    ast.RecursiveModuleSpecs: _SignatureChecker.recursive_modules,
    ast.ModuleTypeDecl: _SignatureChecker.module_type,
    ast.OpenSpec: _SignatureChecker.open,
    ast.IncludeSpec: _SignatureChecker.include,
    ast.ClassSpecs: _SignatureChecker.classes,
    ast.ClassTypes: _SignatureChecker.classes,
    ast.Attribute: _SignatureChecker.attribute,
    ast.Extension: _SignatureChecker.unknown,
}
