"""Checking one unit's implementation or interface."""

from __future__ import annotations

# These register the rules for expressions. The import order resolves their cycle.
from caml_llvm.typer import structures, modules, signatures, data, functions  # isort: skip # noqa: F401

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion, tree
from caml_llvm.typer.declarations import ModuleType, Signature
from caml_llvm.typer.env import Env, Units
from caml_llvm.typer.state import state
from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.source import NO_SPAN


class UnitChecker:
    def __init__(self, units: Units, *, in_library: bool, opens_stdlib: bool) -> None:
        self.env = Env(units, in_library=in_library)
        stdlib = units.find("Stdlib", NO_SPAN, in_library=True) if opens_stdlib else None
        if stdlib is not None:
            self.env.open(stdlib, NO_SPAN)

    @property
    def warnings(self) -> list[Diagnostic]:
        return self.env.warnings.found

    def implementation(
        self, written: ast.MStructure, interface: ModuleType | None, *, allow_weak: bool = False
    ) -> tree.Structure:
        with state.fresh():
            structure = structures.check_structure(self.env, written, modules.ANYWHERE)
            if interface is not None:
                inclusion.require(written.span.source.span(0, 0), structure.type, interface)
            elif not allow_weak:
                modules.check_generalized(structure.type)
        return structure

    def interface(self, written: ast.MTSignature) -> Signature:
        with state.fresh():
            signature = signatures.check_module_type(self.env, written)
        assert isinstance(signature, Signature)
        return signature
