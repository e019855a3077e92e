"""Reading values in the uniform form, which `ir.layout` describes."""

from caml_llvm.ir.layout import (
    ARITY_SHIFT,
    FLOAT_BIAS,
    FLOAT_ROTATION,
    FLOAT_TAG,
    SIZE_SHIFT,
)
from caml_llvm.runtime.machine import (
    float_of,
    inline,
    load_float,
    load_header,
    rotate_left,
    shift_right,
    unlikely,
)

UNIT = 1
IMMEDIATE_TAG = 1000


@inline
def tagged(number: int) -> int:
    return number << 1 | 1


@inline
def is_block(value: int) -> bool:
    return value & 3 == 0


@inline
def header(block: int) -> int:
    return load_header(block - 8)


@inline
def tag_of(block: int) -> int:
    return header(block) & 255


@inline
def kind_of(block: int) -> int:
    return header(block) >> ARITY_SHIFT & 255


@inline
def size_of(block: int) -> int:
    """In bytes, without padding."""
    return shift_right(header(block), SIZE_SHIFT)


@inline
def footprint(head: int) -> int:
    """The bytes that a block with this header takes, the header included."""
    return shift_right(head, SIZE_SHIFT) + 15 & -8


@inline
def any_tag(value: int) -> int:
    if value & 1 != 0:
        return IMMEDIATE_TAG
    return FLOAT_TAG if value & 2 != 0 else tag_of(value)


@inline
def obj_tag(value: int) -> int:
    return tagged(any_tag(value))


@inline
def is_float(value: int) -> int:
    return tagged(int(any_tag(value) == FLOAT_TAG))


@inline
def unbox_float(value: int) -> float:
    if unlikely(value & 2 == 0):
        return load_float(value)
    return float_of(rotate_left(value, 64 - FLOAT_ROTATION) - FLOAT_BIAS)
