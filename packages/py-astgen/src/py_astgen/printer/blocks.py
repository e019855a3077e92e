"""Runs of statements: indentation, docstrings, comments and blank lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from py_astgen import nodes as n
from py_astgen.printer.literals import SURROGATE, comment_lines, docstring
from py_astgen.printer.marks import REMARK
from py_astgen.printer.state import Printer, Refusal
from py_astgen.schema import SHAPE_OF, classes

DEFINITIONS = classes("FunctionDef", "AsyncFunctionDef", "ClassDef")
TRIVIA = classes("Comment", "BlankLine")
_IMPORTS = classes("Import", "ImportFrom")
_EXPR, _CONSTANT = classes("Expr"), classes("Constant")

# Statements that ask for no blank lines. Only ours can carry comments.
_PLAIN = {cls for cls, s in SHAPE_OF.items() if s.kind == "stmt"} - DEFINITIONS - TRIVIA - _IMPORTS
_OURS = {cls for cls in SHAPE_OF if issubclass(cls, n.stmt)}
_OUR_PLAIN, _AST_PLAIN = _PLAIN & _OURS, _PLAIN - _OURS

_MAX_INDENTS = 99
MAX_BLOCKS = 20


def block(
    p: Printer, body: Sequence[Any], margin: str, opens_scope: bool = False, is_root: bool = False
) -> None:
    """The body of a compound statement whose header is indented by `margin`, or of the root."""
    if not is_root:
        margin += p.indent
        if len(margin) > _MAX_INDENTS and len(margin) > _MAX_INDENTS * len(p.indent):
            raise Refusal("too-deep", f"Python allows {_MAX_INDENTS} levels of indentation")
    table = p.statements
    has_code = False
    for node in body:
        kind = type(node)
        if p.owed or not (
            kind in _AST_PLAIN
            or (kind in _OUR_PLAIN and node.comment is node.trailing_comment is None)
        ):
            _laid_out(p, node, margin, opens_scope, has_code)
            if kind in TRIVIA:
                continue
        elif opens_scope and not has_code and kind in _EXPR and is_docstring(node):
            _docstring(p, node, margin)
        else:
            table[kind](p, node, margin)
        has_code = True
    if p.owed and p.owed != "definition":
        p.owed = ""
    if not has_code and not is_root:
        p.lines.append(f"{margin}pass")


def _laid_out(p: Printer, node: Any, margin: str, opens_scope: bool, has_code: bool) -> None:
    """A statement with the blank lines and comments around it."""
    kind, lines = type(node), p.lines
    print_statement = p.statements[kind]
    if kind is n.BlankLine or (kind is n.Comment and node.trailing):
        print_statement(p, node, margin)
        return
    is_definition = kind in DEFINITIONS
    wide = 1 if margin else 2
    if p.owed == "definition":
        blank_lines(p, wide)
    elif is_definition and p.owed == "comment":
        if has_code:
            _space_above_comments(p, wide)
    elif is_definition and (has_code or not opens_scope):
        blank_lines(p, wide)
    elif p.owed == "docstring" or (p.owed == "import" and kind not in _IMPORTS):
        blank_lines(p, 1)
    p.owed = ""
    is_ours = kind in _OURS
    if is_ours and node.comment is not None:
        comment(p, n.Comment(node.comment), margin)
    first = len(lines)
    if opens_scope and not has_code and is_docstring(node):
        _docstring(p, node, margin)
    else:
        print_statement(p, node, margin)
    if is_ours and node.trailing_comment is not None:
        remark(p, node.trailing_comment, first + len(getattr(node, "decorator_list", ())))
    if is_definition:
        p.owed = "definition"
    elif kind in _IMPORTS:
        p.owed = "import"
    elif kind is n.Comment:
        p.owed = "comment"


def _space_above_comments(p: Printer, count: int) -> None:
    """The blank lines before a definition go above the comments that introduce it."""
    comments = []
    while p.lines[-1].lstrip().startswith("#"):
        comments.append(p.lines.pop())
    blank_lines(p, count)
    p.lines += reversed(comments)


def nested_block(p: Printer, body: Sequence[Any], margin: str, cost: int = 1) -> None:
    """A body that takes `cost` of the loops and handlers that one scope may nest."""
    scope = p.scope
    scope.blocks += cost
    if scope.blocks > MAX_BLOCKS:
        reason = f"Python allows {MAX_BLOCKS} nested loops, `with` items and `try` parts"
        raise Refusal("too-deep", reason)
    block(p, body, margin)
    scope.blocks -= cost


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
    if p.owed:
        blank_lines(p, 1)
        p.owed = ""
    p.lines.append(margin + header)


def is_docstring(node: Any) -> bool:
    return type(node) in _EXPR and type(node.value) in _CONSTANT and type(node.value.value) is str


def _docstring(p: Printer, node: Any, margin: str) -> None:
    prefix = "u" if node.value.kind == "u" else ""
    value = node.value.value
    if not value.isascii() and (p.min_version or p.reads((3, 13))) and SURROGATE.search(value):
        raise Refusal("bad-constant", "Python 3.13 allows no surrogate in a docstring", node)
    p.lines.append(f"{margin}{prefix}{docstring(value)}")
    if p.owners is not None:
        p.own(len(p.lines) - 1, node)
    if p.scope.kind == "class" or p.scope.kind == "module":
        p.owed = "docstring"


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
