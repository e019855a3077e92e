"""Reading a Python file with the host's own parser."""

from __future__ import annotations

import ast
import importlib.util
import warnings
from pathlib import Path

from compilerkit_core.files import file_error
from compilerkit_core.source import Source, Span
from transpile_hooks.errors import CompileError, refuse

MAX_BYTES = 8 * 2**20

Located = ast.expr | ast.stmt | ast.pattern | ast.arg | ast.keyword | ast.alias | ast.excepthandler


def read(path: Path) -> Source:
    """Decode a file as Python does: UTF-8, unless its first lines declare otherwise."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) <= MAX_BYTES:
            return Source(str(path), importlib.util.decode_source(data))
        code, message = "too-large", f"the file is over the limit of {MAX_BYTES:,} bytes"
    except OSError as error:
        code, message = "cannot-read", f"cannot read the file: {error.strerror}"
    except (SyntaxError, UnicodeError, LookupError) as error:
        code, message = "not-utf8", f"the file is not UTF-8, or the encoding it declares: {error}"
    raise CompileError(*file_error(code, path, message).diagnostics)


def parse(source: Source, *, check: bool = True) -> ast.Module:
    """With `check`, also report what Python finds only after parsing, like a stray `return`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source.text)
            if check:
                compile(source.text, "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        start = source.offset(error.lineno or 1, error.offset or 1)
        end = source.offset(error.end_lineno or error.lineno or 1, error.end_offset or 1)
        raise refuse("syntax", error.msg, source.span(start, max(end, start + 1))) from None
    except ValueError as error:
        at = max(source.text.find("\0"), 0)
        raise refuse("syntax", str(error), source.span(at, at + 1)) from None
    except (RecursionError, MemoryError):
        message = "the code is nested more deeply than Python's parser allows"
        raise refuse("too-deep", message, source.span(0, 0)) from None
    return tree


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
