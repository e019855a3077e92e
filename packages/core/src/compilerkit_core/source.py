"""Source text, and spans that point into it by character offset."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple


class Source:
    """A named text whose lines end in `\\n`. Sources compare by identity."""

    __slots__ = ("_line_starts", "name", "text")

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._line_starts: list[int] | None = None

    def __repr__(self) -> str:
        return f"Source({self.name!r})"

    @property
    def line_starts(self) -> list[int]:
        if self._line_starts is None:
            self._line_starts = [0, *[m.end() for m in re.finditer("\n", self.text)]]
        return self._line_starts

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        starts = self.line_starts
        line = bisect_right(starts, offset)
        return line, offset - starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        """A line without its ending; empty if the text has no such line."""
        starts = self.line_starts
        if not 1 <= line <= len(starts):
            return ""
        end = starts[line] - 1 if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end]

    def offset(self, line: int, column: int = 1) -> int:
        """The inverse of `position`, clamped to the text."""
        line = min(max(line, 1), len(self.line_starts))
        return self.line_starts[line - 1] + min(max(column - 1, 0), len(self.line_text(line)))

    def span(self, start: int, end: int) -> Span:
        return Span(self, start, end)

    def line_span(self, line: int) -> Span:
        """A line without its indentation, for front ends that report no columns."""
        start = self.offset(line)
        text = self.line_text(self.position(start)[0]).rstrip()
        return Span(self, start + len(text) - len(text.lstrip()), start + len(text))


class Span(NamedTuple):
    """The characters `source.text[start:end]`."""

    source: Source
    start: int
    end: int

    def __str__(self) -> str:
        line, column = self.source.position(self.start)
        return f"{self.source.name}:{line}:{column}"

    def __repr__(self) -> str:
        return f"<Span {self}>"

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    def to(self, other: Span) -> Span:
        """The smallest span that covers both."""
        return Span(self.source, min(self.start, other.start), max(self.end, other.end))


NO_SPAN = Span(Source("<generated>", ""), 0, 0)
"""The span of a node that no source text stands for."""
