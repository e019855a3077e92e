"""Patterns, with the rules on what they bind and on which of them can fail."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import Any

from py_astgen import nodes as n
from py_astgen.errors import brief
from py_astgen.printer import marks as m
from py_astgen.printer.marks import END, GROUP, flatten, listed
from py_astgen.printer.primaries import MAX_BEFORE_STAR
from py_astgen.printer.state import Printer, Refusal, expression, same_length, too_few
from py_astgen.schema import by_class, classes

_NAME, _ATTRIBUTE, _CONSTANT = classes("Name"), classes("Attribute"), classes("Constant")
_STAR, _AS, _OR = classes("MatchStar"), classes("MatchAs"), classes("MatchOr")
_REAL = r"(0x[0-9a-f]+|[0-9.]+(e-?[0-9]+)?)"
_NUMBER = re.compile(rf"-?{_REAL}(j| [+-] {_REAL}j)?")


def pattern(p: Printer, node: n.pattern, bound: list[str]) -> str:
    """Print a pattern, adding the names that it captures to `bound`."""
    return _PATTERNS[type(node)](p, node, bound)


def is_irrefutable(node: Any) -> bool:
    while type(node) in _OR or (type(node) in _AS and node.pattern is not None):
        node = node.patterns[-1] if type(node) in _OR else node.pattern
    return type(node) in _AS


def _capture(p: Printer, name: str, bound: list[str]) -> str:
    text = p.name(name, is_bound=True)
    if text == "_":
        raise Refusal("bad-pattern", "`_` captures nothing", help="None stands for the wildcard")
    if text in bound:
        raise Refusal("repeated-name", f"the pattern captures `{text}` twice")
    bound.append(text)
    return text


def _is_dotted(node: Any) -> bool:
    while type(node) in _ATTRIBUTE:
        node = node.value
    return type(node) in _NAME


def _compared(p: Printer, node: Any, is_key: bool = False) -> str:
    text = flatten(expression(p, node))
    if type(node) in _ATTRIBUTE and _is_dotted(node):
        allowed = is_key or not text.startswith("_.")
    elif type(node) in _CONSTANT and type(node.value) in (str, bytes):
        allowed = True
    else:
        allowed = bool(_NUMBER.fullmatch(text)) or (is_key and text in ("None", "True", "False"))
    if not allowed:
        reason = f"a pattern compares with a number, a string or a dotted name, not {brief(text)}"
        hint = "`MatchAs` captures a name; `MatchSingleton` takes None, True and False"
        raise Refusal("bad-pattern", reason, node, help=hint)
    return text


def _value(p: Printer, node: n.MatchValue, bound: list[str]) -> str:
    return _compared(p, node.value)


def _singleton(p: Printer, node: n.MatchSingleton, bound: list[str]) -> str:
    if node.value is not None and type(node.value) is not bool:
        raise Refusal("bad-pattern", f"expected None, True or False, found {brief(node.value)}")
    return str(node.value)


def _sequence(p: Printer, node: n.MatchSequence, bound: list[str]) -> str:
    items: list[Any] = list(node.patterns)
    stars = [index for index, item in enumerate(items) if type(item) in _STAR]
    if len(stars) > 1:
        raise Refusal("bad-pattern", "a sequence takes one `*`", node, "patterns", stars[1])
    # Python unpacks the subject only if the `*` has a name.
    if stars and stars[0] > MAX_BEFORE_STAR and items[stars[0]].name is not None:
        reason = f"a named `*` may follow at most {MAX_BEFORE_STAR} patterns"
        raise Refusal("bad-pattern", reason, node, "patterns", stars[0])
    texts = [
        "*" + ("_" if item.name is None else _capture(p, item.name, bound))
        if type(item) in _STAR
        else pattern(p, item, bound)
        for item in items
    ]
    return f"{m.LIST}{listed(texts)}{m.END_SQUARE}"


def _star(p: Printer, node: n.MatchStar, bound: list[str]) -> str:
    raise Refusal("misplaced", "`MatchStar` belongs directly in a `MatchSequence`")


def _mapping(p: Printer, node: n.MatchMapping, bound: list[str]) -> str:
    same_length(node, "keys", "patterns")
    texts, seen = [], set()
    for index, key in enumerate(node.keys):
        text = _compared(p, key, is_key=True)
        if type(key) not in _ATTRIBUTE:
            if (value := ast.literal_eval(text)) in seen:
                raise Refusal("bad-pattern", f"the key {text} is repeated", node, "keys", index)
            seen.add(value)
        texts.append(f"{text}: {pattern(p, node.patterns[index], bound)}")
    if node.rest is not None:
        texts.append("**" + _capture(p, node.rest, bound))
    return f"{m.BRACE}{listed(texts)}{m.END_BRACE}"


def _class(p: Printer, node: n.MatchClass, bound: list[str]) -> str:
    same_length(node, "kwd_attrs", "kwd_patterns")
    if isinstance(node.kwd_attrs, str):
        raise TypeError
    head = expression(p, node.cls)
    if not _is_dotted(node.cls) or head.partition(".")[0] == "_":
        raise Refusal("bad-pattern", "expected a dotted name other than `_`", node, "cls")
    texts = [pattern(p, item, bound) for item in node.patterns]
    keys = [p.name(key, is_bound=True) for key in node.kwd_attrs]
    if texts and keys[:1] == ["_"]:
        raise Refusal("bad-pattern", "Python reads this `_` as a wildcard", node, "kwd_attrs", 0)
    for index, key in enumerate(keys):
        if keys.index(key) < index:
            raise Refusal("repeated-name", f"`{key}` is repeated", node, "kwd_attrs", index)
        texts.append(f"{key}={pattern(p, node.kwd_patterns[index], bound)}")
    return f"{head}{m.CALL}{listed(texts)}{END}"


def _operand(p: Printer, node: Any, bound: list[str], grouped: bool = False) -> str:
    text = pattern(p, node, bound)
    grouped |= type(node) in _AS and node.pattern is not None
    return f"{GROUP}{text}{END}" if grouped else text


def _as(p: Printer, node: n.MatchAs, bound: list[str]) -> str:
    if node.pattern is None:
        return "_" if node.name is None else _capture(p, node.name, bound)
    if node.name is None:
        raise Refusal("bad-pattern", "`MatchAs` with a pattern needs a name")
    return f"{_operand(p, node.pattern, bound)} as {_capture(p, node.name, bound)}"


def _or(p: Printer, node: n.MatchOr, bound: list[str]) -> str:
    if len(node.patterns) < 2:
        raise too_few(node, "patterns", "two alternatives")
    texts, before = [], list(bound)
    for index, item in enumerate(node.patterns):
        names = list(before)
        texts.append(_operand(p, item, names, grouped=type(item) in _OR))
        if index == 0:
            bound[:] = names
        elif set(names) != set(bound):
            reason = "all alternatives must capture the same names"
            raise Refusal("bad-pattern", reason, node, "patterns", index)
        if index < len(node.patterns) - 1 and is_irrefutable(item):
            reason = "only the last alternative may match everything"
            raise Refusal("bad-pattern", reason, node, "patterns", index)
    return f"{m.AT_BIT_OR}| ".join(texts)


_PATTERNS: dict[type, Callable[[Printer, Any, list[str]], str]] = by_class(
    {
        "MatchValue": _value,
        "MatchSingleton": _singleton,
        "MatchSequence": _sequence,
        "MatchStar": _star,
        "MatchMapping": _mapping,
        "MatchClass": _class,
        "MatchAs": _as,
        "MatchOr": _or,
    }
)
