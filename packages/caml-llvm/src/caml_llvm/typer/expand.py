"""Seeing through type abbreviations, and through the equations of GADT patterns."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer.copying import Memo, copy_generic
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
    resolve,
)


def apply_params(
    params: Sequence[Type], args: Sequence[Type], body: Type, level: int = GENERIC
) -> Type:
    """`body`, a part of a declaration, with `args` for the declaration's parameters."""
    memo: Memo = {}
    for param, arg in zip(params, args, strict=True):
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
    arg = expand_head(arg)
    if isinstance(param, Con) and (expanded := expand_once(param)) is not None:
        _bind(expanded, arg, memo)
    elif isinstance(param, Object) and isinstance(arg, Object):
        if param.rest is not None:
            for name in param.methods.keys() & arg.methods.keys():
                _bind(param.methods[name], arg.methods[name], memo)
        elif param.name is None:
            for name, method in param.methods.items():
                _bind(method, arg.methods.get(name, method), memo)
    elif isinstance(param, Variant) and isinstance(arg, Variant):
        if param.rest is not None or param.name is None:
            for name in param.tags.keys() & arg.tags.keys():
                for mine, theirs in zip(param.tags[name].args, arg.tags[name].args, strict=False):
                    _bind(mine, theirs, memo)
    elif type(param) is type(arg):
        for mine, theirs in zip(param.parts(), arg.parts(), strict=False):
            _bind(mine, theirs, memo)
    if isinstance(param, Row) and isinstance(arg, Row) and param.name and arg.name:
        for mine, theirs in zip(param.name.args, arg.name.args, strict=False):
            _bind(mine, theirs, memo)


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
    if isinstance(body, Row) and body.level == GENERIC and not body.has_variable:
        if isinstance(expanded, Row) and not decl.private and not decl.constrained:
            expanded.name = RowName(path, con.args)
    return expanded


def expand_head(type: Type) -> Type:
    """The type with no abbreviation at its top."""
    if type.link is not None:
        type = resolve(type)
    while isinstance(type, Con) and (expanded := expand_once(type)) is not None:
        type = expanded
    return type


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
