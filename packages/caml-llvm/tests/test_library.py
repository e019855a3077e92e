"""The library against OCaml's own tools. Its everyday tests are in `programs/library`."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("ocamlopt"), reason="needs OCaml 5.3 on PATH"),
]

COMPLETE = """
Arg Array ArrayLabels Atomic Bigarray Bool Buffer Bytes BytesLabels Char Complex Digest Dynarray
Either Filename Float.Array Float.ArrayLabels Format Fun Hashtbl In_channel Int Int32 Int64 Lazy
Lexing List ListLabels Marshal MoreLabels.Hashtbl Mutex Nativeint Option Out_channel Parsing
Printexc Printf Queue Random Result Scanf Seq Stack String StringLabels Sys Uchar Unit
Effect Effect.Deep Effect.Shallow Ephemeron.K1 Gc Gc.Memprof Weak
Float Stdlib Map.Make(Int) Set.Make(Int) Type.Id
"""
HIDDEN_IN_OCAML = {"do_domain_local_at_exit"}


def output_of(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


def values(signature):
    return set(re.findall(r"\b(?:val|external)\s+(\(\s\S+\s\)|\w+)", signature))


def test_modules_have_exactly_ocamls_values(caml_llvm, tmp_path):
    modules = COMPLETE.split()
    copies = [f"module Copy{n} = struct include {name} end\n" for n, name in enumerate(modules)]
    (tmp_path / "main.ml").write_text("".join(copies))

    def by_module(printed):
        return dict(zip(modules, map(values, printed.split("module Copy")[1:]), strict=True))

    expected = by_module(output_of("ocamlc", "-i", "main.ml", cwd=tmp_path))
    expected["Stdlib"] -= HIDDEN_IN_OCAML
    assert all(expected.values())
    assert by_module(caml_llvm("types", "main.ml").stdout) == expected


def test_generated_lexers_and_parsers_run(compile_ml, tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parent / "generated", tmp_path / "calc"))
    output_of("ocamllex", "calc_lexer.mll", cwd=folder)
    output_of("ocamlyacc", "calc_parser.mly", cwd=folder)
    ours = compile_ml(folder)()
    sources = ["calc_parser.mli", "calc_parser.ml", "calc_lexer.ml", "main.ml"]
    output_of("ocamlopt", *sources, "-o", "calc", cwd=folder)
    assert ours.stdout.decode() == output_of(folder / "calc", cwd=folder)
