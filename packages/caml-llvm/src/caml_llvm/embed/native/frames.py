"""The stack on which conversions walk a value, so that its depth costs no C stack."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, python
from caml_llvm.runtime import memory, state
from caml_llvm.runtime.machine import address_of, inline, leading_zeros, load, store, unlikely

SHALLOW = 64
"""Cycles are looked for below this depth."""
NURSERY_MARGIN = 8 << 20
STEPS_BETWEEN_CHECKS = 1 << 14

start: int = 0
top: int = 0
stop: int = 0
steps: int = 0


def initialise() -> bool:
    global start, top, stop
    size = memory.work_stop - memory.work >> 1
    start = memory.reserve(size)
    top = start
    stop = start + size
    return start != 0


@inline
def claim(size: int) -> int:
    """Scratch memory, to be given back by setting `top` to it."""
    global top
    at = top
    top += size
    return at


@inline
def push(node: int, thing: int, count: int, block: int, case: int) -> int:
    """The frame takes over a reference to `thing`."""
    frame = claim(abi.FRAME_SIZE)
    store(frame + abi.FRAME_NODE, node)
    store(frame + abi.FRAME_OBJECT, thing)
    store(frame + abi.FRAME_INDEX, 0)
    store(frame + abi.FRAME_COUNT, count)
    store(frame + abi.FRAME_BLOCK, block)
    store(frame + abi.FRAME_CASE, case)
    store(frame + abi.FRAME_ENTRY, 0)
    return frame


@inline
def pop() -> None:
    global top
    top -= abi.FRAME_SIZE
    cpython.Py_DecRef(load(top + abi.FRAME_OBJECT))


@inline
def unwind(base: int) -> None:
    while top != base:
        pop()


@inline
def may_go_on() -> bool:
    global steps
    steps += 1
    return _is_healthy() if unlikely(steps & STEPS_BETWEEN_CHECKS - 1 == 0) else True


def _is_healthy() -> bool:
    """Nothing is collected during a conversion, so it must leave the nursery some room."""
    has_room = stop - top > abi.FRAME_SIZE * 2 * STEPS_BETWEEN_CHECKS
    if not has_room or memory.young_stop - state.young_next < NURSERY_MARGIN:
        return cpython.PyErr_NoMemory() != 0
    return cpython.PyErr_CheckSignals() == 0


@inline
def is_acyclic(base: int, part: int) -> bool:
    """Compares `part` of the newest frame with one ancestor's, as in Brent's method."""
    if top - base <= SHALLOW * abi.FRAME_SIZE:
        return True
    depth = (top - base) // abi.FRAME_SIZE - 1
    ancestor = base + (1 << 63 - leading_zeros(depth - 1)) * abi.FRAME_SIZE
    newest = top - abi.FRAME_SIZE
    if load(ancestor + part) != load(newest + part) or load(ancestor) != load(newest):
        return True
    return refuse_cycle(load(newest + abi.FRAME_NODE))


def refuse_cycle(node: int) -> bool:
    return python.tell(address_of(b"cycle"), load(node + abi.PLAN), 0, 0)


@inline
def kind_of_node(node: int) -> int:
    """A type is planned when a value first needs it: a nested datatype has endlessly many."""
    if unlikely(load(node + abi.KIND) == abi.UNPLANNED):
        python.tell(address_of(b"plan"), load(node + abi.PLAN), 0, 0)
    return load(node + abi.KIND)


@inline
def field(case: int, index: int) -> int:
    return case + abi.CASE_FIELDS + abi.FIELD_SIZE * index


@inline
def position(case: int, index: int) -> int:
    """Where a case's block holds that field."""
    return index + int(load(case + abi.CASE_LAYOUT) == abi.PREFIXED)
