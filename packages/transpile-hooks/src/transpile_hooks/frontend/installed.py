"""What is different for the packages of the user's environment, which the user cannot edit.

A package often has a corner that needs files, threads or a newer Python. That is refused only
if the program may reach it: that is, if code that may run mentions the function's name.
"""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from transpile_hooks import ir
from transpile_hooks.errors import CompileError
from transpile_hooks.frontend.context import Lowering, runtime
from transpile_hooks.frontend.scopes import FunctionNode

if TYPE_CHECKING:
    from transpile_hooks.frontend.modules import SourceModule

_VERSION = (3, 11, 0, "final", 0)
_TESTS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def known_truth(cx: Lowering, test: ast.expr) -> bool | None:
    """The outcome of a test of Python's version, or of whether an imported module is the script."""
    match test:
        case ast.Compare(left, [op], [ast.Tuple(items)]) if type(op) in _TESTS:
            subject = left.value if isinstance(left, ast.Subscript) else left
            numbers = tuple([getattr(item, "value", None) for item in items])
            is_version = cx.resolver.name_of(cx.scope, subject) == "sys.version_info"
            if is_version and all([isinstance(n, int) for n in numbers]) and len(numbers) < 4:
                part = ast.unparse(left).partition("[")[2]
                version = {"": _VERSION, ":2]": _VERSION[:2], ":3]": _VERSION[:3]}.get(part)
                return None if version is None else bool(_TESTS[type(op)](version, numbers))
    return False if cx.module.is_installed and _is_script_test(test) else None


def _is_script_test(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and ast.unparse(test) == "__name__ == '__main__'"


def reached_names(modules: Iterable[SourceModule]) -> set[str]:
    names: set[str] = set()
    waiting: dict[str, list[ast.AST]] = {}
    pending: list[tuple[ast.AST, bool]] = [(module.tree, module.is_installed) for module in modules]
    while pending:
        node, is_installed = pending.pop()
        children = list(ast.iter_child_nodes(node))
        if is_installed and isinstance(node, ast.If) and _is_script_test(node.test):
            children = [*node.orelse]
        elif is_installed and isinstance(node, FunctionNode) and _may_wait(node, names):
            waiting.setdefault(node.name, []).extend(node.body)
            children = [child for child in children if child not in node.body]
        elif isinstance(node, ast.Name | ast.Attribute | ast.alias):
            name = getattr(node, "id", "") or getattr(node, "attr", "")
            # Importing is not using, but under another name the uses cannot be told.
            name = (
                node.name
                if isinstance(node, ast.alias) and node.asname not in (None, node.name)
                else name
            )
            names.add(name)
            pending += [(each, True) for each in waiting.pop(name, ())]
        pending += [(child, is_installed) for child in children]
    return names


def _may_wait(node: FunctionNode, reached: set[str]) -> bool:
    return node.name not in reached and not (node.name.endswith("__") and node.name not in _RARE)


_RARE = ("__reduce__", "__reduce_ex__", "__sizeof__", "__dir__")


def function_body(
    cx: Lowering, node: FunctionNode | ast.Lambda, body: Sequence[ast.stmt]
) -> ir.Body:
    program = cx.program
    if not cx.module.is_installed or isinstance(node, ast.Lambda):
        return cx.block(body)
    if not (program.is_out_of_reach or _may_wait(node, program.reached_names)):
        return cx.block(body)
    outer, program.is_out_of_reach = program.is_out_of_reach, True
    scope = cx.scope
    try:
        return cx.block(body)
    except CompileError as error:
        cx.scope = scope
        reason = f"{cx.module.name}.{node.name}() is not compiled: {error.diagnostics[0].message}"
        return (
            ir.Evaluate(runtime("$fail", ir.Runtime("$NotImplementedError"), ir.Const(reason))),
        )
    finally:
        program.is_out_of_reach = outer
