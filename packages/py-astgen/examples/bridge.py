"""A compiler's own node types, printed with no table from them to Python's."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from py_astgen import to_source

Op = Enum("Op", "Gt Lt")


class Name(NamedTuple):
    id: str


class Num(NamedTuple):
    n: int


@dataclass
class Compare:
    left: object
    ops: list[Op]
    comparators: list[object]


@dataclass
class Call:
    func: object
    args: list[object]
    keywords: list[object]
    starargs: object
    kwargs: object


@dataclass
class IfExp:
    test: object
    body: object
    orelse: object


def call(name: str, number: int) -> Call:
    return Call(Name(name), [Num(number)], [], None, None)


test = Compare(Name("a"), [Op.Gt], [Name("b")])
print(to_source(IfExp(test, call("some_function", 100), call("some_other_function", 50))))
