-- Stops a script that passes a limit, and records where errors happen.
--
-- A count hook would slow every instruction, so scripts carry checkpoints instead (see
-- checkpoints.py), which draw on `budget` and call `poll` when it runs out. The hook is
-- armed only while much work could fit between two checkpoints: on a large heap, in deep
-- recursion, in very long blocks, and while there may be a very long string or a table that is
-- slow to resize.
--
-- The files in this folder run without debug information. That keeps them out of messages
-- and tracebacks; they call `raw.name(...)` where a message should name the function.

local core, host = ...
local raw = core.raw
local getinfo, sethook, gethook, time = debug.getinfo, debug.sethook, debug.gethook, os.time
local error, type, find, collectgarbage = error, type, string.find, collectgarbage
local overdue, exceeded, log = host.overdue, host.exceeded, math.log

local MEAN_STEP, HOOK_COUNT, LARGE_HEAP_KB, DEEP, MAX_FRAMES = 256, 100, 32 * 1024, 1000, 24
local STOP = "the script was stopped"
local LONG_STRING, BYTES_BETWEEN_HOOKS, STEPS_BETWEEN_HOOKS = host.long_string, 1e9, 3e9
local max_depth, notable_kb = host.depth, host.memory / 8192
local probe_depth = math.min(DEEP, max_depth)

local budget, step, polls, second = 0, 1, 0, 0
local stopped, hooked, watchful, collected, swept = false, false, false, false, true
local longest, noted_at, hook_count = 0, 0, HOOK_COUNT -- Of strings over `LONG_STRING`.
local slowest = 0 -- The steps of the worst resize among `slow_tables`.
local current, nesting = coroutine.running(), 0
local main = current
local finalizable, finalizing = {}, false
local fault, growth -- The latest error, and the frames that last made the heap grow.
local chunks, slow_tables = core.weak_keys(), core.weak_keys()
core.chunks, core.MEAN_STEP = chunks, MEAN_STEP

-- `return f(x)` drops the caller's frame when `f` is one of our wrappers, which are written
-- in Lua. So scripts note the position of each such `return` in this upvalue.
local last_return
function core.last_return() return last_return end

local entries = core.weak_keys()
function core.entry(wrapper)
  entries[wrapper] = true
  return wrapper
end

-- The number in the name of a script function's first upvalue, which tells its chunk.
local function tag_of(script_function)
  return tonumber(raw.match(debug.getupvalue(script_function, 1) or "", "%d+"))
end

-- A chunk notes the line at which it returns in an upvalue.
local function line_of_return(chunk)
  for index = 1, getinfo(chunk, "u").nups do
    local name, line = debug.getupvalue(chunk, index)
    if find(name, "^_budget.*_line$") then return line end
  end
end

-- A frame for the script's code that a wrapper has called: where a function starts, or where
-- a chunk returned.
function core.definition(wrapper)
  for index = 1, getinfo(wrapper, "u").nups do
    local _, called = debug.getupvalue(wrapper, index)
    local info = type(called) == "function" and tag_of(called) and getinfo(called, "S")
    local line = info and (chunks[called] and line_of_return(called) or info.linedefined)
    if line and line > 0 then
      local what = chunks[called] and "main chunk" or "function at line " .. line
      return raw.sub(info.source, 1, 1024), tag_of(called), line, what
    end
  end
end

-- The source, line and chunk tag of a frame of script code, or of the frame that `info` replaced.
local function position(info)
  if info.currentline > 0 then
    return raw.sub(info.source, 1, 1024), info.currentline, tag_of(info.func) or 0
  end
  if info.istailcall and entries[info.func] and last_return then
    local line, tag, source = raw.match(last_return, "(%d+) (%d+) (.*)")
    return source, tonumber(line), tonumber(tag)
  end
end

-- Appends source, tag, line and description for each of the innermost frames of script code.
local function trace(thread, frames)
  for level = 0, 4 * MAX_FRAMES do
    local info = getinfo(thread, level, "Slnft")
    if not info or #frames >= 4 * MAX_FRAMES then break end
    local source, line, tag = position(info)
    if source and (info.currentline > 0 or not frames[1]) then
      local name = info.name and info.name ~= "?" and "function '" .. info.name .. "'"
      frames[#frames + 1] = source
      frames[#frames + 1] = tag
      frames[#frames + 1] = line
      frames[#frames + 1] = chunks[info.func] and "main chunk"
        or name or info.currentline < 0 and "a tail call" or "function at line " .. info.linedefined
    end
  end
  return frames
end

local function halt()
  budget = -1
  if not stopped then
    -- The hook can halt in the middle of this, and must then take the frames itself.
    fault = { frames = trace(current, {}) }
    stopped = true
  end
  error(STOP, 0)
end

-- Only the host knows whether a stop still holds, or belonged to an earlier call.
local function check()
  second = time()
  if overdue() then halt() end
  stopped = false
end
core.check = check

function core.stop(limit)
  exceeded(limit)
  halt()
end

local function set_worst(size, steps)
  longest, slowest = size, steps
  local count = math.min(HOOK_COUNT, BYTES_BETWEEN_HOOKS / size, STEPS_BETWEEN_HOOKS / steps)
  hook_count = math.ceil(count)
end

local function hook()
  if collected or time() ~= second then
    local kilobytes = collectgarbage("count") or 0
    if collected and kilobytes > notable_kb then growth = trace(current, {}) end
    -- No string is larger than the heap, once those that the host announced have arrived.
    if longest > kilobytes * 1024 and time() > noted_at + 1 then
      set_worst(kilobytes * 1024, slowest)
    end
    if slowest > 0 and not next(slow_tables) then set_worst(longest, 0) end
    collected = false
    hooked = watchful or kilobytes > LARGE_HEAP_KB or longest > LONG_STRING or next(slow_tables)
    if hooked then sethook(hook, "", hook_count) else sethook() end
    check()
  elseif not hooked then
    sethook()
  end
end

-- Fires after each collection, so that no run of large allocations goes unchecked.
-- Finalizers also run while the state closes, so none of ours may call the host.
local cycle = {}
function cycle.__gc()
  collected, swept = true, false
  sethook(hook, "", 1)
  setmetatable({}, cycle)
end
setmetatable({}, cycle)

-- Each coroutine has a hook of its own. Setting it again would start its count again.
local function arm(thread)
  local _, _, count = gethook(thread)
  if not count or count > hook_count then sethook(thread, hook, "", hook_count) end
end

local function watch()
  watchful, hooked = true, true
  arm(current)
end

function core.note_string(size)
  if size > longest then set_worst(size, slowest) end
  noted_at, hooked = time(), true
  arm(current)
end

function core.note_strings(list)
  local long = LONG_STRING
  for i = 1, #list do
    if #list[i] > long then core.note_string(#list[i]) end
  end
end

-- Takes each value that may be a longer string than those it was made from.
function core.sized(value)
  if type(value) == "string" and #value > LONG_STRING then core.note_string(#value) end
  return value
end

-- Takes the steps that resizing a table could take, or nil if they are few.
function core.note_resize(object, steps)
  slow_tables[object] = steps
  if steps then
    if steps > slowest then set_worst(longest, steps) end
    hooked = true
    arm(current)
  end
end

-- Takes what a protected call returned, and goes on unwinding if that was a limit.
local function settle(ok, ...)
  if not ok then
    if stopped then check() end
    local problem = ...
    if problem == "not enough memory" then core.stop("memory") end
    if type(problem) == "userdata" and host.interrupted(problem) then halt() end
    if type(problem) == "string" and #problem < 1024 and (
      find(problem, "stack overflow$") or find(problem, "stack overflow %(")
      or problem == "error in error handling"
    ) then
      core.stop("depth")
    end
  end
  return ok, ...
end
core.settle = settle

-- A script's `__gc` runs here, under the limits, rather than inside the collector.
local function tidy()
  if finalizing then return end
  core.release_keys()
  while finalizable[1] do
    local objects = finalizable
    finalizable = {}
    for i = 1, #objects do
      local metatable = debug.getmetatable(objects[i])
      finalizing = true
      local ok, problem = pcall(metatable and rawget(metatable, "__gc"), objects[i])
      settle(ok, problem)
      finalizing = false
    end
  end
  swept = true
  core.sweep()
end
core.tidy = tidy

local watcher, watchers = {}, nil

-- After a finalizer has passed a limit, the others must not stop every later call.
local function forget_finalizers()
  watcher.__gc, finalizable, finalizing = nil, {}, false
  watcher = { __gc = function(self) finalizable[#finalizable + 1] = self[1] end }
  watchers = core.weak_keys({ holds_objects = true })
end
forget_finalizers()

function core.finalize_later(object)
  watchers[object] = watchers[object] or setmetatable({ object }, watcher)
end

-- How many events to pass over, so that each has the same chance whatever came before it.
local seed = host.seed
local function random_gap(mean)
  seed = seed * 6364136223846793005 + 1442695040888963407
  local bits = (seed ~ seed >> 32) * 0xd6e8feb86659fd93 >> 11
  return log((bits + 1) * 0x1p-53) // log(1 - 1 / mean) | 0
end
core.random_gap = random_gap

-- The step between polls is random, so that no script can tell which of its stores is sampled.
-- It starts again from the shortest whenever the script seems to be slow.
local function pace()
  if core.survey_keys() then swept = false end
  polls = polls + 1
  if time() ~= second then step = 1 end
  if stopped or step < MEAN_STEP or polls & 31 == 0 then
    check()
    if step < MEAN_STEP then step = step * 4 end
  end
  budget = random_gap(step)
end

-- What else compiled code asks of `poll`, by name.
local events = {}
core.events = events

function events.long_block()
  watch()
  return core.poll()
end

function core.poll(event, object, key, value)
  if event then return events[event](object, key, value) end
  pace()
  if getinfo(probe_depth + 2, "") then
    if getinfo(max_depth + 2, "") then core.stop("depth") end
    if not watchful then watch() end
  end
  if not swept then tidy() end
end

-- The checkpoint of library code, true if it polled. Scripts share its first upvalue.
function core.spend(cost)
  budget = budget - cost
  if budget < 0 then
    pace()
    return true
  end
end

function core.begin()
  budget, step, watchful, growth = 0, 1, false, nil
end

local function resumed(previous, ...)
  current, nesting = previous, nesting - 1
  if hooked then arm(current) end
  return ...
end

-- Calls `action`, which runs `thread`, and keeps track of which thread that is.
function core.inside(action, thread, ...)
  if nesting >= 180 then core.stop("depth") end
  local previous = current
  if hooked then arm(thread) end
  current, nesting = thread, nesting + 1
  return resumed(previous, action(thread, ...))
end

-- Keeps the frames of a coroutine whose error is about to be `raised` again in its caller.
function core.inherit(thread, problem, raised)
  if not stopped then
    local inner = fault and fault.inherited and rawequal(fault.value, problem) and fault.frames
    fault = { value = raised, frames = trace(thread, inner or {}), inherited = true }
  end
end

function core.is_stopped() return stopped end

-- Raises the failure of the host function that has just returned.
function core.raise()
  local message, value = host.failure()
  if not message then halt() end
  if value ~= nil then error(value, 0) end
  for level = 2, MAX_FRAMES do
    local info = getinfo(level, "Slft")
    if not info then break end
    local source, line = position(info)
    if source then
      local file = raw.match(source, "^[@=](.*)") or info.short_src
      error(file .. ":" .. line .. ": " .. message, 0)
    end
  end
  error(message, 0)
end

-- lupa takes its message handler from the real globals, which scripts never see.
function debug.traceback(problem)
  if stopped and problem == STOP then return STOP end
  local inner = fault and fault.inherited and rawequal(fault.value, problem) and fault.frames
  local frames = trace(coroutine.running(), inner or {})
  local text = problem
  if type(problem) == "table" then
    local metatable = debug.getmetatable(problem)
    local ok, shown = pcall(tostring, problem)
    text = ok and metatable and rawget(metatable, "__tostring") and shown or nil
  end
  fault = { value = problem, text = text, frames = frames }
  return "error"
end

-- Hands over the latest error: its value, its text and its frames.
function core.report(outermost, out_of_memory)
  local last = not out_of_memory and fault or { frames = growth or {} }
  if outermost or not stopped then fault = nil end
  if outermost then current, nesting, stopped = main, 0, false end
  if outermost and finalizing then forget_finalizers() end
  return last.value, last.text, table.unpack(last.frames)
end
