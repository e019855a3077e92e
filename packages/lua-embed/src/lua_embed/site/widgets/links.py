"""Widgets that rewrite the targets of links."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from lua_embed.site.options import Table
from lua_embed.site.regexes import Regex
from lua_embed.site.sources import Page
from lua_embed.site.widgets.base import Run

if TYPE_CHECKING:
    from lua_embed.site.site import Site

_HOLDERS = {
    "href": "a area base link",
    "src": "audio bgsound embed frame iframe img input portal script source track video",
    "srcset": "img source",
    "action": "form",
    "formaction": "button input",
    "longdesc": "frame iframe img",
    "cite": "blockquote del ins q",
    "poster": "video",
    "data": "object",
    "archive": "applet object",
    "code": "applet",
    "object": "applet",
    "background": "body",
    "manifest": "html",
    "icon": "command",
}
_SELECTORS = {
    name: ",".join([f"{tag}[{name}]" for tag in tags.split()]) for name, tags in _HOLDERS.items()
}
# What comes before a URL, and the URL, in attributes that hold several.
_LISTS = {
    "srcset": re.compile(r"(^\s*|,\s*)([^\s,]+(?:,[^\s,]+)*(?=\s)|[^\s,]+)"),
    "archive": re.compile(r"()(\S+)"),
}
_NOT_LOCAL = r"^([a-zA-Z0-9]+:|#|\.|//)"


def _rewriting(table: Table, site: Site, rewrite: Callable[[str, list[str], bool], str]) -> Run:
    """`rewrite` gets a target, the page's folders, and whether the target is beside the page."""
    only, excluded = (
        table.optional("only_target_regex", Regex),
        table.one("exclude_target_regex", Regex, _NOT_LOCAL),
    )
    if only and "exclude_target_regex" in table.data:
        raise table.error(
            "only_target_regex", "give `only_target_regex` or `exclude_target_regex`, not both"
        )
    checks = table.flag("check_file")

    def run(page: Page) -> None:
        inside = site.world.output.relative(page.target_dir)
        folders = inside.split(os.sep) if inside else []

        def change(target: str) -> str:
            if not only.found_in(target) if only else excluded.found_in(target):
                return target
            beside = checks and site.world.ask("kind", f"{page.target_dir}/{target}") is not None
            return rewrite(target, folders, beside)

        for name, css in _SELECTORS.items():
            for holder in page.tree.select(css):
                value = holder.attr(name) or ""
                several = _LISTS.get(name)
                holder.attrs[name] = (
                    several.sub(lambda url: url[1] + change(url[2]), value)
                    if several
                    else change(value)
                )

    return run


def relative_links(table: Table, site: Site) -> Run:
    def rewrite(target: str, folders: list[str], beside: bool) -> str:
        climbs = folders and target.startswith("/") and not beside
        return ("../" * len(folders) if climbs else "./") + target.lstrip("/")

    return _rewriting(table, site, rewrite)


def absolute_links(table: Table, site: Site) -> Run:
    prefix = table.text("prefix", site.settings.site_url or None)
    if prefix is None:
        raise table.error(None, "`absolute_links` needs a `prefix`, or `site_url` in [settings]")

    def rewrite(target: str, folders: list[str], beside: bool) -> str:
        return "/".join([prefix.rstrip("/"), *(folders if beside else []), target.lstrip("/")])

    return _rewriting(table, site, rewrite)
