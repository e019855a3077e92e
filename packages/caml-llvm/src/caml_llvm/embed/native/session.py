"""Runs code on OCaml's stack, and answers its requests on Python's until it ends.

Calls nest: a callback's own call of OCaml runs further down the stack that is
waiting for the callback. However a call ends, its part of that stack is dropped.
"""

from caml_llvm.embed import abi
from caml_llvm.embed.native import (
    callbacks,
    cpython,
    python,
    requests,
    roots,
    threads,
    to_python,
)
from caml_llvm.runtime import collector, compare, fibers, process, stacks, state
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

POLLS_BETWEEN_SIGNALS = 5
"""Taking the GIL back from a busy thread costs 5 ms."""
LESS = 0
EQUAL = 2
GREATER = 4

interrupted: int = 0
swap_scope: int = 0
"""The export `Effect.swap_scope`, if the program has effects."""

pending: int = 0
"""A Python exception that the call ends in, whatever OCaml's handlers do."""
polls: int = 0

code: int = 0
operand: int = 0


def run(function: int, argument: int, other: int, pinned: int) -> int:
    """Gives the last message, whose value is in `requests.first`. `pinned` stays in place."""
    global code, operand
    fiber = fibers.current
    pointer = load(fiber + stacks.POINTER)
    handle = load(fiber + stacks.HANDLE)
    scope = UNIT if swap_scope == 0 else _swap_scope(UNIT)
    start = pointer - 64 & -16
    store(start, address_of(_start))
    store(start + 16, pinned)
    store(start + 24, handle)
    store(start + 32, scope)
    code = function
    operand = other

    message = switch_stack(argument, address_of(process.host_stack), start)
    while message > abi.EXITED:
        reply = _answer(message)
        target = load(fibers.current + stacks.POINTER)
        message = switch_stack(reply, address_of(process.host_stack), target)

    threads.take_gil()
    if unlikely(message != requests.RETURNED):
        stacks.put_back(fiber)
        state.stack_limit = load(fiber + stacks.LIMIT)
        if message < requests.RETURNED:
            threads.refusal = abi.DEAD
    fibers.current = fiber
    store(fiber + stacks.POINTER, pointer)
    store(fiber + stacks.HANDLE, handle)
    if swap_scope != 0:
        _swap_scope(scope)
    return message


def _start(argument: int) -> None:
    result = call(code, argument, operand)
    requests.send(requests.RETURNED, result, 0)


def _swap_scope(scope: int) -> int:
    collector.paused += 1
    previous = call(swap_scope, scope, 0)
    collector.paused -= 1
    return previous


def _answer(message: int) -> int:
    first = requests.first
    second = requests.second
    if message == requests.CALL_BACK:
        threads.take_gil()
        return callbacks.serve(first, second)
    # OCaml is between two instructions, with values that no collection may move.
    threads.refusal = abi.BUSY
    reply = 0
    if message == requests.POLL or message == requests.BLOCK:
        reply = _poll(message == requests.BLOCK)
    else:
        threads.take_gil()
        if message == requests.ORDER:
            reply = _order(first, second)
        elif message == requests.HASH:
            reply = _hash(first)
        else:
            _write(requests.third, first, second)
    threads.refusal = 0
    return reply


def interrupt() -> int:
    """Makes the exception that is set the call's outcome, and gives OCaml's to raise."""
    global pending
    if pending == 0:
        pending = python.take_error()
    else:
        cpython.PyErr_Clear()
    return interrupted


def _poll(will_block: bool) -> int:
    """Handlers get one tick to clean up. After that every poll raises, so that none can go on."""
    global polls
    threads.keep_ticking()
    if pending != 0:
        state.stack_limit = threads.TICKED
        return interrupted
    polls += 1
    if will_block or threads.parked == 0 or polls % POLLS_BETWEEN_SIGNALS == 0:
        threads.take_gil()
        if cpython.PyErr_CheckSignals() != 0:
            return interrupt()
        threads.drop_gil()
    return 0


def _write(file: int, data: int, size: int) -> None:
    text = cpython.PyBytes_FromStringAndSize(data, size)
    if text == 0 or not python.tell(address_of(b"write"), text, 0, file):
        interrupt()
    cpython.Py_DecRef(text)


def _hash(value: int) -> int:
    """Objects without a hash all collide, which is slow but right."""
    number = cpython.PyObject_Hash(load(value))
    if number == -1 and not _forgive_type_error():
        interrupt()
    # An OCaml int of the same value is mixed in as it is tagged.
    return number << 1 | 1


def _order(left: int, right: int) -> int:
    first = to_python.dynamic(left)
    second = to_python.dynamic(right)
    result = 0
    holds = cpython.PyObject_RichCompareBool(first, second, EQUAL)
    if holds == 0 and (first == python.none or second == python.none):
        # As in OCaml, None comes before every other option.
        result = -1 if first == python.none else 1
        holds = 1
    if holds == 0:
        result = -1
        holds = cpython.PyObject_RichCompareBool(first, second, LESS)
    if holds == 0:
        result = 1
        holds = cpython.PyObject_RichCompareBool(first, second, GREATER)
    if holds == 0 or (holds < 0 and _forgive_type_error()):
        result = compare.UNORDERED
    elif holds < 0:
        state.exception = interrupt()
        result = compare.RAISED
    cpython.Py_DecRef(first)
    cpython.Py_DecRef(second)
    return result


def _forgive_type_error() -> bool:
    if cpython.PyErr_ExceptionMatches(python.type_error_class) == 0:
        return False
    cpython.PyErr_Clear()
    return True


@inline
def tidy() -> None:
    """Does the work that had to wait for a moment when Python holds no bare value."""
    is_due = collector.overdue != 0 or roots.foreign_next >= roots.foreign_due
    if unlikely(is_due or python.length(roots.released) != 0):
        collect(roots.is_release_due())


def collect(fully: bool) -> None:
    if collector.paused != 0 or threads.refusal != 0:
        return
    roots.free_released()
    if fully or collector.overdue != 0:
        started = roots.now()
        if run(address_of(_collect), int(fully), 0, 0) == requests.RETURNED and fully:
            roots.release_foreign(False, started)


def _collect(fully: int, unused: int) -> int:
    collector.collect(fully != 0)
    return UNIT
