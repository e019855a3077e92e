"""Libraries: named values for scripts, which combine and can be taken apart."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, overload

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, did_you_mean
from lua_embed import types
from lua_embed.errors import NameClash
from lua_embed.types.derive import own_doc
from lua_embed.types.userdata import userdata_of

F = TypeVar("F", bound=Callable[..., Any])


class Standard(NamedTuple):
    """A member of Lua's own library, by its path there."""

    path: str


@dataclass(frozen=True, eq=False)
class LuaCode:
    """A chunk that returns a table of library members. It runs once in each interpreter.

    It has globals of its own, from `sees`, and errors in it are placed at its caller.
    """

    source: str
    sees: Library

    def __getitem__(self, key: str) -> Written:
        """A field of the chunk's result, as a value to add to a library."""
        return Written(self, key)


class Written(NamedTuple):
    """The field `key` of what a chunk returns."""

    code: LuaCode
    key: str


@dataclass(frozen=True, eq=False)
class Member:
    """`annotation` gives the type when it is first needed, so it may name later classes."""

    value: Any
    annotation: Callable[[], types.Type[Any]] = lambda: types.ANY
    doc: str = ""


class Library(Mapping[str, Member]):
    """Members by dotted name, such as `geo.area`. With a `module`, new members go into that."""

    def __init__(self, module: str = "", members: Mapping[str, Any] = {}, *, doc: str = "") -> None:
        self.module = module
        self.docs = {module: doc} if module and doc else {}
        """What each module is for."""
        self._members: dict[str, Member] = {}
        self._modules: set[str] = set()
        for name, value in members.items():
            self.add(name, value)

    def __getitem__(self, name: str) -> Member:
        return self._members[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    @staticmethod
    def load(reference: str) -> Library:
        """The library at `module:name`, where the module may be in the current folder.

        The name may also be that of an interpreter, or of a function that gives a library.
        """
        module, _, name = reference.partition(":")
        if os.getcwd() not in sys.path:
            sys.path.insert(0, os.getcwd())
        try:
            found = getattr(import_module(module), name or "library")
            found = found() if callable(found) else found
        except DiagnosticError:
            raise
        except Exception as error:
            message = f"cannot load `{reference}`: {type(error).__name__}: {error}"
            raise DiagnosticError(Diagnostic.error("no-library", message)) from error
        found = getattr(found, "library", found)
        if not isinstance(found, Library):
            raise DiagnosticError(Diagnostic.error("no-library", f"`{reference}` is not a Library"))
        return found

    def add(self, name: str, value: Any, type: Any = None, *, doc: str | None = None) -> None:
        """Add a function or a constant. Its type is derived unless one is given."""
        is_function = callable(value) and not userdata_of(value.__class__)

        def annotation() -> types.Type[Any]:
            if type is not None:
                return types.of(type)
            if isinstance(value, Standard | Written):
                return types.ANY
            return types.signature_of(value) if is_function else types.derive.of_value(value)

        if doc is None:
            doc = own_doc(value) if is_function else ""
        self._put(f"{self.module}.{name}" if self.module else name, Member(value, annotation, doc))

    @overload
    def function(self, function: F, /) -> F: ...
    @overload
    def function(self, *names: str) -> Callable[[F], F]: ...
    def function(self, *names: Any) -> Any:
        """A decorator that adds a function, under its own name or under those given."""

        def decorate(function: F) -> F:
            for name in names or [function.__name__]:
                self.add(name, function)
            return function

        if len(names) == 1 and callable(names[0]):
            function, names = names[0], ()
            return decorate(function)
        return decorate

    def written_in(self, code: LuaCode, name: str | None = None) -> Callable[[F], F]:
        """A decorator: the function only gives a signature and a doc to a member of `code`."""

        def decorate(declaration: F) -> F:
            key = name or declaration.__name__
            signature = types.signature_of(declaration)
            self.add(key, code[key], signature, doc=own_doc(declaration))
            return declaration

        return decorate

    def _put(self, name: str, member: Member) -> None:
        parts = name.split(".")
        if not all(parts):
            raise ValueError(f"`{name}` is not a valid name")
        if self._members.get(name, member) is not member:
            raise NameClash(f"`{name}` is defined twice; use `replace` or `without` to choose one")
        modules = [".".join(parts[:end]) for end in range(1, len(parts))]
        for both in {name} & self._modules | set(modules) & self._members.keys():
            raise NameClash(f"`{both}` is both a module and a value")
        self._members[name] = member
        self._modules.update(modules)

    def _select(self, keep: Callable[[str], bool], *others: Library) -> Library:
        made = Library()
        for library in self, *others:
            made.docs |= library.docs
            for name, member in library.items():
                if library is not self or keep(name):
                    made._put(name, member)
        return made

    def _matcher(self, names: tuple[str, ...]) -> Callable[[str], bool]:
        known = self._members.keys() | self._modules
        for name in set(names) - known:
            raise KeyError(
                f"the library has no `{name}`; {did_you_mean(name, known) or ''}".strip("; ")
            )
        return lambda name: any([name == n or name.startswith(n + ".") for n in names])

    def __add__(self, other: Library) -> Library:
        """Both libraries. Modules merge; two members of one name raise `NameClash`."""
        return self._select(lambda name: True, other)

    def without(self, *names: str) -> Library:
        """A copy that lacks these members and modules."""
        matches = self._matcher(names)
        return self._select(lambda name: not matches(name))

    def only(self, *names: str) -> Library:
        """A copy with just these members and modules."""
        return self._select(self._matcher(names))

    def replace(self, other: Library) -> Library:
        """Both libraries, with `other` winning where they have the same name."""
        return self._select(lambda name: name not in other, other)
