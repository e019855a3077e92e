"""Strings and bytes. Their zero padding lets loops go a word at a time."""

from caml_llvm.ir.layout import STRING_TAG
from caml_llvm.runtime import heap, state
from caml_llvm.runtime.machine import (
    below,
    inline,
    load,
    load8,
    move,
    slow_path,
    store,
    swap_bytes,
    unlikely,
)
from caml_llvm.runtime.values import UNIT, size_of, tagged


def bytes_create(length: int) -> int:
    size = length >> 1
    if unlikely(size == 0):
        return state.empty_bytes
    block = heap.allocate(STRING_TAG, size)
    if block != 0:
        store(block + (size - 1 & -8), 0)
    return block


def from_c(text: int) -> int:
    size = 0
    while load8(text + size) != 0:
        size += 1
    block = bytes_create(tagged(size))
    move(block, text, size)
    return block


@inline
def bytes_equal(left: int, right: int) -> int:
    size = size_of(left)
    if size != size_of(right):
        return UNIT
    for offset in range(0, size, 8):
        if load(left + offset) != load(right + offset):
            return UNIT
    return tagged(1)


@inline
def order(left: int, right: int) -> int:
    for offset in range(0, min(size_of(left), size_of(right)), 8):
        a = load(left + offset)
        b = load(right + offset)
        if a != b:
            return -1 if below(swap_bytes(a), swap_bytes(b)) else 1
    return int(size_of(left) > size_of(right)) - int(size_of(left) < size_of(right))


@slow_path
def _order_in_full(left: int, right: int) -> int:
    return order(left, right)


@inline
def bytes_compare(left: int, right: int) -> int:
    """The first words mostly decide. Even the empty string has one."""
    a = load(left)
    b = load(right)
    if a == b:
        return tagged(_order_in_full(left, right))
    return tagged(-1) if below(swap_bytes(a), swap_bytes(b)) else tagged(1)
