"""Loads and runs a site's Lua: widget plugins, hooks and index processors."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from compilerkit_core.cache import content_key, fingerprint
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import read_source
from compilerkit_core.source import Source
from lua_embed import Chunk, Environment, Interpreter, Limits, LuaTable, LuaValue, types
from lua_embed.site import dialect
from lua_embed.site.api import plugin_library
from lua_embed.site.api.common import DATA, TEXT, Host, PluginExit, to_lua
from lua_embed.site.config import DIALECTS, PageRules
from lua_embed.site.options import Table
from lua_embed.site.problems import blamed, blaming
from lua_embed.site.sources import Page

if TYPE_CHECKING:
    from lua_embed.site.site import Site

HOOKS = (
    "startup",
    "pre-parse",
    "pre-process",
    "post-index",
    "render",
    "save",
    "post-save",
    "post-build",
)
_GENERATED = types.List(types.Record(dict, {"page_file": TEXT, "page_content": TEXT}))


@dataclass(eq=False)
class Script:
    source: Source
    dialect: str
    title: str
    options: Table

    def mentions(self, name: str) -> bool:
        """Whether the code could reach a global, so that a run need not prepare the others."""
        text = self.source.text
        return name in text or any(
            [
                way in text
                for way in (
                    "getglobal",
                    "nextvar",
                    "dostring",
                    "dofile",
                    "_G",
                    "_ENV",
                    "require",
                    "load",
                )
            ]
        )


@dataclass(frozen=True)
class Outcome:
    """The globals that a script left."""

    env: Environment
    script: Script
    page: Page | None

    def get(self, name: str, type: types.Type[Any]) -> Any:
        where = f" on {self.page.file}" if self.page else ""
        with blaming(
            f"{self.script.title} left a wrong `{name}`{where}", self.script.options.span()
        ):
            return self.env.get(name, type)

    def text(self, name: str) -> str:
        return str(self.get(name, TEXT))

    def fields(self, name: str) -> dict[str, Any]:
        return dict(sorted((self.get(name, types.Option(types.Dict(TEXT, DATA))) or {}).items()))


class _Machine:
    """An interpreter for one dialect, and the data that has been converted for it."""

    def __init__(self, host: Host, version: str, limits: Limits, folders: tuple[str, ...]) -> None:
        self.is_old, self._world = version == "2.5", host.world
        host = replace(
            host, time_left=lambda: self.lua.time_left(), untimed=lambda: self.lua.clock_paused()
        )
        public, private = plugin_library(host, version)
        self.lua = Interpreter(public, limits=limits, path=folders)
        self.tools = self.lua.environment(library=private)
        self._share = self.tools.get("share", Callable[[Any], LuaValue])
        self._copy = self.tools.get("deep_copy", Callable[[LuaValue], LuaValue])
        self.restore = self.tools.get("restore", Callable[[], None])
        self.chunks: dict[Source, Chunk] = {}
        self._kept: dict[object, LuaValue] = {}

    def convert(self, data: Any) -> Any:
        return to_lua(data, not self.is_old)

    def chunk(self, source: Source) -> Chunk:
        if source not in self.chunks:
            translation = dialect.translate(source) if self.is_old else None
            self.chunks[source] = self.lua.compile(source, translation=translation)
        return self.chunks[source]

    def lend(self, key: object, data: Any) -> LuaValue:
        """Data that is the same for many runs, and that none of them can spoil."""
        if key not in self._kept:
            self._kept[key] = self._share(self.convert(data))
        return self._kept[key] if self.is_old else self._copy(self._kept[key])

    def state(self, key: object, start: dict[str, Any]) -> LuaValue:
        """A table that lives from page to page."""
        self._world.take_turn()
        if key not in self._kept:
            self._kept[key] = self.lua.environment({"table": self.convert(start)}).get(
                "table", LuaTable
            )
        return self._kept[key]

    def add_evaluators(self, env: Environment) -> None:
        """The functions of Lua 2.5 that work on the globals of the run."""

        def evaluate(source: Source) -> tuple[LuaValue, ...]:
            chunk = self.lua.compile(source, translation=dialect.translate(source))
            return chunk.run(tuple[LuaValue, ...], env=env)

        def dostring(code: str) -> tuple[LuaValue, ...]:
            return evaluate(Source("<dostring>", code))

        def dofile(path: str) -> tuple[LuaValue, ...]:
            return evaluate(Source(path, self._world.read_shared(path)))

        env["dostring"], env["dofile"] = dostring, dofile
        self.tools["attach"](env)


class Plugins:
    def __init__(self, site: Site, limits: Limits) -> None:
        self._site, self._limits, self._settings = site, limits, site.settings
        self._host = Host(
            site.world, site.markdown, lambda text, data: site.templates.compile(text)(data)
        )
        self._scripts: list[Script] = []
        self._files: dict[str, Source] = {}
        self._machines: dict[str, _Machine] = {}
        self._declared = {table.name: table for table in site.config.sections["plugins"].tables()}
        for table in self._declared.values():
            for key in "file", "lua_source", "lua_version":
                table.text(key, None)
            table.finish()
        section = site.config.sections["hooks"]
        tables = {name: section.table(name) for name in HOOKS}
        section.finish()
        self.hooks = {
            name: (self.load(table, table, f"hook `{name}`"), PageRules(table, site.config))
            for name, table in tables.items()
            if name in section.data and site.config.is_active(table)
        }

    # Loading.

    def load(self, where: Table, options: Table, title: str, file: str | None = None) -> Script:
        """The script in `file`, or the one that the table `where` names or holds."""
        file = file or where.text("file", None)
        if bool(file) == ("lua_source" in where.data):
            raise where.error(None, f"{title} needs either `file` or `lua_source`")
        if file and file not in self._files:
            with blaming(f"loading {title}"):
                self._files[file] = read_source(file, errors="surrogateescape")
        version = options.choice(
            "lua_version",
            DIALECTS,
            where.choice("lua_version", DIALECTS, self._settings.lua_version),
        )
        self._scripts.append(
            Script(
                self._files[file] if file else where.embedded("lua_source"), version, title, options
            )
        )
        return self._scripts[-1]

    def names(self) -> list[str]:
        folders = [folder for folder in self._settings.plugin_dirs if os.path.isdir(folder)]
        return [
            *self._declared,
            *[name.removesuffix(".lua") for f in folders for name in os.listdir(f)],
        ]

    def widget(self, kind: str, options: Table, *, discover: bool) -> Callable[[Page], None] | None:
        title = f"plugin `{kind}`"
        if kind in self._declared:
            script = self.load(self._declared[kind], options, title)
        else:
            folders = (
                self._settings.plugin_dirs if discover and self._settings.plugin_discovery else ()
            )
            files = [
                file
                for folder in folders
                if os.path.isfile(file := os.path.join(folder, f"{kind}.lua"))
            ]
            if not files:
                return None
            script = self.load(Table(options.file, options.path, {}), options, title, files[0])

        def run(page: Page) -> None:
            try:
                self._run(script, page, "widget_config", {})
            except DiagnosticError as error:
                raise blamed(error, script.title, None) from None

        return run

    def fingerprint(self) -> str:
        """Changes whenever any of the site's Lua does, or what its startup hook left."""
        texts = [f"{script.source.name} {script.source.text}" for script in self._scripts]
        if any(
            [
                script.dialect == "5.4" and "require" in script.source.text
                for script in self._scripts
            ]
        ):
            texts.append(fingerprint(*self._settings.plugin_dirs))
        return content_key(*texts, repr(self._host.global_data))

    def _machine(self, version: str) -> _Machine:
        if version not in self._machines:
            self._machines[version] = _Machine(
                self._host, version, self._limits, self._settings.plugin_dirs
            )
        return self._machines[version]

    def prepare(self) -> None:
        """Compile everything now, so that workers need not. An error waits until its script runs."""
        for script in self._scripts:
            with suppress(DiagnosticError):
                self._machine(script.dialect).chunk(script.source)

    # Running.

    def _run(
        self,
        script: Script,
        page: Page | None,
        config_name: str,
        data: dict[str, Any],
        index: tuple[str, list[Any]] | None = None,
    ) -> Outcome:
        site, settings, machine = self._site, self._settings, self._machine(script.dialect)
        chunk = machine.chunk(script.source)
        data = {
            "force": settings.force,
            "site_dir": settings.site_dir,
            "build_dir": settings.build_dir,
        } | data
        if page:
            data |= {
                "page": page.tree,
                "page_file": page.file,
                "page_url": page.url,
                "nav_path": page.nav_path,
            }
            data |= {"target_dir": page.target_dir, "target_file": page.target_file}
        values = {name: machine.convert(value) for name, value in data.items()}
        values["config"] = values[config_name] = machine.lend(script.options, script.options.data)
        env = machine.lua.environment(values)

        def whole_index() -> LuaValue:
            entries = site.all_entries()
            return machine.lend(("index", bool(entries)), entries)

        on_demand: dict[str, Callable[[], Any]] = {
            "soupault_config": lambda: machine.lend("config", site.effective),
            "site_index": partial(machine.lend, *index) if index else whole_index,
            "index_entry": lambda: machine.convert(page and site.entry_of(page.file)),
            "persistent_data": lambda: machine.state(script.title, {}),
            "global_data": lambda: machine.state("global", self._host.global_data),
        }
        for name, compute in on_demand.items():
            if name not in data and script.mentions(name):
                env.defer(name, compute)
        if machine.is_old and script.mentions("setglobal"):
            machine.add_evaluators(env)
        machine.restore()
        with suppress(PluginExit):
            chunk.run(None, env=env)
        return Outcome(env, script, page)

    def hook_applies(self, name: str, page: Page | None) -> bool:
        return name in self.hooks and (page is None or self.hooks[name][1].allow(page.file))

    def hook(self, name: str, page: Page | None, **data: Any) -> Outcome | None:
        """Run a hook, if there is one for this page."""
        if not self.hook_applies(name, page):
            return None
        script = self.hooks[name][0]
        with blaming(
            f"{script.title} failed" + (f" on {page.file}" if page else ""), script.options.span()
        ):
            return self._run(script, page, "hook_config", data)

    def start(self) -> None:
        if outcome := self.hook("startup", None, global_data={}):
            self._host.global_data.update(outcome.fields("global_data"))

    def conclude(self) -> None:
        self._site.index_is_ready = True
        self.hook("post-build", None)

    def process_index(
        self, script: Script, page: Page, name: str, entries: list[Any]
    ) -> list[tuple[str, str]]:
        outcome = self._run(
            script, page, "index_view_config", {"pages": []}, (f"view {name}", entries)
        )
        return [
            (made["page_file"], made["page_content"]) for made in outcome.get("pages", _GENERATED)
        ]
