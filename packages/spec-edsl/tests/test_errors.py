import functools
import runpy

import pytest

from spec_edsl import SpecError, config_spec

INNER = "@config_spec(keys=('a', 'b', 'c'))\n    def part(y=x): a(x=x)\n    "

# Each body starts on line 3, at column 5.
MISTAKES = [
    ("scale(2)", "positional-argument", 3, 5),
    ("scale(*x, by=1)", "positional-argument", 3, 5),
    ("with stage('a'): pass", "positional-argument", 3, 10),
    ("with stage: pass", "operation-not-called", 3, 10),
    ("with filter: pass", "operation-not-called", 3, 10),
    ("with a(), stage as s: pass", "operation-not-called", 3, 15),
    ("filter", "operation-not-called", 3, 5),
    ("scale", "operation-not-called", 3, 5),
    ("with stage() as s: pass", "operation-as-value", 3, 10),
    ("y = scale(by=1)", "operation-as-value", 3, 9),
    ("y = scale", "operation-as-value", 3, 9),
    ("a(then=scale(by=1))", "operation-as-value", 3, 12),
    ("a(then=scale)", "operation-as-value", 3, 12),
    ("scale.up(by=1)", "operation-as-value", 3, 5),
    ("scale(by=1).up()", "operation-as-value", 3, 5),
    ("scale(by=1),", "operation-as-value", 3, 5),
    ("return scale(by=1)", "operation-as-value", 3, 12),
    ("if not x: print(scale())", "operation-as-value", 3, 21),
    ("[scale(by=i) for i in x]", "operation-as-value", 3, 6),
    ("list(scale(by=i) for i in x)", "operation-as-value", 3, 10),
    ("a(f=lambda: scale())", "operation-as-value", 3, 17),
    ("def inner():\n        scale(by=1)", "operation-outside-spec", 4, 9),
    ("def inner():\n        spec(x)", "operation-outside-spec", 4, 9),
    ("class C:\n        scale(by=1)", "operation-outside-spec", 4, 9),
    ("class C:\n        with filter(a=1): pass", "operation-outside-spec", 4, 14),
    ("class C:\n        spec(x)", "operation-outside-spec", 4, 9),
    ("class C:\n        y = scale()", "operation-as-value", 4, 13),
    (INNER + "def helper(): dict(a=1)", "operation-outside-spec", 5, 19),
    (INNER + "def helper(): part()", "operation-outside-spec", 5, 19),
    (INNER + "[part() for _ in x]", "spec-not-spliced", 5, 6),
    (INNER + "part(),", "spec-not-spliced", 5, 5),
    (INNER + "part", "spec-not-spliced", 5, 5),
    (INNER + "with part(): pass", "spec-in-with", 5, 10),
    ("spec", "spec-not-spliced", 3, 5),
    ("spec(x),", "spec-not-spliced", 3, 5),
    ("spec(x) + spec(x)", "spec-not-spliced", 3, 5),
    ("x + spec(x) + x", "spec-not-spliced", 3, 9),
    ("spec(x) * 2", "spec-not-spliced", 3, 5),
    ("[*spec(x), 1]", "spec-not-spliced", 3, 7),
    ("[[spec(x)]],", "spec-not-spliced", 3, 7),
    ("[spec(i) for i in x]", "spec-not-spliced", 3, 6),
    ("[spec(i) for i, j in x for k in j if k]; a()", "spec-not-spliced", 3, 6),
    ("with spec(x): pass", "spec-in-with", 3, 10),
    ("a()\n    yield 1", "generator", 4, 5),
    ("yield from x", "generator", 3, 5),
    ("return x", "returned-value", 3, 5),
]


@pytest.mark.parametrize(("body", "code", "line", "column"), MISTAKES)
def test_mistakes_are_located(define, body, code, line, column):
    spec = define(f"@config_spec\ndef spec(x):\n    {body}")["spec"]
    for _ in range(2):
        with pytest.raises(SpecError) as caught:
            spec([1])
        error = caught.value
        assert (error.diagnostic.code, error.line, error.column) == (code, line, column)
        assert f"user.py:{line}:{column}" in str(error)


@pytest.mark.parametrize(
    ("text", "code"),
    [("def spec():\n return 5", "returned-value"), ("async def spec(): a()", "generator")],
)
def test_constant_results_and_coroutines(define, text, code):
    with pytest.raises(SpecError, match=code):
        define(f"@config_spec\n{text}")["spec"]()


def test_an_undefined_variable_fails_only_when_read(define, op):
    spec = define("""
        @config_spec
        def spec(size):
            try:
                text = unicode
            except NameError:
                a()
            if size:
                b(by=szie)
    """)["spec"]
    assert spec(0) == [op("a")]
    with pytest.raises(NameError, match="did you mean `size`"):
        spec(1)


def test_python_checks_unpacked_keywords(define):
    spec = define("@config_spec\ndef spec(more): scale(by=1, **more)")["spec"]
    with pytest.raises(TypeError, match=r"^scale\(\) got multiple values .* 'by'"):
        spec({"by": 2})
    with pytest.raises(TypeError, match="keywords must be strings"):
        spec({1: 2})


def test_the_excerpt_counts_characters(tmp_path):
    path = tmp_path / "späce d.py"
    text = "from spec_edsl import *\r\n@config_spec\r\ndef spec():\r\n    a(é='é'); b(1)\r\n"
    path.write_bytes(text.encode("utf-8-sig"))
    with pytest.raises(SpecError) as caught:
        runpy.run_path(str(path))["spec"]()
    assert (caught.value.filename, caught.value.line, caught.value.column) == (str(path), 4, 15)
    assert caught.value.diagnostic.primary.span.text == "b(1)"


def test_only_plain_functions_can_be_decorated():
    with pytest.raises(SpecError, match="directly above"):
        config_spec(functools.wraps(lambda: None)(lambda: None))
    with pytest.raises(TypeError, match="takes a Python function"):
        config_spec(len)


def test_a_spec_inside_a_value_that_is_used_is_no_mistake(define, op):
    spec = define("""
        @config_spec
        def part(): a()

        @config_spec
        def spec():
            b(parts=[part() for _ in "x"])
            match part(), 1:
                case [_, 2]: c()
            match [part() for _ in "x"]:
                case [_, 2]: c()
            for _ in [part()]: break
    """)["spec"]
    assert spec() == [op("b", parts=[[op("a")]])]


def test_a_helper_that_returns_a_spec_to_nobody(define):
    names = define("""
        @config_spec
        def part(): a()
        def helper(): return part()
        @config_spec
        def spec(): helper()
    """)
    with pytest.warns(UserWarning, match="`part` is called in `helper`"):
        names["spec"]()


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("self.part(),", "spec-not-spliced"),
        ("self.part", "spec-not-spliced"),
        ("[self.part() for _ in 'xy']", "spec-not-spliced"),
        ("with self.part(): pass", "spec-in-with"),
    ],
)
def test_a_method_that_is_a_spec_is_not_lost(define, body, code):
    names = define(f"""
        class Base:
            @config_spec
            def part(self): a()
        class Pipeline(Base):
            @config_spec
            def whole(self):
                {body}
    """)
    with pytest.raises(SpecError, match=code):
        names["Pipeline"]().whole()


def test_classes_and_inner_specs_made_by_hand_are_no_mistake(define, op):
    spec = define("""
        @config_spec
        def spec():
            class Sizes:
                def check(): pass
                check()
                small: int = len("ab")
                @config_spec
                def part(self): a(size=self.small)
            def plain(): b()
            Sizes().part()
            config_spec(plain)()
    """)["spec"]
    assert spec() == [op("a", size=2), op("b")]


def test_a_helper_that_uses_an_operation(define):
    spec = define("""
        def helper(wrong):
            if wrong: pritn("a")
            scale(by=1)
        @config_spec
        def spec(wrong): helper(wrong)
    """)["spec"]
    with pytest.raises(SpecError, match="put `@config_spec` on `helper`") as caught:
        spec(False)
    assert isinstance(caught.value, NameError)
    assert (caught.value.line, caught.value.column) == (3, 5)
    with pytest.raises(NameError, match=r"^name 'pritn' is not defined"):
        spec(True)
