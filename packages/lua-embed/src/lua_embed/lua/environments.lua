-- Chunks, and the tables of globals that they run in.

local core, host = ...
local raw, safe, settle, ids = core.raw, core.safe, core.settle, core.ids
local type, next = type, next

-- Strings have one metatable for all environments. The methods that a script adds to its
-- own `string` are found through the calling function, whose second upvalue is the `poll`
-- of its environment.
local polls = core.weak_keys()
local string_metatable = getmetatable("")
string_metatable.__metatable = "string"

local function added_method(_, name)
  local _, poll = debug.getupvalue(debug.getinfo(2, "f").func, 2)
  local env = polls[poll] and select(2, debug.getupvalue(poll, 1))
  local library = env and rawget(env, "string")
  return type(library) == "table" and rawget(library, name) or nil
end

local function poll_for(env)
  if type(env) ~= "table" then return core.poll end
  local function poll(event, object, key, value)
    if env then return core.poll(event, object, key, value) end -- `env` is the first upvalue.
  end
  polls[poll] = true
  return poll
end

local function connect(maker)
  debug.upvaluejoin(maker, 1, core.spend, 1)
  if debug.getupvalue(maker, 2) then debug.upvaluejoin(maker, 2, core.last_return, 1) end
  return maker
end

local PIECE, SMALL_CHUNK = 4096, 96 * 1024

-- Lua's compiler takes quadratic time over long chains of `or`, `elseif` or `goto`. It can be
-- stopped whenever it asks for more to read.
local function in_pieces(source)
  local at = 1 - PIECE
  return function()
    core.check()
    at = at + PIECE
    return raw.sub(source, at, at + PIECE - 1)
  end
end

-- The parser reports deep nesting through the message handler, so `pcall` removes ours.
local function parse(source, name)
  local ok, loaded, problem = pcall(raw.load, #source > PIECE and in_pieces(source) or source,
    name, "t")
  if not loaded and core.is_stopped() then core.check() end
  if not ok then error(loaded, 0) end
  if problem == "C stack overflow" then
    problem = raw.match(name, "^[@=]?(.*)") .. ":1: blocks or expressions nest over 190 deep"
  end
  return loaded, problem
end

-- Returns the chunk's maker, or nil and a message. The source is compiled alone first, so
-- that messages are about what its author wrote.
function core.compile(source, name, all_keys)
  if #source > SMALL_CHUNK then
    local numerals, longest_token = host.survey(source, core.KEYS_PER_SAMPLE)
    core.audit_numerals(numerals or core.raise())
    if longest_token > host.long_string then core.note_string(longest_token) end
  end
  local function rewritten(compact)
    local chunk = host.rewrite(source, name ~= "=?" and name or nil, compact, all_keys or false)
    return parse(chunk or core.raise(), name)
  end
  local plain, problem = parse(source, name)
  if plain then
    plain, problem = rewritten(false)
    if not plain then plain, problem = rewritten(true) end
  end
  if not plain then
    if problem == "not enough memory" then core.stop("memory") end
    return nil, problem
  end
  return connect(plain())
end

local function instantiate(maker, env)
  local chunk = maker(env, poll_for(env), core.sized)
  core.chunks[chunk] = true
  return chunk
end

function core.start(maker, env)
  core.begin()
  return instantiate(maker, env)
end

-- Library code in Lua has checkpoints too, but no lines of its own in messages.
function core.load_library(source, env)
  local maker = assert(core.compile(source, "=?"))
  return connect(load(string.dump(maker, true)))(env, core.poll, core.sized)()
end

local function read_all(reader)
  local pieces = {}
  while true do
    core.spend(1)
    local piece = reader()
    if piece == nil or piece == "" then return table.concat(pieces) end
    if type(piece) ~= "string" then error("reader function must return a string", 0) end
    pieces[#pieces + 1] = piece
  end
end

local function load_binary(source, name, env)
  local loaded, problem = raw.load(source, name, "b", env)
  if loaded and raw.find(debug.getupvalue(loaded, 1) or "", "^_budget") then
    debug.upvaluejoin(loaded, 1, core.spend, 1)
    debug.setupvalue(loaded, 2, poll_for(env))
    for i = 3, 255 do
      local upvalue = debug.getupvalue(loaded, i) or ""
      if upvalue == "_ENV" then debug.setupvalue(loaded, i, env) end
      if raw.find(upvalue, "^_budget.*_sized$") then debug.setupvalue(loaded, i, core.sized) end
    end
  end
  return loaded, problem
end

-- Members that belong to one environment are made from a box that will hold it.
local bound = {}

-- A script can work out which names collide, and write stores to them. It takes this much source
-- to write enough.
local unchecked_bytes = 128 * 1024

local function loader(binary)
  local function make(box)
    return function(source, name, mode, ...)
      raw.load("", name, mode) -- Refuses bad arguments. A number is a name: `load(text:gsub(...))`.
      name = name and name .. ""
      if type(source) == "function" then
        local ok, text = settle(pcall(read_all, source))
        if not ok then return nil, text end
        source, name = text, name or "=(load)"
      end
      if type(source) ~= "string" then return raw.load(source) end
      local env = box.env
      if select("#", ...) > 0 then env = ... end
      mode = mode or "bt"
      if binary and raw.byte(source) == 27 and raw.find(mode, "b") then
        return load_binary(source, name, env)
      end
      if not raw.find(mode, "t") then return raw.load(source, name, "") end
      unchecked_bytes = unchecked_bytes - #source
      name = name or raw.sub(source, 1, 80)
      local maker, problem = core.compile(source, name, unchecked_bytes < 0)
      if not maker then return nil, problem end
      return instantiate(maker, env)
    end
  end
  bound[make] = true
  return make
end

safe.load, safe.load_binary = loader(false), loader(true)

function safe.string.dump(action) return raw.dump(action) end

function safe.package_loaded(box)
  box.loaded = box.loaded or {}
  return box.loaded
end

function safe.require(box)
  local loading = {}
  return function(name)
    if type(name) ~= "string" then error("bad argument #1 to 'require' (string expected)", 2) end
    local loaded = safe.package_loaded(box)
    if loaded[name] then return loaded[name] end
    if type(box.template[name]) == "table" then return box.env[name] end
    if loading[name] then error("module '" .. name .. "' requires itself", 2) end
    local source, path = host.find_module(name)
    if not source then core.raise() end
    local maker, problem = core.compile(source, "@" .. path)
    if not maker then error(problem, 0) end
    loading[name] = true
    local _ <close> = setmetatable({}, { __close = function() loading[name] = nil end })
    local module = instantiate(maker, box.env)(name, path)
    if module ~= nil then core.assign(loaded, name, module) end
    if loaded[name] == nil then loaded[name] = true end
    return loaded[name], path
  end
end
bound[safe.require], bound[safe.package_loaded] = true, true

-- Compiles a table constructor that copies `template`, nested tables and all. It is sized
-- in advance, which makes it three times as fast as a loop.
local function copier(template, seen)
  local fields, values = {}, {}
  seen[template] = true
  for key, value in next, template do
    local made = bound[value]
    if type(value) == "table" and not (ids[value] or getmetatable(value) or seen[value]) then
      value, made = copier(value, seen), true
    end
    local n = #values
    values[n + 1], values[n + 2] = key, value
    fields[#fields + 1] = raw.format("[v[%d]]=v[%d]%s", n + 1, n + 2, made and "(box)" or "")
  end
  seen[template] = nil
  local source = "local v = ... return function(box) local v = v return {%s} end"
  return load(raw.format(source, table.concat(fields, ",")))(values)
end

-- The table that holds a dotted name, made if need be, and the name's last part.
local function holder(root, name)
  for module in raw.gmatch(name, "([^.]*)%.") do
    root[module] = root[module] or {}
    root = root[module]
  end
  return root, raw.match(name, "[^.]*$")
end

-- Takes members in threes: a name, and a path in the standard library or else a value.
function core.place(template, _, ...)
  local flat = { ... }
  template = template or {}
  for i = 1, select("#", ...), 3 do
    local path, value = flat[i + 1], flat[i + 2]
    if path then
      local sandboxed, name = holder(safe, path)
      value = path == "_G" or sandboxed[name] or holder(_G, path)[name]
    end
    local module, name = holder(template, flat[i])
    module[name] = type(value) == "function" and core.entry(value) or value
  end
  return template
end

function core.merge(target, source)
  for key, value in next, source do
    local old = rawget(target, key)
    if type(old) == "table" and type(value) == "table" and not (ids[old] or ids[value]) then
      core.merge(old, value)
    else
      rawset(target, key, value)
    end
  end
end

-- Returns a function that makes environments from `template`.
function core.environments(template, gives_methods)
  local copy = copier(template, {})
  if gives_methods then
    local methods = copier(template.string or {}, {})({})
    string_metatable.__index = setmetatable(methods, { __index = added_method })
  end
  return function(extra)
    local box = { template = template }
    local env = copy(box)
    box.env = env
    if env._G then env._G = env end
    if extra then
      for name, value in next, extra do env[name] = value end
    end
    return env
  end
end

-- Makes `env[name]` call `compute` when it is first read.
function core.defer(env, name, compute)
  local metatable = getmetatable(env)
  if not (metatable and metatable.deferred) then
    local deferred = {}
    metatable = { deferred = deferred }
    function metatable.__index(_, key)
      local pending = deferred[key]
      if not pending then return nil end
      local value = pending()
      core.assign(env, key, value)
      return value
    end
    function metatable.__newindex(_, key, value)
      deferred[key] = nil
      safe.rawset(env, key, value)
    end
    safe.setmetatable(env, metatable)
  end
  rawset(env, name, nil)
  metatable.deferred[name] = compute
end
