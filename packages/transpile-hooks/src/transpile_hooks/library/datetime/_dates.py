"""Calendar dates."""

from __future__ import annotations

from collections import namedtuple
from operator import index
from time import localtime
from typing import Any

from transpile_hooks import js

from .._calendar import (
    civil,
    format_time,
    from_iso_week,
    iso_week,
    month_length,
    ordinal,
    struct_time,
)
from .._shared import Ordered, blank, class_of, groups_of, qualified, read_only, type_name
from ._spans import padded, pair, span, timedelta

_IsoDate = namedtuple("_IsoDate", "year week weekday")
_IsoDate.__name__ = _IsoDate.__qualname__ = "datetime.IsoCalendarDate"


def read_date(text: str) -> tuple[tuple[int, int, int], str]:
    """The date that starts an ISO 8601 text, and the rest."""
    if not isinstance(text, str):
        raise TypeError("fromisoformat: argument must be str")
    found = groups_of(r"^(\d{4})(-?)(?:(\d\d)\2(\d\d)|W(\d\d)(?:\2(\d))?)", text)
    if found is None:
        raise ValueError(f"Invalid isoformat string: {text!r}")
    whole, year, _, month, day, week, weekday = found
    if month:
        return (int(year), int(month), int(day)), text[len(whole) :]
    return civil(from_iso_week(int(year), int(week), int(weekday or "1"))), text[len(whole) :]


def on_day(cls: Any, number: int) -> Any:
    """An instance of `cls` on the day with this ordinal, made without its constructor."""
    if not 1 <= number <= 3652059:
        raise OverflowError("date value out of range")
    made = blank(cls)
    made._year, made._month, made._day = civil(number)
    made._ordinal = number
    return made


def _whole_days(span: timedelta) -> int:
    return span._micros // 86400000000


class Formatted(Ordered):
    strftime: Any
    isoformat: Any
    __slots__ = ()

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __str__(self) -> str:
        return self.isoformat()


@qualified
class date(Formatted):
    min: Any
    max: Any
    resolution: timedelta
    __module__ = "datetime"
    __slots__ = ("_day", "_month", "_ordinal", "_year")
    _has_clock = False

    def __new__(cls, year: int, month: int, day: int) -> Any:
        return blank(cls)._set_day(year, month, day)

    def _set_day(self, year: int, month: int, day: int) -> Any:
        year, month, day = index(year), index(month), index(day)
        if not 1 <= year <= 9999:
            raise ValueError(f"year {year} is out of range")
        if not 1 <= month <= 12:
            raise ValueError("month must be in 1..12")
        if day < 1 or (day > 28 and day > month_length(year, month)):
            raise ValueError("day is out of range for month")
        self._year, self._month, self._day = year, month, day
        self._ordinal = ordinal(year, month, day)
        return self

    @read_only("datetime.date")
    def year(self) -> int:
        return self._year

    @read_only("datetime.date")
    def month(self) -> int:
        return self._month

    @read_only("datetime.date")
    def day(self) -> int:
        return self._day

    @classmethod
    def today(cls) -> Any:
        return cls.fromtimestamp(js("Date.now() / 1000"))

    @classmethod
    def fromtimestamp(cls, timestamp: float, /) -> Any:
        return cls(*localtime(timestamp)[:3])

    @classmethod
    def fromordinal(cls, ordinal: int, /) -> Any:
        if ordinal < 1:
            raise ValueError("ordinal must be >= 1")
        return cls(*civil(ordinal))

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        fields, rest = read_date(text)
        if rest:
            raise ValueError(f"Invalid isoformat string: {text!r}")
        return cls(*fields)

    @classmethod
    def fromisocalendar(cls, year: int, week: int, day: int) -> Any:
        if iso_week(from_iso_week(year, week, 1))[0] != year:
            raise ValueError(f"Invalid week: {week}")
        if not 1 <= day <= 7:
            raise ValueError(f"Invalid day: {day} (range is [1, 7])")
        return cls(*civil(from_iso_week(year, week, day)))

    def _clock(self) -> tuple[int, int, int]:
        return 0, 0, 0

    def toordinal(self) -> int:
        return self._ordinal

    def weekday(self) -> int:
        return (self._ordinal - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def isocalendar(self) -> Any:
        return _IsoDate(*iso_week(self._ordinal))

    def timetuple(self) -> Any:
        passed = self._ordinal - ordinal(self._year, 1, 0)
        return struct_time(
            (self._year, self._month, self._day, *self._clock(), self.weekday(), passed, -1)
        )

    def replace(self, year: Any = ..., month: Any = ..., day: Any = ...) -> Any:
        return class_of(self)(
            self._year if year is ... else year,
            self._month if month is ... else month,
            self._day if day is ... else day,
        )

    def isoformat(self) -> str:
        return self._date_text()

    def _date_text(self) -> str:
        return f"{padded(self._year, 4)}-{pair(self._month)}-{pair(self._day)}"

    def _extras(self) -> dict[str, str]:
        return {"f": "000000", "z": "", "Z": ""}

    def strftime(self, format: str) -> str:
        return format_time(
            format, (self._year, self._month, self._day, *self._clock()), self._extras
        )

    def ctime(self) -> str:
        return self.strftime("%c")

    def _moved(self, days: int) -> Any:
        cls, made = class_of(self), on_day(date, self._ordinal + days)
        return made if cls is date else cls(made._year, made._month, made._day)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return self._moved(_whole_days(other))

    def __radd__(self, other: Any) -> Any:
        return self.__add__(other)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return self._moved(-_whole_days(other))
        if not isinstance(other, date) or other._has_clock:
            return NotImplemented
        return span((self._ordinal - other._ordinal) * 86400000000)

    def _compare(self, other: Any, is_equality: bool) -> Any:
        return (
            self._ordinal - other._ordinal
            if isinstance(other, date) and not other._has_clock
            else None
        )

    def __hash__(self) -> int:
        return self._ordinal

    def __reduce__(self) -> Any:
        return class_of(self), (self._year, self._month, self._day)

    def __repr__(self) -> str:
        return f"{type_name(self)}({self._year}, {self._month}, {self._day})"


date.min = date(1, 1, 1)
date.max = date(9999, 12, 31)
date.resolution = span(86400000000)
