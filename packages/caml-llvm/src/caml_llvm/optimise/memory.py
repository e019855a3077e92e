"""Tells the simplifier when a value that it has read or written may have changed since.

Each place has a version, which any write that may reach it advances, and a read is
shared only with one of the same version. Code is simplified in an order in which it
may run, except that a loop's writes also come before its start.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Global
from caml_llvm.ir.primitives import PRIMITIVES, Effect

Key = tuple[object, ...]

_SORTS = ("any", "value", "int", "float")
ELEMENT_READS = frozenset([f"{sort}_array_get" for sort in _SORTS] + ["bytes_get"])
_ELEMENT_WRITES = frozenset([f"{sort}_array_set" for sort in _SORTS] + ["bytes_set"])
_EVERYTHING, _HEAP = "everything", "heap"
_MAX_TRACKED = 32


class Memory:
    """A place is a variable, a global, a field's index in any block, or any "element"."""

    def __init__(self) -> None:
        self.versions: dict[object, int] = {_EVERYTHING: 0, _HEAP: 0}
        self.clock = 0
        self.log: list[tuple[object, int]] = []

    def variable(self, var: Expr) -> Key:
        return var, self.versions.get(var, 0), self.versions[_EVERYTHING]

    def place(self, place: object) -> Key:
        versions = self.versions
        return place, versions.get(place, 0), versions[_EVERYTHING], versions[_HEAP]

    def of_global(self, target: Global) -> Key:
        return self.place(target) if target.mutable else (target,)

    def write(self, place: object) -> None:
        self.clock += 1
        self.log.append((place, self.versions.get(place, 0)))
        self.versions[place] = self.clock

    def primitive(self, op: ir.Prim) -> None:
        if op.name in _ELEMENT_WRITES:
            self.write("element")
        elif PRIMITIVES[op.name].effect is Effect.WRITES:
            self.write(_HEAP)

    def clobber(self, op: Expr) -> Expr:
        """Notes that `op` may write anything but a local variable."""
        self.write(_HEAP)
        return op

    def enter_loop(self) -> None:
        self.write(_EVERYTHING)

    def undo(self, mark: int, written: set[object]) -> None:
        """Takes back a branch's writes, which its siblings never see, and collects the places."""
        while len(self.log) > mark:
            place, self.versions[place] = self.log.pop()
            written.add(place)

    def redo(self, written: set[object]) -> None:
        for place in written if len(written) <= _MAX_TRACKED else [_EVERYTHING]:
            self.write(place)
