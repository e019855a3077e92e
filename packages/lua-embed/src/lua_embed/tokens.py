"""Lua's tokens, in linear time whether or not the source is well formed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

Token = re.Match[bytes]
Spend = Callable[[int], None]
"""Takes the bytes that were written since it was last called, and raises to stop the work."""

COMMENT = rb"--\[(?P<dashed>=*)\[.*?(?:\](?P=dashed)\]|\Z)|--[^\n\r]*"
STRING = (
    rb"\[(?P<level>=*)\[.*?(?:\](?P=level)\]|\Z)"
    rb"""|"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?"""
)
_TOKEN = re.compile(
    rb"""(?:\s*+(?:%s))*+\s*+
    (?: (?P<name> [A-Za-z_]\w*+ )
      | (?P<number> 0[xX](?:[pP][+-]|[\w.])*+ | \.?\d(?:[eE][+-]|[\w.])*+ )
      | (?P<string> %s )
      | (?P<other> \.\.\.? | [=~<>]= | :: | << | >> | // | . | \Z ) )
    """
    % (COMMENT, STRING),
    re.VERBOSE | re.DOTALL,
)
_BATCH = 2048


def in_batches(matches: Iterator[Token], pause: Callable[[], None]) -> Iterator[Token]:
    """The same matches, with a call of `pause` after every few thousand."""

    def batches() -> Iterator[list[Token]]:
        while batch := list(islice(matches, _BATCH)):
            yield batch
            if len(batch) == _BATCH:
                pause()

    return chain.from_iterable(batches())


def tokens(source: bytes, pause: Callable[[], None]) -> Iterator[Token]:
    """Each token is the last group of its match, which names its kind. The last one is empty."""
    return in_batches(_TOKEN.finditer(source), pause)
