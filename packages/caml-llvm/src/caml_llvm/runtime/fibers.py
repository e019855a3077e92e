"""Stacks: the main one, and one for each running effect handler.

A fiber is the address of a record at the top of its stack. OCaml code holds a
*handle*: a block with that address in it. A stack cannot move, since nobody
knows which of its words are pointers, so each is a large, lazily filled mapping.
"""

from caml_llvm.ir.layout import CONTINUATION_TAG
from caml_llvm.runtime import collector, heap, libc, major, memory, old_space, pages, process, state
from caml_llvm.runtime.machine import (
    address_of,
    call,
    inline,
    load,
    store,
    switch_stack,
    unlikely,
)
from caml_llvm.runtime.values import UNIT

POINTER = 0
LIMIT = 8
HANDLE = 16
"""Valid only while the fiber runs."""
NEXT_DIRTY = 24
"""0 if the fiber has not run since the last minor collection."""
NEXT = 32
NEXT_FREE = 40
"""0 while the fiber is in use."""
MARKED = 48
RECORD = 64
END = 1

SLACK = 256 << 10
"""Room below the limit for the collector, for C, and for calls that don't recurse."""
SMALLEST_STACK = 2 * SLACK
FOOTPRINT = 8 << 10
"""About what an idle stack takes, page tables included."""

main: int = 0
current: int = 0
first: int = 0
first_dirty: int = END
first_free: int = END
count: int = 0


def _format(start: int, stop: int) -> int:
    fiber = stop - RECORD
    store(fiber + LIMIT, start + SLACK)
    store(fiber + HANDLE, UNIT)
    return fiber


def initialise() -> None:
    global main, current
    main = _format(memory.stack, memory.stack_stop)
    current = main
    state.stack_limit = load(main + LIMIT)


def prepare(fiber: int, code: int) -> None:
    """Makes the next switch to `fiber` call `code`. One word is left for its argument."""
    store(fiber + POINTER, fiber - 32)
    store(fiber - 32, code)


@inline
def touch(fiber: int) -> None:
    global first_dirty
    if unlikely(load(fiber + NEXT_DIRTY) == 0):
        store(fiber + NEXT_DIRTY, first_dirty)
        first_dirty = fiber


def next_dirty() -> int:
    global first_dirty
    fiber = first_dirty
    if fiber == END:
        return 0
    first_dirty = load(fiber + NEXT_DIRTY)
    store(fiber + NEXT_DIRTY, 0)
    return fiber


@inline
def of_handle(handle: int) -> int:
    return load(handle) - 1


def _handle(fiber: int) -> int:
    handle = heap.allocate(CONTINUATION_TAG, 8)
    store(handle, fiber + 1)
    return handle


def _map_stack() -> int:
    """The more stacks there are, the smaller the next, so that millions fit the address space."""
    global count, first
    count += 1
    size = max(min(memory.stack_stop - memory.stack, (256 << 30) // count) & -4096, SMALLEST_STACK)
    if memory.heap_stop - memory.stack < memory.LARGEST_RESERVATION >> 1:
        size = max(size >> 4 >> min(count >> 2, 20) & -4096, SMALLEST_STACK)
    # An odd number of pages, or neighbouring stacks would compete for one set of the TLB.
    size |= 4096
    start = memory.reserve(size)
    if start == 0:
        process.out_of_memory()
    libc.madvise(start, size, pages.AVOID_HUGE_PAGES)
    # Staggered, the tops of the stacks don't compete for the same lines of the cache.
    fiber = _format(start, start + size - (count & 7) * 320)
    store(fiber + NEXT, first)
    first = fiber
    old_space.allocated += FOOTPRINT
    return fiber


def fiber_create(closure: int) -> int:
    """A fiber that will apply `closure` to the first message. That must never return."""
    global first_free
    if first_free == END and old_space.allocated > collector.old_budget:
        collector.collect(True)
    handle = _handle(0)
    fiber = first_free
    if fiber == END:
        fiber = _map_stack()
    else:
        first_free = load(fiber + NEXT_FREE)
    store(handle, fiber + 1)
    store(fiber + NEXT_FREE, 0)
    prepare(fiber, address_of(_start))
    store(fiber - 8, closure)
    touch(fiber)
    return handle


def _start(message: int) -> None:
    call(state.apply, load(current - 8), message)


@inline
def fiber_switch(handle: int, message: int) -> int:
    global current
    leaving = current
    touch(leaving)
    current = of_handle(handle)
    store(current + HANDLE, handle)
    state.stack_limit = load(current + LIMIT)
    return switch_stack(message, leaving + POINTER, load(current + POINTER))


def _release(fiber: int) -> None:
    global first_free
    store(fiber + POINTER, fiber)
    store(fiber + NEXT_FREE, first_free)
    first_free = fiber


def release_unmarked() -> None:
    """Frees the stacks of continuations that were dropped; counts the others as live."""
    fiber = first
    while fiber != 0:
        if load(fiber + MARKED) != 0:
            major.live += FOOTPRINT
        elif load(fiber + NEXT_FREE) == 0:
            _release(fiber)
        store(fiber + MARKED, 0)
        fiber = load(fiber + NEXT)


def caml_fiber_release(handle: int) -> None:
    _release(of_handle(handle))
    store(handle, UNIT)


def caml_fiber_current() -> int:
    return _handle(current)
