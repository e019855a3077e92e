"""Corners of the language where a short cut in the compiler would show."""

import asyncio
import types
from enum import Enum, Flag, auto

print(repr(f"{3}"), f"{'a':{5}}|", f"{None}", f"{2 + 3}" * 2)
print([int(3**i) for i in range(38, 42)], int(2 ** len("x" * 2000)).bit_length())
print(f"{3 + 2j:>10}|{2j:<5}|{1.5 + 0j:+}|{1 / 3 + 1j:.2}|{1 + 2j:.1f}", 1j == 1 << 2000)


async def same(value):
    return value


def lazily(count):
    return (await same(i) for i in range(count))


async def main():
    print(sum(x for x in await same([1, 2, 3])))
    print([x async for x in lazily(2)])
    print([x for g in ((await same(i) for i in range(n)) for n in [2, 3]) async for x in g])


asyncio.run(main())


def bottomless():
    try:
        return bottomless()
    except RecursionError:
        return "caught"


print({bottomless() for _ in range(3)})

for error in [
    OSError(2, "gone", "a.txt"),
    OSError(17, "there", "a", None, "b"),
    OSError(999, "odd"),
    OSError("plain"),
    PermissionError(2, "kept"),
]:
    print(repr(error), error, error.errno, error.strerror, error.filename, error.filename2)
error = SyntaxError("bad", ("dir/f.txt", 3, 7, "x ="))
print(error, error.lineno, error.offset, error.text, SyntaxError("bare").lineno)
print(ImportError("no", name="m").name, ImportError("no").msg, ImportError("no").path)
group = ExceptionGroup("g", [KeyError(1), OSError()])
group.add_note("noted")
print(group.split(KeyError)[0].__notes__)


class Watching(dict):
    def __setitem__(self, key, value):
        print("set", key, key in self)
        super().__setitem__(key, value)

    def __missing__(self, key):
        if key.isupper():
            return len(self)
        raise KeyError(key)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        print("prepare", name, options)
        return Watching(given=7)

    def __new__(cls, name, bases, namespace, **options):
        return super().__new__(cls, name, bases, dict(namespace))


class Watched(metaclass=Meta, flavour=1):
    """Documented."""

    print("body")
    size: int = given + UNKNOWN  # noqa: F821
    size = size + 1
    if size:
        spare = 0
    del spare

    def describe(self):
        return self.size, super().__init__(), __class__.__name__


print(Watched().describe(), Watched.given, hasattr(Watched, "spare"))
print(types.new_class("Made", (Watched,), None, lambda ns: ns.update(size=1))().describe())


class Step(Enum):
    FIRST = auto()
    TENTH = FIRST + 9
    NEXT = auto()


class Mode(Flag):
    READ = auto()
    WRITE = auto()
    BOTH = READ | WRITE


print(list(Step), Mode.BOTH, list(Mode.BOTH))
try:

    class Twice(Enum):
        A = 1
        A = 2

except TypeError as error:
    print(error)


def outer(used, unused):
    def inner():
        own = used
        return locals()

    return inner()


print(outer(1, 2))
table = {1: 1, 2: 2}
try:
    for key in table:
        table[key + 10] = table.pop(key)
except RuntimeError as error:
    print(error)
