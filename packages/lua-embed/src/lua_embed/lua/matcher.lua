-- Lua's patterns, matched in Lua so that a limit can interrupt the backtracking.
--
-- Only the search runs here. Each single item is still tested by the C library, so classes
-- and sets mean exactly what they mean there.

local core = ...
local spend = core.spend
local find, sub, byte, gsub = string.find, string.sub, string.byte, string.gsub
local unpack, error = table.unpack, error

local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then
    if at == #pattern then error("malformed pattern (ends with '%')", 0) end
    return at + 1
  elseif first ~= "[" then
    return at
  end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat
    if at > #pattern then error("malformed pattern (missing ']')", 0) end
    at = at + (sub(pattern, at, at) == "%" and 2 or 1)
    spend(1)
  until sub(pattern, at, at) == "]"
  return at
end

local function literal(text) return (gsub(text, "%W", "%%%0")) end

-- C reads a set from its start for each byte of the subject, so a long one is rewritten.
local function shortened(class)
  if #class <= 256 then return class end
  local members = {}
  for code = 0, 255 do
    local char = string.char(code)
    if find(char, class) then members[#members + 1] = literal(char) end
    spend(#class // 256)
  end
  return members[1] and "[" .. table.concat(members) .. "]" or "[^\0-\255]"
end

-- Splits a pattern, without its anchor, into items. Captures are numbered as they open.
function core.parse_pattern(pattern)
  local items, open, at = { captures = 0 }, {}, 1
  while at <= #pattern do
    local one, two = sub(pattern, at, at), sub(pattern, at, at + 1)
    local item, last
    if one == "(" then
      items.captures = items.captures + 1
      if items.captures > 32 then error("too many captures", 0) end
      item, last = { kind = two == "()" and "position" or "open", index = items.captures }, at
      if two == "()" then last = at + 1 else open[#open + 1] = items.captures end
    elseif one == ")" then
      if not open[1] then error("invalid pattern capture", 0) end
      item, last = { kind = "close", index = table.remove(open) }, at
    elseif one == "$" and at == #pattern then
      item, last = { kind = "test", test = "^$" }, at
    elseif two == "%b" or two == "%f" then
      last = two == "%b" and at + 3 or class_end(pattern, at + 2)
      item = { kind = "test", test = "^" .. two .. shortened(sub(pattern, at + 2, last)) }
      item.scans = two == "%b"
    elseif find(two, "^%%%d") then
      item, last = { kind = "again", index = byte(two, 2) - 48, scans = true }, at + 1
    else
      last = class_end(pattern, at)
      local class = shortened(sub(pattern, at, last))
      if last == at and class ~= "." then class = literal(class) end
      item = { kind = "test", class = class, test = "^" .. class }
      local quantifier = sub(pattern, last + 1, last + 1)
      if find(quantifier, "[*+?-]") then
        item.kind, item.run, last = quantifier, item.test .. "*", last + 1
      end
    end
    items[#items + 1], item.width, at = item, last + 1 - at, last + 1
    spend(1)
  end
  if open[1] then error("unfinished capture", 0) end
  return items
end

-- The class that a match of items[k..] must start with, if there is one.
local function first_class(items, k)
  while items[k] and items[k].index and items[k].kind ~= "again" do k = k + 1 end
  local item = items[k]
  return item and (item.kind == "test" or item.kind == "+") and item.class
end

-- Matches items[k..] at position i, and returns the position after the match.
local function match(subject, items, k, i, starts, captures)
  while true do
    local item = items[k]
    if not item then return i end
    local kind = item.kind
    k = k + 1
    spend(item.scans and 1 + #subject // 4096 or 1)
    if kind == "test" then
      local _, last = find(subject, item.test, i)
      if not last then return nil end
      i = last + 1
    elseif kind == "open" then
      starts[item.index] = i
    elseif kind == "close" then
      starts[-item.index] = i - 1
    elseif kind == "position" then
      captures[item.index] = i
    elseif kind == "again" then
      local last = starts[-item.index]
      if not last then error("invalid capture index %" .. item.index .. " in pattern", 0) end
      local text = sub(subject, starts[item.index], last)
      if sub(subject, i, i + #text - 1) ~= text then return nil end
      i = i + #text
    elseif kind == "-" then
      if not items[k] then return i end
      local skip = item.class == "." and first_class(items, k)
      repeat
        if skip then
          local from = i
          i = find(subject, skip, i)
          spend(((i or #subject) - from) // 256)
          if not i then return nil end
        end
        local after = match(subject, items, k, i, starts, captures)
        if after then return after end
        i = i + 1
      until not find(subject, item.test, i - 1)
      return nil
    else
      local _, last = find(subject, kind == "?" and item.test or item.run, i)
      last = last or i - 1
      spend((last - i + 1) // 256)
      for from = last + 1, kind == "+" and i + 1 or i, -1 do
        local after = match(subject, items, k, from, starts, captures)
        if after then return after end
      end
      return nil
    end
  end
end

-- The first match at or after `from`: its first and last position, and its captures.
-- A match may not end at `forbidden`, which is how `gmatch` and `gsub` make progress.
local function search(subject, items, from, anchored, forbidden)
  local starts, captures = {}, {}
  local skip = not anchored and first_class(items, 1)
  while from <= #subject + 1 do
    if skip then from = find(subject, skip, from) end
    if not from then return nil end
    local after = match(subject, items, 1, from, starts, captures)
    if after and after ~= forbidden then
      for index = 1, items.captures do
        captures[index] = captures[index] or sub(subject, starts[index], starts[-index])
      end
      return from, after - 1, captures
    end
    if anchored then return nil end
    from = from + 1
  end
end

local function values(subject, first, last, captures)
  if captures[1] then return unpack(captures) end
  return sub(subject, first, last)
end

local function start(subject, init)
  init = math.tointeger(tonumber(init or 1))
  if not init then error("bad argument #3 (number has no integer representation)", 0) end
  return init > 0 and init or init == 0 and 1 or math.max(#subject + init + 1, 1)
end

local function prepare(pattern)
  local anchored = byte(pattern) == 94
  local known = core.known_items(pattern)
  return known or core.parse_pattern(anchored and sub(pattern, 2) or pattern), anchored
end

local slow = {}
core.slow = slow

function slow.find_plain(subject, text, init)
  local head, at = sub(text, 1, 16), start(subject, init)
  while true do
    at = find(subject, head, at, true)
    if not at then return nil end
    if sub(subject, at, at + #text - 1) == text then return at, at + #text - 1 end
    spend(1 + #text // 4096)
    at = at + 1
  end
end

function slow.find(subject, pattern, init)
  local items, anchored = prepare(pattern)
  local first, last, captures = search(subject, items, start(subject, init), anchored)
  if not first then return nil end
  return first, last, unpack(captures)
end

function slow.match(subject, pattern, init)
  local items, anchored = prepare(pattern)
  local first, last, captures = search(subject, items, start(subject, init), anchored)
  if not first then return nil end
  return values(subject, first, last, captures)
end

function slow.gmatch(subject, pattern, init)
  local items, from, ended = core.parse_pattern(pattern), start(subject, init), nil
  return function()
    local first, last, captures = search(subject, items, from, false, ended)
    if not first then return end
    from, ended = last + 1, last + 1
    return values(subject, first, last, captures)
  end
end

local function substitute(replacement, whole, ...)
  local value
  if type(replacement) == "function" then
    value = replacement(...)
  elseif type(replacement) == "table" then
    value = replacement[...]
  else
    local captures = { [0] = whole, ... }
    return (gsub(replacement, "%%(.?)", function(char)
      if char == "%" then return char end
      if not find(char, "%d") then error("invalid use of '%' in replacement string", 0) end
      return captures[tonumber(char)]
        or error("invalid capture index %" .. char .. " in replacement string", 0)
    end))
  end
  if value and type(value) ~= "string" and type(value) ~= "number" then
    error("invalid replacement value (a " .. type(value) .. ") in replacement", 0)
  end
  return value or whole
end

function slow.gsub(subject, pattern, replacement, most)
  core.raw.gsub("", "x", replacement, most) -- Lets the C library check the arguments.
  local items, anchored = prepare(pattern)
  local pieces, count, from, ended = {}, 0, 1, nil
  while count < (tonumber(most) or math.huge) do
    local first, last, captures = search(subject, items, from, anchored, ended)
    if not first then break end
    count = count + 1
    pieces[2 * count - 1] = sub(subject, from, first - 1)
    pieces[2 * count] = substitute(
      replacement, sub(subject, first, last), values(subject, first, last, captures))
    from, ended = last + 1, last + 1
    if anchored then break end
  end
  pieces[#pieces + 1] = sub(subject, from)
  return table.concat(pieces), count
end
