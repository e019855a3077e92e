"""Where each value comes from, where it is copied to, and how it is finally used.

A *slot* holds a value: a variable, a global, or a function's result. Copies
(arguments, jumps, returns, assignments) are edges between slots. Functions that
reach one another by tail calls share their result slots, so that any change to
those keeps such calls tail calls.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Global, Label, Type, Var
from caml_llvm.ir.primitives import PRIMITIVES
from caml_llvm.optimise.flat import BLOCKS, OPERANDS, UNBOXING, common_type
from caml_llvm.optimise.index import Index
from compilerkit_core.graphs import strong_components

Slot = Var | Global


class Flow:
    def __init__(self, program: ir.Program, index: Index) -> None:
        self.targets: dict[Slot, list[Slot]] = defaultdict(list)
        self.origins: dict[Slot, list[Slot]] = defaultdict(list)
        self.definitions: dict[Slot, list[Expr]] = defaultdict(list)
        """The operations and constants that fill each slot, other than copies."""
        self.reads: dict[Slot, list[ir.Field]] = defaultdict(list)
        """Reads of immutable fields."""
        self.tested: set[Slot] = set()
        """Asked whether it is an immediate."""
        self.numbered: set[Slot] = set()
        """Used as an immediate."""
        self.tagged: set[Slot] = set()
        self.unboxed: set[Slot] = set()
        self.escaping: set[Slot] = set()
        """Used in any other way."""
        self.fixed: set[Slot] = set()
        """Filled or read by code that can't be changed."""
        self.merges: set[Slot] = set()
        """Parameters and results, which stand between a definition and its uses."""
        self.labels: dict[Label, tuple[Var, ...]] = {}
        self.results: dict[Function, tuple[Var, ...]] = {}
        first_class = index.first_class(program)
        for group in _tail_call_groups(program, index, first_class):
            columns = zip(*[function.results for function in group], strict=True)
            slots = tuple([Var("result", common_type(types)) for types in columns])
            self.results.update(dict.fromkeys(group, slots))
        for function in program.functions:
            if function in first_class:
                self.fixed.update(function.params, self.results[function])
                self.escaping.update(self.results[function])
            if function.closure:
                self.fixed.add(function.closure)
            results = self.results[function]
            self.merges.update(function.params, results)
            for bound, op in index[function].operations:
                self.note(results if bound is None else bound, op)

    def copy(self, sources: Iterable[Expr | Global], slots: Iterable[Slot]) -> None:
        for source, slot in zip(sources, slots, strict=False):
            if type(source) is Var or type(source) is Global:
                self.targets[source].append(slot)
                self.origins[slot].append(source)
            else:
                assert not isinstance(source, Global)
                self.definitions[slot].append(source)

    def note(self, bound: Sequence[Var], op: Expr) -> None:
        uses = self.escaping
        if type(op) is ir.Prim:
            if op.name in UNBOXING:
                uses = self.unboxed
            elif op.name == "tag":
                uses = self.tagged
            elif op.name == "is_int":
                uses = self.tested
            elif op.name == "is_readable":
                uses = set()  # It only guards reads, and parts are always safe to read.
            elif tests_constant(op):
                self.tested.update([atom for atom in op.args if type(atom) is Var])
                uses = self.numbered
            elif Type.VALUE not in PRIMITIVES[op.name].params:
                uses = self.numbered
        elif type(op) is ir.Field:
            if not op.mutable and type(op.block) is Var:
                self.reads[op.block].append(op)
                self.copy([op], bound)
                return
        elif type(op) in BLOCKS:
            if type(op) is ir.Join or type(op) is ir.Loop:
                self.labels[op.label] = op.params
                self.merges.update(op.params)
            if type(op) is ir.Loop:
                self.copy(op.args, op.params)
                return
            if type(op) is ir.Try or type(op) is ir.For:
                self.fixed.add(op.var)
            if type(op) is not ir.For:
                self.merges.update(bound)
                bound = ()
            uses = self.numbered
        elif self.note_copies(bound, op):
            return
        if bound:
            self.definitions[bound[0]].append(op)
        for atom in OPERANDS[type(op)](op):
            if type(atom) is Var:
                uses.add(atom)

    def note_copies(self, bound: Sequence[Var], op: Expr) -> bool:
        match op:
            case ir.Call(function, args):
                self.copy(args, function.params)
                self.copy(self.results[function], bound)
            case Var():
                self.copy([op], bound)
            case ir.Jump(label, args):
                self.copy(args, self.labels[label])
            case ir.GetGlobal(target):
                self.copy([target], bound)
            case ir.Assign(slot, value) | ir.SetGlobal(slot, value):
                self.copy([value, ir.UNIT], [slot, *bound])
            case ir.Values(items):
                self.copy(items, bound)
            case ir.Raise(exception):
                if type(exception) is Var:
                    self.escaping.add(exception)
            case _:
                return type(op) is ir.Unreachable
        return True


def tests_constant(op: ir.Prim) -> bool:
    return op.name in ("eq", "ne") and type(op.args[1]) is ir.Int


def reach(start: Iterable[Slot], edges: Mapping[Slot, Sequence[Slot]]) -> dict[Slot, None]:
    """`start`, and every slot that `edges` lead to from there."""
    found = dict.fromkeys(start)
    pending = list(found)
    for slot in pending:
        for other in edges.get(slot, ()):
            if other not in found:
                found[other] = None
                pending.append(other)
    return found


def _tail_call_groups(
    program: ir.Program, index: Index, first_class: set[Function]
) -> list[list[Function]]:
    """The cycles of tail calls. Any other can't run repeatedly without a return in between."""

    def callees(function: Function | None) -> Iterable[Function | None]:
        """None stands for an unknown callee."""
        if function is None:
            return first_class
        return [
            op.function if type(op) is ir.Call else None
            for bound, op in index[function].operations
            if bound is None and (type(op) is ir.Call or type(op) is ir.Apply)
        ]

    groups = strong_components([None, *program.functions], callees)
    return [[function for function in group if function] for group in groups]
