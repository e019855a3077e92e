"""Adds the checkpoints at which a script can be stopped, keeping its line numbers.

`while x do f() end` becomes `while x do n=n-1 if n<0 then poll() end f() end`. Every
loop, function and `goto` gets one, and each costs as much as its block is long. That
slows a script far less than a count hook, and also covers coroutines and error handlers.

The source has already been compiled by Lua, so it is known to be well formed.
"""

from __future__ import annotations

import re
import zlib

_TOKEN = re.compile(
    rb"""
      (?P<skip> --\[(=*)\[.*?\]\2\] | --[^\n\r]* | \[(=*)\[.*?\]\3\]
        | "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' )
    | \b (?P<word> do | repeat | function | if | end | until | goto ) \b
    | \b (?P<tail> return ) (?= \s+ (?!function\b) [\w.:\[\]]+ \s* [({"'] | \s* \( [^()]* \) : )
    | \)
    """,
    re.VERBOSE | re.DOTALL,
)
_BYTES_PER_UNIT = 48
_LONG_BLOCK = 32 * 1024


def chunk_tag(source: bytes) -> int:
    return zlib.crc32(source)


def add_checkpoints(source: bytes, name: bytes | None) -> bytes:
    """A chunk that returns a maker: `maker(env, poll)` gives the script as a function.

    What looks like a tail call first notes its line and `name`, since its frame will be gone.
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

    # Each open block is the place of its checkpoint among the pieces, and its own size.
    pieces = [b""]
    blocks = [[0, 0]]
    in_header, copied, seen, line, counted = False, 0, 0, 1, 0
    for token in _TOKEN.finditer(source):
        blocks[-1][1] += token.start() - seen
        seen = token.end()
        word = token["word"]
        if word == b"function":
            in_header = True
        elif word == b"if":
            blocks.append(blocks[-1])
        elif word in (b"end", b"until"):
            place, size = blocks.pop()
            if blocks[-1][0] != place:
                pieces[place] = checkpoint(size)
        elif token["tail"]:
            line, counted = line + source.count(b"\n", counted, seen), seen
            note = b'"%d %d %s"' % (line, tag, escaped) if name else b"nil"
            pieces += source[copied : token.start()], b" %s_at=%s " % (budget, note)
            copied = token.start()
        elif word == b"goto":
            pieces += source[copied : token.start()], checkpoint(min(blocks[-1][1], _LONG_BLOCK))
            copied = token.start()
        elif word or (in_header and not token["skip"]):
            pieces += source[copied:seen], b""
            blocks.append([len(pieces) - 1, 0])
            in_header, copied = False, seen
    pieces[0] = checkpoint(blocks[0][1] + len(source) - seen)
    head = b"local %s, %s_at return function(_ENV, %s) return function(...)" % (
        budget,
        budget,
        poll,
    )
    return b"".join([head, *pieces, source[copied:], b"\nend end"])
