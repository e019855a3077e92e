-- What the host needs in order to move tables and userdata across in few calls.

local core, host = ...
local raw, spend, vet = core.raw, core.spend, core.vet
local type, next, unpack, mathtype = type, next, table.unpack, math.type
local setmetatable = setmetatable

-- A userdata is an empty table with a locked metatable. Python objects stay in Python,
-- under the number in `ids`, so no script can reach their attributes.
local ids = core.weak_keys()
local proxies = setmetatable({}, { __mode = "v" })
local has_proxies, made = false, 0
core.ids = ids

local function kind_of(value) return ids[value] and debug.getmetatable(value).__name end

function core.proxy(id, metatable)
  local proxy = proxies[id]
  if not proxy then
    if type(id) ~= "number" then return id end
    -- The collector cannot see what a proxy keeps alive in Python, so it is told of more.
    made = made + 1
    if made & 63 == 0 then collectgarbage("step", 24) end
    proxy = setmetatable({}, metatable)
    proxies[id], ids[proxy], has_proxies = proxy, id, true
  end
  return proxy
end

function core.live_ids()
  local live, count = {}, 0
  for _, id in next, ids do
    count = count + 1
    live[count] = id
  end
  has_proxies = count > 0
  return live, count
end

function core.sweep()
  if has_proxies and host.sweep() then core.raise() end
end

local function reflect(direct, reflected, name)
  return function(a, b)
    if direct and (kind_of(a) == name or not reflected) then return (direct(a, b)) end
    return (reflected(b, a))
  end
end

function core.define_userdata(metatable, name, methods, getters, setters, meta)
  local function refusal(operation)
    return function() error("attempt to " .. operation .. " a " .. name .. " value", 2) end
  end
  metatable.__len, metatable.__pairs = refusal("get length of"), refusal("iterate over")
  for event, action in next, meta do
    local mirrored = raw.match(event, "^r(__.*)")
    if mirrored then
      metatable[mirrored] = reflect(meta[mirrored], action, name)
    elseif not meta["r" .. event] then
      metatable[event] = action
    end
  end
  local get, set, equal = meta.get, meta.set, meta.__eq
  metatable.__name, metatable.__metatable = name, name
  metatable.__index = not (get or next(getters)) and methods or function(self, key)
    local method = methods[key]
    if method then return method end
    local getter = getters[key]
    if getter then return (getter(self)) end
    if get then return (get(self, key)) end
  end
  function metatable.__newindex(self, key, value)
    if setters[key] then return (setters[key](self, value)) end
    if set and not (getters[key] or methods[key]) then return (set(self, key, value)) end
    local problem = getters[key] and "field '%s' of %s is read-only" or "no field '%s' in %s"
    error(raw.format(problem, tostring(key), name), 2)
  end
  function metatable.__eq(a, b) return kind_of(a) == kind_of(b) and (equal(a, b)) end
end

-- How a mismatch shows what it found.
function core.describe(value)
  local kind = type(value)
  if ids[value] then return kind_of(value) end
  if kind == "string" then
    local shown = #value > 40 and raw.sub(value, 1, 37) .. "..." or value
    return "string " .. raw.gsub(raw.format("%q", shown), "\n", "n")
  end
  return (kind == "number" or kind == "boolean") and kind .. " " .. tostring(value) or kind
end

function core.id_or_description(value)
  if value ~= nil then return core.describe(value) end
end

function core.is_callable(value)
  local metatable = debug.getmetatable(value)
  return type(value) == "table" and metatable and rawget(metatable, "__call") ~= nil
end

function core.constant(...)
  local values = table.pack(...)
  return function() return unpack(values, 1, values.n) end
end

core.answer = { false } -- The result of a host function that was entered by assignment.

function core.identify(value) return ids[value] end
function core.identity(value) return value end
function core.address(value) return raw.format("%p", value) end
function core.get(object, key) return object[key] end
function core.length(object) return #object end
core.slice, core.status, core.same = unpack, coroutine.status, rawequal

function core.fresh_tables(count)
  local tables = {}
  for i = 1, count do tables[i] = tables end
  return unpack(tables)
end

-- A list's length, up to its greatest key; or else what makes this no list.
function core.list_length(list)
  if type(list) ~= "table" or ids[list] then return core.describe(list) end
  local metatable = debug.getmetatable(list)
  if metatable and rawget(metatable, "__len") then return math.tointeger(#list) or 0 end
  -- `next` gives a sequence in order, and other keys after it.
  local length = #list
  if length > 256 and next(list) == 1 and rawget(list, length - 64) ~= nil then
    local key = length - 64
    while key < length and next(list, key) == key + 1 do key = key + 1 end
    if key == length and next(list, key) == nil then return length end
  end
  local count = 0
  for key in next, list do
    count = count + 1
    if key ~= count and (type(key) ~= "number" or mathtype(key) ~= "integer" or key < 1) then
      return "a table with the key " .. core.describe(key)
    end
    if key > length then length = key end
  end
  spend(count >> 8)
  return length
end

local function join(list, length)
  local size = 0
  for i = 1, length do size = size + #list[i] end -- Fails for a number, unlike `concat`.
  return size < 1 << 25 and table.concat(list, "\0", 1, length) or nil
end

function core.joined(list, length)
  if debug.getmetatable(list) then return nil end
  local ok, joined = pcall(join, list, length)
  return ok and joined or nil
end

-- Opens any table in one call: "userdata" and its id; "list" and its items, if the keys are
-- 1 to n; or "dict" and its keys and values. Past `most` values, only what it is, and `n`.
function core.unfold(object, most)
  if ids[object] then return "userdata", ids[object] end
  local length, count, is_list = rawlen(object), 0, true
  for key in next, object do
    count = count + 1
    if key ~= count and (mathtype(key) ~= "integer" or key < 1 or key > length) then
      is_list = false
    end
  end
  is_list = is_list and count == length and count > 0
  if 2 * count > most or debug.getmetatable(object) then
    return is_list and "long list" or "long dict", length
  elseif is_list then
    return "list", unpack(object, 1, length)
  elseif count == 0 then
    return "long dict", 0
  end
  return "dict", unpack((core.entries(object)), 1, 2 * count)
end

function core.fields(object, ...)
  if type(object) ~= "table" or ids[object] then return core.describe(object), nil end
  local values = { ... }
  local count = #values
  for i = 1, count do values[i] = object[values[i]] end
  if count == 0 then return false, nil end
  return false, unpack(values, 1, count)
end

-- Enough of a table's keys to choose between records, each ended by a NUL.
function core.some_keys(object)
  local keys, count = {}, 0
  for key in next, object do
    count = count + 1
    keys[count] = (type(key) == "string" and #key < 256 and key or "") .. "\0"
    if count == 256 then break end
  end
  return table.concat(keys)
end

-- A table's keys and values in turn, and how many those are; false for other values.
function core.entries(object)
  if type(object) ~= "table" or ids[object] then return false, core.describe(object) end
  local flat, count = {}, 0
  for key, value in pairs(object) do
    flat[count + 1], flat[count + 2], count = key, value, count + 2
    if count & 31 == 0 then spend(16) end
  end
  return flat, count
end

-- The keys may be a script's, but one batch of them is too few to be slow.
function core.update(object, _, ...)
  local flat = { ... }
  if object then
    for i = 1, select("#", ...), 2 do object[flat[i]] = vet(object, flat[i], flat[i + 1]) end
    return object
  end
  object = {}
  for i = 1, select("#", ...), 2 do object[flat[i]] = flat[i + 1] end
  return object
end

-- Compiles generated glue, without debug information like the rest of this folder.
function core.glue(source, ...)
  return load(string.dump(assert(load(source)), true))(core, ...)
end

-- The Python half of a host function is only generated when a script first calls it.
function core.link(linked)
  if type(linked) == "number" then linked = host.link(linked) end
  if not linked then core.raise() end
  return linked
end
