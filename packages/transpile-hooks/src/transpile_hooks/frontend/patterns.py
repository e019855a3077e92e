"""Lowering `match` to a chain of tests."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from functools import reduce

from transpile_hooks import ir
from transpile_hooks.frontend.context import NONE, Lowering, lowers, runtime, temporary

_TRUE = ir.Const(True)


@lowers("Match")
def _match(cx: Lowering, node: ast.Match) -> Sequence[ir.Stmt]:
    cx.check_depth(len(node.cases), node)
    frame = cx.scope.frame
    subject = temporary("subject")
    start = ir.Assign(subject, cx.expr(node.subject))
    before, after = frame.assigned, -1
    cases = []
    for case in node.cases:
        frame.assigned = before
        matcher = _Matcher(cx)
        tests = [matcher.test(case.pattern, subject), matcher.bind_captures()]
        test = _all([*tests, cx.expr(case.guard) if case.guard else _TRUE])
        cases.append((test, cx.block(case.body), cx.span(case.pattern)))
        after &= frame.assigned
    last = node.cases[-1]
    exhaustive = isinstance(last.pattern, ast.MatchAs) and not (last.pattern.pattern or last.guard)
    frame.assigned = after if exhaustive else after & before
    chain: ir.Body = ()
    for test, body, span in reversed(cases):
        chain = body if test is _TRUE else (ir.If(test, body, chain, span=span),)
    return [start, *chain]


def _all(tests: list[ir.Expr]) -> ir.Expr:
    needed = [test for test in tests if test is not _TRUE] or [_TRUE]
    return reduce(lambda left, right: ir.Logical("and", left, right), needed)


class _Matcher:
    """Captures go to temporaries first: a pattern that fails half-way binds nothing."""

    def __init__(self, cx: Lowering) -> None:
        self.cx = cx
        self.captures: dict[str, ir.Name] = {}

    def bind_captures(self) -> ir.Expr:
        stores = [ir.Assign(self.cx.store(name), held) for name, held in self.captures.items()]
        return ir.Block(tuple(stores), _TRUE) if stores else _TRUE

    def test(self, pattern: ast.pattern, subject: ir.Expr) -> ir.Expr:
        cx = self.cx
        match pattern:
            case ast.MatchValue(value):
                return ir.Compare("==", subject, cx.expr(value))
            case ast.MatchSingleton(constant):
                return ir.Compare("is", subject, ir.Const(constant))
            case ast.MatchStar(name):
                return self._capture(name, subject)
            case ast.MatchAs(inner, name):
                return _all(
                    [self.test(inner, subject) if inner else _TRUE, self._capture(name, subject)]
                )
            case ast.MatchOr(options):
                tests = [self.test(option, subject) for option in options]
                return reduce(lambda left, right: ir.Logical("or", left, right), tests)
            case ast.MatchSequence(items):
                star = next((i for i, p in enumerate(items) if isinstance(p, ast.MatchStar)), -1)
                parts = runtime("$matchSequence", subject, ir.Const(len(items)), ir.Const(star))
                return self._parts(parts, items)
            case ast.MatchMapping(keys, items, rest):
                wanted = ir.Collection("list", cx.exprs(keys))
                parts = runtime("$matchMapping", subject, wanted, ir.Const(bool(rest)))
                return self._parts(parts, [*items, ast.MatchAs(None, rest)])
            case ast.MatchClass(cls, [], []):
                return runtime("$py$isinstance", subject, cx.expr(cls))
            case ast.MatchClass(cls, items, names, named):
                wanted = ir.Collection("list", tuple([ir.Const(name) for name in names]))
                parts = runtime("$matchClass", subject, cx.expr(cls), ir.Const(len(items)), wanted)
                return self._parts(parts, [*items, *named])
        raise cx.unsupported("this pattern", pattern)

    def _capture(self, name: str | None, subject: ir.Expr) -> ir.Expr:
        if name is None:
            return _TRUE
        held = self.captures.setdefault(name, temporary(name))
        return ir.Block((ir.Assign(held, subject),), _TRUE)

    def _parts(self, source: ir.Expr, patterns: Sequence[ast.pattern]) -> ir.Expr:
        """`source` gives None, or a list with a value for each of the patterns."""
        parts = temporary("parts")
        found = ir.Compare("is not", ir.Block((ir.Assign(parts, source),), parts), NONE)
        tests = [self.test(p, ir.Index(parts, ir.Const(i))) for i, p in enumerate(patterns)]
        return _all([found, *tests])
