-- The standard functions that must not swallow a limit, outlast one, or expose a userdata.

local core = ...
local raw, safe, settle, spend, ids = core.raw, core.safe, core.settle, core.spend, core.ids
local type, rawget, rawset, getmetatable = type, rawget, rawset, debug.getmetatable
local error, yield, status = error, coroutine.yield, coroutine.status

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
  if type(metatable) ~= "table" then return raw.setmetatable(object, metatable) end
  local callee = rawget(metatable, "__call")
  if callee and core.is_endless_call(callee, object) then core.stop("depth") end
  if rawget(metatable, "__mode") then core.watch_keys(object, metatable) end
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
  return raw.rawset(object, key, value)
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
    __newindex = function(_, key, value) list[key] = value end,
  })
end

local LONG = 1 << 22

local function bounded(list, longest)
  if type(list) ~= "table" then return list end
  local length, metatable = #list, getmetatable(list)
  if metatable and rawget(metatable, "__len") or length > longest then
    return paced_view(list, length)
  end
  spend(length >> 12)
  return list
end

function safe.table.insert(list, ...)
  if select("#", ...) == 1 then return raw.insert(list, ...) end
  return raw.insert(bounded(list, LONG), ...)
end

function safe.table.remove(list, position)
  if position == nil then return raw.remove(list) end
  return raw.remove(bounded(list, LONG), position)
end

function safe.table.concat(list, separator, first, last)
  local metatable = getmetatable(list)
  if type(list) == "table" and metatable and rawget(metatable, "__index") then
    list = paced_view(list, #list)
  end
  return raw.concat(list, separator, first, last)
end

local function less(a, b)
  spend(1)
  return a < b
end

function safe.table.sort(list, before)
  if before == nil and type(list) == "table" then
    -- Comparing costs as much as the strings are long, so the heap's size counts too.
    if #list > 1 << 20 or #list * collectgarbage("count") > 1e10 then before = less end
    local first = rawget(list, 1)
    if type(first) == "string" and #first > 1024 then before = less end
  end
  return raw.sort(bounded(list, math.maxinteger), core.paced(before))
end

function safe.table.move(source, first, last, to, target)
  local count = (tonumber(last) or 0) * 1.0 - (tonumber(first) or 0)
  if count < LONG then
    spend(math.max(count, 0) // 4096)
    return raw.move(source, first, last, to, target)
  end
  local view = paced_view(source, 0)
  raw.move(view, first, last, to, (target == nil or rawequal(target, source)) and view or target)
  return target or source
end
