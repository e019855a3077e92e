"""Asks for huge pages as the heap grows, for as long as they come quickly.

One usually costs an eighth of the small pages that it replaces. But where the
kernel must compact memory first, or a hypervisor must back it, it costs five
times as much.
"""

from caml_llvm.runtime import libc
from caml_llvm.runtime.machine import cycle_count, store

HUGE_PAGE = 2 << 20
STEP = 2 * HUGE_PAGE
PAUSE = 96 << 20
SLOW_CYCLES = 4_000_000

# Linux's numbers.
USE_HUGE_PAGES = 14
AVOID_HUGE_PAGES = 15

pause: int = 0
"""How much more the heap must grow before we ask again."""


def prepare(start: int, needed: int, stop: int) -> int:
    """Readies untouched memory from `start` to at least `needed`, and gives where that ended."""
    global pause
    size = min(needed - start + STEP - 1 & -STEP, stop - start)
    if pause > 0:
        pause -= size
        return start + size
    libc.madvise(start, size, USE_HUGE_PAGES)
    before = cycle_count()
    store(start, 0)
    if cycle_count() - before > SLOW_CYCLES:
        libc.madvise(start + HUGE_PAGE, size - HUGE_PAGE, AVOID_HUGE_PAGES)
        pause = PAUSE - size
    return start + size
