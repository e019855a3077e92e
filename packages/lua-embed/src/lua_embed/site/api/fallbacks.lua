-- Lua 2.5's `setfallback`. Code that uses it is translated to call these for its operations.

local function refusal(message)
  return function() error(message, 0) end
end

local function defaults()
  return {
    arith = function(a, b, name)
      if name == "pow" and math.type(a) and math.type(b) then return a ^ b end
      error("unexpected type at conversion to number", 0)
    end,
    order = refusal("unexpected type at comparison"),
    concat = refusal("unexpected type at conversion to string"),
    gettable = refusal("indexed expression not a table"),
    settable = refusal("indexed expression not a table"),
    ["function"] = refusal("call expr not a function"),
    index = function() return nil end,
    getglobal = function() return nil end,
  }
end

local function is_text(value) return type(value) == "string" or type(value) == "number" end

-- Gives the globals of one run their own fallbacks.
local function attach(globals)
  local text, remainder, less, at_most, own = globals.__helpers()
  local fallbacks, operations = defaults(), {}
  globals.__operations = operations

  for name, compute in pairs({
    add = function(a, b) return a + b end,
    sub = function(a, b) return a - b end,
    mul = function(a, b) return a * b end,
    div = function(a, b) return a / b end,
    mod = remainder,
  }) do
    operations[name] = function(a, b)
      if tonumber(a or "") and tonumber(b or "") then return compute(a + 0.0, b + 0.0) end
      return (fallbacks.arith(a, b, name))
    end
  end

  function operations.pow(a, b) return (fallbacks.arith(a, b, "pow")) end

  function operations.negate(a)
    if tonumber(a or "") then return -(a + 0.0) end
    return (fallbacks.arith(a, nil, "umn")) -- Lua-ML's spelling.
  end

  for name, compare in pairs({ lt = less, le = at_most, gt = less, ge = at_most }) do
    operations[name] = function(a, b)
      if not (is_text(a) and is_text(b)) then return (fallbacks.order(a, b, name)) end
      return compare(a, b, name == "gt" or name == "ge") and "t" or nil
    end
  end

  function operations.concat(count, parts)
    local a = parts[1]
    for i = 2, count do
      local b = parts[i]
      a = is_text(a) and is_text(b) and text(a) .. text(b) or fallbacks.concat(a, b)
    end
    return a
  end

  function operations.index(object, key)
    if type(object) ~= "table" then return (fallbacks.gettable(object, key)) end
    return object[key] or fallbacks.index(object, key)
  end

  function operations.global(name) return globals[name] or fallbacks.getglobal(name) end

  function operations.assignable(object)
    if type(object) == "table" then return own(object) end
    local function assign(_, key, value) fallbacks.settable(object, key, value) end
    return setmetatable({}, { __newindex = assign })
  end

  function operations.call(callee, ...)
    if type(callee) == "function" then return callee(...) end
    return fallbacks["function"](callee, ...)
  end

  function operations.send(object, name, ...)
    return operations.call(operations.index(object, name), object, ...)
  end

  function globals.setfallback(name, fallback)
    local previous = fallbacks[name]
    fallbacks[name] = fallback
    return previous
  end
end

return { attach = attach }
