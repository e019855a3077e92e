import math
import numbers
import random
from fractions import Fraction

from show import show

index = js = "mine"
from math import *

print(index, js, floor(pi))

for seed in 0, 42, -7, 2**80, "key", 1.5:
    random.seed(seed)
    items = list(range(9))
    random.shuffle(items)
    print(
        random.random(),
        random.randint(1, 10**20),
        random.randrange(9, 0, -2),
        items,
        random.sample(range(1000), 4),
        random.sample("abcdef", 3),
        random.choices("abc", [1, 2, 3], k=4),
        random.uniform(1, 2),
        random.getrandbits(70),
        random.triangular(),
        random.choice("xyz"),
    )
    print(
        [
            round(x, 12)
            for x in (
                random.gauss(),
                random.gauss(),
                random.normalvariate(),
                random.expovariate(2),
                random.gammavariate(0.5, 1),
                random.betavariate(2, 3),
                random.paretovariate(2),
                random.vonmisesvariate(1, 4),
            )
        ]
    )
NAMES = """sqrt exp log log2 log10 log1p sin cos tan asin atanh cosh floor ceil trunc fabs modf
frexp ulp gamma lgamma erf erfc degrees isinf"""
for name in NAMES.split():
    function = getattr(math, name)
    rounded = lambda y: f"{y:.12g}" if isinstance(y, float) else y
    show(
        *[
            lambda x=x: rounded(function(x))
            for x in (0, 1, -1, 0.3, 2.5, -7.5, 1000, math.inf, math.nan)
        ]
    )
print(
    math.log(10**400),
    math.log(8, 2),
    math.log10(1000),
    math.log2(2**60),
    math.hypot(3, 4),
    math.dist((0, 0), (1, 2)),
    math.fsum([0.1] * 10),
    math.fsum([1e100, 1, -1e100]),
)
print(
    math.gcd(12, 18),
    math.lcm(4, 6),
    math.isqrt(10**41),
    math.factorial(25),
    math.comb(50, 20),
    math.perm(5, 2),
    math.prod([1.5, 2]),
    math.isclose(1, 1 + 1e-10),
)
print(
    math.pow(2, 10),
    math.fmod(-7, 3),
    math.remainder(7, 2),
    math.ldexp(1, -1074),
    math.copysign(1, -0.0),
    math.nextafter(1, 2),
    math.sin(math.pi),
    math.cos(math.pi / 2),
    math.exp(1),
)
print(
    [(1 + n / 100) ** (1 / 12) for n in range(20)],
    [(math.exp(n / 7), math.log(n / 7), math.sin(n)) for n in range(1, 12)],
)
a, b = Fraction(3, -4), Fraction("1.25e-1")
print(
    a + b,
    a - 1,
    2 * a,
    a / b,
    a // b,
    a % b,
    a**-2,
    2 ** Fraction(2),
    a + 0.5,
    round(Fraction(5, 2)),
    round(b, 2),
    math.floor(a),
    [a],
    hash(a) == hash(-0.75),
    a < -0.5,
    Fraction(0.1),
)
print(
    [Fraction(math.pi).limit_denominator(n) for n in (1, 7, 100, 30000)],
    sum(Fraction(1, n) for n in range(1, 60)),
    isinstance(a, numbers.Rational),
    isinstance(1.0, numbers.Integral),
)
show(
    lambda: Fraction(1, 0),
    lambda: Fraction("x"),
    lambda: Fraction(" 6/8 "),
    lambda: math.factorial(-1),
    lambda: math.sqrt("a"),
)
