"""Checks that a program is well formed: scopes, arities, and raw against uniform types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.ir.nodes import Expr, Type, Var
from caml_llvm.ir.primitives import C_TYPES, PRIMITIVES

_Results = tuple[Type, ...] | None
"""How an expression's results are held, or None if it never gives any."""

_VALUE = (Type.VALUE,)


class IllFormedError(Exception):
    """A fault in the compiler, not in its input."""


def check(program: ir.Program) -> None:
    checker = _Checker(program)
    for root in [program.main, program.uncaught, *program.exports]:
        checker.require_listed(root)
    for function in program.functions:
        try:
            checker.function(function)
        except IllFormedError as error:
            raise IllFormedError(f"in `{function.name}`: {error}") from None


def _held(types: Sequence[Type]) -> tuple[Type, ...]:
    return tuple([kind if kind.is_raw else Type.VALUE for kind in types])


def _types(variables: Sequence[Var]) -> list[Type]:
    return [var.type for var in variables]


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise IllFormedError(complaint)


def _merge(branches: Sequence[_Results]) -> _Results:
    kinds = {results for results in branches if results is not None}
    _require(len(kinds) <= 1, f"branches disagree: {kinds}")
    return kinds.pop() if kinds else None


class _Checker:
    def __init__(self, program: ir.Program) -> None:
        self.functions = set(program.functions)
        _require(len(self.functions) == len(program.functions), "a function is listed twice")
        self.seen: set[Var | ir.Label] = set()
        self.scope: dict[Var, int] = {}
        self.labels: dict[ir.Label, tuple[Var, ...]] = {}
        self.lambdas = 0

    def require_listed(self, function: ir.Function) -> None:
        _require(function in self.functions, f"`{function.name}` is not in the program")

    def function(self, function: ir.Function) -> None:
        bound = [*function.params, *filter(None, [function.closure])]
        self.expect(self.within(bound, function.body), function.results, "the result")

    def declare(self, symbol: Var | ir.Label) -> None:
        _require(symbol not in self.seen, f"`{symbol.name}` is bound twice")
        self.seen.add(symbol)

    def within(self, variables: Sequence[Var], *bodies: Expr) -> _Results:
        for var in variables:
            self.declare(var)
            self.scope[var] = self.lambdas
        results = [self.results(body) for body in bodies]
        for var in variables:
            del self.scope[var]
        return results[-1]

    def expect(self, actual: _Results, types: Sequence[Type], what: str) -> None:
        if actual is not None and actual != _held(types):
            raise IllFormedError(f"{what} should be {_held(types)}, but is {actual}")

    def operands(self, operands: Sequence[Expr], types: Sequence[Type], what: str) -> None:
        _require(len(operands) == len(types), f"`{what}` takes {len(types)} operands")
        for operand, kind in zip(operands, types, strict=True):
            self.expect(self.results(operand), [kind], f"an operand of `{what}`")

    def values(self, operands: Sequence[Expr], what: str) -> _Results:
        self.operands(operands, _VALUE * len(operands), what)
        return _VALUE

    def first_class(self, name: str, params: Sequence[Var], results: Sequence[Type]) -> None:
        uniform = _held([*_types(params), *results]) == _VALUE * (len(params) + 1)
        _require(uniform and 1 <= len(params) <= ir.MAX_ARITY, f"`{name}` can't be a closure")

    def results(self, expr: Expr) -> _Results:
        match expr:
            case Var(name, kind, mutable):
                _require(expr in self.scope, f"`{name}` is not in scope")
                _require(not mutable or self.scope[expr] == self.lambdas, f"`{name}` is captured")
                return _held([kind])
            case ir.Let(var, value, body):
                self.operands([value], [var.type], f"let {var.name}")
                return self.within([var], body)
            case ir.Int(number):
                _require(-(2**62) <= number < 2**62, f"{number} is not an immediate")
                return _VALUE
            case ir.Prim(name, args):
                _require(name in PRIMITIVES, f"`{name}` is not a primitive")
                self.operands(args, PRIMITIVES[name].params, name)
                return _held([PRIMITIVES[name].result])
            case ir.Field(block, _, kind):
                self.values([block], "field")
                return _held([kind])
            case ir.Seq(first, body):
                self.results(first)
                return self.results(body)
            case ir.Float():
                return (Type.FLOAT,)
            case ir.Word(number):
                _require(-(2**63) <= number < 2**63, f"{number} is not a word")
                return (Type.WORD,)
            case ir.Boxed(kind, raw):
                self.operands([raw], [Type.FLOAT if kind is Type.BOXED_FLOAT else Type.WORD], "box")
                return _VALUE
            case ir.String() | ir.Extension():
                return _VALUE
            case ir.Data(tag, fields) | ir.Alloc(tag, fields):
                _require(bool(fields) or isinstance(expr, ir.Data), "an empty block is allocated")
                kind = Type.FLOAT if tag == FLOAT_ARRAY_TAG else Type.VALUE
                self.operands(fields, [kind] * len(fields), "block")
                return _VALUE
            case ir.SetField(block, _, value, kind):
                self.operands([block, value], [Type.VALUE, kind], "set field")
                return _VALUE
            case ir.Assign(var, value):
                _require(var.mutable, f"`{var.name}` is not mutable")
                self.operands([var, value], [var.type, var.type], f"assign {var.name}")
                return _VALUE
            case ir.GetGlobal(target):
                return _held([target.type])
            case ir.SetGlobal(target, value):
                self.operands([value], [target.type], f"set {target.name}")
                return _VALUE
            case ir.Values(items):
                parts = [self.results(item) for item in items]
                single = all([part is None or len(part) == 1 for part in parts])
                _require(single and len(items) > 1, "`values` takes several single results")
                return None if None in parts else tuple([part[0] for part in parts if part])
            case ir.LetValues(variables, value, body):
                self.expect(self.results(value), _types(variables), "what `let` binds")
                return self.within(variables, body)
            case ir.Lambda(name, params, body, result):
                self.first_class(name, params, [result])
                labels, self.labels = self.labels, {}
                self.lambdas += 1
                self.expect(self.within(params, body), _VALUE, f"the result of `{name}`")
                self.lambdas -= 1
                self.labels = labels
                return _VALUE
            case ir.LetRec(bindings, body):
                return self.within([v for v, _ in bindings], *[f for _, f in bindings], body)
            case ir.FunctionRef(function) | ir.Closure(function):
                self.require_listed(function)
                self.first_class(function.name, function.params, function.results)
                if isinstance(expr, ir.Closure):
                    return self.values(expr.captured, "closure")
                _require(function.closure is None, f"`{function.name}` needs a closure")
                return _VALUE
            case ir.Apply(callee, args):
                _require(bool(args), "an application has no argument")
                return self.values([callee, *args], "apply")
            case ir.Call(function, args, closure):
                self.require_listed(function)
                self.operands(args, _types(function.params), function.name)
                needed = _VALUE if function.closure else ()
                self.operands([closure] if closure else [], needed, f"{function.name}'s closure")
                return _held(function.results)
            case ir.CCall(c_function, args):
                types = [kind for param in c_function.params for kind in C_TYPES[param]]
                self.operands(args, types, c_function.name)
                return _held(C_TYPES[c_function.result])
            case ir.If(test, then, otherwise):
                self.values([test], "if")
                return _merge([self.results(then), self.results(otherwise)])
            case ir.Switch(scrutinee, cases, default):
                self.values([scrutinee], "switch")
                keys = [key for group, _ in cases for key in group]
                _require(len(set(keys)) == len(keys), "a switch repeats a case")
                bodies = [*[body for _, body in cases], *filter(None, [default])]
                return _merge([self.results(body) for body in bodies])
            case ir.Join(label, params, body, handler):
                return _merge(
                    [self.labelled(label, params, (), body), self.within(params, handler)]
                )
            case ir.Loop(label, params, args, body):
                self.operands(args, _types(params), label.name)
                return self.labelled(label, params, params, body)
            case ir.Jump(label, args):
                _require(label in self.labels, f"label `{label.name}` is not in scope")
                self.operands(args, _types(self.labels[label]), label.name)
                return None
            case ir.For(var, start, stop, _, body):
                self.values([start, stop], "for")
                self.within([var], body)
                return _VALUE
            case ir.Try(body, var, handler):
                return _merge([self.results(body), self.within([var], handler)])
            case ir.Raise(exception):
                self.values([exception], "raise")
                return None
            case ir.Unreachable():
                return None
            case _:
                assert_never(expr)

    def labelled(
        self, label: ir.Label, params: tuple[Var, ...], bound: Sequence[Var], body: Expr
    ) -> _Results:
        self.declare(label)
        self.labels[label] = params
        results = self.within(bound, body)
        del self.labels[label]
        return results
