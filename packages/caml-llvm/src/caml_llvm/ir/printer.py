"""Shows the intermediate language as text, for `--emit` and `-v`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr, Type

_Symbol = ir.Var | ir.Label | ir.Global | ir.Function
_MAX_INDENT = 40
"""Deeper code is not indented further, so that the text grows only as the program does."""


def show(program: ir.Program) -> str:
    printer = _Printer()
    for function in program.functions:
        printer.function(function)
    return "".join(printer.pieces)


class _Printer:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.depth = 0
        self.names: dict[_Symbol, str] = {}
        self.taken: Counter[str] = Counter()

    def name(self, symbol: _Symbol) -> str:
        if symbol not in self.names:
            count = self.taken[symbol.name]
            self.taken[symbol.name] += 1
            self.names[symbol] = f"{symbol.name}/{count}" if count else symbol.name
        return self.names[symbol]

    def binders(self, variables: Sequence[ir.Var]) -> str:
        return ", ".join(["mutable " * v.mutable + self.name(v) + _hint(v.type) for v in variables])

    def function(self, function: ir.Function) -> None:
        closure = f"[{self.name(function.closure)}]" if function.closure else ""
        results = ", ".join([result.value for result in function.results])
        self.write(f"function {self.name(function)}{closure}({self.binders(function.params)})")
        self.write(f": {results} ")
        self.block(function.body)
        self.write("\n\n")

    def write(self, *items: str | Expr) -> None:
        for item in items:
            if isinstance(item, str):
                self.pieces.append(item)
            else:
                self.expression(item)

    def newline(self) -> None:
        self.pieces.append("\n" + "  " * min(self.depth, _MAX_INDENT))

    def call(self, head: str, operands: Sequence[Expr]) -> None:
        self.write(head, "(")
        for index, operand in enumerate(operands):
            self.write(", " if index else "")
            self.expression(operand)
        self.write(")")

    def block(self, expr: Expr, head: str = "") -> None:
        self.write(head, "{")
        self.depth += 1
        self.newline()
        while isinstance(expr, ir.Let | ir.LetValues | ir.Seq | ir.LetRec):
            self.statement(expr)
            expr = expr.body
        self.expression(expr)
        self.depth -= 1
        self.newline()
        self.write("}")

    def statement(self, expr: ir.Let | ir.LetValues | ir.Seq | ir.LetRec) -> None:
        lines: list[tuple[str, Expr]]
        match expr:
            case ir.Let(var, value):
                lines = [(f"let {self.binders([var])} = ", value)]
            case ir.LetValues(variables, value):
                lines = [(f"let {self.binders(variables)} = ", value)]
            case ir.Seq(first):
                lines = [("", first)]
            case ir.LetRec(bindings):
                lines = [(f"rec {self.name(var)} = ", value) for var, value in bindings]
        for head, value in lines:
            self.write(head)
            self.expression(value)
            self.newline()

    def expression(self, expr: Expr) -> None:
        match expr:
            case ir.Var():
                self.write(self.name(expr))
            case ir.Int(value):
                self.write(str(value))
            case ir.Float(number):
                self.write(f"{number!r}f")
            case ir.Word(value):
                self.write(f"{value}w")
            case ir.Boxed(kind, raw):
                self.call(kind.value, [raw])
            case ir.String(data):
                self.write(repr(data)[1:])
            case ir.Data(tag, fields):
                self.call(f"data<{tag}>", fields)
            case ir.Extension(name):
                self.write(f"#{name}")
            case ir.FunctionRef(function):
                self.write(f"&{self.name(function)}")
            case ir.Let() | ir.LetValues() | ir.Seq() | ir.LetRec():
                self.block(expr)
            case ir.Assign(var, new):
                self.write(f"{self.name(var)} := ", new)
            case ir.GetGlobal(target):
                self.write(f"${self.name(target)}")
            case ir.SetGlobal(target, new):
                self.write(f"${self.name(target)} := ", new)
            case ir.Values(items):
                self.call("values", items)
            case ir.Lambda(name, params, body):
                self.block(body, f"lambda {name}({self.binders(params)}) ")
            case ir.Closure(function, captured):
                self.call(f"closure {self.name(function)}", captured)
            case ir.Apply(callee, args):
                self.call("apply", [callee, *args])
            case ir.Call(function, args, closure):
                self.write(self.name(function), *(["[", closure, "]"] if closure else []))
                self.call("", args)
            case ir.Prim(name, args):
                self.call(f"%{name}", args)
            case ir.CCall(c_function, args):
                self.call(f"%c.{c_function.name}", args)
            case ir.Alloc(tag, items, mutable):
                self.call(f"{'mutable ' * mutable}alloc<{tag}>", items)
            case ir.Field(block, index, _, mutable):
                self.write(block, f".{'!' * mutable}{index}")
            case ir.SetField(block, index, new, kind):
                self.write(block, f".{index}{_hint(kind)} <- ", new)
            case _:
                self.control(expr)

    def control(self, expr: Expr) -> None:
        match expr:
            case ir.If(test, then, otherwise):
                self.write("if ", test)
                self.block(then, " ")
                self.block(otherwise, " else ")
            case ir.Switch(scrutinee, cases, default):
                self.write("switch ", scrutinee)
                for keys, body in cases:
                    self.block(body, f" case {', '.join([str(key) for key in keys])} ")
                if default is not None:
                    self.block(default, " default ")
            case ir.Join(label, params, body, handler):
                self.block(body, "join ")
                self.block(handler, f" at {self.name(label)}({self.binders(params)}) ")
            case ir.Loop(label, params, args, body):
                self.call(f"loop {self.name(label)}({self.binders(params)}) from ", args)
                self.block(body, " ")
            case ir.Jump(label, args):
                self.call(f"jump {self.name(label)}", args)
            case ir.For(var, start, stop, upward, body):
                self.write(
                    f"for {self.name(var)} = ", start, " to " if upward else " downto ", stop
                )
                self.block(body, " ")
            case ir.Try(body, var, handler, catches):
                self.block(body, "try ")
                only = "".join([f"#{extension.name} " for extension in catches or ()])
                self.block(handler, f" with {self.name(var)} {only}")
            case ir.Raise(exception):
                self.call("raise", [exception])
            case _:
                self.write("unreachable")


def _hint(kind: Type) -> str:
    return "" if kind is Type.VALUE else f": {kind.value}"
