"""Trees in JSON, read by the schema, with errors at their JSON path."""

from __future__ import annotations

import binascii
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from compilerkit_core.garbage import collector_paused
from compilerkit_core.source import Source
from py_astgen.errors import Step, TreeError
from py_astgen.readers.json_text import MAX_DIGITS, decimal_integer, load, span_at
from py_astgen.readers.json_unions import describe, outline, spelling, without_some
from py_astgen.readers.reader import Mismatch, Read, Reader, absent, needs_no_reading
from py_astgen.readers.shapes import ROOT

_INTEGER = re.compile(r"[+-]?(?:[0-9]+|(0[xX][0-9a-fA-F]+))")
_FLOAT = re.compile(r"[+-]?(inf|infinity|nan|([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?)", re.I)
_MAX_PLANS = 10_000
_BARE_LITERALS = {"NoneLit": None, "EllipsisLit": ...}


def from_json(text: str | bytes | Source) -> Any:
    """Our nodes for the tree in `text`: a module, a statement, a list of them or an expression."""
    if isinstance(text, bytes):
        from compilerkit_core.files import decode_source

        text = decode_source("<json>", text)
    source = Source("<json>", text.removeprefix("\ufeff")) if isinstance(text, str) else text
    with collector_paused():
        return from_data(load(source), source)


def from_data(data: Any, source: Source) -> Any:
    """The tree in `data`, which was loaded from `source`."""
    try:
        return _READER.read(data, _is_statement_list(data))
    except TreeError as error:
        raise _placed(error, error.steps, source) from None


def in_json(error: TreeError, data: Any, source: Source) -> TreeError:
    """An error in the tree that `from_data` gave, with its path and place in the JSON."""
    return _placed(error, _json_steps(data, error.steps), source)


def _placed(error: TreeError, steps: Sequence[Step], source: Source) -> TreeError:
    return TreeError(error.code, error.reason, steps, span_at(source, steps), error.help, "$")


def _is_statement_list(data: Any) -> bool:
    return type(data) is list and not (data and type(data[0]) is str)


def _json_steps(data: Any, steps: Sequence[Step]) -> list[Step]:
    """The way through `data` to the place that `steps` name in the tree read from it."""
    found: list[Step] = []
    kind = "stmt" if _is_statement_list(data) else ROOT
    for step in steps:
        if isinstance(step, int):
            if type(data) is not list or step >= len(data):
                break
            found.append(step)
            data = data[step]
            continue
        inside, data = without_some(data)
        shape, holder, keys = spelling(kind, data)
        given = {f.name: (f.kind, key) for f, key in zip(shape.fields, keys, strict=False)}
        kind, key = given.get(step, (kind, None))
        if key is None:
            break
        found += [*inside, key] if holder is None else [*inside, holder, key]
        data = data[key] if holder is None else data[holder][key]
    return found


def _integer(value: object) -> int:
    if type(value) is int:
        return value
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if type(value) is str and (found := _INTEGER.fullmatch(value)):
        if not found[1] and len(value) > MAX_DIGITS:
            raise Mismatch(f"at most {MAX_DIGITS:,} decimal digits", "more", 'write "0x..."')
        return int(value, 16) if found[1] else decimal_integer(value)
    raise Mismatch("an integer, or a string of its digits", describe(value))


def _float(value: object) -> float:
    if type(value) is float:
        return value
    if (type(value) is int and abs(value) < 2**1023) or (
        type(value) is str and _FLOAT.fullmatch(value)
    ):
        return float(value)
    hint = 'write infinity and NaN as "inf" and "nan"' if value is None else None
    raise Mismatch("a number", describe(value), hint)


def _codes(value: object, limit: int) -> bool:
    return type(value) is list and all([type(x) is int and 0 <= x < limit for x in value])


def _text(value: Any) -> str:
    if type(value) is str:
        return value
    if _codes(value, 0x110000):
        return "".join(map(chr, value))
    raise Mismatch("a string", describe(value))


def _bytes(value: Any) -> bytes:
    if _codes(value, 256):
        return bytes(value)
    try:
        return binascii.a2b_base64(value, strict_mode=True)
    except (TypeError, ValueError):
        raise Mismatch("base64, or a list of numbers from 0 to 255", describe(value)) from None


class _Plan(NamedTuple):
    """How to read the values of one outline."""

    build: Callable[..., Any]
    holder: Step | None
    defaults: list[Any]
    fields: list[tuple[int, Step, type | None, Read]]
    """For each field that is given: its index, its key, the type that is kept, and its reader."""


class _JsonReader(Reader):
    path_root = "$"

    def __init__(self) -> None:
        super().__init__()
        self.tagged_literal = self.node_reader("Value")
        self._kinds |= {
            "Value": self.literal,
            "int": lambda value: self.small_integer(
                _integer(value) if type(value) is float else value
            ),
            "number": self.number,
            "integer": _integer,
            "digits": _integer,
            "float": _float,
            "text": _text,
            "bytes": _bytes,
        }

    def describe(self, value: object) -> str:
        return describe(value)

    def context(self, value: object) -> None:
        if value is not None and not re.search(r"'(Load|Store|Del)'", repr(value)[:80]):
            raise Mismatch("`Load`, `Store`, `Del` or null", describe(value))

    def literal(self, value: Any) -> Any:
        if type(value) is dict or type(value) is list:
            return self.tagged_literal(value)
        return _BARE_LITERALS.get(value, value) if type(value) is str else value

    def plain_literal(self, value: Any) -> Any:
        return value if type(value) is str else self.literal(value)

    def number(self, value: Any) -> Any:
        if type(value) is dict or type(value) is list:
            value = self.tagged_literal(value)
            if type(value) is str:
                raise Mismatch("a number", describe(value))
        if type(value) in (int, float, complex):
            return value
        return (
            _integer(value) if type(value) is str and _INTEGER.fullmatch(value) else _float(value)
        )

    def optional(self, read: Read) -> Read:
        def read_optional(value: Any) -> Any:
            if value is None:
                return None
            steps, value = without_some(value)
            try:
                return None if value is None else read(value)
            except Mismatch as mismatch:
                mismatch.steps += reversed(steps)
                raise mismatch.with_traceback(None) from None

        return read_optional

    def plan(self, kind: str, value: Any) -> _Plan:
        shape, holder, keys = spelling(kind, value)
        readers = self.field_readers(shape)
        if shape.name == "Constant" and type(value) is dict and "_type" in value:
            # Here every case is an object, so no string is a tag.
            readers[0] = self.plain_literal
        fields = [
            (index, key, needs_no_reading(shape.fields[index]), readers[index])
            for index, key in enumerate(keys)
            if key is not None
        ]
        return _Plan(shape.build, holder, [absent(field) for field in shape.fields], fields)

    def node_reader(self, kind: str) -> Read:
        plans: dict[object, _Plan] = {}

        def read_node(value: Any) -> Any:
            plan = plans.get(seen := outline(kind, value))
            if plan is None:
                if len(plans) > _MAX_PLANS:
                    plans.clear()
                plan = plans[seen] = self.plan(kind, value)
            build, holder, defaults, fields = plan
            items, values = value if holder is None else value[holder], [*defaults]
            try:
                for index, key, kept, read in fields:
                    item = items[key]
                    values[index] = item if type(item) is kept else read(item)
            except Mismatch as mismatch:
                mismatch.steps += [key] if holder is None else [key, holder]
                raise mismatch.with_traceback(None) from None
            return build(*values)

        return read_node


_READER = _JsonReader()
