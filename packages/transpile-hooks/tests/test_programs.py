"""Each file in `programs` prints the same on Node as under CPython."""

import json
import sys
from pathlib import Path

import pytest

from transpile_hooks import compile_file, show

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_program(program, compiled, cpython):
    # The wording of some errors changed after 3.11, whose output is recorded for the others.
    recorded = program.with_suffix(".out").read_text(encoding="utf-8")
    if sys.version_info[:2] == (3, 11):
        assert cpython(program).stdout == recorded
    result = compiled(program)
    assert result.stderr == ""
    assert result.stdout.splitlines() == recorded.splitlines()


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_program_and_its_runtime_become_estree(program):
    text = show(program, "estree")
    assert json.loads(text)["type"] == "Program"
    assert '"ClassExpression"' in text
    assert '"Verbatim"' not in text


@pytest.mark.parametrize(
    "name, marker", [("fields", "$enableFloatFields(["), ("control", "$machineFunction(function")]
)
def test_program_takes_the_fast_path_that_it_is_there_for(name, marker):
    assert marker in compile_file(PROGRAMS[0].with_stem(name)).code
