"""Regular expressions with Python's syntax and meaning, on JavaScript's engine where it agrees."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from transpile_hooks import js

from ._pattern import FLAG_NAMES, Match, Pattern, as_text
from ._reader import error
from ._translator import plan


class RegexFlag(int):
    def __or__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) | int(other))

    __ror__ = __or__

    def __and__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) & int(other))

    __rand__ = __and__

    @property
    def value(self) -> int:
        return int(self)

    def __repr__(self) -> str:
        return (
            "|".join([f"re.{name}" for bit, name in FLAG_NAMES.items() if self & bit])
            or "re.NOFLAG"
        )


NOFLAG = RegexFlag(0)
A = ASCII = RegexFlag(256)
I = IGNORECASE = RegexFlag(2)  # noqa: E741
L = LOCALE = RegexFlag(4)
M = MULTILINE = RegexFlag(8)
S = DOTALL = RegexFlag(16)
U = UNICODE = RegexFlag(32)
X = VERBOSE = RegexFlag(64)
PatternError = error

_compiled: dict[Any, Pattern] = {}


def _native(pattern: Any, steps: list[Any]) -> Pattern:
    engine = js("new $NativeEngine(...$0)", steps[3:])
    return Pattern(pattern, steps[0], steps[1], steps[2], engine)


_literals: list[Pattern] = []


def _planned(key: int, describe: Any) -> Pattern:
    """A literal pattern, which the compiler has translated and numbered."""
    made = js("$0[$1]", _literals, key)
    if made is None:
        made = js("($0[$1] = $2)", _literals, key, _native(*describe()))
    return made


def compile(pattern: Any, flags: int = 0) -> Pattern:
    if isinstance(pattern, Pattern):
        if flags:
            raise ValueError("cannot process flags argument with a compiled pattern")
        return pattern
    key = (pattern, int(flags)) if flags else pattern
    made = _compiled.get(key)
    if made is None:
        if as_text(pattern) is None:
            raise TypeError("first argument must be string or compiled pattern")
        if len(_compiled) >= 512:
            _compiled.clear()
        steps = plan(as_text(pattern), int(flags), not isinstance(pattern, str))
        if isinstance(steps[4], str):
            made = _native(pattern, steps)
        else:
            engine = js("new $BacktrackingEngine($0[3], $0[4], $0[1])", steps)
            made = Pattern(pattern, steps[0], steps[1], steps[2], engine)
        _compiled[key] = made
    return made


def purge() -> None:
    _compiled.clear()


def search(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def match(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: Any, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def findall(pattern: Any, string: Any, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def finditer(pattern: Any, string: Any, flags: int = 0) -> Iterator[Match]:
    return compile(pattern, flags).finditer(string)


def split(pattern: Any, string: Any, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> Any:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: Any, count: int = 0, flags: int = 0) -> tuple[Any, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: Any) -> Any:
    text = js(r'$0.replace(/[\t-\r #$&(-+\-.?[-^{-~]/g, "\\$&")', as_text(pattern))
    return text if isinstance(pattern, str) else js("$0.$like($1)", pattern, text)
