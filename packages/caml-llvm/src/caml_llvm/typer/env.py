"""The names in scope. Bindings are logged, so leaving a scope undoes them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, get_args

from caml_llvm.syntax import ast
from caml_llvm.typer import inclusion, predefined
from caml_llvm.typer.copying import detach
from caml_llvm.typer.cycles import check_recursive_modules
from caml_llvm.typer.declarations import Constructor, Field, FunctorType, ValueDecl
from caml_llvm.typer.definitions import Members, definition, members, module_type, normalize, scrape
from caml_llvm.typer.errors import Rejected, error
from caml_llvm.typer.paths import Ident, Kind, Path, UnitIdent, roots
from caml_llvm.typer.state import state
from caml_llvm.typer.tree import PVariant
from caml_llvm.typer.types import Type
from caml_llvm.typer.warnings import Warnings
from compilerkit_core.diagnostics import did_you_mean
from compilerkit_core.source import Span


class Units(Protocol):
    """The other units that one unit can name."""

    def find(self, name: str, span: Span, *, in_library: bool = False) -> Path | None: ...

    def refuse_if_lacking(self, name: str, span: Span) -> None: ...

    def names(self) -> Iterable[str]: ...


class Env:
    """`constructors` and `fields` list all that a name may mean, latest last.

    `type_variables` are the ones that annotations name; they last for a whole top-level
    item, at `item_level`. `parameters` are the functor parameters and recursive modules,
    which cannot have aliases. `unfinished` are the recursive modules and classes, and
    `declaring` the types, whose definitions are still provisional. `used` are the values,
    modules and constructors that the unit's code needs at run time. `tail_mod_cons` has the arities
    of functions with that attribute, and `tail_calls` what `[@tailcall]` says of a callee.
    """

    def __init__(self, units: Units, *, in_library: bool) -> None:
        self.units = units
        self.in_library = in_library
        self.warnings = Warnings(silent=in_library)
        self.tables: dict[Kind, dict[str, Path]] = {kind: {} for kind in get_args(Kind)}
        self.values = self.tables["value"]
        self.constructors: dict[str, list[Constructor]] = {}
        self.fields: dict[str, list[Field]] = {}
        self.log: list[tuple[dict[str, Any], str, Any]] = []
        self.type_variables: dict[str, Type] = {}
        self.item_level = 0
        self.has_weak_functor = False
        self.parameters: set[Path] = set()
        self.unfinished: set[Path] = set()
        self.declaring: set[Path] = set()
        self.tail_mod_cons: dict[Path, int] = {}
        self.tail_calls: dict[Span, bool] = {}
        self.used: set[Path | Constructor] = set()
        self.matched_tags: list[PVariant] = []
        self._views: dict[tuple[int, ValueDecl], tuple[Type, object]] = {}
        self.add_all([*predefined.TYPES.values(), *predefined.EXCEPTIONS.values()])

    def mark(self) -> int:
        return len(self.log)

    def restore(self, mark: int) -> None:
        log = self.log
        while len(log) > mark:
            table, name, old = log.pop()
            if old is None:
                del table[name]
            elif type(old) is int:
                del table[name][old:]
            else:
                table[name] = old

    def bind(self, path: Path, name: str | None = None) -> None:
        table, name = self.tables[path.kind], name or path.name
        self.log.append((table, name, table.get(name)))
        table[name] = path

    def add_all(self, items: Iterable[Ident]) -> None:
        """Bind items, with the constructors and fields that they declare."""
        for item in items:
            self.bind(item)
            if item.kind == "extension":
                self._offer(self.constructors, item.name, [definition(item)])
            elif item.kind == "type":
                decl = definition(item)
                for constructor in decl.constructors or ():
                    self._offer(self.constructors, constructor.name, [constructor])
                for field in decl.fields or ():
                    self._offer(self.fields, field.name, [field])

    def add_types(self, group: Sequence[Ident]) -> None:
        """Where types declared together share a constructor or a field, the first one wins."""
        self.add_all(reversed(group))

    def _offer(self, table: dict[str, Any], name: str, meanings: Sequence[object]) -> None:
        known = table.setdefault(name, [])
        self.log.append((table, name, len(known) or None))
        known += meanings

    def open(self, path: Path, span: Span) -> None:
        inside = self.structure(path, span)
        for component in inside.prefixed.paths.values():
            self.bind(component)
        constructors, fields = inside.labels
        for name, meanings in constructors.items():
            self._offer(self.constructors, name, meanings)
        for name, choices in fields.items():
            self._offer(self.fields, name, choices)

    def view(self, decl: ValueDecl) -> Type:
        """A value's type in a GADT case: what was known of it before is safe from the equations."""
        key = id(state.equations), decl
        if key not in self._views:
            self._views[key] = detach(decl.type), state.equations
        return self._views[key][0]

    def share(self, decl: ValueDecl) -> None:
        """Note that the value was defined under the current equations."""
        self._views[id(state.equations), decl] = decl.type, state.equations

    def is_aliasable(self, path: Path) -> bool:
        starts = roots(path)
        return len(starts) == 1 and starts[0] not in self.parameters

    def structure(self, path: Path, span: Span) -> Members:
        inside = members(path)
        if inside is None:
            is_functor = isinstance(scrape(module_type(path)), FunctorType)
            what = "a functor" if is_functor else "abstract"
            raise error("not-a-structure", f"the module `{path}` is {what}: it has no parts", span)
        return inside

    def inside(self, name: ast.LongIdent | ast.LongApply) -> Members:
        return self.structure(self.module(name), name.span)

    def module(self, name: ast.LongIdent | ast.LongApply) -> Path:
        if isinstance(name, ast.LongIdent):
            return self.lookup("module", name)
        functor, argument = self.module(name.functor), self.module(name.argument)
        type = scrape(module_type(functor))
        if not isinstance(type, FunctorType) or type.param is None:
            message = f"`{name.functor}` is not a functor that takes a module"
            raise error("not-a-functor", message, name.span)
        if argument not in self.unfinished:
            inclusion.require(name.span, module_type(argument), module_type(type.param), argument)
            check_recursive_modules(module_type(functor.applied_to(argument)), name.span)
        return functor.applied_to(argument)

    def lookup(self, kind: Kind, name: ast.LongIdent) -> Path:
        if name.prefix is None:
            found = self.tables[kind].get(name.name)
            if found is None and kind == "module":
                found = self.units.find(name.name, name.span)
            if found is None:
                others = self.units.names() if kind == "module" else ()
                raise unbound(kind, name, [*self.tables[kind], *others])
            return found
        inside = self.inside(name.prefix)
        found = inside.find(kind, name.name)
        may_be_unit = found is None and kind == "module" and name.name != "Stdlib"
        if may_be_unit and is_stdlib(normalize(inside.path)):
            found = self.units.find(name.name, name.span, in_library=True)
        if found is None:
            unit = normalize(inside.path)
            if isinstance(unit, UnitIdent) and unit.in_library:
                self.units.refuse_if_lacking(f"{unit.name}.{name.name}", name.span)
            raise unbound(kind, name, inside.names(kind))
        return found


def is_stdlib(path: Path) -> bool:
    return isinstance(path, UnitIdent) and path.in_library and path.name == "Stdlib"


def unbound(what: str, name: ast.LongIdent, candidates: Iterable[str]) -> Rejected:
    return error(
        f"unbound-{what.replace(' ', '-')}",
        f"unbound {what} `{name}`",
        name.span,
        help=did_you_mean(name.name, candidates),
    )


def unsupported(extension: ast.Extension) -> Rejected:
    return error(
        "unknown-extension",
        f"the extension `%{extension.name}` has no meaning here",
        extension.span,
        note="extensions need a preprocessor, and caml-llvm runs none",
    )
