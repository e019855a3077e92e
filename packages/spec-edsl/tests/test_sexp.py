import json
import random

import pytest

from spec_edsl import SpecError, compile_sexp, load_sexp


def test_values_nesting_and_comments(op):
    spec = compile_sexp(r"""
        ; a comment
        (stage :name "a;\n\"é\u00e9" ; another
          (scale :by 42 :at -1.5e3 :on true :off nil)
          :list [1, (2 $size) []] :map {:k $other-size :"a b" #f})
        ("odd name")
    """)
    scale = op("scale", by=42, at=-1500.0, on=True, off=None)
    args = {"name": 'a;\n"éé', "list": [1, [2, 3], []], "map": {"k": 4, "a b": False}}
    expected = [op("stage", scale, **args), op("odd name")]
    assert json.dumps(spec(size=3, other_size=4)) == json.dumps(expected)
    assert compile_sexp("")() == []


def test_flat_form(op):
    spec = compile_sexp("top = (a mid leaf)  mid = (b leaf)  leaf = (c :k [1])  (d)")
    leaf = op("c", k=[1])
    top, _ = result = spec()
    assert result == [op("a", op("b", leaf), leaf), op("d")]
    top["nested_spec"][1]["operation_args"]["k"].clear()
    assert top["nested_spec"][0] == op("b", leaf)
    assert spec()[0]["nested_spec"][1] == leaf


def test_words_are_strings(op):
    spec = compile_sexp("(op :arg_1 val_1 :arg_2 [a.png b])\n(spec_1)\n(spec_2)")
    assert spec() == [op("op", arg_1="val_1", arg_2=["a.png", "b"]), op("spec_1"), op("spec_2")]


@pytest.mark.parametrize(
    "text",
    [
        "(a b) (b c) (c :k 1)",
        "(a (x)) x = (b (c)) c = (c :k 1)",
        '(x) x = (a b) b = ("b" c) (c :k 1)',
    ],
)
def test_ways_to_refer_to_a_spec(op, text):
    assert compile_sexp(text)() == [op("a", op("b", op("c", k=1)))]


def test_splices_into_python_under_its_keys(define, op, tmp_path):
    (tmp_path / "a b.sexp").write_bytes('\ufeff(a :s "1\r\n2" :n $n)\r\n'.encode())
    part = load_sexp(tmp_path / "a b.sexp", keys=("x", "y", "z"))
    assert part(n=1) == [{"x": "a", "y": {"s": "1\n2", "n": 1}, "z": []}]
    spec = define("@config_spec\ndef spec(): part(n=2)", part=part)["spec"]
    assert spec() == [op("a", s="1\n2", n=2)]


DOUBLING = "".join([f"s{i} = (a s{i + 1} s{i + 1})" for i in range(60)]) + "s60 = (a)"
CHAIN = [f"s{i} = (a s{i + 1})\n" for i in range(300)] + ["s300 = (a)\n"]


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("(a\n  (b)", "syntax", (1, 1)),
        ("(a))", "syntax", (1, 4)),
        ("(a :k)", "syntax", (1, 6)),
        ("(a :k [1)", "syntax", (1, 9)),
        ('(a :k "x)', "syntax", (1, 7)),
        ("()", "syntax", (1, 2)),
        ("a", "syntax", (1, 2)),
        ("(a 1)", "positional-argument", (1, 4)),
        ("(a :k True)", "unknown-value", (1, 7)),
        ("(a :k 'b')", "unknown-value", (1, 7)),
        ("(a :k 0x1)", "unknown-value", (1, 7)),
        ("(a :k (b))", "operation-as-value", (1, 8)),
        ("(a :k 1e999)", "number-too-large", (1, 7)),
        (r'(a :k "C:\dir")', "bad-escape", (1, 10)),
        ("(a :k 1 :k 2)", "duplicate-key", (1, 9)),
        ("x = (a) x = (b)", "duplicate-spec", (1, 9)),
        ("(a inenr) inner = (b)", "unknown-reference", (1, 4)),
        ("x = (a y)\ny = (b (c x))", "cycle", (2, 11)),
        ("(a x) (x :k 1) (x :k 2)", "duplicate-spec", (1, 17)),
        ("(a b) (b a)", "cycle", (1, 10)),
        ("(a :k $n)", "missing-parameter", (1, 7)),
        pytest.param("(a " * 100_000, "too-deep", (1, 601), id="brackets"),
        pytest.param("".join(CHAIN), "too-deep", (200, 11), id="chain"),
        pytest.param("".join(CHAIN[::-1]), "too-deep", (201, 11), id="reversed chain"),
        pytest.param(DOUBLING, "too-large", (1, 7), id="doubling"),
    ],
)
def test_mistakes_are_located(text, code, place):
    with pytest.raises(SpecError) as caught:
        compile_sexp(text)()
    assert (caught.value.diagnostic.code, (caught.value.line, caught.value.column)) == (code, place)


def test_the_deepest_nesting_allowed(cli):
    files = {"deep.sexp": "(a " * 200 + ")" * 200}
    assert cli("compile", "deep.sexp", files=files).stdout.count('"a"') == 200
    assert cli("compile", "deep.sexp", "-f", "yaml").stdout.count(": a\n") == 200


def test_random_text_compiles_or_is_refused():
    tokens = [
        '"',
        "\\",
        ";",
        "\n",
        ":",
        "$",
        "=",
        "é",
        "1",
        "-",
        "x",
        ":k",
        "$p",
        '"s"',
        *"()[]{} ",
    ]
    rng, compiled = random.Random(1), 0
    for _ in range(3000):
        parts = ["x", "=", "(", "b ", ")", "(", "a ", ":k ", "[", "1 ", "]", "x", ")"]
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(parts))
            parts[at : at + rng.randint(0, 1)] = rng.choices(tokens, k=rng.randint(0, 2))
        try:
            assert isinstance(compile_sexp("".join(parts))(), list)
            compiled += 1
        except SpecError as error:
            assert error.line >= 1
    assert compiled > 50


def test_too_many_words_are_refused():
    with pytest.raises(SpecError, match="2,000,000 words and brackets"):
        compile_sexp('(a "")' * 500_001)
