"""Parses Lua 2.5."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

import lark

from compilerkit_core.grammar import load_parser
from compilerkit_core.nodes import Node, node
from compilerkit_core.source import Source, Span
from lua_embed.site.problems import problem


@node
class Constant(Node):
    value: float | str | None


@node
class Name(Node):
    name: str


@node
class Index(Node):
    table: Expr
    key: Expr


@node
class Call(Node):
    function: Expr
    method: str | None
    arguments: tuple[Expr, ...]


@node
class Operation(Node):
    """Unary or binary, by the number of operands."""

    operator: str
    operands: tuple[Expr, ...]


@node
class Constructor(Node):
    items: tuple[Expr, ...]
    fields: tuple[tuple[str, Expr], ...]


Expr = Constant | Name | Index | Call | Operation | Constructor


@node
class Assign(Node):
    targets: tuple[Name | Index, ...]
    values: tuple[Expr, ...]
    is_local: bool = False


@node
class If(Node):
    branches: tuple[tuple[Expr, Block], ...]
    otherwise: Block


@node
class Loop(Node):
    """`while` tests before its body, and `repeat` after."""

    tests_first: bool
    condition: Expr
    body: Block


@node
class Return(Node):
    values: tuple[Expr, ...]


@node
class Function(Node):
    """Only allowed at the top level. A last parameter `...` fills the table `arg`."""

    target: Name | Index
    parameters: tuple[str, ...]
    body: Block


Statement = Assign | Call | If | Loop | Return | Function
Block = tuple[Statement, ...]


def _long_string(depth: int) -> str:
    nested = f"|{_long_string(depth - 1)}" if depth else ""
    return rf"\[\[(?:[^\[\]]++|\[(?!\[)|\](?!\]){nested})*+\]\]"


_GRAMMAR = rf"""
start: (statement ";"? | function ";"?)* return_? -> block
block: (statement ";"?)* return_?
return_: RETURN [exprs] ";"?
function: FUNCTION path [":" NAME] "(" parameters ")" block "end"
parameters: (NAME ("," NAME)* ("," DOTS)? | DOTS)? -> several

?statement: IF expr "then" block ("elseif" expr "then" block)* ["else" block] "end" -> if_
    | WHILE expr "do" block "end" -> while_
    | REPEAT block "until" expr -> repeat
    | variables "=" exprs -> assign
    | "local" names ["=" exprs] -> local
    | call
variables: variable ("," variable)* -> several
names: name ("," name)* -> several
exprs: expr ("," expr)* -> several

?expr: comparison | expr (AND | OR) comparison -> binary
?comparison: joined | comparison COMPARE joined -> binary
?joined: sum | joined CONCAT sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product MULTIPLY signed -> binary
?signed: power | (MINUS | NOT) signed -> unary
?power: atom | atom HAT signed -> binary
?atom: "(" expr ")" | constructor | variable | call | (NUMBER | STRING | LONG | NIL) -> constant

?variable: name | (variable | call) "[" expr "]" -> index | (variable | call) "." NAME -> field
?path: name | path "[" expr "]" -> index | path "." NAME -> field
name: NAME
call: variable [":" NAME] ("(" [exprs] ")" | constructor)
constructor: BRACE (items? (";" pairs?)? | pairs) "}}"
?items: item_list ","?
item_list: expr | item_list "," expr
?pairs: pair_list ","?
pair_list: pair | pair_list "," pair
pair: NAME "=" expr

AND: "and"
OR: "or"
NOT: "not"
NIL: "nil"
IF: "if"
WHILE: "while"
REPEAT: "repeat"
RETURN: "return"
FUNCTION: "function"
BRACE: "{{"
PLUS: "+"
MINUS: "-"
HAT: "^"
DOTS: "..."
CONCAT: ".."
MULTIPLY: /[*\/%]/
COMPARE: /[<>]=?|[=~]=/
NAME: /[A-Za-z_][A-Za-z_0-9]*/
NUMBER: /[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?/
STRING: /"(?:[^"\\\n]|\\[\s\S])*+"|'(?:[^'\\\n]|\\[\s\S])*+'/
LONG: /{_long_string(12)}/
%ignore /[ \t\r\n]+|--\[\[[\s\S]*?\]\]|--[^\n]*|(?<![^\n])[$][^\n]*|\A#[^\n]*/
"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}
_NEWER = re.compile(
    r"^\s*(for|break|goto|do|local\s+function|function)\b|[=(,]\s*function\b|#|\)\s*:|{\s*\["
)


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, Any]):
    source: Source

    def _at(self, token: lark.Token) -> Span:
        return self.source.span(token.start_pos or 0, token.end_pos or 0)

    def several(self, *items: Any) -> tuple[Any, ...]:
        return items

    block = pair = several

    def item_list(self, *items: Any) -> list[Any]:
        if len(items) == 1:
            return [items[0]]
        grown: list[Any] = items[0]
        grown.append(items[1])
        return grown

    pair_list = item_list

    def constant(self, token: lark.Token) -> Constant:
        value: float | str | None = None
        if token.type == "STRING":
            value = re.sub(
                r"(?s)\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1]
            )
        elif token.type != "NIL":
            value = token[2:-2] if token.type == "LONG" else float(token)
        return Constant(value, span=self._at(token))

    def name(self, token: lark.Token) -> Name:
        return Name(str(token), span=self._at(token))

    def index(self, table: Expr, key: Expr) -> Index:
        return Index(table, key, span=table.span)

    def field(self, table: Expr, key: lark.Token) -> Index:
        return Index(table, Constant(str(key), span=self._at(key)), span=table.span)

    def call(self, function: Expr, method: lark.Token | None, arguments: Any) -> Call:
        given = (arguments,) if isinstance(arguments, Constructor) else arguments or ()
        return Call(function, method and str(method), given, span=function.span)

    def binary(self, left: Expr, operator: lark.Token, right: Expr) -> Operation:
        return Operation(str(operator), (left, right), span=left.span)

    def unary(self, operator: lark.Token, operand: Expr) -> Operation:
        return Operation(str(operator), (operand,), span=self._at(operator))

    def constructor(self, brace: lark.Token, *groups: list[Any]) -> Constructor:
        parts = [part for group in groups for part in group]
        fields = tuple([(str(part[0]), part[1]) for part in parts if isinstance(part, tuple)])
        return Constructor(tuple(parts[: len(parts) - len(fields)]), fields, span=self._at(brace))

    def assign(self, targets: tuple[Name | Index, ...], values: tuple[Expr, ...]) -> Assign:
        return Assign(targets, values, span=targets[0].span)

    def local(self, names: tuple[Name, ...], values: tuple[Expr, ...] | None) -> Assign:
        return Assign(names, values or (), True, span=names[0].span)

    def if_(self, keyword: lark.Token, *parts: Any) -> If:
        branches = tuple(zip(parts[:-1:2], parts[1::2], strict=True))
        return If(branches, parts[-1] or (), span=self._at(keyword))

    def while_(self, keyword: lark.Token, condition: Expr, body: Block) -> Loop:
        return Loop(True, condition, body, span=self._at(keyword))

    def repeat(self, keyword: lark.Token, body: Block, condition: Expr) -> Loop:
        return Loop(False, condition, body, span=self._at(keyword))

    def return_(self, keyword: lark.Token, values: tuple[Expr, ...] | None) -> Return:
        return Return(values or (), span=self._at(keyword))

    def function(
        self,
        keyword: lark.Token,
        target: Name | Index,
        method: lark.Token | None,
        parameters: tuple[str, ...],
        body: Block,
    ) -> Function:
        if method:
            target, parameters = self.field(target, method), ("self", *parameters)
        return Function(target, tuple(map(str, parameters)), body, span=self._at(keyword))


@cache
def _parser() -> tuple[lark.Lark, _Builder]:
    builder = _Builder()
    return load_parser(_GRAMMAR, transformer=builder, lexer="basic"), builder


def parse(source: Source) -> Block:
    parser, builder = _parser()
    builder.source = source
    try:
        block: Any = parser.parse(source.text)
    except lark.UnexpectedInput as error:
        token = getattr(error, "token", None)
        start = error.pos_in_stream or 0
        text = source.text[start] if token is None else str(token)
        found = f"`{text[:30]}`" if text else "end of the code"
        span = source.span(start, start + len(text))
        newer = _NEWER.search(source.line_text(span.line)) or re.search(
            r"\bbreak\s*$", source.text[:start]
        )
        hint = 'plugins are Lua 2.5 unless `lua_version = "5.4"` is set' if newer else None
        raise problem("lua-syntax", f"unexpected {found} in Lua 2.5", span, hint) from None
    return tuple(block)
