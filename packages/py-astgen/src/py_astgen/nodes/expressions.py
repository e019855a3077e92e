"""Expressions, and the records that they hold."""

from __future__ import annotations

from collections.abc import Sequence
from types import EllipsisType

from compilerkit_core.nodes import Node, node
from py_astgen.nodes.operators import boolop, cmpop, operator, unaryop

Identifier = str
Value = str | bytes | int | float | complex | EllipsisType | tuple["Value", ...] | None


class expr(Node):
    __slots__ = ()


@node
class BoolOp(expr):
    op: boolop
    values: Sequence[expr]


@node
class NamedExpr(expr):
    target: expr
    value: expr


@node
class BinOp(expr):
    left: expr
    op: operator
    right: expr


@node
class UnaryOp(expr):
    op: unaryop
    operand: expr


@node
class Lambda(expr):
    args: arguments
    body: expr


@node
class IfExp(expr):
    test: expr
    body: expr
    orelse: expr


@node
class Dict(expr):
    """A key of None unpacks its value, as in `{**other}`."""

    keys: Sequence[expr | None] = ()
    values: Sequence[expr] = ()


@node
class Set(expr):
    elts: Sequence[expr] = ()


@node
class ListComp(expr):
    elt: expr
    generators: Sequence[comprehension]


@node
class SetComp(expr):
    elt: expr
    generators: Sequence[comprehension]


@node
class DictComp(expr):
    key: expr
    value: expr
    generators: Sequence[comprehension]


@node
class GeneratorExp(expr):
    elt: expr
    generators: Sequence[comprehension]


@node
class Await(expr):
    value: expr


@node
class Yield(expr):
    value: expr | None = None


@node
class YieldFrom(expr):
    value: expr


@node
class Compare(expr):
    left: expr
    ops: Sequence[cmpop]
    comparators: Sequence[expr]


@node
class Call(expr):
    func: expr
    args: Sequence[expr] = ()
    keywords: Sequence[keyword] = ()


@node
class FormattedValue(expr):
    """`conversion` is -1, or the code point of `s`, `r` or `a`."""

    value: expr
    conversion: int = -1
    format_spec: expr | None = None


@node
class Interpolation(expr):
    """A hole of a t-string. `str` is the text of `value`; None derives it."""

    value: expr
    str: str | None = None
    conversion: int = -1
    format_spec: expr | None = None


@node
class JoinedStr(expr):
    values: Sequence[expr] = ()


@node
class TemplateStr(expr):
    values: Sequence[expr] = ()


@node
class Constant(expr):
    value: Value
    kind: str | None = None


@node
class Attribute(expr):
    value: expr
    attr: Identifier


@node
class Subscript(expr):
    value: expr
    slice: expr


@node
class Starred(expr):
    value: expr


@node
class Name(expr):
    id: Identifier


@node
class List(expr):
    elts: Sequence[expr] = ()


@node
class Tuple(expr):
    elts: Sequence[expr] = ()


@node
class Slice(expr):
    lower: expr | None = None
    upper: expr | None = None
    step: expr | None = None


@node
class comprehension(Node):
    target: expr
    iter: expr
    ifs: Sequence[expr] = ()
    is_async: int = 0


@node
class arguments(Node):
    """`defaults` belong to the last positional parameters, `kw_defaults` to `kwonlyargs`."""

    posonlyargs: Sequence[arg] = ()
    args: Sequence[arg] = ()
    vararg: arg | None = None
    kwonlyargs: Sequence[arg] = ()
    kw_defaults: Sequence[expr | None] = ()
    kwarg: arg | None = None
    defaults: Sequence[expr] = ()


@node
class arg(Node):
    arg: Identifier
    annotation: expr | None = None
    type_comment: str | None = None


@node
class keyword(Node):
    """An `arg` of None unpacks the value, as in `f(**options)`."""

    arg: Identifier | None
    value: expr
