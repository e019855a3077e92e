"""Line breaking with boxes, which behave like those of OCaml's `Format` (Oppen, 1980)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

_MARGIN = 78
_MAX_INDENT = 68

Style = Literal["fill", "structural", "all-or-none", "vertical"]


class Break(NamedTuple):
    """`spaces` blanks, or a new line indented by `offset` more than its box."""

    spaces: int = 1
    offset: int = 0


class Box:
    """A structural box fills lines, but also breaks after a part that ended further right."""

    __slots__ = ("indent", "parts", "size", "style")

    def __init__(self, indent: int, *parts: Doc, style: Style = "structural") -> None:
        self.indent = indent
        self.style = style
        self.parts = _flatten(parts, [])
        self.size: int = sum([_size(part) for part in self.parts])


Doc = str | Break | Box | list["Doc"]
SPACE = Break()


def _flatten(docs: Iterable[Doc], flat: list[str | Break | Box]) -> list[str | Break | Box]:
    for doc in docs:
        if isinstance(doc, list):
            _flatten(doc, flat)
        else:
            flat.append(doc)
    return flat


def _size(part: str | Break | Box) -> int:
    return (
        len(part) if isinstance(part, str) else part.size if isinstance(part, Box) else part.spaces
    )


def joined(docs: Iterable[Doc], *separator: Doc) -> list[Doc]:
    parts: list[Doc] = []
    for doc in docs:
        parts += [*separator, doc] if parts else [doc]
    return parts


def render(box: Box, *, wrap: bool = True) -> str:
    writer = _Writer(_MARGIN if wrap else box.size + 1, _MAX_INDENT if wrap else box.size)
    writer.box(box)
    return "".join(writer.pieces)


class _Writer:
    def __init__(self, margin: int, max_indent: int) -> None:
        self.margin = margin
        self.max_indent = max_indent
        self.pieces: list[str] = []
        self.column = self.indent = 0

    def write(self, text: str) -> None:
        self.pieces.append(text)
        self.column += len(text)

    def newline(self, indent: int) -> None:
        self.column = self.indent = min(indent, self.max_indent)
        self.pieces.append("\n" + " " * self.indent)

    def box(self, box: Box) -> None:
        base = self.column + box.indent
        fits = box.style != "vertical" and self.column + box.size < self.margin
        for index, part in enumerate(box.parts):
            if isinstance(part, str):
                self.write(part)
            elif isinstance(part, Box):
                if not fits and self.column > max(self.max_indent, base):
                    self.newline(base)
                self.box(part)
            elif not fits and self.must_break(box, index, base + part.offset):
                self.newline(base + part.offset)
            else:
                self.write(" " * part.spaces)

    def must_break(self, box: Box, index: int, indent: int) -> bool:
        if box.style in ("vertical", "all-or-none"):
            return True
        end = index + 1
        while end < len(box.parts) and not isinstance(box.parts[end], Break):
            end += 1
        if self.column + sum([_size(part) for part in box.parts[index:end]]) >= self.margin:
            return True
        return box.style == "structural" and self.indent > indent
