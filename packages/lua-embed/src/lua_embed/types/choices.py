"""Types that offer a choice: options, defaults, enums and unions."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from lua_embed.errors import Mismatch
from lua_embed.runtime import Raw, Runtime, lua_type, text
from lua_embed.types.base import Lane, Type, reject
from lua_embed.types.glue import Convert, Glue, Place

T = TypeVar("T")


class _Nullable(Lane):
    """Handles nil, and leaves the rest to the inner type's lane."""

    def __init__(self, type: Type[Any], inner: Type[Any]) -> None:
        super().__init__(type)
        self.inner = inner.lane()

    def lua_send(self, glue: Glue, value: str) -> list[str]:
        return self.inner.lua_send(glue, value)

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        absent = super().receive(glue, slots, place) if isinstance(self.type, Default) else "None"
        return f"({absent} if {slots[0]} is None else {self.inner.receive(glue, slots, place)})"

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        return [f"(None if {value} is None else {self.inner.send(glue, value, place)[0]})"]

    def lua_receive(self, glue: Glue, slots: Sequence[str]) -> str:
        return self.inner.lua_receive(glue, slots)


class Option(Type[T | None]):
    """The inner type, or nil for None."""

    nullable = True

    def __init__(self, inner: Type[T]) -> None:
        self.inner, self.may_be_string = inner, inner.may_be_string

    @property
    def name(self) -> str:
        inner = self.inner.name
        return f"({inner})|nil" if inner.startswith("fun") else f"{inner}|nil"

    def parts(self) -> Sequence[Type[Any]]:
        return (self.inner,)

    def project(self, raw: Raw, runtime: Runtime) -> T | None:
        return None if raw is None else self.inner.project(raw, runtime)

    def embed(self, value: T | None, runtime: Runtime) -> Raw:
        return None if value is None else self.inner.embed(value, runtime)

    def lane(self, *, wide: bool = False) -> Lane:
        return _Nullable(self, self.inner)


class Default(Type[T]):
    """The inner type, where nil stands for `value`, or for what `factory` makes."""

    nullable = True

    def __init__(
        self, inner: Type[T], value: Any = None, *, factory: Callable[[], T] | None = None
    ) -> None:
        self.inner, self.may_be_string = inner, inner.may_be_string
        self.make: Callable[[], T] = factory or (lambda: value)

    @property
    def name(self) -> str:
        return self.inner.name

    def parts(self) -> Sequence[Type[Any]]:
        return (self.inner,)

    def project(self, raw: Raw, runtime: Runtime) -> T:
        return self.make() if raw is None else self.inner.project(raw, runtime)

    def embed(self, value: T, runtime: Runtime) -> Raw:
        return None if value is None else self.inner.embed(value, runtime)

    def lane(self, *, wide: bool = False) -> Lane:
        return _Nullable(self, self.inner)


class _WrongTag(Mismatch):
    """Tells a union that the value was not meant for this alternative."""


class Enum(Type[T]):
    """A few Lua strings, numbers or booleans, each standing for a Python value."""

    def __init__(
        self,
        members: Mapping[Any, T] | Sequence[tuple[Any, T]],
        *,
        name: str | None = None,
        doc: str = "",
    ) -> None:
        members = list(members.items()) if isinstance(members, Mapping) else members
        self.label, self.doc = name, doc
        self.choices = "|".join([json.dumps(key, ensure_ascii=False) for key, _ in members])
        pairs = [(k.encode() if isinstance(k, str) else k, v) for k, v in members]
        # Python thinks that `True == 1`; Lua does not.
        self._values = {(type(raw) is bool, raw): value for raw, value in pairs}
        self._raws = [(value, raw) for raw, value in pairs]

    @property
    def name(self) -> str:
        return self.label or self.choices

    @property
    def _expected(self) -> str:
        return f"{self.label} ({self.choices})" if self.label else self.choices

    def project(self, raw: Raw, runtime: Runtime) -> T:
        try:
            return self._values[type(raw) is bool, raw]
        except KeyError:
            raise _WrongTag(self._expected, runtime.describe(raw)) from None

    def embed(self, value: T, runtime: Runtime) -> Raw:
        for member, raw in self._raws:
            if member is value or (type(member) is type(value) and member == value):
                return raw
        try:
            reject(self._expected, value)
        except Mismatch as error:
            raise _WrongTag(error.expected, error.found) from None


class Union(Type[Any]):
    """The first alternative that fits, starting with those that ignore the fewest keys.

    A number keeps its kind if an alternative has it.
    """

    def __init__(self, *alternatives: Type[Any]) -> None:
        self.alternatives = alternatives
        self.nullable = any([alternative.nullable for alternative in alternatives])
        self._natives = {alternative.native for alternative in alternatives} & {bool, int, float}

    @property
    def name(self) -> str:
        return "|".join([alternative.name for alternative in self.alternatives])

    def parts(self) -> Sequence[Type[Any]]:
        return self.alternatives

    def project(self, raw: Raw, runtime: Runtime) -> Any:
        if type(raw) in self._natives:
            return raw
        order = self.alternatives
        if self._has_record and lua_type(raw) == "table":
            keys = text(runtime.push(runtime.core.some_keys, raw))
            order = self._ranked(keys.split("\0")[:-1])
        return self._first({choice: choice.project for choice in order}, raw, runtime)

    def embed(self, value: Any, runtime: Runtime) -> Raw:
        if type(value) in self._natives and type(value) is not int:
            return value
        order = self.alternatives
        if self._has_record:
            fields = getattr(value, "__dataclass_fields__", ())
            order = self._ranked(value if isinstance(value, Mapping) else fields)
        exact_first = sorted(order, key=lambda choice: choice.native is not type(value))
        return self._first({choice: choice.embed for choice in exact_first}, value, runtime)

    @cached_property
    def _has_record(self) -> bool:
        return any([choice.kept_keys is not None for choice in self.alternatives])

    def _ranked(self, keys: Collection[Any]) -> tuple[Type[Any], ...]:
        def ignored(choice: Type[Any]) -> int:
            return 0 if choice.kept_keys is None else len(set(keys) - choice.kept_keys)

        return tuple(sorted(self.alternatives, key=ignored))

    def _first(self, converters: Mapping[Type[Any], Convert], value: Any, runtime: Runtime) -> Any:
        # Exceptions are not kept: their frames would hold on to Lua's references.
        missed = {}
        for choice, convert in converters.items():
            try:
                return convert(value, runtime)
            except Mismatch as error:
                is_tag = isinstance(error, _WrongTag) and error.path.count(".") <= 1
                missed[choice] = error.path, error.expected, error.found, is_tag
        misses = [missed[choice] for choice in self.alternatives]
        inside = [miss for miss in misses if miss[0]]
        meant = [miss for miss in inside if not miss[3]]
        if meant:
            path, expected, found, _ = max(meant, key=lambda miss: len(miss[0]))
        elif inside:
            path, _, found, _ = inside[0]
            expected = "|".join([miss[1] for miss in inside if miss[0] == path])
        else:
            path, expected, found = "", self.name, misses[0][2]
        raise Mismatch(expected, found).within(path)


class Recursive(Type[T]):
    """A named type that is only made when first used, so that it can refer to itself."""

    def __init__(self, name: str, make: Callable[[], Type[T]]) -> None:
        self.label, self._make = name, make

    @cached_property
    def target(self) -> Type[T]:
        return self._make()

    @property
    def name(self) -> str:
        return self.label

    def parts(self) -> Sequence[Type[Any]]:
        return (self.target,)

    def project(self, raw: Raw, runtime: Runtime) -> T:
        return self.target.project(raw, runtime)

    def embed(self, value: T, runtime: Runtime) -> Raw:
        return self.target.embed(value, runtime)
