"""Writes a Lua 2.5 tree as Lua 5.4, with everything on its original line.

All numbers are floats and `false` never occurs, so `and`, `or` and arithmetic carry over.
`a .. b`, `a % b` and `a < b` call helpers from base.lua, and a comparison gives "t" or nil.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from compilerkit_core.depth import deep_recursion
from compilerkit_core.nodes import Node
from lua_embed.site.dialect.syntax import (
    Assign,
    Block,
    Call,
    Constant,
    Constructor,
    Expr,
    Function,
    If,
    Index,
    Loop,
    Name,
    Operation,
    Return,
    Statement,
)
from lua_embed.site.values import encoded

_HELPERS = ("__text", "__remainder", "__less", "__at_most", "__own")
_RESERVED = {"break", "false", "for", "goto", "in", "true", "_ENV", *_HELPERS}
_COMPARISONS = ("==", "~=", "<", "<=", ">", ">=")
_ARITHMETIC = ("+", "-", "*", "/", "^", "%")
_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "^": "pow"}
_OPERATIONS |= {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def emit(chunk: Block, *, with_fallbacks: bool) -> str:
    emitter = _FallbackEmitter() if with_fallbacks else _Emitter()
    emitter.write(f"local {', '.join(_HELPERS)} = __helpers();")
    with deep_recursion():
        emitter.block(chunk)
    return "".join(emitter.pieces)


def _quoted(text: str) -> str:
    data = encoded(text)
    return (
        '"'
        + "".join([chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03}" for b in data])
        + '"'
    )


def _is_number(expr: Expr) -> bool:
    if isinstance(expr, Constant):
        return isinstance(expr.value, float)
    return isinstance(expr, Operation) and expr.operator in _ARITHMETIC


def _joined_parts(expr: Expr) -> list[Expr]:
    """The operands of `a .. b .. c`."""
    parts: list[Expr] = []
    while isinstance(expr, Operation) and expr.operator == "..":
        parts.append(expr.operands[1])
        expr = expr.operands[0]
    return [expr, *reversed(parts)]


class _Emitter:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.line = 1
        self.locals: set[str] = set()
        self.hidden: set[str] = set()
        """Locals of the chunk, which the function being written must not see."""

    def write(self, text: str) -> None:
        self.pieces.append(text)

    def reach(self, node: Node) -> None:
        line = node.span.line
        if line > self.line:
            self.write("\n" * (line - self.line))
            self.line = line

    def declare(self, name: str) -> str:
        self.locals = self.locals | {name}
        return name + "__" * (name in _RESERVED)

    def block(self, statements: Block) -> None:
        outer = self.locals
        for statement in statements:
            self.reach(statement)
            self.statement(statement)
            self.write(";")
        self.locals = outer

    def statement(self, statement: Statement) -> None:
        match statement:
            case Assign(targets, values, True):
                names = [target.name for target in targets if isinstance(target, Name)]
                self.write(" local " + ", ".join([n + "__" * (n in _RESERVED) for n in names]))
                self.write(" = " * bool(values))
                self.values(values)
                self.locals = self.locals | set(names)
            case Assign(targets, values):
                for number, target in enumerate(targets):
                    self.write(", " if number else " ")
                    self.target(target)
                self.write(" = ")
                self.values(values)
            case Call():
                self.write(" ")
                self.value(statement)
            case If(branches, otherwise):
                for number, (condition, body) in enumerate(branches):
                    self.write(" elseif " if number else " if ")
                    self.condition(condition)
                    self.write(" then")
                    self.block(body)
                self.write(" else" * bool(otherwise))
                self.block(otherwise)
                self.write(" end")
            case Loop(True, condition, body):
                self.write(" while ")
                self.condition(condition)
                self.write(" do")
                self.block(body)
                self.write(" end")
            case Loop(_, condition, body):
                self.write(" repeat do")  # The condition does not see the body's locals.
                self.block(body)
                self.write(" end until ")
                self.condition(condition)
            case Return(values):
                self.write(" return ")
                self.values(values)
            case Function():
                self.function(statement)
            case _:
                assert_never(statement)

    def function(self, function: Function) -> None:
        self.write(" ")
        self.target(function.target)
        self.hidden, self.locals = self.locals, set()
        self.write(
            f" = function({', '.join([self.declare(name) for name in function.parameters])})"
        )
        if "..." in function.parameters:
            self.write(f" local {self.declare('arg')} = {{...}};")
        self.block(function.body)
        self.write(" end")
        self.locals, self.hidden = self.hidden, set()

    def target(self, target: Name | Index) -> None:
        """A table may be shared between pages, so it is told before it changes."""
        if isinstance(target, Index):
            self.wrapped("__own(", target.table, ")")
            self.wrapped("[", target.key, "]")
        else:
            self.value(target)

    def values(self, exprs: Sequence[Expr]) -> None:
        for number, expr in enumerate(exprs):
            self.write(", " * (number > 0))
            self.value(expr)

    def wrapped(self, before: str, expr: Expr, after: str) -> None:
        self.write(before)
        self.value(expr)
        self.write(after)

    def condition(self, expr: Expr) -> None:
        """An expression of which only the truth matters."""
        self.reach(expr)
        if not isinstance(expr, Operation) or expr.operator not in (
            *_COMPARISONS,
            "not",
            "and",
            "or",
        ):
            self.value(expr)
            return
        operator, first, last = expr.operator, expr.operands[0], expr.operands[-1]
        if operator == "not":
            self.write("(not ")
            self.condition(last)
        elif operator in ("and", "or"):
            self.write("(")
            self.condition(first)
            self.write(f" {operator} ")
            self.condition(last)
        elif operator in ("==", "~=") or (_is_number(first) and _is_number(last)):
            self.wrapped("(", first, f" {operator} ")
            self.value(last)
        else:
            self.wrapped("__at_most(" if "=" in operator else "__less(", first, ", ")
            self.wrapped("(", last, "), true" if ">" in operator else ")")
        self.write(")")

    def value(self, expr: Expr) -> None:
        self.reach(expr)
        match expr:
            case Constant(str(text)):
                self.write(_quoted(text))
            case Constant(number):
                self.write("nil" if number is None else repr(number).replace("inf", "1e999"))
            case Name(name) if name in self.locals:
                self.write(name + "__" * (name in _RESERVED))
            case Name(name):
                self.write(f'_ENV["{name}"]' if name in _RESERVED or name in self.hidden else name)
            case Index(table, key):
                self.value(table)
                self.wrapped("[", key, "]")
            case Call(function, method, arguments):
                self.value(function)
                if method in _RESERVED:
                    self.wrapped(f'["{method}"](', function, ", " * bool(arguments))
                else:
                    self.write(f":{method}(" if method else "(")
                self.values(arguments)
                self.write(")")
            case Constructor(items, fields):
                self.write("{")
                for item in items:
                    self.wrapped("(", item, "), ")  # Even the last item is one value.
                for label, item in fields:
                    self.wrapped(f'["{label}"] = ', item, ", ")
                self.write("}")
            case Operation():
                self.operation(expr)
            case _:
                assert_never(expr)

    def operation(self, expr: Operation) -> None:
        operator, first, last = expr.operator, expr.operands[0], expr.operands[-1]
        if operator in _COMPARISONS or operator == "not":
            self.write("(")
            self.condition(expr)
            self.write(" and 1.0 or nil)" if operator == "not" else ' and "t" or nil)')
        elif operator == "..":
            self.concatenation(expr)
        elif len(expr.operands) == 1:
            self.wrapped("(- ", last, ")")
        else:
            self.wrapped(
                "__remainder(" if operator == "%" else "(",
                first,
                ", " if operator == "%" else f" {operator} ",
            )
            self.value(last)
            self.write(")")

    def concatenation(self, expr: Expr) -> None:
        self.write("((")
        for number, part in enumerate(_joined_parts(expr)):
            # Lua's parser recurses over a chain, so a long one goes in groups.
            self.write(") .. (" if number and number % 32 == 0 else " .. " * (number > 0))
            if isinstance(part, Constant) and isinstance(part.value, str):
                self.value(part)
            else:
                self.wrapped("__text(", part, ")")
        self.write("))")


class _FallbackEmitter(_Emitter):
    """For code that uses `setfallback`: whatever can fall back calls fallbacks.lua."""

    def call(self, operation: str, arguments: Sequence[Expr]) -> None:
        self.write(f"__operations.{operation}(")
        self.values(arguments)
        self.write(")")

    def target(self, target: Name | Index) -> None:
        if isinstance(target, Index):
            self.call("assignable", [target.table])
            self.wrapped("[", target.key, "]")
        else:
            super().value(target)

    def condition(self, expr: Expr) -> None:
        if isinstance(expr, Operation) and expr.operator in _OPERATIONS:
            self.value(expr)
        else:
            super().condition(expr)

    def value(self, expr: Expr) -> None:
        self.reach(expr)
        match expr:
            case Name(name) if name not in self.locals:
                self.call("global", [Constant(name, span=expr.span)])
            case Index(table, key):
                self.call("index", [table, key])
            case Call(function, str(method), arguments):
                self.call("send", [function, Constant(method, span=function.span), *arguments])
            case Call(function, _, arguments):
                self.call("call", [function, *arguments])
            case Operation(".."):
                parts = _joined_parts(expr)
                self.write(f"__operations.concat({len(parts)}, {{")
                self.values(parts)
                self.write("})")
            case Operation("-", [operand]):
                self.call("negate", [operand])
            case Operation(operator, operands) if operator in _OPERATIONS:
                self.call(_OPERATIONS[operator], operands)
            case _:
                super().value(expr)
