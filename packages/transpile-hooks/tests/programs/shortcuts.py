"""The edges of the quick paths: short tuples, keywords, hashes, sorting and wide text."""

import json
from collections import defaultdict, namedtuple


def attempt(action):
    try:
        print(action())
    except (TypeError, ValueError, IndexError) as error:
        print(type(error).__name__, error)


def tuples():
    for size in range(6):
        items = tuple(range(size))
        print(items, hash(items), items[::-1], items[1:] + items[:1], items < (*items, 0))
        attempt(lambda items=items: (items[-1], items[2], items[-3]))
    row = [1, 2, 3, 4]
    row[3], row[2], row[1], row[0] = row
    first, *middle, last = row
    print(row, first, middle, last)
    totals = defaultdict(int)
    for key in [("a", 1), ("b", 1), ("a", 1.0), ("a", True)]:
        totals[key] += 1
    other = {("b", 1): 0}
    key = ("a", 1)
    other[key] = totals[key]
    print(dict(totals), other)


def numbers():
    values = [0.1, -0.1, 5e-324, 2.0**-61, -(2.0**-61), 1e300, -0.0, 2.0**61, 2**53 - 1, -(2**32)]
    print([hash(value) for value in values], {2**40: 1}[2.0**40])
    print([(a == b, a != b) for a in (1, 1.0, None, "1") for b in (1.0, True, None, "1")])
    print([hash(frozenset(items)) for items in ([], [1, -2, 2**40], [(1, 2), 0.5], range(99))])
    print([int(text, 36) for text in ("zZ", "-10", "z" * 12, "1_0")], int("0b1", 16), int("0b1", 2))
    for text in "`", "@", "[", "2", "-":
        attempt(lambda text=text: int(text, 2 if text == "2" else 36))
    table = {(1, 2, 3): "a", ("x", (0.5, 2**40)): "b", 7: "c", (1, 2): "d"}
    print([table[key] for key in [("x", (0.5, 2**40)), (1.0, 2, 3), (True, 2), 7.0, (1, 2, 3)]])
    print([(a * 1103515245 + 12345) % m for a in (2**31 - 1, 2**52) for m in (1, 2**32, 3 << 30)])
    print(pow(7, 10**15, 10**9 + 7), pow(10**15, 3, 2**52), pow(5, 0, 1), int("-0"), int("007"))
    print([len([0, 1] * count) for count in (-1, 1, 17, 70, 1001)], [x * 2 for x in (1.5, 2.0)])


class Shape:
    def __init__(self, a, b=2, c=3):
        self.parts = a, b, c

    def pick(self, a, b=2, c=3):
        return a, b, c


def keywords():
    shape = Shape(c=1, a=5)
    print(shape.parts, shape.pick(1, c=9), namedtuple("Pair", "x y")(y=1, x=2))
    attempt(lambda: shape.pick(c=1))
    attempt(lambda: shape.pick(1, a=1))
    attempt(lambda: shape.pick(1, self=1))
    attempt(lambda: Shape(1, d=1))


class Loud:
    def __init__(self, rank):
        self.rank = rank

    def __lt__(self, other):
        print(f"{self.rank}<{other.rank}", end=" ")
        return self.rank < other.rank


def sorting():
    print([each.rank for each in sorted(Loud(rank) for rank in (3, 1, 4, 1, 5, 2))])
    print(sorted([3, float("nan"), 1, 2, 0]), sorted([{1, 2}, {3}, {1}, set()]))
    items = [3, 1, 2]
    attempt(lambda: items.sort(key=lambda item: items.append(item) or item))
    print(items, sorted(range(40), key=lambda n: (n % 3 == 0, -n))[::7])


class Word(str):
    pass


def texts():
    for first, second in ("a", "a"), ("a", Word("a")), (Word("a"), "a"):
        words = {1, first}
        words.add(second)
        print(len(words), [type(word).__name__ for word in words if word == "a"])
    print(len("naïve"), "it's a-b c3d".title(), "aXbX".replace("X", "$&"), "a\n\nb\n".splitlines())
    print(iter("ab").__next__(), list(iter(iter("ab"))))
    text = json.loads('"a\\ud83d\\ude00b"')
    print(len(text), [ord(c) for c in text], ord(text[1]), text[2])


for part in tuples, numbers, keywords, sorting, texts:
    part()
