"""Packing values into bytes. Native sizes are those of a 64-bit little-endian machine."""

from __future__ import annotations

from collections.abc import Iterator
from operator import index
from typing import Any

from transpile_hooks import js

_SIZES = {
    **dict.fromkeys("xcbB?s", 1),
    **dict.fromkeys("hH", 2),
    **dict.fromkeys("iIf", 4),
    **dict.fromkeys("lLqQnNPd", 8),
}


class error(Exception):
    pass


def _kind(code: str, size: int) -> str:
    sort = (
        "Float"
        if code in "fd"
        else ("Big" if size == 8 else "") + ("Int" if code.islower() else "Uint")
    )
    return sort + str(8 * size)


def _encode(code: str, size: int, value: Any, is_little: bool) -> bytes:
    if code in "cs":
        if not isinstance(value, (bytes, bytearray)) or (code == "c" and len(value) != 1):
            raise error(f"argument for '{code}' must be a bytes object")
        return bytes(value[:size]).ljust(size, b"\0")
    if code == "?":
        return b"\1" if value else b"\0"
    if not hasattr(value, "__float__" if code in "fd" else "__index__"):
        raise error(f"required argument is not {'a float' if code in 'fd' else 'an integer'}")
    if code not in "fd":
        low = -(1 << 8 * size - 1) if code.islower() else 0
        if not low <= index(value) < low + (1 << 8 * size):
            raise error(f"'{code}' format requires {low} <= number <= {low + (1 << 8 * size) - 1}")
    number = float(value) if code in "fd" else index(value)
    return js("$packNumber($0, $1, $2, $3)", _kind(code, size), size, number, is_little)


def _decode(code: str, data: bytes, is_little: bool) -> Any:
    if code in "cs?":
        return data != b"\0" if code == "?" else data
    return js("$unpackNumber($0, $1, $2)", _kind(code, len(data)), data, is_little)


def _content(buffer: Any) -> bytes:
    return js("$bytesOf($asBytes($0))", buffer)


class Struct:
    def __init__(self, format: Any) -> None:
        if not isinstance(format, (str, bytes)):
            raise TypeError(
                f"Struct() argument 1 must be a str or bytes object, not {type(format).__name__}"
            )
        self.format = text = format if isinstance(format, str) else format.decode()
        order = text[0] if text[:1] in ("@", "=", "<", ">", "!") else "@"
        self._is_little = order not in ">!"
        self._fields: list[tuple[str, int, int]] = []
        self.size, digits = 0, ""
        for code in "".join(text.removeprefix(order).split()):
            if code.isdigit():
                digits += code
                continue
            if code not in _SIZES:
                raise error("bad char in struct format")
            count, digits = int(digits or "1"), ""
            size = count if code == "s" else 4 if code in "lL" and order != "@" else _SIZES[code]
            if order == "@":
                self.size += -self.size % _SIZES[code]
            for _ in range(1 if code == "s" else count):
                if code != "x":
                    self._fields.append((code, self.size, size))
                self.size += size
        if digits:
            raise error("repeat count given without format specifier")

    def pack(self, *values: Any) -> bytes:
        if len(values) != len(self._fields):
            raise error(f"pack expected {len(self._fields)} items for packing (got {len(values)})")
        data = b""
        for place, (code, start, size) in enumerate(self._fields):
            data = data.ljust(start, b"\0") + _encode(code, size, values[place], self._is_little)
        return data.ljust(self.size, b"\0")

    def _start(self, data: bytes, offset: int) -> int:
        start = offset + len(data) if offset < 0 else offset
        if not 0 <= start <= len(data) - self.size:
            raise error(f"a buffer of {len(data)} bytes has no {self.size} at offset {offset}")
        return start

    def pack_into(self, buffer: Any, offset: int, *values: Any) -> None:
        start = self._start(_content(buffer), offset)
        buffer[start : start + self.size] = self.pack(*values)

    def unpack_from(self, buffer: Any, offset: int = 0) -> tuple[Any, ...]:
        data = _content(buffer)
        base = self._start(data, offset)
        return tuple(
            [
                _decode(code, data[base + at : base + at + size], self._is_little)
                for code, at, size in self._fields
            ]
        )

    def unpack(self, buffer: Any) -> tuple[Any, ...]:
        if len(_content(buffer)) != self.size:
            raise error(f"unpack requires a buffer of {self.size} bytes")
        return self.unpack_from(buffer)

    def iter_unpack(self, buffer: Any) -> Iterator[tuple[Any, ...]]:
        data = _content(buffer)
        if not self.size or len(data) % self.size:
            raise error(f"iterative unpacking requires a buffer of a multiple of {self.size} bytes")
        return (self.unpack_from(data, start) for start in range(0, len(data), self.size))


_compiled: dict[str, Struct] = {}


def _struct(format: Any) -> Struct:
    if not isinstance(format, str):
        return Struct(format)
    if format not in _compiled:
        if len(_compiled) > 100:
            _compiled.clear()
        _compiled[format] = Struct(format)
    return _compiled[format]


def calcsize(format: Any, /) -> int:
    return _struct(format).size


def pack(format: Any, /, *values: Any) -> bytes:
    return _struct(format).pack(*values)


def pack_into(format: Any, buffer: Any, offset: int, /, *values: Any) -> None:
    _struct(format).pack_into(buffer, offset, *values)


def unpack(format: Any, buffer: Any, /) -> tuple[Any, ...]:
    return _struct(format).unpack(buffer)


def unpack_from(format: Any, /, buffer: Any, offset: int = 0) -> tuple[Any, ...]:
    return _struct(format).unpack_from(buffer, offset)


def iter_unpack(format: Any, buffer: Any, /) -> Iterator[tuple[Any, ...]]:
    return _struct(format).iter_unpack(buffer)
