"""Sandboxed Lua gives the same results as plain Lua 5.4."""

import random

import pytest
from lupa import lua54

from lua_embed import Interpreter, runtime

SHOW = """
local function show(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = type(parts[i]) .. ':' .. tostring(parts[i]) end
  return table.concat(parts, ' ')
end
"""
PROGRAMS = [
    "local s = 'do end' --[==[ function ]] ]==] for i = 1, 2 do s = s .. [[ repeat ]] end return s",
    "local t = {} for i = 1, 3 do if i == 2 then goto continue end t[#t + 1] = i ::continue:: end return #t",  # noqa: E501
    "local function f(a --[[ ) ]], b) -- )\n return (a) end return f('\\'do', 2)",
    "n = 0 repeat local m = n n = n + 1 until m > 2 do (function() n = -n end)() end return n",
    "local undo, do_, returned = 1, 2, 3 return undo + do_ + returned",
    "local function f(n) if n == 0 then return 'done' end return f(n - 1) end return f(500000)",
    "local function f(...) return select('#', ...), ... end return f(nil, 1, nil)",
    "return 'a\\z\n  b', 0x1p4, 1e2, 7 // 2 -- comment at the end",
    "return pcall(error, {} == {}), pcall(error), pcall(math.max, 1, 2)",
    "return xpcall(error, function(e) return e .. '!' end, 'x', 0)",
    "local co = coroutine.wrap(function(a, b) return coroutine.yield(a + b), 1 end) return co(1, 2), co(5)",  # noqa: E501
    "local co = coroutine.create(print) return coroutine.status(co), coroutine.close(co), coroutine.resume(co)",  # noqa: E501
    "local co = coroutine.wrap(function() return pcall(coroutine.yield, 1) end) return co(), co(2)",
    "return pcall(coroutine.wrap(function() error(7) end))",
    "return pcall(function() coroutine.wrap(function()\nerror('x') end)() end)",
    "local function f() error('up', 2) end return pcall(function()\nf() end)",
    "local n = 0 setmetatable({}, {__gc = function() n = n + 1 end}) collectgarbage() return n",
    "local t = {3, 1, 2} table.sort(t) table.insert(t, 1, 0) return table.remove(t, 2), table.concat(t)",  # noqa: E501
    "local t = setmetatable({}, {__index = {'a', 'b'}, __len = function() return 2 end}) return table.concat(t)",  # noqa: E501
    "return table.move({1, 2, 3}, 1, 3, 2)[4], #('ab'):rep(2000, ','), (''):rep(1e4)",
    "return load('return x', 'n', 't', {x = 1})(), load('x ='), load('return ...')(4)",
    "return ('a.b'):find('.', 1, true), ('a1'):match(1), string.gsub(123, 2, 4)",
    "local t, i = {}, 1 local function f() i = 2 return 'v' end t[i] = f() return t[1], t[2]",
    "t, i = {}, 1 local function f() i = 2 return 'v' end t[i] = f() return t[1], t[2]",
    "local t = {} ;(function(...) t[...] = 1 end)('a', 'b') return t.a, t.b",
    "local _stored0, t, k = 5, {}, 1 t[k] = _stored0 return t[1]",
    "local __call, __mode = 1 __call, __mode = {}, 'kk' return type(__call), __mode",
    "local t, k = {}, '__call' t[k], t.__mode = t, 'kk' return t[k] == t, t.__mode",
    "local t, k = {}, 1 return pcall(function() t.list[k] = 1 end)",
    "return pcall(function(t, k)\nt[k] =\n1 end)",
    "local t = setmetatable({}, {__newindex = function() error('no', 2) end}) return pcall(function(k)\nt[k] = 1 end)",  # noqa: E501
    "local t = {} setmetatable(t, t) t.__mode = 'k' t[{}] = {} collectgarbage() return next(t, '__mode') == nil and next(t), t.__mode",  # noqa: E501
    "local mt = {} local a, b = setmetatable({}, mt), setmetatable({}, mt) mt.__mode = 'k' for _ = 1, 2000 do local k = {} a[k], b[k] = {k}, {k} end collectgarbage() return next(a), next(b)",  # noqa: E501
    "local f = setmetatable({}, {__call = function(_, _, x) return x end}) return setmetatable({}, {__call = f})(7)",  # noqa: E501
    "return 1 .. 2 == '12', 'a' .. 1 + 2 .. 'b' < 'b' .. '', -1 .. 2 ^ 2, (function(...) return.....'x' end)('y')",  # noqa: E501
    "return table.unpack(setmetatable({}, {__index = {1, 2}, __len = function() return 3 end}))",
    "return table.move({1, 2}, 1, 2, 1 << 40, {})[(1 << 40) + 1], table.unpack({1, 2, 3}, '2')",
    "local n = 1 local s = n .. 'x'\n(function() n = 2 end)() repeat until n .. '' (type)(n) return s, n",  # noqa: E501
    "local t, i = {}, 1 local function f() i = 2 end t[(i)] = not f() return t[1], t[2]",
    "local t, y = {}, 1 return pcall(function() t[y + 1][y] = 1 end)",
    "local t, y = {{}}, 1 return pcall(function() t[y + 0].row[y] = 1 end)",
    "local y = 1 return pcall(function() (function() end)()[y] = 1 end)",
    "local t = {} for i = 1, 2 do for j = i, 2 do t[i - j << 30], t[i * 3000000000] = i, j end i = 'k' t[i] = 5 end return t[0], t[6e9], t.k",  # noqa: E501
    "local old, new, k, _ENV = _ENV, {}, 1, _ENV moved, _ENV, new[k] = 1, new, 2 return old.moved, new.moved",  # noqa: E501
    "T = {u = {}} function T.u:m(a) return self == T.u, a end function T.u:n() return self end function F(a) return a end local G function G() return 1 end return T.u:n() == T.u, F(2), G(), T.u:m(3)",  # noqa: E501
    "return load(('return X'):gsub('X', '1'))(), load('x =', 7), (pcall(load, 'return', {}))",
    "return ('a-]z'):gsub('[' .. ('%]a-c'):rep(99) .. ']', '.')",
]


@pytest.mark.parametrize("program", PROGRAMS)
def test_programs(lua, program):
    code = f"{SHOW} return show((function() {program}\nend)())"
    expected = lua54.LuaRuntime().execute(code, name="@t")
    assert lua.dostring(code, name="t") == expected
    # Once a script has loaded much source, every store in what it loads is checked.
    loaded = "load((' '):rep(2e5)) return load(code, '@t')()"
    assert lua.dostring(loaded, env=lua.environment({"code": code})) == expected


ASSIGNMENTS = """
local log = {}
local function note(x) log[#log + 1] = tostring(x) return x end
local function spy(name)
  return setmetatable({}, {__newindex = function(_, k, v) note(name .. show(k, v)) end})
end
local a, b, i, j = spy('a'), spy('b'), 1, 2
g, box = spy('g'), {c = spy('c')}
local function bump() i, j, n, a, b = i + 10, j + 100, (n or 0) + 1, %s return note(i), 'more' end
local function run(p, %s) %s end
run(spy('p'), 3)
%s
return table.concat(log, '|') .. show(i, j, n, box.x)"""


def random_assignment(rng):
    def target():
        table = rng.choice(["a", "b", "g", "box.c", "box['c']", "(bump() and a)"])
        key = rng.choice(
            ["i", "j", "1", "i + j", "bump()", "'__mode'", "'k' .. i", " [[]] ", "1e9"]
        )
        plain = rng.choice(["i", "j", "n", "box.x", f"{table}.x", f"{table}.__call"])
        return rng.choice([plain, f"{table}[{key}]", f"{table} --]\n[{key}]"])

    targets = [target() for _ in range(rng.choice([1, 1, 2, 3]))]
    pool = ["i", "j + 1", "(bump())", "#{bump()}", "(function() g[j] = i return 4 end)()"]
    values = rng.choices(pool, k=len(targets) + rng.randrange(2))
    return f";{', '.join(targets)}={', '.join(values)}"


@pytest.mark.parametrize("spare_locals", [150, 0])
def test_assignments_agree(lua, spare_locals):
    rng, plain = random.Random(spare_locals), lua54.LuaRuntime()
    parameters = ", ".join(["j"] * (199 - spare_locals))
    tables = "b, a" if spare_locals else "a, b"  # Compact code reads a table's variable sooner.
    for _ in range(300):
        inner, outer = [" ".join([random_assignment(rng) for _ in range(3)]) for _ in range(2)]
        code = "n = nil" + SHOW + ASSIGNMENTS % (tables, parameters, f"j = 5 {inner}", outer)
        assert lua.dostring(code) == plain.execute(code), (inner, outer)


PATTERN_CASE = f"""{SHOW}
return function(s, p, init)
  local function all()
    local found = {{}}
    for a, b in s:gmatch(p, init) do found[#found + 1] = show(a, b) end
    return table.concat(found, '|')
  end
  return show(show(s:find(p, init)), show(s:match(p, init)), all(), show(s:gsub(p, '<%0%1%%>')),
    show(s:gsub(p, {{a = 'A', b = false}}, 2)), s:gsub(p, function(a, b) return b end))
end"""


def random_pattern(rng):
    atoms = ["a", "b", ".", "%a", "%S", "[ab]", "[^a]", "[]a]", "%(", " ", "[%a-]"]
    fixed = ["()", "%b()", "%f[%a]", "$", "^"]

    def items():
        return "".join(
            rng.choice(atoms) + rng.choice(["", "", "*", "+", "-", "?"])
            if rng.random() < 0.85
            else rng.choice(fixed)
            for _ in range(rng.randint(0, 2))
        )

    middle = rng.choice([items(), f"(a{items()})", f"(.{items()})%1", f"(b*(a{items()}))"])
    start = "" if "%1" in middle else items()
    return rng.choice(["", "", "^"]) + start + middle + items() + rng.choice(["", "", "$"])


@pytest.mark.parametrize("steps", [0, runtime.PATTERN_STEPS])
def test_both_matchers_agree_with_the_c_library(monkeypatch, steps):
    monkeypatch.setattr(runtime, "PATTERN_STEPS", steps)
    ours, theirs = Interpreter().dostring(PATTERN_CASE), lua54.LuaRuntime().execute(PATTERN_CASE)
    rng = random.Random(8)
    for _ in range(1500):
        subject = "".join(rng.choices("aab ()", k=rng.randrange(9)))
        case = subject, random_pattern(rng), rng.randint(-3, 4)
        assert ours(*case) == theirs(*case), case
