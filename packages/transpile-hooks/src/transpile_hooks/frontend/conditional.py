"""Code that depends on Python's version, or on which modules there are."""

from __future__ import annotations

import ast
import operator
from collections.abc import Sequence

from transpile_hooks.frontend.scopes import statements

_VERSION = (3, 11, 0, "final", 0)
_SUBJECTS = {"": _VERSION, ":2]": _VERSION[:2], ":3]": _VERSION[:3]}
_TESTS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}


def version_truth(test: ast.expr) -> bool | None:
    """The outcome of a test like `sys.version_info >= (3, 12)`."""
    match test:
        case ast.Compare(left, [op], [ast.Tuple(items)]) if type(op) in _TESTS and len(items) < 4:
            name, _, part = ast.unparse(left).partition("[")
            numbers = tuple([getattr(item, "value", None) for item in items])
            is_version = name == "sys.version_info" and part in _SUBJECTS
            if is_version and all([isinstance(n, int) for n in numbers]):
                return bool(_TESTS[type(op)](_SUBJECTS[part], numbers))
    return None


def catches_import_errors(node: ast.Try | ast.TryStar) -> bool:
    caught = [ast.unparse(handler.type) for handler in node.handlers if handler.type]
    return any(["Import" in name or "ModuleNotFound" in name for name in caught])


def optional_statements(body: Sequence[ast.stmt]) -> set[ast.AST]:
    """Where an import of something missing is no fault: it is guarded, or for another Python."""
    found: set[ast.AST] = set()
    for node in statements(body, nested=True):
        if isinstance(node, ast.Try | ast.TryStar) and catches_import_errors(node):
            found.update(statements(node.body))
        elif isinstance(node, ast.If) and (truth := version_truth(node.test)) is not None:
            found.update(statements(node.orelse if truth else node.body))
    # Having tried a module once, the code may import from it again behind a flag.
    imports = [node for node in found if isinstance(node, ast.Import)]
    tried = {alias.name.rpartition(".")[2] for node in imports for alias in node.names}
    again = [node for node in statements(body, nested=True) if isinstance(node, ast.ImportFrom)]
    return found.union(
        [
            node
            for node in again
            if (node.module or "").rpartition(".")[2] in tried and node not in body
        ]
    )
