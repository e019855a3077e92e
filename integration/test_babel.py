"""Babel takes the ESTree of `--emit estree`, and prints a program that runs."""

import shutil
import subprocess
from pathlib import Path

import pytest

from transpile_hooks import find_node, show

PROGRAMS = Path(__file__).parent.parent / "packages/transpile-hooks/tests/programs"

GENERATE = """
const { estreeToBabel } = require("estree-to-babel");
const { generate } = require("@babel/generator");
const tree = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(generate(estreeToBabel(tree)).code);
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_babel_round_trip(tmp_path):
    packages = ["estree-to-babel@11", "@babel/generator@7"]
    subprocess.run(["npm", "install", "--prefix", tmp_path, *packages], check=True)

    def output(*argv, **options):
        return subprocess.check_output(argv, cwd=tmp_path, encoding="utf-8", **options)

    for program in sorted(PROGRAMS.glob("*.py")):
        tree = show(program, "estree")
        code = output(find_node(), "-e", GENERATE, input=tree)
        (tmp_path / "again.mjs").write_text(code, encoding="utf-8")
        expected = program.with_suffix(".out").read_text(encoding="utf-8")
        assert output(find_node(), "again.mjs") == expected, program.name
