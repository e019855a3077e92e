"""What `lua-embed run` and `lua-embed repl` give a script beyond the safe library."""

from __future__ import annotations

import argparse
import os
import sys

from compilerkit_core.cli import report
from lua_embed import stdlib
from lua_embed.errors import Halt
from lua_embed.interpreter import Interpreter
from lua_embed.library import Library, LuaCode
from lua_embed.limits import Limits
from lua_embed.repl import repl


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


_STREAMS = r"""
local pending = ""
local function take(size)
  local text = pending
  if size then
    text, pending = text:sub(1, size), text:sub(size + 1)
    return text .. read_input(size - #text)
  end
  pending = ""
  return text ~= "" and text or read_input()
end

local function read_one(format)
  if type(format) == "number" then
    local text = take(format)
    return (text ~= "" or format == 0) and text or nil
  end
  format = tostring(format or "l"):match("^%*?(.?)")
  if format == "a" then
    local parts = {}
    repeat parts[#parts + 1] = take(1 << 20) until parts[#parts] == ""
    return table.concat(parts)
  end
  if not format:find("[lLn]") then error("bad argument to 'read' (invalid format)", 0) end
  local line = take()
  while format == "n" and line:find("^%s+$") do line = take() end
  if line == "" then return nil end
  if format == "n" then
    line, pending = line:match("^%s*(%S*)(.*)")
    return tonumber(line)
  end
  return format == "l" and line:byte(-1) == 10 and line:sub(1, -2) or line
end

local function read(format, ...)
  local value = read_one(format)
  if value == nil or select("#", ...) == 0 then return value end
  return value, read(...)
end

local function lines(format) return function() return read_one(format) end end
local function nothing(self) return self end

local function output(write)
  local function write_all(self, ...)
    write(table.concat({ ... }))
    return self
  end
  return { write = write_all, flush = nothing, setvbuf = nothing }
end

return {
  read = read,
  flush = nothing,
  lines = function(path, format)
    if path then error("io.lines may not open files without --allow-files", 0) end
    return lines(format)
  end,
  stdin = {
    read = function(_, ...) return read(...) end,
    lines = function(_, format) return lines(format) end,
  },
  stdout = output(io.write),
  stderr = output(write_error),
}
"""


def _interpreter(options: argparse.Namespace, folder: str) -> Interpreter:
    def read_input(size: int | None) -> bytes:
        with lua.clock_paused():
            return _read_input(size)

    helpers = Library("", {"read_input": read_input, "write_error": _write_error})
    streams = LuaCode(_STREAMS, stdlib.SAFE + helpers)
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


def run(options: argparse.Namespace) -> int:
    lua = _interpreter(options, os.path.dirname(options.script) or os.curdir)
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
