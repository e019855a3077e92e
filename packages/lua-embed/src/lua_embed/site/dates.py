"""Dates in `strftime` formats, in UTC and in English, the same on every system."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache

_DIRECTIVE = re.compile(r"%([-_0^]|:{1,3})?(.?)", re.DOTALL)
_COMPOUND = {"F": "%Y-%m-%d", "T": "%H:%M:%S", "R": "%H:%M", "D": "%m/%d/%y", "r": "%I:%M:%S %p"}
_COMPOUND |= {"h": "%b", "n": "\n", "t": "\t", "c": "%a %b %e %H:%M:%S %Y"}
_COMPOUND |= {"x": "%m/%d/%y", "X": "%H:%M:%S"}
_SPACE_PADDED = {"e": "d", "k": "H", "l": "I"}
_PORTABLE = "aAbBdGHIjmMpSuUVwWyYzZ%"


@lru_cache(maxsize=256)
def _expand(format: str) -> str:
    format = _DIRECTIVE.sub(lambda found: _COMPOUND.get(found[2], found[0]), format)
    for found in _DIRECTIVE.finditer(format):
        if found[2] not in {*_PORTABLE, *_SPACE_PADDED, "s", "P", "C"}:
            raise ValueError(f"the date format `{format}` has the unknown directive `{found[0]}`")
    return format


@lru_cache(maxsize=256)
def input_format(format: str) -> str:
    """The format for `strptime`, which has no flags."""
    same = _SPACE_PADDED | {"P": "p"}
    return _DIRECTIVE.sub(lambda found: "%" + same.get(found[2], found[2]), _expand(format))


@lru_cache(maxsize=2**15)
def parse_date(text: str, formats: tuple[str, ...]) -> datetime | None:
    for format in map(input_format, formats):
        with suppress(ValueError, OverflowError, OSError, re.error):
            if format == "%s":
                return datetime.fromtimestamp(int(text), UTC)
            year = "" if re.search("%[YyG]", format) else "1972 "  # Python insists on one.
            date = datetime.strptime(year + text.strip(), "%Y " * bool(year) + format)
            return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def format_date(date: datetime, format: str) -> str:
    def directive(found: re.Match[str]) -> str:
        flag, letter = found[1] or "", found[2]
        if letter in _SPACE_PADDED:
            flag, letter = flag or "_", _SPACE_PADDED[letter]
        special = {
            "s": str(int(date.timestamp())),
            "P": "am" if date.hour < 12 else "pm",
            "C": f"{date.year // 100:02}",
            "z": {":": "+00:00", "::": "+00:00:00", ":::": "+00"}.get(flag, "+0000"),
        }
        text = special.get(letter) or date.strftime("%" + letter)
        if flag in ("-", "_") and text.isdigit():
            return str(int(text)).rjust(len(text) * (flag == "_"))
        return text.upper() if flag == "^" else text

    return _DIRECTIVE.sub(directive, _expand(format))
