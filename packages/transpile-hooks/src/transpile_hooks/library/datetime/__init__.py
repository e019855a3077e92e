"""Dates, times and the spans between them."""

from ._dates import date
from ._moments import datetime, time
from ._spans import UTC, timedelta, timezone, tzinfo

MINYEAR = 1
MAXYEAR = 9999
__all__ = [
    "MAXYEAR",
    "MINYEAR",
    "UTC",
    "date",
    "datetime",
    "time",
    "timedelta",
    "timezone",
    "tzinfo",
]
