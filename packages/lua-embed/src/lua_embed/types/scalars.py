"""Booleans, numbers, strings and nothing."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from lua_embed.errors import Mismatch
from lua_embed.runtime import Raw, Runtime
from lua_embed.types.base import Lane, Type, reject
from lua_embed.types.glue import Glue, Place, lua_string

_SMALL = 2**30 - 1


class _NativeLane(Lane):
    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        return self._either(slots[0], "", super().receive(glue, slots, place))

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        fits = ""
        if self.type.native is int and glue.check_range:
            # Python compares small integers fastest.
            fits = f" and ({value} < {_SMALL} and {value} > -{_SMALL} or {value}.bit_length() < 64)"
        return [self._either(value, fits, super().send(glue, value, place)[0])]

    def _either(self, value: str, condition: str, otherwise: str) -> str:
        assert self.type.native
        test = f"type({value}) is {self.type.native.__name__}{condition}"
        return f"({value} if {test} else {otherwise})"


class _Bool(Type[bool]):
    name, native, may_be_string = "boolean", bool, False

    def project(self, raw: Raw, runtime: Runtime) -> bool:
        return raw if type(raw) is bool else runtime.mismatch(self.name, raw)

    def embed(self, value: bool, runtime: Runtime) -> Raw:
        return value if type(value) is bool else reject(self.name, value)

    def lane(self, *, wide: bool = False) -> Lane:
        return _NativeLane(self)


class _Truthy(_Bool):
    nullable = True

    def project(self, raw: Raw, runtime: Runtime) -> bool:
        return raw is not None and raw is not False


class _PresenceLane(Lane):
    def __init__(self, type: Presence) -> None:
        super().__init__(type)
        self.text, self.may_be_string = type.text, [False]

    def lua_send(self, glue: Glue, value: str) -> list[str]:
        return [f"not not {value}"]

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        return BOOL.lane().send(glue, value, place)

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        return slots[0]

    def lua_receive(self, glue: Glue, slots: Sequence[str]) -> str:
        return f"({slots[0]} and {lua_string(self.text)} or nil)"


class Presence(Type[bool]):
    """A boolean as old Lua had it: false is nil, and true is this string."""

    name, nullable = "boolean", True

    def __init__(self, text: str) -> None:
        self.text = text

    def project(self, raw: Raw, runtime: Runtime) -> bool:
        return TRUTHY.project(raw, runtime)

    def embed(self, value: bool, runtime: Runtime) -> Raw:
        return self.text.encode() if BOOL.embed(value, runtime) else None

    def lane(self, *, wide: bool = False) -> Lane:
        return _PresenceLane(self) if wide else Lane(self)


class _Int(Type[int]):
    name, native, may_be_string = "integer", int, False

    def project(self, raw: Raw, runtime: Runtime) -> int:
        if type(raw) is int:
            return raw
        if type(raw) is float and raw.is_integer() and -(2**63) <= raw < 2**63:
            return int(raw)
        runtime.mismatch(self.name, raw)

    def embed(self, value: int, runtime: Runtime) -> Raw:
        if not isinstance(value, int | numbers.Integral):
            reject(self.name, value)
        if not -(2**63) <= value < 2**63:
            reject("an integer of 64 bits", value)
        return int(value)

    def lane(self, *, wide: bool = False) -> Lane:
        return _NativeLane(self)


class _Float(Type[float]):
    name, native, may_be_string = "number", float, False

    def project(self, raw: Raw, runtime: Runtime) -> float:
        return float(raw) if type(raw) in (float, int) else runtime.mismatch(self.name, raw)

    def embed(self, value: float, runtime: Runtime) -> Raw:
        if isinstance(value, float | int | numbers.Real):
            with suppress(OverflowError):
                return float(value)
        reject(self.name, value)

    def lane(self, *, wide: bool = False) -> Lane:
        return _NativeLane(self)


class Bytes(Type[bytes]):
    """Any string. `numbers`, if given, prints a number that stands in its place."""

    name, native = "string", bytes

    def __init__(self, numbers: Callable[[float], str] | None = None) -> None:
        self.numbers = numbers

    def project(self, raw: Raw, runtime: Runtime) -> bytes:
        if self.numbers and type(raw) in (int, float):
            return self.numbers(raw).encode()
        return raw if type(raw) is bytes else runtime.mismatch(self.name, raw)

    def embed(self, value: bytes, runtime: Runtime) -> Raw:
        if not isinstance(value, bytes | bytearray | memoryview):
            reject("bytes", value)
        return bytes(value)

    def lane(self, *, wide: bool = False) -> Lane:
        return _NativeLane(self)


class _TextLane(Lane):
    type: String

    def _convert(self, glue: Glue, value: str, method: str, place: Place, otherwise: str) -> str:
        test = f"type({value}) is {'bytes' if method == 'decode' else 'str'}"
        if not (glue.explains_unicode and self.type.errors == "strict" and not place.path):
            test += f" and {value}.isascii()"
        return f"({value}.{method}() if {test} else {otherwise})"

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        return self._convert(glue, slots[0], "decode", place, super().receive(glue, slots, place))

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        return [self._convert(glue, value, "encode", place, super().send(glue, value, place)[0])]


class String(Type[str]):
    """Text in UTF-8. `errors` is as for `bytes.decode`; `numbers` as for `Bytes`."""

    name = "string"

    def __init__(
        self, errors: str = "strict", numbers: Callable[[float], str] | None = None
    ) -> None:
        self.errors, self._bytes = errors, Bytes(numbers)

    def project(self, raw: Raw, runtime: Runtime) -> str:
        if type(raw) is not bytes:
            raw = self._bytes.project(raw, runtime)
        try:
            return bytes.decode(raw, "utf-8", self.errors)
        except UnicodeDecodeError as error:
            found = f"a string whose byte {error.start + 1} (0x{raw[error.start]:02x}) is not UTF-8"
            raise Mismatch("UTF-8 text", found) from None

    def embed(self, value: str, runtime: Runtime) -> Raw:
        if not isinstance(value, str):
            reject(self.name, value)
        try:
            return str.encode(value, "utf-8", self.errors)
        except UnicodeEncodeError:
            raise Mismatch("UTF-8 text", "a string with a lone surrogate") from None

    def project_list(self, table: Raw, length: int, runtime: Runtime) -> list[str] | None:
        """A long list crosses as one string, unless an item holds the separator."""
        joined = runtime.fetch(runtime.core.joined, table, length) if length > 16 else None
        if joined is not None:
            runtime.charge(len(joined) + 16 * length)
            with suppress(UnicodeError):
                items: list[str] = joined.decode().split("\0")
                return items if len(items) == length else None
        return None

    def embed_all(self, values: Sequence[str]) -> Iterable[Raw] | None:
        return map(str.encode, values)  # A list of these would not stay in the processor's cache.

    def lane(self, *, wide: bool = False) -> Lane:
        return _TextLane(self)


class _Unit(Type[None]):
    name, may_be_string, nullable = "nil", False, True

    def project(self, raw: Raw, runtime: Runtime) -> None:
        if raw is not None:
            runtime.mismatch(self.name, raw)

    def embed(self, value: Any, runtime: Runtime) -> Raw:
        return None if value is None else reject(self.name, value)


BOOL: Type[bool] = _Bool()
TRUTHY: Type[bool] = _Truthy()
"""Takes any Lua value, as a condition does."""
INT: Type[int] = _Int()
FLOAT: Type[float] = _Float()
STR: Type[str] = String()
BYTES: Type[bytes] = Bytes()
UNIT: Type[None] = _Unit()
