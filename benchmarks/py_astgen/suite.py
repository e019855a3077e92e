"""py-astgen beside `ast.unparse`, on modules of the standard library.

All checks are on: they cannot be turned off. Outputs are compared by parsing them.
"""

from __future__ import annotations

import ast
import dataclasses
import functools
import hashlib
import json
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness.model import Call, Case, Context, Missing, Process
from py_astgen import convert, to_json, to_source

LIBRARY = Path(sysconfig.get_path("stdlib"))
COMMAND = [sys.executable, "-m", "py_astgen"]
SMALL = "some_function(100) if a > b else some_other_function(50)"


def cases(context: Context) -> Iterator[Case]:
    paths = sorted(LIBRARY.glob("*.py"))
    # Evenly spaced through the alphabet, so that no module is chosen for its result.
    chosen = [path for path in paths if path.stat().st_size > 10_000]
    for path in chosen[:: len(chosen) // (3 if context.quick else 8)]:
        yield from _printing(path.stem, [ast.parse(path.read_bytes())], "one module")
    many = [ast.parse(path.read_bytes()) for path in paths[:: len(paths) // 50][:50]]
    yield from _printing("50 modules", many, "many modules in one pass")
    del many

    yield from _ways_in("small tree", ast.parse(SMALL), context)
    lines = 10_000 if context.quick else 100_000
    yield from _ways_in(f"{lines:,} lines", _long_module(paths, lines), context)
    yield _line_mode(context)


# The harness asks after every round, and mostly about the same text.
@functools.lru_cache(maxsize=4)
def _meaning(text: str | bytes) -> str:
    """A digest of the tree in a text. Spaces in docstrings, which ruff trims, don't count."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = "".join(str(node.value.value).split())
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest()


def _checked(output: Any) -> str:
    return _meaning("\n".join(output) if isinstance(output, list) else output)


def _printing(name: str, trees: list[ast.Module], group: str) -> Iterator[Case]:
    def each(label: str, function: Callable[[Any], str]) -> Call:
        return Call(label, lambda: [function(tree) for tree in trees], output=_checked)

    ours = each("py-astgen", lambda tree: to_source(tree, width=None))
    unparse = each("ast.unparse", ast.unparse)
    yield Case(f"unwrapped {name}", ours, [unparse], f"unwrapped, {group}", goal=3)
    peer = _unparse_and_ruff(trees)
    yield Case(f"wrapped {name}", each("py-astgen", to_source), [peer], f"wrapped, {group}", goal=2)


def _unparse_and_ruff(trees: list[ast.Module]) -> Call | Missing:
    name = "ast.unparse + ruff format"
    try:
        from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]
    except ImportError:
        return Missing(name, "ruff is not installed")
    argv = [find_ruff_bin(), "format", "--isolated", "-"]

    def run() -> str:
        # One process for all the trees, which spares the peer most of its start-up.
        text = "\n".join([ast.unparse(tree) for tree in trees])
        return subprocess.check_output(argv, input=text, encoding="utf-8")

    return Call(name, run, output=_checked)


def _long_module(paths: list[Path], lines: int) -> ast.Module:
    body: list[ast.stmt] = []
    while lines > 0:
        for path in paths:
            tree = ast.parse(path.read_bytes())
            body += [x for x in tree.body if isinstance(x, ast.FunctionDef | ast.ClassDef)]
            if (lines := lines - to_source(tree).count("\n")) <= 0:
                break
    return ast.Module(body, [])


@functools.cache
def _user_class(name: str, fields: tuple[str, ...]) -> type:
    return dataclasses.make_dataclass(name, fields)


def _as_dataclasses(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_dataclasses(item) for item in value]
    if not isinstance(value, ast.AST):
        return value
    names = tuple([name for name in value._fields if name != "ctx"])
    cls = _user_class(type(value).__name__, names)
    return cls(*[_as_dataclasses(getattr(value, name)) for name in names])


def _by_reflection(value: Any) -> Any:
    """The few lines that a user would write instead of the bridge. They check nothing."""
    if type(value) is list:
        return [_by_reflection(item) for item in value]
    if not hasattr(value, "__dataclass_fields__"):
        return value
    fields = {name: _by_reflection(item) for name, item in vars(value).items()}
    return getattr(ast, type(value).__name__)(**fields, lineno=1)


def _ways_in(size: str, tree: ast.Module, context: Context) -> Iterator[Case]:
    def call(name: str, function: Callable[[], str]) -> Call:
        return Call(name, function, output=_checked)

    if context.wanted(name := f"own nodes, {size}"):
        nodes = convert(tree)
        ours = call("py-astgen", lambda: to_source(nodes, width=None))
        yield Case(name, ours, [call("ast.unparse", lambda: ast.unparse(tree))], "own nodes")
    if context.wanted(name := f"bridge, {size}"):
        theirs = _as_dataclasses(tree)
        ours = call("py-astgen", lambda: to_source(theirs, width=None))
        peer = call("reflection + ast.unparse", lambda: ast.unparse(_by_reflection(theirs)))
        yield Case(name, ours, [peer], "the bridge")
    if context.wanted(name := f"render, {size}"):
        path = context.scratch / "tree.json"
        path.write_text(to_json(tree), encoding="utf-8")
        command = Process("py-astgen", [*COMMAND, "render", path], output=_checked)
        yield Case(name, command, [_script(path, output=_checked)], "the command")


def _script(path: Path, output: Callable[[bytes], object]) -> Process:
    script = Path(__file__).with_name("unparse_json.py")
    return Process("json + ast.unparse", [sys.executable, script], stdin=path, output=output)


def _line_mode(context: Context) -> Case:
    path = context.scratch / "trees.jsonl"
    path.write_text((to_json(ast.parse(SMALL)) + "\n") * 10_000, encoding="utf-8")

    def sources(output: bytes) -> str:
        return "".join([json.loads(line)["source"] for line in output.splitlines()])

    ours = Process("py-astgen", [*COMMAND, "render", "--lines"], stdin=path, output=sources)
    return Case(
        "render --lines, 10,000 small trees", ours, [_script(path, bytes.decode)], "the command"
    )
