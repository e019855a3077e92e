import json
import os
import subprocess
import sys
import types

import pytest

from spec_edsl import SpecError, compile_sexp

OPERATIONS = """
from typing import Literal

from spec_edsl import operation


@operation
def stage(*, name: str, mode: Literal["fast", "exact"] = "fast") -> None: ...


@operation
def scale(*, by: float, axes: "list[int] | None" = None) -> None: ...


@operation(name="drop-rows")
def drop_rows(**where: object) -> None: ...
""".lstrip()
IMPORTS = {
    "real": "from spec_edsl import config_spec\n\nfrom ops import scale, stage\n",
    "checking": "from typing import TYPE_CHECKING\n\nfrom spec_edsl import config_spec\n\n"
    "if TYPE_CHECKING:\n    from ops import scale, stage\n",
}
RIGHT = """

@config_spec
def pipeline(size: int) -> None:
    with stage(name="resize"):
        scale(by=size * 2)


first: str = pipeline(3)[0]["operation_name"]
"""


@pytest.fixture
def ops():
    module = types.ModuleType("ops")
    exec(OPERATIONS, vars(module))
    return module


@pytest.mark.parametrize("style", ["imported", "attribute", "closure", "undefined"])
def test_declared_operations(define, op, ops, style):
    prefix = "ops." if style == "attribute" else ""
    names = define(
        f"""
        def make({"stage, drop_rows" if style == "closure" else "*_"}):
            @config_spec(vocabulary=ops)
            def spec():
                with {prefix}stage(name="s"):
                    {prefix}drop_rows(a=1)
            return spec
        """,
        ops=ops,
        **({"stage": ops.stage, "drop_rows": ops.drop_rows} if style == "imported" else {}),
    )
    spec = names["make"](ops.stage, ops.drop_rows)
    assert spec() == spec() == [op("stage", op("drop-rows", a=1), name="s")]


def test_rebinding_a_declared_name_is_noticed(define, op, ops):
    names = define("@config_spec\ndef spec(): step(by=1)", step=ops.scale)
    assert names["spec"]() == [op("scale", by=1)]
    names["step"] = ops.drop_rows
    assert names["spec"]() == [op("drop-rows", by=1)]


@pytest.mark.parametrize(
    ("call", "sexp", "message"),
    [
        ("scael(by=1)", "(scael :by 1)", "did you mean `scale`"),
        ("stage(nmae='a')", '(stage :nmae "a")', "did you mean `name`"),
        ("stage(**{'nmae': 'a'})", '(stage :nmae "a")', "did you mean `name`"),
        ("scale()", "(scale)", "`scale` needs `by`"),
        ("scale(by='2')", '(scale :by "2")', "must be `float`"),
        ("scale(by=1, axes=2)", '(scale :by 1 :axes ["x"])', "wrong-type"),
        ("stage(name='a', mode='slow')", '(stage :name "a" :mode [])', "wrong-type"),
    ],
)
def test_the_compiler_checks_both_front_ends(define, ops, call, sexp, message):
    for decorator, names in [("(vocabulary=ops)", {"ops": ops}), ("", vars(ops))]:
        with pytest.raises(SpecError, match=message):
            define(f"@config_spec{decorator}\ndef spec(): {call}", **names)["spec"]()
    with pytest.raises(SpecError, match=message):
        compile_sexp(sexp, vocabulary=ops)


def test_a_declared_operation_is_never_lost_in_a_helper(define, ops):
    names = define("def helper(): scale(by=1)\n@config_spec\ndef spec(): helper()", **vars(ops))
    with pytest.raises(SpecError, match=r"no spec can gather it\n --> user.py:1:15"):
        names["spec"]()


def flagged(tool, folder, files):
    """The files in which a real checker finds fault."""
    arguments = {
        "mypy": ["--strict", "--output=json"],
        "ruff": ["check", "--isolated", "--output-format=json"],
        "pyright": ["--outputjson", "--pythonpath", sys.executable],
    }[tool]
    (folder / "pyrightconfig.json").write_text('{"typeCheckingMode": "strict"}')
    command = [sys.executable, "-m", tool, *arguments, *files]
    # Otherwise pyright's launcher looks for a newer release.
    env = os.environ | {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}
    output = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout
    if tool == "mypy":
        paths = [json.loads(line)["file"] for line in output.splitlines() if line]
    elif tool == "ruff":
        paths = [item["filename"] for item in json.loads(output) if item["code"].startswith("F")]
    else:
        paths = [item["file"] for item in json.loads(output)["generalDiagnostics"]]
    return {(folder / path).name for path in paths}


@pytest.mark.parametrize("tool", ["mypy", "ruff", "pyright"])
def test_editors_pass_right_specs_and_flag_wrong_ones(tool, tmp_path, cli):
    pytest.importorskip(tool)
    edits = {
        "right": ("", ""),
        "name": ("scale(by", "scael(by"),
        "argument": ("by=", "bye="),
        "type": ('"resize"', "1"),
        "positional": ("by=", ""),
        "parameter": ("pipeline(3)", "pipeline('3')"),
    }
    files = {"ops.py": OPERATIONS}
    for style, imports in IMPORTS.items():
        files |= {f"{style}_{kind}.py": imports + RIGHT.replace(*e) for kind, e in edits.items()}
    files["uses.sexp"] = '(list :a [1 2.5] :b nil (my-op :x {:k "v"} :y-z $p) (my-op))'
    cli("stubs", "uses.sexp", "-o", "drafted.py", files=files)
    # ruff knows no types, so it can only see a wrong name.
    wrong = ["name"] if tool == "ruff" else list(edits)[1:]
    checked = ["drafted.py", *[name for name in files if name.endswith(".py")]]
    assert flagged(tool, tmp_path, checked) == {f"{s}_{kind}.py" for s in IMPORTS for kind in wrong}


MANY = ", ".join([f"k{i}={i} if x else -1" if i % 5 else f"k{i}={i}" for i in range(20)])


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (f"wide({MANY}, last=1, lats=1)", "unknown-argument"),
        (f"wide({MANY}, last='a')", "wrong-type"),
        (f"wide({MANY})", "missing-argument"),
        ("wide(lats=1, **x)", "unknown-argument"),
        ("wide(k0=1, **x, k1=2, last='a')", "wrong-type"),
    ],
)
def test_keywords_in_a_dict_are_checked_before_running(define, op, call, code):
    stub = (
        f"@operation\ndef wide(*, {', '.join([f'k{i}: int' for i in range(20)])}, last: int): ..."
    )
    names = define(f"{stub}\n@config_spec\ndef spec(x):\n    if x: {call}")
    with pytest.raises(SpecError, match=code):
        names["spec"]({})
    spec = define(f"{stub}\n@config_spec\ndef spec(x): wide({MANY}, last=1)")["spec"]
    assert spec(1) == [op("wide", **{f"k{i}": i for i in range(20)}, last=1)]
