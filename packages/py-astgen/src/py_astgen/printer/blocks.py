"""Runs of statements: indentation, docstrings, comments and blank lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from py_astgen import nodes as n
from py_astgen.printer.literals import comment_lines, docstring
from py_astgen.printer.marks import REMARK
from py_astgen.printer.state import Printer, Refusal
from py_astgen.schema import SHAPES, by_class, classes

DEFINITIONS = classes("FunctionDef", "AsyncFunctionDef", "ClassDef")
TRIVIA = classes("Comment", "BlankLine")
_EXPR, _CONSTANT = classes("Expr"), classes("Constant")

_MAX_INDENTS = 99
_MAX_BLOCKS = 20

# What decides the blank lines beside a statement.
_PLAIN, _IMPORT, _DEFINITION, _TRIVIA = range(4)
_SPACING = (
    by_class({name: _PLAIN for name, shape in SHAPES.items() if shape.kind == "stmt"})
    | dict.fromkeys(classes("Import", "ImportFrom"), _IMPORT)
    | dict.fromkeys(DEFINITIONS, _DEFINITION)
    | dict.fromkeys(TRIVIA, _TRIVIA)
)


def block(p: Printer, body: Sequence[Any], outer: str, opens_scope: bool = False) -> None:
    """The body of a compound statement whose header is indented by `outer`."""
    margin = outer + p.indent
    if len(margin) > _MAX_INDENTS and len(margin) > _MAX_INDENTS * len(p.indent):
        raise Refusal("too-deep", f"Python allows {_MAX_INDENTS} levels of indentation")
    if not run(p, body, margin, opens_scope):
        p.lines.append(f"{margin}pass")


def nested_block(p: Printer, body: Sequence[Any], outer: str, cost: int = 1) -> None:
    """A body that takes `cost` of the loops and handlers that one scope may nest."""
    scope = p.scope
    scope.blocks += cost
    if scope.blocks > _MAX_BLOCKS:
        reason = f"Python allows {_MAX_BLOCKS} nested loops, `with` items and `try` parts"
        raise Refusal("too-deep", reason)
    block(p, body, outer)
    scope.blocks -= cost


def run(p: Printer, body: Sequence[Any], margin: str, opens_scope: bool) -> bool:
    """Print statements, and tell whether any of them is code."""
    lines, table = p.lines, p.statements
    has_code = False
    gap = 0
    start = len(lines)
    previous = _PLAIN
    for node in body:
        spacing = _SPACING[type(node)]
        if spacing or previous or gap or p.after_definition:
            if spacing == _TRIVIA and (type(node) is n.BlankLine or node.trailing):
                table[type(node)](p, node, margin)
                continue
            if p.after_definition or (spacing == _DEFINITION and previous != _TRIVIA):
                gap = (1 if margin else 2) if len(lines) > start else not opens_scope
            elif previous == _IMPORT != spacing:
                gap = 1
            if gap:
                blank_lines(p, gap)
            gap, previous, p.after_definition = 0, spacing, False
            if spacing == _TRIVIA:
                p.open_comment = len(lines) if p.last_comment != len(lines) else p.open_comment
                table[type(node)](p, node, margin)
                p.last_comment = len(lines)
                continue
            if spacing == _DEFINITION and p.last_comment == len(lines) and p.open_comment > start:
                _space_above_comment(p, 1 if margin else 2)
        is_ours = isinstance(node, n.stmt)
        if is_ours and node.comment is not None:
            comment(p, n.Comment(node.comment), margin)
        first = len(lines)
        if opens_scope and not has_code and is_docstring(node):
            _docstring(p, node, margin)
            gap = p.scope.kind in ("module", "class")
        else:
            table[type(node)](p, node, margin)
        if is_ours and node.trailing_comment is not None:
            remark(p, node.trailing_comment, first + len(getattr(node, "decorator_list", ())))
        if spacing == _DEFINITION:
            p.after_definition = True
        has_code = True
    return has_code


def _space_above_comment(p: Printer, count: int) -> None:
    """The blank lines before a definition go above the comment that introduces it."""
    at = p.open_comment
    missing = count - (p.lines[at - 1] == "") - (at > 1 and p.lines[at - 2 : at] == ["", ""])
    if missing > 0:
        p.lines[at] = "\n" * missing + p.lines[at]


def blank_lines(p: Printer, count: int) -> None:
    """Make the output end in at least `count` blank lines."""
    lines = p.lines
    if lines:
        if lines[-1]:
            lines.append("")
        if count == 2 and lines[-2:-1] != [""]:
            lines.append("")


def clause(p: Printer, header: str, margin: str) -> None:
    """A later header of a compound statement, such as `else:`."""
    if p.after_definition:
        blank_lines(p, 1)
        p.after_definition = False
    p.lines.append(margin + header)


def is_docstring(node: Any) -> bool:
    return type(node) in _EXPR and type(node.value) in _CONSTANT and type(node.value.value) is str


def _docstring(p: Printer, node: Any, margin: str) -> None:
    prefix = "u" if node.value.kind == "u" else ""
    p.lines.append(f"{margin}{prefix}{docstring(node.value.value)}")
    p.own(len(p.lines) - 1, node)


def comment(p: Printer, node: n.Comment, margin: str) -> None:
    if node.trailing and p.lines and p.lines[-1]:
        remark(p, node.text, -1)
    else:
        p.lines += [margin + line for line in comment_lines(node.text)]


def blank_line(p: Printer, node: n.BlankLine, margin: str) -> None:
    p.lines.append("")


def remark(p: Printer, text: str, index: int) -> None:
    """Put a comment at the end of a line."""
    p.lines[index] += f"{REMARK}  {'  '.join(comment_lines(text))}"


def type_comment(p: Printer, node: Any) -> None:
    remark(p, "type: " + node.type_comment, -1)
