"""Supplies `System.Random`, a class that has no Python source."""

from transpile_hooks.plugin import CONSTRUCTOR, ApplyInfo, Compiler, ir

API_VERSION = 1


def try_replace(compiler: Compiler, info: ApplyInfo) -> ir.Expr | None:
    if info.owner_full_name != "System.Random":
        return None
    if info.method_name == CONSTRUCTOR:
        return compiler.wrap(compiler.js_object(), info.return_type)
    if info.method_name != "next" or info.kind != "call":
        return None
    match info.args:
        case []:
            low, high = compiler.const(0), compiler.const(2**31 - 1)
        case [high]:
            low = compiler.const(0)
        case [low, high]:
            pass
        case _:
            raise compiler.error("`next` takes at most two arguments", info.range)
    return compiler.emit("Math.floor(Math.random() * ($1 - $0)) + $0", low, high, type=ir.INT)
