"""Finding modules: beside the program, in our library, or in the user's environment."""

from __future__ import annotations

import ast
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from compilerkit_core.source import Source
from transpile_hooks import ir
from transpile_hooks.frontend import conditional, parse
from transpile_hooks.frontend.scopes import Frame, Scope, statements

LIBRARY = Path(__file__).parent.parent / "library"

INTRINSIC_MODULES = ("builtins", "__future__", "transpile_hooks", "js")
"""Modules that exist only at compile time."""


class SourceModule:
    """A parsed module. A library module contributes only the definitions that are used."""

    def __init__(self, name: str, path: Path, source: Source) -> None:
        self.name = name
        self.path = path
        self.source = source
        self.is_library = path.is_relative_to(LIBRARY)
        self.is_package = path.name == "__init__.py" or path.is_dir()
        self.is_entry = False
        self.is_installed = False
        self.has_walrus = ":=" in source.text
        self.has_nonlocal = "nonlocal " in source.text
        self.tree = parse.parse(source, check=not self.is_library)
        self.scope = Scope("module", self, Frame())
        self.scope.declare_body(self.tree.body)
        self.lowered: dict[ast.stmt, ir.Body] = {}
        self.uses: dict[SourceModule, bool] = {}
        """The modules whose globals it reads, and whether it does so as it starts."""
        self.object: ir.Variable | None = None
        """Holds the module as a value, if the program needs one."""

    @property
    def runtime_name(self) -> str:
        return "__main__" if self.is_entry else self.name

    @cached_property
    def optional_statements(self) -> set[ast.AST]:
        return conditional.optional_statements(self.tree.body)

    @property
    def has_fallback(self) -> bool:
        """Whether it computes the attributes that it lacks."""
        return "__getattr__" in self.scope.bindings

    @property
    def postpones_annotations(self) -> bool:
        return any(
            isinstance(statement, ast.ImportFrom)
            and statement.module == "__future__"
            and "annotations" in [alias.name for alias in statement.names]
            for statement in self.tree.body[:4]
        )

    def absolute(self, statement: ast.ImportFrom) -> str:
        """The name of the module in `from ... import`; empty if it climbs out of the package."""
        if not statement.level:
            return statement.module or ""
        parts = self.name.split(".") + ["__init__"] * self.is_package
        # The library is a package to the type checker, and its modules are top-level ones to us.
        if statement.level >= len(parts) + self.is_library:
            return ""
        return ".".join([*parts[: -statement.level], statement.module or ""]).strip(".")

    def declared_exports(self) -> list[str] | None:
        """The names in `__all__`, if the module has one."""
        binding = self.scope.bindings.get("__all__")
        if binding is None:
            return None
        nodes = [node for site in binding.sites for node in ast.walk(site)]
        return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]

    def public_names(self) -> list[str]:
        declared = self.declared_exports()
        if declared is not None:
            return declared
        return [
            n for n, b in self.scope.bindings.items() if n[0] != "_" and self._shows(n, b.sites)
        ]

    def _shows(self, name: str, sites: Sequence[ast.AST]) -> bool:
        """What a library module imports for its own use is no part of it."""
        if (
            not self.is_library
            or not sites
            or not isinstance(sites[0], ast.Import | ast.ImportFrom)
        ):
            return True
        is_passed_on = any([a.name == "*" or a.name == a.asname == name for a in sites[0].names])
        return is_passed_on or (self.is_package and getattr(sites[0], "level", 0) == 1)


class Finder:
    """Loads each module once."""

    def __init__(self, roots: Sequence[Path], supplied: Mapping[str, str]) -> None:
        self.supplied = supplied
        self.roots = roots
        self.modules: dict[str, SourceModule | None] = {}

    def load(self, name: str, path: Path, source: Source | None = None) -> SourceModule:
        source = source or (Source(str(path), "") if path.is_dir() else parse.read(path))
        module = self.modules[name] = SourceModule(name, path, source)
        is_own = any([path.is_relative_to(root) for root in self.roots])
        module.is_installed = not module.is_library and (
            not is_own or "site-packages" in path.parts
        )
        if not module.is_library or "import *" in source.text:
            self._load_imports(module)
        return module

    def find(self, name: str, *, from_library: bool = False) -> SourceModule | None:
        if name not in self.modules and "." in name:
            # Loading the package may load this module too, and needs its names for `import *`.
            self.find(name.rpartition(".")[0])
        if name not in self.modules:
            self.modules[name] = None
            if name in self.supplied:
                place = LIBRARY / f"{name}.py"
                self.load(name, place, Source(str(place), self.supplied[name]))
            elif name and name not in INTRINSIC_MODULES and (path := self._locate(name)):
                self.load(name, path)
        module = self.modules[name]
        if from_library and module and not module.is_library:
            # A user's `types.py` must not stand in for the one that our library means.
            hidden = f"${name}"
            if hidden not in self.modules and (path := _file_in(LIBRARY, name)):
                self.load(hidden, path)
            return self.modules.get(hidden)
        return module

    def _locate(self, name: str) -> Path | None:
        parent, _, last = name.rpartition(".")
        if parent:
            package = self.find(parent)
            if package is None or not package.is_package:
                return None
            folders = [package.path if package.path.is_dir() else package.path.parent]
        elif name in sys.stdlib_module_names:
            folders = [*self.roots, LIBRARY]
        else:
            folders = [*self.roots, LIBRARY, *[Path(entry) for entry in sys.path[1:] if entry]]
        for folder in folders:
            if path := _file_in(folder, last):
                return path
        if name in sys.stdlib_module_names:
            return None
        return next((folder / last for folder in folders if (folder / last).is_dir()), None)

    def _load_imports(self, module: SourceModule) -> None:
        """Load the user's modules before any is lowered, and declare what `import *` binds."""
        for statement in statements(module.tree.body, nested=True):
            if isinstance(statement, ast.Import):
                self._load_users([alias.name for alias in statement.names])
            elif isinstance(statement, ast.ImportFrom):
                base = module.absolute(statement)
                self._load_users([base, *[f"{base}.{alias.name}" for alias in statement.names]])
                if statement.names[0].name == "*" and (other := self.find(base)):
                    for name in other.public_names():
                        module.scope.declare(name, statement)

    def _load_users(self, names: list[str]) -> None:
        for name in names:
            top = name.partition(".")[0]
            is_own = any([(root / top).is_dir() or _file_in(root, top) for root in self.roots])
            if is_own or top not in sys.stdlib_module_names:
                self.find(name)


def _file_in(folder: Path, name: str) -> Path | None:
    for path in folder / name / "__init__.py", folder / f"{name}.py":
        if path.is_file():
            return path
    return None
