"""Typed, sandboxed Lua 5.4 inside Python."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lua_embed import stdlib, stubs, types
    from lua_embed.declare import export, userdata
    from lua_embed.errors import (
        Frame,
        Halt,
        LimitExceeded,
        LuaError,
        LuaSyntaxError,
        LuaTypeError,
        Mismatch,
        NameClash,
    )
    from lua_embed.interpreter import Chunk, Environment, Interpreter
    from lua_embed.library import Library, LuaCode
    from lua_embed.limits import Limits
    from lua_embed.types.dynamic import Coroutine, LuaFunction, LuaTable, LuaValue

__version__ = "0.1.0"
__all__ = [
    "Chunk", "Coroutine", "Environment", "Frame", "Halt", "Interpreter", "Library",
    "LimitExceeded", "Limits", "LuaCode", "LuaError", "LuaFunction", "LuaSyntaxError", "LuaTable",
    "LuaTypeError", "LuaValue", "Mismatch", "NameClash", "export", "stdlib", "stubs", "types",
    "userdata",
]  # fmt: skip

_HOMES = ("errors", "limits", "interpreter", "declare", "types.dynamic")


def __getattr__(name: str) -> Any:
    """Names load on first use, so that `lua-embed --help` does not wait for them."""
    if name in ("stdlib", "stubs", "types"):
        return import_module(f"{__name__}.{name}")
    for home in _HOMES if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{home}"), name, None):
            return globals().setdefault(name, found)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
