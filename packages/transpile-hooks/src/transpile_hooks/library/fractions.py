"""Rational numbers."""

from __future__ import annotations

from typing import Any

from transpile_hooks import emit

from ._shared import Ordered, blank, class_of, divide_to_even, hash_ratio, read_decimal
from .math import _gcd, isfinite


def _read(text: str) -> tuple[int, int]:
    top, slash, bottom = text.strip().partition("/")
    parts = read_decimal(top)
    if parts and not slash:
        sign, digits, exponent = parts
        return (-digits if sign else digits) * 10 ** max(exponent, 0), 10 ** max(-exponent, 0)
    if parts and (top.lstrip("+-") + bottom).replace("_", "").isdecimal() and bottom:
        return int(top), int(bottom)
    raise ValueError(f"Invalid literal for Fraction: {text!r}")


def _is_rational(value: Any) -> bool:
    return isinstance(value, Fraction) or isinstance(value, int)  # noqa: SIM101 - quicker apart


@emit("$isInt($0) ? $0 : $0._numerator ?? $intIn($0)")
def _top(rational: Any) -> int: ...


@emit("$isInt($0) ? 1 : $0._denominator ?? 1")
def _bottom(rational: Any) -> int: ...


def _reduced(cls: Any, top: int, bottom: int) -> Any:
    if bottom == 0:
        raise ZeroDivisionError(f"Fraction({top}, 0)")
    common = _gcd(top, bottom) if bottom > 0 else -_gcd(top, bottom)
    return _made(cls, top // common, bottom // common)


def _made(cls: Any, top: int, bottom: int) -> Any:
    made = blank(cls)
    made._numerator = top
    made._denominator = bottom
    return made


def _operators(exact: Any, inexact: Any) -> tuple[Any, Any]:
    """An operator's two methods. `exact` takes both numerators and denominators."""

    def apply(a: Any, b: Any) -> Any:
        if _is_rational(a) and _is_rational(b):
            return exact(_top(a), _bottom(a), _top(b), _bottom(b))
        if isinstance(a, (float, complex)):
            return inexact(a, float(b))
        return inexact(float(a), b) if isinstance(b, (float, complex)) else NotImplemented

    return apply, lambda b, a: apply(a, b)


def _sum(a: int, b: int, c: int, d: int) -> Any:
    """As in Knuth's 4.5.1, no gcd is taken of two large numbers unless both terms are large."""
    common = _gcd(b, d)
    top = a * (d // common) + c * (b // common)
    left = _gcd(top, common)
    return _made(Fraction, top // left, b // common * (d // left))


def _product(a: int, b: int, c: int, d: int) -> Any:
    first, second = _gcd(a, d), _gcd(c, b)
    return _made(Fraction, a // first * (c // second), b // second * (d // first))


def _quotient(a: int, b: int, c: int, d: int) -> Any:
    if c == 0:
        raise ZeroDivisionError(f"Fraction({(a > 0) - (a < 0)}, 0)")
    return _product(a, b, d if c > 0 else -d, abs(c))


def _rest(a: int, b: int, c: int, d: int) -> Any:
    return _reduced(Fraction, a * d % (b * c), b * d)


def _power(a: int, b: int, c: int, d: int) -> Any:
    if d != 1:
        return (a / b) ** (c / d)
    return _made(Fraction, a**c, b**c) if c >= 0 else _reduced(Fraction, b**-c, a**-c)


class Fraction(Ordered):
    _numerator: int
    _denominator: int
    _abstract_bases = ("Number", "Complex", "Real", "Rational")

    def __new__(cls, numerator: Any = 0, denominator: Any = None) -> Any:
        if denominator is not None:
            if not (_is_rational(numerator) and _is_rational(denominator)):
                raise TypeError("both arguments should be Rational instances")
            top = _top(numerator) * _bottom(denominator)
            return _reduced(cls, top, _bottom(numerator) * _top(denominator))
        if _is_rational(numerator):
            return _made(cls, _top(numerator), _bottom(numerator))
        if isinstance(numerator, str):
            return _reduced(cls, *_read(numerator))
        if not hasattr(numerator, "as_integer_ratio"):
            raise TypeError("argument should be a string or a Rational instance")
        return _made(cls, *numerator.as_integer_ratio())

    @classmethod
    def from_float(cls, f: Any) -> Any:
        return cls(*f.as_integer_ratio())

    from_decimal = from_float

    @property
    def numerator(self) -> int:
        return self._numerator

    @property
    def denominator(self) -> int:
        return self._denominator

    @property
    def real(self) -> Fraction:
        return self

    @property
    def imag(self) -> int:
        return 0

    def conjugate(self) -> Fraction:
        return self

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._numerator, self._denominator

    def is_integer(self) -> bool:
        return self._denominator == 1

    def limit_denominator(self, max_denominator: int = 1000000) -> Fraction:
        """Narrow the two Farey neighbours around the value, and take the nearer."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._denominator <= max_denominator:
            return Fraction(self)
        near, far = (self.__floor__(), 1), (1, 0)
        while True:
            steps = (far[0] - self * far[1]) // (self * near[1] - near[0])
            allowed = min(steps, (max_denominator - far[1]) // near[1])
            far = far[0] + allowed * near[0], far[1] + allowed * near[1]
            if allowed < steps:
                return min(Fraction(*near), Fraction(*far), key=lambda each: abs(each - self))
            near, far = far, near

    __add__, __radd__ = _operators(_sum, lambda x, y: x + y)
    __sub__, __rsub__ = _operators(lambda a, b, c, d: _sum(a, b, -c, d), lambda x, y: x - y)
    __mul__, __rmul__ = _operators(_product, lambda x, y: x * y)
    __truediv__, __rtruediv__ = _operators(_quotient, lambda x, y: x / y)
    __floordiv__, __rfloordiv__ = _operators(
        lambda a, b, c, d: a * d // (b * c), lambda x, y: x // y
    )
    __mod__, __rmod__ = _operators(_rest, lambda x, y: x % y)
    __divmod__, __rdivmod__ = _operators(
        lambda a, b, c, d: (a * d // (b * c), _rest(a, b, c, d)), divmod
    )
    __pow__ = _operators(_power, lambda x, y: x**y)[0]

    def __rpow__(self, base: Any) -> Any:
        if self._denominator == 1 and self._numerator >= 0:
            return base**self._numerator
        return Fraction(base) ** self if _is_rational(base) else base ** float(self)

    def __pos__(self) -> Fraction:
        return _made(Fraction, self._numerator, self._denominator)

    def __neg__(self) -> Fraction:
        return _made(Fraction, -self._numerator, self._denominator)

    def __abs__(self) -> Fraction:
        return _made(Fraction, abs(self._numerator), self._denominator)

    def __bool__(self) -> bool:
        return self._numerator != 0

    def __float__(self) -> float:
        return self._numerator / self._denominator

    def __floor__(self) -> int:
        return self._numerator // self._denominator

    def __ceil__(self) -> int:
        return -(-self._numerator // self._denominator)

    def __trunc__(self) -> int:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    __int__ = __trunc__

    def __round__(self, ndigits: int | None = None) -> Any:
        if ndigits is None:
            return divide_to_even(self._numerator, self._denominator)
        unit = Fraction(10) ** -ndigits
        return round(self / unit) * unit

    def _compare(self, other: Any, is_equality: bool) -> Any:
        if is_equality and isinstance(other, complex) and not other.imag:
            other = other.real
        if isinstance(other, float):
            if not isfinite(other):
                return -other
            other = Fraction(other)
        if not _is_rational(other):
            return None
        return _top(self) * _bottom(other) - _top(other) * _bottom(self)

    def __hash__(self) -> int:
        return hash_ratio(self._numerator, self._denominator)

    def __reduce__(self) -> Any:
        return class_of(self), (self._numerator, self._denominator)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self) -> str:
        return (
            str(self._numerator)
            if self._denominator == 1
            else f"{self._numerator}/{self._denominator}"
        )
