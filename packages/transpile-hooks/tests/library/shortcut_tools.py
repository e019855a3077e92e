"""The library's quick paths, and the cases at their edges that must take the general ones."""

import base64
import binascii
import copy
import random
import statistics
import textwrap
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import cycle, groupby, islice, zip_longest
from operator import attrgetter, itemgetter, methodcaller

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
