"""CSS selectors, with soupault's additions: `:contains()`, bare attribute values and scoping."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from turbohtml import DocumentFragment, Element, Node, Text

from lua_embed.site.problems import problem

_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_PIECE = re.compile(
    rf""":contains\(\s*(?P<text>{_STRING}|[^)]*?)\s*\)
    | (?P<test>\[[^\]="']*=)\s*(?P<bare>[^\s"'\]][^\]]*?)(?P<flag>\s+[is])?\s*\]
    | {_STRING} | \\. | [(),]""",
    re.VERBOSE | re.DOTALL,
)
_MARK = "data-lua-embed-mark"


class Selector:
    """A selector never looks at the node that it is applied to, or above it."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._texts: list[str] = []
        depth = 0

        def rewrite(piece: re.Match[str]) -> str:
            nonlocal depth
            if (text := piece["text"]) is not None:
                quoted = re.fullmatch(_STRING, text)
                self._texts.append(re.sub(r"\\(.)", r"\1", text[1:-1]) if quoted else text)
                return f"[{_MARK}{len(self._texts) - 1}]"
            if piece["test"]:
                value = json.dumps(piece["bare"], ensure_ascii=False)
                return f"{piece['test']}{value}{piece['flag'] or ''}]"
            depth += {"(": 1, ")": -1}.get(piece[0], 0)
            return "\0" if piece[0] == "," and not depth else piece[0]

        parts = [part.strip() for part in _PIECE.sub(rewrite, source).split("\0")]
        self._in_document = ",".join([re.sub("^>(.*)", r":is(\1):not(* *)", p) for p in parts])
        self._in_element = ",".join(
            [f":scope {p}" if re.search(r"[\s>+~]", p) else p for p in parts]
        )
        self._sideways = source.lstrip()[:1] in ("+", "~")
        try:
            DocumentFragment().select(self._in_element)
        except ValueError as error:
            reason = re.sub(r" at position \d+$", "", str(error).rpartition('": ')[2])
            raise problem("bad-selector", f"invalid CSS selector `{source}`: {reason}") from None

    def all(self, root: Node) -> list[Element]:
        css = self._in_element if type(root) is Element else self._in_document
        if not self._texts and not self._sideways:
            return root.select(css)
        marked: list[tuple[Element, str]] = []
        if self._sideways:
            if type(root) is not Element or not root.parent:
                return []
            marked, css, root = [(root, _MARK)], css.replace(":scope", f"[{_MARK}]"), root.parent
        for number, text in enumerate(self._texts):
            marked += [(holder, f"{_MARK}{number}") for holder in _containing(root, text)]
        for holder, mark in marked:
            holder.attrs[mark] = ""
        try:
            return root.select(css)
        finally:
            for holder, mark in marked:
                del holder.attrs[mark]

    def first(self, root: Node) -> Element | None:
        if self._texts or self._sideways:
            return next(iter(self.all(root)), None)
        return root.select_one(self._in_element if type(root) is Element else self._in_document)

    def matches(self, root: Node, candidate: Element) -> bool:
        if self._texts or self._sideways or type(root) is Element:
            return candidate in self.all(root)
        return candidate.matches(self._in_document)


def _containing(root: Node, text: str) -> Iterable[Element]:
    """The elements with a text node inside that holds `text`."""
    found: set[Element] = set()
    for node in root.descendants:
        if type(node) is Text and text in node.data:
            for ancestor in node.ancestors:
                if ancestor in found:
                    break
                if type(ancestor) is Element:
                    found.add(ancestor)
    return found


selector = lru_cache(maxsize=1024)(Selector)


def first_of(selectors: Sequence[Selector], root: Node) -> Element | None:
    """A match of the first selector that has one."""
    for each in selectors:
        if (found := each.first(root)) is not None:
            return found
    return None


def all_of(selectors: Sequence[Selector], root: Node) -> list[Element]:
    """The matches of the last selector come first, as in soupault."""
    return list(dict.fromkeys([found for each in reversed(selectors) for found in each.all(root)]))
