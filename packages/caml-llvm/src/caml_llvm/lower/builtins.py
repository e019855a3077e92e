"""OCaml's `%` primitives."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code, comparisons, hashing, kinds, polls, shapes, trail
from caml_llvm.lower.code import prim, with_atoms
from caml_llvm.lower.locations import location_values
from caml_llvm.lower.sites import Builtin, Site, box_word, primitive

BUILTINS: dict[str, Builtin] = {}


def _add(names: str, arity: int | None, build: Callable[..., Expr]) -> None:
    for name in names.split():
        BUILTINS["%" + name] = Builtin(arity, build)


def _same_as(names: str, ir_name: str) -> None:
    for name in names.split():
        word = "int32" if "32" in name else "nativeint" if "native" in name else "int64"
        found = primitive(ir_name, word)
        assert found is not None
        _add(name, *found)


def _constant(value: Expr) -> Callable[..., Expr]:
    return lambda site, unit: ir.Seq(unit, value)


def _library(name: str) -> Callable[..., Expr]:
    return lambda site, *args: site.use.scope.context.call_library(name, *args)


# Control

_add("identity bytes_to_string bytes_of_string", 1, lambda site, value: value)
_add("ignore", 1, lambda site, value: ir.Seq(polls.discarded(value, site.use.scope), ir.UNIT))
_add("poll", 1, lambda site, unit: ir.Seq(unit, polls.poll(site.use.scope.context)))
_add("raise reraise", 1, lambda site, exception: trail.raised(exception, site.use.scope))
_add("raise_notrace", 1, lambda site, exception: ir.Raise(exception))
_add("raise_with_backtrace", 2, lambda site, e, trace: trail.raised_with(e, trace, site.use.scope))
_add("keeps_trail", 1, lambda site, _: trail.is_kept(site.use.scope))
_add("apply", 2, lambda site, function, value: code.apply(function, [value]))
_add("revapply", 2, lambda site, value, function: code.apply(function, [value]))
_add("sequand", 2, lambda site, left, right: ir.If(left, right, ir.FALSE))
_add("sequor", 2, lambda site, left, right: ir.If(left, ir.TRUE, right))
_add("lazy_force", 1, _library("CamlinternalLazy.force"))
_add("perform", 1, _library("Effect.perform"))
for _name, _function in {
    "load": "get",
    "exchange": "exchange",
    "cas": "compare_and_set",
    "fetch_add": "fetch_and_add",
}.items():
    _add("atomic_" + _name, None, _library("Atomic." + _function))
_add("sys_argv", 0, _library("Sys.argv"))
_same_as("opaque", "opaque")

for _name, _number in {"word_size": 64, "int_size": 63, "max_wosize": 2**54 - 1}.items():
    _add(_name, 1, _constant(ir.Int(_number)))
_add("big_endian ostype_win32 ostype_cygwin backend_type", 1, _constant(ir.FALSE))
_add("ostype_unix", 1, _constant(ir.TRUE))

# Blocks


def _field(position: int, site: Site, block: Expr) -> Expr:
    # The same primitive reads a `ref` and a pair.
    is_tuple = site.ask(kinds.is_tuple, 0, False)
    return ir.Field(block, position, site.ask(kinds.held_as, 1, ir.Type.VALUE), not is_tuple)


def _set_field(position: int, site: Site, block: Expr, value: Expr) -> Expr:
    return ir.SetField(block, position, value, site.ask(kinds.stored_as, 1, ir.Type.VALUE))


def _increment(amount: int, site: Site, cell: Expr) -> Expr:
    def update(atom: Expr) -> Expr:
        total = prim("int_add", ir.Field(atom, 0, ir.Type.INT, True), ir.Int(amount))
        return ir.SetField(atom, 0, total, ir.Type.INT)

    return with_atoms([cell], update)


for _position in (0, 1):
    _add(f"field{_position}", 1, partial(_field, _position))
    _add(f"setfield{_position}", 2, partial(_set_field, _position))
_add("makeblock", None, lambda site, *fields: code.allocate(0, fields))
_add("makemutable", None, lambda site, *fields: ir.Alloc(0, fields, True))
_add("incr", 1, partial(_increment, 1))
_add("decr", 1, partial(_increment, -1))
_same_as("obj_is_int", "is_int")

# Arithmetic


def _divide(operation: str, kind: str, site: Site, *operands: Expr) -> Expr:
    def divide(dividend: Expr, divisor: Expr) -> Expr:
        fail = trail.raised_by_primitive(ir.PREDEFINED_EXCEPTIONS["Division_by_zero"], site.use)
        if kind == "int":
            is_zero, result = prim("eq", divisor, ir.Int(0)), prim(operation, dividend, divisor)
            known = divisor.value if isinstance(divisor, ir.Int) else 0
            return result if known else ir.If(is_zero, fail, result)
        word = code.unbox(kind, divisor)
        quotient = box_word(kind, prim(operation, code.unbox(kind, dividend), word))
        return ir.If(prim("word_eq", word, ir.Word(0)), fail, quotient)

    return with_atoms(operands, divide)


for _name in ("add", "sub", "mul", "and", "or", "xor", "lsl", "lsr", "asr"):
    _same_as(_name + "int", "int_" + _name)
    _same_as(f"int32_{_name} int64_{_name} nativeint_{_name}", "word_" + _name)
for _name in ("div", "mod"):
    _add(_name + "int", 2, partial(_divide, "int_" + _name, "int"))
    for _kind in ("int32", "int64", "nativeint"):
        _add(f"{_kind}_{_name}", 2, partial(_divide, "word_" + _name, _kind))
for _name in ("add", "sub", "mul", "div", "neg", "abs"):
    _same_as(_name + "float", "float_" + _name)
for _name in ("lt", "le", "gt", "ge"):
    _same_as(_name + "int", "int_" + _name)
for _name in ("eq", "lt", "le", "gt", "ge"):
    _same_as(_name + "float", "float_" + _name)
_same_as("noteqfloat", "float_ne")
_same_as("eq", "eq")
_same_as("noteq", "ne")
_same_as("boolnot", "not")
_same_as("floatofint", "float_of_int")
_same_as("intoffloat", "int_of_float")
_same_as("int32_of_int int64_of_int nativeint_of_int", "word_of_int")
_same_as("int32_to_int int64_to_int nativeint_to_int", "int_of_word")
_same_as("bswap_int64 bswap_native", "word_bswap")
_add("negint", 1, lambda site, value: prim("int_sub", ir.Int(0), value))
_add("succint", 1, lambda site, value: prim("int_add", value, ir.Int(1)))
_add("predint", 1, lambda site, value: prim("int_sub", value, ir.Int(1)))


def _on_word(names: str, kind: str, operation: Callable[..., Expr], arity: int = 1) -> None:
    """An operation whose first operand is any boxed integer, and whose result is of `kind`."""

    def build(site: Site, value: Expr, *rest: Expr) -> Expr:
        return box_word(kind, operation(code.unbox("int64", value), *rest))

    _add(names, arity, build)


def _swap_bytes(bits: int, word: Expr) -> Expr:
    return prim("word_lsr", prim("word_bswap", word), ir.Int(64 - bits))


for _kind in ("int32", "int64", "nativeint"):
    _on_word(f"{_kind}_neg", _kind, partial(prim, "word_sub", ir.Word(0)))
_on_word("int64_to_int32 nativeint_to_int32", "int32", lambda word: word)
_on_word("int64_of_int32 int64_of_nativeint", "int64", lambda word: word)
_on_word("nativeint_of_int32 int64_to_nativeint", "nativeint", lambda word: word)
_on_word("int32_lsr", "int32", lambda word, by: prim("word_lsr", prim("word_zext32", word), by), 2)
_on_word("bswap_int32", "int32", partial(_swap_bytes, 32))
_add("bswap16", 1, lambda site, n: box_word("int", _swap_bytes(16, prim("word_of_int", n))))

# Arrays and strings


def _checked(length: Callable[[Expr], Expr], access: Callable[..., Expr]) -> Callable[..., Expr]:
    def build(site: Site, *args: Expr) -> Expr:
        def check_then_access(container: Expr, index: Expr, *rest: Expr) -> Expr:
            check = prim("check_bound", index, length(container))
            return ir.Seq(check, access(site, container, index, *rest))

        return with_atoms(args, check_then_access)

    return build


def _element(operation: Callable[..., Expr], kind: str | None, site: Site, *args: Expr) -> Expr:
    return operation(kind or site.ask(kinds.element_kind, 0, "unknown"), *args)


def _room(width: int, text: Expr) -> Expr:
    """The number of positions at which `width` bytes fit."""
    length = prim("bytes_length", text)
    if width == 1:
        return length
    spare = prim("int_sub", length, ir.Int(width - 1))
    return with_atoms([spare], lambda n: ir.If(prim("int_lt", n, ir.Int(0)), ir.Int(0), n))


_same_as("array_length floatarray_length obj_size", "array_length")
_same_as("string_length bytes_length", "bytes_length")
_add("obj_field", 2, partial(_element, code.array_get, "unknown"))
_add("obj_set_field", 3, partial(_element, code.array_set, "unknown"))
for _verb, _arity, _operation in (("get", 2, code.array_get), ("set", 3, code.array_set)):
    for _name, _elements in (("array", None), ("floatarray", "float")):
        _access = partial(_element, _operation, _elements)
        _add(f"{_name}_unsafe_{_verb}", _arity, _access)
        _add(f"{_name}_safe_{_verb}", _arity, _checked(partial(prim, "array_length"), _access))
    for _name in ("string", "bytes"):
        for _bits in ("", "16", "32", "64"):
            _safe = f"caml_{_name}_{_verb}{_bits}" if _bits else f"{_name}_safe_{_verb}"
            _unsafe = _safe + "u" if _bits else f"{_name}_unsafe_{_verb}"
            _same_as(_unsafe, f"bytes_{_verb}{_bits}")
            _length = partial(_room, int(_bits or 8) // 8)
            _add(_safe, _arity, _checked(_length, BUILTINS["%" + _unsafe].build))

for _verb, _its_name in (("get", "ref"), ("set", "set")):
    for _bits in ("16", "32", "64"):
        _name = f"caml_bigstring_{_verb}{_bits}"
        _add(f"{_name} {_name}u", None, _library(f"CamlinternalBigstring.{_verb}{_bits}"))
    for _rank in (1, 2, 3):
        _name = f"caml_ba_{_its_name}_{_rank} caml_ba_unsafe_{_its_name}_{_rank}"
        _add(_name, None, _library(f"Bigarray.Array{_rank}.{_verb}"))

# Comparison and hashing


def _compare(operation: str, site: Site, left: Expr, right: Expr) -> Expr:
    # An immediate equals nothing but itself, whatever the type.
    if operation in ("eq", "ne") and ir.Int in (type(left), type(right)):
        return prim(operation, left, right)
    shape = site.ask(shapes.shape, 0, shapes.OPAQUE)
    comparisons.check_supported(operation, shape, site.use)
    return comparisons.relation(operation, shape, left, right, site.use.scope.context)


for _name, _operator in {
    "equal": "eq",
    "notequal": "ne",
    "lessthan": "lt",
    "lessequal": "le",
    "greaterthan": "gt",
    "greaterequal": "ge",
    "compare": "compare",
}.items():
    _add(_name, 2, partial(_compare, _operator))


def _hash(site: Site, value: Expr) -> Expr:
    return hashing.hash(site.ask(shapes.shape, 0, shapes.OPAQUE), value, site.use.scope.context)


_add("hash", 1, _hash)

# Places in the source


def _location(what: str, site: Site, *value: Expr) -> Expr:
    found = location_values(site.use.span, site.use.scope.name)[what]
    return code.allocate(0, [found, *value]) if value else found


for _name in ("FILE", "LINE", "MODULE", "FUNCTION", "LOC", "POS"):
    _add("loc_" + _name, None, partial(_location, _name))
