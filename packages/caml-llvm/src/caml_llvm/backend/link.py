"""Makes an executable from object code, with the system's C compiler as the linker."""

from __future__ import annotations

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.files import StrPath, replacing


def link_executable(objects: Sequence[bytes], output: StrPath) -> None:
    linker = _find_linker()
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.o") for number in range(len(objects))]
        for path, code in zip(paths, objects, strict=True):
            path.write_bytes(code)
        linked = Path(folder, "program")
        command = [*linker, *map(str, paths), "-o", str(linked), "-lm"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            message = f"`{linker[0]}` could not link the program"
            raise DiagnosticError(
                Diagnostic.error("link-failed", message, note=done.stderr.strip())
            )
        with replacing(output) as temporary:
            shutil.copyfile(linked, temporary)
            if os.path.isfile(temporary):
                shutil.copymode(linked, temporary)


def _find_linker() -> list[str]:
    if chosen := os.environ.get("CC"):
        return shlex.split(chosen)
    for name in "cc", "gcc", "clang":
        if shutil.which(name):
            return [name]
    if importlib.util.find_spec("ziglang"):
        return [sys.executable, "-m", "ziglang", "cc"]
    raise DiagnosticError(
        Diagnostic.error(
            "no-linker",
            "making an executable needs a C compiler to link with, and none was found",
            help="install gcc or clang, or `pip install ziglang`; `caml-llvm run` needs neither",
        )
    )
