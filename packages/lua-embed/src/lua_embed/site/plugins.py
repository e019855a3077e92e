"""Loads and runs a site's Lua: widget plugins, hooks and index processors."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from compilerkit_core.cache import content_key, fingerprint
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import read_source
from compilerkit_core.source import Source
from lua_embed import Environment, Library, Limits, LuaValue, NameClash, types
from lua_embed.site.api.common import DATA, TEXT, Host, PluginExit
from lua_embed.site.config import DIALECTS, PageRules
from lua_embed.site.machine import Machine, Script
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


class Plugins:
    def __init__(self, site: Site, limits: Limits) -> None:
        self._site, self._limits, self._settings = site, limits, site.settings
        self._host = Host(
            site.world, site.markdown, lambda text, data: site.templates.compile(text)(data)
        )
        self._table = site.config.sections["settings"]
        for library in self._table.each("lua_libraries", Library.load):
            with blaming("in `lua_libraries`", self._table.span("lua_libraries")):
                self._host.libraries += library
        self._scripts: list[Script] = []
        self._files: dict[str, Source] = {}
        self._machines: dict[str, Machine] = {}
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
        if any([script.dialect == "5.4" and script.is_dynamic for script in self._scripts]):
            texts.append(fingerprint(*self._settings.plugin_dirs))
        return content_key(*texts, repr(self._host.global_data))

    def _machine(self, version: str) -> Machine:
        if version not in self._machines:
            folders = self._settings.plugin_dirs
            try:
                self._machines[version] = Machine(self._host, version, self._limits, folders)
            except NameClash as clash:
                raise self._table.error("lua_libraries", str(clash)) from None
        return self._machines[version]

    def prepare(self) -> None:
        """Compile it all now, so that workers need not. An error waits until its script runs."""
        for script in self._scripts:
            with suppress(DiagnosticError):
                self._machine(script.dialect).prepare(script)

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
        given: dict[str, Any] = {
            "force": settings.force,
            "site_dir": settings.site_dir,
            "build_dir": settings.build_dir,
        }
        if page:
            given |= {"page": page.tree, "page_file": page.file, "page_url": page.url}
            given |= {"target_dir": page.target_dir, "target_file": page.target_file}
            given["nav_path"] = page.nav_path
        wanted = {name: value for name, value in given.items() if script.can_reach(name)} | data
        values = {name: machine.convert(value) for name, value in wanted.items()}
        values["config"] = values[config_name] = machine.lend(script.options, script.options.data)
        chunk, env = machine.start(script, values)

        def site_index() -> LuaValue:
            name, entries = index or ("index", site.all_entries())
            return machine.lend((name, bool(entries)), entries, lazily=script.respects_metatables)

        on_demand: dict[str, Callable[[], Any]] = {
            "soupault_config": lambda: machine.lend("config", site.effective),
            "site_index": site_index,
            "index_entry": lambda: machine.convert(page and site.entry_of(page.file)),
            "persistent_data": lambda: machine.state(script.title, {}),
            "global_data": lambda: machine.state("global", self._host.global_data),
        }
        for name, compute in on_demand.items():
            if name not in data and script.can_reach(name):
                env.defer(name, compute)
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
