import bisect
import copy
import heapq
import operator
import random
from collections import *
from collections import abc
from functools import *
from itertools import *

from show import show

rng = random.Random(1)
ring, heap = deque(maxlen=20), []
for step in range(600):
    value = rng.randrange(50)
    rng.choice(
        [
            ring.append,
            ring.appendleft,
            ring.rotate,
            lambda _: ring and ring.pop(),
            lambda v: v in ring and ring.remove(v),
        ]
    )(value)
    heapq.heappush(heap, (value % 7, step)) if value % 3 or not heap else heapq.heappop(heap)
    if step % 100 == 0:
        print(ring, heap[:9], list(reversed(ring))[:2])
data = [rng.randrange(30) for _ in range(80)]
print(
    heapq.nlargest(5, data, key=lambda v: v % 9),
    heapq.nsmallest(3, data),
    list(heapq.merge([1, 4], [2, 3], [0])),
    bisect.bisect(sorted(data), 9),
)
heapq.heapify(data)
print(data)
words = Counter("abracadabra")
print(
    words,
    words.most_common(2),
    words - Counter(a=9, b=1),
    words & Counter("bar"),
    words["z"],
    words.total(),
    sorted(words.elements()),
    Counter(),
)
groups = defaultdict(list)
groups[1].append(2)
print(groups, dict(groups), copy.deepcopy(groups), groups == {1: [2]})
order = OrderedDict(a=1, b=2, c=3)
order.move_to_end("a")
order.move_to_end("c", last=False)
print(list(order), order.popitem(False), len(order))
P = namedtuple("P", "x y", defaults=[0])
p = P(1)
print(
    p,
    p._replace(y=2),
    p._asdict(),
    P._make([3, 4]),
    p == (1, 0),
    p.x,
    P(y=1, x=2),
    copy.deepcopy(p),
    {p: 1}[1, 0],
)
show(
    lambda: P(1, 2, 3),
    lambda: namedtuple("Q", "a a"),
    deque().pop,
    lambda: deque([1])[2],
    lambda: copy.copy(ring) == ring,
)
chained = ChainMap({"a": 1}, {"a": 2, "b": 3})
print(chained, dict(chained), chained.new_child().get("b"))


class Upper(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.upper(), value)


print(Upper(a=1), UserList([2, 1]) + [3], UserString("ab").upper() + "c", Upper(b=2).pop("B"))
for kind in (
    abc.Sequence,
    abc.Mapping,
    abc.Iterable,
    abc.Hashable,
    abc.Set,
    abc.MutableSequence,
    abc.Iterator,
    abc.Callable,
):
    print(
        [
            isinstance(v, kind)
            for v in ([], (), "", {}, set(), ring, words, 1, iter([]), len, {}.keys())
        ]
    )


class Squares(abc.Sequence):
    def __len__(self):
        return 4

    def __getitem__(self, i):
        return range(4)[i] ** 2


print(list(Squares()), 4 in Squares(), Squares().index(9), list(reversed(Squares())))
for r in range(5):
    print(
        *[
            ["".join(row) for row in f("abc", r)]
            for f in (permutations, combinations, combinations_with_replacement)
        ]
    )
print(
    list(product("ab", range(2), repeat=1)),
    list(islice(count(2, 3), 1, 9, 3)),
    list(islice(cycle("ab"), 3)),
    list(accumulate([1, 2, 3], operator.mul, initial=2)),
)
print(
    [(k, list(g)) for k, g in groupby("aabccc")],
    [k for k, _ in groupby(range(9), lambda v: v // 4)],
    list(zip_longest("ab", [1], fillvalue=0)),
    list(pairwise("abc")),
)
print(
    [list(t) for t in tee(range(2))],
    list(chain.from_iterable(["ab", "c"])),
    list(takewhile(bool, [1, 0, 1])),
    list(starmap(pow, [(2, 3)])),
    list(repeat(1, 2)),
)
print(list(map(next, cycle([iter("abc"), iter("x")]))))


@lru_cache(maxsize=4)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


print(
    fib(90),
    fib.cache_info(),
    fib.__name__,
    reduce(operator.add, "abc"),
    partial(int, base=2)("11"),
    sorted([1, 3, 2], key=cmp_to_key(lambda a, b: b - a)),
)


@total_ordering
class Version:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n == other.n

    def __lt__(self, other):
        return self.n < other.n

    @cached_property
    def label(self):
        print("once")
        return self.n


v = Version(1)
print(
    [(v <= w, v > w, v >= w) for w in map(Version, range(3))],
    v.label,
    v.label,
    operator.attrgetter("n")(v),
    operator.itemgetter(1, 0)("ab"),
)


@singledispatch
def kind(x):
    return "any"


@kind.register
def _(x: int | float):
    return "number"


kind.register(abc.Sequence, lambda x: "sequence")
print(kind(True), kind([]), kind(None))
loop = [1]
loop.append(loop)
twin = copy.deepcopy(loop)
print(twin[1] is twin, copy.deepcopy({1: {2}, 2: (v,)})[2][0].n)
