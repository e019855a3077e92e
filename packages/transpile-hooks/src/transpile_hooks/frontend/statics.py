"""What a dotted name stands for, where that is known at compile time.

`import math as m` followed by `m.sqrt` resolves to the variable `sqrt` of the module `math`,
so the output needs no module object, and no other part of `math`.
"""

from __future__ import annotations

import ast
import builtins
from typing import NamedTuple

from transpile_hooks.frontend.modules import INTRINSIC_MODULES, Finder, SourceModule
from transpile_hooks.frontend.scopes import Binding, Definition, Scope, statements


class External(NamedTuple):
    """A name with no source: a builtin, or something that only a plugin can supply."""

    full_name: str


Static = Binding | SourceModule | External


def full_name(static: Static) -> str:
    return (static.name if isinstance(static, SourceModule) else static.full_name).lstrip("$")


class Resolver:
    def __init__(self, finder: Finder) -> None:
        self.finder = finder
        self._followed: dict[Binding, Static] = {}
        self._stored: set[str] | None = None

    def resolve(self, scope: Scope, node: ast.expr) -> Static | None:
        if isinstance(node, ast.Name):
            binding = scope.lookup(node.id)
            return self.follow(binding) if binding else External(f"builtins.{node.id}")
        if isinstance(node, ast.Attribute):
            owner = self.resolve(scope, node.value)
            if isinstance(owner, SourceModule):
                return self.member(owner, node.attr)
            if isinstance(owner, External):
                is_value = owner.full_name.startswith(("builtins.", "js."))
                return None if is_value else External(f"{owner.full_name}.{node.attr}")
        return None

    def name_of(self, scope: Scope, node: ast.expr) -> str:
        static = self.resolve(scope, node)
        return full_name(static) if static else ""

    def member(self, module: SourceModule, name: str) -> Static | None:
        if binding := module.scope.bindings.get(name):
            return self.follow(binding)
        if submodule := self.finder.find(f"{module.name}.{name}"):
            return submodule
        if module.is_library and name[:2] != "__":
            return External(f"{module.name}.{name}")
        return None

    def follow(self, binding: Binding) -> Static:
        """See through a name that only imports bind, if its value can never change."""
        if binding not in self._followed:
            self._followed[binding] = binding
            if binding.scope.kind != "class" and not binding.deleted:
                targets = {self.imported(binding, site) for site in binding.sites}
                if len(targets) == 1 and (target := targets.pop()) and self._is_fixed(target):
                    is_missing = isinstance(target, External) and _may_stay_unbound(binding, target)
                    self._followed[binding] = binding if is_missing else target
        return self._followed[binding]

    def imported(self, binding: Binding, site: ast.AST) -> Static | None:
        """What the statement `site` binds to the name, if it is an import."""
        module, name = binding.scope.module, binding.variable.name
        if isinstance(site, ast.Import):
            aliased = [alias.name for alias in site.names if alias.asname == name]
            return self.module(module, aliased[-1] if aliased else name)
        if isinstance(site, ast.ImportFrom):
            name = next((alias.name for alias in site.names if alias.asname == name), name)
            source = self.module(module, module.absolute(site))
            if isinstance(source, External):
                return External(f"{source.full_name}.{name}")
            if source is module:
                return self.finder.find(f"{module.name}.{name}")
            return self.member(source, name)
        return None

    def module(self, importer: SourceModule, name: str) -> SourceModule | External:
        return self.finder.find(name, from_library=importer.is_library) or External(name)

    def _is_fixed(self, target: Static) -> bool:
        if not isinstance(target, Binding):
            return True
        if target.variable.name in self._stored_attributes():
            return False
        site = target.only_site
        return isinstance(site, Definition) or (bool(site) and target.scope.module.is_library)

    def _stored_attributes(self) -> set[str]:
        """Every `name` of a `module.name = ...` in the user's modules."""
        if self._stored is None:
            self._stored = set()
            for module in list(self.finder.modules.values()):
                if module and not module.is_library:
                    self._stored |= _stores_on_imports(module)
        return self._stored


def _may_stay_unbound(binding: Binding, target: External) -> bool:
    """Whether the module is written to do without this import, which then binds nothing."""
    module = binding.scope.module
    if target.full_name.partition(".")[0] in INTRINSIC_MODULES:
        return False
    # An old package may replace a builtin on Python 2 alone.
    is_builtin = module.is_installed and hasattr(builtins, binding.variable.name)
    return is_builtin or module.optional_statements.issuperset(binding.sites)


def _stores_on_imports(module: SourceModule) -> set[str]:
    stored = set()
    for statement in statements(module.tree.body, nested=True):
        for target in getattr(statement, "targets", None) or [getattr(statement, "target", None)]:
            if isinstance(target, ast.Attribute) and getattr(target.value, "id", "") != "self":
                stored.add(target.attr)
    return stored
