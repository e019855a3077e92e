"""Finds the specs that running a file doesn't create: those defined inside its functions."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from types import CellType, CodeType, FunctionType
from typing import Any

from spec_edsl.decorator import config_spec
from spec_edsl.vocabulary import Vocabulary, as_vocabulary


def inner_specs(
    text: str, module: CodeType, names: dict[str, Any]
) -> Iterator[tuple[FunctionType, Vocabulary | None]]:
    """Each as a function that can be checked but not called, since its closure is empty."""
    codes = {
        (code.co_firstlineno, code.co_name): code
        for code in _codes(module)
        if "<locals>" in code.co_qualname
    }
    for node in ast.walk(ast.parse(text)) if codes else ():
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) or not node.decorator_list:
            continue
        code = codes.get((node.decorator_list[0].lineno, node.name))
        decorator = node.decorator_list[-1]
        callee = decorator.func if isinstance(decorator, ast.Call) else decorator
        name = ast.unparse(callee)
        if code and (name.rpartition(".")[2] == "config_spec" or names.get(name) is config_spec):
            cells = tuple([CellType() for _ in code.co_freevars])
            yield FunctionType(code, names, closure=cells), _vocabulary(decorator, names)


def _codes(code: CodeType) -> list[CodeType]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [code, *[found for nested in inner for found in _codes(nested)]]


def _vocabulary(decorator: ast.expr, names: dict[str, Any]) -> Vocabulary | None:
    """The decorator's vocabulary, if it is the plain name of a global."""
    for keyword in decorator.keywords if isinstance(decorator, ast.Call) else ():
        if keyword.arg == "vocabulary" and isinstance(keyword.value, ast.Name):
            with suppress(TypeError):
                return as_vocabulary(names.get(keyword.value.id))
    return None
