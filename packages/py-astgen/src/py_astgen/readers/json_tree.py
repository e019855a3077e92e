"""Trees in JSON, read by the schema, with errors at their JSON path."""

from __future__ import annotations

import binascii
import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from compilerkit_core.garbage import collector_paused
from compilerkit_core.source import Source
from py_astgen.errors import Step, TreeError
from py_astgen.readers.json_text import MAX_DIGITS, decimal_integer, load, span_at
from py_astgen.readers.json_unions import describe, spelling, without_some
from py_astgen.readers.reader import Mismatch, Read, Reader
from py_astgen.readers.shapes import ROOT
from py_astgen.schema import SHAPES

_INTEGER = re.compile(r"[+-]?(?:[0-9]+|(0[xX][0-9a-fA-F]+))")
_FLOAT = re.compile(r"[+-]?(inf|infinity|nan|([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?)", re.I)
_MAX_SPELLINGS = 10_000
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
        shape, values, prefix, keys = spelling(kind, data)
        names = [field.name for field in shape.fields[: len(values)]]
        if step not in names:
            break
        index = names.index(step)
        found += [*inside, *prefix, *[key for key in keys[index : index + 1] if key is not None]]
        data, kind = values[index], shape.fields[index].kind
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
        return _BARE_LITERALS.get(value, value) if type(value) is str else self.plain_literal(value)

    def plain_literal(self, value: Any) -> Any:
        return self.tagged_literal(value) if type(value) is dict or type(value) is list else value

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

    def node_reader(self, kind: str) -> Read:
        known: dict[int, list[Read]] = {}
        direct: dict[object, tuple[Callable[..., Any], list[Read]]] = {}
        is_union = kind not in SHAPES

        def plan(value: Any, key: object, guess: Any) -> tuple[Sequence[Any], Any, list[Read]]:
            shape, values, _, _ = spelling(kind, value)
            if shape.name == "Constant" and type(value) is dict and "_type" in value:
                # Here every case is an object, so no string is a tag.
                return values, shape.build, [self.plain_literal, self.optional(self.string)]
            if id(shape) not in known:
                known[id(shape)] = self.field_readers(shape)
            is_same = len(guess) == len(values) and all(map(operator.is_, guess, values))
            if key is not None and is_same and len(direct) < _MAX_SPELLINGS:
                direct[key] = shape.build, known[id(shape)]
            return values, shape.build, known[id(shape)]

        def read_node(value: Any) -> Any:
            # Spellings whose outline alone decides their shape are taken apart only once.
            key: Any = None
            values: Any = ()
            if type(value) is dict:
                if len(value) == 2 and type(fields := value.get("Fields")) is list:
                    key, values = (value.get("Case"), len(fields)), fields
                elif len(value) == 1:
                    [(tag, content)] = value.items()
                    if tag == "Case" or tag == "tag":
                        key = content, 0
                    elif is_union and type(content) is dict:
                        key, values = (tag, *content, None), list(content.values())
            elif type(value) is str:
                key = value, 0
            elif type(value) is list and value and is_union:
                values = value[1:]
                if len(values) != 1 or type(values[0]) is not dict:
                    key = value[0], len(values)
            if key is not None and type(key[0]) is not str:
                key = None
            if found := direct.get(key):
                build, readers = found
            else:
                values, build, readers = plan(value, key, values)
            results: list[Any] = []
            try:
                if len(values) == 1:
                    return build(readers[0](values[0]))
                for item in values:
                    results.append(readers[len(results)](item))
            except Mismatch as mismatch:
                _, _, prefix, keys = spelling(kind, value)
                steps = [*prefix, keys[len(results)]]
                mismatch.steps += [step for step in reversed(steps) if step is not None]
                raise mismatch.with_traceback(None) from None
            return build(*results)

        return read_node


_READER = _JsonReader()
