"""The tree between Python's `ast` and ESTree, on which plugins work.

Nodes mean what Python means: `Binary("+")` is Python's addition. Names are resolved to
`Variable` objects, and `with`, `match`, comprehensions, decorators and imports are already
spelled out in simpler nodes.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from compilerkit_core.nodes import Node, node


class Type(NamedTuple):
    """A type by its full name, such as `Type("builtins.list", (INT,))`.

    Annotations can be wrong, so these guide plugins, and never the compiler's optimisations.
    """

    name: str
    args: tuple[Type, ...] = ()

    def __repr__(self) -> str:
        return f"{self.name}{list(self.args) or ''}"


ANY = Type("typing.Any")
NONE = Type("builtins.NoneType")
BOOL = Type("builtins.bool")
INT = Type("builtins.int")
FLOAT = Type("builtins.float")
STR = Type("builtins.str")


@dataclass(eq=False, slots=True)
class Variable:
    """One storage place. Two variables may share a name."""

    name: str
    module: str | None = None
    """The module of which this is a global."""
    shared: bool = False
    """Whether this global is used outside its module's top-level statements."""
    may_hide: bool = False
    """Whether code in its reach may mean another variable of the same name."""

    def __repr__(self) -> str:
        return self.name


@node
class Expr(Node):
    type: Type = field(default=ANY, kw_only=True, compare=False)


@node
class Stmt(Node):
    pass


Body = tuple[Stmt, ...]


@node
class Const(Expr):
    value: object


@node
class Name(Expr):
    """`check` names the runtime function that raises if the variable may still be unbound."""

    variable: Variable
    check: str | None = None


@node
class Attribute(Expr):
    owner: Expr
    name: str


@node
class Index(Expr):
    owner: Expr
    key: Expr


@node
class Slice(Expr):
    start: Expr
    stop: Expr
    step: Expr


@node
class Star(Expr):
    """`*value` in a call, a collection or an `Unpack`."""

    value: Expr


@node
class Keyword(Node):
    """`name=value`, or `**value` when there is no name."""

    name: str | None
    value: Expr


@node
class Call(Expr):
    callee: Expr
    args: tuple[Expr, ...] = ()
    keywords: tuple[Keyword, ...] = ()


@node
class Unary(Expr):
    op: str
    operand: Expr


@node
class Binary(Expr):
    op: str
    left: Expr
    right: Expr
    in_place: bool = False


@node
class Compare(Expr):
    op: str
    left: Expr
    right: Expr


@node
class Logical(Expr):
    op: Literal["and", "or"]
    left: Expr
    right: Expr


@node
class Conditional(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@node
class Collection(Expr):
    kind: Literal["list", "tuple", "set"]
    items: tuple[Expr, ...]


@node
class Dict(Expr):
    """An entry without a key is `**value`."""

    entries: tuple[tuple[Expr | None, Expr], ...]


@node
class Text(Expr):
    """An f-string: each part is formatted with no specification, and the results are joined."""

    parts: tuple[Expr, ...]


@node
class Block(Expr):
    """Statements and then a value. Each evaluation makes `variables` afresh."""

    body: Body
    value: Expr
    variables: tuple[Variable, ...] = ()


ParameterKind = Literal["positional-only", "positional", "*", "keyword-only", "**"]


@node
class Parameter(Node):
    variable: Variable
    kind: ParameterKind = "positional"
    default: Expr | None = None


@node
class Function(Expr):
    """A `def` or a `lambda`. A method is a `def` that will be called mostly on instances."""

    qualname: str
    parameters: tuple[Parameter, ...]
    body: Body
    variables: tuple[Variable, ...] = ()
    kind: Literal["plain", "generator", "coroutine", "async-generator"] = "plain"
    is_method: bool = False
    module: str = "__main__"
    stores_plainly: bool = False
    """Whether no `__setattr__` can stand behind this method's `self.name = ...`."""


@node
class Generator(Expr):
    """A generator expression: `loop` runs lazily over `source`, an iterator of `iterable`."""

    iterable: Expr
    source: Variable
    loop: For
    variables: tuple[Variable, ...]


@node
class Yield(Expr):
    value: Expr


@node
class Delegate(Expr):
    """`yield from value`, or `await value`."""

    value: Expr
    is_await: bool = False


@node
class Runtime(Expr):
    """A declaration of the JavaScript runtime, such as `$ValueError`."""

    name: str


@node
class RuntimeCall(Expr):
    """A call of a runtime function. None stands for an argument that is left out."""

    name: str
    args: tuple[Expr | None, ...] = ()


@node
class Emit(Expr):
    """JavaScript with `$0`, `$1`… for the arguments, which run once each and in order.

    `returns` promises what the result is: "float", "int", "bool", "str", "list" or "any".
    Unless `boxed`, an argument that is known to be a float arrives as a plain number.
    """

    template: str
    args: tuple[Expr, ...] = ()
    returns: str = "any"
    boxed: bool = False


@node
class Foreign(Expr):
    """A name from a module that has no source. It is an error unless a plugin replaces it."""

    full_name: str


@node
class JsObject(Expr):
    fields: tuple[tuple[str, Expr], ...] = ()


@node
class JsImport(Expr):
    """An export of a JavaScript module: a name, "default", or "*" for all of them."""

    module: str
    name: str


@node
class Wrapped(Expr):
    """`value` under another `type`."""

    value: Expr


@node
class Unpack(Expr):
    """The target `a, *b = ...`."""

    targets: tuple[Expr, ...]


@node
class Assign(Stmt):
    """The target is a `Name`, an `Attribute`, an `Index` or an `Unpack`. The value runs first."""

    target: Expr
    value: Expr


@node
class Delete(Stmt):
    target: Expr


@node
class Evaluate(Stmt):
    value: Expr


@node
class If(Stmt):
    test: Expr
    then: Body
    otherwise: Body = ()


@node
class While(Stmt):
    test: Expr
    body: Body


@node
class For(Stmt):
    target: Expr
    iterable: Expr
    body: Body


@node
class Labeled(Stmt):
    """Statements that a `Break` with the same label leaves."""

    label: Variable
    body: Body


@node
class Break(Stmt):
    label: Variable | None = None


@node
class Continue(Stmt):
    pass


@node
class Return(Stmt):
    value: Expr


@node
class Throw(Stmt):
    """Throws an exception that a runtime function has made ready."""

    value: Expr


@node
class Try(Stmt):
    """`handler` runs for any exception of `body`, which it finds in `caught`."""

    body: Body
    caught: Variable
    handler: Body


@node
class Finally(Stmt):
    """With `chains`, an exception in `cleanup` gets the one under way as its context."""

    body: Body
    cleanup: Body
    chains: bool = True


@node
class RunModule(Stmt):
    """Runs a module's body, unless that has already begun."""

    name: str


@node
class Module(Node):
    name: str
    body: Body
    is_library: bool = False


@node
class Program(Node):
    """The entry module comes first. `exports` is what JavaScript can import from it."""

    modules: tuple[Module, ...]
    exports: tuple[tuple[str, Expr], ...] = ()
    uses_slots: bool = False
    recurses_deeply: bool = False
    suspends: bool = False
    """Whether the entry module yields at its top level, to wait for `asyncio.run`."""
