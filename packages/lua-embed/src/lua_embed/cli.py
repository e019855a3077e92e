"""The `lua-embed` command."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from compilerkit_core.cli import Command, Handler
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from lua_embed import __version__


def _handler(module: str, name: str) -> Handler:
    """Imports its module only when it runs, which keeps `--help` quick."""

    def handle(options: argparse.Namespace) -> int | None:
        handler: Handler = getattr(import_module(f"lua_embed.{module}"), name)
        return handler(options)

    return handle


def _amount(text: str) -> float:
    value = float(text)
    if not 0 <= value < 1e12:
        raise ValueError(text)
    return value


def _add_limits(parser: argparse.ArgumentParser, seconds: float, mebibytes: float) -> None:
    group = parser.add_argument_group("limits on Lua code (0 lifts one)")
    for flag, unit, default in ("time", "SECONDS", seconds), ("memory", "MIB", mebibytes):
        group.add_argument(
            f"--{flag}-limit",
            type=_amount,
            default=default,
            metavar=unit,
            help=f"default: {default}",
        )
    group.add_argument(
        "--depth-limit",
        type=lambda text: int(_amount(text)),
        default=100_000,
        metavar="CALLS",
        help="default: 100000",
    )


def _add_sandbox(parser: argparse.ArgumentParser) -> None:
    _add_limits(parser, 10, 256)
    add = parser.add_argument_group("what the script may reach").add_argument
    add(
        "--path",
        action="append",
        metavar="DIR",
        help="a folder for `require` (default: the script's own); may be repeated",
    )
    add("--allow-files", action="store_true", help="grant `io.open`, `os.remove` and the like")
    add(
        "--allow-processes", action="store_true", help="grant `os.execute`, `io.popen`, `os.getenv`"
    )


def _stubs(options: argparse.Namespace) -> None:
    from compilerkit_core.files import write_atomic
    from lua_embed import Interpreter, Library, stubs

    module, _, name = (options.library or "lua_embed.site.api:DOCUMENTED").partition(":")
    sys.path.insert(0, "")
    try:
        found = getattr(import_module(module), name or "library")
    except (ImportError, AttributeError, ValueError) as error:
        message = f"cannot load `{options.library}`: {error}"
        raise DiagnosticError(Diagnostic.error("no-library", message)) from None
    library = found.library if isinstance(found, Interpreter) else found
    if not isinstance(library, Library):
        message = f"`{options.library}` is neither a Library nor an Interpreter"
        raise DiagnosticError(Diagnostic.error("no-library", message))
    title = "Lua API" if options.library else "Plugin API"
    text = stubs.markdown(library, title) if options.markdown else stubs.luals(library)
    if options.output:
        write_atomic(options.output, text)
    else:
        sys.stdout.write(text)


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("lua-embed", "Sandboxed Lua, and a site generator on it.", __version__)

    run = command.add("run", _handler("scripts", "run"), "run a Lua 5.4 script in the sandbox")
    _add_sandbox(run)
    run.add_argument("script", help="the script, or - for standard input")
    run.add_argument("args", nargs=argparse.REMAINDER, help="its arguments, as `...` and `arg`")
    _add_sandbox(command.add("repl", _handler("scripts", "interact"), "type Lua at a prompt"))

    stubs = command.add("stubs", _stubs, "print LuaLS stubs or a Markdown page for a library")
    stubs.add_argument(
        "library", nargs="?", metavar="MODULE:NAME", help="default: the site generator's plugin API"
    )
    stubs.add_argument("--markdown", action="store_true", help="print a reference page instead")
    stubs.add_argument("-o", "--output", metavar="FILE", help="write to this file")
    return command.main(argv)
