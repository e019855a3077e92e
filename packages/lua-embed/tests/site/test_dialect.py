"""Lua 2.5 as Lua-ML runs it."""

# ruff: noqa: E501  (a table of one case to a line)

import math
import random

import pytest

CASES = [
    ('print(6 / 2 .. "", 1 / 3, 1e15, 2 ^ 64, 0.1 + 0.2)', "3 0.333333333333 1e+15 1.84467440737e+19 0.3"),
    ('print(1 < 2, 2 < 1, not nil, not 0, Regex.match("a", "b") == nil)', "t nil 1 nil t"),
    ("print(true, false) for = 1 in = 2 break = 3 goto = 4 print(for + in + break + goto)", "nil nil 10"),
    ("local true = 5 t = {for = true} print(t.for, true)", "5 5"),
    ("print(1 or nil and nil, not 1 == 2, -2 ^ 2, 1 .. 2 == '12')", "nil nil -4 t"),
    (r'print("a\.b\\", strlen([[\n]]), [[a[[b]]c]], strlen([[' + "\nx]]))", "a.b\\ 2 a[[b]]c 2"),
    ("x = 'global' local x = 'local' function f() return x end print(f(), x)", "global local"),
    ("function f(a, ...) return a, size(arg), arg[2] end print(f(1, 2, 3))", "1 2 3"),
    ('print(-7 % 3, 7.9 % 2, 10 < "9", "10" + 1, 3 > 2, "b" >= "a")', "-1 1 t 11 t t"),
    ('print(size({1, 2; a = 3}), strfind("a.b", "."), strfind("a", "%a"))', "3 2 nil"),
    ('print(format("%s|%5s|%03d|%.1f|%%", 1, "a", 7, 2), strsub("hello", 2, 3), floor(2.5))', "1|    a|007|2.0|% el 2"),
    ("function two() return 1, 2 end print(size({two()})) print((two()))", "1 1 2"),
    ("t = {n = 1} function t:add(k) self.n = self.n + k end t:add(2) print(t.n)", "3"),
    ("n = 0 repeat local n = 9 m = 1 until n == 0 print(m)", "1"),
    ("function f(t) return t.a end print(f{a = 1}) --[[ print(2)\n]] print(3) -- x", "1 3"),
    ("$debug 1\nprint(type(nil), type(print), tostring({}), type(page))", "nil function table userdata"),
    ('setglobal("a", 1) dostring("b = a + 1") print(getglobal("b"))', "2"),
    (
        "t = {5, 6; b = 1, a = 2} t[9] = 0 t[0] = 0 k = next(t)"
        " while k do print(k) t[k] = nil k = next(t, k) end print(size(t))",
        "1 2 9 0 a b 0",
    ),
    ("x = 'a'" + " .. 1" * 400 + " print(strlen(x))", "401"),
    ("f = tmpname() writeto(f) write('a', 1, '\\nb') writeto() readfrom(f) print(read(), read(), read())", "a1 b nil"),
]  # fmt: skip


@pytest.mark.parametrize(("code", "printed"), CASES)
def test_behaviour(site, code, printed):
    assert site.lua(code) == printed


def test_random_arithmetic_matches_floats(site):
    rng = random.Random(25)

    def expression(depth):
        if not depth:
            number = rng.randint(1, 99)
            return str(number), float(number)
        (left, a), (right, b) = expression(depth - 1), expression(rng.randrange(depth))
        options = [("+", a + b), ("-", a - b), ("*", a * b)]
        if int(b):
            options += [("/", a / b), ("%", math.fmod(int(a), int(b)) + 0.0)]
        operator, value = rng.choice(options)
        return f"({left} {operator} {right})", value

    cases = [expression(3) for _ in range(200)]
    printed = site.lua("\n".join(f"print({code})" for code, _ in cases))
    assert printed.split() == [f"{value:.12g}" for _, value in cases]


def test_an_error_names_the_plugin_its_line_and_the_page(site):
    code = "s = [[\n\n]] --[[\n]]\nfunction f(t)\n  return 1 +\n    t.a.b\nend\nf({})"
    site.write({"plugins/p.lua": code.replace("\n", "\r\n")})
    site.configure('[widgets.w]\nwidget = "p"')
    error = site.fails()
    assert "failed on site/index.html: plugin `p`: attempt to index a nil value" in error
    assert "plugins/p.lua:7:5" in error and "7 |     t.a.b" in error


def test_inline_code_is_placed_in_the_config(site):
    site.configure(
        "[plugins.p]\nlua_source = '''\nx = 1\nPlugin.fail('no')\n'''\n[widgets.w]\nwidget = 'p'"
    )
    assert site.fails("--error-format", "short").startswith("soupault.toml:7:1: error")


def test_the_dialect_is_chosen_not_guessed(site):
    code = "local n = 0\nfor i = 1, 3 do n = n + i end print(n, 6 / 2, Regex.match('a', 'b'))"
    assert site.lua(code, version="5.4") == "6\t3.0\tfalse"
    site.configure('[widgets.w]\nwidget = "p"')
    error = site.fails()
    assert "p.lua:2:5" in error and 'lua_version = "5.4"' in error
    site.configure('[widgets.w]\nwidget = "p"', 'lua_version = "5.4"')
    site.build()


def test_damaged_code_gives_a_diagnostic(site):
    rng, code = random.Random(1), "\n".join(code for code, _ in CASES[:16])
    site.configure('[widgets.w]\nwidget = "p"')
    for _ in range(25):
        at = rng.randrange(len(code))
        site.write({"plugins/p.lua": code[:at] + rng.choice("(['\"$\\é\0=") + code[at + 2 :]})
        assert site.run("--time-limit", "1") == 0 or "plugins/p.lua:" in site.err


def test_fallbacks(site):
    code = """
        function inherit(t, key) return key ~= "parent" and t.parent[key] end
        function name(a, b, operation) return operation or "joined" end
        function second(a, b) return b end
        function note(t, key, value) noted = t .. key .. value end
        setfallback("index", inherit)
        old = setfallback("arith", name)
        setfallback("order", name) setfallback("concat", name)
        setfallback("function", second) setfallback("gettable", second)
        setfallback("settable", note) setfallback("getglobal", strupper)
        base = {size = 2}
        function base:twice() return self.size * 2 end
        child, s = {parent = base}, "s"
        s.k = 1
        print(child:twice(), base + 1, -base, base >= 1, base .. "", base(7), s.key, noted)
        print(unset, old(2, 3, "pow"), "4" - 1 .. "")"""
    assert site.lua(code) == "4 add umn ge joined 7 key sk1 UNSET 8 3"


def test_code_means_the_same_with_the_default_fallbacks(site):
    for code, expected in CASES:
        assert site.lua(code + "\n-- setfallback") == expected, code


def test_a_string_function_is_named_as_the_plugin_spells_it(site):
    site.write({"plugins/p.lua": "strfind(nil, 'x')"})
    site.configure('[widgets.w]\nwidget = "p"')
    assert "bad argument to 'strfind': expected string, found nil" in site.fails()
