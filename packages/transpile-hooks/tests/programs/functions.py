def attempt(f, *args, **kwargs):
    try:
        print(repr(f(*args, **kwargs)))
    except Exception as e:
        print(type(e).__name__, e)


def every(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


def simple(a, b, c):
    return a - b - c


attempt(every, 1, d=4)
attempt(every, 1, 2, 3, 4, 5, d=4, a=9, z=1)
attempt(every, 1)
attempt(every, d=1)
attempt(every, 1, 2, 3, c=1, d=1)
attempt(simple)
attempt(simple, 1)
attempt(simple, 1, 2, 3, 4)
attempt(simple, 1, c=1, b=5)
attempt(lambda x=1: x, 1, 2)
attempt(5)
print(every(*[1, 2], *(3,), **{"d": 1}, q=2), simple(c=1, b=2, a=3))


def trace(x):
    print("eval", x)
    return x


print(simple(c=trace(1), a=trace(2), b=trace(3)))
print(trace(1) < trace(2) < trace(0) < trace(9), [trace(1), [trace(y) for y in (2, 3)], trace(4)])
d = {}
d[trace("k")] = trace("v")
d[trace("k")] += trace("w")


def remember(x, seen=[]):
    seen.append(x)
    return seen


print(remember(1), remember(2), remember.__defaults__, remember.__name__)


def counter():
    n = 0

    def step(by=1):
        nonlocal n
        n += by
        return n

    return step


c = counter()
print(c(), c(2), c(by=0.5), c.__qualname__)
print(
    [f() for f in [lambda: i for i in range(3)]], [f() for f in [lambda i=i: i for i in range(3)]]
)
rows = []
for k in range(2):
    rows.append([lambda: j for j in [k]])
print([r[0]() for r in rows])


def logged(f):
    "Doc."

    def wrapper(*a, **k):
        wrapper.calls += 1
        return f(*a, **k)

    wrapper.calls = 0
    wrapper.name = "w"
    wrapper.__name__ = f.__name__
    return wrapper


@logged
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


print(fib(10), fib.calls, fib.__name__, fib.name, logged.__doc__)

total = 0


def bump():
    global total, fresh
    total += 1
    fresh = total
    return total


print(total + bump(), total, fresh)


def unbound(flag):
    if flag:
        x = 1.5
    return x


def undefined():
    return nowhere  # noqa: F821


attempt(unbound, True)
attempt(unbound, False)
attempt(undefined)
a, (b, *c), *e, f = 1, "xyz", 3, 4, 5
print(a, b, c, e, f)
xs = [1, 2, 3]
i = 0
i, xs[i] = 1, 9
xs[0], xs[2] = xs[2], xs[0]
print(xs, i, [y := 5, y + 1], {**{"a": 1}, "b": 2}, [*"ab", *range(2)], (*xs,))


def unpack(v):
    p, q = v
    return p, q


for v in ([1], [1, 2, 3], 5, "ab", {1: 2, 3: 4}):
    attempt(unpack, v)


def wrong(x: float, n: int) -> int:
    return x * n


print(wrong(2, 3), wrong(2.0, 3), wrong("ab", 2), wrong([0], True))


def new(this, var, arguments, Math=1):
    let = this + var
    return let, arguments, abs(-Math)


class Map:
    pass


print(new(1, 2, 3), Map.__name__)


def deep(n):
    return deep(n + 1)


try:
    deep(0)
except RecursionError:
    print("deep")
for i in range(3):
    for j in range(3):
        if j == 1:
            break
    else:
        continue
    while j < 3:
        j += 1
    else:
        print(i, j)
len = lambda x: "mine"
print(len([]))
del len
print(len([]), sum(x for x in range(5) if x % 2), any(x > 1 for x in xs), all(x for x in []))  # noqa: F821
print(
    {k: v for k, v in zip("ab", (1, 2))},
    {x % 3 for x in range(9)},
    [(x, y) for x in range(3) for y in range(x)],
)
print(0 or 2.0, 1.0 and 0, "" or [] or None, 3 if xs else 4.0, not xs)


def local_names(p):
    q = p + 1
    return locals()


print(local_names(1), globals()["total"])
