"""What OCaml code calls on its own stack. Each switches to Python's, where `session` answers."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import threads
from caml_llvm.runtime import fibers, libc, process, stacks, state
from caml_llvm.runtime.machine import address_of, load, never_inline, stack_pointer, switch_stack

# Messages below these are the statuses with which the runtime itself gives up.
RETURNED = 256
RAISED = 257
CALL_BACK = 259
POLL = 260
BLOCK = 261
WRITE = 262
ORDER = 263
HASH = 264

INTERRUPTED_CALL = 4

first: int = 0
second: int = 0
third: int = 0
has_failed: int = 0
stack_overflow: int = 0


@never_inline
def send(message: int, one: int, two: int) -> int:
    global first, second
    first = one
    second = two
    host_stack = load(address_of(process.host_stack))
    return switch_stack(message, fibers.current + stacks.POINTER, host_stack)


def caml_host_ready() -> None:
    """The library is initialised. The user's top level follows, once Python resumes it."""
    send(RETURNED, 0, 0)


def resume(pointer: int) -> int:
    """Abandons this stack for a suspended one."""
    return switch_stack(0, address_of(third), pointer)


def caml_host_return(value: int) -> None:
    send(RETURNED, value, 0)


def caml_host_escape(exception: int) -> None:
    send(RAISED, exception, 0)


def caml_host_exit(status: int) -> None:
    send(abi.EXITED, status << 32 >> 32, 0)


def caml_host_call_back(target: int, arguments: int) -> int:
    return send(CALL_BACK, target, arguments)


def caml_host_has_failed() -> int:
    return has_failed


def on_limit(unused: int, also_unused: int) -> int:
    limit = load(fibers.current + stacks.LIMIT)
    is_ticked = state.stack_limit == threads.TICKED
    state.stack_limit = limit
    raised = send(POLL, 0, 0) if is_ticked else 0
    return stack_overflow if raised == 0 and stack_pointer() < limit else raised


def on_order(left: int, right: int) -> int:
    return send(ORDER, left, right)


def on_hash(value: int, unused: int) -> int:
    return send(HASH, value, 0)


def caml_host_block() -> None:
    """Comes before a C function that may take long."""
    send(BLOCK, 0, 0)


def caml_host_read(file: int, data: int, size: int) -> int:
    """Once interrupted, a call sees the end of every file."""
    while send(BLOCK, 0, 0) == 0:
        count = libc.read(file, data, size)
        if count >= 0 or process.caml_errno() != INTERRUPTED_CALL:
            return count
    return 0


def caml_host_write(file: int, data: int, size: int) -> int:
    global third
    third = file << 32 >> 32
    if third == 1 or third == 2:
        send(WRITE, data, size)
        return size
    send(BLOCK, 0, 0)
    return libc.write(file, data, size)


def caml_host_signal(number: int, action: int) -> int:
    """Signals belong to Python."""
    return 0
