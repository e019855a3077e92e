import random
import threading
import time
from collections.abc import Callable
from typing import Any

import pytest
from lupa import lua54

from lua_embed import Interpreter, LimitExceeded, Limits, LuaError, stdlib

SPIN = "function() while true do end end"
SLOW = {
    "while": "while true do end",
    "repeat": "repeat until false",
    "goto": "::again:: goto again",
    "for": "for i = 1, math.maxinteger do end",
    "tail calls": "local function f() return f() end f()",
    "pcall": f"while true do pcall({SPIN}) end",
    "xpcall": f"while true do xpcall({SPIN}, {SPIN}) end",
    "handler": f"xpcall(error, {SPIN})",
    "coroutine": f"while true do coroutine.resume(coroutine.create({SPIN})) end",
    "wrap": f"pcall(coroutine.wrap({SPIN}))",
    "close": f"local _ <close> = setmetatable({{}}, {{__close = {SPIN}}}) error('x')",
    "closing a coroutine": f"""
        local co = coroutine.create(function()
          local _ <close> = setmetatable({{}}, {{__close = {SPIN}}}) coroutine.yield()
        end)
        coroutine.resume(co) coroutine.close(co)""",
    "gc": f"setmetatable({{}}, {{__gc = {SPIN}}}) collectgarbage()",
    "gc in passing": f"for i = 1, 1e6 do setmetatable({{}}, {{__gc = {SPIN}}}) end",
    "tostring of an error": f"error(setmetatable({{}}, {{__tostring = {SPIN}}}))",
    "load": "load('while true do end')()",
    "load with a reader": "load(math.random == nil or function() return ' ' end)",
    "pattern": "string.find(('a'):rep(40), ('a*'):rep(40) .. 'b')",
    "pattern as a method": "local _ = ('a'):rep(1e5):match('.-.-.-b')",
    "optional items": "('a'):rep(50):gsub(('a?'):rep(50) .. ('a'):rep(50) .. 'b', '')",
    "gmatch": "for _ in ('a'):rep(1e6):gmatch('a+b') do end",
    "balance": "('('):rep(1e7):find('%b()')",
    "plain search": "('a'):rep(1e7):find(('a'):rep(5e6) .. 'b', 1, true)",
    "move": "table.move({}, 1, math.maxinteger - 1, 2)",
    "insert": "table.insert(setmetatable({}, {__len = function() return 1 << 62 end}), 1, 1)",
    "sparse remove": "local t = {} for i = 61, 0, -1 do t[1 << i] = 1 end while 1 do table.remove(t, 1) t[1] = 1 end",  # noqa: E501
    "concat": "table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 62)",
    "large operands": "local s = ('x'):rep(4e7) for i = 1, 1e4 do end while 1 do utf8.len(s) end",
    "no loop at all": "s = ('x'):rep(4e6) load(('utf8.len(s) '):rep(1e5))()",
    "host function": "while true do nap() end",
    "through the host": f"while true do swallow({SPIN}) end",
    "short calls through the host": "while true do swallow(function() end) end",
    "result": f"return setmetatable({{}}, {{__pairs = {SPIN}}})",
}
HUNGRY = {
    "tables": "local t = {} while true do t[#t + 1] = {} end",
    "doubling": "local s = 'x' while true do s = s .. s end",
    "rep": "pcall(string.rep, 'x', 1 << 40)",
    "pcall": "local s = 'x' while true do pcall(function() s = s .. s end) end",
    "xpcall": "local s = 'x' while true do xpcall(function() s = s .. s end, print) end",
    "coroutine": "pcall(coroutine.wrap(function(s) while 1 do s = s .. s end end), 'x')",
    "gsub": "local s = ('x'):rep(1e4) s:gsub('.', s)",
    "from a callback": "pcall(text, 2e7)",
    "small results": "local t = {} for i = 1, 1e9 do t[i] = text(1000) end",
    "lists from a callback": "local t = {} for i = 1, 1e9 do t[i] = {split('a b')} end",
    "shared tables": "local t = {} for i = 1, 60 do t = {t, t} end return t",
    "shared strings": "local s, t = ('x'):rep(1e6), {} for i = 1, 1e4 do t[i] = s end return t",
}
DEEP = {
    "recursion": "local function f() return 1 + f() end f()",
    "pcall": "local function f() return 1 + f() end pcall(f)",
    "__call": "local t = {} pcall(setmetatable(t, {__call = t}))",
    "__call set later": "local t = {} setmetatable(t, t)['__' .. 'call'] = t pcall(t)",
    "nested pcall": "local function f() pcall(f) end f()",
    "handler": "local function f() return 1 + f() end xpcall(f, function() return 'fine' end)",
    "coroutines": "local function f() coroutine.wrap(f)() end pcall(f)",
    "metamethod": "local t = setmetatable({}, {__index = function(t) return t.x end}) pcall(function() return t.x end)",  # noqa: E501
    "through the host": "local function f() swallow(f) end f()",
}


def swallow(action: Callable[[], None]) -> None:
    try:
        action()
    except LuaError:
        return


def text(size: int) -> str:
    return "x" * size


def stopped(host, code, **limits):
    helpers = {"swallow": swallow, "text": text, "split": lambda s: s.split()}
    lua = host(Limits(**limits), nap=lambda: time.sleep(0.02), **helpers)
    with pytest.raises(LimitExceeded) as caught:
        lua.dostring(code, env=lua.environment())
    lua.collect_garbage()
    assert lua.dostring("local s = 0 for i = 1, 1000 do s = s + i end return s") == 500500
    return caught.value


@pytest.mark.parametrize("name", SLOW)
def test_time(host, name):
    assert stopped(host, SLOW[name], time=0.1).limit == "time"


@pytest.mark.parametrize("name", HUNGRY)
def test_memory(host, name):
    error = stopped(host, HUNGRY[name], memory=8 * 2**20, time=60)
    assert error.message == "the script passed the memory limit of 8 MiB"


@pytest.mark.parametrize("name", DEEP)
def test_depth(host, name):
    assert stopped(host, DEEP[name], depth=5000).limit == "depth"


def test_a_stop_says_where(host):
    assert stopped(host, "\nwhile true do end", time=0.05).line == 2
    assert stopped(host, "\n" + HUNGRY["doubling"], memory=2**23).line == 2


def test_a_stop_says_where_whenever_the_collector_runs(host):
    lua = host(Limits(depth=50))
    chunk = lua.compile("\nlocal function f() return 1 + f() end f()")
    for _ in range(300):
        with pytest.raises(LimitExceeded) as caught:
            chunk.run()
        assert caught.value.line == 2


def test_typed_calls_are_limited_too_and_each_gets_its_own_time(host):
    lua = host(Limits(time=0.2))
    spin = lua.dostring("return function(n) for i = 1, n do end end", Callable[[int], None])
    for _ in range(2):
        with pytest.raises(LimitExceeded):
            spin(2**62)
        spin(100_000)


def test_a_paused_clock_does_not_count(host):
    def wait():
        with lua.clock_paused():
            time.sleep(0.6)
        return lua.time_left()

    lua = host(Limits(time=0.5), wait=wait)
    assert 0 < lua.dostring("return wait()") < 0.5


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_long_chain_of_weak_keys_is_collected_in_linear_time(lua, when):
    weaken = "setmetatable(chain, {__mode = 'k'})"
    code = f"""
        local chain, head = {{}}, {{}} {weaken * (when == "before")}
        local key = head
        for _ = 1, 2e5 do chain[key] = {{}} key = chain[key] end
        {weaken * (when == "after")}
        for i = 1, 1000 do chain[{{}}] = i end
        collectgarbage()
        local count = 0
        for _ in pairs(chain) do count = count + 1 end
        return count"""
    assert lua.dostring(code) == 200_000


@pytest.mark.parametrize(
    ("count", "value"),
    [(5000, "{{key}}"), (100_000, "{owner = key, {}}"), (100_000, "function() return key end")],
)
def test_a_value_does_not_keep_its_weak_key_alive(lua, count, value):
    code = f"""
        local owners, keys = setmetatable({{}}, {{__mode = 'k'}}), {{}}
        for i = 1, {count} do local key = {{}} keys[i], owners[key] = key, {value} end
        keys = nil
        collectgarbage()
        return next(owners) == nil, getmetatable(owners).__mode"""
    assert lua.dostring(code, tuple[bool, str]) == (True, "k")


def test_weak_keys_that_fill_the_heap_leave_the_interpreter_usable(host):
    lua = host(Limits(memory=8 * 2**20))
    lua.dostring("chain, head = setmetatable({}, {__mode = 'k'}), {}")
    drop = lua.dostring("return function() chain = nil collectgarbage() end", Callable[[], None])
    with pytest.raises(LimitExceeded, match="memory"):
        lua.dostring("local key = head while true do chain[key] = {} key = chain[key] end")
    drop()
    assert lua.memory_used < 2**22


def test_a_supervisor_gives_up_on_what_nothing_interrupts(host):
    release = threading.Event()
    lua = host(Limits(time=0.1), block=lambda: release.wait(60))
    with pytest.raises(LimitExceeded, match="time limit"):
        lua.supervise(lambda: lua.dostring("block() while true do end"))
    release.set()
    assert lua.dostring("return 1") == 1
    assert lua.supervise(lambda: lua.dostring("return 2")) == 2
    with pytest.raises(LuaError, match="mine"):
        lua.supervise(lambda: lua.dostring("error('mine')"))


def test_oversized_values_from_python_are_refused(host):
    lua = host(Limits(memory=2**20))
    take = lua.dostring("return function() end", Callable[[Any], None])
    for value in "x" * 2**21, ["x" * 2**19] * 8, {"k": list(range(200_000))}:
        for give in take, lambda value: lua.globals.set("v", value):
            with pytest.raises(LimitExceeded, match="memory"):
                give(value)
    assert lua.dostring("return 1") == 1


def test_no_crossing_fails_at_the_edge_of_memory(host):
    def many(*values: Any) -> list[Any]:
        return [*values, "y" * 3000, lambda: 1]

    lua, rng = host(Limits(memory=2**19), text=text, many=many, swallow=swallow), random.Random(2)
    steps = ["text(4000)", "many({}, print, {{}})", "pcall(text, {})", "load('return 1')"]
    steps += ["swallow(function() error({}) end)", "coroutine.wrap(many)({1})", "{}", "'x' .. i"]
    for _ in range(120):
        code = f"local t = {{('x'):rep({rng.randrange(380_000, 500_000)})}}"
        code += f" for i = 1, 1e9 do t = {{t, {rng.choice(steps)}, {rng.choice(steps)}}} end"
        with pytest.raises(LimitExceeded, match="memory"):
            lua.dostring(code)


def test_cyclic_and_deep_values_are_refused(lua):
    cycle = []
    cycle.append(cycle)
    with pytest.raises(LimitExceeded, match="cyclic"):
        lua.globals["v"] = cycle
    for code in "t.t = t", "t[t] = 1", "for i = 1, 1e5 do t = {t} end":
        with pytest.raises(LimitExceeded, match="cyclic"):
            lua.dostring(f"local t = {{}} {code} return t")
    assert str(lua.dostring("local t = 1 for i = 1, 199 do t = {t} end return t")).count("[") == 199


def test_limits_can_be_raised(host):
    code = "local function f(n) return n > 0 and 1 + f(n - 1) or 0 end return f(3000)"
    assert stopped(host, code, depth=1000).limit == "depth"
    assert host(Limits(depth=4000, time=None, memory=None)).dostring(code) == 3000
    nested = "local t = {} for i = 1, 2000 do t = {k = t} end return t"
    assert list(host(Limits(nesting=3000)).dostring(nested)) == ["k"]


def test_ordinary_work_passes_with_the_defaults(lua):
    assert lua.dostring("local s = 0 for i = 1, 2e7 do s = s + 1 end return s") == 2e7
    words = "return select(2, ('key=value '):rep(1e5):gsub('(%w+)=(%w+)', '%2=%1'))"
    assert lua.dostring(words) == 100_000


def test_a_flood_of_arguments_is_harmless(host):
    lua = host(text=text)
    assert lua.dostring("return text(1, table.unpack({}, 1, 9e5))") == "x"


def test_a_finalizer_never_runs_as_the_interpreter_goes_away(host):
    calls = []
    lua = host(note=calls.append)
    lua.dostring("kept = setmetatable({}, {__gc = function() note(1) while true do end end})")
    del lua
    assert calls == []


@pytest.mark.parametrize(
    "expression",
    [
        "python or package.loaded.python or package.loadlib or package.searchers",
        "io.open or io.popen or io.lines or dofile or loadfile",
        "os.execute or os.getenv or os.remove or os.exit",
        "debug.getinfo or debug.sethook or debug.getregistry or string.dump or ('').dump",
        "load('return python or io.open')()",
        "type(getmetatable('')) == 'table' or nil",
        "type(select(2, pcall(boom))) ~= 'string' or nil",
    ],
)
def test_nothing_leads_outside(host, expression):
    assert host(boom=lambda: 1 / 0).dostring(f"return {expression}") is None


def test_binary_chunks_need_a_grant(lua):
    dumped = lua54.LuaRuntime(encoding=None).eval("string.dump(function() return 1 end)")
    lua.globals["dumped"] = dumped
    assert "binary chunk" in lua.dostring("return select(2, load(dumped, 'd', 'b'))")
    assert "binary chunk" in lua.dostring("return select(2, load(dumped))")
    with pytest.raises(LuaError, match="binary chunk"):
        lua.dostring(dumped.decode(errors="surrogateescape"))
    trusting = Interpreter(stdlib.SAFE.replace(stdlib.BINARY_CHUNKS))
    assert trusting.dostring("x = 3 return load(string.dump(function() return x end))()") == 3


def test_files_can_be_granted(tmp_path):
    (tmp_path / "data").write_text("text")
    lua = Interpreter(stdlib.SAFE.replace(stdlib.FILES))
    assert lua.compile("return io.open(...):read('a')").run(args=[str(tmp_path / "data")]) == "text"
