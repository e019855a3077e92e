"""A configured site: all that the steps for a page have in common."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from turbohtml import Node

from compilerkit_core.files import file_error
from lua_embed import Limits
from lua_embed.site import dom, widgets
from lua_embed.site.config import Config, PageRules, codec
from lua_embed.site.index import Entry, Index, View, fingerprint
from lua_embed.site.options import Table
from lua_embed.site.plugins import Plugins
from lua_embed.site.problems import blaming
from lua_embed.site.selectors import Selector, selector
from lua_embed.site.sources import Sources
from lua_embed.site.widgets.base import read_action
from lua_embed.site.world import World, utf8

if TYPE_CHECKING:
    from lua_embed.site.templates import Templates


class PageTemplate(NamedTuple):
    file: str
    selector: Selector
    action: dom.Action
    applies: Callable[[str], bool]
    table: Table


class Site:
    def __init__(self, config: Config, world: World, limits: Limits) -> None:
        self.config, self.settings, self.world = config, config.settings, world
        self.effective = config.effective()
        self.sources, self.index = Sources(config), Index(config)
        self.index_is_ready = False
        """False during the steps that come before the index, also when those are repeated."""
        self.plugins = Plugins(self, limits)
        self.views = [View(table, self) for table in self.index.view_tables]
        self.early_widgets, self.late_widgets = widgets.load(self)
        self.page_templates = self._page_templates()
        settings, commands = config.sections["settings"], config.sections["preprocessors"]
        self.complete = settings.one("complete_page_selector", selector, "html")
        self.preprocessors = {key: commands.text(key) for key in commands.data}
        self._codec = codec(self.settings.page_character_encoding)
        # These are only asked once the index is complete, and no later change affects them.
        world.probes |= {
            "index": cache(lambda _: fingerprint(self.index.entries)),
            "entry": lambda file: fingerprint(self.index.by_file.get(file)),
            "view": cache(self._view_fingerprint),
        }

    def _view_fingerprint(self, name: str) -> str:
        number, _, section = name.partition(" ")
        return fingerprint(self.views[int(number)].shown(section))

    def all_entries(self) -> list[Entry]:
        if not self.index_is_ready:
            return []
        self.world.ask("index")
        return self.index.entries

    def entry_of(self, file: str) -> Entry | None:
        if not self.index_is_ready:
            return None
        self.world.ask("entry", file)
        return self.index.by_file.get(file)

    def _page_templates(self) -> list[PageTemplate]:
        """In the order in which they are tried: the last in the config first, the default last."""
        settings, defaults = self.config.sections["settings"], self.settings
        place = settings.one("default_content_selector", selector, "body")
        action = read_action(settings, "default_content_action")
        found = [
            PageTemplate(defaults.default_template_file, place, action, lambda _: True, settings)
        ]
        for table in self.config.sections["templates"].tables():
            own_place = table.one("content_selector", selector, place.source)
            own_action = read_action(table, "content_action", defaults.default_content_action)
            rules = PageRules(table, self.config)
            found.append(
                PageTemplate(table.text("file"), own_place, own_action, rules.allow, table)
            )
            table.finish(strict=False)
        return found[::-1]

    @cached_property
    def templates(self) -> Templates:
        from lua_embed.site.templates import Templates

        return Templates(self.world.read_shared)

    def markdown(self, source: str) -> str:
        from lua_embed.site.markdown import render_markdown

        return render_markdown(source, self.settings)

    def decode(self, name: str, data: bytes) -> str:
        """A page, or something to put into one, in the site's encoding."""
        if self._codec == "utf-8-sig":
            return utf8(name, data)
        try:
            return io.TextIOWrapper(io.BytesIO(data), self._codec).read().removeprefix("\ufeff")
        except UnicodeError as error:
            raise file_error(
                "bad-encoding", name, f"the text is not {self._codec}: {error}"
            ) from None

    def in_template(self, file: str, content: Node) -> Node:
        template = next(each for each in self.page_templates if each.applies(file))
        try:
            tree = dom.parse(self.world.read_shared(template.file))
            container = template.selector.first(tree)
            if container is None:
                raise ValueError(f"nothing in {template.file} matches `{template.selector.source}`")
            template.action(container, content)
        except Exception:
            with blaming(f"putting {file} into its template", template.table.span()):
                raise
        return tree
