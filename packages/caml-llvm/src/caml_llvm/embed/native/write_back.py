"""After a call, copies what OCaml changed in its arguments to the objects that they came from."""

from caml_llvm.embed import abi
from caml_llvm.embed.native import cpython, frames, mutables, python, to_caml, to_python
from caml_llvm.ir.layout import STRING_TAG
from caml_llvm.runtime import arrays, libc
from caml_llvm.runtime.machine import address_of, load, load8, move, store
from caml_llvm.runtime.values import UNIT, size_of, tag_of, tagged

WRITABLE = 1


def copy_changes() -> bool:
    entry = mutables.log
    while entry != UNIT:
        block = load(entry + mutables.BLOCK)
        is_changed = libc.memcmp(block, load(entry + mutables.SNAPSHOT), size_of(block)) != 0
        if is_changed and not _copy(entry, block):
            return False
        entry = load(entry + mutables.NEXT)
    return True


def _copy(entry: int, block: int) -> bool:
    source = mutables.address(entry, mutables.SOURCE)
    original = mutables.address(entry, mutables.ORIGINAL)
    snapshot = load(entry + mutables.SNAPSHOT)
    # Views may overlap, so what was just copied to another must not be overwritten.
    if source != original and not python.tell(address_of(b"reread"), original, source, 0):
        return False
    if python.class_of(source) == python.view_class:
        view = frames.top
        if cpython.PyObject_GetBuffer(source, view, WRITABLE) != 0:
            return False
        _copy_differences(load(view + to_caml.VIEW_DATA), block, snapshot)
        cpython.PyBuffer_Release(view)
    else:
        for index in range(0, size_of(block) >> 3, 1):
            is_changed = load(block + 8 * index) != load(snapshot + 8 * index)
            if is_changed and not _copy_part(entry, block, source, index):
                return False
    return source == original or python.tell(address_of(b"write_back"), original, source, 0)


def _copy_differences(target: int, block: int, snapshot: int) -> None:
    if tag_of(block) == STRING_TAG:
        for offset in range(0, size_of(block), 1):
            if load8(block + offset) != load8(snapshot + offset):
                move(target + offset, block + offset, 1)
    else:
        for offset in range(0, size_of(block), 8):
            if load(block + offset) != load(snapshot + offset):
                move(target + offset, block + offset, 8)


def _copy_part(entry: int, block: int, target: int, index: int) -> bool:
    case = mutables.address(entry, mutables.CASE)
    value = arrays.obj_field(block, tagged(index))
    if case == 0:
        part = to_python.convert(value, load(mutables.address(entry, mutables.NODE) + abi.ITEM))
        return part != 0 and cpython.PyList_SetItem(target, index, part) == 0
    field = frames.field(case, index)
    part = to_python.convert(value, load(field + abi.FIELD_NODE))
    if part == 0:
        return False
    if python.class_of(target) != load(case + abi.CASE_CLASS):
        status = cpython.PyObject_SetAttr(target, load(field + abi.FIELD_NAME), part)
        cpython.Py_DecRef(part)
        return status == 0
    slot = target + load(field + abi.FIELD_OFFSET)
    previous = load(slot)
    store(slot, part)
    cpython.Py_DecRef(previous)
    return True
