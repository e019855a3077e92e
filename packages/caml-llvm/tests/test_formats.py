"""Which format strings are accepted, what types they have, and how they are expanded."""

import pytest

from caml_llvm.driver import Compilation
from caml_llvm.formats.directives import MAX_NESTING, parse_format
from caml_llvm.formats.plan import Argument, Call, Plan, Step, plan_format
from caml_llvm.options import Options
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.source import NO_SPAN

# Both lists are as ocamlopt 5.3 judges them.
ACCEPTED = "%0d %0.3d %-*.*d %#x %+#f %05.3f %_5.3f %0s %-5B %0c %_r %5[a] %[]] %[%-a] %lz @%%"
REJECTED = """
% %z %} %{ %(%} %[a %[] %[%a] %-d %--5d %-05d %05.3d %.d %.-3d %+#d %+u %+s %03s %.3s %5c %5a
%_a %_*d %_.3d %*[a] %5% %99999999999999999999d
"""


@pytest.mark.parametrize("text", ACCEPTED.split())
def test_accepted(text):
    assert parse_format(text.encode(), NO_SPAN)


@pytest.mark.parametrize("text", [*REJECTED.split(), "%(" * 5000])
def test_rejected(text):
    with pytest.raises(DiagnosticError, match="this format string is invalid"):
        parse_format(text.encode(), NO_SPAN)


def test_nesting_up_to_the_limit_is_accepted():
    assert parse_format(b"%{" * MAX_NESTING + b"%}" * MAX_NESTING, NO_SPAN)


def test_types(caml_llvm, tmp_path):
    (tmp_path / "main.ml").write_text(
        'let p x = Printf.sprintf "%*.*f %ld %a %(%c%)" x\n'
        'let s x = Scanf.sscanf x "%_d %[a-z] %n %_r"\n'
    )
    assert " ".join(caml_llvm("types", "main.ml").stdout.split()) == (
        "val p : int -> int -> float -> int32 -> (unit -> 'a -> string) -> 'a -> "
        "(char -> 'b, 'c, 'd, 'e, 'e, 'b) CamlinternalFormatBasics.format6 -> char -> string "
        "val s : string -> (Scanf.Scanning.in_channel -> 'a) -> (string -> int -> 'b) -> 'b"
    )


def test_a_plan_joins_text_and_numbers_its_arguments():
    convert = Call("CamlinternalConvert.fixed", (ord("f"), 0, Argument(1), 2, Argument(2)))
    steps = [Step("int", (Argument(0),)), Step("string", (b"% of ",)), Step("string", (convert,))]
    assert plan_format(b"%d%% %,of %*.2f") == Plan(3, steps)


@pytest.mark.parametrize(
    ("program", "interpreted"),
    [
        ('Printf.printf "%d %s" 1 "a"', False),
        ('let say = Printf.eprintf in List.iter (say "%5.2f") [1.]', False),
        ('Printf.ksprintf print_string "%d" 1', False),
        ('Printf.printf (Sys.opaque_identity (format_of_string "%d")) 1', True),
    ],
)
def test_only_unknown_formats_are_interpreted(program, interpreted, tmp_path):
    path = tmp_path / "main.ml"
    path.write_text(f"let () = {program}\n")
    functions = Compilation.of_files([str(path)], Options()).result("lower").functions
    assert any(f.name.startswith("CamlinternalDirective") for f in functions) == interpreted
