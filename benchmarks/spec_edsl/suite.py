"""Calls of specs, the cost of compiling and importing them, and the command."""

from __future__ import annotations

import itertools
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

import yaml

from benchmarks.harness.model import Call, Case, Context, Process
from benchmarks.spec_edsl import workloads
from benchmarks.spec_edsl.workloads import as_builder, as_literal, as_sexp, as_spec, configuration
from spec_edsl import compile_sexp

_OURS = "spec-edsl"
_N = 50


def cases(context: Context) -> Iterator[Case]:
    yield from _calls()
    yield from _compiling([100, 1000] if context.quick else [100, 1000, 10_000])
    yield from _importing(context.scratch)
    for count in [200] if context.quick else [200, 2000]:
        yield from _commands(context.scratch, count)


def _build(code: str | CodeType) -> Callable[[], Any]:
    names: dict[str, Any] = {}
    exec(code, names)
    return partial(names["build"], _N)


def _in_python(spec: str, literal: str, builder: str) -> tuple[Call, list[Call]]:
    peers = [Call("dict literal", _build(literal)), Call("builder", _build(builder))]
    return Call(_OURS, _build(spec)), peers


def _calls() -> Iterator[Case]:
    group = "calls with 200 operations"
    for label, computed in ("constant", 0.0), ("a third computed", 1 / 3), ("all computed", 1.0):
        items = configuration(200, computed)
        ours, peers = _in_python(as_spec(items), as_literal(items), as_builder(items))
        data = peers[0].function()
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        peers.append(Call("json.loads", partial(json.loads, json.dumps(data))))
        peers.append(Call("yaml.load", partial(yaml.load, yaml.safe_dump(data), loader)))
        yield Case(f"call, arguments {label}", ours, peers, group, goal=1)
        if not computed:
            sexp = Call(_OURS, compile_sexp(as_sexp(items)))
            yield Case("call, from S-expressions", sexp, peers, group, goal=1)
    group = "other calls"
    yield Case("call with loops", *_in_python(*workloads.LOOPS), group)
    yield Case("call with splices", *_in_python(*workloads.SPLICES), group)
    for count in 2, 2000:
        items = configuration(count, 1 / 3)
        texts = as_spec(items), as_literal(items), as_builder(items)
        yield Case(f"call with {count} operations", *_in_python(*texts), group)


def _compiling(counts: list[int]) -> Iterator[Case]:
    group = "compiling, for each operation"
    serial = itertools.count()

    def first_call(module: CodeType) -> int:
        # Compiled code is reused by file name, so each call needs a new one.
        name = f"spec{next(serial)}.py"
        constants = [
            c.replace(co_filename=name) if isinstance(c, CodeType) else c for c in module.co_consts
        ]
        return len(_build(module.replace(co_consts=tuple(constants)))())

    for count in counts:
        module = compile(as_spec(configuration(count, 1 / 3)), "spec.py", "exec")
        yield Case(
            f"compile Python, {count}", Call(_OURS, partial(first_call, module), count), (), group
        )
    for count in counts:
        sexp = partial(compile_sexp, as_sexp(configuration(count, 0)))
        yield Case(f"compile S-expressions, {count}", Call(_OURS, sexp, count, callable), (), group)


def _importing(folder: Path) -> Iterator[Case]:
    items = configuration(200, 1 / 3)
    contenders = []
    for name, module, text in (
        (_OURS, "specs", as_spec(items)),
        ("dict literal", "dicts", as_literal(items)),
    ):
        (folder / f"{module}.py").write_text(text * 20)
        subprocess.run([sys.executable, "-m", "py_compile", f"{module}.py"], cwd=folder, check=True)
        contenders.append(Process(name, [sys.executable, "-c", f"import {module}"], cwd=folder))
    yield Case("import 20 specs in a new process", contenders[0], contenders[1:], "importing")
    ours, plain = [compile(t, "m.py", "exec") for t in (as_spec(items), as_literal(items))]
    peer = Call("dict literal", partial(_build, plain), output=callable)
    yield Case(
        "define one spec", Call(_OURS, partial(_build, ours), output=callable), [peer], "importing"
    )


def _commands(folder: Path, count: int) -> Iterator[Case]:
    items = configuration(count, 0)
    literal = as_literal(items)
    files = {
        "spec.py": as_spec(items),
        "spec.sexp": as_sexp(items),
        "dicts.py": literal,
        "data.json": json.dumps(_build(literal)()),
        "script.py": f"import json\n{literal}print(json.dumps(build(0), indent=2))",
    }
    folder = folder / str(count)
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    script = Process("script of dicts", [sys.executable, "script.py"], cwd=folder)
    for line in [
        *("compile spec.py -p n=0", "compile spec.sexp", "check spec.py"),
        *("stubs data.json", "migrate data.json", "migrate dicts.py"),
    ]:
        ours = Process(_OURS, [sys.executable, "-m", "spec_edsl", *line.split()], cwd=folder)
        peers = [script] if line.startswith("compile") else []
        yield Case(f"{' '.join(line.split()[:2])}, {count}", ours, peers, "commands")
