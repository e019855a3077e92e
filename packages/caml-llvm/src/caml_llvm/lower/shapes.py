"""The whole structure of a type, as far as comparison and hashing can use it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import kinds
from caml_llvm.lower.code import BOXED, box
from caml_llvm.lower.scope import Scope, TypeName
from caml_llvm.typer import predefined, types
from caml_llvm.typer.declarations import Field
from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.types import Type

MAX_SIZE = 40
"""Bounds the work on types that are huge, or that grow with each level of recursion."""
COMPOSITE = ("tuple", "data", "array")


class Shape(NamedTuple):
    """`form` is `int`, `string`, a boxed number's kind, one of `COMPOSITE`, or `opaque`."""

    form: str
    parts: tuple[Shape, ...] = ()
    named: TypeName | None = None
    size: int = 1

    @property
    def name(self) -> str:
        return self.named.ident.name if self.named else self.form

    def __str__(self) -> str:
        parts = [str(part) for part in self.parts]
        if self.named is None:
            return f"({' * '.join(parts)})" if parts else self.form
        return f"({', '.join(parts)}) {self.named.ident.name}" if parts else self.named.ident.name


OPAQUE = Shape("opaque")


class Part(NamedTuple):
    shape: Shape
    mutable: bool = False
    raw: bool = False
    """A float, in a record that holds nothing else."""

    def read(self, block: ir.Expr, index: int) -> ir.Expr:
        if self.raw:
            return box("float", ir.Field(block, index, ir.Type.FLOAT, self.mutable))
        held = ir.Type.INT if self.shape.form == "int" else ir.Type.VALUE
        return ir.Field(block, index, held, self.mutable)


class Layout(NamedTuple):
    """The values of a shape: the number of immediates, and the fields of the block of each tag."""

    immediates: int
    blocks: list[list[Part]]


def shape(type: Type, scope: Scope) -> Shape:
    return _shape(type, scope, MAX_SIZE)


def _shape(type: Type, scope: Scope, room: int) -> Shape:
    found = kinds.head(type, scope)
    inner, inner_scope, named, decl = found
    if isinstance(inner, types.Var):
        result: Shape | None = inner_scope.names.get(inner)
        result = result or kinds.ask_instance(shape, inner, inner_scope)
        return result if result and result.size <= room else OPAQUE
    if named is not None and named.ident in (predefined.STRING, predefined.BYTES):
        return Shape("string")
    if named is not None and named.ident is predefined.ARRAY and room > 1:
        # Without knowing the elements, there is no telling whether they are raw floats.
        element = _shape(inner.parts()[0], inner_scope, room - 1)
        known = element is not OPAQUE and scope.context.trusts_types
        return Shape("array", (element,), named, element.size + 1) if known else OPAQUE
    is_data = bool(named and (decl.constructors or decl.fields)) and not decl.immediate
    if isinstance(inner, types.Tuple) or (is_data and kinds.unboxed_content(decl) is None):
        parts: list[Shape] = []
        size = 1
        for part in inner.parts():
            if size >= room:
                return OPAQUE
            parts.append(_shape(part, inner_scope, room - size))
            size += parts[-1].size
        return Shape("data" if is_data else "tuple", tuple(parts), named, size)
    kind = kinds.kind(inner, inner_scope)
    return Shape(kind) if kind == "int" or kind in BOXED else OPAQUE


def layout(of: Shape) -> Layout:
    """For a composite shape. An array has the layout of an array of one element."""
    if of.named is None or of.form == "array":
        return Layout(0, [[Part(part) for part in of.parts]])
    decl, scope = type_decl(of.named.ident), of.named.scope
    if decl.fields is not None:
        return Layout(0, [_record(decl.fields, of.parts, scope)])
    constructors = decl.constructors or ()
    blocks = []
    for constructor in [constructor for constructor in constructors if constructor.args]:
        params = () if constructor.generalized else types.resolve(constructor.result).parts()
        inner = kinds.with_arguments(scope, params, of.parts)
        if constructor.inline is not None and constructor.inline.fields is not None:
            args = [shape(arg, inner) for arg in types.resolve(constructor.args[0]).parts()]
            blocks.append(_record(constructor.inline.fields, args, scope))
        else:
            blocks.append([Part(shape(arg, inner)) for arg in constructor.args])
    return Layout(len(constructors) - len(blocks), blocks)


def _record(fields: Sequence[Field], args: Sequence[Shape], scope: Scope) -> list[Part]:
    if fields[0].layout == "floats":
        return [Part(Shape("float"), field.mutable, raw=True) for field in fields]
    parts = []
    for field in fields:
        inner = kinds.with_arguments(scope, types.resolve(field.record).parts(), args)
        parts.append(Part(shape(field.type, inner), field.mutable))
    return parts
