"""Inferred signatures and rejections. Both were recorded from OCaml 5.3, as slow tests confirm."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from caml_llvm.typer.printing import show_signature
from caml_llvm.units.load import check_sources
from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.source import Source

FOLDER = Path(__file__).parent / "typing"
ACCEPTED = sorted((FOLDER / "accepted").glob("*.ml"))
REJECTED = re.findall(r"== (\S+)\n((?:(?!== ).*\n)+)", (FOLDER / "rejected.txt").read_text())

each_accepted = pytest.mark.parametrize("path", ACCEPTED, ids=lambda path: path.stem)
each_rejected = pytest.mark.parametrize(
    ("code", "text"), REJECTED, ids=[code for code, _ in REJECTED]
)


def check(text, **options):
    with deep_recursion():
        return check_sources([Source("main.ml", text)], **options)


def rejection(text):
    with pytest.raises(DiagnosticError) as raised:
        check(text)
    return raised.value.diagnostic


def marked_line(text):
    return text[: text.index("(*!*)")].count("\n") + 1


@pytest.fixture
def ocaml(tmp_path):
    compiler = shutil.which("ocamlopt")
    if not compiler or not subprocess.check_output([compiler, "-version"]).startswith(b"5.3"):
        pytest.skip("needs ocamlopt 5.3 on PATH")

    def run(option, text):
        (tmp_path / "main.ml").write_text(text)
        command = [compiler, "-w", "-a", option, "main.ml"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


@each_accepted
def test_signature(path):
    (unit,) = check(path.read_text(), allow_weak=True).units
    assert show_signature(unit.signature) == path.with_suffix(".types").read_text()


@each_rejected
def test_rejection(code, text):
    diagnostic = rejection(text)
    assert (diagnostic.code, diagnostic.primary.span.line) == (code, marked_line(text))


@pytest.mark.slow
@each_accepted
def test_ocaml_prints_that_signature(path, ocaml):
    assert ocaml("-i", path.read_text()).stdout == path.with_suffix(".types").read_text()


@pytest.mark.slow
@each_rejected
def test_ocaml_blames_that_line(code, text, ocaml):
    assert re.search(r"lines? (\d+)", ocaml("-c", text).stderr)[1] == str(marked_line(text))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("let area r = 3.14 * r", "write `*.`"),
        ("let half x = x /. 2", "use `2.`"),
        ('let s = "a" + "b"', "write `^`"),
        ("let fact n = n * fact (n - 1)", "write `let rec`"),
        ("let f () = let c = ref 0 in c := c + 1", "write `!c`"),
        ("let f () = let c = ref 0 in c < 10", "write `!c`"),
        ('let () =\n  print_string "a"\n  print_newline ()', "is a `;` missing"),
        ('let () =\n  Printf.printf "%d" 3\n  print_newline ()', "is a `;` missing"),
        ("let x = 1\nprint_int x", "`in` or `;;`"),
        ("let rec rev = function [] -> [] | h :: t -> rev t :: [h]", "write `@`"),
        ("let l = [1] :: [2]", "write `@`"),
        ("let l = 1 @ [2]", "x :: rest"),
        ("let l : int list = [1, 2]", "separated by `;`"),
        ("let add a b = a + b let x = add (1, 2)", "`add 1 2`"),
        ("let add (a, b) = a + b let x = add 1 2", "`add (1, 2)`"),
        ("let f x y = match x with\n| None -> match y with 0 -> 1\n| Some _ -> 2", "inner `match`"),
        ("let x = succ -1", "`f (-1)`"),
        ('let () = print_endline "a" ^ "b"', "binds tighter"),
        ("let n : int = read_int", "add `()`"),
        ("let l = [1, 2] let () = List.iter print_int l", "separated by `;`"),
        ("let f (a : int array) = a.(0) := 1", "write `<-`"),
        ("let f s = s.[0] <- 'a'", "`Bytes.set`"),
        ("let f () = print_newline ();\nlet g = 2", "the `;` that ends line 1"),
        ("let f n = if n > 0 then [n]", "needs an `else`"),
        ("let f n : int = if n > 0 then print_int n", "add an `else`"),
        ("let () = print_int succ 1", "`(succ 1)`"),
        ("let f a b = log10 float_of_int a +. b", "`(float_of_int a)`"),
        ("let l = [1] :: 2", "`list @ [2]`"),
        ("let l = [1] + [2]", "write `@`"),
        ("let x = Some succ 1", "`C (f x)`"),
        ("let n = Lis.length []", "did you mean `List`"),
    ],
)
def test_advice_on_slips(text, advice):
    assert advice in rejection(text).help


@pytest.mark.parametrize(
    "text",
    ["let sum = function h :: t -> h + t | [] -> 0", "let f l : int list list = List.combine l l"],
)
def test_no_advice_that_is_likely_wrong(text):
    assert rejection(text).help is None


@pytest.mark.parametrize(
    ("text", "origin"),
    [
        ("let f c = if c then 0 else 2.5", "0"),
        ("let x : string = succ 1", "string"),
        ("let x = print_int true", "print_int"),
        ("let f = function 0 -> 'a' | _ -> 1", "'a'"),
        ("type p = { x : int } let p = { x = 1. }", "x"),
        ("let l = [1; true]", "1"),
        ("let f c = if c then [1]", "if"),
    ],
)
def test_mismatch_shows_where_the_expectation_came_from(text, origin):
    diagnostic = rejection(text)
    assert re.fullmatch("expected `.+`, found `.+`", diagnostic.primary.message)
    assert [label.span.text for label in diagnostic.secondary] == [origin]


@pytest.mark.parametrize(
    "step",
    ["let f{next} x = f{last} (f{last} x)", "let f{next} = (f{last}, f{last})"],
)
def test_exploding_types_are_refused(step):
    steps = [step.format(last=n, next=n + 1) for n in range(60)]
    assert rejection("\n".join(["let f0 x = (x, x)", *steps])).code == "type-too-large"


@pytest.mark.parametrize(
    ("first", "step"),
    [
        (
            "module F0 (X : sig end) = struct type t = A end",
            "module F{next} (X : sig end) = struct module A = F{last} (X) "
            "module B = F{last} (X) end",
        ),
        (
            "module F0 () = struct type t = A end",
            "module F{next} () = struct module A = F{last} () module B = F{last} () end",
        ),
        (
            "module type S0 = sig type t end",
            "module type S{next} = sig module A : sig include S{last} end "
            "module B : sig include S{last} end end",
        ),
    ],
)
def test_exploding_modules_are_refused(first, step):
    steps = [step.format(last=n, next=n + 1) for n in range(60)]
    assert rejection("\n".join([first, *steps])).code == "too-large"


@pytest.mark.parametrize("name", ["Domain.spawn", "Obj.raw_field"])
def test_a_part_that_the_library_lacks_is_refused_by_name(name):
    assert rejection(f"let f = {name}").message == f"`{name}` is not part of caml-llvm's library"


def test_doubling_abbreviations_are_compared_once():
    steps = [f"type t{n + 1} = t{n} * t{n} type u{n + 1} = u{n} * u{n}" for n in range(60)]
    text = "\n".join(["type t0 = int type u0 = int", *steps, "let f (x : t60) : u60 = x"])
    assert show_signature(check(text).units[0].signature).endswith("val f : t60 -> u60\n")
