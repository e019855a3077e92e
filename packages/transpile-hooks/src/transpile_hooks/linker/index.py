"""An index of the runtime's declarations, read from its files by their layout.

A declaration starts at the margin, and its name starts with `$`. The name says what it is:

    $py$len            the builtin `len`, or for `$py$list` the constructor of `$list`
    $list$append       a method of the type `$list`
    $int$get$real      a property; in place of `get`: `set`, `field`, `class`, `static`, `unset`

The parameters of these are Python's: `args` is `*args` as an array, `kwargs` is `**kwargs` as
a dict, and `/* * */` starts the keyword-only ones. A comment after them, such as `/* float */`,
promises the kind of the result.
"""

from __future__ import annotations

import builtins
import re
from functools import cache, cached_property
from pathlib import Path

from transpile_hooks import ir
from transpile_hooks.signatures import Signature, Slot

RUNTIME = Path(__file__).parent.parent / "runtime"

# The types that these files make are needed to make any other.
_FIRST = ("fields.js", "classes.js", "functions.js", "exceptions.js")
_START = re.compile(r"^(function|class|const|let) (\$[\w$]+)", re.MULTILINE)
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)
_HEADER = re.compile(r"function [\w$]+\((.*?)\)(?: /\* (\w+) \*/)? \{", re.DOTALL)
_REFERENCE = re.compile(r"(?:(?<=\.\.\.)|(?<![\w$.]))\$[A-Za-z][\w$]*+(?!:)")
_ATTRIBUTE = re.compile(r'__\w+__|(?<=")\w+(?=")')
_METHOD_WORD = re.compile(r'(?<=[."])\w+(?=[("])')
_OWN_CONTEXT = re.compile(r"\b(?:this|arguments)\b|use strict")
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_TYPE = re.compile(r"const [\w$]+ = \$(?:builtinType|exceptionType|iteratorType|makeType)\(")


class Declaration:
    def __init__(self, keyword: str, name: str, text: str) -> None:
        self.keyword = keyword
        self.name = name
        self.text = text

    @cached_property
    def code(self) -> str:
        return _COMMENT.sub("", self.text).strip()

    @property
    def expression(self) -> str:
        """A function or a class without its name, and as an arrow if it can be one."""
        rest = self.code.partition(self.name)[2]
        header = _HEADER.match(self.code)
        if header is None or _OWN_CONTEXT.search(rest):
            return self.keyword + rest
        return f"({header[1]}) => {self.code[header.end() - 1 :]}"

    @property
    def references(self) -> list[str]:
        return references(self.code)

    @property
    def attributes(self) -> list[str]:
        """The names of the Python attributes that the code may use."""
        return attributes_in(self.code.partition("(")[2])

    @property
    def is_type(self) -> bool:
        return bool(_TYPE.match(self.text))

    @cached_property
    def returns(self) -> str:
        header = _HEADER.match(self.text)
        return (header and header[2]) or "any"

    @cached_property
    def signature(self) -> Signature | None:
        header = _HEADER.match(self.text)
        if header is None:
            return None
        slots = []
        kind: ir.ParameterKind = "positional"
        for parameter in filter(str.strip, _STRING.sub("", header[1]).split(",")):
            if "/* * */" in parameter:
                kind, parameter = "keyword-only", parameter.replace("/* * */", "")
            name, has_default, _ = parameter.partition("=")
            name = name.strip().rstrip("_")
            if name in ("args", "kwargs"):
                slots.append(Slot(name, "*" if name == "args" else "**", False))
                kind = "keyword-only"
            else:
                slots.append(Slot(name, kind, bool(has_default)))
        return tuple(slots)


def references(code: str) -> list[str]:
    return _REFERENCE.findall(code)


def attributes_in(code: str) -> list[str]:
    return _ATTRIBUTE.findall(code)


class RuntimeIndex:
    def __init__(self) -> None:
        self.declarations: dict[str, Declaration] = {}
        self.members: dict[str, dict[str, list[Declaration]]] = {}
        """For each attribute name, the declarations that define it on each type."""
        others = sorted([path for path in RUNTIME.rglob("*.js") if path.name not in _FIRST])
        for path in [*[RUNTIME / name for name in _FIRST], *others]:
            text = path.read_text(encoding="utf-8")
            starts = list(_START.finditer(text))
            for match, following in zip(starts, [*starts[1:], None], strict=False):
                chunk = text[match.start() : following.start() if following else None]
                assert match[2] not in self.declarations, f"{match[2]} is declared twice"
                self.declarations[match[2]] = Declaration(match[1], match[2], chunk)
        for name, declaration in self.declarations.items():
            _, owner, *rest = name.split("$")
            if rest and f"${owner}" in self.declarations:
                types = self.members.setdefault(rest[-1], {})
                types.setdefault(f"${owner}", []).append(declaration)

    @cached_property
    def method_words(self) -> set[str]:
        """The names by which the runtime may call a method of a class that is written in Python."""
        return {word for d in self.declarations.values() for word in _METHOD_WORD.findall(d.text)}

    def builtin(self, name: str) -> str | None:
        """The runtime's name for one of Python's builtins as a value."""
        value = getattr(builtins, name, None)
        if isinstance(value, type):
            return f"${value.__name__}" if f"${value.__name__}" in self.declarations else None
        found = self.declarations.get(f"$py${name}")
        if found is None:
            return None
        return f"$builtin${name}" if found.keyword == "function" else found.name

    def knows(self, name: str) -> bool:
        return name.replace("$builtin$", "$py$") in self.declarations


@cache
def runtime_index() -> RuntimeIndex:
    return RuntimeIndex()
