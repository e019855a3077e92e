"""Message digests. The message is kept until its digest is asked for."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js


class _Hash:
    block_size = 64

    def __init__(self, name: str, digest_size: int, compute: Any, data: Any) -> None:
        self.name, self.digest_size, self._compute = name, digest_size, compute
        self._message = b""
        self.update(data)

    def update(self, data: Any, /) -> None:
        if isinstance(data, str):
            raise TypeError("Strings must be encoded before hashing")
        if data is None or isinstance(data, (int, float, list, tuple, dict)):
            raise TypeError("object supporting the buffer API required")
        self._message += bytes(data)

    def digest(self) -> bytes:
        return self._compute(self._message)

    def hexdigest(self) -> str:
        return self.digest().hex()

    def copy(self) -> _Hash:
        return _Hash(self.name, self.digest_size, self._compute, self._message)


def md5(string: Any = b"", *, usedforsecurity: bool = True) -> _Hash:
    return _Hash("md5", 16, lambda data: js("$mdDigest($0.$s)", data), string)


def sha1(string: Any = b"", *, usedforsecurity: bool = True) -> _Hash:
    return _Hash("sha1", 20, lambda data: js("$shaOneDigest($0.$s)", data), string)


def sha256(string: Any = b"", *, usedforsecurity: bool = True) -> _Hash:
    return _Hash("sha256", 32, lambda data: js("$shaTwoDigest($0.$s)", data), string)
