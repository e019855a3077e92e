"""The syntax tree of OCaml 5.3.

The parser removes some sugar. Operators are `Apply` of an `Ident` (`-x` is `~-`, `!x` is `!`,
`a.(i)` is `Array.get`, `s.[i]` is `String.get`, `a.%(i) <- v` is `.%()<-`). `()`, `true`,
`false`, `[]` and `::` are constructors; the argument of `::` is a tuple. Punned labels and
fields are spelled out. `let f x : t = e` binds a `Function`. A parenthesised node's span
includes its parentheses.

An argument label is `""` (none), `"name"` or `"?name"`.
"""

from __future__ import annotations

from dataclasses import field
from typing import Literal

from compilerkit_core.nodes import Node, node


@node
class Name(Node):
    """A name where it is declared, or a label. A module named `_` has that text."""

    text: str


@node
class LongIdent(Node):
    """`name`, or `prefix.name`."""

    prefix: LongIdent | LongApply | None
    name: str

    def __str__(self) -> str:
        return self.name if self.prefix is None else f"{self.prefix}.{self.name}"


@node
class LongApply(Node):
    """`F(X)`, in the path of a type or a module type."""

    functor: LongIdent | LongApply
    argument: LongIdent | LongApply

    def __str__(self) -> str:
        return f"{self.functor}({self.argument})"


@node
class Attribute(Node):
    """`[@name payload]`, or as an item `[@@@name payload]`. Only a structure payload is kept."""

    name: str
    payload: tuple[StructureItem, ...] = ()


@node
class Attributed(Node):
    attributes: tuple[Attribute, ...] = field(default=(), kw_only=True)


@node
class Extension(Attributed):
    """`[%name ...]`, or `let%name ...`, in any position."""

    name: str
    payload: tuple[StructureItem, ...] = ()


ConstantKind = Literal["int", "int32", "int64", "nativeint", "float", "char", "string"]


@node
class Constant(Attributed):
    """An expression or a pattern. Integers are in range and signed; a char is its code."""

    kind: ConstantKind
    value: int | float | bytes


# Types


@node
class TAny(Attributed):
    pass


@node
class TVar(Attributed):
    name: str


@node
class TArrow(Attributed):
    """With an optional label, `param` is as written: without its `option`."""

    label: str
    param: CoreType
    result: CoreType


@node
class TTuple(Attributed):
    items: tuple[CoreType, ...]


@node
class TConstr(Attributed):
    name: LongIdent
    args: tuple[CoreType, ...]


@node
class MethodType(Attributed):
    name: str
    type: CoreType


@node
class TObject(Attributed):
    """A field that is a type is inherited."""

    fields: tuple[MethodType | CoreType, ...]
    closed: bool


@node
class TClass(Attributed):
    """`args #name`."""

    name: LongIdent
    args: tuple[CoreType, ...]


@node
class TAlias(Attributed):
    type: CoreType
    name: str


@node
class RowTag(Attributed):
    """`` `A `` is constant with no args, `` `A of t & u `` is not, `` `A of & t `` is."""

    name: str
    constant: bool
    args: tuple[CoreType, ...]


@node
class TVariant(Attributed):
    """`[ ]` is closed, `[> ]` is not; only `[< > ]` has `present`. A type is inherited."""

    fields: tuple[RowTag | CoreType, ...]
    closed: bool
    present: tuple[str, ...] | None


@node
class TPoly(Attributed):
    """`'a 'b. t`. There is always a variable."""

    vars: tuple[str, ...]
    type: CoreType


@node
class TPackage(Attributed):
    """`(module S with type t = u)`."""

    name: LongIdent
    constraints: tuple[tuple[LongIdent, CoreType], ...]


@node
class TOpen(Attributed):
    """`M.(t)`."""

    module: LongIdent | LongApply
    type: CoreType


CoreType = (
    TAny
    | TVar
    | TArrow
    | TTuple
    | TConstr
    | TObject
    | TClass
    | TAlias
    | TVariant
    | TPoly
    | TPackage
    | TOpen
    | Extension
)


# Patterns


@node
class PAny(Attributed):
    pass


@node
class PVar(Attributed):
    name: str


@node
class PAlias(Attributed):
    pattern: Pattern
    name: Name


@node
class PInterval(Attributed):
    low: Constant
    high: Constant


@node
class PTuple(Attributed):
    items: tuple[Pattern, ...]


@node
class PConstruct(Attributed):
    """`C`, `C arg` or `C (type existentials) arg`."""

    name: LongIdent
    arg: Pattern | None
    existentials: tuple[Name, ...] = ()


@node
class PVariant(Attributed):
    tag: str
    arg: Pattern | None


@node
class PRecord(Attributed):
    fields: tuple[tuple[LongIdent, Pattern], ...]
    closed: bool


@node
class PArray(Attributed):
    items: tuple[Pattern, ...]


@node
class POr(Attributed):
    left: Pattern
    right: Pattern


@node
class PConstraint(Attributed):
    pattern: Pattern
    type: CoreType


@node
class PType(Attributed):
    """`#name`."""

    name: LongIdent


@node
class PLazy(Attributed):
    pattern: Pattern


@node
class PUnpack(Attributed):
    """`(module M)`; `(module M : S)` wraps it in a `PConstraint` with a `TPackage`."""

    name: Name


@node
class PException(Attributed):
    pattern: Pattern


@node
class PEffect(Attributed):
    effect: Pattern
    continuation: Pattern


@node
class POpen(Attributed):
    module: LongIdent
    pattern: Pattern


Pattern = (
    PAny
    | PVar
    | PAlias
    | Constant
    | PInterval
    | PTuple
    | PConstruct
    | PVariant
    | PRecord
    | PArray
    | POr
    | PConstraint
    | PType
    | PLazy
    | PUnpack
    | PException
    | PEffect
    | POpen
    | Extension
)


# Expressions


@node
class Annotation(Node):
    """`: type`, `:> coercion` or both. In a binding, also `: type abstract. type`."""

    type: CoreType | None
    coercion: CoreType | None = None
    abstract: tuple[Name, ...] = ()


@node
class Binding(Attributed):
    """`pattern annotation = value`. In `let f : 'a. t = e`, the annotation has a `TPoly`."""

    pattern: Pattern
    value: Expr
    annotation: Annotation | None = None


@node
class Case(Node):
    """The body of `pattern -> .` is `Unreachable`."""

    pattern: Pattern
    guard: Expr | None
    body: Expr


@node
class Ident(Attributed):
    name: LongIdent


@node
class Let(Attributed):
    recursive: bool
    bindings: tuple[Binding, ...]
    body: Expr


@node
class Param(Node):
    label: str
    default: Expr | None
    pattern: Pattern


@node
class TypeParam(Node):
    """`(type name)`."""

    name: str


@node
class Cases(Attributed):
    """`function cases`, as the body of a `Function`."""

    cases: tuple[Case, ...]


@node
class Function(Attributed):
    """`fun params : result -> body`. It has a `Param`, or its body is `Cases`, or both."""

    params: tuple[Param | TypeParam, ...]
    result: Annotation | None
    body: Expr | Cases


@node
class Apply(Attributed):
    function: Expr
    args: tuple[tuple[str, Expr], ...]


@node
class Match(Attributed):
    scrutinee: Expr
    cases: tuple[Case, ...]


@node
class Try(Attributed):
    body: Expr
    cases: tuple[Case, ...]


@node
class Tuple(Attributed):
    items: tuple[Expr, ...]


@node
class Construct(Attributed):
    name: LongIdent
    arg: Expr | None


@node
class Variant(Attributed):
    tag: str
    arg: Expr | None


@node
class Record(Attributed):
    fields: tuple[tuple[LongIdent, Expr], ...]
    base: Expr | None


@node
class Field(Attributed):
    record: Expr
    name: LongIdent


@node
class SetField(Attributed):
    record: Expr
    name: LongIdent
    value: Expr


@node
class Array(Attributed):
    items: tuple[Expr, ...]


@node
class If(Attributed):
    test: Expr
    then: Expr
    otherwise: Expr | None


@node
class Sequence(Attributed):
    first: Expr
    second: Expr


@node
class While(Attributed):
    test: Expr
    body: Expr


@node
class For(Attributed):
    pattern: Pattern
    start: Expr
    stop: Expr
    upward: bool
    body: Expr


@node
class Constraint(Attributed):
    expr: Expr
    type: CoreType


@node
class Coerce(Attributed):
    expr: Expr
    source: CoreType | None
    target: CoreType


@node
class Send(Attributed):
    object: Expr
    method: Name


@node
class New(Attributed):
    name: LongIdent


@node
class SetVariable(Attributed):
    """`name <- value`, for an instance variable."""

    name: Name
    value: Expr


@node
class Override(Attributed):
    """`{< name = value >}`."""

    fields: tuple[tuple[Name, Expr], ...]


@node
class LetModule(Attributed):
    name: Name
    module: ModuleExpr
    body: Expr


@node
class LetException(Attributed):
    constructor: ConstructorDecl
    body: Expr


@node
class Assert(Attributed):
    test: Expr


@node
class Lazy(Attributed):
    expr: Expr


@node
class Object(Attributed):
    """`object (self) fields end`: an expression, or a class expression."""

    self: Pattern | None
    fields: tuple[ClassField, ...]


@node
class NewType(Attributed):
    """`fun (type name) -> body`, with no other parameter."""

    name: Name
    body: Expr


@node
class Pack(Attributed):
    """`(module M)`; `(module M : S)` wraps it in a `Constraint` with a `TPackage`."""

    module: ModuleExpr


@node
class LetOpen(Attributed):
    """`let open module in body`, or `M.(body)`."""

    module: ModuleExpr
    body: Expr


@node
class BindingOp(Node):
    """`let* pattern = value`, or `and* ...`."""

    operator: Name
    pattern: Pattern
    value: Expr


@node
class LetOp(Attributed):
    bindings: tuple[BindingOp, ...]
    body: Expr


@node
class Unreachable(Attributed):
    pass


Expr = (
    Ident
    | Constant
    | Let
    | Function
    | Apply
    | Match
    | Try
    | Tuple
    | Construct
    | Variant
    | Record
    | Field
    | SetField
    | Array
    | If
    | Sequence
    | While
    | For
    | Constraint
    | Coerce
    | Send
    | New
    | SetVariable
    | Override
    | LetModule
    | LetException
    | Assert
    | Lazy
    | Object
    | NewType
    | Pack
    | LetOpen
    | LetOp
    | Unreachable
    | Extension
)


# Type declarations


@node
class TypeParameter(Node):
    """`'name`, or `_` (None). `variance` holds any of the characters `+`, `-` and `!`."""

    name: str | None
    variance: str = ""


@node
class LabelDecl(Attributed):
    name: Name
    mutable: bool
    type: CoreType


@node
class ConstructorDecl(Attributed):
    """`name of args`, `name of {record}`, or `name : vars. args -> result`."""

    name: Name
    args: tuple[CoreType, ...] = ()
    record: tuple[LabelDecl, ...] | None = None
    result: CoreType | None = None
    vars: tuple[str, ...] = ()


@node
class ConstructorRebind(Attributed):
    """`name = target`, in an exception or a type extension."""

    name: Name
    target: LongIdent


@node
class TypeDecl(Attributed):
    """At most one of `constructors`, `labels` and `extensible` is set."""

    name: Name
    params: tuple[TypeParameter, ...]
    manifest: CoreType | None = None
    constructors: tuple[ConstructorDecl, ...] | None = None
    labels: tuple[LabelDecl, ...] | None = None
    extensible: bool = False
    private: bool = False
    constraints: tuple[tuple[CoreType, CoreType], ...] = ()


# Classes


@node
class CConstr(Attributed):
    """`[args] name`: a class expression, or a class type."""

    name: LongIdent
    args: tuple[CoreType, ...]


@node
class CFunction(Attributed):
    param: Param
    body: ClassExpr


@node
class CApply(Attributed):
    function: ClassExpr
    args: tuple[tuple[str, Expr], ...]


@node
class CLet(Attributed):
    recursive: bool
    bindings: tuple[Binding, ...]
    body: ClassExpr


@node
class CConstraint(Attributed):
    expr: ClassExpr
    type: ClassType


@node
class COpen(Attributed):
    module: LongIdent
    body: ClassExpr


ClassExpr = CConstr | Object | CFunction | CApply | CLet | CConstraint | COpen | Extension


@node
class Inherit(Attributed):
    parent: ClassExpr
    alias: Name | None
    override: bool = False


@node
class InstanceVariable(Attributed):
    name: Name
    mutable: bool
    value: Expr
    override: bool = False


@node
class Method(Attributed):
    """`annotation` is that of `method name : t = body`, where `t` may be polymorphic."""

    name: Name
    private: bool
    body: Expr
    annotation: Annotation | None = None
    override: bool = False


@node
class VariableSpec(Attributed):
    """`val name : type` in a class type, or a virtual one in a class."""

    name: Name
    mutable: bool
    virtual: bool
    type: CoreType


@node
class MethodSpec(Attributed):
    """`method name : type` in a class type, or a virtual one in a class."""

    name: Name
    private: bool
    virtual: bool
    type: CoreType


@node
class TypeEquation(Attributed):
    """`constraint left = right`."""

    left: CoreType
    right: CoreType


@node
class Initializer(Attributed):
    body: Expr


ClassField = (
    Inherit
    | InstanceVariable
    | Method
    | VariableSpec
    | MethodSpec
    | TypeEquation
    | Initializer
    | Attribute
    | Extension
)


@node
class InheritSpec(Attributed):
    parent: ClassType


ClassTypeField = InheritSpec | VariableSpec | MethodSpec | TypeEquation | Attribute | Extension


@node
class CTSignature(Attributed):
    self: CoreType | None
    fields: tuple[ClassTypeField, ...]


@node
class CTArrow(Attributed):
    label: str
    param: CoreType
    result: ClassType


@node
class CTOpen(Attributed):
    module: LongIdent
    body: ClassType


ClassType = CConstr | CTSignature | CTArrow | CTOpen | Extension


@node
class ClassDecl(Attributed):
    name: Name
    virtual: bool
    params: tuple[TypeParameter, ...]
    body: ClassExpr


@node
class ClassTypeDecl(Attributed):
    """`class type name = type`, or in a signature `class name : type`."""

    name: Name
    virtual: bool
    params: tuple[TypeParameter, ...]
    type: ClassType


# Modules


@node
class FunctorParam(Node):
    name: Name
    type: ModuleType


@node
class MIdent(Attributed):
    name: LongIdent


@node
class MStructure(Attributed):
    items: tuple[StructureItem, ...]


@node
class MFunctor(Attributed):
    """A generative functor has no `param`."""

    param: FunctorParam | None
    body: ModuleExpr


@node
class MApply(Attributed):
    """`F ()` has no `argument`."""

    functor: ModuleExpr
    argument: ModuleExpr | None


@node
class MConstraint(Attributed):
    module: ModuleExpr
    type: ModuleType


@node
class MUnpack(Attributed):
    """`(val expr)`; in `(val e : S)`, `expr` is a `Constraint` with a `TPackage`."""

    expr: Expr


ModuleExpr = MIdent | MStructure | MFunctor | MApply | MConstraint | MUnpack | Extension


@node
class MTIdent(Attributed):
    name: LongIdent


@node
class MTSignature(Attributed):
    items: tuple[SignatureItem, ...]


@node
class MTFunctor(Attributed):
    param: FunctorParam | None
    body: ModuleType


@node
class WithType(Node):
    """`type name = ...`, or with `:=` a `substitution`."""

    name: LongIdent
    declaration: TypeDecl
    substitution: bool


@node
class WithModule(Node):
    name: LongIdent
    target: LongIdent | LongApply
    substitution: bool


@node
class WithModuleType(Node):
    name: LongIdent
    type: ModuleType
    substitution: bool


@node
class MTWith(Attributed):
    type: ModuleType
    constraints: tuple[WithType | WithModule | WithModuleType, ...]


@node
class MTTypeOf(Attributed):
    module: ModuleExpr


@node
class MTAlias(Attributed):
    """The type in the specification `module M = name`."""

    name: LongIdent


ModuleType = MTIdent | MTSignature | MTFunctor | MTWith | MTTypeOf | MTAlias | Extension


# Items of both structures and signatures


@node
class ValueSpec(Attributed):
    """`val name : type`, or `external name : type = primitive`."""

    name: Name
    type: CoreType
    primitive: tuple[str, ...] = ()


@node
class Types(Node):
    """`type ... and ...`. In a signature, `type t := u` is a `substitution`."""

    recursive: bool
    declarations: tuple[TypeDecl, ...]
    substitution: bool = False


@node
class TypeExtension(Attributed):
    name: LongIdent
    params: tuple[TypeParameter, ...]
    constructors: tuple[ConstructorDecl | ConstructorRebind, ...]
    private: bool = False


@node
class ExceptionDecl(Attributed):
    constructor: ConstructorDecl | ConstructorRebind


@node
class ModuleTypeDecl(Attributed):
    name: Name
    type: ModuleType | None
    substitution: bool = False


@node
class ClassTypes(Node):
    declarations: tuple[ClassTypeDecl, ...]


# Items of structures


@node
class Eval(Attributed):
    expr: Expr


@node
class Values(Node):
    recursive: bool
    bindings: tuple[Binding, ...]


@node
class ModuleBinding(Attributed):
    """`module M (X : S) : T = e` binds an `MFunctor` whose body is an `MConstraint`."""

    name: Name
    module: ModuleExpr


@node
class RecursiveModules(Node):
    bindings: tuple[ModuleBinding, ...]


@node
class Open(Attributed):
    module: ModuleExpr


@node
class Classes(Node):
    declarations: tuple[ClassDecl, ...]


@node
class Include(Attributed):
    module: ModuleExpr


# Items of signatures


@node
class ModuleSpec(Attributed):
    name: Name
    type: ModuleType


@node
class ModuleSubstitution(Attributed):
    """`module name := target`."""

    name: Name
    target: LongIdent | LongApply


@node
class RecursiveModuleSpecs(Node):
    modules: tuple[ModuleSpec, ...]


@node
class OpenSpec(Attributed):
    module: LongIdent | LongApply


@node
class IncludeSpec(Attributed):
    type: ModuleType


@node
class ClassSpecs(Node):
    declarations: tuple[ClassTypeDecl, ...]


SharedItem = (
    ValueSpec
    | Types
    | TypeExtension
    | ExceptionDecl
    | ModuleTypeDecl
    | ClassTypes
    | Attribute
    | Extension
)
StructureItem = (
    SharedItem | Eval | Values | ModuleBinding | RecursiveModules | Open | Classes | Include
)
SignatureItem = (
    SharedItem
    | ModuleSpec
    | ModuleSubstitution
    | RecursiveModuleSpecs
    | OpenSpec
    | IncludeSpec
    | ClassSpecs
)
