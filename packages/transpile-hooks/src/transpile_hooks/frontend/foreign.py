"""Lowering what reaches out to JavaScript: its globals, its modules and its event loop."""

from __future__ import annotations

import ast

from transpile_hooks import ir
from transpile_hooks.errors import refuse
from transpile_hooks.frontend.context import Lowering, runtime

_RUN = "asyncio._tasks.run"


def foreign_value(full_name: str) -> ir.Expr | None:
    """The module `js`, which is `globalThis`, or a name from it."""
    match full_name.split("."):
        case ["js"]:
            return ir.Emit("$fromJs(globalThis)", ())
        case ["js", name]:
            return ir.Emit("$jsGlobal($0)", (ir.Const(name),))
        case ["transpile_hooks", "JsError"]:
            return ir.Runtime("$JsError")
    return None


def lower_foreign_call(cx: Lowering, name: str, node: ast.Call) -> ir.Expr | None:
    if name == "transpile_hooks.import_js":
        return _import(cx, node)
    if name == "transpile_hooks.to_python" and len(node.args) == 1:
        return runtime("$toPython", cx.expr(node.args[0]))
    if name == _RUN and cx.module.is_entry and cx.scope is cx.module.scope and node.args:
        # Here the module can wait without blocking, so promises can settle meanwhile.
        cx.program.suspends = True
        start = cx.program.library_value(cx, "asyncio._tasks", "_run_at_top", node)
        return ir.Yield(ir.Call(start, cx.exprs(node.args)))
    return None


def _import(cx: Lowering, node: ast.Call) -> ir.Expr:
    match node.args, node.keywords:
        case [ast.Constant(str(module))], []:
            return runtime("$jsModule", ir.JsImport(module, "*"))
        case [ast.Constant(str(module)), ast.Constant(str(name))], []:
            return runtime("$fromJs", ir.JsImport(module, name))
    message = "`import_js` takes a module and perhaps an export's name, as string literals"
    raise refuse("bad-import", message, cx.span(node))
