"""The module's lock, the GIL, and the timer that makes running code poll.

A call starts with the GIL, which is cheapest, and gives it up at its first poll.
"""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, python
from caml_llvm.runtime import libc, state
from caml_llvm.runtime.machine import address_of, inline, unlikely

TICK_MICROSECONDS = 10_000
IDLE_TICKS = 20
TICKED = -1
"""A limit that every stack is below."""

lock: int = 0
owner: int = 0
depth: int = 0
refusal: int = 0
"""Why even the owner may not call now, or 0."""
parked: int = 0
"""The owner's thread state, while it is without the GIL."""
is_ticking: int = 0
ticker: int = 0


@inline
def enter() -> bool:
    global owner, depth
    thread = cpython.PyThread_get_thread_ident()
    if owner != thread:
        if unlikely(cpython.PyThread_acquire_lock(lock, 0) == 0) and not _wait():
            return False
        owner = thread
    depth += 1
    if unlikely(refusal != 0):
        reason = refusal
        leave()
        return python.tell(address_of(b"fail"), 0, 0, reason)
    if unlikely(is_ticking == 0):
        _start_ticker()
    return True


def try_to_enter() -> bool:
    global owner, depth
    if cpython.PyThread_acquire_lock(lock, 0) == 0:
        return False
    owner = cpython.PyThread_get_thread_ident()
    depth = 1
    return True


def _wait() -> bool:
    while True:
        thread = cpython.PyEval_SaveThread()
        status = cpython.PyThread_acquire_lock_timed(lock, 5 * TICK_MICROSECONDS, 1)
        cpython.PyEval_RestoreThread(thread)
        if status == 1 or cpython.PyErr_CheckSignals() != 0:
            return status == 1


@inline
def leave() -> None:
    global owner, depth
    depth -= 1
    if depth == 0:
        owner = 0
        cpython.PyThread_release_lock(lock)


def drop_gil() -> None:
    global parked
    if parked == 0:
        parked = cpython.PyEval_SaveThread()


@inline
def take_gil() -> None:
    global parked
    if unlikely(parked != 0):
        cpython.PyEval_RestoreThread(parked)
        parked = 0


def _start_ticker() -> None:
    global is_ticking
    is_ticking = 1
    if libc.pthread_create(address_of(ticker), 0, address_of(_tick), 0) == 0:
        libc.pthread_detach(ticker)
    else:
        is_ticking = 0


def _tick(unused: int) -> None:
    global is_ticking
    idle = 0
    while idle < IDLE_TICKS:
        libc.usleep(TICK_MICROSECONDS)
        idle = idle + 1 if depth == 0 else 0
        if idle == 0:
            state.stack_limit = TICKED
    is_ticking = 0
    # A call that has just begun counted on this thread. Its poll will start another.
    libc.usleep(TICK_MICROSECONDS)
    state.stack_limit = TICKED


def keep_ticking() -> None:
    if is_ticking == 0:
        _start_ticker()


def caml_host_forked() -> None:
    """In a child process, the other threads are gone, and so is any call that one was making."""
    global is_ticking, refusal, owner, depth, lock
    is_ticking = 0
    if owner != cpython.PyThread_get_thread_ident():
        if owner != 0:
            refusal = abi.DEAD
        lock = cpython.PyThread_allocate_lock()
        owner = 0
        depth = 0
