"""Fibers: the main one, and one for each running effect handler.

OCaml code holds a *handle*: a block with the address of the fiber's record in it.
"""

from caml_llvm.ir.layout import CONTINUATION_TAG
from caml_llvm.runtime import collector, heap, major, memory, old_space, stacks, state
from caml_llvm.runtime.machine import (
    address_of,
    call,
    inline,
    load,
    slow_path,
    store,
    switch_stack,
    unlikely,
)
from caml_llvm.runtime.values import UNIT

END = 1

main: int = 0
"""Its record lies just above its frames."""
current: int = 0
first_dirty: int = END
first_free: int = END
discarded: int = 0


def initialise() -> None:
    global main, current
    main = memory.stack_stop - stacks.RECORD
    current = main
    stacks.place(main, memory.stack, main)
    store(main + stacks.HANDLE, UNIT)
    state.stack_limit = load(main + stacks.LIMIT)
    stacks.records_stop = memory.records


def prepare(fiber: int, code: int) -> None:
    """Makes the next switch to `fiber` call `code`. One word is left for its argument."""
    store(fiber + stacks.POINTER, load(fiber + stacks.TOP) - 32)
    store(stacks.frames_start(fiber), code)


@inline
def touch(fiber: int) -> None:
    global first_dirty
    if unlikely(load(fiber + stacks.NEXT_DIRTY) == 0):
        store(fiber + stacks.NEXT_DIRTY, first_dirty)
        first_dirty = fiber


def next_dirty() -> int:
    global first_dirty
    fiber = first_dirty
    if fiber == END:
        return 0
    first_dirty = load(fiber + stacks.NEXT_DIRTY)
    store(fiber + stacks.NEXT_DIRTY, 0)
    return fiber


@inline
def of_handle(handle: int) -> int:
    return load(handle) - 1


def _handle(fiber: int) -> int:
    handle = heap.allocate(CONTINUATION_TAG, 8)
    store(handle, fiber + 1)
    return handle


def fiber_create(closure: int) -> int:
    """A fiber that will apply `closure` to the first message. That must never return."""
    global first_free
    if first_free == END and old_space.allocated > collector.old_budget:
        collector.collect(True)
    handle = _handle(0)
    fiber = first_free
    if fiber == END:
        fiber = stacks.new_fiber()
    else:
        first_free = load(fiber + stacks.NEXT_FREE)
    store(handle, fiber + 1)
    store(fiber + stacks.NEXT_FREE, 0)
    prepare(fiber, address_of(_start))
    store(stacks.frames_stop(fiber) - 8, closure)
    touch(fiber)
    return handle


def _start(message: int) -> None:
    call(state.apply, load(load(current + stacks.TOP) - 8), message)


@inline
def fiber_switch(handle: int, message: int) -> int:
    global current
    leaving = current
    touch(leaving)
    current = of_handle(handle)
    store(current + stacks.HANDLE, handle)
    state.stack_limit = load(current + stacks.LIMIT)
    is_set_aside = unlikely(load(current + stacks.SHIFT) != 0)
    target = _detour() if is_set_aside else load(current + stacks.POINTER)
    return switch_stack(message, leaving + stacks.POINTER, target)


@slow_path
def _detour() -> int:
    """A stack on which to put a fiber's frames back, since they may replace those that run."""
    store(memory.work_stop - 32, address_of(_put_back_and_go_on))
    return memory.work_stop - 32


def _put_back_and_go_on(message: int) -> None:
    stacks.put_back(current)
    switch_stack(message, address_of(discarded), load(current + stacks.POINTER))


def _release(fiber: int) -> None:
    global first_free
    store(fiber + stacks.POINTER, load(fiber + stacks.TOP))
    store(fiber + stacks.NEXT_FREE, first_free)
    first_free = fiber


def release_unmarked() -> None:
    """Frees the stacks of continuations that were dropped; counts the others as live."""
    for fiber in range(memory.records, stacks.records_stop, stacks.RECORD):
        major.live += stacks.RECORD if load(fiber + stacks.MARKED) == 0 else stacks.weight(fiber)
        if load(fiber + stacks.MARKED) == 0 and load(fiber + stacks.NEXT_FREE) == 0:
            _release(fiber)
        store(fiber + stacks.MARKED, 0)


def caml_fiber_release(handle: int) -> None:
    _release(of_handle(handle))
    store(handle, UNIT)


def caml_fiber_current() -> int:
    return _handle(current)
