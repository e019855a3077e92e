"""The proleptic Gregorian calendar, the local zone, and the codes of `strftime`."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
EPOCH = 719163
"""The ordinal of 1970-01-01."""
COMPOUNDS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "x": "%m/%d/%y",
    "D": "%m/%d/%y",
    "X": "%H:%M:%S",
    "T": "%H:%M:%S",
    "F": "%Y-%m-%d",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "h": "%b",
}


def ordinal(year: int, month: int, day: int) -> int:
    return js("$ordinalOf(Number($0), Number($1), Number($2))", year, month, day)


def civil(number: int) -> tuple[int, int, int]:
    return js("$civilOf(Number($0))", number)


def month_length(year: int, month: int) -> int:
    return ordinal(year, month + 1, 1) - ordinal(year, month, 1)


def iso_week(number: int) -> tuple[int, int, int]:
    """A week belongs to the year that its Thursday is in."""
    weekday = (number - 1) % 7
    year = civil(number - weekday + 3)[0]
    return year, (number - weekday + 3 - ordinal(year, 1, 1)) // 7 + 1, weekday + 1


def from_iso_week(year: int, week: int, day: int) -> int:
    fourth = ordinal(year, 1, 4)
    return fourth - (fourth - 1) % 7 + 7 * (week - 1) + day - 1


def local_offset(moment: int) -> int:
    """Seconds east of UTC, at this many seconds after the epoch."""
    return js("0 - Math.round(new Date($0 * 1000).getTimezoneOffset() * 60)", moment)


def local_name(moment: int) -> str:
    return js(
        'new Date($0 * 1000).toLocaleString("en", { timeZoneName: "short" }).split(" ").pop()',
        moment,
    )


def local_moment(wall: int, fold: int) -> int:
    """When the local clock shows `wall`. In a repeated or skipped hour, `fold` chooses."""
    offsets = [local_offset(wall - 86400), local_offset(wall + 86400)]
    fitting = [offset for offset in offsets if local_offset(wall - offset) == offset] or offsets
    return wall - fitting[-fold]


def _days_passed(fields: Any) -> int:
    return _day_number(fields) - ordinal(fields[0], 1, 1)


def _seconds_passed(fields: Any) -> int:
    return (fields[3] * 60 + fields[4]) * 60 + fields[5]


def _day_number(fields: Any) -> int:
    return ordinal(fields[0], fields[1], fields[2])


def _weekday(fields: Any) -> int:
    return (_day_number(fields) - 1) % 7


_CODES: dict[str, Any] = {
    "a": lambda t: DAYS[_weekday(t)][:3],
    "A": lambda t: DAYS[_weekday(t)],
    "b": lambda t: MONTHS[t[1] - 1][:3],
    "B": lambda t: MONTHS[t[1] - 1],
    "p": lambda t: "AM" if t[3] < 12 else "PM",
    "P": lambda t: "am" if t[3] < 12 else "pm",
    "s": lambda t: str(local_moment((_day_number(t) - EPOCH) * 86400 + _seconds_passed(t), 0)),
    "n": lambda t: "\n",
    "t": lambda t: "\t",
    "%": lambda t: "%",
    "Y": lambda t: t[0],
    "y": lambda t: t[0] % 100,
    "C": lambda t: t[0] // 100,
    "m": lambda t: t[1],
    "d": lambda t: t[2],
    "e": lambda t: t[2],
    "H": lambda t: t[3],
    "k": lambda t: t[3],
    "I": lambda t: (t[3] + 11) % 12 + 1,
    "l": lambda t: (t[3] + 11) % 12 + 1,
    "M": lambda t: t[4],
    "S": lambda t: t[5],
    "w": lambda t: (_weekday(t) + 1) % 7,
    "u": lambda t: _weekday(t) + 1,
    "j": lambda t: _days_passed(t) + 1,
    "G": lambda t: iso_week(_day_number(t))[0],
    "V": lambda t: iso_week(_day_number(t))[1],
    "U": lambda t: (_days_passed(t) + 7 - (_weekday(t) + 1) % 7) // 7,
    "W": lambda t: (_days_passed(t) + 7 - _weekday(t)) // 7,
}


def format_time(text: str, fields: Any, extras: Any) -> str:
    """`fields` start with the year and end with the second. `extras()` has `f`, `z` and `Z`."""

    def field(whole: str, flag: str, code: str) -> str:
        if code in COMPOUNDS:
            return format_time(COMPOUNDS[code], fields, extras)
        value = _CODES[code](fields) if code in _CODES else extras().get(code, whole)
        if isinstance(value, str):
            return value
        size = 1 if flag == "-" or code in "YGwu" else 3 if code == "j" else 2
        return str(value).rjust(size, " " if flag == "_" or code in "ekl" else "0")

    return js(
        "$0.replace(/%([-_]?)(.)/g, (whole, flag, code) => $1(whole, flag, code))", text, field
    )


_DIGITS = {
    "Y": (4, 9999),
    "G": (4, 9999),
    "y": (2, 99),
    "m": (2, 12),
    "d": (2, 31),
    "H": (2, 23),
    "I": (2, 12),
    "M": (2, 59),
    "S": (2, 61),
    "j": (3, 366),
    "U": (2, 53),
    "W": (2, 53),
    "V": (2, 53),
    "w": (1, 6),
    "u": (1, 7),
}


def _field_pattern(code: str) -> str:
    if code in _DIGITS:
        size, most = _DIGITS[code]
        if size == 4 or code == "y":
            return f"\\d{{{size}}}"
        numbers = range(most, 0 if code in "mdIjVu" else -1, -1)
        return "|".join(
            [str(n).zfill(width) for width in range(size, 0, -1) for n in numbers if n < 10**width]
        )
    if code in "aAbB":
        return "|".join(
            [name[: 3 if code.islower() else 9] for name in (DAYS if code in "aA" else MONTHS)]
        )
    return {
        "f": "\\d{1,6}",
        "p": "AM|PM",
        "Z": "UTC|GMT",
        "z": "Z|[-+]\\d\\d:?[0-5]\\d(?::?[0-5]\\d)?",
        "%": "%",
    }.get(code, "")


_layouts: dict[str, tuple[Any, list[str]]] = {}


def _layout(text: str) -> tuple[Any, list[str]]:
    source, codes = "", []
    for code in "cxX":
        text = text.replace("%" + code, COMPOUNDS[code].replace("%e", "%d"))
    for token in js(r"$0.match(/%.?|\s+|./gsu) ?? []", text):
        if token[0] != "%":
            source += "\\s+" if token.isspace() else f"\\u{{{hex(ord(token))[2:]}}}"
        elif token[1:] and _field_pattern(token[1]):
            source += f"({_field_pattern(token[1])})"
            codes.append(token[1])
        else:
            raise ValueError(f"'{token[1:]}' is a bad directive in format '{text}'")
    return js('new RegExp("^" + $0, "iu")', source), codes


def parse_time(text: str, layout: str) -> tuple[list[int], str | None]:
    """The fields from year to microsecond, and the text of the offset."""
    if layout not in _layouts:
        _layouts[layout] = _layout(layout)
    pattern, codes = _layouts[layout]
    found = js("$0.exec($1)", pattern, text)
    if found is None:
        raise ValueError(f"time data {text!r} does not match format {layout!r}")
    if found[0] != text:
        raise ValueError(f"unconverted data remains: {text[len(found[0]) :]}")
    said = {code: found[place + 1] for place, code in enumerate(codes)}
    got = {code: int(value) for code, value in said.items() if code in _DIGITS}
    for code in said:
        if code in "aAbB":
            names = [name[:3] for name in (DAYS if code in "aA" else MONTHS)]
            got["u" if code in "aA" else "m"] = names.index(said[code][:3].title()) + 1
    year = got.get("Y", 1900 if "y" not in got else (got["y"] + 31) % 100 + 1969)
    hour = (
        got["I"] % 12 + 12 * (said.get("p", "").upper() == "PM") if "I" in got else got.get("H", 0)
    )
    day = year, got.get("m", 1), got.get("d", 1)
    weekday, first = got.get("u", got.get("w")), ordinal(year, 1, 1)
    if "j" in got:
        day = civil(first + got["j"] - 1)
    elif weekday is not None and "G" in got and "V" in got:
        day = civil(from_iso_week(got["G"], got["V"], weekday or 7))
    elif weekday is not None and ("U" in got or "W" in got):
        start = 0 if "U" in got else 1
        week = got.get("U", got.get("W", 0))
        day = civil(first + (start - first) % 7 + 7 * (week - 1) + (weekday - start) % 7)
    micro = int(said.get("f", "").ljust(6, "0"))
    return [*day, hour, got.get("M", 0), min(got.get("S", 0), 59), micro], said.get("z")


class struct_time(tuple[Any, ...]):
    __module__ = "time"
    tm_zone = tm_gmtoff = None

    def __getattr__(self, name: str) -> int:
        if name not in _TIME_FIELDS:
            raise AttributeError(f"'time.struct_time' object has no attribute '{name}'")
        return self[_TIME_FIELDS.index(name)]

    def __repr__(self) -> str:
        fields = [f"{name}={self[at]}" for at, name in enumerate(_TIME_FIELDS)]
        return f"time.struct_time({', '.join(fields)})"


_TIME_FIELDS = (
    "tm_year",
    "tm_mon",
    "tm_mday",
    "tm_hour",
    "tm_min",
    "tm_sec",
    "tm_wday",
    "tm_yday",
    "tm_isdst",
)
