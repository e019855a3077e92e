"""Compiled programs, kept in the cache so that an unchanged one starts at once."""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from caml_llvm.options import Options
from caml_llvm.units.sources import read_ocaml
from compilerkit_core.cache import Cache, content_key, fingerprint
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source

_CACHE = Cache("caml-programs", limit=256 * 2**20)


class Build(NamedTuple):
    objects: list[bytes]
    warnings: list[Diagnostic]
    inputs: dict[str, str]
    """The key of each source file's text."""
    interface: object = None
    """What a host needs to know in order to call it."""


def compile_files(paths: Sequence[str], options: Options) -> Build:
    if not all([os.path.isfile(path) or os.path.isdir(path) for path in paths]) or options.check_ir:
        return _compile(paths, options)
    request = [os.getcwd(), *paths, *neighbours(paths)]
    return cached(request, options, lambda: _compile(paths, options))


def cached(request: Sequence[str], options: Options, make: Callable[[], Build]) -> Build:
    """The build that was last made for the same request, if its inputs are unchanged."""
    from caml_llvm.backend import llvm

    key = content_key(
        fingerprint(os.path.dirname(__file__)),
        repr((options, llvm.VERSION, llvm.host_cpu() if options.native else None)),
        *request,
    )
    if (saved := _CACHE.get(key)) is not None:
        build: Build = pickle.loads(saved)
        with suppress(DiagnosticError):
            sources = [read_ocaml(name) for name in build.inputs]
            if text_keys(sources) == build.inputs:
                return build
    build = make()
    _CACHE.put(key, pickle.dumps(build))
    return build


def text_keys(sources: Sequence[Source]) -> dict[str, str]:
    return {source.name: content_key(source.text) for source in sources}


def _compile(paths: Sequence[str], options: Options) -> Build:
    from caml_llvm.driver import Compilation

    compilation = Compilation.of_files(paths, options)
    objects = compilation.objects(in_parallel=True)
    return Build(objects, compilation.warnings, text_keys(compilation.sources))


def neighbours(paths: Sequence[str]) -> list[str]:
    """A new file beside the program's may be an interface, or may shadow a library module."""
    found = []
    for path in paths:
        top = path if os.path.isdir(path) else os.path.dirname(path) or "."
        for folder, _, names in os.walk(top):
            found += [f"{folder}/{name}" for name in names if name.endswith((".ml", ".mli"))]
            if top is not path:
                break
    return sorted(found)
