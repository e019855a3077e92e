"""JSON text to plain values, however deep, and from a path through those back to the text."""

from __future__ import annotations

import json
import json.scanner
import re
from collections.abc import Sequence
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.source import Source, Span
from py_astgen.errors import Step, TreeError, brief
from py_astgen.readers.reader import MAX_FRAMES

MAX_DIGITS = 100_000
"""Reading decimal digits takes quadratic time."""

_DIGITS_ALWAYS_READ = 640
"""The lowest limit that a program can set for `int`."""

_TOKEN = r'"(?:[^"\\]++|\\.)*+"|[][{}]|[^][{}",:\s]+'
_OPENERS, _CLOSERS = ("[", "{"), ("]", "}")


class _Refused(Exception):
    """The decoder's hooks are not told where they are, so `_first_fault` searches for it."""


def decimal_integer(digits: str) -> int:
    if len(digits) <= _DIGITS_ALWAYS_READ:
        return int(digits)
    from decimal import Decimal

    return int(Decimal(digits))


def _whole_number(digits: str) -> int | float:
    if len(digits) > MAX_DIGITS:
        raise _Refused
    # No library writes an integer so, but some write the float that way.
    return -0.0 if digits == "-0" else decimal_integer(digits)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) != len(pairs):
        raise _Refused
    return result


def _decoder() -> Any:
    return json.JSONDecoder(object_pairs_hook=_object, parse_int=_whole_number)


_DECODER = _decoder()


def load(source: Source) -> Any:
    try:
        try:
            return _DECODER.decode(source.text)
        except RecursionError:
            # The scanner written in C has a small stack; the one in Python needs none.
            decoder = _decoder()
            decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
            with deep_recursion(MAX_FRAMES):
                return decoder.decode(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, min(error.pos + 1, len(source.text)))
        raise TreeError("bad-json", f"this is not JSON: {error.msg}", (), span, root="$") from None
    except RecursionError:
        reason = "the JSON is nested too deeply"
        raise TreeError("too-deep", reason, (), source.span(0, 1), root="$") from None
    except _Refused:
        raise _first_fault(source) from None


def _first_fault(source: Source) -> TreeError:
    """The first key that an object repeats, or integer that is too long."""
    steps: list[Step] = []
    keys: list[set[str] | None] = []
    is_key = False
    for token in re.finditer(_TOKEN, source.text):
        text, span = token[0], source.span(*token.span())
        if text in _CLOSERS:
            del steps[-1], keys[-1]
        elif is_key and (seen := keys[-1]) is not None:
            steps[-1] = key = json.loads(text)
            if key in seen:
                reason = f"an object has the key {brief(key)} twice"
                return TreeError("bad-json", reason, steps[:-1], span, root="$")
            seen.add(key)
            is_key = False
            continue
        else:
            if steps and isinstance(steps[-1], int):
                steps[-1] += 1
            if text in _OPENERS:
                steps.append(-1 if text == "[" else "")
                keys.append(None if text == "[" else set())
            elif len(text) > MAX_DIGITS and text.lstrip("-").isdigit():
                reason = f"an integer may have {MAX_DIGITS:,} decimal digits"
                hint = 'write it as a string: "0x..."'
                return TreeError("too-large", reason, steps, span, hint, "$")
        is_key = bool(keys) and keys[-1] is not None
    raise AssertionError("the decoder refused nothing")


def span_at(source: Source, steps: Sequence[Step]) -> Span:
    """Where the value at the end of `steps` stands, or else the last one that they reach."""
    tokens = re.finditer(_TOKEN, source.text)

    def skip(token: re.Match[str]) -> re.Match[str]:
        """From the first token of a value to its last."""
        depth = 0
        while depth := depth + (token[0] in _OPENERS) - (token[0] in _CLOSERS):
            token = next(tokens)
        return token

    value = next(tokens)
    for step in steps:
        if value[0] not in _OPENERS:
            break
        index = 0
        while (member := next(tokens))[0] not in _CLOSERS:
            label, member = (
                (json.loads(member[0]), next(tokens)) if value[0] == "{" else (index, member)
            )
            if label == step:
                break
            skip(member)
            index += 1
        else:
            return source.span(value.start(), member.end())
        value = member
    return source.span(value.start(), skip(value).end())
