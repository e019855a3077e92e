"""Drafts a vocabulary from the ways in which operations are used."""

from __future__ import annotations

import ast
from collections import defaultdict

from spec_edsl.spelling import declaration, fresh_name, is_name
from spec_edsl.tree import (
    Constant,
    ListValue,
    MapValue,
    Operation,
    Python,
    Statement,
    Value,
    as_value,
    operations,
)

_HEADER = '''"""The operations that specs may use."""

{imports}from spec_edsl import operation
'''
# A stub with one of these names would hide what the other stubs need.
_RESERVED = {"Any", "operation", "bool", "bytes", "complex", "dict", "float", "int", "list", "str"}


def draft(statements: tuple[Statement, ...]) -> str:
    """A module with a stub for each operation. An argument that some use omits is optional."""
    uses: dict[str, list[Operation]] = defaultdict(list)
    for operation in operations(statements):
        uses[operation.name].append(operation)
    plain = {name for name in uses if is_name(name)} - _RESERVED
    taken = plain | _RESERVED
    stubs, needs_any = [], False
    for name in sorted(uses):
        parameters = _parameters(uses[name])
        needs_any |= any(["Any" in parameter.partition(":")[2] for parameter in parameters])
        identifier = name if name in plain else fresh_name(name, taken)
        stubs.append(declaration("operation", identifier, name, parameters))
    header = _HEADER.format(imports="from typing import Any\n\n" if needs_any else "")
    return "\n\n".join([header, *stubs])


def _parameters(uses: list[Operation]) -> list[str]:
    values: dict[str, list[Value]] = defaultdict(list)
    for use in uses:
        for argument in use.arguments:
            values[argument.name].append(argument.value)
    named = [
        f"{name}: {_annotation(seen)}{'' if len(seen) == len(uses) else ' = ...'}"
        for name, seen in values.items()
        if is_name(name)
    ]
    takes_any = len(named) < len(values) or any([use.unpacked for use in uses])
    rest = [f"**{fresh_name('more', set(values))}: Any"] if takes_any else []
    return ["*", *named, *rest] if named else rest


def _annotation(values: list[Value]) -> str:
    """The union of the values' types. One value of unknown type makes it `Any`."""
    names: dict[str, None] = {}
    values = [_parsed(value) for value in values]
    for value in values:
        match value:
            case Constant(None):
                names["None"] = None
            case Constant(constant) if type(constant).__name__ in _RESERVED:
                names[type(constant).__name__] = None
            case ListValue() | MapValue():
                pass
            case _:
                return "Any"
    if "float" in names:
        names.pop("int", None)
    if lists := [value for value in values if isinstance(value, ListValue)]:
        names[f"list[{_annotation([item for value in lists for item in value.items])}]"] = None
    if maps := [value for value in values if isinstance(value, MapValue)]:
        names[f"dict[str, {_annotation([e.value for value in maps for e in value.entries])}]"] = (
            None
        )
    return " | ".join(sorted(names, key=lambda name: name == "None")) or "Any"


def _parsed(value: Value) -> Value:
    """The value of Python text that is a literal."""
    try:
        return as_value(ast.literal_eval(value.text)) if isinstance(value, Python) else value
    except (ValueError, SyntaxError, TypeError):
        return value
