"""An interactive prompt."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from lua_embed.errors import LuaError, LuaSyntaxError
from lua_embed.interpreter import Chunk, Interpreter
from lua_embed.types.dynamic import LuaValue

_SHOW = """
local type, next, tostring, getmetatable, print = type, next, tostring, getmetatable, print
local format, concat, sort, select = string.format, table.concat, table.sort, select

local function show(value, depth)
  if type(value) == "string" and depth > 0 then return format("%q", value) end
  if type(value) ~= "table" or getmetatable(value) then return tostring(value) end
  if depth > 2 then return "{...}" end
  local items, fields = {}, {}
  while value[#items + 1] ~= nil and #items < 100 do
    items[#items + 1] = show(value[#items + 1], depth + 1)
  end
  for key, item in next, value do
    if #fields + #items >= 100 then return "{" .. concat(items, ", ") .. ", ...}" end
    if not items[key] then
      local plain = type(key) == "string" and key:find("^[%a_][%w_]*$")
      local name = plain and key or "[" .. show(key, depth + 1) .. "]"
      fields[#fields + 1] = name .. " = " .. show(item, depth + 1)
    end
  end
  sort(fields)
  table.move(fields, 1, #fields, #items + 1, items)
  return "{" .. concat(items, ", ") .. "}"
end

return function(...)
  local shown = {}
  for i = 1, select("#", ...) do shown[i] = show((select(i, ...)), 0) end
  if shown[1] then print(concat(shown, "\\t")) end
end
"""


def _read_chunk(lua: Interpreter, name: str, interactive: bool) -> Chunk:
    """Read lines until they make an expression or a statement."""
    code = input("> " * interactive)
    while True:
        with suppress(LuaSyntaxError):
            return lua.compile(code, name, translation=f"return {code}")
        try:
            return lua.compile(code, name)
        except LuaSyntaxError as error:
            if not error.message.endswith("<eof>") and not _is_open_expression(lua, code):
                raise
            try:
                code += "\n" + input(">> " * interactive)
            except EOFError:
                raise error from None


def _is_open_expression(lua: Interpreter, code: str) -> bool:
    try:
        lua.compile(f"return {code}")
    except LuaSyntaxError as error:
        return error.message.endswith("near <eof>")
    return False


def repl(lua: Interpreter, report: Callable[[LuaError], None]) -> None:
    """Run what is typed, and show its results, until the input ends."""
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401  (importing it gives `input` history and editing)
        print("Lua 5.4 in lua-embed. Ctrl-D leaves.")
    show = lua.dostring(_SHOW, Callable[..., None], env=lua.environment())
    for number in count(1):
        try:
            show(*_read_chunk(lua, f"<input {number}>", interactive).run(tuple[LuaValue, ...]))
        except LuaError as error:
            sys.stdout.flush()
            report(error)
        except KeyboardInterrupt:
            if not interactive:
                raise
            print("\ninterrupted")
        except EOFError:
            print(end="\n" * interactive)
            return
