"""Python's own files, decoded and parsed by the running Python, with its errors located."""

from __future__ import annotations

import ast
import warnings
from importlib.util import decode_source as decode_as_declared

from compilerkit_core.depth import room_on_the_c_stack
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source


def decode_python(name: str, data: bytes) -> Source:
    """As Python decodes a file: UTF-8, unless its first lines declare otherwise."""
    try:
        return Source(name, decode_as_declared(data))
    except (SyntaxError, ValueError, LookupError) as error:
        message = f"the file is not UTF-8, nor in an encoding that it declares: {error}"
        span = Source(name, "").span(0, 0)
        raise DiagnosticError(
            Diagnostic.error("not-utf8", message, span, help="save the file as UTF-8")
        ) from None


def parse_python(source: Source, mode: str = "exec", *, check: bool = False) -> ast.AST:
    """With `check`, also report what Python finds only after parsing, like a stray `return`."""
    try:
        with warnings.catch_warnings(action="ignore"), room_on_the_c_stack():
            # Under a real name, errors would take their columns from the file on disk.
            tree = ast.parse(source.text, "<source>", mode)
            if check:
                compile(source.text, "<source>", mode, dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        raise DiagnosticError(syntax_error(source, error)) from None
    except (RecursionError, MemoryError):
        message = "the code is nested more deeply than Python's parser allows"
        raise DiagnosticError(Diagnostic.error("too-deep", message, source.span(0, 0))) from None
    return tree


def syntax_error(source: Source, error: SyntaxError | ValueError) -> Diagnostic:
    """What Python's compiler raised for `source`. It gives no place for a null character."""
    if isinstance(error, SyntaxError) and error.lineno:
        start = source.offset(error.lineno, error.offset or 1)
        end = source.offset(error.end_lineno or error.lineno, error.end_offset or 1)
    else:
        start = end = max(source.text.find("\0"), 0)
    span = source.span(start, min(max(end, start + 1), len(source.text)))
    return Diagnostic.error("syntax", getattr(error, "msg", str(error)), span)
