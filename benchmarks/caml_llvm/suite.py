"""caml-llvm against ocamlopt: the speed of executables, and the time to build them.

Each folder of `programs` is one group. The optimiser was tuned on `lists` and
`tuned`; the programs in `held_out` were written afterwards.
"""

from __future__ import annotations

import itertools
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.caml_llvm import embedding
from benchmarks.caml_llvm.ocaml import VERSION, Toolchain, find_ocaml
from benchmarks.harness.model import Case, Contender, Context, Missing, Process

PROGRAMS = Path(__file__).parent / "programs"
CAML_LLVM = [sys.executable, "-m", "caml_llvm"]

LIST_LENGTHS = {"merge_sort": 1_000_000, "insertion_sort": 10_000, "list_compare": 1_000_000}
SIZES = {
    "tuned": {
        "interpreter": 7000,
        "rewriting": 2200,
        "maps_and_sets": 24,
        "word_counts": 22,
        "sparse_life": 200,
        "list_pipelines": 2400,
        "seq_pipelines": 460,
        "json_text": 750,
        "printf_report": 1_400_000,
        "sorting": 11,
        "int_arrays": 50,
        "float_matrices": 100,
        "ray_tracer": 2100,
        "backtracking": 120,
        "effects": 300,
        "objects": 400,
        "short_lived": 14_000,
        "live_heap": 700_000,
    },
    "held_out": {
        "type_inference": 2800,
        "compression": 45,
        "sudoku": 2500,
        "clustering": 60,
        "automata": 60,
        "log_analysis": 80,
        "big_numbers": 120,
        "simulation": 2_400_000,
        "game_search": 11,
    },
}
"""Each program's argument, with which ocamlopt's executable takes about a second."""

_QUICK_PROGRAMS = 3
_HIGH_INLINING = ["-inline", "200"]
_LARGE_NURSERY = {"OCAMLRUNPARAM": "s=4M"}
"""32 MB, to which our nursery grows."""
_NO_OCAML = Missing("ocamlopt", f"needs OCaml {VERSION} or micromamba on PATH")


def cases(context: Context) -> Iterator[Case]:
    suite = _Suite(context, find_ocaml(context.tools))
    for name, length in LIST_LENGTHS.items():
        if context.wanted(name):
            yield suite.running("lists", name, stdin=suite.numbers(length), goal=1.5)
    for group, sizes in SIZES.items():
        names = [name for name in sizes if context.wanted(name)]
        for name in names[:_QUICK_PROGRAMS] if context.quick else names:
            yield suite.running(group, name, str(sizes[name]), goal=1.0)
    for lines in [1000] if context.quick else [1000, 10_000]:
        if context.wanted(name := f"build {lines:,} lines"):
            yield suite.building(name, _long_program(lines), goal=0.1 if lines == 1000 else None)
    if context.wanted(name := "run hello, cached"):
        hello = context.scratch / "hello.ml"
        hello.write_text('let () = print_endline "Hello"\n')
        yield Case(name, Process("caml-llvm", [*CAML_LLVM, "run", hello]), group="start-up")
    yield from embedding.cases(context)


def _long_program(lines: int) -> str:
    """The tuned programs, each as a module, over and over."""
    modules: list[str] = []
    paths = itertools.cycle(sorted((PROGRAMS / "tuned").glob("*.ml")))
    while lines > 0:
        modules.append(f"module M{len(modules)} = struct\n{next(paths).read_text()}end\n")
        lines -= modules[-1].count("\n")
    return "".join(modules)


def _run(argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> bytes:
    return subprocess.check_output(argv, env={**os.environ, **(env or {})})


class _Suite:
    def __init__(self, context: Context, ocaml: Toolchain | None) -> None:
        self.scratch = context.scratch
        self.ocaml = ocaml

    def numbers(self, count: int) -> Path:
        generator = random.Random(count)
        numbers = [count, *[generator.randrange(1_000_000) for _ in range(count)]]
        path = self.scratch / f"{count}.txt"
        path.write_text("".join([f"{number}\n" for number in numbers]))
        return path

    def running(
        self, group: str, name: str, *args: str, goal: float, stdin: Path | None = None
    ) -> Case:
        source = Path(shutil.copy(PROGRAMS / group / f"{name}.ml", self.scratch))
        ours, plain, tuned = [source.with_suffix(end) for end in (".ours", ".plain", ".tuned")]
        _run([*CAML_LLVM, "build", source, "-o", ours])
        peers: list[Contender] = [_NO_OCAML]
        if ocaml := self.ocaml:
            _run([ocaml.ocamlopt, source, "-o", plain], ocaml.env)
            _run([ocaml.ocamlopt, *_HIGH_INLINING, source, "-o", tuned], ocaml.env)
            peers = [
                Process("ocamlopt", [plain, *args], stdin),
                Process("ocamlopt, tuned", [tuned, *args], stdin, env=_LARGE_NURSERY),
            ]
        process = Process("caml-llvm", [ours, *args], stdin)
        return Case(name, process, peers, group.replace("_", " "), goal)

    def building(self, name: str, text: str, goal: float | None) -> Case:
        source, executable = self.scratch / "long.ml", self.scratch / "long.exe"
        edits = itertools.count()

        def edit() -> None:
            source.write_text(f"{text}let () = ignore (Sys.opaque_identity {next(edits)})\n")

        def builder(label: str, command: list[str], env: Mapping[str, str]) -> Process:
            argv = [*command, str(source), "-o", str(executable)]
            return Process(
                label, argv, env=env, before=edit, output=lambda _: _run([executable, "1"])
            )

        ocaml = self.ocaml
        peer = builder("ocamlopt", [ocaml.ocamlopt], ocaml.env) if ocaml else _NO_OCAML
        ours = builder("caml-llvm", [*CAML_LLVM, "build"], {})
        return Case(name, ours, [peer], "compile time", goal)
