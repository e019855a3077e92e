"""JavaScript names for variables: the user's own, wherever that is safe.

Every name that we invent has a `$` in it, which no Python name has.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from transpile_hooks import ir

KEYWORDS = """
    arguments case catch const debugger default delete do enum eval export extends false function
    implements instanceof interface let new null package private protected public static super
    switch this throw true typeof undefined var void Array Infinity Math NaN Number
"""
# What the runtime and the loaders of modules use, which only a global of the user's could hide.
_GLOBALS = """
    AbortController ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean Buffer DataView
    Date Error Float32Array Float64Array Function Int8Array Int16Array Int32Array Intl JSON Map
    Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String
    Symbol SyntaxError TextDecoder TextEncoder TypeError URL Uint8Array Uint16Array Uint32Array
    WeakMap WeakRef WeakSet clearTimeout console crypto decodeURIComponent document exports
    globalThis isFinite isNaN module parseFloat parseInt performance process queueMicrotask require
    setImmediate setTimeout window __dirname __filename
"""


class Names:
    def __init__(self, entry: str, reserved: Iterable[str], entry_globals: Iterable[str]) -> None:
        self.known: dict[ir.Variable, str] = {}
        self.shared: list[str] = []
        """The globals that are declared at the top of the file."""
        self._entry = entry
        self._reserved = {*KEYWORDS.split(), *reserved}
        self._host_globals = set(_GLOBALS.split())
        self._entry_globals = set(entry_globals)
        self._visible: dict[str, int] = {}
        self._taken: set[str] = set()
        self._modules: dict[str, str] = {}
        self._count = 0

    def fresh(self, hint: str) -> str:
        self._count += 1
        return f"${hint}_{self._count}" if hint[-1].isdigit() else f"${hint}{self._count}"

    def module(self, name: str) -> str:
        """The function that holds a module's body."""
        taken = f"{identifier(name)}$$"
        while self._modules.setdefault(taken, name) != name:
            taken += "$"
        return taken

    def introduce(self, variable: ir.Variable) -> str:
        name = variable.name
        if name[0] == "$":
            name = self.fresh(re.sub(r"\W", "_", name[1:]) or "t")
        elif variable.module:
            if variable.module != self._entry:
                name = f"{identifier(variable.module)}${name}"
            elif name in self._reserved or name in self._host_globals:
                name += "$0"
            while name in self._taken:
                name += "$0"
            self._taken.add(name)
            self.shared += [name] * variable.shared
        elif name in self._reserved:
            name += self.fresh("_")
        elif variable.may_hide and (self._visible.get(name) or name in self._entry_globals):
            self._count += 1
            name += f"${self._count}"
        self.known[variable] = name
        return name

    @contextmanager
    def scope(self, variables: Iterable[ir.Variable]) -> Iterator[list[str]]:
        """Name the variables of a function or a block."""
        names = []
        for variable in variables:
            names.append(self.introduce(variable))
            self._visible[names[-1]] = self._visible.get(names[-1], 0) + 1
        yield names
        for name in names:
            self._visible[name] -= 1

    @contextmanager
    def recounting(self) -> Iterator[None]:
        """Numbers that a function used up are free again after it."""
        before = self._count
        yield
        self._count = before


def identifier(text: str) -> str:
    return re.sub(r"\W|^(?=\d)", "_", text, flags=re.ASCII)
