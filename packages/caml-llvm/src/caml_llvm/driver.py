"""The whole pipeline, from source files to object code."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from caml_llvm.ir import check, printer
from caml_llvm.lower.program import lower
from caml_llvm.optimise import pipeline
from caml_llvm.options import Options
from caml_llvm.syntax.parser import parse_implementation, parse_interface
from caml_llvm.typer.printing import show_signature
from caml_llvm.units.load import Checked, check_sources, find_sources
from caml_llvm.units.sources import Sibling, unit_name
from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, did_you_mean
from compilerkit_core.dump import dump
from compilerkit_core.garbage import collector_paused
from compilerkit_core.passes import Pass, PassRunner
from compilerkit_core.source import Source

if TYPE_CHECKING:
    from caml_llvm.backend import llvm
    from caml_llvm.backend.parts import Code
    from caml_llvm.ir.nodes import Program

T = TypeVar("T")


class Compilation:
    """One program on its way through the stages. With `log`, each stage is shown there."""

    def __init__(
        self, sources: Sequence[Source], options: Options, log: TextIO | None = None
    ) -> None:
        self.sources = sources
        self.options = options
        self.runner = PassRunner(log=log, check=options.check_ir)
        self.warnings: list[Diagnostic] = []
        self.stages = [
            Pass("types", self._check, self._show_types),
            Pass("lower", self._lower, printer.show, check.check),
            *pipeline.passes(options.optimise),
            Pass("llvm-raw", self._write, lambda code: self.target.preamble + code.whole()),
            Pass("llvm", lambda code: self.target.combine(code.parts()), str),
        ]
        self._done = 0
        self._only_types = False
        self._sees_lifetimes = False
        self._value: Any = sources

    @classmethod
    def of_files(
        cls, paths: Sequence[str], options: Options, log: TextIO | None = None
    ) -> Compilation:
        with compiling():
            return cls(find_sources(paths), options, log)

    def result(self, stage: str) -> Any:
        """Runs the stages up to this one, which must not have been passed."""
        stop = [step.name for step in self.stages].index(stage) + 1
        with compiling():
            if self._done == 0 and self.runner.log:
                self.runner.run([Pass("ast", _parse, _show_trees)], self.sources)
            self._value = self.runner.run(self.stages[self._done : stop], self._value)
        self._done = stop
        return self._value

    def text(self, stage: str) -> str:
        """What `--emit` shows."""
        shows = {step.name: step.show for step in self.stages}
        self._only_types = stage == "types"
        with compiling():
            if stage == "ast":
                return _show_trees(_parse(self.sources))
            if stage == "asm":
                return self._last("asm", lambda module: self.target.assembly(module))
            if stage == "ir":
                stage = self.stages[-3].name
            if stage in shows:
                return shows[stage](self.result(stage))
        names = ["ast", *shows, "ir", "asm", "obj"]
        raise DiagnosticError(
            Diagnostic.error(
                "unknown-stage",
                f"there is no stage named `{stage}`",
                note="the stages are " + ", ".join(names),
                help=did_you_mean(stage, names),
            )
        )

    def objects(self, *, in_parallel: bool = False) -> list[bytes]:
        """The program's object code, and the runtime's. Going `in_parallel` forks the process."""
        from caml_llvm.backend.runtime import load_runtime

        if in_parallel and not self.runner.log:
            parts = self.result("llvm-raw").parts()
            objects = self.target.compile_apart(parts)
        else:
            objects = [self._last("obj", lambda module: self.target.object_code(module))]
        return [*objects, load_runtime().object_code]

    def single_object(self) -> bytes:
        """One object file with the runtime in it, which needs only libc and libm."""
        from caml_llvm.backend.runtime import load_runtime

        module = self.result("llvm")
        return self.target.object_code(self.target.with_text(module, load_runtime().text))

    @cached_property
    def target(self) -> llvm.Target:
        """It depends on what the program uses, so it is for after the types are checked."""
        # Loading LLVM takes a tenth of a second, which `check` and `types` are spared.
        from caml_llvm.backend import llvm

        options = self.options
        return llvm.Target(
            optimise=options.optimise,
            native=options.native,
            verify=options.check_ir,
            tidy_frames=self._sees_lifetimes,
        )

    def _last(self, name: str, emit: Callable[[llvm.Module], T]) -> T:
        emitted: T = self.runner.run([Pass(name, emit, lambda _: "")], self.result("llvm"))
        return emitted

    def _check(self, sources: Sequence[Source]) -> Checked:
        checked = check_sources(sources, allow_weak=self._only_types)
        self.warnings = list(checked.warnings)
        self._sees_lifetimes = checked.uses.lifetimes
        return checked

    def _show_types(self, checked: Checked) -> str:
        asked = {unit_name(s.name) for s in self.sources if not isinstance(s, Sibling)}
        shown = {u.name: show_signature(u.structure.type) for u in checked.units if u.name in asked}
        if len(shown) == 1:
            return "".join(shown.values())
        return "".join([f"(* {name} *)\n{text}" for name, text in shown.items()])

    def _lower(self, checked: Checked) -> Program:
        log = self.runner.log
        return lower(checked, None if log is None else lambda line: print(line, file=log))

    def _write(self, program: Program) -> Code:
        from caml_llvm.backend.module import write_module
        from caml_llvm.backend.runtime import load_runtime

        return write_module(program, load_runtime().symbols)


@contextmanager
def compiling() -> Iterator[None]:
    """Passes recurse deeply, and make so many lasting objects that collecting them is a waste."""
    with deep_recursion(), collector_paused():
        yield


def _parse(sources: Sequence[Source]) -> list[object]:
    return [
        (parse_interface if s.name.endswith(".mli") else parse_implementation)(s)
        for s in sources
        if not isinstance(s, Sibling)
    ]


def _show_trees(trees: list[object]) -> str:
    return "".join([dump(tree) + "\n" for tree in trees])
