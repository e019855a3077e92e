"""Typed trees and signatures as bytes, for the cache.

What has an identity beyond one unit is stored by name.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from typing import Any

from caml_llvm.typer import predefined
from caml_llvm.typer.definitions import definition
from caml_llvm.typer.paths import Applied, Dot, Ident, Path, UnitIdent
from caml_llvm.typer.types import Type, resolve
from compilerkit_core.source import NO_SPAN, Source

_SHARED: list[object] = [
    NO_SPAN.source,
    *predefined.TYPES.values(),
    *predefined.EXCEPTIONS.values(),
    *[each for type in predefined.TYPES.values() for each in type.info.constructors or ()],
]
_POSITIONS = {id(value): index for index, value in enumerate(_SHARED)}


class _Writer:
    def persistent_id(self, value: Any) -> object:
        if id(value) in _POSITIONS:
            return _POSITIONS[id(value)]
        if isinstance(value, UnitIdent):
            return value.name
        return (value.name,) if isinstance(value, Source) else None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Type) and value.link is not None:
            return resolve, (resolve(value),)
        if isinstance(value, Dot):
            return Path.dot, (value.parent, value.kind, value.name)
        if isinstance(value, Applied):
            return Path.applied_to, (value.functor, value.argument)
        if isinstance(value, Ident):
            fields = {"info": definition(value), "group": value.group}
            return Ident, (value.kind, value.name, None, value.scope, value.span), (None, fields)
        return NotImplemented


class _QuickWriter(_Writer, pickle.Pickler):
    pass


class _DeepWriter(_Writer, pickle._Pickler):
    """Recurses in Python, where depth is not capped."""


def dump(value: object) -> bytes:
    try:
        _QuickWriter(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    except RecursionError:
        _DeepWriter(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(value)
    return file.getvalue()


def load(data: bytes, unit: Callable[[str], UnitIdent], source: Callable[[str], Source]) -> Any:
    class Reader(pickle.Unpickler):
        def persistent_load(self, key: Any) -> object:
            if isinstance(key, int):
                return _SHARED[key]
            return unit(key) if isinstance(key, str) else source(key[0])

    return Reader(io.BytesIO(data)).load()
