"""A Python file as a libcst tree, with the place and the parent of each node."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from compilerkit_core.depth import deep_recursion
from compilerkit_core.python import parse_python
from compilerkit_core.source import Source, Span
from spec_edsl.errors import SpecError
from spec_edsl.migrate.printer import Comment


class PythonFile:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.module = _parse(source)
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.children: dict[cst.CSTNode, list[cst.CSTNode]] = {}
        with deep_recursion():
            wrapper = MetadataWrapper(self.module, unsafe_skip_copy=True)
            self._ranges = wrapper.resolve(PositionProvider)
            self.module.visit(_Indexer(self))
        comments = [self._comment(node) for node in self.parents if isinstance(node, cst.Comment)]
        self.comments = sorted(comments)
        self.variables = sorted(
            [
                (self.span(node).start, node.value)
                for node in self.parents
                if isinstance(node, cst.Name) and self._is_variable(node)
            ]
        )

    @cached_property
    def changes(self) -> dict[str, list[int]]:
        """For the text of an expression, the places where its value may be changed in place."""
        places = defaultdict(list)
        for node, parent in self.parents.items():
            is_name = isinstance(node, cst.Name | cst.Attribute | cst.Subscript)
            if is_name and self._may_change_its_operand(parent):
                span = self.span(node)
                places[span.text].append(span.start)
        return places

    @cached_property
    def assigned(self) -> dict[str, list[cst.BaseExpression]]:
        """For the text of a target or a parameter, the values that the file gives it."""
        values = defaultdict(list)
        for node in self.parents:
            match node:
                case cst.Assign(targets=targets, value=value):
                    for each in targets:
                        values[self.span(each.target).text].append(value)
                case (
                    cst.AnnAssign(target=target, value=cst.BaseExpression() as value)
                    | cst.Param(name=target, default=cst.BaseExpression() as value)
                ):
                    values[self.span(target).text].append(value)
        return values

    def _may_change_its_operand(self, node: cst.CSTNode) -> bool:
        if isinstance(node, cst.Subscript):
            return isinstance(self.parents[node], cst.AssignTarget | cst.AugAssign | cst.Del)
        return isinstance(node, cst.Attribute | cst.AugAssign | cst.Arg)

    def _comment(self, node: cst.Comment) -> Comment:
        trailing = isinstance(self.parents[node], cst.TrailingWhitespace)
        return Comment(self.span(node).start, node.value, trailing)

    def _is_variable(self, name: cst.Name) -> bool:
        parent = self.parents[name]
        is_label = name in (getattr(parent, "attr", None), getattr(parent, "keyword", None))
        return not is_label and name.value not in ("True", "False", "None")

    def span(self, node: cst.CSTNode) -> Span:
        """The text of a node, with the parentheses around it."""
        first = last = node
        if isinstance(node, cst.BaseExpression) and node.lpar:
            first, last = node.lpar[0], node.rpar[-1]
        start, end = self._ranges[first].start, self._ranges[last].end
        offset = self.source.offset
        return self.source.span(
            offset(start.line, start.column + 1), offset(end.line, end.column + 1)
        )

    def comments_in(self, span: Span) -> list[Comment]:
        first, last = [bisect_left(self.comments, (at,)) for at in (span.start, span.end)]
        return self.comments[first:last]

    def variables_in(self, node: cst.CSTNode) -> list[str]:
        """Each use or binding of a variable inside a node."""
        span = self.span(node)
        first, last = [bisect_left(self.variables, (at,)) for at in (span.start, span.end)]
        return [name for _, name in self.variables[first:last]]

    def walk(self, root: cst.CSTNode) -> Iterator[cst.CSTNode]:
        pending = [root]
        while pending:
            yield (node := pending.pop())
            pending += reversed(self.children[node])

    def ancestors(self, node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
        """Each ancestor, innermost first, with its child on the way there."""
        while parent := self.parents.get(node):
            yield parent, node
            node = parent


class _Indexer(cst.CSTVisitor):
    """Asking a node for its `children` builds a new visitor and copies the node each time."""

    def __init__(self, file: PythonFile) -> None:
        self.file = file
        self.path: list[cst.CSTNode] = []

    def on_visit(self, node: cst.CSTNode) -> bool:
        self.file.children[node] = []
        if self.path:
            self.file.parents[node] = self.path[-1]
            self.file.children[self.path[-1]].append(node)
        self.path.append(node)
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        self.path.pop()


def _parse(source: Source) -> cst.Module:
    # CPython places errors exactly, and refuses nesting that would overflow libcst's stack.
    parse_python(source)
    try:
        return cst.parse_module(source.text)
    except cst.ParserSyntaxError as error:
        at, message = source.offset(error.editor_line, error.editor_column), error.message
    except (ValueError, RecursionError, MemoryError) as error:
        at, message = 0, str(error)
    raise SpecError.at(source.span(at, at + 1), "syntax", message)
