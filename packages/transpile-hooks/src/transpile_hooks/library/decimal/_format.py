"""Format specifications for decimals."""

from __future__ import annotations

from typing import Any

from .._shared import groups_of
from ._context import getcontext
from ._digits import digit_count, natural_exponent, spell

_FORMAT = r"^((?:.?[<>=^])?)([-+ ]?)(z?)(0?)(\d*)(,?)(?:\.(\d+))?([eEfFgGn%]?)$"


def _body(number: Any, kind: str, places: int | None) -> str:
    """The unsigned text for a format's type and precision."""
    value, mode = number._shifted(2) if kind == "%" else number, getcontext()._rounding
    if kind in "fF%":
        value = value if places is None else value._rescaled(-places, mode)
        return spell(value._digits, value._exponent, None, "") + ("%" if kind == "%" else "")
    size = None if places is None else places + 1 if kind in "eE" else max(places, 1)
    if size and kind in "eE" and not value:
        return spell(0, value._exponent, value._exponent + size - 1, kind)
    if size and (kind in "eE" or digit_count(value._digits) > size):
        # Twice, since rounding up may add a digit.
        for _ in range(2):
            value = value._rescaled(value.adjusted() - size + 1, mode)
    shown = natural_exponent(value._digits, value._exponent)
    if kind in "eE":
        shown = value.adjusted()
    return spell(value._digits, value._exponent, shown, "E" if kind in "EG" else "e")


def format_decimal(number: Any, spec: str) -> str:
    found = groups_of(_FORMAT, spec)
    if found is None:
        raise ValueError("invalid format string")
    _, align, plus, unsigned_zero, zero, width, comma, places, kind = found
    body = number._special or _body(number, kind or "G", int(places) if places else None)
    sign = (
        "-" if number._sign and not (unsigned_zero and not body.strip("0.%")) else plus.strip("-")
    )
    if not width and not comma:
        return sign + body
    rest, room = body.lstrip("0123456789"), int(width or "0") - len(sign)
    if not number._special:
        padding = f"0{max(room - len(rest), 1)}" if zero else ""
        body = format(int(body.removesuffix(rest)), padding + comma) + rest
    if align[-1:] == "=":
        return sign + body.rjust(room, align[:-1] or " ")
    return format(sign + body, (align or ">") + width)
