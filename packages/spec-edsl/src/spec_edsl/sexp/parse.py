"""Parses S-expressions. Names of specs are left for `fold` to resolve."""

from __future__ import annotations

import json
import math
import re
import threading
from collections.abc import Sequence
from itertools import islice
from typing import Any

from lark import Token, UnexpectedCharacters, UnexpectedToken

from compilerkit_core.diagnostics import Diagnostic, Label
from compilerkit_core.grammar import load_parser
from compilerkit_core.nodes import Node, node
from compilerkit_core.source import Source, Span
from spec_edsl.errors import SpecError
from spec_edsl.tree import (
    Argument,
    Constant,
    ListValue,
    MapValue,
    Operation,
    Parameter,
    Statement,
    Value,
)

MAX_DEPTH = 200
MAX_WORDS = 2_000_000

_GRAMMAR = r"""
start: (operation | definition)*
definition: ATOM "=" operation
operation: LPAR (ATOM | STRING) (argument | operation | reference)* RPAR
reference: ATOM
argument: KEYWORD _value
_value: atom | string | sequence | mapping
atom: ATOM
string: STRING
sequence: LSQB _value* RSQB | LPAR _value* RPAR
mapping: LBRACE argument* RBRACE

LPAR: "("
RPAR: ")"
LSQB: "["
RSQB: "]"
LBRACE: "{"
RBRACE: "}"
STRING: /"(?:[^"\\]++|\\.)*+"/s
KEYWORD: /:(?:"(?:[^"\\]++|\\.)*+"|[^\s()\[\]{}";,=]+)/s
ATOM: /[^\s()\[\]{}";,=:][^\s()\[\]{}";,=]*/
%ignore /(?:[\s,]++|;[^\n]*+)++/
"""
_WORDS = {"true": True, "false": False, "nil": None, "null": None, "#t": True, "#f": False}
_LIKE_CONSTANTS = {*_WORDS, "none", "nan", "inf", "infinity"}
_WORD = re.compile(r"""[^\s()\[\]{}",]+|[()\[\]{}]|"(?:[^"\\]++|\\.)*+"?""", re.DOTALL)
_SYMBOL = re.compile(r"[^\W\d][\w./-]*")
_INTEGER = re.compile(r"[+-]?[0-9]+")
_FLOAT = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_EXPECTED = [
    ("LSQB", "a value"),
    ("RBRACE", "a `:key` or `}`"),
    ("KEYWORD", "a `:key`, a nested operation or `)`"),
    ("STRING", "the name of an operation"),
    ("LPAR", "`(`"),
    ("EQUAL", "`=` after the name of a spec"),
]


@node
class Reference(Statement):
    """The name of a spec that is defined at the top level."""

    name: str


@node
class Definition(Node):
    name: str
    operation: Operation


class _Builder(threading.local):
    """lark's callbacks. One parser serves all threads, each with its own `source`."""

    source: Source

    def span(self, first: Token, last: Token | None = None) -> Span:
        return Span(self.source, first.start_pos or 0, (last or first).end_pos or 0)

    def start(self, forms: list[Operation | Definition]) -> list[Operation | Definition]:
        return forms

    def definition(self, parts: list[Any]) -> Definition:
        return Definition(str(parts[0]), parts[1], span=self.span(parts[0]))

    def operation(self, parts: list[Any]) -> Operation:
        head, items = parts[1], parts[2:-1]
        name = self.unquote(head, head) if head.type == "STRING" else self.name(head)
        arguments = _distinct([item for item in items if isinstance(item, Argument)])
        body = tuple([item for item in items if isinstance(item, Statement)])
        return Operation(name, arguments, body, span=self.span(head))

    def reference(self, parts: list[Token]) -> Reference:
        return Reference(self.name(parts[0]), span=self.span(parts[0]))

    def name(self, token: Token) -> str:
        if token.startswith("$") or token in _WORDS or _FLOAT.fullmatch(token):
            message = f"the value `{token}` has no `:key` before it"
            raise SpecError.at(self.span(token), "positional-argument", message)
        return str(token)

    def argument(self, parts: list[Any]) -> Argument:
        key, value = parts
        name = self.unquote(key[1:], key) if key[1] == '"' else key[1:]
        return Argument(name, value, span=self.span(key))

    def atom(self, parts: list[Token]) -> Value:
        text, span = str(parts[0]), self.span(parts[0])
        if text in _WORDS:
            return Constant(_WORDS[text], span=span)
        if text.startswith("$") and text[1:].replace("-", "_").isidentifier():
            return Parameter(text[1:].replace("-", "_"), span=span)
        if _SYMBOL.fullmatch(text) and text.lower() not in _LIKE_CONSTANTS:
            return Constant(text, span=span)
        if not _FLOAT.fullmatch(text):
            hint = f'write `"{text}"` for a string, or `$name` for a parameter'
            raise SpecError.at(span, "unknown-value", f"`{text}` is not a value", hint)
        try:
            number = int(text) if _INTEGER.fullmatch(text) else float(text)
        except ValueError:  # Python limits the digits of an integer.
            number = math.inf
        if number in (math.inf, -math.inf):
            raise SpecError.at(span, "number-too-large", "this number is too large")
        return Constant(number, span=span)

    def string(self, parts: list[Token]) -> Constant:
        return Constant(self.unquote(parts[0], parts[0]), span=self.span(parts[0]))

    def unquote(self, quoted: str, token: Token) -> str:
        try:
            return str(json.loads(quoted, strict=False)) if "\\" in quoted else quoted[1:-1]
        except json.JSONDecodeError as error:
            at = self.span(token).end - len(quoted) + error.pos
            message, hint = "this is not one of JSON's escapes", "write `\\\\` for a backslash"
            raise SpecError.at(self.source.span(at, at + 2), "bad-escape", message, hint) from None

    def sequence(self, parts: list[Any]) -> ListValue:
        first = parts[1]
        if parts[0] == "(" and _is_symbol(first):
            message = f"`({first.value} ...)` looks like an operation, which is not a value"
            raise SpecError.at(first.span, "operation-as-value", message, "write a list in `[ ]`")
        return ListValue(tuple(parts[1:-1]), span=self.span(parts[0], parts[-1]))

    def mapping(self, parts: list[Any]) -> MapValue:
        return MapValue(_distinct(parts[1:-1]), span=self.span(parts[0], parts[-1]))


def _is_symbol(item: object) -> bool:
    return isinstance(item, Constant) and item.value == item.span.text


def _distinct(arguments: Sequence[Argument]) -> tuple[Argument, ...]:
    first: dict[str, Argument] = {}
    for argument in arguments:
        if first.setdefault(argument.name, argument) is not argument:
            raise twice("duplicate-key", f":{argument.name}", first[argument.name], argument)
    return tuple(arguments)


def twice(code: str, name: str, first: Node, second: Node) -> SpecError:
    earlier = [Label(first.span, "first given here")]
    return SpecError(
        Diagnostic.error(code, f"`{name}` is given twice", second.span, secondary=earlier)
    )


def too_deep(span: Span) -> SpecError:
    return SpecError.at(span, "too-deep", f"nesting is over the limit of {MAX_DEPTH} levels")


_BUILDER = _Builder()
_PARSER = load_parser(_GRAMMAR, transformer=_BUILDER, lexer="basic")


def _check_size(source: Source) -> None:
    """Counts before parsing, which takes twenty times as long."""
    if len(source.text) > MAX_WORDS:
        for word in islice(_WORD.finditer(source.text), MAX_WORDS, None):
            message = f"the text is over the limit of {MAX_WORDS:,} words and brackets"
            raise SpecError.at(source.span(*word.span()), "too-large", message)


def parse(source: Source) -> list[Operation | Definition]:
    _check_size(source)
    _BUILDER.source = source
    parser: Any = _PARSER.parse_interactive(source.text)
    unclosed: list[Token] = []
    try:
        for token in parser.iter_parse():
            if token.type in ("LPAR", "LSQB", "LBRACE"):
                unclosed.append(token)
                if len(unclosed) > MAX_DEPTH:
                    raise too_deep(_BUILDER.span(token))
            elif token.type in ("RPAR", "RSQB", "RBRACE") and unclosed:
                unclosed.pop()
        if unclosed:
            message = f"this `{unclosed[-1]}` is never closed"
            raise SpecError.at(_BUILDER.span(unclosed[-1]), "syntax", message)
        forms: list[Operation | Definition] = parser.feed_eof()
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        message = "this string is never closed" if error.char == '"' else "a `:key` needs a name"
        raise SpecError.at(source.span(at, at + 1), "syntax", message) from None
    except UnexpectedToken as error:
        raise _unexpected(error.token, parser.accepts(), source) from None
    return forms


def _unexpected(token: Token, accepted: set[str], source: Source) -> SpecError:
    wanted = next(text for terminal, text in _EXPECTED if terminal in accepted)
    if token.type == "$END":
        end = len(source.text.rstrip())
        return SpecError.at(source.span(end, end), "syntax", f"expected {wanted} before the end")
    if "LSQB" in accepted and (closing := accepted & {"RSQB", "RPAR"}):
        wanted += " or `]`" if "RSQB" in closing else " or `)`"
    return SpecError.at(_BUILDER.span(token), "syntax", f"expected {wanted}, not `{token[:40]}`")
