-- The standard functions that must not swallow a limit, outlast one, or expose a userdata.

local core = ...
local raw, safe, settle, spend, ids = core.raw, core.safe, core.settle, core.spend, core.ids
local type, rawget, rawset, getmetatable = type, rawget, rawset, debug.getmetatable
local error, yield, status = error, coroutine.yield, coroutine.status
local wear, vet, assign, sized = core.wear, core.vet, core.assign, core.sized

-- Functions that are not script code have no checkpoints, so C must not loop over them.
function core.paced(action)
  if type(action) ~= "function" or raw.byte(debug.getinfo(action, "S").source) == 64 then
    return action
  end
  return function(...)
    spend(1)
    return action(...)
  end
end

function safe.type(value)
  if ids[value] then return "userdata" end
  return type(value)
end

function safe.pcall(...) return settle(raw.pcall(...)) end

function safe.xpcall(action, handler, ...)
  if type(handler) ~= "function" then return raw.xpcall(action, handler) end
  local original
  local function handle(problem)
    if core.is_stopped() then return problem end
    original = problem
    return handler(problem)
  end
  local function finish(ok, ...)
    if not ok then settle(false, original) end
    return settle(ok, ...)
  end
  return finish(raw.xpcall(action, handle, ...))
end

function safe.setmetatable(object, metatable)
  if type(metatable) ~= "table" or type(object) ~= "table" then
    return raw.setmetatable(object, metatable)
  end
  wear(object, metatable)
  if rawget(metatable, "__gc") == nil then return raw.setmetatable(object, metatable) end
  raw.setmetatable(object, nil)
  local finalizer = rawget(metatable, "__gc")
  rawset(metatable, "__gc", nil)
  raw.setmetatable(object, metatable)
  rawset(metatable, "__gc", finalizer)
  core.finalize_later(object)
  return object
end

function safe.rawset(object, key, value)
  if ids[object] then error("bad argument #1 to 'rawset' (table expected, got userdata)", 2) end
  return raw.rawset(object, key, vet(object, key, value, true))
end

-- The collector can be run but not stopped or tuned: the guard relies on its cycles.
function safe.collectgarbage(option)
  if option == "count" or option == "isrunning" then return raw.collectgarbage(option) end
  if option == "incremental" or option == "generational" then return "incremental" end
  if option == "stop" or option == "restart" or option == "setpause" or option == "setstepmul" then
    return 0
  end
  local result = raw.collectgarbage(option)
  core.tidy()
  return result
end

-- lupa mistakes a coroutine that has not started for its function, so each starts at once.
function safe.coroutine.create(body)
  if type(body) ~= "function" then return raw.create(body) end
  local thread = raw.create(function() return body(yield()) end)
  settle(raw.resume(thread))
  return thread
end

function safe.coroutine.resume(thread, ...)
  if type(thread) ~= "thread" then return raw.resume(thread) end
  return settle(core.inside(raw.resume, thread, ...))
end

function safe.coroutine.close(thread)
  if type(thread) ~= "thread" or status(thread) == "running" or status(thread) == "normal" then
    return raw.close(thread)
  end
  return settle(core.inside(raw.close, thread))
end

local function unwrap(thread, was_alive, ok, ...)
  if ok then return ... end
  local problem = ...
  settle(false, problem)
  local caller = debug.getinfo(2, "Sl")
  local function positioned(value)
    if type(value) ~= "string" or not caller or caller.currentline < 0 then return value end
    return caller.short_src .. ":" .. caller.currentline .. ": " .. value
  end
  core.inherit(thread, problem, positioned(problem))
  if was_alive then problem = select(2, safe.coroutine.close(thread)) end
  error(positioned(problem), 0)
end

-- Resumes a coroutine, and raises its error here.
function core.continue(thread, ...)
  return unwrap(thread, status(thread) == "suspended", core.inside(raw.resume, thread, ...))
end

function core.resumer(thread)
  local continue = core.continue
  return function(...) return continue(thread, ...) end
end
core.create = safe.coroutine.create

function safe.coroutine.wrap(body)
  if type(body) ~= "function" then return raw.wrap(body) end
  return core.resumer(core.create(body))
end

-- A view whose every read passes a checkpoint. `__len` can make any table seem huge, and
-- so can a few well-placed keys.
local function paced_view(list, length)
  return setmetatable({}, {
    __len = function() return length end,
    __index = function(_, key)
      spend(1)
      return list[key]
    end,
    __newindex = function(_, key, value) assign(list, key, value) end,
  })
end

local LONG, LONG_WITH_METATABLE = 1 << 22, 1 << 14

-- Pays for `count` accesses to a table by C, or says that they need a view. With a metatable,
-- each can go down a long chain of `__index`.
local function is_too_long(count, has_metatable)
  if count > (has_metatable and LONG_WITH_METATABLE or LONG) then return true end
  if count > 16 then spend(count // (has_metatable and 16 or 1024)) end
end

local function bounded(list)
  if type(list) ~= "table" then return list end
  local length, metatable = #list, getmetatable(list)
  if metatable and rawget(metatable, "__len") or is_too_long(length, metatable) then
    return paced_view(list, length)
  end
  return list
end

function safe.table.insert(list, ...)
  local metatable = getmetatable(list)
  if select("#", ...) == 1 and not (metatable and rawget(metatable, "__len")) then
    return raw.insert(list, ...)
  end
  return raw.insert(bounded(list), ...)
end

function safe.table.remove(list, position)
  if position == nil then return raw.remove(list) end
  return raw.remove(bounded(list), position)
end

function safe.table.concat(list, separator, first, last)
  local metatable = getmetatable(list)
  if type(list) == "table" and metatable and rawget(metatable, "__index") then
    list = paced_view(list, #list)
  end
  return (sized(raw.concat(list, separator, first, last)))
end

local function span(first, last) return (tonumber(last) or 0) * 1.0 - (tonumber(first) or 1) end

function safe.table.unpack(list, first, last)
  if type(list) == "table" then
    if last == nil then last = #list or false end
    local count = first == nil and type(last) == "number" and last or span(first, last)
    if count > 16 and is_too_long(count, getmetatable(list)) then list = paced_view(list, 0) end
  end
  return table.unpack(list, first, last)
end

local function less(a, b)
  spend(1)
  return a < b
end

-- Comparing costs as much as the strings are long, and other values have metamethods.
local function is_quick_to_sort(list)
  for i = 1, #list do
    local item = rawget(list, i)
    local kind = type(item)
    if kind ~= "number" and (kind ~= "string" or #item > 256) then return false end
  end
  return true
end

function safe.table.sort(list, before)
  local items = bounded(list)
  if before == nil and type(list) == "table" then
    if not rawequal(items, list) or #list > 1 << 20 or not is_quick_to_sort(list) then
      before = less
    else
      spend(#list // 16)
    end
  end
  return raw.sort(items, core.paced(before))
end

function safe.table.move(source, first, last, to, target)
  if math.abs((tonumber(to) or 0) * 1.0) < core.SMALL_KEY
    and not is_too_long(span(first, last), getmetatable(source) or getmetatable(target)) then
    return raw.move(source, first, last, to, target)
  end
  local view = paced_view(source, 0)
  local is_within = target == nil or rawequal(target, source)
  raw.move(view, first, last, to, is_within and view or paced_view(target, 0))
  return target or source
end
