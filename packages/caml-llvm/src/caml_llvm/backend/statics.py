"""Constants as operands, and the data that lies behind them."""

from __future__ import annotations

from collections.abc import Callable

from caml_llvm.backend.parts import Code
from caml_llvm.backend.text import double, float_bits, quoted, type_name, typed
from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir

BOXED_KINDS = {
    ir.Type.BOXED_INT32: layout.INT32_KIND,
    ir.Type.BOXED_INT64: layout.INT64_KIND,
    ir.Type.BOXED_NATIVEINT: layout.NATIVEINT_KIND,
}


def _immediate_float(number: float) -> int | None:
    bits = (float_bits(number) + layout.FLOAT_BIAS) % 2**64
    word = (bits << layout.FLOAT_ROTATION | bits >> 64 - layout.FLOAT_ROTATION) % 2**64
    return word if word & 3 == 2 else None


class Statics:
    """Static blocks point only to one another, so the collector never looks at them."""

    def __init__(self, code: Code, code_of: Callable[[ir.Function], str]) -> None:
        self.code = code
        self.code_of = code_of
        # Each entry holds on to its key's object, whose id could otherwise be reused.
        self.known: dict[int, tuple[object, str]] = {}
        self.last_id = 0
        self.empty_array = self._block(0, 0, [])

    def operand(self, constant: ir.Constant) -> str:
        if type(constant) is ir.Int:
            return str(2 * constant.value + 1)
        if type(constant) is ir.Float:
            return double(constant.value)
        if type(constant) is ir.Word:
            return str(constant.value)
        owner = constant.function if type(constant) is ir.FunctionRef else constant
        if id(owner) not in self.known:
            self.known[id(owner)] = (owner, self._define(constant))
        return self.known[id(owner)][1]

    def _define(self, constant: ir.Constant) -> str:
        match constant:
            case ir.Boxed(_, ir.Float(number)):
                word = _immediate_float(number)
                if word is not None:
                    return str(word)
                return self._block(layout.FLOAT_TAG, 8, [double(number)])
            case ir.Boxed(type_, ir.Word(word)):
                return self._block(layout.CUSTOM_TAG, 8, [str(word)], BOXED_KINDS[type_])
            case ir.String(data):
                padded = data + bytes(-len(data) % 8 if data else 8)
                array = f"[{len(padded)} x i8]"
                head = layout.header(layout.STRING_TAG, len(data))
                return self._place(head, [array], f"{array} c{quoted(padded)}")
            case ir.Data(tag, fields):
                if not fields and tag in (0, layout.FLOAT_ARRAY_TAG):
                    return self.empty_array
                return self._block(tag, 8 * len(fields), [self.operand(f) for f in fields])
            case ir.Extension(name, number):
                self.last_id = max(self.last_id, number)
                text = ir.String(name.encode("utf-8", "surrogateescape"))
                return self._block(layout.OBJECT_TAG, 16, [self.operand(text), str(2 * number + 1)])
            case ir.FunctionRef(function):
                code = self.code_of(function)
                return self._block(layout.CLOSURE_TAG, 8, [code], len(function.params))
        raise AssertionError(constant)

    def _block(self, tag: int, size: int, fields: list[str], arity: int = 0) -> str:
        fields = fields or ["1"]
        types = [type_name(field) for field in fields]
        return self._place(layout.header(tag, size, arity), types, typed(fields))

    def _place(self, head: int, types: list[str], contents: str) -> str:
        name = f"@caml.data.{len(self.code.definitions)}"
        shape = f"{{i64, {', '.join(types)}}}"
        self.code.variable(name, shape, f"{{i64 {head | layout.OLD_BIT}, {contents}}}")
        return f"ptrtoint (ptr getelementptr (i8, ptr {name}, i64 8) to i64)"
