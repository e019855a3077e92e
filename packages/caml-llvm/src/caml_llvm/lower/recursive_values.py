"""`let rec` on more than functions, as in `let rec ones = 1 :: ones`.

The type checker has made sure that no definition looks inside another. So each block is made
empty before any is computed, and filled in afterwards from the block that its definition gives.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import layout
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import CONSTANTS, EXITS, PARTS
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block, Mode
from caml_llvm.lower.instances import Group
from caml_llvm.lower.scope import Known, Scope, Use, Value
from caml_llvm.typer import tree


class _OnDemand(Value):
    """In the library, a recursive group is left out unless one of its values is used."""

    def __init__(self, bindings: Sequence[tree.Binding], index: int, scope: Scope) -> None:
        self.bindings = bindings
        self.index = index
        self.scope = scope

    def get(self, use: Use) -> Expr:
        pattern = self.bindings[self.index].pattern
        assert isinstance(pattern, tree.PVar)
        if self.scope.names[pattern.ident] is self:
            block = Block(Mode.TOP)
            define_recursive_values(self.bindings, self.scope, block)
            self.scope.context.prelude.steps.append(block)
        value: Value = self.scope.names[pattern.ident]
        return value.get(use)


def define_recursive_values(bindings: Sequence[tree.Binding], scope: Scope, block: Block) -> None:
    idents = [binding.pattern.ident for binding in bindings if type(binding.pattern) is tree.PVar]
    if block.mode is Mode.LIBRARY:
        scope.names.update({name: _OnDemand(bindings, i, scope) for i, name in enumerate(idents)})
        return
    empty, independent = block.reserve(), block.reserve()
    functions = [binding for binding in bindings if isinstance(binding.expr, tree.Function)]
    Group(functions, True, scope, block)
    places: list[tuple[ir.Var | ir.Global, Expr, tree.Expr]] = []
    for ident, binding in zip(idents, bindings, strict=True):
        if not isinstance(binding.expr, tree.Function):
            place = ir.Var(ident.name) if block.mode is Mode.LOCAL else ir.Global(ident.name)
            atom: Expr = place if isinstance(place, ir.Var) else ir.GetGlobal(place)
            scope.names[ident] = Known(atom)
            places.append((place, atom, binding.expr))
    for place, atom, expr in places:
        value = scope.lower(expr)
        made = _result(value, {})
        if isinstance(made, ir.Lambda):
            _set(empty, place, _forwarder(made.name, value, empty, block))
        elif isinstance(made, ir.Alloc):
            _set(empty, place, _empty_block(made.tag, len(made.fields)))
            _fill(atom, made, block.let("contents", value), block)
        elif type(made) in CONSTANTS:
            _set(empty, place, made)
            block.run(value)
        else:
            _set(independent, place, value)


def _set(block: Block, place: ir.Var | ir.Global, value: Expr) -> None:
    if isinstance(place, ir.Var):
        block.steps.append((place, value))
    else:
        block.run(ir.SetGlobal(place, value))


def _empty_block(tag: int, size: int) -> Expr:
    if tag == layout.FLOAT_ARRAY_TAG:
        return code.prim("float_array_create", ir.Int(size))
    return code.prim("obj_block", ir.Int(tag), ir.Int(size))


def _fill(target: Expr, made: ir.Alloc, contents: Expr, block: Block) -> None:
    held = ir.Type.FLOAT if made.tag == layout.FLOAT_ARRAY_TAG else ir.Type.VALUE
    # The optimiser must not see these writes as the block's one initialisation.
    target = block.let("target", code.prim("opaque", target))
    # A long array is filled by stores of elements, which reads of fields must not pass.
    if len(made.fields) > code.MOST_FIELDS_BACKWARDS:
        contents = block.let("contents", code.prim("opaque", contents))
    for index in range(len(made.fields)):
        block.run(ir.SetField(target, index, ir.Field(contents, index, held, made.mutable), held))


def _forwarder(name: str, value: Expr, before: Block, after: Block) -> Expr:
    """A closure's size is not known yet, so `let rec f = let ... in fun ...` goes by a cell."""
    cell = before.define("cell", _empty_block(0, 1))
    after.run(ir.SetField(cell, 0, value))
    argument = ir.Var("argument")
    return ir.Lambda(name, (argument,), ir.Apply(ir.Field(cell, 0, mutable=True), (argument,)))


def _result(value: Expr, bound: dict[ir.Var, Expr]) -> Expr:
    """The expression that makes the result of `value`, as far as one can be singled out."""
    while True:
        if isinstance(value, ir.Let):
            bound[value.var] = value.value
        elif isinstance(value, ir.LetRec):
            bound.update(value.bindings)
        if isinstance(value, ir.Let | ir.LetRec | ir.Seq):
            value = value.body
        elif isinstance(value, ir.Var) and value in bound:
            value = bound[value]
        elif isinstance(value, ir.Join | ir.If | ir.Switch):
            branches = PARTS[type(value)](value)[not isinstance(value, ir.Join) :]
            results = [_result(branch, bound) for branch in branches]
            returning = [result for result in results if type(result) not in EXITS]
            return value if len(returning) > 1 else (returning or results)[0]
        else:
            return value
