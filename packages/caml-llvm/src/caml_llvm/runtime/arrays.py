"""Arrays, and `Obj`'s view of any block as one."""

from caml_llvm.ir.layout import (
    ABSTRACT_TAG,
    FLOAT_ARRAY_TAG,
    FLOAT_TAG,
    OLD_BIT,
)
from caml_llvm.runtime import collector, heap, state
from caml_llvm.runtime.machine import (
    bits_of,
    inline,
    keep_alive,
    load,
    load_element,
    load_float,
    move,
    store,
    store_element,
    store_float,
    store_header,
)
from caml_llvm.runtime.values import (
    UNIT,
    any_tag,
    footprint,
    header,
    is_block,
    size_of,
    tag_of,
    unbox_float,
)

FILLED_BY_WORDS = 256
LONGEST_COPY = 16 << 10


@inline
def _bytes(count: int) -> int:
    """The bytes in a tagged number of words."""
    return 4 * count - 4


@inline
def any_array_get(array: int, index: int) -> int:
    if tag_of(array) == FLOAT_ARRAY_TAG:
        return heap.box_float(load_float(array + _bytes(index)))
    return load_element(array + _bytes(index))


@inline
def value_array_set(array: int, index: int, value: int) -> int:
    heap.barrier(array, array + _bytes(index), value)
    store_element(array + _bytes(index), value)
    return UNIT


@inline
def any_array_set(array: int, index: int, value: int) -> int:
    if tag_of(array) == FLOAT_ARRAY_TAG:
        store_float(array + _bytes(index), unbox_float(value))
        return UNIT
    return value_array_set(array, index, value)


def _filled(tag: int, size: int, word: int) -> int:
    if size == 0:
        return state.empty_array
    block = heap.allocate(tag, size)
    if block != 0:
        done = min(size, FILLED_BY_WORDS)
        for slot in range(block, block + done, 8):
            store(slot, word)
        # The C library copies with the widest instructions that this processor has.
        while done < size:
            step = min(min(done, size - done), LONGEST_COPY)
            move(block + done, block, step)
            done += step
    return block


def array_make(length: int, value: int) -> int:
    if any_tag(value) == FLOAT_TAG:
        return _filled(FLOAT_ARRAY_TAG, _bytes(length), bits_of(unbox_float(value)))
    if heap.is_young(value) and heap.is_born_old(0, _bytes(length)):
        # Ageing the value is cheaper than remembering every element.
        collector.collect(False)
    return _filled(0, _bytes(length), value)


def float_array_create(length: int) -> int:
    return state.empty_array if length == UNIT else heap.allocate(FLOAT_ARRAY_TAG, _bytes(length))


@inline
def _written(block: int, start: int, size: int) -> None:
    if heap.is_old(block) and tag_of(block) < ABSTRACT_TAG:
        heap.remember_range(start, start + size)


def array_sub(array: int, start: int, length: int) -> int:
    size = _bytes(length)
    if size == 0:
        return state.empty_array
    copy = heap.allocate(tag_of(array), size)
    if copy != 0:
        move(copy, array + _bytes(start), size)
        _written(copy, copy, size)
    keep_alive(array)
    return copy


def array_append(left: int, right: int) -> int:
    size = size_of(left) + size_of(right)
    if size == 0:
        return state.empty_array
    joined = heap.allocate(tag_of(left) | tag_of(right), size)
    if joined != 0:
        move(joined, left, size_of(left))
        move(joined + size_of(left), right, size_of(right))
        _written(joined, joined, size)
    return joined


def array_blit(source: int, start: int, target: int, offset: int, length: int) -> int:
    move(target + _bytes(offset), source + _bytes(start), _bytes(length))
    _written(target, target + _bytes(offset), _bytes(length))
    return UNIT


def array_of_block(block: int) -> int:
    if size_of(block) == 0 or any_tag(load(block)) != FLOAT_TAG:
        return block
    array = heap.allocate(FLOAT_ARRAY_TAG, size_of(block))
    if array != 0:
        for offset in range(0, size_of(block), 8):
            store_float(array + offset, unbox_float(load(block + offset)))
    return array


@inline
def obj_field(block: int, index: int) -> int:
    if tag_of(block) == FLOAT_ARRAY_TAG:
        return any_array_get(block, index)
    return load(block + _bytes(index))


@inline
def obj_set_field(block: int, index: int, value: int) -> int:
    if tag_of(block) == FLOAT_ARRAY_TAG:
        return any_array_set(block, index, value)
    heap.barrier(block, block + _bytes(index), value)
    store(block + _bytes(index), value)
    return UNIT


def obj_block(tag: int, length: int) -> int:
    return _filled(tag >> 1, _bytes(length), UNIT if tag >> 1 < ABSTRACT_TAG else 0)


def obj_dup(value: int) -> int:
    if not is_block(value) or size_of(value) == 0:
        return value
    copy = heap.allocate(header(value) & OLD_BIT - 1, size_of(value))
    if copy != 0:
        size = footprint(header(value)) - 8
        move(copy, value, size)
        _written(copy, copy, size)
    return copy


@inline
def set_tag(block: int, tag: int) -> int:
    store_header(block - 8, header(block) & -256 | tag >> 1)
    return UNIT
