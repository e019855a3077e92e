"""The variance and injectivity of type parameters: inferred, and checked against annotations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.typer.compare import equal
from caml_llvm.typer.declarations import (
    INJECTIVE,
    INVARIANT,
    NEGATIVE,
    POSITIVE,
    UNKNOWN,
    WEAK,
    Constructor,
    Field,
    TypeDecl,
)
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.errors import error
from caml_llvm.typer.expand import expand_once
from caml_llvm.typer.types import (
    Arrow,
    Con,
    Object,
    Package,
    Row,
    Type,
    Var,
    Variant,
    free_variables,
    resolve,
)
from compilerkit_core.source import Span

COVARIANT = POSITIVE | INJECTIVE
_SIGNS = POSITIVE | NEGATIVE
# Recursive abbreviations could be expanded without end.
_DEPTH = 100

Uses = list[tuple[Type, int]]


class Declared(NamedTuple):
    """A declaration, and the `+`, `-` and `!` written on each of its parameters."""

    decl: TypeDecl
    written: Sequence[str]
    span: Span


def infer_variance(group: Sequence[Declared]) -> None:
    """The least variances that fit a recursive group."""
    group = [each for each in group if each.decl.params]
    for each in group:
        each.decl.variance = [0] * len(each.written)
    changed = True
    while changed:
        changed = False
        for decl, written, _ in group:
            found = [a | b for a, b in zip(_variance(decl, written), decl.variance, strict=True)]
            changed |= found != decl.variance
            decl.variance = found
    for decl, written, span in group:
        if decl.manifest is not None or decl.is_data:
            for params, uses in _parts(decl):
                is_gadt = params is not decl.params
                injective = decl.is_data or decl.private_row
                check_variance(params, uses, written, span, is_gadt=is_gadt, injective=injective)
        for constructor in decl.constructors or ():
            if constructor.inline is not None:
                constructor.inline.variance = [INVARIANT] * len(constructor.inline.params)


def _stated(written: str) -> int:
    sign = POSITIVE if "+" in written else NEGATIVE | WEAK if "-" in written else UNKNOWN
    return sign | INJECTIVE * ("!" in written)


def _variance(decl: TypeDecl, written: Sequence[str]) -> list[int]:
    if decl.manifest is None and not decl.is_data:
        return [_stated(each) for each in written]
    opaque = decl.private or decl.private_row or decl.extensible
    opaque = opaque or any([each.generalized for each in decl.constructors or ()])
    variance = [INJECTIVE * decl.is_data] * len(written)
    trusted = INVARIANT if decl.private_row else UNKNOWN
    for params, uses in _parts(decl):
        found = occurrences(uses)
        for index, param in enumerate(params):
            param = resolve(param)
            variance[index] |= found.get(param, 0)
            if opaque or not isinstance(param, Var):
                variance[index] |= _stated(written[index]) & trusted
            if _is_fixed(param, found, set()):
                variance[index] |= INJECTIVE
    return variance


def _is_fixed(type: Type, found: dict[Type, int], seen: set[Type]) -> bool:
    """Whether the nodes `found` to be injective determine the whole type."""
    type = resolve(type)
    if type in seen or found.get(type, 0) & INJECTIVE:
        return True
    if isinstance(type, Var):
        return False
    tried = seen | {type}
    if all([_is_fixed(part, found, tried) for part in type.parts()]):
        seen |= tried
        return True
    seen.add(type)
    expanded = expand_once(type, private=True) if isinstance(type, Con) else None
    return expanded is not None and len(seen) < _DEPTH and _is_fixed(expanded, found, seen)


def _parts(decl: TypeDecl) -> list[tuple[Sequence[Type], Uses]]:
    """Parameters and the types that use them; each GADT constructor has its own."""
    uses = _field_uses(decl.fields or ())
    if decl.manifest is not None:
        uses.append((decl.manifest, COVARIANT))
    parts = [(decl.params, uses)]
    for constructor in decl.constructors or ():
        if constructor.generalized:
            parts.append((resolve(constructor.result).parts(), constructor_uses(constructor)))
        else:
            uses += constructor_uses(constructor)
    return parts


def constructor_uses(constructor: Constructor) -> Uses:
    if constructor.inline is not None:
        return _field_uses(constructor.inline.fields or ())
    return [(arg, COVARIANT) for arg in constructor.args]


def _field_uses(fields: Sequence[Field]) -> Uses:
    return [(field.type, INVARIANT if field.mutable else COVARIANT) for field in fields]


def occurrences(uses: Uses) -> dict[Type, int]:
    """The ways in which each node occurs."""
    found: dict[Type, int] = {}
    pending = list(uses)
    while pending:
        node, way = pending.pop()
        node = resolve(node)
        if not way & ~found.get(node, 0):
            continue
        found[node] = found.get(node, 0) | way
        if isinstance(node, Con):
            inner = type_decl(node.path).variance
            pending += [(a, _compose(way, v)) for a, v in zip(node.args, inner, strict=True)]
        elif isinstance(node, Arrow):
            flipped = _compose(way, NEGATIVE | INJECTIVE) & ~WEAK
            pending += [(node.param, flipped | WEAK * bool(flipped & NEGATIVE)), (node.result, way)]
        elif isinstance(node, Package):
            pending += [(arg, _compose(way, INVARIANT)) for arg in node.args]
        elif isinstance(node, Variant):
            for tag in node.tags.values():
                pending += [(arg, way if tag.present else way & ~INJECTIVE) for arg in tag.args]
        elif isinstance(node, Object):
            pending += [(method, way) for method in node.methods.values()]
        else:
            pending += [(part, way) for part in node.parts()]
        if isinstance(node, Row) and node.rest is not None and node.has_variable:
            pending.append((node.rest, way))
    return found


def _compose(outer: int, inner: int) -> int:
    if outer == INVARIANT and inner & INJECTIVE:
        return INVARIANT
    if not outer & _SIGNS or not inner & _SIGNS:
        return outer & inner & INJECTIVE
    flipped = (inner & POSITIVE) * NEGATIVE | (inner & NEGATIVE) // NEGATIVE
    signs = (inner & _SIGNS if outer & POSITIVE else 0) | (flipped if outer & NEGATIVE else 0)
    return signs | (outer | inner) & WEAK | outer & inner & INJECTIVE


def check_variance(
    params: Sequence[Type],
    uses: Uses,
    written: Sequence[str],
    span: Span,
    *,
    is_gadt: bool,
    injective: bool,
) -> None:
    found = occurrences(uses)
    params = [resolve(param) for param in params]
    for index, (param, marks) in enumerate(zip(params, written, strict=True), 1):
        actual, stated = found.get(param, 0), _stated(marks)
        others = free_variables(*params[: index - 1], *params[index:])
        is_own = isinstance(param, Var) and param not in others
        if is_gadt and not is_own and stated & _SIGNS != _SIGNS:
            message = f"parameter {index} is fixed by a constructor, so it cannot vary"
            raise error("bad-variance", message, span)
        if isinstance(param, Var) and actual & _SIGNS & ~stated:
            message = f"parameter {index} is marked `{marks}`, but it is {_describe(actual)}"
            raise error("bad-variance", message, span)
        if stated & INJECTIVE and not injective and not _is_fixed(param, found, set()):
            raise error("bad-variance", f"parameter {index} is not injective", span)
    if set(free_variables(*params)) - set(params):
        stated_uses = [(p, _stated(m) | INJECTIVE) for p, m in zip(params, written, strict=True)]
        _check_deducible(uses, stated_uses, span)


def _check_deducible(uses: Uses, params: Uses, span: Span) -> None:
    """The parameters must fix each variable that is inside them, or a type around each use."""
    found, through = occurrences(uses), occurrences(params)
    variables = free_variables(*[param for param, _ in params])
    pending, seen = [type for type, _ in uses], set()
    while pending:
        node = resolve(pending.pop())
        actual, allowed = found.get(node, 0), through.get(node, 0)
        if node in seen or not actual:
            continue
        seen.add(node)
        for part, way in through.items():
            if isinstance(part, Con) and equal([*variables, node], [*variables, part]):
                allowed |= way
        if allowed & INJECTIVE and not actual & _SIGNS & ~allowed:
            continue
        if node in variables:
            problem = f"is {_describe(actual)}, unlike the type's parameters"
            if not allowed & INJECTIVE:
                problem = "cannot be deduced from the type's parameters"
            raise error("bad-variance", f"the variable `{node}` {problem}", span)
        pending += node.parts()


def _describe(variance: int) -> str:
    return {POSITIVE: "covariant", NEGATIVE: "contravariant"}.get(variance & _SIGNS, "invariant")
