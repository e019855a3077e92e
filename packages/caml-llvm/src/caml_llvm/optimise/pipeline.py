"""The passes between lowering and code generation, in order."""

from __future__ import annotations

from functools import partial

from caml_llvm.ir.check import check
from caml_llvm.ir.printer import show
from caml_llvm.optimise.bounds import hoist_bounds_checks
from caml_llvm.optimise.cells import dissolve_cells
from caml_llvm.optimise.closures import convert_closures
from caml_llvm.optimise.entries import separate_entries
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.inline import inline
from caml_llvm.optimise.merge import merge_functions
from caml_llvm.optimise.outline import outline
from caml_llvm.optimise.recursion import loop_recursion
from caml_llvm.optimise.selects import choose_without_branches
from caml_llvm.optimise.unbox import unbox
from caml_llvm.optimise.unroll import unroll_recursion
from compilerkit_core.passes import Pass

_OPTIMISATIONS = {
    # Brings closures and refs together with their uses, and leaves the code flat.
    "inline": inline,
    "merge": merge_functions,
    # Before `unbox`, which then sees through the variables that replace refs.
    "cells": dissolve_cells,
    "entries": separate_entries,
    "unbox": unbox,
    # The rest copy code or hide its structure, so they come last.
    "selects": choose_without_branches,
    "recursion": loop_recursion,
    "unroll": unroll_recursion,
    "bounds": hoist_bounds_checks,
}


def passes(optimise: bool) -> list[Pass]:
    index = Index()
    steps = _OPTIMISATIONS if optimise else {}
    return [
        Pass("closures", convert_closures, show, check),
        *[Pass(name, partial(run, index=index), show, check) for name, run in steps.items()],
        Pass("outline", outline, show, check),
    ]
