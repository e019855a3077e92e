"""Follows sampled blocks through collections, and queues what happens to each for the library.

An entry is named by its offset in a table that may move. Offset 0 names none.
"""

from caml_llvm.ir.layout import FORWARDED_BIT, OLD_BIT, SIZE_SHIFT
from caml_llvm.runtime import bitmap, libc, memory, process, state
from caml_llvm.runtime.machine import load, shift_right, store, trailing_zeros
from caml_llvm.runtime.values import footprint

# `CamlinternalMemprof` knows the order of the first three fields, and of the events.
COUNT = 0
SIZE = 8
SOURCE = 16
BLOCK = 24
"""Does not keep the block alive. 0 if its fate is of no more interest."""
FLAGS = 32
NEXT = 40
"""Among the young, the old or the free."""
NEXT_QUEUED = 48
ENTRY = 56

BORN_YOUNG = 1
BORN_OLD = 2
PROMOTED = 4
DIED = 8
EVENTS = 15
QUEUED = 16
LISTED = 32

table: int = 0
size: int = 0
used: int = 0
free: int = 0
young: int = 0
old: int = 0
first_queued: int = 0
last_queued: int = 0


def _new_entry() -> int:
    global table, size, used, free
    if free != 0:
        entry = free
        free = load(table + entry + NEXT)
        return entry
    used += ENTRY
    if used + ENTRY > size:
        size = 2 * size + 64 * ENTRY
        table = libc.realloc(table, size)
        if table == 0:
            process.out_of_memory()
    return used


def _clear(entry: int, flags: int) -> None:
    """An entry that is left neither listed nor queued is free."""
    global free
    store(table + entry + FLAGS, load(table + entry + FLAGS) & -1 - flags)
    if load(table + entry + FLAGS) == 0:
        store(table + entry + NEXT, free)
        free = entry


def _report(entry: int, event: int) -> None:
    global first_queued, last_queued
    flags = load(table + entry + FLAGS)
    store(table + entry + FLAGS, flags | event | QUEUED)
    state.interrupted = 1
    if flags & QUEUED == 0:
        store(table + entry + NEXT_QUEUED, 0)
        if first_queued == 0:
            first_queued = entry
        else:
            store(table + last_queued + NEXT_QUEUED, entry)
        last_queued = entry


def _list_as_old(entry: int) -> None:
    global old
    store(table + entry + NEXT, old)
    old = entry


def track(block: int, count: int, source: int, born: int) -> None:
    global young
    entry = _new_entry()
    store(table + entry + COUNT, count)
    store(table + entry + SIZE, (footprint(load(block - 8)) >> 3) - 1)
    store(table + entry + SOURCE, source)
    store(table + entry + BLOCK, block)
    store(table + entry + FLAGS, LISTED)
    if born == BORN_OLD:
        _list_as_old(entry)
    else:
        store(table + entry + NEXT, young)
        young = entry
    _report(entry, born)


def _bury(entry: int) -> None:
    if load(table + entry + BLOCK) != 0:
        _report(entry, DIED)
    _clear(entry, LISTED)


def follow_old() -> None:
    """After marking, and before survivors are copied into the holes."""
    global old
    following = old
    old = 0
    while following != 0:
        entry = following
        following = load(table + entry + NEXT)
        block = load(table + entry + BLOCK)
        if block != 0 and bitmap.test(memory.used, block - 8):
            _list_as_old(entry)
        else:
            _bury(entry)


def follow_young() -> None:
    """After survivors have been copied, and before the nursery is used again."""
    global young
    while young != 0:
        entry = young
        young = load(table + entry + NEXT)
        block = load(table + entry + BLOCK)
        head = 0 if block == 0 else load(block - 8)
        if head & FORWARDED_BIT != 0:
            store(table + entry + BLOCK, shift_right(head, SIZE_SHIFT) << 3)
        elif head & OLD_BIT == 0:
            _bury(entry)
            continue
        _list_as_old(entry)
        _report(entry, PROMOTED)


def caml_sample_next_event() -> int:
    """Takes the oldest event, and gives 4 times its entry's index plus its number; or 0."""
    global first_queued
    while first_queued != 0:
        entry = first_queued
        events = load(table + entry + FLAGS) & EVENTS
        if events != 0:
            _clear(entry, events & -events)
            return 4 * (entry // ENTRY) + trailing_zeros(events)
        first_queued = load(table + entry + NEXT_QUEUED)
        _clear(entry, QUEUED)
    return 0


def caml_sample_field(index: int, field: int) -> int:
    return load(table + ENTRY * index + 8 * field)


def caml_sample_forget(index: int) -> None:
    store(table + ENTRY * index + BLOCK, 0)


def caml_sample_forget_unannounced() -> None:
    """Drops the blocks whose births are still in the queue."""
    entry = first_queued
    while entry != 0:
        if load(table + entry + FLAGS) & (BORN_YOUNG | BORN_OLD) != 0:
            store(table + entry + BLOCK, 0)
            _clear(entry, EVENTS)
        entry = load(table + entry + NEXT_QUEUED)
