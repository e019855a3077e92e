"""Bitmaps with one bit for each word of the heap, indexed by address."""

from caml_llvm.runtime.machine import (
    fill,
    inline,
    leading_zeros,
    load,
    shift_right,
    slow_path,
    store,
    trailing_zeros,
    unlikely,
)

SPAN = 512
"""The bytes of heap that one word of a bitmap covers."""


@inline
def cell(bitmap: int, address: int) -> int:
    return bitmap + (address >> 9 << 3)


@inline
def bit(address: int) -> int:
    return address >> 3 & 63


@inline
def test(bitmap: int, address: int) -> bool:
    return load(cell(bitmap, address)) >> bit(address) & 1 != 0


@inline
def add(bitmap: int, address: int) -> None:
    at = cell(bitmap, address)
    store(at, load(at) | 1 << bit(address))


@inline
def add_range(bitmap: int, start: int, stop: int) -> None:
    if unlikely((start & SPAN - 1) + stop - start > SPAN):
        _add_wide_range(bitmap, start, stop)
    else:
        at = cell(bitmap, start)
        store(at, load(at) | (2 << (stop - start - 8 >> 3)) - 1 << bit(start))


@slow_path
def _add_wide_range(bitmap: int, start: int, stop: int) -> None:
    at = cell(bitmap, start)
    last = cell(bitmap, stop - 8)
    store(at, load(at) | -1 << bit(start))
    if last > at + 8:
        fill(at + 8, 255, last - at - 8)
    store(last, load(last) | shift_right(-1, 63 - bit(stop - 8)))


def remove_range(bitmap: int, start: int, stop: int) -> None:
    while start < stop:
        end = min((start & -SPAN) + SPAN, stop)
        mask = -1 << bit(start) & shift_right(-1, 63 - bit(end - 8))
        store(cell(bitmap, start), load(cell(bitmap, start)) & (mask ^ -1))
        start = end


@inline
def find(bitmap: int, start: int, stop: int, flip: int) -> int:
    """The first address whose bit is set (or clear, if `flip` is -1); `stop` if none is."""
    word = (load(cell(bitmap, start)) ^ flip) & -1 << bit(start)
    start &= -SPAN
    while word == 0:
        start += SPAN
        if start >= stop:
            return stop
        word = load(cell(bitmap, start)) ^ flip
    return min(start + 8 * trailing_zeros(word), stop)


def find_back(bitmap: int, address: int, floor: int) -> int:
    """The last address up to `address` whose bit is set; 0 if there is none from `floor` on."""
    word = load(cell(bitmap, address)) & shift_right(-1, 63 - bit(address))
    address &= -SPAN
    while word == 0:
        address -= SPAN
        if address < floor:
            return 0
        word = load(cell(bitmap, address))
    return address + 8 * (63 - leading_zeros(word))


def clear(bitmap: int, start: int, stop: int) -> None:
    """Clears whole words of the bitmap, so perhaps a little more than asked."""
    fill(cell(bitmap, start), 0, cell(0, stop + SPAN - 1) - cell(0, start))


def intersect(bitmap: int, other: int, start: int, stop: int) -> None:
    for offset in range(cell(0, start), cell(0, stop + SPAN - 1), 8):
        store(bitmap + offset, load(bitmap + offset) & load(other + offset))
