"""Places in the source, as a running program sees them."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import lru_cache

from caml_llvm.ir import nodes as ir
from caml_llvm.lower.code import allocate, text
from caml_llvm.units.sources import unit_name
from compilerkit_core.source import Source, Span

_DIRECTIVE = re.compile(r'^#[ \t]*(\d{1,18})[ \t]*"([^"\n]*)".*\n', re.MULTILINE | re.ASCII)


@lru_cache(maxsize=4)
def _directives(source: Source) -> list[tuple[int, int, str]]:
    """For each `# 12 "lexer.mll"`: the line that follows it, its new number and its file."""
    found = _DIRECTIVE.finditer(source.text)
    return [(1, 1, source.name), *[(source.position(m.end())[0], int(m[1]), m[2]) for m in found]]


def _position(span: Span) -> tuple[str, int, int]:
    """The file, the line, and the offset in that line in bytes."""
    line, column = span.source.position(span.start)
    directives = _directives(span.source)
    first, number, file = directives[bisect_right(directives, line, key=lambda d: d[0]) - 1]
    before = span.source.text[span.start - column + 1 : span.start]
    return file, number + line - first, len(text(before).value)


def raise_at(exception: str, span: Span) -> ir.Raise:
    """Raise one of the predefined exceptions that carry a place."""
    file, line, column = _position(span)
    place = ir.Data(0, (text(file), ir.Int(line), ir.Int(column)))
    return ir.Raise(ir.Data(0, (ir.PREDEFINED_EXCEPTIONS[exception], place)))


def location_record(span: Span) -> ir.Data:
    """A `Printexc.location`."""
    file, line, start = _position(span)
    _, last_line, last_column = _position(span.source.span(span.end, span.end))
    numbers = line, start, start + len(text(span.text).value), last_line, last_column
    return ir.Data(0, (text(file), *[ir.Int(number) for number in numbers]))


def location_values(span: Span, function: str) -> dict[str, ir.Expr]:
    """What `__FILE__`, `__LINE__` and the like are at `span`."""
    file, line, start = _position(span)
    end = start + len(text(span.text).value)
    return {
        "FILE": text(file),
        "LINE": ir.Int(line),
        "MODULE": text(unit_name(span.source.name)),
        "FUNCTION": text(function),
        "LOC": text(f'File "{file}", line {line}, characters {start}-{end}'),
        "POS": allocate(0, [text(file), ir.Int(line), ir.Int(start), ir.Int(end)]),
    }
