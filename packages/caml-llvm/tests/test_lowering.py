"""What lowering leaves for the optimiser: only what is used, specialised, and of linear size."""

import pytest

from caml_llvm.driver import Compilation
from caml_llvm.ir import nodes as ir
from caml_llvm.ir.traverse import subexpressions
from caml_llvm.lower.instances import MAX_INSTANCES
from caml_llvm.options import Options
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.source import Source


def lowered(text):
    return Compilation([Source("main.ml", text)], Options(check_ir=True)).result("lower")


def instances(text, name):
    """The primitives in each copy of a function."""
    return [
        {part.name for part in subexpressions(function.body) if isinstance(part, ir.Prim)}
        for function in lowered(text).functions
        if function.name == "Main." + name
    ]


def size(text):
    return sum(len(subexpressions(function.body)) for function in lowered(text).functions)


def test_a_comparison_gets_one_copy_for_each_sort_of_operand():
    text = """let less a b = a < b
              let through a = less a a
              let _ = less 1 2, less 'a' 'b', through 1., less "" "" """
    assert instances(text, "less") == [
        {"int_lt"},
        {"float_lt", "unbox_float"},
        {"int_lt", "bytes_compare"},
    ]


def test_a_function_that_depends_on_no_type_is_shared():
    assert len(instances('let id x = x let _ = id 1, id "", id [()]', "id")) == 1


def test_unused_definitions_are_left_out():
    assert size('let f () = Printf.printf "%f" 1. let table = [f]') == size("")


def test_abstract_types_and_functor_parameters_are_seen_through():
    text = """module F (X : sig type t end) = struct let same (a : X.t) b = a = b end
              module Id : sig type t val one : t end = struct type t = int let one = 1 end
              module M = F (Id)
              let _ = M.same Id.one Id.one"""
    assert instances(text, "F.same") == [{"eq"}]


def test_tuples_are_hashed_and_compared_without_the_runtime():
    text = 'let f a = Hashtbl.hash a, compare a a let _ = f (1, "")'
    used = {
        p.name
        for f in lowered(text).functions
        for p in subexpressions(f.body)
        if type(p) is ir.Prim
    }
    assert {"hash_int", "hash_bytes", "bytes_compare"} <= used
    assert not {"poly_hash", "poly_compare"} & used


def test_copies_are_bounded():
    uses = [f"type t{i} = C{i} of int let _ = same (C{i} 0)" for i in range(2 * MAX_INSTANCES)]
    copies = instances("let same a = a = a " + " ".join(uses), "same")
    assert len(copies) == MAX_INSTANCES + 1
    assert copies[-1] == {"poly_eq"}


def crossed_rows(width):
    rows = [
        ", ".join(
            "true" if column in (row, (row * 7 + 3) % width) else "_" for column in range(width)
        )
        for row in range(width)
    ]
    return "let _ = function " + " | ".join(f"{row} -> 1" for row in rows) + " | _ -> 0"


def many_alternatives(width):
    return "let _ = function " + ", ".join(["(Some 1 | None)"] * width) + " -> 1 | _ -> 0"


@pytest.mark.parametrize("program", [crossed_rows, many_alternatives])
def test_decision_trees_do_not_grow_exponentially(program):
    assert size(program(24)) - size("") < 5 * (size(program(12)) - size(""))


def test_handlers_name_what_they_catch():
    main = lowered("let _ = try () with Not_found | Failure _ -> ()").main
    (handler,) = [part for part in subexpressions(main.body) if isinstance(part, ir.Try)]
    assert [extension.name for extension in handler.catches] == ["Not_found", "Failure"]


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ('external f : int -> int = "my_stub"', "C function `my_stub`"),
        ('external f : int -> int = "%ir.nothing"', "primitive `%ir.nothing`"),
    ],
)
def test_an_unknown_external_is_refused_by_name(declaration, words):
    with pytest.raises(DiagnosticError) as caught:
        lowered(f"\n{declaration}\nlet _ = f 1")
    assert words in caught.value.diagnostic.message
    assert caught.value.diagnostic.primary.span.line == 2


def test_a_primitive_with_the_wrong_arity_is_refused_even_if_unused():
    with pytest.raises(DiagnosticError, match="`%compare` does not take 1 arg"):
        lowered('external order : int -> int = "%compare"')


def test_functors_that_double_at_each_step_are_refused():
    lines = ["module type S = sig val x : int end", "module F0 (X : S) = struct let x = X.x end"]
    lines += [f"module F{i + 1} (X : S) = F{i} (F{i} (X))" for i in range(40)]
    with pytest.raises(DiagnosticError) as caught:
        lowered("\n".join([*lines, "module M = F40 (struct let x = 1 end)"]))
    assert caught.value.diagnostic.code == "too-large"


def test_the_copies_of_nested_functions_do_not_multiply_without_bound():
    body = "true"
    for level in range(30):
        body = f'let f{level} a = a = a && ({body}) in f{level} 1 && f{level} ""'
    assert size("let _ = " + body) < 100_000


@pytest.mark.parametrize(
    ("start", "each", "end"),
    [
        ("", "if x = {0} then g {0} else ", "0"),
        ("match x with ", "| n when n = {0} -> g n ", "| _ -> 0"),
    ],
)
def test_a_long_chain_of_equalities_is_one_switch(start, each, end):
    body = start + "".join(each.format(key) for key in range(100)) + end
    main = lowered(f"let _ = fun g x -> {body}").main
    (switch,) = [part for part in subexpressions(main.body) if isinstance(part, ir.Switch)]
    assert [keys for keys, _ in switch.cases] == [(key,) for key in range(100)]


@pytest.mark.parametrize(
    ("start", "is_kept"),
    [
        ("Printexc.record_backtrace true", False),
        ("Printexc.print_backtrace stdout", False),
        ("Printexc.record_backtrace true; Printexc.print_backtrace stdout", True),
        ("Printexc.get_callstack 1", True),
    ],
)
def test_calls_are_noted_only_if_a_backtrace_can_be_read(start, is_kept):
    program = lowered(f"let _ = {start} let _ = Effect.Shallow.fiber print_int")
    assert ("CamlinternalTrail.push" in [each.name for each in program.functions]) == is_kept


@pytest.mark.parametrize("item", ["Random.int 9", "Random.float 9.", "Some (Random.int 9)"])
def test_the_items_of_a_long_array_do_not_wait_for_each_other(item):
    program = lowered(f"let () = ignore (Sys.opaque_identity [| {'; '.join([item] * 300)} |])")
    parts = subexpressions(program.main.body)
    (array,) = [part for part in parts if isinstance(part, ir.Alloc) and len(part.fields) == 300]
    assert all(isinstance(field, ir.Int | ir.Float) for field in array.fields)
