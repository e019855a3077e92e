"""The less travelled parts of the library's modules."""

import contextlib
import copy
import dataclasses
import decimal
import enum
import functools
import inspect
import io
import itertools
import math
import numbers
import operator
import pprint
import random
import re
import statistics
import string
import types
import typing
from collections import ChainMap, OrderedDict, UserDict, UserList, abc, namedtuple
from datetime import datetime, time, timedelta, timezone
from decimal import Decimal

from show import show


class Shouting(itertools.chain):
    def __next__(self):
        return super().__next__().upper()


first, second = itertools.tee("abc")
next(first)
print(list(copy.copy(first)), list(second), list(Shouting("ab", "c")))
print(isinstance(itertools.chain.from_iterable([]), itertools.chain), type(itertools.product()))
thrice = itertools.repeat("a", 3)
print(next(thrice), thrice, operator.length_hint(thrice), operator.length_hint(iter([1, 2])))
print(list(itertools.islice(itertools.count(), 1, 10, 2**63 - 1)), operator.__add__(1, 2))
show(lambda: itertools.cycle(5), lambda: itertools.zip_longest([], 5))


@dataclasses.dataclass
class Size:
    legs: int
    tags: list[str] = dataclasses.field(default_factory=list)
    seen: int = dataclasses.field(default=0, init=False, metadata={"unit": "times"})


class Animal(Size, enum.Enum):
    DOG = 4, ["good"]


class Strict(enum.IntFlag, boundary=enum.STRICT):
    A = 1


class Loose(enum.Flag, boundary=enum.EJECT):
    A = 1


print(Size.__doc__, vars(Size(2)), repr(dataclasses.fields(Size)[2].metadata))
print(repr(Animal.DOG), Animal.DOG.legs, Loose(6), namedtuple("P", "x y").__doc__)
show(lambda: Strict(2), lambda: "a" in Loose.A, lambda: delattr(Loose, "A"))
show(lambda: enum.verify(enum.CONTINUOUS)(enum.Enum("Gaps", {"A": 1, "D": 4})))
show(lambda: enum.verify(enum.UNIQUE)(enum.Enum("Same", {"A": 1, "B": 1})))
show(lambda: enum.verify(enum.NAMED_FLAGS)(enum.Flag("Odd", {"A": 1, "B": 7})))
show(lambda: enum.StrEnum("Text", {"A": 1}), lambda: enum.Enum("Twice", "A A"))
show(lambda: dataclasses.dataclass(type("Bare", (), {"x": dataclasses.field()})))


class Row:
    def __len__(self):
        return 2

    def __getitem__(self, place):
        return "ab"[place]

    def __enter__(self):
        return self

    def __exit__(self, *details):
        return None


abc.Sequence.register(Row)
match Row():
    case [left, right]:
        print(left, right, issubclass(Row, contextlib.AbstractContextManager))
view = types.MappingProxyType({"a": 1, "b": 2})
print(isinstance(view, abc.Mapping), list(reversed(view)), {"z": 0} | view, {} | ChainMap({1: 2}))
print(typing.Optional[int] == int | None, int | str == typing.Union[str, int])
show(lambda: UserList([1]).index(2), lambda: sorted(numbers.Real.__abstractmethods__))


class Noisy(OrderedDict):
    def __setitem__(self, key, value):
        print("storing", key)
        super().__setitem__(key, value)


Noisy().setdefault("k", 1)


class Halves(random.Random):
    def random(self):
        return super().random() / 2


class Ones(random.Random):
    def getrandbits(self, k):
        return 1


print([Halves(seed).randrange(100) for seed in range(5)], Ones().choice("abc"))


class Percent(string.Template):
    pattern = r"%(?:(?P<escaped>%)|(?P<named>\w+)|\((?P<braced>[\w.]+)\)|(?P<invalid>))"


print(Percent("%a %(b.c) %%").substitute({"a": 1, "b.c": 2}), Percent("% ").is_valid())
print([m.span() for m in iter(re.compile(r"\d+|😀| ?").scanner("12 😀3x").match, None)])
print(io.StringIO("a\nbb\nc\n").readlines(3), io.BytesIO(b"abc").read1(2))
print(timezone.max, timezone(timedelta(0)) is timezone.utc, time.resolution)
print(datetime.fromisoformat("2020-01-01T00:00+02:04:09.123456"))
show(lambda: time(fold=2), lambda: io.StringIO("ab").seek(1, 1))

normal = statistics.NormalDist(3, 2)
print([normal.inv_cdf(p) for p in (1e-20, 0.01, 0.3, 0.975)], 1 - normal, len({normal, +normal}))
print(round(normal.overlap(statistics.NormalDist(4, 1)), 12))
# V8's own results for these are a bit off.
print(math.degrees(math.atan2(-9, 90)), math.log10(0.7), math.acos(0.5), math.tan(1.25))

texts = ["0", "-0", "1", "1.0", "-1.00", "101", "99999", "1E+9", "1E-12", "0.000123", "Infinity"]
with decimal.localcontext(decimal.Context(prec=5, Emin=-9, Emax=9)) as context:
    for a in map(Decimal, texts):
        print(a.next_plus(), a.next_minus(), a.number_class(), a.rotate(2), a.shift(-1))
        print([(a.compare_total(b), a.max_mag(b), a.min(b)) for b in map(Decimal, texts[:5])])
        show(a.logb, a.logical_invert, functools.partial(context.multiply, a, a))
    print(context.flags[decimal.Underflow], pow(Decimal(-3), 5, 7), context.create_decimal("-0"))
    context.traps[decimal.FloatOperation] = True
    show(lambda: Decimal(0.5), lambda: Decimal(1) < 0.5, lambda: Decimal(1) == 1.0)

words = {word: len(word) for word in ["alpha", "beta", "gamma"]}
for value in (
    ChainMap(words, {}),
    UserDict(words),
    types.SimpleNamespace(**words),
    types.MappingProxyType(words),
    [bytes(range(97, 123)), bytearray(range(65, 91)), 1234567],
):
    pprint.pprint(value, width=20, underscore_numbers=True)


def everything(a, /, b: int, c="x", *rest: str, d, e: float = 1.5, **more) -> list[int]:
    yield


class Point:
    def __init__(self, x, y=0):
        self.x = x

    async def move(self, *, by: int = 1):
        pass


for function in everything, Point, Point(1).move, functools.partial(everything, 1, c=2), Row:
    print(inspect.signature(function), inspect.iscoroutinefunction(function))
signature = inspect.signature(functools.wraps(everything)(lambda *args: None))
bound = signature.bind(1, 2, d=4, z=5)
print(bound, bound.args, bound.kwargs, signature.parameters["e"].kind)
bound.apply_defaults()
print(bound.arguments, inspect.isgeneratorfunction(everything), inspect.isfunction(len))
show(lambda: signature.bind(1), lambda: signature.bind(1, 2, b=2), lambda: signature.parameters)

T, U = typing.TypeVar("T"), typing.TypeVar("U")


class Pair(typing.Generic[T, U]):
    pass


print(dict[str, list[T]][int], (list[T] | None)[str], typing.Dict[U, typing.Optional[T]][str, int])
print(Pair[int, T][str], Pair.__parameters__, Pair[int, str]().__orig_class__)
show(lambda: list[int][str], lambda: typing.Callable[[T], U][int, str])
