-- Keeps tables with weak keys from holding up the collector, which nothing interrupts.
--
-- A value in such a table lives as long as its key does. The collector passes over all the
-- tables until no more values come alive, so each link (an object as the value of an object)
-- can cost a pass. While that could take long, the tables are strong: their mode is "K", which
-- means nothing to Lua, and `release_keys` collects them at a moment when it is known to be safe.

local core, host = ...
local next, type, rawget, rawset, find = next, type, rawget, rawset, string.find
local getmetatable, collectgarbage, clock = debug.getmetatable, collectgarbage, os.clock
local spend, STORES_PER_SAMPLE = core.spend, core.MEAN_STEP

local MOST_LINKS_TIMES_KB, MOST_SECONDS, MOST_USES, MOST_PARTS = 2e7, 4, 1000, 128
local IS_OBJECT = { table = true, ["function"] = true, thread = true, userdata = true }

-- A mode can be set late, so the first `MOST_USES` tables that get each metatable are noted
-- in `wearers`. Past that, some are unknown, and the metatable can no longer give weak keys.
local uses, wearers, tables = core.weak_keys(), core.weak_keys(), core.weak_keys()
local latest = setmetatable({}, { __mode = "v" }) -- Spares the search if it is the only wearer.
core.uses = uses

local has_tables, are_strong, links, release_kb = false, false, 0, 0
local no_room_kb = math.huge -- The size of heap at which a release last ran out of memory.
local alive -- What the links lead to, while the collector must not follow them one by one.

local function is_weak(mode)
  return type(mode) == "string" and find(mode, "^[^\0vkK]*[kK]") and not find(mode, "^[^\0v]*v")
end

local function mode_for(metatable, strong)
  return (strong or uses[metatable] > MOST_USES) and "K" or "k"
end

local function count_links(object, visit)
  local count = 0
  for key, value in next, object do
    if IS_OBJECT[type(value)] and IS_OBJECT[type(key)] then
      count = count + 1
      if visit then visit(key, value) end
    end
    spend(1)
  end
  return count
end

local function count_all_links(visit)
  local count = 0
  for object in next, tables do count = count + count_links(object, visit) end
  return count
end

-- A stop may cut this short. `are_strong` is then false, and the next poll starts it again.
local function set_strong(strong)
  are_strong, has_tables = false, next(tables) ~= nil
  for object in next, tables do
    local metatable = getmetatable(object)
    if metatable and is_weak(rawget(metatable, "__mode")) then
      rawset(metatable, "__mode", mode_for(metatable, strong))
    else
      tables[object] = nil
    end
  end
  if strong then
    are_strong, alive = true, nil
    release_kb = (collectgarbage("count") + host.memory / 1024) / 2
  end
end

-- A pass covers empty slots too, so only the heap's size bounds it.
local function is_too_much()
  return (links + STORES_PER_SAMPLE) * collectgarbage("count") > MOST_LINKS_TIMES_KB
end

-- Called at each poll. True if a release is due, since Lua's last-ditch collection makes none.
function core.survey_keys()
  if are_strong then
    local kilobytes = collectgarbage("count")
    return kilobytes > release_kb and kilobytes <= no_room_kb
  end
  if has_tables and is_too_much() then set_strong(true) end
end

-- Takes a sampled store.
function core.note_link(object, key, value)
  if tables[object] and IS_OBJECT[type(value)] and IS_OBJECT[type(key)] then
    links = links + STORES_PER_SAMPLE
    core.survey_keys()
  end
end

-- Called just before these tables get weak keys.
local function weaken(objects, metatable)
  for i = 1, #objects do
    local count = tables[objects[i]] and 0 or count_links(objects[i])
    links = links + count
  end
  has_tables = true
  core.survey_keys()
  for i = 1, #objects do tables[objects[i]] = true end
  has_tables = true
  return mode_for(metatable, are_strong)
end

-- Called just before `object` gets `metatable`.
function core.wear(object, metatable)
  local count, mode = uses[metatable], rawget(metatable, "__mode")
  if not count then core.admit(metatable) end
  if mode and is_weak(mode) then
    uses[metatable], wearers[object] = count and math.max(count, 2) or 2, true
    rawset(metatable, "__mode", weaken({ object }, metatable))
  elseif not count then
    uses[metatable], wearers[object], latest[1] = 1, true, object
  elseif count <= MOST_USES then
    uses[metatable], wearers[object] = count + 1, true
  end
end

local function wearers_of(metatable)
  local objects = {}
  for object in next, wearers do
    if rawequal(getmetatable(object), metatable) then objects[#objects + 1] = object end
    spend(1)
  end
  return objects
end

-- Gives the mode to store in a metatable that is in use.
function core.change_mode(metatable, mode)
  if not is_weak(mode) then return mode end
  if is_weak(rawget(metatable, "__mode")) then return mode_for(metatable, are_strong) end
  local only = uses[metatable] == 1 and latest[1]
  local is_only = only and rawequal(getmetatable(only), metatable)
  return weaken(is_only and { only } or wearers_of(metatable), metatable)
end

-- Longer than a pass of the collector's takes.
local function seconds_per_pass()
  local start = clock()
  for _, objects in ipairs({ tables, core.holders }) do
    for object in next, objects do
      for _ in next, object do end
    end
  end
  return clock() - start
end

-- Calls `visit` with all that a function or a small table refers to. False for other values.
local function each_part(value, visit, ...)
  if type(value) == "function" then
    for index = 1, debug.getinfo(value, "u").nups do
      visit(select(2, debug.getupvalue(value, index)), ...)
    end
    return true
  end
  if type(value) ~= "table" then return false end
  local count = 0
  for key, item in next, value do
    count = count + 1
    if count > MOST_PARTS then return false end
    visit(key, ...)
    visit(item, ...)
  end
  visit(getmetatable(value), ...)
  return true
end

-- While this set lives, no link leads to another. A value is in it only if it must be: with
-- just its other parts in it, one that refers to its own key can still be collected.
local function beyond_links()
  local keys, found = {}, {}
  local function keep(part, key)
    if IS_OBJECT[type(part)] and not rawequal(part, key) then found[part] = true end
  end
  count_all_links(function(key) keys[key] = true end)
  count_all_links(function(key, value)
    if keys[value] or not each_part(value, keep, key) then keep(value, key) end
  end)
  return found
end

-- Called after each collection.
function core.release_keys()
  local kilobytes = collectgarbage("count")
  if not are_strong or kilobytes > no_room_kb then return end
  links = count_all_links()
  if links * seconds_per_pass() > MOST_SECONDS then
    local ok, found = pcall(beyond_links)
    if not ok and found ~= "not enough memory" then error(found, 0) end
    if not ok then
      no_room_kb = 0.75 * kilobytes
      return
    end
    alive = found
  end
  set_strong(false)
  collectgarbage()
  set_strong(true)
  links = count_all_links()
  if not (has_tables and is_too_much()) then set_strong(false) end
end
