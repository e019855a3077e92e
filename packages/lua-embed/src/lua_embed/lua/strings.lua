-- The string functions that could run for long inside C, where nothing interrupts them.
--
-- A pattern goes to the C matcher when its worst case on the subject is short, and to
-- matcher.lua otherwise. Both give the same results.

local core, host = ...
local raw, slow, spend, safe = core.raw, core.slow, core.spend, core.safe
local sized = core.sized
local type, find, byte, sub = type, string.find, string.byte, string.sub

local MOST_STEPS, SHORT_RUN, CHEAP = host.pattern_steps, 64, 1e5

-- The worst case for a subject of n bytes. `run` bounds how far an item can repeat.
local function steps(items, n, anchored, run)
  local total, can_fail, widest = 1, false, 0
  for k = #items, 1, -1 do
    local item = items[k]
    local kind = item.kind
    if item.scans then
      total = total + n
    elseif kind == "?" and can_fail then
      total = total * 2
    elseif item.run and kind ~= "?" and can_fail then
      total = total * (run and run(item.class) or n + 1)
    end
    can_fail = can_fail or kind == "test" or kind == "+" or kind == "again"
    total = total + 1.0 + item.width / 16
    if item.width > widest then widest = item.width end
  end
  -- A run that cannot fail reads its set for each byte.
  return (anchored and total + n or total * (n + 1)) + n * widest / 16
end

-- For each pattern, the longest subject on which it is surely cheap, and its items.
local cheap_below, parsed, known = {}, {}, 0

local function study(pattern)
  if known > 500 then cheap_below, parsed, known = {}, {}, 0 end
  local ok, items = core.settle(
    pcall(core.parse_pattern, byte(pattern) == 94 and sub(pattern, 2) or pattern))
  local n = 0
  while ok and steps(items, 2 * n + 1, false) < math.min(CHEAP, MOST_STEPS) do n = 2 * n + 1 end
  cheap_below[pattern], parsed[pattern], known = n, ok and items, known + 1
end

function core.known_items(pattern) return parsed[pattern] end

-- A lexer tries patterns on one long subject again and again, so its runs are remembered.
local surveyed, runs

local function longest_run(class)
  if runs[class] == nil then
    local short = class ~= "." and #surveyed * #class < MOST_STEPS / 8
      and not find(surveyed, string.rep(class, SHORT_RUN))
    runs[class] = short and SHORT_RUN
  end
  return runs[class]
end

local function is_quick(subject, pattern, may_anchor)
  if parsed[pattern] == nil then study(pattern) end
  local items, anchored = parsed[pattern], may_anchor and byte(pattern) == 94
  if not items then return #subject < 32 and #pattern < 16 end
  if items.length ~= #subject or items.anchored ~= anchored then
    items.length, items.anchored, items.cost = #subject, anchored, steps(items, #subject, anchored)
  end
  local cost = items.cost
  if cost > MOST_STEPS then
    if surveyed ~= subject then surveyed, runs = subject, {} end
    local costs = runs[anchored] or {}
    cost = costs[pattern] or steps(items, #subject, anchored, longest_run)
    runs[anchored], costs[pattern] = costs, cost
    if cost > MOST_STEPS then return false end
  end
  spend(cost // CHEAP)
  return true
end

-- Keeps a call from being a tail call, so that an error in it can be located.
local function pass(...) return ... end

local function text(value) return type(value) == "number" and tostring(value) or value end

-- Which implementation to use, and its first two arguments. C reports bad arguments.
local function choose(subject, pattern, may_anchor)
  if type(subject) == "string" and type(pattern) == "string" then
    return is_quick(subject, pattern, may_anchor) and raw or slow, subject, pattern
  end
  subject, pattern = text(subject), text(pattern)
  if type(subject) ~= "string" or type(pattern) ~= "string" then return raw, subject, pattern end
  return choose(subject, pattern, may_anchor)
end

function safe.string.find(subject, pattern, init, plain)
  local below = cheap_below[pattern]
  if below and type(subject) == "string" and #subject < below then
    return raw.find(subject, pattern, init, plain)
  elseif plain then
    if type(subject) == "string" and type(pattern) == "string" and #pattern > 16 then
      local cost = #subject * #pattern // 16
      if cost > MOST_STEPS then return slow.find_plain(subject, pattern, init) end
      spend(cost // CHEAP)
    end
    return raw.find(subject, pattern, init, plain)
  end
  local with, s, p = choose(subject, pattern, true)
  return pass(with.find(s, p, init))
end

function safe.string.match(subject, pattern, init)
  local below = cheap_below[pattern]
  if below and type(subject) == "string" and #subject < below then
    return raw.match(subject, pattern, init)
  end
  local with, s, p = choose(subject, pattern, true)
  return pass(with.match(s, p, init))
end

function safe.string.gmatch(subject, pattern, init)
  local below = cheap_below[pattern]
  if below and type(subject) == "string" and #subject < below then
    return raw.gmatch(subject, pattern, init)
  end
  local with, s, p = choose(subject, pattern, false)
  return with.gmatch(s, p, init)
end

local function counted(result, count) return sized(result), count end

function safe.string.gsub(subject, pattern, replacement, most)
  local below, kind = cheap_below[pattern], type(replacement)
  if kind == "function" then
    replacement = core.paced(replacement)
  elseif kind == "table" and debug.getmetatable(replacement) then
    local values = replacement
    replacement = function(key)
      spend(1)
      return values[key]
    end
  elseif kind == "string" and #replacement > 256 then
    -- Each match costs the replacement's length, even if its captures are all empty.
    if type(subject) == "string" and #subject * #replacement > MOST_STEPS then
      return counted(slow.gsub(subject, text(pattern), replacement, most))
    end
    spend(#replacement)
  end
  if below and type(subject) == "string" and #subject < below then
    return counted(raw.gsub(subject, pattern, replacement, most))
  end
  local with, s, p = choose(subject, pattern, true)
  return counted(with.gsub(s, p, replacement, most))
end

function safe.string.rep(piece, count, separator)
  local times = tonumber(count)
  if times and times > 1024 and type(text(piece)) == "string" then
    local size = #text(piece) + #raw.rep(separator or "", 1)
    if size == 0 then return "" end
    if size * 1.0 * times > host.memory then core.stop("memory") end
  end
  return (sized(raw.rep(piece, count, separator)))
end

-- The other functions whose result can be far longer than any of their arguments.
local utf8, os = utf8, os
function safe.string.format(...) return (sized(raw.format(...))) end
function safe.string.pack(...) return (sized(string.pack(...))) end
function safe.string.char(...) return (sized(raw.char(...))) end
safe.utf8 = { char = function(...) return (sized(utf8.char(...))) end }
safe.os = { date = function(...) return (sized(os.date(...))) end }
