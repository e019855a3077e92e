"""An interpreter for one dialect of a site's Lua, and the data that has been converted for it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from compilerkit_core.source import Source
from lua_embed import Chunk, Environment, Interpreter, Library, Limits, LuaCode, LuaValue, stdlib
from lua_embed.site import dialect
from lua_embed.site.api import PluginApi
from lua_embed.site.api.common import Host, to_lua
from lua_embed.site.options import Table
from lua_embed.site.problems import problem

_WAYS_TO_ANY_GLOBAL = {
    "2.5": {"getglobal", "setglobal", "nextvar", "dostring", "dofile", "setfallback"},
    "5.4": {"_G", "_ENV", "require", "load"},
}
_WAYS_PAST_METATABLES = {"getmetatable", "setmetatable", "rawget", "rawlen", "rawset"}


@dataclass(eq=False)
class Script:
    source: Source
    dialect: str
    title: str
    options: Table

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"\w+", self.source.text))

    @cached_property
    def is_dynamic(self) -> bool:
        return not self._words.isdisjoint(_WAYS_TO_ANY_GLOBAL[self.dialect])

    @cached_property
    def respects_metatables(self) -> bool:
        """Whether the code cannot tell a table from a stand-in that acts like it."""
        return not self.is_dynamic and self._words.isdisjoint(_WAYS_PAST_METATABLES)

    @cached_property
    def _whole_values(self) -> set[str]:
        return set(re.findall(r"\w++(?!\s*\.\s*\w)", self.source.text))

    def can_reach(self, name: str) -> bool:
        """Whether the code could use a global or a module's member. A run prepares no other."""
        module, _, member = name.rpartition(".")
        if self.is_dynamic or module in self._whole_values or module == "string":
            return True
        return member in self._words and (not module or module.partition(".")[0] in self._words)


class Machine:
    def __init__(self, host: Host, version: str, limits: Limits, folders: tuple[str, ...]) -> None:
        self.is_old, self._world = version == "2.5", host.world
        self._lua = lua = Interpreter(stdlib.STRING, limits=limits, path=folders)
        self._api = PluginApi(
            replace(host, time_left=lua.time_left, untimed=lua.clock_paused), self.is_old
        )
        tools = lua.environment(library=self._api.private)
        self._share = tools.get("share", Callable[[Any], LuaValue])
        self._copy = tools.get("deep_copy", Callable[[Any], LuaValue])
        self._lazy_copy = tools.get("lazy_copy", Callable[[Any], LuaValue])
        self._restore = tools.get("restore", Callable[[], None])
        self._attach = tools.get("attach", Callable[[LuaValue], None])
        self._own_names = list(host.libraries)
        self._prepared: dict[Script, tuple[Chunk, Library]] = {}
        self._kept: dict[object, LuaValue] = {}

    def convert(self, data: Any) -> Any:
        return to_lua(data, not self.is_old)

    def _compile(self, source: Source) -> Chunk:
        return self._lua.compile(
            source, translation=dialect.translate(source) if self.is_old else None
        )

    def prepare(self, script: Script) -> tuple[Chunk, Library]:
        if script not in self._prepared:
            try:
                library = self._api.public(script.can_reach)
            except TypeError as error:
                raise problem("bad-library", f"in `lua_libraries`: {error}") from None
            self._prepared[script] = self._compile(script.source), library
            self._lua.environment(library=library)
        return self._prepared[script]

    def start(self, script: Script, values: dict[str, Any]) -> tuple[Chunk, Environment]:
        """A script's code and fresh globals, with all that the last run changed put back."""
        chunk, library = self.prepare(script)
        if any(map(script.can_reach, self._own_names)):
            self._world.take_turn()  # Nothing tells what the site's Python reads or changes.
        self._restore()
        self._api.streams.reset()
        env = self._lua.environment(values, library=library)
        if self.is_old and script.is_dynamic:
            self._add_evaluators(env)
        return chunk, env

    def lend(self, key: object, data: Any, *, lazily: bool = False) -> LuaValue:
        """Data that is the same for many runs, and that none of them can spoil."""
        if key not in self._kept:
            self._kept[key] = self._share(self.convert(data))
        if self.is_old:
            return self._kept[key]
        return (self._lazy_copy if lazily else self._copy)(self._kept[key])

    def state(self, key: object, start: dict[str, Any]) -> LuaValue:
        """A table that lives from page to page."""
        self._world.take_turn()
        if key not in self._kept:
            self._kept[key] = self._copy(self.convert(start))
        return self._kept[key]

    def _add_evaluators(self, env: Environment) -> None:
        """The functions of Lua 2.5 that work on the globals of the run."""

        def dostring(code: str, name: str = "<dostring>") -> tuple[LuaValue, ...]:
            return self._compile(Source(name, code)).run(tuple[LuaValue, ...], env=env)

        def dofile(path: str) -> tuple[LuaValue, ...]:
            return dostring(self._world.read_shared(path), path)

        env["dostring"], env["dofile"] = dostring, dofile
        self._attach(env)
        self._add_fallbacks(env)

    @cached_property
    def _add_fallbacks(self) -> Callable[[LuaValue], None]:
        source = (Path(__file__).with_name("api") / "fallbacks.lua").read_text(encoding="utf-8")
        library = Library("", {"attach": LuaCode(source, stdlib.SAFE)["attach"]})
        return self._lua.environment(library=library).get("attach", Callable[[LuaValue], None])
