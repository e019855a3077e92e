"""The uniform form of values, on which generated code and the runtime agree.

A value is one word, told apart by its low bits:

    ..1  an immediate: a 63-bit integer
    .10  a float, rotated so that two bits of its exponent serve as this mark
    .00  the address of a block's first field; its header is the word before

The floats that fit are zero, the infinities, NaN and all from about 1e-38 to
1e38; any other lives in a block with `FLOAT_TAG`. So a float in a list, a
closure or a constructor costs no allocation (Melançon, Feeley and Serrano,
"Float Self-Tagging", 2024).

A header holds, from its lowest bit: the tag (8 bits), a closure's arity or a
boxed integer's kind (8), two bits for the collector, and the size in bytes.
A string's last word is padded with zeros; it has no terminator of its own.
Tags are OCaml's, so that `Obj`, `compare` and `Hashtbl.hash` give its results.
"""

FORCING_TAG = 244
CONTINUATION_TAG = 245
LAZY_TAG = 246
CLOSURE_TAG = 247
OBJECT_TAG = 248
WEAK_TAG = 249
"""A key that major collections do not follow, and data that they follow if the key lives."""
FORWARD_TAG = 250
ABSTRACT_TAG = 251
"""Blocks from this tag up hold no values."""
STRING_TAG = 252
FLOAT_TAG = 253
FLOAT_ARRAY_TAG = 254
CUSTOM_TAG = 255

INT32_KIND = 1
INT64_KIND = 2
NATIVEINT_KIND = 3
FOREIGN_KIND = 4
"""Holds the address of a Python object."""

ARITY_SHIFT = 8
OLD_BIT = 1 << 16
FORWARDED_BIT = 1 << 17
SIZE_SHIFT = 18

FLOAT_BIAS = 5 << 59
FLOAT_ROTATION = 4

MAX_YOUNG_BYTES = 2048
"""Larger blocks may be born in the old space."""


def header(tag: int, size: int, arity: int = 0) -> int:
    return size << SIZE_SHIFT | arity << ARITY_SHIFT | tag
