"""Turns unittest and plain pytest tests into Mocha tests.

It brings small `unittest` and `pytest` modules, registers each test with Mocha where it is
defined, and makes a failing `assert a == b` show both values.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from compilerkit_core.nodes import Node
from transpile_hooks.plugin import Compiler, Declaration, ir, replace, rewrite

API_VERSION = 1

SOURCES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in (Path(__file__).parent / "supplied").glob("*.py")
}


def try_declare(compiler: Compiler, declaration: Declaration) -> Sequence[ir.Stmt] | None:
    name = declaration.name
    if not declaration.is_top_level:
        return None
    if "unittest.TestCase" in declaration.bases:
        register = compiler.member("unittest", "_register_case")
    elif declaration.kind == "class" and name.startswith("Test"):
        register = compiler.member("pytest", "_register_class")
    elif declaration.kind == "function" and name.startswith("test"):
        register = compiler.member("pytest", "_register_function")
    else:
        return None
    call = ir.Call(register, (compiler.const(name), declaration.target))
    return [declaration.statement, ir.Evaluate(call)]


def transform(compiler: Compiler, module: ir.Module) -> ir.Module | None:
    def explain(node: Node) -> Node:
        match node:
            case ir.If(ir.Unary("not", ir.Compare() as test)) if node.span.text[:6] == "assert":
                return _with_values(compiler, node, test)
        return node

    changed = rewrite(module, explain)
    return changed if isinstance(changed, ir.Module) else None


def _with_values(compiler: Compiler, check: ir.If, test: ir.Compare) -> ir.Stmt:
    match check.then:
        case [ir.Throw(ir.RuntimeCall(_, [ir.Call(error, [])]) as raising)]:
            left, right = compiler.variable("left"), compiler.variable("right")
            shown = [ir.Call(compiler.member("builtins", "repr"), (x,)) for x in (left, right)]
            text = ir.Text((ir.Const("assert "), shown[0], ir.Const(f" {test.op} "), shown[1]))
            saves = ir.Assign(left, test.left), ir.Assign(right, test.right)
            passed = ir.Block(saves, ir.Compare(test.op, left, right))
            throw = ir.Throw(replace(raising, args=(ir.Call(error, (text,)),)), span=check.span)
            return replace(check, test=ir.Unary("not", passed), then=(throw,))
    return check
