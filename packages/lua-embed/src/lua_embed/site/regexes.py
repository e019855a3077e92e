"""Regular expressions as soupault has them: over bytes, with `$` only at the very end."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any

from lua_embed.site.problems import problem

_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\)[*+{?]|[$*+{?|]", re.DOTALL)
_ENDS = {"$": r"\Z", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)"}
_DEFAULT_SECONDS = 10.0


def _bytewise(text: str) -> str:
    return text if text.isascii() else text.encode(errors="surrogateescape").decode("latin-1")


def _text(bytewise: str) -> str:
    return (
        bytewise
        if bytewise.isascii()
        else bytewise.encode("latin-1").decode(errors="surrogateescape")
    )


class Regex:
    """`seconds` tells how long a search may take; Python's `re` cannot be interrupted."""

    def __init__(
        self, pattern: str, seconds: Callable[[], float] = lambda: _DEFAULT_SECONDS
    ) -> None:
        self.pattern, self._seconds = pattern, seconds
        pieces = _PIECE.findall(pattern)
        self._source = _PIECE.sub(lambda piece: _ENDS.get(piece[0], piece[0]), _bytewise(pattern))
        # The faster `re` takes the subjects on which backtracking is surely short.
        repeats = sum([piece in ("*", "+", "{", ")?") for piece in pieces])
        choices = 2 ** sum([piece in ("?", "|") for piece in pieces])
        self._short = int((1e8 / choices) ** (1 / (repeats + 1))) if choices < 1e8 else -1
        if "[:" in pattern or any([piece in (")*", ")+", "){") for piece in pieces]):
            self._short = -1
        with warnings.catch_warnings(action="ignore"):
            try:
                self._quick = re.compile(self._source, re.ASCII)
            except (re.error, OverflowError, RecursionError):
                self._short = -1
                self._guarded  # noqa: B018  (raises if neither engine takes the pattern)

    @cached_property
    def _guarded(self) -> Any:
        import regex

        try:
            return regex.compile(self._source, regex.ASCII)
        except (regex.error, RecursionError) as error:
            raise problem("bad-regex", f"malformed regex `{self.pattern}`: {error}") from None

    def _run(self, subject: str, action: Callable[..., Any]) -> Any:
        if len(subject) <= self._short:
            return action(self._quick, {})
        try:
            return action(self._guarded, {"timeout": min(self._seconds(), 1e6)})
        except TimeoutError:
            raise problem(
                "slow-regex", f"the regex `{self.pattern}` passed the time limit"
            ) from None

    def found_in(self, text: str) -> bool:
        if len(text) <= self._short and text.isascii():
            return self._quick.search(text) is not None
        text = _bytewise(text)
        return self._run(text, lambda regex, limit: regex.search(text, **limit)) is not None

    def _spans(self, text: str) -> list[tuple[int, int]]:
        """Every match, but for an empty one that touches the match before it."""
        found = self._run(
            text, lambda regex, limit: [m.span() for m in regex.finditer(text, **limit)]
        )
        pairs = zip([(0, -1), *found], found, strict=False)
        return [span for before, span in pairs if span[1] != before[1]]

    def _between(self, text: str) -> list[str]:
        cuts = [0, *[cut for span in self._spans(text) for cut in span], len(text)]
        return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]

    def find_all(self, text: str) -> list[str]:
        text = _bytewise(text)
        return [_text(text[start:end]) for start, end in self._spans(text)]

    def replace(self, text: str, replacement: str) -> str:
        """The first match. A replacement is plain text."""
        if len(text) <= self._short and text.isascii():
            match = self._quick.search(text)
            return text[: match.start()] + replacement + text[match.end() :] if match else text
        text = _bytewise(text)
        if match := self._run(text, lambda regex, limit: regex.search(text, **limit)):
            text = text[: match.start()] + _bytewise(replacement) + text[match.end() :]
        return _text(text)

    def replace_all(self, text: str, replacement: str) -> str:
        return _text(_bytewise(replacement).join(self._between(_bytewise(text))))

    def split(self, text: str) -> list[str]:
        """A separator at either end makes no empty item."""
        parts = self._between(_bytewise(text))
        parts = parts[not parts[0] : len(parts) - (not parts[-1])]
        return [_text(part) for part in parts]


_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_NOT_IN_SLUG = re.compile(rb"[^a-zA-Z0-9-]")


def ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_LOWER)


def ascii_slug(text: str) -> str:
    """Each byte that is not an ASCII letter, digit or hyphen becomes a hyphen."""
    return _NOT_IN_SLUG.sub(b"-", text.encode(errors="surrogateescape")).decode().lower()
