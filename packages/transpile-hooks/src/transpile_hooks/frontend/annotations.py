"""Annotations as values, for the programs that read them."""

from __future__ import annotations

import ast

from transpile_hooks import ir
from transpile_hooks.errors import CompileError
from transpile_hooks.frontend.context import Lowering, runtime

_HINT_READERS = ("get_type_hints", "singledispatch")


def annotation(cx: Lowering, node: ast.expr) -> ir.Expr:
    """An annotation stays text unless the program can tell, which saves the code for types."""
    text = ast.unparse(node)
    if not cx.program.reads_annotations:
        return ir.Const(text)
    is_postponed = cx.module.postpones_annotations
    value = ir.Const(text) if is_postponed else cx.expr(node)
    if cx.module.is_library or not any([cx.program.mentions(word) for word in _HINT_READERS]):
        return value
    try:
        meant = _unquoted(ast.parse(text, mode="eval").body)
        if not is_postponed and ast.unparse(meant) == text:
            return value
        module = cx.expr(ast.copy_location(ast.Name("__name__", ast.Load()), node))
        return runtime("$deferHint", module, value, _thunk(cx, meant, node))
    except (SyntaxError, CompileError):
        # An annotation that nothing evaluates is no error. `get_type_hints` raises for this one.
        return value


def _thunk(cx: Lowering, meant: ast.expr, place: ast.expr) -> ir.Expr:
    """What `get_type_hints` would `eval` among the module's globals, or a name that is missing."""
    for each in ast.walk(meant):
        if isinstance(each, ast.Name) and _is_only_for_checkers(cx, each.id):
            return ir.Const(each.id)
    function = ast.Lambda(ast.arguments([], [], None, [], [], None, []), meant)
    for each in ast.walk(function):
        ast.copy_location(each, place)
    with cx.inside(cx.module.scope):
        return cx.expr(function)


def _is_only_for_checkers(cx: Lowering, name: str) -> bool:
    """Such an import never runs, and must not bring its module into the output."""
    binding = cx.module.scope.lookup(name)
    sites = binding.sites if binding else []
    guarded = [
        statement
        for guard in cx.module.tree.body
        if isinstance(guard, ast.If) and _is_named(guard.test, "TYPE_CHECKING")
        for statement in guard.body
    ]
    return bool(sites) and set(sites) <= {node for each in guarded for node in ast.walk(each)}


def _unquoted(node: ast.expr) -> ast.expr:
    """The annotation with its forward references spelled out."""
    match node:
        case ast.Constant(str(text)):
            return _unquoted(ast.parse(text.strip(), mode="eval").body)
        case ast.Subscript(generic, ast.Tuple(items)) if _is_named(generic, "Annotated"):
            items[0] = _unquoted(items[0])
        case ast.Subscript(generic) if not _is_named(generic, "Literal"):
            node.slice = _unquoted(node.slice)
        case ast.Tuple(items) | ast.List(items):
            node.elts = [_unquoted(item) for item in items]
        case ast.BinOp(left, _, right):
            node.left, node.right = _unquoted(left), _unquoted(right)
    return node


def _is_named(node: ast.expr, name: str) -> bool:
    return ast.unparse(node).rpartition(".")[2] == name
