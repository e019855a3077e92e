"""Looks over a large chunk, before Lua compiles it, for what takes the compiler quadratic time.

The compiler walks a chain of `or`, `and` or `elseif` once for each link. It also keeps constants
as the keys of one table, so numbers that collide hold it up as they do a script (see
collisions.lua). The source may not be well formed.
"""

from __future__ import annotations

import os

from lua_embed.tokens import Spend, tokens

LONGEST_CHAIN = 30_000
MOST_FOLDED = 30_000
"""Operations on constants, whose results only the compiler knows."""

_OPERATORS = frozenset(b"+ - * / // % ^ & | ~ << >>".split())
_BEFORE_EXPRESSION = frozenset(b"= , ; return if elseif while until in".split())
_BEFORE_SIGN = _BEFORE_EXPRESSION | frozenset(b"{ [ ( == ~= < <= > >= .. # and or not".split())
_OPENERS = frozenset(b"( [ { if do function repeat".split())
_CLOSERS = frozenset(b") ] } end until".split())
_DEEPEST = 1000
"""Lua refuses a chunk long before it nests this deep."""


class _Chains:
    """Counts the links of the chains that are open at each depth."""

    TOKENS = _BEFORE_EXPRESSION | _OPENERS | _CLOSERS | {b"and", b"or"}

    def __init__(self) -> None:
        self._outer: list[tuple[int, int]] = []
        self._operands = self._branches = 0

    def read(self, token: bytes) -> None:
        if token in _OPENERS and len(self._outer) < _DEEPEST:
            self._outer.append((self._operands, self._branches))
            self._operands = self._branches = 0
        elif token in _CLOSERS and self._outer:
            self._operands, self._branches = self._outer.pop()
        if token in _BEFORE_EXPRESSION:
            self._operands = 0
            self._branches += token == b"elseif"
        elif token in (b"and", b"or"):
            self._operands += 1
        if self._operands > LONGEST_CHAIN or self._branches > LONGEST_CHAIN:
            raise ValueError(
                f"a chain of '{token.decode()}' is over the limit of {LONGEST_CHAIN:,}"
            )


def survey(source: bytes, one_in: int, spend: Spend) -> tuple[bytes, int]:
    """A random sample of the distinct numerals, and the longest token's length; or a refusal."""
    chains, salt, sample = _Chains(), os.urandom(8), set()
    constant_ends, constant_starts = {b")"}, {b"(", b"-", b"~"}
    second_last, last = b"", b""
    longest, folded, constant_ended, may_fold = 0, 0, False, False
    for match in tokens(source, lambda: spend(0)):
        kind = match.lastgroup or ""
        token = match[kind]
        if len(token) > longest:
            longest = len(token)
        if token in chains.TOKENS:
            chains.read(token)
        if kind == "number":
            is_signed = last == b"-" and second_last in _BEFORE_SIGN
            numeral = last + token if is_signed else token
            folded += may_fold and not is_signed
            if hash(salt + numeral) % one_in == 0:
                sample.add(numeral)
        elif token == b"const" and last == b"<":
            constant_ends.add(second_last)
            constant_starts.add(second_last)
        elif may_fold and token in constant_starts:
            folded += 1
        if folded > MOST_FOLDED:
            raise ValueError(
                f"a chunk is over the limit of {MOST_FOLDED:,} operations on constants"
            )
        may_fold = token in _OPERATORS and (
            constant_ended or last in _BEFORE_SIGN or last in _OPERATORS
        )
        second_last, last = last, token
        constant_ended = kind == "number" or token in constant_ends
    return b" ".join(sample), longest
