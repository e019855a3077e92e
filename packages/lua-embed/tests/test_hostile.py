"""Scripts that aim at single operations of Lua's, which nothing interrupts.

Each would hold its host for minutes, so the host is a process of its own.
"""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pytest

from lua_embed import Interpreter, Library, Limits, LuaError, runtime, stdlib
from lua_embed.library import Standard

HOST = """
import sys
from lua_embed import Interpreter, Library, LimitExceeded, Limits, stdlib

def multiples(step: int) -> dict[int, int]:
    return dict.fromkeys(range(step, 600_000 * step, step), 1)

def count(items: set[tuple[int, ...]]) -> int:
    return len(items)

members = {"multiples": multiples, "count": count, "untyped": lambda step: multiples(step)}
members["put"] = lambda key: lua.globals["mt"].set(key, lua.globals["t"])
lua = Interpreter(stdlib.SAFE + Library("", members), limits=Limits(time=float(sys.argv[1])))
try:
    print(lua.dostring(sys.stdin.read()))
except LimitExceeded as error:
    print(error.message)
lua.collect_garbage()
assert lua.dostring("return 1") == 1
"""


def outcome(code, seconds=60):
    argv = [sys.executable, "-c", HOST, str(seconds)]
    done = subprocess.run(argv, input=code, capture_output=True, text=True, timeout=45)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


LATE_CALLS = {
    "field": "mt.__call = t",
    "string": "mt['__call'] = t",
    "escape": r"mt['\95_call'] = t",
    "computed": "local k = '__' .. 'call' mt[k] = t",
    "one of several": "x, mt[('__CALL'):lower()], y = 1, t",
    "metamethod": "mt[-setmetatable({}, {__unm = function() return '__call' end})] = t",
    "global": "do local t = t local _ENV = mt __call = t end",
    "counter": "for i = 1, 1 do i = '__call' mt[i] = t end",
    "counter, later": "for i = 1, 1 do for _ = 1, 2 do mt[i] = t i = '__call' end end",
    "counter's name": "for i = 1, 1 do (function(i) mt[i] = t end)('__call') end",
    "rawset": "rawset(mt, '__call', t)",
    "proxy": "setmetatable({}, {__newindex = mt}).__call = t",
    "host": "put('__call')",
    "no locals left": f"local {','.join(['a'] * 199)}, k = 1 k = '__call' mt[k] = t",
    "long chain": "local a = t for _ = 1, 5e5 do local b = {} setmetatable(a, {__call = b}) a = b end",  # noqa: E501
}


@pytest.mark.parametrize("name", LATE_CALLS)
def test_an_endless_call(name):
    start = "big = ('x'):rep(5e7) collectgarbage() mt = {} t = setmetatable({}, mt)"
    assert "call depth" in outcome(f"{start} {LATE_CALLS[name]} pcall(t)")


LINK = "local key = head for _ = 1, 2e5 do chain[key] = {} key = chain[key] end"
WEAK_CHAINS = {
    "mode first": f"mt.__mode = 'k' {LINK}",
    "mode last": f"{LINK} mt['__' .. 'mode'] = 'k'",
    "mode changed": f"mt.__mode = 'k' mt.__mode = nil {LINK} rawset(mt, '__mode', 'k')",
    "NUL in the mode": rf"setmetatable(chain, {{__mode = 'k\0v'}}) {LINK}",
    "shared metatable": f"other = setmetatable({{}}, mt) {LINK} mt.__mode = 'k'",
    "linked later": """
        mt.__mode = 'k' local keys = {head}
        for i = 1, 2e5 do keys[#keys + 1] = {} chain[keys[i]] = 1 end
        for _ = 1, 1e5 do end
        for i = 1, 2e5 do chain[keys[i]] = keys[i + 1] end""",
}


@pytest.mark.parametrize("name", WEAK_CHAINS)
def test_a_chain_of_weak_keys(name):
    code = f"""
        local mt, head = {{}}, {{}}
        local chain = setmetatable({{}}, mt)
        do {WEAK_CHAINS[name]} end
        for i = 1, 1000 do chain[{{}}] = i end
        collectgarbage()
        local count = 0
        for _ in pairs(chain) do count = count + 1 end
        return count"""
    assert outcome(code) == "200000"


@pytest.mark.parametrize("value", ["{key, after}", "{{after}}", "function() return key, after end"])
def test_a_chain_through_the_parts_of_values(value):
    code = f"""
        local chain, head = setmetatable({{}}, {{__mode = 'k'}}), {{}}
        local last = head
        for _ = 1, 2e5 do local key, after = last, {{}} chain[key], last = {value}, after end
        last = nil
        collectgarbage()
        return chain[head] ~= nil"""
    assert outcome(code) == "True"


def test_a_chain_through_many_tables():
    code = """
        local mt, all, head = {}, {}, {}
        local key = head
        for i = 1, 2e5 do all[i] = setmetatable({[key] = {}}, mt) key = all[i][key] end
        for i = 1, #all do local j = math.random(#all) all[i], all[j] = all[j], all[i] end
        key, mt.__mode = nil, 'k'
        collectgarbage()
        return next(all[1]) ~= nil"""
    assert outcome(code) == "True"


EACH = "for i = 1, 600000 do"
COLLISIONS = {
    "integers": f"{EACH} t[i * STEP] = 1 end",
    "counter assigned later": f"{EACH} for _ = 1, 2 do t[i] = 1 i = i * STEP end end",
    "counter assigned in a function": f"{EACH} local function f() t[i] = 1 end (function() i = i * STEP end)() f() end",  # noqa: E501
    "negative": f"{EACH} t[-i * STEP] = 1 end",
    "floats": "for e = -600, -1 do for i = 1, 1020 do t[((1 << 30) + i * STEP - e) * 2.0 ^ (e - 31)] = 1 end end",  # noqa: E501
    "among other stores": f"local u = {{}} {EACH} u[1], t[i * STEP], u[-i << 24] = 1, 1 end",
    "through proxies": f"{EACH} setmetatable({{}}, {{__newindex = t}})[i * STEP] = 1 end",
    "rawset": f"{EACH} rawset(t, i * STEP, 1) end",
    "move": f"{EACH} table.move({{1}}, 1, 1, i * STEP, t) end",
    "insert": f"setmetatable(t, {{__len = function() return n end}}) {EACH} n = i * STEP table.insert(t, 1) end",  # noqa: E501
    "constructor": "n = 0 function f() n = n + STEP return n end load('return {' .. ('[f()]=1,'):rep(1 << 17) .. '}')()",  # noqa: E501
    "constants": f"{EACH} t[i] = i * STEP end load('return {{' .. table.concat(t, ',') .. '}}')",
    "from the host": "multiples(STEP)",
    "from the host, untyped": "untyped(STEP)",
}


@pytest.mark.parametrize("name", COLLISIONS)
def test_numbers_that_collide(name):
    assert "collide" in outcome(f"t, STEP = {{}}, (1 << 20) - 1 {COLLISIONS[name]}")


# `hash_at` stands in for working out the seed from the order of `next`.
NAMES = """
local seed, names, t = hash_at(('%p'):format('')), {}, {}
local function mix(hash, byte) return (hash ~ (hash << 5) + (hash >> 2) + byte) & 0xffffffff end
for n = 1, 1e9 do
  local tail, hash = ('%07d'):format(n), seed ~ 10
  for i = 7, 1, -1 do hash = mix(hash, tail:byte(i)) end
  for c = 97, 122 do
    local partial = mix(hash, c)
    for b = 97, 122 do
      local mixed = partial ~ (partial << 5) + (partial >> 2) + b
      local a = mixed - (mixed << 5) - (mixed >> 2) & (1 << 14) - 1
      if a <= 122 and a >= 97 then names[#names + 1] = string.char(a, b, c) .. tail end
    end
  end
  if #names > 30000 then break end
end
local function written(form)
  for i = 1, #names - 100, 100 do
    local code = table.concat(names, ' ', i, i + 99):gsub('%w+', form)
    assert(load(code, 'code', 't', setmetatable({t = t}, {__newindex = t})))()
  end
end
"""


@pytest.mark.parametrize(
    "fill",
    [
        "for i = 1, #names do t[names[i]] = 1 end",
        "written('t.%0 = 1')",
        "written('t[\"%0\"] = 1')",
        "written('%0 = 1')",
        "written('function t:%0() end')",
        "as_keys(names)",
    ],
)
def test_strings_that_collide(monkeypatch, fill):
    def hash_at(address: str) -> int:
        return runtime._string_hash(int(address, 16))

    monkeypatch.setattr(runtime, "_RESIZE_STEPS_PER_SECOND", 2e7 / 60)
    members = {"hash_at": hash_at, "as_keys": lambda keys: dict.fromkeys(keys, 1)}
    lua = Interpreter(stdlib.SAFE + Library("", members), limits=Limits(time=60))
    with pytest.raises(LuaError, match="collide"):
        lua.dostring(NAMES + fill)


@dataclass
class Pair:
    number: int
    text: str


LONG = "\0" * 10**7


@pytest.mark.parametrize(
    ("type", "value"),
    [
        (list[str], ["", LONG]),
        (list[bytes], [LONG.encode()]),
        (list[str | int], [1, LONG]),
        (list[Pair], [Pair(1, LONG)]),
        (dict[str, tuple[int, str]], {"a": (1, LONG)}),
        (Any, {"a": [LONG]}),
        (Any, [LONG.encode()]),
        (Any, {LONG: 1}),
    ],
    ids=lambda _: "",
)
def test_a_long_string_inside_a_table_from_the_host_arms_the_hook(type, value):
    library = stdlib.SAFE + Library()
    library.add("gethook", Standard("debug.gethook"))
    lua = Interpreter(library)
    is_hooked = lua.dostring(
        "return function() return gethook() ~= nil end", Callable[[type], bool]
    )
    assert is_hooked(value)


@pytest.mark.parametrize(
    "key",
    [
        "'user:' .. i",
        "i >> 12 << 40 | (i >> 6 & 63) << 20 | i & 63",
        "math.random(0)",
        "math.random()",
        "i // 500 << 32 | i % 500",
        "1700000000 + 60 * i",
        "i / 8",
    ],
)
def test_ordinary_large_keys_pass(key):
    code = f"""
        local t, count = {{}}, 0
        for i = 1, 250000 do t[{key}] = i end
        for _ in pairs(t) do count = count + 1 end
        return count"""
    assert Interpreter(limits=Limits(time=10)).dostring(code) == 250_000


WARM = "for _ = 1, 1e5 do end"
COMPARE = f"load('local s = ... {WARM} return {{' .. ('s<s,'):rep(1000) .. '}}')"
INHERITED = "local t = {} for _ = 1, 1990 do t = setmetatable({}, {__index = t}) end"
SLOW = {
    "long strings from rep": rf"{COMPARE}(('\0'):rep(1e7))",
    "long strings from ..": rf"local s = '\0' for _ = 1, 23 do s = s .. s end {COMPARE}(s)",
    "long strings between brackets": rf"""
        local s = ('\0'):rep(1e5) for _ = 1, 7 do s = "[" .. s .. s .. "]" end
        {WARM} return {{{"s<s," * 1500}}}""",
    "long strings from a coroutine": rf"{COMPARE}(coroutine.wrap(string.pack)('c9999999', ''))",
    "sort": r"local s, t = ('\0'):rep(1e5), {'a'} for i = 2, 1e5 do t[i] = s end table.sort(t)",
    "unpack": f"{INHERITED} {WARM} while true do table.unpack(t, 1, 9e5) end",
    "move": f"{INHERITED} {WARM} while true do table.move(t, 1, 4e6, 1, {{}}) end",
    "gsub": f"{INHERITED} string.gsub(('a'):rep(2e7), '.', t)",
    "gotos": "load(('do ' .. ('goto a '):rep(20000) .. '::a:: end '):rep(200))",
    "many chains": "load(('x = ' .. ('a or '):rep(25000) .. 'a '):rep(200))",
    "keys that collide in Python": """
        local items = {}
        for i = 1, 1 << 16 do
          items[i] = {}
          for bit = 1, 16 do items[i][bit] = -1 - (i >> bit - 1 & 1) end
        end
        count(items)""",
}


@pytest.mark.parametrize("name", SLOW)
def test_slow_operations_are_stopped(name):
    assert "time limit" in outcome(SLOW[name], 3 if "Python" in name else 0.5)


@pytest.mark.parametrize("form", ["[%s]", "%%f[%s]", "^[%sa]*()"])
def test_a_huge_set_in_a_pattern(form):
    code = f"return (('a'):rep(4e5) .. 'b'):find(('{form}'):format(('b'):rep(4e5)))"
    assert outcome(code) == ("1" if "^" in form else "400001")


@pytest.mark.parametrize(
    ("head", "link", "tail", "message"),
    [
        ("return ", "a or ", "a", "chain of 'or'"),
        ("return ", "f(a, b) and ", "a", "chain of 'and'"),
        ("if a then ", "elseif a then if b then end ", "end", "chain of 'elseif'"),
        ("local K <const> = 3 return {", "K * 2, ", "}", "operations on constants"),
    ],
)
def test_what_compiles_in_quadratic_time_is_refused(lua, head, link, tail, message):
    with pytest.raises(LuaError, match=message):
        lua.compile(head + link * 30_001 + tail)
    lua.compile(head + link * 3000 + tail)


def test_a_large_data_file_compiles(lua):
    rows = [f"[{10**9 + n}] = {{x = -{n}.25, ok = a or -{n}}}" for n in range(35_000)]
    assert lua.dostring(f"return ({{{','.join(rows)}}})[{10**9 + 7}]") == {"x": -7.25, "ok": -7}


def test_rewriting_a_chunk_counts_against_memory():
    lua = Interpreter(limits=Limits(memory=2**24))
    with pytest.raises(LuaError, match="memory limit"):
        lua.dostring("load(('do return f() end '):rep(1e5), ('x'):rep(1000))")
