"""Names, attributes, calls, subscripts and displays, as values and as targets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from py_astgen import nodes as n
from py_astgen.printer.marks import (
    AT_COMMA,
    BRACE,
    CALL,
    END,
    END_BRACE,
    END_SQUARE,
    GROUP,
    INDEX,
    LIST,
    TUPLE,
    listed,
)
from py_astgen.printer.operators import is_simple
from py_astgen.printer.state import (
    ARGUMENT,
    ATOM,
    BARE_TUPLE,
    BIT_OR,
    EXPRESSIONS,
    ITEMS,
    TEST,
    Printer,
    Refusal,
    expression,
    same_length,
)
from py_astgen.schema import classes, sized

NAME, STARRED, TUPLES = classes("Name"), classes("Starred"), classes("Tuple")
_ATTRIBUTE, _SUBSCRIPT = classes("Attribute"), classes("Subscript")
_SLICE, _LIST, _GENERATOR = classes("Slice"), classes("List"), classes("GeneratorExp")
_KEYWORD, _CONSTANT = classes("keyword"), classes("Constant")

MAX_BEFORE_STAR = 255


def name(p: Printer, node: n.Name, level: int) -> str:
    return p.names.get(text := node.id) or p.name(text)


def attribute(p: Printer, node: n.Attribute, level: int) -> str:
    value: Any = node.value
    names = p.names
    if type(value) in NAME:
        text = names.get(value.id) or name(p, value, ATOM)
    else:
        text = EXPRESSIONS[type(value)](p, value, ATOM)
        if type(value) in _CONSTANT and text[0].isdigit():
            text = f"{GROUP}{text}{END}"
    return f"{text}.{names.get(node.attr) or p.name(node.attr)}"


def call(p: Printer, node: n.Call, level: int) -> str:
    """Names, which are a third of all nodes, are looked up here to save a call each."""
    func: Any = node.func
    args: Sequence[Any] = node.args
    names = p.names
    if hasattr(node, "starargs") or hasattr(node, "kwargs"):
        raise TypeError  # An old shape, for the bridge.
    kind = type(func)
    callee = (kind in NAME and names.get(func.id)) or EXPRESSIONS[kind](p, func, ATOM)
    if node.keywords:
        return f"{callee}{CALL}{call_arguments(p, args, node.keywords)}{END}"
    if len(args) == 1:
        item = args[0]
        kind = type(item)
        text = (kind in NAME and names.get(item.id)) or ITEMS[kind](p, item, ARGUMENT)
        return f"{callee}{CALL}{text[1:-1] if kind in _GENERATOR else text}{END}"
    return f"{callee}{CALL}{listed(_items(p, args, ARGUMENT)) if args else ''}{END}"


def call_arguments(p: Printer, args: Sequence[n.expr], keywords: Sequence[n.keyword]) -> str:
    texts = _items(p, args, ARGUMENT)
    seen = set()
    for node in keywords:
        if type(node) not in _KEYWORD:
            raise TypeError
        value = EXPRESSIONS[type(node.value)](p, node.value, TEST)
        if node.arg is None:
            texts.append(f"**{value}")
            continue
        key = p.names.get(node.arg) or p.name(node.arg, is_bound=True)
        if key in seen:
            raise Refusal("repeated-name", f"the keyword argument `{key}` is repeated", node)
        seen.add(key)
        texts.append(f"{key}={value}")
    return listed(texts)


def starred(p: Printer, node: n.Starred, level: int) -> str:
    return "*" + expression(p, node.value, TEST if level == ARGUMENT else BIT_OR)


def misplaced(p: Printer, node: n.expr, level: int) -> str:
    kind = type(node).__name__
    places = {"Starred": "a call, list, tuple or set", "Slice": "a subscript"}
    raise Refusal("misplaced", f"`{kind}` belongs directly in {places.get(kind, 'a t-string')}")


def subscript(p: Printer, node: n.Subscript, level: int) -> str:
    value: Any = node.value
    index: Any = node.slice
    kind = type(value)
    text = (kind in NAME and p.names.get(value.id)) or EXPRESSIONS[kind](p, value, ATOM)
    if type(index) in _SLICE:
        inside = _slice(p, index)
    elif type(index) in TUPLES and index.elts:
        inside = _indexes(p, index)
    else:
        inside = EXPRESSIONS[type(index)](p, index, TEST)
    return f"{text}{INDEX}{inside}{END_SQUARE}"


def _indexes(p: Printer, node: n.Tuple) -> str:
    items: Sequence[Any] = sized(node.elts)
    if p.spelling < (3, 11) and any([type(item) in STARRED for item in items]):
        if not any([type(item) in _SLICE for item in items]):
            return tuple_display(p, node, ATOM)
        p.require((3, 11), "`*` beside a slice", node)
    texts = [_slice(p, x) if type(x) in _SLICE else ITEMS[type(x)](p, x, TEST) for x in items]
    return listed(texts) + "," * (len(texts) == 1)


def _slice(p: Printer, node: n.Slice) -> str:
    bounds = [node.lower, node.upper] if node.step is None else [node.lower, node.upper, node.step]
    texts = ["" if bound is None else expression(p, bound) for bound in bounds]
    for bound in bounds:
        if bound is not None and (type(bound) in _ATTRIBUTE or not is_simple(bound)):
            return ":".join([text and f" {text} " for text in texts]).strip(" ")
    return ":".join(texts)


def tuple_display(p: Printer, node: n.Tuple, level: int) -> str:
    return _tuple(_items(p, node.elts, TEST), level)


def _items(p: Printer, items: Sequence[Any], level: int) -> list[str]:
    names, texts = p.names, []
    for item in items:
        kind = type(item)
        texts.append((kind in NAME and names.get(item.id)) or ITEMS[kind](p, item, level))
    return texts


def _tuple(texts: list[str], level: int) -> str:
    if len(texts) == 1:
        return f"{TUPLE}{texts[0]},{END}"
    text = listed(texts)
    return text if level <= BARE_TUPLE and texts else f"{TUPLE}{text}{END}"


def list_display(p: Printer, node: n.List, level: int) -> str:
    return f"{LIST}{listed(_items(p, node.elts, TEST))}{END_SQUARE}"


def set_display(p: Printer, node: n.Set, level: int) -> str:
    text = listed(_items(p, node.elts, TEST))
    return f"{BRACE}{text or f'*{TUPLE}{END}'}{END_BRACE}"


def dict_display(p: Printer, node: n.Dict, level: int) -> str:
    same_length(node, "keys", "values")
    texts = [
        f"**{expression(p, value, BIT_OR)}"
        if key is None
        else f"{EXPRESSIONS[type(key)](p, key, TEST)}: {EXPRESSIONS[type(value)](p, value, TEST)}"
        for key, value in zip(node.keys, node.values, strict=True)
    ]
    return f"{BRACE}{listed(texts)}{END_BRACE}"


def target(p: Printer, node: Any, level: int = BARE_TUPLE, verb: str = "assign to") -> str:
    """What an assignment, a loop, `with` or `del` binds. Only `ATOM` forbids a bare tuple."""
    kind = type(node)
    if kind in NAME:
        return p.names.get(node.id) or p.name(node.id, is_bound=True)
    if kind in _ATTRIBUTE:
        if node.attr == "__debug__":
            p.name(node.attr, is_bound=True)
        return attribute(p, node, ATOM)
    if kind in _SUBSCRIPT:
        return subscript(p, node, ATOM)
    if kind not in TUPLES and kind not in _LIST:
        ITEMS[kind]
        raise Refusal("bad-target", f"cannot {verb} `{kind.__name__}` here", node)
    texts: list[str] = []
    has_star = False
    for item in node.elts:
        if type(item) in STARRED and verb != "delete":
            if has_star or len(texts) > MAX_BEFORE_STAR:
                reason = f"a target takes one `*`, after at most {MAX_BEFORE_STAR} items"
                raise Refusal("bad-target", reason, node, "elts", len(texts))
            has_star = True
            texts.append("*" + target(p, item.value, ATOM))
        else:
            texts.append(target(p, item, ATOM, verb))
    if kind in _LIST:
        return f"{LIST}{listed(texts)}{END_SQUARE}"
    text = _tuple(texts, level)
    return text if level == ATOM else text.replace(AT_COMMA, " ")


def single_target(p: Printer, node: Any) -> str:
    if type(node) in TUPLES or type(node) in _LIST:
        raise Refusal("bad-target", "this statement takes a name, attribute or subscript", node)
    return target(p, node)
