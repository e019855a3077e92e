"""Allocation among the old blocks, which never move.

Free space is whatever `memory.used` leaves clear, so there is no sweep, and
dead blocks are never touched.
"""

from caml_llvm.runtime import bitmap, memory, pages, process
from caml_llvm.runtime.machine import fill, leading_zeros, load, never_inline, store

BUFFER = 32 << 10
SMALL = 128

frontier: int = 0
"""Nothing has ever been allocated from here on."""
prepared: int = 0
allocated: int = 0
"""Bytes since the last major collection."""

buffer_next: int = 0
buffer_stop: int = 0
"""The hole into which small survivors are being copied."""


def restart() -> None:
    """Searches from the bottom again, once marking has opened new holes."""
    global frontier, prepared, allocated, buffer_next, buffer_stop
    frontier = max(frontier, memory.young_stop)
    prepared = max(prepared, memory.young_stop + pages.HUGE_PAGE)
    allocated = 0
    buffer_next = 0
    buffer_stop = 0
    fill(memory.cursors, 0, 8 * 64)


def _take(least: int, most: int, cursor: int) -> int:
    """Claims `least` to `most` bytes, leaving their end in `cursor`. Gives 0 if out of memory."""
    global frontier, prepared, allocated
    stop = max(load(cursor), memory.young_stop)
    while True:
        start = bitmap.find(memory.used, stop, memory.heap_stop, -1)
        if most > memory.heap_stop - start:
            return 0
        stop = bitmap.find(memory.used, start, min(start + most, frontier + 8), 0)
        if stop > frontier:
            stop = start + most
        if stop - start >= least:
            break
    bitmap.add_range(memory.used, start, stop)
    store(cursor, stop)
    frontier = max(frontier, stop)
    if stop > prepared:
        prepared = pages.prepare(prepared, stop, memory.heap_stop)
    allocated += stop - start
    return start


def allocate(size: int) -> int:
    """Each power of two has its own cursor, so that a large block doesn't skip small holes."""
    return _take(size, size, memory.cursors + 8 * (63 - leading_zeros(size)))


@never_inline
def allocate_survivor(size: int) -> int:
    """For a survivor that doesn't fit in the buffer."""
    global buffer_next, buffer_stop
    if size > SMALL:
        start = allocate(size)
    else:
        start = _take(size, BUFFER, memory.cursors)
        buffer_next = start + size
        buffer_stop = load(memory.cursors)
    if start == 0:
        process.out_of_memory()
    return start
