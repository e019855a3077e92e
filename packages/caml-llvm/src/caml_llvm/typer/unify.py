"""Unification.

Nodes found equal are linked, which keeps the work linear on types that share parts, and
an abbreviation outlives its expansion, which keeps the user's names in printed types.
A node that was expanded by a GADT equation is marked with that equation's scope, and
may not leave it (Garrigue and Rémy, "Ambivalent types", 2013).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from caml_llvm.typer.copying import MAX_TYPE_NODES, TypeTooLarge, mentions_freely, open_rigid
from caml_llvm.typer.declarations import INJECTIVE
from caml_llvm.typer.definitions import definition, type_decl
from caml_llvm.typer.expand import expand_once, revealed_marker
from caml_llvm.typer.levels import Mismatch, lower_level, raise_scope
from caml_llvm.typer.rows import Pairs, merge_objects, merge_variants
from caml_llvm.typer.state import state
from caml_llvm.typer.types import (
    GENERIC,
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
    reachable,
    resolve,
)


def unify(a: Type, b: Type) -> None:
    """Make the types equal, or raise `Mismatch`."""
    if a.link is not None:
        a = resolve(a)
    if b.link is not None:
        b = resolve(b)
    if a is b:
        return
    if type(a) is Var:
        bind(a, b)
    elif type(b) is Var:
        bind(b, a)
    elif type(a) is Con and type(b) is Con and a.path is b.path and not a.args:
        link(a, b)
    else:
        Unifier().unify(a, b)


def unifiable(a: Type, b: Type) -> bool:
    """Whether the types would unify. Neither changes."""
    try:
        with state.attempt(keep=False):
            unify(a, b)
    except Mismatch:
        return False
    return True


def link(node: Type, target: Type) -> None:
    if target.level > node.level:
        lower_level(target, node.level)
        target = resolve(target)
        if target is node:
            return
    if node.scope > target.scope:
        raise_scope(target, node.scope)
    if state.trail is not None:
        state.trail.append((node, "link", None))
    node.link = target


def bind(var: Var, target: Any) -> None:
    kind = type(target)
    if kind is Var:
        if var.name is not None and (target.name is None or var.level < target.level):
            state.set(target, "name", var.name)
    elif kind is Poly:
        unify(var, _monomorphic(target))
        return
    elif kind is Univar:
        raise Mismatch("universal", target)
    elif (kind is not Con or target.args) and _occurs(var, target, set()):
        raise Mismatch("occurs", var, target)
    elif target.link is not None:
        target = resolve(target)
        if target is var:
            return
    link(var, target)


def _monomorphic(poly: Poly) -> Type:
    """The type without its binder, if only abbreviations that ignore them get its variables."""
    outer = state.enter()
    body = open_rigid(poly)[1]
    state.level = outer
    try:
        with state.attempt():
            lower_level(body, outer)
    except Mismatch:
        raise Mismatch("universal", poly) from None
    return body


def _occurs(var: Var, node: Type, seen: set[Type]) -> bool:
    """Whether binding would make a cycle that passes through no row.

    An abbreviation that mentions the variable is replaced by its expansion.
    """
    if node.level < var.level or isinstance(node, Row) or node in seen:
        return False
    for part in node.parts():
        if part.link is not None:
            part = resolve(part)
        if part is var or (type(part) is not Var and _occurs(var, part, seen)):
            expanded = expand_once(node) if isinstance(node, Con) else None
            if expanded is None:
                return True
            if expanded is var:
                state.set(node, "link", var)
                return bool(seen)
            if _occurs(var, expanded, seen):
                return True
            state.set(node, "link", expanded)
            return False
        seen.add(part)
    return False


class Unifier:
    """One unification of two structured types."""

    # Recursive abbreviations are regular, so reusing their expansions ends the recursion.
    expansions: dict[tuple[object, ...], Type] | None = None
    compared: set[tuple[object, ...]] | None = None
    # For each pair of `Poly`s entered, their variables that have no partner yet.
    binders: tuple[tuple[set[Type], set[Type]], ...] = ()
    entered: tuple[tuple[Poly, Poly], ...] = ()

    def unify(self, a: Any, b: Any) -> None:
        if a.link is not None:
            a = resolve(a)
        if b.link is not None:
            b = resolve(b)
        if a is b:
            return
        try:
            if type(a) is Var:
                self.bind(a, b)
            elif type(b) is Var:
                self.bind(b, a)
            elif type(a) is Con and type(b) is Con and a.path is b.path and not a.args:
                link(a, b)
            else:
                self.structures(a, b)
        except Mismatch as mismatch:
            mismatch.trace.append((a, b))
            raise

    def bind(self, var: Var, target: Type) -> None:
        if self.binders:
            check_no_free_univar(target)
        bind(var, target)

    def pairwise(self, left: Sequence[Type], right: Sequence[Type]) -> None:
        for a, b in zip(left, right, strict=True):
            self.unify(a, b)

    def structures(self, a: Type, b: Type) -> None:
        if state.equations and self.meet_early(a, b):
            return
        if type(a) is Con and type(b) is Con and a.path is b.path and _is_injective(a):
            self.pairwise(a.args, b.args)
            self.join(a, b, b)
            return
        if type(a) is Con and type(b) is Con and not self.is_new_pair(a, b):
            return
        x, y = self.head(a), self.head(b)
        if x is y:
            return
        if x is not a or y is not b:
            level, scope = min(x.level, y.level), max(x.scope, y.scope)
            for node in (a, b):
                lower_level(node, level)
                raise_scope(node, scope)
            if type(x) is Var or type(y) is Var:
                self.unify(*((x, b) if type(x) is Var else (a, y)))
                return
        self.heads(x, y)
        if y is b and x is not a:
            self.join(y, a, x)
        else:
            self.join(x, b, y)

    def is_new_pair(self, a: Con, b: Con) -> bool:
        """Abbreviations may double in size at each step, so each pair is compared once."""
        key = (a.path, b.path, *[resolve(arg) for arg in (*a.args, *b.args)])
        if self.compared is None:
            self.compared = set()
        elif key in self.compared and not state.equations:
            return False
        self.compared.add(key)
        if len(self.compared) > MAX_TYPE_NODES:
            raise TypeTooLarge
        return True

    def meet_early(self, a: Type, b: Type) -> bool:
        """Unify two names for one abstract type without using the equations on that type."""
        while isinstance(a, Con) and isinstance(b, Con):
            if a.path is b.path and not a.args:
                self.unify(a, b)
                return True
            later = _equation_scope(a) > _equation_scope(b)
            expanded = self.step(b if later else a)
            if expanded is None:
                break
            a, b = (a, expanded) if later else (expanded, b)
        return False

    def join(self, node: Type, name: Type, expansion: Type) -> None:
        """Link `node` to the equal type `name`, or failing that to its expansion."""
        node, name, expansion = resolve(node), resolve(name), resolve(expansion)
        if name is not expansion and (
            (isinstance(node, Row) and node.has_variable)
            or is_unfinished_class(name)
            or (name.parts() and node in reachable(name))
        ):
            name = expansion
        if node is not name:
            link(node, name)

    def step(self, con: Con) -> Type | None:
        expanded = expand_once(con)
        if expanded is not None and (scope := max(con.scope, _equation_scope(con))):
            raise_scope(con, scope)
            raise_scope(expanded, scope)
        return expanded

    def head(self, node: Type) -> Type:
        if type(node) is Con:
            node = self.expand(node)
        while state.equations and (marker := revealed_marker(node)) is not None:
            raise_scope(node, _equation_scope(marker))
            node = self.step(marker) or node
        return node

    def expand(self, node: Type) -> Type:
        while type(node) is Con:
            path = node.path
            if (path.info or definition(path)).manifest is None and path not in state.equations:
                break
            key = (path, *[resolve(arg) for arg in node.args])
            if self.expansions is not None and key in self.expansions:
                known = resolve(self.expansions[key])
                # A row that was linked to its own name has to be made again.
                if isinstance(known, Row):
                    return known
            expanded = self.step(node)
            if expanded is None:
                break
            if isinstance(expanded, Row):
                if self.expansions is None:
                    self.expansions = {}
                self.expansions[key] = expanded
            node = expanded
        return node

    def heads(self, a: Any, b: Any) -> None:
        """Unify the parts of two types that are neither variables nor abbreviations."""
        kind = type(a)
        if kind is not type(b):
            if kind is not Poly and type(b) is not Poly:
                raise Mismatch
            self.unify(*[_monomorphic(each) if type(each) is Poly else each for each in (a, b)])
        elif kind is Con and a.path is b.path:
            self.pairwise(a.args, b.args)
        elif kind is Arrow and a.label == b.label:
            self.unify(a.param, b.param)
            self.unify(a.result, b.result)
            if a.guessed != b.guessed:
                state.set(a if a.guessed else b, "guessed", False)
        elif kind is Tuple and len(a.items) == len(b.items):
            self.pairwise(a.items, b.items)
        elif kind is Object or kind is Variant:
            self.rows(a, b)
        elif kind is Poly:
            self.polys(a, b)
        elif kind is Univar:
            self.univars(a, b)
        elif kind is Package and a.names == b.names and a.path is b.path:
            self.pairwise(a.args, b.args)
        elif kind is Package:
            from caml_llvm.typer.packages import unify_packages

            unify_packages(a, b, self.unify)
        else:
            raise Mismatch

    def polys(self, a: Poly, b: Poly) -> None:
        # Met again inside itself, a type binds its variables anew, and so must its partner.
        for one, partner in self.entered:
            for again, other in ((a, b), (b, a)):
                if again is one and mentions_freely(other, partner.vars):
                    raise Mismatch("universal", partner.vars[0])
        outer = self.binders, self.entered
        self.binders += (({resolve(v) for v in a.vars}, {resolve(v) for v in b.vars}),)
        self.entered += ((a, b), (b, a))
        self.unify(a.body, b.body)
        self.binders, self.entered = outer

    def univars(self, a: Type, b: Type) -> None:
        for left, right in reversed(self.binders):
            if (a in left and b in right) or (a in right and b in left):
                left -= {a, b}
                right -= {a, b}
                return
        raise Mismatch("universal", a)

    def rows(self, a: Any, b: Any) -> None:
        lower_level(a, b.level)
        lower_level(b, a.level)
        pairs: Pairs = []
        changes = (merge_objects if type(a) is Object else merge_variants)(a, b, pairs)
        if self.binders and a.is_flexible != b.is_flexible:
            # The row variable of the one would come to stand for a part of the other.
            rigid = b if a.is_flexible else a
            if rigid.rest is not None:
                check_no_free_univar(rigid.rest)
        before = {name: getattr(b, name) for name in changes}
        for name, value in changes.items():
            state.set(b, name, value)
        link(a, b)
        try:
            for x, y in pairs:
                self.row_parts(x, y, x is a.rest)
        except Mismatch:
            # The message shows the two types as they were.
            a.link = None
            for name, value in before.items():
                setattr(b, name, value)
            raise

    def row_parts(self, a: Type, b: Type, are_rests: bool) -> None:
        a, b = resolve(a), resolve(b)
        # A private row's marker is the type itself, which must not be expanded again.
        if are_rests and all(
            [isinstance(t, Con) and type_decl(t.path).private_row for t in (a, b)]
        ):
            self.heads(a, b)
        else:
            self.unify(a, b)


def _is_injective(con: Con) -> bool:
    """Whether equal arguments are needed, so that there is no point in expanding."""
    return all([variance & INJECTIVE for variance in type_decl(con.path).variance])


def is_unfinished_class(name: Type) -> bool:
    """The abbreviation of a class being defined shares its expansion, which must stay."""
    manifest = type_decl(name.path).manifest if isinstance(name, Con) else None
    return manifest is not None and resolve(manifest).level != GENERIC


def _equation_scope(con: Con) -> int:
    equation = state.equations.get(con.path)
    return 0 if equation is None else equation.scope


def check_no_free_univar(root: Type) -> None:
    nodes = reachable(root)
    bound = {resolve(var) for node in nodes if isinstance(node, Poly) for var in node.vars}
    for node in nodes:
        if isinstance(node, Univar) and node not in bound:
            raise Mismatch("universal", node)
