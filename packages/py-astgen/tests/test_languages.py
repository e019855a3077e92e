"""Compile the schema in each language whose toolchain is installed, and run its example.

Each program prints the same small tree. Then it reads a module that `parse` wrote and
prints that again, which tries its library on every kind of field.
"""

import ast
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

EXAMPLES = Path(__file__).parent.parent / "examples"
SAMPLE = Path(__file__).parent / "sample.txt"
DEBIAN_CRATES = Path("/usr/share/cargo/registry")


def need(*argv):
    if not shutil.which(argv[0]) or subprocess.run(argv, capture_output=True).returncode:
        pytest.skip(f"`{' '.join(argv)}` does not work here")


def run(folder, *argv):
    env = os.environ | {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1"}
    done = subprocess.run(argv, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def fsharp(folder):
    need("dotnet", "--version")
    version, _, home = run(folder, "dotnet", "--list-sdks").splitlines()[-1].partition(" ")
    library = Path(home.strip("[]"), version, "Newtonsoft.Json.dll")
    return run(folder, "dotnet", "fsi", f"-r:{library}", "main.fsx", "tree.json")


def ocaml(folder):
    need("ocamlfind", "query", "ppx_deriving_yojson")
    options = "-package", "ppx_deriving_yojson", "-linkpkg", "-o", "main"
    run(folder, "ocamlfind", "ocamlopt", *options, "python_ast.ml", "main.ml")
    return run(folder, folder / "main", "tree.json")


def rust(folder):
    need("cargo", "--version")
    options = []
    if list(DEBIAN_CRATES.glob("serde_json-*")):
        options += ["--offline", "--config", 'source.crates-io.replace-with="debian"']
        options += ["--config", f'source.debian.directory="{DEBIAN_CRATES}"']
    elif subprocess.run(["cargo", "fetch"], cwd=folder, capture_output=True).returncode:
        pytest.skip("cargo cannot get serde")
    return run(folder, "cargo", "run", "--quiet", *options, "tree.json")


def haskell(folder):
    need("ghc-pkg", "latest", "aeson")
    return run(folder, "runghc", "Main.hs", "tree.json")


def typescript(folder):
    need("tsc", "--version")
    tree = json.loads((folder / "tree.json").read_text(encoding="utf-8"))
    with (folder / "main.ts").open("a", encoding="utf-8") as file:
        file.write(f'const parsed: import("./python_ast").Mod = {json.dumps(tree)};\n')
        file.write("console.log(JSON.stringify(parsed));\n")
    run(folder, "tsc", "--strict", "--module", "commonjs", "main.ts")
    return run(folder, "node", "main.js")


@pytest.mark.parametrize(
    ("language", "schema", "style"),
    [
        (fsharp, "PythonAst.fs", "newtonsoft"),
        (ocaml, "python_ast.ml", "array"),
        (rust, "src/python_ast.rs", "serde"),
        (haskell, "PythonAst.hs", "aeson"),
        (typescript, "python_ast.ts", "named"),
    ],
)
def test_the_example_runs(command, tmp_path, language, schema, style):
    folder = shutil.copytree(EXAMPLES / language.__name__, tmp_path / "example")
    assert command("schema", language.__name__, "-o", folder / schema).returncode == 0
    assert command("parse", SAMPLE, "--style", style, "-o", folder / "tree.json").returncode == 0
    small, module = [command("render", stdin=line) for line in language(folder).splitlines()]
    assert small.stdout == "some_function(100) if a > b else some_other_function(50)\n", (
        small.stderr
    )
    assert ast.dump(ast.parse(module.stdout)) == ast.dump(ast.parse(SAMPLE.read_bytes())), (
        module.stderr
    )
