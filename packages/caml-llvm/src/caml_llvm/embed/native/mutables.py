"""The arrays, bytes and mutable records that cross in one call.

Each is converted only once, so what is one object on one side is one on the other.
Those that came from Python are logged, for `write_back` to find what OCaml changed.
"""

from caml_llvm.embed.native import cpython, frames, python
from caml_llvm.runtime import arrays, collector, heap
from caml_llvm.runtime.machine import inline, load, store
from caml_llvm.runtime.values import UNIT

# An entry of the log is an OCaml block, in which addresses pass for immediates.
NEXT = 0
BLOCK = 8
SNAPSHOT = 16
NODE = 24
CASE = 32
ORIGINAL = 40
SOURCE = 48
"""The list or memoryview that stood in for the original, or else that itself."""
ENTRY = 56

log: int = UNIT
known: int = 0
"""A dict from addresses: of Python's objects to entries, and of blocks to Python's objects."""
is_seeded: int = 0


@inline
def pause(entries: int) -> int:
    """Starts a conversion, and gives what `resume` needs. Neither collector runs until then.

    Conversions nest, because a hook may call OCaml.
    """
    global log, known, is_seeded
    saved = frames.claim(32)
    store(saved, log)
    store(saved + 8, known)
    store(saved + 16, is_seeded)
    store(saved + 24, cpython.PyGC_Disable())
    collector.paused += 1
    log = entries
    known = 0
    is_seeded = 0
    return saved


@inline
def resume(saved: int) -> None:
    global log, known, is_seeded
    if known != 0:
        cpython.Py_DecRef(known)
    collector.paused -= 1
    log = load(saved)
    known = load(saved + 8)
    is_seeded = load(saved + 16)
    if load(saved + 24) != 0:
        cpython.PyGC_Enable()
    frames.top = saved


@inline
def address(entry: int, part: int) -> int:
    return load(entry + part) - 1


def _find(key: int) -> int:
    if known == 0:
        return 0
    number = cpython.PyLong_FromLong(key)
    found = cpython.PyDict_GetItem(known, number)
    cpython.Py_DecRef(number)
    return found


def note(key: int, thing: int) -> None:
    global known
    if known == 0:
        known = cpython.PyDict_New()
    number = cpython.PyLong_FromLong(key)
    cpython.PyDict_SetItem(known, number, thing)
    cpython.Py_DecRef(number)


def block_for(original: int, node: int) -> int:
    found = _find(original)
    if found == 0:
        return 0
    entry = cpython.PyLong_AsLong(found)
    return load(entry + BLOCK) if address(entry, NODE) == node else 0


def object_for(block: int) -> int:
    """A borrowed reference, or 0."""
    global is_seeded
    if is_seeded == 0:
        is_seeded = 1
        entry = log
        while entry != UNIT:
            if load(entry + ORIGINAL) == load(entry + SOURCE):
                note(load(entry + BLOCK), address(entry, ORIGINAL))
            entry = load(entry + NEXT)
    return _find(block)


def add(original: int, source: int, node: int, case: int, block: int, may_recur: bool) -> int:
    global log
    entry = heap.allocate(0, ENTRY)
    store(entry + NEXT, log)
    store(entry + BLOCK, block)
    store(entry + SNAPSHOT, UNIT)
    store(entry + NODE, node + 1)
    store(entry + CASE, case + 1)
    store(entry + ORIGINAL, python.shared(original) + 1)
    store(entry + SOURCE, python.shared(source) + 1)
    log = entry
    if may_recur:
        number = cpython.PyLong_FromLong(entry)
        note(original, number)
        cpython.Py_DecRef(number)
    return entry


def seal(entry: int) -> bool:
    """Remembers the contents of a block that is complete."""
    snapshot = arrays.obj_dup(load(entry + BLOCK))
    if snapshot == 0:
        return cpython.PyErr_NoMemory() != 0
    store(entry + SNAPSHOT, snapshot)
    return True


@inline
def forget(entry: int) -> None:
    while entry != UNIT:
        cpython.Py_DecRef(address(entry, ORIGINAL))
        cpython.Py_DecRef(address(entry, SOURCE))
        entry = load(entry + NEXT)
