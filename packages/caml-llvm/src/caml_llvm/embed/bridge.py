"""The object code of `native`, translated once and then kept in the cache."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from caml_llvm.backend import llvm
from caml_llvm.backend.runtime import compile_symbols, load_runtime
from caml_llvm.embed import abi
from compilerkit_core.cache import Cache, content_key, fingerprint

_CACHE = Cache("caml-bridge", limit=8 * 2**20)
_FOLDER = Path(__file__).parent / "native"


@cache
def bridge_code() -> bytes:
    runtime = load_runtime()
    constants = {name: value for name, value in vars(abi).items() if name.isupper()}
    definitions = [symbol.definition for symbol in runtime.symbols.values()]
    key = content_key(fingerprint(_FOLDER), repr(constants), llvm.VERSION, *definitions)
    code = _CACHE.get(key)
    if code is None:
        from caml_llvm.backend.systems import translate_runtime

        symbols = translate_runtime(*sorted(_FOLDER.glob("[!_]*.py*")), abi=constants)
        compiled = compile_symbols(symbols, lambda s: s.is_inline or s.key not in runtime.symbols)
        _CACHE.put(key, code := compiled.object_code)
    return code
