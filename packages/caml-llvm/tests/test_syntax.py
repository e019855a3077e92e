"""The parser: how it groups, what literals mean, and what it says of mistakes."""

import random

import pytest

from caml_llvm.syntax import ast
from caml_llvm.syntax.limits import MAX_BRACKETS, MAX_DEPTH
from caml_llvm.syntax.parser import parse_implementation, parse_interface
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.source import Source


def parse(text):
    return parse_implementation(Source("test.ml", text))


def refusal(text):
    with pytest.raises(DiagnosticError) as caught:
        parse(text)
    return caught.value.diagnostic


@pytest.mark.parametrize(
    ("short", "explicit"),
    [
        ("a - b - c * d ** e ** f", "(a - b) - (c * (d ** (e ** f)))"),
        ("a :: b @ c ^ d = e && f || g", "((((a :: b) @ (c ^ d)) = e) && f) || g"),
        ("r := a, b |> f", "r := (a, (b |> f))"),
        ("a mod b lsl c", "a mod (b lsl c)"),
        ("- f x ** 2", "(~- (f x)) ** 2"),
        ("f -1", "(f) - (1)"),
        ("!r.x.(0) <- 1, 2", "Array.set ((!r).x) 0 (1, 2)"),
        ("a.M.%{i; j} <- v", "M.( .%{;..}<- ) a [|i; j|] v"),
        ("a ## b.c # d", "(a ## (b.c)) # d"),
        ("if a then b; c", "(if a then b); c"),
        ("if a then if b then c else d", "if a then (if b then c else d)"),
        ("1 + let x = a in b; c", "1 + (let x = a in (b; c))"),
        (
            "match a with B -> try c with D -> e | F -> g",
            "match a with B -> (try c with D -> e | F -> g)",
        ),
        ("[a; b;]", "a :: b :: []"),
        ("f ~a ?b { c; M.d }", "f ~a:a ?b:b { c = c; M.d = d }"),
        ("let f x = function _ -> x", "let f = fun x -> function _ -> x"),
        ("function A | B as c :: d, e -> 0", "function (((A | B) as c) :: d), e -> 0"),
        ("function exception A | C D e -> 0", "function (exception A) | (C (D e)) -> 0"),
        ("type t = l:a * b list -> c -> d", "type t = l:(a * (b list)) -> (c -> d)"),
        ("module M (X : S) : T = X", "module M = functor (X : S) -> (X : T)"),
        ('a (* "*)" (* \'"\' *) {|*)|} *) b', "a b"),
        ("let \\#x = été", "let x = e\u0301te\u0301"),
    ],
)
def test_means_the_same(short, explicit):
    assert parse(short) == parse(explicit)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("0x7fff_ffff_ffff_ffff", "int", -1),
        ("-4611686018427387904", "int", -(2**62)),
        ("0b101l", "int32", 5),
        ("0o17n", "nativeint", 15),
        ("-0x1.8p1", "float", -3.0),
        ("1_0.e1", "float", 100.0),
        (r"'\o101'", "char", 65),
        ('"\\u{e9}\\x41\\066\\\n   \\q"', "string", b"\xc3\xa9AB\\q"),
        (r"{id|\n|}|id}", "string", b"\\n|}"),
    ],
)
def test_literals(text, kind, value):
    assert parse(text).items[0].expr == ast.Constant(kind, value)


def test_interface():
    (value, module) = parse_interface(Source("test.mli", "val ( + ) : t\nmodule M := N")).items
    assert (value.name.text, str(module.target)) == ("+", "N")


@pytest.mark.parametrize(
    ("text", "line", "words", "opener_line"),
    [
        ("let f x =\n  let y = 1\n  y + x\n\nlet g = 2", 5, "expected `in`", 2),
        ("let a = (1 +\n  (2 * 3)\nlet b = 1", 3, "expected `)`", 1),
        ("module M = struct\n let a = 1\n", 3, "expected `end`", 1),
        ("let f = function A", 1, "expected `->`", None),
        ("let a = 1 +\n)", 2, "expected an expression", None),
        ("let a = 1)", 1, "did not expect `)`", None),
        ("let a = 4611686018427387905", 1, "does not fit", None),
        ("let a = 'é'", 1, "takes 2 bytes", None),
        ('let a = "\\256"', 1, "above 255", None),
        ("let a = 1\n(* (* *)\n", 2, "never closed", None),
        ('let a =\n"b\n', 2, "never closed", None),
        ("let a = “b”", 1, "U+201C", None),
        ("class c = object\n method m : int\n\n method n = 1 end", 2, "`virtual`", 4),
        ("module type S = sig type nonrec t := int end", 1, "no `nonrec`", None),
        ("module type T = S with type t := private int", 1, "cannot make it private", None),
        ("let%lwt a = b", 1, "preprocessor", None),
    ],
)
def test_mistakes(text, line, words, opener_line):
    found = refusal(text)
    assert words in found.message
    assert found.primary.span.line == line
    assert [label.span.line for label in found.secondary] == [opener_line] * bool(opener_line)


@pytest.mark.parametrize("loop", ["for i = 1 to 2", "while true"])
def test_an_unfinished_loop_shows_its_opening_and_its_body(loop):
    found = refusal(f"let () =\n {loop} do\n  f ();\n  g ()\nlet b = 1")
    assert "expected `done`" in found.message
    assert [label.span.line for label in (found.primary, *found.secondary)] == [5, 2, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("let () = if a then b; else c", "remove the `;`"),
        ("let () = if a then b; c else d", "begin ... end"),
        ("let method = 1", "keyword"),
        ("let p = List.fold_left (*) 1", "( * )"),
    ],
)
def test_hints(text, words):
    assert words in refusal(text).help


@pytest.mark.parametrize(
    "text",
    [
        "(" * (MAX_BRACKETS + 1),
        "[" + "0;" * (MAX_DEPTH + 1) + "]",
        "0" + "+0" * (MAX_DEPTH + 1),
        "a;" * (MAX_DEPTH + 1),
    ],
    ids=["brackets", "list", "operators", "sequence"],
)
def test_limits(text):
    assert refusal(text).code == "too-deep"


def test_any_tokens_give_a_tree_or_a_located_error():
    words = "let in rec fun -> ( ) [ ] { } ; , . : = | x M 1 'a' `A ~l: match with type of module"
    chance = random.Random(1)
    trees = 0
    for _ in range(1000):
        try:
            parse(" ".join(chance.choices(words.split(), k=chance.randint(1, 6))))
            trees += 1
        except DiagnosticError as error:
            assert error.diagnostic.primary is not None
    assert trees > 10


@pytest.mark.parametrize(
    ("text", "missing", "before"),
    [
        ("type t = { a : int b : int }", ";", "b"),
        ("let f = function\n | 1 -> g 2\n C x -> 4", "|", "C"),
        ("let f x = if x\n g 1 else ()", "then", "g"),
    ],
)
def test_a_separator_that_is_missed_late(text, missing, before):
    (label,) = refusal(text).secondary
    assert (label.span.text, label.message) == (before, f"is a `{missing}` missing before this?")
