"""Lowering `def`, `lambda` and `class`."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any, Literal

from transpile_hooks import ir
from transpile_hooks.frontend import applications, prepared
from transpile_hooks.frontend.annotations import annotation
from transpile_hooks.frontend.context import NONE, Lowering, lowers, runtime, temporary
from transpile_hooks.frontend.forms import class_cell
from transpile_hooks.frontend.installed import function_body
from transpile_hooks.frontend.records import record_methods
from transpile_hooks.frontend.scopes import (
    Definition,
    FunctionNode,
    Scope,
    declared_parameters,
    evaluated_nodes,
    statements,
)
from transpile_hooks.frontend.templates import is_emit, template_of

_IMPLICITLY_STATIC = ("__new__", "__init_subclass__", "__class_getitem__")
_KEEP_METHODS = ("property", "setter", "getter", "deleter", "abstractmethod")


def _function(cx: Lowering, node: FunctionNode | ast.Lambda, name: str) -> ir.Function:
    scope = cx.scope.child("function", name, node)
    frame = scope.frame
    frame.is_async = isinstance(node, ast.AsyncFunctionDef)
    parameters: list[ir.Parameter] = []
    for arg, kind, default in declared_parameters(node.args):
        binding = scope.declare(arg.arg, arg)
        binding.annotation = arg.annotation
        frame.assigned |= 1 << binding.bit
        if not parameters and kind.startswith("positional"):
            frame.first_parameter = binding
        parameters.append(
            ir.Parameter(binding.variable, kind, cx.expr(default) if default else None)
        )
    body = (
        node.body
        if isinstance(node.body, list)
        else [ast.copy_location(ast.Return(node.body), node.body)]
    )
    scope.declare_body(body)
    is_method = frame.first_parameter is not None and _is_method(cx.scope, node)
    outer_catches, cx.catches_import_errors = cx.catches_import_errors, False
    with cx.inside(scope):
        if not isinstance(node, ast.Lambda) and (
            template := template_of(cx.resolver, cx.scope, node)
        ):
            names = [ir.Name(parameter.variable) for parameter in parameters]
            lowered: ir.Body = (ir.Return(template.apply(names, cx.span(node))),)
        else:
            lowered = function_body(cx, node, body)
    cx.catches_import_errors = outer_catches
    flavour: Literal["plain", "generator", "coroutine", "async-generator"]
    if frame.is_async:
        flavour = "async-generator" if frame.yields else "coroutine"
    else:
        flavour = "generator" if frame.yields else "plain"
    return ir.Function(
        scope.qualname,
        tuple(parameters),
        lowered,
        scope.variables[len(parameters) :],
        flavour,
        is_method,
        cx.module.runtime_name,
        is_method and cx.program.guards.is_plain(cx.scope),
        span=cx.span(node),
    )


def _is_method(scope: Scope, node: FunctionNode | ast.Lambda) -> bool:
    if scope.kind != "class" or isinstance(node, ast.Lambda) or node.name in _IMPLICITLY_STATIC:
        return False
    names = [getattr(d, "id", None) or getattr(d, "attr", None) for d in node.decorator_list]
    has_default = len(node.args.defaults) == len(node.args.posonlyargs + node.args.args)
    return not has_default and all([name in _KEEP_METHODS for name in names])


@lowers("Lambda")
def _lambda(cx: Lowering, node: ast.Lambda) -> ir.Expr:
    return _function(cx, node, "<lambda>")


@lowers("FunctionDef", "AsyncFunctionDef")
def _def(cx: Lowering, node: FunctionNode) -> Sequence[ir.Stmt]:
    if node.name == "__del__" and cx.scope.kind == "class":
        raise cx.unsupported("`__del__`", node, "JavaScript does not tell when an object dies")
    before = _type_parameters(cx, node)
    decorators = _decorators(cx, node)
    frame, binding = cx.scope.frame, cx.scope.lookup(node.name)
    if binding and binding.scope.frame is frame and not decorators:
        frame.promised |= 1 << binding.bit
    value: ir.Expr = _function(cx, node, node.name)
    if not cx.module.is_library:
        if cx.program.reads_docs and (doc := ast.get_docstring(node, clean=False)):
            value = runtime("$describe", value, ir.Const("__doc__"), ir.Const(doc))
        if cx.program.reads_annotations and (notes := _annotations(cx, node)).entries:
            value = runtime("$describe", value, ir.Const("__annotations__"), notes)
    return [*before, *_declare(cx, node, decorators, value)]


def _annotations(cx: Lowering, node: FunctionNode) -> ir.Dict:
    pairs = [(arg.arg, arg.annotation) for arg, _, _ in declared_parameters(node.args)]
    pairs.append(("return", node.returns))
    return ir.Dict(tuple([(ir.Const(name), annotation(cx, note)) for name, note in pairs if note]))


def _decorators(cx: Lowering, node: Definition) -> list[ir.Expr]:
    return [
        cx.expr(each) for each in node.decorator_list if not is_emit(cx.resolver, cx.scope, each)
    ]


def _declare(
    cx: Lowering, node: Definition, decorators: list[ir.Expr], value: ir.Expr
) -> Sequence[ir.Stmt]:
    plain = value
    for decorator in reversed(decorators):
        value = ir.Call(decorator, (value,), span=decorator.span)
    return applications.declare(
        cx, node, ir.Assign(cx.store(node.name), value, span=cx.span(node)), plain, decorators
    )


@lowers("ClassDef")
def _class(cx: Lowering, node: ast.ClassDef) -> Sequence[ir.Stmt]:
    before = _type_parameters(cx, node)
    decorators = _decorators(cx, node)
    written = [_without_arguments(base) if cx.module.is_library else base for base in node.bases]
    bases = ir.Collection("list", (*cx.exprs(written), *_generic_base(cx, node, before)))
    options: ir.Expr | None = None
    if node.keywords:
        pairs = [(ir.Const(k.arg) if k.arg else None, cx.expr(k.value)) for k in node.keywords]
        options = ir.Dict(tuple(pairs))

    scope = cx.scope.child("class", node.name, node)
    name = ir.Const(f"{cx.module.runtime_name}:{scope.qualname}")
    make = _prepared_class if prepared.needs_mapping(cx, node) else _plain_class
    value = make(cx, node, scope, (name, bases, options))
    return [*before, *_declare(cx, node, decorators, value)]


def _without_arguments(base: ast.expr) -> ast.expr:
    """The library writes `dict[Any, Any]` for the type checker alone."""
    return base.value if isinstance(base, ast.Subscript) else base


_Header = tuple[ir.Expr, ir.Expr, ir.Expr | None]
"""A class's full name, its bases and its keywords."""


def _plain_class(cx: Lowering, node: ast.ClassDef, scope: Scope, header: _Header) -> ir.Expr:
    name, bases, options = header
    body, members = _members(scope, _class_body(cx, node, scope))
    members += record_methods(cx, node, scope)
    if cx.program.reads_docs and (doc := ast.get_docstring(node, clean=False)):
        members.insert(0, ("__doc__", ir.Const(doc)))
    if body and not all([isinstance(base, ast.Name) for base in node.bases]):
        held = temporary("bases")
        body.insert(0, ir.Assign(held, bases))
        bases = held
    value = runtime("$class", name, bases, ir.JsObject(tuple(members)), options, *_filler(scope))
    inline = {name for name, member in members if not isinstance(member, ir.Name)}
    variables = tuple([each for each in _class_variables(scope) if each.name not in inline])
    return (
        ir.Block(tuple(body), value, variables, span=cx.span(node)) if body or variables else value
    )


def _prepared_class(cx: Lowering, node: ast.ClassDef, scope: Scope, header: _Header) -> ir.Expr:
    name, bases, options = header
    making = scope.making = ir.Variable("$making")
    maker = cx.program.library_value(cx, "types", "_ClassInMaking", node)
    cx.program.methods.note(ast.Constant("find store delete finish"))
    start = ir.Assign(ir.Name(making), ir.Call(maker, (name, bases, options or NONE)))
    body = _class_body(cx, node, scope)
    value = prepared.ask(making, "finish", *_filler(scope))
    return ir.Block((start, *body), value, _class_variables(scope), span=cx.span(node))


def _class_body(cx: Lowering, node: ast.ClassDef, scope: Scope) -> list[ir.Stmt]:
    body: list[ir.Stmt] = []
    with cx.inside(scope):
        annotated = any([isinstance(each, ast.AnnAssign) for each in statements(node.body)])
        is_watched = node.bases or node.keywords or node.decorator_list
        if annotated and not cx.module.is_library and (is_watched or cx.program.reads_annotations):
            scope.declare("__annotations__", node)
            notes = cx.store("__annotations__")
            body.append(ir.Assign(notes, ir.Dict(())))
            if scope.making:
                body.append(prepared.store(scope.making, "__annotations__", notes))
        if scope.making and (doc := ast.get_docstring(node, clean=False)):
            body.append(prepared.store(scope.making, "__doc__", ir.Const(doc)))
        needed = cx.program.methods.needed(cx.module, node)
        scope.declare_body(needed)
        return [*body, *cx.block(needed)]


def _filler(scope: Scope) -> list[ir.Expr]:
    """What tells the methods their class, which hooks such as `__init_subclass__` need early."""
    if scope.class_cell is None:
        return []
    made = temporary("made")
    return [ir.Function("", (ir.Parameter(made.variable),), (ir.Assign(class_cell(scope), made),))]


def _class_variables(scope: Scope) -> tuple[ir.Variable, ...]:
    return (*scope.variables, scope.class_cell) if scope.class_cell else scope.variables


def _members(scope: Scope, body: list[ir.Stmt]) -> tuple[list[ir.Stmt], list[tuple[str, ir.Expr]]]:
    """Move the plain methods from the class's body into its table of members."""
    assert isinstance(scope.node, ast.ClassDef)
    evaluated = [inner for each in statements(scope.node.body) for inner in evaluated_nodes(each)]
    read = {scope.mangle(n.id) for n in evaluated if isinstance(n, ast.Name)}
    members: dict[str, ir.Expr] = {n: ir.Name(b.variable) for n, b in scope.bindings.items()}
    kept = []
    for statement in body:
        match statement:
            case ir.Assign(ir.Name(variable), ir.Function(parameters=parameters) as function):
                binding = scope.bindings.get(variable.name)
                is_inert = all([isinstance(p.default or NONE, ir.Const) for p in parameters])
                is_read = variable.name in read or bool({"locals", "vars"} & read)
                if binding and binding.only_site and is_inert and not is_read:
                    members[variable.name] = function
                    continue
        kept.append(statement)
    return kept, list(members.items())


def _type_parameters(cx: Lowering, node: ast.stmt) -> list[ir.Assign]:
    """Bind the `T` of `def f[T]`, in the enclosing scope unless that already has a `T`."""
    bound = []
    for parameter in getattr(node, "type_params", ()):
        if isinstance(node, FunctionNode) and not cx.program.reads_annotations:
            continue
        maker = cx.program.library_value(cx, "typing", type(parameter).__name__, node)
        if not cx.scope.lookup(parameter.name):
            cx.module.scope.declare(parameter.name, node)
        bound.append(
            ir.Assign(cx.store(parameter.name), ir.Call(maker, (ir.Const(parameter.name),)))
        )
    return bound


def _generic_base(cx: Lowering, node: ast.ClassDef, bound: list[ir.Assign]) -> list[ir.Expr]:
    if not bound:
        return []
    generic = cx.program.library_value(cx, "typing", "Generic", node)
    return [ir.Index(generic, ir.Collection("tuple", tuple([each.target for each in bound])))]


@lowers("TypeAlias")
def _type_alias(cx: Lowering, node: Any) -> Sequence[ir.Stmt]:
    before = _type_parameters(cx, node)
    empty = ast.arguments([], [], None, [], [], None, [])
    value = _function(cx, ast.copy_location(ast.Lambda(empty, node.value), node), "<lambda>")
    alias = runtime("$typeAlias", ir.Const(node.name.id), value)
    return [*before, ir.Assign(cx.store(node.name.id), alias)]
