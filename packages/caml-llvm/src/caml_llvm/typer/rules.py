"""The entry point for checking an expression, and the table that its rules register in.

Each rule takes the type that the context expects, and passes inward what it can of it,
so that labels, constructors and GADT cases see it and errors land on the smallest part.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from caml_llvm.syntax import ast
from caml_llvm.typer import tree
from caml_llvm.typer.env import Env
from caml_llvm.typer.paths import Path
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Con, Type, Var

Rule = Callable[[Env, Any, Type], tree.Expr]
R = TypeVar("R", bound=Rule)

_RULES: dict[type, Rule] = {}


def rule(kind: type) -> Callable[[R], R]:
    def register(function: R) -> R:
        _RULES[kind] = function
        return function

    return register


def check(env: Env, expr: ast.Expr, expected: Type) -> tree.Expr:
    if not expr.attributes:
        return _RULES[type(expr)](env, expr, expected)
    settings = env.warnings.apply(expr.attributes)
    checked = _RULES[type(expr)](env, expr, expected)
    env.warnings.settings = settings
    return checked


def infer(env: Env, expr: ast.Expr) -> tree.Expr:
    return check(env, expr, Var(state.level))


def check_is(env: Env, expr: ast.Expr, path: Path) -> tree.Expr:
    """Check against a type without arguments, such as `bool`."""
    return check(env, expr, Con(state.level, path))
