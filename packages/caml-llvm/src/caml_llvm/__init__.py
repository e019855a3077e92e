"""An optimising whole-program compiler from OCaml to native code, through LLVM.

    shop = caml_llvm.load("shop.ml")
    shop.total([1.5, 2.25])

Importing this package is cheap: each name brings in what it needs when it is first used.
"""

from __future__ import annotations

import os
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from caml_llvm.embed.errors import CompileWarning, OCamlError, OCamlExit
    from caml_llvm.embed.importer import install_import_hook, uninstall_import_hook
    from caml_llvm.embed.magic import load_ipython_extension
    from caml_llvm.embed.values import Closure, Handle, Some

__all__ = [
    "Closure",
    "CompileWarning",
    "Handle",
    "OCamlError",
    "OCamlExit",
    "Some",
    "install_import_hook",
    "load",
    "load_ipython_extension",
    "loads",
    "uninstall_import_hook",
]

_HOMES = {
    **dict.fromkeys(["CompileWarning", "OCamlError", "OCamlExit"], "errors"),
    **dict.fromkeys(["install_import_hook", "uninstall_import_hook"], "importer"),
    **dict.fromkeys(["Closure", "Handle", "Some"], "values"),
    "load_ipython_extension": "magic",
}


def load(path: str | os.PathLike[str]) -> ModuleType:
    """Compile an `.ml` file or a folder of them, run its top level, and give it as a module.

    Each call gives a module with a state of its own. A mistake in the source raises
    `compilerkit_core.diagnostics.DiagnosticError`.
    """
    from caml_llvm.embed.loader import load_file

    path = os.fspath(path)
    module = ModuleType(os.path.basename(os.path.abspath(path)).removesuffix(".ml"))
    load_file(path, module)
    return module


def loads(text: str, *, name: str = "main", interface: str | None = None) -> ModuleType:
    """Like `load`, for the text of `name.ml` and, as `interface`, that of `name.mli`."""
    from caml_llvm.embed.loader import load_text

    module = ModuleType(name)
    load_text(text, interface, module)
    return module


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"caml_llvm.embed.{_HOMES[name]}"), name)
