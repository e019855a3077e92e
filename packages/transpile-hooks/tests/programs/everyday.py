import functools
import itertools
import sys
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field, replace
from enum import Enum, IntEnum, auto
from typing import Generic, Iterator, NamedTuple, TypeVar


def show(f):
    try:
        print(repr(f()))
    except BaseException as e:
        print(type(e).__name__, e)


class S(Enum):
    A = "a"
    B = "b"

    def __str__(self):
        return self.value

    @property
    def nxt(self):
        return S.B

    def __lt__(s, o):
        return s.value < o.value


print(
    f"{S.A}",
    S.A.nxt,
    sorted([S.B, S.A]),
    "%s %r" % (S.A, S.A),
    S("a") in {S.A},
    [s.name for s in S],
    S.__members__.items().__len__(),
)


class Pr(IntEnum):
    LO = auto()
    HI = auto()


print(
    sorted({Pr.HI: 1, Pr.LO: 2}),
    -Pr.HI,
    Pr.HI * 1.5,
    Pr(2).name,
    list(range(Pr.HI)),
    sum(Pr),
    Pr.LO == 1,
    f"{Pr.LO!r:>12} {Pr.HI:d}",
    max(Pr.LO, 0),
    Pr.HI / 2,
)


@dataclass(order=True)
class T:
    p: int
    n: str = field(compare=False, default="x")
    tags: set = field(default_factory=set)
    s: S = S.A
    k = 5

    def __str__(s):
        return f"<{s.p}>"


print(
    T(1) < T(2),
    T(1),
    [T(2)],
    asdict(T(3)),
    replace(T(1), n="y"),
    T.k,
    T.s,
    hasattr(T, "tags"),
    T.n,
    T(1) == (1,),
)
show(lambda: T(1, z=2))
show(lambda: T(1, 2, 3, 4, 5))
show(lambda: T(1, p=2))


@dataclass
class U(T):
    extra: float = 1.0


print(repr(U(1, extra=2)), U(1) == T(1))


class Ev(ABC):
    @abstractmethod
    def go(self): ...
    @classmethod
    @abstractmethod
    def mk(cls): ...


@dataclass(frozen=True)
class E1(Ev):
    x: int

    def __post_init__(s):
        if s.x < 0:
            raise ValueError("neg")
        object.__setattr__(s, "y", s.x * 2)

    def go(s):
        return s.y

    @classmethod
    def mk(cls):
        return cls(1)

    @functools.cached_property
    def big(s):
        return s.x + 100


print(E1.mk().go(), E1(2).big, len({E1(1), E1(1)}))
show(lambda: E1(-1))
show(Ev)


@dataclass
class Err(Exception):
    code: int


show(lambda: (_ for _ in ()).throw(Err(3)))


class NT(NamedTuple):
    a: int
    b: float = 2.0


match NT(1):
    case NT(a, b=2.0):
        print(a)
match NT(1):
    case (x, y):
        print(
            x,
            y,
            NT(1) < NT(2),
            NT(1) + (3,),
            NT(1)._asdict(),
            {NT(1): 1}[(1, 2)],
            "%s %s" % NT(1),
            NT(1)[-1],
            NT(1)[:1],
        )
TT = TypeVar("TT")


class St(Generic[TT]):
    def __init__(s):
        s.i: list[TT] = []

    def __iter__(s) -> Iterator[TT]:
        yield from s.i


print(list(St[int]()), isinstance(St(), St))


class Mx:
    def __init__(s, *a, **k):
        print("mx", a, k)
        super().__init__()


class L(Mx, list):
    def append(s, x):
        super().append(x * 2)

    def __getitem__(s, i):
        return ("got", super().__getitem__(i))


row = L(1)
row.append(2)
print(row, row[0], [*row], len(row), row + [1], sorted(row), bool(L()))


class CI(dict):
    def __setitem__(s, k, v):
        super().__setitem__(k.lower(), v)

    def __getitem__(s, k):
        return super().__getitem__(k.lower())

    def __getattr__(s, k):
        try:
            return s[k]
        except KeyError:
            raise AttributeError(k) from None


c = CI()
c["A"] = 1
print(c, c["a"], c.A, "A" in c, c.get("A"), hasattr(c, "q"), {**c}, list(c.items()), c == {"a": 1})


class SS(set):
    def first(s):
        return min(s)


print(SS([2, 1]), SS([1]).first(), SS([1]) | {2}, SS([1]) == {1}, 1 in SS([1]))


class F(float):
    def half(s):
        return s / 2


print(F(3).half(), F(1) + 1, F(2) * 0.5, round(F(2.5)), f"{F(1):.1f}", F("2"), max(F(1), 2))


class Sing:
    _i = None

    def __new__(c, *a):
        if c._i is None:
            c._i = super().__new__(c)
        return c._i

    def __init__(s, v):
        s.v = v


print(Sing(1) is Sing(2), Sing._i.v)


def reg(c):
    c.tag = c.__name__
    return c


@reg
class R:
    __hash__ = None

    def __enter__(s):
        raise KeyError("in")

    def __exit__(s, *a):
        print("never")


def w():
    with R():
        pass


show(w)
show(lambda: {R()})
print(R.tag)


class Cnt:
    def __init__(s, f):
        functools.update_wrapper(s, f)
        s.f = f
        s.n = 0

    def __call__(s, *a, **k):
        s.n += 1
        return s.f(*a, **k)

    def __get__(s, o, t):
        return functools.partial(s, o)


class H:
    @Cnt
    def m(s, x):
        "doc"
        return x

    ops = {"a": lambda x: x}
    fn = len

    def __repr__(s):
        return "H"


print(H().m(x=1), H.__dict__["m"].n, H.ops["a"](1), H().fn("ab"), H.__dict__["m"].__name__)


def avg():
    t = n = 0
    a = None
    while True:
        v = yield a
        t += v
        n += 1
        a = t / n


g = avg()
next(g)
print(g.send(1), g.send(3))


def deep(n):
    return 0 if n == 0 else 1 + deep(n - 1)


print(deep(950))
sys.setrecursionlimit(50000)
print(deep(20000))
x = [[0] * 2] * 2
x[0][0] = 1
print(
    x,
    1_000 // 7 * 3 % 5,
    -(2**2),
    7 // -2,
    1e308 * 10,
    int("1" * 30) % 97,
    0.1 + 0.2 == 0.3,
    3 == 3.0,
    [1, 2] > [1],
    "Z" < "a",
)
d = {}
d[1] = "a"
d[2.5] = "b"
d[True] = "c"
d[(1,)] = 1
del d[1]
d[1.0] = 2
print(d, d.pop(2.5), list(d.values()), d.keys() - {1})
for a, (b, c) in {1: (2, 3)}.items():
    print(a, b, c)
for i, (k, v) in enumerate(sorted({"b": 1, "a": 2}.items()), start=1):
    print(i, k, v)
print(
    list(zip(*[(1, 2), (3, 4)])),
    dict(zip("ab", itertools.count())),
    [c for c in reversed("abc")],
    "a,b".split(",", maxsplit=1),
    sum([[1], [2]], start=[]),
    int("7", base=8),
    round(number=1.25, ndigits=1),
)
try:
    assert x == 1, f"bad {x}"
except AssertionError as e:
    print(e, sys.exc_info()[0])
try:
    raise SystemExit(2)
except SystemExit as e:
    print(e.code)
finally:
    print("fin")
s = "héllo wörld"
print(
    s.title(),
    s.encode(),
    s.center(15, "*"),
    s.split("ö"),
    f"{s:>12}|{s!a}",
    s[::-2],
    s.isascii(),
    "{0.real}{0.imag}".format(3),
)
print(
    f"{3.14159:{8}.{3}} {1e6:,.0f} {-5:=+6} {0.5:.0%} {255:#06x} {12:>{4}b} {'a':*^5} "
    f"{1 / 3:10.4g}|{100:n}|{True:>5}|{2**70:,}"
)
print(
    sorted(["b1", "a10", "a2"], key=lambda s: (s[0], int(s[1:]))),
    max({"a": 1, "b": 3}, key={"a": 1, "b": 3}.get),
    min([], default=None),
    any([]),
    list(map(lambda a, b: a + b, "ab", "cd")),
)


def kw(*, a, b=2):
    return a + b


show(lambda: kw(1))
show(lambda: kw())
show(lambda: (lambda: 0)(1))
show(lambda: None())
show(lambda: "a"())
show(lambda: [1][1:"a"])
show(lambda: {}[[]])
show(lambda: int([]))
show(lambda: "a".foo)
show(lambda: (1).x)
show(lambda: 1 in 1)
show(lambda: [*1])
show(lambda: kw(**{"a": 1}, a=2))
