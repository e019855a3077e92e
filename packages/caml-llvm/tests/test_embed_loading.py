"""The ways to load a module: files, text, imports and notebooks; and its stubs."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

import caml_llvm as library
from compilerkit_core.diagnostics import DiagnosticError

FOLDER = Path(__file__).parent / "embedded"


def test_an_interface_decides_what_is_seen(tmp_path):
    folder = tmp_path / "a földer"
    folder.mkdir()
    (folder / "rates.ml").write_text(
        "type t = Low | High\nlet percent = function Low -> 1 | High -> 9"
    )
    (folder / "bank.ml").write_bytes(
        b"\xef\xbb\xbftype t = int\r\ntype id = { n : int }\r\nexception Hidden of bool list\r\n"
        b"let secret = 1 let make n = n let id n = { n } let same x = x\r\n"
        b"let interest r t = Rates.percent r * t let hide () = raise (Hidden [true])"
    )
    (folder / "bank.mli").write_text(
        "type t type id = private { n : int } val make : int -> t val id : int -> id\n"
        "val same : int -> int val interest : Rates.t -> t -> int val hide : unit -> unit"
    )
    bank = library.load(folder / "bank.ml")
    assert not hasattr(bank, "secret")
    assert bank.interest(bank.High, bank.make(2)) == 18
    assert bank.id(3).n == 3
    for call in lambda: bank.interest(bank.Low, 2), lambda: bank.same("a"), lambda: bank.Id(3):
        with pytest.raises(TypeError):
            call()
    with pytest.raises(library.OCamlError) as caught:
        bank.hide()
    assert caught.value.payload == [True]
    whole = library.load(folder)
    assert whole.Bank.interest(whole.Rates.Low, whole.Bank.make(2)) == 2


def test_errors_and_warnings_are_diagnostics(tmp_path):
    with pytest.raises(DiagnosticError) as caught:
        library.loads('let x = 1\nlet y = x + "a"', name="bad")
    assert str(caught.value.diagnostic.primary.span) == "bad.ml:2:13"
    with pytest.raises(DiagnosticError, match="cannot read"):
        library.load(tmp_path / "absent.ml")
    with pytest.warns(library.CompileWarning, match="None") as warned:
        module = library.loads("let get (Some x) = x", interface="val get : int option -> int")
    assert warned[0].filename == __file__
    assert module.get(1) == 1


def test_a_second_load_needs_no_compiler_until_the_file_changes(tmp_path):
    def load():
        code = "import caml_llvm, sys; print(caml_llvm.load('m.ml').n, 'lark' in sys.modules or "
        command = [sys.executable, "-c", code + "'caml_llvm.driver' in sys.modules)"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    (tmp_path / "m.ml").write_text("let n = 1")
    assert [load(), load()] == [["1", "True"], ["1", "False"]]
    (tmp_path / "m.ml").write_text("let n = 2")
    assert load() == ["2", "True"]


def test_importing_the_package_loads_nothing_heavy():
    code = "import caml_llvm, sys; print([m for m in sys.modules if 'llvm' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['caml_llvm']\n"


def test_the_import_hook(tmp_path, monkeypatch):
    (tmp_path / "stall").mkdir()
    (tmp_path / "stall" / "till.ml").write_text("let n = 1 let old () = 0 let f () = n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("stall.till")
    library.install_import_hook()
    try:
        from stall import till

        assert (till.n, till.f()) == (1, 1)
        (tmp_path / "stall" / "till.ml").write_text("let n = 2 let f () = n")
        importlib.reload(till)
        assert (till.n, till.f(), hasattr(till, "old")) == (2, 2, False)
    finally:
        library.uninstall_import_hook()
        del sys.modules["stall"], sys.modules["stall.till"]


def test_the_cell_magic(tmp_path):
    cells = [
        "%load_ext caml_llvm",
        '%%caml\ntype t = A of int\nlet double (A n) = print_string "in "; 2 * n',
        "%%caml maths\nlet pi = 3",
        "print(double(A(maths.pi)))",
        "%%caml\nlet x = 1 + true",
    ]
    code = "from IPython.core.interactiveshell import InteractiveShell as S\nshell = S.instance()\n"
    code += f"for cell in {cells!r}: shell.run_cell(cell)"
    env = {**os.environ, "IPYTHONDIR": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", code], text=True, env=env)
    assert output.startswith("in 6\nerror[")
    assert "cell.ml:1:13" in output


USE = """
import numpy as np
import shop

total: float = shop.total([1.5, 2])
found: int | None = shop.find("tea", [("tea", 4)])
words: list[str] = shop.map(str, [1])
shop.dot(np.zeros(2), (1.0, 2.0)) + shop.discount(1, rate=0.5) + shop.adder(1)(2) + shop.adder(1, 2)
shop.Cart.total(shop.Cart.add(shop.item("tea", 1.0, []), shop.Cart.empty)) + shop.counter()()
shop.scaler(2)(5, by=3) + shop.brightness(shop.Grey(1)) + shop.twice(lambda n: n, 1)
shop.area(shop.shape.Circle(1)) + sum(shop.evens)
match shop.shapes()[0]:
    case shop.Circle(radius):
        total = radius
try:
    shop.greet()
except shop.Sold_out as error:
    print(error.payload)
shop.total(["a"])
shop.area(shop.Leaf())
shop.discount(1)
wrong: str = shop.Pile.pop(shop.Pile.ints())
"""


def test_mypy_accepts_the_stubs_and_checks_calls_by_them(caml_llvm, tmp_path):
    for name in "shop", "rough":
        done = caml_llvm("stubs", str(FOLDER / f"{name}.ml"), "-o", f"{name}.pyi")
        assert (done.returncode, done.stdout) == (0, "")
    (tmp_path / "use.py").write_text(USE)
    (tmp_path / "mypy.ini").write_text(
        f"[mypy]\nstrict = True\nmypy_path = {Path(library.__file__).parent.parent}\n"
        "[mypy-numpy.*,caml_llvm.embed.plans,caml_llvm.embed.loader]\nfollow_imports = skip\n"
        "follow_imports_for_stubs = True\n[mypy-caml_llvm.*]\nignore_errors = True\n"
    )
    command = [sys.executable, "-m", "mypy", "use.py", "shop.pyi", "rough.pyi"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    places = [line.split(": ")[0] for line in report.splitlines() if ": error:" in line]
    last = USE.count("\n")
    assert places == [f"use.py:{line}" for line in range(last - 3, last + 1)], report


def test_text_is_read_like_a_file(tmp_path):
    text = '\ufefflet s = "a\rb\r\ncé"\r\n'
    (tmp_path / "m.ml").write_bytes(text.encode())
    assert library.loads(text).s == library.load(tmp_path / "m.ml").s == "a\rb\ncé"
