"""The library against CPython's own modules, on seeded programs."""

import hashlib
import json
import os
import sys
from pathlib import Path

import pytest

from transpile_hooks import CompileError, compile_source

FOLDER = Path(__file__).parent / "library"
PROGRAMS = sorted(FOLDER.glob("*_tools.py"))
DIGESTS = FOLDER / "digests.json"


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_same_as_cpython(program, compiled, cpython):
    # The library's messages are those of 3.11. Later Pythons check a digest of its long output.
    recorded, result = json.loads(DIGESTS.read_text()), compiled(program)
    assert result.stderr == ""
    if sys.version_info[:2] == (3, 11):
        expected = cpython(program).stdout
        assert result.stdout.splitlines() == expected.splitlines()
        if os.environ.get("UPDATE_SNAPSHOTS"):
            recorded[program.stem] = digest(expected)
            DIGESTS.write_text(json.dumps(recorded, indent=2, sort_keys=True) + "\n")
    assert digest(result.stdout) == recorded[program.stem]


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
    from importlib.resources import files
except ImportError:
    files = None
def double(n): return n * 2
def helper(): return open("settings")
def main(): return argparse.ArgumentParser(), helper()
class Loader:
    def __init__(self): self.module = __import__("x")
def legacy(function): return function
def print_help(): return help(double)
printHelp = legacy(print_help)
def __getattr__(name): return eval(name)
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
    for use, culprit in ("Loader()", "__import__"), ("printHelp()", "help"):
        with pytest.raises(CompileError, match=f"`{culprit}`"):
            compiled(write("app/app.py", f"import tool\ntool.{use}"))


def test_literal_patterns_need_no_parser():
    literal = compile_source("import re\nprint(re.findall(r'a+', 'aa', flags=re.I))").code
    computed = compile_source("import re\nprint(re.findall(input(), 'aa'))").code
    assert "nothing to repeat" in computed
    assert "nothing to repeat" not in literal
