"""The module's lock, the GIL, and the timer that makes running code poll.

A call starts with the GIL, which is cheapest, and gives it up at its first poll.

A callback that waits for other threads lends them the module, one call at a time. Such a
call nests in the callback, as the callback's own would, so it has to end first.
"""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, python
from caml_llvm.runtime import libc, state
from caml_llvm.runtime.machine import address_of, inline, unlikely

TICK_MICROSECONDS = 10_000
IDLE_TICKS = 20
SHORTEST_WAIT = 100
"""In microseconds. Waits double from here, up to a tick."""
REFUSED = -1
TICKED = -1
"""A limit that every stack is below."""

lock: int = 0
owner: int = 0
depth: int = 0
callback_depth: int = 0
"""The depth of the innermost call that is in a callback."""
refusal: int = 0
"""Why even the owner may not call now, or 0."""
parked: int = 0
"""The owner's thread state, while it is without the GIL."""
is_ticking: int = 0
ticker: int = 0


@inline
def enter() -> int:
    """Gives the previous owner, for `leave`; or `REFUSED`, with an exception set."""
    global owner, depth
    thread = cpython.PyThread_get_thread_ident()
    previous = owner
    if owner != thread:
        previous = _wait() if unlikely(cpython.PyThread_acquire_lock(lock, 0) == 0) else 0
        if unlikely(previous == REFUSED):
            return REFUSED
        owner = thread
    depth += 1
    if unlikely(refusal != 0):
        reason = refusal
        leave(previous)
        python.tell(address_of(b"fail"), 0, 0, reason)
        return REFUSED
    if unlikely(is_ticking == 0):
        _start_ticker()
    return previous


def try_to_enter() -> bool:
    global owner, depth
    if cpython.PyThread_acquire_lock(lock, 0) == 0:
        return False
    owner = cpython.PyThread_get_thread_ident()
    depth = 1
    return True


def _wait() -> int:
    """Gives 0 once this thread has the lock, or else the thread that lends it."""
    thread = cpython.PyThread_get_thread_ident()
    patience = SHORTEST_WAIT
    while owner != thread:
        lender = owner
        if _is_in_callback():
            is_waiting = python.as_number(python.ask(address_of(b"is_waiting"), 0, 0, lender))
            if cpython.PyErr_Occurred() != 0:
                return REFUSED
            # The hook may have let other threads run.
            if is_waiting != 0 and owner == lender and _is_in_callback():
                return lender
        saved = cpython.PyEval_SaveThread()
        status = cpython.PyThread_acquire_lock_timed(lock, patience, 1)
        cpython.PyEval_RestoreThread(saved)
        if status == 1:
            return 0
        if cpython.PyErr_CheckSignals() != 0:
            return REFUSED
        patience = min(2 * patience, TICK_MICROSECONDS)
    return thread


def _is_in_callback() -> bool:
    return depth != 0 and callback_depth == depth


@inline
def leave(previous: int) -> None:
    global owner, depth
    depth -= 1
    owner = previous
    if depth == 0:
        cpython.PyThread_release_lock(lock)


@inline
def begin_callback() -> int:
    """Gives what `end_callback` needs."""
    global callback_depth
    outer = callback_depth
    callback_depth = depth
    return outer


@inline
def end_callback(outer: int) -> None:
    """Waits for any call that has borrowed the module."""
    global callback_depth
    patience = SHORTEST_WAIT
    while unlikely(owner != cpython.PyThread_get_thread_ident()):
        saved = cpython.PyEval_SaveThread()
        libc.usleep(patience)
        cpython.PyEval_RestoreThread(saved)
        patience = min(2 * patience, TICK_MICROSECONDS)
    callback_depth = outer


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
    global is_ticking, refusal, owner, depth, callback_depth, lock
    is_ticking = 0
    if owner != cpython.PyThread_get_thread_ident():
        if owner != 0:
            refusal = abi.DEAD
        lock = cpython.PyThread_allocate_lock()
        owner = 0
        depth = 0
        callback_depth = 0
