"""JSON text to source: one tree, or one for each line of a stream."""

from __future__ import annotations

import json
import sys
from contextlib import ExitStack
from typing import BinaryIO, NamedTuple, TextIO

from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import decode_source, file_error, replacing
from compilerkit_core.garbage import collector_paused
from compilerkit_core.source import Source
from py_astgen.errors import TreeError
from py_astgen.readers.json_text import load
from py_astgen.readers.json_tree import from_data, in_json
from py_astgen.source import to_source

MAX_JSON_BYTES = 512 * 2**20


class Options(NamedTuple):
    rename: bool = False
    width: int | None = 88
    min_version: str | None = None


@collector_paused()
def render(source: Source, options: Options) -> str:
    """The Python source for the tree in `source`. Errors give the path through the JSON."""
    data = load(source)
    tree = from_data(data, source)
    try:
        return to_source(tree, options.rename, options.width, min_version=options.min_version)
    except TreeError as error:
        raise in_json(error, data, source) from None


def serve(path: str, output: str | None, options: Options) -> int:
    """Answer every line, also after a bad one. The status is 1 if any was bad."""
    with ExitStack() as stack:
        try:
            lines = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise file_error(
                "cannot-read", path, f"cannot read the file: {error.strerror}"
            ) from None
        if output in (None, "-"):
            return _answer_all(lines, sys.stdout, options)
        temporary = stack.enter_context(replacing(output))
        with open(temporary, "w", encoding="utf-8") as file:
            return _answer_all(lines, file, options)


def _answer_all(lines: BinaryIO, output: TextIO, options: Options) -> int:
    status = 0
    while line := lines.readline(MAX_JSON_BYTES + 1):
        if len(line) > MAX_JSON_BYTES:
            raise file_error("too-large", "<line>", f"a line is over {MAX_JSON_BYTES:,} bytes")
        if line.isspace():
            continue
        try:
            answer: dict[str, object] = {"source": render(decode_source("<line>", line), options)}
        except DiagnosticError as error:
            status, found = 1, error.diagnostic
            path, reason = getattr(error, "path", "$"), getattr(error, "reason", found.message)
            answer = {"error": {"code": found.code, "path": path, "message": reason}}
        output.write(json.dumps(answer) + "\n")
        output.flush()
    return status
