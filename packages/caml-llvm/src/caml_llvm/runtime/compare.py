"""Structural comparison of values of unknown type, with OCaml's order."""

from caml_llvm.ir.layout import (
    CLOSURE_TAG,
    CONTINUATION_TAG,
    CUSTOM_TAG,
    FLOAT_ARRAY_TAG,
    FLOAT_TAG,
    FORWARD_TAG,
    LAZY_TAG,
    OBJECT_TAG,
    STRING_TAG,
)
from caml_llvm.runtime import heap, host, memory, state, strings
from caml_llvm.runtime.machine import (
    address_of,
    call,
    inline,
    load,
    load_float,
    never_inline,
    store,
)
from caml_llvm.runtime.values import IMMEDIATE_TAG, any_tag, size_of, tagged, unbox_float

# Results beside -1, 0 and 1.
UNORDERED = 2
RAISED = 3

FRAME = 24
"""The fields still to compare: where they are on each side, and where the left ones end."""


@inline
def _sign(left: int, right: int) -> int:
    return int(left > right) - int(left < right)


@inline
def _float_order(left: float, right: float) -> int:
    """NaN equals itself, and is below every other float."""
    return int(left > right) - int(left < right) + int(left == left) - int(right == right)


@inline
def float_compare(left: float, right: float) -> int:
    return tagged(_float_order(left, right))


@inline
def _floats(left: float, right: float, total: bool) -> int:
    return _float_order(left, right) if total or (left == left and right == right) else UNORDERED


@never_inline
def _refuse(message: int) -> int:
    text = strings.from_c(message)
    error = heap.allocate(0, 16)
    store(error, state.invalid_argument)
    store(error + 8, text)
    state.exception = error
    return RAISED


@inline
def _leaves(tag: int, left: int, right: int, total: bool) -> int:
    """Compares two blocks of one tag that are not taken apart field by field."""
    if tag == STRING_TAG:
        return strings.order(left, right)
    if tag == FLOAT_TAG:
        return _floats(unbox_float(left), unbox_float(right), total)
    if tag == CUSTOM_TAG:
        return _sign(load(left), load(right))
    if tag == OBJECT_TAG:
        return _sign(load(left + 8), load(right + 8))
    if tag == FLOAT_ARRAY_TAG:
        result = _sign(size_of(left), size_of(right))
        for offset in range(0, size_of(left), 8):
            if result != 0:
                break
            result = _floats(load_float(left + offset), load_float(right + offset), total)
        return result
    if tag == CLOSURE_TAG:
        return _refuse(address_of(b"compare: functional value"))
    if tag == CONTINUATION_TAG:
        return _refuse(address_of(b"compare: continuation value"))
    return _refuse(address_of(b"compare: abstract value"))


def order(left: int, right: int, total: bool) -> int:
    """With `total`, as `compare` does: NaN is ordered, and a block equals itself unseen."""
    top = memory.work
    while True:
        result = 0
        if left & right & 1 != 0:
            result = _sign(left, right)
        elif left != right or not total:
            tag = any_tag(left)
            other = any_tag(right)
            if tag == FORWARD_TAG:
                left = load(left)
                continue
            if other == FORWARD_TAG:
                right = load(right)
                continue
            if host.is_foreign(left) or host.is_foreign(right):
                result = call(host.on_order, left, right)
                if total and result == UNORDERED:
                    return _sign(left, right)
            elif tag != other:
                if tag == IMMEDIATE_TAG or other == IMMEDIATE_TAG:
                    return _sign(other, tag)
                return _sign(tag, other)
            elif tag >= CONTINUATION_TAG and tag != LAZY_TAG:
                result = _leaves(tag, left, right, total)
            elif size_of(left) != size_of(right):
                return _sign(size_of(left), size_of(right))
            elif size_of(left) > 0:
                # Cyclic values never end, and a host must be able to interrupt that.
                if host.on_limit != 0 and host.poll() == 0:
                    return RAISED
                if size_of(left) > 8:
                    if top + FRAME > memory.work_stop:
                        state.exception = state.out_of_memory
                        return RAISED
                    store(top, left + 8)
                    store(top + 8, right + 8)
                    store(top + 16, left + size_of(left))
                    top += FRAME
                left = load(left)
                right = load(right)
                continue
        if result != 0 or top == memory.work:
            return result

        left_slot = load(top - FRAME)
        right_slot = load(top - FRAME + 8)
        left = load(left_slot)
        right = load(right_slot)
        if left_slot + 8 == load(top - 8):
            top -= FRAME
        else:
            store(top - FRAME, left_slot + 8)
            store(top - FRAME + 8, right_slot + 8)


@inline
def poly_compare(left: int, right: int) -> int:
    if left & right & 1 != 0:
        return tagged(_sign(left, right))
    result = order(left, right, True)
    return 0 if result == RAISED else tagged(result)


@inline
def _between(left: int, right: int, low: int, high: int) -> int:
    result = _sign(left, right) if left & right & 1 != 0 else order(left, right, False)
    return 0 if result == RAISED else tagged(int(low <= result <= high))


@inline
def poly_eq(left: int, right: int) -> int:
    return _between(left, right, 0, 0)


@inline
def poly_ne(left: int, right: int) -> int:
    same = poly_eq(left, right)
    return 0 if same == 0 else same ^ 2


@inline
def poly_lt(left: int, right: int) -> int:
    return _between(left, right, -1, -1)


@inline
def poly_le(left: int, right: int) -> int:
    return _between(left, right, -1, 0)


@inline
def poly_gt(left: int, right: int) -> int:
    return _between(left, right, 1, 1)


@inline
def poly_ge(left: int, right: int) -> int:
    return _between(left, right, 0, 1)
