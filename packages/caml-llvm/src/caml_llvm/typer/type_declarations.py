"""Type declarations."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion, predefined
from caml_llvm.typer.annotations import Translator, check_variable_name
from caml_llvm.typer.compare import equal, more_general
from caml_llvm.typer.cycles import check_acyclic, check_regular
from caml_llvm.typer.declarations import UNKNOWN, Constructor, Field, Layout, TypeDecl, existentials
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import Rejected, agree, error
from caml_llvm.typer.expand import expand_head, is_immediate, representation
from caml_llvm.typer.levels import generalize
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.state import state
from caml_llvm.typer.types import GENERIC, Con, Row, Type, Var, free_variables, reachable, resolve
from caml_llvm.typer.variance import Declared, infer_variance
from caml_llvm.typer.warnings import has_attribute
from compilerkit_core.diagnostics import Label
from compilerkit_core.source import Span

MAX_BLOCK_CONSTRUCTORS = 246


def abstract_type(arity: int) -> TypeDecl:
    return TypeDecl([Var(GENERIC) for _ in range(arity)], variance=[UNKNOWN] * arity)


def declare_types(env: Env, group: ast.Types) -> list[Ident]:
    """Check a group of declarations. The caller brings their constructors into scope."""
    scope = state.new_scope()
    written = group.declarations
    idents = [
        Ident("type", w.name.text, abstract_type(len(w.params)), scope, w.span) for w in written
    ]
    recursive = group.recursive and not group.substitution
    for index, ident in enumerate(idents):
        ident.group = "next" if index else "first" if recursive else "alone"
        if recursive:
            env.bind(ident)
    members = env.declaring = set(idents)
    builders = [DeclarationBuilder(env, ident) for ident in idents]
    try:
        decls = [builder.build(each) for builder, each in zip(builders, written, strict=True)]
    except Rejected as rejected:
        raise _with_members(rejected, idents, rejected.found, rejected.expected) from None
    for ident, decl in zip(idents, decls, strict=True):
        ident.define(decl)
    env.declaring = set()
    uses = [use for each in builders for use in each.applications]
    if any([con.path in members for con, _ in uses]):
        for ident in idents:
            check_acyclic(ident, members, ident.span)
        for ident in idents:
            check_regular(ident, members, ident.span)
        for con, span in uses:
            decl = type_decl(con.path)
            if decl.constrained and not more_general(decl.params, con.args):
                message = f"`{con}` does not meet the constraints on `{con.path}`"
                raise _with_members(error("type-mismatch", message, span), idents, *con.args)
    finish_types(idents, written)
    return idents


def _with_members(rejected: Rejected, group: Sequence[Ident], *types: Type | None) -> Rejected:
    """The fault may as well lie in a type of the group that these types mention."""
    used = {node.path for node in reachable(*filter(None, types)) if isinstance(node, Con)}
    for ident in group:
        if ident in used:
            rejected.point_at(ident.span, f"`{ident}` is defined here")
    return rejected


def finish_types(idents: Sequence[Ident], written: Sequence[ast.TypeDecl]) -> None:
    """What can be worked out only once a whole group is defined."""
    pairs = list(zip(idents, written, strict=True))
    infer_variance([Declared(i.info, [p.variance for p in w.params], w.span) for i, w in pairs])
    for ident, source in pairs:
        decl: TypeDecl = ident.info
        if has_attribute(source, "immediate") or has_attribute(source, "immediate64"):
            itself = Con(GENERIC, ident, decl.params)
            if (decl.is_data or decl.manifest) and not is_immediate(itself):
                message = "an immediate type must be like `int`: never a pointer"
                raise error("bad-attribute", message, source.span)
            decl.immediate = True
        for constructor in decl.constructors or ():
            if constructor.unboxed and constructor.generalized:
                _check_separable(constructor, source.span)
        check_reexport(ident, source.span)


def _check_separable(constructor: Constructor, span: Span) -> None:
    """Arrays store floats flat, so no type may have both floats and other values."""
    content = representation(constructor.args[0])
    if isinstance(content, Con):
        decl = type_decl(content.path)
        if content.path in predefined.TYPES.values() or decl.is_data or decl.immediate:
            return
    elif not isinstance(content, Var):
        return
    hidden, inside = set(existentials(constructor)), set(free_variables(content))
    # A variable of an inner GADT may stand for any part of one of ours.
    if hidden & inside or (hidden and inside - set(free_variables(constructor.args[0]))):
        message = "this type cannot be unboxed: it might hold both floats and other values"
        raise error("bad-attribute", message, span)


def check_reexport(path: Path, span: Span) -> None:
    """`type t = u = ...` must repeat the definition of `u`."""
    decl = type_decl(path)
    if not decl.is_data or decl.manifest is None:
        return
    original = resolve(decl.manifest)
    problem: str | None = "it is not a named type with the same parameters"
    params = [*decl.params]
    if isinstance(original, Con) and equal(params + params, [*params, *original.args]):
        problem = inclusion.definition_problem(type_decl(original.path), decl)
    if problem is not None:
        message = f"`{path}` does not repeat the definition of `{original}`"
        raise error("signature-mismatch", message, span, note=problem)


class DeclarationBuilder:
    """Builds the parts of one declaration of the type at `path`, and makes them generic."""

    def __init__(self, env: Env, path: Path) -> None:
        self.env = env
        self.path = path
        self.applications: list[tuple[Con, Span]] = []

    def translator(self, variables: dict[str, Type]) -> Translator:
        translator = Translator(self.env, variables)
        translator.applications = self.applications
        return translator

    def parameters(self, written: Sequence[ast.TypeParameter]) -> tuple[list[Type], Translator]:
        variables: dict[str, Type] = {}
        params: list[Type] = []
        for each in written:
            name = check_variable_name(each.name, each.span) if each.name else "_"
            params.append(Var(state.level, name))
            if each.name and variables.setdefault(each.name, params[-1]) is not params[-1]:
                raise error(
                    "duplicate-name", f"the parameter `'{each.name}` occurs twice", each.span
                )
        return params, self.translator(variables)

    def build(self, written: ast.TypeDecl) -> TypeDecl:
        outer = state.enter()
        params, types = self.parameters(written.params)
        equations = [
            (types.type(a), types.type(b), a.span.to(b.span)) for a, b in written.constraints
        ]
        types.introduced.clear()
        types.wildcards.clear()
        decl = abstract_type(len(params))
        decl.params, decl.private, decl.extensible = params, written.private, written.extensible
        itself = Con(state.level, self.path, params)
        unboxed = _is_unboxed(written)
        if written.constructors is not None:
            decl.constructors = self.constructors(written, itself, types, unboxed)
            decl.immediate = not any([each.args for each in decl.constructors])
        if written.labels is not None:
            decl.fields = self.fields(written.labels, itself, types, written.private)
            _set_layout(decl.fields, "unboxed" if unboxed else _record_layout(decl.fields))
        if written.manifest is not None:
            decl.manifest = types.type(written.manifest)
            if written.private and not decl.is_data:
                _make_private_row(decl, itself, written.manifest)
        if not decl.private_row:
            check_closed(types)
        for left, right, span in equations:
            agree(span, left, right, "constraint's type")
        state.level = outer
        shared = [field.type for field in decl.fields or ()]
        shared += [decl.manifest] if decl.manifest else []
        for constructor in decl.constructors or ():
            generalize_constructor(constructor)
            shared += () if constructor.generalized else constructor.args
        for type in [itself, *shared]:
            generalize(type)
        check_bound(params, shared, written.span)
        decl.constrained = are_constrained(params)
        return decl

    def constructors(
        self, written: ast.TypeDecl, itself: Con, types: Translator, unboxed: bool
    ) -> list[Constructor]:
        made: list[Constructor] = []
        counts = [0, 0]
        _check_unique(
            [each.name for each in written.constructors or ()], "constructor", written.span
        )
        for each in written.constructors or ():
            constructor = self.constructor(each, itself, types, written.private)
            constructor.tag = counts[bool(constructor.args)]
            counts[bool(constructor.args)] += 1
            constructor.siblings, constructor.unboxed = made, unboxed
            if constructor.inline is not None and constructor.inline.fields:
                _set_layout(constructor.inline.fields, "unboxed" if unboxed else "block")
                for field in constructor.inline.fields:
                    field.tag = constructor.tag
            made.append(constructor)
        if counts[1] > MAX_BLOCK_CONSTRUCTORS:
            message = f"a type may have only {MAX_BLOCK_CONSTRUCTORS} constructors with arguments"
            raise error("too-many-constructors", message, written.span)
        return made

    def constructor(
        self, written: ast.ConstructorDecl, result: Type, types: Translator, private: bool
    ) -> Constructor:
        """An inline record gets the layout of an extension's."""
        name = written.name.text
        if written.result is not None:
            types = self.translator({var: Var(state.level, var) for var in written.vars})
        args = [types.type(arg) for arg in written.args]
        inline = None
        if written.record is not None:
            record = Con(state.level, Ident("type", f"{self.path.name}.{name}"))
            fields = self.fields(written.record, record, types, private)
            _set_layout(fields, "extension")
            record.args = free_variables(*[field.type for field in fields])
            inline = record.path.info = abstract_type(len(record.args))
            inline.params, inline.fields, inline.inlined = record.args, fields, True
            args = [record]
        if written.result is not None:
            result = resolve(types.type(written.result))
            if not isinstance(result, Con) or result.path is not self.path:
                message = f"the result of `{name}` must be the type `{self.path}`"
                raise error("type-mismatch", message, written.result.span)
            if written.vars:
                check_closed(types)
        constructor = Constructor(name, args, result, inline=inline, private=private)
        constructor.generalized, constructor.span = written.result is not None, written.span
        return constructor

    def fields(
        self, written: Sequence[ast.LabelDecl], record: Type, types: Translator, private: bool
    ) -> list[Field]:
        _check_unique([each.name for each in written], "field", None)
        made: list[Field] = []
        for index, each in enumerate(written):
            field = Field(each.name.text, types.type(each.type), record, each.mutable, index, made)
            field.private, field.span = private, each.span
            made.append(field)
        return made


def are_constrained(params: Sequence[Type]) -> bool:
    return len({var for param in params if isinstance(var := resolve(param), Var)}) < len(params)


def generalize_constructor(constructor: Constructor) -> None:
    fields = constructor.inline.fields if constructor.inline else None
    for type in [constructor.result, *constructor.args, *[field.type for field in fields or ()]]:
        generalize(type)


def check_closed(types: Translator) -> None:
    """Every variable that was written must be a parameter, or an alias for some type."""
    for name, span in types.introduced.items():
        if isinstance(resolve(types.variables[name]), Var):
            help = f"make it a parameter, as in `type '{name} t = ...`"
            raise error(
                "unbound-type-variable", f"unbound type variable `'{name}`", span, help=help
            )
    for span in types.wildcards:
        raise error("unbound-type-variable", "`_` cannot stand for a type in a declaration", span)


def check_bound(params: Sequence[Type], types: Sequence[Type], span: Span) -> None:
    if set(free_variables(*types)) - set(free_variables(*params)):
        note = "an open object or variant type has a variable, which must be a parameter"
        message = "this declaration has an unbound type variable"
        raise error("unbound-type-variable", message, span, note=note)


def _check_unique(names: Sequence[ast.Name], what: str, span: Span | None) -> None:
    seen: dict[str, ast.Name] = {}
    for name in names:
        if seen.setdefault(name.text, name) is not name:
            places = [Label(seen[name.text].span, "first"), Label(name.span, "second")]
            message = f"two {what}s are named `{name.text}`"
            raise error("duplicate-name", message, span or name.span, secondary=places)


def _is_unboxed(written: ast.TypeDecl) -> bool:
    if not has_attribute(written, "unboxed"):
        return False
    labels, size = written.labels, 0
    if written.constructors is not None and len(written.constructors) == 1:
        labels, size = written.constructors[0].record, len(written.constructors[0].args)
    if size + len(labels or ()) != 1 or (labels and labels[0].mutable):
        message = "an unboxed type must have exactly one argument or immutable field"
        raise error("bad-attribute", message, written.span)
    return True


def _record_layout(fields: Sequence[Field]) -> Layout:
    for field in fields:
        type = representation(field.type)
        if not isinstance(type, Con) or type.path is not predefined.FLOAT:
            return "block"
    return "floats"


def _set_layout(fields: Sequence[Field], layout: Layout) -> None:
    for field in fields:
        field.layout = layout


def _make_private_row(decl: TypeDecl, itself: Con, written: ast.CoreType) -> None:
    while isinstance(written, ast.TAlias):
        written = written.type
    if decl.manifest is None or not isinstance(written, ast.TObject | ast.TVariant | ast.TClass):
        return
    row = expand_head(decl.manifest)
    if isinstance(row, Row) and row.rest is not None and row.has_variable:
        resolve(row.rest).link = itself
        decl.private, decl.private_row = False, True
    elif isinstance(written, ast.TVariant) and written.present is not None:
        message = "this private row is exact, so it has nothing to hide"
        raise error("bad-private-row", message, written.span, help=f"write `private {row}`")
