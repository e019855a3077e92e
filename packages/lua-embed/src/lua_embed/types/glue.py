"""Collects the Python and the Lua halves of generated code."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from lua_embed.errors import Mismatch
from lua_embed.runtime import GLUE_FILE, Raw, Runtime

Convert = Callable[[Any, Runtime], Any]

_LUA_PRELUDE = """local core = ...
local type, select, pack, unpack = type, select, table.pack, table.unpack
local ids, proxy, raise = core.ids, core.proxy, core.raise
local answer, entry = core.answer, core.entry
local describe, id_or_description, ODD = core.describe, core.id_or_description, core.ODD
"""


class Place(NamedTuple):
    """Where a value sits, for a mismatch to say."""

    subject: str = ""
    path: str = ""

    def within(self, step: str) -> Place:
        return Place(self.subject, self.path + step)

    def around(self, convert: Convert) -> Convert:
        if not self.subject and not self.path:
            return convert

        def placed(value: Any, runtime: Runtime) -> Any:
            try:
                return convert(value, runtime)
            except Mismatch as error:
                error.within(self.path).subject = self.subject or error.subject
                raise

        return placed


class Glue:
    """Lines of both languages, and the values that they refer to."""

    def __init__(self, *, check_range: bool = True) -> None:
        self.check_range = check_range
        """False where lupa's `OverflowError` for a huge integer can be handled afterwards."""
        self.explains_unicode = False
        """True where a `UnicodeError` from a whole argument or result is handled afterwards."""
        self.python: list[str] = []
        self.lua: list[str] = []
        self._indent = ""
        self._count = 0
        self._constants: dict[str, object] = {"__name__": __name__, "Mismatch": Mismatch}
        self._lua_constants: list[Callable[[Runtime], Raw]] = []

    def names(self, count: int) -> list[str]:
        self._count += count
        return [f"v{number}" for number in range(self._count - count, self._count)]

    def constant(self, value: object) -> str:
        [name] = self.names(1)
        self._constants[name] = value
        return name

    def lua_constant(self, make: Callable[[Runtime], Raw]) -> str:
        self._lua_constants.append(make)
        return f"k{len(self._lua_constants)}"

    def emit(self, line: str) -> None:
        self.python.append(self._indent + line)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.emit(header)
        self._indent += "    "
        yield
        self._indent = self._indent[:-4]

    def let(self, expression: str) -> str:
        if expression.isidentifier():
            return expression
        [name] = self.names(1)
        self.emit(f"{name} = {expression}")
        return name

    def python_namespace(self) -> dict[str, Any]:
        namespace = dict(self._constants)
        exec(_compile("\n".join(self.python)), namespace)
        return namespace

    def lua_result(self, runtime: Runtime) -> Raw:
        """What the Lua half returns, in this state."""
        values = [make(runtime) for make in self._lua_constants]
        names = ", ".join(["_", *[f"k{number + 1}" for number in range(len(values))]])
        source = f"{_LUA_PRELUDE}local {names} = ...\n" + "\n".join(self.lua)
        return runtime.push(runtime.core.glue, source.encode(), *values)


@lru_cache(maxsize=1024)
def _compile(source: str) -> CodeType:
    return compile(source, GLUE_FILE, "exec")


def commas(items: Sequence[str]) -> str:
    return ", ".join(items)


def lua_string(value: str) -> str:
    """A Lua literal in which nothing can be mistaken for code."""
    plain = [chr(b) if chr(b).isalnum() and b < 128 else f"\\{b:03}" for b in value.encode()]
    return '"' + "".join(plain) + '"'
