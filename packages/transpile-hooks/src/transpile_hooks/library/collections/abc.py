"""Abstract base classes for containers, with the methods that follow from the abstract ones."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod
from types import GenericAlias
from typing import Any

from transpile_hooks import js

from .._shared import MISSING


def _refuse(self: Any, *args: Any) -> Any:
    raise NotImplementedError


_abstract = abstractmethod(_refuse)


class _Interface(metaclass=ABCMeta):
    """A class with its own `_needs` takes any class with those methods as a subclass."""

    __slots__ = ()

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        needs = vars(cls).get("_needs")
        if needs and all(js("$lookup($0, $1)", other, name) is not None for name in needs):
            return True
        # Library classes name their bases, since registering would bring these into each program.
        if cls.__module__ == __name__ and cls.__name__ in getattr(other, "_abstract_bases", ()):
            return True
        return NotImplemented

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)


class Hashable(_Interface):
    _needs: tuple[str, ...] = ("__hash__",)
    __hash__ = _abstract


class Sized(_Interface):
    _needs: tuple[str, ...] = ("__len__",)
    __len__ = _abstract


class Container(_Interface):
    _needs: tuple[str, ...] = ("__contains__",)
    __contains__ = _abstract


class Callable(_Interface):
    _needs: tuple[str, ...] = ("__call__",)
    __call__ = _abstract


class Iterable(_Interface):
    _needs: tuple[str, ...] = ("__iter__",)
    __iter__ = _abstract


class Iterator(Iterable):
    _needs: tuple[str, ...] = ("__iter__", "__next__")
    __next__ = _abstract

    def __iter__(self) -> Any:
        return self


class Reversible(Iterable):
    _needs: tuple[str, ...] = ("__iter__", "__reversed__")
    __reversed__ = _abstract


class Generator(Iterator):
    _needs: tuple[str, ...] = ("__iter__", "__next__", "send", "throw", "close")
    send = throw = _abstract

    def __next__(self) -> Any:
        return self.send(None)

    def close(self) -> None:
        try:
            self.throw(GeneratorExit)
        except (GeneratorExit, StopIteration):
            return
        raise RuntimeError("generator ignored GeneratorExit")


class Awaitable(_Interface):
    _needs: tuple[str, ...] = ("__await__",)
    __await__ = _abstract


class Coroutine(Awaitable):
    _needs: tuple[str, ...] = ("__await__", "send", "throw", "close")
    send = throw = _abstract


class AsyncIterable(_Interface):
    _needs: tuple[str, ...] = ("__aiter__",)
    __aiter__ = _abstract


class AsyncIterator(AsyncIterable):
    _needs: tuple[str, ...] = ("__aiter__", "__anext__")
    __anext__ = _abstract

    def __aiter__(self) -> Any:
        return self


class AsyncGenerator(AsyncIterator):
    _needs: tuple[str, ...] = ("__aiter__", "__anext__", "asend", "athrow", "aclose")
    asend = athrow = _abstract

    async def __anext__(self) -> Any:
        return await self.asend(None)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except (GeneratorExit, StopAsyncIteration):
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


class Collection(Sized, Iterable, Container):
    _needs: tuple[str, ...] = ("__len__", "__iter__", "__contains__")


class Set(Collection):
    @classmethod
    def _from_iterable(cls: Any, items: Any) -> Any:
        return cls(items)

    def __le__(self, other: Any) -> Any:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and all(item in other for item in self)

    def __ge__(self, other: Any) -> Any:
        return Set.__le__(other, self) if isinstance(other, Set) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return (
            Set.__le__(self, other) and len(self) != len(other)
            if isinstance(other, Set)
            else NotImplemented
        )

    def __gt__(self, other: Any) -> Any:
        return Set.__lt__(other, self) if isinstance(other, Set) else NotImplemented

    def __eq__(self, other: object) -> Any:
        return (
            len(self) == len(other) and Set.__le__(self, other)
            if isinstance(other, Set)
            else NotImplemented
        )

    def _as_set(self, items: Any) -> Any:
        return items if isinstance(items, Set) else self._from_iterable(items)

    def __and__(self, other: Any) -> Any:
        return self._from_iterable([item for item in other if item in self])

    def __or__(self, other: Any) -> Any:
        return self._from_iterable([*self, *other])

    def __sub__(self, other: Any) -> Any:
        unwanted = self._as_set(other)
        return self._from_iterable([item for item in self if item not in unwanted])

    def __rsub__(self, other: Any) -> Any:
        return self._from_iterable([item for item in other if item not in self])

    def __xor__(self, other: Any) -> Any:
        items = self._as_set(other)
        return (self - items) | self.__rsub__(items)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def _hash(self) -> int:
        return hash(frozenset(self))


Set.register(frozenset)


class MutableSet(Set):
    add = discard = _abstract

    def remove(self, value: Any) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> Any:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.pop()

    def __ior__(self, other: Any) -> Any:
        for item in other:
            self.add(item)
        return self

    def __isub__(self, other: Any) -> Any:
        for item in list(other):
            self.discard(item)
        return self

    def __iand__(self, other: Any) -> Any:
        return self.__isub__(self - other)

    def __ixor__(self, other: Any) -> Any:
        for item in list(self._as_set(other)):
            (self.discard if item in self else self.add)(item)
        return self


Set.register(set)
MutableSet.register(set)


class MappingView(Sized):
    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"

    @classmethod
    def _from_iterable(cls, items: Any) -> Any:
        return set(items)


class KeysView(MappingView, Set):
    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)


Set.register(type({}.keys()))
KeysView.register(type({}.keys()))


class ItemsView(MappingView, Set):
    def __contains__(self, item: Any) -> bool:
        return item[1] in [Mapping.get(self._mapping, item[0], MISSING)]

    def __iter__(self) -> Any:
        return ((key, self._mapping[key]) for key in self._mapping)


Set.register(type({}.items()))
ItemsView.register(type({}.items()))


class ValuesView(MappingView, Collection):
    def __contains__(self, value: Any) -> bool:
        return value in list(self)

    def __iter__(self) -> Any:
        return (self._mapping[key] for key in self._mapping)


ValuesView.register(type({}.values()))


class Mapping(Collection):
    __getitem__ = _abstract
    __reversed__ = None
    __match_kind__ = "mapping"

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: Any) -> bool:
        return Mapping.get(self, key, MISSING) is not MISSING

    def keys(self) -> KeysView:
        return KeysView(self)

    def items(self) -> ItemsView:
        return ItemsView(self)

    def values(self) -> ValuesView:
        return ValuesView(self)

    def __eq__(self, other: object) -> Any:
        return dict(self) == dict(other) if isinstance(other, Mapping) else NotImplemented


Mapping.register(dict)


class MutableMapping(Mapping):
    __setitem__ = __delitem__ = _abstract

    def pop(self, key: Any, default: Any = MISSING) -> Any:
        value = self[key] if default is MISSING else Mapping.get(self, key, MISSING)
        if value is MISSING:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple[Any, Any]:
        for key in self:
            return key, MutableMapping.pop(self, key)
        raise KeyError

    def clear(self) -> None:
        while len(self):
            self.popitem()

    def update(self, other: Any = (), /, **kwargs: Any) -> None:
        pairs = [(key, other[key]) for key in other.keys()] if hasattr(other, "keys") else other  # noqa: SIM118
        for source in pairs, kwargs.items():
            for key, value in source:
                self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        value = Mapping.get(self, key, MISSING)
        if value is MISSING:
            value = self[key] = default
        return value


MutableMapping.register(dict)


class Sequence(Reversible, Collection):
    __getitem__ = _abstract
    __match_kind__ = "sequence"

    def __iter__(self) -> Any:
        place = 0
        while True:
            try:
                item = self[place]
            except IndexError:
                return
            yield item
            place += 1

    def __reversed__(self) -> Any:
        return (self[place] for place in range(len(self) - 1, -1, -1))

    def __contains__(self, value: Any) -> bool:
        return any(item is value or item == value for item in self)

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        for place in range(len(self))[start:stop]:
            if value in [self[place]]:
                return place
        raise ValueError

    def count(self, value: Any) -> int:
        return list(self).count(value)


Sequence.register(tuple)
Sequence.register(list)
Sequence.register(str)
Sequence.register(bytes)
Sequence.register(bytearray)
Sequence.register(range)


class MutableSequence(Sequence):
    __setitem__ = __delitem__ = insert = _abstract

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in list(values):
            self.append(value)

    def pop(self, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value

    def remove(self, value: Any) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        while len(self):
            self.pop()

    def reverse(self) -> None:
        for place, value in enumerate(list(self)[::-1]):
            self[place] = value

    def __iadd__(self, values: Any) -> Any:
        self.extend(values)
        return self


MutableSequence.register(list)
MutableSequence.register(bytearray)
