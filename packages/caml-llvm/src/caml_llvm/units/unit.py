"""A checked compilation unit."""

from __future__ import annotations

from typing import NamedTuple

from caml_llvm.typer import tree
from caml_llvm.typer.declarations import Signature
from caml_llvm.typer.definitions import module_type
from caml_llvm.typer.paths import UnitIdent


class Unit(NamedTuple):
    """`structure` is as written, with all that the interface hides."""

    ident: UnitIdent
    structure: tree.Structure

    @property
    def name(self) -> str:
        return self.ident.name

    @property
    def signature(self) -> Signature:
        signature = module_type(self.ident)
        assert isinstance(signature, Signature)
        return signature
