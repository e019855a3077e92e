"""Building blocks for iterators."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from _shared import MISSING

from transpile_hooks import js


class count:
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        if isinstance(start, str) or start is None:
            raise TypeError("a number is required")
        self._next = start
        self._step = step

    def __iter__(self) -> count:
        return self

    def __next__(self) -> Any:
        value = self._next
        self._next = value + self._step
        return value

    def __repr__(self) -> str:
        step = repr(self._step)
        return f"count({self._next!r})" if step == "1" else f"count({self._next!r}, {step})"


# It never stops, so a loop need not guard each step against StopIteration.
js("($0.prototype.$next = $0.prototype.__next__)", count)


def cycle(iterable: Iterable[Any], /) -> Iterator[Any]:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    while times is None:
        yield object
    for _ in range(times):
        yield object


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, started = initial, initial is not None
    if started:
        yield total
    for item in iterable:
        if started:
            total = total + item if func is None else func(total, item)
        else:
            total, started = item, True
        yield total


def _flatten(iterables: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    return js("$chained($0)", iterables)


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _flatten(iterables)


chain.from_iterable = _flatten


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, wanted in zip(data, selectors, strict=False) if wanted)


def dropwhile(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    dropping = True
    for item in iterable:
        if not dropping or not predicate(item):
            dropping = False
            yield item


def takewhile(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filterfalse(function: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in iterable if not (item if function is None else function(item)))


def starmap(function: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (function(*args) for args in iterable)


def pairwise(iterable: Iterable[Any], /) -> Iterator[Any]:
    previous, started = None, False
    for item in iterable:
        if started:
            yield previous, item
        previous, started = item, True


class groupby:
    def __init__(self, iterable: Iterable[Any], key: Any = None) -> None:
        self._source = iter(iterable)
        self._function = key
        self._item = self._item_key = self._group_key = MISSING
        self._group = 0

    def __iter__(self) -> groupby:
        return self

    def _peek(self) -> bool:
        """Have an item at hand, unless the source has ended."""
        if self._item is MISSING:
            item = self._item = next(self._source, MISSING)
            if item is MISSING:
                return False
            self._item_key = item if self._function is None else self._function(item)
        return True

    def _in_group(self) -> bool:
        return self._group_key is self._item_key or bool(self._group_key == self._item_key)

    def __next__(self) -> tuple[Any, Iterator[Any]]:
        self._group += 1
        while self._peek():
            if self._group_key is MISSING or not self._in_group():
                self._group_key = self._item_key
                return self._group_key, self._members(self._group)
            self._item = MISSING
        raise StopIteration

    def _members(self, group: int) -> Iterator[Any]:
        while group == self._group and self._peek() and self._in_group():
            item, self._item = self._item, MISSING
            yield item


def islice(iterable: Iterable[Any], first: Any, stop: Any = MISSING, step: Any = None, /) -> Any:
    start = None
    if stop is MISSING:
        stop = first
    else:
        start = first
    rule = "must be None or an integer: 0 <= x <= sys.maxsize."
    if stop is not None and not (isinstance(stop, int) and stop >= 0):
        raise ValueError(f"Stop argument for islice() {rule}")
    if start is not None and not (isinstance(start, int) and start >= 0):
        raise ValueError(f"Indices for islice() {rule}")
    if step is not None and not (isinstance(step, int) and step > 0):
        raise ValueError("Step for islice() must be a positive integer or None.")
    start = start or 0
    end = None if stop is None else max(start, stop)
    return js("$sliced($0, $1, $2 ?? Infinity, $3)", iterable, int(start), end, int(step or 1))


def batched(iterable: Iterable[Any], n: int, *, strict: bool = False) -> Iterator[Any]:
    if n < 1:
        raise ValueError("n must be at least one")
    return _batches(iter(iterable), n, strict)


def _batches(source: Iterator[Any], size: int, strict: bool) -> Iterator[Any]:
    while batch := tuple(islice(source, size)):
        if strict and len(batch) < size:
            raise ValueError("batched(): incomplete batch")
        yield batch


def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Iterator[Any], ...]:
    if n < 0:
        raise ValueError("n must be >= 0")
    source = iter(iterable)
    start: list[Any] = []
    return tuple([_branch(source, start) for _ in range(n)])


def _branch(source: Iterator[Any], cell: list[Any]) -> Iterator[Any]:
    """Walk a chain of [item, next cell], which the branch that is ahead extends."""
    while True:
        if not cell:
            item = next(source, MISSING)
            if item is MISSING:
                return
            cell += [item, []]
        item, cell = cell
        yield item


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[Any]:
    sources = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(source, MISSING) for source in sources]
        if all(item is MISSING for item in row):
            return
        yield tuple([fillvalue if item is MISSING else item for item in row])


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    return js("$productRows($0)", [list(iterable) for iterable in iterables] * repeat)


def _length(r: int) -> int:
    if r < 0:
        raise ValueError("r must be non-negative")
    return js("$size($0)", r)


def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[Any]:
    pool = list(iterable)
    return js("$distinctRows($0, $1)", pool, len(pool) if r is None else _length(r))


def combinations(iterable: Iterable[Any], r: int) -> Iterator[Any]:
    return js("$risingRows($0, $1, 1)", list(iterable), _length(r))


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[Any]:
    return js("$risingRows($0, $1, 0)", list(iterable), _length(r))
