def show(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


show(
    lambda: (
        2**100,
        -(2**64) // 3,
        10**20 % 7,
        (-7) // 2,
        -7 % 3,
        7 % -3,
        divmod(-7, 2),
        7 / 2,
        6 / 3,
        2**-1,
        0 * -1,
    )
)
show(
    lambda: (
        [a * b for a in (94906267, -(2**31), 0) for b in (94906267, -1)],
        [a + 1 for a in (2**53 - 1, 2**53)],
    )
)
show(
    lambda: (
        [
            (a & b, a | b, a ^ b, ~a, a >> 3, a << 40)
            for a in (5, -5, 2**40 + 1, -(2**70))
            for b in (3, -(2**35))
        ]
    )
)
show(
    lambda: (
        0.1 + 0.2,
        1e16,
        1e15,
        1e-5,
        1.5e300 * 1e10,
        -0.0,
        5 // 0.3,
        -5 % 0.3,
        2.0**10,
        1e22,
        float("nan"),
        1 / 3,
    )
)
show(
    lambda: (
        [round(x) for x in (0.5, 1.5, 2.5, -0.5, -2.5, 1e20)],
        round(2.675, 2),
        round(0.125, 2),
        round(1250, -2),
        round(1234.5, -1),
        round(3, 1),
    )
)
show(
    lambda: (
        int("  -12 "),
        int("ff", 16),
        int("0b11", 0),
        int("1_000"),
        int(3.9),
        int(-0.2),
        int(1e20),
        int(True),
        int("٣"),
    )
)
show(lambda: int("1.5"))
show(lambda: int(None))
show(lambda: float("abc"))
show(lambda: (float("1_0"), float(" inf"), float(2**60), float("-.5e1")))
show(lambda: float(10**400))
show(lambda: 1 / 0)
show(lambda: 1.0 / 0)
show(lambda: 1 // 0)
show(lambda: 1 % 0)
show(lambda: 1.0 % 0)
show(lambda: 0**-1)
show(lambda: 2.0**5000)
show(lambda: 1 << -1)
show(lambda: 1 + "a")
show(lambda: "a" + 1)
show(lambda: [1] + (2,))
show(lambda: None < 1)
show(lambda: "a" * 1.5)
show(
    lambda: (
        10**30 / 10**28,
        10**400 / 10**399,
        pow(3, 200, 1000007),
        pow(3, -1, 7),
        abs(-(2**70)),
        (-8) ** (1 / 3),
    )
)
show(
    lambda: (
        True + True,
        True & False,
        True | 2,
        -True,
        True == 1.0,
        2**53 + 1 == 2.0**53,
        2**70 > 1e21,
        1 == "1",
    )
)
show(
    lambda: (
        hash(1),
        hash(-1),
        hash(2**61),
        hash(1.5),
        hash(2.0),
        hash((1, 2)),
        hash((-5, (2**40, 0.5))),
        hash(()),
        hash(frozenset([1, 2])),
    )
)
show(
    lambda: (
        bin(-5),
        hex(255),
        oct(8),
        (255).bit_length(),
        (7).bit_count(),
        (258).to_bytes(2, "little"),
        int.from_bytes(b"\xff", "big", signed=True),
    )
)
show(
    lambda: (
        (0.75).as_integer_ratio(),
        (2.0).is_integer(),
        (0.1).hex(),
        float.fromhex("0x1.8p1"),
        (3).real,
    )
)
show(
    lambda: (
        1j * 1j,
        (1 + 2j) / (3 - 4j),
        abs(3 + 4j),
        complex("1-2j"),
        complex(1.5, -0.0),
        (1 + 1j) ** 2,
        2 == 2 + 0j,
    )
)
show(
    lambda: (
        min(1, 1.0),
        max(1.0, 1),
        min([], default=3),
        max("a", "bb", key=len),
        sum([0.1] * 3),
        sum([[1], [2]], []),
    )
)
show(lambda: max([]))
show(lambda: ([1.05**n for n in (3, 10, 30, 360, -12)], 10.0**-5, 2**0.5))
show(
    lambda: (
        f"{1234567.891:,.2f} {0.5:.0f} {1.5:.0f} {255:#x} {255:08b} {-5:+05d} {1e-7:g} "
        f"{123456789.0:g} {0.256:.1%} {12345.678:.2e} {1.0:.3} {100.0:.3}"
    )
)
show(
    lambda: (
        f"{1234:010,} {3.14159:>10.3f} {42:*^9} {True} {True:d} {1e21:.1f} "
        f"{float('inf'):5} {10**20:_} {65:c} {-0.0:z.1f} {2:#.0f}"
    )
)
show(lambda: f"{1.5:d}")
show(
    lambda: (
        "%5d|%-5s|%05.1f|%x|%r|%c|%%|%+d|%.2s|%e|%*d"
        % (42, "a", 3.14159, 255, "q", 65, 1, "abc", 1234.5, 4, 2)
    )
)
show(lambda: ("%(a)s %(b)03d" % {"a": 1, "b": 2}, "%s" % [1], "%d" % 2.7))
show(lambda: "%d" % "a")
show(lambda: "%s %s" % (1,))
show(lambda: "%s" % (1, 2))
