"""Which names each module, class and function binds, and what a name refers to."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from transpile_hooks import ir

if TYPE_CHECKING:
    from transpile_hooks.frontend.modules import SourceModule

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef
Definition = FunctionNode | ast.ClassDef


@dataclass(eq=False, slots=True)
class Binding:
    variable: ir.Variable
    scope: Scope
    bit: int
    """Its place in the masks of assigned variables."""
    sites: list[ast.AST] = field(default_factory=list)
    """The statements, or the parameter, that bind it."""
    annotation: ast.expr | None = None
    deleted: bool = False

    @property
    def only_site(self) -> ast.AST | None:
        return self.sites[0] if len(self.sites) == 1 and not self.deleted else None

    @property
    def full_name(self) -> str:
        return f"{self.scope.module.name}.{self.scope.qualify(self.variable.name)}"


@dataclass(eq=False, slots=True)
class Frame:
    """The state of lowering one JavaScript function: classes and comprehensions run inline."""

    assigned: int = 0
    """A mask of the variables that are surely bound here. All ones where no path leads."""
    promised: int = 0
    """Those that will be bound before any function defined here can be called."""
    size: int = 0
    yields: bool = False
    is_async: bool = False
    first_parameter: Binding | None = None
    loops: list[Loop] = field(default_factory=list)


@dataclass(slots=True)
class Loop:
    label: ir.Variable | None
    """Set if the loop has an `else`, which `break` must skip."""
    assigned_at_breaks: int = -1


@dataclass(eq=False, slots=True)
class Scope:
    kind: Literal["module", "class", "function", "comprehension"]
    module: SourceModule
    frame: Frame
    parent: Scope | None = None
    qualname: str = ""
    class_name: str = ""
    """The innermost class, whose name goes into private names."""
    node: ast.AST | None = None
    bindings: dict[str, Binding] = field(default_factory=dict)
    outer_names: dict[str, type[ast.stmt]] = field(default_factory=dict)
    """The names declared `global` or `nonlocal`."""
    class_cell: ir.Variable | None = None
    making: ir.Variable | None = None
    """For a class whose body runs against its metaclass's mapping: what holds that mapping."""

    def child(
        self, kind: Literal["class", "function", "comprehension"], name: str, node: ast.AST
    ) -> Scope:
        frame = Frame() if kind == "function" else self.frame
        qualname = self.qualname if kind == "comprehension" else self.qualify(name)
        class_name = name if kind == "class" else self.class_name
        return Scope(kind, self.module, frame, self, qualname, class_name, node)

    def qualify(self, name: str) -> str:
        if not self.qualname:
            return name
        return (
            f"{self.qualname}.{name}"
            if self.kind == "class"
            else f"{self.qualname}.<locals>.{name}"
        )

    def mangle(self, name: str) -> str:
        if name[:2] == "__" and name[-2:] != "__" and (owner := self.class_name.lstrip("_")):
            return f"_{owner}{name}"
        return name

    def declare(self, name: str, site: ast.AST | None = None) -> Binding:
        name = self.mangle(name)
        binding = self.bindings.get(name)
        if binding is None:
            variable = ir.Variable(name, self.module.name if self.kind == "module" else None)
            variable.may_hide = self.kind in ("class", "comprehension")
            binding = self.bindings[name] = Binding(variable, self, self.frame.size)
            self.frame.size += 1
        if site is not None:
            binding.sites.append(site)
        return binding

    def lookup(self, name: str) -> Binding | None:
        """The binding that `name` means here, or None for a builtin or an unknown name."""
        name = self.mangle(name)
        scope: Scope | None = self
        while scope is not None:
            if scope is self or scope.kind != "class":
                if name in scope.bindings:
                    return scope.bindings[name]
                if scope.outer_names.get(name) is ast.Global:
                    return scope.lookup_global(name)
            scope = scope.parent
        return None

    def lookup_global(self, name: str) -> Binding | None:
        scope = self
        while scope.parent is not None:
            if name in scope.bindings:
                scope.bindings[name].variable.may_hide = True
            scope = scope.parent
        return scope.bindings.get(name)

    def enclosing_class(self) -> Scope | None:
        scope = self.parent
        while scope is not None and scope.kind != "class":
            scope = scope.parent
        return scope

    @property
    def variables(self) -> tuple[ir.Variable, ...]:
        return tuple([binding.variable for binding in self.bindings.values()])

    def declare_body(self, body: Sequence[ast.stmt]) -> None:
        text = self.module.source.text
        own = list(statements(body))
        for statement in own:
            if isinstance(statement, ast.Global | ast.Nonlocal) and self.kind != "module":
                self.outer_names |= {self.mangle(name): type(statement) for name in statement.names}
        for statement in own:
            for name in bound_names(statement, walrus=self.module.has_walrus):
                if self.mangle(name) not in self.outer_names:
                    self._record(self.declare(name), statement)
        if self.kind == "module" and "global " in text:
            self._declare_shared(body, ast.Global)
        elif self.kind == "function" and self.module.has_nonlocal:
            self._declare_shared(body, ast.Nonlocal)

    def _declare_shared(self, body: Sequence[ast.stmt], keyword: type[ast.stmt]) -> None:
        """Count the bindings that inner functions make through `global` or `nonlocal`."""
        for inner in statements(body, nested=True):
            if not isinstance(inner, Definition):
                continue
            own = list(statements(inner.body))
            names = {
                name
                for statement in own
                if isinstance(statement, ast.Global | ast.Nonlocal) and type(statement) is keyword
                for name in statement.names
                if keyword is ast.Global or name in self.bindings
            }
            for statement in own if names else ():
                for name in names.intersection(bound_names(statement, self.module.has_walrus)):
                    binding = self.declare(name, inner)
                    self._record(binding, statement)

    def _record(self, binding: Binding, statement: ast.stmt) -> None:
        if isinstance(statement, ast.AnnAssign):
            binding.annotation = statement.annotation
            if statement.value is None:
                return
        binding.sites.append(statement)
        # The end of `except ... as name` unbinds a name that a loop may think is still bound.
        handlers = sum([isinstance(site, ast.Try | ast.TryStar) for site in binding.sites[-2:]])
        if isinstance(statement, ast.Delete) or (handlers == 1 and len(binding.sites) > 1):
            binding.deleted = True


def statements(body: Sequence[ast.stmt], *, nested: bool = False) -> Iterator[ast.stmt]:
    """Every statement in source order; with `nested`, those of inner definitions too."""
    pending = list(reversed(body))
    while pending:
        statement = pending.pop()
        yield statement
        if isinstance(statement, ast.Match):
            pending += reversed([inner for case in statement.cases for inner in case.body])
        elif hasattr(statement, "body") and (nested or not isinstance(statement, Definition)):
            pending += reversed(getattr(statement, "finalbody", ()))
            pending += reversed(getattr(statement, "orelse", ()))
            for handler in reversed(getattr(statement, "handlers", ())):
                pending += reversed(handler.body)
            pending += reversed(statement.body)


def bound_names(statement: ast.stmt, walrus: bool = False) -> list[str]:
    """The names that a statement binds, not counting the statements inside it."""
    names: list[str] = []
    match statement:
        case ast.Assign(targets) | ast.Delete(targets):
            names = [name for target in targets for name in target_names(target)]
        case ast.Expr() | ast.Return() | ast.If():
            pass
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.For(target) | ast.AsyncFor(target):
            names = target_names(target)
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            names = [name]
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            names = [a.asname or a.name.partition(".")[0] for a in aliases if a.name != "*"]
        case ast.With(items) | ast.AsyncWith(items):
            names = [name for item in items for name in target_names(item.optional_vars)]
        case ast.Try(handlers=handlers) | ast.TryStar(handlers=handlers):
            names = [handler.name for handler in handlers if handler.name]
        case ast.Match(_, cases):
            patterns = [inner for case in cases for inner in ast.walk(case.pattern)]
            found = [getattr(p, "name", None) or getattr(p, "rest", None) for p in patterns]
            names = [name for name in found if name]
        case _ if type(statement).__name__ == "TypeAlias":
            names = target_names(getattr(statement, "name", None))
    if walrus:
        names += [n.target.id for n in evaluated_nodes(statement) if isinstance(n, ast.NamedExpr)]
    return names


def target_names(target: ast.expr | None) -> list[str]:
    match target:
        case ast.Name(name):
            return [name]
        case ast.Tuple(items) | ast.List(items):
            return [name for item in items for name in target_names(item)]
        case ast.Starred(value):
            return target_names(value)
    return []


def evaluated_nodes(root: ast.AST) -> Iterator[ast.AST]:
    """The nodes below `root`, without inner statements, annotations or the bodies of lambdas."""
    pending = [root]
    while pending:
        current = pending.pop()
        yield current
        if isinstance(current, ast.Lambda):
            pending.append(current.args)
            continue
        annotation = getattr(current, "annotation", None) or getattr(current, "returns", None)
        for child in ast.iter_child_nodes(current):
            if child is not annotation and not isinstance(child, ast.stmt):
                pending.append(child)


_Declared = tuple[ast.arg, ir.ParameterKind, ast.expr | None]


def declared_parameters(arguments: ast.arguments) -> list[_Declared]:
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    found: list[_Declared] = [
        (arg, "positional-only" if arg in arguments.posonlyargs else "positional", default)
        for arg, default in zip(positional, defaults, strict=True)
    ]
    if arguments.vararg:
        found.append((arguments.vararg, "*", None))
    for arg, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True):
        found.append((arg, "keyword-only", default))
    if arguments.kwarg:
        found.append((arguments.kwarg, "**", None))
    return found
