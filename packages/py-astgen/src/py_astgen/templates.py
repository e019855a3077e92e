"""Python source with holes. It is parsed first and filled afterwards, so values stay values."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any

from compilerkit_core.depth import deep_recursion
from compilerkit_core.diagnostics import DiagnosticError, did_you_mean
from compilerkit_core.nodes import replace
from compilerkit_core.source import Source
from py_astgen import nodes as n
from py_astgen.build import literal
from py_astgen.errors import TreeError, brief
from py_astgen.names import Fresh
from py_astgen.readers.bridge import BRIDGE
from py_astgen.readers.python import parse, source_of
from py_astgen.readers.shapes import CASES
from py_astgen.schema import SHAPE_OF, Field

_Values = Mapping[str, Any]
_Fill = Callable[[_Values], Any]

# `$` becomes this word, so that Python's own parser reads a hole as an identifier.
_MARKER = "_hole_in_template_"
_HOLE_SIGN = re.compile(r"(?<!\w)\$(?=[^\W\d])")
_INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]+[^\s#]")


class Template:
    """Source in which `$name` is a hole.

    What a hole takes depends on its place: an expression or a value; a statement
    or a list of them; a pattern; an identifier. `*$name` and `**$name` splice in a list or dict.
    """

    def __init__(self, source: str) -> None:
        text = source_of(source, "<template>").text.strip("\n").rstrip()
        self._marker = _MARKER
        while self._marker in text:
            self._marker += "x"
        self._holes: set[str] = set()
        body = self._parse(text)
        with deep_recursion():
            self._statements = self._list(body, "stmt")
            match [item for item in body if not isinstance(item, n.Comment)]:
                case [n.Expr(value)]:
                    self._expression: _Fill | None = self._node(value)
                case _:
                    self._expression = None

    def _parse(self, text: str) -> list[n.stmt]:
        # Under a header, an indented template parses without touching its strings.
        header = "if 1:\n" if _INDENTED.match(text) else ""
        code = header + _HOLE_SIGN.sub(self._marker, text)
        try:
            body: Any = parse(code, comments="#" in code).body
        except DiagnosticError as error:
            label = error.diagnostic.primary
            at = len(self._unmarked(code[len(header) : label.span.start if label else 0]))
            span = Source("<template>", text).span(at, at + 1)
            reason = self._unmarked(error.diagnostic.message)
            raise TreeError("bad-template", reason, (), span) from None
        return [*body[0].body, *body[1:]] if header else list(body)

    def _unmarked(self, value: Any) -> Any:
        """In a string or a comment, `$` is only text."""
        if isinstance(value, bytes):
            return value.replace(self._marker.encode(), b"$")
        return value.replace(self._marker, "$") if isinstance(value, str) else value

    def expression(self, /, **values: object) -> n.expr:
        if self._expression is None:
            raise TreeError("bad-template", "the template is not one expression")
        result: n.expr = self._fill(self._expression, values)
        return result

    def statements(self, /, **values: object) -> list[n.stmt]:
        result: list[n.stmt] = self._fill(self._statements, values)
        return result

    def statement(self, /, **values: object) -> n.stmt:
        results = self.statements(**values)
        while len(results) > 1 and isinstance(last := results[-1], n.Comment):
            results[-2:] = [_commented(results[-2], None, last.text)]
        if len(results) != 1:
            raise TreeError("bad-template", f"expected one statement, found {len(results)}")
        return results[0]

    def module(self, /, **values: object) -> n.Module:
        return n.Module(self.statements(**values))

    def _fill(self, fill: _Fill, values: _Values) -> Any:
        if spare := values.keys() - self._holes:
            hint = did_you_mean(min(spare), self._holes)
            raise TreeError("bad-template", f"there is no hole `${min(spare)}`", help=hint)
        if missing := self._holes - values.keys():
            raise TreeError("bad-template", f"the hole `${min(missing)}` has no value")
        return fill(values)

    def _hole(self, name: object) -> str | None:
        """The hole that an identifier, or a `Name` holding it, stands for."""
        name = name.id if isinstance(name, n.Name) else name
        if not isinstance(name, str) or not name.startswith(self._marker):
            return None
        hole = name.removeprefix(self._marker)
        self._holes.add(hole)
        return hole

    def _node(self, node: Any) -> _Fill:
        if hole := self._hole(node):
            return _taking(hole, _expression)
        if isinstance(node, n.MatchAs) and not node.pattern and (hole := self._hole(node.name)):
            return _taking(hole, _pattern)
        if isinstance(node, n.arguments) and node.vararg and (hole := self._hole(node.vararg.arg)):
            return _with_parameters(self._fields(node), hole)
        return self._fields(node)

    def _fields(self, node: Any) -> _Fill:
        shape = SHAPE_OF[type(node)]
        fills = [self._field(getattr(node, field.name), field) for field in shape.fields]
        if isinstance(node, n.Interpolation):
            fills[1] = lambda values: None
        return lambda values: shape.build(*[fill(values) for fill in fills])

    def _field(self, value: Any, field: Field) -> _Fill:
        if field.many:
            return self._list(value, field.kind)
        return self._item(value, field.kind)

    def _item(self, value: Any, kind: str) -> _Fill:
        if type(value) in SHAPE_OF:
            return self._node(value)
        if kind == "Identifier" and value is not None and self._marker in value:
            parts = [self._part(part) for part in value.split(".")]
            if len(parts) == 1:
                return parts[0]
            return lambda values: ".".join([part(values) for part in parts])
        value = self._unmarked(value)
        return lambda values: value

    def _part(self, name: str) -> _Fill:
        hole = self._hole(name)
        return _taking(hole, _identifier) if hole else lambda values: name

    def _list(self, items: Any, kind: str) -> _Fill:
        fills = [self._keeping_comments(item, self._run(item, kind)) for item in items]
        return lambda values: [node for fill in fills for node in fill(values)]

    def _keeping_comments(self, item: object, run: _Fill) -> _Fill:
        """A statement's comments go to the first of those that take its place."""
        if not isinstance(item, n.stmt) or item.comment is item.trailing_comment is None:
            return run
        above, beside = self._unmarked(item.comment), self._unmarked(item.trailing_comment)

        def fill(values: _Values) -> list[n.stmt]:
            statements: list[n.stmt] = run(values)
            return [_commented(first, above, beside) for first in statements[:1]] + statements[1:]

        return fill

    def _run(self, item: Any, kind: str) -> _Fill:
        """The items that take the place of one item of a list."""
        if isinstance(item, n.Expr) and (hole := self._hole(item.value)):
            return _taking(hole, _statements)
        if isinstance(item, n.Starred) and (hole := self._hole(item.value)):
            return _taking(hole, _expressions)
        if isinstance(item, n.keyword) and item.arg is None and (hole := self._hole(item.value)):
            return _taking(hole, _keywords)
        fill = self._item(item, kind)
        return lambda values: [fill(values)]


def _commented(statement: n.stmt, above: str | None, beside: str | None) -> n.stmt:
    def joined(*texts: str | None) -> str | None:
        return "\n".join([text for text in texts if text is not None]) or None

    return replace(
        statement,
        comment=joined(above, statement.comment),
        trailing_comment=joined(statement.trailing_comment, beside),
    )


def _taking(hole: str, accept: Callable[[Any], Any]) -> _Fill:
    def fill(values: _Values) -> Any:
        try:
            return accept(values[hole])
        except TreeError as error:
            steps, root = error.steps, f"${hole}"
            raise TreeError(error.code, error.reason, steps, error.span, error.help, root) from None

    return fill


def _with_parameters(fill: _Fill, hole: str) -> _Fill:
    """`def f(a, *$more)` with a list adds parameters; with a name it stays a `*` parameter."""

    def parameters(items: Any) -> list[n.arg]:
        return [x if isinstance(x, n.arg) else n.arg(_identifier(x)) for x in items]

    def spliced(values: _Values) -> n.arguments:
        if not isinstance(values[hole], list | tuple):
            return fill(values)  # type: ignore[no-any-return]
        old = fill({**values, hole: "_"})
        if old.defaults and values[hole]:
            reason = "spliced parameters cannot follow defaults"
            raise TreeError("bad-template", reason, root=f"${hole}")
        args = [*old.args, *_taking(hole, parameters)(values)]
        return n.arguments(
            old.posonlyargs, args, None, old.kwonlyargs, old.kw_defaults, old.kwarg, old.defaults
        )

    return spliced


def _expression(value: object) -> n.expr:
    return n.Name(value) if isinstance(value, Fresh) else literal(value)


def _pattern(value: object) -> n.pattern:
    """A name captures; any other value or expression is what the subject must equal."""
    if type(value).__name__ in CASES["pattern"]:
        converted: n.pattern = BRIDGE.convert(value, "pattern")
        return converted
    match _expression(value):
        case n.Name(name):
            return n.MatchAs(None, name)
        case n.Constant(None | bool() as constant):
            return n.MatchSingleton(constant)
        case other:
            return n.MatchValue(other)


def _identifier(value: object) -> str:
    name = value.id if isinstance(value, n.Name | ast.Name) else value
    if not isinstance(name, str):
        raise TreeError("wrong-type", f"expected a string or a `Name`, found {brief(value)}")
    return name


def _statements(value: Any) -> list[n.stmt]:
    statements: list[n.stmt] = []
    for item in value if type(value) in (list, tuple) else [value]:
        if isinstance(item, n.stmt):
            statements.append(item)
        elif type(item).__name__ in CASES["stmt"]:
            statements.append(BRIDGE.convert(item, "stmt"))
        else:
            statements.append(n.Expr(_expression(item)))
    return statements


def _expressions(value: Any) -> list[n.expr]:
    if type(value) in (list, tuple):
        return [_expression(item) for item in value]
    return [n.Starred(_expression(value))]


def _keywords(value: Any) -> list[n.keyword]:
    if isinstance(value, dict):
        return [n.keyword(_identifier(key), _expression(item)) for key, item in value.items()]
    return [n.keyword(None, _expression(value))]
