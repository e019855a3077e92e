"""The `caml-llvm` command."""

from __future__ import annotations

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from caml_llvm.options import Options
from compilerkit_core.cli import Command, report

if TYPE_CHECKING:
    from caml_llvm.driver import Compilation

_EPILOG = """\
examples:
  caml-llvm run main.ml -- ARGS    compile in memory, and run
  caml-llvm build src -o main      make an executable from a folder of modules
  caml-llvm -O -e main.ml          short for `caml-llvm compile -O -e main.ml`"""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--") if "--" in words else len(words)
    words, program_arguments = words[:split], words[split + 1 :]
    command = _command()
    command.parser.set_defaults(program_arguments=program_arguments)
    if not set(words) & set(command.subcommands.choices) and any(
        [w.endswith(".ml") for w in words]
    ):
        words.insert(0, "compile")
    gc.disable()
    return command.main(words)


def _command() -> Command:
    command = Command("caml-llvm", "Compile OCaml to native code through LLVM.", "0.1.0", _EPILOG)
    run = command.add("run", _run, "compile a program and run it; its own arguments follow `--`")
    build = command.add("build", _build, "make an executable")
    check = command.add("check", _check, "report errors and warnings, and write nothing")
    types = command.add("types", _check, "print the inferred signatures")
    staged = command.add("compile", _compile, "write FILE.ll, and on request FILE.o and FILE.out")

    for parser in run, build, check, types, staged:
        parser.add_argument(
            "paths", nargs="+", metavar="FILE", help=".ml and .mli files, or a folder"
        )
        parser.add_argument(
            "-v", "--verbose", action="store_true", help="show each stage's result and its time"
        )
        parser.add_argument(
            "--emit",
            metavar="STAGE",
            help="only show a stage: ast, types, lower, a pass, ir, llvm-raw, llvm, asm or obj",
        )
        parser.set_defaults(optimise=True, native=False, check_ir=False, output=None)
    for parser in run, build:
        parser.add_argument(
            "--no-opt",
            dest="optimise",
            action="store_false",
            help="compile quickly, to slower code",
        )
        parser.add_argument("--check-ir", action="store_true", help="check the IR after each pass")
    run.add_argument("--gc-stress", action="store_true", help="collect all the time, for testing")
    run.set_defaults(native=True)
    build.add_argument("-o", "--output", metavar="PATH", help="default: FILE without `.ml`")
    build.add_argument(
        "--native", action="store_true", help="use all of this CPU's features; may run on no other"
    )
    types.set_defaults(emit="types")
    staged.add_argument("-O", "--opt", dest="optimise", action="store_true", help="optimise")
    staged.add_argument("-c", "--compile", action="store_true", help="also write FILE.o")
    staged.add_argument(
        "-e", "--exec", action="store_true", help="also write the program, FILE.out"
    )
    staged.set_defaults(optimise=False)
    stubs = command.add("stubs", _stubs, "write the `.pyi` of a module that Python loads")
    stubs.set_defaults(emit=None)
    stubs.add_argument("paths", nargs=1, metavar="FILE", help="an .ml file, or a folder")
    stubs.add_argument("-o", "--output", metavar="PATH", help="default: FILE.pyi; `-` prints it")
    return command


def _run(arguments: argparse.Namespace) -> int:
    if arguments.emit:
        return _check(arguments)
    import signal

    objects = _objects(arguments)
    from caml_llvm.backend.jit import run_main

    if arguments.gc_stress:
        os.environ["CAML_LLVM_GC_STRESS"] = "1"
    # Python's own handlers would wait until the program ends.
    for number in signal.SIGINT, signal.SIGPIPE:
        signal.signal(number, signal.SIG_DFL)
    sys.stdout.flush()
    return run_main(objects, [arguments.paths[-1], *arguments.program_arguments])


def _build(arguments: argparse.Namespace) -> int:
    if arguments.emit:
        return _check(arguments)
    from caml_llvm.backend.link import link_executable

    stem = _stem(arguments)
    output = _output(arguments, stem + ".out" if os.path.exists(stem + "/") else stem)
    link_executable(_objects(arguments), output)
    return 0


def _check(arguments: argparse.Namespace) -> int:
    """Also shows the stage that `--emit` names, whatever the subcommand."""
    from compilerkit_core.files import write_atomic, write_output

    compilation = _start(arguments)
    if arguments.emit is None:
        compilation.result("types")
    elif arguments.emit == "obj":
        write_atomic(_output(arguments, _stem(arguments) + ".o"), compilation.single_object())
    else:
        write_output(_output(arguments, "-"), compilation.text(arguments.emit))
    _finish(compilation, arguments)
    return 0


def _compile(arguments: argparse.Namespace) -> int:
    if arguments.emit:
        return _check(arguments)
    from caml_llvm.backend.link import link_executable
    from compilerkit_core.files import write_atomic

    compilation, stem = _start(arguments), _stem(arguments)
    text = compilation.text("llvm" if arguments.optimise else "llvm-raw")
    code = compilation.single_object() if arguments.compile else None
    if arguments.exec:
        link_executable([code] if code else compilation.objects(), stem + ".out")
    if code:
        write_atomic(stem + ".o", code)
    write_atomic(stem + ".ll", text)
    _finish(compilation, arguments)
    return 0


def _stubs(arguments: argparse.Namespace) -> int:
    from caml_llvm.embed.loader import compilation_of
    from caml_llvm.embed.stubs import write_stub
    from compilerkit_core.files import write_output

    compilation = compilation_of(arguments.paths[0])
    compilation.result("lower")
    text = write_stub(compilation.schema)
    write_output(_output(arguments, _stem(arguments) + ".pyi"), text)
    _finish(compilation, arguments)
    return 0


def _options(arguments: argparse.Namespace) -> Options:
    return Options(arguments.optimise, arguments.native, arguments.check_ir)


def _start(arguments: argparse.Namespace) -> Compilation:
    from caml_llvm.driver import Compilation

    # Standard output belongs to the program that runs, or to the stage that is shown.
    is_taken = arguments.handler is _run or arguments.emit
    log = (sys.stderr if is_taken else sys.stdout) if arguments.verbose else None
    return Compilation.of_files(arguments.paths, _options(arguments), log)


def _finish(compilation: Compilation, arguments: argparse.Namespace) -> None:
    if compilation.warnings:
        report(compilation.warnings, arguments.error_format)
    if compilation.runner.log:
        print(compilation.runner.timing_table(), file=compilation.runner.log)


def _objects(arguments: argparse.Namespace) -> list[bytes]:
    if arguments.verbose:
        compilation = _start(arguments)
        objects = compilation.objects()
        _finish(compilation, arguments)
        return objects
    from caml_llvm.builds import compile_files

    build = compile_files(arguments.paths, _options(arguments))
    if build.warnings:
        report(build.warnings, arguments.error_format)
    return build.objects


def _stem(arguments: argparse.Namespace) -> str:
    path: str = arguments.paths[-1]
    if os.path.isdir(path):
        return os.path.basename(os.path.abspath(path))
    return "a" if path == "-" else os.path.splitext(path)[0]


def _output(arguments: argparse.Namespace, default: str) -> str:
    from compilerkit_core.files import file_error

    path: str = arguments.output or default
    is_input = path != "-" and os.path.realpath(path) in map(os.path.realpath, arguments.paths)
    if is_input or (path.endswith((".ml", ".mli")) and arguments.emit != "types"):
        raise file_error("output-is-source", path, "the output would overwrite a source file")
    return path
