"""Identifiers: which ones Python allows, and the spelling chosen for all the others."""

from __future__ import annotations

import builtins
import itertools
import keyword
import re
from collections.abc import Iterable
from unicodedata import normalize

from py_astgen import nodes as n
from py_astgen.errors import TreeError, brief
from py_astgen.schema import descendants, members

KEYWORDS = frozenset(keyword.kwlist)

_serial = itertools.count()


class Fresh(str):
    """An identifier that gets its spelling when the whole tree is known."""

    hint: str


class Imported(Fresh):
    """A fresh identifier that an import at the top of the output binds."""

    module: str
    member: str | None


def fresh(hint: str = "tmp") -> str:
    """An identifier that is printed like `hint`, but unlike every other name in its tree."""
    name = Fresh(f"{hint}\0{next(_serial)}")
    name.hint = hint
    return name


def imported(module: str, member: str | None = None) -> n.Name:
    """A reference to a module or to one of its members. Printing adds the import."""
    for part in [*module.split("."), *([] if member is None else [member])]:
        if reason := objection(part):
            raise TreeError("bad-identifier", f"cannot import it: {reason}")
    if module == "__future__":
        raise TreeError("bad-import", "a future feature is no value: write its `ImportFrom`")
    name = Imported(f"{module}\0:{member or ''}")
    name.hint, name.module, name.member = member or module, module, member
    return n.Name(name)


def objection(name: str) -> str | None:
    """Why Python would not read `name` as this very identifier, if it would not."""
    if not name.isidentifier():
        return f"{brief(name)} is not an identifier"
    if name in KEYWORDS:
        return f"{brief(name)} is a keyword"
    if not name.isascii() and (read := normalize("NFKC", name)) != name:
        return f"Python reads the identifier {name!a} as {read!a}"
    return None


class Speller:
    """Chooses, for one tree, spellings that collide with nothing in it or in `reserved`."""

    def __init__(self, root: object, reserved: Iterable[str] = ()) -> None:
        self.taken = {*reserved, *KEYWORDS}
        self.attributes: set[str] = set()
        self.suffixes: dict[str, int] = {}
        for parent in descendants(root):
            for _, field, value in members(parent):
                if (
                    field.kind == "Identifier"
                    and isinstance(value, str)
                    and not isinstance(value, Fresh)
                ):
                    home = self.attributes if field.name in ("attr", "module") else self.taken
                    home.update(value.split("."))

    def choose(self, name: str) -> str:
        stem = _stem(name.hint if isinstance(name, Fresh) else name)
        # An import binds only a variable, so it may share its spelling with an attribute.
        avoided = () if isinstance(name, Imported) else self.attributes
        choice = stem
        while choice in self.taken or choice in avoided or choice in vars(builtins):
            number = self.suffixes[stem] = self.suffixes.get(stem, 0) + 1
            choice = f"{stem.rstrip('_')}_{number}"
        self.taken.add(choice)
        return choice


def _stem(name: str) -> str:
    text = "".join([c if f"_{c}".isidentifier() else "_" for c in normalize("NFKC", name)])
    # A class would mangle a name with two leading underscores, and `_` is a wildcard.
    text = re.sub("^_+", "_", text)
    if text in ("", "_"):
        return "name_"
    if not text.isidentifier():
        text = f"_{text}"
    return f"{text}_" if text in KEYWORDS else normalize("NFKC", text)
