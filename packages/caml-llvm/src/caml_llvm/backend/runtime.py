"""The runtime, translated and compiled once and then kept in the cache."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from caml_llvm.backend import llvm
from caml_llvm.backend.parts import Effort, Part
from caml_llvm.backend.symbols import BACKEND_FOLDER, RUNTIME_FOLDER, Symbol
from caml_llvm.backend.text import METADATA
from caml_llvm.ir import layout
from compilerkit_core.cache import Cache, content_key, fingerprint

_CACHE = Cache("caml-runtime", limit=16 * 2**20)


class Runtime(NamedTuple):
    symbols: dict[str, Symbol]
    text: str
    object_code: bytes


@cache
def load_runtime() -> Runtime:
    constants = repr({name: value for name, value in vars(layout).items() if name.isupper()})
    key = content_key(fingerprint(RUNTIME_FOLDER, BACKEND_FOLDER), constants, llvm.VERSION)
    if (saved := _CACHE.get(key)) is not None:
        return Runtime(*pickle.loads(saved))
    from caml_llvm.backend.systems import translate_runtime

    symbols = translate_runtime()
    runtime = compile_symbols(symbols, lambda symbol: not symbol.is_state)
    _CACHE.put(key, pickle.dumps(tuple(runtime)))
    return runtime


def compile_symbols(symbols: dict[str, Symbol], is_defined: Callable[[Symbol], bool]) -> Runtime:
    """The symbols that are not defined here are left to other object files."""
    parts = [(is_defined(s) and s.definition) or s.declaration for s in symbols.values()]
    target = llvm.Target(optimise=True)
    module = target.prepare(Part(Effort.FULL, "\n".join([*parts, METADATA])))
    return Runtime(symbols, str(module), target.object_code(module))
