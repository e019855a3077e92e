"""The `lua-embed` command."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from compilerkit_core.cli import Command, lazy_handler
from lua_embed import __version__
from lua_embed.site import SOUPAULT_VERSION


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


def _add_site(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--config", metavar="FILE", help="default: $SOUPAULT_CONFIG, soupault.toml or soupault.conf"
    )
    add("--site-dir", metavar="DIR", help="the folder of the sources")
    add("--build-dir", metavar="DIR", help="the folder of the output")
    add("--site-url", metavar="URL", help="what goes before each page's URL")
    add("--profile", action="append", default=[], metavar="NAME", help="turn on a build profile")
    add("--dump-index-json", metavar="FILE", help="write the site index to this file")
    add("--verbose", action="store_true", default=None, help="log each step")
    add("--debug", action="store_true", default=None, help="log in detail")
    add("--force", action="store_true", default=None, help="build everything again")
    add("--no-caching", dest="caching", action="store_false", default=None, help="keep no cache")
    add("--strict", choices=("true", "false"), help="has no effect: every error stops the build")
    add("-j", "--jobs", type=int, metavar="N", help="processes to build with (default: one a core)")
    _add_limits(parser, 10, 1024)


def _add_site_commands(command: Command) -> None:
    build = command.add(
        "build",
        lazy_handler("lua_embed.site.commands", "build"),
        "build the soupault site in this folder",
    )
    _add_site(build)
    build.add_argument("--list-inputs", metavar="FILE", help=argparse.SUPPRESS)
    build.add_argument(
        "--version",
        action="version",
        version=f"lua-embed {__version__} (soupault {SOUPAULT_VERSION})",
    )
    actions = build.add_argument_group("instead of building").add_mutually_exclusive_group()
    for action, help in [
        ("build", argparse.SUPPRESS),
        ("init", "do as `lua-embed init` does"),
        ("show-default-config", "print the default settings"),
        ("show-effective-config", "print the config with defaults and flags applied"),
        ("version-number", "print the release of soupault that this follows"),
    ]:
        actions.add_argument(
            f"--{action}", dest="action", action="store_const", const=action, help=help
        )

    serve = command.add(
        "serve",
        lazy_handler("lua_embed.site.serve", "serve"),
        "serve the site, and rebuild it on a change",
    )
    _add_site(serve)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")

    init = command.add(
        "init", lazy_handler("lua_embed.site.commands", "init"), "start a small site"
    )
    init.add_argument("folder", nargs="?", default=".", help="default: this folder")
    init.add_argument("--site-dir", metavar="DIR", help="the folder of the sources")
    init.add_argument("--build-dir", metavar="DIR", help="the folder of the output")


def _stubs(options: argparse.Namespace) -> None:
    from compilerkit_core.files import write_output
    from lua_embed import Library, stubs

    library = Library.load(options.library or "lua_embed.site.api:documented")
    title = "Lua API" if options.library else "Plugin API"
    text = stubs.markdown(library, title) if options.markdown else stubs.luals(library)
    write_output(options.output, text)


def main(argv: Sequence[str] | None = None) -> int:
    command = Command("lua-embed", "Sandboxed Lua, and a site generator on it.", __version__)

    run = command.add(
        "run", lazy_handler("lua_embed.scripts", "run"), "run a Lua 5.4 script in the sandbox"
    )
    _add_sandbox(run)
    run.add_argument("script", help="the script, or - for standard input")
    run.add_argument("args", nargs=argparse.REMAINDER, help="its arguments, as `...` and `arg`")
    _add_sandbox(
        command.add("repl", lazy_handler("lua_embed.scripts", "interact"), "type Lua at a prompt")
    )

    stubs = command.add("stubs", _stubs, "print LuaLS stubs or a Markdown page for a library")
    stubs.add_argument(
        "library", nargs="?", metavar="MODULE:NAME", help="default: the site generator's plugin API"
    )
    stubs.add_argument("--markdown", action="store_true", help="print a reference page instead")
    stubs.add_argument("-o", "--output", metavar="FILE", help="write to this file")
    _add_site_commands(command)
    return command.main(argv)
