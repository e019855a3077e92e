"""Reads operations from JSON, and prints them as a Python module."""

from __future__ import annotations

import json
from pathlib import PurePath
from typing import Any, NamedTuple

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import did_you_mean
from compilerkit_core.source import Source
from spec_edsl.errors import SpecError
from spec_edsl.keys import Keys
from spec_edsl.migrate.printer import Printer
from spec_edsl.spelling import fresh_name
from spec_edsl.tree import Argument, Operation, Statement, as_value, operations

MAX_DEPTH = 200
MAX_VALUE_DEPTH = 100
"""CPython's parser takes no more than 200 nested brackets."""


class Document(NamedTuple):
    body: tuple[Statement, ...]
    single: bool
    """Whether the document is one operation, and not a list of them."""


def read_json(source: Source, keys: Keys) -> Document:
    reader = _Reader(source, keys)
    try:
        data = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise SpecError.at(source.span(error.pos, error.pos + 1), "syntax", error.msg) from None
    except RecursionError:
        raise reader.error("too-deep", "$", f"is over the limit of {MAX_DEPTH} levels") from None
    except ValueError:
        raise reader.error("number-too-large", "$", "holds a number that is too large") from None
    with deep_recursion():
        if isinstance(data, list):
            return Document(reader.block(data, "$", 1), single=False)
        return Document((reader.operation(data, "$", 1),), single=True)


def migrate_json(source: Source, keys: Keys) -> str:
    body, single = read_json(source, keys)
    printer = Printer(keys, set(), {operation.name for operation in operations(body)})
    name = fresh_name(PurePath(source.name).stem, printer.taken)
    with deep_recursion():
        parts = [printer.spec(name, body)]
    if single:
        parts.append(f"{fresh_name(name.upper(), printer.taken)} = {name}()[0]\n")
    return "\n\n".join([printer.preamble(), *parts])


class _Reader:
    def __init__(self, source: Source, keys: Keys) -> None:
        self.source = source
        self.keys = keys

    def error(self, code: str, path: str, problem: str, help: str | None = None) -> SpecError:
        shown = path if len(path) < 120 else f"{path[:50]}…{path[-50:]}"
        return SpecError.at(self.source.span(0, 0), code, f"`{shown}` {problem}", help)

    def block(self, items: list[Any], path: str, depth: int) -> tuple[Statement, ...]:
        return tuple([self.operation(item, f"{path}[{i}]", depth) for i, item in enumerate(items)])

    def operation(self, data: Any, path: str, depth: int) -> Operation:
        if depth > MAX_DEPTH:
            raise self.error("too-deep", path, f"is over the limit of {MAX_DEPTH} levels")
        if not isinstance(data, dict):
            raise self.error("not-an-operation", path, "is not an object")
        kinds = (str, "a string"), (dict, "an object"), (list, "an array")
        for key, (kind, described) in zip(self.keys, kinds, strict=True):
            if key not in data:
                hint = "`--keys` sets the names of the three keys, which every operation must have"
                raise self.error("not-an-operation", path, f"has no key `{key}`", hint)
            if not isinstance(data[key], kind):
                raise self.error("not-an-operation", f"{path}.{key}", f"is not {described}")
        for key in data:
            if key not in self.keys:
                problem = f"has the key `{key}`, which a spec cannot give"
                raise self.error("not-an-operation", path, problem, did_you_mean(key, self.keys))
        name, arguments, nested = [data[key] for key in self.keys]
        body = self.block(nested, f"{path}.{self.keys.nested}", depth + 1)
        if _height(arguments) > MAX_VALUE_DEPTH:
            raise self.error("too-deep", path, f"has a value over {MAX_VALUE_DEPTH} levels deep")
        return Operation(
            name, tuple([Argument(k, as_value(v)) for k, v in arguments.items()]), body
        )


def _height(data: object) -> int:
    if not isinstance(data, list | dict):
        return 0
    items = data.values() if isinstance(data, dict) else data
    return 1 + max([_height(item) for item in items], default=0)
