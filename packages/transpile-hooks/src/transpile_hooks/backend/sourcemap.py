"""Taking the printer's markers out of the text, and making a source map of them."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from compilerkit_core.source import Source, Span
from transpile_hooks.backend.printer import MARK
from transpile_hooks.frontend.modules import LIBRARY

_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def strip_marks(marked: str) -> str:
    return "".join(marked.split(MARK)[::2])


def source_map(
    marked: str, spans: Sequence[Span], functions: Sequence[tuple[Span, str]], output: Path
) -> str:
    """`x_python_functions` gives, for each source, the lines and name of each function."""
    sources: dict[Source, int] = {}
    previous = (0, 0, 0)
    lines = []
    for line in marked.split("\n"):
        pieces = line.split(MARK)
        segments = []
        advance = 0
        for place in range(1, len(pieces), 2):
            advance += _width(pieces[place - 1])
            if place + 2 < len(pieces) and not pieces[place + 1]:
                continue
            source, start, _ = spans[int(pieces[place])]
            row, column = source.position(start)
            before = _width(source.text[start - column + 1 : start])
            current = (sources.setdefault(source, len(sources)), row - 1, before)
            steps = [advance, *[new - old for new, old in zip(current, previous, strict=True)]]
            segments.append("".join([_vlq(step) for step in steps]))
            previous, advance = current, 0
        lines.append(",".join(segments))
    ranges: dict[Source, list[tuple[int, int, str]]] = {}
    for span, name in functions:
        ranges.setdefault(span.source, []).append(
            (span.line, span.source.position(span.end)[0], name)
        )
    content = {
        "version": 3,
        "file": output.name,
        "sources": [_address(Path(source.name), output.parent) for source in sources],
        "sourcesContent": [source.text for source in sources],
        "names": [],
        "mappings": ";".join(lines).rstrip(";") + ";A",
        "x_python_functions": [ranges.get(source, []) for source in sources],
    }
    return json.dumps(content)


def _address(path: Path, folder: Path) -> str:
    if path.is_relative_to(LIBRARY):
        return "transpile-hooks:" + path.relative_to(LIBRARY).as_posix()
    try:
        relative = os.path.relpath(path.resolve(), folder.resolve())
    except ValueError:
        return path.resolve().as_uri()
    return quote(Path(relative).as_posix(), errors="surrogateescape")


def _width(text: str) -> int:
    """Source maps count UTF-16 units."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def _vlq(value: int) -> str:
    rest = value * 2 if value >= 0 else 1 - value * 2
    digits = ""
    while rest > 31:
        digits += _DIGITS[32 + rest % 32]
        rest //= 32
    return digits + _DIGITS[rest]
