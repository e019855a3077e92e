"""Where blocks are born: segments of free space that compiled code fills by bumping a pointer.

A block that the stack may point to cannot move, so it grows old where it is,
and later segments go around it. Segments are short because finding the block
around an address means walking its segment from the start.
"""

from caml_llvm.runtime import bitmap, memory, pages, state
from caml_llvm.runtime.machine import load, store
from caml_llvm.runtime.values import footprint

SEGMENT = 8 << 10

# `memory.segments` lists the segments in order of address. An entry begins with the start.
STOP = 8
WALKED = 16
ENTRY = 24

ROOMY_HOLE = 1024
TIGHT_HOLE = 64
TOLERATED_WASTE = 8 << 20

count: int = 0
filled: int = 0
"""Bytes handed out since the last collection."""
skipped: int = 0
"""Bytes passed over since then, as too near to an old block."""
obstacles: int = 0
"""How often an old block has cut a segment short since then."""
prepared: int = 0
floor: int = 0
"""The first hole worth using."""
frontier: int = 0
"""No segment has ever reached past here."""


def restart() -> None:
    global count, filled, skipped, obstacles
    obstacles = 0
    count = 0
    filled = 0
    skipped = 0
    state.young_next = floor
    state.young_limit = floor


def leave_if_crowded() -> None:
    """Moves on to fresh memory, until the next major collection, if old blocks are in the way."""
    global floor
    if obstacles > 16 + filled // SEGMENT:
        floor = state.young_next


def seal() -> None:
    """Ends the current segment at its last block."""
    if count > 0:
        store(memory.segments + ENTRY * (count - 1) + STOP, state.young_next)


def open_segment(least: int, most: int) -> bool:
    global count, filled, skipped, obstacles, prepared, floor, frontier
    seal()
    start = state.young_next
    while True:
        if start + max(least, most) > memory.young_stop:
            return False
        stop = bitmap.find(memory.used, start, start + max(least, most), 0)
        obstacles += int(stop < start + most)
        wanted = ROOMY_HOLE if skipped < TOLERATED_WASTE else TIGHT_HOLE
        if stop - start >= max(least, min(wanted, most)):
            break
        after = bitmap.find(memory.used, stop, memory.young_stop, -1)
        skipped += after - start
        start = after
    if count == 0:
        floor = start
    store(memory.segments + ENTRY * count, start)
    store(memory.segments + ENTRY * count + WALKED, 0)
    count += 1
    filled += stop - start - (state.young_limit - state.young_next)
    frontier = max(frontier, stop)
    if stop > prepared:
        prepared = pages.prepare(prepared, stop, memory.young_stop)
    state.young_next = start
    state.young_limit = stop
    return True


def segment_around(address: int) -> int:
    """The entry of the sealed segment that holds `address`, or 0."""
    low = 0
    high = count
    while low < high:
        middle = (low + high) >> 1
        entry = memory.segments + ENTRY * middle
        if address < load(entry):
            high = middle
        elif address >= load(entry + STOP):
            low = middle + 1
        else:
            return entry
    return 0


def header_around(address: int) -> int:
    """The address of the header of the young block that holds `address`, or 0."""
    entry = segment_around(address)
    if entry == 0:
        return 0
    if load(entry + WALKED) == 0:
        store(entry + WALKED, 1)
        at = load(entry)
        while at < load(entry + STOP):
            bitmap.add(memory.starts, at)
            at += footprint(load(at))
    return bitmap.find_back(memory.starts, address, state.young_start)


def forget_starts() -> None:
    """Undoes `header_around`'s notes, except on blocks that have grown old."""
    for entry in range(memory.segments, memory.segments + ENTRY * count, ENTRY):
        if load(entry + WALKED) != 0:
            bitmap.intersect(memory.starts, memory.used, load(entry), load(entry + STOP))


def unmark_young() -> None:
    """Leaves only the blocks that have grown old marked, since the others are about to move."""
    for entry in range(memory.segments, memory.segments + ENTRY * count, ENTRY):
        at = load(entry)
        stop = load(entry + STOP)
        while at < stop:
            old = bitmap.find(memory.starts, at, stop, 0)
            bitmap.remove_range(memory.used, at, old)
            at = old + footprint(load(old)) if old < stop else stop
