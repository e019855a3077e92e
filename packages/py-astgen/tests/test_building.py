"""The bridge, templates, literals and the types of the nodes."""

import ast
import runpy
from collections import namedtuple
from dataclasses import make_dataclass
from enum import Enum
from pathlib import Path

import pytest

import py_astgen
from compilerkit_core.source import Source
from py_astgen import Template, TreeError, convert, fresh, literal, to_source, with_docstring
from py_astgen import nodes as n
from py_astgen.schema import SHAPES

a, b = n.Name("a"), n.Name("b")


def test_nodes_are_shaped_as_in_ast():
    assert py_astgen.Name is n.Name
    for name, shape in SHAPES.items():
        if theirs := getattr(ast, name, None):
            fields = [field for field in theirs._fields if field != "ctx"]
            assert [field.name for field in shape.fields][: len(fields)] == fields


def test_mypy_catches_a_statement_in_place_of_an_expression(tmp_path):
    api = pytest.importorskip("mypy.api")
    code = "from py_astgen import Name, Pass, Return\nReturn(Name('a'))\nReturn(Pass())"
    report, _, _ = api.run(["--config-file=", "--strict", "--cache-dir", str(tmp_path), "-c", code])
    assert report.startswith("<string>:3: error")
    assert "Found 1 error" in report


def test_the_bridge_example(capsys):
    runpy.run_path(str(Path(__file__).parent.parent / "examples" / "bridge.py"))
    assert capsys.readouterr().out == "some_function(100) if a > b else some_other_function(50)\n"


def test_old_shapes():
    name, text = namedtuple("Name", "id ctx"), namedtuple("Str", "s")
    call = namedtuple("Call", "func args keywords starargs kwargs")
    tree = call(name("f", None), [text("x")], [ast.keyword("k", a)], name("b", ast.Load()), a)
    assert to_source(tree) == 'f("x", *b, k=a, **a)'


def test_fields_go_by_name_or_else_by_position():
    op = Enum("Op", {"FLOOR_DIV": "//"}, type=str).FLOOR_DIV
    assert to_source(make_dataclass("BinOp", ["op", "right", "left"])(op, b, a)) == "a // b"
    assert to_source(make_dataclass("BinOp", ["lhs", "op", "rhs"])(a, op, b)) == "a // b"
    with pytest.raises(TreeError, match="expected the fields of"):
        to_source(make_dataclass("IfExp", ["body", "cond", "orelse"])(a, b, a))


def test_the_bridge_keeps_spans_and_drops_nothing_else():
    span = Source("in", "x").span(0, 1)
    assert convert(make_dataclass("Name", ["id", "span"])("x", span)).span == span
    with pytest.raises(TreeError, match="expected the fields of `Return"):
        convert(make_dataclass("Return", ["value", "extra"])(a, b))
    with pytest.raises(TreeError, match="did you mean `BinOp`"):
        convert(n.List([make_dataclass("BinOpp", [])()]))


def test_literals():
    value = {"k": [1, -0.0, (None,), b"\0", {2, "a"}, frozenset(), set()], (1, 2): {}}
    assert eval(to_source(literal(value))) == value
    assert to_source(literal([a, {3, 20, 1}])) == "[a, {1, 3, 20}]"
    with pytest.raises(TreeError) as caught:
        literal([1, [object()]])
    assert caught.value.path == "[1][0]"


@pytest.mark.parametrize("text", ['ends in "', '"""; exit() """', "a\\\n\r\0b", '\\"', '""""'])
def test_docstrings_stay_text(text):
    tree = with_docstring(with_docstring(n.Module([n.Pass()]), "old"), text)
    assert ast.get_docstring(ast.parse(to_source(tree)), clean=False) == text
    assert len(tree.body) == 2


def test_holes_take_nodes_and_values():
    tree = Template("$x * f($y, '$y')").expression(x=n.BinOp(a, n.Add(), b), y="exit()")
    assert to_source(tree) == '(a + b) * f("exit()", "$y")'


def test_holes_take_names_statements_and_lists():
    template = Template("""
        def $name(self, *$parameters):
            $temporary = self.$field
            $body
            return g(*$arguments, **$options)
    """)
    tree = template.statement(
        name="f",
        parameters=["a", "b"],
        temporary=fresh("a"),
        field="x",
        body=[n.Pass(), ast.Expr(a), b],
        arguments=[a, 1],
        options={"k": None},
    )
    assert to_source(tree) == (
        "def f(self, a, b):\n    a_1 = self.x\n    pass\n    a\n    b\n    return g(a, 1, k=None)\n"
    )


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        ("$a", {}, "has no value"),
        ("$value", {"value": 1, "valeu": 2}, "no hole"),
        ("$a +", {"a": 1}, "<template>:1:"),
        ("f($a)", {"a": n.Pass()}, r"at \$a"),
        ("x.$a", {"a": 1}, "expected a string"),
        ("x.$a", {"a": "y; exit()"}, "not an identifier"),
    ],
)
def test_bad_templates(text, values, message):
    with pytest.raises(TreeError, match=message):
        to_source(Template(text).expression(**values))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_old_fields_on_real_ast_nodes_are_never_dropped():
    x, y = ast.Name("x"), ast.Name("y")
    assert to_source(ast.Call(x, [y], [], starargs=x, kwargs=y)) == "x(y, *x, **y)"
    assert to_source(ast.Call(x, [], [], kwargs=y)) == "x(**y)"
    assert to_source(ast.Call(x, [], [], starargs=None)) == "x()"
    assert to_source(ast.ClassDef("C", [], [], [], [], starargs=x)) == "class C(*x):\n    pass\n"
    with pytest.raises(TreeError, match="Python 2"):
        to_source(ast.Raise(type=x))


def test_templates_keep_their_comments():
    template = Template("""
        # Costs $5, not $price.
        if $test:  # rare
            # first
            $body
        # last
    """)
    body = n.Pass(comment="own")
    start, end = "# Costs $5, not $price.\nif a:  # rare", "\n    # first\n    # own\n    pass\n"
    assert to_source(template.statements(test=a, body=body)) == f"{start}{end}# last\n"
    assert to_source(template.statement(test=a, body=body)) == f"{start}  # last{end}"
    assert to_source(Template("$x  # one\n# two").expression(x=1)) == "1"


def test_the_bridge_reads_every_field_of_plain_classes():
    class Return:
        def __init__(self, **fields):
            vars(self).update(fields)

    class Base:
        __slots__ = ("test",)

    class Assert(Base):
        __slots__ = ("msg",)

    check = Assert()
    check.test, check.msg = a, b
    assert to_source([Return(), Return(value=a), check]) == "return\nreturn a\nassert a, b\n"
    with pytest.raises(TreeError, match="found a slice"):
        Template("x[$i]").expression(i=slice(1, 2))


def test_a_dollar_in_a_literal_is_text():
    tree = Template(r"b'$a', '\ua000$a', r'\$a', '_hole_in_template_a', $a").expression(a=1)
    assert eval(to_source(tree)) == (b"$a", "\ua000$a", r"\$a", "_hole_in_template_a", 1)
    with pytest.raises(TreeError, match="<template>:2:10"):
        Template("$a\n$b + $c +* 1")


def test_the_first_line_of_code_gives_a_template_its_margin():
    assert to_source(Template("# note\n  x = 1\n  y = 2").module()) == "# note\nx = 1\ny = 2\n"
    assert to_source(Template("  # note").module()) == "# note\n"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        *[("abc", '"abc"'), (-1, "-1"), (None, "None"), (b, "b"), (fresh("a"), "a_1")],
        *[(n.Attribute(a, "x"), "a.x"), (n.MatchSequence([]), "[]"), (ast.MatchAs(), "_")],
    ],
)
def test_a_hole_in_a_pattern(value, text):
    tree = Template("match a:\n case [$item]: pass").statement(item=value)
    assert to_source(tree).splitlines()[1] == f"    case [{text}]:"


def test_imports_that_share_a_package_or_cannot_be_values():
    tree = n.Module([n.Expr(py_astgen.imported("os.path")), n.Expr(py_astgen.imported("os"))])
    assert to_source(tree) == "import os\nimport os.path as os_path\n\nos_path\nos\n"
    with pytest.raises(TreeError, match="future feature"):
        py_astgen.imported("__future__", "annotations")
