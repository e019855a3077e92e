"""Checking one pattern against the type of what it matches."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.typer import packages, predefined, tree
from caml_llvm.typer.alias_types import alias_type
from caml_llvm.typer.annotations import annotation
from caml_llvm.typer.copying import Copier, Memo, copy_generic, instance, instances, open_poly
from caml_llvm.typer.declarations import Constructor, ValueDecl, existentials, new_local_type
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import Rejected, agree, clash, error
from caml_llvm.typer.expand import expand_head, head_path
from caml_llvm.typer.labels import (
    check_distinct,
    constructor_arguments,
    find_constructor,
    find_fields,
    specialize,
)
from caml_llvm.typer.levels import Mismatch, generalize, lower_level
from caml_llvm.typer.paths import Ident, Kind
from caml_llvm.typer.refine import refine
from caml_llvm.typer.state import state
from caml_llvm.typer.tags import add_tag, known_tag
from caml_llvm.typer.types import (
    Con,
    Poly,
    RowName,
    Tag,
    Tuple,
    Type,
    Var,
    Variant,
    free_variables,
    reachable,
    resolve,
)
from compilerkit_core.diagnostics import Label
from compilerkit_core.nodes import node
from compilerkit_core.source import Span

Bound = dict[str, tuple[Ident, Type]]
Check = Callable[[ast.Pattern, Type], tree.Pattern]


@node
class Raised(tree.Pattern):
    """`exception pattern`, until `cases` moves it to the exception cases."""

    pattern: tree.Pattern


class PatternChecker:
    """`scope` is the level of the types and equations that GADT constructors introduce.

    Where there is no case for them to be local to, it is None. `unknown` are the variables
    of the scrutinee's type, which the patterns are to fill in.
    """

    def __init__(self, env: Env, scope: int | None, unknown: Collection[Type] = ()) -> None:
        self.env = env
        self.scope = scope
        self.unknown = unknown
        self.bound: Bound = {}
        self.types: list[Ident] = []
        self.variants: list[tree.PVariant] = []
        self.has_gadt = self.has_existentials = False
        self.stated: dict[int, Type] = {}
        # The variables of the left side of the or-patterns whose right side this is.
        self.partners: Bound = {}

    def define(self) -> None:
        """Give the variables their types, which must be as complete as they will get."""
        for ident, type in self.bound.values():
            if ident.kind == "module":
                ident.info = packages.unpacked_type(type, ident.span)
                continue
            ident.info = ValueDecl(type)
            head = resolve(type)
            if isinstance(head, Con) and type_decl(head.path).inlined:
                ident.info.role = "inline"

    def bind_all(self) -> None:
        for ident in self.types:
            self.env.bind(ident)
        for ident, _ in self.bound.values():
            self.env.bind(ident)

    def check(self, pattern: ast.Pattern, expected: Type) -> tree.Pattern:
        return _RULES[type(pattern)](self, pattern, expected)

    def case(self, pattern: ast.Pattern, expected: Type) -> tree.Pattern:
        """The pattern of a `match` case, which may catch exceptions."""
        if isinstance(pattern, ast.PException):
            caught = self.check(pattern.pattern, Con(state.level, predefined.EXN))
            return Raised(expected, caught, span=pattern.span)
        if isinstance(pattern, ast.POr):
            return self.either(pattern, expected, self.case)
        if isinstance(pattern, ast.PConstraint):
            return self.constraint(pattern, expected, self.case)
        if isinstance(pattern, ast.POpen):
            return self.open(pattern, expected, self.case)
        return self.check(pattern, expected)

    def agree(self, span: Span, found: Type, expected: Type) -> None:
        agree(span, found, self.unshared(expected), "pattern")

    def unshared(self, type: Type) -> Type:
        """What a pattern learns under an equation must not mark what was known of the scrutinee."""
        return self.detached(type) if state.equations else type

    def detached(self, type: Type) -> Type:
        copier = Copier()
        copier.memo = {node: node for node in reachable(*self.unknown)}
        return instance(copier.copy(type))

    def variable(self, name: str, type: Type, span: Span, kind: Kind = "value") -> Ident:
        if name in self.bound:
            raise error("duplicate-variable", f"`{name}` is bound twice in this pattern", span)
        if name in self.partners:
            ident = self.partners[name][0]
        else:
            ident = Ident(kind, name, None, self.scope or 0, span)
        self.bound[name] = ident, type
        return ident

    def any(self, pattern: ast.PAny, expected: Type) -> tree.Pattern:
        return tree.PAny(expected, span=pattern.span)

    def var(self, pattern: ast.PVar, expected: Type) -> tree.Pattern:
        ident = self.variable(pattern.name, expected, pattern.span)
        return tree.PVar(expected, ident, span=pattern.span)

    def alias(self, pattern: ast.PAlias, expected: Type) -> tree.Pattern:
        inner = self.check(pattern.pattern, expected)
        outer = state.enter()
        type = alias_type(inner, self.stated)
        state.level = outer
        generalize(type)
        ident = self.variable(pattern.name.text, type, pattern.span)
        return tree.PAlias(expected, inner, ident, span=pattern.span)

    def unpack(self, pattern: ast.PUnpack, expected: Type) -> tree.Pattern:
        if pattern.name.text == "_":
            return tree.PAny(expected, span=pattern.span)
        if self.scope is None:
            raise error("bad-pattern", "a module cannot be unpacked here", pattern.span)
        ident = self.variable(pattern.name.text, expected, pattern.span, "module")
        return tree.PUnpack(expected, ident, span=pattern.span)

    def constant(self, pattern: ast.Constant, expected: Type) -> tree.Pattern:
        type = Con(state.level, predefined.TYPES[pattern.kind])
        self.agree(pattern.span, type, expected)
        return tree.PConstant(type, pattern.kind, pattern.value, span=pattern.span)

    def interval(self, pattern: ast.PInterval, expected: Type) -> tree.Pattern:
        if pattern.low.kind != "char" or pattern.high.kind != "char":
            help = "use a guard, as in `n when 1 <= n && n <= 9`"
            raise error("bad-pattern", "only characters form ranges", pattern.span, help=help)
        type = Con(state.level, predefined.CHAR)
        self.agree(pattern.span, type, expected)
        low, high = sorted([int(pattern.low.value), int(pattern.high.value)])
        return tree.PRange(type, low, high, span=pattern.span)

    def product(self, pattern: ast.PTuple, expected: Type) -> tree.Pattern:
        shape = resolve(expected)
        if not isinstance(shape, Tuple) or len(shape.items) != len(pattern.items):
            shape = Tuple(state.level, [Var(state.level) for _ in pattern.items])
            self.agree(pattern.span, shape, expected)
        items = [self.check(p, t) for p, t in zip(pattern.items, shape.items, strict=True)]
        return tree.PTuple(shape, tuple(items), span=pattern.span)

    def construct(self, pattern: ast.PConstruct, expected: Type) -> tree.Pattern:
        constructor = find_constructor(self.env, pattern.name, expected)
        if constructor.extension is not None:
            self.env.used.add(constructor.extension)
        arg = pattern.arg
        written = None
        if isinstance(arg, ast.PConstraint) and (pattern.existentials or len(constructor.args) > 1):
            written = arg.type
            arg = arg.pattern
        elif pattern.existentials:
            message = "naming types here needs an annotation on the argument"
            raise error("bad-pattern", message, pattern.span)
        given = constructor_arguments(constructor, arg, pattern.span)
        if constructor.inline is not None and isinstance(given[0], ast.PConstraint):
            raise inline_record_escapes(given[0].span)
        if constructor.generalized or written is not None:
            types = self.generalized(constructor, pattern, written, expected)
        else:
            memo = specialize(constructor.result, self.unshared(expected), pattern.span, "pattern")
            types = [copy_generic(each, state.level, memo) for each in constructor.args]
        args = [self.check(p, t) for p, t in zip(given, types, strict=True)]
        return tree.PConstruct(expected, constructor, tuple(args), span=pattern.span)

    def generalized(
        self,
        constructor: Constructor,
        pattern: ast.PConstruct,
        written: ast.CoreType | None,
        expected: Type,
    ) -> list[Type]:
        self.has_gadt = True
        hidden = existentials(constructor)
        if self.scope is None and (hidden or pattern.existentials):
            message = f"`{constructor.name}` introduces existential types, so it needs a `match`"
            raise error("existential-not-allowed", message, pattern.span)
        if pattern.existentials and not constructor.generalized:
            message = f"`{constructor.name}` introduces no types, so there are none to name"
            raise error("bad-pattern", message, pattern.span)
        scope = self.scope or 0
        memo: Memo = {}
        result = copy_generic(constructor.result, state.level, memo)
        if self.scope is None:
            self.agree(pattern.span, result, expected)
        else:
            assert isinstance(result, Con)
            head = Con(state.level, result.path, instances(type_decl(result.path).params))
            self.agree(pattern.span, head, expected)
            self.refine(pattern.span, result, self.detached(expected), scope)
        types = [copy_generic(arg, state.level, memo) for arg in constructor.args]
        if hidden:
            self.has_existentials = True
            # The hidden types may depend on the scrutinee's variables, so those stay as they are.
            for var in free_variables(result):
                lower_level(var, scope)
        if written is not None:
            self.name_types(pattern, written, types, [memo[var] for var in hidden], scope)
        for var in hidden:
            if isinstance(fresh := resolve(memo[var]), Var):
                local = new_local_type(f"${var.name or constructor.name}", scope)
                fresh.link = Con(state.level, local)
        return types

    def name_types(
        self,
        pattern: ast.PConstruct,
        written: ast.CoreType,
        args: list[Type],
        hidden: list[Type],
        scope: int,
    ) -> None:
        """`C (type a) (argument : written)`"""
        named = [new_local_type(name.text, scope) for name in pattern.existentials]
        self.types += named
        self.env.add_all(named)
        whole = args[0] if len(args) == 1 else Tuple(state.level, args)
        stated = instance(annotation(self.env, written))
        if not named:
            self.agree(written.span, stated, whole)
            return
        mentioned = {node.path for node in reachable(stated) if isinstance(node, Con)}
        known = {*state.equations, *named}
        self.refine(written.span, whole, stated, scope)
        paths = {head_path(var) for var in hidden}
        if None in paths or len(paths) < len(hidden) or not known.issuperset(state.equations):
            message = "this must give each existential type a name of its own"
            raise error("bad-pattern", message, written.span)
        meanings = {head_path(Con(state.level, ident)) for ident in named}
        if len(meanings) < len(named) or not mentioned >= set(named):
            message = "each name must stand for a different type that this constructor introduces"
            raise error("bad-pattern", message, written.span)
        for ident in named:
            meaning = expand_head(Con(state.level, ident))
            if not isinstance(meaning, Con) or meaning.path.scope != scope:
                message = f"`{ident}` must name an existential type, but it is `{meaning}`"
                raise error("bad-pattern", message, written.span)

    def refine(self, span: Span, found: Type, expected: Type, scope: int) -> None:
        try:
            refine(found, expected, scope)
        except Mismatch as mismatch:
            raise clash(span, found, expected, mismatch, "pattern") from None

    def variant(self, pattern: ast.PVariant, expected: Type) -> tree.Pattern:
        args: tuple[Type, ...] = () if pattern.arg is None else (Var(state.level),)
        tag = Tag(False, not args, args, matched=True)
        known = None if state.equations else known_tag(expected, pattern.tag)
        if known and (known.present or known.matched) and len(known.args) == len(args):
            args = known.args
        elif not add_tag(expected, pattern.tag, tag):
            row = Variant(state.level, {pattern.tag: tag}, False, Var(state.level))
            self.agree(pattern.span, row, expected)
        arg = None if pattern.arg is None else self.check(pattern.arg, args[0])
        self.variants.append(tree.PVariant(expected, pattern.tag, arg, span=pattern.span))
        return self.variants[-1]

    def variants_of(self, pattern: ast.PType, expected: Type) -> tree.Pattern:
        path = self.env.lookup("type", pattern.name)
        args = instances(type_decl(path).params)
        row = expand_head(Con(state.level, path, args))
        if not isinstance(row, Variant) or not row.tags or not row.closed:
            message = f"`{pattern.name}` is not a polymorphic variant type"
            raise error("bad-pattern", message, pattern.name.span)
        tags = {
            n: t._replace(present=False, matched=True) for n, t in row.tags.items() if t.present
        }
        open_row = Variant(state.level, tags, False, Var(state.level), RowName(path, args))
        self.agree(pattern.span, open_row, expected)
        choices = [
            tree.PVariant(
                expected, name, tree.PAny(tag.args[0]) if tag.args else None, span=pattern.span
            )
            for name, tag in tags.items()
        ]
        self.variants += choices
        result: tree.Pattern = choices[0]
        for choice in choices[1:]:
            result = tree.POr(expected, result, choice, span=pattern.span)
        outer = state.enter()
        own = {name: tag for name, tag in row.tags.items() if tag.present}
        stated = Variant(state.level, own, False, Var(state.level), RowName(path, args))
        state.level = outer
        generalize(stated)
        self.stated[id(result)] = stated
        return result

    def record(self, pattern: ast.PRecord, expected: Type) -> tree.Pattern:
        fields = find_fields(self.env, [name for name, _ in pattern.fields], expected)
        pairs = sorted(zip(fields, pattern.fields, strict=True), key=lambda pair: pair[0].index)
        checked = []
        for field, (_, inner) in pairs:
            outer = state.enter()
            memo = specialize(field.record, self.unshared(expected), pattern.span, "pattern")
            declared = copy_generic(field.type, state.level, memo)
            type = open_poly(declared)[1]
            state.level = outer
            generalize(type)
            is_scheme = isinstance(declared, Poly) and isinstance(inner, ast.PVar)
            checked.append((field, self.check(inner, type if is_scheme else instance(type))))
        check_distinct(fields, pattern.span)
        return tree.PRecord(expected, tuple(checked), span=pattern.span)

    def array(self, pattern: ast.PArray, expected: Type) -> tree.Pattern:
        element = Var(state.level)
        type = Con(state.level, predefined.ARRAY, (element,))
        self.agree(pattern.span, type, expected)
        items = [self.check(item, element) for item in pattern.items]
        return tree.PArray(type, tuple(items), span=pattern.span)

    def lazy(self, pattern: ast.PLazy, expected: Type) -> tree.Pattern:
        content = Var(state.level)
        self.agree(pattern.span, Con(state.level, predefined.LAZY, (content,)), expected)
        return tree.PLazy(expected, self.check(pattern.pattern, content), span=pattern.span)

    def either(self, pattern: ast.POr, expected: Type, check: Check | None = None) -> tree.Pattern:
        check = check or self.check
        before, partners, equations = self.bound, self.partners, state.equations
        on_left: Bound = {}
        on_right: Bound = {}
        self.bound = on_left
        left = check(pattern.left, expected)
        state.equations = equations
        self.bound = on_right
        self.partners = partners | on_left
        right = check(pattern.right, expected)
        self.bound, self.partners, state.equations = before, partners, equations
        for name in sorted(on_left.keys() ^ on_right.keys()):
            message = f"`{name}` must be bound on both sides of this `|` pattern"
            side = Label((pattern.left if name in on_left else pattern.right).span, "bound here")
            raise error("unbalanced-or-pattern", message, pattern.span, secondary=[side])
        for name, (ident, type) in on_left.items():
            type = instance(type)
            try:
                agree(pattern.span, instance(on_right[name][1]), type, f"pattern's `{name}`")
            except Rejected as rejected:
                rejected.point_at(pattern.right.span, f"`{name}` has that type on this side")
                raise
            self.variable(name, type, ident.span)
            self.bound[name] = ident, type
        return tree.POr(expected, left, right, span=pattern.span)

    def constraint(
        self, pattern: ast.PConstraint, expected: Type, check: Check | None = None
    ) -> tree.Pattern:
        type = annotation(self.env, pattern.type)
        self.agree(pattern.span, instance(type), expected)
        if isinstance(pattern.pattern, ast.PVar):
            ident = self.variable(pattern.pattern.name, type, pattern.pattern.span)
            return tree.PVar(instance(type), ident, span=pattern.span)
        checked = (check or self.check)(pattern.pattern, instance(type))
        self.stated[id(checked)] = type
        return checked

    def open(self, pattern: ast.POpen, expected: Type, check: Check | None = None) -> tree.Pattern:
        mark = self.env.mark()
        self.env.open(self.env.module(pattern.module), pattern.module.span)
        checked = (check or self.check)(pattern.pattern, expected)
        self.env.restore(mark)
        return checked

    def misplaced(self, pattern: ast.PException | ast.PEffect, expected: Type) -> tree.Pattern:
        word = "exception" if isinstance(pattern, ast.PException) else "effect"
        message = f"an `{word}` pattern must be a whole case of a `match`"
        raise error("bad-pattern", message, pattern.span)

    def extension(self, pattern: ast.Extension, expected: Type) -> tree.Pattern:
        raise unsupported(pattern)


def inline_record_escapes(span: Span) -> Rejected:
    return error(
        "inline-record-escapes",
        "an inline record is part of its constructor, and cannot be used as a value",
        span,
    )


_RULES: dict[type, Callable[[PatternChecker, Any, Type], tree.Pattern]] = {
    ast.PAny: PatternChecker.any,
    ast.PVar: PatternChecker.var,
    ast.PAlias: PatternChecker.alias,
    ast.PUnpack: PatternChecker.unpack,
    ast.Constant: PatternChecker.constant,
    ast.PInterval: PatternChecker.interval,
    ast.PTuple: PatternChecker.product,
    ast.PConstruct: PatternChecker.construct,
    ast.PVariant: PatternChecker.variant,
    ast.PType: PatternChecker.variants_of,
    ast.PRecord: PatternChecker.record,
    ast.PArray: PatternChecker.array,
    ast.PLazy: PatternChecker.lazy,
    ast.POr: PatternChecker.either,
    ast.PConstraint: PatternChecker.constraint,
    ast.POpen: PatternChecker.open,
    ast.PException: PatternChecker.misplaced,
    ast.PEffect: PatternChecker.misplaced,
    ast.Extension: PatternChecker.extension,
}
