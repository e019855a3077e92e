"""The subclasses of `dict`."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest
from typing import Any

from transpile_hooks import js

from .._shared import class_of, qualified


@qualified
class defaultdict(dict[Any, Any]):
    __module__ = "collections"
    default_factory = None

    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        if args or kwargs:
            dict.update(self, *args, **kwargs)

    def __missing__(self, key: Any) -> Any:
        factory = self.default_factory
        if factory is None:
            raise KeyError(key)
        # The usual factories, without the general call of a type.
        value = self[key] = 0 if factory is int else [] if factory is list else factory()
        return value

    def copy(self) -> defaultdict:
        return class_of(self)(self.default_factory, self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return class_of(self)(self.default_factory, {**self, **other})

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return class_of(self)(self.default_factory, {**other, **self})

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {dict.__repr__(self)})"


@qualified
class OrderedDict(dict[Any, Any]):
    __module__ = "collections"

    def __init__(self, other: Any = (), /, **kwargs: Any) -> None:
        OrderedDict.update(self, other, **kwargs)

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        for key, value in dict(other, **kwargs).items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def keys(self) -> Any:
        return js('Object.assign($dict$keys($0.$v), { $prefix: "o" })', self)

    def values(self) -> Any:
        return js('Object.assign($dict$values($0.$v), { $prefix: "o" })', self)

    def items(self) -> Any:
        return js('Object.assign($dict$items($0.$v), { $prefix: "o" })', self)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        if last:
            js("$moveToEnd($0.$v, $1)", self, key)
        else:
            value = dict.pop(self, key)
            others = list(dict.items(self))
            dict.clear(self)
            dict.update(self, [(key, value), *others])

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if js("$0.$v.$size === 0", self):
            raise KeyError("dictionary is empty")
        key = js("$0.$v.$keys[$1 ? $0.$v.$keys.length - 1 : $0.$v.$first]", self, bool(last))
        return key, js("$dict$pop($0.$v, $1)", self, key)

    def copy(self) -> OrderedDict:
        return class_of(self)(self)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        if isinstance(other, OrderedDict):
            return list(self.items()) == list(other.items())
        return dict(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __or__(self, other: Any) -> Any:
        return class_of(self)({**self, **other}) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return class_of(self)({**other, **self}) if isinstance(other, dict) else NotImplemented

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.items()) or ''})"


class Counter(dict[Any, Any]):
    __module__ = "collections"

    def __init__(self, iterable: Any = None, /, **kwargs: Any) -> None:
        self.update(iterable)
        if kwargs:
            self.update(kwargs)

    def __missing__(self, key: Any) -> int:
        return 0

    def __delitem__(self, key: Any) -> None:
        self.pop(key, None)

    def update(self, iterable: Any = None, /, **kwargs: Any) -> None:
        if hasattr(iterable, "items"):
            was_empty = not self
            for key, count in iterable.items():
                self[key] = count if was_empty else count + self.get(key, 0)
        elif iterable is not None and js("$0.$readsDict && $0.$writesDict", self):
            js("$countItems($0.$v, $1)", self, iterable)
        elif iterable is not None:
            for key in iterable:
                self[key] = self.get(key, 0) + 1
        if kwargs:
            self.update(kwargs)

    def subtract(self, iterable: Any = None, /, **kwargs: Any) -> None:
        for key, count in Counter(iterable, **kwargs).items():
            self[key] = self.get(key, 0) - count

    def total(self) -> Any:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        if n is None:
            return sorted(self.items(), key=lambda pair: pair[1], reverse=True)
        return nlargest(n, self.items(), lambda pair: pair[1])

    def elements(self) -> Iterator[Any]:
        return (key for key, count in self.items() for _ in range(count))

    @classmethod
    def fromkeys(cls, iterable: Any, v: Any = None) -> Any:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def copy(self) -> Counter:
        return class_of(self)(self)

    def _merged(self, other: Any, choose: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return self._merge_into(Counter(), other, choose)

    def _merge_into(self, result: Any, other: Any, choose: Any) -> Any:
        for key in {**self, **other}:
            count = choose(self.get(key, 0), other.get(key, 0))
            if count > 0:
                result[key] = count
            else:
                del result[key]
        return result

    def __add__(self, other: Any) -> Any:
        return self._merged(other, lambda a, b: a + b)

    def __sub__(self, other: Any) -> Any:
        return self._merged(other, lambda a, b: a - b)

    def __or__(self, other: Any) -> Any:
        return self._merged(other, lambda a, b: max(a, b))

    def __and__(self, other: Any) -> Any:
        return self._merged(other, lambda a, b: min(b, a))

    def __iadd__(self, other: Any) -> Any:
        return self._merge_into(self, other, lambda a, b: a + b)

    def __isub__(self, other: Any) -> Any:
        return self._merge_into(self, other, lambda a, b: a - b)

    def __ior__(self, other: Any) -> Any:
        return self._merge_into(self, other, lambda a, b: max(a, b))

    def __iand__(self, other: Any) -> Any:
        return self._merge_into(self, other, lambda a, b: min(a, b))

    def __pos__(self) -> Any:
        return self + Counter()

    def __neg__(self) -> Any:
        return Counter() - self

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Counter):
            return all(self[key] == other[key] for key in {**self, **other})
        return dict(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(self[key] <= other[key] for key in {**self, **other})

    def __lt__(self, other: Any) -> Any:
        return (self <= other and self != other) if isinstance(other, Counter) else NotImplemented

    def __repr__(self) -> str:
        try:
            shown = dict(self.most_common())
        except TypeError:
            shown = dict(self)
        return f"{type(self).__name__}({shown or ''})"
