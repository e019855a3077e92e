"""Python's objects as OCaml's values. The collector must be paused.

Only objects of exactly the expected class are taken apart here. `Hooks.coerce`
replaces any other by one that is, or says what is wrong with it.
"""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, frames, mutables, python, roots
from caml_llvm.ir.layout import ARITY_SHIFT, CUSTOM_TAG, FLOAT_ARRAY_TAG, FLOAT_TAG, INT32_KIND
from caml_llvm.runtime import arrays, heap, strings
from caml_llvm.runtime.machine import (
    address_of,
    call,
    inline,
    load,
    load32,
    load_float,
    move,
    store,
    unlikely,
)
from caml_llvm.runtime.values import UNIT, any_tag, tagged

MISFIT = 4
"""No value looks like this."""

# Of a `Py_buffer`.
VIEW_DATA = 0
VIEW_LENGTH = 16
VIEW_IS_READ_ONLY = 32


def convert(source: int, node: int, place: int) -> int:
    """`place` is what an error calls the whole of `source`."""
    first = frames.push(0, place, 0, 0, 0)
    base = frames.top
    result = _begin(source, node)
    while result != 0 and frames.top != base:
        if not _advance(frames.top - abi.FRAME_SIZE, base):
            result = 0
    frames.unwind(base)
    frames.top = first
    return result


@inline
def _begin(source: int, node: int) -> int:
    """A container comes back unfilled, with a frame pushed for its parts."""
    if load(node + abi.KIND) == abi.INT and python.class_of(source) == python.int_class:
        result = _small_int(source)
        if result != MISFIT:
            return result
    return _begin_any(source, node)


def _begin_any(source: int, node: int) -> int:
    kind = frames.kind_of_node(node)
    if kind == abi.UNPLANNED:
        return 0
    result = _exact(source, source, node, kind)
    return _coerced(source, node, kind) if unlikely(result == MISFIT) else result


def _coerced(original: int, node: int, kind: int) -> int:
    python.shared(original)
    result = 0
    source = python.ask(address_of(b"coerce"), load(node + abi.PLAN), original, frames.top)
    if source != 0:
        if kind >= abi.HANDLE and python.class_of(source) == python.int_class:
            result = roots.held_at(cpython.PyLong_AsLong(source))
            roots.seen |= _seen_by(original) if kind == abi.HANDLE else abi.SEEN_ANYTHING
        else:
            result = _exact(source, original, node, kind)
        cpython.Py_DecRef(source)
    if result == MISFIT:
        result = int(python.tell(address_of(b"changed"), 0, 0, frames.top))
    cpython.Py_DecRef(original)
    return result


def _seen_by(handle: int) -> int:
    return cpython.PyLong_AsLong(load(handle + python.handle_seen))


@inline
def _allocated(block: int) -> int:
    return cpython.PyErr_NoMemory() if unlikely(block == 0) else block


def _exact(source: int, original: int, node: int, kind: int) -> int:
    its_class = python.class_of(source)
    if kind == abi.INT and its_class == python.int_class:
        return _small_int(source)
    if kind == abi.FLOAT and its_class == python.float_class:
        return heap.box_float(load_float(source + 16))
    if kind == abi.STRING and its_class == python.str_class:
        return _string(source)
    if kind == abi.STRING and source != original:
        return _copied(cpython.PyBytes_AsString(source), python.length(source))
    if kind == abi.BOOL and its_class == python.bool_class:
        return tagged(int(source == python.true))
    if kind == abi.UNIT and source == python.none:
        return UNIT
    if kind == abi.CHAR and its_class == python.str_class:
        return _char(source)
    if kind == abi.BYTES and its_class == python.bytes_class:
        return _copied(cpython.PyBytes_AsString(source), python.length(source))
    if kind == abi.BOXED and its_class == python.int_class:
        return _boxed(source, load(node + abi.BOX))
    if kind == abi.DYNAMIC:
        return _dynamic(source)
    if kind == abi.OPTION:
        return _option(source, node)
    if kind == abi.LIST and its_class == python.list_class:
        return _list(source, node)
    if kind == abi.ARRAY and its_class == python.list_class:
        return _block(source, original, node, 0, 0, python.length(source))
    if (kind == abi.ARRAY or kind == abi.BYTES) and source != original:
        return _buffer(source, original, node)
    if kind == abi.DATA:
        return _data(source, node)
    if kind == abi.HANDLE and its_class == load(node + abi.CLASS):
        return _held(source, node)
    if kind == abi.FUNCTION:
        is_closure = python.is_instance(source, python.closure_class)
        return _held(source, node) if is_closure else _callback(source, node)
    return MISFIT


def _held(handle: int, node: int) -> int:
    roots.seen |= _seen_by(handle)
    its_node = cpython.PyLong_AsLong(load(handle + python.handle_node))
    return roots.held_by(handle) if its_node == load(node + abi.IDENTITY) else MISFIT


@inline
def _word(source: int) -> int:
    """Sets `python.first_out` if the number is too large."""
    python.first_out = 0
    return cpython.PyLong_AsLongAndOverflow(source, address_of(python.first_out))


@inline
def _small_int(source: int) -> int:
    number = _word(source)
    return (
        MISFIT if unlikely(python.first_out != 0 or number << 1 >> 1 != number) else tagged(number)
    )


def _boxed(source: int, kind: int) -> int:
    number = _word(source)
    if python.first_out != 0 or (kind == INT32_KIND and number << 32 >> 32 != number):
        return MISFIT
    block = heap.allocate(CUSTOM_TAG | kind << ARITY_SHIFT, 8)
    store(block, number)
    return block


def _char(source: int) -> int:
    if cpython.PyUnicode_GetLength(source) != 1:
        return MISFIT
    code = cpython.PyUnicode_ReadChar(source, 0)
    return tagged(code) if code < 256 else MISFIT


def _copied(data: int, size: int) -> int:
    block = _allocated(strings.bytes_create(tagged(size)))
    if block != 0:
        move(block, data, size)
    return block


def _string(source: int) -> int:
    data = cpython.PyUnicode_AsUTF8AndSize(source, address_of(python.first_out))
    if data == 0:
        cpython.PyErr_Clear()
        return MISFIT
    return _copied(data, python.first_out)


def _dynamic(source: int) -> int:
    """A float stays Python's, or an array that began with one would take all else for floats."""
    result = MISFIT
    if python.class_of(source) == python.int_class:
        result = _small_int(source)
    elif python.class_of(source) == python.str_class:
        result = _string(source)
    if result == MISFIT:
        roots.seen = abi.SEEN_ANYTHING
        return roots.foreign(source)
    roots.seen |= abi.SEEN_INT if result & 1 != 0 else abi.SEEN_STRING
    return result


def _option(source: int, node: int) -> int:
    if source == python.none:
        return UNIT
    if python.class_of(source) == python.some_class:
        source = load(source + python.some_value)
    content = _begin(source, load(node + abi.ITEM))
    if content == 0:
        return 0
    block = heap.allocate(0, 8)
    store(block, content)
    return block


def _callback(source: int, node: int) -> int:
    if cpython.PyCallable_Check(source) == 0:
        return MISFIT
    roots.seen = abi.SEEN_ANYTHING
    callable_ = roots.foreign(source)
    return 0 if callable_ == 0 else call(load(node + abi.WRAPPER), callable_, node + 1)


@inline
def _cell() -> int:
    cell = heap.allocate(0, 16)
    store(cell, UNIT)
    store(cell + 8, UNIT)
    return cell


def _list(source: int, node: int) -> int:
    if python.length(source) == 0:
        return UNIT
    cell = _cell()
    frames.push(node, python.shared(source), python.length(source), cell, 0)
    return cell


def _buffer(source: int, original: int, node: int) -> int:
    """`source` is a contiguous memoryview: of doubles for an array, and else of bytes."""
    block = mutables.block_for(original, node)
    if block != 0:
        return block
    view = frames.top
    if cpython.PyObject_GetBuffer(source, view, 0) != 0:
        return 0
    size = load(view + VIEW_LENGTH)
    is_writable = load32(view + VIEW_IS_READ_ONLY) == 0
    if load(node + abi.KIND) == abi.BYTES:
        block = strings.bytes_create(tagged(size))
    else:
        block = arrays.float_array_create(tagged(size >> 3))
    if block != 0:
        move(block, load(view + VIEW_DATA), size)
    cpython.PyBuffer_Release(view)
    if _allocated(block) == 0 or not is_writable or size == 0:
        return block
    return block if mutables.seal(mutables.add(original, source, node, 0, block, True)) else 0


def _case_of(source: int, node: int) -> int:
    first = load(node + abi.CASES)
    stop = first + 8 * load(node + abi.CASE_COUNT)
    for slot in range(first, stop, 8):
        if load(load(slot) + abi.CASE_CLASS) == python.class_of(source):
            return load(slot)
    for slot in range(first, stop, 8):
        if python.is_instance(source, load(load(slot) + abi.CASE_CLASS)):
            return load(slot)
    return 0


def _data(source: int, node: int) -> int:
    case = _case_of(source, node)
    if case == 0:
        return MISFIT
    layout = load(case + abi.CASE_LAYOUT)
    count = load(case + abi.CASE_SIZE)
    if layout == abi.CONSTANT:
        return load(case + abi.CASE_TAG)
    if load(case + abi.CASE_CLASS) == python.tuple_class and python.length(source) != count:
        return MISFIT
    if layout == abi.BLOCK:
        return _block(source, source, node, case, load(case + abi.CASE_TAG), count)
    if layout == abi.PREFIXED:
        block = _block(source, source, node, case, 0, count)
        store(block, load(case + abi.CASE_TAG))
        return block
    content = load(source + load(frames.field(case, 0) + abi.FIELD_OFFSET))
    if content == 0:
        return MISFIT
    if cpython.Py_EnterRecursiveCall(address_of(b"")) != 0:
        return 0
    result = _begin(content, load(frames.field(case, 0) + abi.FIELD_NODE))
    cpython.Py_LeaveRecursiveCall()
    return result


def _block(source: int, original: int, node: int, case: int, tag: int, count: int) -> int:
    """An array, if there is no `case`."""
    is_mutable = count != 0 and (case == 0 or load(case + abi.CASE_IS_MUTABLE) != 0)
    # An argument may be given twice on one reference, but a part of one cannot.
    is_argument = load(frames.top - abi.FRAME_SIZE + abi.FRAME_NODE) == 0
    may_recur = is_argument or python.references(original) != 1
    if is_mutable and may_recur:
        block = mutables.block_for(original, node)
        if block != 0:
            return block
    size = count if case == 0 else frames.position(case, count)
    block = _allocated(arrays.obj_block(tagged(tag), tagged(size)))
    if block != 0 and count != 0:
        frame = frames.push(node, python.shared(source), count, block, case)
        if is_mutable:
            entry = mutables.add(original, source, node, case, block, may_recur)
            store(frame + abi.FRAME_ENTRY, entry)
    return block


def _advance(frame: int, base: int) -> bool:
    """Converts the parts of a frame, until one pushes another or none is left."""
    node = load(frame + abi.FRAME_NODE)
    source = load(frame + abi.FRAME_OBJECT)
    case = load(frame + abi.FRAME_CASE)
    block = load(frame + abi.FRAME_BLOCK)
    index = load(frame + abi.FRAME_INDEX)
    count = load(frame + abi.FRAME_COUNT)
    is_list = load(node + abi.KIND) == abi.LIST
    if index == 0 and not frames.is_acyclic(base, abi.FRAME_OBJECT):
        return False
    while index < count:
        store(frame + abi.FRAME_INDEX, index + 1)
        if not frames.may_go_on():
            return False
        part = 0
        part_node = load(node + abi.ITEM)
        if case != 0:
            part = load(source + load(frames.field(case, index) + abi.FIELD_OFFSET))
            part_node = load(frames.field(case, index) + abi.FIELD_NODE)
        elif index < python.length(source):
            part = load(python.list_slot(source, index))
        if unlikely(part == 0):
            return python.tell(address_of(b"changed"), 0, 0, frames.top)
        value = _begin(part, part_node)
        if value == 0:
            return False
        if case != 0:
            arrays.obj_set_field(block, tagged(frames.position(case, index)), value)
        elif is_list:
            store(block, value)
            if index + 1 < count:
                store(block + 8, _cell())
                block = load(block + 8)
        else:
            if index == 0 and any_tag(value) == FLOAT_TAG:
                arrays.set_tag(block, tagged(FLOAT_ARRAY_TAG))
            arrays.any_array_set(block, tagged(index), value)
        index += 1
        if frames.top != frame + abi.FRAME_SIZE:
            store(frame + abi.FRAME_BLOCK, block)
            return True
    entry = load(frame + abi.FRAME_ENTRY)
    frames.pop()
    return entry == 0 or mutables.seal(entry)
