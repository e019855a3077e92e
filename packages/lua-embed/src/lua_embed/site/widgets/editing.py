"""Widgets that change elements that are already on the page."""

from __future__ import annotations

from html import unescape
from typing import TYPE_CHECKING, Any

from turbohtml import Element, Node

from lua_embed.site import dom
from lua_embed.site.options import REQUIRED, Table
from lua_embed.site.selectors import Selector, all_of, first_of, selector
from lua_embed.site.sources import Page
from lua_embed.site.values import PlainText
from lua_embed.site.widgets.base import Run

if TYPE_CHECKING:
    from lua_embed.site.site import Site


def _matches(selectors: list[Selector], tree: Node, every: bool) -> list[Element]:
    if every:
        return all_of(selectors, tree)
    found = first_of(selectors, tree)
    return [] if found is None else [found]


def delete_element(table: Table, site: Site) -> Run:
    selectors, every = table.each("selector", selector, REQUIRED), table.flag("delete_all", True)
    only_blank, keeper = table.flag("only_if_empty"), table.optional("when_no_child", selector)

    def run(page: Page) -> None:
        for found in _matches(selectors, page.tree, every):
            if (not only_blank or dom.is_blank(found)) and not (keeper and keeper.first(found)):
                found.extract()

    return run


def wrap(table: Table, site: Site) -> Run:
    selectors, every = table.each("selector", selector, REQUIRED), table.flag("wrap_all", True)
    html, place = table.text("wrapper"), table.optional("wrapper_selector", selector)

    def run(page: Page) -> None:
        for found in _matches(selectors, page.tree, every):
            wrapper = dom.parse(html)
            holders = (place or selector("*")).all(wrapper)
            if not holders or (len(holders) > 1 and not place):
                raise ValueError(
                    "the wrapper must be one element, or have a match for `wrapper_selector`"
                )
            dom.insert_before(found, wrapper)
            holders[0].append(found)

    return run


def element_template(table: Table, site: Site) -> Run:
    selectors, key = (
        table.each("selector", selector, REQUIRED),
        table.text("content_key", "content"),
    )
    render, source = table.one("template", site.templates.compile), table.text("template")
    # A page only depends on the index if the template can reach it.
    wants_all, wants_own = [
        name in source or "include" in source for name in ("site_index", "index_entry")
    ]

    def run(page: Page) -> None:
        for found in all_of(selectors, page.tree):
            variables: dict[str, Any] = {
                name: PlainText(found.attr(name) or "") for name in found.attrs
            }
            variables[key] = found.inner_html
            if wants_all:
                variables["site_index"] = site.all_entries()
            if wants_own:
                variables["index_entry"] = site.entry_of(page.file)
            dom.replace_element(found, dom.parse(render(variables)))

    return run


def title(table: Table, site: Site) -> Run:
    selectors, force, keep = (
        table.each("selector", selector, ["h1"]),
        table.flag("force"),
        table.flag("keep"),
    )
    # The options are HTML, and may hold entities. The heading is text.
    before, after, default = [
        unescape(table.text(key, "")) for key in ("prepend", "append", "default")
    ]

    def run(page: Page) -> None:
        target = page.tree.select_one("head title")
        if target is None and force and (head := page.tree.select_one("head")):
            head.append(target := Element("title"))
        if target is not None and (not keep or dom.is_blank(target)):
            heading = first_of(selectors, page.tree)
            text = "" if heading is None else dom.text_of(heading)
            target.set_text(before + text + after if text else default)

    return run
