from dataclasses import (
    KW_ONLY,
    FrozenInstanceError,
    InitVar,
    asdict,
    astuple,
    dataclass,
    field,
    fields,
    is_dataclass,
    replace,
)
from typing import ClassVar, Generic, Optional, TypeVar

T = TypeVar("T")


def attempt(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: float = 0.0
    label: str = field(default="p", compare=False)

    def moved(self):
        self.x += 1


@dataclass
class Basket(Generic[T]):
    owner: str
    items: list[T] = field(default_factory=list)
    origin: Optional[Point] = None
    made: ClassVar[int] = 0

    def __post_init__(self):
        Basket.made += 1


@dataclass
class Order(Basket[int]):
    discount: InitVar[int] = 0
    total: int = field(init=False, repr=False, default=0)
    _: KW_ONLY
    rush: bool = False

    def __post_init__(self, discount):
        self.total = sum(self.items) - discount


@dataclass(slots=True)
class Pixel:
    r: int
    g: int = 2


p = Point(1, label="a")
print(
    p,
    p == Point(1),
    p < Point(1, 2),
    {p: 1}[Point(1)],
    sorted([Point(2), p]),
    replace(p, y=2.5),
    hash(p) == hash((1, 0.0)),
)
attempt(p.moved)
attempt(lambda: delattr(p, "x"))
attempt(lambda: Point())
attempt(lambda: p < 1)
a, b = Basket("a"), Basket[int]("b", origin=p)
a.items.append(1)
print(
    a,
    b,
    Basket.made,
    asdict(b),
    astuple(b),
    [(f.name, f.type) for f in fields(b)],
    is_dataclass(Basket),
    is_dataclass(1),
)
attempt(lambda: hash(a))
o = Order("o", [5, 6], None, 1, rush=True)
print(o, o.total, o == a, Order.__match_args__, issubclass(FrozenInstanceError, AttributeError))
attempt(lambda: Order("o", [], None, 1, True))
a.items.append(a)
print(a)
match p:
    case Point(1, y, label=name):
        print(y, name)
px = Pixel(1)
px.g = 5
print(px)


def stray():
    px.b = 1


attempt(stray)


def mutable():
    @dataclass
    class Bad:
        xs: list = []


def disorder():
    @dataclass
    class Bad:
        a: int = 1
        b: int


attempt(mutable)
attempt(disorder)
