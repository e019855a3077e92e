"""When to collect, and how large the nursery is."""

from caml_llvm.runtime import (
    bitmap,
    fibers,
    libc,
    major,
    memory,
    minor,
    nursery,
    old_space,
    pages,
    sampler,
    samples,
    stacks,
    state,
)
from caml_llvm.runtime.machine import (
    address_of,
    fill,
    load8,
    never_inline,
    spill_registers,
    stack_pointer,
    store,
)

MB = 1 << 20
SMALLEST_NURSERY = MB // 2
USUAL_LARGEST_NURSERY = 32 * MB
LARGEST_NURSERY = 256 * MB
SMALLEST_OLD_BUDGET = MB
USUAL_OLD_BUDGET = 16 * MB
LONGEST_UNOBSERVED = 128 * MB
"""About how much short-lived data ocamlopt's programs allocate between major collections."""
POISON = 0xF0

nursery_budget: int = 0
old_budget: int = 0
expected: int = 0
"""Bytes that would survive a minor collection, judging by the last; it fades, to be tried again."""
calm_streak: int = 0
stress: int = 0
"""Under `CAML_LLVM_GC_STRESS`, the state of a generator of tiny nursery budgets."""

paused: int = 0
"""Positive while a host builds or reads values, which must then stay where they are."""
overdue: int = 0

marked_at: int = 0
"""`young_total` at the last major collection."""
has_news: int = 0
"""Whether there has been one since the finalisers last looked."""

minor_count: int = 0
major_count: int = 0
young_total: int = 0
promoted_total: int = 0
old_total: int = 0


def initialise() -> None:
    global stress, nursery_budget, old_budget
    setting = libc.getenv(address_of(b"CAML_LLVM_GC_STRESS"))
    stress = int(setting != 0 and load8(setting) > ord("0"))
    nursery_budget = 64 if stress != 0 else SMALLEST_NURSERY
    old_budget = 0 if stress != 0 else SMALLEST_OLD_BUDGET
    state.sample_at = sampler.NEVER
    minor.remembered_next = memory.remembered
    nursery.floor = state.young_start
    nursery.frontier = state.young_start
    nursery.prepared = state.young_start + pages.HUGE_PAGE
    nursery.restart()
    old_space.restart()


@never_inline
def collect(fully: bool) -> None:
    """Collects the nursery, and the old space too if asked or if it is due."""
    global overdue
    overdue = paused
    if paused != 0:
        return
    spill_registers()
    store(fibers.current + stacks.POINTER, stack_pointer())
    _collect(fully)
    spill_registers()


@never_inline
def _collect(fully: bool) -> None:
    global minor_count, young_total, promoted_total, expected
    sampler.hold()
    fibers.touch(fibers.current)
    minor.pin()
    minor_count += 1
    young_total += _young_bytes()
    # An old block in the nursery wastes the space around it until it is found dead.
    old_space.allocated += min(minor.pinned * nursery.SEGMENT, nursery.filled)
    is_major = fully or _is_major_due()
    if is_major:
        _mark()
    minor.copy_survivors()
    samples.follow_young()
    promoted_total += minor.survived
    if stress != 0:
        _poison(nursery.floor, state.young_next)

    if is_major:
        old_space.allocated = 0
        nursery.floor = state.young_start
        expected -= expected >> 3
        _resize_nursery(_marking_cost() if _is_marking_cheaper() else minor.survived)
    else:
        nursery.leave_if_crowded()
        expected = minor.survived
        _resize_nursery(minor.survived)
    nursery.restart()
    sampler.release()


def _is_major_due() -> bool:
    # Finalisers, alarms and weak pointers must get their turn even if nothing ever grows old.
    unobserved = young_total - marked_at
    if state.is_observed != 0 and unobserved > LONGEST_UNOBSERVED + 64 * _marking_cost():
        return True
    is_cramped = nursery.floor - state.young_start > state.young_size >> 1
    return is_cramped or old_space.allocated + expected > old_budget or _is_marking_cheaper()


def _is_marking_cheaper() -> bool:
    """Survivors that far outweigh all live data were saved only by dead old blocks."""
    return expected > 2 * _marking_cost()


def _marking_cost() -> int:
    return major.live + (_spanned() >> 8)


def _spanned() -> int:
    """All that the heap has ever covered, whose bitmaps each major collection goes through."""
    return nursery.frontier - state.young_start + old_space.frontier - memory.young_stop


def _mark() -> None:
    global major_count, old_total, old_budget, marked_at, has_news
    old_total += old_space.allocated
    major.collect()
    minor.forget_dead_fields()
    samples.follow_old()
    major_count += 1
    marked_at = young_total
    has_news = 1
    state.interrupted = 1
    # A small heap is quick to mark, and stays in the cache if that is done often.
    old_budget = min(SMALLEST_OLD_BUDGET + 8 * major.live, USUAL_OLD_BUDGET)
    old_budget = max(old_budget, major.live + (major.live >> 1) + minor.scanned)
    old_budget = max(old_budget, _spanned() >> 2)
    if stress != 0:
        old_budget = 2 * old_space.BUFFER + (old_space.frontier - memory.young_stop >> 2)
        _poison(memory.young_stop, old_space.frontier)


def _young_bytes() -> int:
    return nursery.filled - (state.young_limit - state.young_next)


def _resize_nursery(work: int) -> None:
    """A small nursery stays in the cache; a large one gives blocks time to die."""
    global nursery_budget, calm_streak, stress
    if stress != 0:
        stress = stress * 48271 % 2147483647
        nursery_budget = max(64 + (stress & 0x1F8), minor.scanned >> 2 & -8)
        return
    cost = work + (minor.scanned >> 2)
    calm_streak = calm_streak + 1 if cost < nursery_budget >> 8 else 0
    if cost > nursery_budget >> 5:
        nursery_budget *= 4 if cost > nursery_budget >> 2 else 2
    elif calm_streak == 4:
        nursery_budget >>= 1
        calm_streak = 0
    largest = min(max(USUAL_LARGEST_NURSERY, major.live >> 1), LARGEST_NURSERY)
    # Allocating at least a stack's worth between scans keeps deep recursion linear.
    smallest = max(SMALLEST_NURSERY, min(major.live, 4 * MB), minor.scanned)
    nursery_budget = max(min(nursery_budget, largest), smallest)
    nursery_budget = min(nursery_budget, state.young_size >> 2) & -8


def _poison(start: int, stop: int) -> None:
    """Overwrites free memory, so that a missed root fails at once."""
    while start < stop:
        start = bitmap.find(memory.used, start, stop, -1)
        end = bitmap.find(memory.used, start, stop, 0)
        fill(start, POISON, end - start)
        start = end


def caml_gc_collect(fully: int) -> None:
    collect(fully != 0)


def caml_gc_take_news() -> int:
    global has_news
    had_news = has_news
    has_news = 0
    return had_news


def caml_gc_statistic(which: int) -> int:
    """The counters of `Gc.stat`, by the numbers that `gc.ml` gives them."""
    if which == 0:
        return young_total + _young_bytes() >> 3
    if which == 1:
        return promoted_total >> 3
    if which == 2:
        return minor_count
    if which == 3:
        return major_count
    if which == 4:
        return old_space.frontier - memory.young_stop >> 3
    if which == 5:
        return major.live + old_space.allocated >> 3
    if which == 6:
        return old_total + old_space.allocated >> 3
    return max(nursery_budget - _young_bytes(), 0) >> 3
