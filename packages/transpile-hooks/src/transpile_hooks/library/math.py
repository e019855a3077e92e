"""Mathematical functions. Those on floats compile to calls on plain doubles."""

from __future__ import annotations

from collections.abc import Iterable
from operator import index
from typing import Any

from transpile_hooks import emit, js

from ._shared import divide_to_even

pi = 3.141592653589793
e = 2.718281828459045
tau = 6.283185307179586
inf = 1e999
nan = float("nan")

_exact_powers = js("($powers.fractional = $fractionalPower)")
"""The compiler asks for this where the exponent of `**` or `pow` may be a fraction."""


@emit("$sqrt($0)")
def sqrt(x: float, /) -> float: ...


@emit("$exp($0)")
def exp(x: float, /) -> float: ...


@emit("$sin($0)")
def sin(x: float, /) -> float: ...


@emit("$cos($0)")
def cos(x: float, /) -> float: ...


@emit("$tan($0)")
def tan(x: float, /) -> float: ...


@emit("$asin($0)")
def asin(x: float, /) -> float: ...


@emit("$acos($0)")
def acos(x: float, /) -> float: ...


@emit("$acosh($0)")
def acosh(x: float, /) -> float: ...


@emit("$inDomain(Math.atanh($0), $0)")
def atanh(x: float, /) -> float: ...


@emit("$inDomain(Math.log1p($0), $0)")
def log1p(x: float, /) -> float: ...


@emit("$inRange(Math.sinh($0), $0)")
def sinh(x: float, /) -> float: ...


@emit("$cosh($0)")
def cosh(x: float, /) -> float: ...


@emit("$inRange(Math.expm1($0), $0)")
def expm1(x: float, /) -> float: ...


@emit("$atan2($0, 1)")
def atan(x: float, /) -> float: ...


@emit("Math.tanh($0)")
def tanh(x: float, /) -> float: ...


@emit("$asinh($0)")
def asinh(x: float, /) -> float: ...


@emit("Math.cbrt($0)")
def cbrt(x: float, /) -> float: ...


@emit("Math.abs($0)")
def fabs(x: float, /) -> float: ...


@emit("$mathPow(2, $0)")
def exp2(x: float, /) -> float: ...


@emit("$0 * (180 / Math.PI)")
def degrees(x: float, /) -> float: ...


@emit("$0 * (Math.PI / 180)")
def radians(x: float, /) -> float: ...


@emit("$logOf($0, $log2)")
def log2(x: Any, /) -> float: ...


@emit("$logOf($0, $log10)")
def log10(x: Any, /) -> float: ...


@emit("$logOf($0, $log)")
def _ln(x: Any, /) -> float: ...


@emit("$atan2($0, $1)")
def atan2(y: float, x: float, /) -> float: ...


@emit("$mathPow($0, $1)")
def pow(x: float, y: float, /) -> float: ...


@emit("$copysign($0, $1)")
def copysign(x: float, y: float, /) -> float: ...


@emit("$neighbour($0, $1)")
def nextafter(x: float, y: float, /) -> float: ...


@emit("$1 !== $1 ? $1 : $inDomain($0 % $1, $0)")
def fmod(x: float, y: float, /) -> float: ...


@emit("Number.isNaN($0)")
def isnan(x: float, /) -> bool: ...


@emit("Number.isFinite($0)")
def isfinite(x: float, /) -> bool: ...


@emit("Math.abs($0) === Infinity")
def isinf(x: float, /) -> bool: ...


@emit('$toWhole($0, Math.floor, "__floor__")')
def floor(x: Any, /) -> Any: ...


@emit('$toWhole($0, Math.ceil, "__ceil__")')
def ceil(x: Any, /) -> Any: ...


@emit('$toWhole($0, Math.trunc, "__trunc__")')
def trunc(x: Any, /) -> Any: ...


@emit("$exactSum($items($0))")
def fsum(seq: Iterable[float], /) -> float: ...


@emit("$0")
def _real(x: float, /) -> float: ...


@emit("$norm($0.map($toFloat))")
def _norm(parts: list[Any], /) -> float: ...


def log(x: Any, base: Any = None, /) -> float:
    return _ln(x) if base is None else _ln(x) / _ln(base)


def hypot(*coordinates: float) -> float:
    return _norm(list(coordinates))


def dist(p: Iterable[float], q: Iterable[float], /) -> float:
    start, end = list(p), list(q)
    if len(start) != len(end):
        raise ValueError("both points must have the same number of dimensions")
    return _norm([_real(start[axis]) - _real(end[axis]) for axis in range(len(start))])


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    x, y = _real(a), _real(b)
    gap = abs(x - y)
    return x == y or (isfinite(gap) and gap <= max(rel_tol * max(abs(x), abs(y)), abs_tol))


def modf(x: float, /) -> tuple[float, float]:
    fraction = copysign(0.0 if isinf(x) else fmod(x, 1.0), x)
    return fraction, copysign(x - fraction, x)


def frexp(x: float, /) -> tuple[float, int]:
    if x == 0 or not isfinite(x):
        return _real(x), 0
    top, bottom = _real(x).as_integer_ratio()
    return top / (1 << top.bit_length()), top.bit_length() - bottom.bit_length() + 1


def ldexp(x: float, i: int, /) -> float:
    if x == 0 or not isfinite(x):
        return _real(x)
    top, bottom = _real(x).as_integer_ratio()
    try:
        return (top << min(i, 2200)) / bottom if i > 0 else top / (bottom << min(-i, 2200))
    except OverflowError:
        raise OverflowError("math range error") from None


def ulp(x: float, /) -> float:
    size = fabs(x)
    above = nextafter(size, inf)
    return size - nextafter(size, 0.0) if isinf(above) else above - size


def remainder(x: float, y: float, /) -> float:
    rest = fmod(x, y)
    if not isfinite(rest + y):
        return rest
    (a, b), (c, d) = _real(x).as_integer_ratio(), fabs(y).as_integer_ratio()
    return (a * d - divide_to_even(a * d, b * c) * b * c) / (b * d) or copysign(0.0, x)


def prod(iterable: Iterable[Any], /, *, start: Any = 1) -> Any:
    for factor in iterable:
        start = start * factor
    return start


def sumprod(p: Iterable[Any], q: Iterable[Any], /) -> Any:
    products = [a * b for a, b in zip(p, q, strict=True)]
    return fsum(products) if any(isinstance(x, float) for x in products) else sum(products)


@emit("$gcd($0, $1)")
def _gcd(a: int, b: int) -> int: ...


def gcd(a: int = 0, b: int = 0, /, *others: int) -> int:
    result = _gcd(index(a), index(b))
    for number in others:
        result = _gcd(index(number), result)
    return result


def lcm(*integers: int) -> int:
    result = 1
    for number in integers:
        result = abs(result * index(number)) // (_gcd(result, index(number)) or 1)
    return result


def isqrt(n: int, /) -> int:
    n = index(n)
    if n < 0:
        raise ValueError("isqrt() argument must be nonnegative")
    if n < 2**52:
        return int(sqrt(n))
    # One Newton step from the root of the upper half lands on the answer or just above it.
    shift = n.bit_length() // 4 - 1
    root = (isqrt(n >> 2 * shift) + 1) << shift
    root = (root + n // root) >> 1
    while root * root > n:
        root -= 1
    return root


def _product(low: int, high: int) -> int:
    """The product of `range(low, high)`, by halves, which keeps the factors of like size."""
    if high - low < 8:
        return prod(range(low, high))
    middle = (low + high) // 2
    return _product(low, middle) * _product(middle, high)


def factorial(n: int, /) -> int:
    if index(n) < 0:
        raise ValueError("factorial() not defined for negative values")
    return _product(1, index(n) + 1)


def perm(n: int, k: int | None = None, /) -> int:
    if k is None:
        return factorial(n)
    n, k = index(n), index(k)
    if n < 0 or k < 0:
        raise ValueError(f"{'n' if n < 0 else 'k'} must be a non-negative integer")
    return 0 if k > n else _product(n - k + 1, n + 1)


def comb(n: int, k: int, /) -> int:
    n, k = index(n), index(k)
    if 0 <= k <= n:
        k = min(k, n - k)
        if k < 32:
            # Each step is a smaller binomial, so small results need no large number on the way.
            ways = 1
            for taken in range(k):
                ways = ways * (n - taken) // (taken + 1)
            return ways
    ordered = perm(n, k)
    return ordered and ordered // factorial(k)


def _stirling(x: float) -> float:
    """What Stirling's formula for `log(gamma(x))` leaves out, for `x >= 12`."""
    total = 0.0
    for factor in 1 / 156, -691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12:
        total = total / (x * x) + factor
    return total / x


def gamma(x: float, /) -> float:
    x = _real(x)
    if isnan(x) or x == inf:
        return x
    if x <= 0 and (isinf(x) or x.is_integer()):
        raise ValueError("math domain error")
    if x > 171.62:
        raise OverflowError("math range error")
    if x.is_integer():
        return float(factorial(int(x) - 1))
    if x < -200:
        return copysign(0.0, sin(pi * fmod(x, 2.0)))
    scale = 1.0
    while x < 12:
        scale /= x
        x += 1
    half = pow(x, x / 2 - 0.25)
    return sqrt(tau) * scale * half * exp(-x) * exp(_stirling(x)) * half


def lgamma(x: float, /) -> float:
    if isinf(x):
        return inf
    if x < -100:
        return _ln(pi) - _ln(fabs(sin(pi * fmod(x, 1.0)))) - lgamma(1 - x)
    if x < 100:
        return _ln(fabs(gamma(x)))
    return (x - 0.5) * _ln(x) - x + _ln(tau) / 2 + _stirling(_real(x))


def erf(x: float, /) -> float:
    x = _real(x)
    if not abs(x) < 1:
        return copysign(1 - erfc(abs(x)), x)
    total = 0.0
    for n in range(24, 0, -1):
        total = (total + 1 / (2 * n + 1)) * -x * x / n
    return x + x * (0.1283791670955126 + 1.1283791670955126 * total)


def erfc(x: float, /) -> float:
    x = _real(x)
    if x < 1:
        return 1 - erf(x) if x > -1 else 2 - erfc(-x)
    fraction = x
    for n in range(240, 0, -1):
        fraction = x + n / 2 / fraction
    return 0.0 if x > 28 else exp(-x * x) / sqrt(pi) / fraction
