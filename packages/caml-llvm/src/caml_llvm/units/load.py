"""Checking a program's units. Each interface is checked when another unit first names it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from caml_llvm.syntax.parser import parse_implementation, parse_interface
from caml_llvm.typer import tree
from caml_llvm.typer.check import UnitChecker
from caml_llvm.typer.declarations import AliasType, Constructor, Signature
from caml_llvm.typer.definitions import definition
from caml_llvm.typer.errors import error
from caml_llvm.typer.paths import Path, UnitIdent, roots
from caml_llvm.typer.state import state
from caml_llvm.units.library import LibraryUnits, library_unit
from caml_llvm.units.shelf import SHARED
from caml_llvm.units.sources import Sibling, find_sources, unit_name
from caml_llvm.units.unit import Unit
from caml_llvm.units.uses import Uses, survey
from compilerkit_core.diagnostics import Diagnostic, Label
from compilerkit_core.source import Source, Span

__all__ = ["Checked", "Unit", "check_sources", "find_sources"]


class Checked(NamedTuple):
    """The user's units, each after those that it uses, and what their code names."""

    units: list[Unit]
    warnings: list[Diagnostic]
    uses: Uses

    def library(self, name: str) -> Unit:
        with state.lock:
            return library_unit(name)


def check_sources(sources: Sequence[Source], *, allow_weak: bool = False) -> Checked:
    """With `allow_weak`, a unit may export types that are not fully known, as for `ocamlc -i`."""
    with state.lock:
        return _Program(sources, allow_weak).check()


class _UserUnit(LibraryUnits):
    """A unit's files, and its view of the other units. `uses` is what its `.ml` names."""

    def __init__(self, program: _Program, name: str) -> None:
        self.program = program
        self.ident = UnitIdent(name, in_library=False)
        self.files: dict[bool, Source] = {}
        self.structure: tree.Structure | None = None
        self.uses: dict[_UserUnit, Span] = {}

    def find(self, name: str, span: Span, *, in_library: bool = False) -> Path | None:
        other = None if in_library else self.program.units.get(name)
        if other is None or other is self:
            if name.startswith("Camlinternal") and name not in SHARED:
                self.refuse_if_lacking(name, span)
                return None
            return super().find(name.removeprefix("Stdlib__"), span)
        self.program.need_interface(other, span)
        if span.source is not self.files.get(True):
            self.uses.setdefault(other, span)
        return other.ident

    def names(self) -> Iterable[str]:
        return [*self.program.units, *super().names()]


class _Program:
    def __init__(self, sources: Sequence[Source], allow_weak: bool) -> None:
        self.allow_weak = allow_weak
        self.units: dict[str, _UserUnit] = {}
        self.wanted: dict[_UserUnit, None] = {}
        self.waiting: dict[_UserUnit, Span] = {}
        self.warnings: list[Diagnostic] = []
        self.used: set[Path | Constructor] = set()
        for source in sources:
            name = unit_name(source.name)
            unit = self.units.setdefault(name, _UserUnit(self, name))
            other = unit.files.setdefault(source.name.endswith(".mli"), source)
            if other is not source:
                message = f"this file and `{other.name}` both define the module `{name}`"
                raise error("duplicate-unit", message, source.span(0, 0))
            if not isinstance(source, Sibling):
                self.wanted[unit] = None

    def check(self) -> Checked:
        done: dict[_UserUnit, Unit] = {}
        while pending := [unit for unit in self.wanted if unit not in done]:
            for unit in pending:
                self.visit(unit, next(iter(unit.files.values())).span(0, 0), {}, done)
        return Checked(list(done.values()), self.warnings, survey(self.used))

    def visit(
        self, unit: _UserUnit, span: Span, chain: dict[_UserUnit, Span], done: dict[_UserUnit, Unit]
    ) -> None:
        if unit in done:
            return
        if unit in chain:
            raise _cycle(chain, unit, span)
        self.need_interface(unit, span)
        structure = unit.structure or self.implementation(unit)
        chain[unit] = span
        for other, place in [*self.aliased(unit), *unit.uses.items()]:
            self.visit(other, place, chain, done)
        del chain[unit]
        done[unit] = Unit(unit.ident, structure)

    def aliased(self, unit: _UserUnit) -> list[tuple[_UserUnit, Span]]:
        """Whoever uses `unit` reaches these without naming them."""
        items = [item for item in unit.ident.info.items if item.kind == "module"]
        return [
            (self.units[root.name], item.span)
            for item in items
            if isinstance(alias := definition(item), AliasType)
            and isinstance(root := roots(alias.path)[0], UnitIdent)
            and not root.in_library
        ]

    def need_interface(self, unit: _UserUnit, span: Span) -> None:
        self.wanted[unit] = None
        if unit.ident.info is not None:
            return
        if unit in self.waiting:
            raise _cycle(self.waiting, unit, span)
        self.waiting[unit] = span
        if True in unit.files:
            checker = UnitChecker(unit, in_library=False, opens_stdlib=True)
            unit.ident.info = checker.interface(parse_interface(unit.files[True]))
        else:
            unit.ident.info = self.implementation(unit).type
        del self.waiting[unit]

    def implementation(self, unit: _UserUnit) -> tree.Structure:
        if False not in unit.files:
            for item in unit.ident.info.items:
                if item.kind in ("value", "extension", "class"):
                    message = f"there is no `.ml` file to define `{item.name}`"
                    raise error("no-implementation", message, item.span)
            return tree.Structure(unit.ident.info, (), Signature([]))
        checker = UnitChecker(unit, in_library=False, opens_stdlib=True)
        written = parse_implementation(unit.files[False])
        unit.structure = checker.implementation(
            written, unit.ident.info, allow_weak=self.allow_weak
        )
        self.warnings += checker.warnings
        self.used |= checker.env.used
        return unit.structure


def _cycle(chain: dict[_UserUnit, Span], unit: _UserUnit, span: Span) -> Exception:
    members = list(chain)[list(chain).index(unit) :]
    names = " -> ".join([each.ident.name for each in [*members, unit]])
    return error(
        "cycle",
        f"these modules depend on each other: {names}",
        Label(span, f"`{unit.ident.name}` is needed here"),
        secondary=[
            Label(chain[each], f"`{each.ident.name}` is needed here") for each in members[1:]
        ],
        help="move what they share to a module of its own, or use `module rec` in one file",
    )
