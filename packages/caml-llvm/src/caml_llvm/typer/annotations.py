"""Types as the user writes them, turned into type graphs at the current level."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from caml_llvm.syntax import ast
from caml_llvm.typer import packages
from caml_llvm.typer.compare import equal
from caml_llvm.typer.copying import instances
from caml_llvm.typer.declarations import class_signature
from caml_llvm.typer.definitions import class_decl, type_decl
from caml_llvm.typer.env import Env, unsupported
from caml_llvm.typer.errors import Rejected, agree, error, plural
from caml_llvm.typer.expand import expand_head
from caml_llvm.typer.levels import generalize_structure
from caml_llvm.typer.paths import Ident
from caml_llvm.typer.predefined import OPTION
from caml_llvm.typer.rows import is_exact, variant_hash
from caml_llvm.typer.state import state
from caml_llvm.typer.types import (
    Arrow,
    Con,
    Object,
    Package,
    Poly,
    Row,
    RowName,
    Tag,
    Tuple,
    Type,
    Univar,
    Var,
    Variant,
    reachable,
    resolve,
)
from compilerkit_core.source import Span


def annotation(env: Env, written: ast.CoreType) -> Type:
    """The type of an annotation, as generic structure: take an `instance` for each use."""
    outer = state.enter()
    type = Translator(env).type(written)
    state.level = outer
    generalize_structure(type)
    return type


def parameter_type(label: str, type: Type) -> Type:
    return Con(state.level, OPTION, (type,)) if label[:1] == "?" else type


class Translator:
    """New variable names go into `variables`, at `level`: by default, the current item's.

    `introduced` tells where each one first occurred, and `wildcards` where `_` did.
    """

    def __init__(
        self, env: Env, variables: dict[str, Type] | None = None, level: int | None = None
    ) -> None:
        self.env = env
        self.variables = env.type_variables if variables is None else variables
        self.level = level or (env.item_level if variables is None else state.level)
        self.introduced: dict[str, Span] = {}
        self.wildcards: list[Span] = []
        self.bound: dict[str, Type] = {}
        self.abstract: dict[str, Type] = {}
        self.applications: list[tuple[Con, Span]] = []

    def type(self, written: ast.CoreType) -> Type:
        return _RULES[type(written)](self, written)

    def any(self, written: ast.TAny) -> Type:
        self.wildcards.append(written.span)
        return Var(state.level)

    def named(self, name: str, span: Span) -> Type:
        found = self.bound.get(name) or self.variables.get(name)
        if found is None:
            found = self.variables[name] = Var(self.level, check_variable_name(name, span))
            self.introduced[name] = span
        return found

    def var(self, written: ast.TVar) -> Type:
        return self.named(written.name, written.span)

    def arrow(self, written: ast.TArrow) -> Type:
        param = parameter_type(written.label, self.type(written.param))
        return Arrow(state.level, written.label, param, self.type(written.result))

    def tuple(self, written: ast.TTuple) -> Type:
        return Tuple(state.level, [self.type(item) for item in written.items])

    def arguments(self, written: ast.TConstr | ast.TClass | ast.CConstr, arity: int) -> list[Type]:
        given = written.args
        if arity > 1 and len(given) == 1 and isinstance(given[0], ast.TAny):
            given *= arity
        if len(given) != arity:
            message = f"`{written.name}` takes {plural(arity, 'type argument')}, not {len(given)}"
            raise error("type-arity", message, written.span)
        return [self.type(arg) for arg in given]

    def constructor(self, written: ast.TConstr) -> Type:
        if self.abstract and written.name.prefix is None and written.name.name in self.abstract:
            return self.abstract[written.name.name]
        path = self.env.lookup("type", written.name)
        decl = type_decl(path)
        con = Con(state.level, path, self.arguments(written, len(decl.params)))
        if decl.constrained:
            self.constrain(written, con, instances(decl.params))
        self.applications.append((con, written.span))
        return con

    def constrain(self, written: ast.TConstr, con: Con, params: list[Type]) -> None:
        try:
            with state.attempt():
                satisfy(written.args, con.args, params)
        except Rejected as rejected:
            if isinstance(con.path, Ident) and con.path in self.env.unfinished:
                rejected.point_at(con.path.span, "this class constrains its parameters")
            # What depends on the types being declared is checked once they are defined.
            paths = [node.path for node in reachable(*con.args) if isinstance(node, Con)]
            if self.env.declaring.isdisjoint(paths):
                raise

    def class_type(self, written: ast.TClass) -> Type:
        decl = class_decl(self.env.lookup("class type", written.name))
        args = self.arguments(written, len(decl.params))
        objects = decl.shared or class_signature(decl.type).self_type
        self_type, *params = instances([objects, *decl.params])
        satisfy(written.args, args, params)
        self_type = resolve(self_type)
        if isinstance(self_type, Object):
            self_type.name = RowName(decl.path, args)
        return self_type

    def alias(self, written: ast.TAlias) -> Type:
        name = written.name
        if self.bound and name not in self.bound and name not in self.variables:
            # The aliased type may mention what an enclosing `'a.` binds.
            self.variables[name] = Var(state.level, name)
        alias = self.named(name, written.span)
        type = self.type(written.type)
        agree(written.span, type, alias, "aliased type")
        row = resolve(type)
        rest = resolve(row.rest) if isinstance(row, Row) and row.rest else None
        if isinstance(rest, Var) and rest.name is None:
            rest.name = name
        return type

    def object(self, written: ast.TObject) -> Type:
        methods: dict[str, Type] = {}
        for field in written.fields:
            if isinstance(field, ast.MethodType):
                added = {field.name: self.type(field.type)}
            else:
                parent = expand_head(self.type(field))
                if not isinstance(parent, Object) or parent.rest is not None:
                    message = f"only a closed object type can be included, and this is `{parent}`"
                    raise error("bad-row", message, field.span)
                added = parent.methods
            for name, method in added.items():
                agree(field.span, method, methods.setdefault(name, method), "method")
        return Object(state.level, methods, None if written.closed else Var(state.level))

    def variant(self, written: ast.TVariant) -> Type:
        tags: dict[str, Tag] = {}
        hashes: dict[int, str] = {}
        name = None
        for field in written.fields:
            if isinstance(field, ast.RowTag):
                args = tuple([self.type(arg) for arg in field.args])
                added = {field.name: Tag(True, field.constant, args)}
            else:
                parent = Var(0) if isinstance(field, ast.TVar) else resolve(self.type(field))
                added = _inherited_tags(parent, field.span)
                if len(written.fields) == 1 and isinstance(parent, Con):
                    name = RowName(parent.path, parent.args)
            for label, tag in added.items():
                if written.present is not None and label not in written.present:
                    tag = tag._replace(present=False)
                elif len(tag.args) + tag.constant > 1:
                    message = f"`` `{label} `` is certainly present, so it cannot have `&` types"
                    raise error("bad-row", message, field.span)
                place = written if isinstance(field, ast.RowTag) else field
                _add_tag(tags, hashes, label, tag, place.span)
        for label in written.present or ():
            if label not in tags:
                message = f"`` `{label} `` is required here, but is not among the allowed tags"
                raise error("bad-row", message, written.span)
        rest = None if is_exact(tags, written.closed) else Var(state.level)
        return Variant(state.level, tags, written.closed, rest, name)

    def poly(self, written: ast.TPoly) -> Type:
        return self.quantified(written.vars, written.type, written.span, self.bound)

    def quantified(
        self, names: Sequence[str], body: ast.CoreType, span: Span, scope: dict[str, Type]
    ) -> Type:
        outer, saved = state.enter(), dict(scope)
        vars: dict[str, Type] = {name: Var(state.level, name) for name in names}
        scope.update(vars)
        type = self.type(body)
        scope.clear()
        scope.update(saved)
        state.level = outer
        bound: list[tuple[str | None, Type]] = list(vars.items())
        return quantify(bound + [(None, row) for row in _rows_around(type, vars)], type, span)

    def package(self, written: ast.TPackage) -> Type:
        path = self.env.lookup("module type", written.name)
        constraints = {str(name): self.type(type) for name, type in written.constraints}
        if len(constraints) < len(written.constraints):
            raise error("bad-package", "a type is constrained twice here", written.span)
        names = tuple(sorted(constraints))
        package = Package(state.level, path, names, [constraints[name] for name in names])
        packages.check_constraints(package, written.span)
        return package

    def open(self, written: ast.TOpen) -> Type:
        mark = self.env.mark()
        self.env.open(self.env.module(written.module), written.module.span)
        type = self.type(written.type)
        self.env.restore(mark)
        return type

    def extension(self, written: ast.Extension) -> Type:
        raise unsupported(written)


def check_variable_name(name: str, span: Span) -> str:
    if name.startswith("_"):
        message = f"a type variable may not start with an underscore: `'{name}`"
        raise error("bad-type-variable", message, span)
    return name


def _rows_around(body: Type, vars: dict[str, Type]) -> list[Type]:
    """An unnamed open variant type that mentions a universal variable is universal too."""
    own = {resolve(var) for var in vars.values()}
    return [
        row
        for row in reachable(body)
        if isinstance(row, Variant)
        and row.rest is not None
        and isinstance(rest := resolve(row.rest), Var)
        and rest.name is None
        and rest.level > state.level
        and not own.isdisjoint(reachable(row))
    ]


def quantify(vars: Sequence[tuple[str | None, Type]], body: Type, span: Span) -> Type:
    """Bind variables made one level deeper than the current one."""
    nodes = reachable(body)
    used = set(nodes)
    univars: list[Type] = []
    for name, var in vars:
        var = resolve(var)
        shown = None if isinstance(var, Row) else name
        if isinstance(var, Row) and var.rest is not None:
            var = resolve(var.rest)
        if not isinstance(var, Var) or var.level <= state.level:
            message = f"`'{name}` cannot be universal: it is tied to another type"
            raise error("not-universal", message, span)
        if var in used:
            var.link = Univar(state.level, shown)
            univars.append(var.link)
    for node in nodes:
        if node.level == state.level + 1:
            node.level = state.level
    return Poly(state.level, univars, body) if univars else body


def satisfy(written: Sequence[ast.CoreType], args: Sequence[Type], params: list[Type]) -> None:
    for index, (arg, param) in enumerate(zip(args, params, strict=True)):
        agree(written[min(index, len(written) - 1)].span, arg, param, "type argument")


def _inherited_tags(parent: Type, span: Span) -> dict[str, Tag]:
    row = expand_head(parent)
    if not isinstance(row, Variant) or not is_exact(row.tags, row.closed):
        message = f"`{parent}` is not a finished, exact polymorphic variant type"
        raise error("bad-row", message, span)
    return row.tags


def _add_tag(tags: dict[str, Tag], hashes: dict[int, str], name: str, tag: Tag, span: Span) -> None:
    other = hashes.setdefault(variant_hash(name), name)
    if other != name:
        raise error("bad-row", f"the tags `` `{name} `` and `` `{other} `` have one hash", span)
    old = tags.setdefault(name, tag)
    if not tag.present:
        args = tuple(dict.fromkeys([*old.args, *tag.args]))
        tags[name] = Tag(False, old.constant or tag.constant, args)
        return
    if old.constant != tag.constant or len(old.args) != len(tag.args):
        raise error("bad-row", f"`` `{name} `` is given two different types", span)
    for new_arg, old_arg in zip(tag.args, old.args, strict=True):
        if not equal([new_arg], [old_arg]):
            agree(span, new_arg, old_arg, "tag's argument")


_RULES: dict[type, Callable[[Translator, Any], Type]] = {
    ast.TAny: Translator.any,
    ast.TVar: Translator.var,
    ast.TArrow: Translator.arrow,
    ast.TTuple: Translator.tuple,
    ast.TConstr: Translator.constructor,
    ast.TClass: Translator.class_type,
    ast.TAlias: Translator.alias,
    ast.TObject: Translator.object,
    ast.TVariant: Translator.variant,
    ast.TPoly: Translator.poly,
    ast.TPackage: Translator.package,
    ast.TOpen: Translator.open,
    ast.Extension: Translator.extension,
}
