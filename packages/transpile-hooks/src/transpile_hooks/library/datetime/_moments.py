"""Times of day, alone and on a date."""

from __future__ import annotations

from operator import index
from typing import Any

from transpile_hooks import js

from .._calendar import EPOCH, format_time, local_moment, local_name, local_offset, parse_time
from .._shared import blank, class_of, groups_of, qualified, read_only, type_name
from ._dates import Formatted, date, on_day, read_date
from ._spans import (
    DAY,
    UTC,
    clock_text,
    offset_text,
    read_zone,
    span,
    timedelta,
    timezone,
    tzinfo,
)

_TIME = (
    r"^(\d\d)(?:(:?)(\d\d)(?:\2(\d\d)(?:[.,](\d+))?)?)?(Z|[-+]\d\d(?::?\d\d){0,2}(?:[.,]\d+)?)?$"
)


def _read_clock(text: str, whole: str) -> list[Any]:
    found = groups_of(_TIME, text)
    if found is None:
        raise ValueError(f"Invalid isoformat string: {whole!r}")
    hour, minute, second = int(found[1]), int(found[3] or "0"), int(found[4] or "0")
    micros = int(found[5][:6].ljust(6, "0")) if found[5] else 0
    return [hour, minute, second, micros, read_zone(found[6])]


def _checked(name: str, value: int, most: int) -> int:
    number = index(value)
    if not 0 <= number <= most:
        raise ValueError(f"{name} must be in 0..{most}")
    return number


_FIELDS = ["year", "month", "day", "hour", "minute", "second", "microsecond", "tzinfo", "fold"]
_field = read_only("datetime.datetime")


class _Clock(Formatted):
    """What `time` and `datetime` share. `_micros` counts from midnight."""

    _ordinal: int
    __slots__ = ("_fold", "_micros", "_zone")

    def _set(
        self, hour: int, minute: int, second: int, microsecond: int, zone: Any, fold: int
    ) -> Any:
        minutes = _checked("hour", hour, 23) * 60 + _checked("minute", minute, 59)
        seconds = minutes * 60 + _checked("second", second, 59)
        self._micros = seconds * 1000000 + _checked("microsecond", microsecond, 999999)
        if zone is not None and not isinstance(zone, tzinfo):
            rule = "tzinfo argument must be None or of a tzinfo subclass"
            raise TypeError(f"{rule}, not type '{type_name(zone)}'")
        if fold != 0 and fold != 1:
            raise ValueError("fold must be either 0 or 1")
        self._zone, self._fold = zone, fold
        return self

    @_field
    def hour(self) -> int:
        return self._micros // 3600000000

    @_field
    def minute(self) -> int:
        return self._micros // 60000000 % 60

    @_field
    def second(self) -> int:
        return self._micros // 1000000 % 60

    @_field
    def microsecond(self) -> int:
        return self._micros % 1000000

    @_field
    def tzinfo(self) -> Any:
        return self._zone

    @_field
    def fold(self) -> int:
        return self._fold

    def _clock(self) -> tuple[int, int, int]:
        return self.hour, self.minute, self.second

    def _fields(self) -> list[Any]:
        return [self.hour, self.minute, self.second, self.microsecond, self._zone, self._fold]

    def replace(self, *args: Any, **changes: Any) -> Any:
        fields = self._fields()
        names = _FIELDS if self._ordinal else _FIELDS[3:]
        if len(args) >= len(names):
            raise TypeError(f"replace() takes at most {len(names) - 1} positional arguments")
        for place, value in enumerate(args):
            fields[place] = value
        for name, value in changes.items():
            if name not in names:
                raise TypeError(f"'{name}' is an invalid keyword argument for replace()")
            fields[names.index(name)] = value
        fold = fields.pop()
        return class_of(self)(*fields, fold=fold) if fold else class_of(self)(*fields)

    def utcoffset(self) -> Any:
        return self._zone and self._zone.utcoffset(self if self._ordinal else None)

    def dst(self) -> Any:
        return self._zone and self._zone.dst(self if self._ordinal else None)

    def tzname(self) -> Any:
        return self._zone and self._zone.tzname(self if self._ordinal else None)

    def _extras(self) -> dict[str, str]:
        zone = offset_text(self.utcoffset()).replace(":", "")
        return {"f": str(self.microsecond).zfill(6), "z": zone, "Z": self.tzname() or ""}

    def _since(self, other: Any, verb: str) -> Any:
        """The microseconds from `other`. If only one has a zone: an error, or None for no verb."""
        gap = (self._ordinal - other._ordinal) * DAY + self._micros - other._micros
        if self._zone is other._zone:
            return gap
        mine, theirs = self.utcoffset(), other.utcoffset()
        if (mine is None) == (theirs is None):
            return gap if mine is None else gap - mine._micros + theirs._micros
        if verb:
            raise TypeError(
                f"can't {verb} offset-naive and offset-aware {'date' * bool(self._ordinal)}times"
            )
        return None

    def _compare(self, other: Any, is_equality: bool) -> Any:
        if isinstance(other, _Clock) and bool(self._ordinal) == bool(other._ordinal):
            return self._since(other, "" if is_equality else "compare")
        if self._ordinal and isinstance(other, date) and not is_equality:
            raise TypeError(f"can't compare {type_name(self)} to {type_name(other)}")
        return None

    def __hash__(self) -> int:
        offset = (self.replace(fold=0) if self._fold else self).utcoffset()
        return hash(
            (self._ordinal - EPOCH) * DAY + self._micros - (offset._micros if offset else 0)
        )

    def __reduce__(self) -> Any:
        return self.replace, ()

    def __repr__(self) -> str:
        *numbers, zone, fold = self._fields()
        unused = 0 if self.microsecond else 1 if self.second else 2
        named = (f", fold={fold}" if fold else "") + (f", tzinfo={zone!r}" if zone else "")
        return f"{type_name(self)}({repr(numbers[: len(numbers) - unused])[1:-1]}{named})"


@qualified
class time(_Clock):
    min: time
    max: time
    resolution: timedelta
    __module__ = "datetime"
    __slots__ = ()
    _ordinal = 0

    def __new__(
        cls,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        return blank(cls)._set(hour, minute, second, microsecond, tzinfo, fold)

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        return cls(*_read_clock(text.removeprefix("T"), text))

    def isoformat(self, timespec: str = "auto") -> str:
        return clock_text(self._micros, timespec) + offset_text(self.utcoffset())

    def strftime(self, format: str) -> str:
        return format_time(format, (1900, 1, 1, *self._clock()), self._extras)


time.min = time()
time.max = time(23, 59, 59, 999999)
time.resolution = span(1)


def _at(cls: Any, number: int, micros: int, zone: Any) -> Any:
    """The moment this many microseconds after the start of the day with this ordinal."""
    days = micros // DAY
    made = on_day(datetime, number + days)
    made._micros, made._zone, made._fold = micros - days * DAY, zone, 0
    if cls is datetime:
        return made
    return cls(made._year, made._month, made._day, *made._clock(), made.microsecond, zone)


@qualified
class datetime(_Clock, date):  # type: ignore[misc]  # CPython alone limits slots in two bases.
    __module__ = "datetime"
    __slots__ = ()
    _has_clock = True

    def __new__(
        cls,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
        tzinfo: Any = None,
        *,
        fold: int = 0,
    ) -> Any:
        return (
            blank(cls)
            ._set_day(year, month, day)
            ._set(hour, minute, second, microsecond, tzinfo, fold)
        )

    @classmethod
    def fromtimestamp(cls, timestamp: float, tz: Any = None) -> Any:
        micros = timedelta(0, timestamp)._micros
        if tz is not None:
            return tz.fromutc(_at(cls, EPOCH, micros, tz))
        moment = micros // 1000000
        offset = local_offset(moment)
        made = _at(cls, EPOCH, micros + offset * 1000000, None)
        made._fold = int(local_moment(moment + offset, 0) != moment)
        return made

    @classmethod
    def utcfromtimestamp(cls, timestamp: float) -> Any:
        return _at(cls, EPOCH, timedelta(0, timestamp)._micros, None)

    @classmethod
    def now(cls, tz: Any = None) -> Any:
        return cls.fromtimestamp(js("Date.now() / 1000"), tz)

    @classmethod
    def utcnow(cls) -> Any:
        return cls.utcfromtimestamp(js("Date.now() / 1000"))

    @classmethod
    def combine(cls, date: Any, time: Any, tzinfo: Any = ...) -> Any:
        made = _at(cls, date._ordinal, time._micros, time.tzinfo if tzinfo is ... else tzinfo)
        made._fold = time.fold
        return made

    @classmethod
    def fromisoformat(cls, text: str, /) -> Any:
        fields, rest = read_date(text)
        return cls(*fields, *(_read_clock(rest[1:], text) if rest else []))

    @classmethod
    def strptime(cls, string: str, format: str, /) -> Any:
        fields, zone = parse_time(string, format)
        return cls(*fields).replace(tzinfo=read_zone(zone)) if zone else cls(*fields)

    def _fields(self) -> list[Any]:
        return [self._year, self._month, self._day, *super()._fields()]

    def date(self) -> Any:
        return on_day(date, self._ordinal)

    def time(self) -> Any:
        return time(*self._clock(), self.microsecond, fold=self.fold)

    def timetz(self) -> Any:
        return self.time().replace(tzinfo=self._zone)

    def _since_epoch(self) -> int:
        wall, offset = (self._ordinal - EPOCH) * DAY + self._micros, self.utcoffset()
        if offset is None:
            return local_moment(wall // 1000000, self.fold) * 1000000 + self.microsecond
        return wall - offset._micros

    def timestamp(self) -> float:
        return self._since_epoch() / 1000000

    def astimezone(self, tz: Any = None) -> Any:
        micros = self._since_epoch()
        zone = tz or timezone(
            timedelta(0, local_offset(micros // 1000000)), local_name(micros // 1000000)
        )
        return (
            self if zone is self._zone else zone.fromutc(_at(class_of(self), EPOCH, micros, zone))
        )

    def utctimetuple(self) -> Any:
        fields = (self.astimezone(UTC) if self._zone else self).timetuple()
        return type(fields)((*fields[:8], 0))

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        text = f"{self._date_text()}{sep}{clock_text(self._micros, timespec)}"
        return text if self._zone is None else text + offset_text(self.utcoffset())

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, timedelta):
            return NotImplemented
        return _at(class_of(self), self._ordinal, self._micros + other._micros, self._zone)

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, timedelta):
            return _at(class_of(self), self._ordinal, self._micros - other._micros, self._zone)
        return (
            span(self._since(other, "subtract")) if isinstance(other, datetime) else NotImplemented
        )


datetime.min = datetime(1, 1, 1)
datetime.max = datetime(9999, 12, 31, 23, 59, 59, 999999)
datetime.resolution = span(1)
