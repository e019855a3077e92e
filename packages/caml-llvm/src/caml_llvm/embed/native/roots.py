"""What each side holds of the other: OCaml's values behind handles, and Python's objects."""

from caml_llvm.embed.abi import SEEN_ANYTHING
from caml_llvm.embed.native import cpython, frames, python
from caml_llvm.ir.layout import ARITY_SHIFT, CUSTOM_TAG, FOREIGN_KIND, OLD_BIT, SIZE_SHIFT
from caml_llvm.runtime import arrays, bitmap, fibers, heap, libc, memory
from caml_llvm.runtime.machine import inline, load, store
from caml_llvm.runtime.values import UNIT, header, size_of, tagged

FOREIGN = CUSTOM_TAG | FOREIGN_KIND << ARITY_SHIFT
FOREIGN_HEADER = 8 << SIZE_SHIFT | OLD_BIT | FOREIGN
SMALLEST_TABLE = 512
FEW_FOREIGN = 8 * 16
PATIENCE = 16
"""Nobody knows how large Python's objects are, so one part in this many of the time frees them."""
MONOTONIC_CLOCK = 1

released: int = 0
"""A Python list of the slots whose handles have died. Any thread may add to it at any time."""
release: int = 0
"""Its `append`."""
first_free: int = -1
seen: int = SEEN_ANYTHING
"""What this call has given for type variables, while its arguments or result are converted."""

# Pairs of a foreign block and its object.
foreign_start: int = 0
foreign_next: int = 0
foreign_due: int = 0
foreign_stop: int = 0
release_time: int = 0
"""Before this, no collection is made for their sake."""


def initialise() -> bool:
    global foreign_start, foreign_next, foreign_due, foreign_stop
    size = memory.work_stop - memory.work >> 2
    foreign_start = memory.reserve(size)
    foreign_next = foreign_start
    foreign_due = foreign_start + FEW_FOREIGN
    foreign_stop = foreign_start + size
    return foreign_start != 0


@inline
def _table() -> int:
    """An array, kept alive and in place by the main stack's first word."""
    return load(fibers.main - 8)


@inline
def held_by(handle: int) -> int:
    return held_at(cpython.PyLong_AsLong(load(handle + python.handle_slot)))


@inline
def held_at(slot: int) -> int:
    return load(_table() + 8 * slot)


def hold(value: int) -> int:
    """The slot that now holds `value`, or -1."""
    global first_free
    if first_free < 0 and not _grow():
        return -1
    slot = first_free
    first_free = held_at(slot) >> 1
    arrays.obj_set_field(_table(), tagged(slot), value)
    return slot


def _grow() -> bool:
    old = _table()
    count = 0 if old == 0 else size_of(old) >> 3
    larger = max(2 * count, SMALLEST_TABLE)
    table = arrays.obj_block(UNIT, tagged(larger))
    if table == 0:
        return cpython.PyErr_NoMemory() != 0
    if count != 0:
        arrays.array_blit(old, UNIT, table, UNIT, tagged(count))
    store(fibers.main - 8, table)
    for slot in range(count, larger, 1):
        _free(slot)
    return True


def _free(slot: int) -> None:
    global first_free
    store(_table() + 8 * slot, tagged(first_free))
    first_free = slot


def free_released() -> None:
    for index in range(0, python.length(released), 1):
        slot = load(python.list_slot(released, index))
        _free(cpython.PyLong_AsLong(slot))
        cpython.Py_DecRef(slot)
    store(released + 16, 0)


def foreign(thing: int) -> int:
    """A block that stands for a Python object. Being old, it never moves."""
    global foreign_next
    block = heap.allocate_old(FOREIGN, 8) if foreign_next < foreign_stop else 0
    if block == 0:
        return cpython.PyErr_NoMemory()
    store(block, python.shared(thing))
    store(foreign_next, block)
    store(foreign_next + 8, thing)
    foreign_next += 16
    return block


def now() -> int:
    libc.clock_gettime(MONOTONIC_CLOCK, frames.top)
    return load(frames.top) * 1_000_000_000 + load(frames.top + 8)


def is_release_due() -> bool:
    global foreign_due
    if foreign_next < foreign_due:
        return False
    foreign_due = foreign_next + FEW_FOREIGN
    return now() > release_time


def release_foreign(everything: bool, started: int) -> None:
    """Lets go of the objects that a major collection has just found OCaml to be done with."""
    global foreign_next, foreign_due, release_time
    # Their finalisers may call OCaml, so they die only once the list is in order.
    dead = cpython.PyList_New(0)
    kept = foreign_start
    for entry in range(foreign_start, foreign_next, 16):
        block = load(entry)
        thing = load(entry + 8)
        if everything or not _still_holds(block, thing):
            cpython.PyList_Append(dead, thing)
            cpython.Py_DecRef(thing)
        else:
            store(kept, block)
            store(kept + 8, thing)
            kept += 16
    foreign_next = kept
    foreign_due = kept + FEW_FOREIGN
    release_time = started + PATIENCE * (now() - started)
    cpython.Py_DecRef(dead)


def _still_holds(block: int, thing: int) -> bool:
    """An earlier collection may have freed the block, and its memory may be in use again."""
    is_marked = bitmap.test(memory.starts, block - 8)
    return is_marked and header(block) == FOREIGN_HEADER and load(block) == thing
