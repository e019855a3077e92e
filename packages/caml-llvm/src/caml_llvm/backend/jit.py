"""Loads object code into this process, and runs it."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence

from llvmlite import binding

from caml_llvm.backend import llvm  # noqa: F401 (Importing it sets up the native target.)
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError


class Library:
    """Linked object files, which stay loaded as long as this object lives."""

    def __init__(self, objects: Sequence[bytes], symbols: Sequence[str]) -> None:
        ctypes.CDLL("libm.so.6", ctypes.RTLD_GLOBAL)
        self._jit = binding.create_lljit_compiler(use_jit_link=True, suppress_errors=True)
        builder = binding.JITLibraryBuilder().add_current_process()
        for code in objects:
            builder.add_object_img(code)
        for symbol in symbols:
            builder.export_symbol(symbol)
        try:
            self._tracker = builder.link(self._jit, "program")
        except RuntimeError as error:
            raise DiagnosticError(Diagnostic.error("link-failed", str(error))) from None

    def address(self, symbol: str) -> int:
        found: int = self._tracker[symbol]
        return found


def run_main(objects: Sequence[bytes], argv: Sequence[str]) -> int:
    library = Library(objects, ["main"])
    arguments = (ctypes.c_char_p * (len(argv) + 1))(*[os.fsencode(arg) for arg in argv], None)
    main = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_void_p)(library.address("main"))
    status: int = main(len(argv), arguments)
    return status
