"""`with` constraints on signatures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy as shallow_copy
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion
from caml_llvm.typer.copying import Memo, copy_generic
from caml_llvm.typer.declarations import (
    AliasType,
    FunctorType,
    ModuleType,
    ModuleTypeDecl,
    NamedType,
    Signature,
    TypeDecl,
)
from caml_llvm.typer.definitions import definition, members, module_type, scrape, strengthen
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import error
from caml_llvm.typer.paths import Applied, Dot, Ident, Kind, Path
from caml_llvm.typer.substitution import Substitution, TypeFunction
from caml_llvm.typer.type_declarations import DeclarationBuilder, are_constrained, finish_types
from caml_llvm.typer.types import GENERIC, Con, resolve
from compilerkit_core.diagnostics import Label, did_you_mean
from compilerkit_core.source import NO_SPAN, Span

Constraint = ast.WithType | ast.WithModule | ast.WithModuleType


def constrain(
    env: Env,
    type: ModuleType,
    constraint: Constraint,
    span: Span,
    translate: Callable[[Env, ast.ModuleType], ModuleType],
) -> Signature:
    def redefine(item: Ident) -> Any:
        """Give `item` its new definition, and return what may take its place."""
        if isinstance(constraint, ast.WithType):
            return _redefine_type(env, item, constraint.declaration, span)
        old = definition(item)
        if isinstance(constraint, ast.WithModule):
            target = env.module(constraint.target)
            new = module_type(target)
            if not isinstance(new, AliasType):
                new = strengthen(new, target, aliasable=False)
            # `=` gives a copy of the module's type, which is no alias for it.
            if isinstance(old, AliasType) and not constraint.substitution:
                inclusion.require(span, scrape(new), old)
            inclusion.require(span, module_type(target), old, target)
            item.define(new)
            return target
        body = translate(env, constraint.type)
        if old.type is not None and not inclusion.same_module_type(old.type, body):
            message = f"`{constraint.name}` already has a different definition"
            raise error("signature-mismatch", message, span)
        item.define(ModuleTypeDecl(body))
        return body

    kinds: dict[object, Kind] = {ast.WithType: "type", ast.WithModule: "module"}
    names = str(constraint.name).split(".")
    steps: list[tuple[Kind, str]] = [("module", name) for name in names[:-1]]
    steps.append((kinds.get(constraint.__class__, "module type"), names[-1]))
    return _rewrite(type, steps, redefine, constraint.substitution, span)[0]


def _rewrite(
    type: ModuleType,
    steps: Sequence[tuple[Kind, str]],
    redefine: Callable[[Ident], Any],
    remove: bool,
    span: Span,
) -> tuple[Signature, Any]:
    original = scrape(type)
    if not isinstance(original, Signature):
        raise error("not-a-structure", "only a signature can be constrained by `with`", span)
    signature = Signature(Substitution({}).items(original.items))
    item = signature.index.get(steps[0])
    if item is None or item.group == "implied":
        kind, name = steps[0]
        help = did_you_mean(name, [each.name for each in signature.items if each.kind == kind])
        raise error("signature-mismatch", f"the signature has no {kind} `{name}`", span, help=help)
    if len(steps) == 1:
        replacement = redefine(item)
    else:
        inner, replacement = _rewrite(definition(item), steps[1:], redefine, remove, span)
        if not isinstance(definition(item), AliasType) or remove:
            item.define(inner)
    if not remove:
        return signature, replacement
    path: Path = item
    for kind, name in steps[1:]:
        path = path.dot(kind, name)
    return substitute_away(signature, {path: replacement}, span), replacement


def substitute_away(
    signature: Signature, replacements: dict[Path, Any], span: Span | None = None
) -> Signature:
    """The signature without these items, and with a path or a definition where it named them."""
    substitution = Substitution({})
    for path, replacement in replacements.items():
        table = substitution.paths if isinstance(replacement, Path) else substitution.expansions
        table[path] = replacement
        own_span = path.span if isinstance(path, Ident) else NO_SPAN
        _check_removable(signature, path, replacement, span or own_span)
    kept = substitution.items([item for item in signature.items if item not in replacements])
    for before, item in zip([None, *kept], kept, strict=False):
        if item.group == "next" and (before is None or before.kind != item.kind):
            item.group = "first"
    return Signature(kept)


def _check_removable(signature: Signature, path: Path, replacement: Any, span: Span) -> None:
    problem = None
    if isinstance(replacement, TypeFunction) and are_constrained(replacement.params):
        problem = "its parameters are constrained"
    elif isinstance(path, Dot) or isinstance(replacement, Signature | FunctorType):
        uses = _WholeUses()
        uses.module_type(signature)
        if path in uses.packed and not isinstance(replacement, NamedType):
            problem = "a first-class module type needs its name"
        owner = path
        while isinstance(owner, Dot):
            if owner.parent in uses.aliased or owner in uses.required:
                problem = f"`{owner.parent}` is also used as a whole"
            owner = owner.parent
    if problem is not None:
        raise error("bad-substitution", f"`{path}` cannot be substituted away: {problem}", span)


def check_packages(signature: Signature, replacements: dict[Path, Any]) -> None:
    """A module type that `:=` gives only a passing name cannot be that of a first-class module."""
    nameless: set[Path] = set()
    for path, type in replacements.items():
        is_named = isinstance(type, NamedType) and type.path not in nameless
        if path.kind == "module type" and not is_named:
            nameless.add(path)
    for item in [*replacements, *signature.items] if nameless else ():
        assert isinstance(item, Ident)
        uses = _WholeUses()
        uses.items([item])
        for path in uses.packed & nameless:
            message = f"`{path}` is substituted away, and a first-class module type needs its name"
            raise error("bad-substitution", message, item.span)


def functor_arguments(type: ModuleType) -> set[Path]:
    uses = _WholeUses()
    uses.module_type(type)
    return uses.arguments


class _WholeUses(Substitution):
    """Finds aliased modules, what functors require of their arguments, and packed types."""

    def __init__(self) -> None:
        super().__init__({})
        self.aliased: set[Path] = set()
        self.arguments: set[Path] = set()
        self.required: set[Path] = set()
        self.packed: set[Path] = set()

    def path(self, path: Path) -> Path:
        functor = scrape(module_type(path.functor)) if isinstance(path, Applied) else None
        if isinstance(path, Applied) and isinstance(functor, FunctorType) and functor.param:
            needs = members(functor.param)
            self.arguments.add(path.argument)
            self.required |= {path.argument.dot(*key) for key in (needs.index if needs else ())}
        return super().path(path)

    def package_path(self, path: Path) -> Path:
        self.packed.add(path)
        return super().package_path(path)

    def items(self, items: Sequence[Ident], *_: Any, **__: Any) -> list[Ident]:
        for item in items:
            info = self.definition(item)
            if isinstance(info, AliasType):
                self.aliased.add(info.path)
        return list(items)


def type_replacement(decl: TypeDecl) -> Path | TypeFunction:
    assert decl.manifest is not None
    body = resolve(decl.manifest)
    params = [resolve(param) for param in decl.params]
    if isinstance(body, Con) and [resolve(arg) for arg in body.args] == params:
        return body.path
    return TypeFunction(params, body)


def _redefine_type(env: Env, item: Ident, written: ast.TypeDecl, span: Span) -> Any:
    old: TypeDecl = definition(item)
    new = DeclarationBuilder(env, item).build(written)
    item.define(new)
    finish_types([item], [written])
    problem = None
    if old.is_data and len(new.params) == len(old.params) and new.manifest is not None:
        original = resolve(new.manifest)
        problem = "it is not a named type"
        if new.private and not old.private:
            problem = "it is private"
        elif isinstance(original, Con):
            problem = inclusion.definition_problem(definition(original.path), old)
        memo: Memo = {resolve(a): b for a, b in zip(new.params, old.params, strict=True)}
        manifest, new = copy_generic(new.manifest, GENERIC, memo), shallow_copy(old)
        new.manifest = manifest
        item.define(new)
    if problem := problem or inclusion.type_problem(item, new, old):
        message = f"this definition of `{item.name}` does not fit the signature's: {problem}"
        raise error("signature-mismatch", message, span, secondary=[Label(written.span)])
    return type_replacement(new)
