"""Writing JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from transpile_hooks import emit


@emit("$jsonQuote($raw($0), $1)")
def _quote(text: str, is_ascii: bool) -> str: ...


@emit("$py$repr($raw($0))")
def _numeral(number: Any) -> str: ...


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
            self.default = default

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return self._value(o, "" if self.indent is None else "\n", [])

    def iterencode(self, o: Any) -> Iterator[str]:
        yield JSONEncoder.encode(self, o)

    def _scalar(self, value: Any) -> str | None:
        if value is None:
            return "null"
        if value is True or value is False:
            return "true" if value else "false"
        if isinstance(value, int):
            return _numeral(value)
        if not isinstance(value, float):
            return None
        text = _numeral(value)
        if value - value == 0:
            return text
        if not self.allow_nan:
            raise ValueError("Out of range float values are not JSON compliant")
        return "NaN" if text == "nan" else text.replace("inf", "Infinity")

    def _value(self, value: Any, margin: str, around: list[Any]) -> str:
        if isinstance(value, str):
            return _quote(value, self.ensure_ascii)
        text = self._scalar(value)
        if text is not None:
            return text
        # A cycle shows soon enough below this depth, which keeps the search off the usual path.
        if len(around) > 32 and any(each is value for each in around):
            raise ValueError("Circular reference detected")
        around.append(value)
        indent = self.indent
        inner = (
            margin
            if indent is None
            else margin + (indent if isinstance(indent, str) else " " * indent)
        )
        if isinstance(value, dict):
            text = self._members(value, inner, around)
            text = f"{{{text}{margin}}}" if text else "{}"
        elif isinstance(value, list) or isinstance(value, tuple):  # noqa: SIM101 - quicker apart
            text = (self.item_separator + inner).join(
                [self._value(item, inner, around) for item in value]
            )
            text = f"[{inner}{text}{margin}]" if text else "[]"
        else:
            text = self._value(self.default(value), margin, around)
        around.pop()
        return text

    def _members(self, mapping: Any, margin: str, around: list[Any]) -> str:
        if self.sort_keys:
            mapping = {key: mapping[key] for key in sorted(mapping)}
        text, lead = "", margin
        for key, value in mapping.items():
            name = key if isinstance(key, str) else self._scalar(key)
            if name is not None:
                shown = self._value(value, margin, around)
                text += f"{lead}{_quote(name, self.ensure_ascii)}{self.key_separator}{shown}"
                lead = self.item_separator + margin
            elif not self.skipkeys:
                raise TypeError(
                    f"keys must be str, int, float, bool or None, not {type(key).__name__}"
                )
        return text
