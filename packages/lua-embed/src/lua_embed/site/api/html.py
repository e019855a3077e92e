"""The `HTML` module. Most functions let a nil node pass, and give nil back."""

import copy
from collections.abc import Callable
from typing import TypedDict

from turbohtml import Document, DocumentFragment, Element, Node, Text

from lua_embed import Library, types
from lua_embed.site import dom
from lua_embed.site.api.common import Str
from lua_embed.site.dom import element
from lua_embed.site.selectors import all_of, first_of, selector

NODE = types.Userdata(
    Node,
    "html",
    equal=dom.equal,
    show=lambda node: node.html,
    doc="A document, an element, a text or a comment. Equal nodes have the same structure.",
)
library = Library("HTML", doc="Element trees. Inserting a node moves it. A nil node gives nil.")
function = library.function


class Section(TypedDict):
    """A heading, and the sections below it."""

    heading: Node
    children: "list[Section] | None"


@function
def parse(html: Str) -> Node:
    """Parses a document or a fragment."""
    return dom.parse(html)


@function
def to_string(node: Node) -> Str:
    """The node as HTML."""
    return node.html


@function
def pretty_print(node: Node) -> Str:
    """The node as HTML, with block elements indented."""
    return dom.indented(node)


@function("create_document", "mk")
def create_document() -> Node:
    """An empty document."""
    return DocumentFragment()


@function
def create_element(name: Str, text: Str | None = None) -> Node:
    """A new element, holding `text`."""
    made = Element(name.strip())
    if text and made.tag not in dom.VOID:
        dom.append_child(made, Text(text))
    return made


@function
def create_text(text: Str) -> Node:
    """A new text node."""
    return Text(text)


@function
def clone_content(node: Node | None) -> Node | None:
    """A document with copies of the node's children."""
    return dom.fragment_of(dom.copy_children(node)) if node else None


@function
def clone_document(node: Node) -> Node:
    """A deep copy."""
    return copy.deepcopy(node)


@function
def select(node: Node | None, css: Str) -> list[Node] | None:
    """The elements below the node that match a CSS selector."""
    return list(selector(css).all(node)) if node else None


@function
def select_one(node: Node | None, css: Str) -> Node | None:
    """The first match."""
    return selector(css).first(node) if node else None


@function
def select_any_of(node: Node | None, selectors: list[Str]) -> Node | None:
    """The first match of the first selector that has one."""
    return first_of([selector(css) for css in selectors], node) if node else None


@function
def select_all_of(node: Node | None, selectors: list[Str]) -> list[Node] | None:
    """The matches of all the selectors, the last selector's first."""
    return list(all_of([selector(css) for css in selectors], node)) if node else None


@function
def matches_selector(document: Node, node: Node, css: Str) -> bool:
    """Whether an element of the document matches."""
    return selector(css).matches(document, element(node))


@function
def matches_any_of_selectors(document: Node, node: Node, selectors: list[Str]) -> bool:
    """Whether it matches one of the selectors."""
    return any([matches_selector(document, node, css) for css in selectors])


@function
def parent(node: Node | None) -> Node | None:
    """The enclosing element."""
    above = node.parent if node else None
    if type(above) is DocumentFragment:
        above = above.parent  # A `<template>` keeps its content in a fragment.
    return above if type(above) is Element else None


def _visible(nodes: list[Node]) -> list[Node]:
    """Comments stay in the page, but soupault's plugins do not expect to meet them."""
    return [node for node in nodes if type(node) in (Element, Text)]


@function
def children(node: Node | None) -> list[Node] | None:
    """The elements and texts directly below."""
    return _visible(dom.children(node)) if node else None


@function
def descendants(node: Node | None) -> list[Node] | None:
    """The elements and texts below, in document order."""
    return _visible(list(node.descendants)) if node else None


@function
def ancestors(node: Node | None) -> list[Node] | None:
    """The enclosing elements, nearest first."""
    return _visible(list(node.ancestors)) if node else None


@function
def siblings(node: Node | None) -> list[Node] | None:
    """The other children of the node's parent."""
    return [other for other in children(node.parent) or () if other is not node] if node else None


@function
def child_count(node: Node | None) -> int | None:
    """How many children the node has."""
    return len(children(node) or ()) if node else None


@function
def is_empty(node: Node | None) -> bool:
    """Whether it has none."""
    return child_count(node) == 0


@function
def get_tag_name(node: Node | None) -> Str | None:
    """The element's name."""
    return element(node).tag if node else None


@function
def set_tag_name(node: Node | None, name: Str) -> None:
    """Renames an element."""
    if node:
        element(node).tag = name.strip().lower()


@function
def get_attribute(node: Node | None, name: Str) -> Str | None:
    """An attribute's value, or nil."""
    return (node if type(node) is Element else element(node)).attr(name) if node else None


@function
def set_attribute(node: Node | None, name: Str, value: Str) -> None:
    """Sets an attribute."""
    if node:
        (node if type(node) is Element else element(node)).attrs[name] = value


@function
def append_attribute(node: Node | None, name: Str, value: Str) -> None:
    """Adds text to the end of an attribute."""
    set_attribute(node, name, (get_attribute(node, name) or "") + value)


@function
def delete_attribute(node: Node | None, name: Str) -> None:
    """Removes an attribute."""
    if node:
        element(node).attrs.pop(name, None)


@function
def list_attributes(node: Node | None) -> list[Str]:
    """The names of the attributes, the last first."""
    return list(element(node).attrs)[::-1] if node else []


@function
def clear_attributes(node: Node | None) -> None:
    """Removes every attribute."""
    for name in list_attributes(node):
        delete_attribute(node, name)


@function
def get_classes(node: Node) -> list[Str]:
    """The element's classes."""
    return (element(node).attr("class") or "").split()


@function
def has_class(node: Node, name: Str) -> bool:
    """Whether it has this one."""
    return name in get_classes(node)


@function
def add_class(node: Node | None, name: Str) -> None:
    """Puts a class before the others."""
    if node:
        dom.add_class(element(node), name)


@function
def remove_class(node: Node | None, name: Str) -> None:
    """Removes a class, and the attribute with the last one."""
    if kept := node and [other for other in get_classes(node) if other != name]:
        set_attribute(node, "class", " ".join(kept))
    else:
        delete_attribute(node, "class")


@function
def inner_html(node: Node | None) -> Str:
    """The children as HTML."""
    return node.inner_html if node else ""


@function
def inner_text(node: Node | None) -> Str:
    """All the text nodes, joined by spaces."""
    texts = [node, *node.descendants] if node else []
    return " ".join([text.data for text in texts if type(text) is Text])


@function
def strip_tags(node: Node | None) -> Str:
    """The text alone, trimmed."""
    return dom.text_of(node) if node else ""


def _inserter(action: dom.Action) -> Callable[[Node | None, Node], None]:
    def insert(node: Node | None, content: Node) -> None:
        if node:
            action(node, content)

    return insert


for _names, _action, _doc in [
    ("append_child append_root", dom.append_child, "Moves `content` to the end of the node."),
    ("prepend_child prepend_root", dom.prepend_child, "Moves `content` to the start of the node."),
    ("insert_before", dom.insert_before, "Moves `content` to just before the node."),
    ("insert_after", dom.insert_after, "Moves `content` to just after the node."),
    ("replace replace_element", dom.replace_element, "Puts `content` in the node's place."),
    ("replace_content", dom.replace_content, "Makes `content` the node's only child."),
]:
    for _name in _names.split():
        library.add(_name, _inserter(_action), doc=_doc)


@function("delete", "delete_element")
def delete(node: Node | None) -> None:
    """Takes the node out of its tree."""
    if node and node.parent:
        node.extract()


@function
def delete_content(node: Node | None) -> None:
    """Removes the node's children."""
    if node:
        dom.delete_content(node)


@function
def wrap(node: Node, wrapper: Node) -> None:
    """Puts an emptied `wrapper` in the node's place, and the node inside it."""
    dom.delete_content(element(wrapper))
    dom.replace_element(node, wrapper)
    dom.append_child(wrapper, node)


@function
def unwrap(node: Node | None) -> None:
    """Puts an element's children in its place."""
    if node:
        element(node).unwrap()


@function
def swap(node: Node, other: Node) -> None:
    """Puts `other` in the node's place; the two exchange their children."""
    ours, theirs = dom.children(element(node)), dom.children(element(other))
    element(node).extend(theirs)
    element(other).extend(ours)
    dom.replace_element(node, other)


@function
def is_element(node: Node | None) -> bool:
    """Whether this is an element."""
    return type(node) is Element


@function
def is_text(node: Node | None) -> bool:
    """Whether this is a text node."""
    return type(node) is Text


@function
def is_document(node: Node | None) -> bool:
    """Whether this is a document or a parsed fragment."""
    return isinstance(node, Document | DocumentFragment)


@function
def is_root(node: Node | None) -> bool:
    """Whether no element encloses the node."""
    return node is not None and not is_document(node) and parent(node) is None


@function
def get_heading_level(node: Node | None) -> int | None:
    """1 to 6 for a heading, else nil."""
    return dom.HEADINGS.get(node.tag) if type(node) is Element else None


@function
def get_headings_tree(node: Node | None) -> list[Section]:
    """The headings below the node, nested by level."""

    def convert(sections: list[dom.Section]) -> list[Section]:
        return [{"heading": s.heading, "children": convert(s.children) or None} for s in sections]

    return convert(dom.outline(dom.headings(node))) if node else []
