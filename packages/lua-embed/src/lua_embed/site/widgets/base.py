"""What the built-in widgets share. Each reads its options once, and gives a function of a page."""

from __future__ import annotations

from collections.abc import Callable

from turbohtml import Element, Node

from compilerkit_core.diagnostics import did_you_mean
from lua_embed.site import dom
from lua_embed.site.options import REQUIRED, Table
from lua_embed.site.selectors import first_of, selector
from lua_embed.site.sources import Page

Run = Callable[[Page], None]


def read_action(table: Table, key: str = "action", default: str = "append_child") -> dom.Action:
    name = table.text(key, default)
    if name not in dom.ACTIONS and key in table.data:
        table.warn(
            key,
            f"`{name}` is no action, so `append_child` is used",
            did_you_mean(name, dom.ACTIONS),
        )
    return dom.ACTIONS.get(name, dom.append_child)


def inserting(table: Table, make: Callable[[Page, Element], Node | None]) -> Run:
    """A widget that puts what `make` gives at the first match of its `selector`."""
    selectors, action = table.each("selector", selector, REQUIRED), read_action(table)

    def run(page: Page) -> None:
        container = first_of(selectors, page.tree)
        if container is not None and (content := make(page, container)) is not None:
            action(container, content)

    return run
