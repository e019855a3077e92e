"""What is different for the packages of the user's environment, which the user cannot edit.

A package often has a corner that needs files, threads or a newer Python. That is refused only
if the program may reach it: that is, if code that may run mentions the function's name, and for
a method its class's too.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from transpile_hooks import ir
from transpile_hooks.errors import CompileError
from transpile_hooks.frontend.conditional import version_truth
from transpile_hooks.frontend.context import Lowering, runtime
from transpile_hooks.frontend.scopes import FunctionNode

if TYPE_CHECKING:
    from transpile_hooks.frontend.modules import SourceModule

_RARE = ("__reduce__", "__reduce_ex__", "__sizeof__", "__dir__")


def known_truth(cx: Lowering, test: ast.expr) -> bool | None:
    """The outcome of a test that can be decided when compiling."""
    match test:
        case ast.Call(ast.Name("is_mentioned"), [ast.Constant(str(word))]) if cx.module.is_library:
            return cx.program.mentions(word)
    return False if cx.module.is_installed and _is_script_test(test) else version_truth(test)


def _is_script_test(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and ast.unparse(test) == "__name__ == '__main__'"


def reached_functions(modules: Iterable[SourceModule]) -> set[ast.AST]:
    """The functions of installed packages that the program may call."""
    search = _Search()
    for module in modules:
        search.follow(module.tree, module.is_installed)
    return search.reached


class _Search:
    def __init__(self) -> None:
        self.reached: set[ast.AST] = set()
        self._mentioned: set[str] = set()
        self._waiting: dict[str, list[tuple[ast.AST, list[str]]]] = {}
        self._pending: list[tuple[ast.AST, bool]] = []

    def follow(self, root: ast.AST, is_installed: bool) -> None:
        self._pending.append((root, is_installed))
        while self._pending:
            node, is_installed = self._pending.pop()
            parts = self._running_parts(node) if is_installed else ast.iter_child_nodes(node)
            self._pending += [(part, is_installed) for part in parts]
            if name := _mention(node):
                self._mentioned.add(name)
                for code, needs in self._waiting.pop(name, ()):
                    self._wait(code, needs)

    def _wait(self, code: ast.AST, needs: list[str]) -> None:
        """Follow a function's body, or an expression, once all of these names are mentioned."""
        for name in needs:
            if name not in self._mentioned:
                self._waiting.setdefault(name, []).append((code, needs))
                return
        self.reached.add(code)
        parts = code.body if isinstance(code, FunctionNode) else [code]
        self._pending += [(part, True) for part in parts]

    def _running_parts(self, node: ast.AST) -> list[ast.AST]:
        parts = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.If) and _is_script_test(node.test):
            return [*node.orelse]
        if renamed := _renaming(node):
            old_name, wrapper, function = renamed
            self._wait(function, [old_name])
            return [wrapper]
        if isinstance(node, FunctionNode):
            self._wait(node, [node.name])
            return _header(node)
        if isinstance(node, ast.ClassDef):
            methods = [each for each in node.body if isinstance(each, FunctionNode)]
            for method in methods:
                self._wait(method, [node.name, *[method.name] * _is_called_by_name(method)])
                parts.remove(method)
                parts += _header(method)
        return parts


def _mention(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Load()) | ast.Attribute(_, name, ast.Load()):
            return name
        # Importing is not using, but under another name the uses cannot be told.
        case ast.alias(name, str(other)) if other != name:
            return name
    return None


def _header(function: FunctionNode) -> list[ast.AST]:
    defaults = [each for each in function.args.kw_defaults if each]
    return [*function.decorator_list, *function.args.defaults, *defaults]


def _is_called_by_name(function: FunctionNode) -> bool:
    """Most special methods are called by syntax, and not by their names."""
    return not function.name.endswith("__") or function.name in _RARE


def _renaming(node: ast.AST) -> tuple[str, ast.expr, ast.expr] | None:
    """The parts of `setBreak = deprecated(set_break)`, which only keeps an old spelling alive."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Call(wrapper, args)):
            others = [arg for arg in args if not isinstance(arg, ast.Constant)]
            if [_letters(_mention(arg) or "") for arg in others] == [_letters(name)]:
                return name, wrapper, others[0]
    return None


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def function_body(
    cx: Lowering, node: FunctionNode | ast.Lambda, body: Sequence[ast.stmt]
) -> ir.Body:
    program = cx.program
    if not cx.module.is_installed or isinstance(node, ast.Lambda):
        return cx.block(body)
    if node in program.reached_functions:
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
