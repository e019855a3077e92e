"""The typed tree: what the type checker hands to lowering.

Names are resolved to paths, arguments are matched to parameters, and annotations,
coercions, opens of paths, binding operators and `function` are gone. The generic
variables in a binding's `expr.type` are the very nodes that occur in the types inside
that expression, so matching it against the type of a use gives the instantiation.
"""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from caml_llvm.typer.declarations import (
    ClassType,
    Constructor,
    Field,
    ModuleType,
    Primitive,
    Signature,
)
from caml_llvm.typer.paths import Ident, Path
from caml_llvm.typer.types import Type
from compilerkit_core.nodes import Node, node

ConstantKind = Literal["int", "char", "string", "float", "int32", "int64", "nativeint"]

# Patterns


@node
class Pattern(Node):
    type: Type


@node
class PAny(Pattern):
    pass


@node
class PVar(Pattern):
    """Both sides of an or-pattern bind the same identifiers."""

    ident: Ident


@node
class PAlias(Pattern):
    pattern: Pattern
    ident: Ident


@node
class PUnpack(Pattern):
    """`(module M)`; the identifier's definition is the module's type."""

    ident: Ident


@node
class PConstant(Pattern):
    kind: ConstantKind
    value: int | float | bytes


@node
class PRange(Pattern):
    """Characters from `low` to `high`, both included."""

    low: int
    high: int


@node
class PTuple(Pattern):
    items: tuple[Pattern, ...]


@node
class PConstruct(Pattern):
    """There is one pattern for each of the constructor's arguments."""

    constructor: Constructor
    args: tuple[Pattern, ...]


@node
class PVariant(Pattern):
    tag: str
    arg: Pattern | None


@node
class PRecord(Pattern):
    """The fields that were named, by index."""

    fields: tuple[tuple[Field, Pattern], ...]


@node
class PArray(Pattern):
    items: tuple[Pattern, ...]


@node
class POr(Pattern):
    left: Pattern
    right: Pattern


@node
class PLazy(Pattern):
    pattern: Pattern


# Expressions


@node
class Expr(Node):
    type: Type


@node
class Case(Node):
    pattern: Pattern
    guard: Expr | None
    body: Expr


@node
class EffectCase(Node):
    """`effect pattern, continuation`"""

    case: Case
    continuation: Ident | None


@node
class Binding(Node):
    """In a recursive group, the pattern is a `PVar`."""

    pattern: Pattern
    expr: Expr
    attributes: tuple[str, ...] = ()

    @property
    def is_tail_mod_cons(self) -> bool:
        return not {"tail_mod_cons", "ocaml.tail_mod_cons"}.isdisjoint(self.attributes)


@node
class Constant(Expr):
    """A character is its code. Integers are already wrapped to their width."""

    kind: ConstantKind
    value: int | float | bytes


@node
class Format(Expr):
    """A format string, and the constructors that it stands for."""

    text: bytes
    value: Expr


@node
class Variable(Expr):
    """`type` is the instance of the value's type at this use."""

    path: Path


@node
class Let(Expr):
    """With no bindings, this is a coercion: only the type changes."""

    recursive: bool
    bindings: tuple[Binding, ...]
    body: Expr


@node
class Param(Node):
    """`label` is "", "name" or "?name".

    With a `default`, the caller passes an option and `pattern` matches its content.
    """

    label: str
    pattern: Pattern
    default: Expr | None = None


@node
class Function(Expr):
    """Patterns and defaults run in order, once all the arguments have come."""

    params: tuple[Param, ...]
    body: Expr


@node
class Apply(Expr):
    """Arguments in the order of the callee's parameters, optional ones already wrapped.

    None leaves a parameter open: the result is a function that takes those first.
    """

    callee: Expr
    args: tuple[Expr | None, ...]


@node
class Match(Expr):
    """If it is `total`, some case always fits. A refutation's body is `Unreachable`."""

    scrutinee: Expr
    cases: tuple[Case, ...]
    total: bool
    exceptions: tuple[Case, ...] = ()
    effects: tuple[EffectCase, ...] = ()


@node
class Try(Expr):
    body: Expr
    cases: tuple[Case, ...]
    effects: tuple[EffectCase, ...] = ()


@node
class Tuple(Expr):
    items: tuple[Expr, ...]


@node
class Construct(Expr):
    constructor: Constructor
    args: tuple[Expr, ...]


@node
class Variant(Expr):
    tag: str
    arg: Expr | None


@node
class Record(Expr):
    """Every field by index; a value of None is copied from `base`."""

    fields: tuple[tuple[Field, Expr | None], ...]
    base: Expr | None


@node
class GetField(Expr):
    record: Expr
    field: Field


@node
class SetField(Expr):
    record: Expr
    field: Field
    value: Expr


@node
class Array(Expr):
    items: tuple[Expr, ...]


@node
class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr | None


@node
class Sequence(Expr):
    first: Expr
    second: Expr


@node
class While(Expr):
    condition: Expr
    body: Expr


@node
class For(Expr):
    index: Ident
    start: Expr
    stop: Expr
    upward: bool
    body: Expr


@node
class Assert(Expr):
    condition: Expr


@node
class Lazy(Expr):
    body: Expr


@node
class LetItem(Expr):
    """`let module`, `let exception` or `let open struct ... end`."""

    item: Item
    body: Expr


@node
class Pack(Expr):
    """`module.type` is the package's signature."""

    module: ModuleExpr


@node
class ExtensionSlot(Expr):
    """`[%extension_constructor path]`"""

    path: Path


@node
class Unreachable(Expr):
    pass


@node
class Send(Expr):
    """With `on_self`, the receiver is the variable for self and the method may be private."""

    receiver: Expr
    method: str
    on_self: bool = False


@node
class SendSuper(Expr):
    """The method as the class inherited `as ancestor` defines it, called on `self`."""

    self: Ident
    ancestor: Ident
    method: str


@node
class New(Expr):
    path: Path


@node
class GetVariable(Expr):
    """An instance variable of the object `self`."""

    self: Ident
    variable: Ident


@node
class SetVariable(Expr):
    self: Ident
    variable: Ident
    value: Expr


@node
class Override(Expr):
    """`{< variable = value; ... >}`"""

    self: Ident
    values: tuple[tuple[Ident, Expr], ...]


@node
class Object(Expr):
    body: ClassStructure


# Classes


@node
class ClassExpr(Node):
    type: ClassType = field(compare=False)


@node
class ClassPath(ClassExpr):
    path: Path


@node
class ClassStructure(ClassExpr):
    """Methods and initializers see the object as `self`, whatever the source calls it."""

    self: Ident
    fields: tuple[ClassField, ...]


@node
class ClassFunction(ClassExpr):
    param: Param
    body: ClassExpr


@node
class ClassApply(ClassExpr):
    """Arguments as in `Apply`."""

    callee: ClassExpr
    args: tuple[Expr | None, ...]


@node
class ClassLet(ClassExpr):
    recursive: bool
    bindings: tuple[Binding, ...]
    body: ClassExpr


@node
class ClassConstraint(ClassExpr):
    """Hides the variables and private methods that `type` leaves out."""

    body: ClassExpr


@node
class Inherit(Node):
    """`variables` are the identifiers under which the parent's variables are now known."""

    parent: ClassExpr
    ancestor: Ident | None
    variables: tuple[Ident, ...]


@node
class InstanceVariable(Node):
    """Within one class, variables of one name share an identifier. Virtual: no `value`."""

    ident: Ident
    mutable: bool
    value: Expr | None


@node
class Method(Node):
    """A virtual method has no `body`."""

    name: str
    private: bool
    body: Expr | None


@node
class Initializer(Node):
    body: Expr


ClassField = Inherit | InstanceVariable | Method | Initializer

# Modules


@node
class ModuleExpr(Node):
    type: ModuleType = field(compare=False)


@node
class ModulePath(ModuleExpr):
    path: Path


@node
class Structure(ModuleExpr):
    """`exports` lists the identifiers, bound by `items`, that no later item shadows."""

    items: tuple[Item, ...]
    exports: Signature = field(compare=False)


@node
class Functor(ModuleExpr):
    """A generative functor has no `param`."""

    param: Ident | None
    body: ModuleExpr


@node
class ModuleApply(ModuleExpr):
    functor: ModuleExpr
    argument: ModuleExpr | None


@node
class ModuleConstraint(ModuleExpr):
    """`body` seen through `type`."""

    body: ModuleExpr


@node
class Unpack(ModuleExpr):
    """`(val expr)`, whose signature is `type`."""

    expr: Expr


@node
class Evaluate(Node):
    expr: Expr


@node
class Values(Node):
    recursive: bool
    bindings: tuple[Binding, ...]


@node
class External(Node):
    ident: Ident
    type: Type
    primitive: Primitive


@node
class Declarations(Node):
    """Types, module types or class types: nothing at run time."""

    idents: tuple[Ident, ...]


@node
class Extension(Node):
    """A new exception or extension constructor, or another name for the one at `rebinds`."""

    ident: Ident
    constructor: Constructor
    rebinds: Path | None = None


@node
class Module(Node):
    """`module _ = ...` binds an identifier named `_`."""

    ident: Ident
    expr: ModuleExpr


@node
class RecursiveModules(Node):
    """Each module's expression is a `ModuleConstraint` with the declared type."""

    modules: tuple[Module, ...]


@node
class Include(Node):
    """Binds each identifier to the component of `module` that has its kind and name.

    With `is_open`, it stands for an `open` of something other than a path.
    """

    module: ModuleExpr
    idents: tuple[Ident, ...]
    is_open: bool = False


@node
class Class(Node):
    ident: Ident
    expr: ClassExpr


@node
class Classes(Node):
    """Classes that may instantiate each other, and the types that come with them."""

    classes: tuple[Class, ...]
    types: tuple[Ident, ...]


Item = (
    Evaluate
    | Values
    | External
    | Declarations
    | Extension
    | Module
    | RecursiveModules
    | Include
    | Classes
)
