"""Source text to our nodes, through the parser of the running Python."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from bisect import bisect_right
from typing import Any

from compilerkit_core.garbage import collector_paused
from compilerkit_core.nodes import walk
from compilerkit_core.python import decode_python, parse_python
from compilerkit_core.source import Source, Span
from py_astgen import nodes as n
from py_astgen.readers.bridge import Bridge

_CODING = re.compile(r"#.*?coding[:=]")


def parse(text: str | bytes, filename: str = "<string>", *, comments: bool = False) -> n.Module:
    """The module in `text`, with spans. Bytes are decoded as Python decodes a file."""
    source = source_of(text, filename)
    module: n.Module = with_spans(syntax_tree(source), source)
    return _with_comments(module, source) if comments else module


def source_of(text: str | bytes, filename: str) -> Source:
    if isinstance(text, str):
        return Source(filename, io.StringIO(text.removeprefix("\ufeff"), newline=None).read())
    return decode_python(filename, text)


@collector_paused()
def syntax_tree(source: Source, mode: str = "exec") -> ast.AST:
    return parse_python(source, mode)


def with_spans(tree: ast.AST, source: Source) -> Any:
    starts, is_ascii = source.line_starts, source.text.isascii()
    columns: dict[int, list[int]] = {}

    def offset(line: int, byte: int) -> int:
        """`ast` counts columns in bytes."""
        if is_ascii:
            return starts[line - 1] + byte
        if line not in columns:
            data = source.line_text(line).encode()
            columns[line] = [i for i, unit in enumerate(data) if 0x80 <= unit < 0xC0]
        return starts[line - 1] + byte - bisect_right(columns[line], byte - 1)

    def position(node: Any) -> Span:
        start = offset(node.lineno, node.col_offset)
        return Span(source, start, offset(node.end_lineno, node.end_col_offset))

    return Bridge(position).convert(tree)


def _with_comments(module: n.Module, source: Source) -> n.Module:
    """A comment goes to the statement that it ends, or else to the one that follows it."""
    found = [x for x in walk(module) if isinstance(x, n.stmt)]
    statements = sorted(found, key=lambda statement: statement.span.start)
    starts = [statement.span.start for statement in statements]
    head: list[n.stmt] = []
    tail: list[n.stmt] = []
    for token in tokenize.generate_tokens(io.StringIO(source.text).readline):
        (line, column), text = token.start, token.string[1:].removeprefix(" ")
        if token.type != tokenize.COMMENT or (line <= 2 and _CODING.match(token.string)):
            continue
        index = bisect_right(starts, source.offset(line, column + 1))
        if line == 1 and token.string.startswith("#!"):
            head.append(n.Comment(text))
        elif index and source.line_text(line)[:column].strip():
            _attach(statements[index - 1], "trailing_comment", text)
        elif index < len(statements):
            _attach(statements[index], "comment", text)
        else:
            tail.append(n.Comment(text))
    return n.Module([*head, *module.body, *tail], span=module.span)


def _attach(statement: n.stmt, field: str, text: str) -> None:
    earlier = getattr(statement, field)
    setattr(statement, field, text if earlier is None else f"{earlier}\n{text}")
