"""The values of number, character and string literals."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from caml_llvm.syntax.ast import Constant, ConstantKind
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Span

_SUFFIXES: dict[str, ConstantKind] = {"l": "int32", "L": "int64", "n": "nativeint"}
_BITS = {"int": 63, "int32": 32, "int64": 64, "nativeint": 64}
_BASES = {"0x": 16, "0o": 8, "0b": 2}
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|\d+)([lLn]?)")
_FLOAT = re.compile(r"\d+\.?\d*([eE][-+]?\d+)?|0[xX][0-9a-fA-F]+\.?[0-9a-fA-F]*([pP][-+]?\d+)?")
_ESCAPE = re.compile(
    r"""(\\(?:[\\'"ntbr ]|\d\d\d|x[0-9a-fA-F]{2}|o[0-7]{3}|u\{[0-9a-fA-F]+\}|\r*\n[ \t]*))""",
    re.ASCII,
)
_NAMED_ESCAPES = {"n": b"\n", "t": b"\t", "b": b"\b", "r": b"\r", "\n": b"", "\r": b""}


def invalid(code: str, message: str, span: Span) -> DiagnosticError:
    return DiagnosticError(Diagnostic.error(code, message, span))


def wrap(value: int, kind: str) -> int:
    half = 1 << _BITS[kind] - 1
    return (value + half) % (2 * half) - half


def number(text: str, span: Span) -> Constant:
    plain = text.replace("_", "")
    if match := _INTEGER.fullmatch(plain):
        kind = _SUFFIXES.get(match[2], "int")
        base = _BASES.get(plain[:2].lower(), 10)
        digits = (match[1] if base == 10 else match[1][2:]).lstrip("0") or "0"
        # A decimal may be one too large, so that the smallest integer can be written.
        largest = 1 << _BITS[kind] - 1 if base == 10 else (1 << _BITS[kind]) - 1
        if len(digits) > 64 or int(digits, base) > largest:
            raise invalid("integer-out-of-range", f"this number does not fit in `{kind}`", span)
        return Constant(kind, wrap(int(digits, base), kind), span=span)
    if not _FLOAT.fullmatch(plain):
        raise invalid("invalid-literal", f"`{text}` is not a valid number", span)
    try:
        value = float.fromhex(plain) if plain[:2].lower() == "0x" else float(plain)
    except OverflowError:
        value = math.inf
    return Constant("float", value, span=span)


def character(text: str, span: Span) -> Constant:
    value = _unescape(text[1:-1], span)
    if len(value) != 1:
        message = f"{text} takes {len(value)} bytes, and a `char` holds one; use a string"
        raise invalid("invalid-literal", message, span)
    return Constant("char", value[0], span=span)


def string(text: str, span: Span) -> Constant:
    return Constant("string", _unescape(text[1:-1], span), span=span)


def verbatim(text: str, span: Span) -> Constant:
    return Constant("string", _encode(text), span=span)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _unescape(body: str, literal: Span) -> bytes:
    """A backslash that starts no escape stands for itself."""
    pieces = _ESCAPE.split(body)
    try:
        return b"".join([_escaped(p) if i % 2 else _encode(p) for i, p in enumerate(pieces)])
    except _BadEscape as bad:
        escape, problem = bad.args
        start = literal.start + 1 + len("".join(pieces[: 2 * pieces[1::2].index(escape) + 1]))
        span = Span(literal.source, start, start + len(escape))
        raise invalid("invalid-escape", f"`{escape}` {problem}", span) from None


class _BadEscape(Exception):
    pass


@lru_cache(maxsize=1024)
def _escaped(escape: str) -> bytes:
    """Cached, since the tables that ocamllex and ocamlyacc write are all escapes."""
    letter = escape[1]
    if letter == "u":
        code = int(escape[3:-1], 16)
        if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF or len(escape) > 10:
            raise _BadEscape(escape, "is not a Unicode scalar value")
        return chr(code).encode()
    if letter.isalnum() and len(escape) > 2:
        code = int(escape[1:]) if letter.isdigit() else int("0" + escape[1:], 0)
        if code > 255:
            raise _BadEscape(escape, "is above 255, the largest byte")
        return bytes([code])
    return _NAMED_ESCAPES.get(letter, letter.encode())
