import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Generic, Literal, NamedTuple, Optional, TypedDict, TypeVar

T = TypeVar("T")
LIMIT = 3


class Size(Enum):
    SMALL = "s"
    LARGE = "l"


@dataclass
class Item:
    name: str
    price: float
    size: Size = Size.SMALL
    tags: set[str] = field(default_factory=set)


class Point(NamedTuple):
    x: int
    y: int


class Summary(TypedDict):
    count: int
    names: list[str]


class Cart:
    """Holds items."""

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.items: list[Item] = []

    def add(self, item: Item, times: int = 1) -> "Cart":
        self.items += [item] * times
        return self

    @property
    def total(self) -> float:
        return sum(item.price for item in self.items)

    @classmethod
    def of(cls, *items: Item) -> "Cart":
        cart = cls("nobody")
        cart.items = list(items)
        return cart

    def summary(self) -> Summary:
        return {"count": len(self.items), "names": [item.name for item in self.items]}

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)


class Box(Generic[T]):
    def __init__(self, content: T) -> None:
        self.content = content


def describe(item: Item, *, style: Literal["long", "short"] = "short") -> str:
    return repr(item) if style == "long" else item.name


def shown(a: float, b: tuple[int, float], c: dict[int, str], d: Optional[bytes] = None) -> str:
    return repr((a, b, c, d))


def echo(value):
    return repr(value), value


def first(items: list[T]) -> T:
    return items[0]


def corner(point: Point) -> Point:
    return Point(point.x + 1, 2**point.y)


def apply(function: Callable[[float], float], times: int) -> Iterator[str]:
    for n in range(times):
        yield repr(function(float(n)))


class Refused(KeyError):
    def __init__(self, key: str) -> None:
        self.key = key


def delete(key: str) -> None:
    raise Refused(key)


async def later(*delays: float) -> list[float]:
    return await asyncio.gather(*[asyncio.sleep(delay, delay) for delay in delays])
