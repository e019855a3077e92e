"""Class types, and the building of a class's signature one member at a time."""

from __future__ import annotations

from caml_llvm.syntax import ast
from caml_llvm.typer.annotations import Translator, parameter_type, quantify, satisfy
from caml_llvm.typer.copying import Memo, copy_generic
from caml_llvm.typer.declarations import (
    ClassArrow,
    ClassSignature,
    ClassType,
    MethodDecl,
    VariableDecl,
    class_signature,
)
from caml_llvm.typer.definitions import class_decl
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import agree, error
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.paths import Path, roots
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import map_class_type
from caml_llvm.typer.types import Object, Type, Var, free_variables
from compilerkit_core.source import Span


def empty_signature(self_level: int) -> ClassSignature:
    self_type = Object(state.level, {}, Var(state.level))
    self_type.self_level = self_level
    return ClassSignature(self_type, {}, {})


def self_row(type: ClassType) -> Object:
    row = expand_head(class_signature(type).self_type)
    assert isinstance(row, Object)
    return row


class SignatureBuilder:
    """A class type has no code, so it may give an inherited variable another type."""

    def __init__(self, signature: ClassSignature, *, has_code: bool) -> None:
        self.signature = signature
        self.has_code = has_code

    @property
    def row(self) -> Object:
        return self_row(self.signature)

    def variable(self, name: str, new: VariableDecl, span: Span) -> None:
        old = self.signature.variables.get(name, new)
        if not self.has_code:
            old = new._replace(virtual=old.virtual)
        if old.mutable != new.mutable:
            message = f"`{name}` is mutable in one declaration and not in another"
            raise error("bad-instance-variable", message, span)
        agree(span, new.type, old.type, "instance variable")
        self.signature.variables[name] = old._replace(virtual=old.virtual and new.virtual)

    def known_type(self, name: str) -> Type | None:
        declared = self.signature.methods.get(name)
        return declared.type if declared else self.row.methods.get(name)

    def method(self, name: str, new: MethodDecl, span: Span) -> None:
        old = self.signature.methods.get(name, new)
        agree(span, new.type, self.known_type(name) or new.type, "method")
        private = old.private and new.private
        self.signature.methods[name] = MethodDecl(old.type, private, old.virtual and new.virtual)
        row = self.row
        if not private and name not in row.methods:
            if row.is_flexible and row.level >= state.level:
                row.methods, row.name = row.methods | {name: old.type}, None
            else:
                agree(span, Object(state.level, {name: old.type}, Var(state.level)), row, "object")

    def inherit(self, parent: ClassType, span: Span) -> ClassSignature:
        if isinstance(parent, ClassArrow):
            raise error("bad-class", "this class needs arguments before it can be inherited", span)
        agree(span, parent.self_type, self.signature.self_type, "class's object")
        for name, method in parent.methods.items():
            self.method(name, method, span)
        for name, variable in parent.variables.items():
            self.variable(name, variable, span)
        return parent

    def equation(self, env: Env, written: ast.TypeEquation) -> None:
        types = Translator(env)
        agree(written.span, types.type(written.left), types.type(written.right), "constraint")

    def finish(self, virtual: bool, span: Span) -> None:
        """Whatever the type of self has is a public method, and virtual unless defined."""
        methods = self.signature.methods
        for name, type in self.row.methods.items():
            known = methods.get(name)
            if known is None or known.private:
                self.method(name, MethodDecl(type, private=False, virtual=True), span)
        missing = [f"`{name}`" for name, member in self.signature.members if member.virtual]
        if missing and not virtual:
            message = f"this is not declared `virtual`, but leaves {', '.join(missing)} undefined"
            raise error("virtual-class", message, span)


def named_class_type(env: Env, path: Path, written: ast.CConstr, self_level: int) -> ClassType:
    """An instance of the class or class type at `path`, with the arguments written."""
    if not env.unfinished.isdisjoint(roots(path)):
        raise error("bad-class", f"`{written.name}` is not fully defined yet", written.span)
    decl = class_decl(path)
    memo: Memo = {}
    type = map_class_type(decl.type, lambda part: copy_generic(part, state.level, memo))
    params = [copy_generic(param, state.level, memo) for param in decl.params]
    self_row(type).self_level = self_level
    satisfy(written.args, Translator(env).arguments(written, len(params)), params)
    class_signature(type).name = path, params
    return type


def check_class_type(env: Env, written: ast.ClassType, virtual: bool) -> ClassType:
    match written:
        case ast.CConstr(name):
            return named_class_type(env, env.lookup("class type", name), written, state.level)
        case ast.CTArrow(label, param, result):
            type = parameter_type(label, Translator(env).type(param))
            return ClassArrow(label, type, check_class_type(env, result, virtual))
        case ast.CTOpen(module, body):
            mark = env.mark()
            env.open(env.module(module), module.span)
            opened = check_class_type(env, body, virtual)
            env.restore(mark)
            return opened
        case ast.CTSignature():
            return _signature(env, written, virtual)
    raise unsupported(written)


def _signature(env: Env, written: ast.CTSignature, virtual: bool) -> ClassSignature:
    builder = SignatureBuilder(empty_signature(state.level), has_code=False)
    if written.self is not None:
        self_type = Translator(env).type(written.self)
        agree(written.self.span, self_type, builder.signature.self_type, "type of self")
    methods = []
    for field in written.fields:
        if isinstance(field, ast.InheritSpec):
            builder.inherit(check_class_type(env, field.parent, True), field.parent.span)
        elif isinstance(field, ast.VariableSpec):
            variable = VariableDecl(Translator(env).type(field.type), field.mutable, field.virtual)
            builder.variable(field.name.text, variable, field.span)
        elif isinstance(field, ast.TypeEquation):
            builder.equation(env, field)
        elif isinstance(field, ast.MethodSpec):
            methods.append(field)
        elif isinstance(field, ast.Extension):
            raise unsupported(field)
    # Methods come last, when it is known which type variables belong to the class.
    for spec in methods:
        method = MethodDecl(_method_type(env, spec), spec.private, spec.virtual)
        builder.method(spec.name.text, method, spec.span)
    builder.finish(virtual, written.span)
    return builder.signature


def _method_type(env: Env, spec: ast.MethodSpec) -> Type:
    """A public method is polymorphic in the variables that only it mentions."""
    if spec.private or isinstance(spec.type, ast.TPoly):
        return Translator(env).type(spec.type)
    outer = state.enter()
    body = Translator(env, dict(env.type_variables)).type(spec.type)
    state.level = outer
    own = [var for var in free_variables(body) if var.level > outer]
    return quantify([(var.name, var) for var in own], body, spec.span)
