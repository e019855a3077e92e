"""Seeing through type abbreviations, and through the equations of GADT patterns."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer.copying import MAX_TYPE_NODES, Memo, TypeTooLarge, copy_generic
from caml_llvm.typer.declarations import TypeDecl
from caml_llvm.typer.definitions import definition, type_decl
from caml_llvm.typer.paths import Path
from caml_llvm.typer.state import state
from caml_llvm.typer.types import (
    GENERIC,
    Con,
    Object,
    Poly,
    Row,
    RowName,
    Type,
    Var,
    Variant,
    free_variables,
    resolve,
)


def apply_params(
    params: Sequence[Type], args: Sequence[Type], body: Type, level: int = GENERIC
) -> Type:
    """`body`, a part of a declaration, with `args` for the declaration's parameters."""
    memo: Memo = {}
    constrained = []
    for param, arg in zip(params, args, strict=False):
        if type(param) is Var and param.link is None:
            memo.setdefault(param, arg)
        else:
            constrained.append((param, arg))
    for param, arg in constrained:
        _bind(param, arg, memo)
    return copy_generic(body, level, memo)


def _bind(param: Type, arg: Type, memo: Memo) -> None:
    """Arguments already satisfy their parameters' constraints, so matching is enough."""
    param = resolve(param)
    if param in memo or param.level != GENERIC:
        return
    memo[param] = arg
    if isinstance(param, Var):
        return
    arg = resolve(arg)
    if isinstance(param, Row) and param.rest is not None and param.has_variable:
        memo[resolve(param.rest)] = arg
    # Expanding no more than needed matters: the argument may mention this very type.
    if all([var in memo for var in free_variables(param)]):
        return
    if not (isinstance(param, Con) and isinstance(arg, Con) and param.path is arg.path):
        if isinstance(param, Con) and (expanded := expand_once(param)) is not None:
            _bind(expanded, arg, memo)
            return
        arg = expand_head(arg)
    for mine, theirs in _counterparts(param, arg):
        _bind(mine, theirs, memo)


def _counterparts(a: Type, b: Type) -> list[tuple[Type, Type]]:
    if not isinstance(a, Row) or not isinstance(b, Row):
        return list(zip(a.parts(), b.parts(), strict=False)) if type(a) is type(b) else []
    pairs: list[tuple[Type, Type]] = []
    if a.name and b.name and a.name.path is b.name.path:
        pairs += zip(a.name.args, b.name.args, strict=True)
    if isinstance(a, Object) and isinstance(b, Object):
        pairs += [(a.methods[name], b.methods[name]) for name in a.methods if name in b.methods]
    elif isinstance(a, Variant) and isinstance(b, Variant):
        for name in a.tags.keys() & b.tags.keys():
            pairs += zip(a.tags[name].args, b.tags[name].args, strict=False)
    return pairs


def expand_once(con: Con, *, private: bool = False) -> Type | None:
    """What the type abbreviates, or None."""
    path = con.path
    decl: TypeDecl = path.info or definition(path)
    body = decl.manifest
    if body is None:
        if state.equations and path in state.equations:
            return copy_generic(state.equations[path].type, con.level, {})
        return None
    if decl.private and not private and not decl.is_data:
        return None
    if decl.local:
        return resolve(body)
    body = resolve(body)
    expanded = resolve(apply_params(decl.params, con.args, body, con.level))
    is_own = isinstance(body, Row) and body.level == GENERIC and not body.has_variable
    if is_own and isinstance(expanded, Row) and not decl.private and not decl.constrained:
        expanded.name = RowName(path, con.args)
    return expanded


def expand_head(type: Type) -> Type:
    """The type with no abbreviation at its top."""
    if type.link is not None:
        type = resolve(type)
    steps = 0
    while isinstance(type, Con) and (expanded := expand_once(type)) is not None:
        type, steps = expanded, steps + 1
        # A functor over recursive modules can hide a cycle from every earlier check.
        if steps > MAX_TYPE_NODES:
            raise TypeTooLarge
    while state.equations and (marker := revealed_marker(type)) is not None:
        type = expand_once(marker) or type
    return type


def revealed_marker(type: Type) -> Con | None:
    """A row's abstract variable, if a GADT pattern showed what the whole row is."""
    rest = resolve(type.rest) if isinstance(type, Row) and type.rest else None
    return rest if isinstance(rest, Con) and rest.path in state.equations else None


def expand_private(type: Type) -> Type:
    """Like `expand_head`, also through private abbreviations."""
    type = resolve(type)
    while isinstance(type, Con) and (expanded := expand_once(type, private=True)) is not None:
        type = expanded
    return type


def head_path(type: Type) -> Path | None:
    """The type constructor at the top of a type, once expanded."""
    type = expand_head(type)
    return type.path if isinstance(type, Con) else None


def data_declaration(type: Type) -> tuple[Con, TypeDecl] | None:
    """The first record, variant or extensible type that `type` abbreviates."""
    current: Type | None = resolve(type)
    while isinstance(current, Con):
        decl = type_decl(current.path)
        if decl.is_data:
            return current, decl
        current = expand_once(current)
    return None


def representation(type: Type) -> Type:
    """The type whose values look the same at run time, through `[@@unboxed]` wrappers."""
    seen = set()
    while True:
        type = expand_private(type)
        if isinstance(type, Poly):
            type = type.body
            continue
        if not isinstance(type, Con) or type.path in seen:
            return type
        seen.add(type.path)
        decl = type_decl(type.path)
        if decl.fields and decl.fields[0].layout == "unboxed":
            owner, content = decl.fields[0].record, decl.fields[0].type
        elif decl.constructors and decl.constructors[0].unboxed:
            owner, content = decl.constructors[0].result, decl.constructors[0].args[0]
        else:
            return type
        type = apply_params(resolve(owner).parts(), type.args, content)


def is_immediate(type: Type) -> bool:
    """Whether no value of the type is a pointer."""
    type = representation(type)
    if isinstance(type, Variant):
        return type.closed and not any([tag.args for tag in type.tags.values()])
    return isinstance(type, Con) and type_decl(type.path).immediate
