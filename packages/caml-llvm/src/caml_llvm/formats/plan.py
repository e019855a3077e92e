"""Plan the library calls that print a literal format, so that no program has to interpret it.

`"%s: %5d\\n"` becomes: put the first argument; put ": "; convert the second, and
put that; put a newline.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from caml_llvm.formats.directives import ABSENT, STARRED, Conversion, parse_format
from compilerkit_core.source import NO_SPAN


class Argument(NamedTuple):
    """The printing function's argument at this position after the format."""

    position: int


class Call(NamedTuple):
    function: str
    operands: tuple[Operand, ...]


Operand = int | bytes | Argument | Call


class Step(NamedTuple):
    """`call` passes the sink, and then any other operand, to the first operand."""

    action: Literal["string", "char", "int", "flush", "call"]
    operands: tuple[Operand, ...]


class Plan(NamedTuple):
    arity: int
    steps: list[Step]


_PLAIN: dict[tuple[str, str], Literal["string", "char", "int"]] = {
    ("int", "d"): "int",
    ("int", "i"): "int",
    ("string", "s"): "string",
    ("char", "c"): "char",
}
_CONVERTED = {"int", "int32", "int64", "nativeint", "float", "string", "char", "bool"}

# The narrowest converter keeps the others out of the program.
_SPECIAL_CONVERTERS = {("int", "d"): "signed_int", ("int", "i"): "signed_int"}
_SPECIAL_CONVERTERS |= {("float", "f"): "fixed", ("string", "s"): "plain_string"}


def plan_format(text: bytes) -> Plan | None:
    """None if the format has a rare conversion, which is left to the library."""
    steps: list[Step] = []
    taken = 0

    def take() -> Argument:
        nonlocal taken
        taken += 1
        return Argument(taken - 1)

    def put(literal: bytes) -> None:
        if steps and isinstance(before := (*steps[-1].operands, None)[0], bytes):
            steps.pop()
            literal = before + literal
        steps.append(Step("string", (literal,)))

    def convert(conversion: Conversion) -> Step:
        kind, letter, flags, width, precision, _, _ = conversion
        if (kind, letter) in _PLAIN and (flags, width, precision) == (0, ABSENT, ABSENT):
            return Step(_PLAIN[kind, letter], (take(),))
        sizes: list[Operand] = [take() if width == STARRED else max(width, 0), precision]
        if precision == STARRED:
            # A negative precision counts as none in hexadecimal, and otherwise loses its sign.
            sizes[1] = take() if letter in "hH" else Call("Stdlib.abs", (take(),))
        converter = "CamlinternalConvert." + _SPECIAL_CONVERTERS.get((kind, letter), kind)
        return Step("string", (Call(converter, (ord(letter), flags, *sizes, take())),))

    for directive in parse_format(text, NO_SPAN):
        if isinstance(directive, bytes):
            put(directive)
        elif directive.skipped:
            return None
        elif directive.kind in _CONVERTED:
            steps.append(convert(directive))
        elif directive.kind == "escape":
            put(directive.letter.encode())
        elif directive.kind == "flush":
            steps.append(Step("flush", ()))
        elif directive.kind == "printer":
            steps.append(Step("call", (take(), take())))
        elif directive.kind == "action":
            steps.append(Step("call", (take(),)))
        elif directive.kind != "nothing":
            return None
    return Plan(taken, steps)
