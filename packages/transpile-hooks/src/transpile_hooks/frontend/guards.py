"""Which classes may have a `__setattr__` behind their methods' `self.name = ...`.

The methods of all others store with a bare JavaScript assignment. Classes are related by the
names of their bases alone, which can only join too many.
"""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Sequence

from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.scopes import FunctionNode, Scope, statements

_HOOKS = ("__setattr__", "__getattribute__")
_METACLASSES = ("type", "ABCMeta", "EnumMeta", "EnumType")
_UNKNOWN = "?"
_FREEZING_CALL = re.compile(r"^[^@\n]*dataclass\(", re.MULTILINE)


class Guards:
    def __init__(self, modules: Sequence[SourceModule]) -> None:
        self._users = modules
        self._has_hooks = any([hook in m.source.text for m in modules for hook in _HOOKS])
        self._guarded: dict[SourceModule | None, set[str]] = {}

    def is_plain(self, scope: Scope) -> bool:
        library = scope.module if scope.module.is_library else None
        if library not in self._guarded:
            self._guarded[library] = _guarded([library] if library else self._users)
        guarded = self._guarded[library]
        # Any class of the library's may be the base of one of the user's.
        return (
            scope.class_name not in guarded
            and _UNKNOWN not in guarded
            and not (library and self._has_hooks)
        )


def _guarded(modules: Sequence[SourceModule]) -> set[str]:
    found = set(_METACLASSES)
    known = set(dir(builtins))
    classes = []
    for module in modules:
        for statement in statements(module.tree.body, nested=True):
            if isinstance(statement, ast.ClassDef):
                classes.append(statement)
                known.add(statement.name)
            elif isinstance(statement, ast.ImportFrom):
                known.update([alias.name for alias in statement.names if not alias.asname])
        is_loose = any([_adds_hook(module, hook) for hook in _HOOKS])
        if not module.is_library and (is_loose or _FREEZING_CALL.search(module.source.text)):
            return {_UNKNOWN}
    related: dict[str, set[str]] = {}
    for cls in classes:
        defines = any([isinstance(s, FunctionNode) and s.name in _HOOKS for s in cls.body])
        if defines or any([_may_freeze(each) for each in cls.decorator_list]):
            found.add(cls.name)
        for base in cls.bases:
            name = _base_name(base, known)
            related.setdefault(cls.name, set()).add(name)
            if name in _METACLASSES or not hasattr(builtins, name):
                related.setdefault(name, set()).add(cls.name)
    pending = list(found)
    while pending:
        reached = related.get(pending.pop(), set()) - found
        found |= reached
        pending += reached
    return found


def _adds_hook(module: SourceModule, hook: str) -> bool:
    """Whether the hook is mentioned other than where it is defined or called."""
    text = module.source.text
    return text.count(hook) != text.count(hook + "(")


def _may_freeze(decorator: ast.expr) -> bool:
    return any([each.arg in ("frozen", None) for each in getattr(decorator, "keywords", ())])


def _base_name(base: ast.expr, known: set[str]) -> str:
    match base:
        case ast.Subscript(generic):
            return _base_name(generic, known)
        case ast.Attribute(ast.Name(), name):
            return name
    return base.id if isinstance(base, ast.Name) and base.id in known else _UNKNOWN
