class AppError(Exception):
    def __init__(self, message, code):
        super().__init__(message)
        self.code = code


def risky(n):
    try:
        if n == 0:
            return "zero"
        if n == 1:
            raise AppError("bad", 7)
        10 // (n - 2)
    except AppError as e:
        print(repr(e), e.code, e.args, str(e))
    except (KeyError, ZeroDivisionError) as e:
        raise ValueError("wrapped") from e
    else:
        print("else")
    finally:
        print("finally", n)


for n in range(4):
    try:
        print(risky(n))
    except ValueError as e:
        print(e, repr(e.__cause__), e.__context__ is e.__cause__, e.__suppress_context__)
try:
    try:
        [][1]
    finally:
        {}["k"]
except LookupError as e:
    print(repr(e), e, repr(e.__context__))
try:
    e
except NameError as error:
    print(error)


def again():
    raise


try:
    try:
        assert 1 > 2, "no"
    except AssertionError:
        again()
except Exception as e:
    print(repr(e), e.__context__)
try:
    raise 5
except TypeError as e:
    print(e)
print(
    OSError(2, "No such file"),
    OSError(2, "x").errno,
    StopIteration(3).value,
    Exception(1, 2),
    repr(KeyError()),
)


class Manager:
    def __init__(self, name, swallow=False):
        self.name, self.swallow = name, swallow

    def __enter__(self):
        print("enter", self.name)
        return self

    def __exit__(self, kind, value, tb):
        print("exit", self.name, kind, value, tb is None)
        return self.swallow


def inside():
    for i in range(3):
        with Manager("a") as a, Manager("b", True):
            if i == 0:
                continue
            if i == 1:
                raise KeyError(a.name)
            return i


print(inside())


def echo():
    try:
        got = yield 1
        while got:
            try:
                got = yield got * 2
            except ValueError as e:
                got = yield str(e)
        return "done"
    finally:
        print("cleanup")


def outer():
    result = yield from echo()
    yield result
    yield from [7, 8]


g = outer()
print(next(g), g.send(2), g.throw(ValueError("v")), g.send(0), list(g), next(g, "end"))
g = outer()
next(g)
g.close()
g = echo()
next(g)
try:
    next(g)
except StopIteration as stop:
    print(stop.value)


def leaky():
    yield next(iter([]))


try:
    list(leaky())
except RuntimeError as e:
    print(e)


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        if not self.n:
            raise StopIteration
        self.n -= 1
        return self.n

    def evens(self):
        yield from (x for x in self if x % 2 == 0)


print(list(Countdown(3)), list(Countdown(5).evens()), list(zip(Countdown(2), "abc")))
print(
    list(map(pow, [1, 2], [3, 4])),
    list(filter(None, [0, 1])),
    list(enumerate("ab", 1)),
    list(iter([1, 2, 0].pop, 1)),
)


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def classify(v):
    match v:
        case None | True:
            return "singleton"
        case 0 | 1.5 | "s":
            return "literal"
        case int(n) if n > 9:
            return f"big {n}"
        case [a, [b, *rest]]:
            return a, b, rest
        case [*_, last]:
            return last
        case {"k": str() as s, **others}:
            return s, others
        case Point(0, y=y) | Point(y, 0):
            return "axis", y
        case Point():
            return "point"
        case _:
            return "other"


for v in [
    None,
    1.5,
    0.0,
    10,
    3,
    (1, [2, 3]),
    [4],
    [],
    "ab",
    {"k": "v", 1: 2},
    {"k": 1},
    Point(0, 2),
    Point(3, 0),
    Point(1, 1),
]:
    print(classify(v))


class Pause:
    def __await__(self):
        return (yield "paused")


class Resource:
    async def __aenter__(self):
        return await Pause()

    async def __aexit__(self, *exc):
        print("released", exc[0])


async def ticks(n):
    for i in range(n):
        await Pause()
        yield i


async def main():
    async with Resource() as r:
        async for t in ticks(2):
            print(r, t)
    return [t async for t in ticks(3) if t]


task = main()
try:
    task.send(None)
    while True:
        task.send("go")
except StopIteration as stop:
    print(stop.value)
try:
    try:
        raise ExceptionGroup("many", [ValueError(1), KeyError(2), TypeError(3)])
    except* ValueError as group:
        print(repr(group))
    except* KeyError:
        print("key")
except ExceptionGroup as rest:
    print(rest, rest.exceptions)


def cleaning():
    try:
        yield 1
        yield 2
    finally:
        print("closed")


for _ in cleaning():
    break


def stages(rows, *extra, limit=5):
    for row in rows:
        n = 0
        while True:
            n += 1
            if n == 2:
                continue
            try:
                if n > row:
                    break
            except TypeError:
                return
            if n % 2:
                yield [n * k for k in range(2)]
            else:
                for k in range(9):
                    if k == limit:
                        break
                yield k
        for x in extra:
            if x == row:
                break
            yield x
        else:
            yield "none"


print(list(stages([1, 4, "x", 9], 7, 1)))
g = stages([9])
print(next(g), g.send("ignored"), g.close(), list(g))
g = stages([9])
try:
    g.throw(KeyError(1))
except KeyError:
    print(next(g, "over"))


def selfish():
    yield next(g)


g = selfish()
try:
    next(g)
except ValueError as e:
    print(e, list(g))
