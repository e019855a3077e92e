"""Binary heaps in lists. Items move as they do under CPython, so ties and layouts agree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ._shared import MISSING


def _rise(heap: list[Any], hole: int, top: int, item: Any) -> None:
    while hole > top:
        above = (hole - 1) >> 1
        other = heap[above]
        if not item < other:
            break
        heap[hole] = other
        hole = above
    heap[hole] = item


def _refill(heap: list[Any], top: int, item: Any) -> None:
    """Sink the hole at `top` to a leaf, and let `item` rise from there (Floyd's method)."""
    size, hole = len(heap), top
    below = 2 * hole + 1
    while below < size:
        if below + 1 < size and not heap[below] < heap[below + 1]:
            below += 1
        heap[hole] = heap[below]
        hole = below
        below = 2 * hole + 1
    _rise(heap, hole, top, item)


def heappush(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0, item)


def heappop(heap: list[Any], /) -> Any:
    if len(heap) == 0:
        raise IndexError("index out of range")
    last = heap.pop()
    return heapreplace(heap, last) if len(heap) else last


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    if len(heap) == 0:
        raise IndexError("index out of range")
    least = heap[0]
    _refill(heap, 0, item)
    return least


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    return heapreplace(heap, item) if len(heap) and heap[0] < item else item


def heapify(heap: list[Any], /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _refill(heap, top, heap[top])


def nsmallest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return _best(n, iterable, key, False)


def nlargest(n: int, iterable: Iterable[Any], key: Any = None) -> list[Any]:
    return _best(n, iterable, key, True)


def _best(count: int, iterable: Iterable[Any], key: Any, reverse: bool) -> list[Any]:
    """Collect the items that beat the worst one kept, and cut back whenever they pile up."""
    if count <= 0:
        return []
    kept, bar = [], MISSING
    for item in iterable:
        rank = item if key is None else key(item)
        if bar is MISSING or (bar < rank if reverse else rank < bar):
            kept.append((rank, item))
            if len(kept) > 2 * count + 16:
                kept = sorted(kept, key=_rank, reverse=reverse)[:count]
                bar = kept[-1][0]
    return [pair[1] for pair in sorted(kept, key=_rank, reverse=reverse)[:count]]


def _rank(pair: tuple[Any, Any]) -> Any:
    return pair[0]


def merge(*iterables: Iterable[Any], key: Any = None, reverse: bool = False) -> Iterator[Any]:
    if len(iterables) < 2:
        for iterable in iterables:
            yield from iterable
        return
    half = len(iterables) // 2
    left = merge(*iterables[:half], key=key, reverse=reverse)
    right = merge(*iterables[half:], key=key, reverse=reverse)
    a, b = next(left, MISSING), next(right, MISSING)
    while a is not MISSING and b is not MISSING:
        x, y = (a, b) if key is None else (key(a), key(b))
        if x < y if reverse else y < x:
            yield b
            b = next(right, MISSING)
        else:
            yield a
            a = next(left, MISSING)
    for item, rest in (a, left), (b, right):
        if item is not MISSING:
            yield item
            yield from rest
