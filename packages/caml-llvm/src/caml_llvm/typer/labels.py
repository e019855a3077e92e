"""Which constructor or field a name means: the expected type decides, else the latest one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from caml_llvm.syntax import ast
from caml_llvm.typer.copying import Memo, copy_generic
from caml_llvm.typer.declarations import Constructor, Field
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.env import Env, unbound
from caml_llvm.typer.errors import Rejected, agree, error, plural
from caml_llvm.typer.expand import data_declaration, head_path
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Con, Type, resolve
from compilerkit_core.diagnostics import Label, did_you_mean
from compilerkit_core.source import Span

L = TypeVar("L", Constructor, Field)
S = TypeVar("S", ast.Expr, ast.Pattern)


def find_constructor(env: Env, name: ast.LongIdent, expected: Type | None) -> Constructor:
    table = env.constructors if name.prefix is None else env.inside(name.prefix).labels[0]
    candidates = table.get(name.name, ())
    if expected is not None and (known := data_declaration(expected)) is not None:
        con, decl = known
        if decl.fields is None:
            return _of_type("constructor", name, candidates, con, decl.constructors or ())
    if not candidates:
        raise unbound("constructor", name, table)
    return candidates[-1]


def find_fields(
    env: Env, names: Sequence[ast.LongIdent], expected: Type | None, *, complete: bool = False
) -> list[Field]:
    """The fields of one record. A module named on one of them holds for all."""
    known = None if expected is None else data_declaration(expected)
    shared = next((name.prefix for name in names if name.prefix is not None), None)
    fields = []
    for name in names:
        prefix = name.prefix or shared
        table = env.fields if prefix is None else env.inside(prefix).labels[1]
        candidates = table.get(name.name, ())
        if known is not None and known[1].fields is not None:
            fields.append(_of_type("field", name, candidates, known[0], known[1].fields))
        elif candidates:
            fields.append(_best_field(candidates, names, complete))
        else:
            raise unbound("field", name, table)
    return fields


def _best_field(
    candidates: Sequence[Field], names: Sequence[ast.LongIdent], complete: bool
) -> Field:
    if len(candidates) == 1 or (len(names) == 1 and not complete):
        return candidates[-1]
    wanted = {name.name for name in names}
    best = None
    for each in reversed(candidates):
        if wanted <= {field.name for field in each.siblings}:
            if not complete or len(each.siblings) == len(wanted):
                return each
            best = best or each
    return best or candidates[-1]


def _of_type(
    what: str, name: ast.LongIdent, candidates: Sequence[L], con: Con, declared: Sequence[L]
) -> L:
    for candidate in reversed(candidates):
        owner = resolve(candidate.record if isinstance(candidate, Field) else candidate.result)
        if isinstance(owner, Con) and (
            owner.path is con.path or head_path(owner) is head_path(con)
        ):
            return candidate
    if name.prefix is None:
        for each in declared:
            if each.name == name.name:
                return each
    raise _not_in_type(what, name, candidates, con, declared)


def _not_in_type(
    what: str, name: ast.LongIdent, candidates: Sequence[L], con: Con, declared: Sequence[L]
) -> Rejected:
    owners = [each.record if isinstance(each, Field) else each.result for each in candidates[-1:]]
    rejected = error(
        f"wrong-{what}",
        f"the type `{con}` is expected here, and it has no {what} `{name}`",
        Label(name.span, "".join([f"expected `{con}`, found `{owner}`" for owner in owners])),
        help=did_you_mean(name.name, [each.name for each in declared]),
    )
    rejected.expected = con
    return rejected


def specialize(owner: Type, expected: Type, span: Span, subject: str) -> Memo:
    """Equate a declared record or variant type with `expected`.

    Copy the types of its fields or arguments with the memo that this gives.
    """
    owner, expected = resolve(owner), resolve(expected)
    if (
        isinstance(owner, Con)
        and isinstance(expected, Con)
        and owner.path is expected.path
        and not type_decl(owner.path).constrained
    ):
        return {resolve(param): arg for param, arg in zip(owner.args, expected.args, strict=True)}
    memo: Memo = {}
    agree(span, copy_generic(owner, state.level, memo), expected, subject)
    return memo


def constructor_arguments(constructor: Constructor, arg: S | None, span: Span) -> Sequence[S]:
    """`C (a, b)` has two arguments or one, as the declaration says."""
    arity = len(constructor.args)
    given: Sequence[S]
    if arg is None:
        given = ()
    elif arity > 1 and isinstance(arg, ast.Tuple | ast.PTuple):
        given = arg.items
    elif isinstance(arg, ast.PAny):
        given = [arg] * arity
    else:
        given = (arg,)
    if len(given) != arity:
        takes = plural(arity, "argument")
        message = f"the constructor `{constructor.name}` takes {takes}, but has {len(given)} here"
        raise error("constructor-arity", message, span)
    return given


def check_distinct(fields: Sequence[Field], span: Span) -> None:
    seen = set()
    for field in fields:
        if field.name in seen:
            raise error("duplicate-field", f"the field `{field.name}` is given twice", span)
        seen.add(field.name)
