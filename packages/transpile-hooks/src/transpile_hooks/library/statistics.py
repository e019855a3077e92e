"""Averages and spreads. Sums are exact, so each result is rounded once."""

from __future__ import annotations

from collections import Counter, namedtuple
from collections.abc import Iterable
from math import erf, exp, fsum, gcd, hypot, isfinite, isqrt, lcm, log, sqrt, tau
from random import Random, gauss
from typing import Any

from transpile_hooks import js


class StatisticsError(ValueError):
    pass


def _listed(data: Iterable[Any], least: int, complaint: str) -> list[Any]:
    values = list(data)
    if len(values) < least:
        raise StatisticsError(complaint)
    return values


def _scaled(values: list[Any]) -> tuple[list[int], int]:
    """The values as whole numbers over one denominator."""
    if quick := js("$overPowerOfTwo($0)", values):
        return quick
    for value in values:
        if not hasattr(value, "as_integer_ratio"):
            raise TypeError(f"can't convert type '{type(value).__name__}' to numerator/denominator")
    ratios = [value.as_integer_ratio() for value in values]
    common = lcm(*{ratio[1]: None for ratio in ratios})
    return [top * (common // bottom) for top, bottom in ratios], common


def _kind(values: list[Any]) -> Any:
    """The type of a result: float wins over Fraction, and any other over int."""
    kinds = [type(value) for value in values if not isinstance(value, int)]
    return float if float in kinds else kinds[0] if kinds else int


def _divided(top: int, bottom: int, kind: Any) -> Any:
    if kind is int and top % bottom == 0:
        return top // bottom
    if kind is int or kind is float:
        return top / bottom
    common = gcd(top, bottom)
    return kind(top // common) / kind(bottom // common)


def _is_unbounded(values: list[Any]) -> bool:
    return any(isinstance(value, float) and not isfinite(value) for value in values)


def mean(data: Iterable[Any]) -> Any:
    values = _listed(data, 1, "mean requires at least one data point")
    if _is_unbounded(values):
        return sum(values)
    tops, bottom = _scaled(values)
    return _divided(sum(tops), bottom * len(values), _kind(values))


def fmean(data: Iterable[Any], weights: Any = None) -> float:
    values = _listed(data, 1, "fmean requires at least one data point")
    if weights is None:
        return fsum(values) / len(values)
    weights = list(weights)
    if len(weights) != len(values):
        raise StatisticsError("data and weights must be the same length")
    if not fsum(weights):
        raise StatisticsError("sum of weights must be non-zero")
    return fsum([value * weights[at] for at, value in enumerate(values)]) / fsum(weights)


def geometric_mean(data: Iterable[Any]) -> float:
    values = list(data)
    if not values or min(values) <= 0:
        raise StatisticsError(
            "geometric mean requires a non-empty dataset containing positive numbers"
        )
    return exp(fmean([log(value) for value in values]))


def harmonic_mean(data: Iterable[Any], weights: Any = None) -> Any:
    values = _listed(data, 1, "harmonic_mean requires at least one data point")
    if min(values) < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    if len(values) == 1 or 0 in values:
        return values[0] if len(values) == 1 else 0
    weights = [1] * len(values) if weights is None else list(weights)
    if len(weights) != len(values):
        raise StatisticsError("Number of weights does not match data size")
    inverses = [weights[at] / value for at, value in enumerate(values)]
    (shares, unit), (tops, bottom) = _scaled(weights), _scaled(inverses)
    return _divided(sum(shares) * bottom, unit * sum(tops), _kind(inverses))


def _middle(data: Iterable[Any]) -> list[Any]:
    values = sorted(_listed(data, 1, "no median for empty data"))
    return values[(len(values) - 1) // 2 : len(values) // 2 + 1]


def median(data: Iterable[Any]) -> Any:
    middle = _middle(data)
    return middle[0] if len(middle) == 1 else (middle[0] + middle[1]) / 2


def median_low(data: Iterable[Any]) -> Any:
    return _middle(data)[0]


def median_high(data: Iterable[Any]) -> Any:
    return _middle(data)[-1]


def median_grouped(data: Iterable[Any], interval: float = 1.0) -> float:
    values = sorted(data)
    middle = median_high(values)
    return (
        float(middle)
        - interval / 2
        + interval * (len(values) / 2 - values.index(middle)) / values.count(middle)
    )


def multimode(data: Iterable[Any]) -> list[Any]:
    counts = Counter(iter(data))
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def mode(data: Iterable[Any]) -> Any:
    return multimode(_listed(data, 1, "no mode for empty data"))[0]


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    values = sorted(_listed(data, 2, "must have at least two data points"))
    if method not in ("inclusive", "exclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        place = cut * (len(values) - 1) if method == "inclusive" else cut * (len(values) + 1) - n
        below = min(max(place // n, 0), len(values) - 2)
        share = place - below * n
        cuts.append((values[below] * (n - share) + values[below + 1] * share) / n)
    return cuts


def _root(top: int, bottom: int, kind: Any) -> Any:
    if hasattr(kind, "sqrt"):
        places = 60 + len(str(bottom))
        return (
            _divided(top, bottom, kind).sqrt()
            if isqrt(top * bottom) ** 2 == top * bottom
            else kind(isqrt(top * 100**places // bottom)).scaleb(-places)
        )
    # An odd last bit records that the root was cut short, so that it rounds as the true one does.
    shift = 64 + bottom.bit_length()
    root = isqrt((top << 2 * shift) // bottom)
    return (root | (root * root * bottom != top << 2 * shift)) / (1 << shift)


def _spread(data: Iterable[Any], centre: Any, name: str, finish: Any) -> Any:
    lost = 0 if name[0] == "p" else 1
    values = _listed(
        data,
        lost + 1,
        f"{name} requires at least {'two data points' if lost else 'one data point'}",
    )
    if _is_unbounded(values):
        return sum(values)
    size = len(values)
    if centre is not None:
        squares, bottom = _scaled([(value - centre) * (value - centre) for value in values])
        return finish(sum(squares), bottom * (size - lost), _kind([*values, centre]))
    tops, bottom = _scaled(values)
    top = size * sum([each * each for each in tops]) - sum(tops) ** 2
    return finish(top, bottom * bottom * size * (size - lost), _kind(values))


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    return _spread(data, xbar, "variance", _divided)


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    return _spread(data, mu, "pvariance", _divided)


def stdev(data: Iterable[Any], xbar: Any = None) -> Any:
    return _spread(data, xbar, "stdev", _root)


def pstdev(data: Iterable[Any], mu: Any = None) -> Any:
    return _spread(data, mu, "pstdev", _root)


def _co_moment(x: Any, y: Any, name: str, is_centred: bool = True) -> float:
    if len(x) != len(y):
        raise StatisticsError(f"{name} requires that both inputs have same number of data points")
    _listed(x, 2, f"{name} requires at least two data points")
    a, b = (fmean(x), fmean(y)) if is_centred else (0, 0)
    return fsum([(x[at] - a) * (y[at] - b) for at in range(len(x))])


def covariance(x: Any, y: Any, /) -> float:
    return _co_moment(x, y, "covariance") / (len(x) - 1)


def correlation(x: Any, y: Any, /) -> float:
    both, first, second = [_co_moment(a, b, "correlation") for a, b in ((x, y), (x, x), (y, y))]
    if not first * second:
        raise StatisticsError("at least one of the inputs is constant")
    return both / sqrt(first * second)


LinearRegression = namedtuple("LinearRegression", "slope intercept")


def linear_regression(x: Any, y: Any, /, *, proportional: bool = False) -> Any:
    both, own = [_co_moment(x, other, "linear regression", not proportional) for other in (y, x)]
    if not own:
        raise StatisticsError("x is constant")
    return LinearRegression(both / own, 0.0 if proportional else fmean(y) - both / own * fmean(x))


# Wichura's algorithm AS 241: numerators and denominators for the centre, the sides and the tails.
# fmt: off
_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_SIDES = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0),
)
_TAILS = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)
# fmt: on


def _ratio(polynomials: Any, x: float, factor: float) -> float:
    top = bottom = 0.0
    for above, below in zip(*polynomials, strict=True):
        top, bottom = top * x + above, bottom * x + below
    return top * factor / bottom


def _standard_quantile(p: float) -> float:
    off = p - 0.5
    if abs(off) <= 0.425:
        return _ratio(_CENTRE, 0.180625 - off * off, off)
    depth, sign = sqrt(-log(min(p, 1.0 - p))), 1.0 if off > 0 else -1.0
    return _ratio(_SIDES, depth - 1.6, sign) if depth <= 5 else _ratio(_TAILS, depth - 5.0, sign)


class NormalDist:
    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self.mean = self.median = self.mode = float(mu)
        self.stdev = float(sigma)
        self.variance = self.stdev * self.stdev

    @classmethod
    def from_samples(cls, data: Iterable[float]) -> NormalDist:
        values = list(data)
        return cls(mean(values), stdev(values))

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        draw = gauss if seed is None else Random(seed).gauss
        return [draw(self.mean, self.stdev) for _ in range(n)]

    def zscore(self, x: float) -> float:
        return (x - self.mean) / self.stdev

    def pdf(self, x: float) -> float:
        return exp((x - self.mean) ** 2 / (-2.0 * self.variance)) / sqrt(tau * self.variance)

    def cdf(self, x: float) -> float:
        return 0.5 * (1.0 + erf((x - self.mean) / (self.stdev * sqrt(2.0))))

    def inv_cdf(self, p: float) -> float:
        if not 0 < p < 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self.mean + _standard_quantile(p) * self.stdev

    def overlap(self, other: NormalDist) -> float:
        """The area under both curves, from the points where they cross (Inman and Bradley)."""
        narrow, wide = sorted([self, other], key=lambda each: (each.stdev, each.mean))
        if not narrow.stdev:
            raise StatisticsError("overlap() not defined when sigma is zero")
        gap, excess = abs(wide.mean - narrow.mean), wide.variance - narrow.variance
        if not excess:
            return 1.0 - erf(gap / (2.0 * narrow.stdev * sqrt(2.0)))
        centre = narrow.mean * wide.variance - wide.mean * narrow.variance
        reach = narrow.stdev * wide.stdev
        reach *= sqrt(gap * gap + excess * log(wide.variance / narrow.variance))
        crossings = (centre + reach) / excess, (centre - reach) / excess
        return 1.0 - sum([abs(wide.cdf(x) - narrow.cdf(x)) for x in crossings])

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def __add__(self, other: Any) -> NormalDist:
        if isinstance(other, NormalDist):
            return NormalDist(self.mean + other.mean, hypot(self.stdev, other.stdev))
        return NormalDist(self.mean + other, self.stdev)

    def __mul__(self, factor: float) -> NormalDist:
        return NormalDist(self.mean * factor, self.stdev * abs(factor))

    __radd__ = __add__
    __rmul__ = __mul__

    def __sub__(self, other: Any) -> NormalDist:
        return self + other * -1

    def __rsub__(self, other: Any) -> NormalDist:
        return -(self - other)

    def __neg__(self) -> NormalDist:
        return self * -1

    def __pos__(self) -> NormalDist:
        return self * 1

    def __truediv__(self, divisor: float) -> NormalDist:
        return NormalDist(self.mean / divisor, self.stdev / abs(divisor))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NormalDist) and self._parameters() == other._parameters()

    def __hash__(self) -> int:
        return hash(self._parameters())

    def _parameters(self) -> tuple[float, float]:
        return self.mean, self.stdev

    def __repr__(self) -> str:
        return f"NormalDist(mu={self.mean!r}, sigma={self.stdev!r})"
