"""The class `Decimal`: a sign bit, digits as an int, an exponent, and perhaps a special name."""

from __future__ import annotations

from collections import namedtuple
from math import isqrt
from typing import Any

from transpile_hooks import emit, js

from .._shared import Ordered, blank, hash_ratio, qualified, read_decimal
from ._context import (
    ConversionSyntax,
    DivisionByZero,
    DivisionImpossible,
    DivisionUndefined,
    FloatOperation,
    Inexact,
    InvalidOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
    getcontext,
)
from ._digits import (
    as_int,
    digit_count,
    exceeds,
    fixed_exp,
    fixed_log,
    loses,
    natural_exponent,
    shorten,
    spell,
    ten,
)
from ._format import format_decimal
from ._representation import Representation

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent")
_SPECIALS = {"inf": "Infinity", "infinity": "Infinity", "nan": "NaN", "snan": "sNaN"}
_CODES = {"Infinity": "F", "NaN": "n", "sNaN": "N"}


def _made(sign: int, digits: int, exponent: int, special: str = "", cls: Any = None) -> Any:
    made = blank(Decimal if cls is None else cls)
    made._set(sign, digits, exponent, special)
    return made


def _invalid(condition: Any = None, context: Any = None) -> Any:
    (context or getcontext())._raise(InvalidOperation, condition)
    return _made(0, 0, 0, "NaN")


def _fitted(sign: int, digits: int, exponent: int, context: Any = None, mode: str = "") -> Any:
    """The value within the context's precision and range."""
    if context is None:
        context = getcontext()
    if _is_modest(exponent, digits, context._prec, context.Emin, context.Emax):
        return _made(sign, digits, exponent)
    return _rounded(sign, digits, exponent, context, mode or context._rounding)


def _rounded(sign: int, digits: int, exponent: int, context: Any, mode: str) -> Any:
    size = digit_count(digits)
    extra = max(size - context._prec, context.Emin - context._prec + 1 - exponent)
    if exponent + size - 1 < context.Emin and digits:
        is_lossy = extra > 0 and loses(digits, extra)
        context._note_all(*([Underflow, Subnormal] if is_lossy else [Subnormal]))
    if extra > 0:
        context._note_rounding(loses(digits, extra))
        digits = shorten(digits, extra, sign, mode)
        if exceeds(digits, context._prec):
            digits, extra = digits // 10, extra + 1
        exponent += extra
    if (
        exponent + context._prec > context.Emax
        and digits
        and exponent + digit_count(digits) - 1 > context.Emax
    ):
        context._note_all(Overflow, Inexact, Rounded)
        # A mode that never rounds away from zero stops at the largest number.
        if shorten(99, 1, sign, mode) == 9:
            return _made(sign, ten(context._prec) - 1, context.Etop())
        return _made(sign, 0, 0, "Infinity")
    return _made(sign, digits, exponent)


def _approximate(value: int, exponent: int, context: Any = None) -> Any:
    """An irrational result, from more digits than will be kept."""
    return _fitted(int(value < 0), abs(value) * 10 + 1, exponent - 1, context, "ROUND_HALF_EVEN")


def _trimmed(digits: int, exponent: int, ideal: int) -> tuple[int, int]:
    """The value without its last zeros, as far as the ideal exponent."""
    left = as_int(digits)
    for step in 16, 4, 1:
        while exponent + step <= ideal and left % ten(step) == 0:
            left, exponent = left // ten(step), exponent + step
    return left, exponent


def _operand(value: Any) -> Any:
    if not isinstance(value, (Decimal, int)):
        raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
    return Decimal(value)


@emit('$0._special !== "" || $1._special !== ""')
def _has_special(a: Any, b: Any) -> bool: ...


@emit("-99 < $0 && $0 < 20 && $1 < 1e15 && $2 >= 15 && $3 < -99 && $4 > 99")
def _is_modest(exponent: int, digits: int, precision: int, least: int, most: int) -> bool:
    """Whether a result needs no rounding in a context with this precision and these exponents."""


def _of_int(value: int, cls: Any = None) -> Any:
    return _made(1, -value, 0, "", cls) if value < 0 else _made(0, value, 0, "", cls)


def _of_text(value: str, cls: Any, context: Any) -> Any:
    text = value.strip()
    if parts := read_decimal(text):
        return _made(parts[0], parts[1], parts[2], "", cls)
    special = _SPECIALS.get(text.lower()[1 if text[:1] in ("+", "-") else 0 :])
    if special is None:
        return _invalid(ConversionSyntax, context)
    return _made(int(text[0] == "-"), 0, 0, special, cls)


def _usual(a: Any, b: Any) -> Any:
    """`b` as a decimal, if it is an int or of the class of `a`, and both are finite. Or None."""
    if js('$0._special === "" && $1?.$cls === $0.$cls && $1._special === ""', a, b):
        return b
    return _of_int(b) if js('$0._special === "" && Number.isInteger($1)', a, b) else None


def _operators(operation: Any) -> tuple[Any, Any]:
    def apply(a: Any, b: Any) -> Any:
        if not isinstance(b, Decimal):
            return apply(a, Decimal(b)) if isinstance(b, int) else NotImplemented
        if (a._special or b._special) and (a.is_nan() or b.is_nan()):
            return _invalid() if "sNaN" in (a._special, b._special) else a if a.is_nan() else b
        return operation(a, b)

    return apply, lambda b, a: apply(Decimal(a), b) if isinstance(a, int) else NotImplemented


def _aligned(a: Any, b: Any) -> tuple[int, int, int]:
    """The two as whole numbers with one exponent."""
    gap = a._exponent - b._exponent
    if gap > 0:
        return a._signed() * ten(gap), b._signed(), b._exponent
    return a._signed(), b._signed() * ten(-gap) if gap else b._signed(), a._exponent


def _difference(a: Any, b: Any) -> int:
    x, y, _ = _aligned(a, b)
    return as_int(x) - as_int(y)


def _sum(a: Any, b: Any) -> Any:
    if _has_special(a, b):
        return (
            _invalid()
            if a._special and b._special and a._sign != b._sign
            else a
            if a._special
            else b
        )
    x, y, exponent = _aligned(a, b)
    total = as_int(x) + as_int(y)
    if total == 0:
        return _fitted(
            a._sign if a._sign == b._sign else int(getcontext().rounding == "ROUND_FLOOR"),
            0,
            exponent,
        )
    return _fitted(1, -total, exponent) if total < 0 else _fitted(0, total, exponent)


def _product(a: Any, b: Any) -> Any:
    if _has_special(a, b):
        return _made(a._sign ^ b._sign, 0, 0, "Infinity") if a and b else _invalid()
    digits = as_int(a._digits) * as_int(b._digits)
    return _fitted(0 if a._sign is b._sign else 1, digits, a._exponent + b._exponent)


def _quotient(a: Any, b: Any) -> Any:
    sign, ideal, context = a._sign ^ b._sign, a._exponent - b._exponent, getcontext()
    if b._special:
        return _invalid() if a._special else _made(sign, 0, context.Etiny())
    top, bottom = as_int(a._digits), as_int(b._digits)
    if a._special:
        return _made(sign, 0, 0, "Infinity")
    if bottom == 0:
        if top == 0:
            return _invalid(DivisionUndefined)
        context._raise(DivisionByZero)
        return _made(sign, 0, 0, "Infinity")
    shift = max(context._prec + digit_count(bottom) - digit_count(top) + 1, 0)
    # Most divisions that come out even do so within a few places, where the numbers are small.
    if shift > 4 and top * 10000 % bottom == 0:
        shift = 4
    scaled = top * ten(shift)
    digits = scaled // bottom
    rest = scaled - digits * bottom
    if rest:
        return _fitted(sign, digits * 10 + 1, ideal - shift - 1)
    return _fitted(sign, *_trimmed(digits, ideal - shift, ideal))


def _whole_quotient(a: Any, b: Any) -> Any:
    if a._special or not b:
        return _quotient(a, b)
    x, y, _ = _aligned(a, b)
    digits = 0 if b._special else abs(x) // abs(y)
    return (
        _invalid(DivisionImpossible)
        if digit_count(digits) > getcontext().prec
        else _made(a._sign ^ b._sign, digits, 0)
    )


def _rest(a: Any, b: Any) -> Any:
    if a._special or not b:
        return _invalid(None if a else DivisionUndefined)
    if b._special or _whole_quotient(a, b)._special:
        return +a if b._special else _invalid()
    x, y, exponent = _aligned(a, b)
    return _fitted(a._sign, abs(x) % abs(y), exponent)


def _power(a: Any, b: Any) -> Any:
    is_whole = not b._special and b == int(b)
    sign, precision = a._sign if is_whole and int(b) % 2 else 0, getcontext().prec
    if not (a or b) or (a < 0 and not is_whole):
        return _invalid()
    if not b:
        return _made(0, 1, 0)
    if a._special or b._special or not a:
        return _made(sign, 0, 0, "Infinity" if (a.copy_abs() > 1) == (b > 0) else "")
    if is_whole and abs(int(b)) * digit_count(a._digits) < 20000:
        exact = _made(sign, a._digits ** abs(int(b)), a._exponent * abs(int(b)))
        return +exact if b > 0 else _quotient(_made(0, 1, 0), exact)
    places = precision + 30 + max(b.adjusted(), 0)
    top, bottom = b.as_integer_ratio()
    digits, tens = fixed_exp(
        fixed_log(a._digits, a._exponent, ten(places)) * top // bottom, ten(places)
    )
    return _approximate(-digits if sign else digits, tens - places)


@qualified
class Decimal(Ordered, Representation):
    __module__ = "decimal"
    _abstract_bases = ("Number",)

    def __new__(cls, value: Any = "0", context: Any = None) -> Any:
        if js("Number.isInteger($0)", value):
            return _of_int(value, cls)
        if js('typeof $0 === "string"', value):
            return _of_text(value, cls, context)
        if isinstance(value, float):
            (context or getcontext())._raise(FloatOperation)
        return cls._converted(value, context)

    @classmethod
    def _converted(cls, value: Any, context: Any = None) -> Any:
        if isinstance(value, int):
            return _made(int(value < 0), abs(int(value)), 0, "", cls)
        if isinstance(value, Decimal):
            return _made(value._sign, value._digits, value._exponent, value._special, cls)
        if isinstance(value, float):
            if value - value != 0:
                return cls(str(value))
            top, bottom = value.as_integer_ratio()
            places = bottom.bit_length() - 1
            return _made(int(str(value)[0] == "-"), abs(top) * 5**places, -places, "", cls)
        if isinstance(value, (tuple, list)):
            sign, digits, exponent = value
            if isinstance(exponent, str):
                return _made(
                    sign, 0, 0, {code: name for name, code in _CODES.items()}[exponent], cls
                )
            return _made(
                sign, int("0" + "".join([str(digit) for digit in digits])), exponent, "", cls
            )
        if not isinstance(value, str):
            raise TypeError(f"conversion from {type(value).__name__} to Decimal is not supported")
        return _of_text(value, cls, context)

    def _set(self, sign: int, digits: int, exponent: int, special: str) -> None:
        self._sign = sign
        self._digits = digits
        self._exponent = exponent
        self._special = special

    @classmethod
    def from_float(cls, f: float, /) -> Any:
        return cls._converted(f)

    def _fit(self) -> Any:
        return self if self._special else _fitted(self._sign, self._digits, self._exponent)

    def _signed(self) -> int:
        return -self._digits if self._sign else self._digits

    # The commonest four are methods of their own, which V8 can specialise.
    def __add__(self, other: Any) -> Any:
        usual = _usual(self, other)
        return self._add(other) if usual is None else _sum(self, usual)

    def __sub__(self, other: Any) -> Any:
        usual = _usual(self, other)
        return self._subtract(other) if usual is None else _sum(self, usual.copy_negate())

    def __mul__(self, other: Any) -> Any:
        usual = _usual(self, other)
        return self._multiply(other) if usual is None else _product(self, usual)

    def __truediv__(self, other: Any) -> Any:
        usual = _usual(self, other)
        return self._divide(other) if usual is None else _quotient(self, usual)

    _add, __radd__ = _operators(_sum)
    _subtract, __rsub__ = _operators(lambda a, b: _sum(a, b.copy_negate()))
    _multiply, __rmul__ = _operators(_product)
    _divide, __rtruediv__ = _operators(_quotient)
    __floordiv__, __rfloordiv__ = _operators(_whole_quotient)
    __mod__, __rmod__ = _operators(_rest)
    __divmod__, __rdivmod__ = _operators(lambda a, b: (_whole_quotient(a, b), _rest(a, b)))
    _raise_to, __rpow__ = _operators(_power)

    def __pow__(self, other: Any, modulo: Any = None) -> Any:
        if modulo is None:
            return self._raise_to(other)
        operands = [self, _operand(other), _operand(modulo)]
        if other < 0 or not modulo or any(x._special or x != int(x) for x in operands):
            return _invalid()
        base, exponent, modulus = [abs(int(each)) for each in operands]
        return _made(self._sign * (exponent % 2), pow(base, exponent, modulus), 0)

    def __pos__(self) -> Any:
        return (
            self
            if self._special
            else _fitted(self._sign if self else 0, self._digits, self._exponent)
        )

    def __neg__(self) -> Any:
        return self if self.is_nan() else +self.copy_negate()

    def __abs__(self) -> Any:
        return +self.copy_abs()

    def copy_abs(self) -> Any:
        return _made(0, self._digits, self._exponent, self._special)

    def copy_negate(self) -> Any:
        return _made(1 - self._sign, self._digits, self._exponent, self._special)

    def copy_sign(self, other: Any, context: Any = None) -> Any:
        return _made(_operand(other)._sign, self._digits, self._exponent, self._special)

    def _rescaled(self, exponent: int, mode: str) -> Any:
        if self._exponent >= exponent:
            return _made(self._sign, self._digits * ten(self._exponent - exponent), exponent)
        return _made(
            self._sign,
            shorten(self._digits, exponent - self._exponent, self._sign, mode),
            exponent,
        )

    def quantize(self, exp: Any, rounding: str | None = None, context: Any = None) -> Any:
        unit = exp if isinstance(exp, Decimal) else _operand(exp)
        if context is None:
            context = getcontext()
        if _has_special(self, unit):
            return self if self.is_nan() or self._special == unit._special else _invalid()
        result = self._rescaled(unit._exponent, context._rounding if rounding is None else rounding)
        if exceeds(result._digits, context._prec):
            return _invalid(None, context)
        if self._exponent < unit._exponent:
            context._note_rounding(loses(self._digits, unit._exponent - self._exponent))
        return result

    def to_integral_value(self, rounding: str | None = None, context: Any = None) -> Any:
        return (
            self
            if self._exponent >= 0
            else self._rescaled(0, rounding or (context or getcontext()).rounding)
        )

    to_integral = to_integral_value

    def to_integral_exact(self, rounding: str | None = None, context: Any = None) -> Any:
        if self and self._exponent < 0:
            (context or getcontext())._note_rounding(loses(self._digits, -self._exponent))
        return self.to_integral_value(rounding, context)

    def normalize(self, context: Any = None) -> Any:
        if self._special or not self:
            return self if self._special else _made(self._sign, 0, 0)
        value = _fitted(self._sign, self._digits, self._exponent, context)
        return _made(self._sign, *_trimmed(value._digits, value._exponent, 1 << 40))

    def scaleb(self, other: Any) -> Any:
        return (
            self
            if self._special
            else _fitted(self._sign, self._digits, self._exponent + int(other))
        )

    def fma(self, other: Any, third: Any) -> Any:
        b = _operand(other)
        if self._special or b._special:
            return self * b + third
        return (
            _made(self._sign ^ b._sign, self._digits * b._digits, self._exponent + b._exponent)
            + third
        )

    def sqrt(self, context: Any = None) -> Any:
        if self._special or self._sign:
            return _invalid() if self._sign and self else self
        shift = (context or getcontext()).prec + 1
        square = self._digits * ten(2 * shift + self._exponent % 2)
        root, ideal = isqrt(square), self._exponent // 2
        if root * root != square:
            return _approximate(root, ideal - shift, context)
        return _fitted(0, *_trimmed(root, ideal - shift, ideal), context)

    def exp(self, context: Any = None) -> Any:
        if self._special or not self:
            return self if self.is_nan() or (self and not self._sign) else Decimal(int(not self))
        places = (context or getcontext()).prec + 30 + abs(self.adjusted())
        top, bottom = self.as_integer_ratio()
        digits, tens = fixed_exp(top * ten(places) // bottom, ten(places))
        return _approximate(digits, tens - places, context)

    def _logarithm(self, is_decimal: bool, context: Any) -> Any:
        if not self:
            return _made(1, 0, 0, "Infinity")
        if self._special or self._sign:
            return _invalid() if self._sign else self
        if str(self._digits).rstrip("0") == "1" and (is_decimal or self.adjusted() == 0):
            return Decimal(self.adjusted())
        places = (context or getcontext()).prec + 30 + digit_count(self._digits)
        one = ten(places)
        value = fixed_log(self._digits, self._exponent, one)
        return _approximate(
            value * one // fixed_log(1, 1, one) if is_decimal else value, -places, context
        )

    def ln(self, context: Any = None) -> Any:
        return self._logarithm(False, context)

    def log10(self, context: Any = None) -> Any:
        return self._logarithm(True, context)

    def _compare(self, other: Any, is_equality: bool) -> Any:
        usual = _usual(self, other)
        if usual is not None:
            return _difference(self, usual)
        if not isinstance(other, Decimal):
            if isinstance(other, float):
                getcontext().flags[FloatOperation] = True
            if isinstance(other, (int, float)):
                exact = Decimal.from_float(other) if is_equality else Decimal(other)
                return self._compare(exact, is_equality)
            if not hasattr(other, "denominator"):
                return None
            scaled = _made(
                self._sign, self._digits * other.denominator, self._exponent, self._special
            )
            return scaled._compare(other.numerator, is_equality)
        if not (self._special or other._special):
            return _difference(self, other)
        if self.is_nan() or other.is_nan():
            return float("nan" if is_equality else _invalid())
        return bool(self._special) * (1 - 2 * self._sign) - bool(other._special) * (
            1 - 2 * other._sign
        )

    def compare(self, other: Any) -> Any:
        return Decimal(
            "NaN" if self.is_nan() or _operand(other).is_nan() else (self > other) - (self < other)
        )

    def max(self, other: Any) -> Any:
        return self._choose(other, max, lambda x: x)

    def min(self, other: Any) -> Any:
        return self._choose(other, min, lambda x: x)

    def max_mag(self, other: Any) -> Any:
        return self._choose(other, max, Decimal.copy_abs)

    def min_mag(self, other: Any) -> Any:
        return self._choose(other, min, Decimal.copy_abs)

    def _choose(self, other: Any, choose: Any, measure: Any) -> Any:
        numbers = [x for x in (self, _operand(other)) if not x.is_nan()]
        return choose(numbers, key=lambda x: (measure(x), x._rank()), default=self)._fit()

    def remainder_near(self, other: Any) -> Any:
        rest, size = self % other, _operand(other).copy_abs()
        is_far = (2 * rest.copy_abs(), self // other % 2 != 0) > (size, False)
        return rest - size.copy_sign(rest) if is_far else rest

    @property
    def real(self) -> Any:
        return self

    @property
    def imag(self) -> Any:
        return Decimal(0)

    def conjugate(self) -> Any:
        return self

    def __complex__(self) -> complex:
        return complex(float(self))

    def is_nan(self) -> bool:
        return self._special[-3:] == "NaN"

    def is_infinite(self) -> bool:
        return self._special == "Infinity"

    def is_finite(self) -> bool:
        return not self._special

    def is_signed(self) -> bool:
        return self._sign == 1

    def is_zero(self) -> bool:
        return not self

    def same_quantum(self, other: Any) -> bool:
        return self.as_tuple()[2] == _operand(other).as_tuple()[2]

    def adjusted(self) -> int:
        return self._exponent + digit_count(self._digits) - 1

    def as_tuple(self) -> Any:
        digits = () if self.is_nan() else tuple([int(digit) for digit in str(self._digits)])
        return DecimalTuple(self._sign, digits, _CODES.get(self._special, self._exponent))

    def _need_finite(self, wanted: str) -> None:
        if self._special:
            raise (ValueError if self.is_nan() else OverflowError)(
                f"cannot convert {self._special} to {wanted}"
            )

    def as_integer_ratio(self) -> tuple[int, int]:
        self._need_finite("integer ratio")
        top, bottom = self._signed() * ten(max(self._exponent, 0)), ten(max(-self._exponent, 0))
        for prime in 2, 5:
            while top % prime == 0 and bottom % prime == 0:
                top, bottom = top // prime, bottom // prime
        return top, bottom

    def _whole(self, mode: str) -> int:
        self._need_finite("integer")
        return self._rescaled(0, mode)._signed()

    def __int__(self) -> int:
        return self._whole("ROUND_DOWN")

    __trunc__ = __int__

    def __floor__(self) -> int:
        return self._whole("ROUND_FLOOR")

    def __ceil__(self) -> int:
        return self._whole("ROUND_CEILING")

    def __round__(self, ndigits: int | None = None) -> Any:
        return (
            self._whole("ROUND_HALF_EVEN")
            if ndigits is None
            else self.quantize(_made(0, 1, -ndigits))
        )

    def __float__(self) -> float:
        return float(str(self))

    def __bool__(self) -> bool:
        return self._digits != 0 or self._special != ""

    def __hash__(self) -> int:
        return hash(float(self)) if self._special else hash_ratio(*self.as_integer_ratio())

    def __reduce__(self) -> str:
        return "Decimal"

    def __str__(self) -> str:
        shown = natural_exponent(self._digits, self._exponent)
        mark = "E" if shown is None or getcontext().capitals else "e"
        text = self._special or spell(self._digits, self._exponent, shown, mark)
        return "-" + text if self._sign else text

    def to_eng_string(self) -> str:
        shown = natural_exponent(self._digits, self._exponent)
        if shown is None:
            return str(self)
        return "-" * self._sign + spell(
            self._digits, self._exponent, shown - shown % 3 or None, "E"
        )

    def __repr__(self) -> str:
        return f"Decimal('{self}')"

    def _shifted(self, places: int) -> Any:
        return _made(self._sign, self._digits, self._exponent + places)

    def __format__(self, spec: str) -> str:
        return format_decimal(self, spec)
