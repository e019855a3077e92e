"""Modules, statements, and the records that they hold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field

from compilerkit_core.nodes import Node, node
from py_astgen.nodes.expressions import Identifier, arguments, expr, keyword
from py_astgen.nodes.operators import operator
from py_astgen.nodes.patterns import pattern


class mod(Node):
    __slots__ = ()


class type_param(Node):
    __slots__ = ()


@node
class stmt(Node):
    """`comment` is printed above a statement, `trailing_comment` at the end of its first line."""

    comment: str | None = field(default=None, kw_only=True, compare=False)
    trailing_comment: str | None = field(default=None, kw_only=True, compare=False)


@node
class Module(mod):
    body: Sequence[stmt] = ()
    type_ignores: Sequence[TypeIgnore] = ()


@node
class Interactive(mod):
    body: Sequence[stmt] = ()


@node
class Expression(mod):
    body: expr


@node
class FunctionType(mod):
    argtypes: Sequence[expr]
    returns: expr


@node
class FunctionDef(stmt):
    name: Identifier
    args: arguments
    body: Sequence[stmt]
    decorator_list: Sequence[expr] = ()
    returns: expr | None = None
    type_comment: str | None = None
    type_params: Sequence[type_param] = ()


@node
class AsyncFunctionDef(stmt):
    name: Identifier
    args: arguments
    body: Sequence[stmt]
    decorator_list: Sequence[expr] = ()
    returns: expr | None = None
    type_comment: str | None = None
    type_params: Sequence[type_param] = ()


@node
class ClassDef(stmt):
    name: Identifier
    bases: Sequence[expr] = ()
    keywords: Sequence[keyword] = ()
    body: Sequence[stmt] = ()
    decorator_list: Sequence[expr] = ()
    type_params: Sequence[type_param] = ()


@node
class Return(stmt):
    value: expr | None = None


@node
class Delete(stmt):
    targets: Sequence[expr]


@node
class Assign(stmt):
    targets: Sequence[expr]
    value: expr
    type_comment: str | None = None


@node
class TypeAlias(stmt):
    name: expr
    type_params: Sequence[type_param]
    value: expr


@node
class AugAssign(stmt):
    target: expr
    op: operator
    value: expr


@node
class AnnAssign(stmt):
    target: expr
    annotation: expr
    value: expr | None = None
    simple: int = 1


@node
class For(stmt):
    target: expr
    iter: expr
    body: Sequence[stmt]
    orelse: Sequence[stmt] = ()
    type_comment: str | None = None


@node
class AsyncFor(stmt):
    target: expr
    iter: expr
    body: Sequence[stmt]
    orelse: Sequence[stmt] = ()
    type_comment: str | None = None


@node
class While(stmt):
    test: expr
    body: Sequence[stmt]
    orelse: Sequence[stmt] = ()


@node
class If(stmt):
    test: expr
    body: Sequence[stmt]
    orelse: Sequence[stmt] = ()


@node
class With(stmt):
    items: Sequence[withitem]
    body: Sequence[stmt]
    type_comment: str | None = None


@node
class AsyncWith(stmt):
    items: Sequence[withitem]
    body: Sequence[stmt]
    type_comment: str | None = None


@node
class Match(stmt):
    subject: expr
    cases: Sequence[match_case]


@node
class Raise(stmt):
    exc: expr | None = None
    cause: expr | None = None


@node
class Try(stmt):
    body: Sequence[stmt]
    handlers: Sequence[ExceptHandler] = ()
    orelse: Sequence[stmt] = ()
    finalbody: Sequence[stmt] = ()


@node
class TryStar(stmt):
    body: Sequence[stmt]
    handlers: Sequence[ExceptHandler] = ()
    orelse: Sequence[stmt] = ()
    finalbody: Sequence[stmt] = ()


@node
class Assert(stmt):
    test: expr
    msg: expr | None = None


@node
class Import(stmt):
    names: Sequence[alias]


@node
class ImportFrom(stmt):
    module: Identifier | None
    names: Sequence[alias]
    level: int | None = 0


@node
class Global(stmt):
    names: Sequence[Identifier]


@node
class Nonlocal(stmt):
    names: Sequence[Identifier]


@node
class Expr(stmt):
    value: expr


@node
class Pass(stmt):
    pass


@node
class Break(stmt):
    pass


@node
class Continue(stmt):
    pass


@node
class Comment(stmt):
    """A comment on lines of its own or, if `trailing`, at the end of the line before it."""

    text: str
    trailing: bool = False


@node
class BlankLine(stmt):
    pass


@node
class TypeVar(type_param):
    name: Identifier
    bound: expr | None = None
    default_value: expr | None = None


@node
class ParamSpec(type_param):
    name: Identifier
    default_value: expr | None = None


@node
class TypeVarTuple(type_param):
    name: Identifier
    default_value: expr | None = None


@node
class ExceptHandler(Node):
    type: expr | None = None
    name: Identifier | None = None
    body: Sequence[stmt] = ()


@node
class alias(Node):
    name: Identifier
    asname: Identifier | None = None


@node
class withitem(Node):
    context_expr: expr
    optional_vars: expr | None = None


@node
class match_case(Node):
    pattern: pattern
    guard: expr | None
    body: Sequence[stmt]


@node
class TypeIgnore(Node):
    lineno: int
    tag: str
