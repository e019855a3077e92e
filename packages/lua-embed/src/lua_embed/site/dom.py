"""HTML trees, on turbohtml. Inserting a node moves it, and a fragment gives up its children."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from html import unescape
from typing import Any, NamedTuple

import turbohtml
from turbohtml import Comment, Document, DocumentFragment, Element, Node, Text

WHITESPACE = " \t\n\r\f"
HEADINGS = {f"h{level}": level for level in range(1, 7)}
_FIRST_TAG = re.compile(
    r"(?:\s|<!--.*?-->|<\?[^>]*>)*+<(!doctype|html|head|body)[\s>/]", re.I | re.S
)
_DRAWING = re.compile(
    r"\s*<(circle|defs|ellipse|g|line|path|polygon|polyline|rect|symbol|use)[\s>/]"
)
VOID = {
    "area",
    "base",
    "br",
    "col",
    "embed",
    "hr",
    "img",
    "input",
    "link",
    "meta",
    "source",
    "track",
    "wbr",
}
_RAW_TEXT = {"script", "style", "xmp", "iframe", "noembed", "noframes"}


def is_complete(html: str) -> bool:
    first = _FIRST_TAG.match(html)
    return bool(first and first[1].lower() in ("!doctype", "html"))


def parse_document(html: str) -> Document:
    return turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)


def parse_into_holder(html: str, context: str) -> Element:
    return turbohtml.parse_fragment(html, context, positions=False)


def unwrapped(holder: Element) -> DocumentFragment:
    fragment = fragment_of([holder])
    holder.unwrap()
    return fragment


def parse_fragment(html: str, context: str) -> DocumentFragment:
    return unwrapped(parse_into_holder(html, context))


def parse(html: str, context: str | None = None) -> Document | DocumentFragment:
    """A document, or else a fragment that keeps even a lone `<td>`, `<li>` or `<title>`."""
    html = html.removeprefix("\ufeff")
    first = None if context else _FIRST_TAG.match(html)
    if not first:
        if context == "svg" or (not context and _DRAWING.match(html)):
            return fragment_of(list(parse_fragment(f"<svg>{html}", "body")[0].children))
        return parse_fragment(html, context or "template")
    if is_complete(html):
        return parse_document(html)
    fragment = parse_fragment(html, "html")
    if first[1].lower() == "body":
        fragment[0].extract()
    return fragment


def fragment_of(nodes: Iterable[Node]) -> DocumentFragment:
    fragment = DocumentFragment()
    for node in nodes:
        fragment.append(node)
    return fragment


def children(node: Node) -> list[Node]:
    """What a node holds, where a `<template>` holds its content and a document no doctype."""
    found = list(node.children)
    if found and type(found[0]) is DocumentFragment:
        return [*found[0].children, *found[1:]]
    if type(node) is Document:
        return [child for child in found if not isinstance(child, turbohtml.Doctype)]
    return found


def copy_children(node: Node) -> list[Node]:
    return [copy.deepcopy(child) for child in children(node)]


def text_of(node: Node) -> str:
    return node.text.strip(WHITESPACE)


def is_blank(node: Node) -> bool:
    below = [child for child in children(node) if type(child) is not Comment]
    return all([type(child) is Text and not text_of(child) for child in below])


def element(node: Node) -> Element:
    if type(node) is not Element:
        found = "a document" if isinstance(node, Document | DocumentFragment) else "a text node"
        raise ValueError(f"expected an HTML element, found {found}")
    return node


def add_class(target: Element, name: str | None) -> None:
    if name:
        classes = (target.attr("class") or "").split()
        if name not in classes:
            target.attrs["class"] = " ".join([name, *classes])


def _movable(content: Node, parent: Node | None) -> Sequence[Node]:
    nodes = children(content) if type(content) is Document else [content]
    if type(parent) is Element and parent.tag in _RAW_TEXT:
        # Nothing is escaped in these, so text could end the element and become markup.
        for text in children(content) if type(content) is DocumentFragment else nodes:
            if type(text) is Text:
                text.data = re.sub(rf"(?i)</(?={parent.tag})", r"<\\/", text.data)
    return nodes


def _holder(target: Node) -> Element | DocumentFragment:
    """Where a node's children go. A document has room for `<html>` alone."""
    if type(target) is Document and target.root:
        return target.select_one("body") or target.root
    return target if type(target) is DocumentFragment else element(target)


def append_child(target: Node, content: Node) -> None:
    holder = _holder(target)
    if type(holder) is Element and holder.tag in VOID and holder.parent:
        insert_after(holder, content)  # That is where a browser would find it.
        return
    for node in _movable(content, holder):
        holder.append(node)


def prepend_child(target: Node, content: Node) -> None:
    holder = _holder(target)
    if not len(holder):
        append_child(holder, content)
    elif holder[0] is not content:
        insert_before(holder[0], content)


def insert_before(target: Node, content: Node) -> None:
    target.insert_before(*_movable(content, target.parent))


def insert_after(target: Node, content: Node) -> None:
    target.insert_after(*_movable(content, target.parent))


def replace_element(target: Node, content: Node) -> None:
    if content is not target:
        insert_before(target, content)
        target.extract()


def delete_content(target: Node) -> None:
    for child in children(target):
        child.extract()


def replace_content(target: Node, content: Node) -> None:
    delete_content(element(target))
    append_child(target, content)


Action = Callable[[Node, Node], None]
ACTIONS: dict[str, Action] = {
    "append_child": append_child,
    "prepend_child": prepend_child,
    "insert_before": insert_before,
    "insert_after": insert_after,
    "replace_element": replace_element,
    "replace_content": replace_content,
    "ignore_output": lambda target, content: None,
}


def indented(node: Node) -> str:
    """HTML with each block element on a line of its own. Text and inline elements stay as is."""
    return node.serialize(turbohtml.Html(layout=turbohtml.Indent(1)))


def unescaped_html(node: Node) -> str:
    """A node's content with its text as it reads, which is what a highlighter wants."""
    if all([type(child) is Text for child in node.children]):
        return node.text
    return unescape(node.inner_html)


class Section(NamedTuple):
    heading: Element
    level: int
    children: list[Section]


def headings(root: Node) -> list[Element]:
    return root.select("h1,h2,h3,h4,h5,h6")


def outline(found: Iterable[Element]) -> list[Section]:
    top: list[Section] = []
    open_sections: list[Section] = []
    for heading in found:
        section = Section(heading, HEADINGS[heading.tag], [])
        while open_sections and open_sections[-1].level >= section.level:
            open_sections.pop()
        (open_sections[-1].children if open_sections else top).append(section)
        open_sections.append(section)
    return top


def equal(left: Node, right: Node) -> bool:
    """The same structure, apart from white space around text."""

    def significant(node: Node) -> list[Node]:
        return [child for child in children(node) if type(child) is not Text or text_of(child)]

    def own(node: Node) -> Any:
        if type(node) is Element:
            return node.tag, {name: node.attr(name) for name in node.attrs}
        return getattr(node, "data", "\0").strip(WHITESPACE)

    pending = [(left, right)]
    while pending:
        a, b = pending.pop()
        below = significant(a), significant(b)
        if own(a) != own(b) or len(below[0]) != len(below[1]):
            return False
        pending += zip(*below, strict=True)
    return True
