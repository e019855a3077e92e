"""What each optimisation leaves in the IR. `programs/optimiser` checks that it still runs right."""

import pytest

from caml_llvm.driver import Compilation
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.check import IllFormedError, check
from caml_llvm.ir.printer import show
from caml_llvm.ir.traverse import subexpressions
from caml_llvm.optimise.fold import fold
from caml_llvm.options import Options
from compilerkit_core.source import Source


def optimised(text):
    """The code that `subject`, a function from int to int, can reach by direct calls."""
    source = Source("test.ml", text + "\nlet () = ignore (Sys.opaque_identity subject)")
    program = Compilation([source], Options(check_ir=True)).result("bounds")
    pending = [function for function in program.functions if function.name == "Test.subject"]
    assert pending
    parts = []
    for function in pending:
        for part in subexpressions(function.body):
            parts.append(part)
            if isinstance(part, ir.Call) and part.function not in pending:
                pending.append(part.function)
    return parts


def operations(parts):
    return [part.name if isinstance(part, ir.Prim) else type(part).__name__ for part in parts]


WITHOUT_ALLOCATION = {
    "ref in an iterator": """
        let subject n = let sum = ref 0 in List.iter (fun x -> sum := !sum + n * x) [1; 2]; !sum""",
    "closure passed down a recursion": """
        let rec walk f k = if k = 0 then f 0 else walk f (k - 1) lxor walk f (k / 2)
        let subject n = walk (fun x -> x + n) n""",
    "partial application": """
        let[@inline never] add a b c = a + b + c
        let subject n = let f = add n 1 in f 2 + f 3""",
    "tuple as a result": """
        let[@inline never] divide a b = a / b, a mod b
        let subject n = let q, r = divide 100 n in q + r""",
    "option of a pair of floats": """
        let[@inline never] find n = if n > 0 then Some (float n, 1. /. float n) else None
        let subject n = match find n with Some (a, b) -> truncate (a *. b) | None -> 0""",
    "tuple as an accumulator": """
        let subject n = fst (List.fold_left (fun (a, b) x -> b + x, a) (n, 0) [1; 2; 3])""",
    "floats and words through recursion": """
        let rec f k x w = if k = 0 then x +. Int64.to_float w else
          sqrt (f (k - 1) (x *. 2.) (Int64.add w w))
        let subject n = truncate (f n 1. 1L)""",
    "sequence": """
        let subject n =
          Seq.ints n |> Seq.map (fun x -> x * n) |> Seq.take n |> Seq.fold_left ( + ) 0""",
    "top-level ref of a float": """
        let total = ref 0.
        let subject n = total := !total +. float n; truncate !total""",
}


@pytest.mark.parametrize("name", WITHOUT_ALLOCATION)
def test_leaves_no_allocation_and_no_unknown_call(name):
    found = set(operations(optimised(WITHOUT_ALLOCATION[name])))
    assert not found & {"Alloc", "Closure", "Apply", "SetField", "box_float", "box_int64"}


@pytest.mark.parametrize(
    "text",
    [
        "let rec subject n = if n = 0 then 0 else n + subject (n - 1)",
        "let rec subject n = if n = 0 then [] else n :: subject (n - 1)",
        "type t = E | C of (int * t) let rec subject n = if n = 0 then E else C (n, subject (n-1))",
        "let rec subject n = if n = 0 then 1 else odd (n - 1) and odd n = if n = 0 then 0 else"
        " subject (n / 2)",
    ],
)
def test_recursion_becomes_a_loop(text):
    parts = optimised(text)
    assert "Loop" in operations(parts)
    assert operations(parts).count("Call") <= 1  # From the closure's entry.


def test_a_loop_gets_a_version_without_bounds_checks():
    parts = optimised(
        "let subject (a, b, n) = for i = 1 to n do a.(i) <- a.(i) +. b.(n).(i - 1) done"
    )
    loops = [part for part in parts if isinstance(part, ir.For)]
    checks = [operations(subexpressions(loop)).count("check_bound") for loop in loops]
    assert sorted(checks) == [0, 3]


def test_a_merge_has_one_branch_free_step():
    parts = optimised("""
        let rec subject xs ys = match xs, ys with
          | [], all | all, [] -> all
          | (x : int) :: a, y :: b -> if x < y then x :: subject a ys else y :: subject xs b""")
    assert operations(parts).count("Alloc") == 1
    assert "choose" in operations(parts)


@pytest.mark.parametrize(
    ("name", "operands", "expected"),
    [
        ("int_add", [2**62 - 1, 1], -(2**62)),
        ("int_div", [-7, 2], -3),
        ("int_div", [-(2**62), -1], -(2**62)),
        ("int_mod", [-7, 2], -1),
        ("int_lsr", [-1, 1], 2**62 - 1),
        ("int_lsl", [1, 62], -(2**62)),
        ("int_asr", [-8, 1], -4),
        ("int_below", [-1, 5], 0),
    ],
)
def test_folding_wraps_as_ocaml_does(name, operands, expected):
    assert fold(name, tuple([ir.Int(n) for n in operands]), {}) == ir.Int(expected)


def program(body):
    main = ir.Function("main", (), body)
    return ir.Program(main, main, [main])


X = ir.Var("x")


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (X, "not in scope"),
        (ir.Let(X, ir.UNIT, ir.Let(X, ir.UNIT, X)), "bound twice"),
        (ir.Prim("int_add", (ir.UNIT, ir.Float(1.0))), "operand of `int_add`"),
        (ir.If(ir.TRUE, ir.UNIT, ir.Float(1.0)), "branches disagree"),
        (ir.Jump(ir.Label("out")), "label `out`"),
    ],
)
def test_the_checker_refuses(body, complaint):
    with pytest.raises(IllFormedError, match=complaint):
        check(program(body))


def test_the_printer_tells_variables_of_one_name_apart():
    other = ir.Var("x", ir.Type.INT)
    body = ir.Let(X, ir.Int(1), ir.Let(other, X, ir.Prim("int_add", (X, other))))
    assert show(program(body)).splitlines()[1:4] == [
        "  let x = 1",
        "  let x/1: int = x",
        "  %int_add(x, x/1)",
    ]


def long_literal(count):
    items = "; ".join(f"(check {n}, float x +. {n}.)" for n in range(count))
    return f"""let[@inline never] make x =
                 let calls = ref 0 in
                 let check n = if n = x then raise Exit else string_of_int n in
                 let all = try incr calls; [{items}] with Exit -> [] in
                 List.fold_left (fun sum (s, f) -> sum + int_of_string s + truncate f) !calls all
               let () = Printf.printf "%d %d" (make (-1)) (make 700)"""


def test_a_long_literal_in_a_function_is_cut_into_small_ones(compile_ml):
    def largest(count):
        sources = [Source("main.ml", long_literal(count))]
        functions = Compilation(sources, Options()).result("outline").functions
        return max(len(subexpressions(function.body)) for function in functions)

    assert largest(1600) < 1.5 * largest(400)
    assert compile_ml(long_literal(1000))(stress=True).stdout == b"%d 1" % (999 * 1000 - 999)
