"""The passes between lowering and code generation, in order."""

from __future__ import annotations

from caml_llvm.ir.check import check
from caml_llvm.ir.printer import show
from caml_llvm.optimise.closures import convert_closures
from compilerkit_core.passes import Pass


def passes(optimise: bool) -> list[Pass]:
    return [Pass("closures", convert_closures, show, check)]
