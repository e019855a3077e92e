"""Lua's standard library as `Library` values: the safe part, and what a host may grant."""

from __future__ import annotations

import sys

from lua_embed.library import Library, LuaCode, Standard


def _standard(module: str, names: str) -> Library:
    library = Library(module)
    for name in names.split():
        library.add(name, Standard(f"{module}.{name}" if module else name))
    return library


def _write(data: bytes) -> None:
    stream = getattr(sys.stdout, "buffer", None)
    if stream is None:
        sys.stdout.write(data.decode(errors="replace"))
    elif data.isascii():
        sys.stdout.write(data.decode())
    else:
        sys.stdout.flush()
        stream.write(data)


BASE = _standard(
    "",
    "_G _VERSION assert collectgarbage error getmetatable ipairs load next pairs pcall rawequal "
    "rawget rawlen rawset require select setmetatable tonumber tostring type xpcall",
)
BASE.add("package.loaded", Standard("package_loaded"))
BASE.add("debug.traceback", Standard("debug.traceback"))
COROUTINE = _standard("coroutine", "close create isyieldable resume running status wrap yield")
MATH = _standard(
    "math",
    "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf "
    "pi rad random randomseed sin sqrt tan tointeger type ult",
)
STRING = _standard(
    "string",
    "byte char find format gmatch gsub len lower match pack packsize rep reverse sub unpack upper",
)
TABLE = _standard("table", "concat insert move pack remove sort unpack")
UTF8 = _standard("utf8", "char charpattern codepoint codes len offset")
TIME = _standard("os", "clock date difftime time")

_PRINTING = LuaCode(
    """
    local function print(...)
      local texts = table.pack(...)
      for i = 1, texts.n do texts[i] = tostring(texts[i]) end
      write(table.concat(texts, "\\t") .. "\\n")
    end
    return { print = print, write = function(...) write(table.concat({ ... })) end }
    """,
    BASE + TABLE + Library("", {"write": _write}),
)
PRINT = Library()
"""`print` and `io.write`, which go to Python's `sys.stdout`."""
PRINT.add("print", _PRINTING["print"])
PRINT.add("io.write", _PRINTING["write"])

SAFE = BASE + COROUTINE + MATH + STRING + TABLE + UTF8 + TIME + PRINT
"""What an interpreter has by default. It reaches no file, process or Python object."""

FILES = (
    _standard(
        "io", "close flush input lines open output read stderr stdin stdout tmpfile type write"
    )
    + _standard("os", "remove rename tmpname")
    + _standard("", "print")
)
"""Every file that the process can reach. Use `SAFE.replace(FILES)`: output then goes through C."""
PROCESSES = _standard("io", "popen") + _standard("os", "execute getenv")
"""Running programs, and reading the environment."""
BINARY_CHUNKS = _standard("", "string.dump")
"""`string.dump`, and a `load` that takes bytecode, which can escape every limit."""
BINARY_CHUNKS.add("load", Standard("load_binary"))
