"""Closure conversion and lambda lifting: every `Lambda` becomes a `Function`.

A local function that is only ever called takes the values it needs as extra
parameters, and has no closure. So do mutually recursive functions; one of them
that is also used as a value gets a closure that passes those values on.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Function, Var
from caml_llvm.ir.traverse import BINDERS, CONSTANTS, LEAVES, PARTS, map_parts, subexpressions

_MAX_LIFTED = 5
"""With more extra parameters than this, one closure is cheaper to pass."""


def convert_closures(program: ir.Program) -> ir.Program:
    for function in list(program.functions):
        if ir.Lambda in {type(expr) for expr in subexpressions(function.body)}:
            converter = _Converter(_Uses(function.body), function.name, program.functions)
            function.body = converter.convert(function.body)
    return program


def forwarder(target: Function, stored: Sequence[int]) -> Function:
    """The code of a closure that holds the arguments of `target` at the positions `stored`.

    If `target` needs a closure itself, that is held last.
    """
    closure = Var("closure")
    fields = {position: field for field, position in enumerate(stored, start=1)}
    args = [
        ir.Field(closure, fields[position], param.type)
        if position in fields
        else Var(param.name, param.type)
        for position, param in enumerate(target.params)
    ]
    inner = ir.Field(closure, len(stored) + 1) if target.closure else None
    params = tuple([arg for arg in args if isinstance(arg, Var)])
    body = ir.Call(target, tuple(args), inner)
    return Function(target.name, params, body, target.results, closure, inline=True)


class _Uses:
    """The free variables of each lambda, and the local functions that are used as values."""

    def __init__(self, body: Expr) -> None:
        self.free: dict[int, list[Var]] = {}
        self.escaping: set[Var] = set()
        self.arities: dict[Var, int] = {}
        self.scan([body])

    def scan(self, pending: list[Expr]) -> list[Var]:
        used: dict[Var, None] = {}
        bound: set[Var] = set()
        for expr in pending:
            if type(expr) is Var:
                used[expr] = None
                self.escaping.add(expr)
            elif type(expr) is ir.Lambda:
                free = [var for var in self.scan([expr.body]) if var not in expr.params]
                self.free[id(expr)] = free
                used.update(dict.fromkeys(free))
            elif type(expr) is ir.Apply and type(expr.callee) is Var:
                used[expr.callee] = None
                if len(expr.args) < self.arities.get(expr.callee, 0):
                    self.escaping.add(expr.callee)
                pending += expr.args
            elif type(expr) not in LEAVES:
                if type(expr) in BINDERS:
                    bound.update(BINDERS[type(expr)](expr))
                    self.arities.update([(v, len(f.params)) for v, f in _functions_bound(expr)])
                pending += PARTS[type(expr)](expr)
        return [var for var in used if var not in bound]


def _functions_bound(expr: Expr) -> Sequence[tuple[Var, ir.Lambda]]:
    if type(expr) is ir.Let and type(expr.value) is ir.Lambda and not expr.var.mutable:
        return [(expr.var, expr.value)]
    return expr.bindings if type(expr) is ir.LetRec else ()


class _Lifted(NamedTuple):
    function: Function
    extra: list[Var]
    as_closure: Function | None


class _Converter:
    def __init__(self, uses: _Uses, owner: str, functions: list[Function]) -> None:
        self.uses = uses
        self.owner = owner
        self.functions = functions
        self.renamed: dict[Var, Var] = {}
        """What stands for each captured variable in the function being converted."""
        self.constants: dict[Var, Expr] = {}
        self.lifted: dict[Var, _Lifted] = {}
        self.code: dict[Var, Function] = {}

    def convert(self, expr: Expr) -> Expr:
        if type(expr) is Var:
            return self.variable(expr)
        if type(expr) is ir.Apply:
            return self.apply(expr)
        if type(expr) is ir.Lambda:
            return self.closure(Var(expr.name), expr, self.captured([expr], ()))
        if bindings := _functions_bound(expr):
            assert isinstance(expr, ir.Let | ir.LetRec)
            closures = self.group(bindings)
            body = self.convert(expr.body)
            for var, closure in closures:
                body = ir.Let(var, closure, body)
            return body
        if type(expr) is ir.Let and type(expr.value) in CONSTANTS and not expr.var.mutable:
            self.constants[expr.var] = expr.value
            return self.convert(expr.body)
        return map_parts(expr, self.convert)

    def variable(self, var: Var) -> Expr:
        if lifted := self.lifted.get(var):
            assert lifted.as_closure
            return ir.Closure(lifted.as_closure, self.variables(lifted.extra))
        return self.constants.get(var) or self.renamed.get(var, var)

    def variables(self, variables: list[Var]) -> tuple[Expr, ...]:
        return tuple([self.renamed.get(var, var) for var in variables])

    def apply(self, expr: ir.Apply) -> Expr:
        callee, args = expr.callee, tuple([self.convert(arg) for arg in expr.args])
        if type(callee) is not Var or not 0 < self.uses.arities.get(callee, 0) <= len(args):
            return ir.Apply(self.convert(callee), args)
        arity = self.uses.arities[callee]
        if lifted := self.lifted.get(callee):
            call = ir.Call(lifted.function, args[:arity] + self.variables(lifted.extra))
        else:
            function = self.code[callee]
            call = ir.Call(function, args[:arity], function.closure and self.variable(callee))
        return ir.Apply(call, args[arity:]) if args[arity:] else call

    def captured(self, lambdas: Iterable[ir.Lambda], own: Iterable[Var]) -> list[Var]:
        found: dict[Var, None] = {}
        for function in lambdas:
            for var in self.uses.free[id(function)]:
                if var in self.lifted:
                    found.update(dict.fromkeys(self.lifted[var].extra))
                elif var not in self.constants:
                    found[var] = None
        for var in own:
            found.pop(var, None)
        return list(found)

    def declare(self, source: ir.Lambda) -> Function:
        name = source.name if "." in source.name else f"{self.owner}.{source.name}"
        function = Function(name, source.params, source.body, (source.result,))
        function.inline = source.inline
        self.functions.append(function)
        return function

    def define(self, function: Function, renamed: dict[Var, Var]) -> None:
        outer, self.renamed = self.renamed, renamed
        function.body = self.convert(function.body)
        self.renamed = outer

    def closure(self, var: Var, source: ir.Lambda, captured: list[Var]) -> Expr:
        function = self.code[var] = self.declare(source)
        if not captured:
            self.constants[var] = ir.FunctionRef(function)
            self.define(function, {})
            return self.constants[var]
        function.closure = Var("closure")
        copies = {outer: Var(outer.name, outer.type) for outer in captured}
        self.define(function, copies | {var: function.closure})
        for index, copy in enumerate(copies.values(), start=1):
            field = ir.Field(function.closure, index, copy.type)
            function.body = ir.Let(copy, field, function.body)
        return ir.Closure(function, self.variables(captured))

    def group(self, bindings: Sequence[tuple[Var, ir.Lambda]]) -> list[tuple[Var, Expr]]:
        """Converts functions that are defined together, and gives the closures to bind."""
        captured = self.captured([f for _, f in bindings], [var for var, _ in bindings])
        var, source = bindings[0]
        if len(bindings) == 1 and (var in self.uses.escaping or len(captured) > _MAX_LIFTED):
            closure = self.closure(var, source, captured)
            return [(var, closure)] if captured else []
        functions = {var: self.declare(source) for var, source in bindings}
        renamings = [self.lift(var, function, captured) for var, function in functions.items()]
        for function, renamed in zip(functions.values(), renamings, strict=True):
            self.define(function, renamed)
        closures = []
        for var in functions:
            # From here on there is one closure, which `==` can recognise.
            if captured and (as_closure := self.lifted[var].as_closure):
                closures.append((var, self.variable(var)))
                self.code[var] = as_closure
                del self.lifted[var]
        return closures

    def lift(self, var: Var, function: Function, captured: list[Var]) -> dict[Var, Var]:
        if not captured:
            self.code[var] = function
            self.constants[var] = ir.FunctionRef(function)
            return {}
        copies = {outer: Var(outer.name, outer.type) for outer in captured}
        arity = len(function.params)
        function.params += tuple(copies.values())
        as_closure = None
        if var in self.uses.escaping:
            as_closure = forwarder(function, range(arity, len(function.params)))
            self.functions.append(as_closure)
        self.lifted[var] = _Lifted(function, captured, as_closure)
        return copies
