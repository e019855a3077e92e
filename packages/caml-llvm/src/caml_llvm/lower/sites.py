"""What the code for an `external` is built from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.primitives import PRIMITIVES
from caml_llvm.lower import code, kinds
from caml_llvm.lower.scope import Scope, Use
from caml_llvm.typer.types import Arrow, Type

T = TypeVar("T")


class Site(NamedTuple):
    """A call of an external, with the type that it has there."""

    use: Use
    arity: int

    def ask(self, question: Callable[[Type, Scope], T], position: int, unknown: T) -> T:
        """Ask about the type of an argument; the one after the last is the result."""
        type, scope = self.use.type, self.use.scope
        assert type is not None
        for step in range(min(position + 1, self.arity)):
            arrow, scope, _, _ = kinds.head(type, scope)
            if not isinstance(arrow, Arrow):
                return unknown
            type = arrow.param if step == position else arrow.result
        return question(type, scope)


class Builtin(NamedTuple):
    """`build` takes a `Site` and the arguments. An `arity` of None allows any."""

    arity: int | None
    build: Callable[..., Expr]


def unboxed(args: Sequence[Expr], types: Sequence[ir.Type]) -> tuple[Expr, ...]:
    return tuple(
        [
            arg
            if type is not ir.Type.FLOAT and type is not ir.Type.WORD
            else code.unbox("float" if type is ir.Type.FLOAT else "int64", arg)
            for arg, type in zip(args, types, strict=True)
        ]
    )


def box_word(kind: str, word: Expr) -> Expr:
    if kind not in code.BOXED:
        return code.prim("int_of_word", word)
    return code.box(kind, code.prim("word_sext32", word) if kind == "int32" else word)


def raw_operation(
    params: Sequence[ir.Type], result: ir.Type, word: str, make: Callable[[tuple[Expr, ...]], Expr]
) -> Builtin:
    """Wrap an operation on raw numbers. Without operands, it takes unit.

    `word` is the kind of integer that the result is, if it is a raw word.
    """

    def build(site: Site, *args: Expr) -> Expr:
        value = make(unboxed(args, params)) if params else ir.Seq(args[0], make(()))
        if result is ir.Type.WORD:
            return box_word(word, value)
        return code.box("float", value) if result is ir.Type.FLOAT else value

    return Builtin(len(params) or 1, build)


def primitive(name: str, word: str) -> Builtin | None:
    """A primitive of the IR, on boxed numbers."""
    if name not in PRIMITIVES:
        return None
    params, result, _ = PRIMITIVES[name]
    return raw_operation(params, result, word, lambda args: ir.Prim(name, args))
