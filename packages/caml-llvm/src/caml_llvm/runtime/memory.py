"""The address space: one reservation, cut into regions that take memory only when touched."""

from caml_llvm.runtime import libc, state
from caml_llvm.runtime.machine import below, inline

MB = 1 << 20
HUGE_PAGE = 2 * MB
LARGEST_RESERVATION = 128 << 30
SMALLEST_RESERVATION = 64 * MB
MAIN_STACK = 1 << 30

# Linux's numbers.
READ_WRITE = 3
PRIVATE_ANONYMOUS_NORESERVE = 0x4022

unclaimed: int = 0

young_stop: int = 0
"""The heap is the nursery's region, from `state.young_start` to here, then the old space."""
heap_stop: int = 0

used: int = 0
"""The bitmap of the words that old blocks cover. A major collection rebuilds it by marking."""
starts: int = 0
"""The bitmap of their headers, by which an interior pointer finds its block."""

work: int = 0
"""A stack for whichever traversal is running: collecting, comparing or hashing."""
work_stop: int = 0
remembered: int = 0
segments: int = 0
cursors: int = 0
records: int = 0
records_stop: int = 0
stack: int = 0
stack_stop: int = 0


def reserve(size: int) -> int:
    """New zeroed memory, or 0."""
    return max(libc.mmap(0, size, READ_WRITE, PRIVATE_ANONYMOUS_NORESERVE, -1, 0), 0)


def _claim(size: int) -> int:
    global unclaimed
    start = unclaimed + HUGE_PAGE - 1 & -HUGE_PAGE
    unclaimed = start + size
    return start


def initialise() -> bool:
    """Under a cap on address space, every region shrinks in proportion."""
    global unclaimed, young_stop, heap_stop, used, starts
    global work, work_stop, remembered, segments, cursors, stack, stack_stop
    global records, records_stop
    total = LARGEST_RESERVATION
    unclaimed = reserve(total)
    while unclaimed == 0:
        total -= total >> 2 & -HUGE_PAGE
        if total < SMALLEST_RESERVATION:
            return False
        unclaimed = reserve(total)
    if total < LARGEST_RESERVATION:
        # Leave some of the allowance to fibers and to C.
        spare = total >> 3 & -HUGE_PAGE
        total -= spare
        libc.munmap(unclaimed + total, spare)
    heap_stop = unclaimed + total & -HUGE_PAGE
    part = total >> 6 & -4096

    stack = _claim(min(MAIN_STACK, 12 * part))
    stack_stop = unclaimed
    work = _claim(4 * part)
    work_stop = unclaimed
    remembered = _claim(4 * part)
    segments = _claim(2 * part)
    cursors = _claim(4096)
    records = _claim(part)
    records_stop = unclaimed
    used = _claim(part)
    starts = _claim(part)
    state.young_start = _claim(4 * part)
    young_stop = _claim(0)
    state.young_size = young_stop - state.young_start
    used -= state.young_start >> 6
    starts -= state.young_start >> 6

    return True


@inline
def in_nursery(word: int) -> bool:
    return below(word - state.young_start, state.young_size)
