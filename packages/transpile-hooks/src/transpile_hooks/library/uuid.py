"""The identifiers of RFC 4122."""

from __future__ import annotations

import builtins
from hashlib import md5, sha1
from os import urandom
from typing import Any

from ._shared import Ordered


class UUID(Ordered):
    __slots__ = ("_number",)

    def __init__(
        self, hex: Any = None, bytes: Any = None, *, int: Any = None, version: Any = None
    ) -> None:
        if (hex is None) + (bytes is None) + (int is None) != 2:
            raise TypeError(
                "one of the hex, bytes, bytes_le, fields, or int arguments must be given"
            )
        number = int
        if hex is not None:
            digits = hex.removeprefix("urn:").removeprefix("uuid:").strip("{}").replace("-", "")
            if len(digits) != 32:
                raise ValueError("badly formed hexadecimal UUID string")
            number = builtins.int(digits, 16)
        elif bytes is not None:
            if len(bytes) != 16:
                raise ValueError("bytes is not a 16-char string")
            number = builtins.int.from_bytes(bytes, "big")
        if number >> 128:
            raise ValueError("int is out of range (need a 128-bit value)")
        if version is not None:
            number = number & ~(15 << 76 | 3 << 62) | version << 76 | 2 << 62
        self._number = number

    @property
    def int(self) -> Any:
        return self._number

    @property
    def bytes(self) -> Any:
        return self._number.to_bytes(16, "big")

    @property
    def hex(self) -> str:
        return self.bytes.hex()

    @property
    def version(self) -> Any:
        return self._number >> 76 & 15 if self._number >> 62 & 3 == 2 else None

    def _compare(self, other: Any, is_equality: bool) -> Any:
        return self._number - other._number if isinstance(other, UUID) else None

    def __hash__(self) -> Any:
        return hash(self._number)

    def __int__(self) -> Any:
        return self._number

    def __str__(self) -> str:
        text = self.hex
        return "-".join([text[:8], text[8:12], text[12:16], text[16:20], text[20:]])

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"


def uuid3(namespace: UUID, name: str) -> UUID:
    return UUID(None, md5(namespace.bytes + name.encode()).digest(), version=3)


def uuid4() -> UUID:
    return UUID(None, urandom(16), version=4)


def uuid5(namespace: UUID, name: str) -> UUID:
    return UUID(None, sha1(namespace.bytes + name.encode()).digest()[:16], version=5)


NAMESPACE_DNS = UUID("6ba7b810-9dad-11d1-80b4-00c04fd430c8")
NAMESPACE_URL = UUID("6ba7b811-9dad-11d1-80b4-00c04fd430c8")
