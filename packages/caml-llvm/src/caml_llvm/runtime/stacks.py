"""The memory that fibers run on. A fiber is the address of a record with the fields below.

A stack cannot move, since nobody knows which of its words are pointers, so each is
a large, lazily filled mapping. Thousands of those would thrash the TLB, so later
fibers take turns on a few: the frames of one that waits are set aside, and put back
at the same addresses.
"""

from caml_llvm.runtime import collector, libc, memory, old_space, pages, process
from caml_llvm.runtime.machine import inline, load, move, store

POINTER = 0
LIMIT = 8
SHIFT = 16
"""From the stack to where the fiber's frames have been set aside; 0 while they are on it."""
TOP = 24
"""Where the frames end. The word there names the fiber that has the stack."""
ASIDE = 32
ASIDE_SIZE = 40
MAPPED = 48
"""The size of the stack, if it was mapped for this fiber."""
HANDLE = 56
"""Valid only while the fiber runs."""
NEXT_DIRTY = 64
"""0 if the fiber has not run since the last minor collection."""
NEXT_FREE = 72
"""0 while the fiber is in use."""
MARKED = 80
RECORD = 96

SLACK = 256 << 10
"""Room below the limit for the collector, for C, and for calls that don't recurse."""
SMALLEST_STACK = 2 * SLACK
SMALLEST_ASIDE = 384
IDLE_STACK = 8 << 10
"""About what one takes, page tables included."""
PRIVATE = 1024
SHARED = 64

records_stop: int = 0
"""The records of all fibers but the main one lie from `memory.records` to here."""


def place(fiber: int, start: int, top: int) -> None:
    store(fiber + LIMIT, start + SLACK)
    store(fiber + TOP, top)


def new_fiber() -> int:
    global records_stop
    fiber = records_stop
    if fiber + RECORD > memory.records_stop:
        process.out_of_memory()
    records_stop += RECORD
    number = (fiber - memory.records) // RECORD
    if number >= (2 if collector.stress != 0 else PRIVATE + SHARED) or not _map(fiber, number):
        if number == 0:
            process.out_of_memory()
        other = fiber - RECORD * min(number, SHARED)
        place(fiber, load(other + LIMIT) - SLACK, load(other + TOP))
        _make_room_aside(fiber, SMALLEST_ASIDE)
    old_space.allocated += weight(fiber)
    return fiber


@inline
def weight(fiber: int) -> int:
    return load(fiber + ASIDE_SIZE) + (RECORD if load(fiber + MAPPED) == 0 else IDLE_STACK)


def _map(fiber: int, number: int) -> bool:
    size = min(memory.stack_stop - memory.stack, (256 << 30) // (number + 1))
    if memory.heap_stop - memory.stack < memory.LARGEST_RESERVATION >> 1:
        size = size >> 4 >> min(number >> 2, 20)
    # An odd number of pages, or neighbouring stacks would compete for one set of the TLB.
    size = max(size & -4096, SMALLEST_STACK) | 4096
    start = memory.reserve(size)
    if start == 0:
        return False
    libc.madvise(start, size, pages.AVOID_HUGE_PAGES)
    # Staggered, the tops of the stacks don't compete for the same lines of the cache.
    top = start + size - 16 - (number & 7) * 320
    place(fiber, start, top)
    store(top, fiber)
    store(fiber + MAPPED, size)
    return True


def _make_room_aside(fiber: int, size: int) -> None:
    if size > load(fiber + ASIDE_SIZE):
        libc.free(load(fiber + ASIDE))
        store(fiber + ASIDE_SIZE, max(size, 2 * load(fiber + ASIDE_SIZE)))
        store(fiber + ASIDE, libc.malloc(load(fiber + ASIDE_SIZE)))
        if load(fiber + ASIDE) == 0:
            process.out_of_memory()
    store(fiber + SHIFT, load(fiber + ASIDE) + load(fiber + ASIDE_SIZE) - load(fiber + TOP))


@inline
def frames_start(fiber: int) -> int:
    return load(fiber + POINTER) + load(fiber + SHIFT)


@inline
def frames_stop(fiber: int) -> int:
    return load(fiber + TOP) + load(fiber + SHIFT)


def put_back(fiber: int) -> None:
    """Gives a fiber its stack, if it hasn't got it. The caller must run on another."""
    if load(fiber + SHIFT) == 0:
        return
    top = load(fiber + TOP)
    owner = load(top)
    size = top - load(owner + POINTER)
    _make_room_aside(owner, max(size, SMALLEST_ASIDE))
    move(frames_start(owner), top - size, size)
    move(load(fiber + POINTER), frames_start(fiber), top - load(fiber + POINTER))
    store(fiber + SHIFT, 0)
    store(top, fiber)


def free_all() -> None:
    for fiber in range(memory.records, records_stop, RECORD):
        libc.free(load(fiber + ASIDE))
        if load(fiber + MAPPED) != 0:
            libc.munmap(load(fiber + LIMIT) - SLACK, load(fiber + MAPPED))
