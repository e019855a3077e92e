"""Groups of classes and of class types, and the object types that they abbreviate.

While a group is checked, each name stands for types with ordinary variables, so its
recursive uses are monomorphic. They are unified with the real types, then generalised.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from caml_llvm.syntax import ast
from caml_llvm.typer import tree
from caml_llvm.typer.class_types import SignatureBuilder, check_class_type, self_row
from caml_llvm.typer.classes import ClassChecker
from caml_llvm.typer.copying import Memo, copy_reaching
from caml_llvm.typer.declarations import (
    NEGATIVE,
    ClassArrow,
    ClassDecl,
    ClassSignature,
    ClassType,
    class_signature,
)
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import agree, error
from caml_llvm.typer.levels import generalize
from caml_llvm.typer.paths import Ident, Kind
from caml_llvm.typer.predefined import OPTION
from caml_llvm.typer.recursion import check_class_recursion
from caml_llvm.typer.state import state
from caml_llvm.typer.substitution import class_type_parts, map_class_type
from caml_llvm.typer.type_declarations import DeclarationBuilder, abstract_type, are_constrained
from caml_llvm.typer.types import (
    GENERIC,
    Arrow,
    Con,
    Object,
    RowName,
    Tuple,
    Type,
    Var,
    Variant,
    free_variables,
    reachable,
    resolve,
)
from caml_llvm.typer.variance import COVARIANT, Declared, infer_variance, occurrences
from compilerkit_core.source import Span

Written = ast.ClassDecl | ast.ClassTypeDecl


def declare_classes(env: Env, item: ast.Classes) -> tuple[tree.Classes, list[Ident]]:
    group = _check_group(env, item.declarations, has_class=True)
    classes = [tree.Class(e.idents[0], e.expr, span=e.written.span) for e in group if e.expr]
    check_class_recursion(classes)
    types = tuple([ident for each in group for ident in each.idents[1:]])
    idents = [ident for each in group for ident in each.idents]
    return tree.Classes(tuple(classes), types, span=item.span), idents


def declare_class_types(
    env: Env, item: ast.ClassSpecs | ast.ClassTypes, *, outline: bool = False
) -> list[Ident]:
    has_class = isinstance(item, ast.ClassSpecs)
    written = item.declarations
    if outline:
        empty = ast.CTSignature(None, ())
        written = tuple([ast.ClassTypeDecl(w.name, True, w.params, empty) for w in written])
    group = _check_group(env, written, has_class)
    for each in group if outline else ():
        each.type_name.define(abstract_type(len(each.params)))
    return [ident for each in group for ident in each.idents]


def _check_group(env: Env, written: Sequence[Written], has_class: bool) -> list[_Member]:
    scope = state.new_scope()
    outer, outer_item = state.enter(), (env.type_variables, env.item_level)
    state.enter()
    group = [_Member(env, each, scope, has_class) for each in written]
    for index, member in enumerate(group):
        member.idents[0].group = "next" if index else "first"
    for member in group:
        member.check()
    state.level = outer
    env.type_variables, env.item_level = outer_item
    for member in group:
        member.generalize()
    for member in group:
        member.define()
    marks = [[param.variance for param in each.params] for each in written]
    infer_variance(
        [Declared(m.type_name.info, w, m.span) for m, w in zip(group, marks, strict=True)]
    )
    for member in group:
        member.check_coercions()
    return group


class _Member:
    """`idents` are the class if there is one, the class type, and the objects' type."""

    def __init__(self, env: Env, written: Written, scope: int, has_class: bool) -> None:
        self.env = env
        self.written = written
        self.span = written.span
        self.expr: tree.ClassExpr | None = None
        self.coercions: list[Span] = []
        level, name = state.level, written.name.text
        self.type_name = Ident("type", name, abstract_type(len(written.params)), scope, self.span)
        self.params, types = DeclarationBuilder(env, self.type_name).parameters(written.params)
        self.variables = types.variables
        self.closed, self.open = Object(level, {}, Var(level)), Object(level, {}, Var(level))
        abbreviation = self.type_name.info
        abbreviation.params, abbreviation.manifest = self.params, self.closed
        abbreviation.constrained = True
        self.constructor = self.outline(
            written.body if isinstance(written, ast.ClassDecl) else None
        )
        self.type: ClassType = ClassSignature(self.open, {}, {})
        kinds: list[Kind] = ["class", "class type"] if has_class else ["class type"]
        self.idents = [Ident(kind, name, None, scope, self.span) for kind in kinds] + [
            self.type_name
        ]
        for ident in self.idents:
            ident.group = "implied"
            env.bind(ident)
        env.unfinished.update(self.idents)
        self.publish(self.type, self.open)

    def outline(self, written: ast.ClassExpr | None) -> Type:
        """The type of `new`, as far as the parameters written show it.

        It is one level out from the classes, so that self cannot be passed to `new`.
        """
        level = state.level - 1
        if isinstance(written, ast.CFunction):
            label = written.param.label
            param = Con(level, OPTION, [Var(level)]) if label[:1] == "?" else Var(level)
            return Arrow(level, label, param, self.outline(written.body))
        if isinstance(written, ast.CLet | ast.CConstraint):
            return self.outline(written.body if isinstance(written, ast.CLet) else written.expr)
        return Var(level)

    def check(self) -> None:
        env, written = self.env, self.written
        env.type_variables, env.item_level = self.variables, state.level
        if isinstance(written, ast.ClassDecl):
            checker = ClassChecker(env, self.type_name, virtual=written.virtual)
            settings = env.warnings.apply(written.attributes)
            self.expr = checker.check(written.body)
            env.warnings.settings = settings
            self.type, self.coercions = self.expr.type, checker.coercions
        else:
            self.type = check_class_type(env, written.type, written.virtual)
        signature = class_signature(self.type)
        SignatureBuilder(signature, has_code=False).finish(written.virtual, self.span)
        row = self_row(signature)
        signature.self_type, row.name, row.self_level = row, None, 0
        self.settle_objects(row)
        for node in reachable(*self.params):
            for tag in node.tags.values() if isinstance(node, Variant) else ():
                for arg in tag.args[1:]:
                    agree(self.span, arg, tag.args[0], "parameter's `&` type")
        # Later classes of the group may inherit this one, each with a self of its own.
        memo: Memo = {}
        parts = class_type_parts(self.type)
        copy_reaching(Tuple(state.level, parts), memo, [row, *filter(None, [row.rest])], GENERIC)
        inheritable = map_class_type(self.type, lambda part: memo.get(resolve(part), part))
        self.publish(inheritable, self.open)
        env.unfinished.difference_update(self.idents)

    def settle_objects(self, row: Object) -> None:
        """Wherever the class mentions self, its objects and `new` have the exact object type."""
        opened = copy_reaching(row, {}, [row], state.level)
        whole = Tuple(state.level, [row, self.new_type(self.type), *self.params])
        closed, new, *params = copy_reaching(whole, {}, [row], state.level).parts()
        assert isinstance(opened, Object)
        assert isinstance(closed, Object)
        opened.rest, closed.rest = Var(state.level), None
        self.type_name.info.params = params
        agree(self.span, closed, self.closed, "class's object")
        agree(self.span, opened, self.open, "class's object")
        agree(self.span, new, self.constructor, "class's constructor")

    def publish(self, type: ClassType, shared: Type | None = None) -> None:
        virtual = self.written.virtual
        constructor = None if virtual else self.constructor
        decl = ClassDecl(self.params, type, self.type_name, virtual, constructor, shared)
        self.idents[0].define(decl)
        if len(self.idents) == 3:
            self.idents[1].define(replace(decl, type=class_signature(type), constructor=None))

    def new_type(self, type: ClassType) -> Type:
        if isinstance(type, ClassArrow):
            return Arrow(state.level, type.label, type.param, self.new_type(type.result))
        return Con(state.level, self.type_name, self.params)

    def generalize(self) -> None:
        objects = [*self.type_name.info.params, self.closed, self.constructor]
        for type in [*self.params, *class_type_parts(self.type), *objects]:
            generalize(type)

    def define(self) -> None:
        signature = class_signature(self.type)
        row = resolve(signature.self_type)
        assert isinstance(row, Object)
        if row.level != GENERIC or row.rest is None or not row.has_variable:
            raise error("bad-class", "the type of self escapes its class", self.span)
        bound = {*free_variables(*self.params), resolve(row.rest)}
        for name, method in sorted(row.methods.items()):
            own = [var for var in free_variables(method) if var not in bound]
            if any([var.level == GENERIC for var in own]):
                raise error(
                    "unbound-type-variable",
                    f"the method `{name}` has type `{method}`, with an unbound type variable",
                    self.span,
                    help="make the variable a parameter of the class, or annotate the method",
                )
        for var in free_variables(*self.params, *class_type_parts(self.type)):
            if var.level != GENERIC:
                message = "the type of this class has a variable that cannot be generalised"
                raise error("weak-type", message, self.span, help="annotate what has that type")
        self.type_name.info.constrained = are_constrained(self.params)
        closed = resolve(self.closed)
        if isinstance(closed, Object):
            closed.name = RowName(self.type_name, self.type_name.info.params)
        self.publish(self.type)

    def check_coercions(self) -> None:
        row = resolve(class_signature(self.type).self_type)
        for span in self.coercions:
            if occurrences([(row, COVARIANT)])[row] & NEGATIVE:
                message = "self cannot be coerced to its class: a method takes self's own type"
                raise error("not-a-subtype", message, span)
