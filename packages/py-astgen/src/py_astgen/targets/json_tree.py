"""Trees as JSON, in the spelling of each family of libraries."""

from __future__ import annotations

import base64
import math
from collections.abc import Callable
from json.encoder import encode_basestring_ascii as quote
from typing import Any

from compilerkit_core.depth import deep_recursion
from py_astgen import nodes as n
from py_astgen.errors import TreeError, brief
from py_astgen.names import Fresh
from py_astgen.printer.literals import SURROGATE
from py_astgen.readers.bridge import convert
from py_astgen.readers.shapes import LITERALS
from py_astgen.schema import SHAPE_OF, Shape

_Frame = list[str]
"""The text before, between and after the fields of a node."""

_LITERALS = {shape.name: shape for shape in LITERALS}


def _listed(shape: Shape, opening: str, closing: str) -> _Frame:
    return [opening, *[","] * (len(shape.fields) - 1), closing]


def _keyed(shape: Shape, opening: str, closing: str) -> _Frame:
    first, *rest = [f'"{field.name}":' for field in shape.fields]
    return [opening + first, *[f",{key}" for key in rest], closing]


def _case(shape: Shape) -> _Frame:
    head = f'{{"Case":"{constructor(shape)}"'
    return _listed(shape, head + ',"Fields":[', "]}") if shape.fields else [head + "}"]


def _array(shape: Shape) -> _Frame:
    head = f'["{constructor(shape)}"'
    return _listed(shape, head + ",", "]") if shape.fields else [head + "]"]


def _serde(shape: Shape) -> _Frame:
    if shape.kind == shape.name:
        return _keyed(shape, "{", "}")
    return _keyed(shape, f'{{"{shape.name}":{{', "}}") if shape.fields else [f'"{shape.name}"']


def _aeson(shape: Shape) -> _Frame:
    if shape.kind == shape.name:
        return _listed(shape, "[", "]")
    head = f'{{"tag":"{shape.name}"'
    if not shape.fields:
        return [f'"{shape.name}"' if shape.kind.endswith(("op", "operator")) else head + "}"]
    several = len(shape.fields) > 1
    return _listed(shape, head + ',"contents":' + "[" * several, "]" * several + "}")


def _named(shape: Shape) -> _Frame:
    head = f'{{"_type":"{shape.name}"'
    return _keyed(shape, head + ",", "}") if shape.fields else [head + "}"]


_STYLES: dict[str, Callable[[Shape], _Frame]] = {
    "case": _case,
    "newtonsoft": _case,
    "array": _array,
    "serde": _serde,
    "aeson": _aeson,
    "named": _named,
}


def constructor(shape: Shape) -> str:
    """A shape's name where constructors start with a capital."""
    return "".join([word[0].upper() + word[1:] for word in shape.name.split("_")])


def to_json(tree: object, style: str = "case") -> str:
    """One line of JSON that `from_json` reads back as the same tree."""
    return write(convert(tree), style)


def write(tree: object, style: str) -> str:
    """`to_json` for a tree that is known to be well formed."""
    if style not in _STYLES:
        raise ValueError(f"expected one of the styles {', '.join(_STYLES)}, found {style!r}")
    writer = _Writer(_STYLES[style], wraps_options=style == "newtonsoft")
    with deep_recursion():
        writer.value(tree)
    return "".join(writer.out)


class _Writer:
    def __init__(self, style: Callable[[Shape], _Frame], wraps_options: bool) -> None:
        self.style = style
        self.wraps_options = wraps_options
        self.frames: dict[str, _Frame] = {}
        self.out: list[str] = []

    def frame(self, shape: Shape) -> _Frame:
        if shape.name not in self.frames:
            self.frames[shape.name] = self.style(shape)
        return self.frames[shape.name]

    def value(self, value: Any) -> None:
        out = self.out
        if shape := SHAPE_OF.get(type(value)):
            frame = self.frames.get(shape.name) or self.frame(shape)
            for text, (name, kind, many, optional, _) in zip(frame, shape.fields, strict=False):
                out.append(text)
                item = getattr(value, name, () if many else None)
                if kind == "Value":
                    self.literal(item)
                elif optional and self.wraps_options:
                    (self.options if many else self.option)(item)
                elif type(item) is str:
                    out.append(quote(item))
                else:
                    self.value(item)
            out.append(frame[-1])
        elif type(value) is list or type(value) is tuple:
            self.items(_with_comments(value) if value and isinstance(value[0], n.stmt) else value)
        elif value is None or type(value) is bool:
            out.append({None: "null", True: "true", False: "false"}[value])
        elif isinstance(value, Fresh):
            raise TreeError("bad-identifier", "a fresh or imported name has no JSON form")
        else:
            out.append(quote(value) if isinstance(value, str) else repr(value))

    def option(self, value: Any) -> None:
        self.out.append("" if value is None else '{"Case":"Some","Fields":[')
        self.value(value)
        self.out.append("" if value is None else "]}")

    def options(self, values: Any) -> None:
        self.items(values, self.option)

    def items(self, values: Any, write: Callable[[Any], None] | None = None) -> None:
        write, separator = write or self.value, "["
        for item in values:
            self.out.append(separator)
            write(item)
            separator = ","
        self.out.append("]" if values else "[]")

    def literal(self, value: Any) -> None:
        name, fields = _tagged(value)
        if name == "BytesLit" and self.style is _case:
            fields = [base64.b64encode(value).decode()]
        frame = self.frame(_LITERALS[name])
        for text, item in zip(frame, fields, strict=False):
            self.out.append(text)
            if name == "TupleLit":
                self.items(item, self.literal)
            else:
                self.value(item)
        self.out.append(frame[-1])


def _with_comments(body: Any) -> list[n.stmt]:
    """Attached comments as statements, which is how JSON holds them."""
    result: list[n.stmt] = []
    for statement in body:
        notes = [statement.comment, None]
        is_simple = not hasattr(statement, "body") and not hasattr(statement, "cases")
        notes[1] = None if is_simple else statement.trailing_comment
        result += [*[n.Comment(text) for text in notes if text is not None], statement]
        if is_simple and statement.trailing_comment is not None:
            result.append(n.Comment(statement.trailing_comment, trailing=True))
    return result


def _number(value: float) -> float | str:
    return value if math.isfinite(value) else repr(value)


def _tagged(value: Any) -> tuple[str, list[Any]]:
    kind = type(value)
    if kind is str:
        # JSON would join two lone surrogates into one character.
        is_text = value.isascii() or not SURROGATE.search(value)
        return "StrLit", [value if is_text else [ord(c) for c in value]]
    if kind is int:
        if abs(value) < 2**53:
            return "IntLit", [value]
        return "BigIntLit", [str(value) if value.bit_length() < 2000 else hex(value)]
    if value is None or value is ...:
        return "NoneLit" if value is None else "EllipsisLit", []
    if kind is bool or kind is tuple:
        return "BoolLit" if kind is bool else "TupleLit", [value]
    if kind is float:
        return "FloatLit", [_number(value)]
    if kind is complex:
        return "ComplexLit", [_number(value.real), _number(value.imag)]
    if kind is bytes:
        return "BytesLit", [list(value)]
    raise TreeError("bad-constant", f"Python has no literal for {brief(value)}")
