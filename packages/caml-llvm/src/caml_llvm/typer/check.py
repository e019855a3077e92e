"""Checking one unit's implementation or interface."""

from __future__ import annotations

# These register the rules for expressions. `structures` must be first: they form a cycle.
from caml_llvm.typer import structures, data, modules, objects, signatures, subtyping  # isort: skip

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion, tree
from caml_llvm.typer.closing import check_still_possible
from caml_llvm.typer.declarations import ModuleType
from caml_llvm.typer.env import Env, Units
from caml_llvm.typer.errors import Rejected
from caml_llvm.typer.state import state
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import NO_SPAN

__all__ = ["UnitChecker", "data", "objects", "subtyping"]


class UnitChecker:
    def __init__(self, units: Units, *, in_library: bool, opens_stdlib: bool) -> None:
        self.env = Env(units, in_library=in_library)
        self.warnings: list[Diagnostic] = []
        stdlib = units.find("Stdlib", NO_SPAN, in_library=True) if opens_stdlib else None
        if stdlib is not None:
            self.env.open(stdlib, NO_SPAN)

    def implementation(
        self, written: ast.MStructure, interface: ModuleType | None, *, allow_weak: bool = False
    ) -> tree.Structure:
        with state.fresh():
            try:
                place = modules.Place(is_global=True)
                structure = structures.check_structure(self.env, written, place)
            except Rejected as rejected:
                raise self.explained(rejected, written) from None
            check_still_possible(self.env.matched_tags)
            if interface is not None:
                inclusion.require(written.span.source.span(0, 0), structure.type, interface)
            elif not allow_weak:
                modules.check_generalized(structure.type)
        self.warnings = sorted(
            self.env.warnings.found, key=lambda w: w.primary.span.start if w.primary else 0
        )
        if any([warning.code == "redundant-case" for warning in self.warnings]):
            from caml_llvm.typer.hints import explain

            self.warnings = [explain(warning, written, self.env) for warning in self.warnings]
        return structure

    def interface(self, written: ast.MTSignature) -> ModuleType:
        with state.fresh():
            return signatures.check_module_type(self.env, written)

    def explained(self, rejected: Rejected, written: ast.MStructure) -> DiagnosticError:
        from caml_llvm.typer.hints import explain

        diagnostic, found, expected = rejected.diagnostic, rejected.found, rejected.expected
        if diagnostic.primary and diagnostic.primary.span.source is written.span.source:
            diagnostic = explain(diagnostic, written, self.env, found, expected)
        return DiagnosticError(diagnostic)
