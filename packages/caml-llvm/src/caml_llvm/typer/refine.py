"""Unification in a GADT pattern, where an abstract type learns what it is equal to."""

from __future__ import annotations

from typing import Any

from caml_llvm.typer.copying import detach
from caml_llvm.typer.declarations import INJECTIVE, TypeDecl, new_local_type
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.expand import expand_head, expand_once
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.state import Equation, state
from caml_llvm.typer.types import (
    Arrow,
    Con,
    Object,
    Package,
    Poly,
    Row,
    Tuple,
    Type,
    Univar,
    Var,
    Variant,
    free_variables,
    resolve,
)
from caml_llvm.typer.unify import Unifier, check_no_free_univar, unify


def refine(pattern: Type, scrutinee: Type, scope: int) -> None:
    """Unify, adding to `state.equations` what must hold for the pattern to match."""
    if not state.equations:
        try:
            with state.attempt():
                unify(pattern, scrutinee)
            return
        except Mismatch:
            pass
    refiner = _Refiner(scope)
    a, b = expand_head(pattern), expand_head(scrutinee)
    if isinstance(a, Con) and isinstance(b, Con) and a.path is b.path:
        refiner.pairwise(a.args, b.args)
    else:
        refiner.unify(pattern, scrutinee)


class _Refiner(Unifier):
    def __init__(self, scope: int) -> None:
        self.scope = scope
        self.count = 0

    def join(self, node: Type, name: Type, expansion: Type) -> None:
        """Types that are equal only in this branch stay apart."""

    def bind(self, var: Var, target: Type) -> None:
        try:
            super().bind(var, target)
        except Mismatch as mismatch:
            if mismatch.reason != "occurs":
                raise
            self.reify(target)

    def heads(self, a: Any, b: Any) -> None:
        if isinstance(a, Con) and isinstance(b, Con) and a.path is b.path:
            self.arguments(a, b)
        elif _may_learn(a) and not (_may_learn(b) and b.path.scope >= a.path.scope):
            self.learn(a.path, b)
        elif _may_learn(b):
            self.learn(b.path, a)
        elif isinstance(a, Con) or isinstance(b, Con):
            self.assume(a, b)
        elif isinstance(a, Row | Package):
            try:
                with state.attempt():
                    super().heads(a, b)
            except Mismatch:
                self.assume(a, b)
                self.learn_row(a, b)
        else:
            super().heads(a, b)

    def arguments(self, a: Con, b: Con) -> None:
        decl = type_decl(a.path)
        for x, y, variance in zip(a.args, b.args, decl.variance, strict=True):
            if variance & INJECTIVE or decl.is_data or isinstance(a.path, Ident):
                self.unify(x, y)
                continue
            try:
                with state.attempt():
                    unify(x, y)
            except Mismatch:
                self.reify(x, y)

    def assume(self, a: Type, b: Type) -> None:
        """The types may be equal, but nothing follows from that."""
        self.reify(a, b)
        if not compatible(a, b, set()):
            raise Mismatch

    def learn_row(self, a: Type, b: Type) -> None:
        """A row whose variable was made abstract turns out to be the other type."""
        for row, other in ((a, b), (b, a)):
            rest = resolve(row.rest) if isinstance(row, Row) and row.rest else None
            if not isinstance(rest, Con) or not type_decl(rest.path).local:
                continue
            if isinstance(other, Row) and other.rest is None:
                self.learn(rest.path, other)
            elif isinstance(row, Object) and isinstance(other, Object) and other.rest:
                theirs = resolve(other.rest)
                if row is a and isinstance(theirs, Con) and type_decl(theirs.path).local:
                    self.learn_both(row, other, {rest.path, theirs.path})

    def learn_both(self, a: Object, b: Object, markers: set[Path]) -> None:
        """Two open object types are one, so it has the methods of both."""
        for name in sorted(a.methods.keys() & b.methods.keys()):
            self.unify(a.methods[name], b.methods[name])
        rest = Con(state.level, new_local_type("$..", self.scope))
        for marker in markers:
            self.learn(marker, Object(state.level, a.methods | b.methods, rest))

    def learn(self, path: Path, type: Type) -> None:
        check_no_free_univar(type)
        self.reify(type)
        if not _mentions(type, path, set()):
            state.equations = {**state.equations, path: Equation(detach(type), self.scope)}

    def reify(self, *types: Type) -> None:
        """Turn variables into new abstract types: an equation may not depend on inference."""
        for var in free_variables(*types):
            name = f"$'{var.name}" if var.name else f"${self.count}"
            self.count += 1
            con = Con(max(var.level, self.scope), new_local_type(name, self.scope))
            if var.level < self.scope:
                raise Mismatch("escape", con)
            state.set(var, "link", con)


def _may_learn(type: Type) -> bool:
    if not isinstance(type, Con) or type.args:
        return False
    decl = type_decl(type.path)
    return not decl.is_data and not decl.private and not _is_distinct(type.path)


def _is_distinct(path: Path) -> bool:
    """Whether an abstract type was declared right here, so that it is no other type."""
    return isinstance(path, Ident) and not type_decl(path).local


def _mentions(type: Type, path: Path, seen: set[object], *, strict: bool = False) -> bool:
    """Whether `path = type` would be a cycle through no row.

    An abstract type may see into a constrained argument, so there the search is `strict`.
    """
    type = resolve(type)
    if (type, strict) in seen or (isinstance(type, Row) and not strict):
        return False
    seen.add((type, strict))
    if isinstance(type, Con):
        if type.path is path:
            return True
        key = (type.path, strict, *[resolve(arg) for arg in type.args])
        if key in seen:
            return False
        seen.add(key)
        if (expanded := expand_once(type, private=True)) is not None:
            return _mentions(expanded, path, seen, strict=strict)
        strict = strict or type_decl(type.path).constrained
    return any([_mentions(part, path, seen, strict=strict) for part in type.parts()])


def _shows_univar(type: Type, seen: set[Type]) -> bool:
    """Whether the type certainly depends on a variable that is bound outside it."""
    type = resolve(type)
    if type in seen:
        return False
    seen.add(type)
    parts = type.parts()
    if isinstance(type, Poly):
        seen.update([resolve(var) for var in type.vars])
    elif isinstance(type, Con):
        pairs = zip(parts, type_decl(type.path).variance, strict=True)
        parts = [arg for arg, variance in pairs if variance & INJECTIVE]
    return isinstance(type, Univar) or any([_shows_univar(part, seen) for part in parts])


def compatible(a: Type, b: Type, seen: set[object]) -> bool:
    """False only if the types differ whatever the abstract types in them stand for."""
    a, b = resolve(a), resolve(b)
    key = (a.path if isinstance(a, Con) else a, b.path if isinstance(b, Con) else b)
    a, b = expand_head(a), expand_head(b)
    if a is b or isinstance(a, Var) or isinstance(b, Var):
        return True
    for one, other in ((a, b), (b, a)):
        if isinstance(one, Con) and not one.args and _shows_univar(other, set()):
            return False
    if isinstance(a, Univar) or isinstance(b, Univar):
        return True
    if isinstance(a, Row):
        if key in seen:
            return True
        seen.add(key)
    if isinstance(a, Con) and isinstance(b, Con):
        return _compatible_names(a, b, seen)
    for one in (a, b):
        if isinstance(one, Con):
            return not type_decl(one.path).is_data and not _is_distinct(one.path)
    if isinstance(a, Poly) or isinstance(b, Poly):
        x, y = [each.body if isinstance(each, Poly) else each for each in (a, b)]
        return compatible(x, y, seen)
    if isinstance(a, Object) and isinstance(b, Object):
        if any([y.rest is None and x.methods.keys() - y.methods for x, y in ((a, b), (b, a))]):
            return False
        return all([compatible(m, b.methods.get(n, m), seen) for n, m in a.methods.items()])
    if isinstance(a, Variant) and isinstance(b, Variant):
        return _admits(a, b, seen) and _admits(b, a, seen)
    if isinstance(a, Arrow) and isinstance(b, Arrow):
        if a.label != b.label and "?" in a.label + b.label:
            return False
    elif not (isinstance(a, Tuple) and isinstance(b, Tuple)):
        return type(a) is type(b)
    return _all_compatible(list(a.parts()), list(b.parts()), seen)


def _all_compatible(left: list[Type], right: list[Type], seen: set[object]) -> bool:
    pairs = zip(left, right, strict=False)
    return len(left) == len(right) and all([compatible(a, b, seen) for a, b in pairs])


def _admits(a: Variant, b: Variant, seen: set[object]) -> bool:
    for name, tag in a.tags.items():
        other = b.tags.get(name)
        if not tag.present or (other is None and not b.closed):
            continue
        if other is None or other.constant != tag.constant:
            return False
        if not all([compatible(tag.args[0], arg, seen) for arg in other.args if tag.args]):
            return False
    return True


def _compatible_names(a: Con, b: Con, seen: set[object]) -> bool:
    x, y = type_decl(a.path), type_decl(b.path)
    if a.path is b.path:
        known = zip(a.args, b.args, x.variance, strict=True)
        distinct = _is_distinct(a.path)
        return all([compatible(s, t, seen) for s, t, v in known if distinct or v & INJECTIVE])
    if _is_distinct(a.path) and _is_distinct(b.path):
        return False
    if not x.is_data or not y.is_data:
        return any([not type_decl(c.path).is_data and not _is_distinct(c.path) for c in (a, b)])
    # One may be a hidden re-export of the other.
    if _outline(x) != _outline(y) or not _all_compatible(list(a.args), list(b.args), seen):
        return False
    if (a.path, b.path, "declared") in seen:
        return True
    seen.add((a.path, b.path, "declared"))
    return _all_compatible(_contents(x), _contents(y), seen)


def _outline(decl: TypeDecl) -> object:
    constructors = [(each.name, len(each.args)) for each in decl.constructors or ()]
    return decl.extensible, constructors, [(each.name, each.mutable) for each in decl.fields or ()]


def _contents(decl: TypeDecl) -> list[Type]:
    found = [field.type for field in decl.fields or ()]
    for constructor in decl.constructors or ():
        found += _contents(constructor.inline) if constructor.inline else constructor.args
    return found
