"""OCaml's calls of Python callables."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import (
    calls,
    cpython,
    frames,
    mutables,
    python,
    requests,
    session,
    threads,
    to_caml,
    to_python,
)
from caml_llvm.runtime.machine import address_of, load, store
from caml_llvm.runtime.values import UNIT


def serve(target: int, arguments: int) -> int:
    """`target` pairs the callable with its node. Gives the result, or an exception to raise."""
    result = 0
    shape = load(load(target + 8) - 1 + abi.CALLBACK)
    if cpython.Py_EnterRecursiveCall(address_of(b" in a call from OCaml")) == 0:
        function = python.shared(load(load(target)))
        result = _call(function, shape, arguments)
        cpython.Py_DecRef(function)
        cpython.Py_LeaveRecursiveCall()
    error = python.take_error() if result == 0 else 0
    session.tidy()

    saved = mutables.pause(UNIT)
    value = 0
    if result != 0:
        place = load(shape + abi.SHAPE_RESULT_PLACE)
        value = to_caml.convert(result, load(shape + abi.SHAPE_RESULT), place)
        error = python.take_error() if value == 0 else 0
        cpython.Py_DecRef(result)
    if error != 0:
        value = _exception(error)
    mutables.forget(mutables.log)
    mutables.resume(saved)
    requests.has_failed = int(error != 0)
    return value


def _call(function: int, shape: int, arguments: int) -> int:
    count = load(shape + abi.SHAPE_COUNT)
    objects = frames.claim(8 * count)
    saved = mutables.pause(UNIT)
    done = 0
    while done < count:
        param = shape + abi.SHAPE_PARAMS + abi.PARAM_SIZE * done
        value = load(arguments + 8 * load(param + abi.PARAM_SOURCE))
        thing = to_python.convert(value, load(param + abi.PARAM_NODE))
        if thing == 0:
            break
        store(objects + 8 * done, thing)
        done += 1
    mutables.resume(saved)
    result = 0
    if done == count:
        names = load(shape + abi.SHAPE_NAMES)
        outer = threads.begin_callback()
        result = cpython.PyObject_Vectorcall(
            function, objects, load(shape + abi.SHAPE_TAKEN), names
        )
        threads.end_callback(outer)
    for slot in range(objects, objects + 8 * done, 8):
        cpython.Py_DecRef(load(slot))
    frames.top = objects
    return result


def _exception(error: int) -> int:
    """Consumes `error`. OCaml's handlers cannot stop the likes of `KeyboardInterrupt`."""
    if cpython.PyErr_GivenExceptionMatches(error, python.exception_class) == 0:
        python.throw(error)
        return session.interrupt()
    value = to_caml.convert(error, calls.exception_node, python.none)
    cpython.Py_DecRef(error)
    return session.interrupt() if value == 0 else value
