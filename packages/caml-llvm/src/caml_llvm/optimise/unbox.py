"""Passes numbers, tuples, options and closures around as their parts, in registers.

    f(p) = p.0 + p.1       f(alloc(a, b))

becomes `f(x, y) = x + y` and `f(a, b)`; likewise for results, loops, joins and
mutable variables. Unused and constant parameters go too. One round unpacks one level of
nesting: an option, then the pair in it, then the floats in that.
"""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Global, Type, Var
from caml_llvm.ir.traverse import CONSTANTS, EXITS, map_parts
from caml_llvm.optimise.flat import (
    BLOCKS,
    BOX,
    OPERANDS,
    Statement,
    assemble,
    fields_of,
    split,
    together,
    type_of,
    with_blocks,
)
from caml_llvm.optimise.flow import Flow, Slot, tests_constant
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.layouts import Constant, Fields, Layout, Number, choose_layouts, is_fresh
from caml_llvm.optimise.simplify import simplify

_ROUNDS = 4

_Slots = Sequence[Slot]


def unbox(program: ir.Program, index: Index) -> ir.Program:
    for _ in range(_ROUNDS):
        flow = Flow(program, index)
        layouts = choose_layouts(program, flow)
        if not layouts:
            break
        rewriter = _Rewriter(flow, layouts)
        affected = [f for f in program.functions if rewriter.affects(f, index)]
        for function in affected:
            function.body = rewriter.block(function.body, flow.results[function])
        for function in affected:
            function.params = rewriter.variables(function.params)
            function.results = tuple([v.type for v in rewriter.variables(flow.results[function])])
        for function in affected:
            simplify(function)
        index.prune(program)
    return program


def _filler(kind: Type) -> Expr:
    """A harmless value for a field that the block at hand lacks."""
    raw = ir.Float(0.0) if kind in (Type.FLOAT, Type.BOXED_FLOAT) else ir.Word(0)
    return raw if kind.is_raw else ir.Boxed(kind, raw) if kind in BOX else ir.UNIT


class _Rewriter:
    def __init__(self, flow: Flow, layouts: dict[Slot, Layout]) -> None:
        self.flow = flow
        self.layouts = layouts
        self.parts: dict[Var, tuple[Var, ...]] = {}
        self.globals: dict[Global, Global] = {}
        for slot, layout in layouts.items():
            if isinstance(slot, Global):
                self.globals[slot] = Global(slot.name, layout.types[0], slot.mutable)
            else:
                self.parts[slot] = tuple([Var(slot.name, t, slot.mutable) for t in layout.types])

    def affects(self, function: Function, index: Index) -> bool:
        listing, changed = index[function], self.layouts.keys()
        for other in [function, *listing.called]:
            if not changed.isdisjoint(other.params + self.flow.results[other]):
                return True
        for bound, op in listing.operations:
            if bound and not changed.isdisjoint(bound):
                return True
            if type(op) is ir.Join or type(op) is ir.Loop:
                if not changed.isdisjoint(op.params):
                    return True
            elif (type(op) is ir.GetGlobal or type(op) is ir.SetGlobal) and op.target in changed:
                return True
        return False

    def variables(self, old: Sequence[Var]) -> tuple[Var, ...]:
        return tuple([part for var in old for part in self.parts.get(var, (var,))])

    def block(self, block: Expr, slots: _Slots) -> Expr:
        statements, tail = split(block)
        out: list[Statement] = []
        for bound, op in statements:
            if bound and bound[0].mutable:
                items = self.copies([op], bound, out)
                out += [((v,), item) for v, item in zip(self.variables(bound), items, strict=True)]
            else:
                out.append((self.variables(bound), self.operation(op, bound, out)))
        return assemble(out, self.operation(tail, slots, out))

    def operation(self, op: Expr, slots: _Slots, out: list[Statement]) -> Expr:
        """`op`, giving its results in the layouts of `slots`."""
        match op:
            case ir.Jump(label, args):
                return ir.Jump(label, self.copies(args, self.flow.labels[label], out))
            case ir.Loop(label, params, args, body):
                args = self.copies(args, params, out)
                return ir.Loop(label, self.variables(params), args, self.block(body, slots))
            case ir.Join(label, params, body, handler):
                blocks = [self.block(body, slots), self.block(handler, slots)]
                return ir.Join(label, self.variables(params), *blocks)
            case ir.If() | ir.Switch() | ir.Try():
                blocks = [self.block(inner, slots) for inner in BLOCKS[type(op)](op)]
                return with_blocks(self.with_operands(op), blocks)
            case ir.Call(function, args):
                call = ir.Call(function, self.copies(args, function.params, out))
                results = self.flow.results[function]
                if not slots or self.agree(results, slots):
                    return call
                received = [Var("result", result.type) for result in results]
                for result, var in zip(results, received, strict=True):
                    self.adopt(var, result)
                out.append((self.variables(received), call))
                return together(self.copies(received, slots, out))
            case ir.Values(items):
                return together(self.copies(items, slots, out))
            case ir.GetGlobal(target) if target in self.globals and slots:
                self.adopt(var := Var(target.name), target)
                out.append((self.parts[var], ir.GetGlobal(self.globals[target])))
                op = var
        if type(op) is not Var and type(op) not in CONSTANTS:
            op = self.plain(op, out)
        if not slots or type(op) in EXITS:
            return ir.UNIT if type(op) is Var else op
        return together(self.copies([op], slots, out))

    def agree(self, left: _Slots, right: _Slots) -> bool:
        return [self.layouts.get(s) for s in left] == [self.layouts.get(s) for s in right]

    def adopt(self, var: Var, like: Slot) -> None:
        if (layout := self.layouts.get(like)) is not None:
            self.layouts[var] = layout
            self.parts[var] = tuple([Var(var.name, kind) for kind in layout.types])

    def plain(self, op: Expr, out: list[Statement]) -> Expr:
        """`op`, giving its result whole."""
        match op:
            case ir.Field(Var() as block, index) if isinstance(
                layout := self.layouts.get(block), Fields
            ):
                return self.parts[block][layout.flag + layout.number + layout.indices.index(index)]
            case ir.Prim(name, (Var() as var, *others)) if isinstance(
                self.layouts.get(var), Fields
            ):
                if name == "is_readable":
                    return ir.TRUE
                flag = self.parts[var][0]
                if name == "is_int":
                    return flag
                if name == "tag":
                    return self.whole(var)
                if tests_constant(op):
                    equal = ir.Prim(name, (self.whole(var), *others))
                    return ir.If(flag, equal, ir.Int(int(name == "ne")))
            case ir.Assign(var, value):
                items = self.copies([value], [var], out)
                for part, item in zip(self.variables([var]), items, strict=True):
                    out.append(((), ir.Assign(part, item)))
                return ir.UNIT
            case ir.SetGlobal(target, value):
                [item] = self.copies([value], [target], out)
                return ir.SetGlobal(self.globals.get(target, target), item)
            case ir.For(body=body):
                return with_blocks(self.with_operands(op), [self.block(body, ())])
        return self.with_operands(op)

    def with_operands(self, op: Expr) -> Expr:
        if any([type(atom) is Var and atom in self.parts for atom in OPERANDS[type(op)](op)]):
            return map_parts(op, self.whole)
        return op

    def whole(self, expr: Expr) -> Expr:
        if type(expr) is not Var or expr not in self.parts:
            return expr
        layout = self.layouts[expr]
        if isinstance(layout, Constant):
            return layout.value
        if isinstance(layout, Number):
            return ir.Prim(BOX[layout.boxed], self.parts[expr])
        # Without a number, this is a copy that nothing will look at.
        return self.parts[expr][layout.flag] if layout.number else _filler(expr.type)

    def copies(
        self, items: Sequence[Expr], slots: _Slots, out: list[Statement]
    ) -> tuple[Expr, ...]:
        found: list[Expr] = []
        for item, slot in zip(items, slots, strict=True):
            layout = self.layouts.get(slot)
            if layout is None:
                found.append(self.whole(item))
            elif type(item) is Var and self.layouts.get(item) == layout:
                found += self.parts[item]
            elif isinstance(layout, Number):
                name = "unbox_float" if layout.boxed is Type.BOXED_FLOAT else "unbox_word"
                found.append(ir.Prim(name, (self.whole(item),)))
            elif isinstance(layout, Fields) and layout.types:
                found += self.unpack(self.whole(item), layout, out)
        return tuple(found)

    def unpack(self, value: Expr, layout: Fields, out: list[Statement]) -> Sequence[Expr]:
        wanted = list(zip(layout.indices, layout.field_types, strict=True))
        if is_fresh(value) or type(value) is ir.Data:
            fields = fields_of(value)
            parts = [
                fields[index]
                if index < len(fields) and type_of(fields[index]).is_raw == kind.is_raw
                else _filler(kind)
                for index, kind in wanted
            ]
            tag = ir.Int(value.tag if isinstance(value, ir.Alloc | ir.Data) else 0)
            return [*[ir.FALSE] * layout.flag, *[tag] * layout.number, *parts]
        fillers = [_filler(kind) for kind in layout.field_types]
        whole, results = Var("whole"), tuple([Var("part", kind) for kind in layout.field_types])
        out.append(((whole,), value))
        if results:
            reads = together([ir.Field(whole, index, kind) for index, kind in wanted])
            out.append((results, ir.If(ir.Prim("is_readable", (whole,)), reads, together(fillers))))
        flag = ir.Prim("is_int", (whole,))
        number = ir.If(flag, whole, ir.UNIT)
        return [*[flag] * layout.flag, *[number] * layout.number, *results]
