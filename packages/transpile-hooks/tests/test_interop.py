"""Python and JavaScript calling each other, and `build --watch`."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from transpile_hooks import CompileError, build, compile_source

HERE = Path(__file__).parent / "interop"
GREETER = """
module.exports = (name, options) => (options.loud ? `HI ${name}` : `hi ${name}`);
module.exports.Counter = class { constructor(n) { this.n = n; } next() { return ++this.n; } };
module.exports.each = (items, f) => items.map(f);
module.exports.ticks = async function* () { yield 1; yield 2; };
"""
USES_NODE = """\
a/b 2 1
{"a":[1,2],"b":null}
1 2 2 True False {'rows': [{'id': 1}], 'class': 2}
2 [['k', 1], ['j', 2]] True ['A', 'B']
HI Ada 6 [10, 21]
came back through JavaScript
timer
[2, 6]
ENOENT
gave up
[1, 2]
done
"""


def test_javascript_calls_the_exports_with_plain_values(tmp_path, node):
    build(HERE / "shop.py", tmp_path)
    result = node(shutil.copy(HERE / "caller.mjs", tmp_path))
    assert (result.stdout, result.stderr) == ("ok\n", "")


@pytest.mark.parametrize("module", ["esm", "commonjs"])
def test_python_uses_modules_globals_and_promises(module, write, compiled):
    write("node_modules/greeter/index.js", GREETER)
    result = compiled(HERE / "uses_node.py", module=module)
    assert (result.stdout, result.stderr) == (USES_NODE, "")


def test_declarations_follow_the_annotations(tmp_path):
    build(HERE / "shop.py", tmp_path)
    text = (tmp_path / "shop.d.mts").read_text(encoding="utf-8")
    assert "declare function first<T>(items: ReadonlyArray<T>): T;" in text
    assert "declare function later(...delays: Array<number>): Promise<Array<number>>;" in text
    assert text == (tmp_path / "shop.d.ts").read_text(encoding="utf-8")


def test_exports_catch_up_with_a_module_that_waits(tmp_path, write, node):
    source = "import asyncio, js\nasync def f(): return await js.Promise.resolve(7)\n"
    build(write("late.py", source + "SEVEN = asyncio.run(f())\n"), tmp_path)
    caller = 'import {SEVEN} from "./late.mjs"; process.on("exit", () => console.log(SEVEN));'
    assert node(write("caller.mjs", caller)).stdout == "7\n"


def test_an_exception_in_a_callback_shows_python_lines(write, compiled):
    result = compiled(write("app.py", "import js\njs.setTimeout(lambda: {}['k'], 1)\n"))
    assert result.returncode == 1
    assert 'app.py", line 2' in result.stderr
    assert result.stderr.endswith("KeyError: 'k'\n")


def test_a_nested_run_cannot_wait_for_a_promise(write, compiled):
    source = "import asyncio, js\nasync def f(): await js.Promise.resolve(1)\n"
    result = compiled(write("app.py", source + "def main(): asyncio.run(f())\nmain()\n"))
    assert "call asyncio.run() at the top level" in result.stderr


def test_a_computed_module_name_is_refused():
    with pytest.raises(CompileError, match="string literals"):
        compile_source("from transpile_hooks import import_js\nimport_js('a' + 'b')")


def test_watch_follows_imports_and_outlives_errors(tmp_path, write, node):
    write("app.py", "import part\n")
    write("part.py", "print(1)\n")
    argv = [sys.executable, "-m", "transpile_hooks", "build", "app.py", "--watch"]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(argv, cwd=tmp_path, **options) as watcher:

        def output_after(word):
            assert any(word in line for line in watcher.stdout)
            return node(tmp_path / "dist/app.mjs").stdout

        try:
            assert output_after("built") == "1\n"
            write("part.py", "print(2\n")
            assert output_after("part.py:1") == "1\n"
            write("part.py", "print(3)\n")
            assert output_after("built") == "3\n"
        finally:
            watcher.kill()
