"""An OCaml program writes a tree; py-astgen prints it; CPython and Node agree on the result."""

import math
import sys
from pathlib import Path

COMPILER = Path(__file__).parent / "calculator" / "compiler.ml"
PROGRAM = """\
def factorial n if n * n call factorial - n 1 1
def lambda is ^ -2 is
show call factorial 25
show call lambda 2
show / -7 2
show - 1 - 2 3
"""


def test_one_tree_through_three_tools(tool, tmp_path):
    tree = tool("caml-llvm", "run", COMPILER, stdin=PROGRAM).stdout
    tool("py-astgen", "render", "--rename", "-o", "program.py", stdin=tree)
    assert "(-2) ** " in (tmp_path / "program.py").read_text()

    expected = f"{math.factorial(25)}\n4\n-4\n2\n"
    assert tool(sys.executable, "program.py").stdout == expected
    assert tool("transpile-hooks", "run", "program.py").stdout == expected
