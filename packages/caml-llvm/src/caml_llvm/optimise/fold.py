"""Computes primitives at compile time, where what is known of their operands is enough."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.ir.nodes import Expr, Type, Var
from caml_llvm.ir.primitives import PRIMITIVES
from caml_llvm.optimise.flat import BOX, BOXED_BY, UNBOXING, Statement, type_of

Definitions = Mapping[Var, Expr]
_Args = tuple[Expr, ...]
_Rule = Callable[[str, _Args, Definitions], Expr | None]

_NUMBERS: frozenset[type] = frozenset({ir.Int, ir.Float, ir.Word})
_BLOCKS: frozenset[type] = frozenset(
    {ir.Alloc, ir.Data, ir.Closure, ir.FunctionRef, ir.String, ir.Extension}
)


def wrap(number: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half


def _quotient(a: int, b: int) -> int | None:
    return (abs(a) // abs(b)) * (1 if (a < 0) == (b < 0) else -1) if b else None


def _integer_operations(prefix: str, bits: int) -> dict[str, Callable[..., int | None]]:
    return {
        f"{prefix}_div": _quotient,
        f"{prefix}_mod": lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1) if b else None,
        f"{prefix}_and": operator.and_,
        f"{prefix}_or": operator.or_,
        f"{prefix}_xor": operator.xor,
        f"{prefix}_lsl": lambda a, b: a << b % 64,
        f"{prefix}_lsr": lambda a, b: a % 2**bits >> b % 64,
        f"{prefix}_asr": lambda a, b: a >> b % 64,
        f"{prefix}_compare": lambda a, b: (a > b) - (a < b),
    }


_ARITHMETIC: dict[str, Callable[..., Any]] = {
    **{
        f"{prefix}_{name}": getattr(operator, name)
        for prefix in ["int", "word", "float"]
        for name in ["add", "sub", "mul", "eq", "ne", "lt", "le", "gt", "ge"]
    },
    **_integer_operations("int", 63),
    **_integer_operations("word", 64),
    "eq": operator.eq,
    "ne": operator.ne,
    "not": lambda a: 1 - a,
    "int_below": lambda a, b: a % 2**63 < b % 2**63,
    "check_bound": lambda index, length: 0 if 0 <= index < length else None,
    "float_div": lambda a, b: a / b if b else None,
    "float_neg": operator.neg,
    "float_of_int": float,
    "word_of_int": int,
    "int_of_word": int,
    "word_sext32": lambda a: wrap(a, 32),
}


def fold(name: str, args: _Args, definitions: Definitions) -> Expr:
    """The simplest operation that equals the primitive `name` on the atoms `args`."""
    if args and type(args[0]) in _NUMBERS and type(args[-1]) in _NUMBERS and name in _ARITHMETIC:
        numbers: tuple[Any, ...] = args
        result = _ARITHMETIC[name](*[number.value for number in numbers])
        # The sign of a NaN that arithmetic makes depends on the machine.
        if result is not None and result == result:
            return _number(result, PRIMITIVES[name].result)
    rule = _RULES.get(name)
    return (rule and rule(name, args, definitions)) or ir.Prim(name, args)


def _number(value: Any, kind: Type) -> Expr:
    if kind is Type.FLOAT:
        return ir.Float(value)
    return ir.Word(wrap(value, 64)) if kind is Type.WORD else ir.Int(wrap(value, 63))


def definition(atom: Expr, definitions: Definitions) -> Expr:
    return definitions.get(atom, atom) if type(atom) is Var else atom


def compared_for_equality(op: ir.Prim, previous: Statement) -> _Args | None:
    """The strings, if `op` asks only whether the comparison just before it gave 0."""
    bound, comparison = previous
    if op.name in ("eq", "ne") and type(comparison) is ir.Prim and bound:
        is_zero = op.args[0] is bound[0] and op.args[1] == ir.Int(0)
        return comparison.args if comparison.name == "bytes_compare" and is_zero else None
    return None


def bound_above(low: Expr, high: Expr, definitions: Definitions) -> Expr | None:
    """The length for which every index from `low` to `high` is in bounds, if that is plain."""
    match low, definition(high, definitions):
        case ir.Int(first), ir.Prim("int_sub", (length, ir.Int(gap))) if first >= 0 and gap > 0:
            measured = definition(length, definitions)
            return length if type(measured) is ir.Prim and measured.name in _LENGTHS else None
    return None


_LENGTHS = ("array_length", "bytes_length")
_NEUTRAL = {"int_mul": 1, "int_div": 1} | dict.fromkeys(
    ["int_add", "int_sub", "int_or", "int_xor", "int_lsl", "int_lsr", "int_asr"], 0
)


def _neutral(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    return args[0] if type(args[1]) is ir.Int and args[1].value == _NEUTRAL[name] else None


def _box(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    raw = definition(args[0], definitions)
    if isinstance(raw, ir.Float | ir.Word):
        return ir.Boxed(BOXED_BY[name], raw)
    if type(raw) is ir.Prim and raw.name in UNBOXING:
        boxed = raw.args[0]
        return boxed if name == "box_float" or type_of(boxed) is BOXED_BY[name] else None
    return None


def _unbox(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    boxed = definition(args[0], definitions)
    if type(boxed) is ir.Boxed:
        raw: Expr = boxed.number
    elif type(boxed) is ir.Prim and boxed.name in BOXED_BY:
        raw = boxed.args[0]
    else:
        return None
    return raw if type_of(raw) is PRIMITIVES[name].result else None


def _sort(atom: Expr, definitions: Definitions) -> str | None:
    """Which of the tests `is_int`, `is_float` and `is_block` is the telling one for `atom`."""
    value = definition(atom, definitions)
    if type(value) in _BLOCKS:
        return "is_block"
    if type(value) is ir.Int or (type(value) is ir.Prim and type_of(value) is Type.INT):
        return "is_int"
    return "is_float" if type_of(value) is Type.BOXED_FLOAT else None


def _test_sort(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    sort, name = _sort(args[0], definitions), name.replace("readable", "block")
    if sort is None or (sort, name) == ("is_float", "is_block"):
        return None
    return ir.Int(int(sort == name))


def _tag(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    block = definition(args[0], definitions)
    if type(block) is ir.Data or (type(block) is ir.Alloc and not block.mutable):
        return ir.Int(block.tag)
    return None


def _identity(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    left, right = [definition(arg, definitions) for arg in args]
    kinds = {type(left), type(right)}
    if kinds == {ir.Extension}:
        return ir.Int(int((left is right) == (name == "eq")))
    if kinds & _BLOCKS and (ir.Int in kinds or kinds == {ir.Extension, ir.Alloc}):
        return ir.Int(int(name == "ne"))
    return ir.Prim(name, args[::-1]) if type(left) is ir.Int else _ordering(name, args, definitions)


def _ordering(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    """`compare a b < 0` is `a < b`."""
    left = definition(args[0], definitions)
    if type(left) is ir.Prim and left.name == "int_compare" and args[1] == ir.Int(0):
        return ir.Prim(name, left.args)
    return None


def _length(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    match definition(args[0], definitions):
        case ir.String(data) if name == "bytes_length":
            return ir.Int(len(data))
        case ir.Data(_, fields) | ir.Alloc(_, fields) if name == "array_length":
            return ir.Int(len(fields))
        case ir.Prim("array_make" | "float_array_create", operands) if name == "array_length":
            return operands[0]
        case ir.Prim("bytes_create", operands) if name == "bytes_length":
            return operands[0]
    return None


def _structural(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    """Inlining can reveal that generic code compares immediates."""
    relation = name.removeprefix("poly_")
    immediates = [type_of(arg) is Type.INT for arg in args]
    if relation in ("eq", "ne"):
        return fold(relation, args, definitions) if any(immediates) else None
    return fold(f"int_{relation}", args, definitions) if all(immediates) else None


def _array_literal(name: str, args: _Args, definitions: Definitions) -> Expr | None:
    block = definition(args[0], definitions)
    if type(block) is not ir.Alloc or block.tag == FLOAT_ARRAY_TAG:
        return None
    return args[0] if _sort(block.fields[0], definitions) in ("is_int", "is_block") else None


_RULES: dict[str, _Rule] = {
    **dict.fromkeys(_NEUTRAL, _neutral),
    **dict.fromkeys(BOX.values(), _box),
    **dict.fromkeys(UNBOXING, _unbox),
    **dict.fromkeys(["is_int", "is_float", "is_block", "is_readable"], _test_sort),
    **dict.fromkeys(["eq", "ne"], _identity),
    **dict.fromkeys(_LENGTHS, _length),
    **{f"poly_{name}": _structural for name in ["compare", "eq", "ne", "lt", "le", "gt", "ge"]},
    **dict.fromkeys(["int_lt", "int_le", "int_gt", "int_ge"], _ordering),
    "tag": _tag,
    "array_of_block": _array_literal,
}
