"""Programs of several files, and the library's cache."""

import pytest

from caml_llvm.syntax.parser import parse_implementation
from caml_llvm.typer.printing import show_signature
from caml_llvm.units import storage
from caml_llvm.units.library import library_ident, library_unit
from caml_llvm.units.load import check_sources, find_sources
from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.files import read_source


@pytest.fixture
def check(tmp_path):
    """Writes `files`, and checks those named, or else their folder."""

    def check(files, *names):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        with deep_recursion():
            return check_sources(find_sources([tmp_path / name for name in names] or [tmp_path]))

    return check


def order(checked):
    return [unit.name for unit in checked.units]


def test_an_interface_brings_its_implementation(check):
    assert order(check({"a.mli": "val x : int", "a.ml": "let x = 1"}, "a.mli")) == ["A"]


def rejection(check, *arguments):
    with pytest.raises(DiagnosticError) as raised:
        check(*arguments)
    return raised.value.diagnostic


def test_a_carriage_return_stays_in_a_string_unless_it_ends_a_line(tmp_path):
    (tmp_path / "a.ml").write_bytes(b'let s = "a\rb\r\nc"\r\n')
    (item,) = parse_implementation(*find_sources([tmp_path])).items
    assert item.bindings[0].value.value == b"a\rb\nc"


def test_a_carriage_return_alone_does_not_end_a_line(check):
    assert "carriage return" in rejection(check, {"a.ml": "let a = 1\rlet b = 2"}).message


CHAIN = {"a.ml": "let x = C.z", "b.ml": "let y = 1", "c.ml": "open B let z = y"}


@pytest.mark.parametrize("names", [(), ("a.ml",), ("c.ml", "a.ml", "b.ml")])
def test_units_come_after_those_they_use(check, names):
    assert order(check(CHAIN, *names)) == ["B", "C", "A"]


def test_a_lone_file_brings_only_what_it_uses(check):
    files = {"main.ml": "type t = Node let x = List.rev []", "node.ml": "oops (", "list.ml": "("}
    assert order(check(files, "main.ml")) == ["Main"]


def test_a_named_unit_shadows_the_library(check):
    files = {"list.ml": "let length l = float (List.length l)", "main.ml": "let n = List.length []"}
    assert show_signature(check(files).units[1].signature) == "val n : float\n"


def test_an_interface_hides(check):
    files = {
        "a.ml": "type t = int let v = 1",
        "a.mli": "type t val v : t",
        "b.ml": "let n = A.v + 1",
    }
    assert rejection(check, files, "b.ml").code == "type-mismatch"


def test_an_interface_must_be_met(check):
    diagnostic = rejection(check, {"a.ml": "let v = 1", "a.mli": "val v : string"})
    assert diagnostic.code == "signature-mismatch"
    assert [label.span.source.name[-3:] for label in diagnostic.secondary] == [".ml", "mli"]


def test_an_interface_settles_weak_variables(check):
    assert order(check({"a.ml": "let r = ref []", "a.mli": "val r : int list ref"})) == ["A"]


def test_an_interface_alone_may_have_only_types(check):
    assert order(check({"a.mli": "type t = X", "b.ml": "let x = A.X"})) == ["A", "B"]
    assert rejection(check, {"a.mli": "type t = X val v : t"}).code == "no-implementation"


@pytest.mark.parametrize("interfaces", [{}, {"a.mli": "val x : int", "b.mli": "val y : int"}])
def test_cycle(check, interfaces):
    diagnostic = rejection(check, {"a.ml": "let x = B.y", "b.ml": "let y = A.x", **interfaces})
    assert diagnostic.code == "cycle"
    assert "A -> B -> A" in diagnostic.message


def test_a_module_that_we_lack_is_refused_by_name(check):
    diagnostic = rejection(check, {"a.ml": "let t = Unix.time ()"})
    assert (diagnostic.code, diagnostic.primary.span.text) == ("unsupported-module", "Unix")


@pytest.mark.parametrize("name", ["Map", "Format"])
def test_a_stored_unit_reads_back_the_same(name):
    with deep_recursion():
        structure = library_unit(name).structure
        stored = storage.load(storage.dump(structure), library_ident, read_source)
        assert show_signature(stored.type) == show_signature(structure.type)
