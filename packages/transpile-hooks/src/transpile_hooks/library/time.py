"""Clocks, sleeping, and broken-down time."""

from __future__ import annotations

from typing import Any

from transpile_hooks import emit, js

from ._calendar import (
    EPOCH,
    civil,
    format_time,
    local_moment,
    local_name,
    local_offset,
    ordinal,
    parse_time,
)
from ._calendar import struct_time as struct_time


@emit("Date.now() / 1000")
def time() -> float: ...


@emit("performance.now() / 1000")
def monotonic() -> float: ...


@emit("(globalThis.process?.cpuUsage().user ?? performance.now() * 1000) / 1e6")
def process_time() -> float: ...


def time_ns() -> int:
    return js("Date.now()") * 1000000


def monotonic_ns() -> int:
    return int(monotonic() * 1e9)


def process_time_ns() -> int:
    return int(process_time() * 1e9)


perf_counter = monotonic
perf_counter_ns = monotonic_ns


def sleep(seconds: float, /) -> None:
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    end = monotonic() + seconds
    js("$flush()")
    # A page's thread may not block, and can only spin.
    while (left := end - monotonic()) > 0:
        js("$fs && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, $0 * 1000)", left)


def _broken(wall: int, is_summer: int) -> Any:
    days, seconds = divmod(wall, 86400)
    year, month, day = civil(days + EPOCH)
    clock = seconds // 3600, seconds // 60 % 60, seconds % 60
    return struct_time(
        (year, month, day, *clock, (days + 3) % 7, days + EPOCH - ordinal(year, 1, 0), is_summer)
    )


def _wall(fields: Any) -> int:
    return (ordinal(*fields[:3]) - EPOCH) * 86400 + fields[3] * 3600 + fields[4] * 60 + fields[5]


def gmtime(seconds: float | None = None, /) -> Any:
    made = _broken(int((time() if seconds is None else seconds) // 1), 0)
    made.tm_zone, made.tm_gmtoff = "GMT", 0
    return made


def localtime(seconds: float | None = None, /) -> Any:
    moment = int((time() if seconds is None else seconds) // 1)
    offset = local_offset(moment)
    lowest = min([local_offset(moment + quarter * 7889400) for quarter in (-2, -1, 1)])
    made = _broken(moment + offset, int(offset > lowest))
    made.tm_zone, made.tm_gmtoff = local_name(moment), offset
    return made


def mktime(fields: Any, /) -> float:
    return float(local_moment(_wall(fields), 0))


def strftime(format: str, fields: Any = None, /) -> str:
    fields = fields or localtime()
    offset = getattr(fields, "tm_gmtoff", None) or 0
    zone = ("-" if offset < 0 else "+") + str(
        abs(offset) // 3600 * 100 + abs(offset) // 60 % 60
    ).zfill(4)
    return format_time(
        format, fields[:6], lambda: {"z": zone, "Z": getattr(fields, "tm_zone", None) or ""}
    )


def strptime(string: str, format: str = "%c", /) -> Any:
    return _broken(_wall(parse_time(string, format)[0]), -1)


def asctime(fields: Any = None, /) -> str:
    return strftime("%c", fields)


def ctime(seconds: float | None = None, /) -> str:
    return asctime(localtime(seconds))


# Midwinter and midsummer, in whichever order puts standard time first.
_SEASONS = sorted([1704067200, 1719792000], key=local_offset)
timezone = -local_offset(_SEASONS[0])
altzone = -local_offset(_SEASONS[1])
daylight = int(timezone != altzone)
tzname = (local_name(_SEASONS[0]), local_name(_SEASONS[1]))
