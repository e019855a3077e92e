"""Regular expressions as soupault has them: over bytes, with `$` only at the very end."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from lua_embed.site.problems import problem
from lua_embed.site.values import encoded

T = TypeVar("T")

_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\)[*+{?]|[$*+{?|]", re.DOTALL)
_ENDS = {"$": r"\Z", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}
_DEFAULT_SECONDS = 10.0


class Regex:
    """`seconds` tells how long a search may take; Python's `re` cannot be interrupted."""

    def __init__(
        self, pattern: str, seconds: Callable[[], float] = lambda: _DEFAULT_SECONDS
    ) -> None:
        self.pattern, self._seconds = pattern, seconds
        pieces = _PIECE.findall(pattern)
        self._source = _PIECE.sub(lambda piece: _ENDS.get(piece[0], piece[0]), pattern)
        # The faster `re` takes the subjects on which backtracking is surely short.
        repeats = sum([piece in ("*", "+", "{", ")?") for piece in pieces])
        choices = 2 ** sum([piece in ("?", "|") for piece in pieces])
        self._short = int((1e8 / choices) ** (1 / (repeats + 1))) if choices < 1e8 else -1
        if "[:" in pattern or any([piece in (")*", ")+", "){") for piece in pieces]):
            self._short = -1
        with warnings.catch_warnings(action="ignore"):
            try:
                self._quick = re.compile(encoded(self._source))
            except (re.error, OverflowError, RecursionError):
                self._short = -1
                self._guarded  # noqa: B018  (raises if neither engine takes the pattern)

    @cached_property
    def _guarded(self) -> Any:
        import regex

        try:
            return regex.compile(encoded(self._source))
        except (regex.error, RecursionError) as error:
            raise problem("bad-regex", f"malformed regex `{self.pattern}`: {error}") from None

    def _slowly(self, action: Callable[[Any, float], T]) -> T:
        try:
            return action(self._guarded, min(self._seconds(), 1e6))
        except TimeoutError:
            message = f"the regex `{self.pattern}` passed the time limit"
            raise problem("slow-regex", message) from None

    def search(self, data: bytes) -> re.Match[bytes] | None:
        if len(data) <= self._short:
            return self._quick.search(data)
        found: re.Match[bytes] | None = self._slowly(lambda r, s: r.search(data, timeout=s))
        return found

    def found_in(self, text: str) -> bool:
        return self.search(encoded(text)) is not None

    def _spans(self, data: bytes) -> list[tuple[int, int]]:
        """Every match, but for an empty one that touches the match before it."""
        if len(data) <= self._short:
            found = [match.span() for match in self._quick.finditer(data)]
        else:
            found = self._slowly(lambda r, s: [m.span() for m in r.finditer(data, timeout=s)])
        pairs = zip([(0, -1), *found], found, strict=False)
        return [span for before, span in pairs if span[1] != before[1]]

    def between(self, data: bytes) -> list[bytes]:
        """What lies before, between and after the matches."""
        cuts = [0, *[cut for span in self._spans(data) for cut in span], len(data)]
        return [data[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]

    def find_all(self, data: bytes) -> list[bytes]:
        return [data[start:end] for start, end in self._spans(data)]


_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_NOT_IN_SLUG = re.compile(rb"[^a-zA-Z0-9-]")


def ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_LOWER)


def ascii_slug(text: str) -> str:
    """Each byte that is not an ASCII letter, digit or hyphen becomes a hyphen."""
    return _NOT_IN_SLUG.sub(b"-", encoded(text)).decode().lower()


def without_empty_ends(parts: list[T]) -> list[T]:
    """What OCaml's `split` functions give."""
    return parts[not parts[0] : len(parts) - (not parts[-1])]
