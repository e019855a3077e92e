"""Coercions: `(e : a :> b)` and `(e :> b)`."""

from __future__ import annotations

from caml_llvm.syntax import ast
from caml_llvm.typer import packages, tree
from caml_llvm.typer.annotations import annotation
from caml_llvm.typer.calls import check_argument
from caml_llvm.typer.copying import instance, open_poly, open_rigid
from caml_llvm.typer.declarations import NEGATIVE, POSITIVE, class_signature
from caml_llvm.typer.definitions import class_decl, members, type_decl, value_decl
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import agree, causes, error
from caml_llvm.typer.expand import apply_params, expand_once
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.paths import Dot, Path
from caml_llvm.typer.rows import is_exact
from caml_llvm.typer.rules import infer, rule
from caml_llvm.typer.state import state
from caml_llvm.typer.type_printing import TypePrinter
from caml_llvm.typer.types import (
    Arrow,
    Con,
    Object,
    Package,
    Poly,
    Row,
    RowName,
    Tuple,
    Type,
    Var,
    Variant,
    free_variables,
    reachable,
    resolve,
)
from caml_llvm.typer.unify import Unifier, is_unfinished_class
from compilerkit_core.source import Span


@rule(ast.Coerce)
def coerce(env: Env, expr: ast.Coerce, expected: Type) -> tree.Expr:
    if expr.source is not None:
        source, target = annotation(env, expr.source), annotation(env, expr.target)
        _require_subtype(instance(source), instance(target), expr.span)
        inner = check_argument(env, expr.expr, instance(source))
        type = instance(target)
    else:
        target = annotation(env, expr.target)
        inner, type = infer(env, expr.expr), instance(target)
        if not _is_self_to_own_class(inner, resolve(target)):
            _coerce_inferred(env, inner, type, expr.span)
    agree(expr.span, type, expected)
    return tree.Let(type, False, (), inner, span=expr.span)


def _coerce_inferred(env: Env, expr: tree.Expr, target: Type, span: Span) -> None:
    if free_variables(expr.type, target):
        agree(expr.span, expr.type, _Enlarger(env).enlarge(target, True, 2))
    else:
        _require_subtype(expr.type, target, span)


def _is_self_to_own_class(expr: tree.Expr, target: Type) -> bool:
    """The class's type is not known yet, so its declaration checks this coercion."""
    if not isinstance(expr, tree.Variable) or not isinstance(target, Con):
        return False
    owner = value_decl(expr.path).owner
    if owner is None or owner.type is not target.path:
        return False
    owner.coercions.append(expr.span)
    return True


def _require_subtype(a: Type, b: Type, span: Span) -> None:
    outer = state.enter()
    try:
        search = _Subtyping()
        search.subtype(a, b)
        for x, y in search.equal:
            Unifier().unify(x, y)
        for own, theirs in search.paired:
            meanings = [meaning for var in own if not isinstance(meaning := resolve(var), Var)]
            paths = {each.path for each in meanings if isinstance(each, Con)}
            if len(paths & theirs) < len(meanings):
                raise Mismatch
    except Mismatch as mismatch:
        printer = TypePrinter(a, b)
        message = f"`{printer.show(a)}` is not a subtype of `{printer.show(b)}`"
        raise error("not-a-subtype", message, span, note=causes(printer, mismatch)) from None
    state.level = outer


class _Subtyping:
    """Reduces subtyping to the pairs of types that must be `equal`.

    Where both sides are polymorphic, the variables of one are `paired` with those of the other.
    """

    def __init__(self) -> None:
        self.equal: list[tuple[Type, Type]] = []
        self.seen: set[tuple[Type, Type]] = set()
        self.expand = Unifier().expand
        self.paired: list[tuple[list[Type], set[Path]]] = []

    def subtype(self, a: Type, b: Type) -> None:
        a, b = resolve(a), resolve(b)
        if isinstance(a, Con) and isinstance(b, Con) and a.path is b.path and not a.args:
            return
        x, y = self.expand(a), self.expand(b)
        if x is not y and (x, y) not in self.seen:
            self.seen.add((x, y))
            if isinstance(x, Var) or isinstance(y, Var) or not self.by_parts(x, y):
                self.equal.append((a, b))

    def by_parts(self, a: Type, b: Type) -> bool:
        if isinstance(a, Arrow) and isinstance(b, Arrow) and a.label == b.label:
            self.subtype(b.param, a.param)
            self.subtype(a.result, b.result)
        elif isinstance(a, Tuple) and isinstance(b, Tuple) and len(a.items) == len(b.items):
            for x, y in zip(a.items, b.items, strict=True):
                self.subtype(x, y)
        elif isinstance(a, Con) and isinstance(b, Con) and a.path is b.path:
            for x, y, variance in zip(a.args, b.args, type_decl(a.path).variance, strict=True):
                if variance & POSITIVE and variance & NEGATIVE:
                    self.equal.append((x, y))
                elif variance & (POSITIVE | NEGATIVE):
                    self.subtype(*((x, y) if variance & POSITIVE else (y, x)))
        elif isinstance(a, Con) and (revealed := expand_once(a, private=True)) is not None:
            self.subtype(revealed, b)
        elif isinstance(a, Object) and isinstance(b, Object):
            return self.objects(a, b)
        elif isinstance(a, Variant) and isinstance(b, Variant):
            return self.variants(a, b)
        elif isinstance(a, Poly):
            rigid, body = open_rigid(b)
            variables, opened = open_poly(a, fixed=bool(rigid))
            if rigid:
                self.paired.append((variables, rigid))
            self.subtype(opened, body)
        elif isinstance(a, Package) and isinstance(b, Package):
            for name in sorted({*a.names, *b.names}):
                own, wanted = packages.known_type(a, name), packages.known_type(b, name)
                if own is not None and wanted is not None:
                    Unifier().unify(own, wanted)
            return packages.is_subpackage(a, b)
        else:
            return False
        return True

    def same_rest(self, a: Row, b: Row) -> bool:
        """Two rows that end in one unknown part are compared by the parts that they show."""
        if a.rest is None or b.rest is None or a.is_flexible or b.is_flexible:
            return False
        if _outline(a) != _outline(b):
            return False
        self.equal.append((a.rest, b.rest))
        return True

    def objects(self, a: Object, b: Object) -> bool:
        if b.rest is not None and not self.same_rest(a, b):
            return False
        missing = {name: type for name, type in b.methods.items() if name not in a.methods}
        if missing:
            self.equal.append((a, Object(state.level, missing, Var(state.level))))
        for name, type in b.methods.items():
            self.subtype(a.methods.get(name, type), type)
        return True

    def variants(self, a: Variant, b: Variant) -> bool:
        if not self.same_rest(a, b):
            if not a.closed:
                return False
            for name, tag in a.tags.items():
                other = b.tags.get(name)
                if other is None or not other.present or other.constant != tag.constant:
                    return False
        for name, tag in a.tags.items():
            for x, y in zip(tag.args, b.tags[name].args, strict=False):
                self.subtype(x, y)
        return True


def _outline(row: Row) -> object:
    if isinstance(row, Object):
        return row.methods.keys()
    assert isinstance(row, Variant)
    return row.closed, {
        n: (tag.present, tag.constant, len(tag.args)) for n, tag in row.tags.items()
    }


class _Enlarger:
    """Builds a type whose instances are subtypes of the given one, by opening its rows."""

    def __init__(self, env: Env) -> None:
        self.env = env
        self.above: set[Type] = set()
        self.expanding: set[Path] = set()
        self.selves: dict[Type, Type] = {}

    def enlarge(self, type: Type, positive: bool, depth: int) -> Type:
        """`depth` is how many more abbreviations to look into."""
        type = resolve(type)
        if type in self.selves or type in self.above:
            return self.selves.get(type, type) if positive else type
        self.above.add(type)
        enlarged = self.by_parts(type, positive, depth)
        self.above.remove(type)
        return enlarged

    def by_parts(self, type: Type, positive: bool, depth: int) -> Type:
        level = state.level
        new: Type = type
        if isinstance(type, Con):
            return self.named(type, positive, depth)
        if isinstance(type, Arrow):
            param = self.enlarge(type.param, not positive, depth)
            new = Arrow(level, type.label, param, self.enlarge(type.result, positive, depth))
        elif isinstance(type, Tuple):
            new = Tuple(level, [self.enlarge(item, positive, depth) for item in type.items])
        elif isinstance(type, Object) and type.rest is None:
            return self.object(type, Object(level, {}, Var(level) if positive else None), depth)
        elif isinstance(type, Variant) and is_exact(type.tags, type.closed):
            tags = {
                name: tag._replace(
                    present=not positive,
                    args=tuple([self.enlarge(arg, positive, depth) for arg in tag.args]),
                )
                for name, tag in type.tags.items()
            }
            new = Variant(level, tags, positive, Var(level))
            new.name = type.name if _same([*new.parts()[:-1]], type) else None
            return new
        return type if _same(list(new.parts()), type) else new

    def object(self, old: Object, new: Object, depth: int) -> Type:
        positive = new.rest is not None
        new.methods = {n: self.enlarge(m, positive, depth) for n, m in old.methods.items()}
        parts = [old if method is new else method for method in new.methods.values()]
        if not _same(parts, old):
            return new
        new.name = old.name
        return new if positive else old

    def named(self, con: Con, positive: bool, depth: int) -> Type:
        expanded = expand_once(con)
        if expanded is None:
            signs = [variance & (POSITIVE | NEGATIVE) for variance in type_decl(con.path).variance]
            args = [
                self.enlarge(arg, positive == (sign == POSITIVE), depth)
                if sign in (POSITIVE, NEGATIVE)
                else arg
                for arg, sign in zip(con.args, signs, strict=True)
            ]
            return con if _same(args, con) else Con(state.level, con.path, args)
        if depth == 0 or con.path in self.expanding or is_unfinished_class(con):
            return con
        if isinstance(expanded, Object) and positive and (own := self.self_type(con)):
            # Where the class gives self, a subclass gives its own. Elsewhere, self is the class.
            new = self.selves[own] = Object(state.level, {}, Var(state.level))
            self.object(own, new, depth - 1)
            own.link = con
            return new
        outer = self.expanding
        if isinstance(expanded, Row):
            self.expanding = outer | {con.path}
        enlarged = self.enlarge(expanded, positive, depth - (not isinstance(expanded, Con)))
        self.expanding = outer
        return con if enlarged is expanded else enlarged

    def self_type(self, con: Con) -> Object | None:
        """A new instance of the type of self, if `con` is the type of a class's objects."""
        path = con.path
        if isinstance(path, Dot):
            inside = members(path.parent)
            found = inside.find("class type", path.name) if inside else None
        else:
            found = self.env.tables["class type"].get(path.name)
        if found is None or (decl := class_decl(found)).path is not path or decl.shared:
            return None
        generic = resolve(class_signature(decl.type).self_type)
        if generic in reachable(*decl.params):
            return None
        own = apply_params(decl.params, con.args, generic, state.level)
        assert isinstance(own, Object)
        own.name = RowName(path, con.args)
        return own


def _same(parts: list[Type], type: Type) -> bool:
    """Whether `parts` are the first parts of `type`."""
    return all([resolve(a) is resolve(b) for a, b in zip(parts, type.parts(), strict=False)])
