"""Writing JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from transpile_hooks import js


class JSONEncoder:
    item_separator = ", "
    key_separator = ": "

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Any = None,
    ) -> None:
        self.skipkeys, self.sort_keys, self.indent = skipkeys, sort_keys, indent
        self.ensure_ascii, self.allow_nan = bool(ensure_ascii), allow_nan
        self.check_circular = check_circular
        if separators:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator = ","
        if default:
            self.default = default  # type: ignore[method-assign]

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return js("new $JsonWriter($0).text($1, $2)", self, o, "" if self.indent is None else "\n")

    def iterencode(self, o: Any) -> Iterator[str]:
        yield JSONEncoder.encode(self, o)
