"""What a compiled module offers, in a form that is cached with its code and needs no compiler."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Basic:
    """`name` is that of a predefined type, or one of the four below."""

    name: str


DYNAMIC = Basic("object")
"""Any Python object: what a type variable stands for, unless a handle says otherwise."""
ANYTHING = Basic("_")
"""In the type of a constant such as `Map.empty`, which holds no such value and fits any type."""
RAW = Basic("value")
"""Held by a handle, whatever it is."""
DISCARDED = Basic("discarded")
"""The unit that a callback gives, whatever it returns."""
UNIT = Basic("unit")
FLOAT = Basic("float")
EXCEPTION = Basic("exn")


@dataclass(frozen=True, slots=True)
class Variable:
    index: int


@dataclass(frozen=True, slots=True)
class Container:
    kind: Literal["list", "array", "option", "tuple"]
    args: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Named:
    """The type that `Schema.declarations[index]` declares."""

    index: int
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Function:
    """`args` are the parameters, and then the result. A label is "", "name" or "?name"."""

    labels: tuple[str, ...]
    args: tuple[Term, ...]

    def flattened(self) -> Function:
        """With the parameters of its result, which a call may go on to give."""
        if not isinstance(self.args[-1], Function):
            return self
        rest = self.args[-1].flattened()
        return Function(self.labels + rest.labels, self.args[:-1] + rest.args)

    def after(self, count: int) -> Term:
        """What is left once it has that many arguments."""
        result, further = self.args[-1], count - len(self.labels)
        if further < 0:
            return Function(self.labels[count:], self.args[count:])
        return result.after(further) if further and isinstance(result, Function) else result


Term = Basic | Variable | Container | Named | Function
"""A type."""

Meanings = frozenset[tuple[Variable, Term]]
"""What some variables stand for."""


def parts(term: Term) -> tuple[Term, ...]:
    return () if isinstance(term, Basic | Variable) else term.args


def subterms(*terms: Term) -> list[Term]:
    found = list(terms)
    for term in found:
        found += parts(term)
    return found


def head(term: Term) -> Term:
    """What is left of it without its parts."""
    return (
        term if isinstance(term, Basic | Variable) else replace(term, args=(UNIT,) * len(term.args))
    )


def substitute(term: Term, meaning: Callable[[Variable], Term]) -> Term:
    if isinstance(term, Basic | Variable):
        return meaning(term) if isinstance(term, Variable) else term
    return replace(term, args=tuple([substitute(arg, meaning) for arg in term.args]))


def instantiate(term: Term, args: Sequence[Term]) -> Term:
    return substitute(term, lambda variable: args[variable.index])


def erase(term: Term) -> Term:
    return substitute(term, lambda _: DYNAMIC)


class Field(NamedTuple):
    """A constructor's arguments have no name."""

    name: str
    type: Term
    mutable: bool = False


class Case(NamedTuple):
    """A record or a constructor. A `hashed` one belongs to a polymorphic variant."""

    name: str
    fields: tuple[Field, ...]
    tag: int = 0
    layout: Literal["plain", "unboxed", "hashed"] = "plain"


@dataclass(slots=True)
class Declaration:
    """Without cases, a type is opaque to Python, and its values are handles."""

    name: str
    """Qualified, as in `Shop.item`."""
    arity: int
    cases: tuple[Case, ...] = ()
    is_record: bool = False
    is_private: bool = False
    is_sequence: bool = False
    """Whether it is the library's `Seq.node`."""
    is_covariant: bool = False
    """Whether no value of its parameters' types can be put into one of its values later."""


class Value(NamedTuple):
    """`export` takes one argument for each of `params`, the names in the function's definition."""

    name: str
    type: Term
    params: tuple[str, ...]
    export: int
    text: str
    """Its type, as OCaml writes it."""
    setters: tuple[tuple[int, int], ...] = ()
    """If it is a record: the position of each mutable field, and the export that sets it."""

    def is_function(self, schema: Schema) -> bool:
        """A sequence counts as data, unless it is defined with a parameter."""
        is_sequence = not self.params and schema.sequence_node(self.type)
        return isinstance(self.type, Function) and not is_sequence


class ExceptionCase(NamedTuple):
    """`id` is that of its constructor at run time, and `export` applies the constructor."""

    name: str
    id: int
    fields: tuple[Field, ...]
    export: int


@dataclass(slots=True)
class Module:
    name: str
    values: list[Value] = field(default_factory=list)
    modules: list[Module] = field(default_factory=list)
    types: dict[str, int] = field(default_factory=dict)
    exceptions: dict[str, int] = field(default_factory=dict)
    """By their ids."""


@dataclass(slots=True)
class Schema:
    root: Module
    declarations: list[Declaration]
    exceptions: dict[int, ExceptionCase]
    helpers: dict[str, int]
    """The exports that are not the user's."""
    export_count: int

    def sequence_node(self, term: Term) -> Named | None:
        """If `term` is a `Seq.t`, the type of its cells."""
        if isinstance(term, Function) and term.labels == ("",) and term.args[0] == UNIT:
            node = term.args[1]
            if isinstance(node, Named) and self.declarations[node.index].is_sequence:
                return node
        return None

    def is_fixed(self, term: Term) -> bool:
        """Whether a value of it holds for good what it was made with, of its type variables."""
        for part in subterms(term):
            if (
                isinstance(part, Named)
                and part.args
                and not self.declarations[part.index].is_covariant
            ):
                return False
            if isinstance(part, Function) or (isinstance(part, Container) and part.kind == "array"):
                return False
        return True

    def show(self, term: Term, *, nested: bool = False) -> str:
        """In OCaml's notation."""
        if isinstance(term, Basic):
            return term.name
        if isinstance(term, Variable):
            return "'" + chr(ord("a") + term.index % 26)
        args = [self.show(arg, nested=True) for arg in term.args]
        if isinstance(term, Function):
            labels = [label and f"{label}:" for label in (*term.labels, "")]
            text = " -> ".join([label + arg for label, arg in zip(labels, args, strict=True)])
        elif isinstance(term, Container) and term.kind == "tuple":
            text = " * ".join(args)
        else:
            name = term.kind if isinstance(term, Container) else self.declarations[term.index].name
            return f"({', '.join(args)}) {name}" if len(args) > 1 else " ".join([*args, name])
        return f"({text})" if nested else text
