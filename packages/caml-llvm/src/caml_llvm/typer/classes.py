"""Class expressions and the bodies of objects."""

from __future__ import annotations

from caml_llvm.syntax import ast
from caml_llvm.typer import calls, tree
from caml_llvm.typer.annotations import Translator, parameter_type
from caml_llvm.typer.bindings import approximate, check_bindings, polymorphic_annotation
from caml_llvm.typer.class_inclusion import class_type_problem
from caml_llvm.typer.class_types import (
    SignatureBuilder,
    check_class_type,
    empty_signature,
    named_class_type,
)
from caml_llvm.typer.copying import open_poly
from caml_llvm.typer.coverage import check_pattern_coverage
from caml_llvm.typer.declarations import (
    ClassArrow,
    ClassScope,
    ClassSignature,
    ClassType,
    MethodDecl,
    Role,
    ValueDecl,
    VariableDecl,
    class_signature,
)
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import agree, error
from caml_llvm.typer.functions import annotated, open_parameter
from caml_llvm.typer.generality import check_polymorphic, is_value
from caml_llvm.typer.levels import restrict
from caml_llvm.typer.objects import SELF
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.patterns import PatternChecker
from caml_llvm.typer.predefined import UNIT
from caml_llvm.typer.rules import check, check_is, infer
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import class_type_parts
from caml_llvm.typer.types import Poly, Type, Var, free_variables, resolve
from compilerkit_core.source import Span

_IMMEDIATE = 1
"""The `self_level` of the classes that an immediate object inherits, whose self may leave them."""


def check_object(env: Env, written: ast.Object) -> tree.ClassStructure:
    return _Body(ClassChecker(env, None, virtual=False), is_class=False).check(written)


class ClassChecker:
    """Checks the expression of the class whose objects' type is `type`.

    `coercions` are the places where self is coerced to that type. The `let`s before any
    parameter run once for all objects, so the value restriction applies to them.
    """

    def __init__(self, env: Env, type: Path | None, *, virtual: bool) -> None:
        self.env = env
        self.type = type
        self.virtual = virtual
        self.coercions: list[Span] = []
        self.runs_once = type is not None
        self.outer_level = type.scope if type else state.level
        self.self_level = state.level if type else _IMMEDIATE

    def check(self, written: ast.ClassExpr) -> tree.ClassExpr:
        mark, settings = self.env.mark(), self.env.warnings.apply(written.attributes)
        checked = self.dispatch(written)
        self.env.restore(mark)
        self.env.warnings.settings = settings
        return checked

    def dispatch(self, written: ast.ClassExpr) -> tree.ClassExpr:
        env, span = self.env, written.span
        match written:
            case ast.CConstr(name):
                path = env.lookup("class", name)
                return tree.ClassPath(
                    named_class_type(env, path, written, self.self_level), path, span=span
                )
            case ast.Object():
                self.runs_once = False
                return _Body(self, is_class=True).check(written)
            case ast.CFunction(param, body):
                return self.function(param, body, span)
            case ast.CApply(function, args):
                return self.apply(self.check(function), list(args), span)
            case ast.CLet(recursive, bindings, body):
                checked, _ = check_bindings(env, recursive, bindings)
                if self.runs_once:
                    level, state.level = state.level, self.outer_level
                    for binding in checked:
                        if not is_value(binding.expr):
                            restrict(binding.pattern.type)
                    state.level = level
                inner = self.check(body)
                return tree.ClassLet(inner.type, recursive, checked, inner, span=span)
            case ast.CConstraint(body, required):
                return self.constraint(body, required, span)
            case ast.COpen(module, body):
                env.open(env.module(module), module.span)
                return self.check(body)
        raise unsupported(written)

    def constraint(self, body: ast.ClassExpr, written: ast.ClassType, span: Span) -> tree.ClassExpr:
        """The type variables that either side introduces are its own."""
        env, variables = self.env, self.env.type_variables
        env.type_variables = dict(variables)
        inner = self.check(body)
        env.type_variables = dict(variables)
        type = check_class_type(env, written, self.virtual)
        env.type_variables = variables
        for each, place in ((inner.type, inner.span), (type, written.span)):
            builder = SignatureBuilder(class_signature(each), has_code=False)
            builder.row.self_level = self.self_level
            builder.finish(self.virtual, place)
        unknown = free_variables(*class_type_parts(type))
        problem = class_type_problem(inner.type, type)
        if problem is None and not all([isinstance(resolve(var), Var) for var in unknown]):
            problem = "it is less general"
        if problem is not None:
            message = f"this class does not match its type: {problem}"
            raise error("signature-mismatch", message, inner.span)
        return tree.ClassConstraint(type, inner, span=span)

    def function(self, param: ast.Param, body: ast.ClassExpr, span: Span) -> tree.ClassExpr:
        outer, equations, self.runs_once = state.level, state.equations, False
        type = parameter_type(param.label, Var(outer))
        checked, branch = open_parameter(self.env, param, type)
        if branch.checker.has_existentials:
            message = "a class's parameter cannot introduce existential types"
            raise error("existential-not-allowed", message, param.span)
        check_pattern_coverage(self.env, branch.pattern, param.span)
        branch.checker.bind_all()
        state.level, state.equations = outer, equations
        inner = self.check(body)
        return tree.ClassFunction(
            ClassArrow(param.label, type, inner.type), checked, inner, span=span
        )

    def apply(self, callee: tree.ClassExpr, given: calls.Given, span: Span) -> tree.ClassExpr:
        labels, type = [], callee.type
        while isinstance(type, ClassArrow):
            labels.append(type.label)
            type = type.result
        in_order = calls.takes_in_order(labels, given)
        slots: list[calls.Slot] = []
        type = callee.type
        while given:
            if not isinstance(type, ClassArrow):
                place = given[0][1].span if any([slot.open for slot in slots]) else callee.span
                raise error("too-many-arguments", "this class takes no such argument", place)
            slots.append(calls.take(type.label, type.param, given, in_order))
            type = type.result
        args = tuple([calls.fill(self.env, slot) for slot in slots])
        result: ClassType = type
        for slot in reversed(slots):
            if slot.open:
                result = ClassArrow(slot.label, slot.type, result)
        return tree.ClassApply(result, callee, args, span=span)


class _Body:
    """A first pass finds every member's type, and a second checks the methods' code."""

    def __init__(self, checker: ClassChecker, *, is_class: bool) -> None:
        self.checker = checker
        self.env = checker.env
        self.is_class = is_class
        signature = empty_signature(checker.self_level if is_class else 0)
        self.builder = SignatureBuilder(signature, has_code=True)
        self.scope = ClassScope(
            Ident("value", "self"), signature, {}, checker.virtual, checker.type, checker.coercions
        )
        self.scope.self.info = self.declaration(signature.self_type, "self")
        self.defined: set[tuple[str, str]] = set()

    def declaration(self, type: Type, role: Role, scope: ClassScope | None = None) -> ValueDecl:
        decl = ValueDecl(type)
        decl.role, decl.owner = role, scope or self.scope
        return decl

    def hide(self, name: str) -> None:
        hidden = ValueDecl(Var(state.level))
        hidden.role = "hidden"
        self.env.bind(Ident("value", name, hidden))

    def check(self, written: ast.Object) -> tree.ClassStructure:
        env, builder, scope = self.env, self.builder, self.scope
        mark, settings = env.mark(), env.warnings.settings
        patterns = PatternChecker(env, None)
        if written.self is not None:
            patterns.check(written.self, scope.signature.self_type)
        for name in (*patterns.bound, SELF):
            self.hide(name)
        declared = [self.declare(field) for field in written.fields]
        builder.finish(scope.virtual, written.span)
        private = {} if self.is_class else self.close(written.span)
        env.restore(mark)
        env.warnings.settings = settings
        for name in (*patterns.bound, SELF):
            env.bind(scope.self, name)
        fields = [self.define(*pair) for pair in zip(written.fields, declared, strict=True)]
        builder.finish(scope.virtual, written.span)
        private.clear()
        env.restore(mark)
        env.warnings.settings = settings
        kept = tuple([field for field in fields if field is not None])
        return tree.ClassStructure(scope.signature, scope.self, kept, span=written.span)

    def close(self, span: Span) -> dict[str, Type]:
        """Close an immediate object's type, and give the private methods that it may yet gain."""
        row = self.builder.row
        if row.self_level > _IMMEDIATE or (row.rest is not None and not row.is_flexible):
            raise error("bad-class", "the type of this object cannot be closed", span)
        methods = self.scope.signature.methods if row.rest is not None else {}
        row.private = {name: method.type for name, method in methods.items() if method.private}
        row.rest, row.self_level = None, 0
        return row.private

    def declare(self, field: ast.ClassField) -> tree.ClassField | None:
        env, builder = self.env, self.builder
        match field:
            case ast.Inherit(parent, alias):
                virtual, self.checker.virtual = self.checker.virtual, True
                checked = self.checker.check(parent)
                self.checker.virtual = virtual
                return self.inherit(checked, alias, field)
            case ast.InstanceVariable(name, mutable, value):
                self.check_new("instance variable", name.text, field)
                return self.variable(name.text, mutable, infer(env, value), None, field.span)
            case ast.VariableSpec(name, mutable, _, type):
                return self.variable(
                    name.text, mutable, None, Translator(env).type(type), field.span
                )
            case ast.Method(name, private):
                self.check_new("method", name.text, field)
                self.method(name.text, private, field)
            case ast.MethodSpec(name, private, _, type):
                method = MethodDecl(Translator(env).type(type), private, True)
                builder.method(name.text, method, field.span)
                return tree.Method(name.text, private, None, span=field.span)
            case ast.TypeEquation():
                builder.equation(env, field)
            case ast.Attribute():
                env.warnings.apply([field])
            case ast.Extension():
                raise unsupported(field)
        return None

    def check_new(self, what: str, name: str, field: ast.Method | ast.InstanceVariable) -> None:
        if (what, name) in self.defined:
            raise error("duplicate-name", f"the {what} `{name}` is defined twice", field.span)
        self.defined.add((what, name))
        if field.override and name not in _concrete(self.scope.signature, what):
            raise error("bad-class", f"there is no {what} `{name}` to override", field.span)

    def method(self, name: str, private: bool, field: ast.Method) -> None:
        env, written = self.env, field.annotation
        if written is not None and written.type is not None:
            type = polymorphic_annotation(env, written) or Translator(env).type(written.type)
        else:
            type = self.builder.known_type(name) or Var(state.level)
        self.builder.method(name, MethodDecl(type, private, False), field.span)
        if written is None or not written.abstract:
            agree(field.span, approximate(env, field.body), open_poly(type)[1], "method")

    def variable(
        self, name: str, mutable: bool, value: tree.Expr | None, type: Type | None, span: Span
    ) -> tree.InstanceVariable:
        type = value.type if value is not None else type
        assert type is not None
        self.builder.variable(name, VariableDecl(type, mutable, value is None), span)
        return tree.InstanceVariable(self.variable_ident(name, span), mutable, value, span=span)

    def variable_ident(self, name: str, span: Span) -> Ident:
        self.hide(name)
        decl = self.declaration(self.scope.signature.variables[name].type, "variable")
        return self.scope.variables.setdefault(name, Ident("value", name, decl, 0, span))

    def inherit(
        self, parent: tree.ClassExpr, alias: ast.Name | None, field: ast.Inherit
    ) -> tree.Inherit:
        kinds = ("method", "instance variable")
        before = [_concrete(self.scope.signature, what) for what in kinds]
        signature = self.builder.inherit(parent.type, parent.span)
        overrides = [
            old & _concrete(signature, what) for old, what in zip(before, kinds, strict=True)
        ]
        if field.override and not any(overrides):
            raise error("bad-class", "this `inherit!` overrides nothing", field.span)
        variables = tuple([self.variable_ident(name, field.span) for name in signature.variables])
        ancestor = None
        if alias is not None:
            self.hide(alias.text)
            scope = self.scope._replace(signature=signature)
            decl = self.declaration(signature.self_type, "ancestor", scope)
            ancestor = Ident("value", alias.text, decl, 0, alias.span)
        return tree.Inherit(parent, ancestor, variables, span=field.span)

    def define(
        self, field: ast.ClassField, declared: tree.ClassField | None
    ) -> tree.ClassField | None:
        env = self.env
        if isinstance(declared, tree.Inherit):
            env.add_all([*declared.variables, *filter(None, [declared.ancestor])])
        elif isinstance(declared, tree.InstanceVariable):
            env.bind(declared.ident)
        elif isinstance(field, ast.Attribute):
            env.warnings.apply([field])
        elif isinstance(field, ast.Initializer):
            return tree.Initializer(check_is(env, field.body, UNIT), span=field.span)
        elif isinstance(field, ast.Method):
            settings = env.warnings.apply(field.attributes)
            declared = tree.Method(
                field.name.text, field.private, self.code(field), span=field.span
            )
            env.warnings.settings = settings
        return declared

    def code(self, field: ast.Method) -> tree.Expr:
        type = resolve(self.scope.signature.methods[field.name.text].type)
        written = field.annotation
        body = annotated(field.body, written) if written and written.abstract else field.body
        if isinstance(type, Poly):
            return check_polymorphic(
                type, lambda inner: check(self.env, body, inner), is_method=True
            )
        return check(self.env, body, type)


def _concrete(signature: ClassSignature, what: str) -> set[str]:
    members = signature.methods if what == "method" else signature.variables
    return {name for name, member in members.items() if not member.virtual}
