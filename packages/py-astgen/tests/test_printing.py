"""Trees such as compilers build, on which printers go wrong."""

import ast
import itertools
import math
import sys
from textwrap import dedent

import pytest

from compilerkit_core.source import Source
from py_astgen import TreeError, convert, fresh, imported, parse, to_source, to_source_with_map
from py_astgen import nodes as n

a, b = n.Name("a"), n.Name("b")
C = n.Constant
FLOATS = [0.0, -0.0, 1.5, -2.0, math.inf, -math.inf, math.nan, 1e22, 5e-324]


def value_of(tree, **names):
    return eval(to_source(tree), {"__builtins__": {}, **names})


def run(tree, **options):
    namespace = {}
    exec(to_source(tree, **options), namespace)
    return namespace


@pytest.mark.parametrize(
    ("tree", "text"),
    [
        (n.BinOp(C(-1), n.Pow(), C(2)), "(-1) ** 2"),
        (n.BinOp(C(-0.0), n.Pow(), a), "(-0.0) ** a"),
        (n.BinOp(a, n.Pow(), C(-1)), "a**-1"),
        (n.Attribute(C(-1), "real"), "(-1).real"),
        (n.Attribute(C(1), "real"), "(1).real"),
        (n.BinOp(a, n.Mult(), C(1 + 2j)), "a * (1.0 + 2j)"),
        (n.Set([]), "{*()}"),
        (n.Subscript(a, n.Tuple([])), "a[()]"),
        (C("exit()\n'\""), '"exit()\\n\'\\""'),
        (n.With([n.withitem(n.Tuple([a, b]))], []), "with ((a, b)):\n    pass\n"),
        (n.With([n.withitem(C((1, 2)))], []), "with ((1, 2)):\n    pass\n"),
        (n.Return(n.Tuple([a, b])), "return a, b\n"),
        ([n.Break(), n.Expr(n.Await(a))], "break\nawait a\n"),
        (n.Module([]), ""),
        (ast.Expression(ast.Name("a", None)), "a"),
        (n.FunctionType([a], b), "(a) -> b"),
        (n.TypeAlias(a, [n.TypeVar("T", b, a)], b), "type a[T: b = a] = b\n"),
        (n.TemplateStr([C("{"), n.Interpolation(a, None, 114)]), 't"{{{a!r}"'),
    ],
)
def test_text(tree, text):
    assert to_source(tree) == text


def test_special_numbers_keep_their_value_and_sign():
    numbers = FLOATS + [complex(x, y) for x, y in itertools.product(FLOATS, FLOATS)]
    for number in numbers:
        assert repr(value_of(C(number))) == repr(number)
        assert repr(value_of(C((number, (number,))))) == repr((number, (number,)))
        assert repr(value_of(n.Attribute(C(number), "imag"))) == repr(number.imag)


def test_a_huge_integer():
    assert value_of(C(-(10**5000))) == -(10**5000)


@pytest.mark.parametrize("version", [None, "3.8"])
@pytest.mark.parametrize("text", ["\\", "\n", "'\"", "'''\"\"\"", "{}", "#", "\0"])
def test_awkward_text_in_an_f_string(text, version):
    class Spec:
        def __format__(self, spec):
            return spec

    hole = n.FormattedValue(n.Subscript(n.Dict([C(text)], [C(text)]), C(text)), ord("r"))
    spec = n.JoinedStr([C(text), n.FormattedValue(C(text))])
    tree = n.JoinedStr([C(text), hole, n.FormattedValue(a, -1, spec)])
    assert (
        eval(to_source(tree, min_version=version), {"a": Spec()}) == f"{text}{text!r}{text}{text}"
    )


def test_f_strings_nest_deeper_than_there_are_quotes():
    tree, spec = C("x"), C(1)
    for _ in range(8):
        tree = n.JoinedStr([n.FormattedValue(tree)])
        spec = n.JoinedStr([n.FormattedValue(C(1), -1, n.JoinedStr([n.FormattedValue(spec)]))])
    assert value_of(tree) == "x"
    assert value_of(spec) == "1"


def test_a_sum_of_100_000_terms():
    for make in n, ast:
        tree = make.Name("a")
        for _ in range(99_999):
            tree = make.BinOp(tree, make.Add(), make.Name("a"))
        assert to_source(tree, width=None) == " + ".join(["a"] * 100_000)
        assert to_source(tree).count("\n") == 100_001


def test_long_chains_need_no_brackets_or_indents():
    test, branch = a, n.If(a, [n.Pass()])
    for _ in range(500):
        test, branch = n.BoolOp(n.And(), [test, b]), n.If(b, [n.Pass()], [branch])
    assert value_of(test, a=1, b=2) == 2
    assert to_source(branch).count("\nelif ") == 500


def test_a_tree_that_holds_itself():
    tree = ast.UnaryOp(ast.Not(), None)
    tree.operand = tree
    with pytest.raises(TreeError, match="holds itself"):
        to_source(tree)


def test_ast_nodes_may_lack_optional_fields():
    tree = ast.FunctionDef(name="f", args=ast.arguments(), body=[ast.Expr(ast.Call(func=a))])
    assert to_source(tree) == "def f():\n    a()\n"


def test_wrapping():
    text = dedent("""\
        from package import (
            first_long_name,
            second_long_name,
        )


        def function(
            first: int, second: str = ""
        ) -> None:
            total = (
                first_operand
                + second_operand * 2
                - third
            )
            table = {
                "key": [1, 2, 3],
                "other key": None,
            }
            rows = (
                query.filter(condition)
                .order_by(key)
                .limit(10)
            )
            if some_condition and function(
                an_argument
            ):
                return [
                    transform(item)
                    for item in collection
                    if item
                ]
        """)
    assert to_source(ast.parse(text), width=36) == text
    assert to_source(ast.parse(text), width=None).count("\n") == 9


def test_comments_and_blank_lines():
    function = n.FunctionDef("f", n.arguments(), [n.Comment("to do")], [a], trailing_comment="t")
    tree = n.Module(
        [
            n.Assign([a], b, comment="one\nimport os\rtwo", trailing_comment="x\ny"),
            n.BlankLine(),
            n.Pass(),
            n.Comment("beside", trailing=True),
            n.Comment("about f"),
            function,
        ]
    )
    assert to_source(tree) == (
        "# one\n# import os\n# two\na = b  # x  # y\n\npass  # beside\n\n\n"
        "# about f\n@a\ndef f():  # t\n    # to do\n    pass\n"
    )


def test_a_comment_cannot_declare_an_encoding():
    tree = n.Module(
        [n.Comment("coding: utf-7"), n.Comment("coding=utf-8"), n.Assign([a], C("+ACI-"))]
    )
    assert to_source(tree).startswith("# coding : utf-7\n# coding=utf-8\n")
    assert convert(ast.parse(to_source(tree).encode())).body[0].value == C("+ACI-")


def test_wrapping_stays_within_the_limit_of_brackets():
    tree = a
    for _ in range(200):
        tree = n.Call(a, [tree])
    tree = n.BinOp(n.BinOp(tree, n.Add(), a), n.Add(), a)
    assert value_of(tree, a=type("A", (int,), {"__call__": lambda self, x: x})(1)) == 3


def test_type_comments_are_kept():
    text = "def f(\n    a,  # type: int\n):  # type: (...) -> int\n    x = 1  # type: int\n"
    text += "    y = 2  # type: ignore[misc]\n"
    assert to_source(ast.parse(text, type_comments=True)) == text


def test_renaming_is_consistent_and_avoids_collisions():
    names = ["class", "class_", "a-b", "a_b", "a?b", "ﬁ", "fi", "1", "", "--x", "None"]
    body = [n.Assign([n.Name(name)], C(index)) for index, name in enumerate(names)]
    parameters = n.arguments(args=[n.arg("if")])
    body.append(n.FunctionDef("f!", parameters, [n.Return(n.List([*map(n.Name, [*names, "if"])]))]))
    body.append(n.Assign([n.Name("out")], n.Call(n.Name("f!"), [], [n.keyword("if", C(11))])))
    namespace = run(n.Module(body), rename=True)
    assert namespace["out"] == list(range(12))
    assert (namespace["class_"], namespace["a_b"], namespace["fi"]) == (1, 3, 6)


def test_fresh_names_clash_with_nothing():
    first, second = fresh("a"), fresh("a")
    body = [n.Assign([n.Name(name)], C(1)) for name in (first, second, "a", "a_1", fresh("len"))]
    assert to_source(body) == "a_2 = 1\na_3 = 1\na = 1\na_1 = 1\nlen_1 = 1\n"


def test_imports_are_gathered_below_the_docstring():
    head = parse('"""Doc."""\nfrom __future__ import annotations\njoin = 1').body
    path = n.Call(imported("os.path", "join"), [C("a")])
    root = n.Call(n.Attribute(imported("math"), "sqrt"), [C(4)])
    tree = n.Module([*head, n.Assign([a], n.Tuple([path, root, imported("math")]))])
    assert to_source(tree) == (
        '"""Doc."""\n\nfrom __future__ import annotations\n\nimport math\n'
        'from os.path import join as join_1\n\njoin = 1\na = join_1("a"), math.sqrt(4), math\n'
    )
    assert run(tree)["a"] == ("a", 2.0, math)


def test_the_map_follows_wrapped_lines_and_clauses():
    text = "if a:\n\n\n  x = f(1111, 2222)\nelif é: y = 1\n"
    mapped = to_source_with_map(parse(text, "in.py"), width=18)
    assert mapped.text == to_source(parse(text), width=18)
    assert {line: span.line for line, span in mapped.lines.items()} == {
        1: 1,
        2: 4,
        3: 4,
        4: 4,
        5: 5,
        6: 5,
    }
    assert mapped.lines[6].text == "y = 1"


def test_the_map_uses_spans_on_expressions_and_skips_imports():
    span = Source("in.ml", "pi").span(0, 2)
    call = n.Call(imported("math", "exp"), [], span=span)
    assert to_source_with_map(n.Module([n.Expr(call)])).lines == {3: span}


@pytest.mark.parametrize(
    ("text", "version"),
    [
        ("match a:\n    case 1:\n        pass\n", "3.9"),
        ("try:\n    pass\nexcept* E:\n    pass\n", "3.10"),
        ("def f(*a: *b): ...\n", "3.10"),
        ("@a[0]\ndef f(): ...\n", "3.8"),
    ],
)
def test_syntax_too_new_for_the_oldest_reader(text, version):
    assert to_source(ast.parse(text)) == text
    with pytest.raises(TreeError, match="needs Python"):
        to_source(ast.parse(text), min_version=version)


def test_an_older_spelling_is_used_where_there_is_one():
    assert to_source(ast.parse("a[*b]"), min_version=(3, 10)) == "a[(*b,)]\n"
    hole = n.JoinedStr([n.FormattedValue(C("\\"))])
    assert to_source(hole, min_version="3.11") == r'"{}".format(' + r"'\\')"
    assert to_source(hole, min_version="3.12") == "f\"{'\\\\'}\""
    assert to_source(hole).startswith("f") == (sys.version_info >= (3, 12))


@pytest.mark.parametrize("version", ["3.8", "3.12"])
def test_a_lambda_in_a_hole_is_never_wrapped(version):
    text = 'x = f"{(lambda a: a + a + a + a + a + a)}"\n'
    assert to_source(ast.parse(text), width=20, min_version=version) == text
