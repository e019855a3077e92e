"""The runtime's functions and variables, as generated code sees them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass

from caml_llvm.backend.text import OPERAND_CLASSES, Body, typed

BACKEND_FOLDER = os.path.dirname(__file__)
RUNTIME_FOLDER = os.path.join(os.path.dirname(BACKEND_FOLDER), "runtime")
EXPORT_PREFIX = "caml.export."
"""Followed by its index, the C name of each of a program's `exports`."""


@dataclass(slots=True)
class Symbol:
    key: str
    """`module.name`."""
    name: str
    params: tuple[str, ...] | None = None
    """None for a variable."""
    result: str = "i64"
    convention: str = ""
    attributes: str = ""
    promises: str = ""
    """The attributes that only other modules see."""
    definition: str = ""

    @property
    def is_inline(self) -> bool:
        return self.attributes == "alwaysinline"

    @property
    def is_state(self) -> bool:
        """Whether the program, not the runtime, defines it."""
        return self.key.startswith("state.")

    @property
    def declaration(self) -> str:
        if self.params is None:
            return f"{self.name} = external global i64"
        params = ", ".join(self.params)
        head = f"{self.convention}{self.result} {self.name}({params})"
        return f"declare {head} nounwind {self.promises}"

    def call(self, body: Body, operands: Sequence[str]) -> str:
        instruction = f"call {self.convention}{self.result} {self.name}({typed(operands)})"
        if self.result == "void":
            body.emit(instruction)
            return "1"
        if self.result == "i32":
            return body.let(f"sext i32 {body.let(instruction)} to i64")
        return OPERAND_CLASSES[self.result](body.let(instruction))
