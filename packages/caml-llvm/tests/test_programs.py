"""Each `programs/AREA/NAME.ml` prints `NAME.out`, as under ocamlopt; `NAME.in` is its input."""

import subprocess
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parent / "programs").glob("*/*.ml"))
each_program = pytest.mark.parametrize(
    "program", PROGRAMS, ids=lambda p: f"{p.parent.name}/{p.stem}"
)


def input_of(program):
    path = program.with_suffix(".in")
    return path.read_bytes() if path.exists() else b""


def check(program, done):
    expected = program.with_suffix(".out").read_bytes()
    assert done.stdout.decode("latin-1") == expected.decode("latin-1"), done.stderr
    assert done.returncode == 0, done.stderr


@each_program
def test_optimised(program, compile_ml):
    run = compile_ml(program)
    check(program, run(stdin=input_of(program)))
    check(program, run(stdin=input_of(program), stress=True))


@pytest.mark.parametrize("name", ["evaluation_order", "effects", "late_inheritance"])
def test_a_profile_changes_no_behaviour(name, compile_ml):
    (program,) = [each for each in PROGRAMS if each.stem == name]
    start = "let _ = Gc.Memprof.(start ~sampling_rate:0.01 ~callstack_size:3 null_tracker);;"
    check(program, compile_ml(start + program.read_text(encoding="utf-8"))())


def test_objects_behave_alike_when_put_together_at_run_time(compile_ml, monkeypatch):
    monkeypatch.setattr("caml_llvm.lower.classes._ancestors", lambda *_: None)
    (program,) = [each for each in PROGRAMS if each.stem == "objects"]
    check(program, compile_ml(program)(stress=True))


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize(("size", "first"), [(256, 256), (257, 1)])
def test_a_very_large_block_is_filled_left_to_right(compile_ml, size, first, optimise):
    def repeated(part, separator=";"):
        return separator.join([part.replace("#", str(index)) for index in range(size)])

    text = f"""let count = ref 0 let next () = incr count; !count
        let show n = Printf.printf "%d " n; count := 0
        type wide = {{ {repeated("f# : int")} }}
        let any make = [| {repeated("make ()")} |]
        let () =
          show [| {repeated("next ()")} |].(0);
          show (truncate [| {repeated("float (next ())")} |].(0));
          show (Sys.opaque_identity any next).(0);
          show {{ {repeated("f# = next ()")} }}.f0;
          let {repeated("x#", ",")} = Sys.opaque_identity ({repeated("next ()", ",")}) in
          show x0;
          let rec knot = [| {repeated("(next (), fun () -> Array.length knot)")} |] in
          show (fst knot.(0));
          show (snd knot.(0) ())"""
    done = compile_ml(text, optimise=optimise)(stress=True)
    assert done.stdout.decode() == f"{first} " * 6 + f"{size} "


@pytest.mark.slow
@each_program
def test_unoptimised(program, compile_ml):
    check(program, compile_ml(program, optimise=False)(stdin=input_of(program), stress=True))


@pytest.mark.slow
@each_program
def test_recorded_output_is_ocamlopts(program, ocamlopt, tmp_path):
    done = subprocess.run(
        [ocamlopt(program)], input=input_of(program), capture_output=True, cwd=tmp_path
    )
    check(program, done)
