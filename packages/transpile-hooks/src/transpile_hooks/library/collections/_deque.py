"""A double-ended queue in a ring whose length is a power of two."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import index as as_index
from types import GenericAlias
from typing import Any

from _shared import Ordered


class deque(Ordered):
    __module__ = "collections"
    _abstract_bases = ("MutableSequence", "Sequence")
    __match_kind__ = "sequence"

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = object.__new__(cls)
        self._ring = [None] * 8
        self._head = self._size = self._changes = 0
        self.maxlen = None
        return self

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self.maxlen = maxlen
        self._replace(iterable)

    def _items(self) -> list[Any]:
        end = self._head + self._size
        return self._ring[self._head : end] + self._ring[: max(end - len(self._ring), 0)]

    def _replace(self, items: Iterable[Any]) -> None:
        deque.clear(self)
        for item in items:
            self._push(item)

    def _grow(self) -> None:
        self._ring = self._items() + [None] * self._size
        self._head = 0

    def _push(self, item: Any) -> None:
        if self._size == len(self._ring):
            self._grow()
        self._ring[(self._head + self._size) & (len(self._ring) - 1)] = item
        self._size += 1
        self._changes += 1
        if self.maxlen is not None and self._size > self.maxlen:
            deque.popleft(self)

    def append(self, item: Any, /) -> None:
        self._push(item)

    def appendleft(self, item: Any, /) -> None:
        if self._size == len(self._ring):
            self._grow()
        self._head = (self._head - 1) & (len(self._ring) - 1)
        self._ring[self._head] = item
        self._size += 1
        self._changes += 1
        if self.maxlen is not None and self._size > self.maxlen:
            deque.pop(self)

    def _take(self, place: int) -> Any:
        if self._size == 0:
            raise IndexError("pop from an empty deque")
        item = self._ring[place]
        self._ring[place] = None
        self._size -= 1
        self._changes += 1
        return item

    def pop(self) -> Any:
        return self._take((self._head + self._size - 1) & (len(self._ring) - 1))

    def popleft(self) -> Any:
        item = self._take(self._head)
        self._head = (self._head + 1) & (len(self._ring) - 1)
        return item

    def extend(self, iterable: Iterable[Any], /) -> None:
        for item in self._items() if iterable is self else iterable:
            self._push(item)

    def extendleft(self, iterable: Iterable[Any], /) -> None:
        for item in self._items() if iterable is self else iterable:
            deque.appendleft(self, item)

    def clear(self) -> None:
        self._ring = [None] * 8
        self._head = self._size = 0
        self._changes += 1

    def copy(self) -> deque:
        return type(self)(self, self.maxlen)

    def __reduce__(self) -> Any:
        return type(self), ((), self.maxlen), None, iter(self)

    def count(self, value: Any, /) -> int:
        return self._items().count(value)

    def index(self, value: Any, /, *bounds: int) -> int:
        try:
            return self._items().index(value, *bounds)
        except ValueError:
            raise ValueError(f"{value!r} is not in deque") from None

    def insert(self, index: int, value: Any, /) -> None:
        if self._size == self.maxlen:
            raise IndexError("deque already at its maximum size")
        items = self._items()
        items.insert(index, value)
        self._replace(items)

    def remove(self, value: Any, /) -> None:
        del self[self.index(value)]

    def reverse(self) -> None:
        self._replace(self._items()[::-1])

    def rotate(self, n: int = 1, /) -> None:
        steps = n % (self._size or 1)
        if 2 * steps <= self._size:
            for _ in range(steps):
                deque.appendleft(self, deque.pop(self))
        else:
            for _ in range(self._size - steps):
                self._push(deque.popleft(self))

    def _place(self, index: Any) -> int:
        if not isinstance(index, int):
            if not hasattr(index, "__index__"):
                raise TypeError(f"sequence index must be integer, not '{type(index).__name__}'")
            index = as_index(index)
        if index < 0:
            index += self._size
        if not 0 <= index < self._size:
            raise IndexError("deque index out of range")
        return (self._head + index) & (len(self._ring) - 1)

    def __getitem__(self, index: int) -> Any:
        return self._ring[self._place(index)]

    def __setitem__(self, index: int, value: Any) -> None:
        self._ring[self._place(index)] = value

    def __delitem__(self, index: int) -> None:
        before = (self._place(index) - self._head) % len(self._ring)
        deque.rotate(self, -before)
        deque.popleft(self)
        deque.rotate(self, before)

    def __len__(self) -> int:
        return self._size

    def _walk(self, place: int, step: int, changes: int) -> Iterator[Any]:
        ring = self._ring
        for _ in range(self._size):
            if changes != self._changes:
                break
            yield ring[place & (len(ring) - 1)]
            place += step
        if changes != self._changes:
            raise RuntimeError("deque mutated during iteration")

    def __iter__(self) -> Iterator[Any]:
        return self._walk(self._head, 1, self._changes)

    def __reversed__(self) -> Iterator[Any]:
        return self._walk(self._head + self._size - 1, -1, self._changes)

    def __contains__(self, value: Any) -> bool:
        return value in self._items()

    def _compare(self, other: Any, is_equality: bool) -> Any:
        if not isinstance(other, deque):
            return None
        mine, theirs = self._items(), other._items()
        return 0 if mine == theirs else -1 if is_equality or mine < theirs else 1

    def __add__(self, other: deque) -> deque:
        if not isinstance(other, deque):
            raise TypeError(f'can only concatenate deque (not "{type(other).__name__}") to deque')
        return type(self)(self._items() + other._items(), self.maxlen)

    def __iadd__(self, other: Iterable[Any]) -> deque:
        deque.extend(self, other)
        return self

    def __mul__(self, times: int) -> deque:
        return type(self)(self._items() * times, self.maxlen)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> deque:
        self._replace(self._items() * times)
        return self

    def __repr__(self) -> str:
        limit = "" if self.maxlen is None else f", maxlen={self.maxlen}"
        return f"{type(self).__name__}({self._items()!r}{limit})"

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)
