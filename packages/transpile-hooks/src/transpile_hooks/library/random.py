"""Pseudo-random numbers. A seed gives the numbers that it gives under CPython.

That fixes each method's algorithm, and the order in which it draws from the generator.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from math import acos, cos, e, exp, isfinite, log, pi, sin, sqrt, tau
from operator import index
from typing import Any

from transpile_hooks import emit, js

from ._shared import class_of, is_mentioned


@emit("$randomFloat($0)")
def _next_float(state: Any) -> float: ...


@emit("$randomBelow($0, $1)")
def _next_below(state: Any, limit: int) -> int: ...


def _key(seed: Any) -> list[int]:
    if seed is None:
        return js("$entropy(8)")
    if isinstance(seed, (str, bytes, bytearray)):
        seed = js("$textSeed($0)", seed.encode() if isinstance(seed, str) else bytes(seed))
    elif isinstance(seed, float):
        seed = hash(seed) % 2**64
    elif not isinstance(seed, int):
        kinds = "None,\nint, float, str, bytes, and bytearray."
        raise TypeError(f"The only supported seed types are: {kinds}")
    return [abs(seed) >> shift & 0xFFFFFFFF for shift in range(0, seed.bit_length() or 1, 32)]


def _below_by_bits(self: Any, limit: int) -> int:
    while (value := self.getrandbits(limit.bit_length())) >= limit:
        pass
    return value


def _below_by_floats(self: Any, limit: int) -> int:
    """Draws that fall in the last, incomplete run of `limit` values are made again."""
    if limit >= 2**53:
        return int(self.random() * limit)
    while (value := int(self.random() * 2**53)) >= 2**53 - 2**53 % limit:
        pass
    return value % limit


class Random:
    VERSION = 3
    gauss_next: Any = None

    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    if is_mentioned("Random"):

        def __init_subclass__(cls: Any, **options: Any) -> None:
            """Ints are drawn through whichever source of randomness a subclass replaces."""
            if "getrandbits" in vars(cls):
                cls._below = _below_by_bits
            elif "random" in vars(cls):
                cls._below = _below_by_floats

    def seed(self, a: Any = None, version: int = 2) -> None:
        if version != 2:
            raise NotImplementedError("compiled code has only version 2 of seeding")
        self._twister = js("$twister($0)", _key(a))
        self.gauss_next = None

    def getstate(self) -> tuple[Any, ...]:
        return 3, tuple(js("[...new Uint32Array($0)]", self._twister)), self.gauss_next

    def setstate(self, state: Any) -> None:
        if len(state[1]) != 625:
            raise ValueError("state vector is the wrong size")
        self._twister = js("new Int32Array($0)", list(state[1]))
        self.gauss_next = state[2]

    def __reduce__(self) -> Any:
        return class_of(self), (), self.getstate()

    def __setstate__(self, state: Any) -> None:
        self.setstate(state)

    def random(self) -> float:
        return _next_float(self._twister)

    def getrandbits(self, k: int, /) -> int:
        if index(k) < 0:
            raise ValueError("number of bits must be non-negative")
        return js("$randomBits($0, $1)", self._twister, index(k))

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(8 * n).to_bytes(n, "little")

    def _below(self, limit: int) -> int:
        return _next_below(self._twister, limit)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        low, high = (0, index(start)) if stop is None else (index(start), index(stop))
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = high - low if step == 1 else -((low - high) // index(step))
        if count <= 0:
            detail = f" ({low}, {high}, {count})" if stop is not None and step == 1 else ""
            raise ValueError(f"empty range for randrange(){detail}")
        return low + step * self._below(count)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        if len(seq) == 0:
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        if isinstance(population, dict) or not hasattr(population, "__getitem__"):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[place] for place in self._places(len(population), k)]
        ends = list(accumulate(counts))
        if len(ends) != len(population):
            raise ValueError("The number of counts does not match the population")
        return [population[bisect_right(ends, place)] for place in self._places(ends[-1], k)]

    def _places(self, size: int, count: int) -> list[int]:
        """Distinct numbers below `size`: by a partial shuffle if it is small, else by retries."""
        if not 0 <= count <= size:
            raise ValueError("Sample larger than population or is negative")
        table = 0 if count <= 5 else 4
        while 0 < table < 3 * count:
            table *= 4
        moved: dict[int, int] = {}
        if size > 21 + table:
            while len(moved) < count:
                moved[self._below(size)] = 0
            return list(moved)
        places = []
        for last in range(size - 1, size - 1 - count, -1):
            drawn = self._below(last + 1)
            places.append(moved.get(drawn, drawn))
            moved[drawn] = moved.get(last, last)
        return places

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        if weights is not None and cum_weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        ends = cum_weights if weights is None else list(accumulate(weights))
        if len(ends) != size:
            raise ValueError("The number of weights does not match the population")
        total = float(ends[-1])
        if total <= 0 or not isfinite(total):
            raise ValueError(
                f"Total of weights must be {'greater than zero' if total <= 0 else 'finite'}"
            )
        return [
            population[bisect_right(ends, self.random() * total, 0, size - 1)] for _ in range(k)
        ]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        drawn = self.random()
        if mode is not None and low == high:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * sqrt(drawn * peak)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Box and Muller's method, which makes two at a time."""
        deviate, self.gauss_next = self.gauss_next, None
        if deviate is None:
            angle = tau * self.random()
            radius = sqrt(-2.0 * log(1.0 - self.random()))
            deviate, self.gauss_next = radius * cos(angle), radius * sin(angle)
        return mu + deviate * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            above, below = self.random() - 0.5, 1.0 - self.random()
            deviate = 1.7155277699214135 * above / below
            if deviate * deviate / 4.0 <= -log(below):
                return mu + deviate * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def paretovariate(self, alpha: float) -> float:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * self.expovariate() ** (1.0 / beta)

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha <= 0 or beta <= 0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1:
            return self.expovariate() * beta
        return (self._cheng(alpha) if alpha > 1 else self._ahrens_dieter(alpha)) * beta

    def _cheng(self, shape: float) -> float:
        spread = sqrt(2.0 * shape - 1.0)
        while True:
            first = self.random()
            if 1e-7 < first < 0.9999999:
                second = 1.0 - self.random()
                logit = log(first / (1.0 - first)) / spread
                value = shape * exp(logit)
                if shape - log(4.0) + (shape + spread) * logit - value >= log(
                    first * first * second
                ):
                    return value

    def _ahrens_dieter(self, shape: float) -> float:
        bound = (e + shape) / e
        while True:
            point = bound * self.random()
            value = point ** (1.0 / shape) if point <= 1 else -log((bound - point) / shape)
            if self.random() <= (exp(-value) if point <= 1 else value ** (shape - 1.0)):
                return value

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """Best and Fisher's method, by rejection from a wrapped Cauchy distribution."""
        if kappa <= 1e-6:
            return tau * self.random()
        spread = 0.5 / kappa + sqrt(1.0 + (0.5 / kappa) * (0.5 / kappa))
        while True:
            cosine = cos(pi * self.random())
            ratio = cosine / (spread + cosine)
            if self.random() <= (1.0 - ratio) * exp(ratio):
                angle = acos((1.0 / spread + cosine) / (1.0 + 1.0 / spread * cosine))
                return (mu + angle if self.random() > 0.5 else mu - angle) % tau

    def betavariate(self, alpha: float, beta: float) -> float:
        part = self.gammavariate(alpha, 1.0)
        return part and part / (part + self.gammavariate(beta, 1.0))


class SystemRandom(Random):
    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for word in js("$entropy($0)", k // 32 + 1):
            bits = bits << 32 | word
        return bits % (1 << k)

    def random(self) -> float:
        return self.getrandbits(53) / 2**53


_shared = Random()


def random() -> float:
    return _next_float(_shared._twister)


seed = _shared.seed
getstate = _shared.getstate
setstate = _shared.setstate
getrandbits = _shared.getrandbits
randbytes = _shared.randbytes
randrange = _shared.randrange
randint = _shared.randint
choice = _shared.choice
shuffle = _shared.shuffle
sample = _shared.sample
choices = _shared.choices
uniform = _shared.uniform
triangular = _shared.triangular
gauss = _shared.gauss
normalvariate = _shared.normalvariate
lognormvariate = _shared.lognormvariate
expovariate = _shared.expovariate
paretovariate = _shared.paretovariate
weibullvariate = _shared.weibullvariate
gammavariate = _shared.gammavariate
betavariate = _shared.betavariate
vonmisesvariate = _shared.vonmisesvariate
