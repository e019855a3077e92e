"""Values whose type is only known at run time, and references to Lua's own objects."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from lua_embed import types
from lua_embed.errors import Mismatch
from lua_embed.runtime import LONG_STRING, Raw, Runtime, lua_type, string_bytes
from lua_embed.types.base import Type, reject
from lua_embed.types.containers import Dict, List, convert_each, entries_of
from lua_embed.types.functions import Function, Varargs
from lua_embed.types.scalars import BYTES, FLOAT, INT, STR
from lua_embed.types.userdata import userdata_of

if TYPE_CHECKING:
    from typing_extensions import TypeForm

_PLAIN_DEPTH = 32

T = TypeVar("T")
R = TypeVar("R", bound="LuaValue")


class LuaValue:
    """Any Lua value, held without being looked at. Equal to another if it is the same object."""

    def __init__(self, raw: Raw, runtime: Runtime) -> None:
        self._runtime = runtime
        self._raw = runtime.keep(raw) if lua_type(raw) else raw

    @overload
    def to(self, type: Type[T]) -> T: ...
    @overload
    def to(self, type: TypeForm[T]) -> T: ...
    def to(self, type: Any) -> Any:
        """The value as this type."""
        return self._runtime.run(types.of(type).project, self._raw, self._runtime)

    def _identity(self) -> object:
        runtime = self._runtime
        if not lua_type(self._raw):
            return type(self._raw) is bool, self._raw
        return runtime.run(runtime.push, runtime.core.address, self._raw)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LuaValue) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        return f"<Lua {self._runtime.run(self._runtime.describe, self._raw)}>"


class LuaTable(LuaValue):
    """A table by reference: changes are seen on both sides."""

    @overload
    def get(self, key: object) -> Any: ...
    @overload
    def get(self, key: object, type: Type[T]) -> T: ...
    @overload
    def get(self, key: object, type: TypeForm[T]) -> T: ...
    def get(self, key: object, type: Any = Any) -> Any:
        """The value of a key, as this type."""
        runtime, wanted = self._runtime, types.of(type)

        def read() -> Any:
            raw = runtime.fetch(runtime.core.get, self._raw, *self._slots(ANY.embed(key, runtime)))
            if isinstance(wanted, Function) and lua_type(raw) == "function":
                return wanted.bind(raw, str(key), runtime, remember=True)
            return convert_each([wanted.project], [raw], [key], runtime)[0]

        return runtime.run(read)

    def set(self, key: object, value: object, type: Any = Any) -> None:
        runtime = self._runtime

        def write() -> None:
            [raw] = convert_each([types.of(type).embed], [value], [key], runtime)
            slots = self._slots(ANY.embed(key, runtime), raw)
            runtime.fetch(runtime.core.assign, self._raw, *slots)

        runtime.run(write)

    def _slots(self, *slots: Raw) -> tuple[Raw, ...]:
        self._runtime.expect_strings(string_bytes(slots))
        return slots

    def items(self) -> list[tuple[Any, Any]]:
        """Keys and values. Tables among them stay references."""
        runtime = self._runtime

        def read() -> list[tuple[Any, Any]]:
            pairs = zip(*entries_of(self._raw, runtime, TABLE), strict=True)
            return [(_shallow(key, runtime), _shallow(value, runtime)) for key, value in pairs]

        return runtime.run(read)

    def __getitem__(self, key: object) -> Any:
        """The value of a key. A table stays a reference."""
        return self.get(key, _SHALLOW)

    def __setitem__(self, key: object, value: object) -> None:
        self.set(key, value)

    def __contains__(self, key: object) -> bool:
        return self[key] is not None

    def __iter__(self) -> Iterator[Any]:
        return iter([key for key, _ in self.items()])

    def __len__(self) -> int:
        runtime = self._runtime
        return runtime.run(
            lambda: INT.project(runtime.fetch(runtime.core.length, self._raw), runtime)
        )

    def __bool__(self) -> bool:
        return True


class LuaFunction(LuaValue):
    """A function of unknown signature. A call gives its first result."""

    def __call__(self, *arguments: object) -> Any:
        return call(self._raw, "", arguments, ANY, self._runtime)

    @overload
    def coroutine(self) -> Coroutine[Any]: ...
    @overload
    def coroutine(self, yields: Type[T]) -> Coroutine[T]: ...
    @overload
    def coroutine(self, yields: TypeForm[T]) -> Coroutine[T]: ...
    def coroutine(self, yields: Any = Any) -> Coroutine[Any]:
        """A new coroutine that runs this function; the first `resume` gives the arguments."""
        runtime = self._runtime
        return runtime.run(
            lambda: Coroutine(
                runtime.fetch(runtime.core.create, self._raw), runtime, types.of(yields)
            )
        )


class Coroutine(LuaValue, Generic[T]):
    """A Lua coroutine. Iterating gives what it yields."""

    def __init__(self, raw: Raw, runtime: Runtime, yields: Type[T] | None = None) -> None:
        super().__init__(raw, runtime)
        self._yields: Type[Any] = yields or ANY
        self.result: Any = None
        """What the coroutine returned, once it has."""

    @property
    def status(self) -> str:
        runtime = self._runtime
        return str(runtime.run(runtime.push, runtime.core.status, self._raw).decode())

    def resume(self, *arguments: object) -> T:
        """Run to the next `yield`, and give its value. Raises `StopIteration` at the end."""
        runtime = self._runtime

        def step() -> tuple[bool, Any]:
            resume = runtime.push(runtime.core.resumer, self._raw)
            values = call(resume, "", arguments, _ALL_RESULTS, runtime)
            replay = runtime.push(runtime.core.constant, *[value._raw for value in values])
            ended = self.status == "dead"
            return ended, call(replay, "", (), ANY if ended else self._yields, runtime)

        if self.status == "dead":
            raise StopIteration
        ended, value = runtime.run(step)
        if ended:
            self.result = value
            raise StopIteration(value)
        yielded: T = value
        return yielded

    def __iter__(self) -> Iterator[T]:
        return self

    def __next__(self) -> T:
        return self.resume()


@lru_cache(maxsize=256)
def _signature(arity: int | None, result: Type[Any]) -> Function:
    return Function([Varargs(ANY)] if arity is None else [ANY] * arity, result)


def call(raw: Raw, name: str, arguments: Sequence[Any], result: Type[T], runtime: Runtime) -> T:
    """Call a Lua function with arguments of any types."""
    signature = _signature(len(arguments) if len(arguments) <= 8 else None, result)
    value: T = runtime.run(lambda: signature.bind(raw, name, runtime)(*arguments))
    return value


class Reference(Type[R]):
    """Lua values of one kind, held by reference."""

    def __init__(self, kind: str, make: Callable[[Raw, Runtime], R]) -> None:
        self.kind, self._make = kind, make
        self.may_be_string = self.nullable = kind == "any"

    @property
    def name(self) -> str:
        return self.kind

    def project(self, raw: Raw, runtime: Runtime) -> R:
        if self.kind != "any" and _kind(raw, runtime) != self.kind:
            runtime.mismatch(self.kind, raw)
        return self._make(raw, runtime)

    def embed(self, value: R, runtime: Runtime) -> Raw:
        if not isinstance(value, LuaValue):
            reject(self.kind, value)
        if value._runtime is not runtime:
            raise Mismatch(self.kind, "a value of another interpreter")
        if self.kind != "any" and _kind(value._raw, runtime) != self.kind:
            runtime.mismatch(self.kind, value._raw)
        return value._raw


def _kind(raw: Raw, runtime: Runtime) -> str | None:
    kind = lua_type(raw)
    return "userdata" if kind == "table" and runtime.core.identify(raw) else kind


def _shallow(raw: Raw, runtime: Runtime) -> Any:
    return LuaTable(raw, runtime) if _kind(raw, runtime) == "table" else ANY.project(raw, runtime)


class _NotPlain(Exception):
    pass


def _plain_copy(value: Any, depth: int, allowance: list[int]) -> Any:
    """A copy of JSON-like data, with its strings encoded."""
    cls = type(value)
    if (cls is str or cls is bytes) and len(value) <= LONG_STRING // 4:
        allowance[0] -= len(value) >> 4
        return value.encode() if cls is str else value
    if cls is int or cls is float or cls is bool or value is None:
        return value
    if (cls is not dict and cls is not list) or depth == _PLAIN_DEPTH or allowance[0] < len(value):
        raise _NotPlain
    allowance[0] -= 4 + len(value)
    if cls is list:
        return [_plain_copy(item, depth + 1, allowance) for item in value]
    # Many keys could collide, which only the usual way looks out for.
    if len(value) > 4096 or not {str, bytes, int}.issuperset(map(type, value)):
        raise _NotPlain
    return {
        key.encode() if type(key) is str and len(key) < 256 else _plain_copy(key, 0, allowance): (
            _plain_copy(item, depth + 1, allowance)
        )
        for key, item in value.items()
    }


class Dynamic(Type[Any]):
    """Any value. Tables are copied: to lists if their keys are 1 to n, else to dicts."""

    name, nullable = "any", True

    def __init__(self) -> None:
        self._list, self._dict = List(self), Dict(self, self)
        self._plain: dict[type, Type[Any]] = {
            str: STR,
            int: INT,
            list: self._list,
            dict: self._dict,
        }

    def project(self, raw: Raw, runtime: Runtime) -> Any:
        if type(raw) is bytes:
            try:
                return raw.decode()
            except UnicodeDecodeError:
                return raw
        if raw is None or type(raw) in (int, float, bool):
            return raw
        kind = lua_type(raw)
        if kind != "table":
            holders: dict[object, type[LuaValue]] = {"function": LuaFunction, "thread": Coroutine}
            return holders.get(kind, LuaValue)(raw, runtime)
        shape, *items = runtime.push(runtime.core.unfold, raw, runtime.batch_size())
        if shape == b"userdata":
            return runtime.objects[items[0]]
        if shape == b"long list":
            return self._list.take(raw, items[0], runtime)
        if shape == b"long dict":
            return self._dict.project(raw, runtime)
        runtime.charge(64 + 16 * len(items) + string_bytes(items))
        if shape == b"dict":
            return self._dict.assemble(items[::2], items[1::2], runtime)
        return convert_each([self.project] * len(items), items, count(1), runtime)

    def embed(self, value: Any, runtime: Runtime) -> Raw:
        cls = type(value)
        if value is None or cls is bool or cls is float or cls is bytes:
            return value
        is_outermost = runtime.level <= 1 and runtime.limits.nesting > _PLAIN_DEPTH + 1
        if is_outermost and (cls is dict or cls is list):
            # Plain data crosses in one call. On any fault, the usual way finds what it was.
            with suppress(_NotPlain, UnicodeError, OverflowError):
                return runtime.tree_of(_plain_copy(value, 0, [runtime.memory // 16]))
        return (self._plain.get(cls) or self._type_of(value)).embed(value, runtime)

    def _type_of(self, value: object) -> Type[Any]:
        if isinstance(value, LuaValue):
            return VALUE
        if declared := userdata_of(type(value)) or types.derive.declared_for(type(value)):
            return declared
        fallbacks: list[tuple[Any, Type[Any]]] = [
            (str, STR),
            (bytes | bytearray | memoryview, BYTES),
            (int, INT),
            (float, FLOAT),
            (Mapping, self._dict),
            (Sequence | Set, self._list),
        ]
        for classes, fallback in fallbacks:
            if isinstance(value, classes):
                return fallback
        if hasattr(value, "lua_function"):
            return _signature(None, self)
        if callable(value):
            return types.signature_of(value)
        reject("a value that Lua can hold (declare its class as userdata)", value)


class _Shallow(Dynamic):
    def project(self, raw: Raw, runtime: Runtime) -> Any:
        return _shallow(raw, runtime)


ANY: Type[Any] = Dynamic()
VALUE = Reference("any", LuaValue)
TABLE = Reference("table", LuaTable)
FUNCTION = Reference("function", LuaFunction)
_SHALLOW = _Shallow()
_ALL_RESULTS = Varargs(VALUE)
