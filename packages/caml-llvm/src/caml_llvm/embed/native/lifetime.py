"""The other entry points: setting a module up, collecting on request, and unloading it."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, frames, requests, roots, session, threads, to_python
from caml_llvm.runtime import fibers, host, libc, memory
from caml_llvm.runtime.machine import address_of, load

main_pointer: int = 0


def caml_host_initialise() -> int:
    """Follows `main`, which has stopped at `caml_host_ready`. Gives the code that goes on."""
    global main_pointer
    main_pointer = load(fibers.main + fibers.POINTER)
    host.on_limit = address_of(requests.on_limit)
    host.on_order = address_of(requests.on_order)
    host.on_hash = address_of(requests.on_hash)
    threads.lock = cpython.PyThread_allocate_lock()
    is_ready = threads.lock != 0 and frames.initialise() and roots.initialise()
    return address_of(_resume_main) if is_ready else 0


def _resume_main(unused: int, also_unused: int) -> int:
    return requests.resume(main_pointer)


def caml_host_read_value(value: int, node: int) -> int:
    """For a hook, during a conversion."""
    return to_python.convert(value, node)


def caml_host_value_at(slot: int) -> int:
    return roots.held_at(slot)


def caml_host_is_idle() -> int:
    return int(threads.depth == 0 and threads.refusal == 0)


def caml_host_collect() -> None:
    """Lets go of the Python objects that OCaml no longer reaches, unless it is running."""
    if roots.foreign_next == roots.foreign_start or caml_host_is_idle() == 0:
        return
    if threads.try_to_enter():
        session.collect(True)
        threads.leave()


def caml_host_unload() -> None:
    threads.refusal = abi.DEAD
    roots.release_foreign(True, 0)
    libc.munmap(frames.start, frames.stop - frames.start)
    libc.munmap(roots.foreign_start, roots.foreign_stop - roots.foreign_start)
    fiber = fibers.first
    while fiber != 0:
        start = load(fiber + fibers.LIMIT) - fibers.SLACK
        size = fiber + fibers.RECORD - start
        fiber = load(fiber + fibers.NEXT)
        libc.munmap(start, size)
    libc.munmap(memory.stack, memory.heap_stop - memory.stack)
