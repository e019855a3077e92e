"""Binary search in sorted sequences."""

from __future__ import annotations

from typing import Any


def _search(items: Any, x: Any, low: int, high: int | None, key: Any, after: bool) -> int:
    if low < 0:
        raise ValueError("lo must be non-negative")
    end = len(items) if high is None else high
    while low < end:
        middle = (low + end) // 2
        probe = items[middle] if key is None else key(items[middle])
        if (not x < probe) if after else probe < x:
            low = middle + 1
        else:
            end = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, True)


def insort_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


def insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)


bisect = bisect_right
insort = insort_right
