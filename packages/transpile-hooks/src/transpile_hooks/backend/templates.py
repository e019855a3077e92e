"""JavaScript templates: expressions in which `$0`, `$1`… stand for arguments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from transpile_hooks.backend.estree import Js

_HOLE = re.compile(r"\$\d+")


class TemplateError(ValueError):
    pass


class Template(NamedTuple):
    tree: Js
    holes: tuple[int, ...]
    names: frozenset[str]
    """The identifiers in it, which the user's variables must not hide."""
    is_straight: bool
    """Whether it is one call or operation on all of its holes, in order."""
    defers: bool
    """Whether it holds a function, which may read a hole later."""


@lru_cache(maxsize=1024)
def parse_template(text: str) -> Template:
    from transpile_hooks.backend.parser import ParseError, parse_statements

    try:
        statements = parse_statements(f"({text}\n)")
    except (ParseError, ValueError) as error:
        raise TemplateError(f"the template {text!r} is no expression: {error}") from None
    if len(statements) != 1 or statements[0]["type"] != "ExpressionStatement":
        raise TemplateError(f"the template {text!r} is not one expression")
    tree = statements[0]["expression"]
    nodes = list(_nodes(tree))
    if any([node["type"].startswith("Class") for node in nodes]):
        raise TemplateError(f"the template {text!r} holds a class, which is not supported")
    names = [node["name"] for node in nodes if node["type"] == "Identifier"]
    holes = tuple([int(name[1:]) for name in names if _HOLE.fullmatch(name)])
    operands = tree.get("arguments") or tree.get("elements") or []
    if tree["type"] == "BinaryExpression":
        operands = [tree["left"], tree["right"]]
    in_order = [f"${place}" for place in range(len(holes))]
    is_straight = [(each or {}).get("name") for each in operands] == in_order
    is_straight = is_straight and not any([node["type"] == "CallExpression" for node in nodes[1:]])
    defers = any(["Function" in node["type"] for node in nodes])
    return Template(tree, holes, frozenset(names), is_straight, defers)


def check_template(text: str, count: int) -> None:
    for hole in parse_template(text).holes:
        if hole >= count:
            raise TemplateError(f"the template {text!r} uses ${hole}, and has {count} argument(s)")


def _nodes(value: Any) -> Iterator[Js]:
    """Every node, except the names of properties."""
    if isinstance(value, list):
        for item in value:
            yield from _nodes(item)
    elif isinstance(value, dict) and "type" in value:
        yield value
        for key, item in value.items():
            if key not in ("property", "key") or value.get("computed"):
                yield from _nodes(item)


def fill(value: Any, args: Sequence[Js]) -> Any:
    if isinstance(value, list):
        return [fill(item, args) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "Identifier":
        name = value["name"]
        return args[int(name[1:])] if _HOLE.fullmatch(name) else value | {"stable": False}
    fixed = () if value.get("computed") else ("property", "key")
    return {key: item if key in fixed else fill(item, args) for key, item in value.items()}
