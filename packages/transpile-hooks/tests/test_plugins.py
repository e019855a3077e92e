"""The plugin API."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from transpile_hooks import CompileError, compile_file, compile_source
from transpile_hooks.plugin import CONSTRUCTOR, ir, replace, rewrite

EXAMPLES = Path(__file__).parent.parent / "examples"


def plugin(**hooks):
    return SimpleNamespace(__name__="sample", **hooks)


def seen_in(source):
    seen = []
    compile_source(source, plugins=[plugin(try_replace=lambda _, info: seen.append(info))])
    return {(info.owner_full_name, info.method_name, info.kind): info for info in seen}


def test_calls_of_every_sort_reach_the_hook():
    seen = seen_in(
        """
import math as m
from functools import lru_cache
from math import floor as down
from typing import Generic, TypeVar
T = TypeVar("T")
class Box(Generic[T]):
    size: int = 0
    def __init__(self): self.names = ["a"]
    @lru_cache(maxsize=4)
    def get(self, default=None) -> list[str]: return self.names
class Crate(Box): pass
def use(crate: "Crate | None", words: list[str]):
    words[0].upper()
    return crate.get(default=1), crate.size
box = Box[int]()
box.names.append(str(down(m.pi)))
"""
    )
    made = seen["main.Box", CONSTRUCTOR, "call"]
    assert (made.callee, made.callee_type_args) == (None, (ir.INT,))
    get = seen["main.Box", "get", "call"]
    assert get.callee.type == ir.Type("main.Crate")
    assert [keyword.name for keyword in get.keywords] == ["default"]
    assert get.return_type == ir.Type("builtins.list", (ir.STR,))
    assert get.decorators[0][:3] == ("functools.lru_cache", (), {"maxsize": 4})
    assert (get.range.line, get.range.text) == (15, "crate.get(default=1)")
    assert seen["main.Box", "size", "get"].return_type == ir.INT
    assert seen["builtins.list", "append", "call"].args[0].type == ir.STR
    assert {("math", "floor", "call"), ("math", "pi", "get")} <= seen.keys()
    assert ("builtins.str", "upper", "call") in seen


def test_types_follow_values_out_of_containers_and_factories():
    seen = seen_in(
        """
from typing import Generic, TypeVar
T = TypeVar("T")
class Die: pass
class Box(Generic[T]):
    def first(self) -> T: ...
def make(): return Die()
def use(named: dict[str, Die], box: Box[Die]):
    for key, die in named.items(): die.a()
    for place, other in enumerate([Die() for _ in "ab"]): other.b()
    left, right = 1, Die()
    right.c(), named.get("x").d(), box.first().e(), make().f(), sorted(named.values()).pop().g()
"""
    )
    assert {("main.Die", name, "call") for name in "abcdefg"} <= seen.keys()


def test_first_answer_wins_and_none_falls_through(write, compiled):
    def answering(name, value):
        return plugin(
            try_replace=lambda c, info: c.const(value) if info.method_name in name else None
        )

    plugins = [answering(["len"], "first"), answering(["len", "abs"], [2.0])]
    result = compiled(write("app.py", "print(len([]), abs(1), min(3, 4))"), plugins=plugins)
    assert result.stdout == "first [2.0] 3\n"


@pytest.mark.parametrize(
    "template, value",
    [
        ("$1 - $0 + $1", "3"),
        ("$0 + $1", "3"),
        ("false ? $0 : 7", "7"),
        ("[1, 2].map((x) => x * $1 + $0).at(-1)", "5"),
        ("({ a: $1 })?.a ?? $0", "2"),
        ("`${$1}$0`.length", "3"),
        ("$0, $1", "2"),
    ],
)
def test_templates_evaluate_each_argument_once_in_order(write, compiled, template, value):
    source = "from fake import f\ndef t(x):\n    print(x)\n    return x\nprint(10 * f(t(1), t(2)))"

    def try_replace(compiler, info):
        return compiler.emit(template, *info.args) if info.owner_full_name == "fake" else None

    result = compiled(write("app.py", source), plugins=[plugin(try_replace=try_replace)])
    assert result.stdout == f"1\n2\n{value}0\n"


def test_emit_decorator_needs_no_plugin(write, compiled):
    source = """
from transpile_hooks import emit
@emit("Math.max($0, $1) * $0")
def f(a: float, b: float) -> float: ...
@emit("console.log($0)")
def log(text): ...
console = Math = 1
print(f(2, 3), list(map(f, [1], [2.0])), f(b=1, a=4))
print(log("between"))
"""
    assert compiled(write("app.py", source)).stdout == "6.0 [2.0] 16.0\nbetween\nNone\n"


@pytest.mark.parametrize("module", ["esm", "commonjs"])
def test_imports_and_objects(write, compiled, module):
    def try_replace(compiler, info):
        if info.owner_full_name == "paths":
            parts = compiler.js_object({"name": info.args[0], "ext": ".txt"})
            return compiler.emit("$0($1)", compiler.js_import("node:path", "format"), parts)
        return None

    path = write("app.py", "import paths\nprint(paths.text_file('a'))")
    assert (
        compiled(path, plugins=[plugin(try_replace=try_replace)], module=module).stdout == "a.txt\n"
    )


def test_declarations_and_passes(write, compiled):
    def try_declare(compiler, declaration):
        if [each.full_name for each in declaration.decorators] != ["web.route"]:
            return None
        note = compiler.const(f"{declaration.decorators[0].args[0]} -> {declaration.full_name}")
        announce = ir.Call(compiler.member("builtins", "print"), (note,))
        return [ir.Assign(declaration.target, declaration.value), ir.Evaluate(announce)]

    def transform(compiler, module):
        def step(node):
            return replace(node, op="*") if isinstance(node, ir.Binary) else node

        return rewrite(module, step)

    path = write("app.py", "import web\n@web.route('/')\ndef home(n): return n + 5\nprint(home(2))")
    hooks = plugin(try_declare=try_declare, transform=transform)
    assert compiled(path, plugins=[hooks]).stdout == "/ -> app.home\n10\n"


@pytest.mark.parametrize(
    "answer, code, words",
    [
        (lambda c, info: 1 / 0, "plugin-crashed", "ZeroDivisionError"),
        (lambda c, info: c.emit("1 +"), "plugin-crashed", "is no expression"),
        (lambda c, info: c.emit("$1", 0), "plugin-crashed", "uses $1"),
        (lambda c, info: "text", "plugin-result", "not Expr"),
        (lambda c, info: False, "plugin-result", "not Expr"),
        (lambda c, info: ir.Binary("+", c.const(1), 2), "plugin-result", "Binary.right"),
        (lambda c, info: ir.Unary("!", c.const(1)), "plugin-result", "no operator"),
        (lambda c, info: ir.Emit("a; b"), "plugin-result", "template"),
    ],
)
def test_a_faulty_plugin_is_named_with_the_users_line(answer, code, words):
    with pytest.raises(CompileError) as caught:
        compile_source("x = 1\nprint(x)", plugins=[plugin(try_replace=answer)])
    diagnostic = caught.value.diagnostic
    assert (diagnostic.code, diagnostic.primary.span.line) == (code, 2)
    assert "`sample`" in diagnostic.message
    assert words in diagnostic.message


@pytest.mark.parametrize(
    "text, code",
    [
        ("API_VERSION = 99\ndef transform(c, m): pass", "plugin-version"),
        ("x = 1", "plugin-empty"),
        ("import missing_thing", "plugin-crashed"),
        ("def f(:", "syntax"),
    ],
)
def test_plugins_that_cannot_load(write, text, code):
    with pytest.raises(CompileError) as caught:
        compile_source("", plugins=[write("p.py", text)])
    assert caught.value.diagnostic.code == code


def test_what_a_plugin_leaves_is_still_refused():
    with pytest.raises(CompileError, match="cannot find the module `System`"):
        source = "from System import Random\nRandom().shuffle()\nprint(Random)"
        compile_source(source, plugins=[EXAMPLES / "random/random_plugin.py"])


def test_entry_point(write, tmp_path, monkeypatch):
    write("site/shout.py", "class P:\n  def try_replace(self, c, info): return c.emit('SHOUT')")
    write("site/shout-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: shout\nVersion: 1\n")
    write("site/shout-1.dist-info/entry_points.txt", "[transpile_hooks.plugins]\nloud = shout:P\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site")])
    assert "SHOUT" in compile_source("print()", plugins=["loud"]).code
    with pytest.raises(CompileError, match="did you mean `loud`"):
        compile_source("", plugins=["load"])


def test_random_example(write, node):
    output = compile_file(EXAMPLES / "random/dice.py")
    assert output.path.name == "dice.cjs"
    script = write("dice.cjs", "Math.random = () => 0.5;\n" + output.code)
    assert node(script).stdout == "1073741823\n5\n45\n"
