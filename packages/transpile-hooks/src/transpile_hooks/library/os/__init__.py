"""The environment, and paths as text. Files are Node's business."""

from __future__ import annotations

from os import path as path
from typing import Any

from transpile_hooks import js

name = "posix"
sep = "/"
pathsep = ":"
linesep = "\n"
environ = dict(js("Object.entries(globalThis.process?.env ?? {})"))
"""A copy, which Node does not see."""


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


def urandom(size: int, /) -> bytes:
    codes: list[int] = []
    while len(codes) < size:
        # One request may ask for no more.
        count = min(size - len(codes), 65536)
        codes += js("[...globalThis.crypto.getRandomValues(new Uint8Array($0))]", count)
    return bytes(codes)
