"""JSON to and from Python's values."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

from .decoder import JSONDecodeError, JSONDecoder
from .encoder import JSONEncoder

_ENCODER = JSONEncoder()
_DECODER = JSONDecoder()


def dumps(obj: Any, *, cls: Any = None, **options: Any) -> str:
    return ((cls or JSONEncoder)(**options) if cls or options else _ENCODER).encode(obj)


def dump(obj: Any, fp: Any, **options: Any) -> None:
    fp.write(dumps(obj, **options))


def loads(s: Any, *, cls: Any = None, **options: Any) -> Any:
    if not isinstance(s, str):
        if not hasattr(s, "decode"):
            raise TypeError(
                f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}"
            )
        s = s.decode().removeprefix("\ufeff")
    if js("$raw($0).charCodeAt(0) === 0xfeff", s):
        raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    return ((cls or JSONDecoder)(**options) if cls or options else _DECODER).decode(s)


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)
