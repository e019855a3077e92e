"""The driver's pipeline, ending in a library for Python instead of an executable."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.driver import Compilation
from caml_llvm.embed.exports import assemble
from caml_llvm.embed.polling import add_polls
from caml_llvm.embed.schema import Schema
from caml_llvm.ir import check, printer
from caml_llvm.ir.nodes import Program
from caml_llvm.lower.blocks import Block
from caml_llvm.lower.program import lower
from caml_llvm.lower.scope import Context
from caml_llvm.options import Options
from caml_llvm.units.load import Checked
from compilerkit_core.passes import Pass
from compilerkit_core.source import Source


class LibraryCompilation(Compilation):
    """Exports the unit of that name, or with None all of them. Lowering sets `schema`."""

    schema: Schema

    def __init__(self, sources: Sequence[Source], options: Options, unit: str | None) -> None:
        super().__init__(sources, options)
        self.unit = unit
        position = [stage.name for stage in self.stages].index("llvm-raw")
        self.stages.insert(position, Pass("polls", add_polls, printer.show, check.check))

    def _lower(self, checked: Checked) -> Program:
        return lower(checked, assemble=self._assemble)

    def _assemble(self, context: Context, top: Block) -> Program:
        program, self.schema = assemble(context, top, self.unit)
        return program
