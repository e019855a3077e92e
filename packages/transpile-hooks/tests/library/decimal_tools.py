import decimal
import random
import statistics as st
from decimal import Decimal as D
from decimal import getcontext, localcontext
from fractions import Fraction

from show import show

rng = random.Random(4)
modes = [
    decimal.ROUND_UP,
    decimal.ROUND_DOWN,
    decimal.ROUND_CEILING,
    decimal.ROUND_FLOOR,
    decimal.ROUND_HALF_UP,
    decimal.ROUND_HALF_DOWN,
    decimal.ROUND_HALF_EVEN,
    decimal.ROUND_05UP,
]
number = lambda: (
    D(rng.randrange(-(10 ** rng.randrange(1, 20)), 10**6)).scaleb(rng.randrange(-12, 3))
    if rng.random() < 0.9
    else D(rng.choice(["0.00", "2.5", "1E+3"]))
)
for _ in range(150):
    a, b = number(), number()
    with localcontext(prec=rng.choice([5, 28, 40]), rounding=rng.choice(modes)):
        show(
            lambda: (
                a,
                b,
                a + b,
                a - 3,
                a * b,
                a < b,
                -a,
                a.normalize(),
                round(a),
                int(a),
                float(a),
                hash(a),
                abs(a).sqrt(),
                abs(a).ln(),
                abs(b).log10(),
            ),
            lambda: a / b,
            lambda: (a // b, a % b),
            lambda: a.quantize(D("0.01")),
            lambda: f"{a:.2f}|{a:>+30,.1f}|{a:.3e}|{a:.4}|{a:012,.0%}|{a:f}",
        )
show(
    lambda: [D(n).remainder_near(4) for n in range(-7, 11)],
    lambda: D("x"),
    lambda: D(1) / 0,
    lambda: D(0.1),
    lambda: D("1.05") ** 30,
    lambda: D(2) ** D("0.5"),
    lambda: D(2) ** -3,
    lambda: D(1).exp(),
    lambda: D("Infinity") * -1,
    lambda: D("NaN") == D("NaN"),
    lambda: D("1.10").as_tuple(),
    lambda: D("0.5") == Fraction(1, 2),
    lambda: decimal.Context(prec=3).divide(1, 3),
    lambda: sum([D("0.1")] * 3),
    lambda: round(D("2.675"), 2),
    lambda: getcontext().prec,
)
for data in (
    [1, 2, 3, 4, 4],
    [rng.random() for _ in range(30)],
    [Fraction(1, 3), Fraction(2, 7), 1],
    [D("1.5"), D("2.25"), D("4")],
    [2, 4],
    [],
):
    show(
        *[
            lambda f=f: f(data)
            for f in (
                st.mean,
                st.fmean,
                st.median,
                st.median_low,
                st.mode,
                st.multimode,
                st.variance,
                st.pvariance,
                st.stdev,
                st.pstdev,
                st.quantiles,
                st.harmonic_mean,
            )
        ]
    )
x, y = [1, 2, 3, 5], [2.0, 4.5, 5.5, 11.0]
print(
    st.covariance(x, y),
    st.correlation(x, y),
    st.linear_regression(x, y),
    round(st.geometric_mean(x), 12),
    round(st.NormalDist(1, 2).inv_cdf(0.975), 12),
    round(st.NormalDist().cdf(1), 12),
)

show(
    lambda: D(1) + 0.5,
    lambda: D(1).quantize(0.01),
    lambda: D("+-inf"),
    lambda: setattr(getcontext(), "prec", 0),
)
