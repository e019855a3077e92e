"""What names stand for during lowering, and the rules that lower each kind of node.

One piece of the typed tree may be lowered many times: once for each application of its functor,
or for each type that its function is used at. Each time gets a `Scope` of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code
from caml_llvm.lower.blocks import Block, Mode
from caml_llvm.typer import tree
from caml_llvm.typer.paths import Applied, Dot, Ident, Kind, Path, UnitIdent
from caml_llvm.typer.types import Type
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import NO_SPAN, Span

if TYPE_CHECKING:
    from caml_llvm.lower.instances import Instance
    from caml_llvm.units.load import Checked, Unit

F = TypeVar("F", bound=Callable[..., object])

_RULES: dict[type, Callable[..., Any]] = {}


def rule(node_class: type) -> Callable[[F], F]:
    """Register how `Scope.lower`, `Scope.define` or `Scope.evaluate` handles a kind of node."""

    def register(function: F) -> F:
        _RULES[node_class] = function
        return function

    return register


def unsupported(message: str, span: Span, help: str | None = None) -> DiagnosticError:
    return DiagnosticError(Diagnostic.error("unsupported", message, span, help=help))


class Use(NamedTuple):
    """An occurrence of a value. Without a type, it must get code that works at every type."""

    type: Type | None
    scope: Scope
    span: Span = NO_SPAN


class Value:
    """What a value's name stands for."""

    __slots__ = ()

    def get(self, use: Use) -> ir.Expr:
        raise NotImplementedError

    @property
    def primitive_arity(self) -> int | None:
        return None

    def call(self, use: Use, args: Sequence[ir.Expr]) -> ir.Expr:
        return code.apply(self.get(use), args)


class Known(Value):
    """A value that has been computed. Getting it is cheap, and has no effects."""

    __slots__ = ("code",)

    def __init__(self, code: ir.Expr) -> None:
        self.code = code

    def get(self, use: Use) -> ir.Expr:
        return self.code


class Module:
    """What a module's name stands for: a structure, or a functor."""

    def __init__(self) -> None:
        self.results: dict[Module, Module] = {}
        """What this functor gave for each argument, which is where the types `F(X).t` live."""

    def member(self, kind: Kind, name: str) -> Any:
        """None only for a type that is not known at compile time."""
        return None

    def apply(self, argument: Module | None, block: Block) -> Module:
        raise NotImplementedError


class TypeName(NamedTuple):
    """A type's or a module type's declaration, with the scope that its paths refer to."""

    ident: Path
    scope: Scope


class Context:
    """The state of one program's lowering."""

    def __init__(
        self, checked: Checked, log: Callable[[str], None] | None, trusts_types: bool
    ) -> None:
        self.checked = checked
        self._user_units = {unit.name for unit in checked.units}
        self.log = log
        self.trusts_types = trusts_types
        """False if the program has unchecked casts, which let a `'a` hold what is no `'a`."""
        self.functions: list[ir.Function] = []
        self.prelude = Block(Mode.LIBRARY)
        self.root = Scope(self)
        self.units: dict[Path, Any] = {}
        """Compilation units, and their components."""
        self.extensions = 0
        self.expanded_items = 0
        """The size of all the functor bodies that have been copied."""
        self.extra_instances = 0
        """The copies of functions, beyond the first of each."""
        self.exceptions: dict[Path, ir.Extension] = {}
        """The extension constructors that the user's modules define, hidden ones too."""
        self.call_sites = 0
        self.classes = 0
        self.methods: dict[str, list[tuple[int, ir.Expr]]] = {}
        """For each name, the numbers of the classes that have such a method, and their code."""
        self.dispatchers: dict[tuple[str, int], ir.Function] = {}
        """By the method's name and the number of arguments that it is called with."""
        self.comparators: dict[object, Any] = {}
        """The functions that have been made to compare and hash each shape."""

    def add_unit(self, unit: Unit, block: Block) -> Module:
        name, in_library = unit.name, unit.ident.in_library
        if in_library and name != "Stdlib" and not name.startswith("Camlinternal"):
            name = "Stdlib." + name
        scope = self.root.child(name)
        scope.in_library = in_library
        module = self.units[unit.ident] = scope.evaluate(unit.structure, block, name)
        return module

    def is_users(self, function_name: str) -> bool:
        return function_name.partition(".")[0] in self._user_units

    def library_value(self, name: str) -> Value:
        """A value such as `Effect.Deep.match_with`."""
        unit, *modules, last = name.split(".")
        path: Path = self.checked.library(unit).ident
        for module in modules:
            path = path.dot("module", module)
        found: Value = self.root.find(path.dot("value", last))
        return found

    def call_library(self, name: str, *args: ir.Expr) -> ir.Expr:
        return self.library_value(name).call(Use(None, self.root), args)


class Scope:
    """Identifiers are unique, so a scope needs no nesting of its own, and only ever grows."""

    __slots__ = ("context", "in_library", "instance", "module", "name", "names", "parent")

    def __init__(self, context: Context) -> None:
        self.context = context
        self.parent: Scope | None = None
        self.names: dict[Path | Type, Any] = {}
        """Also holds the arguments of a type abbreviation that is being expanded."""
        self.name = ""
        """The qualified name of the module or function that this is the inside of."""
        self.module: str | None = None
        """The path of the structure that this is the top of, or "" if that has none."""
        self.in_library = False
        self.instance: Instance | None = None

    def child(self, name: str | None = None) -> Scope:
        inner = Scope(self.context)
        inner.parent = self
        inner.name = name or self.name
        inner.in_library = self.in_library
        return inner

    def qualified(self, name: str) -> str:
        is_operator = not name[0].isalpha() and name[0] != "_"
        return f"{self.name}.({name})" if is_operator else f"{self.name}.{name}"

    @property
    def is_global_structure(self) -> bool:
        """Whether this is the top of a structure whose path passes through no functor."""
        return bool(self.module) and "(" not in str(self.module)

    def item_path(self, name: str) -> str:
        """The path of an item that is defined here, or "" if it has none."""
        return f"{self.module}.{name}" if self.module else ""

    def find(self, path: Path) -> Any:
        if type(path) is Ident:
            scope: Scope | None = self
            while scope is not None:
                if path in scope.names:
                    return scope.names[path]
                scope = scope.parent
            return None
        context = self.context
        if path in context.units:
            return context.units[path]
        if isinstance(path, Dot):
            module = self.find(path.parent)
            found = module and module.member(path.kind, path.name)
            if type(path.parent) is UnitIdent:
                context.units[path] = found
            return found
        if isinstance(path, Applied):
            functor = self.find(path.functor)
            return functor and functor.results.get(self.find(path.argument))
        assert isinstance(path, UnitIdent)
        if not path.in_library:
            return None
        return context.add_unit(context.checked.library(path.name), context.prelude)

    def lower(self, expr: tree.Expr) -> ir.Expr:
        return _RULES[type(expr)](expr, self)  # type: ignore[no-any-return]

    def define(self, item: tree.Item, block: Block) -> None:
        _RULES[type(item)](item, self, block)

    def evaluate(self, expr: tree.ModuleExpr, block: Block, name: str = "") -> Module:
        """Put a module's effects in `block`. `name` is what its exceptions are qualified by."""
        return _RULES[type(expr)](expr, self, block, name)  # type: ignore[no-any-return]
