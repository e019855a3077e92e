"""`Hashtbl.hash`, with OCaml's values: 32-bit MurmurHash3 over a breadth-first walk."""

from caml_llvm.ir.layout import (
    ABSTRACT_TAG,
    CLOSURE_TAG,
    CONTINUATION_TAG,
    CUSTOM_TAG,
    FLOAT_ARRAY_TAG,
    FLOAT_TAG,
    FORWARD_TAG,
    INT64_KIND,
    NATIVEINT_KIND,
    OBJECT_TAG,
    STRING_TAG,
)
from caml_llvm.runtime import host, memory
from caml_llvm.runtime.machine import (
    bits_of,
    call,
    inline,
    load,
    load32,
    load_float,
    rotate_left32,
    store,
)
from caml_llvm.runtime.values import IMMEDIATE_TAG, any_tag, kind_of, size_of, tagged, unbox_float

LOW = 0xFFFFFFFF
LONGEST_QUEUE = 256
CANONICAL_NAN = 0x7FF0000000000001
LONGEST_FORWARDING = 1000


@inline
def hash_word(state: int, word: int) -> int:
    word = rotate_left32(word * 0xCC9E2D51, 15) * 0x1B873593
    return rotate_left32(state ^ word, 13) * 5 + 0xE6546B64 & LOW


@inline
def hash_int(state: int, word: int) -> int:
    return hash_word(state, word >> 32 ^ word >> 63 ^ word)


@inline
def hash_float(state: int, number: float) -> int:
    bits = CANONICAL_NAN if number != number else 0 if number == 0.0 else bits_of(number)
    return hash_word(hash_word(state, bits), bits >> 32)


@inline
def hash_bytes(state: int, text: int) -> int:
    for offset in range(0, size_of(text), 4):
        state = hash_word(state, load32(text + offset))
    return (state ^ size_of(text)) & LOW


@inline
def hash_finish(state: int) -> int:
    state &= LOW
    state = (state ^ state >> 16) * 0x85EBCA6B & LOW
    state = (state ^ state >> 13) * 0xC2B2AE35 & LOW
    return tagged((state ^ state >> 16) & 0x3FFFFFFF)


@inline
def _hash_boxed_integer(state: int, block: int) -> int:
    word = load(block)
    if kind_of(block) == NATIVEINT_KIND:
        return hash_int(state, word)
    return hash_word(state, word ^ word >> 32 if kind_of(block) == INT64_KIND else word)


def poly_hash(meaningful: int, total: int, seed: int, value: int) -> int:
    wanted = meaningful >> 1
    state = seed >> 1
    reading = memory.work
    writing = reading + 8
    stop = reading + 8 * (total >> 1 if 0 <= total >> 1 <= LONGEST_QUEUE else LONGEST_QUEUE)
    store(reading, value)
    while reading < writing and wanted > 0:
        value = load(reading)
        reading += 8
        tag = any_tag(value)
        hops = 0
        while tag == FORWARD_TAG and hops < LONGEST_FORWARDING:
            value = load(value)
            tag = any_tag(value)
            hops += 1

        wanted -= 1
        if tag == IMMEDIATE_TAG:
            state = hash_int(state, value)
        elif tag == STRING_TAG:
            state = hash_bytes(state, value)
        elif tag == FLOAT_TAG:
            state = hash_float(state, unbox_float(value))
        elif host.is_foreign(value):
            state = hash_int(state, call(host.on_hash, value, 0))
        elif tag == CUSTOM_TAG:
            state = _hash_boxed_integer(state, value)
        elif tag == OBJECT_TAG:
            state = hash_int(state, load(value + 8) >> 1)
        elif tag == CLOSURE_TAG:
            state = hash_int(state, load(value))
        elif tag == FLOAT_ARRAY_TAG:
            size = min(size_of(value), 8 * wanted + 8)
            for slot in range(value, value + size, 8):
                state = hash_float(state, load_float(slot))
            wanted -= (size >> 3) - 1
        else:
            wanted += 1
            if tag != ABSTRACT_TAG and tag != CONTINUATION_TAG and tag != FORWARD_TAG:
                state = hash_word(state, size_of(value) << 7 | tag)
                for slot in range(value, value + min(size_of(value), stop - writing), 8):
                    store(writing, load(slot))
                    writing += 8
    return hash_finish(state)
