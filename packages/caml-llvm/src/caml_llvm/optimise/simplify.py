"""Copies a function's body into flat form, folding whatever its definitions decide.

Every binder is renamed on the way, so a pass may build trees that share code,
and leave it to `simplify` to pull them apart. `inline.Inliner` extends this walk.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, cast

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Label, Type, Var
from caml_llvm.ir.primitives import PRIMITIVES, Effect
from caml_llvm.ir.traverse import CONSTANTS, EXITS
from caml_llvm.optimise.flat import (
    BLOCKS,
    Statement,
    assemble,
    common_type,
    fields_of,
    fresh,
    leaves,
    type_of,
    with_blocks,
)
from caml_llvm.optimise.fold import bound_above, compared_for_equality, definition, fold
from caml_llvm.optimise.memory import ELEMENT_READS, Memory
from caml_llvm.optimise.tidy import tidy

_SHARED = {"check_bound"} | {name for name, p in PRIMITIVES.items() if p.effect is Effect.PURE}


def simplify(function: Function) -> None:
    Simplifier().define(function, function)


class _NoResultError(Exception):
    """An operand never gives a result, so its block ends with it."""

    def __init__(self, last: Expr) -> None:
        self.last = last


class Simplifier:
    def __init__(self) -> None:
        self.out: list[Statement] = []
        self.env: dict[Var, Expr] = {}
        self.labels: dict[Label, Label] = {}
        self.definitions: dict[Var, Expr] = {}
        self.jumps: dict[Label, list[tuple[Expr, ...]]] = {}
        self.available: dict[tuple[object, ...], Expr] = {}
        """What has been computed, read, checked or tested on the way here."""
        self.memory = Memory()
        self.loops = 0
        self.rules: dict[type, Callable[[Any], Expr]] = {
            **dict.fromkeys([*CONSTANTS, ir.Unreachable], lambda e: e),
            **dict.fromkeys([ir.Let, ir.Seq, ir.LetValues], self.chain),
            Var: self.variable,
            ir.Assign: self.assign,
            ir.Values: lambda e: ir.Values(self.atoms(e.items)),
            ir.CCall: self.c_call,
            ir.Raise: lambda e: ir.Raise(self.atom(e.exception)),
            ir.GetGlobal: self.get_global,
            ir.SetGlobal: self.set_global,
            ir.Closure: self.closure,
            ir.Apply: self.apply,
            ir.Call: self.call,
            ir.Prim: self.primitive,
            ir.Alloc: self.alloc,
            ir.Field: self.field,
            ir.SetField: self.set_field,
            ir.If: self.conditional,
            ir.Switch: self.switch,
            ir.Join: self.join,
            ir.Loop: self.loop,
            ir.Jump: self.jump,
            ir.For: self.count,
            ir.Try: self.attempt,
        }

    def define(self, function: Function, source: Function) -> None:
        """Gives `function`, which has its own parameters, the simplified body of `source`."""
        self.env = _arguments(source, function.params, function.closure)
        function.body = tidy(self.block(source.body))

    def expand(self, source: Function, args: Sequence[Expr], closure: Expr | None) -> Expr:
        """The body of `source` in place of a call."""
        outer = self.env, self.labels
        self.env, self.labels = _arguments(source, args, closure), {}
        try:
            return self.value(source.body)
        finally:
            self.env, self.labels = outer

    # Statements

    def value(self, expr: Expr) -> Expr:
        """Emits the statements that `expr` needs, and gives its last operation."""
        return self.rules[type(expr)](expr)

    def atom(self, expr: Expr) -> Expr:
        if type(expr) is Var and not expr.mutable:
            return self.env[expr]
        return self.bind(self.rules[type(expr)](expr))

    def atoms(self, operands: Sequence[Expr]) -> tuple[Expr, ...]:
        found = [self.atom(operand) for operand in reversed(operands)]
        found.reverse()
        return tuple(found)

    def bind(self, op: Expr, name: str = "t", hint: Type = Type.VALUE) -> Expr:
        if type(op) in CONSTANTS or (type(op) is Var and not op.mutable):
            return op
        if type(op) in BLOCKS or type(op) in EXITS:
            kind = common_type([type_of(leaf) for leaf in self.results(op)])
        else:
            kind = type_of(op)
        var = Var(name, hint if kind is Type.VALUE else kind)
        self.out.append(((var,), op))
        self.definitions[var] = op
        return var

    def results(self, op: Expr) -> list[Expr]:
        if found := leaves(op):
            return found
        raise _NoResultError(op)

    def renew(self, variables: Sequence[Var]) -> tuple[Var, ...]:
        copies = tuple([fresh(var) for var in variables])
        self.env.update(zip(variables, copies, strict=True))
        return copies

    def chain(self, expr: Expr) -> Expr:
        rules = self.rules
        while True:
            if type(expr) is ir.Let:
                var = expr.var
                atom = self.bind(rules[type(expr.value)](expr.value), var.name, var.type)
                if var.mutable:
                    self.out.append((self.renew([var]), atom))
                else:
                    self.env[var] = atom
            elif type(expr) is ir.Seq:
                op = self.value(expr.first)
                self.results(op)
                self.out.append(((), op))
            elif type(expr) is ir.LetValues:
                op = self.value(expr.value)
                if type(op) is ir.Values:
                    self.env.update(zip(expr.vars, op.items, strict=True))
                else:
                    self.results(op)
                    self.out.append((self.renew(expr.vars), op))
            else:
                return rules[type(expr)](expr)
            expr = expr.body

    def nested(self, expr: Expr) -> tuple[list[Statement], Expr]:
        outer, self.out = self.out, []
        known = len(self.available)
        try:
            tail = self.rules[type(expr)](expr)
        except _NoResultError as ended:
            tail = ended.last
        while len(self.available) > known:
            self.available.popitem()
        statements, self.out = self.out, outer
        return statements, tail

    def block(self, expr: Expr) -> Expr:
        return assemble(*self.nested(expr))

    # Data

    def variable(self, var: Var) -> Expr:
        new = self.env[var]
        return self.share(new, *self.memory.variable(new)) if var.mutable else new

    def assign(self, expr: ir.Assign) -> Expr:
        var, value = cast(Var, self.env[expr.var]), self.atom(expr.value)
        self.memory.write(var)
        self.available[self.memory.variable(var)] = value
        return ir.Assign(var, value)

    def c_call(self, expr: ir.CCall) -> Expr:
        op = ir.CCall(expr.function, self.atoms(expr.args))
        return op if op.function.pure else self.memory.clobber(op)

    def primitive(self, expr: ir.Prim) -> Expr:
        op = fold(expr.name, self.atoms(expr.args), self.definitions)
        # Only a result that has no name is sure to have no other use.
        unnamed = self.out and expr.args and type(expr.args[0]) is not Var
        if type(op) is ir.Prim and unnamed and (pair := compared_for_equality(op, self.out[-1])):
            equal = ir.Prim("bytes_equal", pair)
            return equal if op.name == "eq" else ir.Prim("not", (self.bind(equal),))
        if type(op) is not ir.Prim:
            return op
        if op.name in _SHARED:
            return self.share(op, op.name, *[identity(arg) for arg in op.args])
        if op.name in ELEMENT_READS:
            return self.share(op, *self.memory.place("element"), op.name, *map(identity, op.args))
        self.memory.primitive(op)
        return op

    def share(self, op: Expr, *key: object) -> Expr:
        if key not in self.available:
            self.available[key] = self.bind(op)
        return self.available[key]

    def alloc(self, expr: ir.Alloc) -> Expr:
        fields = self.atoms(expr.fields)
        if expr.mutable or Var in [type(field) for field in fields]:
            return ir.Alloc(expr.tag, fields, expr.mutable)
        return ir.Data(expr.tag, cast("tuple[ir.Constant, ...]", fields))

    def field(self, expr: ir.Field) -> Expr:
        block = self.atom(expr.block)
        op = ir.Field(block, expr.index, expr.type, expr.mutable)
        if expr.mutable:
            return self.share(op, *self.memory.place(op.index), op.type.is_raw, identity(block))
        fields = fields_of(definition(block, self.definitions))
        if op.index < len(fields) and type_of(fields[op.index]).is_raw == op.type.is_raw:
            return fields[op.index]
        return self.share(op, op.index, op.type.is_raw, identity(block))

    def set_field(self, expr: ir.SetField) -> Expr:
        block, value = self.atoms([expr.block, expr.value])
        self.memory.write(expr.index)
        self.available[*self.memory.place(expr.index), expr.type.is_raw, identity(block)] = value
        return ir.SetField(block, expr.index, value, expr.type)

    def get_global(self, expr: ir.GetGlobal) -> Expr:
        return self.share(expr, *self.memory.of_global(expr.target))

    def set_global(self, expr: ir.SetGlobal) -> ir.SetGlobal:
        value = self.atom(expr.value)
        self.memory.write(expr.target)
        self.available[self.memory.of_global(expr.target)] = value
        return ir.SetGlobal(expr.target, value)

    # Functions

    def closure(self, expr: ir.Closure) -> Expr:
        return ir.Closure(expr.function, self.atoms(expr.captured))

    def apply(self, expr: ir.Apply) -> Expr:
        args = self.atoms(expr.args)
        return self.applied(self.atom(expr.callee), args)

    def applied(self, callee: Expr, args: tuple[Expr, ...]) -> Expr:
        if type(callee) is ir.FunctionRef and len(args) == len(callee.function.params):
            return self.called(callee.function, args, None)
        return self.memory.clobber(ir.Apply(callee, args))

    def call(self, expr: ir.Call) -> Expr:
        args = self.atoms(expr.args)
        return self.called(expr.function, args, expr.closure and self.atom(expr.closure))

    def called(self, function: Function, args: tuple[Expr, ...], closure: Expr | None) -> Expr:
        return self.memory.clobber(ir.Call(function, args, closure))

    # Control

    def conditional(self, expr: ir.If) -> Expr:
        test, then, otherwise = self.atom(expr.test), expr.then, expr.otherwise
        while type(known := definition(test, self.definitions)) is ir.Prim and known.name == "not":
            test, then, otherwise = known.args[0], otherwise, then
        if type(outcome := self.outcome(test)) is ir.Int:
            return self.value(then if outcome.value else otherwise)
        return ir.If(test, *self.branches(test, [((1,), then), ((0,), otherwise)]))

    def outcome(self, atom: Expr) -> Expr:
        return self.available.get(("outcome", id(atom)), atom)

    def branches(self, atom: Expr, cases: Sequence[tuple[tuple[int, ...], Expr]]) -> list[Expr]:
        """The block for each case, in which `atom` is one of the keys."""
        blocks = []
        mark, written = len(self.memory.log), set[object]()
        for keys, body in cases:
            if len(keys) == 1:
                self.available["outcome", id(atom)] = ir.Int(keys[0])
            blocks.append(self.block(body))
            self.available.pop(("outcome", id(atom)), None)
            self.memory.undo(mark, written)
        self.memory.redo(written)
        return blocks

    def switch(self, expr: ir.Switch) -> Expr:
        scrutinee = self.atom(expr.scrutinee)
        if type(outcome := self.outcome(scrutinee)) is ir.Int:
            chosen = [body for keys, body in expr.cases if outcome.value in keys]
            return self.value(chosen[0] if chosen else expr.default or ir.Unreachable())
        cases = [*expr.cases, ((), expr.default)] if expr.default else expr.cases
        return with_blocks(
            ir.Switch(scrutinee, expr.cases, expr.default), self.branches(scrutinee, cases)
        )

    def relabel(self, old: Label) -> Label:
        label = self.labels[old] = Label(old.name)
        self.jumps[label] = []
        return label

    def jump(self, expr: ir.Jump) -> Expr:
        label, args = self.labels[expr.label], self.atoms(expr.args)
        self.jumps[label].append(args)
        return ir.Jump(label, args)

    def join(self, expr: ir.Join) -> Expr:
        label = self.relabel(expr.label)
        statements, tail = self.nested(expr.body)
        jumps = self.jumps[label]
        if not jumps:
            self.out += statements
            return tail
        if len(jumps) == 1 and type(tail) is ir.Jump and tail.label is label:
            self.out += statements
            self.env.update(zip(expr.params, tail.args, strict=True))
            return self.value(expr.handler)
        params = self.renew(expr.params)
        self.joined(params, jumps)
        return ir.Join(label, params, assemble(statements, tail), self.block(expr.handler))

    def joined(self, params: Sequence[Var], jumps: Sequence[Sequence[Expr]]) -> None:
        """Learns of all the arguments that `params` may take."""

    def loop(self, expr: ir.Loop) -> Expr:
        args = self.atoms(expr.args)
        label, params = self.relabel(expr.label), self.renew(expr.params)
        return ir.Loop(label, params, args, self.repeated(expr.body))

    def count(self, expr: ir.For) -> Expr:
        start, stop = self.atom(expr.start), self.atom(expr.stop)
        [var] = self.renew([expr.var])
        low, high = (start, stop) if expr.upward else (stop, start)
        if length := bound_above(low, high, self.definitions):
            self.available["check_bound", identity(var), identity(length)] = ir.UNIT
        return ir.For(var, start, stop, expr.upward, self.repeated(expr.body))

    def repeated(self, body: Expr) -> Expr:
        self.loops += 1
        self.memory.enter_loop()
        body = self.block(body)
        self.loops -= 1
        return body

    def attempt(self, expr: ir.Try) -> Expr:
        body = self.block(expr.body)
        return ir.Try(body, self.renew([expr.var])[0], self.block(expr.handler), expr.catches)


def identity(atom: Expr) -> object:
    """A key that is equal for atoms that are."""
    return atom.value if type(atom) is ir.Int else (id(atom),)


def _arguments(source: Function, args: Sequence[Expr], closure: Expr | None) -> dict[Var, Expr]:
    env = dict(zip(source.params, args, strict=True))
    if source.closure and closure:
        env[source.closure] = closure
    return env
