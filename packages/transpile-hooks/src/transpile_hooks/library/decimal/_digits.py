"""What decimals need of whole numbers: rounding, spelling, and functions in fixed point."""

from __future__ import annotations

from transpile_hooks import emit, js

_POWERS = [10**exponent for exponent in range(80)]


@emit("$0")
def as_int(number: int) -> int:
    """Tells the compiler, whose arithmetic on a proved int is quicker, above all on a large one."""


def ten(exponent: int) -> int:
    return as_int(_POWERS[exponent] if exponent < 80 else 10**exponent)


@emit("$digitCount($0)")
def digit_count(number: int) -> int: ...


def exceeds(number: int, digits: int) -> bool:
    return not js("$0 < 1e15 && $1 >= 15", number, digits) and digit_count(number) > digits


def _unit(digits: int, dropped: int) -> int:
    return ten(dropped if dropped < 80 else min(dropped, digit_count(digits) + 1))


def loses(digits: int, dropped: int) -> bool:
    """Whether any of the last `dropped` digits counts."""
    return as_int(digits) % _unit(digits, dropped) != 0


def shorten(digits: int, dropped: int, sign: int, mode: str) -> int:
    """`digits` rounded to lose its last `dropped`."""
    unit = _unit(digits, dropped)
    kept = as_int(digits) // unit
    rest = as_int(digits) - kept * unit
    if rest == 0:
        return kept
    if mode == "ROUND_HALF_EVEN":
        grows = 2 * rest > unit or (2 * rest == unit and kept % 2 == 1)
    elif mode == "ROUND_HALF_UP":
        grows = 2 * rest >= unit
    elif mode == "ROUND_HALF_DOWN":
        grows = 2 * rest > unit
    elif mode == "ROUND_05UP":
        grows = kept % 5 == 0
    elif mode in ("ROUND_UP", "ROUND_DOWN", "ROUND_FLOOR", "ROUND_CEILING"):
        grows = mode in ("ROUND_UP", "ROUND_FLOOR" if sign else "ROUND_CEILING")
    else:
        raise TypeError(f"invalid rounding mode {mode!r}")
    return kept + 1 if grows else kept


def spell(digits: int, exponent: int, shown: int | None, mark: str) -> str:
    """`digits * 10**exponent`, with the exponent `shown` after `mark`, or with none."""
    text, places = f"{as_int(digits)}", (shown or 0) - exponent
    if places > 0:
        text = f"{text[:-places] or 0}.{text[-places:].rjust(places, '0')}"
    elif places and digits:
        text += "0" * -places
    return text if shown is None else f"{text}{mark}{'-' if shown < 0 else '+'}{abs(shown)}"


def natural_exponent(digits: int, exponent: int) -> int | None:
    adjusted = exponent + digit_count(digits) - 1
    return None if exponent <= 0 and adjusted >= -6 else adjusted


def _atanh_twice(top: int, bottom: int, one: int) -> int:
    total, n, power = 0, 1, 2 * one * abs(top) // bottom
    square = top * top * one // (bottom * bottom)
    while power:
        total += power // n
        power, n = power * square // one, n + 2
    return -total if top < 0 else total


def fixed_log(digits: int, exponent: int, one: int) -> int:
    """The natural logarithm of `digits * 10**exponent`, in units of `1 / one`."""
    twos = digits.bit_length()
    of_two = _atanh_twice(1, 3, one)
    of_ten = 3 * of_two + _atanh_twice(1, 9, one)
    return (
        _atanh_twice(digits - (1 << twos), digits + (1 << twos), one)
        + twos * of_two
        + exponent * of_ten
    )


def fixed_exp(power: int, one: int) -> tuple[int, int]:
    """`e ** (power / one)` as a number in units of `1 / one`, and a power of ten."""
    tens, rest = divmod(power, fixed_log(1, 1, one))
    total, term, n = 0, one, 0
    while term:
        total, n = total + term, n + 1
        term = term * rest // (one * n)
    return total, tens
