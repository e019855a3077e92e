"""Module expressions, and the expressions that hold modules.

Functors are applicative: `F (X).t` is one type wherever it occurs (Leroy, "Applicative
functors and fully transparent higher-order modules", 1995).
"""

from __future__ import annotations

from typing import Any, NamedTuple

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion, items, packages, signatures, structures, tree
from caml_llvm.typer.constraints import functor_arguments
from caml_llvm.typer.cycles import check_recursive_modules
from caml_llvm.typer.declarations import (
    AliasType,
    FunctorType,
    ModuleType,
    Signature,
    TypeDecl,
)
from caml_llvm.typer.definitions import definition, module_type, normalize, scrape, strengthen
from caml_llvm.typer.elimination import CannotEliminate, eliminate
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import agree, error
from caml_llvm.typer.paths import Ident, Path, UnitIdent
from caml_llvm.typer.rules import check, infer, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import Substitution, class_type_parts
from caml_llvm.typer.types import GENERIC, Con, Type, free_variables
from caml_llvm.typer.warnings import has_attribute
from compilerkit_core.source import Span


class Place(NamedTuple):
    """Where a module expression stands.

    The body of an `applicative` functor may not make new types at run time. `anchor` is
    the recursive module that this expression defines, or a part of one. The values of a
    structure that `is_global` are stored as the unit's own are, and are no local variables.
    """

    applicative: bool = False
    anchor: Path | None = None
    is_global: bool = False


ANYWHERE = Place()


def check_module(
    env: Env, written: ast.ModuleExpr, place: Place = ANYWHERE, *, alias: bool = False
) -> tree.ModuleExpr:
    """With `alias`, a module's name gives an alias rather than a copy of its signature."""
    span = written.span
    match written:
        case ast.MIdent(name):
            path = env.module(name)
            aliasable = env.is_aliasable(path)
            if alias and aliasable:
                return tree.ModulePath(AliasType(path), path, span=span)
            env.used.add(path)
            type = module_type(path)
            if isinstance(type, AliasType):
                type = strengthen(module_type(normalize(path)), type.path, aliasable=True)
            else:
                type = strengthen(type, path, aliasable=aliasable)
            return tree.ModulePath(type, path, span=span)
        case ast.MStructure():
            return structures.check_structure(env, written, place)
        case ast.MFunctor(param, body):
            with signatures.functor_parameter(env, param) as ident:
                result = check_module(env, body, Place(applicative=ident is not None))
            env.has_weak_functor |= bool(weak_types(result.type))
            return tree.Functor(FunctorType(ident, result.type), ident, result, span=span)
        case ast.MApply():
            return _apply(env, written, Place(place.applicative))
        case ast.MConstraint(module, required):
            inner = check_module(env, module, place, alias=True)
            type = signatures.check_module_type(env, required)
            inclusion.require(module.span, inner.type, type, _path_of(inner))
            return tree.ModuleConstraint(type, inner, span=span)
        case ast.MUnpack(value):
            expr = infer(env, value)
            type = packages.unpacked_type(expr.type, span)
            if place.applicative and _makes_types(type):
                raise _generative(span)
            return tree.Unpack(type, expr, span=span)
    raise unsupported(written)


def _generative(span: Span) -> Exception:
    message = "this makes new types each time it runs, which an applicative functor may not do"
    return error("generative-module", message, span, help="give the functor a last parameter `()`")


def _makes_types(type: ModuleType) -> bool:
    found = scrape(type)
    if isinstance(found, FunctorType):
        return _makes_types(found.result)
    if not isinstance(found, Signature):
        return True
    for item in found.items:
        info = definition(item)
        if isinstance(info, TypeDecl) and (info.manifest is None or info.private):
            return True
        if item.kind == "extension" and definition(item).inline is not None:
            return True
        if item.kind == "module" and not isinstance(info, AliasType) and _makes_types(info):
            return True
    return any([item.kind == "module type" for item in found.items])


def _path_of(module: tree.ModuleExpr) -> Path | None:
    if isinstance(module, tree.ModulePath):
        return module.path
    if isinstance(module, tree.ModuleApply) and module.argument is not None:
        functor, argument = _path_of(module.functor), _path_of(module.argument)
        return functor and argument and functor.applied_to(argument)
    return None


def _apply(env: Env, written: ast.MApply, place: Place, *, named: bool = True) -> tree.ModuleExpr:
    """Only when all the arguments are `named` can the result's types be `F(X).t`."""
    argument = None if written.argument is None else check_module(env, written.argument, place)
    named = named and argument is not None and _path_of(argument) is not None
    functor: tree.ModuleExpr
    if isinstance(written.functor, ast.MApply):
        functor = _apply(env, written.functor, place, named=named)
    elif isinstance(written.functor, ast.MIdent) and not named:
        own = env.module(written.functor.name)
        env.used.add(own)
        functor = tree.ModulePath(module_type(normalize(own)), own, span=written.functor.span)
    else:
        functor = check_module(env, written.functor, place)
    type, span = scrape(functor.type), written.span
    if not isinstance(type, FunctorType):
        raise error("not-a-functor", "this module is not a functor", span)
    signatures.check_size(type, span)
    if type.param is None:
        if argument is not None and not (
            isinstance(argument, tree.Structure) and not argument.items
        ):
            raise error("not-a-functor", "this functor is generative: apply it to `()`", span)
        if place.applicative and _makes_types(type.result):
            raise _generative(span)
        return tree.ModuleApply(type.result, functor, None, span=span)
    if argument is None:
        raise error("not-a-functor", "this functor takes a module, not `()`", span)
    path = _path_of(argument)
    inclusion.require(span, argument.type, module_type(type.param), path)
    actual = path or Ident("module", type.param.name, argument.type)
    result = Substitution({type.param: actual}).module_type(type.result)
    check_recursive_modules(result, span)
    if path is None:
        try:
            result = eliminate({actual}, result)
        except CannotEliminate:
            message = "the functor's result mentions types of its argument, which has no name"
            help = "bind the argument to a module name first"
            raise error("type-escapes", message, span, help=help) from None
    return tree.ModuleApply(result, functor, argument, span=span)


def type_of(env: Env, written: ast.ModuleExpr) -> ModuleType:
    """`module type of written`"""
    if not isinstance(written, ast.MIdent):
        type = check_module(env, written).type
    else:
        path = env.module(written.name)
        normal = normalize(path)
        type = module_type(normal)
        # The library's modules count as aliases, as they are in OCaml's `Stdlib`.
        if normal is not path or (isinstance(path, UnitIdent) and path.in_library):
            type = strengthen(type, normal, aliasable=False)
    check_generalized(type, written.span)
    if has_attribute(written, "remove_aliases"):
        return _without_aliases(type, {path.name for path in functor_arguments(type)})
    return type


def _without_aliases(type: ModuleType, kept: set[str]) -> ModuleType:
    """Types such as `F(M).t` depend on what `M` is, so the aliases with a `kept` name stay."""

    def adjust(item: Ident, info: Any) -> Any:
        is_kept = item.kind != "module" or (isinstance(info, AliasType) and item.name in kept)
        return info if is_kept else _without_aliases(info, kept)

    found = scrape(type)
    if not isinstance(found, Signature):
        return found
    return Signature(Substitution({}).items(found.items, adjust=adjust))


def weak_types(type: ModuleType, span: Span | None = None) -> list[tuple[Ident, Type, Span]]:
    """The types with a variable that is not generic, each with its item and where to blame it."""
    if isinstance(type, FunctorType):
        return weak_types(type.result, span)
    if not isinstance(type, Signature) or type.is_generic:
        return []
    found = []
    for item in type.items:
        if item.kind == "module":
            found += weak_types(module_type(item), span or item.span)
        elif item.kind in ("value", "class"):
            info = definition(item)
            for part in [info.type] if item.kind == "value" else class_type_parts(info.type):
                if any([var.level != GENERIC for var in free_variables(part)]):
                    found.append((item, part, span or item.span))
    type.is_generic = not found
    return found


def check_generalized(type: ModuleType, span: Span | None = None) -> None:
    """An interface may not have weak type variables. They are blamed on `span`, if given."""
    for item, part, place in weak_types(type, span):
        raise error(
            "weak-type",
            f"the type of `{item.name}` is not fully known: `{part}`",
            place,
            note="a value can be polymorphic, but the result of a computation cannot",
            help="annotate it, or if it is a function, write out its parameter",
        )


def open_module(env: Env, written: ast.ModuleExpr, place: Place = ANYWHERE) -> tree.Include | None:
    """Bring a module's components into scope. Unless it has a name, that takes an item."""
    if isinstance(written, ast.MIdent):
        env.open(env.module(written.name), written.span)
        return None
    module = check_module(env, written, place._replace(anchor=None))
    idents = signatures.included_items(module.type, written.span)
    env.add_all(idents)
    return tree.Include(module, tuple(idents), is_open=True, span=written.span)


@rule(ast.LetOpen)
@rule(ast.LetModule)
@rule(ast.LetException)
def let_item(
    env: Env, expr: ast.LetOpen | ast.LetModule | ast.LetException, expected: Type
) -> tree.Expr:
    outer, mark = state.level, env.mark()
    item: tree.Item | None
    if isinstance(expr, ast.LetOpen):
        item = open_module(env, expr.module)
    elif isinstance(expr, ast.LetModule):
        item = structures.bind_module(env, expr.name.text, expr.module, ANYWHERE, expr.name.span)
        env.bind(item.ident)
    else:
        item = items.declare_exception(env, expr.constructor)
        env.add_all([item.ident])
    body = check(env, expr.body, expected)
    env.restore(mark)
    state.level = outer
    return body if item is None else tree.LetItem(expected, item, body, span=expr.span)


@rule(ast.Pack)
def pack(env: Env, expr: ast.Pack, expected: Type) -> tree.Expr:
    package = packages.as_package(expected, expr.span)
    outer = state.enter()
    scope = state.level
    module = check_module(env, expr.module)
    owner = _path_of(module) or Ident("module", "M", module.type, scope)
    own_types = []
    for name in package.names:
        item = packages.find_type(module.type, name)
        if item is None or definition(item).params:
            message = f"this module has no plain type `{name}`"
            raise error("signature-mismatch", message, module.span)
        *outer_modules, last = name.split(".")
        path = owner
        for each in outer_modules:
            path = path.dot("module", each)
        own_types.append(Con(state.level, path.dot("type", last)))
    inclusion.require(
        module.span, module.type, packages.package_signature(package, own_types), owner
    )
    for own, wanted in zip(own_types, package.args, strict=True):
        agree(expr.span, own, wanted, "module's type")
    state.level = outer
    signature = packages.package_signature(package, package.args)
    return tree.Pack(
        expected, tree.ModuleConstraint(signature, module, span=module.span), span=expr.span
    )
