"""Facts about months and weeks. A week starts on Monday."""

from __future__ import annotations

from typing import Any

from ._calendar import DAYS, EPOCH, MONTHS, month_length, ordinal

MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)
day_name = list(DAYS)
day_abbr = [name[:3] for name in DAYS]
month_name = ["", *MONTHS]
month_abbr = [name[:3] for name in month_name]


class IllegalMonthError(ValueError):
    """A month outside 1 to 12."""


def isleap(year: int) -> bool:
    return month_length(year, 2) == 29


def leapdays(y1: int, y2: int) -> int:
    return ordinal(y2, 1, 1) - ordinal(y1, 1, 1) - 365 * (y2 - y1)


def weekday(year: int, month: int, day: int) -> int:
    if not 1 <= month <= 12:
        raise ValueError("month must be in 1..12")
    if not 1 <= day <= month_length(year, month):
        raise ValueError("day is out of range for month")
    return (ordinal(year, month, day) - 1) % 7


def monthrange(year: int, month: int) -> tuple[int, int]:
    if not 1 <= month <= 12:
        raise IllegalMonthError(f"bad month number {month!r}; must be 1-12")
    return weekday(year, month, 1), month_length(year, month)


def monthcalendar(year: int, month: int) -> list[list[int]]:
    first, length = monthrange(year, month)
    return [
        [day if 1 <= day <= length else 0 for day in range(monday, monday + 7)]
        for monday in range(1 - first, length + 1, 7)
    ]


def timegm(tuple: Any) -> int:
    days = ordinal(tuple[0], tuple[1], tuple[2]) - EPOCH
    return ((days * 24 + tuple[3]) * 60 + tuple[4]) * 60 + tuple[5]
