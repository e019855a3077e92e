"""Fixtures that compile OCaml in this process, and run it in another."""

import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from caml_llvm.driver import Compilation
from caml_llvm.options import Options

RUNNER = """
import pickle, sys
from caml_llvm.backend.jit import run_main
with open(sys.argv[1], "rb") as file:
    sys.exit(run_main(pickle.load(file), sys.argv[1:]))
"""


@pytest.fixture
def compile_ml(tmp_path, monkeypatch):
    """Compiles a file, a folder or source text, and gives a function that runs the program."""

    def compile_ml(program, *, optimise=True):
        if isinstance(program, str):
            (tmp_path / "main.ml").write_text(program, encoding="utf-8")
            program = tmp_path / "main.ml"
        # File names reach a program's output through `Match_failure` and `assert`.
        monkeypatch.chdir(program.parent)
        compilation = Compilation.of_files([program.name], Options(optimise, check_ir=True))
        objects = tmp_path / f"objects-{optimise}"
        objects.write_bytes(pickle.dumps(compilation.objects()))

        def run(*arguments, stdin=b"", stress=False):
            return subprocess.run(
                [sys.executable, "-c", RUNNER, objects, *arguments],
                input=stdin,
                capture_output=True,
                cwd=tmp_path,
                env=os.environ | {"CAML_LLVM_GC_STRESS": str(int(stress))},
                timeout=120,
            )

        return run

    return compile_ml


@pytest.fixture
def caml_llvm(tmp_path):
    """Runs the command in `tmp_path`."""

    def run(*arguments, stdin="", **options):
        command = [sys.executable, "-m", "caml_llvm", *arguments]
        return subprocess.run(
            command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path, **options
        )

    return run


@pytest.fixture
def ocamlopt(tmp_path):
    """Builds a file with the real compiler, and gives the executable."""
    compiler = shutil.which("ocamlopt")
    if not compiler or not subprocess.check_output([compiler, "-version"]).startswith(b"5.3"):
        pytest.skip("needs ocamlopt 5.3 on PATH")

    def build(path):
        folder = tmp_path / "ocamlopt"
        folder.mkdir(exist_ok=True)
        name = Path(shutil.copy(path, folder)).name
        command = [compiler, "-w", "-a", name, "-o", "program"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if "Misc.Fatal_error" in done.stderr:
            pytest.skip("ocamlopt itself crashes on this program")
        assert done.returncode == 0, done.stderr
        return folder / "program"

    return build
