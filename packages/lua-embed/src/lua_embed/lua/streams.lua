-- The standard streams of `lua-embed run`, on the host's `read_input` and `write_error`.

local pending = ""
local function take(size)
  local text = pending
  if size then
    text, pending = text:sub(1, size), text:sub(size + 1)
    return text .. read_input(size - #text)
  end
  pending = ""
  return text ~= "" and text or read_input()
end

local function read_one(format)
  if type(format) == "number" then
    local text = take(format)
    return (text ~= "" or format == 0) and text or nil
  end
  format = tostring(format or "l"):match("^%*?(.?)")
  if format == "a" then
    local parts = {}
    repeat parts[#parts + 1] = take(1 << 20) until parts[#parts] == ""
    return table.concat(parts)
  end
  if not format:find("[lLn]") then error("bad argument to 'read' (invalid format)", 0) end
  local line = take()
  while format == "n" and line:find("^%s+$") do line = take() end
  if line == "" then return nil end
  if format == "n" then
    line, pending = line:match("^%s*(%S*)(.*)")
    return tonumber(line)
  end
  return format == "l" and line:byte(-1) == 10 and line:sub(1, -2) or line
end

local function read(format, ...)
  local value = read_one(format)
  if value == nil or select("#", ...) == 0 then return value end
  return value, read(...)
end

local function lines(format) return function() return read_one(format) end end
local function nothing(self) return self end

local function output(write)
  local function write_all(self, ...)
    write(table.concat({ ... }))
    return self
  end
  return { write = write_all, flush = nothing, setvbuf = nothing }
end

return {
  read = read,
  flush = nothing,
  lines = function(path, format)
    if path then error("io.lines may not open files without --allow-files", 0) end
    return lines(format)
  end,
  stdin = {
    read = function(_, ...) return read(...) end,
    lines = function(_, format) return lines(format) end,
  },
  stdout = output(io.write),
  stderr = output(write_error),
}
