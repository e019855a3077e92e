"""A run of definitions that is still being written.

A definition is lowered when something first uses it, which is after the code that follows it
has been started. So it reserves its place, and the block becomes an expression only at the end.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import CONSTANTS
from caml_llvm.lower.code import ATOMS


class Mode(Enum):
    LOCAL = auto()
    """May run many times, and defines local variables. All the others run once."""
    TOP = auto()
    """A value whose definition has no effects is left out unless it is used."""
    RECURSIVE = auto()
    """Among recursive modules, where the time at which a value is computed matters."""
    LIBRARY = auto()
    """Every value is left out unless it is used, and then goes after those that it needs."""


class _Join(NamedTuple):
    label: ir.Label
    params: tuple[ir.Var, ...]
    code: Expr


class Functions:
    """A place for functions, which can be referred to before they are defined."""

    def __init__(self, everywhere: list[ir.Function] | None, recursive: bool) -> None:
        self.everywhere = everywhere
        self.recursive = recursive
        self.local: list[tuple[ir.Var, ir.Lambda]] = []

    def declare(self, name: str) -> ir.Var | ir.FunctionRef:
        if self.everywhere is None:
            return ir.Var(name.rpartition(".")[2] or name)
        self.everywhere.append(ir.Function(name, (), ir.UNIT))
        return ir.FunctionRef(self.everywhere[-1])

    def define(self, reference: ir.Var | ir.FunctionRef, code: ir.Lambda) -> None:
        if isinstance(reference, ir.Var):
            self.local.append((reference, code))
            return
        function = reference.function
        function.params, function.body = code.params, code.body
        function.results, function.inline = (code.result,), code.inline

    def around(self, body: Expr) -> Expr:
        if self.recursive and self.local:
            return ir.LetRec(tuple(self.local), body)
        for variable, code in self.local:
            body = ir.Let(variable, code, body)
        return body


class Block:
    __slots__ = ("mode", "steps")

    def __init__(self, mode: Mode = Mode.LOCAL) -> None:
        self.mode = mode
        self.steps: list[tuple[ir.Var | None, Expr] | _Join | Functions | Block] = []

    def run(self, code: Expr) -> None:
        if type(code) not in ATOMS:
            self.steps.append((None, code))

    def let(self, name: str, value: Expr, held_as: ir.Type = ir.Type.VALUE) -> Expr:
        """Compute a value for the code that follows, but not for top-level functions."""
        if type(value) in ATOMS:
            return value
        variable = ir.Var(name, held_as)
        self.steps.append((variable, value))
        return variable

    def define(self, name: str, value: Expr, held_as: ir.Type = ir.Type.VALUE) -> Expr:
        """Compute a value for everything that follows."""
        if self.mode is Mode.LOCAL:
            return self.let(name, value, held_as)
        if type(value) in CONSTANTS or type(value) is ir.GetGlobal:
            return value
        target = ir.Global(name, held_as)
        self.run(ir.SetGlobal(target, value))
        return ir.GetGlobal(target)

    def join(self, label: ir.Label, params: tuple[ir.Var, ...], code: Expr) -> None:
        """Run `code`, which goes on with the rest of the block by a jump to `label`."""
        self.steps.append(_Join(label, params, code))

    def reserve(self, mode: Mode | None = None) -> Block:
        if self.mode is Mode.LIBRARY:
            return self
        inner = Block(mode or self.mode)
        self.steps.append(inner)
        return inner

    def functions(self, everywhere: list[ir.Function], recursive: bool) -> Functions:
        if self.mode is not Mode.LOCAL:
            return Functions(everywhere, recursive)
        place = Functions(None, recursive)
        self.steps.append(place)
        return place

    def around(self, body: Expr) -> Expr:
        """The block's steps, and then `body`."""
        for step in reversed(self.steps):
            if isinstance(step, _Join):
                body = ir.Join(step.label, step.params, step.code, body)
            elif isinstance(step, tuple):
                variable, value = step
                body = ir.Seq(value, body) if variable is None else ir.Let(variable, value, body)
            else:
                body = step.around(body)
        return body
