"""Compiled programs on Node against CPython, Transcrypt and Pyodide; size and compile time."""

from __future__ import annotations

import gzip
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness.model import Call, Case, Contender, Context, Missing, Process
from transpile_hooks import build, compile_source, find_node

PROGRAMS = Path(__file__).parent / "programs"
# Nothing in the compiler is tuned to these. One that prompts a change moves up to the others.
HELD_OUT = PROGRAMS / "held_out"
TYPICAL = Path(__file__).parents[2] / "packages/transpile-hooks/examples/library_loans.py"

NUMERIC = ("mandelbrot", "orbits", "matrices", "integers", "tables")
QUICK = ("mandelbrot", "trees", "text")
# Pyodide takes seconds to start, so it runs a sample.
WITH_PYODIDE = ("trees",)
# With this set, Node reads certificates as it starts.
NODE_ENV = {"NODE_EXTRA_CA_CERTS": ""}

PYODIDE_RUNNER = """
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
(await loadPyodide()).runPython(readFileSync(process.argv[2], "utf8"));
"""


def cases(context: Context) -> Iterator[Case]:
    for path in sorted(PROGRAMS.glob("*.py")):
        if context.wanted(path.stem) and (not context.quick or path.stem in QUICK):
            yield _program(context, path)
    for path in () if context.quick else sorted(HELD_OUT.glob("*.py")):
        if context.wanted(path.stem):
            yield Case(path.stem, _ours(context, path), [_cpython(path)], "run time, held out", 0.8)
    yield from _sizes(context)
    yield from _compile_times(context)


def _cpython(path: Path) -> Process:
    """A distribution's Python is built with profile-guided optimisation; others often aren't."""
    system = shutil.which("python3", path=os.defpath)
    return Process("CPython", [system or sys.executable, path])


def _ours(context: Context, path: Path) -> Process:
    output = build(path, context.scratch / "ours")
    return Process("transpile-hooks", [find_node(), output.path], env=NODE_ENV)


def _program(context: Context, path: Path) -> Case:
    peers: list[Contender] = [_cpython(path)]
    if not context.quick:
        peers.append(_transcrypt(context, path))
        peers += [_pyodide(context, path)] if path.stem in WITH_PYODIDE else []
    goal = 5.0 if path.stem in NUMERIC else 0.8
    return Case(path.stem, _ours(context, path), peers, "run time", goal)


def _succeeds(argv: list[str | Path], cwd: Path | None = None) -> bool:
    try:
        return subprocess.run(argv, cwd=cwd, capture_output=True, timeout=300).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _npm_package(context: Context, name: str, version: str) -> Path | None:
    folder = context.tools / "node_modules" / name
    if not folder.is_dir():
        _succeeds(["npm", "install", "--prefix", context.tools, f"{name}@{version}"])
    return folder if folder.is_dir() else None


def _pyodide(context: Context, path: Path) -> Contender:
    if _npm_package(context, "pyodide", "0.27") is None:
        return Missing("Pyodide", "`npm install pyodide` failed")
    runner = context.tools / "run_pyodide.mjs"
    runner.write_text(PYODIDE_RUNNER, encoding="utf-8")
    return Process("Pyodide", [find_node(), runner, path], env=NODE_ENV, may_differ=True)


def _transcrypt(context: Context, path: Path) -> Contender:
    home = context.tools / "transcrypt"
    command = home / "bin/transcrypt"
    if not command.exists():
        _succeeds([sys.executable, "-m", "venv", home])
        if not _succeeds([home / "bin/pip", "install", "transcrypt==3.9.5"]):
            return Missing("Transcrypt", "`pip install transcrypt` failed")
    folder = context.scratch / "transcrypt" / path.stem
    folder.mkdir(parents=True)
    shutil.copy(path, folder)
    (folder / "package.json").write_text('{"type": "module"}', encoding="utf-8")
    built = folder / "__target__" / f"{path.stem}.js"
    if not _succeeds([command, "-b", "-n", "-p", ".none", path.name], folder) or not built.exists():
        return Missing("Transcrypt", "it cannot compile this program")
    # Its lists do not repeat with `*`, which can leave a loop running for ever.
    argv: list[str | Path] = ["timeout", "10", find_node(), built]
    return Process("Transcrypt", argv, env=NODE_ENV, may_differ=True)


def _sizes(context: Context) -> Iterator[Case]:
    hello = context.scratch / "hello.py"
    hello.write_text('print("Hello, world!")\n', encoding="utf-8")
    for name, path in ("hello world", hello), ("200-line program", TYPICAL):
        if not context.wanted(name):
            continue
        facts: dict[str, str | float] = {}
        for label, exports in ("gzipped bytes", True), ("with --no-exports", False):
            code = build(path, context.scratch / "sizes", exports=exports).code
            facts[label] = _gzipped_size(context, code)
        yield Case(name, _ours(context, path), [_cpython(path)], "start-up and size", facts=facts)


def _gzipped_size(context: Context, code: str) -> str | float:
    if _npm_package(context, "esbuild", "0.25") is None:
        return "needs esbuild"
    minify = [str(context.tools / "node_modules/.bin/esbuild"), "--minify", "--format=esm"]
    result = subprocess.run(minify, input=code.encode(), capture_output=True, check=True)
    return len(gzip.compress(result.stdout))


def _compile_times(context: Context) -> Iterator[Case]:
    group = "compile time"
    if context.wanted("build hello world"):
        argv = [sys.executable, "-m", "transpile_hooks", "build", "hello.py"]
        yield Case(
            "build hello world", Process("transpile-hooks", argv, cwd=context.scratch), [], group
        )
    text = TYPICAL.read_text(encoding="utf-8")
    for copies in (10,) if context.quick else (10, 100):
        source = text * copies
        lines = source.count("\n")
        name = f"each line of {lines:,}"
        if context.wanted(name):
            yield Case(name, _compiling(source, lines), [], group)


def _compiling(source: str, lines: int) -> Call:
    return Call("transpile-hooks", lambda: len(compile_source(source).code), operations=lines)
