"""Writing a dataclass's `__init__` and comparison key at compile time.

The `dataclasses` module has general forms of both, which loop over the fields. These are the
straight-line ones, for a class whose fields are all in plain sight.
"""

from __future__ import annotations

import ast
from typing import NamedTuple

from transpile_hooks import ir
from transpile_hooks.frontend.context import Lowering
from transpile_hooks.frontend.scopes import Binding, Scope, statements

_FIELDLESS = ("abc.ABC", "typing.Generic", "typing.Protocol", "builtins.object")
_OPTIONS = ("repr", "eq", "order", "unsafe_hash", "frozen", "slots", "match_args")
_FIELD_OPTIONS = ("default", "default_factory", "repr", "compare", "hash", "metadata")


class _Field(NamedTuple):
    name: str
    default: ast.expr | None
    options: dict[str | None, ast.expr] | None
    """The arguments of `field(...)`, if that is the default."""


def record_methods(cx: Lowering, node: ast.ClassDef, scope: Scope) -> list[tuple[str, ir.Expr]]:
    """Extra members for the class, if it is a dataclass that is simple enough."""
    decorator = node.decorator_list[-1] if node.decorator_list else None
    if not decorator or cx.resolver.name_of(cx.scope, _head(decorator)) != "dataclasses.dataclass":
        return []
    is_usual = all([each.arg in _OPTIONS for each in getattr(decorator, "keywords", ())])
    fields = _fields(cx, node, scope)
    if fields is None or not is_usual or not _has_plain_bases(cx, cx.scope, node):
        return []
    if "__init__" in scope.bindings or cx.program.mentions("def __setattr__"):
        return []
    return [
        ("__init__", _initializer(cx, scope, fields)),
        ("__dataclass_key__", _key(scope, fields)),
    ]


def _head(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Subscript):
        return node.value
    return node.func if isinstance(node, ast.Call) else node


def _has_plain_bases(cx: Lowering, scope: Scope, node: ast.ClassDef) -> bool:
    """Whether no ancestor has fields, defaults for them, or a `__post_init__`."""
    for base in node.bases:
        static = cx.resolver.resolve(scope, _head(base))
        if cx.resolver.name_of(scope, _head(base)) in _FIELDLESS:
            continue
        if not isinstance(static, Binding) or not isinstance(
            site := static.only_site, ast.ClassDef
        ):
            return False
        names = [getattr(each, "name", "") for each in site.body]
        has_data = any([isinstance(each, ast.Assign | ast.AnnAssign) for each in site.body])
        if has_data or "__post_init__" in names or not _has_plain_bases(cx, static.scope, site):
            return False
    return True


def _fields(cx: Lowering, node: ast.ClassDef, scope: Scope) -> list[_Field] | None:
    found = []
    for each in statements(node.body):
        if not isinstance(each, ast.AnnAssign):
            continue
        text = ast.unparse(each.annotation)
        if "ClassVar" in text:
            continue
        name = getattr(each.target, "id", "")
        binding = scope.bindings.get(name)
        is_special = "InitVar" in text or "KW_ONLY" in text or name == "self"
        if (
            each not in node.body
            or is_special
            or not binding
            or len(binding.sites) != bool(each.value)
        ):
            return None
        options = None
        if isinstance(each.value, ast.Call):
            options = {keyword.arg: keyword.value for keyword in each.value.keywords}
            is_field = cx.resolver.name_of(cx.scope, each.value.func) == "dataclasses.field"
            is_fixed = isinstance(options.get("compare", ast.Constant(True)), ast.Constant)
            if not is_field or not is_fixed or not set(options).issubset(_FIELD_OPTIONS):
                return None
        found.append(_Field(name, each.value, options))
    return found


def _initializer(cx: Lowering, scope: Scope, fields: list[_Field]) -> ir.Expr:
    instance = ir.Name(ir.Variable("self"))
    parameters = [ir.Parameter(instance.variable)]
    body: list[ir.Stmt] = []
    for name, written, options in fields:
        declared = ir.Name(scope.bindings[name].variable)
        given = ir.Name(ir.Variable(name, may_hide=options is not None))
        value: ir.Expr = given
        default: ir.Expr | None = None
        if options is None and written:
            default = ir.Const(written.value) if isinstance(written, ast.Constant) else declared
        elif options and "default" in options:
            default = ir.Attribute(declared, "default")
        elif options and "default_factory" in options:
            # The field itself stands for an argument that was left out.
            default = declared
            made = ir.Call(ir.Attribute(declared, "default_factory"))
            value = ir.Conditional(ir.Compare("is", given, declared), made, given)
        parameters.append(ir.Parameter(given.variable, default=default))
        body.append(ir.Assign(ir.Attribute(instance, name), value))
    if "__post_init__" in scope.bindings:
        body.append(ir.Evaluate(ir.Call(ir.Attribute(instance, "__post_init__"))))
    return _method(scope, "__init__", parameters, body)


def _key(scope: Scope, fields: list[_Field]) -> ir.Expr:
    instance = ir.Name(ir.Variable("self"))
    compared = [f.name for f in fields if getattr((f.options or {}).get("compare"), "value", True)]
    key = ir.Collection("tuple", tuple([ir.Attribute(instance, name) for name in compared]))
    return _method(scope, "__dataclass_key__", [ir.Parameter(instance.variable)], [ir.Return(key)])


def _method(
    scope: Scope, name: str, parameters: list[ir.Parameter], body: list[ir.Stmt]
) -> ir.Expr:
    return ir.Function(
        scope.qualify(name),
        tuple(parameters),
        tuple(body),
        is_method=True,
        module=scope.module.runtime_name,
        stores_plainly=True,
    )
