"""The C functions that an `external` can name."""

from __future__ import annotations

import re
from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.primitives import C_TYPES
from caml_llvm.lower.builtins import BUILTINS
from caml_llvm.lower.sites import Builtin, Site, primitive, raw_operation

_DECLARATION = re.compile(r"(pure )?(\w+) (\w+)\((.*)\)")

_LIBM = {
    1: """acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs
        floor j0 j1 lgamma log log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh
        tgamma trunc y0 y1""",
    2: "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    3: "fma",
}
"""By their number of arguments, which are all doubles."""

_RUNTIME = {
    "caml_array_append": "Array.append",
    "caml_array_blit": "Array.blit",
    "caml_array_concat": "Array.concat",
    "caml_array_fill": "Array.fill",
    "caml_array_get": "%array_safe_get",
    "caml_array_make": "Array.make",
    "caml_array_set": "%array_safe_set",
    "caml_array_sub": "Array.sub",
    "caml_blit_bytes": "Bytes.unsafe_blit",
    "caml_blit_string": "Bytes.unsafe_blit_string",
    "caml_bytes_compare": "Bytes.compare",
    "caml_bytes_equal": "Bytes.equal",
    "caml_classify_float": "Stdlib.classify_float",
    "caml_compare": "%compare",
    "caml_create_bytes": "Bytes.create",
    "caml_create_string": "Bytes.create",
    "caml_equal": "%equal",
    "caml_fill_bytes": "Bytes.unsafe_fill",
    "caml_float_compare": "Float.compare",
    "caml_float_of_int": "%floatofint",
    "caml_float_of_string": "Stdlib.float_of_string",
    "caml_floatarray_create": "Float.Array.create",
    "caml_format_float": "CamlinternalNumeral.float",
    "caml_format_int": "CamlinternalNumeral.int",
    "caml_frexp_float": "Stdlib.frexp",
    "caml_gc_compaction": "Gc.compact",
    "caml_gc_full_major": "Gc.full_major",
    "caml_gc_major": "Gc.major",
    "caml_gc_minor": "Gc.minor",
    "caml_greaterequal": "%greaterequal",
    "caml_greaterthan": "%greaterthan",
    "caml_hash": "%ir.poly_hash",
    "caml_int32_bits_of_float": "Int32.bits_of_float",
    "caml_int32_float_of_bits": "Int32.float_of_bits",
    "caml_int32_format": "CamlinternalNumeral.int32",
    "caml_int32_of_float": "Int32.of_float",
    "caml_int32_to_float": "Int32.to_float",
    "caml_int64_bits_of_float": "Int64.bits_of_float",
    "caml_int64_float_of_bits": "Int64.float_of_bits",
    "caml_int64_format": "CamlinternalNumeral.int64",
    "caml_int64_of_float": "Int64.of_float",
    "caml_int64_to_float": "Int64.to_float",
    "caml_int_compare": "Int.compare",
    "caml_int_of_float": "%intoffloat",
    "caml_int_of_string": "Stdlib.int_of_string",
    "caml_ldexp_float": "Stdlib.ldexp",
    "caml_lessequal": "%lessequal",
    "caml_lessthan": "%lessthan",
    "caml_make_float_vect": "Array.create_float",
    "caml_make_vect": "Array.make",
    "caml_ml_bytes_length": "%bytes_length",
    "caml_ml_string_length": "%string_length",
    "caml_modf_float": "Stdlib.modf",
    "caml_nativeint_format": "CamlinternalNumeral.nativeint",
    "caml_notequal": "%notequal",
    "caml_obj_block": "Obj.new_block",
    "caml_obj_dup": "Obj.dup",
    "caml_obj_tag": "Obj.tag",
    "caml_power_float": "Float.pow",
    "caml_string_compare": "String.compare",
    "caml_string_equal": "String.equal",
    "caml_sys_exit": "%c void caml_exit(int)",
    "caml_sys_getcwd": "Sys.getcwd",
    "caml_sys_getenv": "Sys.getenv",
    "caml_sys_time": "Sys.time",
}
"""Functions of OCaml's runtime that programs declare, and what does the same here."""


def find(names: Sequence[str], arity: int, result: str) -> Builtin | None:
    """The code for `external ... = names`, whose declared result is of the kind `result`."""
    name = _RUNTIME.get(names[0], names[0])
    if name.startswith("%ir."):
        return primitive(name.removeprefix("%ir."), result)
    if name.startswith("%c "):
        return _declared(name.removeprefix("%c "), result)
    if name.startswith("%"):
        return BUILTINS.get(name)
    if names[0] in _RUNTIME:
        return Builtin(None, lambda site, *args: _call_library(name, site, args))
    for candidate in reversed(names):
        function = candidate.removeprefix("caml_").removesuffix("_float")
        if function in _LIBM.get(arity, "").split():
            return _declared(f"pure double {function}({', '.join(['double'] * arity)})", result)
    return None


def _call_library(name: str, site: Site, args: Sequence[ir.Expr]) -> ir.Expr:
    return site.use.scope.context.call_library(name, *args)


def _declared(declaration: str, word: str) -> Builtin | None:
    """A call of a function that is declared like `int open(value, int, ..., int)`."""
    match = _DECLARATION.fullmatch(declaration)
    if match is None:
        return None
    pure, result, name, listed = match.groups()
    written = [param.strip() for param in listed.split(",") if param.strip()]
    params = tuple([param for param in written if param != "..."])
    if not C_TYPES.keys() >= {result, *params}:
        return None
    fixed = written.index("...") if "..." in written else None
    function = ir.CFunction(name, params, result, fixed, bool(pure))
    operands = [operand for param in params for operand in C_TYPES[param]]
    return raw_operation(operands, C_TYPES[result][0], word, lambda args: ir.CCall(function, args))
