"""Class bodies that run against the mapping from their metaclass's `__prepare__`.

Most bodies are plain variables, which are handed over at the end. Here the mapping hears of each
binding as it is made, and is asked first for each name that is read.
"""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from transpile_hooks import ir
from transpile_hooks.frontend.scopes import bound_names, evaluated_nodes, statements

if TYPE_CHECKING:
    from transpile_hooks.frontend.context import Lowering


def needs_mapping(cx: Lowering, node: ast.ClassDef) -> bool:
    if cx.module.is_library or not (node.bases or node.keywords):
        return False
    if cx.program.mentions("__prepare__"):
        return True
    ancestors = cx.program.hints.ancestors(cx.scope, node)
    return any([name.startswith("enum.") for name in ancestors]) and _reuses_a_member(node)


def _reuses_a_member(node: ast.ClassDef) -> bool:
    """An enum's mapping refuses a second binding, and turns `auto()` into a value at once."""
    members: set[str] = set()
    for statement in statements(node.body):
        read = [each.id for each in evaluated_nodes(statement) if isinstance(each, ast.Name)]
        if members.intersection([*read, *bound_names(statement)]):
            return True
        if isinstance(statement, ast.Assign):
            members.update(bound_names(statement))
    return False


def ask(making: ir.Variable, method: str, *args: ir.Expr) -> ir.Expr:
    """A call of a method of the library's `types._ClassInMaking`."""
    return ir.Call(ir.Attribute(ir.Name(making), method), args)


def store(making: ir.Variable, name: str, value: ir.Expr) -> ir.Stmt:
    return ir.Evaluate(ask(making, "store", ir.Const(name), value))


def announce(cx: Lowering, making: ir.Variable, node: ast.stmt) -> list[ir.Stmt]:
    """Tell the mapping what a statement of the body has bound or deleted."""
    if isinstance(node, ast.AnnAssign) and node.value is None:
        return []
    steps: list[ir.Stmt] = []
    for name in bound_names(node, cx.module.has_walrus):
        binding = cx.scope.bindings.get(cx.scope.mangle(name))
        if binding is None:
            continue
        key, value = binding.variable.name, ir.Name(binding.variable)
        if isinstance(node, ast.Delete):
            steps.append(ir.Evaluate(ask(making, "delete", ir.Const(key))))
        else:
            steps.append(ir.If(ir.RuntimeCall("$isBound", (value,)), (store(making, key, value),)))
    return steps


def read(making: ir.Variable, name: str, otherwise: ir.Expr) -> ir.Expr:
    found = ir.Name(ir.Variable("$found"))
    search = ir.Block((ir.Assign(found, ask(making, "find", ir.Const(name))),), found)
    return ir.Conditional(search, ir.Index(found, ir.Const(0)), otherwise)
