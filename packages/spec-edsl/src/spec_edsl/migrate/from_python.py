"""Replaces the operation literals of a Python file by calls of specs, and keeps all other text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import Diagnostic
from compilerkit_core.garbage import collector_paused
from compilerkit_core.nodes import walk
from compilerkit_core.source import Source, Span
from spec_edsl.errors import SpecError
from spec_edsl.keys import Keys
from spec_edsl.migrate.literals import Reader, bound_by
from spec_edsl.migrate.printer import Comment, Printer
from spec_edsl.migrate.syntax import PythonFile
from spec_edsl.spelling import fresh_name
from spec_edsl.tree import Operation, Statement

_BOUND_TO_THEIR_FUNCTION = (cst.Yield, cst.Await, cst.NamedExpr, cst.Asynchronous)
_READ_THEIR_FRAME = {"super", "locals", "vars", "dir", "eval", "exec"}


class _Literal(NamedTuple):
    node: cst.BaseExpression
    body: tuple[Statement, ...]
    comments: list[Comment]
    """Those that the body doesn't already hold."""


class _Place(NamedTuple):
    """A spec goes above `statement`, and takes the variables that are not visible there."""

    statement: cst.CSTNode
    parameters: tuple[str, ...]


@collector_paused()
def literal_statements(source: Source, keys: Keys) -> list[Statement]:
    """The operations in a file's literals, side by side."""
    file = PythonFile(source)
    with deep_recursion():
        return [o for literal in _find(Reader(file, keys), []) for o in _operations(literal)]


def _operations(literal: _Literal) -> list[Operation]:
    found = [node for root in literal.body for node in walk(root) if isinstance(node, Operation)]
    return [Operation(o.name, o.arguments, (), o.unpacked) for o in found]


@collector_paused()
def migrate_python(source: Source, keys: Keys) -> tuple[str, list[Diagnostic]]:
    """The new text, and a warning for each literal that had to stay."""
    file = PythonFile(source)
    with deep_recursion():
        warnings: list[Diagnostic] = []
        literals = list(_find(Reader(file, keys), warnings))
        if not literals and not warnings:
            message = f"the file has no dict literal with the key `{keys.name}`"
            raise SpecError.at(
                source.span(0, 0), "nothing-to-migrate", message, "`--keys` sets the keys"
            )
        names = {operation.name for literal in literals for operation in _operations(literal)}
        taken = {name for _, name in file.variables}
        if any([isinstance(node, cst.ImportStar) for node in file.parents]):
            taken |= names
        printer = Printer(keys, taken, names, file.module.default_indent)
        edits: list[tuple[Span, str]] = []
        for literal in literals:
            if place := _place(literal.node, file):
                edits += _replace(literal, place, file, printer)
            else:
                warnings.append(
                    _left(file.span(literal.node), "it depends on the scope that it is in")
                )
    if edits:
        edits.insert(0, _import(file, printer.preamble()))
    pieces, done = [], 0
    for span, text in sorted(edits, key=lambda edit: (edit[0].start, edit[0].end)):
        pieces += [source.text[done : span.start], text]
        done = span.end
    return "".join([*pieces, source.text[done:]]), warnings


def _left(span: Span, reason: str) -> Diagnostic:
    return Diagnostic.warning("not-migrated", f"this literal stays as it is: {reason}", span)


def _find(reader: Reader, warnings: list[Diagnostic]) -> Iterator[_Literal]:
    file = reader.file
    pending: list[cst.CSTNode] = [file.module]
    while pending:
        node = pending.pop()
        if isinstance(node, cst.BaseExpression) and reader.is_literal(node):
            reader.kept = []
            body = reader.read(node)
            held = {comment for span in reader.kept for comment in file.comments_in(span)}
            yield _Literal(
                node, body, [c for c in file.comments_in(file.span(node)) if c not in held]
            )
            continue
        if isinstance(node, cst.Dict) and reader.mentions_name_key(node):
            warnings.append(_left(file.span(node), reader.why_it_stays(node)))
        if not isinstance(node, cst.FormattedString) and not _is_spec(node, file):
            pending += reversed(file.children[node])


def _is_spec(node: cst.CSTNode, file: PythonFile) -> bool:
    decorators = node.decorators if isinstance(node, cst.FunctionDef) else ()
    return any(["config_spec" in file.span(decorator).text for decorator in decorators])


def _place(literal: cst.BaseExpression, file: PythonFile) -> _Place | None:
    """Where a function would see the same variables as the literal, if anywhere."""
    used = file.variables_in(literal)
    if _READ_THEIR_FRAME.intersection(used):
        return None
    if any([isinstance(node, _BOUND_TO_THEIR_FUNCTION) for node in file.walk(literal)]):
        return None
    hidden: list[str] = []
    for parent, child in file.ancestors(literal):
        if isinstance(parent, cst.BaseComp):
            if child is parent.for_in and set(bound_by(parent.for_in, file)).intersection(used):
                return None
            hidden += bound_by(parent.for_in, file)
        elif isinstance(parent, cst.Lambda | cst.FunctionDef) and child is parent.body:
            hidden += [parameter.name.value for parameter in _parameters(parent.params, file)]
            if isinstance(child, cst.SimpleStatementSuite) and len(child.body) > 1 and used:
                return None
        elif isinstance(parent, cst.ClassDef) and child is parent.body and used:
            return None
        elif isinstance(parent, cst.IndentedBlock | cst.Module):
            if used and _is_in_class_body(child, file):
                return None
            return _Place(child, tuple([name for name in dict.fromkeys(used) if name in hidden]))
    return None


def _parameters(parameters: cst.Parameters, file: PythonFile) -> list[cst.Param]:
    return [node for node in file.children[parameters] if isinstance(node, cst.Param)]


def _is_in_class_body(statement: cst.CSTNode, file: PythonFile) -> bool:
    """A function cannot see the variables of the class body that defines it."""
    scopes = [
        p for p, _ in file.ancestors(statement) if isinstance(p, cst.ClassDef | cst.FunctionDef)
    ]
    return bool(scopes) and isinstance(scopes[0], cst.ClassDef)


def _replace(
    literal: _Literal, place: _Place, file: PythonFile, printer: Printer
) -> list[tuple[Span, str]]:
    name = fresh_name(f"{_subject(literal.node, file)}_spec", printer.taken)
    statement = place.statement
    # A class body would gain a method, so its constant literals go above the class.
    while _is_in_class_body(statement, file):
        statement = next(p for p, _ in file.ancestors(statement) if isinstance(p, cst.ClassDef))
    first = file.span(next(iter(getattr(statement, "decorators", ())), statement))
    source = file.source
    at = source.offset(first.line)
    margin = source.text[at : first.start]
    gap = "\n" if margin else "\n\n"
    spec = printer.spec(name, literal.body, place.parameters, margin, literal.comments)
    above = source.line_text(first.line - 1).strip()
    if above and not above.startswith("#") and not above.endswith(":"):
        spec = gap + spec
    call = f"{name}({', '.join(place.parameters)})" + "[0]" * isinstance(literal.node, cst.Dict)
    span = file.span(literal.node)
    # As in `return[...]`, a bracket needs no space before it, but a name does.
    space = " " * source.text[span.start - 1 : span.start].isalnum()
    return [(source.span(at, at), spec + gap), (span, space + call)]


def _subject(literal: cst.CSTNode, file: PythonFile) -> str:
    """What the literal is assigned to or returned from, to name its spec after."""
    for parent, _ in file.ancestors(literal):
        match parent:
            case (
                cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name)), *_])
                | cst.AnnAssign(target=cst.Name(value=name))
                | cst.FunctionDef(name=cst.Name(value=name))
            ):
                return name.lower().strip("_").removesuffix("_spec") or "config"
    return "config"


def _import(file: PythonFile, preamble: str) -> tuple[Span, str]:
    """Insert after the docstring and the imports that open the file."""
    source, at = file.source, 0
    for index, statement in enumerate(file.module.body):
        parts = statement.body if isinstance(statement, cst.SimpleStatementLine) else [statement]
        is_docstring = index == 0 and file.module.get_docstring() is not None
        if not is_docstring and not all(
            [isinstance(p, cst.Import | cst.ImportFrom) for p in parts]
        ):
            break
        at = source.offset(source.position(file.span(statement).end)[0] + 1)
    if at:
        is_tight = "\ndef " in preamble and source.text[at : at + 1] != "\n"
        return source.span(at, at), "\n" + preamble + "\n\n" * is_tight
    # Keep a shebang, an encoding line or a licence first.
    while source.text.startswith("#", at):
        at = source.text.index("\n", at) + 1
    return source.span(at, at), preamble + "\n\n"
