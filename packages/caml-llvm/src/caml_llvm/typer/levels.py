"""Levels: generalisation, the relaxed value restriction, and types that leave their scope."""

from __future__ import annotations

from typing import Any, Literal

from caml_llvm.typer.declarations import WEAK
from caml_llvm.typer.definitions import normalize_module_type, type_decl
from caml_llvm.typer.expand import expand_once
from caml_llvm.typer.state import state
from caml_llvm.typer.types import (
    GENERIC,
    Arrow,
    Con,
    Object,
    Package,
    Row,
    Type,
    Var,
    resolve,
)

Reason = Literal["differ", "occurs", "escape", "ambiguous", "universal", "row", "self"]


class Mismatch(Exception):
    """Two types do not unify. `trace` holds the pairs compared, innermost first."""

    def __init__(self, reason: Reason = "differ", *culprits: Type, detail: str = "") -> None:
        self.reason = reason
        self.culprits = culprits
        self.detail = detail
        self.trace: list[tuple[Type, Type]] = []


def lower_level(node: Any, level: int) -> None:
    """Make the type no younger than `level`, expanding abbreviations that are."""
    if node.link is not None:
        node = resolve(node)
    if node.level <= level:
        return
    if node.scope > level:
        raise Mismatch("ambiguous", node)
    kind = type(node)
    if kind is Con:
        if node.path.scope > level:
            expanded = None if type_decl(node.path).private_row else expand_once(node)
            if expanded is None:
                raise Mismatch("escape", node)
            if node.path in state.equations and state.equations[node.path].scope > level:
                raise Mismatch("ambiguous", node)
            state.set(node, "link", expanded)
            lower_level(expanded, level)
            return
        if node.args and _hides_younger(node, level) and (expanded := expand_once(node)):
            state.set(node, "link", expanded)
            lower_level(expanded, level)
            return
    elif kind is Package:
        if node.path.scope > level:
            state.set(node, "path", normalize_module_type(node.path))
            if node.path.scope > level:
                raise Mismatch("escape", node)
    elif kind is Object and node.self_level > level:
        raise Mismatch("self", node)
    elif isinstance(node, Row) and node.name is not None and node.name.path.scope > level:
        state.set(node, "name", None)
    if state.trail is not None:
        state.trail.append((node, "level", node.level))
    node.level = level
    if kind is not Var:
        for part in node.parts():
            lower_level(part, level)


def _hides_younger(con: Con, level: int) -> bool:
    """Whether an argument that the abbreviation ignores would be lowered for nothing."""
    decl = type_decl(con.path)
    if decl.manifest is None or decl.is_data:
        return False
    pairs = zip(con.args, decl.variance, strict=False)
    return any([not variance and resolve(arg).level > level for arg, variance in pairs])


def raise_scope(node: Type, scope: int) -> None:
    """Record that the node means what it does only where some equation holds."""
    node = resolve(node)
    if node.scope < scope:
        if node.level < scope:
            raise Mismatch("ambiguous", node)
        state.set(node, "scope", scope)


def generalize(node: Type) -> None:
    """Make generic whatever is younger than the current level."""
    if node.link is not None:
        node = resolve(node)
    if state.level < node.level != GENERIC:
        node.level = GENERIC
        for part in node.parts():
            generalize(part)


def generalize_structure(node: Type) -> None:
    """Like `generalize`, but variables stay: each use then gets its own structure nodes."""
    if node.link is not None:
        node = resolve(node)
    if state.level < node.level != GENERIC:
        if isinstance(node, Var):
            state.set(node, "level", state.level)
        elif isinstance(node, Row) and node.has_variable:
            _keep(node)
        else:
            state.set(node, "level", GENERIC)
            for part in node.parts():
                generalize_structure(part)


def _keep(node: Type) -> None:
    """Hold the whole type at the current level."""
    node = resolve(node)
    if node.level > state.level:
        state.set(node, "level", state.level)
        for part in node.parts():
            _keep(part)


def restrict(node: Type) -> None:
    """Keep from generalisation all variables but those that occur only covariantly.

    Garrigue, "Relaxing the value restriction", 2004.
    """
    _restrict(node, False, set())


def _restrict(node: Type, weak: bool, seen: set[object]) -> None:
    node = resolve(node)
    if node.level <= state.level or (node, weak) in seen:
        return
    seen.add((node, weak))
    if isinstance(node, Con):
        _restrict_arguments(node, weak, seen)
    elif weak and (isinstance(node, Var) or (isinstance(node, Row) and node.has_variable)):
        _keep(node)
    elif isinstance(node, Arrow):
        _restrict(node.param, True, seen)
        _restrict(node.result, weak, seen)
    else:
        for part in node.parts():
            _restrict(part, weak or isinstance(node, Package), seen)


def _restrict_arguments(con: Con, weak: bool, seen: set[object]) -> None:
    if not con.args:
        return
    decl = type_decl(con.path)
    # An abbreviation may hide a parameter left of two arrows, which counts as covariant.
    key = (con.path, weak, *[resolve(arg) for arg in con.args])
    if not decl.is_data and key not in seen and (expanded := expand_once(con)) is not None:
        seen.add(key)
        _restrict(expanded, weak, seen)
        return
    for arg, variance in zip(con.args, decl.variance, strict=True):
        if variance:
            _restrict(arg, weak or bool(variance & WEAK), seen)
