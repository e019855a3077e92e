"""Each file in `programs` prints the same on Node as under CPython."""

import sys
from pathlib import Path

import pytest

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
