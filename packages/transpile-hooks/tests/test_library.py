"""The library against CPython's own modules, on seeded programs."""

import sys
from pathlib import Path

import pytest

from transpile_hooks import CompileError, compile_source

PROGRAMS = sorted((Path(__file__).parent / "library").glob("*_tools.py"))


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the library's messages are those of 3.11")
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_same_as_cpython(program, same_as_cpython):
    same_as_cpython(program)


@pytest.mark.parametrize(
    ("source", "name"),
    [("import socket", "socket"), ("import math\nmath.sqroot(2)", "math.sqroot")],
)
def test_what_is_missing_is_refused_by_name(source, name):
    with pytest.raises(CompileError, match=f"`{name}` is not available"):
        compile_source(source)


def test_a_package_from_the_environment(tmp_path, write, monkeypatch, compiled):
    write("site/units/__init__.py", "from .length import *\n")
    write("site/units/length.py", "import math\ndef feet(m): return math.floor(m / 0.3048)\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site")])
    assert compiled(write("app/app.py", "import units\nprint(units.feet(10))")).stdout == "32\n"


PARTLY_PORTABLE = """
import argparse, sys
try:
    from importlib.metadata import version
except ImportError:
    version = None
def double(n): return n * 2
def helper(): return open("settings")
def main(): return argparse.ArgumentParser(), helper()
if sys.version_info < (3, 0):
    eval("1")
if __name__ == "__main__":
    main()
"""


def test_a_package_is_refused_only_where_it_is_reached(tmp_path, write, monkeypatch, compiled):
    write("site/tool.py", PARTLY_PORTABLE)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site")])
    assert compiled(write("app/app.py", "import tool\nprint(tool.double(2))")).stdout == "4\n"
    with pytest.raises(CompileError, match=r"`open`|`argparse`"):
        compiled(write("app/app.py", "import tool\ntool.main()"))


def test_literal_patterns_need_no_parser():
    literal = compile_source("import re\nprint(re.findall(r'a+', 'aa', flags=re.I))").code
    computed = compile_source("import re\nprint(re.findall(input(), 'aa'))").code
    assert "nothing to repeat" in computed
    assert "nothing to repeat" not in literal
