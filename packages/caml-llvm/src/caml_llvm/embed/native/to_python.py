"""OCaml's values as Python's objects. The collector must be paused."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, frames, mutables, python, roots
from caml_llvm.ir.layout import FLOAT_TAG, STRING_TAG
from caml_llvm.runtime import arrays, host
from caml_llvm.runtime.machine import address_of, inline, load, store
from caml_llvm.runtime.values import UNIT, any_tag, size_of, tag_of, tagged, unbox_float


def convert(value: int, node: int) -> int:
    base = frames.top
    result = _begin(value, node)
    while result != 0 and frames.top != base:
        if not _advance(frames.top - abi.FRAME_SIZE, base):
            cpython.Py_DecRef(result)
            result = 0
    frames.unwind(base)
    return result


def _begin(value: int, node: int) -> int:
    """A container comes back unfilled, with a frame pushed for its parts."""
    kind = frames.kind_of_node(node)
    if kind == abi.INT:
        return cpython.PyLong_FromLong(value >> 1)
    if kind == abi.FLOAT or kind == abi.STRING or kind == abi.DYNAMIC:
        return dynamic(value)
    if kind == abi.BOOL:
        return cpython.PyBool_FromLong(value >> 1)
    if kind == abi.UNIT:
        return python.shared(python.none)
    if kind == abi.CHAR:
        return cpython.PyUnicode_FromOrdinal(value >> 1 & 255)
    if kind == abi.BYTES:
        return cpython.PyBytes_FromStringAndSize(value, size_of(value))
    if kind == abi.BOXED:
        return cpython.PyLong_FromLong(load(value))
    if kind == abi.OPTION:
        return _option(value, node)
    if kind == abi.LIST:
        return _list(value, node)
    if kind == abi.ARRAY:
        return _block(value, node, 0, size_of(value) >> 3)
    if kind == abi.DATA:
        return _data(value, node)
    return 0 if kind == abi.UNPLANNED else _handle(value, node)


def dynamic(value: int) -> int:
    """Goes by what the value looks like. That serves an exception of unknown type, too."""
    if value & 1 != 0:
        return cpython.PyLong_FromLong(value >> 1)
    if any_tag(value) == FLOAT_TAG:
        return cpython.PyFloat_FromDouble(unbox_float(value))
    if tag_of(value) == STRING_TAG:
        return cpython.PyUnicode_DecodeUTF8(value, size_of(value), address_of(b"surrogateescape"))
    return python.shared(load(value) if host.is_foreign(value) else python.ellipsis)


def _option(value: int, node: int) -> int:
    if value == UNIT:
        return python.shared(python.none)
    content = _begin(load(value), load(node + abi.ITEM))
    if content == 0 or (content != python.none and python.class_of(content) != python.some_class):
        return content
    return _holding(python.some_class, python.some_value, content)


def _holding(its_class: int, offset: int, content: int) -> int:
    """A new instance, which takes over the reference to its one field."""
    result = 0 if content == 0 else cpython.PyType_GenericAlloc(its_class, 0)
    if result == 0:
        cpython.Py_DecRef(content)
    else:
        store(result + offset, content)
    return result


def _handle(value: int, node: int) -> int:
    slot = roots.hold(value)
    if slot < 0:
        return 0
    number = cpython.PyLong_FromLong(slot)
    handle = _holding(load(node + abi.CLASS), python.handle_slot, number)
    if handle == 0:
        return 0
    store(handle + python.handle_del, cpython.PyMethod_New(roots.release, number))
    identity = load(node + abi.IDENTITY)
    seen = (roots.seen | load(node + abi.LEAST_SEEN)) & load(node + abi.MOST_SEEN)
    store(handle + python.handle_seen, cpython.PyLong_FromLong(seen))
    store(handle + python.handle_plan, python.shared(load(identity + abi.PLAN)))
    store(handle + python.handle_node, python.shared(load(identity + abi.NUMBER)))
    if load(node + abi.KIND) == abi.HANDLE:
        return handle
    wrapped = python.ask(address_of(b"wrap"), load(identity + abi.PLAN), handle, value)
    cpython.Py_DecRef(handle)
    return wrapped


def _list(value: int, node: int) -> int:
    count = 0
    cell = value
    landmark = 0
    while cell != UNIT:
        if cell == landmark:
            return int(frames.refuse_cycle(node))
        count += 1
        if count & count - 1 == 0:
            landmark = cell
        cell = load(cell + 8)
    result = cpython.PyList_New(count)
    if result != 0 and count != 0:
        store(frames.push(node, python.shared(result), count, value, 0) + abi.FRAME_ENTRY, value)
    return result


def _case_of(value: int, node: int) -> int:
    cases = load(node + abi.CASES)
    count = load(node + abi.CASE_COUNT)
    constants = load(node + abi.CONSTANT_COUNT)
    if count == 1:
        return load(cases)
    key = value
    if value & 1 == 0:
        cases += 8 * constants
        if load(load(cases) + abi.CASE_LAYOUT) == abi.BLOCK:
            return load(cases + 8 * tag_of(value))
        key = load(value)
    elif 0 <= value >> 1 < constants and _key(cases + 8 * (value >> 1)) == key:
        return load(cases + 8 * (value >> 1))
    while _key(cases) != key:
        cases += 8
    return load(cases)


@inline
def _key(slot: int) -> int:
    return load(load(slot) + abi.CASE_TAG)


def _data(value: int, node: int) -> int:
    case = _case_of(value, node)
    if load(case + abi.CASE_LAYOUT) == abi.CONSTANT:
        return python.shared(load(case + abi.CASE_INSTANCE))
    if load(case + abi.CASE_LAYOUT) != abi.UNBOXED:
        return _block(value, node, case, load(case + abi.CASE_SIZE))
    if cpython.Py_EnterRecursiveCall(address_of(b"")) != 0:
        return 0
    field = frames.field(case, 0)
    content = _begin(value, load(field + abi.FIELD_NODE))
    cpython.Py_LeaveRecursiveCall()
    return _holding(load(case + abi.CASE_CLASS), load(field + abi.FIELD_OFFSET), content)


def _block(block: int, node: int, case: int, count: int) -> int:
    """An array, if there is no `case`."""
    is_mutable = count != 0 and (case == 0 or load(case + abi.CASE_IS_MUTABLE) != 0)
    result = mutables.object_for(block) if is_mutable else 0
    if result != 0:
        return python.shared(result)
    if case == 0:
        result = cpython.PyList_New(count)
    elif load(case + abi.CASE_CLASS) == python.tuple_class:
        result = cpython.PyTuple_New(count)
    else:
        result = cpython.PyType_GenericAlloc(load(case + abi.CASE_CLASS), 0)
    if result != 0 and count != 0:
        frames.push(node, python.shared(result), count, block, case)
        if is_mutable:
            mutables.note(block, result)
    return result


def _advance(frame: int, base: int) -> bool:
    """Converts the parts of a frame, until one pushes another or none is left."""
    node = load(frame + abi.FRAME_NODE)
    target = load(frame + abi.FRAME_OBJECT)
    case = load(frame + abi.FRAME_CASE)
    block = load(frame + abi.FRAME_BLOCK)
    cell = load(frame + abi.FRAME_ENTRY)
    index = load(frame + abi.FRAME_INDEX)
    if index == 0 and not frames.is_acyclic(base, abi.FRAME_BLOCK):
        return False
    while index < load(frame + abi.FRAME_COUNT):
        if not frames.may_go_on():
            return False
        if case != 0:
            field = frames.field(case, index)
            value = arrays.obj_field(block, tagged(frames.position(case, index)))
            part = _begin(value, load(field + abi.FIELD_NODE))
            store(target + load(field + abi.FIELD_OFFSET), part)
        else:
            value = arrays.any_array_get(block, tagged(index)) if cell == 0 else load(cell)
            cell = 0 if cell == 0 else load(cell + 8)
            part = _begin(value, load(node + abi.ITEM))
            store(python.list_slot(target, index), part)
        if part == 0:
            return False
        index += 1
        if frames.top != frame + abi.FRAME_SIZE:
            store(frame + abi.FRAME_INDEX, index)
            store(frame + abi.FRAME_ENTRY, cell)
            return True
    frames.pop()
    return True
