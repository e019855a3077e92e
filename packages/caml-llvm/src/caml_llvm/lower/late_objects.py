"""Objects with an ancestor that is known only at run time, as one from a first-class module is.

Such an object is put together as it is made. A variable's position is a run-time value, and a
method is a closure in a cell, which a later definition overwrites. Names are still resolved at
compile time: a class is handed the cells and positions of the members in its signature.
"""

from __future__ import annotations

from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.objects import Blueprint, Code, Members, MethodSlot, Position
from caml_llvm.lower.scope import Context
from caml_llvm.typer.declarations import ClassSignature

_METHODS = 2
"""The field that holds the cells of the public methods."""


class _Closure(NamedTuple):
    code: Expr

    def function(self) -> Expr:
        return self.code


def _content(cell: Expr) -> Expr:
    return ir.Field(cell, 0, mutable=True)


class LateBlueprint(Blueprint):
    """`plan` is the `CamlinternalClass.blueprint` that is being filled, if one was handed down."""

    def __init__(self, context: Context, block: Block, plan: Expr | None = None) -> None:
        super().__init__(context)
        self.plan = plan or block.let(
            "plan", context.call_library("CamlinternalClass.create", ir.UNIT)
        )
        self.start = block.reserve()
        self.cells: dict[MethodSlot, Expr] = {}
        self.unwritten: list[tuple[Block, Code, Expr | None]] = []
        """The methods, each with its cell, and the initializers."""

    def _call(self, name: str, *args: Expr) -> Expr:
        return self.context.call_library("CamlinternalClass." + name, self.plan, *args)

    def _cell(self, slot: MethodSlot, given: Expr | None = None) -> Expr:
        if slot not in self.cells:
            cell = self.cells[slot] = self.start.let("cell", given or ir.Alloc(0, (ir.UNIT,), True))
            slot.code = _Closure(_content(cell))
        return self.cells[slot]

    def new_variable(self) -> Position:
        return self.start.let("position", self._call("new_variable"))

    def set_variable(self, position: Position, value: Expr, block: Block) -> None:
        assert not isinstance(position, int)
        block.run(self._call("set_variable", position, value))

    def define(self, slot: MethodSlot, method: Code, block: Block) -> None:
        self.unwritten.append((block.reserve(), method, self._cell(slot)))

    def add_initializer(self, initializer: Code, block: Block) -> None:
        self.unwritten.append((block.reserve(), initializer, None))

    def inherited(self, slot: MethodSlot, block: Block) -> _Closure:
        return _Closure(block.let("inherited", _content(self._cell(slot))))

    def hand_down(self, members: Members, signature: ClassSignature) -> Expr:
        """The block from which a class with this signature `receive`s its members."""
        fields = [self._cell(members.method(name)) for name in sorted(signature.methods)]
        for name in sorted(signature.variables):
            position = members.variable(name)
            assert not isinstance(position, int)
            fields.append(position)
        return code.allocate(0, fields)

    def receive(self, members: Members, signature: ClassSignature, given: Expr) -> None:
        for index, name in enumerate(sorted(signature.methods)):
            self._cell(members.method(name), ir.Field(given, index))
        for index, name in enumerate(sorted(signature.variables), len(signature.methods)):
            members.variables[name] = self.start.let("position", ir.Field(given, index))

    def write_code(self) -> None:
        """Comes last, when it is known which methods have cells."""
        for place, body, cell in self.unwritten:
            closure = body.lower()
            if cell is None:
                place.run(self._call("add_initializer", closure))
            else:
                place.run(ir.SetField(cell, 0, closure))

    def instantiate(self, members: Members, block: Block) -> Expr:
        self.write_code()
        cells = {name: self.cells[s] for name, s in members.methods.items() if s in self.cells}
        entries = {}
        for index, name in enumerate(cells):
            receiver = ir.Var("self")
            method = _content(ir.Field(ir.Field(receiver, _METHODS), index))
            function = ir.Function("#" + name, (receiver,), ir.Apply(method, (receiver,)))
            self.context.functions.append(function)
            entries[name] = ir.FunctionRef(function)
        number = self.new_class(entries)
        return self._call("instantiate", number, code.allocate(0, list(cells.values())))
