"""The syntax around a place that was blamed, and what in it set the expected type."""

from __future__ import annotations

from typing import Any, TypeVar

from caml_llvm.syntax import ast
from caml_llvm.typer.copying import instance
from caml_llvm.typer.definitions import value_decl
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import Rejected
from caml_llvm.typer.types import Type
from compilerkit_core.diagnostics import Label
from compilerkit_core.nodes import Node, children
from compilerkit_core.source import NO_SPAN, Span

N = TypeVar("N", bound=Node)


class Site:
    """`chain` runs from the blamed node out to the root. `env` is as it was at the error."""

    def __init__(
        self, root: Node, span: Span, code: str, env: Env, found: Type | None, expected: Type | None
    ) -> None:
        self.span = span
        self.code = code
        self.env = env
        self.found = found
        self.expected = expected
        self.chain = [root]
        while self.chain[-1].span != span or _wraps(self.chain[-1]):
            inside = [child for child in children(self.chain[-1]) if self.is_in(child)]
            if not inside:
                break
            self.chain.append(min(inside, key=lambda child: child.span.end - child.span.start))
        self.chain.reverse()
        self.node, self.parent = self.chain[0], self.chain[min(1, len(self.chain) - 1)]

    def is_in(self, node: Node) -> bool:
        return node.span.start <= self.span.start and self.span.end <= node.span.end

    def around(self, *kinds: type[Node]) -> list[Any]:
        return [node for node in self.chain if isinstance(node, kinds)]

    def value_type(self, expr: Node) -> Type | None:
        """The type of a variable that is in scope here."""
        try:
            if isinstance(expr, ast.Ident):
                return instance(value_decl(self.env.lookup("value", expr.name)).type)
        except Rejected:
            pass
        return None


def _wraps(node: Node) -> bool:
    """Whether a node may have the same span as the child that is really meant."""
    return isinstance(node, ast.MStructure | ast.Eval | ast.Param)


def operator(node: Node) -> str | None:
    """The name of the operator that `node` applies."""
    if isinstance(node, ast.Apply) and isinstance(node.function, ast.Ident):
        name = node.function.name.name
        if not (name[0].isalpha() or name[0] == "_") or name == "mod":
            return name
    return None


def origin(site: Site) -> list[Label]:
    """Climb from the blamed node through those that merely pass their expected type down."""
    for child, parent in zip(site.chain, site.chain[1:], strict=False):
        found = _origin(site, child, parent)
        if found is not None:
            return [found] if found.span not in (NO_SPAN, site.span) else []
    return []


def _origin(site: Site, child: Node, parent: Node) -> Label | None:
    stop = Label(NO_SPAN)
    match parent:
        case ast.Apply(function) if child is not function:
            type = site.value_type(function)
            name = function.span.text if len(function.span.text) < 40 else "this"
            return Label(
                function.span, f"`{name}` has type `{type}`" if type else "it is passed to this"
            )
        case ast.If(test, then, otherwise):
            keyword = parent.span.source.span(parent.span.start, test.span.start - 1)
            if child is test:
                return Label(keyword, "a condition must be a `bool`")
            if otherwise is None:
                return Label(keyword, "with no `else`, the branch must be `unit`")
            if child is otherwise:
                return Label(_result(then).span, "the other branch has the expected type")
        case ast.Match(_, cases) | ast.Cases(cases) | ast.Try(_, cases) if isinstance(
            child, ast.Case
        ):
            return _case_origin(site, child, parent, cases[0])
        case ast.Constraint(_, type_) | ast.PConstraint(_, type_):
            return Label(type_.span, "expected because of this annotation")
        case ast.Binding(pattern, value, written) if child is value:
            if written is not None:
                return Label((written.type or written).span, "expected because of this annotation")
            is_name = isinstance(pattern, ast.PVar)
            return Label(pattern.span, "expected from how this is used" if is_name else _PATTERN)
        case ast.Function(_, written) if written is not None and written.type is not None:
            return Label(written.type.span, "expected because of this annotation")
        case ast.Record(fields):
            names = [name for name, value in fields if value is child]
            return Label(names[0].span, "expected by this field's declaration") if names else stop
        case ast.SetField(_, name) | ast.Field(_, name):
            return Label(name.span, "expected by this field's declaration")
        case ast.Construct(name, ast.Tuple((head, tail))) if name.name == "::":
            if site.is_in(tail) and not site.is_in(head):
                return Label(head.span, "this earlier element sets the type of the list")
        case ast.Construct(name) | ast.PConstruct(name) if name.name not in ("::", "Some"):
            return Label(name.span, "expected by this constructor's declaration")
        case ast.Array(items) if child is not items[0]:
            return Label(items[0].span, "this earlier element sets the type of the array")
        case ast.While() | ast.For() | ast.Assert() | ast.Apply() | ast.Sequence(first=_) if not (
            isinstance(parent, ast.Sequence) and child is parent.second
        ):
            return stop
    return None


_PATTERN = "expected because of this pattern"


def _case_origin(site: Site, case: ast.Case, parent: Node, first: ast.Case) -> Label | None:
    if site.is_in(case.pattern):
        if isinstance(parent, ast.Match):
            return Label(parent.scrutinee.span, "the expected type is that of this value")
        return Label(NO_SPAN if case is first else first.pattern.span, _PATTERN)
    if case.guard is not None and site.is_in(case.guard):
        return Label(NO_SPAN)
    if isinstance(parent, ast.Try):
        return Label(_result(parent.body).span, "a handler must have the type of this")
    if case is not first:
        return Label(_result(first.body).span, "the first case has the expected type")
    return None


def _result(expr: ast.Expr) -> ast.Expr:
    while isinstance(expr, ast.Let | ast.Sequence):
        expr = expr.body if isinstance(expr, ast.Let) else expr.second
    return expr
