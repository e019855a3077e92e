"""Containers that keep their content in other containers."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping, MutableSequence, Sequence
from typing import Any

from .._shared import MISSING, Ordered, class_of


class ChainMap(MutableMapping[Any, Any]):
    __module__ = "collections"

    def __init__(self, *maps: Any) -> None:
        self.maps = list(maps) if maps else [{}]

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __getitem__(self, key: Any) -> Any:
        for layer in self.maps:
            if key in layer or hasattr(layer, "__missing__"):
                value = MutableMapping.get(layer, key, MISSING)
                if value is not MISSING:
                    return value
        return self.__missing__(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default

    def __contains__(self, key: Any) -> bool:
        return any(key in layer for layer in self.maps)

    def __iter__(self) -> Iterator[Any]:
        return iter({key: None for layer in self.maps[::-1] for key in layer})

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __setitem__(self, key: Any, value: Any) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        value = self.maps[0].pop(key, default)
        if value is MISSING:
            raise KeyError(f"Key not found in the first mapping: {key!r}")
        return value

    def popitem(self) -> Any:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def new_child(self, m: Any = None, **kwargs: Any) -> ChainMap:
        child = class_of(self)({} if m is None else m, *self.maps)
        child.maps[0].update(kwargs)
        return child

    @property
    def parents(self) -> ChainMap:
        return class_of(self)(*self.maps[1:])

    def copy(self) -> ChainMap:
        return class_of(self)(self.maps[0].copy(), *self.maps[1:])

    __copy__ = copy

    def __or__(self, other: Any) -> ChainMap:
        return self.copy().__ior__(other)

    def __ror__(self, other: Any) -> ChainMap:
        return class_of(self)({**other, **self})

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None, /) -> ChainMap:
        return cls(dict.fromkeys(iterable, value))

    def __ior__(self, other: Any) -> ChainMap:
        self.maps[0].update(other)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({repr(self.maps)[1:-1]})"


class _Holder:
    """What any wrapper of `data` passes on to it."""

    data: Any

    def __len__(self) -> int:
        return len(self.data)

    def __contains__(self, item: Any) -> bool:
        return item in self.data

    def __repr__(self) -> str:
        return repr(self.data)

    def __copy__(self) -> Any:
        twin = object.__new__(class_of(self))
        for name, value in vars(self).items():
            setattr(twin, name, value)
        twin.data = type(self.data)(self.data)
        return twin


class _MutableHolder(_Holder):
    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[key]

    def copy(self) -> Any:
        return self.__copy__()


class UserDict(_MutableHolder, MutableMapping[Any, Any]):
    __module__ = "collections"

    def __init__(self, dict: Any = None, /, **kwargs: Any) -> None:
        self.data = {}
        if dict or kwargs:
            self.update(dict or (), **kwargs)

    def __getitem__(self, key: Any) -> Any:
        if key not in self.data and hasattr(self, "__missing__"):
            return self.__missing__(key)
        return self.data[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.data)

    def __or__(self, other: Any) -> Any:
        return class_of(self)({**self.data, **other})

    def __ror__(self, other: Any) -> Any:
        return class_of(self)({**other, **self.data})

    def __ior__(self, other: Any) -> Any:
        self.data.update(other)
        return self

    @classmethod
    def fromkeys(cls, iterable: Any, value: Any = None) -> Any:
        made = cls()
        for key in iterable:
            made[key] = value
        return made


def _bare(value: Any) -> Any:
    return value.data if isinstance(value, _Holder) else value


class _SequenceHolder(Ordered, _Holder):
    def _compare(self, other: Any, is_equality: bool) -> Any:
        return (
            0 if self.data == _bare(other) else -1 if is_equality or self.data < _bare(other) else 1
        )

    def __add__(self, other: Any) -> Any:
        return class_of(self)(self.data + type(self.data)(other))

    def __radd__(self, other: Any) -> Any:
        return class_of(self)(type(self.data)(other) + self.data)

    def __mul__(self, times: int) -> Any:
        return class_of(self)(self.data * times)

    __rmul__ = __mul__


class UserList(_SequenceHolder, _MutableHolder, MutableSequence[Any]):
    __module__ = "collections"

    def __init__(self, initlist: Any = None) -> None:
        self.data = [] if initlist is None else list(initlist)

    def __getitem__(self, i: Any) -> Any:
        return class_of(self)(self.data[i]) if isinstance(i, slice) else self.data[i]

    def append(self, item: Any) -> None:
        self.data.append(item)

    def extend(self, other: Any) -> None:
        self.data.extend(_bare(other))

    def insert(self, i: int, item: Any) -> None:
        self.data.insert(i, item)

    def pop(self, i: int = -1) -> Any:
        return self.data.pop(i)

    def remove(self, item: Any) -> None:
        self.data.remove(item)

    def index(self, item: Any, *bounds: int) -> int:
        return self.data.index(item, *bounds)

    def count(self, item: Any) -> int:
        return self.data.count(item)

    def reverse(self) -> None:
        self.data.reverse()

    def clear(self) -> None:
        self.data.clear()

    def __iadd__(self, other: Any) -> Any:
        self.data += _bare(other)
        return self

    def __imul__(self, times: int) -> Any:
        self.data *= times
        return self

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self.data.sort(key=key, reverse=reverse)


class UserString(_SequenceHolder, Sequence[Any]):
    __module__ = "collections"

    def __init__(self, seq: Any) -> None:
        self.data = str(seq)

    def __str__(self) -> str:
        return self.data

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __hash__(self) -> int:
        return hash(self.data)

    def __contains__(self, item: Any) -> bool:
        return _bare(item) in self.data

    def __getitem__(self, index: Any) -> Any:
        return class_of(self)(self.data[index])

    def __mod__(self, args: Any) -> Any:
        return class_of(self)(self.data % args)

    def count(self, sub: Any, *bounds: int) -> int:
        return self.data.count(_bare(sub), *bounds)

    def index(self, sub: Any, *bounds: int) -> int:
        return self.data.index(_bare(sub), *bounds)

    def __getattr__(self, name: str) -> Any:
        if name == "data":
            raise AttributeError(name)
        method = getattr(self.data, name)

        def forward(*args: Any, **kwargs: Any) -> Any:
            result = method(*[_bare(arg) for arg in args], **kwargs)
            is_wrapped = isinstance(result, str) and name not in ("join", "format", "format_map")
            return class_of(self)(result) if is_wrapped else result

        return forward
