"""Python's calls of OCaml functions."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import (
    cpython,
    mutables,
    python,
    requests,
    roots,
    session,
    threads,
    to_caml,
    to_python,
    write_back,
)
from caml_llvm.runtime import arrays, fibers, libc, memory, stacks
from caml_llvm.runtime.machine import address_of, call, inline, load, unlikely
from caml_llvm.runtime.values import UNIT, size_of, tagged

DISCARD_PAGES = 4

exception_node: int = 0
# Exports.
apply: int = 0
flush: int = 0
flush_finally: int = 0


def caml_host_call(handle: int, arguments: int, count: int, names: int) -> int:
    """The C function of every builtin. `handle` has the function's node, and any closure."""
    previous_owner = threads.enter()
    if previous_owner == threads.REFUSED:
        return 0
    node = cpython.PyLong_AsLong(load(handle + python.handle_node))
    shape = load(node + abi.LAST_SHAPE)
    if unlikely(count != load(node + abi.LAST_COUNT) or names != load(node + abi.LAST_NAMES)):
        shape = python.as_number(python.ask(address_of(b"bind"), handle, names, count))
    result = 0
    while shape != 0:
        saved = mutables.pause(UNIT)
        roots.seen = 0 if load(node + abi.CODE) != 0 else abi.SEEN_ANYTHING
        values = _values(handle, node, shape, arguments)
        seen = roots.seen
        roots.seen = abi.SEEN_ANYTHING
        log = mutables.log
        if values == 0:
            mutables.forget(log)
        mutables.resume(saved)
        if values != 0:
            result = _run(node, shape, values, log, seen)
            break
        shape = _refined(handle, shape)
    error = python.take_error() if result == 0 else 0
    session.tidy()
    threads.leave(previous_owner)
    if error != 0:
        python.throw(error)
    return result


def _refined(handle: int, shape: int) -> int:
    """A handle of a known type makes a polymorphic function start again, at that type."""
    if cpython.PyErr_ExceptionMatches(python.refinement_class) == 0:
        return 0
    refinement = python.take_error()
    refined = python.as_number(python.ask(address_of(b"refine"), handle, refinement, shape))
    cpython.Py_DecRef(refinement)
    return refined


@inline
def _values(handle: int, node: int, shape: int, arguments: int) -> int:
    """A block of the closure, if there is one, and the arguments."""
    count = load(shape + abi.SHAPE_COUNT)
    values = arrays.obj_block(UNIT, tagged(count + 1))
    if load(node + abi.CODE) == 0:
        arrays.value_array_set(values, UNIT, roots.held_by(handle))
    for index in range(0, count, 1):
        param = shape + abi.SHAPE_PARAMS + abi.PARAM_SIZE * index
        position = load(param + abi.PARAM_SOURCE)
        if position >= 0:
            source = load(arguments + 8 * position)
            place = load(param + abi.PARAM_PLACE)
            value = to_caml.convert(source, load(param + abi.PARAM_NODE), place)
            if value == 0:
                return 0
            arrays.value_array_set(values, tagged(index + 1), value)
    return values


def _apply_all(values: int, node: int) -> int:
    """Runs on OCaml's stack. Arguments that the export does not take go to its result."""
    result = load(values)
    if load(node + abi.CODE) != 0:
        result = call(load(node + abi.CODE), values, 0)
    for slot in range(8 + 8 * load(node + abi.ARITY), size_of(values), 8):
        result = call(apply, result, load(values + slot))
    return result


@inline
def _run(node: int, shape: int, values: int, log: int, seen: int) -> int:
    outer = session.pending
    session.pending = 0
    message = session.run(address_of(_apply_all), values, node, log)
    value = requests.first
    pending = session.pending
    session.pending = 0
    if unlikely(message < requests.RETURNED):
        session.pending = outer
        return int(python.tell(address_of(b"fail"), 0, 0, abi.DEAD))

    saved = mutables.pause(log)
    session.run(flush_finally if threads.depth == 1 else flush, UNIT, 0, 0)
    if unlikely(pending != 0):
        cpython.Py_DecRef(session.pending)
    else:
        pending = session.pending
    session.pending = outer
    result = 0
    if log == UNIT or write_back.copy_changes():
        if message == requests.RETURNED and pending == 0:
            roots.seen = seen
            result = to_python.convert(value, load(shape + abi.SHAPE_RESULT))
            roots.seen = abi.SEEN_ANYTHING
        elif pending == 0:
            _fail(message, value)
    if unlikely(pending != 0):
        python.throw(pending)
    mutables.forget(log)
    mutables.resume(saved)
    return result


def _fail(message: int, value: int) -> None:
    if message == abi.EXITED:
        python.tell(address_of(b"exited"), 0, 0, value)
        return
    if value == requests.stack_overflow and fibers.current == fibers.main:
        unused = load(fibers.main + stacks.POINTER) - memory.HUGE_PAGE - memory.stack
        libc.madvise(memory.stack, max(unused, 0) & -4096, DISCARD_PAGES)
    error = to_python.convert(value, exception_node)
    if error != 0:
        python.throw(error)
