"""Copies of types: instances of schemes, and the other ways to rebuild a type graph."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from caml_llvm.typer.declarations import new_local_type
from caml_llvm.typer.paths import Path
from caml_llvm.typer.state import state
from caml_llvm.typer.types import (
    GENERIC,
    Arrow,
    Con,
    Object,
    Package,
    Poly,
    Row,
    RowName,
    Tuple,
    Type,
    Univar,
    Var,
    Variant,
    reachable,
    resolve,
)

MAX_TYPE_NODES = 30_000

Memo = dict[Type, Type]


class TypeTooLarge(Exception):
    """A type scheme has more than `MAX_TYPE_NODES` nodes."""


def instance(type: Type) -> Type:
    """The type with its generic nodes made afresh at the current level."""
    if type.link is not None:
        type = resolve(type)
    return copy_generic(type, state.level, {}) if type.level == GENERIC else type


def instances(types: Sequence[Type]) -> list[Type]:
    memo: Memo = {}
    return [copy_generic(type, state.level, memo) for type in types]


def copy_generic(old: Any, level: int, memo: Memo) -> Type:
    """Copy generic nodes at `level`. Entries already in `memo` act as a substitution."""
    if old.link is not None:
        old = resolve(old)
    if old.level != GENERIC:
        return old  # type: ignore[no-any-return]
    kind = type(old)
    new: Type
    if old in memo:
        return memo[old]
    if kind is Var:
        new = memo[old] = Var(level)
        return new
    if kind is Arrow:
        param = copy_generic(old.param, level, memo)
        new = Arrow(level, old.label, param, copy_generic(old.result, level, memo), old.guessed)
    elif kind is Con:
        new = Con(
            level, old.path, old.args and [copy_generic(arg, level, memo) for arg in old.args]
        )
    elif kind is Tuple:
        new = Tuple(level, [copy_generic(item, level, memo) for item in old.items])
    else:
        new = rebuild(old, level, memo, lambda part: copy_generic(part, level, memo))
    if len(memo) > MAX_TYPE_NODES:
        raise TypeTooLarge
    new.scope = old.scope
    # A cycle through a row may have copied this node in the meantime.
    return memo.setdefault(old, new)


def rebuild(old: Type, level: int, memo: Memo, copy: Callable[[Type], Type]) -> Type:
    """A node like `old` whose parts went through `copy`, entered in `memo`."""
    new: Type
    if isinstance(old, Con):
        new = Con(level, old.path, [copy(arg) for arg in old.args])
    elif isinstance(old, Arrow):
        new = Arrow(level, old.label, copy(old.param), copy(old.result), old.guessed)
    elif isinstance(old, Tuple):
        new = Tuple(level, [copy(item) for item in old.items])
    elif isinstance(old, Object):
        new = memo[old] = Object(level, {}, None)
        new.private = old.private
        new.methods = {name: copy(method) for name, method in old.methods.items()}
    elif isinstance(old, Variant):
        new = memo[old] = Variant(level, {}, old.closed, None)
        new.tags = {
            name: tag._replace(args=tuple([copy(arg) for arg in tag.args])) if tag.args else tag
            for name, tag in old.tags.items()
        }
    elif isinstance(old, Poly):
        new = Poly(level, [copy(var) for var in old.vars], copy(old.body))
    elif isinstance(old, Package):
        new = Package(level, old.path, old.names, [copy(arg) for arg in old.args])
    else:
        assert isinstance(old, Var | Univar)
        new = type(old)(level, old.name)
    if isinstance(old, Row) and isinstance(new, Row):
        new.rest = old.rest and copy(old.rest)
        new.name = old.name and RowName(old.name.path, [copy(arg) for arg in old.name.args])
    new.scope = old.scope
    return memo.setdefault(old, new)


class Copier:
    """Copies the structure of types as generic nodes, and shares their variables."""

    def __init__(self) -> None:
        self.memo: Memo = {}

    def copy(self, old: Type) -> Type:
        if old.link is not None:
            old = resolve(old)
        if old in self.memo:
            return self.memo[old]
        if isinstance(old, Var) or (
            isinstance(old, Row) and old.level != GENERIC and old.has_variable
        ):
            return self.variable(old)
        return self.structure(old)

    def variable(self, old: Type) -> Type:
        return old

    def structure(self, old: Type) -> Type:
        return rebuild(old, GENERIC, self.memo, self.copy)


def detach(type: Type) -> Type:
    """The same type, but each instance of it has structure nodes of its own.

    What one GADT branch learns about such a node then cannot reach another branch.
    """
    type = resolve(type)
    return type if isinstance(type, Var) else Copier().copy(type)


def open_poly(poly: Type, *, fixed: bool = False, named: bool = False) -> tuple[list[Type], Type]:
    """Fresh variables for those that `poly` binds, and its body over them.

    With `fixed`, the variables are about to be checked, so their rows may not grow.
    With `named`, they keep their names.
    """
    poly = resolve(poly)
    if not isinstance(poly, Poly):
        return [], poly
    memo: Memo = {}
    for var in poly.vars:
        var = resolve(var)
        memo[var] = Var(state.level, var.name if named and isinstance(var, Univar) else None)
    fresh = list(memo.values())
    body = copy_reaching(poly.body, memo, list(memo), state.level)
    for new in memo.values() if fixed else ():
        if isinstance(new, Row) and new.rest in fresh:
            new.fixed = True
    return fresh, body


def open_rigid(poly: Type) -> tuple[set[Path], Type]:
    """Like `open_poly`, with new abstract types of the current level for the variables."""
    vars, body = open_poly(poly)
    paths: list[Path] = [new_local_type("'a", state.level) for _ in vars]
    for var, path in zip(vars, paths, strict=True):
        var.link = Con(state.level, path)
    return set(paths), body


def copy_reaching(root: Type, memo: Memo, targets: list[Type], level: int) -> Type:
    """Copy the nodes from which a target can be reached, and share the others."""
    affected = _ancestors(root, [resolve(target) for target in targets])

    def copy(old: Type) -> Type:
        old = resolve(old)
        if old in memo:
            return memo[old]
        return rebuild(old, level, memo, copy) if old in affected else old

    return copy(root)


def mentions_freely(root: Type, vars: Sequence[Type]) -> bool:
    """Whether one of `vars` occurs in `root`, outside any `Poly` that binds it."""
    return resolve(root) in _ancestors(root, [resolve(var) for var in vars])


def _ancestors(root: Type, targets: list[Type]) -> set[Type]:
    """The nodes of `root` in which one of `targets` is free."""
    found = set(targets)
    parents: dict[Type, list[Type]] = {}
    for node in reachable(root):
        if not isinstance(node, Poly) or found.isdisjoint([resolve(var) for var in node.vars]):
            for part in node.parts():
                parents.setdefault(resolve(part), []).append(node)
    while targets:
        for parent in parents.get(targets.pop(), ()):
            if parent not in found:
                found.add(parent)
                targets.append(parent)
    return found
