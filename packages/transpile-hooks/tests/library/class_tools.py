import abc
import contextlib
import copy
import io
import sys
import typing
from dataclasses import KW_ONLY, InitVar, asdict, astuple, dataclass, field, fields, replace
from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto
from typing import *

from show import show


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...
    @property
    @abc.abstractmethod
    def name(self): ...


class Square(Shape):
    name = "square"

    def area(self):
        return 4


show(
    Shape,
    lambda: Square().area(),
    lambda: isinstance(Square(), Shape),
    lambda: isinstance(1, Shape),
)


@dataclass(order=True, frozen=True)
class Point:
    x: int
    y: float = 0.0


@dataclass
class Bag:
    count: ClassVar[int] = 0
    name: str
    scale: InitVar[int] = 2
    items: list[Point] = field(default_factory=list)
    _: KW_ONLY
    secret: int = field(default=1, repr=False, compare=False)

    def __post_init__(self, scale):
        self.secret *= scale


@dataclass(slots=True)
class Slim:
    a: int = 1


bag = Bag("b", 5, [Point(1), Point(y=2.0, x=3)], secret=3)
show(
    lambda: bag,
    lambda: bag.secret,
    lambda: asdict(bag),
    lambda: astuple(bag),
    lambda: replace(Point(1), y=3),
    lambda: sorted({Point(2), Point(1, 1), Point(1)}),
    lambda: setattr(Point(1), "x", 2),
    Point,
    lambda: hash(bag),
    lambda: [f.name for f in fields(bag)],
    lambda: copy.deepcopy(bag) == bag,
    Slim,
    lambda: setattr(Slim(), "b", 1),
    lambda: copy.copy(Point(1)),
    lambda: [f.type for f in fields(Point)],
)


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1

    def shout(self):
        return self.name + "!"


class Level(IntEnum):
    LOW = 1
    HIGH = 5


class Mode(StrEnum):
    FAST = auto()


class Tag(str, Enum):
    A = "a"


class Planet(Enum):
    EARTH = (5.9, 6.3)

    def __init__(self, mass, radius):
        self.mass = mass


class Perm(Flag):
    R = 4
    W = 2
    X = 1
    RW = R | W


class Bits(IntFlag):
    A = auto()
    B = auto()


print(
    Color.RED,
    list(Color),
    Color(2),
    Color["CRIMSON"],
    len(Color),
    Color.GREEN.shout(),
    Color,
    list(Color.__members__),
)
print(
    Level.LOW,
    repr(Level.HIGH + 1),
    [Level(5)],
    f"{Level.LOW:03} {Color.RED:>12} {Mode.FAST} {Tag.A}",
    Tag.A == "a",
    Tag("a").value,
)
print(
    Planet.EARTH.mass,
    Perm.R | Perm.X,
    [~Perm.R, Perm(0), Perm.RW],
    Perm.R in Perm.RW,
    list(Perm),
    [Bits.A | 2, Bits(9)],
    {Color.RED: 1},
)
show(
    lambda: Color(9),
    lambda: Color["x"],
    lambda: list(Enum("Animal", "ant bee")),
    lambda: Color.RED < Color.GREEN,
    lambda: copy.deepcopy([Color.RED]),
)

T = TypeVar("T")


class Box(Generic[T]):
    def __init__(self, item: T):
        self.item = item


class Row(NamedTuple):
    key: str
    size: int = 3

    def double(self):
        return self.size * 2


class Movie(TypedDict, total=False):
    title: str


@runtime_checkable
class Closer(Protocol):
    def close(self): ...


print(
    Box[int](3).item,
    Box[T],
    Row("k"),
    Row("k", size=4).double(),
    Movie(title="x"),
    isinstance(io.StringIO(), Closer),
    isinstance(1, Closer),
)
print(
    Optional[int],
    Union[int, str, None],
    List[int],
    Dict[str, List[T]],
    get_args(Literal["a", 1]),
    get_origin(List[int]),
    get_type_hints(Row),
    NewType("Id", int)(4),
)


@contextlib.contextmanager
def tagged(name):
    print("<", name)
    try:
        yield name
    except KeyError:
        print("caught")
    finally:
        print(">", name)


with contextlib.ExitStack() as stack:
    for name in "abc":
        stack.enter_context(tagged(name))
    stack.callback(print, "callback")
    raise KeyError
with contextlib.suppress(ValueError), tagged("d"):
    int("x")
with contextlib.redirect_stdout(io.StringIO()) as out:
    print("hidden", 1)
print(
    out.getvalue().split(),
    out.tell(),
    list(io.StringIO("a\nb")),
    sys.version_info >= (3, 8),
    file=sys.stdout,
)


class Link:
    value: "int"
    rest: typing.Optional["Link"]
    all: "dict[str, list[Link]] | None"
    kind: typing.Literal["Link"]


if typing.TYPE_CHECKING:
    import socket


def follow(link: "Link", over: "socket.socket") -> "Link": ...


print(typing.get_type_hints(Link), Link.__annotations__["value"])
try:
    typing.get_type_hints(follow)
except NameError as error:
    print(error)
