def show(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


show(
    lambda: (
        [1, 2, 3][-1],
        [1, 2, 3][::-1],
        [1, 2, 3, 4][1::2],
        [1, 2][5:],
        (1, 2, 3)[:2],
        (1,),
        (),
        [1, 2][True],
        [0] * 3,
        [1] < [1, 2],
        (1, "a") < (1, "b"),
    )
)
show(lambda: [1][1])
show(lambda: [1]["a"])
show(lambda: [1][0.5])
show(lambda: (1,)[2])
show(lambda: [].pop())
show(lambda: [1].index(2))
show(lambda: [1].remove(2))
show(lambda: (1, 2) < (1, "a"))
show(lambda: ({[]: 1}))
show(lambda: {}.popitem())
show(lambda: set().pop())
show(lambda: {1}.remove(2))
show(lambda: len(5))
show(lambda: list(5))
show(lambda: [None][0][0])
show(
    lambda: (
        {10, 3, 8, 1},
        set([10, 3, 8, 1]),
        set(range(0, 200, 7)),
        {-1, -2, 0.5},
        {(1, 2), (2, 1), (0, 0), (5, 5)},
        frozenset([2, 1]),
        set(),
    )
)
show(
    lambda: (
        {1, 2, 3} | {9, 17},
        {1, 2, 3} & {2, 3, 4},
        {1, 2, 3} - {2},
        {1, 2} ^ {2, 11},
        {1} < {1, 2},
        {1} == frozenset([1]),
        {1} in {frozenset([1])},
    )
)
show(
    lambda: (
        {1: "a", 1.0: "b", True: "c", "1": 0, (1,): 2, None: 3},
        dict(a=1) | {"b": 2},
        dict([(1, 2)], x=3),
        dict.fromkeys("ab", 0),
    )
)
show(
    lambda: (
        {"a": 1}.keys(),
        {"a": 1}.values(),
        {"a": 1}.items(),
        {1: 1, 2: 2}.keys() & {2},
        list(reversed({1: 0, 2: 0})),
        ("a", 1) in {"a": 1}.items(),
    )
)
show(
    lambda: (
        {"a": 1}.get("b"),
        {"a": 1}.pop("b", 0),
        {"a": 1}.setdefault("a", 2),
        {1: 2} == {1.0: 2},
        {"a": [1]} != {"a": [1]},
    )
)
show(
    lambda: (
        range(5),
        range(10)[2:8:3],
        list(range(5, 0, -2)),
        len(range(0, 10, 3)),
        4 in range(0, 10, 2),
        range(0) == range(2, 2),
        range(10**20)[-1],
        list(reversed(range(1, 8, 3))),
    )
)
show(lambda: range(1, 2, 0))
show(lambda: range(1.5))
show(lambda: (slice(1, None).indices(5), slice(3)))
show(
    lambda: (
        sorted([3, 1.5, 2, True]),
        sorted("bca", reverse=True),
        sorted([(1, "b"), (1, "a"), (0, "z")], key=lambda p: p[0], reverse=True),
    )
)
show(
    lambda: (
        sorted([x * 7919 % 101 for x in range(60)]),
        sorted(range(40), key=lambda x: (x % 3, -x)),
    )
)
show(lambda: sorted([1, "a"]))
show(lambda: list(zip([1], [1, 2], strict=True)))
show(
    lambda: (
        type(1),
        type(1.0),
        type(None),
        type([]),
        type(len),
        type(lambda: 0),
        type(iter([])),
        type(type),
        callable(len),
        callable(1),
    )
)

xs = list(range(8))
xs[1:3] = "abc"
del xs[::3]
xs.insert(-1, None)
xs.extend(xs)
alias = xs
xs *= 2
xs.reverse()
print(alias, xs.pop(0), xs.pop(2), xs.count(None))
xs = [1]
xs.append(xs)
print(xs)
d = {}
for i in range(200):
    d[i * 37 % 64 if i % 2 else str(i % 23)] = i
    if i % 3 == 0:
        d.pop(next(iter(d)))
print(d, d.popitem(), len(d))
try:
    for key in d:
        d[key, 1] = 0
except RuntimeError as e:
    print(e)
s = set()
for i in range(300):
    s.add(i * i % 997)
    s.discard(i * 31 % 997)
print(s, s.pop(), s.pop(), s.copy())
data = bytearray(4)
data[1] = 255
data.append(7)
data[2:4] = b"xyz"
print(data)
words = {str(i) for i in range(50)}
popped = []
while words:
    popped.append(words.pop())
    if len(popped) % 20 == 0:
        words.add(f"again{len(popped)}")
print(sorted(popped))
