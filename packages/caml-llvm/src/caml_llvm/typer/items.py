"""Items that structures and signatures share, and the rules for names declared twice."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from caml_llvm.syntax import ast
from caml_llvm.typer import predefined, tree
from caml_llvm.typer.annotations import Translator
from caml_llvm.typer.copying import instances, open_poly
from caml_llvm.typer.declarations import Constructor, Signature, ValueDecl
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.elimination import CannotEliminate, eliminate
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import agree, error, plural
from caml_llvm.typer.externals import check_primitive
from caml_llvm.typer.labels import find_constructor
from caml_llvm.typer.levels import generalize
from caml_llvm.typer.paths import Ident, Kind, Path
from caml_llvm.typer.state import state
from caml_llvm.typer.type_declarations import (
    DeclarationBuilder,
    check_bound,
    check_closed,
    generalize_constructor,
)
from caml_llvm.typer.types import Con, Type, resolve
from caml_llvm.typer.variance import check_variance, constructor_uses
from compilerkit_core.diagnostics import Label
from compilerkit_core.source import Span

Written = ast.ConstructorDecl | ast.ConstructorRebind


def declare_value(env: Env, written: ast.ValueSpec) -> Ident:
    outer = state.enter()
    translator = Translator(env, {})
    type = open_poly(translator.type(written.type), named=True)[1]
    if isinstance(written.type, ast.TPoly):
        check_closed(translator)
    state.level = outer
    generalize(type)
    primitive = check_primitive(written, type) if written.primitive else None
    return Ident("value", written.name.text, ValueDecl(type, primitive), 0, written.span)


def declare_exception(env: Env, written: Written) -> tree.Extension:
    return _extension(env, predefined.EXN, (), written, private=False)


def extend_type(env: Env, written: ast.TypeExtension, *, defines: bool) -> list[tree.Extension]:
    path = env.lookup("type", written.name)
    decl = type_decl(path)
    if not decl.extensible:
        help = f"an extensible type is declared as `type {written.name.name} = ..`"
        raise error(
            "not-extensible", f"`{written.name}` is not extensible", written.span, help=help
        )
    if defines and decl.private and isinstance(written.constructors[0], ast.ConstructorDecl):
        raise error("private-type", f"`{written.name}` is private", written.constructors[0].span)
    if len(decl.params) != len(written.params):
        message = f"`{written.name}` has {plural(len(decl.params), 'parameter')}"
        raise error("type-arity", message, written.span)
    made = [_extension(env, path, written.params, e, written.private) for e in written.constructors]
    marks = [{1: "+", 2: "-"}.get(variance & 3, "") for variance in decl.variance]
    if any(
        [p.variance.strip("!") not in ("", m) for p, m in zip(written.params, marks, strict=True)]
    ):
        raise error("bad-variance", f"`{written.name}` has another variance", written.span)
    for index, each in enumerate(made):
        each.ident.group = "next" if index else "first"
        each.constructor.param_names = [param.name or "_" for param in written.params]
        params, uses = resolve(each.constructor.result).parts(), constructor_uses(each.constructor)
        is_gadt = each.constructor.generalized
        check_variance(params, uses, marks, each.span, is_gadt=is_gadt, injective=True)
    return made


def _extension(
    env: Env, path: Path, params: Sequence[ast.TypeParameter], written: Written, private: bool
) -> tree.Extension:
    outer = state.enter()
    builder = DeclarationBuilder(env, path)
    args, types = builder.parameters(params)
    for arg, param in zip(args, instances(type_decl(path).params), strict=True):
        agree(written.span, param, arg, "parameter")
    result = Con(state.level, path, args)
    rebinds = None
    if isinstance(written, ast.ConstructorDecl):
        constructor = builder.constructor(written, result, types, private)
        check_closed(types)
        if not constructor.generalized:
            check_bound(args, constructor.args, written.span)
    else:
        original = find_constructor(env, written.target, None)
        rebinds = original.extension
        constructor = _rebound(original, written, result, private)
    state.level = outer
    generalize_constructor(constructor)
    constructor.extension = ident = Ident(
        "extension", constructor.name, constructor, 0, written.span
    )
    return tree.Extension(ident, constructor, rebinds, span=written.span)


def _rebound(
    original: Constructor, written: ast.ConstructorRebind, result: Type, private: bool
) -> Constructor:
    span = written.target.span
    own_result, *args = instances([original.result, *original.args])
    agree(span, own_result, result, "constructor")
    if original.extension is None:
        raise error("wrong-constructor", f"`{written.target}` is not an extension", span)
    if original.private and not private:
        raise error("private-type", f"`{written.target}` is private", span)
    if original.inline is not None:
        args, result = list(original.args), original.result
    constructor = Constructor(written.name.text, args, result, inline=original.inline)
    constructor.generalized, constructor.private = original.generalized, private
    return constructor


class Exports:
    """The items of a structure or a signature so far.

    A value may shadow another, and anything may shadow what an `include` brought.
    """

    def __init__(self) -> None:
        self.visible: dict[tuple[Kind, str], Ident] = {}
        self.included: set[Ident] = set()
        self.hidden: dict[Path, Span] = {}

    def add(self, items: Iterable[Ident], included_at: Span | None = None) -> None:
        for item in items:
            old = self.visible.pop((item.kind, item.name), None)
            if old is not None and old.kind != "value":
                if old not in self.included:
                    raise error(
                        "duplicate-name",
                        f"the {item.kind} `{item.name}` is defined twice in one module",
                        included_at or item.span,
                        secondary=[Label(old.span, "first defined here")],
                    )
                self.hidden[old] = included_at or item.span
            if item.name != "_":
                self.visible[item.kind, item.name] = item
            if included_at is not None:
                self.included.add(item)

    def hide(self, items: Iterable[Ident], span: Span) -> None:
        self.hidden |= {item: span for item in items if item.kind != "value"}

    def signatures(self) -> tuple[Signature, Signature]:
        """The visible items, and the same with no mention of the hidden ones."""
        signature = Signature(list(self.visible.values()))
        if not any([item.kind != "extension" for item in self.hidden]):
            return signature, signature
        try:
            visible = eliminate(self.hidden, signature)
        except CannotEliminate as failure:
            message = f"this hides `{failure.root}`, which other items still need"
            raise error("type-escapes", message, self.hidden[failure.root]) from None
        assert isinstance(visible, Signature)
        return signature, visible
