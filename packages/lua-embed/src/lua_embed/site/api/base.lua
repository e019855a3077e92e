-- The global functions of Lua 2.5, the Table and Value modules, and the data that pages share.
--
-- `TRUE` and `FALSE` come from the host: "t" and nil for Lua 2.5, booleans for Lua 5.4.

local type, rawnext, mathtype, format = type, next, math.type, string.format
local tointeger, sort = math.tointeger, table.sort
local TRUE, FALSE = TRUE, FALSE
local M = {}

local function truth(value)
  if value then return TRUE end
  return FALSE
end

local function text(value)
  if mathtype(value) then return format("%.12g", value) end
  return value
end

-- For each copy of a list that is still to be made, the function that makes it.
local unfinished = setmetatable({}, { __mode = "k" })

local function finished(object)
  if unfinished[object] then unfinished[object]() end
  return object
end

local function table_argument(value, name)
  if type(value) ~= "table" then
    error(format("bad argument to '%s': expected table, found %s", name, type(value)), 0)
  end
  return finished(value)
end

-- Shared data. The config and the index are converted once and lent to every run. A table
-- that a plugin changes is put back afterwards, so each run sees it as new.

local shared, originals = setmetatable({}, { __mode = "k" }), {}

local function shallow_copy(source)
  local copy = {}
  for key, value in rawnext, source do copy[key] = value end
  return copy
end

local function own(object)
  if shared[object] and not originals[object] then originals[object] = shallow_copy(object) end
  return object
end

function M.share(data)
  if type(data) == "table" then
    local count = 0
    for _, value in rawnext, data do
      M.share(value)
      count = count + 1
    end
    shared[data] = count
  end
  return data
end

function M.restore()
  if rawnext(originals) == nil then return end
  for object, original in rawnext, originals do
    for key in rawnext, object do object[key] = nil end
    for key, value in rawnext, original do object[key] = value end
  end
  originals = {}
end

-- Lua 5.4 does not announce its assignments, so it gets copies.
function M.deep_copy(data)
  if type(data) ~= "table" then return data end
  local copy = {}
  for key, value in rawnext, finished(data) do copy[key] = M.deep_copy(value) end
  return copy
end

-- The index is long, and most runs want few of its entries. So a list's items are copied as
-- they are read, until something changes the list or goes over its keys.
function M.lazy_copy(list)
  if list[1] == nil then return M.deep_copy(list) end
  local copy, items = {}, {}
  local function item(_, key)
    if items[key] == nil and list[key] ~= nil then items[key] = M.deep_copy(list[key]) end
    return items[key]
  end
  unfinished[copy] = function()
    unfinished[copy] = nil
    setmetatable(copy, nil)
    for key in rawnext, list do copy[key] = item(copy, key) end
  end
  return setmetatable(copy, {
    __index = item,
    __len = function() return #list end,
    __newindex = function(_, key, value) finished(copy)[key] = value end,
    __pairs = function() return M.pairs(finished(copy)) end,
  })
end

-- Key order. Lua's own differs from run to run, and a build must not.

local RANKS = { number = 1, string = 2, boolean = 3 }

local function ascending(a, b)
  local first, second = RANKS[type(a)] or 4, RANKS[type(b)] or 4
  if first ~= second then return first < second end
  if first == 3 then return b and not a end
  return first < 3 and a < b
end

local function is_position(key) return mathtype(key) == "integer" and key > 0 end

local function positions_first(a, b)
  if is_position(a) ~= is_position(b) then return is_position(a) end
  return ascending(a, b)
end

local function sorted_keys(object, name)
  local keys, count, in_order = {}, 0, true
  for key in rawnext, table_argument(object, name) do
    count = count + 1
    keys[count], in_order = key, in_order and key == count
  end
  if not in_order then sort(keys, ascending) end
  return keys
end

local cursors = setmetatable({}, { __mode = "k" })

local function next(object, key)
  if key == nil then
    local first = table_argument(object, "next")[1]
    if first ~= nil then return 1, first end
  else
    local kind = mathtype(key)
    if kind == "float" and tointeger(key) then key, kind = tointeger(key), "integer" end
    if kind == "integer" and key > 0 then
      local following = object[key + 1]
      if following ~= nil then return key + 1, following end
    end
  end
  local cursor = key ~= nil and cursors[object]
  if not cursor or cursor[cursor.at] ~= key then
    local last, seen = is_position(key) and key or 0, 0
    local ranked = key == nil or RANKS[type(key)]
    local passed = false
    cursor = { at = 0 }
    for other in rawnext, finished(object) do
      seen = seen + 1
      if other ~= seen or seen > last then
        local later = key == nil or ranked and positions_first(key, other)
        if later or passed and not RANKS[type(other)] then cursor[#cursor + 1] = other end
        passed = passed or not ranked and rawequal(other, key)
      end
    end
    if cursor[1] == nil then return nil, nil end
    sort(cursor, positions_first)
    cursors[object] = cursor
  end
  repeat
    cursor.at = cursor.at + 1
    key = cursor[cursor.at]
  until key == nil or object[key] ~= nil
  if key == nil then return nil, nil end
  return key, object[key]
end
M.next = next

function M.pairs(object)
  local metatable = getmetatable(object)
  if type(object) ~= "table" or type(metatable) == "table" and metatable.__pairs then
    return pairs(object)
  end
  local keys, at = sorted_keys(object, "pairs"), 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(object, keys[at]) ~= nil
    return keys[at], keys[at] ~= nil and rawget(object, keys[at])
  end, object, nil
end

local function size(object)
  if unfinished[object] then return #object end
  local count = not originals[object] and shared[object]
  if count then return count end
  count = 0
  for _ in rawnext, table_argument(object, "size") do count = count + 1 end
  return count
end
M.size, M.length = size, size

-- What translated code calls.

local function whole(number) return (math.modf(number + 0)) end

local function remainder(a, b)
  if whole(b) == 0 then error("attempt to divide by zero in '%'", 0) end
  return math.fmod(whole(a), whole(b)) + 0.0
end

local function less(a, b, flipped)
  if not (mathtype(a) and mathtype(b)) then a, b = text(a), text(b) end
  if flipped then return a > b end
  return a < b
end

local function at_most(a, b, flipped)
  if not (mathtype(a) and mathtype(b)) then a, b = text(a), text(b) end
  if flipped then return a >= b end
  return a <= b
end

function M.__helpers() return text, remainder, less, at_most, own end

-- Lua 2.5's globals.

local function as_string(value)
  if type(value) == "table" or type(value) == "function" then return type(value) end
  return tostring(text(value))
end
M.tostring, M.repr, M.type = as_string, as_string, function(value) return type(value) end

local function is_number(value)
  if type(value) ~= "string" then return mathtype(value) end
  return not value:find("[^%d.eE+-]") and tonumber(value)
end

function M.tonumber(value)
  if not is_number(value) then error("cannot convert " .. as_string(value) .. " to a number", 0) end
  return value + 0.0
end

function M.print(...)
  for i = 1, select("#", ...) do write(as_string((select(i, ...))) .. "\n") end
end

function M.error(message) error(as_string(message), 0) end

function M.assert(value, message)
  if value == nil then error("assertion failed: " .. text(message or ""), 0) end
end

for name in string.gmatch("abs acos asin atan ceil cos floor log sin sqrt tan", "%a+") do
  local native = math[name]
  M[name] = function(x) return native(x) + 0.0 end
end
function M.atan2(y, x) return math.atan(y, x) end
function M.log10(x) return math.log(x, 10) end
function M.max(a, b) return math.max(a + 0.0, b + 0.0) end
function M.min(a, b) return math.min(a + 0.0, b + 0.0) end
function M.mod(a, b) return math.fmod(a + 0.0, b) end

local function text_argument(value, name)
  if type(value) == "string" or mathtype(value) then return text(value) end
  error(format("bad argument to '%s': expected string, found %s", name, type(value)), 0)
end

function M.strlen(s) return #text_argument(s, "strlen") end
function M.strlower(s) return (string.lower(text_argument(s, "strlower"))) end
function M.strupper(s) return (string.upper(text_argument(s, "strupper"))) end
function M.strrep(s, count) return (string.rep(text_argument(s, "strrep"), count)) end

function M.ascii(s, at)
  return string.byte(text_argument(s, "ascii"), at or 1) or error("index out of bounds", 0)
end

function M.strsub(s, first, last)
  s = text_argument(s, "strsub")
  last = math.min(last or #s, #s)
  if first < 1 or last < first - 1 then error("bad argument to 'strsub': out of bounds", 0) end
  return (string.sub(s, first, last))
end

function M.strfind(s, wanted, init)
  s, wanted = text_argument(s, "strfind"), text_argument(wanted, "strfind")
  local first, last = string.find(s, wanted, init, true)
  if first then return first, last end
  return nil
end

function M.format(template, ...)
  local values, used = table.pack(...), 0
  return (string.gsub(text(template), "(%%[%d .-]*)(.?)", function(flags, kind)
    if kind == "%" then return kind end
    used = used + 1
    local value = values[used]
    if value == nil then error("bad argument #" .. used + 1 .. " to 'format': found nil", 0) end
    if kind == "s" or kind == "q" then
      value = "" .. text(value)
      if kind == "s" then return flags == "%" and value or format(flags .. kind, value) end
      local quote = value:find("'") and '"' or "'"
      return quote .. value:gsub("[\n\\" .. quote .. "]", "\\%0") .. quote
    end
    return format(flags .. (kind == "u" and "d" or kind), value)
  end))
end

-- The Table module.

local function each(object, name)
  local keys, at = sorted_keys(object, name), 0
  return function()
    at = at + 1
    return keys[at], object[keys[at]]
  end
end

function M.has_key(object, key)
  return truth(table_argument(object, "Table.has_key")[key] ~= nil)
end

function M.is_empty(object)
  return truth(rawnext(table_argument(object, "Table.is_empty")) == nil)
end

function M.keys(object) return sorted_keys(object, "Table.keys") end
function M.copy(object) return shallow_copy(table_argument(object, "Table.copy")) end

function M.has_value(object, wanted)
  for _, value in rawnext, table_argument(object, "Table.has_value") do
    if value == wanted then return TRUE end
  end
  return FALSE
end

function M.get_key_default(object, key, default)
  local value = table_argument(object, "Table.get_key_default")[key]
  if value == nil then return default end
  return value
end

function M.get_nested_value_default(object, path, default)
  for _, key in ipairs(table_argument(path, "Table.get_nested_value")) do
    object = table_argument(object, "Table.get_nested_value")[key]
    if object == nil then return default end
  end
  return object
end
function M.get_nested_value(object, path) return M.get_nested_value_default(object, path) end

function M.iter(action, object)
  for key, value in each(object, "Table.iter") do action(key, value) end
end

function M.iter_values(action, object)
  for _, value in each(object, "Table.iter_values") do action(value) end
end
M.iter_ordered, M.iter_values_ordered = M.iter, M.iter_values

function M.apply(change, object)
  for key, value in each(own(object), "Table.apply") do object[key] = change(key, value) end
end

function M.apply_to_values(change, object)
  M.apply(function(_, value) return change(value) end, object)
end

function M.fold(combine, object, result)
  for key, value in each(object, "Table.fold") do result = combine(key, value, result) end
  return result
end

function M.fold_values(combine, object, result)
  return M.fold(function(_, value, so_far) return combine(value, so_far) end, object, result)
end

function M.find_values(test, object)
  local found = {}
  for _, value in each(object, "Table.find_values") do
    if test(value) then found[#found + 1] = value end
  end
  return found
end

function M.for_any(test, object)
  for _, value in each(object, "Table.for_any") do
    if test(value) then return TRUE end
  end
  return FALSE
end

function M.for_all(test, object)
  return truth(not M.for_any(function(value) return not test(value) end, object))
end

local function move_keys(object, keys, first, count)
  local taken = {}
  for i = first, math.min(first + count - 1, #keys) do
    taken[keys[i]], object[keys[i]] = object[keys[i]], nil
  end
  return taken
end

function M.take(object, count)
  return move_keys(own(object), sorted_keys(object, "Table.take"), 1, count)
end

function M.chunks(object, count)
  local keys, chunks = sorted_keys(own(object), "Table.chunks"), {}
  if count < 1 then error("bad argument to 'Table.chunks': the size must be at least 1", 0) end
  for first = 1, #keys, count do chunks[#chunks + 1] = move_keys(object, keys, first, count) end
  return chunks
end

-- A stable merge sort, which gives a result even for a comparison that is not an order.
local function merge_sort(compare, list, first, last)
  if first >= last then return { list[first] } end
  local middle = (first + last) // 2
  local left = merge_sort(compare, list, first, middle)
  local right = merge_sort(compare, list, middle + 1, last)
  local merged, i, j = {}, 1, 1
  for k = 1, #left + #right do
    if j > #right or i <= #left and compare(left[i], right[j]) <= 0 then
      merged[k], i = left[i], i + 1
    else
      merged[k], j = right[j], j + 1
    end
  end
  return merged
end

function M.sort(compare, list)
  local values = M.find_values(function() return true end, list)
  return merge_sort(compare, values, 1, #values)
end

-- Lua-ML's Caml.List.

M.list_length, M.list_iter, M.list_filter = size, M.iter_values, M.find_values
M.list_for_all, M.list_exists = M.for_all, M.for_any
M.list_sort, M.list_stable_sort = M.sort, M.sort

function M.list_map(change, list)
  local result = {}
  for i = 1, #list do result[i] = change(list[i]) end
  return result
end

function M.list_rev(list)
  local result = {}
  for i = #list, 1, -1 do result[#result + 1] = list[i] end
  return result
end

function M.list_concat(lists)
  local result = {}
  for _, list in ipairs(lists) do table.move(list, 1, #list, #result + 1, result) end
  return result
end
function M.list_append(first, second) return M.list_concat({ first, second }) end

-- The Value module.

function M.is_nil(value) return truth(value == nil) end
function M.is_table(value) return truth(type(value) == "table") end
function M.is_html(value) return truth(type(value) == "userdata") end
function M.is_string(value) return truth(type(text(value)) == "string") end
function M.is_float(value) return truth(is_number(value)) end
function M.is_int(value) return truth(mathtype(value) and tointeger(value)) end

function M.is_list(value)
  if type(value) ~= "table" then return FALSE end
  for key in rawnext, finished(value) do
    if mathtype(key) ~= "integer" then return FALSE end
  end
  return TRUE
end

-- Lua 5.4's own ways to print and to vary, which the build must know of.

function M.write(...) write(table.concat({ ... })) end

function M.print_line(...)
  local texts = table.pack(...)
  for i = 1, texts.n do texts[i] = tostring(texts[i]) end
  write(table.concat(texts, "\t") .. "\n")
end

local function varying(action)
  return function(...)
    take_turn()
    return action(...)
  end
end
M.random, M.randomseed = varying(math.random), varying(math.randomseed)
M.time, M.date, M.clock = varying(os.time), varying(os.date), varying(os.clock)

-- Functions on the globals of one run.

function M.attach(globals)
  function globals.getglobal(name) return globals[name] end
  function globals.setglobal(name, value) globals[name] = value end
  function globals.nextvar(name) return next(globals, name) end
end

return M
