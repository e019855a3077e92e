-- Stops a script before it has a table that would take long to resize.
--
-- Lua puts a number key at its hash modulo 2^n - 1. Keys that are spread out at one size can
-- all meet at another, and moving them there is one operation of quadratic time. That takes
-- thousands of stores, so a random sample of stores is enough to tell when to count a table.
--
-- A string goes at its hash modulo 2^n, so strings can all meet when a table shrinks. Their hashes
-- have a seed, but the order of `next` gives it away.

local core, host = ...
local spend, random_gap, STORES_PER_SAMPLE = core.spend, core.random_gap, core.MEAN_STEP
local next, type, mathtype, tointeger, min = next, type, math.type, math.tointeger, math.min
local pack, unpack, format = string.pack, string.unpack, string.format

-- Few integers this small can meet, and so few keys fit in a smaller table.
local SMALL, LEAST_BITS, MOST_BITS = 1 << 24, 14, 24
local BYTES_PER_STEP, LEAST_BITS_IF_LONG = 64, 10 -- Long strings are compared byte by byte.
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

-- A number's hash is unsigned. A string's is held as a float.
local function slot(hash, bits)
  if mathtype(hash) == "float" then return hash & (1 << bits) - 1 end
  local size = (1 << bits) - 1
  return (hash < 0 and hash + (1 << 64 % bits) or hash) % size
end

local function may_collide(key)
  if type(key) ~= "number" then return type(key) == "string" end
  return key == key and not (tointeger(key) and key <= SMALL and key >= -SMALL)
end

-- Also gives the steps that passing this key takes. A string must have been looked up before.
local function hash_of_key(key)
  if type(key) == "number" then return hash_of(tointeger(key) or key), 1 end
  local address = tonumber(core.raw.match(format("%p", key), "%x+$"), 16)
  return (host.string_hash(address) or core.raise()) + 0.0, 1 + #key // BYTES_PER_STEP
end

local function least_bits(weight) return weight > 4 and LEAST_BITS_IF_LONG or LEAST_BITS end

-- The steps that the worst resize would take, given the hashes of a sample of the keys.
local function resize_steps(hashes, weights, heaviest)
  local worst = 0
  for bits = least_bits(heaviest), MOST_BITS do
    local counts, meetings, longest = {}, 0, 0
    for i = 1, #hashes do
      local place = slot(hashes[i], bits)
      local count = counts[place] or 0
      counts[place], meetings = count + (weights[i] or 1), meetings + count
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
  local hashes, weights, heaviest, entries, gap = {}, {}, 1, 0, random_gap(KEYS_PER_SAMPLE)
  for key in next, object do
    entries, gap = entries + 1, gap - 1
    if gap < 0 then
      if may_collide(key) then
        local hash, weight = hash_of_key(key)
        hashes[#hashes + 1], weights[#hashes + 1] = hash, weight
        if weight > heaviest then heaviest = weight end
      end
      gap = random_gap(KEYS_PER_SAMPLE)
      spend(KEYS_PER_SAMPLE)
    end
  end
  local steps = resize_steps(hashes, weights, heaviest)
  if steps > MOST_STEPS then
    for key in next, object do
      if may_collide(key) then object[key] = nil end
      spend(1)
    end
    core.stop("collisions")
  end
  core.note_resize(object, steps > NOTABLE_STEPS and steps or nil)
  return entries
end

local function new_tally(entries) return { keys = {}, meetings = 0, room = 32 + entries // 64 } end

-- Takes a sampled store. The table is counted again if the keys stored since the last time
-- meet often, or once they are many.
function core.note_key(object, key, value)
  if value == nil or not may_collide(key) or rawget(object, key) ~= nil then return end
  local tally = tallies[object]
  tallies[object] = tally or true -- Most tables are sampled only once.
  if not tally then return end
  if tally == true then tally = new_tally(0) end
  if tally.keys[key] then return end
  tallies[object], tally.keys[key], tally.room = tally, true, tally.room - 1
  local hash, weight = hash_of_key(key)
  for bits = least_bits(weight), MOST_BITS do
    local place = slot(hash, bits) | 1 << bits
    local count = tally[place] or 0
    tally[place], tally.meetings = count + weight, tally.meetings + count
  end
  if tally.room < 0 or tally.meetings * STORES_PER_SAMPLE ^ 2 > 2 * NOTABLE_STEPS then
    tallies[object] = new_tally(core.audit_keys(object))
  end
end

function core.audit_numerals(sample)
  local hashes = {}
  for numeral in core.raw.gmatch(sample, "%S+") do
    local number = tonumber(numeral)
    hashes[#hashes + 1] = number and hash_of(number)
    spend(1)
  end
  if resize_steps(hashes, {}, 1) > MOST_STEPS then core.stop("collisions") end
end
