"""Reading a Python file with the host's own parser."""

from __future__ import annotations

import ast
from pathlib import Path
from typing import cast

from compilerkit_core.files import read_bytes
from compilerkit_core.python import decode_python, parse_python
from compilerkit_core.source import Source, Span
from transpile_hooks.errors import as_compile_errors

MAX_BYTES = 8 * 2**20

Located = ast.expr | ast.stmt | ast.pattern | ast.arg | ast.keyword | ast.alias | ast.excepthandler


def read(path: Path) -> Source:
    with as_compile_errors():
        return decode_python(str(path), read_bytes(path, MAX_BYTES))


def parse(source: Source, *, check: bool = True) -> ast.Module:
    """With `check`, also report what Python finds only after parsing, like a stray `return`."""
    with as_compile_errors():
        return cast(ast.Module, parse_python(source, check=check))


def span_of(source: Source, node: Located) -> Span:
    starts = source.line_starts
    last, end = node.end_lineno or node.lineno, node.end_col_offset or 0
    start = node.col_offset
    if not source.text.isascii():
        start, end = _characters(source, node.lineno, start), _characters(source, last, end)
    return Span(source, starts[node.lineno - 1] + start, starts[last - 1] + end)


def _characters(source: Source, line: int, column: int) -> int:
    """`ast` counts columns in UTF-8 bytes."""
    start = source.line_starts[line - 1]
    return len(source.text[start : start + column].encode()[:column].decode(errors="ignore"))
