"""What all the commands do alike: `--error-format`, reporting and exit statuses."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.garbage import lasting_imports

ERROR_FORMATS = ("human", "short", "json", "github")

Handler = Callable[[argparse.Namespace], int | None]


class Command:
    """A command with subcommands. Handlers import what they need, to keep `--help` quick."""

    def __init__(self, name: str, description: str, version: str, epilog: str = "") -> None:
        self.parser = argparse.ArgumentParser(
            prog=name,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.parser.add_argument("--version", action="version", version=f"{name} {version}")
        _add_error_format(self.parser, "human")
        self.subcommands = self.parser.add_subparsers(metavar="COMMAND", required=True)

    def add(self, name: str, handler: Handler, help: str) -> argparse.ArgumentParser:
        """Declare a subcommand, and return its parser for the caller to add arguments to."""
        parser = self.subcommands.add_parser(name, help=help, description=help)
        _add_error_format(parser, argparse.SUPPRESS)
        parser.set_defaults(handler=handler)
        return parser

    def main(self, argv: Sequence[str] | None = None) -> int:
        """Run the chosen subcommand, and return the process's exit status."""
        _prepare_streams()
        arguments = argparse.Namespace(error_format="human")
        try:
            try:
                self.parser.parse_args(argv, arguments)
            finally:
                sys.stdout.flush()  # `--help` prints, and then exits.
            status: int = arguments.handler(arguments) or 0
            sys.stdout.flush()
        except DiagnosticError as error:
            report(error.diagnostics, arguments.error_format)
            return 1
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:
            _discard_stdout()
            return 141
        except OSError as error:
            report([Diagnostic.error("system", str(error))], arguments.error_format)
            _discard_stdout()
            return 1
        except MemoryError:
            report([Diagnostic.error("out-of-memory", "out of memory")], arguments.error_format)
            return 1
        return status


def lazy_handler(module: str, name: str) -> Handler:
    """The handler of that name in a module that is imported only when the subcommand runs."""

    def handle(arguments: argparse.Namespace) -> int | None:
        with lasting_imports():
            handler: Handler = getattr(import_module(module), name)
        return handler(arguments)

    return handle


def report(diagnostics: Iterable[Diagnostic], error_format: str = "human") -> None:
    """Print diagnostics on standard error, in colour only on a terminal."""
    from compilerkit_core.render import render

    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    sys.stderr.write(render(diagnostics, error_format, sys.stderr.isatty() and not plain))
    sys.stderr.flush()


def _add_error_format(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--error-format",
        choices=ERROR_FORMATS,
        default=default,
        help="how to print errors and warnings (default: human)",
    )


def _prepare_streams() -> None:
    """Output is UTF-8 in any locale. A stream that was closed, as by `>&-`, is the null device."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream, errors in (sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)


def _discard_stdout() -> None:
    """Python flushes standard output at exit, which must not fail a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
