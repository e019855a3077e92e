"""Translating literal regular expressions at compile time.

`re.sub(r"\\s+", " ", text)` becomes a call on a pattern that is made once, from JavaScript's
spelling of it. A program whose patterns are all literal then carries no parser for them.
The translator is the library's own, run here by CPython.
"""

from __future__ import annotations

import ast
import builtins
import re
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from transpile_hooks import ir
from transpile_hooks.frontend.context import Lowering
from transpile_hooks.frontend.modules import LIBRARY

# Where each function takes its flags.
_FLAGS_AT = {
    "re.compile": 1,
    "re.split": 3,
    "re.sub": 4,
    "re.subn": 4,
    **dict.fromkeys(["re.search", "re.match", "re.fullmatch", "re.findall", "re.finditer"], 2),
}


@cache
def _library(name: str) -> Any:
    """One of the modules of our `re` that need no JavaScript."""

    def importing(wanted: str, outer: Any, inner: Any, names: Any, level: int) -> Any:
        return _library(f"re.{wanted}") if level else import_module(wanted)

    path = LIBRARY / f"{name.replace('.', '/')}.py"
    scope = {"__name__": name, "__builtins__": vars(builtins) | {"__import__": importing}}
    exec(compile(path.read_bytes(), path, "exec"), scope)
    return SimpleNamespace(**scope)


def lower_regex_call(cx: Lowering, name: str, node: ast.Call) -> ir.Expr | None:
    place = _FLAGS_AT.get(name)
    module = cx.resolver.finder.find("re") if place else None
    if not (place and module and module.is_library and 0 < len(node.args) <= place + 1):
        return None
    pattern, others = getattr(node.args[0], "value", None), node.args[1:place]
    keywords = [each for each in node.keywords if each.arg != "flags"]
    given = [*node.args[place:], *[each.value for each in node.keywords if each.arg == "flags"]]
    flags = _flags(cx, given[0]) if given else 0
    is_spread = any([isinstance(arg, ast.Starred) for arg in others]) or not all(
        [k.arg for k in keywords]
    )
    if not isinstance(pattern, str) or flags is None or is_spread:
        return None
    try:
        plan = _library("re._translator").plan(pattern, flags, False)
    except _library("re._reader").error:
        return None
    if not isinstance(plan[4], str):
        return None
    make = cx.program.library_value(cx, "re", "_planned", node)
    key = cx.program.patterns.setdefault((pattern, flags), len(cx.program.patterns))
    steps = ir.Function("", (), (ir.Return(_constant([pattern, plan])),))
    made = ir.Call(make, (ir.Const(key), steps))
    if name == "re.compile":
        return made
    named = tuple([ir.Keyword(each.arg, cx.expr(each.value)) for each in keywords])
    return ir.Call(ir.Attribute(made, name.removeprefix("re.")), cx.exprs(others), named)


def _flags(cx: Lowering, node: ast.expr) -> int | None:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        left, right = _flags(cx, node.left), _flags(cx, node.right)
        return None if left is None or right is None else left | right
    owner, _, name = cx.resolver.name_of(cx.scope, node).partition(".")
    return int(re.RegexFlag[name]) if owner == "re" and name in re.RegexFlag.__members__ else None


def _constant(value: Any) -> ir.Expr:
    if isinstance(value, list):
        return ir.Collection("list", tuple([_constant(item) for item in value]))
    if isinstance(value, dict):
        return ir.Dict(tuple([(ir.Const(key), ir.Const(item)) for key, item in value.items()]))
    return ir.Const(value)
