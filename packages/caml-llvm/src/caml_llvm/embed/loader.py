"""From source to a Python module, by way of the cache."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Sequence
from threading import RLock
from types import ModuleType
from typing import TYPE_CHECKING

from caml_llvm.builds import Build, cached, neighbours, text_keys
from caml_llvm.embed.errors import CompileWarning
from caml_llvm.embed.schema import Schema
from caml_llvm.options import Options
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import file_error
from compilerkit_core.source import Source

if TYPE_CHECKING:
    from caml_llvm.embed.compilation import LibraryCompilation

_OPTIONS = Options(native=True)
_compiling = RLock()
"""The compiler's stages share the library's typed trees."""


def load_file(path: str, module: ModuleType) -> None:
    def make() -> Build:
        compilation = compilation_of(path)
        return _build(compilation, text_keys(compilation.sources))

    module.__file__ = path
    _install(["python", path, os.path.abspath(path), *neighbours([path])], make, module)


def load_text(text: str, interface: str | None, module: ModuleType) -> None:
    texts = {".ml": text} | ({} if interface is None else {".mli": interface})

    def make() -> Build:
        sources = [_source(module.__name__ + suffix, each) for suffix, each in texts.items()]
        return _build(_compilation(sources, sources[0].name), {})

    _install(["python text", module.__name__, *texts.values()], make, module)


def compilation_of(path: str) -> LibraryCompilation:
    """A file is one module, and a folder a module of modules."""
    from caml_llvm.units.sources import find_sources

    if path.endswith(".mli") or path == "-":
        raise file_error("not-a-module", path, "expected an `.ml` file or a folder")
    sources = find_sources([path])
    return _compilation(sources, None if os.path.isdir(path) else sources[0].name)


def _source(name: str, text: str) -> Source:
    """The text as `load` would read it from a file."""
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n"))


def _compilation(sources: Sequence[Source], main: str | None) -> LibraryCompilation:
    from caml_llvm.embed.compilation import LibraryCompilation
    from caml_llvm.units.sources import unit_name

    return LibraryCompilation(sources, _OPTIONS, main and unit_name(main))


def _build(compilation: LibraryCompilation, inputs: dict[str, str]) -> Build:
    from caml_llvm.embed.bridge import bridge_code

    objects = [*compilation.objects(), bridge_code()]
    return Build(objects, compilation.warnings, inputs, compilation.schema)


def _install(request: Sequence[str], make: Callable[[], Build], module: ModuleType) -> None:
    from caml_llvm.embed.library import Library
    from caml_llvm.embed.namespaces import populate

    try:
        with _compiling:
            build = cached(request, _OPTIONS, make)
    except DiagnosticError as error:
        # The compiler's own frames would only bury the message.
        raise DiagnosticError(*error.diagnostics) from None
    for diagnostic in build.warnings:
        warnings.warn(CompileWarning(diagnostic), stacklevel=4)
    assert isinstance(build.interface, Schema)
    populate(module, Library(build.objects, build.interface, module.__name__))
