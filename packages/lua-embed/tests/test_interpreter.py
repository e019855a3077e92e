import math
import sys
import threading
from collections.abc import Callable

import pytest

from compilerkit_core.diagnostics import DiagnosticError
from lua_embed import (
    Coroutine,
    Halt,
    Interpreter,
    Library,
    LuaCode,
    LuaError,
    LuaFunction,
    LuaSyntaxError,
    NameClash,
    stdlib,
)


def test_libraries_combine_and_come_apart():
    extra = Library("string", {"twice": lambda s: s * 2}) + Library("a.b", {"c": [1]})
    library = (stdlib.SAFE + extra).without("os", "string.rep")
    library = library.replace(Library("math", {"random": lambda: 4}))
    lua = Interpreter(library)
    assert lua.dostring("return {('x'):twice(), math.random(), a.b.c[1]}") == ["xx", 4, 1]
    assert lua.dostring("return os or string.rep or ('').rep") is None
    assert Interpreter(stdlib.SAFE.only("math.pi")).globals.to(dict) == {
        "math": {"pi": pytest.approx(3.14159)}
    }
    assert len(stdlib.SAFE + stdlib.MATH) == len(stdlib.SAFE)


@pytest.mark.parametrize("name", ["print", "string.rep", "string", "print.x"])
def test_a_clash_is_an_error(lua, name):
    with pytest.raises(NameClash):
        stdlib.SAFE + Library("", {name: 1})
    with pytest.raises(NameClash):
        lua.register(Library("", {name: 1}))


def test_leaving_out_an_unknown_name_is_an_error():
    with pytest.raises(KeyError, match=r"did you mean `string\.rep`"):
        stdlib.SAFE.without("string.rpe")


def test_errors_work_with_no_standard_library():
    with pytest.raises(LuaError, match="expected integer, found string"):
        Interpreter(Library()).dostring("return 'a'", int)


def test_registering_later(lua):
    lua.dostring("kept = 1")
    lua.register(Library("math", {"tau": 6.25}))
    assert lua.dostring("return math.floor(math.tau) + kept") == 7
    assert lua.dostring("return math.tau", env=lua.environment()) == 6.25


def test_members_written_in_lua():
    library, code = Library("m"), LuaCode("return {inc = function(n) return n + 1 end}", Library())

    @library.written_in(code)
    def inc(n: int) -> int: ...

    lua = Interpreter(library)
    assert lua.dostring("return m.inc(1)") == 2
    with pytest.raises(LuaError, match="arithmetic") as caught:
        lua.dostring("\nm.inc()")
    assert caught.value.line == 2


def test_environments_share_nothing(lua):
    chunk = lua.compile("""
        local seen = {count, string.extra, ('x').extra, math.pi, package.loaded.m, _G.given, ...}
        count, math.pi, package.loaded.m = 1, 3, 1
        function string.extra(s) return s .. '!' end
        assert(('a'):extra() == 'a!' and load('return count')() == 1)
        return #seen == 7 and not (seen[1] or seen[2] or seen[3] or seen[5]) and seen[4] > 3
    """)
    for number in range(3):
        env = lua.environment({"given": number})
        assert chunk.run(bool, env=env, args=["argument"])
        assert env.get("count", int) == 1
    assert lua.globals["count"] is None


def test_deferred_globals_are_computed_once_and_only_if_read(lua):
    calls, env = [], lua.environment()
    for name in "ab":
        env.defer(name, lambda name=name: calls.append(name) or [1, 2])
    assert lua.dostring("b = nil return #a + #a, b", tuple[int, None], env=env) == (4, None)
    assert calls == ["a"]


def test_require_stays_within_its_folders(tmp_path):
    folder = tmp_path / "my plugins"
    (folder / "pack").mkdir(parents=True)
    (folder / "pack/init.lua").write_text("loads = (loads or 0) + 1 return require 'pack.part'")
    (folder / "pack/part.lua").write_text("return {value = 5}")
    (folder / "broken.lua").write_text("\n\nerror('inside')")
    (folder / "loop.lua").write_text("require 'loop'")
    (tmp_path / "outside.lua").write_text("return 1")
    (folder / "link.lua").symlink_to(tmp_path / "outside.lua")
    lua = Interpreter(path=[folder])
    assert lua.dostring("require 'pack' return require('pack').value + loads") == 6
    assert lua.dostring("return require('string') == string")
    for name in "../outside", "..outside", tmp_path / "outside", "link", "python":
        with pytest.raises(LuaError, match="not found"):
            lua.dostring(f"require '{name}'")
    with pytest.raises(LuaError, match="requires itself"):
        lua.dostring("require 'loop'")
    for _ in range(2):
        with pytest.raises(LuaError, match=r"3 \| error\('inside'\)") as caught:
            lua.dostring("require 'broken'")
        assert caught.value.file == str(folder / "broken.lua")


def test_coroutines_from_python(lua):
    body = "return function(n) while n < 3 do n = coroutine.yield(n) or n + 1 end return 'end' end"
    thread = lua.dostring(body, LuaFunction).coroutine(int)
    assert [thread.resume(0), thread.resume(1), *thread] == [0, 1, 2]
    assert (thread.status, thread.result) == ("dead", "end")
    made = "return coroutine.create(function() coroutine.yield('a')\nerror('late') end)"
    thread = lua.dostring(made, Coroutine[str])
    assert next(thread) == "a"
    with pytest.raises(LuaError, match="late") as caught:
        next(thread)
    assert caught.value.line == 2


def test_callbacks_outlive_the_coroutine_that_passed_them(host):
    kept = []

    def keep(callback: Callable[[], int]) -> None:
        kept.append(callback)

    lua = host(keep=keep)
    lua.dostring("""
        for i = 1, 500 do
          coroutine.wrap(function() keep(function() return i end) pcall(keep, {}) end)()
        end""")
    lua.collect_garbage()
    assert [callback() for callback in kept] == list(range(1, 501))


def test_an_error_has_its_file_line_excerpt_and_traceback(lua, tmp_path):
    path = tmp_path / ("long name é " * 8 + ".lua")
    path.write_bytes(
        b"\xef\xbb\xbf#!/bin/lua\r\nlocal function f(t)\r\n  return t.a.b\r\nend\r\nf({})"
    )
    with pytest.raises(DiagnosticError) as caught:
        lua.dofile(path)
    error = caught.value
    assert (error.file, error.line) == (str(path), 3)
    assert error.message == "attempt to index a nil value (field 'a')"
    assert error.diagnostic.primary.span.text == "return t.a.b"
    assert [frame[1:] for frame in error.traceback] == [(3, "function 'f'"), (5, "main chunk")]
    assert "5: in main chunk" in str(error)


def test_chunks_of_one_name_keep_their_own_excerpts(host):
    lua = host(sqrt=math.sqrt)
    lua.dostring("function f() error('first') end\nfunction g() return sqrt(-1) end")
    for call, excerpt in ("f()", "function f()"), ("g()", "function g()"):
        with pytest.raises(LuaError) as caught:
            lua.dostring(call)
        assert caught.value.diagnostic.primary.span.text.startswith(excerpt)


def test_syntax_errors_and_missing_files(lua, tmp_path):
    with pytest.raises(LuaSyntaxError, match="'end' expected") as caught:
        lua.compile("if x then\n\nfoo()")
    assert caught.value.line == 3
    with pytest.raises(LuaError, match="cannot read"):
        lua.dofile(tmp_path / "missing.lua")


@pytest.mark.parametrize(
    ("raised", "message", "value"),
    [
        ("{code = 3}", "the script raised {'code': 3}", {"code": 3}),
        ("{message = 'no'}", "no", {"message": "no"}),
        ("setmetatable({}, {__tostring = function() return 'told' end})", "told", {}),
        ("nil", "the script raised nil", None),
        (r"'\255', 0", r"\xff", b"\xff"),
    ],
)
def test_any_value_can_be_raised(lua, raised, message, value):
    with pytest.raises(LuaError) as caught:
        lua.dostring(f"\nerror({raised})")
    assert (caught.value.message, caught.value.value, caught.value.line) == (message, value, 2)


@pytest.mark.parametrize(
    "code",
    [
        "\nboom()",
        "local function f()\nreturn boom() end f()",
        "coroutine.wrap(function()\nboom() end)()",
        "local ok, e = pcall(function()\nboom() end)\nassert(e:find('KeyError')) error(e, 0)",
        "through(function()\nboom() end)",
    ],
)
def test_a_python_exception_is_the_cause_and_gains_the_line(host, code):
    problem = KeyError("k")

    def boom():
        raise problem

    with pytest.raises(LuaError, match="'boom' failed: KeyError") as caught:
        host(boom=boom, through=lambda f: f()).dostring(code)
    assert caught.value.__cause__ is problem
    assert caught.value.line == 2


@pytest.mark.parametrize("kind", [Halt, KeyboardInterrupt, SystemExit])
def test_some_exceptions_pass_every_pcall(host, kind):
    def leave():
        raise kind

    lua = host(leave=leave)
    with pytest.raises(kind):
        lua.dostring("pcall(coroutine.wrap(function() xpcall(leave, print) end)) after = 1")
    assert lua.dostring("return after") is None


def test_threads_take_turns(lua):
    count = lua.dostring("n = 0 return function(s) n = n + #s end", Callable[[str], None])
    threads = [threading.Thread(target=lambda: [count("x") for _ in range(2000)]) for _ in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert lua.globals["n"] == 6000


def test_a_million_calls_leak_nothing(host):
    def pair(text: str, n: int) -> list[str]:
        return [text]

    lua = host(add=lambda a, b: a + b, pair=pair)
    chunk = lua.compile("for i = 1, ... do add(i, 1) if i % 20 == 0 then pair('a' .. i, i) end end")
    echo = lua.dostring("return function(s) return s end", Callable[[str], str])

    def usage(calls):
        chunk.run(args=[calls])
        for _ in range(calls // 10):
            echo("text")
        lua.collect_garbage()
        return lua.memory_used, sys.getallocatedblocks()

    before, after = usage(1000), usage(1_000_000)
    assert after[0] - before[0] < 20_000
    assert after[1] - before[1] < 500


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("local function f()\n  return 'x'\nend\nif f then\n  return f()\nend\nreturn 1", 5),
        ("for i = 1, 2 do\n  do return {} end\nend\nreturn 1", 2),
        ("x = 1\ny = 2\n", 2),
    ],
)
def test_a_wrong_result_of_a_chunk_has_the_line_of_its_return(lua, code, line):
    with pytest.raises(LuaError, match="expected integer") as caught:
        lua.dostring(code, int, name="plugin.lua")
    assert (caught.value.file, caught.value.line) == ("plugin.lua", line)


def test_an_error_keeps_its_value_through_host_functions(host):
    def through(action: Callable[[], None]) -> None:
        action()

    lua = host(through=through)
    code = """
        local _, caught = pcall(through, function() through(function() error(raised) end) end)
        return rawequal(caught, raised)"""
    for value in "{code = 7}", "42", "false":
        assert lua.dostring(f"local raised = {value} {code}") is True
    with pytest.raises(LuaError) as caught:
        lua.dostring("through(function()\n error({code = 7})\n end)")
    assert (caught.value.value, caught.value.line) == ({"code": 7}, 2)


def test_code_that_nests_too_deeply_says_so(lua):
    with pytest.raises(LuaSyntaxError, match="nest over 190 deep") as caught:
        lua.dostring("return " + "(" * 300 + "1" + ")" * 300, name="deep.lua")
    assert caught.value.file == "deep.lua"
