"""Calls and values across the boundary.

Our side has its checks and default limits on. The peer is what one would write by hand on
raw lupa for the same result, with no checks and no limits. For the smallest jobs there is also
raw lupa with the same checks and limits written by hand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from lupa import lua54

from benchmarks.harness.model import Call, Case, Context
from lua_embed import Interpreter, Library, export, stdlib, userdata

CALLS = 20_000
ITEMS = 100_000


@dataclass
class Point:
    x: float
    y: float
    z: float


@userdata
class Counter:
    def __init__(self) -> None:
        self.total = 0

    @export
    def add(self, amount: int) -> int:
        self.total += amount
        return self.total


def add(a: int, b: int) -> int:
    return a + b


def shout(text: str) -> str:
    return text.upper()


def height(point: Point) -> float:
    return point.z


def corner(size: float) -> Point:
    return Point(size, 1.0, 2.0)


def counter() -> Counter:
    return Counter()


def _case(
    name: str, goal: float | None, count: int, ours: Callable[[], Any], raw: Callable[[], Any]
) -> Case:
    peer = Call("raw lupa", raw, count)
    return Case(name, Call("lua-embed", ours, count), [peer], group="boundary", goal=goal)


def checked_add(a: int, b: int) -> int:
    if type(a) is int and type(b) is int and type(result := add(a, b)) is int:
        return result
    raise TypeError("expected integers")


def _guarded_runtime() -> Any:
    """A memory limit, and a count hook that reads the clock."""
    runtime = lua54.LuaRuntime(max_memory=256 * 2**20)
    runtime.execute("""
        local deadline = os.time() + 3600
        debug.sethook(function() assert(os.time() < deadline) end, "", 10000)""")
    return runtime


def _also(case: Case, checked: Callable[[], Any]) -> Case:
    return replace(case, peers=[*case.peers, Call("raw lupa, checked", checked, CALLS)])


def cases(context: Context) -> Iterator[Case]:
    functions = {f.__name__: f for f in (add, shout, height, corner, counter)}
    lua, raw = Interpreter(stdlib.SAFE + Library("", functions)), lua54.LuaRuntime()

    def raw_corner(size: float) -> object:
        point = corner(size)
        return raw.table(x=point.x, y=point.y, z=point.z)

    by_hand = {"corner": raw_corner, "height": lambda t: height(Point(t.x, t.y, t.z))}
    for name, function in (functions | by_hand).items():
        raw.globals()[name] = function

    def loop(name: str, goal: float | None, setup: str, step: str, count: int = CALLS) -> Case:
        code = f"local s = 0 {setup} for i = 1, {count} do {step} end return s"
        return _case(name, goal, count, lua.compile(code).run, raw.compile(code))

    guarded = _guarded_runtime()
    guarded.globals().add = checked_add
    by_hand_loop = guarded.compile(f"local s = 0 for i = 1, {CALLS} do s = add(s, i) end return s")
    yield _also(loop("Lua calls Python, integers", 1 / 1.3, "", "s = add(s, i)"), by_hand_loop)
    yield loop("Lua calls Python, strings", 1 / 1.3, "", "s = s + #shout('quiet')")
    yield loop("userdata method", 3, "local c = counter()", "s = c:add(i)")
    yield loop("record to Python", 2, "local p = {x=0.5, y=1.5, z=2.5}", "s = s + height(p)")
    yield loop("record to Lua", 2, "", "s = s + corner(0.5).y")

    def calls(function: Callable[[int, int], int]) -> int:
        total = 0
        for number in range(CALLS):
            total = function(total, number)
        return total

    code = "return function(a, b) return a + b end"
    typed, untyped = lua.dostring(code, Callable[[int, int], int]), raw.execute(code)
    name = "Python calls Lua, integers"
    case = _case(name, 1 / 1.3, CALLS, lambda: calls(typed), lambda: calls(untyped))
    limited = guarded.execute(code)

    def checked_call(a: int, b: int) -> int:
        if type(a) is int and type(b) is int and type(result := limited(a, b)) is int:
            return result
        raise TypeError("expected integers")

    yield _also(case, lambda: calls(checked_call))

    yield from _lists(lua, raw, "integers", list[int], list(range(ITEMS)))
    yield from _lists(lua, raw, "strings", list[str], [f"item {n}" for n in range(ITEMS)])

    yield loop("pure Lua, arithmetic", None, "", "s = (s + i * i) % 1000003", 50 * CALLS)
    words = "local t = {} for w in ('one two three'):gmatch('%a+') do t[#t + 1] = w:upper() end"
    yield loop("pure Lua, strings and tables", None, "", f"{words} s = s + #table.concat(t)")
    stores = "t[(i - 1) % 1000 + 1] = i s = s + #t"
    yield loop("pure Lua, table stores", None, "local t = {}", stores, 50 * CALLS)


def _lists(lua: Interpreter, raw: Any, kind: str, type: Any, items: list[Any]) -> Iterator[Case]:
    store, give = "return function(t) kept = t return #t end", "return function() return kept end"
    put, get = lua.dostring(store, Callable[[type], int]), lua.dostring(give, Callable[[], type])
    raw_put, raw_get = raw.execute(store), raw.execute(give)
    name = f"list of {kind} to Lua"
    yield _case(name, 1, ITEMS, lambda: put(items), lambda: raw_put(raw.table_from(items)))
    put(items)
    raw_put(raw.table_from(items))
    yield _case(f"list of {kind} to Python", 1, ITEMS, get, lambda: list(raw_get().values()))
