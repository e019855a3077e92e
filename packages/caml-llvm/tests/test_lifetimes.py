"""What programs that watch the collector can count on, and that no others pay for it."""

import subprocess

import pytest

from caml_llvm import OCamlError, load
from caml_llvm.driver import Compilation
from caml_llvm.options import Options
from compilerkit_core.source import Source

LOOP = "let () = for i = 1 to 10 do ignore (List.init i succ) done"
PROFILE = "let _ = start ~sampling_rate:1. null_tracker"


def polls(text):
    return "is_interrupted" in Compilation([Source("main.ml", text)], Options()).text("lower")


@pytest.mark.parametrize("start", ["", "let () = Gc.full_major ()", "let finalise = 1"])
def test_other_programs_have_no_polls(start):
    assert not polls(f"{start} {LOOP}")


@pytest.mark.parametrize(
    "start",
    [
        "let _ = Gc.create_alarm ignore",
        "module G = struct include Gc end let () = G.finalise ignore (ref 0)",
        f"open Gc.Memprof {PROFILE}",
        f"module M = Gc.Memprof open M {PROFILE}",
        f"include Gc.Memprof {PROFILE}",
        f"include Gc open Memprof {PROFILE}",
    ],
)
def test_callbacks_are_found_under_any_name(start):
    assert polls(f"{start} {LOOP}")


@pytest.mark.parametrize(
    "wait", ["Gc.full_major ()", "while !seen = 0 do ignore (List.init 100 Fun.id) done"]
)
@pytest.mark.parametrize("optimise", [True, False])
def test_a_value_dies_in_the_frame_that_last_used_it(compile_ml, wait, optimise):
    run = compile_ml(
        f"""let () =
              let seen = ref 0 and value = ref (Array.length Sys.argv) in
              Gc.finalise (fun cell -> seen := !cell) value;
              Gc.full_major ();
              print_int !seen;
              value := 42;
              {wait};
              print_int !seen""",
        optimise=optimise,
    )
    assert run().stdout == b"042"


@pytest.mark.parametrize("command", ["run", "build"])
def test_the_commands_finalise_without_optimising(caml_llvm, tmp_path, command):
    (tmp_path / "main.ml").write_text(
        "let () = Gc.finalise (fun _ -> exit 4) (ref (Random.int 3)); Gc.full_major ()"
    )
    if command == "run":
        done = caml_llvm("run", "--no-opt", "main.ml")
    else:
        caml_llvm("build", "--no-opt", "main.ml", "-o", "main", check=True)
        done = subprocess.run([tmp_path / "main"])
    assert done.returncode == 4


def test_a_module_that_python_loads_has_finalisers_and_call_stacks(tmp_path):
    (tmp_path / "watcher.ml").write_text(
        """let wait () =
             let died = ref false in
             Gc.finalise (fun _ -> died := true) (Bytes.create 3);
             while not !died do ignore (List.init 100 Fun.id) done;
             !died
           let inverse x = 1 / x
           let more x = 1 + inverse x
           let depth () = Printexc.(raw_backtrace_length (get_callstack 100))"""
    )
    watcher = load(tmp_path / "watcher.ml")
    assert watcher.wait()
    with pytest.raises(OCamlError, match="Division_by_zero"):
        watcher.more(0)
    assert watcher.depth() == 1
