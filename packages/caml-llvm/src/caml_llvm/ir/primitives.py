"""The primitive operations, with their types and effects."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

from caml_llvm.ir.nodes import Type


class Effect(IntEnum):
    PURE = 0
    """May be dropped, shared or delayed; but not moved above a test that guards it."""
    ALLOCATES = 1
    """Gives a new mutable block: may be dropped or delayed, but not shared."""
    READS = 2
    """May be dropped, but not moved across a write."""
    RAISES = 3
    """May read and raise, but writes nothing."""
    WRITES = 4
    """May do anything."""


class Primitive(NamedTuple):
    params: tuple[Type, ...]
    result: Type
    effect: Effect


_LETTERS = {"v": Type.VALUE, "i": Type.INT, "f": Type.FLOAT, "w": Type.WORD}
_LETTERS |= {"F": Type.BOXED_FLOAT, "l": Type.BOXED_INT32}
_LETTERS |= {"L": Type.BOXED_INT64, "n": Type.BOXED_NATIVEINT}

PRIMITIVES: dict[str, Primitive] = {}


def _declare(signature: str, names: str, effect: Effect = Effect.PURE) -> None:
    params, result = signature.split(">")
    for name in names.split():
        PRIMITIVES[name] = Primitive(tuple([_LETTERS[p] for p in params]), _LETTERS[result], effect)


# Divisors are known not to be zero. Shift counts are taken modulo 64.
_declare("ii>i", "int_add int_sub int_mul int_div int_mod int_and int_or int_xor")
_declare("ii>i", "int_lsl int_lsr int_asr int_lt int_le int_gt int_ge int_compare")
_declare("ii>i", "int_below")  # Unsigned `<`.
_declare("i>i", "not")
_declare("ivv>v", "choose")  # `if`, without a branch: for tests that no processor can predict.
_declare("vv>i", "eq ne")  # Physical equality, which serves immediates too.

_declare("ff>f", "float_add float_sub float_mul float_div float_copysign")
_declare("f>f", "float_neg float_abs float_sqrt float_floor float_ceil float_trunc")
_declare("ff>i", "float_eq float_ne float_lt float_le float_gt float_ge float_compare")
_declare("i>f", "float_of_int")
_declare("f>i", "int_of_float")

_declare("ww>w", "word_add word_sub word_mul word_div word_mod word_and word_or word_xor")
_declare("ww>w", "word_udiv word_umod")
_declare("wi>w", "word_lsl word_lsr word_asr word_rotl32")
_declare("ww>i", "word_eq word_ne word_lt word_le word_gt word_ge word_compare")
_declare("w>w", "word_sext32 word_zext32 word_bswap")
_declare("w>i", "int_of_word word_clz word_ctz word_popcount")
_declare("i>w", "word_of_int")
_declare("f>w", "word_of_float bits_of_float bits32_of_float")
_declare("w>f", "float_of_word float_of_bits float_of_bits32")

_declare("f>F", "box_float")
_declare("w>l", "box_int32")
_declare("w>L", "box_int64")
_declare("w>n", "box_nativeint")
_declare("v>f", "unbox_float")
_declare("v>w", "unbox_word")

_declare("v>i", "is_int is_float is_block")
_declare("v>i", "is_readable")  # As `is_block`, but may say yes wherever reading does no harm.
_declare("v>i", "tag")  # Of a variant's block.
_declare("v>i", "current_tag", Effect.READS)  # Of a block whose tag may change.
_declare("v>i", "obj_tag", Effect.READS)  # Of any value; 1000 for an immediate.
_declare("vi>i", "set_tag", Effect.WRITES)
_declare("vi>v", "obj_field", Effect.READS)  # May alias any field or element.
_declare("viv>i", "obj_set_field", Effect.WRITES)
_declare("ii>v", "obj_block", Effect.ALLOCATES)  # Tag and size; the fields hold 0.
_declare("v>v", "obj_dup", Effect.READS)
_declare("v>v", "opaque", Effect.WRITES)
_declare("v>i", "prefetch", Effect.WRITES)
_declare(">i", "wipe_stale", Effect.WRITES)  # Dead words that the collector would take for roots.
_declare(">i", "wipe_frame", Effect.WRITES)  # Also those in this frame, which slows its function.
_declare(">i", "fresh_id", Effect.WRITES)  # For objects and local exceptions.

# No access checks its index: `check_bound(index, length)` does, and raises `Invalid_argument`.
_declare("ii>i", "check_bound", Effect.RAISES)

# An array of floats holds them raw. `any_*` find out at run time which sort an array is;
# `value_*` know that it holds no floats, and `int_*` that it needs no write barrier.
_declare("v>i", "array_length")  # Also the number of fields of any block of values.
_declare("vi>v", "any_array_get value_array_get", Effect.READS)
_declare("vi>i", "int_array_get", Effect.READS)
_declare("vi>f", "float_array_get", Effect.READS)
_declare("viv>i", "any_array_set value_array_set", Effect.WRITES)
_declare("vii>i", "int_array_set", Effect.WRITES)
_declare("vif>i", "float_array_set", Effect.WRITES)
# Lengths are valid. These four work on arrays of every sort, and may give the empty array.
_declare("iv>v", "array_make", Effect.ALLOCATES)
_declare("vii>v", "array_sub", Effect.READS)
_declare("vv>v", "array_append", Effect.READS)
_declare("vivii>i", "array_blit", Effect.WRITES)
_declare("i>v", "float_array_create", Effect.ALLOCATES)
_declare("v>v", "array_of_block", Effect.READS)  # A literal's `Alloc`, unboxed if it has floats.

# These serve strings as well.
_declare("v>i", "bytes_length")
_declare("i>v", "bytes_create", Effect.ALLOCATES)
_declare("vi>i", "bytes_get bytes_get16", Effect.READS)
_declare("vi>w", "bytes_get32 bytes_get64", Effect.READS)
_declare("vii>i", "bytes_set bytes_set16", Effect.WRITES)
_declare("viw>i", "bytes_set32 bytes_set64", Effect.WRITES)
_declare("vivii>i", "bytes_blit", Effect.WRITES)
_declare("viii>i", "bytes_fill", Effect.WRITES)
_declare("vv>i", "bytes_equal bytes_compare", Effect.READS)

# Structural comparison of any values, with a quick way for immediates. Raises on functions.
_declare("vv>i", "poly_compare poly_eq poly_ne poly_lt poly_le poly_gt poly_ge", Effect.RAISES)
# `Hashtbl.seeded_hash_param meaningful total seed value`, and its steps, from which the hash of
# a known type is built: start from the seed, mix each part in breadth-first order, and finish.
_declare("iiiv>i", "poly_hash", Effect.READS)
_declare("wi>w", "hash_int")
_declare("ww>w", "hash_word")  # The low 32 bits, such as a block's `size << 10 | tag`.
_declare("wf>w", "hash_float")
_declare("wv>w", "hash_bytes", Effect.READS)
_declare("w>i", "hash_finish")

# Memory outside the heap, by an address held in an int.
_declare("i>i", "peek8 peek32 peek64", Effect.WRITES)

# Lets a host run its signal handlers, and raises if one did or if the stack is full.
_declare(">i", "poll", Effect.WRITES)
# Whether a signal handler, a finaliser or a profile's callback may be waiting to run.
_declare(">i", "is_interrupted", Effect.WRITES)

# Coroutines, on which `Effect` is built.
_declare("v>v", "fiber_create", Effect.WRITES)
_declare("vv>v", "fiber_switch", Effect.WRITES)

C_TYPES: dict[str, tuple[Type, ...]] = {
    "void": (Type.INT,),
    "int": (Type.INT,),  # C's 32-bit int.
    "long": (Type.INT,),  # Also a size, or an address outside the heap.
    "int32": (Type.WORD,),
    "int64": (Type.WORD,),
    "double": (Type.FLOAT,),
    "value": (Type.VALUE,),  # As it is: for bytes, the address of their first byte.
    "slice": (Type.VALUE, Type.INT),  # Two operands, bytes and an offset, give one address.
}
"""The operands that stand for each type in the signature of a `CFunction`."""
