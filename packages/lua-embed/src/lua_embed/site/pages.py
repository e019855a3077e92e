"""The steps that one page goes through, before the index is made and after."""

from __future__ import annotations

import os
import pickle
from copy import copy
from typing import Any

from turbohtml import Document, Node

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed.site import dom
from lua_embed.site.index import pack
from lua_embed.site.output import write_file
from lua_embed.site.problems import blamed, problem, start_of
from lua_embed.site.site import Site
from lua_embed.site.sources import Page, extension
from lua_embed.site.values import encoded
from lua_embed.site.widgets import Widget
from lua_embed.site.world import digest


def _as_written(node: Node) -> str:
    return node.html


class Pipeline:
    def __init__(self, site: Site) -> None:
        self._site, self._settings, self._plugins = site, site.settings, site.plugins
        hooks = site.plugins.hooks.keys()
        self._runs_lua_early = bool(
            site.early_widgets or hooks & {"pre-parse", "pre-process", "post-index"}
        )
        self.surveys_content = bool(
            site.index.fields
            or hooks & {"pre-process", "post-index"}
            or (site.early_widgets and site.settings.generator_mode)
        )
        """Whether a page must be loaded to know its place and its index entry."""

    # The two jobs.

    def survey(self, page: Page) -> dict[str, Any]:
        """Where the page goes, and its index fields."""
        page = copy(page)
        self._load(page)
        fields = self._index(page)
        # Parsing again is faster than pickling, but Lua and converters are not.
        if self._runs_lua_early or self._is_converted(page.file):
            write_file(self._saved(page), pickle.dumps(page.tree))
        place = [page.target_dir, page.target_file, page.url]
        return {"place": place, "fields": pack(fields)}

    def finish(self, page: Page, content: str | None = None) -> dict[str, Any]:
        """Make and save a page. `content` is that of a page that an index view generated."""
        site, page, made = self._site, copy(page), []
        if content is not None:
            site.index_is_ready = True
            self._assemble(page, content)
            self._apply(site.early_widgets, page)
        elif self.surveys_content and os.path.exists(self._saved(page)):
            with open(self._saved(page), "rb") as file:
                page.tree = pickle.load(file)
        else:
            # The survey has already shown what these steps log.
            logged = len(site.world.record.log)
            page = site.sources.page(page.file) if "pre-process" in self._plugins.hooks else page
            self._load(page)
            if self.surveys_content:
                self._index(page)
                del site.world.record.log[logged:]
        site.index_is_ready = True
        for view in site.views if content is None and self._settings.generator_mode else ():
            try:
                made += view.insert(page)
            except (DiagnosticError, ValueError) as error:
                context = f"index view `{view.table.name}` failed on {page.file}"
                raise blamed(error, context, view.table.span()) from None
        self._apply(site.late_widgets, page)
        return {"target": page.target_file, "made": made, "stamp": self._save(page)}

    # Their steps.

    def _saved(self, page: Page) -> str:
        return os.path.join(self._site.world.output.scratch, digest(os.fsencode(page.file)))

    def _is_converted(self, file: str) -> bool:
        return extension(file) in (*self._settings.markdown_extensions, *self._site.preprocessors)

    def _load(self, page: Page) -> None:
        site, kind = self._site, extension(page.file)
        site.index_is_ready = False
        site.world.log("info", f"Processing {page.file}")
        data = site.world.read(page.file)
        if kind in self._settings.markdown_extensions:
            source = site.markdown(site.decode(page.file, data))
        elif kind in site.preprocessors:
            try:
                converted = site.world.filter(site.preprocessors[kind], data, file=page.file)
            except DiagnosticError as error:
                raise blamed(error, f"preprocessing {page.file}", start_of(page.file)) from None
            source = site.decode(page.file, converted)
        else:
            source = site.decode(page.file, data)
        if env := self._plugins.hook("pre-parse", page, page_source=source):
            source = env.text("page_source")
        self._assemble(page, source)
        self._apply(site.early_widgets, page)

    def _assemble(self, page: Page, source: str) -> None:
        site, generates = self._site, self._settings.generator_mode
        if not generates or dom.is_complete(source):
            page.tree = dom.parse_document(source)
        else:
            # Moving the nodes into a fragment is only worth its time if a hook will see them.
            holder = page.tree = dom.parse_into_holder(source, "body")
            if "pre-process" not in self._plugins.hooks and site.complete.first(holder) is None:
                page.tree = site.in_template(page.file, holder)
                if holder.parent:
                    holder.unwrap()
                return
            page.tree = dom.unwrapped(holder)
        place = {"target_dir": page.target_dir, "target_file": page.target_file}
        if env := self._plugins.hook("pre-process", page, **place):
            page.target_dir, page.target_file = env.text("target_dir"), env.text("target_file")
            page.url = site.sources.moved_url(page.file, page.target_dir)
        if generates and site.complete.first(page.tree) is None:
            page.tree = site.in_template(page.file, page.tree)

    def _apply(self, widgets: list[Widget], page: Page) -> None:
        for widget in widgets:
            if widget.rules.allow(page.file):
                try:
                    widget.run(page)
                except (DiagnosticError, ValueError) as error:
                    context = f"widget `{widget.table.name}` failed on {page.file}"
                    raise blamed(error, context, widget.table.span()) from None

    def _index(self, page: Page) -> dict[str, Any] | None:
        index = self._site.index
        if not index.covers(page.file):
            return None
        fields = index.extract(page)
        env = self._plugins.hook(
            "post-index", page, index_fields=fields, index_entry=index.entry(page, fields)
        )
        if env:
            # What the hook left alone is still known to be plain text.
            changed = env.fields("index_fields")
            return {
                key: fields[key] if fields.get(key) == value else value
                for key, value in changed.items()
            }
        return fields

    def _render(self, page: Page) -> str:
        if env := self._plugins.hook("render", page):
            return env.text("page_source")
        tree, doctype = page.tree, self._settings.doctype.strip() + "\n"
        show = dom.indented if self._settings.pretty_print_html else _as_written
        if self._settings.keep_doctype:
            html = show(tree)
            is_declared = type(tree) is Document and len(dom.children(tree)) < len(tree)
            return html if is_declared or not html else doctype + html
        if type(tree) is Document:
            return doctype + "".join([show(node) for node in dom.children(tree)])
        if tree.select_one("html") is None:
            self._site.world.log(
                "warning", f"{page.file} has no <html> element, so it gets no doctype"
            )
            return show(tree)
        return doctype + show(tree)

    def _save(self, page: Page) -> list[int] | None:
        world, source = self._site.world, self._render(page)
        name = world.output.relative(page.target_file)
        if not name:
            return None  # The build refuses the page when it sees the target.
        if self._plugins.hook("save", page, page_source=source):
            return None
        data = encoded(source)
        try:
            if self._plugins.hook_applies("post-save", page):
                world.write(page.target_file, data)
                self._plugins.hook("post-save", page, page_source=source)
                return None
            return world.output.write_page(name, data)
        except OSError as error:
            message = f"cannot write {page.target_file}: {error.strerror}"
            raise problem("cannot-write", message, start_of(page.file)) from None
