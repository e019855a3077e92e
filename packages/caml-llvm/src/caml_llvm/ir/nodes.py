"""The intermediate language: monomorphic, without modules, patterns or objects.

Operands are evaluated right to left, as ocamlopt does; a callee comes after its
arguments. Every `Var` and `Label` is bound once in the whole program, so a pass
that copies code renames its binders. An expression that never gives a result
(`Jump`, `Raise`, `Unreachable`) fits wherever any type is expected.

Dead branches may be ill-typed in OCaml's terms (GADTs and `Obj.magic` see to
that), such as `Field` of an `Int`. Passes must put up with them.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from compilerkit_core.nodes import Node, node


class Type(Enum):
    """How a result is held.

    All but the last two are *values*: one word in the uniform form, freely
    interchangeable, where the name only records what is known about it. `FLOAT`
    and `WORD` are raw, and become values only through the `box_*` primitives.
    """

    VALUE = "value"
    INT = "int"
    """Any immediate: int, char, bool, unit or a constant constructor."""
    BOXED_FLOAT = "boxed_float"
    BOXED_INT32 = "boxed_int32"
    BOXED_INT64 = "boxed_int64"
    BOXED_NATIVEINT = "boxed_nativeint"
    FLOAT = "float"
    WORD = "word"
    """A raw 64-bit integer. An int32 is kept sign-extended."""

    @property
    def is_raw(self) -> bool:
        return self is Type.FLOAT or self is Type.WORD


# Symbols. These compare by identity; names are for people, and need not be unique.


@node
class Var(Node):
    """A local variable: both its binder and each use. No `Lambda` captures a mutable one."""

    name: str
    type: Type = Type.VALUE
    mutable: bool = False

    __eq__ = object.__eq__
    __hash__ = object.__hash__


@dataclass(slots=True, eq=False)
class Label:
    name: str


@dataclass(slots=True, eq=False)
class Global:
    """A top-level variable. Unless mutable, one `SetGlobal` sets it, before any read."""

    name: str
    type: Type = Type.VALUE
    mutable: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Function:
    """A function without free variables. Passes replace its parts in place.

    One that `FunctionRef` or `Closure` names takes 1 to `MAX_ARITY` values and
    returns one. Any other may take and return any number of any type. A call
    is a tail call only if the callee's results are held as the caller's are.
    """

    name: str
    params: tuple[Var, ...]
    body: Expr
    results: tuple[Type, ...] = (Type.VALUE,)
    closure: Var | None = None
    """Holds the closure that was called, if the function reads captured values."""
    inline: bool | None = None
    """What `[@inline]` or `[@inline never]` asked for."""

    def __repr__(self) -> str:
        return f"<Function {self.name}>"


@dataclass(slots=True)
class Program:
    main: Function
    """Takes nothing, and runs the top level of every module in order."""
    uncaught: Function
    """Takes an exception that nothing handles, reports it and ends the process."""
    functions: list[Function]
    """Every function, these two and the exported ones included."""
    exports: tuple[Function, ...] = ()
    """Called by a host, with values; their signatures must not change. What they raise goes
    to `uncaught`. In a program that has any, each check of the stack is a `poll`."""
    keeps_globals: bool = False
    """Whether the program can see values die, so that even an unread global must keep its own."""


MAX_ARITY = 255


# Constants. Copies of one `String` or `Data` *object* share one address.


@node
class Int(Node):
    """An immediate, within 63 signed bits."""

    value: int


@node
class Float(Node):
    """A raw float."""

    value: float


@node
class Word(Node):
    """A raw word, within 64 signed bits."""

    value: int


@node
class Boxed(Node):
    """A number in the uniform form; `type` is one of the `BOXED_*`."""

    type: Type
    number: Float | Word


@node
class String(Node):
    value: bytes


@node
class Data(Node):
    """An immutable block, made at compile time. With `FLOAT_ARRAY_TAG`, its fields are raw."""

    tag: int
    fields: tuple[Constant, ...]


@node
class Extension(Node):
    """The constructor of an exception or extensible variant that is defined only once.

    At run time it is a block with `OBJECT_TAG` that holds `name` and `id`; one
    defined inside a function is an `Alloc` of that shape. Without arguments, the
    constructor is itself the value; with them, it is field 0 of a block of tag 0.
    """

    name: str
    id: int

    __eq__ = object.__eq__
    __hash__ = object.__hash__


@node
class FunctionRef(Node):
    """The closure of a function that captures nothing."""

    function: Function


# Bindings


@node
class Let(Node):
    var: Var
    value: Expr
    body: Expr


@node
class Seq(Node):
    """Runs `first`, and drops its result."""

    first: Expr
    body: Expr


@node
class Assign(Node):
    """Sets a mutable variable. Like all that only act, it gives `UNIT`."""

    var: Var
    value: Expr


@node
class GetGlobal(Node):
    target: Global


@node
class SetGlobal(Node):
    target: Global
    value: Expr


@node
class Values(Node):
    """Two or more results at once, for `LetValues` or a function with as many `results`."""

    items: tuple[Expr, ...]


@node
class LetValues(Node):
    vars: tuple[Var, ...]
    value: Expr
    body: Expr


# Functions


@node
class Lambda(Node):
    """A curried function of 1 to `MAX_ARITY` values. Closure conversion removes it."""

    name: str
    params: tuple[Var, ...]
    body: Expr
    result: Type = Type.VALUE
    inline: bool | None = None


@node
class LetRec(Node):
    """Functions that may call one another. Closure conversion removes it."""

    bindings: tuple[tuple[Var, Lambda], ...]
    body: Expr


@node
class Closure(Node):
    """A new closure, whose field 0 is its code. `captured[i]`, a value, is field `i + 1`."""

    function: Function
    captured: tuple[Expr, ...]


@node
class Apply(Node):
    """OCaml's application of any closure to any number of values: partial, full or over."""

    callee: Expr
    args: tuple[Expr, ...]


@node
class Call(Node):
    """A direct call with exactly the function's parameters, and its closure if it needs one."""

    function: Function
    args: tuple[Expr, ...]
    closure: Expr | None = None


@node
class Prim(Node):
    """One of `primitives.PRIMITIVES`."""

    name: str
    args: tuple[Expr, ...]


@node
class CCall(Node):
    """A call into libc, libm or the runtime. `primitives.C_TYPES` gives its operands."""

    function: CFunction
    args: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class CFunction:
    """A C function that neither raises nor calls back. Types are keys of `C_TYPES`."""

    name: str
    params: tuple[str, ...]
    result: str
    fixed: int | None = None
    """For a variadic function, the number of parameters before the dots."""
    pure: bool = False


# Blocks


@node
class Alloc(Node):
    """A new block of at least one field. With `FLOAT_ARRAY_TAG`, its fields are raw floats."""

    tag: int
    fields: tuple[Expr, ...]
    mutable: bool = False


@node
class Field(Node):
    """Reads a field; `type` is `FLOAT` exactly when the block holds raw floats."""

    block: Expr
    index: int
    type: Type = Type.VALUE
    mutable: bool = False


@node
class SetField(Node):
    """Writes a field, with a write barrier unless `type` is `INT` or `FLOAT`."""

    block: Expr
    index: int
    value: Expr
    type: Type = Type.VALUE


# Control


@node
class If(Node):
    """`test` is `Int(0)` or `Int(1)`."""

    test: Expr
    then: Expr
    otherwise: Expr


@node
class Switch(Node):
    """Chooses by an immediate. Without a default, some case is sure to match."""

    scrutinee: Expr
    cases: tuple[tuple[tuple[int, ...], Expr], ...]
    default: Expr | None = None


@node
class Join(Node):
    """Runs `body`. A `Jump` to `label` in it binds `params`, and goes on with `handler`."""

    label: Label
    params: tuple[Var, ...]
    body: Expr
    handler: Expr


@node
class Loop(Node):
    """Binds `params` to `args`, and runs `body`; a `Jump` to `label` in it starts it again."""

    label: Label
    params: tuple[Var, ...]
    args: tuple[Expr, ...]
    body: Expr


@node
class Jump(Node):
    """Abandons all up to its label's `Join` or `Loop`. It may leave a `Try`, but no `Lambda`."""

    label: Label
    args: tuple[Expr, ...] = ()


@node
class For(Node):
    """Counts from `start` to `stop` inclusive, evaluated once and in that order."""

    var: Var
    start: Expr
    stop: Expr
    upward: bool
    body: Expr


@node
class Try(Node):
    """With `catches`, the handler does nothing to any other exception but raise it again."""

    body: Expr
    var: Var
    handler: Expr
    catches: tuple[Extension, ...] | None = None


@node
class Raise(Node):
    exception: Expr


@node
class Unreachable(Node):
    pass


Constant = Int | Float | Word | Boxed | String | Data | Extension | FunctionRef

Expr = (
    Constant
    | Var
    | Let
    | Seq
    | Assign
    | GetGlobal
    | SetGlobal
    | Values
    | LetValues
    | Lambda
    | LetRec
    | Closure
    | Apply
    | Call
    | Prim
    | CCall
    | Alloc
    | Field
    | SetField
    | If
    | Switch
    | Join
    | Loop
    | Jump
    | For
    | Try
    | Raise
    | Unreachable
)

UNIT = FALSE = Int(0)
TRUE = Int(1)

PREDEFINED_EXCEPTIONS = {
    name: Extension(name, -number)
    for number, name in enumerate(
        [
            "Out_of_memory",
            "Sys_error",
            "Failure",
            "Invalid_argument",
            "End_of_file",
            "Division_by_zero",
            "Not_found",
            "Match_failure",
            "Stack_overflow",
            "Sys_blocked_io",
            "Assert_failure",
            "Undefined_recursive_module",
        ],
        start=1,
    )
}
"""Their ids are OCaml's, which `compare` and `Hashtbl.hash` can see."""
