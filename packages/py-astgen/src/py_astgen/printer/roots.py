"""Printing a whole tree: its root, its gathered imports and the checks that need all of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from py_astgen import nodes as n
from py_astgen.printer import dispatch
from py_astgen.printer.blocks import TRIVIA, block, is_docstring, remark
from py_astgen.printer.declarations import check_declarations
from py_astgen.printer.marks import END_MAYBE, MAYBE, REMARK, listed, nests_deeper
from py_astgen.printer.state import EXPRESSIONS, STATEMENTS, Printer, Refusal, expression
from py_astgen.schema import classes, sized

dispatch.install()

MAX_BRACKETS = 200

_MODULES, _IMPORT_FROM = classes("Module", "Interactive"), classes("ImportFrom")
_EXPRESSION, _SIGNATURE = classes("Expression"), classes("FunctionType")
_CODING = re.compile(r"coding(?=[:=])(?!.[ \t]*(?i:utf-?8)(?![-\w.]))")


def _recording(function: Callable[[Printer, Any, str], None]) -> Callable[..., None]:
    def record(p: Printer, node: Any, margin: str) -> None:
        first = len(p.lines)
        function(p, node, margin)
        p.own(first, node)

    return record


_RECORDING = {cls: _recording(function) for cls, function in STATEMENTS.items()}


def record_owners(p: Printer) -> None:
    p.owners, p.statements = [], _RECORDING


def is_expression(root: object) -> bool:
    return type(root) in EXPRESSIONS or type(root) in _EXPRESSION or type(root) in _SIGNATURE


def print_root(p: Printer, is_fragment: bool, margin: str = "") -> None:
    node: Any = p.root
    if not is_fragment:
        p.scope.kind = "module"
    if type(node) in _MODULES:
        _module(p, node, margin)
    else:
        _expression(p, node)
    if p.declaring:
        check_declarations(list(p.declaring), p.lazy_annotations)


def _expression(p: Printer, node: Any) -> None:
    if type(node) in _SIGNATURE:
        inputs = ", ".join([expression(p, item) for item in node.argtypes])
        p.lines.append(f"({inputs}) -> {expression(p, node.returns)}")
    else:
        value = node.body if type(node) in _EXPRESSION else node
        p.lines.append(f"{MAYBE}{expression(p, value)}{END_MAYBE}")
    p.own(0, node)
    if p.imports:
        raise Refusal("misplaced", "an expression has no place for its imports", p.imports[0])


def _module(p: Printer, node: n.Module, margin: str) -> None:
    body = sized(node.body)
    first = True
    for statement in body:
        if type(statement) in _IMPORT_FROM and statement.module == "__future__":  # type: ignore[attr-defined]
            p.futures += [] if statement.level else [statement]  # type: ignore[attr-defined]
        elif type(statement) in TRIVIA:
            continue
        elif not (first and is_docstring(statement)):
            break
        first = False
    block(p, body, margin, opens_scope=True, is_root=True)
    for ignore in getattr(node, "type_ignores", None) or ():
        _type_ignore(p, ignore)
    for index, line in enumerate(p.lines[:2]):
        if "coding" in line and line.lstrip(REMARK + " \t").startswith("#"):
            # Python would decode the file as such a comment says; a space makes it plain text.
            p.lines[index] = _CODING.sub("coding ", line)


def _type_ignore(p: Printer, node: n.TypeIgnore) -> None:
    """It names a line of the text that was parsed, so it goes to the statement from there."""
    for first, _, owner in p.owners or ():
        span = getattr(owner, "span", None)
        if span and span.source.text:
            lines = span.line, span.source.position(span.end)[0]
        else:
            lines = getattr(owner, "lineno", first + 1), getattr(owner, "end_lineno", first + 1)
        if lines[0] <= node.lineno <= (lines[1] or lines[0]):
            remark(p, "type: ignore" + node.tag, first)
            return
    p.lines.append("")
    remark(p, "type: ignore" + node.tag, -1)


def overnested_line(p: Printer) -> int | None:
    """The first line that has more nested brackets than Python's tokenizer allows."""
    long = [line for line in p.lines if len(line) > 2 * MAX_BRACKETS]
    found = [line for line in long if nests_deeper(line, MAX_BRACKETS)]
    return p.lines.index(found[0]) if found else None


def import_lines(p: Printer) -> list[str]:
    """The imports that the tree's `imported` names need, sorted."""
    modules: list[str] = []
    members: dict[str, list[str]] = {}
    for name in sorted(p.imports):
        wanted, local = name.member or name.module, p.names[name]
        text = wanted if local == wanted else f"{wanted} as {local}"
        if name.member:
            members.setdefault(name.module, []).append(text)
        else:
            modules.append(f"import {text}")
    return modules + [
        f"from {module} import {MAYBE}{listed(texts)}{END_MAYBE}"
        for module, texts in members.items()
    ]


def insert_imports(p: Printer) -> None:
    """Put the imports after the docstring, the future imports and any comments that lead."""
    assert p.owners is not None
    at, body = 0, p.root.body  # type: ignore[attr-defined]
    places = {id(owner): (first, end) for first, end, owner in reversed(p.owners)}
    code = [statement for statement in body if type(statement) not in TRIVIA]
    for statement in body:
        is_future = type(statement) in _IMPORT_FROM and statement.module == "__future__"
        if is_future or (statement is code[0] and is_docstring(statement)):
            at = places[id(statement)][1]
        elif type(statement) not in TRIVIA:
            break
        elif not at or p.lines[at - 1].startswith("#"):
            at = places[id(statement)][1]
    rest = at
    while not p.lines[rest]:
        rest += 1
    following = next((line for line in p.lines[rest:] if not line.lstrip().startswith("#")), "")
    gap = 2 if following.startswith(("def ", "async def ", "class ", "@")) else 1
    gap *= not following.startswith(("import ", "from "))
    added = [""] * bool(at) + import_lines(p) + [""] * gap
    p.lines[at:rest] = added
    shift = len(added) - (rest - at)
    p.owners = [
        (a + shift, b + shift, x) if a >= rest else (a, min(b, at), x) for a, b, x in p.owners
    ]
