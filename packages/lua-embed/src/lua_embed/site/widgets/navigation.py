"""Widgets that help a reader around: breadcrumbs, footnotes and the table of contents."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from itertools import count
from typing import TYPE_CHECKING

from turbohtml import DocumentFragment, Element, Node, Text

from lua_embed.site import dom
from lua_embed.site.options import REQUIRED, Table
from lua_embed.site.regexes import Regex, ascii_lower, ascii_slug
from lua_embed.site.selectors import all_of, first_of, selector
from lua_embed.site.sources import Page
from lua_embed.site.values import PlainText, decoded, encoded
from lua_embed.site.widgets.base import Run, inserting, read_action

if TYPE_CHECKING:
    from lua_embed.site.site import Site


def breadcrumbs(table: Table, site: Site) -> Run:
    least = table.number("min_depth", 1)
    render = table.one(
        "breadcrumb_template", site.templates.compile, '<a href="{{url}}">{{name}}</a>'
    )
    before, between, after = [table.text(key, "") for key in ("prepend", "between", "append")]

    def make(page: Page, container: Element) -> Node | None:
        if len(page.nav_path) < least:
            return None
        pieces = [before]
        for depth, name in enumerate(page.nav_path, 1):
            url = "/" + "/".join(page.nav_path[:depth])
            pieces += [between] * (depth > 1)
            pieces.append(render({"name": PlainText(name), "url": PlainText(url)}))
        return dom.fragment_of([dom.parse(piece, "template") for piece in [*pieces, after]])

    return inserting(table, make)


def _element_maker(html: str) -> Callable[[], Element]:
    def make() -> Element:
        found = dom.parse(html).select_one("*")
        if found is None:
            raise ValueError(f"`{html}` has no element")
        return found

    make()
    return make


def _link(fragment: str, content: Node, css_class: str | None) -> Element:
    attributes = (
        {"href": "#" + fragment, "class": css_class} if css_class else {"href": "#" + fragment}
    )
    return Element("a", attributes, [content])


def footnotes(table: Table, site: Site) -> Run:
    notes = table.each("footnote_selector", selector, [".footnote"])
    new_mark = table.one("ref_template", _element_maker, "<sup></sup>")
    new_note = table.one("footnote_template", _element_maker, "<p></p>")
    css_class, back_links = table.text("footnote_link_class", None), table.flag("back_links", True)
    prefix, suffix = table.text("link_id_prepend", ""), table.text("back_link_id_append", "-ref")

    def make(page: Page, container: Element) -> Node:
        collected = DocumentFragment()
        for number, note in enumerate(all_of(notes, page.tree), 1):
            own = note.attr("id")
            note_id = f"footnote-{number}" if own is None else prefix + own
            mark_id = f"footnote-ref-{number}" if own is None else note_id + suffix
            mark, label, moved = new_mark(), new_mark(), new_note()
            mark.append(Text(str(number)))
            label.append(
                _link(mark_id, Text(str(number)), css_class) if back_links else Text(str(number))
            )
            if back_links:
                mark.attrs["id"] = mark_id
            moved.attrs["id"] = note_id
            moved.extend([label, *dom.children(note)])
            collected.append(moved)
            note.replace_with(_link(note_id, mark, css_class))
        return collected

    return inserting(table, make)


def _id_maker(table: Table) -> Callable[[str], str] | None:
    """How a heading's text becomes its id; None if headings are numbered."""
    soft, lower = table.flag("soft_slug"), table.flag("slug_force_lowercase", True)
    unwanted, filler = (
        table.optional("slug_regex", Regex),
        table.text("slug_replacement_string", "-"),
    )
    use_text = table.flag("use_heading_text")
    if not table.flag("use_heading_slug"):
        return str if use_text else None
    if not soft and lower and not unwanted and filler == "-":
        return ascii_slug
    regex = Regex(r"\s+") if soft else unwanted or Regex(r"[^a-zA-Z0-9\-]")
    case = ascii_lower if lower and not soft else str
    return lambda text: case(decoded(encoded(filler).join(regex.between(encoded(text)))))


class _Contents:
    def __init__(self, table: Table) -> None:
        self._selectors, self._action = (
            table.each("selector", selector, REQUIRED),
            read_action(table),
        )
        self._least, self._most = table.number("min_level", 1), table.number("max_level", 6)
        self._most_linked = max(self._most, table.number("max_heading_link_level", self._most))
        self._fewest = table.number("min_headings", 0)
        self._ignored = table.each("ignore_heading_selectors", selector)
        self._tag = "ol" if table.flag("numbered_list") else "ul"
        self._class, self._class_levels = (
            table.text("toc_list_class", None),
            table.flag("toc_class_levels"),
        )
        self._nests_in_items, self._strips = table.flag("valid_html"), table.flag("strip_tags")
        self._links, self._appends = table.flag("heading_links"), table.flag("heading_links_append")
        self._link_text, self._link_class = (
            table.text("heading_link_text", "#"),
            table.text("heading_link_class", None),
        )
        self._make_id = _id_maker(table)

    def run(self, page: Page) -> None:
        container = first_of(self._selectors, page.tree)
        if container is None:
            return
        ignored = set(all_of(self._ignored, page.tree))
        headings = [heading for heading in dom.headings(page.tree) if heading not in ignored]
        if not headings or len(headings) < self._fewest:
            return
        linked = [heading for heading in headings if dom.HEADINGS[heading.tag] <= self._most_linked]
        numbers = count(1)
        for heading in linked:
            if heading.attr("id") is None:
                text = dom.text_of(heading)
                heading.attrs["id"] = (
                    self._make_id(text) if self._make_id and text else str(next(numbers))
                )
        # Parsing the whole list once is much faster than making its elements one by one.
        self._action(container, dom.parse(self._list(dom.outline(headings), 1), "body"))
        for heading in linked if self._links else ():
            if dom.HEADINGS[heading.tag] >= self._least:
                link = _link(heading.attr("id") or "", dom.parse(self._link_text), self._link_class)
                (dom.append_child if self._appends else dom.prepend_child)(heading, link)

    def _list(self, sections: list[dom.Section], depth: int) -> str:
        name = f"{self._class}-{depth}" if self._class_levels else self._class or ""
        named = f' class="{escape(name)}"' if self._class else ""
        return f"<{self._tag}{named}>{self._items(sections, depth)}</{self._tag}>"

    def _items(self, sections: list[dom.Section], depth: int) -> str:
        pieces = []
        for heading, level, below in sections:
            if level < self._least:
                pieces.append(self._items(below, depth))
            elif level <= self._most:
                content = escape(dom.text_of(heading)) if self._strips else heading.inner_html
                if "<a" in content:  # Links do not nest.
                    content = dom.parse(content).strip_tags("a").html
                link = f'<a href="#{escape(heading.attr("id") or "")}">{content}</a>'
                has_more = below and any([section.level <= self._most for section in below])
                inner = self._list(below, depth + 1) if has_more else ""
                pieces.append(
                    f"<li>{link}{inner}</li>" if self._nests_in_items else f"<li>{link}</li>{inner}"
                )
        return "".join(pieces)


def toc(table: Table, site: Site) -> Run:
    return _Contents(table).run
