"""What a function's names mean at this moment, and which of them are operations."""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from enum import Enum, auto
from types import FunctionType, ModuleType
from typing import Any

from spec_edsl.python.calls import CallSite, Name, Scope, Use
from spec_edsl.runtime import spec_info
from spec_edsl.vocabulary import Declared, Vocabulary

_MISSING = object()
_USEFUL_AS_STATEMENTS = ("print", "breakpoint")


class Kind(Enum):
    UNDEFINED = auto()
    BUILTIN = auto()
    SPEC = auto()
    ORDINARY = auto()


Meaning = Kind | Declared


def lookup(function: FunctionType, name: Name) -> object:
    """The value of a name, if finding it runs no code: attributes are followed only in modules."""
    value = _MISSING
    if name.scope is Scope.GLOBAL:
        value = function.__globals__.get(name.root, _MISSING)
    elif name.scope is Scope.CLOSURE and function.__closure__:
        try:
            value = function.__closure__[
                function.__code__.co_freevars.index(name.root)
            ].cell_contents
        except ValueError:  # The variable has no value yet.
            return _MISSING
    for attribute in name.attributes:
        value = vars(value).get(attribute, _MISSING) if type(value) is ModuleType else _MISSING
    return value


def _member(method: FunctionType, name: str) -> object:
    """An attribute of the class that defines `method`, if that class is a global."""
    owner: Any = method.__globals__.get(method.__qualname__.rpartition(".")[0])
    classes = owner.__mro__ if issubclass(type(owner), type) else ()
    return next((vars(cls)[name] for cls in classes if name in vars(cls)), _MISSING)


def meaning(function: FunctionType, name: Name) -> Meaning:
    value = lookup(function, name)
    if value is _MISSING and name.is_plain_global:
        return Kind.BUILTIN if name.root in vars(builtins) else Kind.UNDEFINED
    if type(value) is Declared:
        return value
    return Kind.SPEC if type(value) is FunctionType and spec_info(value) else Kind.ORDINARY


class Names:
    """Answers the compiler's questions, and records what the compiled code relies on."""

    def __init__(self, function: FunctionType, vocabulary: Vocabulary | None) -> None:
        self.function = function
        self.vocabulary = {declared.stub.__name__: declared for declared in vocabulary or ()}
        self.assigned: set[str] = set()
        """Globals that the function sets itself."""
        self.inner_specs: set[str] = set()
        """Its variables that hold a spec which it defines."""
        self.answers: dict[Name, Meaning] = {}
        self.decisive: set[Name] = set()
        """The names whose meaning shapes the code, and is therefore checked at each call."""

    def meaning(self, name: Name) -> Meaning:
        if name.scope is Scope.LOCAL or (name.scope is Scope.GLOBAL and name.root in self.assigned):
            return Kind.ORDINARY
        if name not in self.answers:
            self.answers[name] = meaning(self.function, name)
        return self.answers[name]

    def declaration(self, name: Name) -> Declared | None:
        found = self.meaning(name)
        return found if isinstance(found, Declared) else self.vocabulary.get(name.root)

    def is_spec(self, name: Name) -> bool:
        """Whether a name, in the function or in code inside it, is known to hold a spec."""
        code = self.function.__code__
        if name.scope is Scope.GLOBAL or name.root in code.co_freevars:
            return self.meaning(name) is Kind.SPEC
        if len(name.attributes) == 1 and code.co_argcount and name.root == code.co_varnames[0]:
            method = _member(self.function, name.attributes[0])
            return type(method) is FunctionType and spec_info(method) is not None
        return not name.attributes and name.root in self.inner_specs

    def plain_spec(self, name: Name) -> FunctionType | None:
        """The spec that a global is now, unless another decorator wraps it."""
        value = lookup(self.function, name) if name.scope is Scope.GLOBAL else None
        if type(value) is FunctionType and (info := spec_info(value)) and info.function:
            return value if vars(value).get("__wrapped__") is info.function else None
        return None

    def is_operation(self, site: CallSite) -> bool:
        """Whether the call is meant as an operation, even if it is a wrong use of one."""
        if site.callee is None:
            return False
        found = self.meaning(site.callee)
        if found is not Kind.BUILTIN:
            return found is Kind.UNDEFINED or isinstance(found, Declared)
        name = site.callee.root
        if site.use is Use.VALUE or (name == "open" and site.use is Use.WITH_AS):
            return False
        return name in self.vocabulary or not (site.positional or name in _USEFUL_AS_STATEMENTS)

    def callables(self) -> Iterator[str]:
        """The names that an operation could be a misspelling of.

        Values are judged by their `type` alone: `isinstance` would wake a lazy proxy.
        """
        function = self.function
        names = [Name(Scope.GLOBAL, name) for name in list(function.__globals__)]
        names += [Name(Scope.CLOSURE, name) for name in function.__code__.co_freevars]
        for name in names:
            value = lookup(function, name)
            # `stage` is no misspelling of a class `Stage`, nor of the spec `stages` around it.
            if issubclass(type(value), type) or name.root == function.__name__:
                continue
            # An alias exists precisely because a name near it means something else.
            is_alias = type(value) is Declared and value.name != name.root
            if callable(value) and not is_alias:
                yield name.root
