"""A minor collection: pins what the stacks may point to, and copies the other survivors out.

Stacks and registers are scanned conservatively and the heap precisely, after
Shahriyar, Blackburn and McKinley, "Fast Conservative Garbage Collection" (2014).
"""

from caml_llvm.ir.layout import ABSTRACT_TAG, FORWARDED_BIT, OLD_BIT, SIZE_SHIFT
from caml_llvm.runtime import bitmap, fibers, major, memory, nursery, old_space, stacks, state
from caml_llvm.runtime.machine import (
    address_of,
    below,
    inline,
    load,
    prefetch,
    shift_right,
    store,
    unlikely,
)
from caml_llvm.runtime.values import footprint, is_block

FORWARD_SHIFT = SIZE_SHIFT - 3
"""A moved block's header holds its new address, shifted clear of the collector's bits."""
AHEAD = 512
LEAD = 8 * 8

remembered_next: int = 0
"""`memory.remembered` lists, up to here, the fields of old blocks that may hold young ones."""
survived: int = 0
pinned: int = 0
scanned: int = 0
"""Bytes of stack that this collection read."""


@inline
def note(slot: int) -> None:
    global remembered_next
    store(remembered_next, slot)
    remembered_next += 8


def pin() -> None:
    """The first step: a block that has moved can no longer stay."""
    global survived, pinned, scanned
    pinned = 0
    survived = 0
    scanned = 0
    nursery.seal()
    fiber = fibers.next_dirty()
    while fiber != 0:
        _pin_from(stacks.frames_start(fiber), stacks.frames_stop(fiber))
        fiber = fibers.next_dirty()
    nursery.forget_starts()


def forget_dead_fields() -> None:
    """After marking. Otherwise one dead cell of a stream or a queue would save all later ones."""
    global remembered_next
    kept = memory.remembered
    for entry in range(memory.remembered, remembered_next, 8):
        store(kept, load(entry))
        kept += 8 * int(bitmap.test(memory.used, load(entry)))
    remembered_next = kept


def copy_survivors() -> None:
    global remembered_next
    root = state.roots
    while load(root) != 0:
        note(load(root))
        root += 8
    note(fibers.current + stacks.HANDLE)
    note(address_of(major.watched))
    _evacuate()
    remembered_next = memory.remembered
    state.last_remembered = 0


def _pin_from(start: int, stop: int) -> None:
    global survived, pinned, scanned
    scanned += stop - start
    for slot in range(start, stop, 8):
        word = load(slot)
        if not memory.in_nursery(word) or bitmap.test(memory.used, word):
            continue
        at = nursery.header_around(word)
        if at == 0:
            continue
        head = load(at)
        end = at + footprint(head)
        store(at, head | OLD_BIT)
        bitmap.add_range(memory.used, at, end)
        survived += end - at
        pinned += 1
        if head & 255 < ABSTRACT_TAG:
            for field in range(at + 8, end, 8):
                if memory.in_nursery(load(field)):
                    note(field)


@inline
def _fetch_coming(entry: int) -> None:
    """Remembered fields are scattered, so each is fetched early, and then the block in it."""
    if entry - memory.remembered >= 2 * LEAD:
        prefetch(load(entry - 2 * LEAD))
        block = load(load(entry - LEAD))
        prefetch(block + 16)
        prefetch(block - 48)


def _evacuate() -> None:
    """Empties the remembered set, which doubles as the stack of fields to update.

    Going depth first, from the left, lays a list or tree out in the order of its traversal.
    """
    global survived
    young_start = state.young_start
    young_size = state.young_size
    starts = memory.starts
    bottom = memory.remembered
    top = remembered_next
    free = old_space.buffer_next
    free_stop = old_space.buffer_stop
    copied = 0
    previous = 0
    lowest = top
    while top != bottom:
        top -= 8
        if top < lowest:
            lowest = top
            _fetch_coming(top)
        slot = load(top)
        block = load(slot)
        if not (is_block(block) and below(block - young_start, young_size)):
            continue
        head = load(block - 8)
        if head & (FORWARDED_BIT | OLD_BIT) != 0:
            if head & FORWARDED_BIT != 0:
                store(slot, shift_right(head, SIZE_SHIFT) << 3)
            continue

        size = footprint(head)
        at = free
        free += size
        if unlikely(free > free_stop):
            old_space.buffer_next = at
            at = old_space.allocate_survivor(size)
            free = old_space.buffer_next
            free_stop = old_space.buffer_stop
        copied += size
        # Much of a list or a tree was built in one go, from one end or the other.
        step = block - previous
        previous = block
        prefetch(block + ((step >> 63 | 1) * AHEAD if below(step + AHEAD, 2 * AHEAD) else 0))
        prefetch(at + AHEAD)
        bitmap.add(starts, at)
        store(at, head | OLD_BIT)
        store(block - 8, at + 8 << FORWARD_SHIFT | FORWARDED_BIT)
        store(slot, at + 8)

        reach = young_size if head & 255 < ABSTRACT_TAG else 0
        for offset in range(size - 8, 0, -8):
            word = load(block - 8 + offset)
            store(at + offset, word)
            if below(word - young_start, reach):
                prefetch(word - 8)
                store(top, at + offset)
                top += 8
    old_space.buffer_next = free
    survived += copied
