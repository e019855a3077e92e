"""Nodes from Python values."""

from __future__ import annotations

from typing import Any, TypeVar

from compilerkit_core.depth import deep_recursion
from compilerkit_core.nodes import replace
from py_astgen import nodes as n
from py_astgen.errors import Step, TreeError
from py_astgen.printer.blocks import TRIVIA, is_docstring
from py_astgen.readers.bridge import BRIDGE
from py_astgen.readers.shapes import CASES

Documented = TypeVar("Documented", n.Module, n.FunctionDef, n.AsyncFunctionDef, n.ClassDef)

_SCALARS = (type(None), type(...), bool, int, float, complex, str, bytes)
_MAX_DEPTH = 200


def literal(value: object) -> n.expr:
    """An expression that evaluates to `value`. Expression nodes inside it are kept as code."""
    with deep_recursion(5_000):
        return _literal(value, [])


def _literal(value: Any, steps: list[Step]) -> n.expr:
    kind = type(value)
    if kind in _SCALARS:
        return n.Constant(value)
    if isinstance(value, n.expr):
        return value
    if len(steps) > _MAX_DEPTH:
        raise TreeError("too-deep", "the value holds itself, or is nested too deeply", steps)
    if kind is dict:
        keys, values = _items(value, steps), _items(value.values(), steps)
        return n.Dict(keys, values)
    if kind is list or kind is tuple:
        return (n.List if kind is list else n.Tuple)(_items(value, steps))
    if kind is set or kind is frozenset:
        # Sets have no order of their own, and output should not change from run to run.
        display = n.Set(sorted(_items(value, steps), key=_order))
        return display if kind is set else n.Call(n.Name("frozenset"), [display])
    if kind.__name__ in CASES["expr"]:
        converted: n.expr = BRIDGE.convert(value, "expr")
        return converted
    raise TreeError(
        "bad-constant", f"Python has no literal for a value of type `{kind.__name__}`", steps
    )


def _items(values: Any, steps: list[Step]) -> list[n.expr]:
    return [_literal(value, [*steps, index]) for index, value in enumerate(values)]


def _order(item: n.expr) -> tuple[int, Any]:
    is_integer = isinstance(item, n.Constant) and isinstance(item.value, int)
    return (0, item.value) if is_integer else (1, repr(item))  # type: ignore[attr-defined]


def with_docstring(node: Documented, text: str) -> Documented:
    """A copy of a module, class or function whose docstring is `text`."""
    body = list(node.body)
    first = next((i for i, item in enumerate(body) if type(item) not in TRIVIA), len(body))
    docstring = n.Expr(n.Constant(text))
    if first < len(body) and is_docstring(body[first]):
        body[first] = docstring
    else:
        body.insert(first if isinstance(node, n.Module) else 0, docstring)
    return replace(node, body=body)
