"""The operations of `Decimal` that look at how a number is written, and not only at its value."""

from __future__ import annotations

from typing import Any

from ._context import getcontext
from ._digits import digit_count, shorten, ten


def _decimal(value: Any) -> Any:
    from ._number import _operand

    return _operand(value)


def _number(sign: int, digits: int, exponent: int, special: str = "") -> Any:
    from ._number import _made

    return _made(sign, digits, exponent, special)


def _invalid() -> Any:
    from ._number import _invalid as invalid

    return invalid()


def _bitwise(operation: Any, *operands: Any) -> Any:
    """An operation on numbers whose digits are bits."""
    numbers = [_decimal(each) for each in operands]
    if any(x._special or x._sign or x._exponent or str(x._digits).strip("01") for x in numbers):
        return _invalid()
    bits = operation(*[int(str(x._digits), 2) for x in numbers]) % (1 << getcontext().prec)
    return _number(0, int(f"{bits:b}"), 0)


class Representation:
    __slots__ = ()
    _sign: int
    _digits: int
    _exponent: int
    _special: str

    def canonical(self) -> Any:
        return self

    def is_canonical(self) -> bool:
        return True

    def radix(self) -> Any:
        return _decimal(10)

    def is_qnan(self) -> bool:
        return self._special == "NaN"

    def is_snan(self) -> bool:
        return self._special == "sNaN"

    def is_normal(self, context: Any = None) -> bool:
        return self.number_class(context)[1:] == "Normal"

    def is_subnormal(self, context: Any = None) -> bool:
        return self.number_class(context)[1:] == "Subnormal"

    def number_class(self, context: Any = None) -> str:
        if "NaN" in self._special:
            return self._special
        is_small = self._exponent + digit_count(self._digits) <= (context or getcontext()).Emin
        size = "Zero" if not self._digits else "Subnormal" if is_small else "Normal"
        return "+-"[self._sign] + (self._special or size)

    def logb(self) -> Any:
        if self._special:
            return _number(0, 0, 0, self._special)
        if not self._digits:
            return _decimal(-1) / 0
        return +_decimal(self._exponent + digit_count(self._digits) - 1)

    def _rank(self) -> Any:
        """A key for the total order, in which 1.0 comes before 1 and NaN after everything."""
        level = ["", "Infinity", "sNaN", "NaN"].index(self._special)
        size, way = _number(self._sign, self._digits, self._exponent), 1 - 2 * self._sign
        return way, way * level, size, way * self._exponent

    def compare_total(self, other: Any) -> Any:
        mine, theirs = self._rank(), _decimal(other)._rank()
        return _decimal((mine > theirs) - (mine < theirs))

    def compare_total_mag(self, other: Any) -> Any:
        return _decimal(self).copy_abs().compare_total(_decimal(other).copy_abs())

    def compare_signal(self, other: Any) -> Any:
        result = _decimal(self).compare(other)
        return _invalid() if result._special else result

    def logical_and(self, other: Any) -> Any:
        return _bitwise(lambda a, b: a & b, self, other)

    def logical_or(self, other: Any) -> Any:
        return _bitwise(lambda a, b: a | b, self, other)

    def logical_xor(self, other: Any) -> Any:
        return _bitwise(lambda a, b: a ^ b, self, other)

    def logical_invert(self) -> Any:
        return _bitwise(lambda a: ~a, self)

    def _moved(self, other: Any, wraps: bool) -> Any:
        places, size = _decimal(other), getcontext().prec
        if places._special or places._exponent or places._digits > size:
            return _invalid()
        digits, count = self._digits % ten(size), int(places)
        if wraps:
            high, low = divmod(digits * ten(count % size), ten(size))
            digits = low + high
        else:
            digits = digits * ten(count) % ten(size) if count > 0 else digits // ten(-count)
        return _number(self._sign, digits, self._exponent, self._special)

    def rotate(self, other: Any) -> Any:
        return self._moved(other, True)

    def shift(self, other: Any) -> Any:
        return self._moved(other, False)

    def next_plus(self, context: Any = None) -> Any:
        return self._neighbour(0, context or getcontext())

    def next_minus(self, context: Any = None) -> Any:
        return self._neighbour(1, context or getcontext())

    def next_toward(self, other: Any, context: Any = None) -> Any:
        order = _decimal(self).compare(other)
        if order._special or not order:
            return order if order._special else _decimal(self).copy_sign(other)
        return self._neighbour(int(order > 0), context or getcontext())

    def _neighbour(self, way: int, context: Any) -> Any:
        """The next number of the context's: toward infinity with the sign bit `way`."""
        size, is_outward = context.prec, way == self._sign
        if self._special:
            is_stuck = is_outward or self._special != "Infinity"
            return self if is_stuck else _number(self._sign, ten(size) - 1, context.Etop())
        if not self._digits:
            return _number(way, 1, context.Etiny())
        # Nudge it by less than any digit that will be kept, and round the same way.
        digits = self._digits * ten(size + 1) + (1 if is_outward else -1)
        exponent = self._exponent - size - 1
        extra = max(digit_count(digits) - size, context.Etiny() - exponent)
        digits = shorten(digits, extra, 0, "ROUND_UP" if is_outward else "ROUND_DOWN")
        if digit_count(digits) > size:
            digits, extra = digits // 10, extra + 1
        if exponent + extra > context.Etop():
            return _number(self._sign, 0, 0, "Infinity")
        return _number(self._sign, digits, exponent + extra)
