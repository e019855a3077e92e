"""Starting and ending a program, and what it asks of the process that it runs in."""

from caml_llvm.runtime import collector, fibers, libc, memory, stacks, state
from caml_llvm.runtime.machine import (
    address_of,
    load,
    load32,
    never_inline,
    switch_stack,
)
from caml_llvm.runtime.values import tagged

OUT_OF_MEMORY = b"Fatal error: out of memory\n"

argument_count: int = 0
arguments: int = 0
host_stack: int = 0


def caml_run(code: int, argc: int, argv: int) -> int:
    """Runs `code` on the main stack until it calls `caml_exit`, and gives the exit status."""
    global argument_count, arguments
    argument_count = argc
    arguments = argv
    if not memory.initialise():
        libc.write(2, address_of(OUT_OF_MEMORY), len(OUT_OF_MEMORY))
        return 2
    collector.initialise()
    fibers.initialise()
    fibers.prepare(fibers.main, code)
    return switch_stack(0, address_of(host_stack), load(fibers.main + stacks.POINTER))


@never_inline
def caml_exit(status: int) -> None:
    switch_stack(status & 255, fibers.current + stacks.POINTER, load(address_of(host_stack)))


@never_inline
def out_of_memory() -> None:
    libc.write(2, address_of(OUT_OF_MEMORY), len(OUT_OF_MEMORY))
    caml_exit(2)


def make_room_to_report() -> None:
    """The exception that ends the program may be `Stack_overflow`."""
    state.stack_limit = load(fibers.current + stacks.LIMIT) - (stacks.SLACK >> 1)


def caml_argc() -> int:
    return argument_count


def caml_argv(index: int) -> int:
    return load(arguments + 8 * index)


def caml_errno() -> int:
    return load32(libc.__errno_location())


def caml_write(file: int, data: int, size: int) -> int:
    return libc.write(file, data, size)


def fresh_id() -> int:
    state.last_id += 1
    return tagged(state.last_id)
