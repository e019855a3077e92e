"""F-strings and t-strings.

Holes are printed first, and the string then takes a quote that none of them holds.
Before Python 3.12 some f-strings have no spelling at all; those become calls of
`str.format`, which evaluate and format the same values in the same order.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from py_astgen import nodes as n
from py_astgen.errors import brief
from py_astgen.printer.literals import QUOTES, constant, encloses, escape
from py_astgen.printer.marks import (
    CALL,
    COMMA,
    DEEPER,
    END,
    END_SQUARE,
    GROUP,
    LIST,
    SHALLOWER,
    flatten,
    freeze,
    listed,
)
from py_astgen.printer.state import ATOM, Printer, Refusal, expression
from py_astgen.schema import classes

_CONSTANT = classes("Constant")
_JOINED = classes("JoinedStr")
_FORMATTED = classes("FormattedValue")
_INTERPOLATION = classes("Interpolation")
_MAY_SHOW_COLON = classes("Lambda", "IfExp")
_CONVERSIONS = {-1: "", None: "", ord("s"): "!s", ord("r"): "!r", ord("a"): "!a"}
_OUTERMOST_QUOTES = ('"', "'", '"""', "'''")
_MAX_NESTED_STRINGS = 149


class _Hole(NamedTuple):
    code: str
    conversion: str
    spec: list[str | _Hole] | None


_Parts = list[str | _Hole]


def joined_string(p: Printer, node: n.JoinedStr, level: int) -> str:
    values: Sequence[Any] = node.values
    if values and getattr(values[0], "kind", None) == "u" and len(values) > 1:
        # The prefix has no meaning, but the tree records it.
        rest = _string(p, "f", _parts(p, values[1:], _FORMATTED))
        if rest[0] == "f" and type(values[0].value) is str:
            return f"{constant(p, values[0], level)} {rest}"
    return _string(p, "f", _parts(p, values, _FORMATTED))


def formatted_value(p: Printer, node: n.FormattedValue, level: int) -> str:
    return _string(p, "f", [_hole(p, node)])


def template_string(p: Printer, node: n.TemplateStr, level: int) -> str:
    p.require((3, 14), "a t-string", node)
    return _string(p, "t", _parts(p, node.values, _INTERPOLATION))


def _parts(p: Printer, values: Sequence[Any], holes: frozenset[type]) -> _Parts:
    parts: _Parts = []
    for node in values:
        if type(node) in holes:
            parts.append(_hole(p, node))
        elif type(node) in _CONSTANT and type(node.value) is str:
            if parts and isinstance(parts[-1], str):
                parts[-1] += node.value
            else:
                parts.append(node.value)
        elif type(node) in _JOINED and holes is _FORMATTED:
            parts += _parts(p, node.values, holes)
        elif isinstance(node, n.expr | ast.expr):
            wanted = "FormattedValue" if holes is _FORMATTED else "Interpolation"
            reason = f"expected a string constant or `{wanted}`, found `{type(node).__name__}`"
            raise Refusal("bad-string-part", reason, node)
        else:
            raise TypeError
    return parts


def _hole(p: Printer, node: Any) -> _Hole:
    conversion = _CONVERSIONS.get(node.conversion)
    if conversion is None:
        reason = f"expected -1, 115 (s), 114 (r) or 97 (a), found {brief(node.conversion)}"
        raise Refusal("bad-conversion", reason, node, "conversion")
    outer, p.in_hole = p.in_hole, True
    code = expression(p, node.value)
    if type(node.value) in _MAY_SHOW_COLON and "lambda" in code:
        code = f"{GROUP}{code}{END}"
    code = freeze(code)
    if type(node) in _INTERPOLATION and node.str is not None:
        code = _as_written(p, node, code)
    p.in_hole = outer
    spec = node.format_spec
    return _Hole(code, conversion, None if spec is None else _parts(p, [spec], _FORMATTED))


def _as_written(p: Printer, node: n.Interpolation, code: str) -> str:
    """A program can read the text of a t-string's hole, so keep it where that is safe."""
    text = str.__str__(node.str)
    if text == flatten(code):
        return code
    try:
        read = ast.parse(f"({text}\n)", mode="eval").body
        ast.parse(f"[({text}\n), _[{text}\n]]" if "yield" not in text else "0")
    except (SyntaxError, ValueError):
        read = None
    if read is None or flatten(expression(p, read)) not in (flatten(code), flatten(code)[1:-1]):
        reason = f"{brief(text)} is not the text of this hole's value"
        raise Refusal("bad-string-part", reason, node, "str", help="None derives the text")
    try:
        hole = ast.parse(f't"{{{text}}}"', mode="eval").body.values[0]  # type: ignore[attr-defined]
        safe = hole.str == text
    except SyntaxError:
        safe = not any([sign in text for sign in ("lambda", ":=", "#", "for", "yield")])
    return text if safe and not p.speller and text.replace("\n", "").isprintable() else code


def _string(p: Printer, prefix: str, parts: _Parts) -> str:
    modern = prefix == "t" or p.reads((3, 12))
    parts = _within_depth(p, parts, 2 if modern else 1)
    code = " ".join(_codes(parts))
    if code.count(DEEPER) >= _MAX_NESTED_STRINGS and code.count('f"') >= _MAX_NESTED_STRINGS:
        raise Refusal("too-deep", f"Python allows {_MAX_NESTED_STRINGS} nested f-strings")
    if "\\" not in code:
        quotes = [q for q in (QUOTES if p.in_hole else _OUTERMOST_QUOTES) if encloses(q, code)]
        for quote in quotes if p.in_hole else quotes[:2]:
            body = _body(parts, "", kept="\n" * (p.in_hole and len(quote) == 3))
            if encloses(quote, body) and not body.endswith(quote[0]):
                return f"{prefix}{quote}{body}{quote}"
        if quotes:
            return f"{prefix}{quotes[0]}{_body(parts, quotes[0][0])}{quotes[0]}"
    if modern:
        return prefix + '"' + _body(parts, '"') + '"'
    return _calls(p, parts)


def _codes(parts: _Parts) -> list[str]:
    codes = []
    for part in parts:
        if not isinstance(part, str):
            codes += [part.code, *_codes(part.spec or [])]
    return codes


def _within_depth(p: Printer, parts: _Parts, room: int) -> _Parts:
    """Move holes whose specs nest deeper than Python allows into f-strings of their own."""
    result: _Parts = []
    for part in parts:
        if not isinstance(part, str) and part.spec:
            if room:
                part = part._replace(spec=_within_depth(p, part.spec, room - 1))
            elif _codes(part.spec or []):
                outer, p.in_hole = p.in_hole, True
                part = _Hole(freeze(_string(p, "f", [part])), "", None)
                p.in_hole = outer
        result.append(part)
    return result


def _body(parts: _Parts, quote: str, kept: str = "", in_spec: bool = False) -> str:
    pieces = []
    for part in parts:
        if isinstance(part, str):
            text = escape(part, kept)
            if in_spec:
                # Doubling does not work in a format spec.
                for special in "{}" + quote:
                    text = text.replace(special, f"\\x{ord(special):02x}")
            else:
                text = text.replace("{", "{{").replace("}", "}}")
                text = text.replace(quote, "\\" + quote) if quote else text
            pieces.append(text)
        else:
            code = f" {part.code} " if part.code[0] == "{" else part.code
            spec = "" if part.spec is None else ":" + _body(part.spec, quote, in_spec=True)
            pieces.append(f"{{{DEEPER}{code}{part.conversion}{spec}{SHALLOWER}}}")
    return "".join(pieces)


def _calls(p: Printer, parts: _Parts) -> str:
    def text(value: str) -> str:
        return constant(p, n.Constant(value), ATOM)

    pieces = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(text(part))
        else:
            form = text(f"{{{part.conversion}{':{}' if part.spec else ''}}}")
            spec = COMMA + _calls(p, part.spec) if part.spec else ""
            pieces.append(f"{form}.format{CALL}{part.code}{spec}{END}")
    if len(pieces) == 1:
        return pieces[0]
    return f"{text('')}.join{CALL}{LIST}{listed(pieces)}{END_SQUARE}{END}"
