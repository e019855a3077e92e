"""`external`: primitives of OCaml, primitives of the IR, and C functions."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.ir import nodes as ir
from caml_llvm.lower import code, foreign, kinds
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.builtins import BUILTINS
from caml_llvm.lower.functions import curried
from caml_llvm.lower.scope import Scope, Use, Value, rule, unsupported
from caml_llvm.lower.sites import Builtin, Site
from caml_llvm.typer import tree, types
from caml_llvm.typer.expand import expand_head


class UncheckedCast(Exception):
    """The program uses `Obj.magic`, so it must be lowered again with less faith in its types."""


class _External(Value):
    __slots__ = ("_builtin", "item", "scope")

    def __init__(self, item: tree.External, scope: Scope) -> None:
        self.item = item
        self.scope = scope
        self._builtin: Builtin | None = None

    def get(self, use: Use) -> ir.Expr:
        return self.call(use, ())

    @property
    def primitive_arity(self) -> int:
        return self.item.primitive.arity

    def call(self, use: Use, args: Sequence[ir.Expr]) -> ir.Expr:
        arity = self.item.primitive.arity
        if len(args) < arity:
            params = [ir.Var("argument") for _ in range(arity)]
            return code.apply(curried(self.item.ident.name, params, self.call(use, params)), args)
        if use.type is None:
            use = Use(self.item.type, self.scope, use.span)
        if self.item.primitive.names[0] == "%identity" and not use.scope.in_library:
            self._check_cast(use.scope)
        if self._builtin is None:
            self._builtin = self._find()
        return code.apply(self._builtin.build(Site(use, arity), *args[:arity]), args[arity:])

    def _check_cast(self, scope: Scope) -> None:
        arrow = expand_head(self.item.type)
        if not scope.context.trusts_types or not isinstance(arrow, types.Arrow):
            return
        if set(types.free_variables(arrow.result)) - set(types.free_variables(arrow.param)):
            raise UncheckedCast

    def _find(self) -> Builtin:
        names, arity = self.item.primitive.names, self.item.primitive.arity
        name = names[0]
        declared = Site(Use(self.item.type, self.scope), arity)
        found = foreign.find(names, arity, declared.ask(kinds.kind, arity, "unknown"))
        if found is None:
            kind = "primitive" if name.startswith("%") else "C function"
            help = "`external` can name OCaml's `%` primitives and the functions of libm"
            raise unsupported(f"the {kind} `{name}` is not available", self.item.span, help)
        _check_arity(self.item, found)
        return found


def _check_arity(item: tree.External, found: Builtin) -> None:
    name, arity = item.primitive.names[0], item.primitive.arity
    if found.arity not in (arity, None):
        raise unsupported(f"`{name}` does not take {arity} arguments", item.span)


@rule(tree.External)
def _external(item: tree.External, scope: Scope, block: Block) -> None:
    if known := BUILTINS.get(item.primitive.names[0]):
        _check_arity(item, known)
    scope.names[item.ident] = _External(item, scope)
