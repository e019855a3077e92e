"""Python and TOML, read by Python's own parsers."""

import ast
import sys

import pytest

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.python import decode_python, parse_python
from compilerkit_core.source import Source
from compilerkit_core.toml import parse_toml


def refusal(read, *arguments, **options):
    with pytest.raises(DiagnosticError) as caught:
        read(*arguments, **options)
    diagnostic = caught.value.diagnostic
    return diagnostic.code, str(diagnostic.primary.span)


def test_python_is_decoded_as_it_declares():
    assert decode_python("a", b"# coding: latin-1\r\n'\xe9'").text == "# coding: latin-1\n'é'"
    assert decode_python("a", "\ufeff'é'".encode()).text == "'é'"
    for data in b"'\xe9'", "x".encode("utf-16"), b"# coding: hex\n", b"# coding: none\n":
        assert refusal(decode_python, "a", data) == ("not-utf8", "a:1:1")


@pytest.mark.parametrize(
    ("text", "place"), [("x\né = = 1", "a:2:5"), ("x\ny\0", "a:2:2"), ("x\nreturn", "a:2:1")]
)
def test_python_errors_are_located(text, place):
    assert refusal(parse_python, Source("a", text), check=True) == ("syntax", place)


def test_python_too_deep_for_the_c_stack_is_refused_under_any_limit():
    with deep_recursion(10**6):
        assert refusal(parse_python, Source("a", "y+" * 500_000 + "1")) == ("too-deep", "a:1:1")
        assert sys.getrecursionlimit() == 10**6
    assert isinstance(parse_python(Source("a", "y+" * 1200 + "1"), "eval"), ast.Expression)


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("a = 1\nb = ?", "t:2:5"),
        ("a = [1,", "t:1:8"),
        ('["(at 9"]\n["(at 9"]', "t:2:9"),
        pytest.param("a = " + "9" * 5000, "t:1:1", id="digits"),
        pytest.param("a = " + "[" * 5000, "t:1:1", id="nesting"),
    ],
)
def test_toml_errors_are_located(text, place):
    assert refusal(parse_toml, Source("t", text)) == ("bad-toml", place)
