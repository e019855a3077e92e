"""What a path can stand for: values, types, constructors, modules and classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from caml_llvm.typer.paths import Ident, Kind, Path
from caml_llvm.typer.types import Type, Var, free_variables
from compilerkit_core.source import NO_SPAN, Span


class Primitive(NamedTuple):
    """`external ... = names`, taking `arity` arguments.

    `forms` has "unboxed", "untagged" or "" for each argument, and last for the result.
    """

    names: tuple[str, ...]
    arity: int
    forms: tuple[str, ...]
    noalloc: bool


Role = Literal["plain", "inline", "variable", "self", "ancestor", "hidden"]
"""An inline record and the names that a class binds have restricted uses. Hidden names are
those of a class, while the values of its instance variables are being checked."""


class ValueDecl:
    """`owner` is the class that binds the name, if one does."""

    __slots__ = ("owner", "primitive", "role", "type")

    def __init__(self, type: Type, primitive: Primitive | None = None) -> None:
        self.type = type
        self.primitive = primitive
        self.role: Role = "plain"
        self.owner: ClassScope | None = None


@dataclass(slots=True, eq=False, repr=False)
class Constructor:
    """A variant's constructor, an exception or an extension constructor.

    Constant constructors and those with arguments each count their `tag` from 0.
    With an `inline` record, `args` holds that record's type alone, and the record is the
    constructor's own block. `extension` is the path of an extension's run-time identity.
    """

    name: str
    args: Sequence[Type]
    result: Type
    tag: int = 0
    siblings: Sequence[Constructor] = ()
    inline: TypeDecl | None = None
    extension: Path | None = None
    unboxed: bool = False
    generalized: bool = False
    private: bool = False
    param_names: Sequence[str] = ()
    span: Span = NO_SPAN

    def __repr__(self) -> str:
        return self.name


Layout = Literal["block", "floats", "unboxed", "extension"]
"""A record is a block, a flat float block, its only field, or a block whose fields follow
the identity of an extension constructor."""


@dataclass(slots=True, eq=False, repr=False)
class Field:
    """A record's field. `type` may be a `Poly`; `tag` is that of the record's block."""

    name: str
    type: Type
    record: Type
    mutable: bool
    index: int
    siblings: Sequence[Field] = ()
    layout: Layout = "block"
    tag: int = 0
    private: bool = False
    span: Span = NO_SPAN

    def __repr__(self) -> str:
        return self.name


POSITIVE, NEGATIVE, WEAK, INJECTIVE = 1, 2, 4, 8
"""Variance bits: a parameter may occur positively, negatively, or so that the value restriction
applies to it, and is known to be injective."""
UNKNOWN = POSITIVE | NEGATIVE | WEAK
INVARIANT = UNKNOWN | INJECTIVE


@dataclass(slots=True, eq=False, repr=False)
class TypeDecl:
    """With no constructors or fields, and not extensible, a type is abstract or an alias.

    `local` marks a locally abstract or existential type. The manifest of a `private_row`
    has the type itself for its row variable. `constrained` parameters are not just
    distinct variables.
    """

    params: Sequence[Type] = ()
    manifest: Type | None = None
    constructors: Sequence[Constructor] | None = None
    fields: Sequence[Field] | None = None
    extensible: bool = False
    private: bool = False
    variance: Sequence[int] = ()
    immediate: bool = False
    local: bool = False
    private_row: bool = False
    constrained: bool = False
    inlined: bool = False

    @property
    def is_data(self) -> bool:
        return self.constructors is not None or self.fields is not None or self.extensible


def new_local_type(name: str, scope: int) -> Ident:
    return Ident("type", name, TypeDecl(local=True), scope)


class Signature:
    """Items in order. Each is an identifier, which holds its kind and its definition.

    `is_generic` is set once it has been found to have no weak type variables.
    """

    __slots__ = ("_index", "is_generic", "items")

    def __init__(self, items: Sequence[Ident]) -> None:
        self.items = items
        self.is_generic = False
        self._index: dict[tuple[Kind, str], Ident] | None = None

    def __repr__(self) -> str:
        return f"sig {' '.join([item.name for item in self.items])} end"

    @property
    def index(self) -> dict[tuple[Kind, str], Ident]:
        if self._index is None:
            self._index = {(item.kind, item.name): item for item in self.items}
        return self._index


class FunctorType(NamedTuple):
    """A generative functor has no `param`."""

    param: Ident | None
    result: ModuleType


class NamedType(NamedTuple):
    """The module type that `path` names."""

    path: Path


class AliasType(NamedTuple):
    """The type of a module that is just another name for `path`."""

    path: Path


ModuleType = Signature | FunctorType | NamedType | AliasType


class ModuleTypeDecl(NamedTuple):
    """None for an abstract module type."""

    type: ModuleType | None


class VariableDecl(NamedTuple):
    type: Type
    mutable: bool
    virtual: bool


class MethodDecl(NamedTuple):
    type: Type
    private: bool
    virtual: bool


@dataclass(slots=True, eq=False, repr=False)
class ClassSignature:
    """`self_type` lists the public methods. `name` is the class type that this one is."""

    self_type: Type
    variables: dict[str, VariableDecl]
    methods: dict[str, MethodDecl]
    name: tuple[Path, Sequence[Type]] | None = None

    @property
    def members(self) -> list[tuple[str, VariableDecl | MethodDecl]]:
        return [*sorted(self.variables.items()), *sorted(self.methods.items())]


class ClassScope(NamedTuple):
    """A class body as its methods see it. `coercions` are those of self to `type`."""

    self: Ident
    signature: ClassSignature
    variables: dict[str, Ident]
    virtual: bool
    type: Path | None
    coercions: list[Span]


class ClassArrow(NamedTuple):
    label: str
    param: Type
    result: ClassType


ClassType = ClassSignature | ClassArrow


@dataclass(slots=True, eq=False, repr=False)
class ClassDecl:
    """A class or a class type. `path` is that of its objects' type.

    While its group is being checked, each `#c` is the one type `shared`.
    """

    params: Sequence[Type]
    type: ClassType
    path: Path
    virtual: bool
    constructor: Type | None = None
    shared: Type | None = None


def class_signature(type: ClassType) -> ClassSignature:
    """What a class gives once it has all its arguments."""
    while isinstance(type, ClassArrow):
        type = type.result
    return type


def existentials(constructor: Constructor) -> list[Var]:
    """The variables of a constructor's arguments that its result does not show."""
    shown = set(free_variables(constructor.result))
    return [var for var in free_variables(*constructor.args) if var not in shown]
