"""The other entry points: setting a module up, collecting on request, and unloading it."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import (
    cpython,
    frames,
    python,
    requests,
    roots,
    session,
    threads,
    to_python,
)
from caml_llvm.runtime import fibers, host, libc, memory, stacks
from caml_llvm.runtime.machine import address_of, load

OLDEST_GENERATION = 2

main_pointer: int = 0


def caml_host_initialise() -> int:
    """Follows `main`, which has stopped at `caml_host_ready`. Gives the code that goes on."""
    global main_pointer
    main_pointer = load(fibers.main + stacks.POINTER)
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


def caml_host_after_collection(reference: int, arguments: int, count: int, names: int) -> int:
    """Python's full collections reach the objects that only dead OCaml values still hold.

    This is in `gc.callbacks`, where a Python function would swallow a Ctrl-C.
    """
    if roots.foreign_next != roots.foreign_start and count == 2 and _ends_full_one(arguments):
        # Those objects may be all that keeps the library loaded.
        library = cpython.PyObject_Vectorcall(reference, 0, 0, 0)
        if library == 0:
            return 0
        if library != python.none and caml_host_is_idle() != 0 and threads.try_to_enter():
            session.collect(True)
            threads.leave(0)
        cpython.Py_DecRef(library)
    return python.shared(python.none)


def _ends_full_one(arguments: int) -> bool:
    phase = load(arguments)
    if cpython.PyUnicode_CompareWithASCIIString(phase, address_of(b"stop")) != 0:
        return False
    generation = cpython.PyDict_GetItemString(load(arguments + 8), address_of(b"generation"))
    return generation != 0 and cpython.PyLong_AsLong(generation) == OLDEST_GENERATION


def caml_host_unload() -> None:
    threads.refusal = abi.DEAD
    roots.release_foreign(True, 0)
    libc.munmap(frames.start, frames.stop - frames.start)
    libc.munmap(roots.foreign_start, roots.foreign_stop - roots.foreign_start)
    stacks.free_all()
    libc.munmap(memory.stack, memory.heap_stop - memory.stack)
