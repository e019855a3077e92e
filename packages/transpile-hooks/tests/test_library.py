"""The library against CPython's own modules, on seeded programs."""

import hashlib
import json
import os
import pydoc
import sys
from pathlib import Path

import pytest

from transpile_hooks import CompileError, compile_source
from transpile_hooks.frontend.absences import ABSENT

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
    [
        ("import socket", "socket"),
        ("import math\nmath.sqroot(2)", "math.sqroot"),
        ("import io\nf = io.BytesIO()\nf.getbuffer()", "io.BytesIO.getbuffer"),
        ("import sys\nsys.stdout.buffer.write(b'')", "sys.stdout.buffer"),
    ],
)
def test_what_is_missing_is_refused_by_name(source, name):
    with pytest.raises(CompileError, match=f"`{name}` is not available"):
        compile_source(source)


def test_the_methods_that_are_refused_are_cpythons_and_not_ours(write, compiled):
    pairs = [(owner, name) for owner, names in ABSENT.items() for name in names.split()]
    for owner, name in pairs:
        assert hasattr(pydoc.locate(owner), name)
    lines = ["import array, asyncio, io, logging, pprint, uuid"]
    for owner, name in pairs:
        value = "asyncio.get_event_loop()" if owner.endswith("Loop") else owner
        lines.append(f"print(hasattr({value}, {name!r}))")
    assert compiled(write("app.py", "\n".join(lines))).stdout == "False\n" * len(pairs)


@pytest.mark.parametrize(
    "source",
    [
        "class Book:\n    urn = 1\nprint(Book().urn)",
        "class Book: pass\nbook = Book()\nbook.urn = 1\nprint(book.urn)",
        "class Book: pass\nbook = Book()\nbook.urn, n = 1, 2\nprint(book.urn)",
        "x = uuid.uuid4()\nprint(x.urn if hasattr(x, 'urn') and x is None else 1)",
    ],
)
def test_the_programs_own_use_of_such_a_name_compiles(source, write, compiled):
    assert compiled(write("app.py", f"import uuid\n{source}")).stdout == "1\n"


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
