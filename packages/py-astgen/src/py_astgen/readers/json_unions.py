"""How the libraries of F#, OCaml, Rust and Haskell spell a union or a record in JSON.

The spellings are ambiguous alone: `["Name", "a"]` could be a node or a list. The
schema says which kind each place holds, and that decides.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from py_astgen.errors import Step, brief
from py_astgen.readers.reader import Mismatch, absent, by_count, by_names, kind_name, shapes_for
from py_astgen.readers.shapes import CASES, simplified
from py_astgen.schema import SHAPES, Shape

_NO_PAYLOAD: Any = object()


class Spelling(NamedTuple):
    """A node taken apart: its shape, and each given field's value and steps from the node."""

    shape: Shape
    values: Sequence[Any]
    prefix: tuple[Step, ...]
    keys: Sequence[Step | None]


def without_some(value: Any) -> tuple[tuple[Step, ...], Any]:
    """Newtonsoft and yojson can spell out the cases of an option."""
    if type(value) is dict:
        if value.get("Case") == "Some" and type(fields := value.get("Fields")) is list:
            return (("Fields", 0), fields[0]) if len(fields) == 1 else ((), value)
        if value == {"Case": "None"}:
            return (), None
    elif type(value) is list and len(value) == 2 and value[0] == "Some":
        return (1,), value[1]
    return (), value


def spelling(kind: str, value: Any) -> Spelling:
    if type(value) is dict:
        return _object_spelling(kind, value)
    if type(value) is str and kind not in SHAPES:
        return _payload(shapes_for(kind, value), _NO_PAYLOAD, ())
    if type(value) is list and _starts_with_tag(kind, value):
        shapes = shapes_for(kind, value[0])
        if len(value) == 2 and _has_field_names(shapes, value[1]):
            return _named(shapes, value[1], (1,))
        return Spelling(by_count(shapes, len(value) - 1), value[1:], (), range(1, len(value)))
    if type(value) is list and kind in SHAPES:
        return _positional([SHAPES[kind]], value, ())
    raise Mismatch(kind_name(kind), describe(value))


def _starts_with_tag(kind: str, value: list[Any]) -> bool:
    if not value or type(value[0]) is not str:
        return False
    if kind not in SHAPES:
        return True
    # A record may be a bare tuple that starts with a name, such as the parameter `arg`.
    fields = SHAPES[kind].fields
    if simplified(value[0]) not in CASES[kind] or len(value) == 1:
        return False
    if fields[0].kind != "Identifier" or len(value) > len(fields):
        return True
    is_name = type(value[1]) is str and fields[1].kind != "Identifier"
    return is_name or _has_field_names([SHAPES[kind]], value[1])


def _object_spelling(kind: str, value: dict[str, Any]) -> Spelling:
    for key, payload in ("Case", "Fields"), ("tag", "contents"), ("_type", ""):
        if type(tag := value.get(key)) is str and (kind != "TypeIgnore" or "lineno" not in value):
            shapes = shapes_for(kind, tag)
            if len(value) == 2 and payload in value:
                if key == "Case" and type(value[payload]) is list:
                    return _positional(shapes, value[payload], (payload,))
                return _payload(shapes, value[payload], (payload,))
            if len(value) == 1:
                return _payload(shapes, _NO_PAYLOAD, ())
            return _named(shapes, {k: v for k, v in value.items() if k != key}, ())
    if len(value) == 1:
        [(tag, content)] = value.items()
        if kind not in SHAPES or (simplified(tag) in CASES[kind] and tag != "arg"):
            return _payload(shapes_for(kind, tag), content, (tag,))
    if kind not in SHAPES:
        raise Mismatch(kind_name(kind), describe(value))
    return _named([SHAPES[kind]], value, ())


def _has_field_names(shapes: list[Shape], value: Any) -> bool:
    if type(value) is not dict or "tag" in value or "_type" in value:
        return type(value) is dict and shapes[0].name == "TypeIgnore"
    names = ["Item", *[field.name for shape in shapes for field in shape.fields]]
    return (len(value) != 1 and "Case" not in value) or any([key in names for key in value])


def _payload(shapes: list[Shape], payload: Any, prefix: tuple[Step, ...]) -> Spelling:
    """Serde and aeson write one field as itself, and several as a list or an object."""
    fields = shapes[0].fields
    if payload is _NO_PAYLOAD or (payload is None and not fields):
        return _positional(shapes, [], prefix)
    if _has_field_names(shapes, payload):
        return _named(shapes, payload, prefix)
    if type(payload) is list:
        first = type(payload[0]) if payload else None
        # An import's only field lists records, which may be lists that start with a name.
        is_record = first is list and payload[0] and type(payload[0][0]) is str
        is_record = is_record and shapes[0].name == "Import"
        is_list = fields and fields[0].many and (first is not list or is_record)
        if not (
            is_list or (fields and fields[0].kind in ("bytes", "text") and first in (int, None))
        ):
            return _positional(shapes, payload, prefix)
    return Spelling(by_count(shapes, 1), [payload], prefix, [None])


def _positional(shapes: list[Shape], values: list[Any], prefix: tuple[Step, ...]) -> Spelling:
    return Spelling(by_count(shapes, len(values)), values, prefix, range(len(values)))


def _named(shapes: list[Shape], value: dict[str, Any], prefix: tuple[Step, ...]) -> Spelling:
    for shape in shapes:
        if tuple(value) == _FIELD_NAMES[id(shape)]:
            return Spelling(shape, list(value.values()), prefix, _FIELD_NAMES[id(shape)])
    # .NET's names for fields that have none.
    if value and list(value) in (["Item"], [f"Item{i + 1}" for i in range(len(value))]):
        return Spelling(by_count(shapes, len(value)), list(value.values()), prefix, list(value))
    shape, keys = by_names(shapes, value)
    values = [absent(f) if k is None else value[k] for f, k in zip(shape.fields, keys, strict=True)]
    return Spelling(shape, values, prefix, keys)


_FIELD_NAMES = {
    id(shape): tuple([field.name for field in shape.fields])
    for cases in CASES.values()
    for shapes in cases.values()
    for shape in shapes
}


def describe(value: object) -> str:
    if isinstance(value, dict):
        keys = ", ".join([brief(key) for key in list(value)[:6]])
        return f"an object with the keys {keys}" if keys else "an empty object"
    if isinstance(value, list):
        return f"a list of {len(value)} item{'s' * (len(value) != 1)}"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return f"the {'string' if isinstance(value, str) else 'number'} {brief(value)}"
