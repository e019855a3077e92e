"""The standard library's units, checked when first needed and then kept in the cache."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import TypeVar

from caml_llvm.syntax.parser import parse_implementation, parse_interface
from caml_llvm.typer import tree
from caml_llvm.typer.check import UnitChecker
from caml_llvm.typer.declarations import ModuleType
from caml_llvm.typer.definitions import module_type
from caml_llvm.typer.errors import error
from caml_llvm.typer.paths import Path, UnitIdent
from caml_llvm.typer.state import state
from caml_llvm.units import storage
from caml_llvm.units.shelf import LACKING, PACKAGE, library_names
from caml_llvm.units.unit import Unit
from compilerkit_core.cache import Cache, content_key, fingerprint
from compilerkit_core.files import read_source
from compilerkit_core.source import Source, Span

T = TypeVar("T")

_CACHE = Cache("caml-library")
_unfinished: list[tuple[str, str]] = []


@cache
def library_ident(name: str) -> UnitIdent:
    ident = UnitIdent(name, in_library=True)
    ident.pending = partial(_interface, name)
    return ident


@cache
def library_unit(name: str) -> Unit:
    return Unit(library_ident(name), _cached(name, "implementation", _check_implementation))


def _interface(name: str) -> ModuleType:
    with state.lock:
        return _cached(name, "interface", _check_interface)


@cache
def _version() -> str:
    parts = ("formats", "stdlib", "syntax", "typer", "units")
    return fingerprint(*[os.path.join(PACKAGE, part) for part in parts])


def _cached(name: str, part: str, check: Callable[[str], T]) -> T:
    key = content_key(_version(), name, part)
    data = _CACHE.get(key)
    if data is not None:
        return storage.load(data, library_ident, _source)  # type: ignore[no-any-return]
    if (name, part) in _unfinished:
        chain = " -> ".join([*[each for each, _ in _unfinished], name])
        raise error(
            "cycle",
            f"library units form a cycle: {chain}",
            _source(library_names()[name]).span(0, 0),
        )
    _unfinished.append((name, part))
    try:
        checked = check(name)
    finally:
        _unfinished.pop()
    _CACHE.put(key, storage.dump(checked))
    return checked


@cache
def _source(path: str) -> Source:
    return read_source(path)


def _checker(name: str) -> UnitChecker:
    opens_stdlib = name != "Stdlib" and not name.startswith("Camlinternal")
    return UnitChecker(LibraryUnits(), in_library=True, opens_stdlib=opens_stdlib)


def _check_interface(name: str) -> ModuleType:
    path = library_names()[name] + "i"
    if not os.path.exists(path):
        return library_unit(name).structure.type
    return _checker(name).interface(parse_interface(_source(path)))


def _check_implementation(name: str) -> tree.Structure:
    path = library_names()[name]
    interface = module_type(library_ident(name)) if os.path.exists(path + "i") else None
    return _checker(name).implementation(
        parse_implementation(_source(path)), interface, allow_weak=True
    )


class LibraryUnits:
    def find(self, name: str, span: Span, *, in_library: bool = False) -> Path | None:
        if name in library_names():
            return library_ident(name)
        self.refuse_if_lacking(name, span)
        return None

    def refuse_if_lacking(self, name: str, span: Span) -> None:
        if name in LACKING:
            message = f"`{name}` is not part of caml-llvm's library"
            raise error("unsupported-module", message, span)

    def names(self) -> Iterable[str]:
        return [name for name in library_names() if not name.startswith("Camlinternal")]
