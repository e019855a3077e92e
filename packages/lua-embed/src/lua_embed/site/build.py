"""One build, from the config to the published folder."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import lua_embed
from compilerkit_core.cache import content_key, fingerprint
from lua_embed import Limits
from lua_embed.site.assets import Assets
from lua_embed.site.config import Config
from lua_embed.site.index import unpack
from lua_embed.site.inputs import Project
from lua_embed.site.jobs import History, Job, Runner
from lua_embed.site.output import Output, stamp
from lua_embed.site.pages import Pipeline
from lua_embed.site.problems import problem
from lua_embed.site.progress import Progress
from lua_embed.site.site import Site
from lua_embed.site.sources import Page, extension
from lua_embed.site.values import encoded
from lua_embed.site.world import Record, World


@dataclass(frozen=True)
class Request:
    """What the command line says beyond the config's settings."""

    workers: int = 1
    limits: Limits = field(default_factory=Limits)
    dump_index: str | None = None


class Build:
    def __init__(self, config: Config, request: Request) -> None:
        self._config, self._request, settings = config, request, config.settings
        self._output = Output(settings.build_dir)
        if self._output.root == os.path.realpath(settings.site_dir):
            raise problem(
                "bad-config", "`build_dir` is `site_dir`, so pages would overwrite their sources"
            )
        self._cache = os.path.join(settings.cache_dir, "lua-embed")
        self._commands = os.path.join(self._cache, "commands") if settings.caching else None
        level = "debug" if settings.debug else "info" if settings.verbose else "warning"
        self._world = World(self._output, self._commands, level)
        self.site = Site(config, self._world, request.limits)
        self._page_kinds = {
            *settings.page_file_extensions,
            *settings.markdown_extensions,
            *self.site.preprocessors,
        }
        self._index_dump = request.dump_index or self.site.index.dump_json
        written = [settings.build_dir, settings.cache_dir, *filter(None, [self._index_dump])]
        project = Project(settings.site_dir, self._page_kinds, written)
        self._world.probes["command"] = cache(project.fingerprint)
        self._assets = Assets(config, self.site.sources, self._world)
        self._pipeline, self._progress = Pipeline(self.site), Progress()
        self._page_stamps: dict[str, Any] = {}
        self.pages = 0
        self.inputs: set[str] = set()
        """The files that the build read."""

    def run(self) -> None:
        output = self._output
        with output.transaction(), self._progress:
            if self._config.settings.force and self._commands:
                shutil.rmtree(self._commands, ignore_errors=True)
            self._once(self.site.plugins.start)
            self._history = history = self._load_history()
            smallest_share = 2 if self.site.preprocessors else 24
            self._runner = Runner(self._world, history, self._request.workers, smallest_share)
            self._make_everything()
            stale = self._retire_stale_files()
            output.reveal_pages()
            self._world.changed()
            self._world.exposes_always = True
            self._once(self.site.plugins.conclude)
            self._once(self._dump_index)
            written = self._stamps() if self._commands else {}
        output.prune(stale - output.folders)
        history.save(written)

    def _stamps(self) -> dict[str, Any]:
        """Of every page and asset, as they are about to be published."""
        output = self._output
        untouched = {} if "post-build" in self.site.plugins.hooks else self._page_stamps
        return {
            name: untouched.get(source) or stamp(output.locate(os.path.join(output.root, name)))
            for name, source in output.owners.items()
        }

    def _load_history(self) -> History:
        config, settings = self._config, self._config.settings
        name = content_key(config.file.source.name, settings.site_dir, settings.build_dir)
        key = content_key(
            fingerprint(os.path.dirname(lua_embed.__file__)),
            repr(
                (
                    config.file.data,
                    replace(settings, force=False),
                    config.profiles,
                    self._request.limits,
                )
            ),
            self.site.plugins.fingerprint(),
        )
        history = History(os.path.join(self._cache, name) if settings.caching else None, key)
        if settings.force:
            history.records = {}
        return history

    def _make_everything(self) -> None:
        site, settings = self.site, self._config.settings
        kinds = self._page_kinds
        files = list(
            site.sources.walk([settings.build_dir, settings.cache_dir, self._output.stage])
        )
        pages = [site.sources.page(file) for file in files if extension(file) in kinds]
        assets = [file for file in files if extension(file) not in kinds]
        moves: dict[str, str] = {}
        place_assets = partial(
            self._assets.process, assets, moves, self._history.records, self._history.next
        )

        # Widgets may look at the assets, but a hook that moves a page moves its assets too.
        may_move = "pre-process" in site.plugins.hooks
        if not may_move:
            self._claim(pages)
            self._once(place_assets)
        surveys = self._survey(pages, moves)
        if may_move:
            self._claim(pages)
            self._once(place_assets)
        self._world.changed()

        finish = self._pipeline.finish
        jobs = [
            Job(
                f"page {page.file}",
                partial(finish, page),
                survey + str(self._config.is_leaf(page.file)),
            )
            for page, survey in zip(pages, surveys, strict=True)
        ]
        values = self._each("pages", jobs, self._is_intact)
        self._page_stamps = {
            page.file: value["stamp"] for page, value in zip(pages, values, strict=True)
        }
        made = [page for value in values for page in value["made"]]

        # A view that is on several pages may generate the same page each time.
        generated: dict[str, str] = {}
        for file, content in made:
            if generated.setdefault(file, content) != content:
                message = f"index views generate two different pages that are both called {file}"
                raise problem("output-clash", message, self._config.sections["index"].span("views"))
        jobs = [
            Job(
                f"generated {file}",
                partial(finish, site.sources.page(file), content),
                content_key(content),
            )
            for file, content in generated.items()
        ]
        for file, value in zip(
            generated, self._each("generated pages", jobs, self._is_intact), strict=True
        ):
            self._output.claim(value["target"], f"{file} (generated)")
        self.pages = len(pages) + len(generated)

    def _claim(self, pages: Sequence[Page]) -> None:
        for page in pages:
            self._output.claim(page.target_file, page.file)

    def _survey(self, pages: Sequence[Page], moves: dict[str, str]) -> list[str]:
        """Fill the index and settle where pages go. Gives a key for what each page became."""
        index, entries, keys = self.site.index, {}, [""] * len(pages)
        if not self._pipeline.surveys_content:
            index.fill(
                {page.file: index.entry(page, {}) for page in pages if index.covers(page.file)}
            )
            return keys
        jobs = [
            Job(
                f"survey {page.file}",
                partial(self._pipeline.survey, page),
                str(self._config.is_leaf(page.file)),
            )
            for page in pages
        ]
        for number, record in enumerate(self._records("indexing", jobs)):
            page, value = pages[number], record.value
            keys[number] = (
                content_key(json.dumps(record.seen)) if record.repeatable else os.urandom(8).hex()
            )
            if page.target_dir != value["place"][0]:
                moves[page.target_dir] = value["place"][0]
            page.target_dir, page.target_file, page.url = value["place"]
            if value["fields"] is not None:
                entries[page.file] = index.entry(page, unpack(value["fields"]))
        index.fill(entries)
        return keys

    def _is_intact(self, value: Any) -> bool:
        return (
            bool(value["stamp"]) and stamp(self._output.locate(value["target"])) == value["stamp"]
        )

    def _records(
        self, title: str, jobs: Sequence[Job], intact: Callable[[Any], bool] = lambda value: True
    ) -> Iterator[Record]:
        for done, record in enumerate(self._runner.run(jobs, self.site.plugins.prepare, intact), 1):
            self._report(record)
            self._progress.show(title, done, len(jobs))
            yield record

    def _each(self, title: str, jobs: Sequence[Job], intact: Callable[[Any], bool]) -> list[Any]:
        return [record.value for record in self._records(title, jobs, intact)]

    def _once(self, action: Callable[[], None]) -> None:
        self._world.record = record = Record()
        try:
            action()
        finally:
            self._report(record)

    def _report(self, record: Record) -> None:
        self._progress.log(record.log)
        self.inputs.update([q.partition(" ")[2] for q in record.seen if q.startswith("content ")])
        if record.error:
            raise record.error

    def _retire_stale_files(self) -> set[str]:
        """Delete what an earlier build wrote, if its source is gone and nobody has changed it."""
        output, folders = self._output, set()
        for name, written in self._history.written.items():
            path = os.path.join(output.root, name)
            if name not in output.owners and output.relative(path) and output.retire(name, written):
                while name := os.path.dirname(name):
                    folders.add(name)
        return folders

    def _dump_index(self) -> None:
        if path := self._index_dump:
            text = json.dumps(self.site.index.entries, ensure_ascii=False, indent=2)
            self._world.write(path, encoded(text))
