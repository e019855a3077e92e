"""A major collection: marks every reachable block, young or old, between a minor one's steps."""

from caml_llvm.ir.layout import ABSTRACT_TAG, CONTINUATION_TAG, WEAK_TAG
from caml_llvm.runtime import bitmap, fibers, memory, nursery, old_space, process, stacks, state
from caml_llvm.runtime.machine import (
    address_of,
    below,
    inline,
    load,
    prefetch,
    slow_path,
    store,
    unlikely,
)
from caml_llvm.runtime.values import UNIT, footprint, is_block, tag_of, tagged

RING = 16 * 8
"""Blocks wait in a ring of this many bytes between their prefetch and their visit."""
NEAR = 128
"""Copying lays blocks out depth first, so the next one is often this close, and need not wait."""
AHEAD = 512

# The records of `Gc.finalise`.
WATCHED_VALUE = 0
WATCHED_ACTION = 8
WATCHED_IS_DEAD = 16
WATCHED_NEXT = 24

# The cells of `CamlinternalWeak`.
WEAK_KEY = 0
WEAK_DATA = 8
WEAK_IS_FULL = 16
WEAK_LINK = 24

undecided: int = 0
"""The marked weak cells whose keys are not known to be alive, linked by their addresses + 1."""
watched: int = UNIT
"""The first such record."""
live: int = 0
top: int = 0


def collect() -> None:
    global live, top
    live = 0
    top = memory.work + RING
    bitmap.clear(memory.used, state.young_start, nursery.frontier)
    bitmap.clear(memory.used, memory.young_stop, old_space.frontier)

    _cover_watched()
    root = state.roots
    while load(root) != 0:
        _push(load(load(root)))
        root += 8
    _push_stack(fibers.main)
    _push(load(fibers.current + stacks.HANDLE))
    _mark()
    _mark_watched()
    _empty_weak_cells()

    fibers.release_unmarked()
    bitmap.intersect(memory.starts, memory.used, state.young_start, nursery.frontier)
    bitmap.intersect(memory.starts, memory.used, memory.young_stop, old_space.frontier)
    nursery.unmark_young()
    old_space.restart()


@inline
def _is_unmarked(value: int) -> bool:
    in_heap = below(value - state.young_start, memory.heap_stop - state.young_start)
    return is_block(value) and in_heap and not bitmap.test(memory.used, value)


def _push(value: int) -> None:
    global top
    if _is_unmarked(value):
        if top >= memory.work_stop:
            process.out_of_memory()
        store(top, value)
        top += 8


def _push_stack(fiber: int) -> None:
    store(fiber + stacks.MARKED, 1)
    for slot in range(stacks.frames_start(fiber), stacks.frames_stop(fiber), 8):
        word = load(slot)
        if state.young_start <= word < nursery.frontier:
            at = bitmap.find_back(memory.starts, word, state.young_start)
        elif memory.young_stop <= word < old_space.frontier:
            at = bitmap.find_back(memory.starts, word, memory.young_stop)
        else:
            continue
        if at != 0 and word < at + footprint(load(at)):
            _push(at + 8)


def _mark() -> None:
    global live, top
    used = memory.used
    heap_start = state.young_start
    heap_size = memory.heap_stop - heap_start
    ring = memory.work
    bottom = ring + RING
    pending = top
    entered = 0
    left = 0
    marked = 0
    block = 0
    while True:
        if pending != bottom and below(load(pending - 8) - block, NEAR):
            pending -= 8
            block = load(pending)
            prefetch(block + AHEAD)
        else:
            while pending != bottom and entered - left < RING:
                pending -= 8
                block = load(pending)
                prefetch(block - 8)
                prefetch(block + 32)
                store(ring + (entered & RING - 1), block)
                entered += 8
            if entered == left:
                break
            block = load(ring + (left & RING - 1))
            left += 8
        if bitmap.test(used, block - 8):
            continue

        head = load(block - 8)
        size = footprint(head)
        bitmap.add_range(used, block - 8, block - 8 + size)
        marked += size
        if head & 255 >= ABSTRACT_TAG:
            continue
        is_special = head & 255 == WEAK_TAG or head & 255 == CONTINUATION_TAG
        if unlikely(is_special or pending + size > memory.work_stop):
            pending = _visit_special(block, pending)
            continue
        for field in range(block + size - 16, block - 8, -8):
            word = load(field)
            if is_block(word) and below(word - heap_start, heap_size):
                store(pending, word)
                pending += 8
    top = bottom
    live += marked


@slow_path
def _visit_special(block: int, pending: int) -> int:
    global top
    top = pending
    if tag_of(block) == WEAK_TAG:
        _postpone(block)
    elif tag_of(block) != CONTINUATION_TAG:
        process.out_of_memory()
    elif load(block) != UNIT:
        _push_stack(fibers.of_handle(block))
    return top


def _postpone(cell: int) -> None:
    global undecided
    store(cell + WEAK_LINK, undecided + 1)
    undecided = cell


def _mark_with_weak_data() -> None:
    """Marks what has been pushed, and the data under each weak key that turns out to be alive."""
    global undecided
    _mark()
    progress = True
    while progress:
        progress = False
        cell = undecided
        undecided = 0
        while cell != 0:
            following = load(cell + WEAK_LINK) - 1
            if _is_unmarked(load(cell + WEAK_KEY)):
                _postpone(cell)
            elif _is_unmarked(load(cell + WEAK_DATA)):
                _push(load(cell + WEAK_DATA))
                _mark()
                progress = True
            cell = following


def _empty_weak_cells() -> None:
    global undecided
    while undecided != 0:
        store(undecided + WEAK_KEY, UNIT)
        store(undecided + WEAK_DATA, UNIT)
        store(undecided + WEAK_IS_FULL, tagged(0))
        undecided = load(undecided + WEAK_LINK) - 1


def _cover_watched() -> None:
    """Marks the records alone, or a stale pointer to one would keep all their values alive."""
    # A minor collection updates this root through its address.
    record = load(address_of(watched))
    while record != UNIT:
        bitmap.add_range(memory.used, record - 8, record + WATCHED_NEXT + 8)
        record = load(record + WATCHED_NEXT)


def _mark_watched() -> None:
    """Flags the values that only their finalisers can still reach, and keeps them for those."""
    first = load(address_of(watched))
    record = first
    while record != UNIT:
        _push(load(record + WATCHED_ACTION))
        record = load(record + WATCHED_NEXT)
    _mark_with_weak_data()
    record = first
    while record != UNIT:
        if _is_unmarked(load(record + WATCHED_VALUE)):
            store(record + WATCHED_IS_DEAD, tagged(1))
            _push(load(record + WATCHED_VALUE))
        record = load(record + WATCHED_NEXT)
    _mark_with_weak_data()


def caml_gc_watched() -> int:
    return watched


def caml_gc_set_watched(first: int) -> None:
    global watched
    watched = first
