"""Spelling a pattern's tree as a JavaScript one, where that means the same.

It does not where JavaScript forgets a group at each turn of a loop, refuses a turn that matches
nothing, takes a reference to an unmatched group for empty, or lacks the construct.
"""

from __future__ import annotations

from typing import Any

from ._parser import BOUNDARY, IGNORECASE, UNICODE, WORD, Parser, width


class Translator:
    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.is_exact = True
        self.prefers_empty = False
        self.closing_order: list[int] = []
        self.certain: list[int] = []
        """The groups that must have matched by this point."""

    def is_optional(self, node: Any) -> bool:
        return width(node, self.parser.closed)[0] == 0

    def maybe(self, node: Any) -> str:
        before = self.certain[:]
        source = self.spell(node)
        self.certain = before
        return source

    def spell(self, node: Any) -> str:
        kind = node[0]
        if kind in ("set", "assert"):
            return node[1]
        if kind == "sequence":
            return "".join([self.spell(part) for part in node[1]])
        if kind == "either":
            if any(self.is_optional(part) for part in node[1][:-1]):
                self.prefers_empty = True
            return "(?:" + "|".join([self.maybe(part) for part in node[1]]) + ")"
        if kind == "group":
            inner = self.spell(node[2])
            self.closing_order.append(node[1])
            self.certain.append(node[1])
            return f"({inner})"
        if kind == "repeat":
            return self.repeat(node[1], node[2], node[3], node[4])
        if kind == "look":
            inner = self.spell(node[1]) if node[3] else self.maybe(node[1])
            return f"(?{'<' if node[2] else ''}{'=' if node[3] else '!'}{inner})"
        if (
            kind == "again"
            and node[1] in self.certain
            and not (node[2] and self.parser.spells_cases)
        ):
            return f"(?:\\{node[1]})"
        self.is_exact = False
        return ""

    def repeat(self, body: Any, least: int, most: int, is_greedy: bool) -> str:
        before, count = self.certain[:], len(self.closing_order)
        inner = self.spell(body)
        if not is_greedy:
            self.prefers_empty = True
        if most != 1 and len(self.certain) - len(before) != len(self.closing_order) - count:
            self.is_exact = False
        if least == 0:
            self.certain = before
        if self.is_optional(body) and least != most:
            if most == 1:
                return f"(?:{inner}|)" if is_greedy else f"(?:|{inner})"
            self.is_exact = False
        return f"(?:{inner}){{{least},{'' if most < 0 else most}}}{'' if is_greedy else '?'}"


def plan(text: str, flags: int, is_binary: bool) -> list[Any]:
    """The pattern's flags, group count and names, and then how to match it.

    That is JavaScript's flags, and either a tree, or two sources and the order in which groups
    close. The second source is quicker, and serves for ASCII subjects.
    """
    parser = Parser(text, flags, is_binary)
    translator = Translator(parser)
    source = translator.spell(parser.tree)
    native_flags = "iu" if parser.flags & IGNORECASE and not parser.spells_cases else "u"
    head = [
        parser.flags | (0 if parser.is_ascii() else UNICODE),
        parser.count,
        parser.names,
        native_flags,
    ]
    # After an empty match, Python looks for a longer one at the same place.
    if not translator.is_exact or (
        translator.prefers_empty and translator.is_optional(parser.tree)
    ):
        return [*head, parser.tree]
    narrow = source.replace(BOUNDARY, "\\b").replace(WORD, "\\w").replace("\\p{Nd}", "\\d")
    return [*head, source, narrow, translator.closing_order]
