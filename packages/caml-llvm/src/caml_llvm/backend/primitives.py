"""The primitives that are a few instructions long. The runtime has a function for each other one.

A recipe (see `intrinsics`) gets each integer tagged as `{0}`, or plain as `{u0}`.
Its result is what the last line gives: an `i64`, a `double`, an `i1` that stands for a
`bool`, or an integer that is still to be tagged: `plain` if it is sure to fit in 63
bits, or else `wrapping`.
"""

from __future__ import annotations

from caml_llvm.backend.intrinsics import INTRINSICS, WIPE_STALE
from caml_llvm.backend.text import ALIAS
from caml_llvm.ir.layout import ARITY_SHIFT, SIZE_SHIFT

RECIPES: dict[str, tuple[str, str]] = {
    "int_add": ("i64", "add i64 {1}, -1\nadd i64 {0}, {r0}"),
    "int_sub": ("i64", "sub i64 {0}, {1}\nadd i64 {r0}, 1"),
    "int_mul": ("i64", "add i64 {0}, -1\nmul i64 {r0}, {u1}\nor disjoint i64 {r1}, 1"),
    "int_div": ("wrapping", "sdiv i64 {u0}, {u1}"),
    "int_mod": ("plain", "srem i64 {u0}, {u1}"),
    "int_and": ("i64", "and i64 {0}, {1}"),
    "int_or": ("i64", "or i64 {0}, {1}"),
    "int_xor": ("i64", "xor i64 {0}, {1}\nor i64 {r0}, 1"),
    "int_lsl": ("i64", "and i64 {u1}, 63\nadd i64 {0}, -1\nshl i64 {r1}, {r0}\nor i64 {r2}, 1"),
    "int_lsr": ("i64", "and i64 {u1}, 63\nlshr i64 {0}, {r0}\nor i64 {r1}, 1"),
    "int_asr": ("i64", "and i64 {u1}, 63\nashr i64 {0}, {r0}\nor i64 {r1}, 1"),
    "int_below": INTRINSICS["below"],
    "not": ("i64", "xor i64 {0}, 2"),
    "choose": ("i64", "icmp ne i64 {0}, 1\nselect i1 {r0}, i64 {1}, i64 {2}, !unpredictable !{{}}"),
    "prefetch": INTRINSICS["prefetch"],
    "wipe_stale": WIPE_STALE,
    "wipe_frame": WIPE_STALE,
    "float_neg": ("double", "fneg double {0}"),
    "float_copysign": ("double", "call double @llvm.copysign.f64(double {0}, double {1})"),
    "float_of_int": ("double", "sitofp i64 {u0} to double"),
    "word_of_int": ("i64", "add i64 {u0}, 0"),
    "int_of_word": ("wrapping", "add i64 {0}, 0"),
    # The least word divided by -1 would trap.
    "word_div": (
        "i64",
        "icmp eq i64 {1}, -1\nselect i1 {r0}, i64 1, i64 {1}\nsdiv i64 {0}, {r1}\n"
        "sub i64 0, {0}\nselect i1 {r0}, i64 {r3}, i64 {r2}",
    ),
    "word_mod": ("i64", "icmp eq i64 {1}, -1\nselect i1 {r0}, i64 1, i64 {1}\nsrem i64 {0}, {r1}"),
    "word_udiv": ("i64", "udiv i64 {0}, {1}"),
    "word_umod": ("i64", "urem i64 {0}, {1}"),
    "word_sext32": ("i64", "trunc i64 {0} to i32\nsext i32 {r0} to i64"),
    "word_rotl32": (
        "i64",
        "trunc i64 {0} to i32\ntrunc i64 {u1} to i32\n"
        "call i32 @llvm.fshl.i32(i32 {r0}, i32 {r0}, i32 {r1})\nzext i32 {r2} to i64",
    ),
    "word_zext32": ("i64", "and i64 {0}, 4294967295"),
    "word_bswap": INTRINSICS["swap_bytes"],
    "word_clz": ("plain", INTRINSICS["leading_zeros"][1]),
    "word_ctz": ("plain", INTRINSICS["trailing_zeros"][1]),
    "word_popcount": ("plain", "call i64 @llvm.ctpop.i64(i64 {0})"),
    "float_of_word": ("double", "sitofp i64 {0} to double"),
    "bits_of_float": INTRINSICS["bits_of"],
    "float_of_bits": INTRINSICS["float_of"],
    "bits32_of_float": (
        "i64",
        "fptrunc double {0} to float\nbitcast float {r0} to i32\nsext i32 {r1} to i64",
    ),
    "float_of_bits32": (
        "double",
        "trunc i64 {0} to i32\nbitcast i32 {r0} to float\nfpext float {r1} to double",
    ),
    "unbox_word": ("i64", "load i64, ptr {p0}, align 8" + ALIAS["raw"]),
    "is_int": ("i1", "trunc i64 {0} to i1"),
    **dict.fromkeys(["is_block", "is_readable"], ("i1", "and i64 {0}, 3\nicmp eq i64 {r0}, 0")),
    "opaque": ("i64", 'call i64 asm sideeffect "", "=r,0,~{{memory}}"(i64 {0})'),
    "peek8": ("plain", "inttoptr i64 {u0} to ptr\nload i8, ptr {r0}\nzext i8 {r1} to i64"),
    "peek32": ("plain", "inttoptr i64 {u0} to ptr\nload i32, ptr {r0}\nsext i32 {r1} to i64"),
    "peek64": ("wrapping", "inttoptr i64 {u0} to ptr\nload i64, ptr {r0}"),
    "bytes_blit": (
        "void",
        "getelementptr i8, ptr {p0}, i64 {u1}\ngetelementptr i8, ptr {p2}, i64 {u3}\n"
        "call void @llvm.memmove.p0.p0.i64(ptr {r1}, ptr {r0}, i64 {u4}, i1 0)" + ALIAS["raw"],
    ),
    "bytes_fill": (
        "void",
        "getelementptr i8, ptr {p0}, i64 {u1}\ntrunc i64 {u3} to i8\n"
        "call void @llvm.memset.p0.i64(ptr {r0}, i8 {r1}, i64 {u2}, i1 0)" + ALIAS["raw"],
    ),
}

# Unlike `fptosi`, this gives ocamlopt's result for NaN and for floats out of range.
_TRUNCATE = (
    "insertelement <2 x double> poison, double {0}, i32 0\n"
    "call i64 @llvm.x86.sse2.cvttsd2si64(<2 x double> {r0})"
)
RECIPES |= {"int_of_float": ("wrapping", _TRUNCATE), "word_of_float": ("i64", _TRUNCATE)}

for _name, _ints, _floats in [
    *[("eq", "eq", "oeq"), ("ne", "ne", "une"), ("lt", "slt", "olt")],
    *[("le", "sle", "ole"), ("gt", "sgt", "ogt"), ("ge", "sge", "oge")],
]:
    for _full in _name if _name == _ints else f"int_{_name}", f"word_{_name}":
        RECIPES[_full] = ("i1", f"icmp {_ints} i64 {{0}}, {{1}}")
    RECIPES[f"float_{_name}"] = ("i1", f"fcmp {_floats} double {{0}}, {{1}}")
for _name in "int_compare", "word_compare":
    RECIPES[_name] = ("plain", "call i64 @llvm.scmp.i64.i64(i64 {0}, i64 {1})")
for _name in "add", "sub", "mul", "and", "or", "xor":
    RECIPES[f"word_{_name}"] = ("i64", f"{_name} i64 {{0}}, {{1}}")
for _name, _shift in ("lsl", "shl"), ("lsr", "lshr"), ("asr", "ashr"):
    RECIPES[f"word_{_name}"] = ("i64", f"and i64 {{u1}}, 63\n{_shift} i64 {{0}}, {{r0}}")
for _name in "add", "sub", "mul", "div":
    RECIPES[f"float_{_name}"] = ("double", f"f{_name} double {{0}}, {{1}}")
for _name in "abs", "sqrt", "floor", "ceil", "trunc":
    _intrinsic = "fabs" if _name == "abs" else _name
    RECIPES[f"float_{_name}"] = ("double", f"call double @llvm.{_intrinsic}.f64(double {{0}})")

_HEADER = "getelementptr i8, ptr {p0}, i64 -8\nload i64, ptr {r0}, align 8" + ALIAS["header"]
RECIPES |= {
    **dict.fromkeys(["tag", "current_tag"], ("plain", _HEADER + "\nand i64 {r1}, 255")),
    "closure_arity": ("plain", f"{_HEADER}\nlshr i64 {{r1}}, {ARITY_SHIFT}\nand i64 {{r2}}, 255"),
    "array_length": ("plain", f"{_HEADER}\nlshr i64 {{r1}}, {SIZE_SHIFT + 3}"),
    "bytes_length": ("plain", f"{_HEADER}\nlshr i64 {{r1}}, {SIZE_SHIFT}"),
}

# `{e}` is the address of the array element that the first two operands name.
_ELEMENT = ", ptr {e}, align 8" + ALIAS["element"]
_FLOAT_ELEMENT = ", ptr {e}, align 8" + ALIAS["raw"]
RECIPES |= {
    "value_array_get": ("i64", "load i64" + _ELEMENT),
    "int_array_get": ("i64", "load i64" + _ELEMENT),
    "int_array_set": ("void", "store i64 {2}" + _ELEMENT),
    "float_array_get": ("double", "load double" + _FLOAT_ELEMENT),
    "float_array_set": ("void", "store double {2}" + _FLOAT_ELEMENT),
}

_BYTE = "getelementptr i8, ptr {p0}, i64 {u1}\n"
_UNALIGNED = ", ptr {r0}, align 1" + ALIAS["raw"]
for _name, _type, _result, _widen, _operand in [
    *[("", "i8", "plain", "zext", "{u2}"), ("16", "i16", "plain", "zext", "{u2}")],
    *[("32", "i32", "i64", "sext", "{2}"), ("64", "i64", "i64", "bitcast", "{2}")],
]:
    _narrow = "bitcast" if _type == "i64" else "trunc"
    RECIPES[f"bytes_get{_name}"] = (
        _result,
        f"{_BYTE}load {_type}{_UNALIGNED}\n{_widen} {_type} {{r1}} to i64",
    )
    RECIPES[f"bytes_set{_name}"] = (
        "void",
        f"{_BYTE}{_narrow} i64 {_operand} to {_type}\nstore {_type} {{r1}}{_UNALIGNED}",
    )

INDEXED = frozenset(
    [name for name in RECIPES if "_get" in name or "_set" in name]
    + ["any_array_get", "any_array_set", "value_array_set", "obj_field", "obj_set_field"]
)
"""These compute an address from a block and an index."""

NEVER_COLLECT = frozenset(
    ["unbox_float", "float_compare", "bytes_equal", "bytes_compare", "obj_tag", "is_float"]
    + ["poll", "is_interrupted"]
    + [f"hash_{name}" for name in ("int", "word", "float", "bytes", "finish")]
)
"""Those of the runtime's that are sure not to start a collection."""

RAISES: dict[str, tuple[str, ...]] = {
    "check_bound": ("Invalid_argument",),
    "poll": ("Stack_overflow",),
    **{
        f"poly_{name}": ("Invalid_argument", "Out_of_memory")
        for name in ("compare", "eq", "ne", "lt", "le", "gt", "ge")
    },
    **dict.fromkeys(["array_make", "array_sub", "array_append"], ("Out_of_memory",)),
    **dict.fromkeys(["float_array_create", "array_of_block", "bytes_create"], ("Out_of_memory",)),
    **dict.fromkeys(["obj_block", "obj_dup"], ("Out_of_memory",)),
}
"""But for `check_bound`, these give 0 when they raise."""
