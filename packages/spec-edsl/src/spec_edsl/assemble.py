"""Collects instructions, each with its own exception handler, into a code object."""

from __future__ import annotations

from collections.abc import Iterable
from types import CodeType
from typing import NamedTuple

from bytecode import Bytecode
from bytecode.instr import Instr, InstrLocation, Label, TryBegin, TryEnd

from spec_edsl.versions import Op

NOWHERE = InstrLocation(None, None, None, None)


class Catch(NamedTuple):
    """Where an exception goes, and the depth to which it cuts the stack."""

    label: Label
    depth: int
    lasti: bool = True


class Assembly:
    def __init__(self) -> None:
        self._items: list[Instr | Label | TryBegin | TryEnd] = []
        self._catch: Catch | None = None
        self._entry: TryBegin | None = None

    def add(
        self, items: Iterable[Op | Instr | Label], at: InstrLocation, catch: Catch | None = None
    ) -> None:
        for item in items:
            if catch != self._catch and not isinstance(item, Label):
                self._switch(catch)
            self._items.append(Instr(*item, location=at) if isinstance(item, tuple) else item)

    def _switch(self, catch: Catch | None) -> None:
        if self._entry:
            self._items.append(TryEnd(self._entry))
        self._catch = catch
        self._entry = TryBegin(catch.label, catch.lasti, catch.depth) if catch else None
        if self._entry:
            self._items.append(self._entry)

    def finish(self, header: Bytecode, stack_size: int) -> CodeType:
        """Fill `header`, which gives the names and flags, with the instructions.

        Stack depths come from the caller, who knows them. The library would
        search for them, in time that grows faster than the code.
        """
        self._switch(None)
        header[:] = self._items
        return header.to_code(stacksize=stack_size, compute_exception_stack_depths=False)
