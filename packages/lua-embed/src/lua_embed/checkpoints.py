"""Adds the checkpoints at which a script can be stopped, keeping its line numbers.

`while x do f() end` becomes `while x do n=n-1 if n<0 then poll() end f() end`. Every
loop, function and `goto` gets one, and each costs as much as its block is long. That
slows a script far less than a count hook, and also covers coroutines and error handlers.

The source has already been compiled by Lua, so it is known to be well formed.
"""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass

_TOKEN = re.compile(
    rb"""
      (?P<skip> --\[(=*)\[.*?\]\2\] | --[^\n\r]* | \[(=*)\[.*?\]\3\]
        | "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' )
    | \b (?P<word> do | repeat | function | if | end | until | goto | return ) \b
    | \)
    """,
    re.VERBOSE | re.DOTALL,
)
_CALL = re.compile(rb"""\s+(?!function\b)[\w.:\[\]]+\s*[({"']|\s*\([^()]*\):""")
_BYTES_PER_UNIT = 48
_LONG_BLOCK = 32 * 1024


@dataclass
class _Block:
    place: int
    """Where its checkpoint goes among the pieces of the output."""
    in_function: bool
    size: int = 0
    """Its bytes, without those of the loops and functions inside it."""


def chunk_tag(source: bytes) -> int:
    return zlib.crc32(source)


def add_checkpoints(source: bytes, name: bytes | None) -> bytes:
    """A chunk that returns a maker: `maker(env, poll)` gives the script as a function.

    What looks like a tail call first notes its line and `name`, since its frame will be gone.
    The chunk's own `return` notes its line too, in case the host refuses the result.
    """
    tag = chunk_tag(source)
    # A function's first upvalue has this name, which is how a frame tells its chunk.
    budget = b"_budget%d" % tag
    while budget in source:
        budget += b"_" * len(budget)
    poll = budget + b"_poll"
    escaped = b"".join([b"\\%03d" % byte for byte in (name or b"")[:1024]])

    def checkpoint(size: int) -> bytes:
        cost = 1 + size // _BYTES_PER_UNIT
        check = b" %s=%s-%d if %s<0 then %s() end " % (budget, budget, cost, budget, poll)
        return check + b"%s(true); " % poll if size > _LONG_BLOCK else check

    pieces = [b""]
    blocks = [_Block(0, in_function=False)]
    in_header, copied, seen, line, counted = False, 0, 0, 1, 0
    for token in _TOKEN.finditer(source):
        blocks[-1].size += token.start() - seen
        seen = token.end()
        word = token["word"]
        if word == b"function":
            in_header = True
        elif word == b"if":
            blocks.append(blocks[-1])
        elif word in (b"end", b"until"):
            block = blocks.pop()
            if block is not blocks[-1]:
                pieces[block.place] = checkpoint(block.size)
        elif word == b"return":
            line, counted = line + source.count(b"\n", counted, seen), seen
            pieces.append(source[copied : token.start()])
            if _CALL.match(source, seen):
                note = b'"%d %d %s"' % (line, tag, escaped) if name else b"nil"
                pieces.append(b" %s_at=%s " % (budget, note))
            if not blocks[-1].in_function:
                pieces.append(b" %s_line=%d " % (budget, line))
            copied = token.start()
        elif word == b"goto":
            pieces += source[copied : token.start()], checkpoint(min(blocks[-1].size, _LONG_BLOCK))
            copied = token.start()
        elif word or (in_header and not token["skip"]):
            pieces += source[copied:seen], b""
            blocks.append(_Block(len(pieces) - 1, in_header or blocks[-1].in_function))
            in_header, copied = False, seen
    last_line = source.rstrip().count(b"\n") + 1
    pieces[0] = checkpoint(blocks[0].size + len(source) - seen) + b"%s_line=%d;" % (
        budget,
        last_line,
    )
    head = b"local %s, %s_at return function(_ENV, %s)" % (budget, budget, poll)
    head += b" local %s_line return function(...)" % budget
    return b"".join([head, *pieces, source[copied:], b"\nend end"])
