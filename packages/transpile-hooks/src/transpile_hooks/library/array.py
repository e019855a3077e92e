"""Lists of numbers of one machine type, and `memoryview`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import index
from typing import Any

from transpile_hooks import js

from ._shared import Ordered, blank, class_of
from .struct import _SIZES, _content, _decode, _encode

typecodes = "bBhHiIlLqQfd"


def _as_bytes(code: str, items: Iterable[Any]) -> bytes:
    return b"".join([_encode(code, _SIZES[code], item, True) for item in items])


def _as_items(code: str, data: bytes) -> list[Any]:
    size = _SIZES[code]
    if len(data) % size:
        raise ValueError("bytes length not a multiple of item size")
    return [_decode(code, data[start : start + size], True) for start in range(0, len(data), size)]


class array(Ordered):
    typecode: str
    _low: int
    _high: int
    _items: list[Any]
    _abstract_bases = ("MutableSequence", "Sequence")
    __match_kind__ = "sequence"

    def __new__(cls, typecode: str, initializer: Any = (), /) -> Any:
        if len(typecode) != 1 or typecode not in typecodes:
            raise ValueError("bad typecode (must be b, B, u, h, H, i, I, l, L, q, Q, f or d)")
        self = blank(cls)
        self.typecode, self.itemsize = typecode, _SIZES[typecode]
        self._low = -(1 << 8 * self.itemsize - 1) if typecode.islower() else 0
        self._high = self._low + (1 << 8 * self.itemsize)
        if isinstance(initializer, (bytes, bytearray)):
            self._items = _as_items(typecode, _content(initializer))
        else:
            self._items = [self._fitted(item) for item in initializer]
        return self

    def _fitted(self, value: Any) -> Any:
        if self.typecode in "fd":
            return js(
                '$box($0 === "f" ? Math.fround($toFloat($1)) : $toFloat($1))', self.typecode, value
            )
        number = index(value)
        if not self._low <= number < self._high:
            raise OverflowError(
                f"the value is {'less than minimum' if number < 0 else 'greater than maximum'}"
            )
        return number

    def _alike(self, other: Any) -> list[Any]:
        if not isinstance(other, array) or other.typecode != self.typecode:
            raise TypeError("can only combine with an array of the same kind")
        return other._items

    def __getitem__(self, key: Any) -> Any:
        return (
            array(self.typecode, self._items[key]) if isinstance(key, slice) else self._items[key]
        )

    def __setitem__(self, key: Any, value: Any) -> None:
        self._items[key] = self._alike(value) if isinstance(key, slice) else self._fitted(value)

    def __delitem__(self, key: Any) -> None:
        del self._items[key]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __add__(self, other: Any) -> array:
        return array(self.typecode, self._items + self._alike(other))

    def __iadd__(self, other: Any) -> array:
        self._items += self._alike(other)
        return self

    def __mul__(self, times: int) -> array:
        return array(self.typecode, self._items * times)

    __rmul__ = __mul__

    def _compare(self, other: Any, is_equality: bool) -> Any:
        if not isinstance(other, array):
            return None
        return 0 if self._items == other._items else -1 if self._items < other._items else 1

    def __reduce__(self) -> Any:
        return class_of(self), (self.typecode, self._items)

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}('{self.typecode}'{f', {self._items}' if self._items else ''})"
        )

    def append(self, value: Any, /) -> None:
        self._items.append(self._fitted(value))

    def insert(self, place: int, value: Any, /) -> None:
        self._items.insert(place, self._fitted(value))

    def extend(self, values: Iterable[Any], /) -> None:
        self._items += (
            self._alike(values) if isinstance(values, array) else [self._fitted(v) for v in values]
        )

    fromlist = extend

    def frombytes(self, data: Any, /) -> None:
        self._items += _as_items(self.typecode, _content(data))

    def pop(self, place: int = -1, /) -> Any:
        return self._items.pop(place)

    def remove(self, value: Any, /) -> None:
        self._items.remove(value)

    def reverse(self) -> None:
        self._items.reverse()

    def count(self, value: Any, /) -> int:
        return self._items.count(value)

    def index(self, value: Any, /, *bounds: int) -> int:
        return self._items.index(value, *bounds)

    def tolist(self) -> list[Any]:
        return self._items[:]

    def tobytes(self) -> bytes:
        return _as_bytes(self.typecode, self._items)


js("$actsAsBytes($0, $1)", array, lambda self: self.tobytes())


class _MemoryView:
    """The items of `obj` at the places in a range."""

    __qualname__ = "memoryview"
    __module__ = "builtins"
    _abstract_bases = ("Sequence",)

    def __init__(self, object: Any) -> None:
        if js("$raw($0)?.$s", object) is None:
            raise TypeError(
                f"memoryview: a bytes-like object is required, not '{type(object).__name__}'"
            )
        is_view = isinstance(object, _MemoryView)
        self.obj = object.obj if is_view else object
        self._places = object._places if is_view else range(len(object))
        self.readonly = object.readonly if is_view else isinstance(object, bytes)
        self.format = getattr(self.obj, "typecode", "B")

    @property
    def itemsize(self) -> int:
        return _SIZES[self.format]

    @property
    def nbytes(self) -> int:
        return len(self) * self.itemsize

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return self.obj[self._places[key]]
        part = _MemoryView(self)
        part._places = self._places[key]
        return part

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.readonly:
            raise TypeError("cannot modify read-only memory")
        if not isinstance(key, slice):
            self.obj[self._places[key]] = value
            return
        source, places = _MemoryView(value), self._places[key]
        if source.format != self.format or len(source) != len(places):
            raise ValueError("memoryview assignment: lvalue and rvalue have different structures")
        for at, item in enumerate(source.tolist()):
            self.obj[places[at]] = item

    def __delitem__(self, key: Any) -> None:
        raise TypeError("cannot delete memory")

    def tolist(self) -> list[Any]:
        return [self.obj[place] for place in self._places]

    def tobytes(self) -> bytes:
        return bytes(self.tolist()) if self.format == "B" else _as_bytes(self.format, self.tolist())

    def hex(self, *separator: Any) -> str:
        return self.tobytes().hex(*separator)

    def toreadonly(self) -> _MemoryView:
        view = _MemoryView(self)
        view.readonly = True
        return view

    def release(self) -> None:
        self._places = range(0)

    def __enter__(self) -> _MemoryView:
        return self

    def __exit__(self, *details: Any) -> None:
        self.release()

    def __eq__(self, other: Any) -> bool:
        return js("$raw($0)?.$s", other) is not None and self.tolist() == list(other)

    def __hash__(self) -> int:
        return hash(self.tobytes())


_MemoryView.__name__ = "memoryview"
js("$actsAsBytes($0, $1)", _MemoryView, lambda self: self.tobytes())
