"""The library's quick paths, and the cases at their edges that must take the general ones."""

import base64
import binascii
import copy
import csv
import io
import random
import statistics
import struct
import textwrap
from collections import OrderedDict
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from itertools import cycle, groupby, islice, zip_longest
from math import comb
from operator import add, attrgetter, itemgetter, methodcaller, sub, truediv

rng = random.Random(7)


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except Exception as error:
        return type(error).__name__


def echo(*args, **kwargs):
    return args, kwargs


class Loud(partial):
    def __call__(self, *args):
        return "loud", super().__call__(*args)


for count in range(5):
    bound = partial(echo, *range(count))
    print(bound(), bound("a", "b"), bound(k=1), copy.copy(bound)(9), Loud(echo, count)(1))
    bound.keywords["late"] = count
    print(bound("a"), bound(late="again"), list(map(bound, "xy")))


@dataclass(frozen=True)
class Node:
    name: str
    weight: float = 1.0
    links: list = field(default_factory=list)

    @cached_property
    def title(self):
        return self.name.title()


node = Node("a b", 2.0)
for getter in attrgetter("name"), attrgetter("title", "weight"), attrgetter("name.__class__"):
    print(getter, getter(node), outcome(getter), outcome(getter, 1), outcome(getter, obj=node))
for getter in itemgetter(0), itemgetter(-1, 0), itemgetter(0, 1, slice(2)), itemgetter((0, 1)):
    print(getter, outcome(getter, "xyz"), outcome(copy.deepcopy(getter), [5, 6]))
print(methodcaller("split", "a", maxsplit=1), methodcaller("split", "a", maxsplit=1)("banana"))


class Slotted:
    __slots__ = ("first", "unset")


class Guarded:
    def __init__(self):
        self.__dict__["size"] = [1]

    @property
    def size(self):
        return "property"


node.links.append(node)
twin, slotted = copy.deepcopy(node), Slotted()
print(twin.links[0] is twin, copy.copy(node).links is node.links, list(vars(twin)), twin.weight)
slotted.first = [slotted]
twin = copy.deepcopy(slotted)
print(twin.first[0] is twin, hasattr(twin, "unset"), hash(twin) == hash(slotted))
print(vars(copy.deepcopy(Guarded())), copy.copy(Guarded()).size, copy.copy(None))

for _ in range(60):
    text = "".join(rng.choices("aab", k=rng.randrange(8)))
    print([(key, list(islice(group, rng.randrange(3)))) for key, group in groupby(text)])
    print([list(group) for _, group in list(groupby(text, str.upper))])
    rows = [range(rng.randrange(4)) for _ in range(rng.randrange(5))]
    print(list(zip_longest(*rows, fillvalue="-")), list(islice(cycle(text), 9)))

    data = rng.randbytes(rng.randrange(9))
    print(base64.urlsafe_b64decode(base64.urlsafe_b64encode(data)), base64.b64encode(data, b"/+"))
    text = "".join(rng.choices("AZz9+/===\n", k=rng.choice([3, 4, 4, 8])))
    print(text.split(), outcome(base64.b64decode, text), binascii.crc32(data, 5))

    text = "".join(rng.choices(["ab", "a", "-", "--", " ", "\t", "\n", "1", ".", "é"], k=30))
    print(textwrap.wrap(text, rng.randrange(2, 12)), repr(text.expandtabs(rng.randrange(5))))

    numbers = rng.choices([1, -3, 2.0, 0.1, 1e150, -2.5e-7, 5e-324, 2**60, True], k=3)
    print(statistics.mean(numbers), statistics.pvariance(numbers))

print(len(("word " * 200_000).expandtabs()))


@lru_cache(maxsize=5)
def remembered(*args):
    return len(args)


order = OrderedDict.fromkeys([1, "a", (1, 2), 2.5, None])
for _ in range(400):
    key = rng.choice([1, 2, 3, "a", "b", (1, 2), 2.5, None])
    remembered(*[key] * rng.choice([1, 1, 2]))
    outcome(order.move_to_end, key)
print(remembered.cache_info(), order)

for _ in range(200):
    digits = rng.choice([10 ** rng.randrange(400) - rng.randrange(2), rng.randrange(10**40), 1250])
    a = Decimal(f"{rng.choice('+-')}{digits}e{rng.randrange(-9, 3)}")
    b = rng.choice([0, 8, -3, 625, True, Decimal("0.16"), Decimal("-7e3"), Decimal("inf")])
    print(a.adjusted(), a + b, a < b, outcome(truediv, a, b), f"{a:.2f}"[-30:], (+a).normalize())
for text in "1.", ".5", ".", "1e", "1_0.5E+2", "٣.٤", "--1", "1.2.3", "-0.00", "0.000001":
    print(outcome(Decimal, text), outcome(Fraction, text))
print(Fraction(True), Fraction(3, True), Fraction(1, 2) + True, Fraction(2**70, 6) - 1)

for _ in range(100):
    day = date.fromordinal(rng.randrange(1, 3652060))
    step = timedelta(rng.randrange(-900, 900), rng.choice([5, -(2**40) // 999, 0.5, True]), 7)
    moment = datetime(day.year, day.month, day.day, 23, 59)
    print(day, day.toordinal(), outcome(add, day, step), outcome(sub, moment, step), moment.date())

print(replace(Node("n"), weight=3), outcome(replace, node, size=1), outcome(replace, Node))
print(asdict(Node("n", links=[Node("m"), (1, Node)])), is_dataclass(Node), is_dataclass(None))

for _ in range(60):
    data = rng.randbytes(rng.randrange(70))
    text = data[:6].hex(" ", rng.choice([1, 2, -2]))
    print(
        text, bytes.fromhex(text.upper()), outcome(binascii.unhexlify, text), sha256(data).digest()
    )
    n = rng.choice([5, 60, 70, 2**70])
    print(comb(n, rng.randrange(40)), struct.unpack("<hQ", struct.pack("<hQ", -len(data), 2**63)))

    file = io.StringIO("ab\n", rng.choice(["\n", "", None, "\r\n"]))
    for _ in range(5):
        file.seek(rng.choice([file.tell(), file.tell(), rng.randrange(9)]))
        file.write(rng.choice(["", "x", "😀\n", "y\r\nz"]))
    print(repr(file.getvalue()), file.tell(), file.seek(0), list(file))

    file, row = io.StringIO(), rng.choices(["a", "", " b", 'c"', "d,e", "f\ng", 1.5, None], k=3)
    style = rng.choice([{}, {"skipinitialspace": True}, {"quoting": csv.QUOTE_NONNUMERIC}])
    csv.writer(file, **style).writerow(row)
    print(repr(file.getvalue()), list(csv.reader(io.StringIO(file.getvalue()), **style)))

moment = datetime(2020, 2, 29, 1, fold=1)
print(repr(moment.replace(2024, minute=5)), repr(moment.time().replace(3, fold=0)))
print(outcome(moment.replace, year=2021), outcome(moment.replace, *[1] * 9), timedelta(0.5) * True)
