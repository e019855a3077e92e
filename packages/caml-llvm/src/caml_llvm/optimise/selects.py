"""Joins two branches that do the same things to different values, as a merge does.

    if x <= y then x :: merge xs right else y :: merge left ys

becomes one call and one cell, whose operands are chosen without a branch. Only
comparisons of two values, one of them fresh from memory, are treated so: those
are the tests that a processor can't predict.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Type, Var
from caml_llvm.ir.traverse import PARTS, map_parts
from caml_llvm.optimise.flat import (
    OPERANDS,
    Statement,
    assemble,
    common_type,
    split,
    type_of,
)
from caml_llvm.optimise.index import Index
from caml_llvm.optimise.simplify import simplify

_ORDERINGS = {f"{kind}_{name}" for kind in ("int", "float") for name in ("lt", "le", "gt", "ge")}
_COMPARISONS = {"bytes_compare", "float_compare"}
_LOADS = {"int_array_get", "float_array_get", "value_array_get", "unbox_float", *_COMPARISONS}
_MAX_STATEMENTS = 12
_MAX_CHOICES = 5


def choose_without_branches(program: ir.Program, index: Index) -> ir.Program:
    for function in program.functions:
        operations = index[function].operations
        # A control operation is listed before the results of its branches, and must win.
        definitions = {bound[0]: op for bound, op in reversed(operations) if bound}
        replaced = {
            id(op): merged
            for _, op in operations
            if type(op) is ir.If and (merged := _merged(op, definitions))
        }
        if replaced:
            function.body = _replace(function.body, replaced)
            simplify(function)
    return program


def _replace(expr: Expr, replaced: dict[int, Expr]) -> Expr:
    return replaced.get(id(expr)) or map_parts(expr, lambda part: _replace(part, replaced))


def _merged(branch: ir.If, definitions: dict[Var, Expr]) -> Expr | None:
    test = definitions.get(branch.test) if type(branch.test) is Var else None
    if type(test) is not ir.Prim or test.name not in _ORDERINGS:
        return None
    sources = [definitions.get(atom, atom) for atom in test.args if type(atom) is Var]
    loads = [op for op in sources if type(op) is ir.Field or _name(op) in _LOADS]
    if not loads or (len(sources) < 2 and _name(loads[0]) not in _COMPARISONS):
        return None
    # A block that the test has read from is known to be one, with the constructor in question.
    readable: set[Var] = set()
    for op in loads:
        for atom in PARTS[type(op)](op):
            if type(atom) is Var:
                if type(op) is ir.Field:
                    readable.add(atom)
                loads += [x for x in [definitions.get(atom)] if type(x) is ir.Field]
    zipper = _Zipper(branch.test, readable)
    match branch.otherwise:
        case ir.Let(second, ir.Prim(name, args), ir.If(tested, other, equal)) if (
            tested is second and args == test.args and {name, test.name} == {"int_lt", "int_gt"}
        ):
            # Of three ways, the test for equality is the one that is predictable.
            unequal = zipper.zip(branch.then, other)
            three = unequal and ir.If(ir.Prim("eq", args), equal, unequal)
            return three and ir.Let(second, ir.Prim(name, args), three)
    return zipper.zip(branch.then, branch.otherwise)


def _name(op: Expr) -> str | None:
    return op.name if type(op) is ir.Prim else None


def _form(op: Expr) -> object:
    """What must agree for two operations to be one; None if nothing would do."""
    match op:
        case ir.Prim(name):
            return name
        case ir.Alloc(tag, fields, mutable):
            return tag, len(fields), mutable
        case ir.Call(target) | ir.Jump(target) | ir.SetGlobal(target):
            return type(op), target
        case ir.SetField(_, index, _, kind):
            return index, kind
    return None


class _Zipper:
    def __init__(self, test: Expr, readable: set[Var]) -> None:
        self.test = test
        self.readable = readable
        self.out: list[Statement] = []
        self.shared: dict[Var, Var] = {}
        """For each result in the second branch, its twin in the first."""
        self.loaded: set[int] = set()
        self.paired = 0
        self.choices: dict[tuple[int, int], Expr] = {}

    def zip(self, then: Expr, otherwise: Expr) -> Expr | None:
        (left, left_tail), (right, right_tail) = split(then), split(otherwise)
        if max(len(left), len(right)) > _MAX_STATEMENTS:
            return None
        left.reverse()
        right.reverse()
        while True:
            self.speculate(left, taken=True)
            self.speculate(right, taken=False)
            if not left or not right:
                break
            (bound, one), (twins, other) = left.pop(), right.pop()
            if len(bound) != len(twins) or not (op := self.pair(one, other)):
                return None
            self.out.append((bound, op))
            self.out += [((twin,), var) for twin, var in zip(twins, bound, strict=True)]
            self.shared.update(zip(twins, bound, strict=True))
        if left or right:
            return None
        is_unit = left_tail is right_tail is ir.UNIT
        tail = ir.UNIT if is_unit else self.pair(left_tail, right_tail)
        if tail is None or not self.paired or len(self.choices) > _MAX_CHOICES:
            return None
        return assemble(self.out, tail)

    def speculate(self, pending: list[Statement], *, taken: bool) -> None:
        """Emits the next statements of one branch, while they are harmless in the other."""
        while pending:
            bound, op = pending[-1]
            if type(op) is ir.Assign and not bound and op.var.type is Type.INT:
                values = (op.value, op.var) if taken else (op.var, op.value)
                op = ir.Assign(op.var, ir.Prim("choose", (self.test, *values)))
            elif type(op) is ir.Field:
                if type(op.block) is not Var or op.block not in self.readable:
                    return
                self.loaded.update([id(var) for var in bound])
            elif type(op) is not Var and _name(op) not in ("int_add", "int_sub"):
                return
            self.out.append((pending.pop()[0], op))

    def pair(self, one: Expr, other: Expr) -> Expr | None:
        if _form(one) is None or _form(one) != _form(other):
            return None
        chosen: list[Expr] = []
        for a, b in zip(OPERANDS[type(one)](one), OPERANDS[type(other)](other), strict=True):
            b = self.shared.get(b, b) if type(b) is Var else b
            if a is b or (type(a) is ir.Int and a == b):
                chosen.append(a)
            elif type(one) is ir.Alloc and any(
                [x is y for x in (a, b) for y in self.shared.values()]
            ):
                return None  # The result of a call goes in different fields: see `recursion`.
            else:
                chosen.append(self.choose(a, b))
        self.paired += 1
        operands = iter(chosen)
        return map_parts(one, lambda _: next(operands))

    def choose(self, a: Expr, b: Expr) -> Expr:
        if (id(a), id(b)) not in self.choices:
            kind = common_type([type_of(a), type_of(b)])
            choice = ir.If(self.test, a, b) if kind.is_raw else ir.Prim("choose", (self.test, a, b))
            if kind is Type.VALUE and self.loaded.issuperset([id(a), id(b)]):
                # A branch would have had the processor fetch at least one of them early.
                self.out += [((), ir.Prim("prefetch", (child,))) for child in (a, b)]
            self.choices[id(a), id(b)] = var = Var("chosen", kind)
            self.out.append(((var,), choice))
        return self.choices[id(a), id(b)]
