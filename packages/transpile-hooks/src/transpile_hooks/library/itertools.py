"""Building blocks for iterators."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import index
from typing import Any

from transpile_hooks import js

from ._shared import MISSING, blank, qualified


class _Tool:
    """An iterator that hands on the items of another, which `__new__` makes."""

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        return next(js("$0.$next ? $0 : $0._items", self))

    def __reduce__(self) -> Any:
        raise NotImplementedError(f"compiled code cannot copy a {type(self).__name__} object")


def _made(cls: Any, items: Iterator[Any]) -> Any:
    # Only a subclass may have its own `__next__`, which a loop must not pass by.
    if js("$0.$module === 'itertools'", cls):
        return js("$retyped($0, $1)", cls, items)
    made = blank(cls)
    made._items = items
    return made


@qualified
class count(_Tool):
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        if isinstance(start, str) or start is None:
            raise TypeError("a number is required")
        self._next = start
        self._step = step

    def __next__(self) -> Any:
        value = self._next
        self._next = value + self._step
        return value

    def __reduce__(self) -> Any:
        return self.__class__, (self._next, self._step)

    def __repr__(self) -> str:
        step = "" if repr(self._step) == "1" else f", {self._step!r}"
        return f"{type(self).__name__}({self._next!r}{step})"


# It never stops, so a loop need not guard each step against StopIteration.
js("($0.prototype.$next = function () { return this.__next__(); })", count)


@qualified
class cycle(_Tool):
    def __new__(cls, iterable: Iterable[Any], /) -> Any:
        return _made(cls, _cycled(iter(iterable)))


def _cycled(source: Iterator[Any]) -> Iterator[Any]:
    seen = []
    for item in source:
        seen.append(item)
        yield item
    while seen:
        for item in seen:
            yield item


@qualified
class repeat(_Tool):
    def __new__(cls, object: Any, times: int | None = None) -> Any:
        left = [None if times is None else max(index(times), 0)]
        made = _made(cls, _repeated(object, left))
        made._item, made._left = object, left
        return made

    _item: Any
    _left: list[Any]

    def __length_hint__(self) -> int:
        if self._left[0] is None:
            raise TypeError("len() of unsized object")
        return self._left[0]

    def __repr__(self) -> str:
        times = "" if self._left[0] is None else f", {self._left[0]}"
        return f"{type(self).__name__}({self._item!r}{times})"


def _repeated(item: Any, left: list[Any]) -> Iterator[Any]:
    while left[0] is None:
        yield item
    while left[0]:
        left[0] -= 1
        yield item


@qualified
class accumulate(_Tool):
    def __new__(cls, iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Any:
        return _made(cls, _totals(iter(iterable), func, initial))


def _totals(source: Iterator[Any], combine: Any, total: Any) -> Iterator[Any]:
    started = total is not None
    if started:
        yield total
    for item in source:
        if started:
            total = total + item if combine is None else combine(total, item)
        else:
            total, started = item, True
        yield total


@qualified
class chain(_Tool):
    def __new__(cls, *iterables: Iterable[Any]) -> Any:
        return _made(cls, js("$chained($0)", iterables))

    @classmethod
    def from_iterable(cls, iterable: Iterable[Iterable[Any]], /) -> Any:
        return _made(cls, js("$chained($0)", iterable))

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


@qualified
class compress(_Tool):
    def __new__(cls, data: Iterable[Any], selectors: Iterable[Any]) -> Any:
        return _made(cls, (item for item, wanted in zip(data, selectors, strict=False) if wanted))


@qualified
class dropwhile(_Tool):
    def __new__(cls, predicate: Any, iterable: Iterable[Any], /) -> Any:
        return _made(cls, _tail(predicate, iter(iterable)))


def _tail(predicate: Any, source: Iterator[Any]) -> Iterator[Any]:
    dropping = True
    for item in source:
        if not dropping or not predicate(item):
            dropping = False
            yield item


@qualified
class takewhile(_Tool):
    def __new__(cls, predicate: Any, iterable: Iterable[Any], /) -> Any:
        return _made(cls, _head(predicate, iter(iterable)))


def _head(predicate: Any, source: Iterator[Any]) -> Iterator[Any]:
    for item in source:
        if not predicate(item):
            return
        yield item


@qualified
class filterfalse(_Tool):
    def __new__(cls, function: Any, iterable: Iterable[Any], /) -> Any:
        test = bool if function is None else function
        return _made(cls, filter(lambda item: not test(item), iterable))


@qualified
class starmap(_Tool):
    def __new__(cls, function: Any, iterable: Iterable[Any], /) -> Any:
        return _made(cls, map(lambda args: function(*args), iterable))  # noqa: C417


@qualified
class pairwise(_Tool):
    def __new__(cls, iterable: Iterable[Any], /) -> Any:
        return _made(cls, _pairs(iter(iterable)))


def _pairs(source: Iterator[Any]) -> Iterator[Any]:
    previous, started = None, False
    for item in source:
        if started:
            yield previous, item
        previous, started = item, True


@qualified
class _grouper(_Tool):
    pass


@qualified
class groupby(_Tool):
    def __new__(cls, iterable: Iterable[Any], key: Any = None) -> Any:
        return _made(cls, js("$grouped($0, $1, $2)", iterable, key, _grouper))


def _is_index(value: Any) -> bool:
    return js("$asIndex($0) !== undefined", value)


def _bound(value: Any, least: int, complaint: str) -> Any:
    if value is not None and not (_is_index(value) and least <= index(value) < 2**63):
        raise ValueError(complaint)
    return value and index(value)


@qualified
class islice(_Tool):
    def __new__(
        cls, iterable: Iterable[Any], first: Any, stop: Any = MISSING, step: Any = None, /
    ) -> Any:
        start, stop = (None, first) if stop is MISSING else (first, stop)
        rule = "must be None or an integer: 0 <= x <= sys.maxsize."
        stop = _bound(stop, 0, "Stop argument for islice() " + rule)
        start = _bound(start, 0, "Indices for islice() " + rule) or 0
        step = _bound(step, 1, "Step for islice() must be a positive integer or None.") or 1
        end = None if stop is None else max(start, stop)
        items = js(
            "$sliced($0, Number($1), Number($2 ?? Infinity), Number($3))",
            iterable,
            start,
            end,
            step,
        )
        return _made(cls, items)


@qualified
class batched(_Tool):
    def __new__(cls, iterable: Iterable[Any], n: int, *, strict: bool = False) -> Any:
        if n < 1:
            raise ValueError("n must be at least one")
        return _made(cls, _batches(iter(iterable), n, strict))


def _batches(source: Iterator[Any], size: int, strict: bool) -> Iterator[Any]:
    while batch := tuple(islice(source, size)):
        if strict and len(batch) < size:
            raise ValueError("batched(): incomplete batch")
        yield batch


@qualified
class _tee(_Tool):
    """Walks a chain of [item, next cell], which the branch that is ahead extends."""

    def __init__(self, source: Iterator[Any], cell: list[Any]) -> None:
        self._source = source
        self._cell = cell

    def __next__(self) -> Any:
        cell = self._cell
        if not len(cell):
            cell.append(next(self._source))
            cell.append([])
        self._cell = cell[1]
        return cell[0]

    def __copy__(self) -> _tee:
        return _tee(self._source, self._cell)


def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Iterator[Any], ...]:
    if n < 0:
        raise ValueError("n must be >= 0")
    source = iter(iterable)
    first = source if isinstance(source, _tee) else _tee(source, [])
    return tuple([first.__copy__() if place else first for place in range(n)])


@qualified
class zip_longest(_Tool):
    def __new__(cls, *iterables: Iterable[Any], fillvalue: Any = None) -> Any:
        return _made(cls, js("$paddedRows($0, $1)", list(iterables), fillvalue))


@qualified
class product(_Tool):
    def __new__(cls, *iterables: Iterable[Any], repeat: int = 1) -> Any:
        if repeat < 0:
            raise ValueError("repeat argument cannot be negative")
        return _made(cls, js("$productRows($0)", [list(each) for each in iterables] * repeat))


def _length(r: int) -> int:
    if index(r) < 0:
        raise ValueError("r must be non-negative")
    return js("$size($0)", r)


@qualified
class permutations(_Tool):
    def __new__(cls, iterable: Iterable[Any], r: int | None = None) -> Any:
        pool = list(iterable)
        return _made(cls, js("$distinctRows($0, $1)", pool, len(pool) if r is None else _length(r)))


@qualified
class combinations(_Tool):
    def __new__(cls, iterable: Iterable[Any], r: int) -> Any:
        return _made(cls, js("$risingRows($0, $1, 1)", list(iterable), _length(r)))


@qualified
class combinations_with_replacement(_Tool):
    def __new__(cls, iterable: Iterable[Any], r: int) -> Any:
        return _made(cls, js("$risingRows($0, $1, 0)", list(iterable), _length(r)))
