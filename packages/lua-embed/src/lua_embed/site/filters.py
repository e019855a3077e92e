"""The functions of Jingoo, soupault's template language.

The value comes last, so `x | f(a)` is `f(a, x)`, and too few arguments give a function.
"""

from __future__ import annotations

import hashlib
import html
import json
import math
import random
import re
from collections.abc import Callable, Sequence
from functools import cmp_to_key, reduce
from typing import Any
from urllib.parse import quote

from jinja2 import Undefined

from lua_embed.site.regexes import without_empty_ends
from lua_embed.site.values import PlainText, number_text


def is_null(value: Any) -> bool:
    return value is None or isinstance(value, Undefined)


def show(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return number_text(value)
    if isinstance(value, list | tuple | dict):
        return "<obj>" if isinstance(value, dict) else "<list>"
    return "" if is_null(value) else value if isinstance(value, str) else str(value)


def as_markup(value: Any) -> str:
    return html.escape(value) if isinstance(value, PlainText) else show(value)


def add(left: Any, right: Any) -> Any:
    if not (isinstance(left, str) or isinstance(right, str)):
        return left + right
    return as_markup(left) + as_markup(right)


def lookup(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _picker(function: Any, attribute: str | None) -> Callable[[Any], Any]:
    return (lambda item: lookup(item, attribute)) if attribute else function or (lambda item: item)


def _regex(pattern: str) -> re.Pattern[str]:
    """OCaml's `Str` syntax, in which `(`, `)`, `|`, `{` and `}` are plain unless escaped."""

    def swap(piece: re.Match[str]) -> str:
        text = piece[0]
        return text[1] if text in (r"\(", r"\)", r"\|") else "\\" + text if len(text) == 1 else text

    return re.compile(re.sub(r"\\.|\[\^?\]?[^\]]*\]|[(){}|]", swap, pattern), re.MULTILINE)


def _split(pattern: str, text: str) -> list[str]:
    return without_empty_ends(_regex(pattern).split(text))


def _replace(pattern: str, replacement: str, text: str) -> str:
    def expand(found: re.Match[str]) -> str:
        return re.sub(r"\\(\d)", lambda group: found[int(group[1])] or "", replacement)

    return _regex(pattern).sub(expand, show(text))


def _compare(left: Any, right: Any) -> int:
    if is_null(left) or is_null(right):
        return is_null(right) - is_null(left)
    return int(left > right) - int(left < right)


def _sort(
    items: Any,
    *,
    reverse: bool = False,
    attribute: str | None = None,
    compare: Any = _compare,
    fast: bool = False,
) -> list[Any]:
    pick, key = _picker(None, attribute), cmp_to_key(compare)
    return sorted(items, key=lambda item: key(pick(item)), reverse=reverse)


def _groupby(function: Any, items: Any, *, attribute: str | None = None) -> list[dict[str, Any]]:
    pick = _picker(*((None, function) if isinstance(function, str) else (function, attribute)))
    groups: dict[Any, list[Any]] = {}
    for item in items:
        groups.setdefault(pick(item), []).append(item)
    return [{"grouper": key, "list": members} for key, members in groups.items()]


def _batch(size: int, items: Sequence[Any], *, fill_with: Any = None) -> list[list[Any]]:
    batches = [list(items[start : start + int(size)]) for start in range(0, len(items), int(size))]
    if batches and not is_null(fill_with):
        batches[-1] += [fill_with] * (int(size) - len(batches[-1]))
    return batches


def _range(start: Any, stop: Any) -> list[Any]:
    if isinstance(start, str):
        return [chr(code) for code in _range(ord(start), ord(stop))]
    step = 1 if start < stop else -1
    return list(range(int(start), int(stop) + step, step))


def _part(start: Any, count: Any, items: Any) -> Any:
    rest = "" if is_null(items) else items[int(start) :]
    return rest if is_null(count) else rest[: int(count)]


def _flatten(items: Any) -> list[Any]:
    return [
        leaf for item in items for leaf in (_flatten(item) if isinstance(item, list) else [item])
    ]


def _extreme(choose: Any) -> Callable[..., Any]:
    return lambda items, *, attribute=None: choose(items, key=_picker(None, attribute))


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda number: abs(number),
    "attr": lambda path, value: lookup(value, path),
    "batch": _batch,
    "capitalize": lambda text: text[:1].upper() + text[1:],
    "compare": _compare,
    "compose": lambda outer, inner: lambda value: outer(inner(value)),
    "default": lambda default, value: default if is_null(value) else value,
    "divisibleby": lambda divisor, number: number % divisor == 0,
    "eq": lambda left, right: left == right,
    "escape": lambda value: html.escape(show(value)),
    "even": lambda number: number % 2 == 0,
    "exists": lambda test, items: any(map(test, items)),
    "find": lambda test, items: next(filter(test, items), None),
    "flatten": _flatten,
    "float": lambda value: float(value),
    "fmt_float": lambda digits, number: round(number, int(digits)),
    "fold": lambda function, start, items: reduce(function, items, start),
    "forall": lambda test, items: all(map(test, items)),
    "ge": lambda left, right: left >= right,
    "groupby": _groupby,
    "gt": lambda left, right: left > right,
    "int": lambda value: int(value),
    "join": lambda separator, items: show(separator).join(map(as_markup, items or ())),
    "last": lambda items: items[-1] if items else None,
    "le": lambda left, right: left <= right,
    "length": lambda items: len(items or ()),
    "list": lambda items: list(items or ()),
    "lower": lambda text: show(text).lower(),
    "lt": lambda left, right: left < right,
    "map": lambda function, items, *, attribute=None: [*map(_picker(function, attribute), items)],
    "max": _extreme(max),
    "md5": lambda text: hashlib.md5(text.lower().encode(), usedforsecurity=False).hexdigest(),
    "min": _extreme(min),
    "ne": lambda left, right: left != right,
    "nth": lambda index, items: items[int(index)],
    "odd": lambda number: number % 2 == 1,
    "random": lambda items: random.sample(items, len(items)),
    "range": _range,
    "reject": lambda test, items: [item for item in items if not test(item)],
    "replace": _replace,
    "reverse": lambda items: items[::-1],
    "round": lambda how, number: math.floor(number) if how == "floor" else math.ceil(number),
    "safe": lambda value: "".join(show(value)),
    "select": lambda test, items: list(filter(test, items)),
    "sort": _sort,
    "split": _split,
    "striptags": lambda text: re.sub(r"</?[^>]+>", "", show(text)),
    "strlen": lambda text: len(text),
    "sublist": _part,
    "substring": _part,
    "sum": lambda items: reduce(add, items, 0),
    "title": lambda text: re.sub(r"\S+", lambda word: word[0].capitalize(), text),
    "tojson": lambda value: json.dumps(value, ensure_ascii=False, default=lambda _: None),
    "trim": lambda text: show(text).strip(),
    "truncate": lambda length, text: text[: int(length)],
    "unique": lambda items: [item for n, item in enumerate(items) if item not in items[:n]],
    "upper": lambda text: show(text).upper(),
    "urlencode": lambda text, *, safe="/": quote(show(text), safe=safe, errors="surrogateescape"),
    "wordcount": lambda text: len(text.split()),
}
FUNCTIONS |= {"d": FUNCTIONS["default"], "e": FUNCTIONS["escape"]}
_GIVE_MARKUP = ("escape", "e", "safe", "join", "tojson")


def apply(name: str, *arguments: Any, **keywords: Any) -> Any:
    """Call a function, or wait for more arguments. What is made from plain text stays so."""
    function = FUNCTIONS[name]
    if "attribute" in keywords and name in ("map", "groupby") and len(arguments) == 1:
        arguments = (None, *arguments)
    if len(arguments) < function.__code__.co_argcount:
        return lambda *more, **named: apply(name, *arguments, *more, **keywords, **named)
    result = function(*arguments, **keywords)
    if name not in _GIVE_MARKUP and isinstance(arguments[-1], PlainText):
        if type(result) is list:
            return [PlainText(item) for item in result]
        return PlainText(result) if type(result) is str else result
    return result
