"""Finds what each configured widget is, and puts them in order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from compilerkit_core.diagnostics import did_you_mean
from lua_embed.site.config import PageRules
from lua_embed.site.options import Table
from lua_embed.site.widgets import editing, inclusion, links, navigation
from lua_embed.site.widgets.base import Run
from lua_embed.site.widgets.order import in_order

if TYPE_CHECKING:
    from lua_embed.site.site import Site

BUILT_IN: dict[str, Callable[[Table, Site], Run]] = {
    "include": inclusion.include,
    "insert_html": inclusion.insert_html,
    "exec": inclusion.execute,
    "preprocess_element": inclusion.preprocess_element,
    "element_template": editing.element_template,
    "delete_element": editing.delete_element,
    "wrap": editing.wrap,
    "title": editing.title,
    "breadcrumbs": navigation.breadcrumbs,
    "footnotes": navigation.footnotes,
    "toc": navigation.toc,
    "relative_links": links.relative_links,
    "absolute_links": links.absolute_links,
}


class Widget(NamedTuple):
    table: Table
    rules: PageRules
    run: Run


def load(site: Site) -> tuple[list[Widget], list[Widget]]:
    """The widgets that run before the index is made, and those that run after."""
    config = site.config
    tables = {table.name: table for table in config.sections["widgets"].tables()}
    early = site.index.after_widgets if config.settings.generator_mode else ()
    before, after = [
        [_widget(tables[name], site) for name in names if config.is_active(tables[name])]
        for names in in_order(tables, early, config.sections["index"])
    ]
    return before, after


def _widget(table: Table, site: Site) -> Widget:
    kind, rules = table.text("widget"), PageRules(table, site.config)
    run = site.plugins.widget(kind, table, discover=kind not in BUILT_IN)
    if run is None:
        if kind not in BUILT_IN:
            folders = ", ".join(site.settings.plugin_dirs)
            searched = (
                f", and {kind}.lua is not in {folders}" if site.settings.plugin_discovery else ""
            )
            hint = did_you_mean(kind, [*BUILT_IN, *site.plugins.names()])
            raise table.error("widget", f"there is no built-in widget `{kind}`{searched}", hint)
        run = BUILT_IN[kind](table, site)
        table.finish()
    return Widget(table, rules, run)
