"""Trees that no source means raise `TreeError`, with the path to the bad node."""

import ast
import pickle
import random

import pytest

from py_astgen import TreeError, convert, fresh, imported, parse, to_source
from py_astgen import nodes as n

a, b = n.Name("a"), n.Name("b")
C = n.Constant
NOTHING = [n.Pass()]


def matching(pattern):
    return n.Match(a, [n.match_case(pattern, None, NOTHING)])


@pytest.mark.parametrize(
    ("tree", "path"),
    [
        (n.Module([n.Pass(), n.Return()]), "body[1]"),
        (n.Assign([n.Call(a)], b), "targets[0]"),
        (n.Lambda(n.arguments(args=[n.arg("a"), n.arg("a")]), a), "args.args[1]"),
        (n.Lambda(n.arguments(defaults=[a]), a), "args.defaults"),
        (n.Lambda(n.arguments(kw_defaults=[a]), a), "args"),
        (n.Lambda(n.arguments(args=[n.arg("a", b)]), a), "args.args[0].annotation"),
        (n.List([a, n.Name("class")]), "elts[1].id"),
        (n.Attribute(a, "b; exit()"), "attr"),
        (n.Name("ﬁ"), "id"),
        (n.Import([n.alias("os; exit()")]), "names[0].name"),
        (n.Call(a, [n.Pass()]), "args[0]"),
        (n.If(a, [a]), "body[0]"),
        (n.Call(a, [], [a]), "keywords[0]"),
        (n.Global("ab"), "names"),
        (n.Name(3), "id"),
        (n.BinOp(a, n.And(), b), "op"),
        (n.BinOp(a, n.Add, b), "op"),
        (n.BinOp(a, n.Add(), None), "right"),
        (n.Compare(a, [n.Lt()], [a, b]), ""),
        (n.Dict([a], [a, b]), ""),
        (n.BoolOp(n.Or(), [a]), "values"),
        (n.List([C([1])]), "elts[0]"),
        (n.Expr(n.Starred(a)), "value"),
        (n.List([n.Slice()]), "elts[0]"),
        (n.JoinedStr([a]), "values[0]"),
        (n.FormattedValue(a, 1), "conversion"),
        (n.TemplateStr([n.Interpolation(a, "exit()")]), "values[0].str"),
        (n.ImportFrom("__future__", [n.alias("nothing")]), "names[0]"),
        (n.Raise(None, a), "cause"),
        (n.Try(NOTHING), "handlers"),
        (n.Try(NOTHING, [n.ExceptHandler(None, "e")]), "handlers[0]"),
        (matching(n.MatchValue(a)), "cases[0].pattern.value"),
        (matching(n.MatchValue(C(None))), "cases[0].pattern.value"),
        (matching(n.MatchValue(C(float("nan")))), "cases[0].pattern.value"),
        (
            matching(n.MatchSequence([n.MatchAs()] * 256 + [n.MatchStar("r")])),
            "cases[0].pattern.patterns[256]",
        ),
        (n.GeneratorExp(a, [n.comprehension(a, b, is_async=1)] * 21), ""),
        (matching(n.MatchAs(None, "_")), "cases[0].pattern"),
        (matching(n.MatchMapping([C(1)], [])), "cases[0].pattern"),
        (n.Module(iter(NOTHING)), "body"),
        (n.Tuple([n.Name(fresh()), n.List(iter([a]))]), "elts[1].elts"),
        ([n.Pass(), n.Delete([])], "[1].targets"),
        (imported("math"), "id"),
        ("a", ""),
    ],
)
def test_path(tree, path):
    with pytest.raises(TreeError) as caught:
        to_source(tree)
    assert caught.value.path == path
    assert pickle.loads(pickle.dumps(caught.value)).path == path


def test_the_path_leads_to_the_bad_use_of_a_shared_node():
    shared = n.Return()
    tree = n.Module([n.FunctionDef("f", n.arguments(), [shared]), n.If(a, [n.If(a, [shared])])])
    with pytest.raises(TreeError, match=r"at body\[1\].body\[0\].body\[0\]: `return` is outside"):
        to_source(tree)


def test_the_error_shows_the_span():
    with pytest.raises(TreeError, match=r"in\.py:2:1"):
        to_source(parse("pass\nbreak", "in.py"))


def compiles(text):
    try:
        return bool(compile(text, "<test>", "exec", dont_inherit=True))
    except SyntaxError:
        return False


def prints(tree):
    try:
        return bool(to_source(tree))
    except TreeError:
        return False


@pytest.mark.parametrize(
    "text",
    [
        "class C: yield",
        "def f(): await a",
        "def f(): [x async for x in a]",
        "async def f(): yield; return 1",
        "def f(): [(yield) for x in a]",
        "for x in a:\n def f(): break",
        "for x in a: pass\nelse: continue",
        "def f():\n try: pass\n except* E: return",
        "try: pass\nexcept: pass\nexcept E: pass",
        "f(a=1, a=2)",
        "__debug__ = 1",
        "print(__debug__); a.__debug__ = 1",
        "*a, *b = c",
        "*a = c",
        "def f(): from a import *",
        "pass\nfrom __future__ import annotations",
        "from __future__ import annotations\ndef f():\n x: (yield)",
        "[x := 1 for x in a]",
        "[x for x in (y := a)]",
        "class C: [y := 1 for x in a]",
        "class C:\n def f(__a, _C__a): pass",
        "match a:\n case x: pass\n case 1: pass",
        "match a:\n case [x, x]: pass",
        "match a:\n case [x] | [y]: pass",
        "match a:\n case {1: x, 1.0: y}: pass",
        "match a:\n case C(x=1, x=2): pass",
    ],
)
def test_what_the_compiler_rejects(text):
    assert not compiles(text)
    assert not prints(ast.parse(text))
    assert not prints(convert(ast.parse(text)))


def test_declarations_agree_with_the_compiler():
    lines = ["global x", "nonlocal x"] * 3 + ["x = 1", "x", "x: int", "del x", "import x", "y = 1"]
    lines += [
        "[x for x in y]",
        "[y for y in x]",
        "lambda: x",
        "lambda y=x: 1",
        "x.y = 1",
        "(x := 1)",
    ]
    lines += [
        "def x(): pass",
        "for y, *x in y: pass",
        "try: pass\n@except E as x: pass",
        "x += 1",
        "(x): y",
    ]
    generator = random.Random(1)

    def body(depth):
        margin, found = " " * depth, []
        for _ in range(generator.randint(1, 3)):
            if depth < 3 and generator.random() < 0.4:
                head = generator.choice(["def f():", "def f():", "def f(x):", "class C:", "if y:"])
                found += [margin + head, *body(depth + 1)]
            else:
                found.append(margin + generator.choice(lines).replace("@", margin))
        return found

    for _ in range(6000):
        text = "\n".join(body(0))
        assert prints(ast.parse(text)) == compiles(text), text


@pytest.mark.parametrize(
    ("wrap", "limit"),
    [
        (lambda body: [n.If(a, body)], 99),
        (lambda body: [n.While(a, body)], 20),
        (lambda body: [n.Expr(n.Call(a, [getattr(body[0], "value", a)]))], 200),
    ],
)
def test_the_limits_of_nesting(wrap, limit):
    body = NOTHING
    for _ in range(limit):
        body = wrap(body)
    assert compiles(to_source(n.Module(body)))
    with pytest.raises(TreeError, match="Python allows"):
        to_source(n.Module(wrap(body)))


def test_an_oldest_version_includes_the_newest():
    with pytest.raises(TreeError, match="not allowed in this annotation"):
        to_source(n.AnnAssign(a, n.NamedExpr(b, C(1))), min_version="3.9")
