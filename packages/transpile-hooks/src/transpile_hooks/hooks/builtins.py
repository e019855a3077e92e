"""Our own plugin: calls of builtins become calls of the runtime, or loops.

`sum(x * x for x in xs)` runs as a loop with no generator in it.
"""

from __future__ import annotations

from collections.abc import Callable

from transpile_hooks import ir, signatures
from transpile_hooks.linker.index import runtime_index
from transpile_hooks.plugin import CONSTRUCTOR, ApplyInfo, Compiler

_TAKE_EVERY_ITEM = frozenset(["list", "tuple", "set", "frozenset", "dict", "sorted", "min", "max"])


def try_replace(compiler: Compiler, info: ApplyInfo) -> ir.Expr | None:
    owner, name = info.owner_full_name, info.method_name
    if name == CONSTRUCTOR:
        owner, _, name = owner.rpartition(".")
    if owner != "builtins" or info.kind != "call":
        return None
    args, keywords = info.args, info.keywords
    match args:
        case [ir.Generator() as items] if name == "sum" and not keywords:
            return _sum(compiler, items)
        case [ir.Generator() as items] if name in ("any", "all") and not keywords:
            return _search(compiler, items, name == "any")
        case [ir.Generator() as items] if name in _TAKE_EVERY_ITEM:
            if name == "list" and not keywords:
                return as_list(items)
            args = (as_list(items),)
        case [best, _, *_] if name in ("min", "max") and not keywords:
            if not any([isinstance(arg, ir.Star) for arg in args]):
                for other in args[1:]:
                    best = ir.RuntimeCall("$lesser" if name == "min" else "$greater", (best, other))
                return best
    function = runtime_index().declarations.get(f"$py${name}")
    if function is None or function.signature is None:
        return None
    bound = signatures.bind(function.signature, args, keywords)
    return None if bound is None else ir.RuntimeCall(function.name, tuple(bound))


def _consume(items: ir.Generator, use: Callable[[ir.Expr], ir.Body]) -> ir.Stmt:
    """The generator's loop, with `use(item)` in place of `yield item`."""

    def rebuild(statement: ir.Stmt) -> ir.Body:
        match statement:
            case ir.For(target, iterable, [inner]):
                source = items.iterable if statement is items.loop else iterable
                return (ir.For(target, source, rebuild(inner), span=statement.span),)
            case ir.If(test, [inner]):
                return (ir.If(test, rebuild(inner)),)
        assert isinstance(statement, ir.Evaluate) and isinstance(statement.value, ir.Yield)
        return use(statement.value.value)

    return rebuild(items.loop)[0]


def as_list(items: ir.Generator) -> ir.Expr:
    result = ir.Name(ir.Variable("$items"))
    loop = _consume(items, lambda x: (ir.Evaluate(ir.RuntimeCall("$list$append", (result, x))),))
    return ir.Block((ir.Assign(result, ir.Collection("list", ())), loop), result, items.variables)


def _sum(compiler: Compiler, items: ir.Generator) -> ir.Expr:
    total = compiler.variable("total")
    loop = _consume(items, lambda item: (ir.Assign(total, ir.Binary("+", total, item)),))
    return ir.Block((ir.Assign(total, ir.Const(0)), loop), total, items.variables)


def _search(compiler: Compiler, items: ir.Generator, wanted: bool) -> ir.Expr:
    result, label = compiler.variable("found"), ir.Variable("search")
    stop = (ir.Assign(result, ir.Const(wanted)), ir.Break(label))
    loop = _consume(items, lambda item: (ir.If(item if wanted else ir.Unary("not", item), stop),))
    body = (ir.Assign(result, ir.Const(not wanted)), ir.Labeled(label, (loop,)))
    return ir.Block(body, result, items.variables)
