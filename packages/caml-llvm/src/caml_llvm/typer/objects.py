"""The rules for using objects: method calls, `new`, and instance variables."""

from __future__ import annotations

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.copying import copy_generic, detach, instance, open_poly
from caml_llvm.typer.declarations import ClassScope, MethodDecl
from caml_llvm.typer.definitions import class_decl, type_decl, value_decl
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import Rejected, agree, error, revealed
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.rules import check, infer, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Con, Object, Type, Var, resolve
from compilerkit_core.diagnostics import did_you_mean

SELF = "{self}"
"""The name under which methods see their object, whatever else they call it."""


@rule(ast.Object)
def immediate_object(env: Env, expr: ast.Object, expected: Type) -> tree.Expr:
    from caml_llvm.typer.classes import check_object

    body = check_object(env, expr)
    agree(expr.span, body.self.info.type, expected)
    return tree.Object(expected, body, span=expr.span)


@rule(ast.Send)
def send(env: Env, expr: ast.Send, expected: Type) -> tree.Expr:
    name, span = expr.method.text, expr.span
    path = env.lookup("value", expr.object.name) if isinstance(expr.object, ast.Ident) else None
    decl = path and value_decl(path)
    call: tree.Expr
    if decl and decl.owner and decl.role == "ancestor" and isinstance(path, Ident):
        methods = {n: m for n, m in decl.owner.signature.methods.items() if not m.virtual}
        if name not in methods:
            raise _no_method(expr, f"the ancestor `{path}`", list(methods))
        call = tree.SendSuper(_use(methods[name].type), decl.owner.self, path, name, span=span)
    else:
        receiver = infer(env, expr.object)
        owner = decl.owner if decl and decl.role == "self" else None
        method = _own_method(owner, expr) if owner else _method(receiver.type, expr)
        call = tree.Send(_use(method), receiver, name, owner is not None, span=span)
    agree(span, call.type, expected)
    return call


def _use(method: Type) -> Type:
    return open_poly(instance(detach(method)) if state.equations else method)[1]


def _own_method(owner: ClassScope, expr: ast.Send) -> Type:
    methods, name = owner.signature.methods, expr.method.text
    if name not in methods:
        public = expand_head(owner.signature.self_type)
        if isinstance(public, Object) and name in public.methods:
            return public.methods[name]
        if not owner.virtual:
            raise _no_method(expr, "this object", list(methods))
        methods[name] = MethodDecl(Var(public.level), private=True, virtual=True)
    return methods[name].type


def _method(receiver: Type, expr: ast.Send) -> Type:
    receiver, name = resolve(receiver), expr.method.text
    if isinstance(receiver, Con) and not (decl := type_decl(receiver.path)).constrained:
        # A class may have many methods, and only this one has to be instantiated.
        whole = decl.manifest and resolve(decl.manifest)
        if isinstance(whole, Object) and name in whole.methods and not decl.private:
            params, args = [*decl.params, whole], [*receiver.args, receiver]
            memo = dict(zip([resolve(param) for param in params], args, strict=True))
            return copy_generic(whole.methods[name], state.level, memo)
    row = revealed(expr.object.span, receiver)
    if isinstance(row, Object) and name in row.methods:
        return row.methods[name]
    if isinstance(row, Var) or (isinstance(row, Object) and row.may_gain(name)):
        method = Var(state.level)
        agree(expr.span, Object(state.level, {name: method}, Var(state.level)), row)
        return method
    known = list(row.methods) if isinstance(row, Object) else []
    raise _no_method(expr, f"a value of type `{receiver}`", known)


def _no_method(expr: ast.Send, owner: str, known: list[str]) -> Rejected:
    name = expr.method.text
    message = f"{owner} has no method `{name}`"
    return error("unbound-method", message, expr.object.span, help=did_you_mean(name, known))


@rule(ast.New)
def new(env: Env, expr: ast.New, expected: Type) -> tree.Expr:
    path = env.lookup("class", expr.name)
    constructor = class_decl(path).constructor
    if constructor is None:
        raise error("virtual-class", f"`{expr.name}` is virtual, so it has no objects", expr.span)
    type = instance(constructor)
    agree(expr.span, type, expected)
    return tree.New(type, path, span=expr.span)


@rule(ast.SetVariable)
def set_variable(env: Env, expr: ast.SetVariable, expected: Type) -> tree.Expr:
    name = expr.name.text
    path = env.values.get(name)
    decl = path and value_decl(path)
    if not (decl and decl.owner and decl.role == "variable" and isinstance(path, Ident)):
        message = f"`{name}` is not an instance variable, so `<-` cannot set it"
        help = f"if it is a `ref`, write `{name} := ...`"
        raise error("bad-instance-variable", message, expr.span, help=help)
    if not decl.owner.signature.variables[name].mutable:
        raise error("not-mutable", f"the instance variable `{name}` is not mutable", expr.span)
    value = check(env, expr.value, instance(detach(decl.type)))
    agree(expr.span, Con(state.level, predefined.UNIT), expected)
    return tree.SetVariable(expected, decl.owner.self, path, value, span=expr.span)


@rule(ast.Override)
def override(env: Env, expr: ast.Override, expected: Type) -> tree.Expr:
    owner = value_decl(env.values[SELF]).owner if SELF in env.values else None
    if owner is None:
        raise error("bad-instance-variable", "`{< ... >}` belongs inside a method", expr.span)
    values: dict[Ident, tree.Expr] = {}
    for name, value in expr.fields:
        variable = owner.variables.get(name.text)
        if variable is None or variable in values:
            problem = "is not an instance variable" if variable is None else "is given twice"
            raise error("bad-instance-variable", f"`{name.text}` {problem}", expr.span)
        values[variable] = check(env, value, instance(detach(variable.info.type)))
    agree(expr.span, owner.signature.self_type, expected)
    return tree.Override(expected, owner.self, tuple(values.items()), span=expr.span)
