"""Whether a module provides all that a signature asks for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from caml_llvm.typer.compare import RIGID_LEVEL, equal, more_general
from caml_llvm.typer.copying import copy_generic
from caml_llvm.typer.declarations import (
    INJECTIVE,
    NEGATIVE,
    POSITIVE,
    AliasType,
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
from caml_llvm.typer.definitions import (
    definition,
    members,
    module_type,
    normalize,
    normalize_module_type,
    scrape,
    unfold,
)
from caml_llvm.typer.errors import blamed_on, error
from caml_llvm.typer.expand import expand_head, expand_once, is_immediate
from caml_llvm.typer.paths import Ident, Path, roots
from caml_llvm.typer.substitution import Substitution
from caml_llvm.typer.types import GENERIC, Con, Row, Type, Var, resolve
from compilerkit_core.diagnostics import Label, did_you_mean
from compilerkit_core.source import Span


class NotIncluded(Exception):
    def __init__(self, message: str, *labels: Label, help: str | None = None) -> None:
        self.message = message
        self.labels = labels
        self.help = help
        self.inside: list[str] = []


def require(span: Span, actual: ModuleType, wanted: ModuleType, path: Path | None = None) -> None:
    """`path` is where the module is, if it has a name."""
    try:
        with blamed_on(span):
            include(actual, wanted, path)
    except NotIncluded as problem:
        where = f"in `{'.'.join(reversed(problem.inside))}`, " if problem.inside else ""
        raise error(
            "signature-mismatch",
            f"this module does not match its signature: {where}{problem.message}",
            span,
            secondary=problem.labels,
            help=problem.help,
        ) from None


def include(actual: ModuleType, wanted: ModuleType, path: Path | None) -> None:
    if _same_name(actual, wanted):
        return
    if isinstance(actual, AliasType) and path is None:
        path = actual.path
    if isinstance(wanted := unfold(wanted), AliasType):
        if len(roots(wanted.path)) > 1:
            raise NotIncluded(f"`{wanted.path}` is a functor's result, so it has no aliases")
        if path is None or normalize(path) is not normalize(wanted.path):
            raise NotIncluded(f"it is not an alias for `{wanted.path}`")
        return
    found = scrape(actual)
    if isinstance(found, Signature) and isinstance(wanted, Signature):
        _include_items(found, wanted, path)
    elif isinstance(found, FunctorType) and isinstance(wanted, FunctorType):
        _include_functor(found, wanted, path)
    elif not _same_name(found, wanted):
        raise NotIncluded(f"it is {_describe(found)}, but {_describe(wanted)} is required")


def _same_name(a: ModuleType, b: ModuleType) -> bool:
    if not isinstance(a, NamedType) or not isinstance(b, NamedType):
        return False
    return normalize_module_type(a.path) is normalize_module_type(b.path)


def _describe(type: ModuleType) -> str:
    if isinstance(type, NamedType):
        return f"of the abstract type `{type.path}`"
    return "a structure" if isinstance(type, Signature) else "a functor"


def _include_functor(actual: FunctorType, wanted: FunctorType, path: Path | None) -> None:
    if actual.param is None or wanted.param is None:
        if actual.param is not wanted.param:
            raise NotIncluded("one functor takes `()`, and the other takes a module")
        include(_inner(actual.result, {}), wanted.result, None)
        return
    include(module_type(wanted.param), module_type(actual.param), wanted.param)
    param = Ident("module", wanted.param.name, module_type(wanted.param), RIGID_LEVEL)
    required = Substitution({wanted.param: param}).module_type(wanted.result)
    include(_inner(actual.result, {actual.param: param}), required, path and path.applied_to(param))


def _inner(result: ModuleType, paths: dict[Path, Path]) -> ModuleType:
    """A functor's result, with types that no weak variable can stand for: each call has its own."""
    if isinstance(result, Signature):
        return Signature(Substitution(paths).items(result.items, RIGID_LEVEL))
    return Substitution(paths).module_type(result)


def _include_items(actual: Signature, wanted: Signature, path: Path | None) -> None:
    inside = path and members(path)
    paths: dict[Path, Path] = {}
    for item in wanted.items:
        found = actual.index.get((item.kind, item.name))
        if found is None:
            near = did_you_mean(item.name, [each.name for each in actual.items])
            message = f"the {item.kind} `{item.name}` is missing"
            raise NotIncluded(message, Label(item.span, "required here"), help=near)
        paths[item] = inside.path.dot(item.kind, item.name) if inside else found
    substitution = Substitution(paths)
    for item in wanted.items:
        own, required = paths[item], substitution.definition(item)
        if item.kind == "module":
            try:
                include(module_type(own), required, own)
            except NotIncluded as failure:
                failure.inside.append(item.name)
                raise
        elif (problem := _problem(own, required)) is not None:
            raise NotIncluded(
                f"the {item.kind} `{item.name}` differs: {problem}",
                Label(actual.index[item.kind, item.name].span, "defined here"),
                Label(item.span, "required here"),
            )


def _problem(own: Path, wanted: Any) -> str | None:
    actual = definition(own)
    if isinstance(wanted, ValueDecl):
        if not more_general([actual.type], [wanted.type]):
            return f"it has type `{actual.type}`, but `{wanted.type}` is required"
        if wanted.primitive is not None and actual.primitive != wanted.primitive:
            return "it is not the same `external`"
        return None
    if isinstance(wanted, TypeDecl):
        return type_problem(own, actual, wanted)
    if isinstance(wanted, Constructor):
        if actual.private and not wanted.private:
            return "it is private"
        same = equal([actual.result], [wanted.result])
        return _constructor_problem(actual, wanted) if same else "it extends another type"
    if isinstance(wanted, ModuleTypeDecl):
        if wanted.type is None or same_module_type(NamedType(own), wanted.type):
            return None
        return "the two definitions are not equivalent"
    from caml_llvm.typer.class_inclusion import class_problem

    if own.kind == "class" and actual.virtual and not wanted.virtual:
        return "it is virtual"
    return class_problem(actual, wanted)


def same_module_type(a: ModuleType, b: ModuleType) -> bool:
    return forgets_only_types(a, b) and forgets_only_types(b, a)


def forgets_only_types(a: ModuleType, b: ModuleType) -> bool:
    """Whether a module of type `a` is one of type `b` just as it is."""
    try:
        include(a, b, None)
    except NotIncluded:
        return False
    return _layout(a) == _layout(b)


def _layout(type: ModuleType) -> object:
    """The order of the components that exist at run time."""
    found = scrape(type)
    if isinstance(found, FunctorType):
        return found.param and _layout(module_type(found.param)), _layout(found.result)
    if isinstance(found, NamedType):
        return None
    return [
        (item.kind, item.name, _item_layout(item))
        for item in found.items
        if item.kind in ("value", "module", "extension", "class")
    ]


def _item_layout(item: Path) -> object:
    """OCaml stores neither an external nor an alias, so they differ from what it does store."""
    info = definition(item)
    if item.kind == "module":
        return isinstance(info, AliasType), _layout(info)
    return isinstance(info, ValueDecl) and info.primitive is not None


def type_problem(own: Path, actual: TypeDecl, wanted: TypeDecl) -> str | None:
    """Why the declaration at `own` does not do for `wanted`, or None if it does."""
    if len(actual.params) != len(wanted.params):
        return "the number of parameters is not the same"
    itself = Con(GENERIC, own, actual.params)
    if wanted.manifest is None:
        if not more_general(actual.params, wanted.params):
            return "the constraints on the parameters are not the same"
    elif not _manifest_fits(itself, wanted, wanted.manifest):
        shown = f"`{actual.manifest}`" if actual.manifest else "a type of its own"
        return f"it is {'private ' * actual.private}{shown}, but `{wanted.manifest}` is required"
    if wanted.is_data and (problem := definition_problem(actual, wanted)):
        return problem
    if wanted.immediate and not is_immediate(itself):
        return "it is not immediate"
    if wanted.private or wanted.private_row or wanted.extensible or not _is_defined(wanted):
        for has, needs in zip(actual.variance, wanted.variance, strict=True):
            # Either side can add constructors to an extensible type.
            differences = has ^ needs if wanted.extensible and not wanted.private else has & ~needs
            if differences & (POSITIVE | NEGATIVE):
                return "the variance of the parameters is not the same"
            if needs & ~has & INJECTIVE and (wanted.private_row or not _is_defined(wanted)):
                return "it is not injective"
    return None


def _is_defined(decl: TypeDecl) -> bool:
    return decl.is_data or decl.manifest is not None


def _manifest_fits(itself: Con, wanted: TypeDecl, manifest: Type) -> bool:
    row = resolve(manifest)
    if wanted.private_row and isinstance(row, Row) and row.rest is not None:
        free = {resolve(param): param for param in wanted.params}
        rest = resolve(row.rest)
        loose = copy_generic(row, GENERIC, free)
        assert isinstance(loose, Row)
        loose.rest = Var(GENERIC) if isinstance(rest, Con) else rest
        return more_general([*wanted.params, loose], [*itself.args, itself])
    actual: Type | None = itself
    while actual is not None:
        if equal([*itself.args, actual], [*wanted.params, manifest]):
            return True
        actual = expand_head(actual)
        is_hidden = wanted.private and not wanted.is_data
        actual = (
            expand_once(actual, private=True) if is_hidden and isinstance(actual, Con) else None
        )
    return False


def definition_problem(actual: TypeDecl, wanted: TypeDecl) -> str | None:
    """Why the constructors or the fields of two declarations differ."""
    if actual.private and not wanted.private:
        return "it is private"
    if actual.fields is not None and wanted.fields is not None:
        owners = [resolve(fields[0].record).parts() for fields in (actual.fields, wanted.fields)]
        return _fields_problem(actual.fields, wanted.fields, *owners)
    if actual.constructors is None or wanted.constructors is None:
        return None if actual.extensible and wanted.extensible else "it is another kind of type"
    if [each.name for each in actual.constructors] != [each.name for each in wanted.constructors]:
        return "the constructors, or their order, are not the same"
    for a, b in zip(actual.constructors, wanted.constructors, strict=True):
        if a.generalized != b.generalized or a.unboxed != b.unboxed:
            return f"`{a.name}` is declared in another form"
        if problem := _constructor_problem(a, b):
            return problem
    return None


def _constructor_problem(a: Constructor, b: Constructor) -> str | None:
    left, right = resolve(a.result).parts(), resolve(b.result).parts()
    if a.inline is not None and b.inline is not None:
        return _fields_problem(a.inline.fields or (), b.inline.fields or (), left, right)
    if len(a.args) != len(b.args) or not equal([*left, *a.args], [*right, *b.args]):
        return f"the arguments of `{a.name}` are not the same"
    return None


def _fields_problem(
    a: Sequence[Field], b: Sequence[Field], left: Sequence[Type], right: Sequence[Type]
) -> str | None:
    if [(each.name, each.mutable) for each in a] != [(each.name, each.mutable) for each in b]:
        return "the fields, their order or their mutability are not the same"
    if not equal([*left, *[each.type for each in a]], [*right, *[each.type for each in b]]):
        return "the types of the fields are not the same"
    if a[0].layout != b[0].layout:
        return "only one of the two records is stored unboxed"
    return None
