"""What running code asks of the collector: new blocks, and the write barrier."""

from caml_llvm.ir.layout import (
    ABSTRACT_TAG,
    FLOAT_BIAS,
    FLOAT_ROTATION,
    FLOAT_TAG,
    MAX_YOUNG_BYTES,
    OLD_BIT,
    SIZE_SHIFT,
)
from caml_llvm.runtime import (
    bitmap,
    collector,
    memory,
    minor,
    nursery,
    old_space,
    process,
    sampler,
    state,
)
from caml_llvm.runtime.machine import (
    bits_of,
    inline,
    load,
    never_inline,
    rotate_left,
    slow_path,
    store,
    store_float,
    store_header,
    unlikely,
)
from caml_llvm.runtime.values import footprint, header, is_block

REMEMBERED_BUDGET = 8 << 20


@inline
def bump(size: int) -> int:
    """Room for `size` bytes in the nursery, which must be filled before anything else allocates."""
    at = state.young_next
    if unlikely(at + size > state.young_limit):
        at = refill(size)
    state.young_next = at + size
    return at


@slow_path
def refill(size: int) -> int:
    budget = collector.nursery_budget
    sampler.hold()
    if nursery.filled >= budget or not nursery.open_segment(size, min(budget, nursery.SEGMENT)):
        # Only a major collection can free a nursery that is full of old blocks.
        collector.collect(nursery.filled < budget)
        if not nursery.open_segment(size, min(budget, nursery.SEGMENT)):
            process.out_of_memory()
    sampler.release()
    return state.young_next


def is_born_old(tag: int, size: int) -> bool:
    """Even when dead, an old table keeps its young entries alive. So one stays young if it can."""
    # A profile expects large blocks to be born old, as OCaml's are.
    is_table = tag & 255 < ABSTRACT_TAG and sampler.has_started == 0
    return size > (
        max(collector.nursery_budget >> 4, nursery.SEGMENT) if is_table else MAX_YOUNG_BYTES
    )


@inline
def allocate(tag: int, size: int) -> int:
    """An unfilled block of at least one byte; or 0, with `Out_of_memory` raised."""
    head = size << SIZE_SHIFT | tag
    if unlikely(size > MAX_YOUNG_BYTES) and is_born_old(tag, size):
        return allocate_old(tag, size)
    at = bump(footprint(head))
    store_header(at, head)
    return at + 8


@never_inline
def make_small(head: int, first: int, second: int, third: int, fourth: int) -> int:
    """A block of one to four fields, for code whose size matters more than its speed."""
    size = footprint(head)
    at = bump(size)
    store_header(at, head)
    store(at + 8, first)
    if size > 16:
        store(at + 16, second)
    if size > 24:
        store(at + 24, third)
    if size > 32:
        store(at + 32, fourth)
    return at + 8


@never_inline
def allocate_old(tag: int, size: int) -> int:
    at = 0
    head = size << SIZE_SHIFT | OLD_BIT | tag
    if size < memory.heap_stop - memory.young_stop:
        if old_space.allocated + size > collector.old_budget:
            collector.collect(True)
        at = old_space.allocate(footprint(head))
    if at == 0:
        state.exception = state.out_of_memory
        return 0
    bitmap.add(memory.starts, at)
    store_header(at, head)
    sampler.consider_old(at)
    return at + 8


def allocate_literal(tag: int, size: int) -> int:
    """For a block too large for the nursery that the program spells out."""
    block = allocate_old(tag, size)
    if block == 0:
        process.out_of_memory()
    return block


@inline
def box_float(number: float) -> int:
    word = rotate_left(bits_of(number) + FLOAT_BIAS, FLOAT_ROTATION)
    return _box_extreme_float(number) if unlikely(word & 3 != 2) else word


@slow_path
def _box_extreme_float(number: float) -> int:
    block = allocate(FLOAT_TAG, 8)
    store_float(block, number)
    return block


@inline
def is_old(block: int) -> bool:
    return header(block) & OLD_BIT != 0


@inline
def is_young(value: int) -> bool:
    return memory.in_nursery(value) and is_block(value) and not is_old(value)


@inline
def barrier(block: int, slot: int, value: int) -> None:
    """Must come just before `value` is stored at `slot`, in `block`."""
    if is_old(block) and memory.in_nursery(value) and slot != state.last_remembered:
        remember(slot, value)


@slow_path
def remember(slot: int, value: int) -> None:
    # A slot that holds a young block is on the list already.
    if is_young(load(slot)):
        state.last_remembered = slot
    elif is_young(value):
        state.last_remembered = slot
        minor.note(slot)
        limit_remembered()


@inline
def limit_remembered() -> None:
    if unlikely(minor.remembered_next - memory.remembered > REMEMBERED_BUDGET):
        _collect_young()


@slow_path
def _collect_young() -> None:
    """On its own, so that `remember` need not save every register."""
    collector.collect(False)


def remember_range(start: int, stop: int) -> None:
    """The barrier for many slots of an old block, after they have been written."""
    for slot in range(start, stop, 8):
        if is_young(load(slot)):
            minor.note(slot)
    limit_remembered()
