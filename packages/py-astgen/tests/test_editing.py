"""Going to and from libcst, and editing hand-written files."""

import subprocess
import sys

import libcst
import pytest

from compilerkit_core.diagnostics import DiagnosticError
from py_astgen import Template, fresh, imported, to_source
from py_astgen import nodes as n
from py_astgen.cst import from_cst, to_cst
from py_astgen.edit import put_definition, update_file

F = Template("def f(): return 2").statement()


def put(text, definition, **options):
    once = put_definition(text, definition, **options)
    assert put_definition(once, definition, **options) == once
    return once


def test_to_and_from_libcst():
    text = "# about\nx = f(1)  # beside\n"
    assert to_cst(from_cst(libcst.parse_module(text))).code == text
    assert isinstance(to_cst(F), libcst.FunctionDef)
    assert from_cst(to_cst(F)) == F
    assert to_source(from_cst(to_cst(n.Tuple([n.Name("a")])))) == "(a,)"


def test_libcst_is_imported_only_for_this():
    code = "import sys; from py_astgen import *; print('libcst' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("head", "encoding"), [("\ufeff", "utf-8"), ("# coding: latin-1\n", "latin-1")]
)
def test_other_bytes_stay(newline, head, encoding):
    def saved(middle):
        text = f"{head}x=( 'é' )  \n\f\n# kept\n{middle}\n# after\ny  =  1"
        return text.replace("\n", newline).encode(encoding)

    assert put(saved("@old\ndef f( ):\n    return 1"), F) == saved("def f():\n    return 2")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "def f():\n    return 2\n"),
        ("x = 1", "x = 1\n\n\ndef f():\n    return 2\n"),
        ("def f(): pass", "def f():\n    return 2"),
        (
            "x = 1\n\n\nif __name__ == '__main__':\n    f()\n",
            "x = 1\n\n\ndef f():\n    return 2\n\n\nif __name__ == '__main__':\n    f()\n",
        ),
    ],
)
def test_where_a_definition_goes(before, after):
    assert put(before, F) == after


def test_a_method_takes_the_indentation_of_its_class():
    method = Template('def f():\n """a\n b"""').statement()
    text = put("class A:\n\tclass B:\n\t\tx = 1\n\ty = 2\n", method, inside="A.B")
    assert text == 'class A:\n\tclass B:\n\t\tx = 1\n\n\t\tdef f():\n\t\t\t"""a\n b"""\n\ty = 2\n'


def test_a_setter_goes_beside_its_property():
    old = "class A:\n    @property\n    def x(self): ...\n"
    setter = Template("@x.setter\ndef x(self, v): ...").statement()
    assert put(old, setter, inside="A") == old + "\n    @x.setter\n    def x(self, v): ...\n"


def test_an_assignment_keeps_its_comment():
    table = n.Assign([n.Name("X")], n.Constant(2), comment="Generated.")
    assert put("X = [\n 1,\n]   # kept\n", table) == "# Generated.\nX = 2   # kept\n"


def test_imports_and_fresh_names_fit_the_file():
    template = Template("def f():\n $t = $root(4)\n return $t")
    definition = template.statement(t=fresh("t"), root=imported("math", "sqrt"))
    assert put('"""Doc."""\nt = sqrt = 1\n', definition) == (
        '"""Doc."""\n\nfrom math import sqrt as sqrt_1\nt = sqrt = 1\n\n\n'
        "def f():\n    t_1 = sqrt_1(4)\n    return t_1\n"
    )


@pytest.mark.parametrize("text", ["def f(:", "def f(): ...\ndef f(): ...\n", "f = 1; g = 2\n"])
def test_a_file_that_cannot_be_edited_is_left(tmp_path, text):
    (path := tmp_path / "a.py").write_text(text)
    with pytest.raises(DiagnosticError, match=r"a\.py"):
        update_file(path, F)
    assert path.read_text() == text


def test_update_file_tells_whether_it_wrote(tmp_path):
    (path := tmp_path / "a.py").write_text("x = 1\n")
    assert [update_file(path, F), update_file(path, F)] == [True, False]
