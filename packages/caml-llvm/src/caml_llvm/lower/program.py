"""Lowers a whole program: the user's units in order, and what they reach of the library."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from caml_llvm.ir import nodes as ir

# Importing these registers their rules.
from caml_llvm.lower import calls, classes, control, data, modules, recursive_modules  # noqa: F401
from caml_llvm.lower.blocks import Block, Mode
from caml_llvm.lower.externals import UncheckedCast
from caml_llvm.lower.objects import write_dispatchers
from caml_llvm.lower.profiles import ProfilePolls
from caml_llvm.lower.scope import Context, Known
from caml_llvm.lower.trail import Trail
from caml_llvm.typer import predefined

if TYPE_CHECKING:
    from caml_llvm.units.load import Checked


Assembler = Callable[[Context, Block], ir.Program]
"""Makes a program of the top level of the user's units."""


def lower(
    checked: Checked, log: Callable[[str], None] | None = None, assemble: Assembler | None = None
) -> ir.Program:
    """`log` is told of each monomorphisation."""
    assemble = assemble or _executable
    lines: list[str] = []
    try:
        program = _lower(Context(checked, log and lines.append, trusts_types=True), assemble)
    except UncheckedCast:
        lines.clear()
        program = _lower(Context(checked, log and lines.append, trusts_types=False), assemble)
    if log is not None:
        for line in lines:
            log(line)
    return program


def _lower(context: Context, assemble: Assembler) -> ir.Program:
    for name, ident in predefined.EXCEPTIONS.items():
        context.root.names[ident] = Known(ir.PREDEFINED_EXCEPTIONS[name])
    top = Block(Mode.TOP)
    for unit in context.checked.units:
        context.add_unit(unit, top)
    polls = ProfilePolls(context) if context.checked.uses.profiles else None
    after_call = polls.after if polls else None
    trail = Trail(context, after_call) if context.checked.uses.backtraces else None
    program = assemble(context, top)
    program.keeps_globals = context.checked.uses.lifetimes
    if polls is not None:
        polls.insert(program)
    if trail is not None:
        trail.insert(program)
    write_dispatchers(context)
    return program


def _executable(context: Context, top: Block) -> ir.Program:
    finish = context.call_library("Stdlib.do_at_exit", ir.UNIT)
    exception = ir.Var("exception")
    uses = context.checked.uses
    reporter = "Printexc.uncaught" if uses.printexc else "CamlinternalExn.uncaught"
    if uses.exception_hooks or uses.backtraces:
        reporter = "Printexc.uncaught_with_hooks"
    report = context.call_library(reporter, exception)
    main = ir.Function("main", (), context.prelude.around(top.around(finish)))
    uncaught = ir.Function("uncaught", (exception,), report)
    return ir.Program(main, uncaught, [main, uncaught, *context.functions])
