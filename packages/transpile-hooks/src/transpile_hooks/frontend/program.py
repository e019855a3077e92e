"""Lowering a whole program: the user's modules in full, and what they use of the library."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import cached_property

from transpile_hooks import ir
from transpile_hooks.errors import CompileError
from transpile_hooks.exports.interface import Interface
from transpile_hooks.exports.shapes import lower_exports

# These register their rules when imported.
from transpile_hooks.frontend import definitions, imports, patterns, statements  # noqa: F401
from transpile_hooks.frontend.context import Lowering, runtime, temporary
from transpile_hooks.frontend.guards import Guards
from transpile_hooks.frontend.hints import Hints
from transpile_hooks.frontend.installed import reached_functions
from transpile_hooks.frontend.methods import MethodFilter
from transpile_hooks.frontend.modules import Finder, SourceModule
from transpile_hooks.frontend.names import module_attribute, static_value
from transpile_hooks.frontend.parse import Located
from transpile_hooks.frontend.scopes import (
    Binding,
    Definition,
    Scope,
    bound_names,
    evaluated_nodes,
)
from transpile_hooks.frontend.statics import External, Resolver
from transpile_hooks.hooks.host import PluginHost
from transpile_hooks.linker.index import runtime_index

_ANNOTATION_READERS = (
    "__annotations__",
    "__dataclass_fields__",
    "fields(",
    "get_type_hints",
    "signature(",
    "singledispatch",
)


class ProgramBuilder:
    def __init__(self, finder: Finder, entry: SourceModule, host: PluginHost, typed: bool) -> None:
        self.entry = entry
        self.host = host
        self.resolver = Resolver(finder)
        self.hints = Hints(self.resolver)
        self.wants_types = typed or host.has_plugins
        users = [module for module in finder.modules.values() if module and not module.is_library]
        self._texts = [module.source.text for module in users]
        self.methods = MethodFilter(self._texts)
        self.guards = Guards(users)
        self.reads_docs = self.mentions("__doc__")
        # A dataclass's docstring shows its annotations.
        self.reads_annotations = any([self.mentions(word) for word in _ANNOTATION_READERS]) or (
            self.reads_docs and self.mentions("dataclass")
        )
        self._watches_subclasses = self.mentions("__init_subclass__") or self.mentions("metaclass")
        self.interface: Interface | None = None
        self.suspends = False
        self.is_out_of_reach = False
        """Whether the function being lowered is an installed one that nothing mentions."""
        self.patterns: dict[tuple[str, int], int] = {}
        self.unresolved: dict[str, CompileError] = {}
        """The error for each import that nothing supplies, unless a plugin does."""
        self.foreign: dict[str, CompileError] = {}
        """The error for each `ir.Foreign`, should it outlive the plugins."""
        self._claimed = set(host.modules)
        self._included: dict[SourceModule, ir.Body] = {}
        self._companions: dict[Binding, list[ast.stmt]] = {}
        self._demanded: set[Binding] = set()
        self._pending: list[tuple[SourceModule, ast.stmt | None]] = []
        self._objects: list[ir.Stmt] = []

    @cached_property
    def reached_functions(self) -> set[ast.AST]:
        return reached_functions(
            [m for m in self.resolver.finder.modules.values() if m and not m.is_library]
        )

    def mentions(self, word: str) -> bool:
        return any([word in text for text in self._texts])

    def build(self, with_exports: bool) -> ir.Program:
        self.include(self.entry)
        self._drain()
        self.interface = Interface(self.resolver, self.entry) if with_exports else None
        exports = (
            lower_exports(Lowering(self, self.entry), self.interface) if self.interface else ()
        )
        self._drain()
        for name, error in self.unresolved.items():
            if not self.host.has_plugins or not self._is_claimed(name):
                raise error
        users = [ir.Module(m.name, body) for m, body in self._included.items() if not m.is_library]
        users[0] = ir.Module(self.entry.name, (*self._objects, *users[0].body))
        return ir.Program(
            (*users, *self._library()),
            exports,
            uses_slots=self.mentions("slots"),
            recurses_deeply=self.mentions("setrecursionlimit"),
            suspends=self.suspends,
        )

    def claim(self, full_name: str) -> None:
        """Note that a name without source is in use, so that its import is not the error."""
        while full_name:
            self._claimed.add(full_name)
            full_name = full_name.rpartition(".")[0]

    def _is_claimed(self, name: str) -> bool:
        return name in self._claimed or name.partition(".")[0] in self.host.modules

    def include(self, module: SourceModule) -> None:
        if module in self._included:
            return
        self._included[module] = ()
        if not module.is_library:
            self._pending.append((module, None))
            return
        for statement in module.tree.body:
            if bound_names(statement) or isinstance(statement, ast.ImportFrom):
                continue
            if subject := self._subject(module, statement):
                self._companions.setdefault(subject, []).append(statement)
            else:
                self._pending.append((module, statement))

    def _subject(self, module: SourceModule, statement: ast.stmt) -> Binding | None:
        """The definition that a statement like `Sized.register(list)` completes."""
        if isinstance(statement, ast.Expr | ast.Assign):
            names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
            for name in sorted(names, key=lambda node: (node.lineno, node.col_offset)):
                binding = module.scope.bindings.get(name.id)
                if binding and self.resolver.follow(binding) is binding:
                    return binding
        return None

    def demand(self, binding: Binding) -> None:
        """Note that a global is used, so that its definition must be in the output."""
        module = binding.scope.module
        self.include(module)
        if module.is_library and binding not in self._demanded:
            self._demanded.add(binding)
            needed = [site for site in binding.sites if site in module.tree.body]
            for statement in [*needed, *self._companions.get(binding, ())]:
                assert isinstance(statement, ast.stmt)
                self._pending.append((module, statement))

    def _drain(self) -> None:
        while self._pending:
            module, statement = self._pending.pop(0)
            cx = Lowering(self, module)
            if statement is None:
                whole = ir.Module(module.name, self._module_body(cx), span=module.source.span(0, 1))
                self._included[module] = tuple(self.host.transform(whole).body)
            elif statement not in module.lowered:
                module.lowered[statement] = cx.statement(statement)
                self.methods.note(statement)
            for module, statement in () if self._pending else self.methods.outdated():
                del module.lowered[statement]
                self._pending.append((module, statement))

    def _module_body(self, cx: Lowering) -> ir.Body:
        body = cx.module.tree.body
        if any([isinstance(n, ast.AnnAssign) for n in body]) and self.mentions("__annotations__"):
            cx.scope.declare("__annotations__", cx.module.tree)
            return ir.Assign(cx.store("__annotations__"), ir.Dict(())), *cx.block(body)
        return cx.block(body)

    def _library(self) -> list[ir.Module]:
        """The library's modules, each after those that it uses."""
        ordered: list[ir.Module] = []
        seen: set[SourceModule] = set()

        def starts_with(module: SourceModule, other: SourceModule) -> bool:
            reached = [module]
            for each in reached:
                reached += [m for m, at_once in each.uses.items() if at_once and m not in reached]
            return other in reached

        def visit(module: SourceModule) -> None:
            if module in seen or not module.is_library:
                return
            seen.add(module)
            for other, at_once in module.uses.items():
                if at_once or not starts_with(other, module):
                    visit(other)
            parts = [module.lowered.get(statement, ()) for statement in module.tree.body]
            if body := tuple([statement for part in parts for statement in part]):
                ordered.append(ir.Module(module.name, body, is_library=True))

        for module in self._included:
            visit(module)
        return ordered

    def member(self, module: str, name: str) -> ir.Expr | None:
        """A builtin, or a global of the library's, for a plugin."""
        found = self.resolver.finder.find(module, from_library=True)
        static = self.resolver.member(found, name) if found else None
        if isinstance(static, Binding):
            return Lowering(self, self.entry).use(static)
        value = runtime_index().builtin(name) if module == "builtins" else None
        return ir.Runtime(value) if value else None

    def note_exponent(self, cx: Lowering, node: ast.expr) -> None:
        """V8's fractional powers are often a bit off, but ours add to the output's size."""
        if not (isinstance(node, ast.Constant) and (node.value == 0.5 or type(node.value) is int)):
            self.library_value(cx, "math", "_exact_powers", node)

    def library_value(self, cx: Lowering, module: str, name: str, node: Located) -> ir.Expr:
        found = self.resolver.finder.find(module, from_library=True)
        member = found and self.resolver.member(found, name)
        return static_value(cx, member or External(f"{module}.{name}"), node)

    def module_object(self, module: SourceModule) -> ir.Expr:
        """A module as a value, with a getter and a setter for each of its names."""
        if module.object is None:
            module.object = ir.Variable("module", module.name, shared=True)
            cx, fields = Lowering(self, module), []
            for name in ("__name__", "__doc__", "__file__", "__package__"):
                fields.append((name, _accessors(module_attribute(module, name))))
            for name, binding in list(module.scope.bindings.items()):
                static = self.resolver.follow(binding)
                if module.is_library and name not in module.public_names():
                    continue
                if isinstance(static, Binding):
                    if static.scope.module.is_library and not module.is_library:
                        continue
                    static.variable.shared = True
                    is_fixed = isinstance(static.only_site, Definition)
                    fields.append((name, _accessors(cx.use(static), writable=not is_fixed)))
                elif isinstance(static, SourceModule) and not static.is_library:
                    fields.append((name, _accessors(self.module_object(static))))
            made = runtime("$moduleObject", ir.JsObject(tuple(fields)))
            self._objects.append(ir.Assign(ir.Name(module.object), made))
        return ir.Name(module.object)

    def quiet_run(self, scope: Scope, body: Sequence[ast.stmt], start: int) -> tuple[int, int]:
        """Where the statements that call none of the user's code end, and what they bind.

        A function that is defined among them cannot run before all of those names are bound.
        """
        end, mask = start, 0
        if isinstance(body[start], Definition):
            while end < len(body) and self._is_quiet(scope, body[end]):
                for name in bound_names(body[end]):
                    if binding := scope.bindings.get(scope.mangle(name)):
                        mask |= 1 << binding.bit
                end += 1
        return max(end, start + 1), mask

    def _is_quiet(self, scope: Scope, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.ClassDef):
            if self._watches_subclasses:
                return False
            parts = [each for each in statement.body if not isinstance(each, ast.Expr | ast.Pass)]
            return all([self._is_quiet(scope, each) for each in parts]) and all(
                [self._is_harmless(scope, each) for each in statement.decorator_list]
            )
        is_binding = isinstance(statement, Definition | ast.Assign | ast.AnnAssign)
        if isinstance(statement, ast.AnnAssign) and statement.value is None:
            return isinstance(statement.target, ast.Name) and not scope.lookup(statement.target.id)
        return is_binding and self._is_harmless(scope, statement)

    def _is_harmless(self, scope: Scope, root: ast.AST) -> bool:
        for node in evaluated_nodes(root):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                static = self.resolver.resolve(scope, node)
                module = static.scope.module if isinstance(static, Binding) else static
                if isinstance(module, SourceModule) and not module.is_library:
                    site = static.only_site if isinstance(static, Binding) else None
                    if not isinstance(getattr(site, "value", None), ast.Constant):
                        return False
        return True


def _accessors(value: ir.Expr | None, writable: bool = False) -> ir.Expr:
    assert value is not None
    functions = [ir.Function("", (), (ir.Return(value),))]
    if writable:
        new = temporary("value")
        functions.append(ir.Function("", (ir.Parameter(new.variable),), (ir.Assign(value, new),)))
    return ir.Collection("list", tuple(functions))
