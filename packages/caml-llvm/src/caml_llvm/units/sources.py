"""Finding the files of a program."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from caml_llvm.units.shelf import library_names
from compilerkit_core.files import StrPath, file_error, read_source
from compilerkit_core.source import Source

_CAPITALIZED = re.compile(r"\b[A-Z][\w']*")
_PARTNERS = {".ml": ".mli", ".mli": ".ml"}


class Sibling(Source):
    """A file that was not asked for. It joins the program only if some unit needs it."""

    __slots__ = ()


def unit_name(path: str) -> str:
    stem = os.path.basename(path).partition(".")[0].strip("<>")
    return stem[:1].upper() + stem[1:]


def find_sources(paths: Sequence[StrPath]) -> list[Source]:
    """The files given, those in the folders given, and each one's `.mli` or `.ml`.

    A single file also brings the files beside it that it may name, except those that
    would shadow a library module.
    """
    names: dict[str, str] = {}
    for given in [os.fspath(path) for path in paths]:
        files = [given]
        if os.path.isdir(given) and not (files := _ocaml_files(given)):
            raise file_error("no-sources", given, "this folder has no `.ml` file")
        for name in files:
            names.setdefault(os.path.realpath(name), name)
            stem, extension = os.path.splitext(name)
            if extension in _PARTNERS and os.path.isfile(other := stem + _PARTNERS[extension]):
                names.setdefault(os.path.realpath(other), other)
    sources = [read_ocaml(name) for name in names.values()]
    if len(paths) == 1 and os.path.isfile(paths[0]):
        _add_siblings(sources, os.path.dirname(paths[0]))
    return sources


def read_ocaml(path: str) -> Source:
    """Strings hold any bytes, so a carriage return stays unless it is part of a line's ending."""
    source = read_source(path, errors="surrogateescape", newline="")
    return Source(source.name, source.text.replace("\r\n", "\n"))


def _ocaml_files(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder or "."))
    except OSError as error:
        raise file_error("cannot-read", folder, f"cannot read: {error.strerror}") from None
    paths = [os.path.join(folder, name) for name in names if not name.startswith(".")]
    return [path for path in paths if path.endswith((".ml", ".mli")) and os.path.isfile(path)]


def _add_siblings(sources: list[Source], folder: str) -> None:
    beside: dict[str, list[str]] = {}
    for path in _ocaml_files(folder) if os.access(folder or ".", os.R_OK) else ():
        beside.setdefault(unit_name(path), []).append(path)
    for name in (unit_name(sources[0].name), *library_names()):
        beside.pop(name, None)
    for source in sources:
        for name in sorted(beside.keys() & _CAPITALIZED.findall(source.text) if beside else ()):
            sources += [Sibling(path, read_ocaml(path).text) for path in beside.pop(name)]
