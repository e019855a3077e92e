"""The command, as users call it."""

import json
import os
import re
import resource
import shutil
import subprocess

import pytest

needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler to link with")

ECHO = """
let () = print_string (String.concat "," (List.tl (Array.to_list Sys.argv)))
let () = prerr_string "to stderr"
let () = exit (read_int ())
"""
GREATER = """
let apply_on_greater f x y = if x > y then f x else f y
let () = apply_on_greater print_int 3 2
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="main.ml"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


def test_run_needs_no_toolchain_and_passes_everything_through(caml_llvm, write):
    write(ECHO)
    done = caml_llvm(
        "run", "main.ml", "--", "-v", "é b", stdin="7\n", env=os.environ | {"PATH": ""}
    )
    assert (done.returncode, done.stdout, done.stderr) == (7, "-v,é b", "to stderr")


def test_the_cache_follows_edits_and_new_files(caml_llvm, write):
    write("let () = print_int Other.x")
    write("let x = 1", "other.ml")
    assert caml_llvm("run", "main.ml").stdout == "1"
    write("let x = 2", "other.ml")
    assert caml_llvm("run", "main.ml").stdout == "2"
    write("val y : int", "other.mli")
    assert caml_llvm("run", "main.ml").returncode == 1


def test_a_file_as_windows_saves_it(caml_llvm, write):
    write(b'\xef\xbb\xbflet () =\r\n  print_string "caf\xc3\xa9"\r\n', "mon été.ml")
    assert caml_llvm("run", "mon été.ml").stdout == "café"


def test_an_uncaught_exception(caml_llvm, write):
    write('exception Oops of int * string\nlet () = print_string "a"; raise (Oops (1, "b"))')
    done = caml_llvm("run", "main.ml")
    assert (done.returncode, done.stdout) == (2, "a")
    assert done.stderr == 'Fatal error: exception Main.Oops(1, "b")\n'


def test_a_program_that_would_link_printexc_gets_its_report(caml_llvm, write):
    write("let () = assert (Hashtbl.hash 1 = 0)")
    report = 'File "main.ml", line 1, characters 9-15: Assertion failed'
    assert caml_llvm("run", "main.ml").stderr == f"Fatal error: exception {report}\n"


@pytest.mark.parametrize("body", ["1 + f (n + 1)", "n :: f (n + 1)"])
def test_runaway_recursion(caml_llvm, write, body):
    write(f"let rec f n = {body}\nlet () = ignore (Sys.opaque_identity (f 0))")
    done = caml_llvm("run", "main.ml")
    assert (done.returncode, done.stderr) == (2, "Fatal error: exception Stack_overflow\n")


def test_a_cap_on_address_space(caml_llvm, write):
    write("let () = print_int (List.length (List.init 1_000_000 Fun.id))")
    cap = 2 << 30
    done = caml_llvm(
        "run", "main.ml", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    )
    assert done.stdout == "1000000", done.stderr


def test_the_old_generation_is_reclaimed(compile_ml):
    run = compile_ml("""
        let live = Array.make 20_000 []
        let () = for i = 1 to 400_000 do live.(i * 7919 mod 20_000) <- List.init 100 Fun.id done
        let () = let s = Gc.quick_stat () in
          Printf.printf "%.0f %d" (s.promoted_words /. 131072.) (s.top_heap_words / 131072)
    """)
    promoted_mb, heap_mb = map(int, run().stdout.split())
    assert promoted_mb > 500
    assert heap_mb < 200


def test_a_consumed_stream_is_neither_kept_nor_copied(compile_ml):
    run = compile_ml("""
        type 'a stream = Cons of 'a * 'a stream Lazy.t
        let rec from n = Cons (n, lazy (from (n + 1)))
        let rec map f (Cons (x, rest)) = Cons (f x, lazy (map f (Lazy.force rest)))
        let rec nth (Cons (x, rest)) n = if n = 0 then x else nth (Lazy.force rest) (n - 1)
        let () = let last = nth (map (( * ) 3) (from 0)) 10_000_000 in let s = Gc.quick_stat () in
          Printf.printf "%d %.0f %d" last (s.promoted_words /. 131072.) (s.top_heap_words / 131072)
    """)
    last, promoted_mb, heap_mb = map(int, run().stdout.split())
    assert last == 30_000_000
    assert promoted_mb < 100
    assert heap_mb < 30


@needs_cc
def test_build_makes_a_standalone_executable(caml_llvm, write, tmp_path):
    write(ECHO)
    assert caml_llvm("build", "main.ml", "-o", "out dir/echo").returncode == 0
    done = subprocess.run([tmp_path / "out dir/echo", "x"], input=b"3", capture_output=True, env={})
    assert (done.returncode, done.stdout) == (3, b"x")


def test_a_failed_build_keeps_the_old_output(caml_llvm, write, tmp_path):
    write("let x = foo 3")
    write("old", "main")
    done = caml_llvm("build", "main.ml", "--error-format", "json")
    place = json.loads(done.stderr)["primary"]
    assert (done.returncode, place["file"], place["line"], place["column"]) == (1, "main.ml", 1, 9)
    assert (tmp_path / "main").read_text() == "old"


def test_output_never_replaces_a_source(caml_llvm, write, tmp_path):
    write(GREATER)
    assert "would overwrite" in caml_llvm("build", "main.ml", "-o", "main.ml").stderr
    assert (tmp_path / "main.ml").read_text() == GREATER


def test_a_bare_file_name_writes_monomorphic_llvm(caml_llvm, write, tmp_path):
    write(GREATER)
    done = caml_llvm("main.ml", "-v")
    assert "apply_on_greater : ('a -> 'b) -> 'a -> 'a -> 'b" in done.stdout
    assert re.search(r"^total +[\d.]+ ms$", done.stdout, re.MULTILINE)
    text = (tmp_path / "main.ll").read_text()
    (function,) = re.findall(r"^define [^\n]*apply_on_greater.*?^}", text, re.MULTILINE | re.DOTALL)
    assert "icmp sgt i64" in function
    assert "compare" not in function


@needs_cc
def test_short_flags_write_an_object_and_a_program(caml_llvm, write, tmp_path):
    write(GREATER)
    assert caml_llvm("--opt", "-c", "--exec", "main.ml").returncode == 0
    subprocess.run(["cc", "main.o", "-lm", "-o", "by_hand"], cwd=tmp_path, check=True)
    for program in "main.out", "by_hand":
        assert subprocess.check_output([tmp_path / program]) == b"3"


@pytest.mark.parametrize(
    "stage, expected",
    [
        ("ast", "apply_on_greater"),
        ("lower", "int_gt"),
        ("llvm", "define "),
        ("asm", ".globl\tmain"),
    ],
)
def test_emit(caml_llvm, write, stage, expected):
    write(GREATER)
    assert expected in caml_llvm("build", "main.ml", "--emit", stage).stdout


def test_an_unknown_stage(caml_llvm, write):
    write(GREATER)
    done = caml_llvm("build", "main.ml", "--emit", "lvm")
    assert done.returncode == 1
    assert "did you mean `llvm`" in done.stderr
