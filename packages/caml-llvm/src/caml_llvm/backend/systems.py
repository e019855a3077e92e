"""Translates the runtime's subset of Python to LLVM text.

The subset has functions over `int`, `float` and `bool`; `if`, `while`, and `for`
over a `range`; a module's variables (annotated) and constants (not annotated).
mypy checks its types, so this translator need not.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from pathlib import Path
from typing import Any

from caml_llvm.backend.intrinsics import INTRINSICS, follow
from caml_llvm.backend.symbols import RUNTIME_FOLDER, Symbol
from caml_llvm.backend.text import (
    ALIAS,
    OPERAND_CLASSES,
    Bit,
    Body,
    Double,
    Merge,
    address,
    double,
    quoted,
    type_name,
    typed,
)
from caml_llvm.ir import layout

_TYPES = {"int": "i64", "float": "double", "bool": "i1", "None": "void", "CInt": "i32"}
_ATTRIBUTES = {"inline": "alwaysinline", "slow_path": "noinline", "never_inline": "noinline"}
_ATTRIBUTES["unseen"] = "noinline"
_UNSEEN = "cold memory(inaccessiblemem: readwrite)"
_OPERATORS: dict[type[ast.AST], str] = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "sdiv", ast.Mod: "srem"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
    **{ast.LShift: "shl", ast.RShift: "ashr"},
}
_COMPARISONS: dict[type[ast.AST], tuple[str, str]] = {
    **{ast.Eq: ("eq", "oeq"), ast.NotEq: ("ne", "une"), ast.Lt: ("slt", "olt")},
    **{ast.LtE: ("sle", "ole"), ast.Gt: ("sgt", "ogt"), ast.GtE: ("sge", "oge")},
}

Scope = dict[str, Any]
"""A module's names: each is a constant, a `Symbol`, or another module's scope."""


def translate_runtime(*more: Path, **constants: Scope) -> dict[str, Symbol]:
    """Every function and variable of the runtime and of `more` modules, by `module.name`.

    A `.pyi` file declares C functions. `constants` are ordinary modules that those may import.
    """
    paths = [
        *sorted(Path(RUNTIME_FOLDER).glob("[!_]*.py")),
        Path(RUNTIME_FOLDER, "libc.pyi"),
        *more,
    ]
    in_c = {path.stem for path in paths if path.suffix == ".pyi"}
    trees = {path.stem: ast.parse(path.read_text(encoding="utf-8")) for path in paths}
    scopes: dict[str, Scope] = {name: {} for name in trees}
    scopes |= {"layout": vars(layout), "machine": {}, **constants}
    # `values` and `layout` are the only modules whose names others import directly.
    for module in sorted(trees, key=lambda name: name != "values"):
        _declare_all(module, trees[module], scopes, module in in_c)
    symbols: dict[str, Symbol] = {}
    for module, tree in trees.items():
        for statement in tree.body:
            if isinstance(statement, ast.FunctionDef) and module not in in_c:
                _Function(scopes[module], statement).define()
        symbols |= {s.key: s for s in scopes[module].values() if isinstance(s, Symbol)}
    return symbols


def _declare_all(module: str, tree: ast.Module, scopes: dict[str, Scope], in_c: bool) -> None:
    scope = scopes[module]
    for statement in tree.body:
        match statement:
            case ast.ImportFrom(module=str(origin)) if origin.startswith("caml_llvm"):
                names = scopes.get(origin.rpartition(".")[2], scopes)
                scope |= {a.name: names[a.name] for a in statement.names if a.name in names}
            case ast.Assign([ast.Name(name)], value):
                scope[name] = _evaluate(value, scope)
            case ast.AnnAssign(ast.Name(name), ast.Name("int"), ast.expr() as value):
                variable = scope[name] = Symbol(f"{module}.{name}", f"@caml.{module}.{name}")
                variable.definition = f"{variable.name} = global i64 {_evaluate(value, scope)}"
            case ast.FunctionDef(name, args):
                exported = in_c or name.startswith("caml_")
                marks = [ast.unparse(mark) for mark in statement.decorator_list]
                scope[name] = Symbol(
                    f"{module}.{name}",
                    f"@{name}" if exported else f"@caml.{module}.{name}",
                    params=tuple([_type(arg.annotation) for arg in args.args]),
                    result=_type(statement.returns),
                    convention="preserve_mostcc " if {"slow_path", "unseen"} & {*marks} else "",
                    promises=_UNSEEN if "unseen" in marks else "",
                    attributes=" ".join([_ATTRIBUTES[mark] for mark in marks]),
                )


def _type(annotation: ast.expr | None) -> str:
    assert annotation is not None
    return _TYPES[ast.unparse(annotation)]


def _evaluate(expression: ast.expr, scope: Scope) -> Any:
    return eval(compile(ast.Expression(expression), "<constant>", "eval"), {}, scope)


class _Function:
    def __init__(self, scope: Scope, tree: ast.FunctionDef) -> None:
        self.scope = scope
        self.tree = tree
        self.symbol: Symbol = scope[tree.name]
        self.body = Body()
        self.locals: dict[str, tuple[str, str]] = {}
        self.globals = {n for s in ast.walk(tree) if isinstance(s, ast.Global) for n in s.names}
        self.loops: list[tuple[Merge, Merge]] = []
        self.texts: list[str] = []

    def define(self) -> None:
        symbol = self.symbol
        assert symbol.params is not None
        params = [OPERAND_CLASSES[type_](f"%p{n}") for n, type_ in enumerate(symbol.params)]
        for arg, param in zip(self.tree.args.args, params, strict=True):
            self.assign(ast.Name(arg.arg), param)
        self.block(self.tree.body)
        self.body.end("ret void" if symbol.result == "void" else "unreachable")
        linkage = "internal " if symbol.is_inline else ""
        head = f"define {linkage}{symbol.convention}{symbol.result} {symbol.name}({typed(params)})"
        lines = [f"{head} nounwind {symbol.attributes} {{", *self.body.lines, "}", *self.texts]
        symbol.definition = "\n".join(lines)

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            if self.body.reachable:
                self.statement(statement)

    def statement(self, statement: ast.stmt) -> None:
        body = self.body
        match statement:
            case ast.Global() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value)))
            case ast.Return(value):
                body.end("ret void" if value is None else f"ret {typed([self.value(value)])}")
            case ast.If(test, then, otherwise):
                self.choose(test, lambda: self.block(then), lambda: self.block(otherwise))
            case ast.While(test, statements):
                self.loop(lambda: self.value(test), statements, lambda: None)
            case ast.For(target, ast.Call(ast.Name("range"), [first, last, step]), statements):
                start, stop = self.value(first), self.value(last)
                self.assign(target, start)
                towards = "sgt" if isinstance(step, ast.UnaryOp) else "slt"
                self.loop(
                    lambda: body.let(f"icmp {towards} i64 {self.value(target)}, {stop}"),
                    statements,
                    lambda: self.assign(target, self.value(ast.BinOp(target, ast.Add(), step))),
                )
            case ast.Continue():
                body.jump(self.loops[-1][0])
            case ast.Break():
                body.jump(self.loops[-1][1])
            case _:
                raise NotImplementedError(ast.unparse(statement))

    def loop(
        self, test: Callable[[], str], statements: list[ast.stmt], advance: Callable[[], None]
    ) -> None:
        body = self.body
        head, inside, again, done = body.merge(), body.fresh("b"), body.merge(), body.merge()
        body.jump(head)
        body.arrive(head)
        condition = test()
        done.incoming.append((body.block, ()))
        body.branch(condition, inside, done.label)
        body.start(inside)
        self.loops.append((again, done))
        self.block(statements)
        self.loops.pop()
        body.jump(again)
        body.arrive(again)
        advance()
        body.jump(head)
        body.arrive(done)

    def choose(self, test: ast.expr, *arms: Callable[[], str | None]) -> str:
        body = self.body
        labels, done = (body.fresh("b"), body.fresh("b")), body.merge()
        body.branch(self.value(test), *labels)
        for label, arm in zip(labels, arms, strict=True):
            body.start(label)
            result = arm()
            body.jump(done, [] if result is None else [result])
        return next(iter(body.arrive(done)), "")

    def lookup(self, name: ast.expr) -> Any:
        """The constant or symbol that a name, perhaps another module's, stands for."""
        if isinstance(name, ast.Attribute):
            return self.lookup(name.value)[name.attr]
        return self.scope[ast.unparse(name)]

    def assign(self, target: ast.expr, value: str) -> None:
        if isinstance(target, ast.Name) and target.id not in self.globals:
            if target.id not in self.locals:
                self.locals[target.id] = (self.body.stack_slot(type_name(value)), type_name(value))
            self.body.emit(f"store {typed([value])}, ptr {self.locals[target.id][0]}")
        else:
            self.body.emit(f"store i64 {value}, ptr {self.lookup(target).name}{ALIAS['state']}")

    def value(self, expression: ast.expr) -> str:
        body = self.body
        match expression:
            case ast.Constant(bool(truth)):
                return Bit(int(truth))
            case ast.Constant(float(number)):
                return double(number)
            case ast.Constant(number):
                return str(number)
            case ast.Name(name) if name in self.locals:
                slot, type_ = self.locals[name]
                return OPERAND_CLASSES[type_](body.let(f"load {type_}, ptr {slot}"))
            case ast.Name() | ast.Attribute():
                found = self.lookup(expression)
                if isinstance(found, Symbol):
                    return body.let(f"load i64, ptr {found.name}{ALIAS['state']}")
                return str(found)
            case ast.UnaryOp(ast.Not(), operand):
                return Bit(body.let(f"xor i1 {self.value(operand)}, 1"))
            case ast.UnaryOp(ast.USub(), operand):
                return body.let(f"sub i64 0, {self.value(operand)}")
            case ast.BinOp(left, operator, right):
                operation = _OPERATORS[type(operator)]
                return body.let(f"{operation} i64 {self.value(left)}, {self.value(right)}")
            case ast.BoolOp(operator, [first, *rest]):
                others = rest[0] if len(rest) == 1 else ast.BoolOp(operator, rest)
                if isinstance(operator, ast.And):
                    return self.value(ast.IfExp(first, others, ast.Constant(False)))
                return self.value(ast.IfExp(first, ast.Constant(True), others))
            case ast.IfExp(test, then, otherwise):
                return self.choose(test, lambda: self.value(then), lambda: self.value(otherwise))
            case ast.Compare(left, operators, rights):
                return self.compare([self.value(side) for side in (left, *rights)], operators)
            case ast.Call(callee, args):
                return self.call(callee, args)
        raise NotImplementedError(ast.unparse(expression))

    def compare(self, sides: list[str], operators: list[ast.cmpop]) -> Bit:
        result = "1"
        for left, operator, right in zip(sides, operators, sides[1:], strict=False):
            of_ints, of_floats = _COMPARISONS[type(operator)]
            test = f"fcmp {of_floats}" if isinstance(left, Double) else f"icmp {of_ints}"
            holds = self.body.let(f"{test} {typed([left])}, {right}")
            result = holds if result == "1" else self.body.let(f"and i1 {result}, {holds}")
        return Bit(result)

    def call(self, callee: ast.expr, args: list[ast.expr]) -> str:
        name = ast.unparse(callee)
        if name in ("len", "ord"):
            return str({"len": len, "ord": ord}[name](_evaluate(args[0], self.scope)))
        if name == "address_of":
            thing = args[0].value if isinstance(args[0], ast.Constant) else self.lookup(args[0])
            if isinstance(thing, Symbol):
                return address(thing.name)
            assert isinstance(thing, bytes)
            text, data = f"{self.symbol.name}.{len(self.texts)}", thing + b"\0"
            self.texts.append(f"{text} = private constant [{len(data)} x i8] c{quoted(data)}")
            return address(text)
        operands = [self.value(arg) for arg in args]
        if name not in INTRINSICS:
            symbol: Symbol = self.lookup(callee)
            return symbol.call(self.body, operands)
        while name in ("min", "max") and len(operands) > 2:
            operands[:2] = [follow(self.body, *INTRINSICS[name], operands)]
        return follow(self.body, *INTRINSICS[name], operands)
