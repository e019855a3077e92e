"""A double-ended queue."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from types import GenericAlias
from typing import Any

from transpile_hooks import emit, js

from .._shared import Ordered, blank, class_of


@emit("$ringPush($0, $1, $2)")
def _push(ring: deque, item: Any, is_left: bool) -> None: ...


@emit("$ringPop($0, $1)")
def _pop(ring: deque, is_left: bool) -> Any: ...


class deque(Ordered):
    __module__ = "collections"
    _abstract_bases = ("MutableSequence", "Sequence")
    __match_kind__ = "sequence"

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        self = blank(cls)
        js("$clearRing($0)", self)
        self.maxlen = None
        return self

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self.maxlen = maxlen
        self._replace(iterable)

    def _items(self) -> list[Any]:
        return js("$ringItems($0)", self)

    def _replace(self, items: Iterable[Any]) -> None:
        js("$clearRing($0)", self)
        for item in items:
            _push(self, item, False)

    def append(self, item: Any, /) -> None:
        _push(self, item, False)

    def appendleft(self, item: Any, /) -> None:
        _push(self, item, True)

    def pop(self) -> Any:
        return _pop(self, False)

    def popleft(self) -> Any:
        return _pop(self, True)

    def extend(self, iterable: Iterable[Any], /) -> None:
        for item in self._items() if iterable is self else iterable:
            _push(self, item, False)

    def extendleft(self, iterable: Iterable[Any], /) -> None:
        for item in self._items() if iterable is self else iterable:
            _push(self, item, True)

    def clear(self) -> None:
        self._replace(())

    def copy(self) -> deque:
        return class_of(self)(self, self.maxlen)

    def __reduce__(self) -> Any:
        return class_of(self), ((), self.maxlen), None, iter(self)

    def count(self, value: Any, /) -> int:
        return self._items().count(value)

    def index(self, value: Any, /, *bounds: int) -> int:
        try:
            return self._items().index(value, *bounds)
        except ValueError:
            raise ValueError(f"{value!r} is not in deque") from None

    def insert(self, index: int, value: Any, /) -> None:
        if len(self) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        items = self._items()
        items.insert(index, value)
        self._replace(items)

    def remove(self, value: Any, /) -> None:
        del self[self.index(value)]

    def reverse(self) -> None:
        self._replace(self._items()[::-1])

    def rotate(self, n: int = 1, /) -> None:
        steps = n % (len(self) or 1)
        is_rightward = 2 * steps <= len(self)
        for _ in range(steps if is_rightward else len(self) - steps):
            _push(self, _pop(self, not is_rightward), is_rightward)

    def __getitem__(self, index: int) -> Any:
        return js("$0.$ring[$ringPlace($0, $1)]", self, index)

    def __setitem__(self, index: int, value: Any) -> None:
        js("($0.$ring[$ringPlace($0, $1)] = $2)", self, index, value)

    def __delitem__(self, index: int) -> None:
        before = js("($ringPlace($0, $1) - $0.$head) & ($0.$ring.length - 1)", self, index)
        deque.rotate(self, -before)
        _pop(self, True)
        deque.rotate(self, before)

    def __len__(self) -> int:
        return js("$0.$size", self)

    def __iter__(self) -> Iterator[Any]:
        return js("$ringIterator($0, 1)", self)

    def __reversed__(self) -> Iterator[Any]:
        return js("$ringIterator($0, -1)", self)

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
        return class_of(self)(self._items() + other._items(), self.maxlen)

    def __iadd__(self, other: Iterable[Any]) -> deque:
        deque.extend(self, other)
        return self

    def __mul__(self, times: int) -> deque:
        return class_of(self)(self._items() * times, self.maxlen)

    __rmul__ = __mul__

    def __imul__(self, times: int) -> deque:
        self._replace(self._items() * times)
        return self

    def __repr__(self) -> str:
        limit = "" if self.maxlen is None else f", maxlen={self.maxlen}"
        return f"{type(self).__name__}({self._items()!r}{limit})"

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)
