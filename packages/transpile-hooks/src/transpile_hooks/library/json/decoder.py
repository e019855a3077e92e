"""Reading JSON."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        lines = doc[:pos].split("\n")
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = len(lines), len(lines[-1]) + 1
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Any = None,
        parse_float: Any = None,
        parse_int: Any = None,
        parse_constant: Any = None,
        strict: bool = True,
        object_pairs_hook: Any = None,
    ) -> None:
        self.strict = strict
        self._hooks = [object_hook, object_pairs_hook, parse_float, parse_int, parse_constant]

    def _reader(self, text: str, start: int) -> Any:
        def fail(message: str, place: int) -> None:
            raise JSONDecodeError(message, text, place)

        place = js("$0.length", text[:start]) if start else 0
        is_strict = bool(self.strict)
        return js(
            "new $JsonReader($raw($0), $1, $2, $3, $4)", text, place, is_strict, self._hooks, fail
        )

    def decode(self, s: str) -> Any:
        reader = self._reader(s, 0)
        value = js("$0.value()", reader)
        js('$0.peek() >= 0 && $0.fail("Extra data")', reader)
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        reader = self._reader(s, idx)
        return js("$0.value()", reader), len(js("$0.text.slice(0, $0.at)", reader))
