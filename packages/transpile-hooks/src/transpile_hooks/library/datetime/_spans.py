"""Spans of time, and zones."""

from __future__ import annotations

from typing import Any

from transpile_hooks import emit, js

from .._shared import Ordered, blank, divide_to_even, qualified, read_only, type_name

DAY = 86400000000
"""In microseconds, the unit of every count here."""
_UNITS = [1, 1000, 1000000, 60000000, 3600000000, DAY, 7 * DAY]


@emit('("" + $0).padStart($1, "0")')
def padded(number: int, width: int) -> str: ...


_PAIRS = [padded(number, 2) for number in range(60)]


def pair(number: int) -> str:
    return _PAIRS[number]


@emit("$truncate($0)")
def _truncated(number: float) -> int: ...


def span(micros: int, cls: Any = None) -> Any:
    if js('typeof $0 === "bigint"', micros) and abs(micros // DAY) > 999999999:
        raise OverflowError(f"days={micros // DAY}; must have magnitude <= 999999999")
    made = blank(timedelta if cls is None else cls)
    made._micros = micros
    return made


@qualified
class timedelta(Ordered):
    min: timedelta
    max: timedelta
    resolution: timedelta
    _micros: int
    __module__ = "datetime"
    __slots__ = ("_micros",)

    def __new__(
        cls,
        days: Any = 0,
        seconds: Any = 0,
        microseconds: Any = 0,
        milliseconds: Any = 0,
        minutes: Any = 0,
        hours: Any = 0,
        weeks: Any = 0,
    ) -> Any:
        total = js("$wholeSeconds($0, $1, $2, $3, $4)", weeks, days, hours, minutes, seconds)
        if total is not None and js("$isInt($0) && $isInt($1)", milliseconds, microseconds):
            return span(total * 1000000 + milliseconds * 1000 + microseconds, cls)
        parts = [microseconds, milliseconds, seconds, minutes, hours, days, weeks]
        whole, rest = 0, 0.0
        for part, unit in zip(parts, _UNITS):  # noqa: B905
            if isinstance(part, int):
                whole += part * unit
            elif isinstance(part, float):
                units = _truncated(part)
                fraction = (part - units) * unit
                whole += units * unit + _truncated(fraction)
                rest += fraction - _truncated(fraction)
            else:
                raise TypeError(f"unsupported type for timedelta component: {type(part).__name__}")
        return span(whole - whole % 2 + round(whole % 2 + rest) if rest else whole, cls)

    @read_only("")
    def days(self) -> int:
        return self._micros // DAY

    @read_only("")
    def seconds(self) -> int:
        return self._micros % DAY // 1000000

    @read_only("")
    def microseconds(self) -> int:
        return self._micros % 1000000

    def total_seconds(self) -> float:
        return self._micros / 1000000

    def __add__(self, other: Any) -> Any:
        return (
            span(self._micros + other._micros) if isinstance(other, timedelta) else NotImplemented
        )

    def __sub__(self, other: Any) -> Any:
        return (
            span(self._micros - other._micros) if isinstance(other, timedelta) else NotImplemented
        )

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, int):
            return span(self._micros * other)
        if not isinstance(other, float):
            return NotImplemented
        top, bottom = other.as_integer_ratio()
        return span(divide_to_even(self._micros * top, bottom))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._micros / other._micros
        if not isinstance(other, (int, float)):
            return NotImplemented
        top, bottom = other.as_integer_ratio()
        return span(divide_to_even(self._micros * (-bottom if top < 0 else bottom), abs(top)))

    def __floordiv__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._micros // other._micros
        return span(self._micros // other) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Any) -> Any:
        return (
            span(self._micros % other._micros) if isinstance(other, timedelta) else NotImplemented
        )

    def __divmod__(self, other: Any) -> Any:
        return (self // other, self % other) if isinstance(other, timedelta) else NotImplemented

    def __neg__(self) -> timedelta:
        return span(-self._micros)

    def __pos__(self) -> timedelta:
        return self

    def __abs__(self) -> timedelta:
        return span(abs(self._micros))

    def __bool__(self) -> bool:
        return self._micros != 0

    def _compare(self, other: Any, is_equality: bool) -> Any:
        return self._micros - other._micros if isinstance(other, timedelta) else None

    def __hash__(self) -> int:
        return hash((self.days, self.seconds, self.microseconds))

    def __str__(self) -> str:
        days = f"{self.days} day{'' if abs(self.days) == 1 else 's'}, " if self.days else ""
        return days + clock_text(self._micros % DAY, "auto").removeprefix("0")

    def __repr__(self) -> str:
        parts = {"days": self.days, "seconds": self.seconds, "microseconds": self.microseconds}
        return f"{type_name(self)}({', '.join([f'{k}={v}' for k, v in parts.items() if v]) or 0})"


timedelta.min = span(-999999999 * DAY)
timedelta.max = span(1000000000 * DAY - 1)
timedelta.resolution = span(1)


_TEXT_SIZES = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}


def clock_text(micros: int, timespec: str) -> str:
    seconds, fraction = micros // 1000000, micros % 1000000
    text = f"{pair(seconds // 3600)}:{pair(seconds // 60 % 60)}:{pair(seconds % 60)}"
    if timespec == "auto":
        return f"{text}.{padded(fraction, 6)}" if fraction else text
    if timespec not in _TEXT_SIZES:
        raise ValueError("Unknown timespec value")
    return f"{text}.{padded(fraction, 6)}"[: _TEXT_SIZES[timespec]]


def offset_text(offset: timedelta | None) -> str:
    if offset is None:
        return ""
    size = abs(offset._micros)
    return ("-" if offset.days < 0 else "+") + clock_text(
        size, "auto" if size % 60000000 else "minutes"
    )


class tzinfo:
    __module__ = "datetime"

    def utcoffset(self, dt: Any) -> Any:
        raise NotImplementedError(
            "a tzinfo subclass must implement utcoffset(), dst() and tzname()"
        )

    dst = tzname = utcoffset

    def fromutc(self, dt: Any) -> Any:
        standard = dt + (dt.utcoffset() - dt.dst())
        return standard + standard.dst()


@qualified
class timezone(tzinfo):
    __module__ = "datetime"

    utc: timezone
    min: timezone
    max: timezone
    _offset: timedelta
    _name: str | None

    def __new__(cls, offset: timedelta, name: str | None = None) -> Any:
        if not isinstance(offset, timedelta):
            raise TypeError(
                f"timezone() argument 1 must be datetime.timedelta, not {type_name(offset)}"
            )
        if not offset and name is None and hasattr(cls, "utc"):
            return cls.utc
        if abs(offset._micros) >= DAY:
            bounds = "strictly between -timedelta(hours=24) and timedelta(hours=24)"
            raise ValueError(f"offset must be a timedelta {bounds}, not {offset!r}.")
        made = blank(cls)
        made._offset, made._name = offset, name
        return made

    def utcoffset(self, dt: Any) -> timedelta:
        return self._offset

    def dst(self, dt: Any) -> None:
        return None

    def tzname(self, dt: Any) -> str:
        return str(self)

    def fromutc(self, dt: Any) -> Any:
        return dt + self._offset

    def __eq__(self, other: object) -> Any:
        return self._offset == other._offset if isinstance(other, timezone) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._offset)

    def __reduce__(self) -> str:
        return "timezone"

    def __str__(self) -> str:
        return "UTC" + offset_text(self._offset or None) if self._name is None else self._name

    def __repr__(self) -> str:
        if self._name is not None:
            return f"datetime.timezone({self._offset!r}, {self._name!r})"
        return f"datetime.timezone({self._offset!r})" if self._offset else "datetime.timezone.utc"


timezone.utc = timezone(span(0))
timezone.min = timezone(span(60000000 - DAY))
timezone.max = timezone(span(DAY - 60000000))
UTC = timezone.utc


def read_zone(text: str | None) -> timezone | None:
    """A zone from `Z`, `+01`, `-0130`, `+01:30:15` and the like."""
    if not text:
        return None
    digits = text[1:].replace(":", "").ljust(6, "0")
    seconds = int(digits[:2]) * 3600 + int(digits[2:4]) * 60 + int(digits[4:6])
    micros = seconds * 1000000 + int(digits[7:13].ljust(6, "0"))
    return timezone(span(-micros if text[0] == "-" else micros))
