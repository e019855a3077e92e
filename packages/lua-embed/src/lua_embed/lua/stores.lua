-- Sees the stores that could hold up Lua's C code, which nothing interrupts: every one to
-- `__call` or `__mode`, and a random sample of the others. Scripts come here through the code
-- that operations.py adds, and the library through `vet` and `assign`.

local core = ...
local spend, uses, events = core.spend, core.uses, core.events
local type, select, rawget, getmetatable = type, select, rawget, debug.getmetatable

local LONGEST_CHAIN = 5000

-- Lua follows a chain of `__call` tables without a limit, so a metatable never holds a table
-- there. Each link of a chain adds an argument.
local function callable(callee)
  if type(callee) ~= "table" then return callee end
  return function(...)
    if select("#", ...) > LONGEST_CHAIN then core.stop("depth") end
    spend(1)
    return callee(...)
  end
end

-- Called before a table is first used as a metatable.
function core.admit(metatable)
  local callee = rawget(metatable, "__call")
  if callee then rawset(metatable, "__call", callable(callee)) end
end

-- The table that a store will change, unless a function takes over.
local function destination(object, key)
  for _ = 0, 2000 do
    if type(object) ~= "table" then return nil end
    local metatable = getmetatable(object)
    local onward = metatable and rawget(metatable, "__newindex")
    if onward == nil or rawget(object, key) ~= nil then return object end
    object = onward
  end
end

-- Gives the value to store. No script code runs from here until the store.
local function vet(object, key, value, is_raw)
  local is_sampled = spend(1)
  if key == "__call" or key == "__mode" then
    object = is_raw and object or destination(object, key)
    if not uses[object] then return value end
    if key == "__call" then return callable(value) end
    return core.change_mode(object, value)
  elseif is_sampled then
    object = is_raw and object or destination(object, key)
    if type(object) ~= "table" then return value end
    local kind = type(key)
    local note = (kind == "number" or kind == "string") and core.note_key or core.note_link
    note(object, key, value)
  end
  return value
end

local function assign(object, key, value) object[key] = vet(object, key, value) end
core.vet, core.assign, events.store = vet, assign, vet

function events.guard(object)
  if type(object) ~= "table" then return object end
  return setmetatable({}, { __newindex = function(_, key, value) assign(object, key, value) end })
end

function events.built(object)
  core.audit_keys(object)
  return object
end
