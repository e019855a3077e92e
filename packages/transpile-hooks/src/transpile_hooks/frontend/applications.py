"""Lowering calls, and offering calls, reads and declarations to the plugins."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from transpile_hooks import ir
from transpile_hooks.frontend import forms
from transpile_hooks.frontend.context import Lowering, lowers
from transpile_hooks.frontend.hints import Member
from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.scopes import Binding, Definition, FunctionNode
from transpile_hooks.frontend.statics import External, full_name
from transpile_hooks.hooks.builtins import as_list
from transpile_hooks.plugin import ApplyInfo, Declaration, Decorator


@lowers("Call")
def _call(cx: Lowering, node: ast.Call) -> ir.Expr:
    function = node.func.value if isinstance(node.func, ast.Subscript) else node.func
    static = cx.resolver.resolve(cx.scope, function)
    name = full_name(static) if static else ""
    if function is node.func and (special := forms.lower_form(cx, name, node)):
        return special
    asks_plugins = cx.program.host.has_plugins and not cx.module.is_library
    if not asks_plugins and not (isinstance(static, External) and function is node.func):
        callee = cx.expr(node.func) if static is None else None
        args, keywords = _arguments(cx, node)
        match callee, args:
            case ir.Attribute(ir.Const(str()), "join"), [ir.Generator() as items]:
                args = (as_list(items),)
        inlined = isinstance(static, Binding) and forms.inline(cx, static, node, args, keywords)
        return inlined or ir.Call(callee or cx.expr(node.func), args, keywords)

    hints = cx.program.hints
    member = hints.callee(cx.scope, node.func)
    receiver = cx.expr(member.receiver) if member and member.receiver else None
    args, keywords = _arguments(cx, node)
    if member:
        result_type = hints.of(cx.scope, node) if cx.program.wants_types else ir.ANY
        info = _info(cx, member, node, receiver, result_type, args, keywords)
        if replaced := _ask(cx, info):
            return replaced
    if isinstance(static, Binding) and (inlined := forms.inline(cx, static, node, args, keywords)):
        return inlined
    if receiver and member:
        return ir.Call(ir.Attribute(receiver, cx.scope.mangle(member.name)), args, keywords)
    cx.callee = node.func
    return ir.Call(cx.expr(node.func), args, keywords)


def _arguments(cx: Lowering, node: ast.Call) -> tuple[tuple[ir.Expr, ...], tuple[ir.Keyword, ...]]:
    args = cx.exprs(node.args)
    return args, tuple([ir.Keyword(each.arg, cx.expr(each.value)) for each in node.keywords])


def _info(
    cx: Lowering,
    member: Member,
    node: ast.expr,
    receiver: ir.Expr | None,
    result_type: ir.Type,
    args: tuple[ir.Expr, ...] = (),
    keywords: tuple[ir.Keyword, ...] = (),
) -> ApplyInfo:
    decorators = []
    if member.definition and member.scope and cx.program.host.has_plugins:
        for each in member.definition.decorator_list:
            decorators.append(
                _decorator(cx.resolver.name_of(member.scope, _head(each)), each, None)
            )
    return ApplyInfo(
        owner_full_name=member.owner,
        method_name=member.name,
        callee=receiver,
        args=args,
        keywords=keywords,
        return_type=result_type,
        range=cx.span(node),
        decorators=tuple(decorators),
        callee_type_args=member.owner_args,
        method_type_args=member.method_args,
        kind="call" if isinstance(node, ast.Call) else "get",
    )


def _head(decorator: ast.expr) -> ast.expr:
    return decorator.func if isinstance(decorator, ast.Call) else decorator


def _decorator(name: str, node: ast.expr, value: ir.Expr | None) -> Decorator:
    def literal(argument: ast.expr) -> object:
        try:
            return ast.literal_eval(argument)
        except (ValueError, TypeError):
            return ...

    args = tuple([literal(argument) for argument in getattr(node, "args", ())])
    keywords = {each.arg: literal(each.value) for each in getattr(node, "keywords", ())}
    return Decorator(name or ast.unparse(_head(node)), args, keywords, value)


def _ask(cx: Lowering, info: ApplyInfo) -> ir.Expr | None:
    replaced = cx.program.host.replace(info, builtins_only=cx.module.is_library)
    if replaced:
        cx.program.claim(f"{info.owner_full_name}.{info.method_name}")
    return replaced


def read(
    cx: Lowering, node: ast.Name | ast.Attribute, owner: ir.Expr | None = None
) -> ir.Expr | None:
    """A plugin's replacement for reading an imported name, or an attribute of `owner`."""
    if not cx.program.host.has_plugins or cx.module.is_library or node is cx.callee:
        return None
    if isinstance(cx.resolver.resolve(cx.scope, node), SourceModule):
        return None
    member = cx.program.hints.member(cx.scope, node)
    if member is None or bool(member.receiver) != bool(owner):
        return None
    return _ask(cx, _info(cx, member, node, owner, cx.program.hints.of(cx.scope, node)))


def declare(
    cx: Lowering, node: Definition, statement: ir.Assign, value: ir.Expr, lowered: Sequence[ir.Expr]
) -> Sequence[ir.Stmt]:
    if not cx.program.host.has_plugins or cx.module.is_library:
        return [statement]
    scope, hints = cx.scope, cx.program.hints
    assert isinstance(statement.target, ir.Name)
    pairs = zip(node.decorator_list, lowered, strict=False)
    is_class = isinstance(node, ast.ClassDef)
    declaration = Declaration(
        kind="class" if is_class else "method" if scope.kind == "class" else "function",
        name=node.name,
        full_name=f"{cx.module.name}.{scope.qualify(node.name)}",
        is_top_level=scope.kind == "module",
        range=cx.span(node),
        decorators=tuple(
            [_decorator(cx.resolver.name_of(scope, _head(d)), d, v) for d, v in pairs]
        ),
        bases=tuple(hints.ancestors(scope, node)) if isinstance(node, ast.ClassDef) else (),
        methods=tuple([s.name for s in node.body if is_class and isinstance(s, FunctionNode)]),
        target=statement.target,
        value=value,
        statement=statement,
    )
    replaced = cx.program.host.declare(declaration)
    return [statement] if replaced is None else replaced
