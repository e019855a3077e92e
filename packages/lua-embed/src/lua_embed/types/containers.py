"""Lists, tuples and dicts: tables that are copied as they cross."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, Generic, TypeVar

from lua_embed.errors import Mismatch
from lua_embed.runtime import Raw, Runtime, text
from lua_embed.types.base import Lane, Type, reject
from lua_embed.types.glue import Glue, Place, commas

T = TypeVar("T")
K = TypeVar("K")

_KEYS_AT_ONCE = 256


def key_step(key: object) -> str:
    """A key as a step in a mismatch's path."""
    if isinstance(key, bytes):
        key = text(key)
    if isinstance(key, str):
        return f".{key}" if key.isidentifier() else f'["{key[:40]}"]'
    return f"[{str(key).lower()}]" if isinstance(key, int | float) else "[?]"


class _Items:
    """Generated loops that move many values of one type, in batches."""

    def __init__(self, lane: Lane) -> None:
        self.width = lane.width
        self.glue = glue = Glue()
        slots, steps = glue.names(lane.width), range(lane.width)
        with glue.block("def receive(batch, out, runtime):"):
            rows = "batch" if lane.width == 1 else f"zip(*[iter(batch)] * {lane.width})"
            with glue.block(f"for {commas(slots)} in {rows}:"):
                glue.emit(f"out.append({lane.receive(glue, slots, Place())})")
        with glue.block("def send(values, out, runtime):"), glue.block("for value in values:"):
            sent = commas(lane.send(glue, "value", Place()))
            glue.emit(f"out.append({sent})" if lane.width == 1 else f"out += {sent}")

        glue.lua += ["local function read(list, first, last)", "local flat, n = {}, 0"]
        glue.lua += ["for i = first, last do", "local item = list[i]"]
        sent_slots = lane.lua_send(glue, "item")
        self.is_plain = sent_slots == ["item"]
        targets = commas([f"flat[n + {step + 1}]" for step in steps])
        glue.lua += [f"{targets} = {commas(sent_slots)}", f"n = n + {lane.width}", "end"]
        item = lane.lua_receive(glue, [f"flat[i + {step}]" for step in steps])
        glue.lua += [
            "return unpack(flat, 1, n) end",
            "local function fill(list, length, ...) local flat = {...} list = list or {}",
            f"for i = 1, select('#', ...), {lane.width} do length = length + 1",
            f"list[length] = {item} end return list end",
            "return read, fill",
        ]
        namespace = glue.python_namespace()
        self.receive, self.send = namespace["receive"], namespace["send"]

    def helpers(self, runtime: Runtime) -> tuple[Raw, Raw]:
        if self not in runtime.compiled:
            runtime.compiled[self] = self.glue.lua_result(runtime)
        helpers: tuple[Raw, Raw] = runtime.compiled[self]
        return helpers


class List(Type[list[T]]):
    """A sequence. A table with other keys than 1, 2, ... is refused, so nothing is lost."""

    may_be_string = False

    def __init__(self, item: Type[T]) -> None:
        self.item = item

    @property
    def name(self) -> str:
        item = self.item.name
        return f"({item})[]" if "|" in item or item.startswith("fun") else f"{item}[]"

    def parts(self) -> Sequence[Type[Any]]:
        return (self.item,)

    @cached_property
    def _items(self) -> _Items:
        return _Items(self.item.lane(wide=True))

    def project(self, raw: Raw, runtime: Runtime) -> list[T]:
        return self.take(raw, length_of(raw, runtime, self), runtime)

    def take(self, raw: Raw, length: int, runtime: Runtime) -> list[T]:
        """Project items 1 to `length`."""
        out: list[T] = []
        items = self._items
        read = runtime.core.slice if items.is_plain else items.helpers(runtime)[0]
        runtime.descend()
        try:
            if quick := self.item.project_list(raw, length, runtime):
                return quick
            strings = self.item.may_be_string or items.width > 1
            for batch in runtime.read(read, raw, length, strings=strings):
                if self.item.all_native(batch):
                    out += batch
                else:
                    items.receive(batch, out, runtime)
        except Mismatch as error:
            error.within(f"[{len(out) + 1}]")
            raise
        finally:
            runtime.ascend()
        return out

    def embed(self, value: Iterable[T], runtime: Runtime) -> Raw:
        if type(value) is not list and (
            not isinstance(value, Sequence | Set) or isinstance(value, str | bytes)
        ):
            reject(self.name, value)
        if type(value) is list and (quick := self.item.embed_all(value)) is not None:
            strings = bool(value) and isinstance(value[0], str | bytes)
            with suppress(OverflowError, TypeError, UnicodeError):  # The loop below finds the item.
                return runtime.table_of_alike(quick, strings=strings)
        items = self._items
        slots: list[Raw] = []
        runtime.descend()
        try:
            items.send(value, slots, runtime)
        except Mismatch as error:
            error.within(f"[{len(slots) // items.width + 1}]")
            raise
        finally:
            runtime.ascend()
        if items.is_plain:
            return runtime.table_of(slots)
        return runtime.build(items.helpers(runtime)[1], slots, items.width)


def _fill(
    target: dict[Any, Any] | set[Any], items: Iterator[Any], count: int, runtime: Runtime
) -> None:
    """A script can pick keys that collide in Python too, so the clock is read as they go in."""
    for _ in range((count - 1) // _KEYS_AT_ONCE):
        target.update(islice(items, _KEYS_AT_ONCE))
        runtime.charge(0)
    target.update(items)


class Unique(List[T]):
    """A list that Python sees as a set."""

    def __init__(self, item: Type[T], *, frozen: bool) -> None:
        super().__init__(item)
        self._frozen = frozen

    def project(self, raw: Raw, runtime: Runtime) -> Any:
        items = super().project(raw, runtime)
        result: set[T] = set()
        try:
            _fill(result, iter(items), len(items), runtime)
        except TypeError:
            raise Mismatch("items that Python can hash", "a table as an item") from None
        return frozenset(result) if self._frozen else result


def length_of(raw: Raw, runtime: Runtime, expected: Type[Any]) -> int:
    length = runtime.fetch(runtime.core.list_length, raw)
    if type(length) is bytes:
        raise Mismatch(expected.name, text(length))
    return int(length)


def convert_each(
    converters: Iterable[Callable[[Any, Runtime], Any]],
    values: Iterable[Any],
    keys: Iterable[object],
    runtime: Runtime,
) -> list[Any]:
    """Convert the parts of one table, naming the key of the part that fails."""
    out = []
    runtime.descend()
    try:
        for convert, value, key in zip(converters, values, keys, strict=False):
            try:
                out.append(convert(value, runtime))
            except Mismatch as error:
                error.within(key_step(key))
                raise
    finally:
        runtime.ascend()
    return out


class Tuple(Type[tuple[Any, ...]]):
    """A sequence of fixed length. As a function's result, it is several results."""

    may_be_string = False

    def __init__(self, *items: Type[Any]) -> None:
        self.items = items

    @property
    def name(self) -> str:
        return f"[{commas([item.name for item in self.items])}]"

    def parts(self) -> Sequence[Type[Any]]:
        return self.items

    def project(self, raw: Raw, runtime: Runtime) -> tuple[Any, ...]:
        count, length = len(self.items), length_of(raw, runtime, self)
        if length > count:
            raise Mismatch(self.name, f"a list of {length} items")
        values = [item for batch in runtime.read(runtime.core.slice, raw, count) for item in batch]
        converters = [item.project for item in self.items]
        return tuple(convert_each(converters, values, range(1, count + 1), runtime))

    def embed(self, value: tuple[Any, ...], runtime: Runtime) -> Raw:
        values = self.checked(value)
        converters = [item.embed for item in self.items]
        slots = convert_each(converters, values, range(1, len(values) + 1), runtime)
        return runtime.table_of(slots)

    def checked(self, value: object, runtime: object = None) -> Sequence[Any]:
        if not isinstance(value, tuple | list):
            reject(self.name, value)
        if len(value) != len(self.items):
            raise Mismatch(self.name, f"a Python {type(value).__name__} of {len(value)} items")
        return value


def entries_of(raw: Raw, runtime: Runtime, expected: Type[Any]) -> tuple[list[Raw], list[Raw]]:
    """A table's keys, and its values."""
    table, count = runtime.fetch(runtime.core.entries, raw)
    if not table:
        raise Mismatch(expected.name, text(count))
    flat: list[Raw] = []
    for batch in runtime.read(runtime.core.slice, table, count):
        flat += batch
    return flat[::2], flat[1::2]


class Dict(Type[dict[K, T]], Generic[K, T]):
    """A table with keys of one type and values of another."""

    may_be_string = False

    def __init__(self, key: Type[K], value: Type[T]) -> None:
        self.key, self.value = key, value

    @property
    def name(self) -> str:
        return f"table<{self.key.name}, {self.value.name}>"

    def parts(self) -> Sequence[Type[Any]]:
        return self.key, self.value

    def project(self, raw: Raw, runtime: Runtime) -> dict[K, T]:
        keys, values = entries_of(raw, runtime, self)
        return self.assemble(keys, values, runtime)

    def assemble(self, keys: list[Raw], values: list[Raw], runtime: Runtime) -> dict[K, T]:
        count = len(keys)
        projected = convert_each([self.value.project] * count, values, keys, runtime)
        result: dict[K, T] = {}
        try:
            pairs = zip(self._keys(self.key.project, keys, runtime), projected, strict=True)
            _fill(result, pairs, count, runtime)
        except TypeError:
            raise Mismatch("keys that Python can hash", "a table as a key") from None
        if len(result) < count:
            raise Mismatch(self.name, "a table with keys that are equal in Python")
        return result

    def embed(self, value: Mapping[K, T], runtime: Runtime) -> Raw:
        if type(value) is not dict and not isinstance(value, Mapping):
            reject(self.name, value)
        slots: list[Raw] = [None] * (2 * len(value))
        slots[::2] = keys = self._keys(self.key.embed, value, runtime)
        if any([key is None or key != key for key in keys]):
            raise Mismatch("keys that Lua can hold", "None or NaN as a key")
        slots[1::2] = convert_each([self.value.embed] * len(keys), value.values(), value, runtime)
        return runtime.build(runtime.core.update, slots, 2)

    def _keys(
        self, convert: Callable[[Any, Runtime], Any], keys: Iterable[Any], runtime: Runtime
    ) -> list[Any]:
        runtime.descend()
        try:
            return [convert(key, runtime) for key in keys]
        except Mismatch as error:
            raise Mismatch(f"{error.expected} as a key", error.found) from None
        finally:
            runtime.ascend()
