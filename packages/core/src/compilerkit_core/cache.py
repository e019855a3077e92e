"""A bounded store of bytes in the user's cache folder, keyed by content.

The cache only ever saves time: a missing, corrupt or read-only entry is a miss.
"""

from __future__ import annotations

import hashlib
import os
import sys
import zlib
from contextlib import suppress

from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import StrPath, write_atomic


def cache_folder() -> str:
    if chosen := os.environ.get("COMPILERKIT_CACHE_DIR"):
        return chosen
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(base or os.path.expanduser(default), "compilerkit")


def content_key(*parts: str | bytes) -> str:
    """A name for an entry that depends on exactly these parts and on Python's version."""
    digest = hashlib.sha256(sys.version.encode())
    for part in parts:
        data = part.encode("utf-8", "surrogatepass") if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8, "little") + data)
    return digest.hexdigest()[:40]


def fingerprint(*folders: StrPath) -> str:
    """A key part that changes whenever a file below the folders does, without reading any."""
    stamps = []
    for top in folders:
        for folder, subfolders, names in os.walk(top):
            subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
            for name in sorted(names):
                with suppress(OSError):
                    status = os.stat(os.path.join(folder, name))
                    stamps.append(f"{folder}/{name} {status.st_size} {status.st_mtime_ns}")
    return content_key(*stamps)


class Cache:
    """One named folder of entries. Past `limit` bytes, the least recently used go."""

    def __init__(self, name: str, limit: int = 256 * 2**20) -> None:
        self.name = name
        self.limit = limit

    @property
    def folder(self) -> str:
        return os.path.join(cache_folder(), self.name)

    def get(self, key: str) -> bytes | None:
        path = os.path.join(self.folder, key)
        try:
            with open(path, "rb") as file:
                checksum, data = file.read(4), file.read()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        return data if checksum == _checksum(key, data) else None

    def put(self, key: str, data: bytes) -> None:
        with suppress(OSError, DiagnosticError):
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            write_atomic(os.path.join(self.folder, key), _checksum(key, data) + data)
            self._evict()

    def _evict(self) -> None:
        with os.scandir(self.folder) as entries:
            files = sorted([(e.stat().st_mtime_ns, e.stat().st_size, e.path) for e in entries])
        excess = sum([size for _, size, _ in files]) - self.limit
        for _, size, path in files:
            if excess <= 0:
                break
            os.unlink(path)
            excess -= size


def _checksum(key: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(key.encode())).to_bytes(4, "little")
