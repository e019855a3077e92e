"""Writing LLVM IR as text, which is many times quicker than building it from objects.

Every value and address is an `i64`; an operand is its text.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence


class Double(str):
    """An operand of type `double`."""


class Bit(str):
    """An operand of type `i1`."""


_TYPE_NAMES: dict[type[str], str] = {str: "i64", Double: "double", Bit: "i1"}
OPERAND_CLASSES = {name: cls for cls, name in _TYPE_NAMES.items()}

# Alias classes. Any heap access without a finer class is `heap`.
_ALIAS_PARENTS = {"heap": "root", "state": "root", "global": "root"}
_ALIAS_PARENTS |= dict.fromkeys(["header", "element", "raw"], "heap")
DISTINCT_FIELDS = 8
_ALIAS_PARENTS |= {f"field{index}": "heap" for index in range(DISTINCT_FIELDS)}
_NUMBERS = {"root": 2} | {name: 10 + 2 * index for index, name in enumerate(_ALIAS_PARENTS)}
ALIAS = {name: f", !tbaa !{_NUMBERS[name] + 1}" for name in _ALIAS_PARENTS}

UNLIKELY = ", !prof !0"
STACK_POINTER = "call i64 @llvm.read_register.i64(metadata !1)"
METADATA = "\n".join(
    [
        '!0 = !{!"branch_weights", i32 1, i32 2000}',
        '!1 = !{!"rsp"}',
        '!2 = !{!"root"}',
        *[
            f'!{_NUMBERS[name]} = !{{!"{name}", !{_NUMBERS[parent]}, i64 0}}\n'
            f"!{_NUMBERS[name] + 1} = !{{!{_NUMBERS[name]}, !{_NUMBERS[name]}, i64 0}}"
            for name, parent in _ALIAS_PARENTS.items()
        ],
    ]
)


def type_name(operand: str) -> str:
    return _TYPE_NAMES[type(operand)]


def typed(operands: Sequence[str]) -> str:
    return ", ".join([f"{_TYPE_NAMES[type(operand)]} {operand}" for operand in operands])


def float_bits(number: float) -> int:
    bits: int = struct.unpack("<Q", struct.pack("<d", number))[0]
    return bits


def double(number: float) -> Double:
    return Double(f"0x{float_bits(number):016X}")


_ESCAPES = [chr(b) if 32 <= b < 127 and chr(b) not in '"\\' else f"\\{b:02X}" for b in range(256)]


def quoted(data: bytes) -> str:
    return '"' + "".join([_ESCAPES[byte] for byte in data]) + '"'


def address(symbol: str) -> str:
    return f"ptrtoint (ptr {symbol} to i64)"


class Merge:
    """A block that several others branch to, each with operands for its phis."""

    __slots__ = ("incoming", "label")

    def __init__(self, label: str) -> None:
        self.label = label
        self.incoming: list[tuple[str, Sequence[str]]] = []

    def phi(self, name: str, index: int) -> str:
        sources = ", ".join([f"[{values[index]}, %{block}]" for block, values in self.incoming])
        return f"  {name} = phi {type_name(name)} {sources}"


class Body:
    """The lines of one function. Whatever follows a terminator, up to a new block, is dropped."""

    def __init__(self) -> None:
        self.lines = ["entry:"]
        self.block = "entry"
        self.reachable = True
        self.counter = 0

    def fresh(self, prefix: str) -> str:
        self.counter += 1
        return f"{prefix}{self.counter}"

    def emit(self, instruction: str) -> None:
        if self.reachable:
            self.lines.append("  " + instruction)

    def let(self, instruction: str) -> str:
        self.counter += 1
        name = f"%v{self.counter}"
        if self.reachable:
            self.lines.append(f"  {name} = {instruction}")
        return name

    def stack_slot(self, type_: str) -> str:
        name = self.fresh("%m")
        self.lines[0] += f"\n  {name} = alloca {type_}"
        return name

    def pointer(self, base: str, offset: int = 0) -> str:
        pointer = self.let(f"inttoptr i64 {base} to ptr")
        return self.let(f"getelementptr i8, ptr {pointer}, i64 {offset}") if offset else pointer

    def end(self, terminator: str) -> None:
        self.emit(terminator)
        self.reachable = False

    def start(self, label: str) -> None:
        self.lines.append(label + ":")
        self.block = label
        self.reachable = True

    def branch(self, condition: str, then: str, otherwise: str, weights: str = "") -> None:
        self.end(f"br i1 {condition}, label %{then}, label %{otherwise}{weights}")

    def leave_if(self, condition: str, label: str) -> None:
        """A rare exit from straight-line code."""
        if self.reachable:
            onward = self.fresh("b")
            self.branch(condition, label, onward, UNLIKELY)
            self.start(onward)

    def merge(self, prefix: str = "b") -> Merge:
        return Merge(self.fresh(prefix))

    def jump(self, merge: Merge, operands: Sequence[str] = ()) -> None:
        if self.reachable:
            merge.incoming.append((self.block, operands))
            self.end(f"br label %{merge.label}")

    def arrive(self, merge: Merge) -> Sequence[str]:
        """Starts a merge's block, if anything jumps to it, and gives the merged operands."""
        if not merge.incoming:
            return ()
        self.start(merge.label)
        first = merge.incoming[0][1]
        if len(merge.incoming) == 1:
            return first
        names = [type(operand)(self.fresh("%v")) for operand in first]
        self.lines += [merge.phi(name, index) for index, name in enumerate(names)]
        return names
