"""Adds the checkpoints at which a script can be stopped, keeping its line numbers.

`while x do f() end` becomes `while x do n=n-1 if n<0 then poll() end f() end`. Every
loop, function and `goto` gets one, and each costs as much as its block is long. That
slows a script far less than a count hook, and also covers coroutines and error handlers.

The source has already been compiled by Lua, so it is known to be well formed.
"""

from __future__ import annotations

import os
import re
import zlib
from dataclasses import dataclass
from operator import itemgetter

from lua_embed.operations import Edit, Style, check_operations
from lua_embed.tokens import COMMENT, STRING, Spend, in_batches

_TOKEN = re.compile(
    rb"""
      (?P<skip> %s | %s )
    | \b (?P<word> do | repeat | function | if | end | until | goto | return ) \b
    | (?P<comparison> [<>] )
    | \)
    """
    % (COMMENT, STRING),
    re.VERBOSE | re.DOTALL,
)
_CALL = re.compile(rb"""\s+(?!function\b)[\w.:\[\]]+\s*[({"']|\s*\([^()]*\):""")
_BYTES_PER_UNIT = 48
_LONG_BLOCK = 32 * 1024
_BYTES_PER_COMPARISON = 16
"""Ordering strings is the slowest thing that a few bytes of source can ask for."""


@dataclass
class _Block:
    place: int
    """Where its checkpoint goes in the source."""
    in_function: bool
    size: int = 0
    """Its bytes, without those of the loops and functions inside it."""


def chunk_tag(source: bytes) -> int:
    return zlib.crc32(source)


def add_checkpoints(source: bytes, name: bytes | None, spend: Spend, style: Style) -> bytes:
    """A chunk that returns a maker: `maker(env, poll, sized)` gives the script's function.

    What looks like a tail call first notes its line and `name`, since its frame will be gone.
    The chunk's own `return` notes its line too, in case the host refuses the result.
    Stores and concatenations get their checks as well, in this `style`.
    """
    tag = chunk_tag(source)
    # A function's first upvalue has this name, which is how a frame tells its chunk.
    budget = b"_budget%d" % tag
    if budget in source:
        budget += b"_" + os.urandom(8).hex().encode()
    poll = budget + b"_poll"
    escaped = b"".join([b"\\%03d" % byte for byte in (name or b"")[:1024]])

    def checkpoint(size: int) -> bytes:
        cost = 1 + size // _BYTES_PER_UNIT
        check = b" %s=%s-%d if %s<0 then %s() end " % (budget, budget, cost, budget, poll)
        return check + b'%s("long_block"); ' % poll if size > _LONG_BLOCK else check

    openings: list[Edit] = []
    exits: list[Edit] = []
    blocks = [_Block(0, in_function=False)]
    in_header, seen, line, counted = False, 0, 1, 0
    paid = [0, 0]

    def pause() -> None:
        spend(sum([len(text) + 192 for _, _, text in openings[paid[0] :] + exits[paid[1] :]]))
        paid[:] = len(openings), len(exits)

    for token in in_batches(_TOKEN.finditer(source), pause):
        start = token.start()
        blocks[-1].size += start - seen
        seen = token.end()
        word = token["word"]
        if token["comparison"]:
            blocks[-1].size += _BYTES_PER_COMPARISON
        elif word == b"function":
            in_header = True
        elif word == b"if":
            blocks.append(blocks[-1])
        elif word in (b"end", b"until"):
            block = blocks.pop()
            if block is not blocks[-1]:
                openings.append((block.place, block.place, checkpoint(block.size)))
        elif word == b"return":
            line, counted = line + source.count(b"\n", counted, seen), seen
            if _CALL.match(source, seen):
                note = b'"%d %d %s"' % (line, tag, escaped) if name else b"nil"
                exits.append((start, start, b" %s_at=%s " % (budget, note)))
            if not blocks[-1].in_function:
                exits.append((start, start, b" %s_line=%d " % (budget, line)))
        elif word == b"goto":
            exits.append((start, start, checkpoint(min(blocks[-1].size, _LONG_BLOCK))))
        elif word or (in_header and not token["skip"]):
            blocks.append(_Block(seen, in_header or blocks[-1].in_function))
            in_header = False
    pieces = [
        b"local %s, %s_at return function" % (budget, budget),
        b"(_ENV, %s, %s_sized)" % (poll, budget),
        b" local %s_line return function(...)" % budget,
        checkpoint(blocks[0].size + len(source) - seen),
        b"%s_line=%d;" % (budget, source.rstrip().count(b"\n") + 1),
    ]
    checks = check_operations(source, budget, spend, style)
    copied = 0
    # Edits at one place stay in this order.
    for start, end, text in sorted(openings + checks + exits, key=itemgetter(0)):
        pieces += source[copied:start], text
        copied = end
    return b"".join([*pieces, source[copied:], b"\nend end"])
