"""The type checker's types as terms of a schema, with the declarations that they need."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from caml_llvm.embed import schema
from caml_llvm.embed.schema import Case, Declaration, Field, Term
from caml_llvm.ir.layout import FLOAT_ARRAY_TAG
from caml_llvm.typer import declarations, predefined, types
from caml_llvm.typer.declarations import Constructor, TypeDecl
from caml_llvm.typer.definitions import normalize, type_decl
from caml_llvm.typer.expand import expand_once
from caml_llvm.typer.paths import Path, UnitIdent, roots
from caml_llvm.typer.rows import variant_hash
from caml_llvm.typer.types import Con, Type, resolve

_BASIC_NAMES = "int float string bytes bool unit char int32 int64 nativeint exn"
_BASIC: dict[Path, Term] = {predefined.TYPES[n]: schema.Basic(n) for n in _BASIC_NAMES.split()}
_LARGEST_TYPE = 5000
"""Sharing lets a few lines make a type of billions of nodes. Such a one is left opaque."""

Variables = dict[Type, schema.Variable]


class _TooLarge(Exception):
    pass


class Describer:
    def __init__(self, implementation: Callable[[Path], Path]) -> None:
        """`implementation` sees through a signature that makes a type abstract."""
        self.implementation = implementation
        self.declarations: list[Declaration] = []
        self.arities: set[int] = set()
        self._indices: dict[Hashable, int] = {}
        self._size = 0

    def term(self, type: Type, variables: Variables | None = None) -> Term:
        outer, self._size = self._size, 0
        try:
            return self._term(type, {} if variables is None else variables)
        except _TooLarge:
            return schema.Named(self._declare(resolve(type), Declaration("large", 0))[0])
        finally:
            self._size = outer

    def of_path(self, path: Path) -> int | None:
        """The declaration that a type's name stands for, if it is not just an abbreviation."""
        term = self.term(Con(types.GENERIC, path, type_decl(path).params))
        return term.index if isinstance(term, schema.Named) else None

    def fields(self, constructor: Constructor) -> tuple[Field, ...]:
        """With variables that count the parameters of the constructor's type."""
        if constructor.inline is not None:
            return self._record_fields(constructor.inline.fields or (), constructor)
        variables = _numbered(resolve(constructor.result).parts())
        return tuple([Field("", self.term(arg, variables)) for arg in constructor.args])

    def _term(self, type: Type, variables: Variables) -> Term:
        self._size += 1
        if self._size > _LARGEST_TYPE:
            raise _TooLarge
        type = resolve(type)
        if isinstance(type, types.Var | types.Univar):
            return variables.setdefault(type, schema.Variable(len(variables)))
        if isinstance(type, Con):
            return self._named(type, variables)
        if isinstance(type, types.Tuple):
            return schema.Container("tuple", self._terms(type.items, variables))
        if isinstance(type, types.Arrow):
            return self._function(type, variables)
        key, inside = _structure(type)
        index, is_new = self._declare(key, Declaration(repr(type), len(inside)))
        if is_new and isinstance(type, types.Variant):
            self.declarations[index].cases = self._tags(type, _numbered(inside))
        return schema.Named(index, self._terms(inside, variables))

    def _terms(self, items: Sequence[Type], variables: Variables) -> tuple[Term, ...]:
        return tuple([self._term(item, variables) for item in items])

    def _function(self, arrow: types.Arrow, variables: Variables) -> Term:
        labels: list[str] = []
        params: list[Type] = []
        result: Type = arrow
        # An abbreviation ends the parameters: a callback of type `a -> parser` takes one.
        while isinstance(head := resolve(result), types.Arrow):
            labels.append(head.label)
            params.append(head.param)
            result = head.result
        self.arities.add(len(labels))
        return schema.Function(tuple(labels), self._terms([*params, result], variables))

    def _named(self, type: Con, variables: Variables) -> Term:
        path, decl = normalize(type.path), type_decl(type.path)
        if path in _BASIC:
            return _BASIC[path]
        if path is predefined.FLOATARRAY:
            return schema.Container("array", (schema.FLOAT,))
        if path in (predefined.LIST, predefined.ARRAY, predefined.OPTION):
            return schema.Container(path.name, self._terms(type.args, variables))  # type: ignore[arg-type]
        expanded = expand_once(type)
        is_structural = isinstance(expanded, types.Row | types.Package) and not decl.constrained
        is_reexport = decl.is_data and isinstance(expanded, Con) and _is_internal(expanded.path)
        if expanded is not None and not is_structural and not is_reexport:
            return self._term(expanded, variables)

        body = resolve(decl.manifest) if is_structural and decl.manifest else None
        key = path if body is None or decl.params else _structure(body)[0]
        name = repr(path).removeprefix("Stdlib.")
        index, is_new = self._declare(key, Declaration(name, len(decl.params)))
        if is_new and decl.params:
            self.declarations[index].is_sequence = name == "Seq.node" and in_library(path)
            real = type_decl(self.implementation(path))
            self.declarations[index].is_covariant = _is_covariant(decl) or _is_covariant(real)
        if is_new and isinstance(body, types.Variant):
            self.declarations[index].cases = self._tags(body, _numbered(decl.params))
        elif is_new and not _is_internal(path) and _is_convertible(decl):
            self._define(self.declarations[index], decl)
        return schema.Named(index, self._terms(type.args, variables))

    def _declare(self, key: Hashable, declaration: Declaration) -> tuple[int, bool]:
        index = self._indices.setdefault(key, len(self.declarations))
        is_new = index == len(self.declarations)
        if is_new:
            self.declarations.append(declaration)
        return index, is_new

    def _define(self, declaration: Declaration, decl: TypeDecl) -> None:
        declaration.is_private = decl.private
        if decl.fields:
            first = decl.fields[0]
            tag = FLOAT_ARRAY_TAG if first.layout == "floats" else 0
            case = Case(declaration.name.rpartition(".")[2], self._record_fields(decl.fields), tag)
            declaration.is_record = True
            declaration.cases = (_unboxed(case, first.layout == "unboxed"),)
        else:
            declaration.cases = tuple(
                [
                    _unboxed(Case(each.name, self.fields(each), each.tag), each.unboxed)
                    for each in decl.constructors or ()
                ]
            )

    def _record_fields(
        self, fields: Sequence[declarations.Field], owner: Constructor | None = None
    ) -> tuple[Field, ...]:
        own = resolve(fields[0].record).parts()
        variables = _numbered(own)
        if owner is not None:
            # An inline record has only those of the variant's parameters that it uses.
            outer = _numbered(resolve(owner.result).parts())
            actual = [self.term(arg, outer) for arg in resolve(owner.args[0]).parts()]
        else:
            actual = list(variables.values())
        terms = [schema.instantiate(self.term(each.type, variables), actual) for each in fields]
        return tuple([Field(f.name, t, f.mutable) for f, t in zip(fields, terms, strict=True)])

    def _tags(self, variant: types.Variant, variables: Variables) -> tuple[Case, ...]:
        return tuple(
            [
                Case(
                    name,
                    tuple([Field("", self.term(arg, variables)) for arg in tag.args[:1]]),
                    variant_hash(name),
                    "hashed",
                )
                for name, tag in variant.tags.items()
            ]
        )


def _unboxed(case: Case, is_unboxed: bool) -> Case:
    return case._replace(layout="unboxed") if is_unboxed else case


def _numbered(params: Sequence[Type]) -> Variables:
    return {resolve(param): schema.Variable(index) for index, param in enumerate(params)}


def _is_covariant(decl: TypeDecl) -> bool:
    changing = declarations.NEGATIVE | declarations.WEAK
    return bool(decl.variance) and not any([bits & changing for bits in decl.variance])


def in_library(path: Path) -> bool:
    root = roots(path)[0]
    return isinstance(root, UnitIdent) and root.in_library


def _is_internal(path: Path) -> bool:
    return roots(path)[0].name.startswith("Camlinternal")


def _structure(type: Type) -> tuple[Hashable, list[Type]]:
    """A key for a type without a name, such as an object's; and its variables, but for rows'."""
    pending: list[Type] = [type]
    seen: dict[Type, int] = {}
    key: list[object] = []
    for node in map(resolve, pending):
        if node in seen and not isinstance(node, Con | types.Tuple | types.Arrow):
            key.append(seen[node])
            continue
        seen[node] = len(key)
        inside = node.parts()
        if isinstance(node, types.Object):
            key.append(tuple(sorted(node.methods)))
            inside = [node.methods[name] for name in sorted(node.methods)]
        elif isinstance(node, types.Variant):
            key.append(tuple([(name, len(node.tags[name].args)) for name in sorted(node.tags)]))
            inside = [arg for name in sorted(node.tags) for arg in node.tags[name].args]
        elif isinstance(node, Con | types.Package):
            key.append((normalize(node.path), getattr(node, "names", ())))
        else:
            key.append((node.__class__, len(inside), getattr(node, "label", "")))
        pending += inside
        if len(pending) > _LARGEST_TYPE:
            raise _TooLarge
    return tuple(key), [node for node in seen if isinstance(node, types.Var)]


def _is_convertible(decl: TypeDecl) -> bool:
    """Python could not keep the promises of a GADT, or of a polymorphic field."""
    constructors = decl.constructors or ()
    inline = [field for each in constructors if each.inline for field in each.inline.fields or ()]
    fields = [*(decl.fields or ()), *inline]
    return not (
        decl.constrained
        or any([each.generalized for each in constructors])
        or any([isinstance(resolve(field.type), types.Poly) for field in fields])
    )
