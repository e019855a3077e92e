"""Break one long line in the manner of ruff format.

The line's marks give its brackets and its places to break. Only line breaks inside
brackets, trailing commas and marked parentheses are added, so the meaning stays.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from unicodedata import combining, east_asian_width

from py_astgen.printer import marks as m

_MARK = re.compile(f"[{m.OPENERS}{m.CLOSERS}{m.BREAKS}{m.MAYBE}{m.END_MAYBE}]")
_ONE_ITEM_A_LINE = m.TUPLE + m.LIST + m.BRACE + m.MAYBE

# Deeper brackets stay on one line: their indentation alone would overflow it.
_MAX_DEPTH = 40
# Beyond this, added parentheses could pass the limit of the tokenizer.
_MAX_NESTING = 150


class _Group:
    """A pair of brackets, whose content is `text[start:end]`."""

    __slots__ = ("breaks", "end", "groups", "kind", "start")

    def __init__(self, kind: str, start: int) -> None:
        self.kind = kind
        self.start = self.end = start
        self.groups: list[_Group] = []
        self.breaks: list[tuple[str, int]] = []


def wrap(line: str, width: int, indent: str) -> str:
    code, _, remark = line.partition(m.REMARK)
    if "\n" in code or not _MARK.search(code):
        return line
    if m.nests_deeper(code, _MAX_NESTING):
        return line
    return (
        _Layout(code.replace(m.DEEPER, "").replace(m.SHALLOWER, ""), width, indent).run() + remark
    )


def _parse(code: str) -> _Group:
    current = root = _Group("", 0)
    stack = []
    hidden = 0
    for found in _MARK.finditer(code):
        mark, at = found[0], found.start() - hidden
        if mark in m.BREAKS:
            current.breaks.append((mark, at))
        elif mark in m.OPENERS or mark == m.MAYBE:
            hidden += mark == m.MAYBE
            stack.append(current)
            current = _Group(mark, at + (mark != m.MAYBE))
        else:
            hidden += mark == m.END_MAYBE
            current.end = at
            if at > current.start or mark != m.END_MAYBE:
                stack[-1].groups.append(current)
            current = stack.pop()
    return root


def _cells(character: str) -> int:
    return 0 if combining(character) else 2 if east_asian_width(character) in "WF" else 1


class _Layout:
    """Writes ranges of the flat text. `tail` is the width that must follow on the same line."""

    def __init__(self, code: str, width: int, indent: str) -> None:
        self.text = text = m.flatten(code)
        self.root = _parse(code)
        self.width = width
        self.indent = indent
        self.offsets: Sequence[int] = (
            range(len(text) + 1) if text.isascii() else [0, *accumulate(map(_cells, text))]
        )
        self.out: list[str] = []
        self.column = 0
        self.depth = 0

    def run(self) -> str:
        text = self.text
        margin = text[: len(text) - len(text.lstrip())]
        self.sequence(0, len(text), self.root.groups, margin, 0)
        return "".join(self.out)

    def fits(self, start: int, end: int, tail: int = 0) -> bool:
        return self.column + self.offsets[end] - self.offsets[start] + tail <= self.width

    def write(self, start: int, end: int) -> None:
        self.out.append(self.text[start:end])
        self.column += self.offsets[end] - self.offsets[start]

    def add(self, text: str) -> None:
        self.out.append(text)
        self.column += len(text)

    def new_line(self, margin: str) -> None:
        self.out.append("\n" + margin)
        self.column = len(margin)

    def sequence(self, start: int, end: int, groups: list[_Group], margin: str, tail: int) -> None:
        """Break a bracket only if the text up to the next bracket that can break does not fit."""
        groups = [group for group in groups if group.end > group.start]
        for index, group in enumerate(groups, 1):
            self.write(start, group.start)
            start = group.end
            if index == len(groups) or group.kind == m.PARAMETERS:
                after = end - start + tail
            else:
                following = groups[index]
                after = following.start - start + (following.kind == m.MAYBE)
            if self.fits(group.start, group.end, after) or self.depth > _MAX_DEPTH:
                self.write(group.start, group.end)
            elif group.kind == m.MAYBE:
                self.optional(group, margin, after)
            else:
                self.bracket(group, margin)
        self.write(start, end)

    def bracket(self, group: _Group, margin: str) -> None:
        """The content of a bracket, on lines of its own."""
        inner = margin + self.indent
        self.new_line(inner)
        self.depth += 1
        has_commas = any([mark == m.AT_COMMA for mark, _ in group.breaks])
        if has_commas and (group.kind in _ONE_ITEM_A_LINE or not self.fits(group.start, group.end)):
            self.split(group, m.AT_COMMA, inner, 1)
            self.add(",")
        elif not has_commas and (group.kind == m.PARAMETERS or self.is_import(group)):
            self.expression(group, inner, 1)
            self.add(",")
        else:
            self.expression(group, inner, 0)
        self.depth -= 1
        self.new_line(margin)

    def is_import(self, group: _Group) -> bool:
        return group.kind == m.MAYBE and self.text.endswith(" import ", 0, group.start)

    def expression(self, part: _Group, margin: str, tail: int) -> None:
        """A range inside brackets, broken first at its weakest operators."""
        if self.fits(part.start, part.end, tail):
            self.write(part.start, part.end)
        elif part.breaks:
            self.split(part, min(part.breaks)[0], margin, tail)
        elif len(links := self.links(part)) > 1:
            self.pieces(part, [(at, at) for at in links], margin, tail)
        else:
            self.sequence(part.start, part.end, part.groups, margin, tail)

    def links(self, part: _Group) -> list[int]:
        """Where a chain of methods goes on after a call or a subscript."""
        return [g.end + 1 for g in part.groups if self.text.startswith(".", g.end + 1, part.end)]

    def split(self, part: _Group, weakest: str, margin: str, tail: int) -> None:
        cuts = [(at, at + 1) for mark, at in part.breaks if mark == weakest]
        self.pieces(part, cuts, margin, tail)

    def pieces(self, part: _Group, cuts: list[tuple[int, int]], margin: str, tail: int) -> None:
        """One line for each stretch between cuts, which say where one ends and the next starts."""
        start, group, place = part.start, 0, 0
        groups, breaks = part.groups, part.breaks
        for end, following in [*cuts, (part.end, -1)]:
            after = tail if following < 0 else 0
            if self.fits(start, end, after):
                self.write(start, end)
            else:
                piece = _Group("", start)
                piece.end = end
                while group < len(groups) and groups[group].start < end:
                    if groups[group].start > start:
                        piece.groups.append(groups[group])
                    group += 1
                while place < len(breaks) and breaks[place][1] < end:
                    if breaks[place][1] >= start:
                        piece.breaks.append(breaks[place])
                    place += 1
                self.expression(piece, margin, after)
            if following >= 0:
                self.new_line(margin)
                start = following

    def optional(self, group: _Group, margin: str, tail: int) -> None:
        if self.needs_parentheses(group, margin):
            self.add("(")
            self.bracket(group, margin)
            self.add(")")
        else:
            self.sequence(group.start, group.end, group.groups, margin, tail)

    def needs_parentheses(self, part: _Group, margin: str) -> bool:
        """Whether added parentheses do better than breaking the brackets already there."""
        groups = [group for group in part.groups if group.end > group.start]
        if groups and groups[0].kind == m.MAYBE and not part.breaks:
            return False
        is_lambda = self.text.endswith(": ", 0, part.start)
        if part.breaks:
            weakest = min(part.breaks)[0]
            count = [mark for mark, _ in part.breaks].count(weakest)
            if weakest == m.AT_COMMA or count > 1 or not groups:
                return True
            first, last = groups[0], groups[-1]
            if last.end + 1 == part.end and last.kind != m.INDEX and not is_lambda:
                return not self.fits(part.start, last.start)
            return first.start - 1 != part.start
        if len(self.links(part)) > 1 or self.is_import(part):
            return True
        if (groups and self.fits(part.start, groups[0].start)) or part.start == len(margin):
            return False
        first_line = (groups[0].start if groups else part.end) - part.start
        return len(margin) + len(self.indent) + first_line <= self.width
