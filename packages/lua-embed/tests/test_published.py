"""What users see besides behaviour: static types, the example, and the generated reference."""

import subprocess
import sys
from pathlib import Path

from lua_embed import stubs
from lua_embed.site.api import documented

PACKAGE = Path(__file__).parent.parent

TYPED = """
from collections.abc import Callable
from typing import assert_type

from lua_embed import Interpreter, Library, export, types, userdata

lua, library = Interpreter(), Library()

@userdata(fields=["size"])
class Box:
    size: int

    @export
    def grow(self, by: int) -> int:
        return self.size + by

@library.function
def make(size: int) -> Box:
    return Box()

assert_type(make(1).grow(2), int)
assert_type(lua.dostring("", int | None), int | None)
assert_type(lua.dofile("", tuple[str, list[Box]]), tuple[str, list[Box]])
assert_type(lua.compile("").run(types.List(types.Option(types.INT))), list[int | None])
assert_type(lua.dostring("", types.STR.map(len, str)), int)
function = lua.globals.get("f", Callable[[Box], str])
assert_type(function(Box()), str)
function(1)  # type: ignore[arg-type]
"""


def test_mypy_sees_real_types(tmp_path):
    (tmp_path / "host.py").write_text(TYPED)
    argv = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "host.py"]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_example_runs():
    output = subprocess.check_output(
        [sys.executable, PACKAGE / "examples/plugin_host.py"], text=True
    )
    assert output == "Message(author='count', text='Ada wrote 5 words')\n"


def test_the_plugin_reference_is_current():
    """`lua-embed stubs --markdown -o docs/lua-embed/plugin-api.md` writes it."""
    page = PACKAGE.parent.parent / "docs/lua-embed/plugin-api.md"
    assert page.read_text(encoding="utf-8") == stubs.markdown(documented(), "Plugin API")
