"""What a plugin sees of the compiler. This module and `ir` are the whole of the plugin API.

A plugin is a module, or an object, with any of these:

    def try_replace(compiler: Compiler, info: ApplyInfo) -> ir.Expr | None
    def try_declare(compiler: Compiler, declaration: Declaration) -> Sequence[ir.Stmt] | None
    def transform(compiler: Compiler, module: ir.Module) -> ir.Module | None
    API_VERSION: int
    MODULES: Sequence[str]      modules without source, all of whose uses it replaces
    SOURCES: Mapping[str, str]  modules that it brings, as Python text
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from compilerkit_core.nodes import replace, walk
from compilerkit_core.source import Span
from compilerkit_core.visit import rewrite
from transpile_hooks import ir
from transpile_hooks.backend.templates import check_template
from transpile_hooks.errors import CompileError, refuse
from transpile_hooks.options import Options

__all__ = [
    "API_VERSION",
    "CONSTRUCTOR",
    "ApplyInfo",
    "Compiler",
    "Declaration",
    "Decorator",
    "ir",
    "replace",
    "rewrite",
    "walk",
]

API_VERSION = 1
"""Grows when a change could break a plugin. A plugin that states another version is refused."""

CONSTRUCTOR = ".ctor"
"""The `method_name` of a call of a class."""


class Decorator(NamedTuple):
    """Arguments are given as Python values; `...` stands for one that is not a literal."""

    full_name: str
    args: tuple[object, ...]
    keywords: Mapping[str, object]
    value: ir.Expr | None
    """The decorator's expression, in a `Declaration`."""


class ApplyInfo(NamedTuple):
    """A call, or with `kind == "get"` the read of an attribute or an imported name."""

    owner_full_name: str
    """The module or class, by its own name whatever the alias: "math", "builtins.str"."""
    method_name: str
    callee: ir.Expr | None
    """The instance; None for a function, a constructor or a member reached through its class."""
    args: tuple[ir.Expr, ...]
    keywords: tuple[ir.Keyword, ...]
    return_type: ir.Type
    range: Span
    decorators: tuple[Decorator, ...]
    callee_type_args: tuple[ir.Type, ...]
    method_type_args: tuple[ir.Type, ...]
    kind: Literal["call", "get"]


class Declaration(NamedTuple):
    """A `def` or a `class`, which the compiler would turn into `statement`."""

    kind: Literal["function", "method", "class"]
    name: str
    full_name: str
    is_top_level: bool
    range: Span
    decorators: tuple[Decorator, ...]
    bases: tuple[str, ...]
    """The full names of a class's ancestors, nearest first."""
    methods: tuple[str, ...]
    target: ir.Name
    value: ir.Expr
    """The function or class before its decorators."""
    statement: ir.Assign


class Compiler:
    """The options, and helpers that build IR."""

    def __init__(self, options: Options, find_member: Callable[[str, str], ir.Expr | None]) -> None:
        self.options = options
        self._find_member = find_member

    def const(self, value: object) -> ir.Expr:
        """None, a bool, a number, a str or bytes; or a list, tuple or dict of such."""
        if isinstance(value, ir.Expr):
            return value
        if isinstance(value, list | tuple):
            items = tuple([self.const(item) for item in value])
            return ir.Collection("list" if isinstance(value, list) else "tuple", items)
        if isinstance(value, dict):
            return ir.Dict(tuple([(self.const(k), self.const(v)) for k, v in value.items()]))
        if value is None or isinstance(value, int | float | complex | str | bytes):
            return ir.Const(value, type=ir.Type(f"builtins.{type(value).__name__}"))
        raise TypeError(f"a {type(value).__name__} cannot be a constant")

    def js_object(self, fields: Mapping[str, object] | None = None) -> ir.Expr:
        """A plain JavaScript object."""
        return ir.JsObject(tuple([(key, self.const(item)) for key, item in (fields or {}).items()]))

    def js_import(self, module: str, name: str = "default") -> ir.Expr:
        """An export of a JavaScript module; "*" gives them all."""
        return ir.JsImport(module, name)

    def member(self, module: str, name: str) -> ir.Expr:
        """A name in "builtins", in the standard library, or in a module of `SOURCES`."""
        found = self._find_member(module, name)
        if found is None:
            raise LookupError(f"there is no `{module}.{name}`")
        return found

    def wrap(self, value: ir.Expr, type: ir.Type) -> ir.Expr:
        """`value` with a type. A JavaScript number that is wrapped as a float stays one."""
        if isinstance(value, ir.Emit) and type == ir.FLOAT:
            value = replace(value, returns="float")
        return ir.Wrapped(value, type=type)

    def emit(self, template: str, *args: object, type: ir.Type = ir.ANY) -> ir.Expr:
        """A JavaScript expression in which `$0`, `$1`… stand for `args`."""
        check_template(template, len(args))
        returns = "float" if type == ir.FLOAT else "any"
        return ir.Emit(template, tuple([self.const(arg) for arg in args]), returns, type=type)

    def variable(self, name: str) -> ir.Name:
        """A new variable, local to the function that first assigns it."""
        return ir.Name(ir.Variable("$" + name))

    def function(self, parameters: Sequence[ir.Name], body: Iterable[ir.Stmt]) -> ir.Expr:
        """A plain JavaScript function, which takes any number of arguments."""
        return ir.Function("", tuple([ir.Parameter(p.variable) for p in parameters]), tuple(body))

    def error(self, message: str, range: Span) -> CompileError:
        """An error in the user's program, for the plugin to raise."""
        return refuse("plugin-refused", message, range)
