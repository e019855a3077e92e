-- Keeps tables with weak keys from holding up the collector, which nothing interrupts.
--
-- A value in such a table lives as long as its key does. The collector passes over all the
-- tables until no more values come alive, so a chain of values that are keys takes quadratic
-- time. While a chain could be long, the tables are strong (their mode is "K", which means
-- nothing to Lua), and `release_keys` collects them with all their values already alive.

local core = ...
local next, type, rawget, rawset, find = next, type, rawget, rawset, string.find
local getmetatable = debug.getmetatable

local MOST_STEPS, POLLS_BETWEEN_SURVEYS = 2e8, 32
local tables = setmetatable({}, { __mode = "k" })
local are_strong, wait = false, 0

local function has_weak_keys(metatable)
  local mode = metatable and rawget(metatable, "__mode")
  return type(mode) == "string" and find(mode, "[kK]") and not find(mode, "v")
end

-- The values that could lead to a key, and the number of entries.
local function links_in(objects)
  local links, entries = {}, 0
  for object in next, objects do
    entries = entries + 1
    for _, value in next, object do
      local kind = type(value)
      if kind == "table" or kind == "function" or kind == "thread" then
        links[#links + 1] = value
      end
      entries = entries + 1
    end
  end
  return links, entries
end

local function set_strong(strong)
  are_strong, wait = strong, 0
  for object in next, tables do
    local metatable = getmetatable(object)
    if has_weak_keys(metatable) then
      rawset(metatable, "__mode", strong and "K" or "k")
    else
      tables[object] = nil
    end
  end
end

local function is_too_much(links, entries) return #links * entries > MOST_STEPS end

-- Called before `object` gets a metatable that has a mode.
function core.watch_keys(object, metatable)
  if type(object) ~= "table" or not has_weak_keys(metatable) then return end
  if not are_strong and is_too_much(links_in({ [object] = true })) then set_strong(true) end
  rawset(metatable, "__mode", are_strong and "K" or "k")
  tables[object] = true
end

-- Called at each poll. The more entries there are, the less often they are counted.
function core.survey_keys()
  wait = wait - 1
  if wait > 0 or are_strong then return end
  local links, entries = links_in(tables)
  wait = POLLS_BETWEEN_SURVEYS + entries // 64
  if is_too_much(links, entries) then set_strong(true) end
end

-- Called after each collection.
function core.release_keys()
  if not are_strong then return end
  local alive = links_in(tables)
  set_strong(false)
  collectgarbage()
  set_strong(true)
  alive = nil
  if not is_too_much(links_in(tables)) then set_strong(false) end
end
