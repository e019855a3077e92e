"""Names and values as Python source, for the files that `stubs` and `migrate` write."""

from __future__ import annotations

import json
import keyword
import math
import re
import unicodedata

from spec_edsl.tree import Constant, ListValue, MapValue, Parameter, Python, Value

WIDTH = 88


def is_name(text: str) -> bool:
    """Whether `text` means itself as an identifier, in any scope."""
    plain = text.isidentifier() and not keyword.iskeyword(text) and not text.startswith("__")
    return plain and unicodedata.is_normalized("NFKC", text)


def fresh_name(wish: str, taken: set[str]) -> str:
    """An identifier like `wish`, which is added to `taken`."""
    name = wish
    if not is_name(name):
        name = re.sub(r"[^0-9A-Za-z]+", "_", wish).strip("_")
        name = name if name.isidentifier() else f"op_{name}"
    stem, number = name, 1
    while name in taken or not is_name(name):
        name, number = f"{stem}_{number if number > 1 else ''}", number + 1
    taken.add(name)
    return name


def string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)


def expression(value: Value) -> str:
    match value:
        case Constant(str(text)):
            return string(text)
        case Constant(float(number)) if not math.isfinite(number):
            return f'float("{number}")'
        case Constant(constant):
            return repr(constant)
        case Parameter(text) | Python(text):
            return text
        case ListValue(items):
            return f"[{', '.join([expression(item) for item in items])}]"
        case MapValue(entries):
            return (
                "{" + ", ".join([f"{string(e.name)}: {expression(e.value)}" for e in entries]) + "}"
            )


def declaration(decorator: str, identifier: str, name: str, parameters: list[str]) -> str:
    """The stub that declares an operation."""
    line = f"def {identifier}({', '.join(parameters)}) -> None: ..."
    if len(line) > WIDTH:
        listed = "".join([f"    {parameter},\n" for parameter in parameters])
        line = f"def {identifier}(\n{listed}) -> None: ..."
    return f"@{decorator}{'' if identifier == name else f'(name={string(name)})'}\n{line}\n"
