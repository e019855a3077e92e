"""The `transpile-hooks` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from compilerkit_core.cli import Command
from transpile_hooks import __version__


def main(argv: Sequence[str] | None = None) -> int:
    command = Command(
        "transpile-hooks",
        "Compile Python to JavaScript that means the same.",
        __version__,
        epilog="Options are also read from [tool.transpile-hooks] in pyproject.toml.",
    )
    run = command.add("run", _run, "compile a program and run it on Node")
    _add_shared(run)
    run.add_argument("args", nargs=argparse.REMAINDER, help="arguments for the program")

    build = command.add("build", _build, "write a program as one JavaScript file")
    _add_shared(build)
    build.add_argument("-o", "--out-dir", metavar="DIR", type=Path, help="default: dist")
    build.add_argument("--emit", choices=("ir", "estree", "js"), help="print this; write nothing")
    build.add_argument("--watch", action="store_true", help="build again whenever a source changes")
    toggle = argparse.BooleanOptionalAction
    build.add_argument("--source-maps", action=toggle, help="write a source map (default: yes)")
    build.add_argument("--exports", action=toggle, help="export to JavaScript (default: yes)")
    return command.main(argv)


def _add_shared(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the program's entry module")
    parser.add_argument("--module", choices=("esm", "commonjs"), help="default: esm")
    parser.add_argument(
        "--plugin",
        action="append",
        dest="plugins",
        metavar="PLUGIN",
        help="a plugin's file or entry point; asked before those of pyproject.toml",
    )
    parser.add_argument(
        "--path", action="append", dest="paths", metavar="DIR", help="search here for modules too"
    )


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    from transpile_hooks.options import Options, read_options

    given = {name: getattr(arguments, name, None) for name in Options._fields}
    configured = read_options(arguments.file)
    for name in ("plugins", "paths"):
        given[name] = (*(given[name] or ()), *getattr(configured, name))
    return {name: value for name, value in given.items() if value is not None}


def _run(arguments: argparse.Namespace) -> int:
    from transpile_hooks.node import run

    return run(arguments.file, arguments.args, **_options(arguments))


def _build(arguments: argparse.Namespace) -> None:
    from transpile_hooks.compiler import build, show

    if arguments.emit:
        sys.stdout.write(show(arguments.file, arguments.emit, **_options(arguments)))
    elif arguments.watch:
        from transpile_hooks.watching import watch

        watch(arguments.file, lambda: _options(arguments), arguments.error_format)
    else:
        build(arguments.file, **_options(arguments))
