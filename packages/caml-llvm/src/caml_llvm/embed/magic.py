"""The `%%caml` cell magic, which `%load_ext caml_llvm` registers."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from caml_llvm.embed.loader import load_text
from compilerkit_core.diagnostics import DiagnosticError


def load_ipython_extension(shell: Any) -> None:
    def caml(line: str, cell: str) -> None:
        """Compile a cell of OCaml. `%%caml` defines its names; `%%caml NAME` a module of them."""
        name = line.strip()
        if name and not name.isidentifier():
            raise ValueError(f"%%caml takes the name of a module, not {name!r}")
        module = ModuleType(name or "cell")
        try:
            load_text(cell, None, module)
        except DiagnosticError as error:
            # IPython shows these lines in place of the compiler's own frames.
            lines = str(error).splitlines()
            vars(error)["_render_traceback_"] = lambda: lines
            raise
        shell.push({name: module} if name else {n: getattr(module, n) for n in module.__all__})

    shell.register_magic_function(caml, magic_kind="cell", magic_name="caml")
