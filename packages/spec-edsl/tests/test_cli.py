import json
from pathlib import Path

import pytest
import yaml

EXAMPLES = Path(__file__).parent.parent / "examples"
SPECS = """
    from spec_edsl import config_spec

    print("noise")

    @config_spec
    def part():
        crop(box=[1, 2])

    @config_spec
    def pipeline(size, label="x"):
        with stage(name=label):
            try:
                scale(by=6 // size, mode="fast")
            finally:
                part()

    if __name__ == "__main__":
        raise SystemExit("ran as a script")
"""


def test_compile(cli, op, tmp_path):
    run = ["compile", "specs.py", "--spec", "pipeline", "-p", "size=2", "-p", "label=é"]
    expected = [op("stage", op("scale", by=3, mode="fast"), op("crop", box=[1, 2]), name="é")]
    assert json.loads(cli(*run, files={"specs.py": SPECS}).stdout) == expected
    assert yaml.safe_load(cli(*run, "--format", "yaml").stdout) == expected
    cli("compile", "specs.py", "--spec", "part", "--keys", "a,b,c", "-o", "out.yml")
    assert (tmp_path / "out.yml").read_text().startswith("- a: crop\n  b:\n")


def test_the_examples_agree(cli):
    paths = [EXAMPLES / name for name in ("pipeline.py", "pipeline.sexp", "flat.sexp")]
    vocabulary = ["--vocabulary", EXAMPLES / "operations.py"]
    [output] = {cli("compile", path, "-p", "size=64", *vocabulary).stdout for path in paths}
    assert json.loads(output)[1]["nested_spec"][0]["operation_args"] == {"width": 64}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["specs.py"], "choose one with `--spec`: part, pipeline"),
        (["specs.py", "--spec", "prat"], "did you mean `part`"),
        (["specs.py", "--spec", "pipeline"], "missing a required argument: 'size'"),
        (["specs.py", "--spec", "pipeline", "-p", "size=0"], "specs.py:13:13: error[exception]"),
        (["set.py"], "cannot be written as JSON"),
        (["set.py", "-f", "yaml"], "cannot be written as YAML"),
        (["bad.py"], "bad.py:1:5: error[syntax]"),
        (["latin.sexp"], "latin.sexp:1:8: error[not-utf8]"),
        (["absent.sexp"], "error[cannot-read]"),
    ],
)
def test_a_failure_is_a_message_and_keeps_the_output(cli, tmp_path, arguments, message):
    files = {
        "specs.py": SPECS,
        "set.py": "from spec_edsl import *\n@config_spec\ndef s(): a(k=range(2))",
        "bad.py": "def (",
        "latin.sexp": b'(a :k "\xe9")',
        "out": "earlier",
    }
    assert message in cli("compile", *arguments, "-o", "out", files=files, status=1).stderr
    assert (tmp_path / "out").read_text() == "earlier"


def test_check_reports_every_mistake_and_runs_no_spec(cli):
    wrong = """
        from spec_edsl import config_spec

        @config_spec
        def one(flag):
            if flag:
                a(k=nothing)

        class C:
            @config_spec
            def two(self):
                b(1)
    """
    files = {"wrong.py": wrong, "specs.py": SPECS, "a.sexp": "(a b)"}
    lines = cli("check", *files, files=files, status=1).stderr.splitlines()
    places = [line.partition(": ")[0] for line in lines]
    assert places == ["wrong.py:6:13", "wrong.py:11:9", "noise", "a.sexp:1:4"]
    assert cli("check", "specs.py").stdout == ""


def test_each_file_imports_its_own_neighbours(cli):
    spec = "from spec_edsl import *\nfrom {0}shared import {1}\n@config_spec\ndef s(): a(k={1})"
    files = {f"{d}/shared.py": f"{d} = 1" for d in "xyz"} | {"z/__init__.py": ""}
    specs = {f"{d}/spec.py": spec.format("." * (d == "z"), d) for d in "xyz"}
    assert cli("check", *specs, files=files | specs).stderr == ""


def test_show(cli):
    assert cli("show", "specs.py", "--spec", "pipeline", files={"specs.py": SPECS}).stdout == (
        "pipeline(size, label)\n"
        "└─ stage(name=label)\n"
        "   ├─ scale(by=…, mode='fast')\n"
        "   └─ call part\n"
    )


def test_stubs_accept_what_they_were_drafted_from(cli, op, tmp_path):
    files = {
        "specs.py": SPECS,
        "a.sexp": "(scale :by 1.5 :axes [1 2]) (my-op :a-b 1)",
        "b.json": json.dumps([op("save", to="x"), op("save", to=None)]),
        "c.py": f"def f(): return {op('load', sizes=[1.5, 2])}",
    }
    cli("stubs", *files, "-o", "ops.py", files=files)
    text = (tmp_path / "ops.py").read_text()
    assert "def scale(*, by: Any, mode: str = ..., axes: list[int] = ...) -> None: ..." in text
    assert "def save(*, to: str | None) -> None: ..." in text
    assert "def load(*, sizes: list[float]) -> None: ..." in text
    assert '@operation(name="my-op")\ndef my_op(**more: Any) -> None: ...' in text
    cli("check", "specs.py", "a.sexp", "--vocabulary", "ops.py")


def test_migrate_then_compile(cli, op):
    data = [op("stage", op("scale", by=2), name="a")]
    for name, text in {"old.json": json.dumps(data), "old.py": f"DATA = {data}"}.items():
        cli("migrate", name, "-o", "new.py", files={name: text.encode("utf-8-sig")})
        assert json.loads(cli("compile", "new.py").stdout) == data


def test_specs_inside_functions_and_inner_classes_are_checked(cli):
    text = """
        import spec_edsl as s

        @s.operation
        def scale(*, by: int): ...
        WORDS = [scale]

        def make(helper):
            @s.config_spec(vocabulary=WORDS)
            def made():
                helper(1)
                scael(by=1)

        class A:
            class B:
                @s.config_spec
                def method(self):
                    crop(1)
    """
    report = cli("check", "a.py", files={"a.py": text}, status=1).stderr.splitlines()
    assert sorted([line.split(": ")[0] for line in report]) == ["a.py:11:9", "a.py:17:13"]
    assert "only be checked" in cli("compile", "a.py", "--spec", "make.made", status=1).stderr


def test_output_means_the_same_to_every_reader(cli):
    files = {"a.sexp": '(a :k ["1e3" "0o7" "089" "n" "no" "1x" 1 1.5 1e30])'}
    items = cli("compile", "a.sexp", "-f", "yaml", files=files).stdout.split("    - ")[1:]
    expected = ["'1e3'", "'0o7'", "'089'", "'n'", "'no'", "1x", "1", "1.5", "1.0e+30"]
    assert [item.split()[0] for item in items] == expected
    text = "from spec_edsl import *\n@config_spec\ndef spec(): a(k={1: 2, '1': 3})"
    assert "two keys" in cli("compile", "a.py", files={"a.py": text}, status=1).stderr


def test_a_file_that_the_module_leaves_open_is_written(cli, tmp_path):
    text = """
        from spec_edsl import config_spec
        log = open("log.txt", "w")
        @config_spec
        def spec():
            log.write("ran")
    """
    cli("compile", "a.py", files={"a.py": text})
    assert (tmp_path / "log.txt").read_text() == "ran"
