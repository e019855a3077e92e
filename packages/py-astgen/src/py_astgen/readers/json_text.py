"""JSON text to plain values, however deep, without losing a repeated key or a long integer."""

from __future__ import annotations

import json
import json.scanner
from decimal import Decimal
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.source import Source, Span
from py_astgen.errors import TreeError, brief
from py_astgen.readers.reader import MAX_FRAMES

MAX_DIGITS = 100_000
"""Reading decimal digits takes quadratic time."""


def decimal_integer(digits: str) -> int:
    if len(digits) > MAX_DIGITS:
        reason = f"an integer may have {MAX_DIGITS:,} decimal digits"
        raise TreeError("too-large", reason, help='write it as a string: "0x..."', root="$")
    return int(Decimal(digits))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        key = next(key for key, _ in pairs if result.pop(key, pairs) is pairs)
        raise TreeError("bad-json", f"an object has the key {brief(key)} twice", root="$")
    return result


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def load(source: Source) -> Any:
    try:
        try:
            return _DECODER.decode(source.text)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError):
            return _load_outsized(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, min(error.pos + 1, len(source.text)))
        raise TreeError("bad-json", f"this is not JSON: {error.msg}", (), span, root="$") from None


def _load_outsized(text: str) -> Any:
    """The scanner written in C has a small stack; the one in Python needs none."""
    decoder: Any = json.JSONDecoder(object_pairs_hook=_object, parse_int=decimal_integer)
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        with deep_recursion(MAX_FRAMES):
            return decoder.decode(text)
    except RecursionError:
        raise TreeError("too-deep", "the JSON is nested too deeply", root="$") from None
