"""The warnings of one unit, and the attributes that switch them off or make them errors."""

from __future__ import annotations

import re
from collections.abc import Iterable

from caml_llvm.syntax import ast
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Span

# The name, number and letter by which `[@warning]` knows each one.
_KNOWN = {
    "ignored-partial-application": (5, "f"),
    "partial-match": (8, "p"),
    "non-unit-statement": (10, "s"),
    "redundant-case": (11, "u"),
    "redundant-subpat": (12, "u"),
}
_OPTION = re.compile(r"([-+@]?)(?:(\d+)(?:\.\.(\d+))?|([A-Za-z]))")

Settings = tuple[frozenset[str], frozenset[str]]


class Warnings:
    """`settings` holds the names that are switched off, and those that are errors."""

    def __init__(self, *, silent: bool) -> None:
        self.found: list[Diagnostic] = []
        self.settings: Settings = (frozenset(_KNOWN if silent else ()), frozenset())

    def add(self, name: str, message: str, span: Span, help: str | None = None) -> None:
        if name in self.settings[0]:
            return
        if name in self.settings[1]:
            note = "an attribute makes this warning an error"
            raise DiagnosticError(Diagnostic.error(name, message, span, note=note, help=help))
        self.found.append(Diagnostic.warning(name, message, span, help=help))

    def apply(self, attributes: Iterable[ast.Attribute]) -> Settings:
        """Obey the attributes, and give the settings to go back to."""
        before = self.settings
        for attribute in attributes:
            name = attribute.name.removeprefix("ocaml.")
            if name not in ("warning", "warnerror"):
                continue
            match attribute.payload:
                case (ast.Eval(ast.Constant(_, bytes(text))),):
                    for sign, names in _options(text.decode("latin-1")):
                        self._switch(sign, names, only_errors=name == "warnerror")
        return before

    def _switch(self, sign: str, names: set[str], *, only_errors: bool) -> None:
        off, fatal = self.settings
        if sign == "@" or not only_errors:
            off = off | names if sign == "-" else off - names
        if sign == "@" or only_errors:
            fatal = fatal - names if sign == "-" else fatal | names
        self.settings = off, fatal


def _options(text: str) -> list[tuple[str, set[str]]]:
    if re.fullmatch(r"[-+@]?[a-z]{2,}(-[a-z]{2,})+", text):
        return [(text[0] if text[0] in "-@" else "+", {text.lstrip("-+@")} & _KNOWN.keys())]
    options = []
    for sign, low, high, letter in _OPTION.findall(text):
        numbers = range(int(low), int(high or low) + 1) if low else ()
        names = {
            name
            for name, (number, group) in _KNOWN.items()
            if number in numbers or letter.lower() in ("a", group)
        }
        options.append((sign or ("-" if letter.islower() else "+"), names))
    return options


def has_attribute(node: ast.Attributed, name: str) -> bool:
    return any([each.name.removeprefix("ocaml.") == name for each in node.attributes])
