"""The way to and from libcst, and the only module that imports it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import libcst
from libcst.metadata import MetadataWrapper, PositionProvider

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import Diagnostic, DiagnosticError
from compilerkit_core.source import Source
from py_astgen import nodes as n
from py_astgen.errors import TreeError
from py_astgen.outline import Entry, Outline
from py_astgen.printer.state import Version
from py_astgen.readers.bridge import convert
from py_astgen.readers.python import parse, syntax_tree, with_spans
from py_astgen.source import to_source

_FRAMES = 20_000


def to_cst(
    node: object,
    rename: bool = False,
    width: int | None = 88,
    *,
    min_version: Version | str | None = None,
) -> libcst.Module | libcst.BaseStatement | libcst.BaseExpression:
    """The libcst module, statement or expression for a tree; a list gives a module."""
    tree = convert(node)
    text = to_source(tree, rename, width, min_version=min_version)
    try:
        if isinstance(tree, n.expr | n.Expression):
            return libcst.parse_expression(text)
        return (
            libcst.parse_statement(text) if isinstance(tree, n.stmt) else libcst.parse_module(text)
        )
    except (libcst.ParserSyntaxError, libcst.CSTValidationError) as error:
        raise TreeError("libcst", f"libcst cannot hold this tree: {error}") from None


def from_cst(node: libcst.CSTNode) -> n.Module | n.stmt | n.expr | list[n.stmt]:
    """Our nodes for a module, statement or expression, with its comments.

    A line of several statements gives a list.
    """
    with deep_recursion(_FRAMES):
        text = (
            node.code if isinstance(node, libcst.Module) else libcst.Module([]).code_for_node(node)
        )
    if isinstance(node, libcst.Module):
        return parse(text, "<libcst>", comments=True)
    if isinstance(node, libcst.BaseExpression):
        source = Source("<libcst>", f"({text})")
        expression: n.expr = with_spans(syntax_tree(source, "eval"), source).body
        return expression
    if isinstance(node, libcst.BaseStatement | libcst.BaseSmallStatement):
        body = list(parse(text, "<libcst>", comments=True).body)
        return body[0] if len(body) == 1 else body
    reason = f"expected a module, a statement or an expression, found `{type(node).__name__}`"
    raise TreeError("wrong-type", reason)


def outline(source: Source) -> Outline:
    """Where a file's statements are. libcst reads syntax newer than the running Python's."""
    try:
        with deep_recursion(_FRAMES):
            module = libcst.parse_module(source.text)
            positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError) as error:
        span = source.line_span(getattr(error, "raw_line", 1))
        message = getattr(error, "message", str(error))
        raise DiagnosticError(Diagnostic.error("syntax", message, span)) from None

    def entries(body: Sequence[libcst.CSTNode]) -> list[Entry]:
        found = []
        for line in body:
            parts = line.body if isinstance(line, libcst.SimpleStatementLine) else [line]
            found += [entry(part, shares_line=len(parts) > 1) for part in parts]
        return found

    def entry(node: Any, shares_line: bool) -> Entry:
        decorators = getattr(node, "decorators", ())
        suite = node.body if isinstance(node, libcst.ClassDef) else None
        return Entry(
            kind=_kind(node),
            name=_defined_name(node),
            first=positions[decorators[0] if decorators else node].start.line,
            last=positions[node].end.line,
            shares_line=shares_line,
            decorators=[module.code_for_node(item.decorator) for item in decorators],
            imports=_imports(module, node),
            members=entries(suite.body) if isinstance(suite, libcst.IndentedBlock) else None,
        )

    return Outline(entries(module.body), module.default_indent)


def _kind(node: Any) -> str:
    if isinstance(node, libcst.FunctionDef | libcst.ClassDef):
        return "definition"
    if isinstance(node, libcst.Import | libcst.ImportFrom):
        return "import"
    if isinstance(node, libcst.Expr) and isinstance(node.value, libcst.BaseString):
        return "string"
    if isinstance(node, libcst.If) and isinstance(node.test, libcst.Comparison):
        return "main" if getattr(node.test.left, "value", None) == "__name__" else "other"
    return "other"


def _defined_name(node: Any) -> str | None:
    name = None
    if isinstance(node, libcst.FunctionDef | libcst.ClassDef | libcst.TypeAlias):
        name = node.name
    elif isinstance(node, libcst.Assign) and len(node.targets) == 1:
        name = node.targets[0].target  # type: ignore[assignment]
    elif isinstance(node, libcst.AnnAssign):
        name = node.target  # type: ignore[assignment]
    return name.value if isinstance(name, libcst.Name) else None


def _imports(module: libcst.Module, node: Any) -> dict[tuple[str, str | None], str]:
    if isinstance(node, libcst.Import):
        return {(x.evaluated_name, None): x.evaluated_alias or x.evaluated_name for x in node.names}
    if isinstance(node, libcst.ImportFrom) and node.module and not node.relative:
        origin = module.code_for_node(node.module)
        names = () if isinstance(node.names, libcst.ImportStar) else node.names
        return {(origin, x.evaluated_name): x.evaluated_alias or x.evaluated_name for x in names}
    return {}
