-- Stops a script before it has a table that would take long to resize.
--
-- Lua puts a number key at its hash modulo 2^n - 1. Keys that are spread out at one size can
-- all meet at another, and moving them there is one operation of quadratic time. That takes
-- thousands of stores, so a random sample of stores is enough to tell when to count a table.

local core, host = ...
local spend, random_gap, STORES_PER_SAMPLE = core.spend, core.random_gap, core.MEAN_STEP
local next, type, mathtype, tointeger, min = next, type, math.type, math.tointeger, math.min
local pack, unpack = string.pack, string.unpack

-- Few integers this small can meet, and so few keys fit in a smaller table.
local SMALL, LEAST_BITS, MOST_BITS = 1 << 24, 14, 24
local MOST_STEPS, NOTABLE_STEPS, KEYS_PER_SAMPLE = host.resize_steps, 1e7, 16
local tallies = core.weak_keys({ holds_objects = true })
core.SMALL_KEY, core.KEYS_PER_SAMPLE = SMALL, KEYS_PER_SAMPLE

local function hash_of(number)
  if mathtype(number) == "integer" then return number end
  local bits = unpack("i8", pack("d", number * (math.abs(number) < 1 and 2.0 ^ 64 or 1)))
  local exponent = (bits >> 52 & 0x7ff) - 1022 - (math.abs(number) < 1 and 64 or 0)
  local mantissa = (bits & (1 << 52) - 1 | 1 << 52) >> 22
  local sum = exponent + (number < 0 and -mantissa or mantissa) & 0xffffffff
  return min(sum, ~sum & 0xffffffff)
end

-- A hash is unsigned.
local function slot(hash, bits)
  local size = (1 << bits) - 1
  return (hash < 0 and hash + (1 << 64 % bits) or hash) % size
end

local function hash_of_key(key)
  if type(key) ~= "number" or key ~= key then return nil end
  local integer = tointeger(key)
  if not integer or integer > SMALL or integer < -SMALL then return hash_of(integer or key) end
end

-- The steps that the worst resize would take, given the hashes of a sample of the keys.
local function resize_steps(hashes)
  local worst = 0
  for bits = LEAST_BITS, MOST_BITS do
    local counts, meetings, longest = {}, 0, 0
    for i = 1, #hashes do
      local place = slot(hashes[i], bits)
      local count = counts[place] or 0
      counts[place], meetings = count + 1, meetings + count
      if count > longest then longest = count end
      if i & 15 == 0 then spend(16) end
    end
    local steps = KEYS_PER_SAMPLE * min(meetings * KEYS_PER_SAMPLE, longest << bits - 1)
    if steps > worst then worst = steps end
  end
  return worst
end

-- Gives the number of entries. A table that fails loses the keys, or later calls could add more.
function core.audit_keys(object)
  local hashes, entries, gap = {}, 0, random_gap(KEYS_PER_SAMPLE)
  for key in next, object do
    entries, gap = entries + 1, gap - 1
    if gap < 0 then
      hashes[#hashes + 1], gap = hash_of_key(key), random_gap(KEYS_PER_SAMPLE)
      spend(KEYS_PER_SAMPLE)
    end
  end
  local steps = resize_steps(hashes)
  if steps > MOST_STEPS then
    for key in next, object do
      if hash_of_key(key) then object[key] = nil end
      spend(1)
    end
    core.stop("collisions")
  end
  core.watch_while(object, steps > NOTABLE_STEPS)
  return entries
end

-- Takes a sampled store. The table is counted again if the keys stored since the last time
-- meet often, or once they are many.
function core.note_number(object, key)
  local hash = hash_of_key(key)
  if not hash then return end
  local tally = tallies[object] or { meetings = 0, room = 32 }
  tallies[object], tally.room = tally, tally.room - 1
  for bits = LEAST_BITS, MOST_BITS do
    local place = slot(hash, bits) | 1 << bits
    local count = tally[place] or 0
    tally[place], tally.meetings = count + 1, tally.meetings + count
  end
  if tally.room < 0 or tally.meetings * STORES_PER_SAMPLE ^ 2 > 2 * NOTABLE_STEPS then
    tallies[object] = { meetings = 0, room = 32 + core.audit_keys(object) // 64 }
  end
end

function core.audit_numerals(sample)
  local hashes = {}
  for numeral in core.raw.gmatch(sample, "%S+") do
    local number = tonumber(numeral)
    hashes[#hashes + 1] = number and hash_of(number)
    spend(1)
  end
  if resize_steps(hashes) > MOST_STEPS then core.stop("collisions") end
end
