"""Control characters that stand, in printed lines, for brackets and for places to break.

Literals and comments never hold them raw. A mark takes the place of the bracket
or space that it stands for, so the same text serves as the unwrapped output,
after `flatten`, and as the input of the wrapper.
"""

import re

CALL = "\x01"
GROUP = "\x02"
TUPLE = "\x03"
PARAMETERS = "\x04"
INDEX = "\x05"
LIST = "\x06"
BRACE = "\x07"
END = "\x08"
END_SQUARE = "\x0b"
END_BRACE = "\x0c"

# Spaces at which a line may break, from the first choice to the last.
BREAKS = "\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19"
AT_COMMA, AT_CLAUSE, AT_IF, AT_BOOLEAN, AT_COMPARE = tuple(BREAKS[:5])
AT_BIT_OR, AT_BIT_XOR, AT_BIT_AND, AT_SHIFT, AT_SUM, AT_PRODUCT, AT_POWER = tuple(BREAKS[5:])
COMMA = "," + AT_COMMA
listed = COMMA.join

# The remaining marks print as nothing.
MAYBE = "\x1b"
"""Opens parentheses that appear only if the line needs them."""
END_MAYBE = "\x1c"
REMARK = "\x1d"
"""Starts the comment at the end of a line."""
DEEPER = "\x1e"
"""Follows a bracket inside an f-string, which nests but must not break."""
SHALLOWER = "\x1f"

OPENERS = CALL + GROUP + TUPLE + PARAMETERS + INDEX + LIST + BRACE
CLOSERS = END + END_SQUARE + END_BRACE
INVISIBLE = MAYBE + END_MAYBE + REMARK + DEEPER + SHALLOWER

_MARKS = OPENERS + CLOSERS + BREAKS
_MEANINGS = "(((([[{)]}" + " " * len(BREAKS)
_VISIBLE = bytes.maketrans(_MARKS.encode(), _MEANINGS.encode())
_DELETED = INVISIBLE.encode()
_FROZEN = str.maketrans(
    {
        mark: meaning + DEEPER * (mark in OPENERS) + SHALLOWER * (mark in CLOSERS)
        for mark, meaning in zip(_MARKS, _MEANINGS, strict=True)
    }
    | {MAYBE: "", END_MAYBE: ""}
)
_BRACKET = re.compile(f"[{OPENERS}{DEEPER}{CLOSERS}{SHALLOWER}]")


def flatten(text: str) -> str:
    # Unlike `str.translate`, this stays fast when the text is not ASCII.
    return text.encode().translate(_VISIBLE, _DELETED).decode()


def freeze(text: str) -> str:
    """`text` with no place left to break."""
    return text if text.isprintable() else text.translate(_FROZEN)


def nests_deeper(text: str, limit: int) -> bool:
    """Whether the brackets of `text` go more than `limit` deep."""
    # Most long lines are strings, and this settles them without reading each character.
    if len(text) <= 2 * limit or not any([mark in text for mark in CLOSERS + SHALLOWER]):
        return False
    depth = 0
    for bracket in _BRACKET.findall(text):
        depth += 1 if bracket in OPENERS or bracket == DEEPER else -1
        if depth > limit:
            return True
    return False
