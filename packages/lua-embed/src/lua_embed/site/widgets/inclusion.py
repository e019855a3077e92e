"""Widgets that bring in a file, a snippet or a program's output."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from turbohtml import Element, Node, Text

from lua_embed.site import dom
from lua_embed.site.options import REQUIRED, Table
from lua_embed.site.selectors import all_of, selector
from lua_embed.site.sources import Page
from lua_embed.site.widgets.base import Run, inserting, read_action
from lua_embed.site.world import output_of

if TYPE_CHECKING:
    from lua_embed.site.site import Site


def _reader(table: Table) -> Callable[[str], Node]:
    context = table.text("html_context", None)
    return (lambda html: dom.parse(html, context)) if table.flag("parse", True) else Text


def _on_this_system(table: Table, run: Run) -> Run:
    own = "windows" if os.name == "nt" else "unix"
    return run if table.choice("os_family", ("unix", "windows"), own) == own else lambda page: None


def insert_html(table: Table, site: Site) -> Run:
    html, read = table.text("html"), _reader(table)
    return inserting(table, lambda page, container: read(html))


def include(table: Table, site: Site) -> Run:
    file, read = table.text("file"), _reader(table)
    return inserting(table, lambda page, container: read(site.world.read_shared(file, site.decode)))


def execute(table: Table, site: Site) -> Run:
    command, read = table.text("command"), _reader(table)

    def make(page: Page, container: Element) -> Node:
        output = output_of(site.world.run(command, None, page.variables()), command)
        return read(site.decode(f"output of `{command}`", output))

    return _on_this_system(table, inserting(table, make))


def preprocess_element(table: Table, site: Site) -> Run:
    selectors, command = table.each("selector", selector, REQUIRED), table.text("command")
    action, read = read_action(table, default="replace_content"), _reader(table)

    def run(page: Page) -> None:
        for found in all_of(selectors, page.tree):
            variables = page.variables() | {"TAG_NAME": found.tag}
            variables |= {f"ATTR_{name.upper()}": found.attr(name) or "" for name in found.attrs}
            content = dom.unescaped_html(found).encode(errors="surrogateescape")
            output = site.world.filter(command, content, variables)
            action(found, read(site.decode(f"output of `{command}`", output)))

    return _on_this_system(table, run)
