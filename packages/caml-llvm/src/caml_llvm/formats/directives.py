"""Split a format string into text and conversions, accepting what ocamlopt accepts.

`@` is plain text here: no directive of `Format` takes an argument of its own.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Span

ABSENT = -1
STARRED = -2

FLAG_BITS = {"-": 1, "0": 2, "+": 4, " ": 8, "#": 16}
"""As `CamlinternalConvert` numbers them."""

MAX_NESTING = 10
"""The type of a format doubles in size with each level of `%( %)`."""

_KINDS = {
    letter: kind
    for kind, letters in {
        "int": "diuxXo",
        "counter": "lLnN",
        "float": "feEgGFhH",
        "string": "sS",
        "set": "[",
        "char": "cC",
        "bool": "bB",
        "printer": "a",
        "action": "t",
        "reader": "r",
        "format": "{",
        "substitution": "(",
        "flush": "!",
        "escape": "%@",
        "nothing": ",",
        "end": "})",
    }.items()
    for letter in letters
}
_SIZED_KINDS = {"l": "int32", "L": "int64", "n": "nativeint"}
_NUMBERS = {"int", "float", *_SIZED_KINDS.values()}
_CLOSERS = {"{": "}", "(": ")"}
_LONGEST_STRING = 2**57 - 9

_CONVERSION = re.compile(
    r"%(?P<skipped>_?)(?P<flags>[-0+ #]*)(?P<width>[0-9]+|\*)?"
    r"(?:\.(?P<precision>[0-9]+|\*))?(?P<size>[lLn](?=[diuxXo]))?(?P<letter>.?)",
    re.DOTALL,
)
_SET = re.compile(r"\^?+]?+(?:%[%@]|(?<!-)%(?=[]-])|[^]%])*+]")


class Conversion(NamedTuple):
    kind: str
    letter: str
    flags: int
    width: int
    """Like the precision, a number, `ABSENT` or `STARRED`."""
    precision: int
    skipped: bool
    inner: tuple[Directive, ...]
    """What stands within `%{ %}` or `%( %)`."""


Directive = bytes | Conversion


def parse_format(text: bytes, span: Span) -> tuple[Directive, ...]:
    return _Parser(text.decode("latin-1"), span).until("", 0)


def _misfit(found: re.Match[str], kind: str) -> str | None:
    """The first part of a conversion that can't go with the others."""
    flags, width, precision = found["flags"], found["width"], found["precision"]
    letter, skipped = found["letter"], bool(found["skipped"])
    number = kind in _NUMBERS
    padded = number or kind in ("string", "bool")
    bracketed = kind in ("set", "format", "substitution")
    aligned = padded and not skipped and width is not None
    signed = number and letter not in "uxXo"
    if width is None:
        zero_fits = padded or bracketed or letter == "c"
    else:
        zero_fits = number and not skipped and (kind == "float" or precision is None)
    flag_fits = {
        "-": aligned and "0" not in flags,
        "0": zero_fits,
        "+": signed and not skipped and " " not in flags,
        " ": signed,
        "#": kind == "float" or (number and "+" not in flags and " " not in flags),
    }
    for flag in flags:
        if flags.count(flag) > 1:
            return f"the flag `{flag}` twice"
        if not flag_fits[flag]:
            return f"the flag `{flag}`"
    if skipped and kind in ("printer", "action", "flush", "escape", "nothing"):
        return "`_`"
    if width is not None and not (padded or bracketed):
        return "a width"
    if precision is not None and not (kind == "float" or (number and not skipped)):
        return "a precision"
    if "*" in (width, precision) and (skipped or bracketed):
        return "`*`"
    return None


class _Parser:
    def __init__(self, text: str, span: Span) -> None:
        self.text = text
        self.span = span
        self.at = 0

    def until(self, closer: str, depth: int) -> tuple[Directive, ...]:
        """Read up to and past `%` and `closer`, or to the end if there is no closer."""
        if depth > MAX_NESTING:
            raise self._error(f"it nests more than {MAX_NESTING} deep")
        directives: list[Directive] = []
        while True:
            found = _CONVERSION.search(self.text, self.at)
            literal = self.text[self.at : found.start() if found else None]
            if literal:
                directives.append(literal.encode("latin-1"))
            if found is None:
                if closer:
                    raise self._error(f"`%{closer}` is missing")
                return tuple(directives)
            self.at = found.end()
            if closer and found[0] == "%" + closer:
                return tuple(directives)
            directives.append(self._conversion(found, depth))

    def _conversion(self, found: re.Match[str], depth: int) -> Conversion:
        letter, skipped = found["letter"], bool(found["skipped"])
        if not letter:
            raise self._error(f"it ends within `{found[0]}`", "write `%%` for a percent sign")
        kind = _SIZED_KINDS[found["size"]] if found["size"] else _KINDS.get(letter)
        if kind is None or kind == "end":
            shown = found[0].encode("unicode_escape").decode()
            raise self._error(f"`{shown}` is not a conversion", "write `%%` for a percent sign")
        misfit = _misfit(found, kind)
        if misfit:
            raise self._error(f"`{found[0]}` can't have {misfit}")
        width, precision = self._number(found["width"]), self._number(found["precision"])
        inner: tuple[Directive, ...] = ()
        if letter in _CLOSERS:
            inner = self.until(_CLOSERS[letter], depth + 1)
        elif kind == "set":
            members = _SET.match(self.text, self.at)
            if members is None:
                raise self._error("`%[` has no `]`, or holds a lone `%`")
            self.at = members.end()
        flags = sum([FLAG_BITS[flag] for flag in found["flags"]])
        return Conversion(kind, letter, flags, width, precision, skipped, inner)

    def _number(self, written: str | None) -> int:
        if written is None:
            return ABSENT
        if written == "*":
            return STARRED
        digits = written.lstrip("0") or "0"
        if len(digits) > len(str(_LONGEST_STRING)) or int(digits) > _LONGEST_STRING:
            raise self._error("a width or precision is longer than any string")
        return int(digits)

    def _error(self, problem: str, help: str | None = None) -> DiagnosticError:
        message = f"this format string is invalid: {problem}"
        return DiagnosticError(Diagnostic.error("invalid-format", message, self.span, help=help))
