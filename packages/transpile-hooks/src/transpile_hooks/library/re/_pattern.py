"""Compiled patterns and their matches. Bytes are matched as text with a character for each."""

from __future__ import annotations

from collections.abc import Iterator
from types import GenericAlias
from typing import Any

from transpile_hooks import emit, js

from ._reader import read_template

FLAG_NAMES = {
    256: "ASCII",
    2: "IGNORECASE",
    4: "LOCALE",
    32: "UNICODE",
    8: "MULTILINE",
    16: "DOTALL",
    64: "VERBOSE",
}


@emit('typeof $0 === "string"')
def _is_text(value: Any) -> bool: ...


def as_text(value: Any) -> Any:
    """The characters of a str or of bytes, or None."""
    return js('typeof $raw($0) === "string" ? $raw($0) : $raw($0)?.$s', value)


class _Scanner:
    """Each match starts where the one before it ended."""

    def __init__(self, pattern: Pattern, string: Any, pos: int, endpos: int | None) -> None:
        self.pattern = pattern
        self._string, self._start, self._text = string, pos, pattern._subject(string, endpos)
        self._at = js("$unitAt($0, $1)", self._text, pos)
        self._was_empty = False

    def match(self) -> Match | None:
        return self._step(1)

    def search(self) -> Match | None:
        return self._step(0)

    def _step(self, mode: int) -> Match | None:
        if self._at is None:
            return None
        engine, text = self.pattern._engine, self._text
        found = js("$0.$exec($1, $2, $3, $4)", engine, text, self._at, mode, self._was_empty)
        # After an empty match the engine steps on, which only a search may.
        if mode and js("$0?.index !== $1", found, self._at):
            found = None
        self._at = js("$0 && $0.index + $0[0].length", found)
        self._was_empty = js("$0?.[0] === ''", found)
        return (
            None if found is None else Match(self.pattern, self._string, text, self._start, found)
        )


class Pattern:
    __module__ = "re"

    def __init__(
        self, pattern: Any, flags: int, groups: int, names: dict[str, int], engine: Any
    ) -> None:
        self.pattern = pattern
        self.flags = flags
        self.groups = groups
        self.groupindex = names
        self._engine = engine
        self._is_binary = not isinstance(pattern, str)
        self._replacement = ""
        self._template: list[Any] = []

    def _subject(self, string: Any, end: int | None) -> str:
        if end is None and not self._is_binary and _is_text(string):
            return string
        text = as_text(string)
        if text is None:
            raise TypeError(f"expected string or bytes-like object, got '{type(string).__name__}'")
        if isinstance(string, str) == self._is_binary:
            kinds = ("bytes", "string") if self._is_binary else ("string", "bytes")
            raise TypeError(f"cannot use a {kinds[0]} pattern on a {kinds[1]}-like object")
        return text if end is None else text[: max(end, 0)]

    def _wrap(self, text: Any) -> Any:
        return (
            js("$0.$like($1)", self.pattern, text) if self._is_binary and text is not None else text
        )

    def _first(self, string: Any, pos: int, endpos: int | None, mode: int) -> Match | None:
        text = self._subject(string, endpos)
        found = js("$0.$exec($1, $2 && $unitAt($1, $2), $3)", self._engine, text, pos, mode)
        return None if found is None else Match(self, string, text, pos, found)

    def search(self, string: Any, pos: int = 0, endpos: int | None = None) -> Match | None:
        return self._first(string, pos, endpos, 0)

    def match(self, string: Any, pos: int = 0, endpos: int | None = None) -> Match | None:
        return self._first(string, pos, endpos, 1)

    def fullmatch(self, string: Any, pos: int = 0, endpos: int | None = None) -> Match | None:
        return self._first(string, pos, endpos, 2)

    def findall(self, string: Any, pos: int = 0, endpos: int | None = None) -> list[Any]:
        wrap = self._wrap if self._is_binary else None
        text = self._subject(string, endpos)
        return js("$findAll($0, $1, $2 && $unitAt($1, $2), $3)", self._engine, text, pos, wrap)

    def finditer(self, string: Any, pos: int = 0, endpos: int | None = None) -> Iterator[Match]:
        return self._matches(string, self._subject(string, endpos), pos)

    def _matches(self, string: Any, text: str, pos: int) -> Iterator[Match]:
        found = js("$0.$exec($1, $2 && $unitAt($1, $2), 0)", self._engine, text, pos)
        while found is not None:
            yield Match(self, string, text, pos, found)
            found = js(
                "$0.$exec($1, $2.index + $2[0].length, 0, !$2[0])", self._engine, text, found
            )

    def scanner(self, string: Any, pos: int = 0, endpos: int | None = None) -> _Scanner:
        return _Scanner(self, string, pos, endpos)

    def split(self, string: Any, maxsplit: int = 0) -> list[Any]:
        pieces = js(
            "$splitAtMatches($0, $1, $2)", self._engine, self._subject(string, None), maxsplit
        )
        return [self._wrap(piece) for piece in pieces] if self._is_binary else pieces

    def _parts(self, replacement: Any) -> list[Any]:
        text = self._subject(replacement, None)
        if text != self._replacement:
            self._template = (
                read_template(text, self.groups, self.groupindex) if "\\" in text else [text]
            )
            self._replacement = text
        return self._template

    def _pieces(self, repl: Any, string: Any, count: int) -> list[str]:
        """The texts between the matches, and the replacements between those."""
        text = self._subject(string, None)
        template = (
            self._computed(repl, string, text)
            if not _is_text(repl) and callable(repl)
            else self._parts(repl)
        )
        return js("$replaceMatches($0, $1, $size($2), $3)", self._engine, text, count, template)

    def _computed(self, function: Any, string: Any, text: str) -> Any:
        def replacement(found: Any) -> str:
            result = function(Match(self, string, text, 0, found))
            if result is not None and as_text(result) is None:
                raise TypeError(
                    f"sequence item 0: expected str instance, {type(result).__name__} found"
                )
            return as_text(result) or ""

        return replacement

    def sub(self, repl: Any, string: Any, count: int = 0) -> Any:
        return self._wrap(js('$0.join("")', self._pieces(repl, string, count)))

    def subn(self, repl: Any, string: Any, count: int = 0) -> tuple[Any, int]:
        pieces = self._pieces(repl, string, count)
        return self._wrap(js('$0.join("")', pieces)), len(pieces) // 2

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Pattern)
            and self.pattern == other.pattern
            and self.flags == other.flags
        )

    def __hash__(self) -> int:
        return hash(self.pattern)

    def __reduce__(self) -> str:
        return "Pattern"

    def __repr__(self) -> str:
        names = [f"re.{FLAG_NAMES[bit]}" for bit in (2, 4, 8, 16, 64, 256) if self.flags & bit]
        return f"re.compile({repr(self.pattern)[:200]}{', ' if names else ''}{'|'.join(names)})"

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)


class Match:
    __module__ = "re"

    def __init__(self, pattern: Pattern, string: Any, text: str, pos: int, found: Any) -> None:
        self.re = pattern
        self.string = string
        self.pos = pos
        self._text = text
        self._found = found

    def _number(self, group: Any) -> int:
        number = js("$groupNumber($0, $1, $2)", group, self.re.groupindex, self.re.groups)
        if number is None:
            raise IndexError("no such group")
        return number

    def _get(self, group: Any, default: Any) -> Any:
        text = js("$0[$1]", self._found, self._number(group))
        return default if text is None else self.re._wrap(text)

    def __getitem__(self, group: Any) -> Any:
        return self._get(group, None)

    def group(self, *groups: Any) -> Any:
        if len(groups) > 1:
            return tuple([self._get(group, None) for group in groups])
        return self._get(groups[0] if len(groups) else 0, None)

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple([self._get(number, default) for number in range(1, self.re.groups + 1)])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {name: self._get(number, default) for name, number in self.re.groupindex.items()}

    def _edge(self, group: Any, side: int) -> int:
        number = self._number(group)
        if number:
            unit = js("$0.$places($1)[$2]?.[$3]", self.re._engine, self._found, number, side)
        else:
            unit = js("$0.index + $1 * $0[0].length", self._found, side)
        return -1 if unit is None else js("$pointAt($0, $1)", self._text, unit)

    def start(self, group: Any = 0) -> int:
        return self._edge(group, 0)

    def end(self, group: Any = 0) -> int:
        return self._edge(group, 1)

    def span(self, group: Any = 0) -> tuple[int, int]:
        return self._edge(group, 0), self._edge(group, 1)

    def expand(self, template: Any) -> Any:
        return self.re._wrap(js("$expandTemplate($0, $1)", self.re._parts(template), self._found))

    @property
    def regs(self) -> tuple[tuple[int, int], ...]:
        return tuple([self.span(number) for number in range(self.re.groups + 1)])

    @property
    def endpos(self) -> int:
        return len(self._text)

    @property
    def lastindex(self) -> int | None:
        return js("$0.$lastGroup($1)", self.re._engine, self._found)

    @property
    def lastgroup(self) -> str | None:
        return js("$1.$keys[$1.$values.indexOf($0)]", self.lastindex, self.re.groupindex)

    def __reduce__(self) -> str:
        return "Match"

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={repr(self[0])[:50]}>"

    def __class_getitem__(cls, item: Any) -> Any:
        return GenericAlias(cls, item)
