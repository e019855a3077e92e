"""What `lua-embed run` and `lua-embed repl` give a script beyond the safe library."""

from __future__ import annotations

import argparse
import os
import sys
import threading
import time
from pathlib import Path

from compilerkit_core.cli import report
from compilerkit_core.diagnostics import Diagnostic
from lua_embed import stdlib
from lua_embed.errors import Halt, LimitExceeded
from lua_embed.interpreter import Interpreter
from lua_embed.library import Library, LuaCode
from lua_embed.limits import Limits
from lua_embed.repl import repl

_GRACE_SECONDS = 8


class _Exit(Halt):
    pass


def _exit(status: bool | int = True) -> None:
    raise _Exit(int(not status) if isinstance(status, bool) else status)


def _read_input(size: int | None) -> bytes:
    """A line, or this many bytes."""
    sys.stdout.flush()
    return sys.stdin.buffer.readline(2**26) if size is None else sys.stdin.buffer.read(size)


def _write_error(data: bytes) -> None:
    sys.stdout.flush()
    sys.stderr.write(data.decode(errors="backslashreplace"))


def _interpreter(options: argparse.Namespace, folder: str) -> Interpreter:
    def read_input(size: int | None) -> bytes:
        with lua.clock_paused():
            return _read_input(size)

    helpers = Library("", {"read_input": read_input, "write_error": _write_error})
    source = (Path(__file__).with_name("lua") / "streams.lua").read_text(encoding="utf-8")
    streams = LuaCode(source, stdlib.SAFE + helpers)
    names = ("read", "flush", "lines", "stdin", "stdout", "stderr")
    library = stdlib.SAFE + Library("os", {"exit": _exit})
    library += Library("io", {name: streams[name] for name in names})
    if options.allow_files:
        library = library.replace(stdlib.FILES)
    if options.allow_processes:
        library += stdlib.PROCESSES
    limits = Limits.from_options(options.time_limit, options.memory_limit, options.depth_limit)
    lua = Interpreter(library, limits=limits, path=options.path or [folder])
    return lua


def _watch(lua: Interpreter, options: argparse.Namespace) -> None:
    """End the process if a single operation, which nothing can interrupt, outlasts the limit."""

    def watch() -> None:
        while lua.seconds_overdue < min(max(options.time_limit, 1), _GRACE_SECONDS):
            time.sleep(0.25)
        report(
            [Diagnostic.error(LimitExceeded.code, lua.limits.describe("time"))],
            options.error_format,
        )
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def run(options: argparse.Namespace) -> int:
    lua = _interpreter(options, os.path.dirname(options.script) or os.curdir)
    _watch(lua, options)
    arguments = [os.fsencode(argument) for argument in options.args]
    lua.globals["arg"] = dict(enumerate([os.fsencode(options.script), *arguments]))
    try:
        lua.compile_file(options.script).run(None, args=arguments)
    except _Exit as exit:
        return int(exit.args[0])
    finally:
        sys.stdout.flush()
    return 0


def interact(options: argparse.Namespace) -> int:
    lua = _interpreter(options, os.curdir)
    try:
        repl(lua, lambda error: report(error.diagnostics, options.error_format))
    except _Exit as exit:
        return int(exit.args[0])
    return 0
