"""Constants as text that gives the same value on every Python, without naming a builtin."""

from __future__ import annotations

import math
import re
from contextlib import suppress

from py_astgen import nodes as n
from py_astgen.errors import brief
from py_astgen.printer.marks import END, GROUP, TUPLE, listed
from py_astgen.printer.state import ATOM, PRODUCT, SUM, UNARY, Printer, Refusal

QUOTES = ("'", '"', "'''", '"""')
SURROGATE = re.compile("[\ud800-\udfff]")

_LARGEST_DECIMAL = 10**4300 - 1
_PLAIN_IN_DOCSTRING = b"\n\t" + bytes(range(32, 127)).replace(b"\\", b"")
_CLOSING_QUOTE = re.compile(r'"(?=""|\Z)')


def constant(p: Printer, node: n.Constant, level: int) -> str:
    value = node.value
    if type(value) is not str:
        if value is None:
            return "None"
        if type(value) is int and 0 <= value <= 0x3FFFFFFF:
            return f"{value}"
        return _value(p, value, level)
    if p.in_hole:
        text = _quoted_in_hole(value)
    elif '"' in value:
        text = _quoted(repr(value))
    elif "\\" not in value and value.isprintable():
        text = f'"{value}"'
    else:
        text = f'"{repr(value)[1:-1]}"'
    return f"u{text}" if node.kind == "u" else text


def _value(p: Printer, value: object, level: int) -> str:
    if type(value) is bool:
        return f"{value}"
    if type(value) is int:
        text, own = _integer(value), UNARY if value < 0 else ATOM
    elif type(value) is float:
        text = _real(value)
        own = UNARY if text[0] == "-" else ATOM
    elif type(value) is complex:
        text, own = _complex(value)
    elif type(value) is bytes:
        text = repr(value)[1:]
        return "b" + (
            _quoted_in_hole(value.decode("latin-1"), text) if p.in_hole else _quoted(text)
        )
    elif value is ...:
        return "..."
    elif type(value) is tuple:
        items = [constant(p, n.Constant(item), SUM) for item in value]
        return f"{TUPLE}{listed(items)}{',' * (len(items) == 1)}{END}"
    else:
        reason = f"Python has no literal for a value of type `{type(value).__name__}`"
        raise Refusal("bad-constant", reason, help="`literal` builds lists, sets and dicts")
    return f"{GROUP}{text}{END}" if level > own else text


def _integer(value: int) -> str:
    """Python refuses to read or write very long decimal numbers."""
    with suppress(ValueError):
        if abs(value) <= _LARGEST_DECIMAL:
            return str(value)
    return hex(value)


def _real(value: float, suffix: str = "") -> str:
    if math.isnan(value):
        return f"{GROUP}1e999{suffix} - 1e999{suffix}{END}"
    text = repr(value).replace("inf", "1e999").replace("e+", "e")
    return text.removesuffix(".0") + suffix if suffix else text


def _negative(part: float) -> bool:
    return not math.isnan(part) and math.copysign(1, part) < 0


def _complex(value: complex) -> tuple[str, int]:
    """Avoids `x - 0j`, whose zero has another sign from Python 3.14 on."""
    real, imaginary = value.real, value.imag
    size = _real(abs(imaginary), "j")
    if real == 0 and _negative(real) == _negative(imaginary):
        return (f"-{size}", UNARY) if _negative(real) else (size, ATOM)
    if value == 0 and _negative(real):
        return f"0j * {GROUP}-1 + 0j{END}", PRODUCT
    if any([part == 0 and _negative(part) for part in (real, imaginary)]):
        if math.isnan(imaginary):
            return f"-{size}", UNARY
        return f"-{GROUP}{_complex(-value)[0]}{END}", UNARY
    return f"{_real(real)} {'-' if _negative(imaginary) else '+'} {size}", SUM


def _quoted(text: str) -> str:
    """A `repr`, in double quotes unless they need more escapes."""
    if text[0] == '"' or text.count('"') > text.count("'") - 2:
        return text
    return '"' + text[1:-1].replace("\\'", "'").replace('"', '\\"') + '"'


def _quoted_in_hole(value: str, escaped: str = "") -> str:
    """Before Python 3.12 a hole can hold no backslash, so try each kind of quote first."""
    plain = value.replace("\n", "").replace("\t", "")
    if plain.isprintable() and "\\" not in value and (not escaped or value.isascii()):
        for quote in QUOTES:
            if encloses(quote, value) and not value.endswith(quote[0]):
                return quote + value + quote
    return escaped or repr(value)


def encloses(quote: str, text: str) -> bool:
    return quote not in text and (len(quote) == 3 or "\n" not in text)


def escape(text: str, kept: str = "") -> str:
    """`text` with backslashes doubled, and escapes for what is neither printable nor `kept`."""
    text = text.replace("\\", "\\\\")
    if text.replace("\n", " " if "\n" in kept else "\n").isprintable():
        return text
    return "".join([c if c.isprintable() or c in kept else repr(c)[1:-1] for c in text])


def docstring(value: str) -> str:
    """Not indented or trimmed, since that would change the value."""
    is_plain = value.isascii() and not value.encode().translate(None, _PLAIN_IN_DOCSTRING)
    text = value if is_plain else escape(value, "\n\t")
    if '"""' in text or text.endswith('"'):
        text = _CLOSING_QUOTE.sub(r'\\"', text)
    return f'"""{text}"""'


def comment_lines(text: str) -> list[str]:
    if not isinstance(text, str):
        raise Refusal("wrong-type", f"expected the text of a comment, found {brief(text)}")
    lines = []
    for line in text.splitlines() or [""]:
        shown = "".join([c if c.isprintable() or c == "\t" else repr(c)[1:-1] for c in line])
        lines.append((f"#{shown}" if shown[:1] in "!:# " else f"# {shown}").rstrip())
    return lines
