"""What the grammar's aliases build. Each builder takes the rule's span, then its operands."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.syntax.builders import classes, common, expressions, modules, patterns, types
from caml_llvm.syntax.builders.common import attach
from compilerkit_core.source import Span

__all__ = ["attach", "named"]

_NODE_CLASSES = {name.lower(): value for name, value in vars(ast).items() if name[0].isupper()}


@cache
def named(alias: str) -> Callable[..., Any]:
    """The builder for an alias: a function of that name, or else a node class."""
    for module in (common, types, patterns, expressions, classes, modules):
        function: Callable[..., Any] | None = getattr(module, alias or "unchanged", None)
        if function is not None:
            return function
    node_class = _NODE_CLASSES[alias.replace("_", "")]

    def build(span: Span, *operands: object) -> object:
        return node_class(*operands, span=span)

    return build
