"""What a type says about its values, seen through every abstraction that is known statically.

A question about a type variable goes to the `Instance` that binds it, which notes that its code
depends on the answer. Asking no more than is needed is what lets uses share an instance.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.lower.code import BOXED
from caml_llvm.lower.scope import Scope, TypeName
from caml_llvm.typer import predefined, types
from caml_llvm.typer.declarations import TypeDecl
from caml_llvm.typer.definitions import MissingComponent, type_decl
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.paths import Path
from caml_llvm.typer.types import Con, Type, Var

ValueKind = Literal["unknown", "int", "float", "int32", "int64", "nativeint", "other"]
"""An `int` is any immediate. An `other` may be one too, but is no boxed number."""

Question = Callable[[Type, Scope], Any]

_BASIC: dict[Path, ValueKind] = dict.fromkeys(predefined.TYPES.values(), "other")
_BASIC |= dict.fromkeys([predefined.INT, predefined.CHAR, predefined.BOOL, predefined.UNIT], "int")
_BASIC |= {predefined.FLOAT: "float", predefined.INT32: "int32", predefined.INT64: "int64"}
_BASIC |= {predefined.NATIVEINT: "nativeint"}
_HELD_AS = {"int": ir.Type.INT, **BOXED}
_ABSTRACT = TypeDecl()
_MAX_EXPANSIONS = 200
"""Through recursive modules, a chain of abbreviations may never end."""


class Head(NamedTuple):
    """A type that is no abbreviation. A `Con` has its declaration, if that could be found."""

    type: Type
    scope: Scope
    named: TypeName | None = None
    decl: TypeDecl = _ABSTRACT


def with_arguments(scope: Scope, params: Sequence[Type], args: Sequence[object]) -> Scope:
    """A scope in which each parameter stands for a type and its scope, or for a shape."""
    if not params:
        return scope
    inner = scope.child()
    inner.names.update(zip([types.resolve(param) for param in params], args, strict=False))
    return inner


def head(type: Type, scope: Scope) -> Head:
    for _ in range(_MAX_EXPANSIONS):
        while type.link is not None:
            type = type.link
        if isinstance(type, Con):
            if type.path in _BASIC:
                return Head(type, scope, TypeName(type.path, scope.context.root), type.path.info)
            named: TypeName | None = scope.find(type.path)
            try:
                decl = type_decl(named.ident if named else type.path)
            except MissingComponent:
                break
            if decl.manifest is None:
                return Head(type, scope, named, decl)
            args = [(arg, scope) for arg in type.args]
            scope = with_arguments(named.scope if named else scope, decl.params, args)
            type = decl.manifest
        elif isinstance(type, types.Poly):
            type = type.body
        elif (argument := scope.names.get(type)).__class__ is tuple:
            type, scope = argument
        else:
            break
    return Head(type, scope)


def ask_instance(question: Question, variable: Type, scope: Scope) -> Any:
    """None if no enclosing function is specialised on the variable."""
    outer: Scope | None = scope
    while outer is not None:
        if outer.instance is not None and variable in outer.instance.variables:
            return outer.instance.answer(question, variable)
        outer = outer.parent
    return None


def kind(type: Type, scope: Scope) -> ValueKind:
    return _kind(type, scope, kind)


def number_kind(type: Type, scope: Scope) -> ValueKind:
    """Like `kind`, but tells apart only the boxed numbers."""
    found = _kind(type, scope, number_kind)
    return found if found in BOXED else "unknown"


def held_as(type: Type, scope: Scope) -> ir.Type:
    """The type for a variable or a result. Only numbers are worth a function's being copied."""
    return _HELD_AS.get(_kind(type, scope, number_kind), ir.Type.VALUE)


def stored_as(type: Type, scope: Scope) -> ir.Type:
    """The type for a write, which needs no barrier if it is of an immediate."""
    return _HELD_AS.get(kind(type, scope), ir.Type.VALUE)


def is_tuple(type: Type, scope: Scope) -> bool:
    return isinstance(head(type, scope).type, types.Tuple)


def element_kind(array: Type, scope: Scope) -> ValueKind:
    found = head(array, scope)
    if found.named is None or found.named.ident is not predefined.ARRAY:
        return "unknown"
    return kind(found.type.parts()[0], found.scope)


def _is_trusted(type: Type, scope: Scope) -> bool:
    """Whether a type can be believed when it says that its values are numbers.

    Generic containers fill their unused room with a cast dummy. Taken for a float, it would be
    unboxed, and taken for an int, it would be stored without a write barrier. So in a program
    with casts, what is behind a type variable or an abstraction is not believed.
    """
    if scope.context.trusts_types:
        return True
    plain = expand_head(type)
    if isinstance(plain, Con):
        return plain.path in _BASIC or type_decl(plain.path).is_data
    return isinstance(plain, types.Variant)


def _kind(type: Type, scope: Scope, question: Question) -> ValueKind:
    while type.link is not None:
        type = type.link
    if isinstance(type, Con) and type.path in _BASIC:
        return _BASIC[type.path]
    found = _declared_kind(head(type, scope), question)
    return "unknown" if found in _HELD_AS and not _is_trusted(type, scope) else found


def _declared_kind(found: Head, question: Question, depth: int = 0) -> ValueKind:
    type, scope, named, decl = found
    if isinstance(type, Var):
        return ask_instance(question, type, scope) or "unknown"
    if isinstance(type, types.Variant):
        constant = all([tag.constant and not tag.args for tag in type.tags.values()])
        return "int" if type.closed and constant else "other"
    if not isinstance(type, Con):
        return "unknown" if isinstance(type, types.Univar) else "other"
    if named is not None and named.ident in _BASIC:
        return _BASIC[named.ident]
    if decl.immediate:
        return "int"
    wrapped = unboxed_content(decl)
    if wrapped is None:
        return "other" if decl.is_data else "unknown"
    if depth > _MAX_EXPANSIONS:
        return "unknown"
    content, whole = wrapped
    args = [(arg, scope) for arg in type.args]
    inner = with_arguments(named.scope if named else scope, types.resolve(whole).parts(), args)
    return _declared_kind(head(content, inner), question, depth + 1)


def unboxed_content(decl: TypeDecl) -> tuple[Type, Type] | None:
    """For an `[@@unboxed]` type: what it holds, and itself in terms of the same variables."""
    if decl.constructors and decl.constructors[0].unboxed:
        only = decl.constructors[0]
        content = only.inline.fields[0].type if only.inline and only.inline.fields else only.args[0]
        return content, only.result
    if decl.fields and decl.fields[0].layout == "unboxed":
        return decl.fields[0].type, decl.fields[0].record
    return None
