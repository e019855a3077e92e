"""Small things that several modules of the library need."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from transpile_hooks import emit, js

Value: TypeAlias = Any
"""`Any`, for the module that defines that name."""


@emit("new $0.$Instance()")
def blank(cls: Any) -> Any:
    """`object.__new__(cls)`, without its checks."""


@emit("$typeOf($0)")
def class_of(value: Any) -> Any:
    """`type(value)`, without bringing the constructors of all the builtin types into the output."""


@emit("$groupsOf($0, $1)")
def groups_of(pattern: str, text: str) -> Any:
    """The match of a JavaScript pattern and its groups, as a list of texts, or None."""


@emit("(($0.$isQualified = true), $0)")
def qualified(cls: Any) -> Any:
    """Decorates a class that CPython's messages name with its module."""


@emit("$typeName($0)")
def type_name(value: Any) -> str: ...


@emit("$showOnce($0, $1, $2)")
def show_once(value: Any, again: str, show: Any) -> str:
    """`show()`, or `again` if the value is already being shown."""


def hint_text(hint: Any) -> str:
    """An annotation as a signature shows it."""
    return js("$typeText($0)", hint).replace("typing.", "")


def is_mentioned(word: str) -> bool:
    """Whether the program's own text holds the word. As the test of an `if`, it is decided when
    compiling, so that what few programs need is not in the output of all."""
    return True


def read_only(owner: str) -> Callable[[Any], Any]:
    """Like `property`, with the refusal of a type that CPython has in C."""

    def describe(get: Any) -> Any:
        def refuse(self: Any, value: Any = None) -> None:
            message = f"attribute '{get.__name__}' of '{owner}' objects is not writable"
            raise AttributeError(message if owner else "readonly attribute")

        return property(get, refuse, refuse)

    return describe


class _Missing:
    def __repr__(self) -> str:
        return "<missing>"


MISSING: Any = _Missing()
"""Stands for an argument that was not given, where `None` is a value like any other."""


def spell_arguments(args: Any, kwargs: Any) -> str:
    return ", ".join([repr(arg) for arg in args] + [f"{k}={v!r}" for k, v in kwargs.items()])


def divide_to_even(numerator: int, denominator: int) -> int:
    """The nearest whole quotient, for a positive denominator; a tie goes to the even one."""
    quotient, rest = divmod(numerator, denominator)
    return quotient + 1 if 2 * rest + quotient % 2 > denominator else quotient


class Ordered:
    """Comparisons from `_compare(other)`: a number with the sign of the difference, or None."""

    __slots__ = ()

    def _compare(self, other: Any, is_equality: bool) -> Any:
        raise NotImplementedError

    def __eq__(self, other: object) -> Any:
        sign = self._compare(other, True)
        return NotImplemented if sign is None else sign == 0

    def __lt__(self, other: Any) -> Any:
        sign = self._compare(other, False)
        return NotImplemented if sign is None else sign < 0

    def __le__(self, other: Any) -> Any:
        sign = self._compare(other, False)
        return NotImplemented if sign is None else sign <= 0

    def __gt__(self, other: Any) -> Any:
        sign = self._compare(other, False)
        return NotImplemented if sign is None else sign > 0

    def __ge__(self, other: Any) -> Any:
        sign = self._compare(other, False)
        return NotImplemented if sign is None else sign >= 0


def hash_ratio(numerator: int, denominator: int) -> int:
    """The hash that every number of this value has, as "Hashing of numeric types" defines it."""
    if denominator == 1:
        return hash(numerator)
    prime = 2**61 - 1
    if denominator % prime == 0:
        return 314159 if numerator > 0 else -314159
    return hash(numerator * pow(denominator, -1, prime))


def read_decimal(text: str) -> tuple[int, int, int] | None:
    """The sign bit, the digits and the exponent of a numeral like `-1.5e3`."""
    numeral = r"^([-+]?)(?=\.?\p{Nd})(\p{Nd}*)(?:\.(\p{Nd}*))?(?:[eE]([-+]?\p{Nd}+))?$"
    found = groups_of(numeral, text.replace("_", "") if "_" in text else text)
    if found is None:
        return None
    _, sign, whole, fraction, exponent = found
    return 1 if sign == "-" else 0, int(whole + fraction), int(exponent or "0") - len(fraction)
