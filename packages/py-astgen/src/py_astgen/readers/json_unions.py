"""How the libraries of F#, OCaml, Rust and Haskell spell a union or a record in JSON.

The spellings are ambiguous alone: `["Name", "a"]` could be a node or a list. The
schema says which kind each place holds, and that decides.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from py_astgen.errors import Step, brief
from py_astgen.readers.reader import Mismatch, by_count, by_names, kind_name, shapes_for
from py_astgen.readers.shapes import CASES, simplified
from py_astgen.schema import SHAPES, Shape

_TAG_KEYS = (("Case", "Fields"), ("tag", "contents"), ("_type", None))
"""Each key that may hold an object's tag, with the one that then holds its fields."""

_MORE_THAN_ANY_FIELDS = 10


class Spelling(NamedTuple):
    """Where a node keeps its fields: under `keys` of itself, or of its item `holder`.

    A key is None for a field that is left out, and so are those past the last key.
    """

    shape: Shape
    holder: Step | None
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


def outline(kind: str, value: Any) -> object:
    """All that `spelling` looks at: values with equal outlines have the same spelling."""
    if type(value) is dict:
        if "Fields" in value and len(value) == 2:
            tag, fields = value.get("Case"), value["Fields"]
            if type(tag) is str and type(fields) is list:
                return tag, len(fields)
        for key, holder in _TAG_KEYS:
            if type(tag := value.get(key)) is str:
                if len(value) != 2 or holder not in value:
                    return key, tag, *value
                return key, tag, _payload_outline(value[holder])
        if len(value) == 1:
            [(tag, content)] = value.items()
            return None, tag, _payload_outline(content)
        return None, None, *value
    if type(value) is list:
        tag = value[0] if value and type(value[0]) is str else None
        if kind in SHAPES and not (tag and simplified(tag) in CASES[kind]):
            return len(value)
        second = value[1] if len(value) > 1 else None
        return len(value), tag, tuple(second) if type(second) is dict else type(second) is str
    return value if type(value) is str else None


def _payload_outline(payload: Any) -> object:
    if type(payload) is dict:
        return tuple(payload)
    if type(payload) is not list:
        return type(payload)
    first = payload[0] if payload else None
    starts_with_name = type(first) is list and bool(first) and type(first[0]) is str
    return min(len(payload), _MORE_THAN_ANY_FIELDS), type(first), starts_with_name


def spelling(kind: str, value: Any) -> Spelling:
    if type(value) is dict:
        return _object_spelling(kind, value)
    if type(value) is str and kind not in SHAPES:
        return _positional(shapes_for(kind, value), 0)
    if type(value) is list and _starts_with_tag(kind, value):
        shapes = shapes_for(kind, value[0])
        if len(value) == 2 and _has_field_names(shapes, value[1]):
            return _named(shapes, list(value[1]), 1)
        return Spelling(by_count(shapes, len(value) - 1), None, range(1, len(value)))
    if type(value) is list and kind in SHAPES:
        return _positional([SHAPES[kind]], len(value))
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
    for key, holder in _TAG_KEYS:
        if type(tag := value.get(key)) is str and (kind != "TypeIgnore" or "lineno" not in value):
            shapes = shapes_for(kind, tag)
            if len(value) == 2 and holder in value:
                if key == "Case" and type(value[holder]) is list:
                    return _positional(shapes, len(value[holder]), holder)
                return _payload(shapes, value[holder], holder)
            if len(value) == 1:
                return _positional(shapes, 0)
            return _named(shapes, [name for name in value if name != key])
    if len(value) == 1:
        [(tag, content)] = value.items()
        if kind not in SHAPES or (simplified(tag) in CASES[kind] and tag != "arg"):
            return _payload(shapes_for(kind, tag), content, tag)
    if kind not in SHAPES:
        raise Mismatch(kind_name(kind), describe(value))
    return _named([SHAPES[kind]], list(value))


def _has_field_names(shapes: list[Shape], value: Any) -> bool:
    if type(value) is not dict or "tag" in value or "_type" in value:
        return type(value) is dict and shapes[0].name == "TypeIgnore"
    names = ["Item", *[field.name for shape in shapes for field in shape.fields]]
    return (len(value) != 1 and "Case" not in value) or any([key in names for key in value])


def _payload(shapes: list[Shape], payload: Any, holder: str) -> Spelling:
    """Serde and aeson write one field as itself, and several as a list or an object."""
    fields = shapes[0].fields
    if payload is None and not fields:
        return _positional(shapes, 0)
    if _has_field_names(shapes, payload):
        return _named(shapes, list(payload), holder)
    if type(payload) is list:
        first = type(payload[0]) if payload else None
        # An import's only field lists records, which may be lists that start with a name.
        is_record = first is list and payload[0] and type(payload[0][0]) is str
        is_record = is_record and shapes[0].name == "Import"
        is_list = fields and fields[0].many and (first is not list or is_record)
        if not (
            is_list or (fields and fields[0].kind in ("bytes", "text") and first in (int, None))
        ):
            return _positional(shapes, len(payload), holder)
    return Spelling(by_count(shapes, 1), None, [holder])


def _positional(shapes: list[Shape], count: int, holder: Step | None = None) -> Spelling:
    return Spelling(by_count(shapes, count), holder, range(count))


def _named(shapes: list[Shape], names: list[str], holder: Step | None = None) -> Spelling:
    # .NET's names for fields that have none.
    numbered = ["Item"] if names == ["Item"] else [f"Item{i + 1}" for i in range(len(names))]
    if names and set(names) == set(numbered):
        return Spelling(by_count(shapes, len(names)), holder, numbered)
    shape, keys = by_names(shapes, names)
    return Spelling(shape, holder, keys)


def describe(value: object) -> str:
    if isinstance(value, dict):
        keys = ", ".join([brief(key) for key in list(value)[:6]])
        return f"an object with the keys {keys}" if keys else "an empty object"
    if isinstance(value, list):
        return f"a list of {len(value)} item{'s' * (len(value) != 1)}"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return f"the {'string' if isinstance(value, str) else 'number'} {brief(value)}"
