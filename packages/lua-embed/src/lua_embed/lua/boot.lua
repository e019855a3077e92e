-- Runs first: puts the C library out of the way, and closes lupa's doors to Python.
-- A host may leave out any string method, so no file here calls one as `text:method()`.

local core, host = ...

local raw = {}
for _, library in ipairs({ _G, coroutine, table, string }) do
  for name, value in pairs(library) do raw[name] = value end
end
core.raw, core.ODD, host.odd = raw, host.odd, nil
core.safe = { coroutine = {}, string = {}, table = {} }

-- Our own tables with weak keys. No value in them may lead to another key (see weak.lua).
-- `holders` are those whose values are objects, which the collector passes over again.
core.holders = setmetatable({}, { __mode = "k" })
function core.weak_keys(options)
  local made = setmetatable({}, { __mode = "k" })
  core.holders[made] = options and options.holds_objects
  return made
end

core.as_function = python.as_function
local python_objects = getmetatable(python.none)
python_objects.__metatable, python_objects.__tostring = "userdata", nil
python, package.loaded.python = nil, nil

for name, value in pairs(host) do
  if type(value) == "userdata" then host[name] = core.as_function(value) end
end
core.safe.debug = { traceback = debug.traceback }
