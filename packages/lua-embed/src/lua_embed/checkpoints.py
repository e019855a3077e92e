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

from lua_embed.operations import check_operations, has_operations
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
    """Where its checkpoint goes among the pieces of the output."""
    in_function: bool
    size: int = 0
    """Its bytes, without those of the loops and functions inside it."""


def chunk_tag(source: bytes) -> int:
    return zlib.crc32(source)


def add_checkpoints(source: bytes, name: bytes | None, spend: Spend, *, compact: bool) -> bytes:
    """A chunk that returns a maker: `maker(env, poll, sized)` gives the script's function.

    What looks like a tail call first notes its line and `name`, since its frame will be gone.
    The chunk's own `return` notes its line too, in case the host refuses the result.
    Stores and concatenations get their checks as well, which may be `compact`.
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

    pieces = [b""]
    blocks = [_Block(0, in_function=False)]
    in_header, copied, seen, line, counted = False, 0, 0, 1, 0
    spent = 0

    def pause() -> None:
        nonlocal spent
        spend(sum([len(piece) + 64 for piece in pieces[spent:]]))
        spent = len(pieces)

    for token in in_batches(_TOKEN.finditer(source), pause):
        blocks[-1].size += token.start() - seen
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
    head = b"local %s, %s_at return function" % (budget, budget)
    head += b"(_ENV, %s, %s_sized)" % (poll, budget)
    head += b" local %s_line return function(...)" % budget
    chunk = b"".join([head, *pieces, source[copied:], b"\nend end"])
    if has_operations(source):
        return check_operations(chunk, budget, spend, compact=compact)
    return chunk
