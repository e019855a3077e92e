"""Parameters, annotations, and the expressions that open a scope or depend on one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from py_astgen import nodes as n
from py_astgen.printer import state as s
from py_astgen.printer.blocks import MAX_BLOCKS
from py_astgen.printer.marks import (
    AT_CLAUSE,
    BRACE,
    END,
    END_BRACE,
    END_MAYBE,
    END_SQUARE,
    GROUP,
    INDEX,
    LIST,
    MAYBE,
    listed,
)
from py_astgen.printer.primaries import NAME, STARRED, target
from py_astgen.printer.state import ITEMS, OR, TEST, Printer, Refusal, Scope, expression
from py_astgen.schema import by_class, classes, descendants, sized

_ARG, _ARGUMENTS, _CLAUSE = classes("arg"), classes("arguments"), classes("comprehension")
_GENERATOR, _DICT_COMPREHENSION = classes("GeneratorExp"), classes("DictComp")
_YIELD_FROM = classes("YieldFrom")
_TYPE_PARAMETER_PREFIXES = by_class({"TypeVar": "", "TypeVarTuple": "*", "ParamSpec": "**"})
_BRACKETS = by_class(
    {
        "ListComp": (LIST, END_SQUARE),
        "SetComp": (BRACE, END_BRACE),
        "DictComp": (BRACE, END_BRACE),
        "GeneratorExp": (GROUP, END),
    }
)


def parameters(p: Printer, node: n.arguments, annotated: bool = True) -> list[str]:
    if type(node) not in _ARGUMENTS:
        raise TypeError
    seen: set[str] = set()
    texts = []
    positional = [*node.posonlyargs, *node.args] if node.posonlyargs else node.args
    index = len(node.defaults) - len(positional)
    if index > 0:
        reason = f"there are {len(node.defaults)} defaults for {len(positional)} parameters"
        raise Refusal("length-mismatch", reason, node, "defaults")
    for item in positional:
        default = expression(p, node.defaults[index]) if index >= 0 else ""
        texts.append(_parameter(p, item, default, seen, annotated))
        index += 1
    if node.posonlyargs:
        texts.insert(len(node.posonlyargs), "/")
    if node.vararg is not None:
        texts.append("*" + _parameter(p, node.vararg, "", seen, annotated, may_unpack=True))
    elif node.kwonlyargs:
        texts.append("*")
    if node.kwonlyargs or node.kw_defaults:
        s.same_length(node, "kwonlyargs", "kw_defaults")
        for item, value in zip(node.kwonlyargs, node.kw_defaults, strict=True):
            default = "" if value is None else expression(p, value)
            texts.append(_parameter(p, item, default, seen, annotated))
    if node.kwarg is not None:
        texts.append("**" + _parameter(p, node.kwarg, "", seen, annotated))
    return texts


def _parameter(
    p: Printer, node: n.arg, default: str, seen: set[str], annotated: bool, may_unpack: bool = False
) -> str:
    if type(node) not in _ARG:
        raise TypeError
    text = p.names.get(node.arg) or p.name(node.arg, is_bound=True)
    key = p.scope.mangled(text) if "__" in text else text
    if key in seen:
        raise Refusal("repeated-name", f"the parameter `{text}` is repeated", node)
    seen.add(key)
    if node.type_comment is not None:
        p.parameter_comments = True
    if node.annotation is None:
        return f"{text}={default}" if default else text
    if not annotated:
        raise Refusal("misplaced", "a lambda's parameters take no annotations", node, "annotation")
    text = f"{text}: {annotation(p, node.annotation, may_unpack)}"
    return f"{text} = {default}" if default else text


def annotation(p: Printer, node: n.expr, may_unpack: bool = False, lazy: bool = False) -> str:
    """Lazy annotations, which all are from Python 3.14 on, can't yield, await or assign."""
    outer = p.scope
    # Any `min_version` lets in a Python from 3.14 on.
    if type(node) not in NAME and (lazy or p.in_generic or p.lazy_annotations or p.min_version):
        p.scope = Scope("type definition" if lazy or p.in_generic else "annotation", node, outer)
    if may_unpack and type(node) in STARRED:
        p.require((3, 11), "`*` in an annotation", node)
    text = (ITEMS if may_unpack else s.EXPRESSIONS)[type(node)](p, node, TEST)
    p.scope = outer
    return text


def type_parameters(p: Printer, items: Sequence[Any]) -> str:
    p.require((3, 12), "a type parameter", items[0])
    texts, seen, has_default = [], set(), False
    for node in items:
        prefix = _TYPE_PARAMETER_PREFIXES[type(node)]
        text = p.name(node.name, is_bound=True)
        if text in seen:
            raise Refusal("repeated-name", f"the type parameter `{text}` is repeated", node)
        seen.add(text)
        if not prefix and node.bound is not None:
            text += f": {annotation(p, node.bound, lazy=True)}"
        if (default := getattr(node, "default_value", None)) is not None:
            p.require((3, 13), "a type parameter's default", node)
            text += f" = {annotation(p, default, may_unpack=prefix == '*', lazy=True)}"
            has_default = True
        elif has_default:
            raise Refusal("misplaced", "a type parameter after a default needs one too", node)
        texts.append(prefix + text)
    return f"{INDEX}{listed(texts)}{END_SQUARE}"


def _inner_scope(p: Printer, kind: str, node: object) -> Scope:
    outer = p.scope
    in_class = outer.kind == "type definition" and outer.parent and outer.parent.kind == "class"
    if in_class and not p.reads((3, 13)):
        reason = "Python 3.12 allows no lambda or comprehension in a class's type definitions"
        raise Refusal("too-new", reason, node)
    inner = Scope(kind, node, outer)
    inner.in_iterable = outer.in_iterable
    return inner


def lambda_(p: Printer, node: n.Lambda, level: int) -> str:
    head = ", ".join(parameters(p, node.args, annotated=False))
    outer = p.scope
    p.scope = _inner_scope(p, "function", node)
    text = f"lambda{' ' if head else ''}{head}: {MAYBE}{expression(p, node.body)}{END_MAYBE}"
    p.scope = outer
    return f"{GROUP}{text}{END}" if level > TEST else text


def comprehension(p: Printer, node: Any, level: int) -> str:
    if not sized(node.generators):
        raise s.too_few(node, "generators", "one `for` clause")
    outer = p.scope
    inner = _inner_scope(p, "comprehension", node)
    clauses = ""
    for clause in node.generators:
        if type(clause) not in _CLAUSE or clause.is_async not in (0, 1):
            raise TypeError
        # The first iterable is evaluated outside the comprehension.
        scope = p.scope = inner if clauses else outer
        was, scope.in_iterable = scope.in_iterable, True
        source = expression(p, clause.iter, OR)
        scope.in_iterable = was
        p.scope = inner
        inner.awaits |= bool(clause.is_async)
        word = "async for" if clause.is_async else "for"
        clauses += f"{AT_CLAUSE}{word} {target(p, clause.target)} in {source}"
        for test in clause.ifs:
            clauses += f"{AT_CLAUSE}if {expression(p, test, OR)}"
    if type(node) in _DICT_COMPREHENSION:
        item = f"{expression(p, node.key)}: {expression(p, node.value)}"
    else:
        item = expression(p, node.elt)
    p.scope = outer
    if inner.awaits and sum([clause.is_async for clause in node.generators]) > MAX_BLOCKS:
        raise Refusal("too-deep", f"Python allows {MAX_BLOCKS} `async for` clauses")
    if inner.awaits and type(node) not in _GENERATOR:
        if outer.kind == "comprehension" and not outer.awaits:
            p.require((3, 11), "an asynchronous comprehension in a plain one", node)
        allow_await(p, "an asynchronous comprehension", node)
    opener, closer = _BRACKETS[type(node)]
    return f"{opener}{item}{clauses}{closer}"


def allow_await(p: Printer, what: str, node: object) -> None:
    if p.scope.kind not in ("async function", "comprehension", "fragment"):
        raise Refusal("misplaced", f"{what} is outside an async function", node)
    p.scope.awaits = True


def await_(p: Printer, node: n.Await, level: int) -> str:
    allow_await(p, "`await`", node)
    text = f"await {expression(p, node.value, s.ATOM)}"
    return f"{GROUP}{text}{END}" if level > s.AWAIT else text


def yield_(p: Printer, node: n.Yield | n.YieldFrom, level: int) -> str:
    kind = p.scope.kind
    if kind in ("comprehension", "annotation", "type definition"):
        raise Refusal("misplaced", f"`yield` is not allowed in this {kind}")
    if kind in ("module", "class"):
        raise Refusal("misplaced", "`yield` is outside a function")
    p.scope.yields = True
    if type(node) in _YIELD_FROM:
        if kind == "async function":
            raise Refusal("misplaced", "`yield from` is inside an async function")
        text = f"yield from {expression(p, node.value)}"
    elif node.value is None:
        text = "yield"
    elif level == s.STATEMENT:
        text = f"yield {MAYBE}{expression(p, node.value, s.BARE_TUPLE)}{END_MAYBE}"
    else:
        text = f"yield {expression(p, node.value)}"
    return text if level == s.STATEMENT else f"{GROUP}{text}{END}"


def named(p: Printer, node: n.NamedExpr, level: int) -> str:
    name: Any = node.target
    if type(name) not in NAME:
        expression(p, name)
        raise Refusal("bad-target", "`:=` can only assign to a name", node, "target")
    scope = p.scope
    if scope.in_iterable:
        raise Refusal("misplaced", "`:=` is not allowed in a comprehension's iterable")
    while scope.kind == "comprehension" and scope.parent:
        for clause in scope.node.generators:
            if any([type(x) in NAME and x.id == name.id for x in descendants(clause.target)]):
                raise Refusal("bad-target", "`:=` cannot rebind a comprehension's variable")
        scope = scope.parent
    if scope.kind in ("annotation", "type definition"):
        raise Refusal("misplaced", f"`:=` is not allowed in this {scope.kind}")
    if scope.kind == "class" and scope is not p.scope:
        raise Refusal("misplaced", "`:=` is not allowed in a comprehension in a class body")
    text = f"{p.name(name.id, is_bound=True)} := {expression(p, node.value)}"
    return text if level == s.ARGUMENT else f"{GROUP}{text}{END}"
