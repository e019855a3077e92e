"""Generated programs give ocamlopt's output: optimised or not, and with the collector stressed."""

import os
import subprocess
from pathlib import Path

import pytest

from .generator import generate

RECORDED = sorted((Path(__file__).parent / "generated").glob("*.out"))
LONG_RUN = range(100, 100 + int(os.environ.get("CAML_LLVM_GENERATED", "60")))


def check(source, expected, compile_ml):
    for optimise in True, False:
        done = compile_ml(source, optimise=optimise)(stress=True)
        assert done.stdout.decode() == expected, f"{optimise=}: {done.stderr}"


@pytest.mark.parametrize("recorded", RECORDED, ids=lambda path: path.stem)
def test_against_recorded_output(recorded, compile_ml):
    check(generate(int(recorded.stem)), recorded.read_text(), compile_ml)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*[int(path.stem) for path in RECORDED], *LONG_RUN])
def test_against_ocamlopt(seed, compile_ml, ocamlopt, tmp_path):
    path = tmp_path / "main.ml"
    path.write_text(generate(seed))
    expected = subprocess.check_output([ocamlopt(path)], text=True)
    subprocess.run(["ocamlc", "-w", "-a", "main.ml", "-o", "byte"], cwd=tmp_path, check=True)
    if subprocess.check_output([tmp_path / "byte"], text=True) != expected:
        pytest.skip("the output depends on an order of evaluation that OCaml leaves open")
    check(path, expected, compile_ml)
