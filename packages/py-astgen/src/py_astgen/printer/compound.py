"""Statements that hold others."""

from __future__ import annotations

from typing import Any

from py_astgen import nodes as n
from py_astgen.printer.blocks import block, clause, nested_block, remark, type_comment
from py_astgen.printer.functions import allow_await, annotation, parameters, type_parameters
from py_astgen.printer.literals import comment_lines
from py_astgen.printer.marks import (
    CALL,
    END,
    END_MAYBE,
    GROUP,
    MAYBE,
    PARAMETERS,
    TUPLE,
    flatten,
    listed,
)
from py_astgen.printer.patterns import is_irrefutable, pattern
from py_astgen.printer.primaries import call_arguments, target
from py_astgen.printer.state import (
    ARGUMENT,
    ATOM,
    EXPRESSIONS,
    MAX_CHAIN,
    Printer,
    Refusal,
    Scope,
    expression,
    too_few,
)
from py_astgen.schema import classes, members

_ASYNC = classes("AsyncFunctionDef", "AsyncFor", "AsyncWith")
_IF, _TRY_STAR, _HANDLER = classes("If"), classes("TryStar"), classes("ExceptHandler")
_WITH_ITEM, _CASE = classes("withitem"), classes("match_case")
_STUB = f"{MAYBE}...{END_MAYBE}"
_TUPLE_OR_CONSTANT = classes("Tuple", "Constant")


def if_(p: Printer, node: Any, margin: str) -> None:
    test = node.test
    p.lines.append(f"{margin}if {MAYBE}{EXPRESSIONS[type(test)](p, test, ARGUMENT)}{END_MAYBE}:")
    block(p, node.body, margin)
    links = 0
    while node.orelse:
        if len(node.orelse) > 1 or type(node.orelse[0]) not in _IF:
            _else(p, node, margin)
            return
        node = node.orelse[0]
        if (links := links + 1) > MAX_CHAIN:
            raise RecursionError
        if getattr(node, "comment", None) is not None:
            for line in comment_lines(node.comment):
                clause(p, line, margin)
        clause(p, f"elif {MAYBE}{expression(p, node.test, ARGUMENT)}{END_MAYBE}:", margin)
        if getattr(node, "trailing_comment", None) is not None:
            remark(p, node.trailing_comment, -1)
        first = len(p.lines) - 1
        block(p, node.body, margin)
        p.own(first, node)


def _else(p: Printer, node: Any, margin: str, cost: int = 0) -> None:
    clause(p, "else:", margin)
    nested_block(p, node.orelse, margin, cost)


def _loop(p: Printer, node: n.For | n.While, margin: str) -> None:
    scope = p.scope
    before = scope.in_loop, scope.in_except_star
    scope.in_loop, scope.in_except_star = True, False
    nested_block(p, node.body, margin)
    scope.in_loop, scope.in_except_star = before
    if node.orelse:
        _else(p, node, margin)


def while_(p: Printer, node: n.While, margin: str) -> None:
    p.lines.append(f"{margin}while {MAYBE}{expression(p, node.test, ARGUMENT)}{END_MAYBE}:")
    _loop(p, node, margin)


def _opening(p: Printer, node: n.stmt, word: str) -> str:
    if type(node) not in _ASYNC:
        return word
    allow_await(p, f"`async {word}`", node)
    return f"async {word}"


def for_(p: Printer, node: n.For, margin: str) -> None:
    head = f"{_opening(p, node, 'for')} {target(p, node.target)}"
    p.lines.append(f"{margin}{head} in {MAYBE}{expression(p, node.iter)}{END_MAYBE}:")
    if node.type_comment is not None:
        type_comment(p, node)
    _loop(p, node, margin)


def with_(p: Printer, node: n.With, margin: str) -> None:
    texts = [_with_item(p, item) for item in node.items]
    if not texts:
        raise too_few(node, "items")
    text = listed(texts)
    if len(texts) > 1 and p.spelling >= (3, 9):
        text = f"{MAYBE}{text}{END_MAYBE}"
    p.lines.append(f"{margin}{_opening(p, node, 'with')} {text}:")
    if node.type_comment is not None:
        type_comment(p, node)
    nested_block(p, node.body, margin, len(texts))


def _with_item(p: Printer, node: n.withitem) -> str:
    if type(node) not in _WITH_ITEM:
        raise TypeError
    text = expression(p, node.context_expr)
    if node.optional_vars is not None:
        return f"{text} as {target(p, node.optional_vars, ATOM)}"
    # `with (a, b):` would enter `a` and `b`, not the tuple.
    is_tuple = text[0] == TUPLE and type(node.context_expr) in _TUPLE_OR_CONSTANT
    return f"{GROUP}{text}{END}" if is_tuple else text


def try_(p: Printer, node: n.Try, margin: str) -> None:
    handlers, guarded = node.handlers, 1 if node.finalbody else 0
    if not handlers and (node.orelse or not guarded or type(node) in _TRY_STAR):
        raise too_few(node, "handlers", "one handler")
    p.lines.append(f"{margin}try:")
    nested_block(p, node.body, margin, guarded + bool(handlers))
    scope = p.scope
    before = scope.in_except_star, scope.under_except_star
    if is_star := type(node) in _TRY_STAR:
        p.require((3, 11), "`except*`", node)
        scope.in_except_star = scope.under_except_star = True
    for index, handler in enumerate(handlers):
        if type(handler) not in _HANDLER:
            raise TypeError
        if handler.type is None and (is_star or handler.name or index < len(handlers) - 1):
            reason = "a handler without a type must be the last, have no name, and not be `except*`"
            raise Refusal("misplaced", reason, node, "handlers", index)
        _handler(p, handler, margin, "except*" if is_star else "except", guarded + 2)
    scope.in_except_star, scope.under_except_star = before
    if node.orelse:
        _else(p, node, margin, guarded)
    if guarded:
        clause(p, "finally:", margin)
        nested_block(p, node.finalbody, margin)


def _handler(p: Printer, node: n.ExceptHandler, margin: str, text: str, cost: int) -> None:
    if node.type is not None:
        text += f" {expression(p, node.type)}"
    if node.name is not None:
        text += f" as {p.name(node.name, is_bound=True)}"
    clause(p, f"{text}:", margin)
    first = len(p.lines) - 1
    nested_block(p, node.body, margin, cost)
    p.own(first, node)


def match(p: Printer, node: n.Match, margin: str) -> None:
    p.require((3, 10), "`match`", node)
    if not node.cases:
        raise too_few(node, "cases")
    p.lines.append(f"{margin}match {MAYBE}{expression(p, node.subject, ARGUMENT)}{END_MAYBE}:")
    for index, case in enumerate(node.cases):
        _case(p, case, margin + p.indent)
        if index < len(node.cases) - 1 and case.guard is None and is_irrefutable(case.pattern):
            reason = "only the last case may match everything"
            raise Refusal("bad-pattern", reason, node, "cases", index, "pattern")


def _case(p: Printer, node: n.match_case, margin: str) -> None:
    if type(node) not in _CASE:
        raise TypeError
    text = f"case {MAYBE}{pattern(p, node.pattern, [])}{END_MAYBE}"
    if node.guard is not None:
        text += f" if {MAYBE}{expression(p, node.guard, ARGUMENT)}{END_MAYBE}"
    clause(p, f"{text}:", margin)
    first = len(p.lines) - 1
    block(p, node.body, margin)
    p.own(first, node)


def _definition_head(
    p: Printer, node: n.FunctionDef | n.ClassDef, generic: Any, margin: str
) -> str:
    """Print the decorators, and give the name with its type parameters."""
    for decorator in node.decorator_list:
        text = expression(p, decorator, ARGUMENT)
        if p.spelling < (3, 9):
            callee: Any = getattr(decorator, "func", decorator)
            if not flatten(expression(p, callee)).replace(".", "_").isidentifier():
                p.require((3, 9), "a decorator that is not a dotted name or its call", decorator)
        p.lines.append(f"{margin}@{text}")
        p.own(len(p.lines) - 1, decorator)
    name = p.names.get(node.name) or p.name(node.name, is_bound=True)
    return name + type_parameters(p, generic) if generic else name


def _definition_body(p: Printer, node: n.FunctionDef | n.ClassDef, margin: str, kind: str) -> None:
    outer, lines = p.scope, p.lines
    header = len(lines) - 1
    scope = p.scope = Scope(kind, node, outer, header)
    block(p, node.body, margin, True)
    p.scope = outer
    if scope.yields and kind == "async function" and scope.returned is not None:
        raise Refusal("misplaced", "an async generator cannot return a value", scope.returned)
    is_stub = len(lines) == header + 2 and lines[-1][-5:] == _STUB == lines[-1].lstrip(" \t")
    if is_stub and "#" not in lines[header]:
        lines[header:] = [f"{lines[header]} ..."]
        if p.owners:
            p.owners.pop()


def function(p: Printer, node: n.FunctionDef, margin: str) -> None:
    generic = getattr(node, "type_params", None)
    head = _definition_head(p, node, generic, margin)
    p.in_generic = generic
    p.parameter_comments = False
    texts = parameters(p, node.args)
    returns = "" if node.returns is None else f" -> {annotation(p, node.returns)}"
    p.in_generic = None
    inside = _commented(p, node, texts, margin) if p.parameter_comments else listed(texts)
    is_async = type(node) in _ASYNC
    word = "async def" if is_async else "def"
    p.lines.append(f"{margin}{word} {head}{PARAMETERS}{inside}{END}{returns}:")
    if node.type_comment is not None:
        type_comment(p, node)
    _definition_body(p, node, margin, "async function" if is_async else "function")


def _commented(p: Printer, node: n.FunctionDef, texts: list[str], margin: str) -> str:
    """Parameters with type comments, which need a line each."""
    comments = iter([x.type_comment for _, field, x in members(node.args) if field.kind == "arg"])
    rows = []
    for text in texts:
        comment = None if text in ("/", "*") else next(comments)
        note = "" if comment is None else "  " + "  ".join(comment_lines("type: " + comment))
        rows.append(f"\n{margin}{p.indent}{text},{note}")
    return "".join(rows) + "\n" + margin


def class_(p: Printer, node: n.ClassDef, margin: str) -> None:
    if hasattr(node, "starargs") or hasattr(node, "kwargs"):
        raise TypeError  # An old shape, for the bridge.
    generic = getattr(node, "type_params", None)
    head = _definition_head(p, node, generic, margin)
    outer = p.scope
    if generic:
        p.scope = Scope("type definition", node, outer)
    bases = call_arguments(p, node.bases, node.keywords)
    p.scope = outer
    p.lines.append(
        f"{margin}class {head}{CALL}{bases}{END}:" if bases else f"{margin}class {head}:"
    )
    _definition_body(p, node, margin, "class")
