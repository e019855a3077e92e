"""The node types as JSON Schema, for the `case` and `named` spellings."""

from __future__ import annotations

import json
from typing import Any

from py_astgen.readers.reader import absent
from py_astgen.readers.shapes import OLD_SHAPES
from py_astgen.schema import REQUIRED, Field, Shape
from py_astgen.targets.declarations import kinds
from py_astgen.targets.json_tree import constructor

_Schema = dict[str, Any]


def _codes(limit: int) -> _Schema:
    item = {"type": "integer", "minimum": 0, "maximum": limit}
    return {"type": ["string", "array"], "items": item}


_PLAIN: dict[str, _Schema] = {
    "Identifier": {"type": "string"},
    "str": {"type": "string"},
    "text": _codes(0x10FFFF),
    "bytes": _codes(255),
    "int": {"type": ["integer", "boolean"]},
    "integer": {"type": ["integer", "string"]},
    "digits": {"type": ["integer", "string"]},
    "float": {"type": ["number", "string"]},
    "number": {"type": ["number", "string", "object"]},
    "bool": {"type": "boolean"},
    "context": {},
}


def _reference(kind: str) -> _Schema:
    return {"$ref": f"#/$defs/{kind}"}


def _field(field: Field) -> _Schema:
    schema = _PLAIN[field.kind] if field.kind in _PLAIN else _reference(field.kind)
    if field.optional:
        some = {"type": "object", "required": ["Case"], "properties": {"Case": {"const": "Some"}}}
        wrapped = {"properties": {"Fields": {"type": "array", "items": schema}}}
        schema = {"if": {"type": "null"}, "else": {"if": some, "then": wrapped, "else": schema}}
    return {"type": "array", "items": schema} if field.many else schema


def _positional(shape: Shape) -> _Schema:
    least = max([i + 1 for i, f in enumerate(shape.fields) if f.default is REQUIRED], default=0)
    fields: _Schema = {"type": "array", "minItems": least, "maxItems": len(shape.fields)}
    if shape.fields:
        fields["prefixItems"] = [{"title": f.name, **_field(f)} for f in shape.fields]
    return _object({"Case": {}, "Fields": fields}, ["Fields"] if least else [])


def _named(shape: Shape) -> _Schema:
    required = [field.name for field in shape.fields if absent(field) is REQUIRED]
    return _object({"_type": {}} | {f.name: _field(f) for f in shape.fields}, required)


def _object(properties: _Schema, required: list[str]) -> _Schema:
    return {"properties": properties, "required": required, "additionalProperties": False}


def _union(shapes: list[Shape]) -> _Schema:
    """Chosen by `if`: with `anyOf`, validators would descend once for every case."""
    by_name: dict[str, list[Shape]] = {}
    for shape in shapes:
        by_name.setdefault(shape.name, []).append(shape)
    tags = {name: sorted({name, constructor(same[0])}) for name, same in by_name.items()}

    def spelled(key: str, form: Any) -> _Schema:
        known = {key: {"enum": [tag for both in tags.values() for tag in both]}}
        cases = [
            {
                "if": {"properties": {key: {"enum": tags[name]}}},
                "then": {"anyOf": [*map(form, same)]},
            }
            for name, same in by_name.items()
        ]
        return {"type": "object", "required": [key], "properties": known, "allOf": cases}

    positional, named = spelled("Case", _positional), spelled("_type", _named)
    return {"if": {"required": ["_type"]}, "then": named, "else": positional}


def json_schema() -> str:
    cases = kinds()
    for shape in OLD_SHAPES:
        cases[shape.kind].append(shape)
    unions = {kind: _union(shapes) for kind, shapes in cases.items()}
    unions["Value"] = {"if": {"type": ["object", "array"]}, "then": unions["Value"]}
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Python's syntax tree, as `py-astgen render` reads it",
        "anyOf": [
            *map(_reference, ("mod", "stmt", "expr")),
            {"type": "array", "items": _reference("stmt")},
        ],
        "$defs": unions,
    }
    return json.dumps(schema, indent=1) + "\n"
