"""Python's objects and exceptions, as native code sees them."""

from caml_llvm.embed.native import cpython
from caml_llvm.runtime.machine import address_of, inline, load

# `embed.library` sets these.
hooks: int = 0
none: int = 0
true: int = 0
ellipsis: int = 0
bool_class: int = 0
bytes_class: int = 0
float_class: int = 0
int_class: int = 0
list_class: int = 0
str_class: int = 0
tuple_class: int = 0
view_class: int = 0
exception_class: int = 0
type_error_class: int = 0
closure_class: int = 0
refinement_class: int = 0
some_class: int = 0
# The offsets of slots.
some_value: int = 0
handle_plan: int = 0
handle_node: int = 0
handle_seen: int = 0
handle_slot: int = 0
handle_del: int = 0

# Room for what the C API gives through pointers.
first_out: int = 0
second_out: int = 0
third_out: int = 0


@inline
def references(thing: int) -> int:
    return load(thing)


@inline
def class_of(thing: int) -> int:
    return load(thing + 8)


@inline
def length(thing: int) -> int:
    """Of a list, a tuple or bytes."""
    return load(thing + 16)


@inline
def list_slot(items: int, index: int) -> int:
    return load(items + 24) + 8 * index


@inline
def is_instance(thing: int, kind: int) -> bool:
    return class_of(thing) == kind or cpython.PyType_IsSubtype(class_of(thing), kind) != 0


@inline
def shared(thing: int) -> int:
    cpython.Py_IncRef(thing)
    return thing


def ask(hook: int, first: int, second: int, number: int) -> int:
    """Calls a method of `Hooks` with two objects, where 0 is None, and a number."""
    first = none if first == 0 else first
    second = none if second == 0 else second
    return cpython.PyObject_CallMethod(hooks, hook, address_of(b"OOn"), first, second, number)


def tell(hook: int, first: int, second: int, number: int) -> bool:
    reply = ask(hook, first, second, number)
    cpython.Py_DecRef(reply)
    return reply != 0


def as_number(reply: int) -> int:
    """Consumes a hook's reply, which is a number."""
    if reply == 0:
        return 0
    number = cpython.PyLong_AsLong(reply)
    cpython.Py_DecRef(reply)
    return number


def take_error() -> int:
    """Clears the exception that is set, and gives it with its traceback."""
    kind = address_of(first_out)
    error = address_of(second_out)
    traceback = address_of(third_out)
    cpython.PyErr_Fetch(kind, error, traceback)
    cpython.PyErr_NormalizeException(kind, error, traceback)
    kind = first_out
    error = second_out
    traceback = third_out
    if traceback != 0:
        cpython.PyException_SetTraceback(error, traceback)
    cpython.Py_DecRef(traceback)
    cpython.Py_DecRef(kind)
    return error


def throw(error: int) -> None:
    """The inverse of `take_error`."""
    cpython.PyErr_Restore(shared(class_of(error)), error, cpython.PyException_GetTraceback(error))
