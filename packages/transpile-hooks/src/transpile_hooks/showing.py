"""The intermediate stages as `--emit` shows them."""

from __future__ import annotations

from dataclasses import make_dataclass
from functools import cache
from typing import Any

from compilerkit_core.dump import dump
from compilerkit_core.nodes import Node, field_names
from compilerkit_core.source import Span
from compilerkit_core.visit import rewrite
from transpile_hooks import ir
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.parser import parse_statements


def ir_outline(program: ir.Program) -> str:
    shown = [rewrite(module, _with_type) for module in program.modules if not module.is_library]
    return "".join([dump(module) + "\n" for module in shown])


def _with_type(node: Node) -> Node:
    """`dump` passes over annotations, so a known type becomes a field of a look-alike node."""
    if not isinstance(node, ir.Expr) or node.type == ir.ANY:
        return node
    cls: type = type(node)
    typed: Node = _typed(cls)(*[getattr(node, name) for name in field_names(cls)], node.type)
    return typed


@cache
def _typed(cls: type[Node]) -> type:
    return make_dataclass(cls.__name__, [*field_names(cls), "type"], bases=(Node,), eq=False)


def standard_estree(value: Any) -> Any:
    """A tree without our own keys and nodes, and with `loc` pointing into the Python source."""
    if isinstance(value, list):
        return [standard_estree(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("type") == "Program":
        parts = [parse_statements(s["text"]) if "text" in s else [s] for s in value["body"]]
        value = value | {"body": [statement for part in parts for statement in part]}
    if value.get("type") == "ChainExpression" and (spelled := _unchained(value["expression"])):
        return standard_estree(spelled)
    result = {k: standard_estree(item) for k, item in value.items() if k not in ("span", "stable")}
    # JSON holds neither value, and Babel's converter would take a null there for `null`.
    if "regex" in result:
        del result["value"]
    elif "bigint" in result:
        result = standard_estree(js.call(js.name("BigInt"), js.literal(result["bigint"])))
    return result | {"loc": _location(value["span"])} if "span" in value else result


def _unchained(chain: Js) -> Js | None:
    """`a?.b.c` as `((_) => _ == null ? undefined : _.b.c)(a)`, or None for a lone `a?.b`.

    Babel's converter keeps a `?.` only at the end of a chain.
    """
    links = [chain]
    while links[-1]["type"] in ("MemberExpression", "CallExpression"):
        links.append(links[-1].get("object") or links[-1]["callee"])
    first = max([place for place, link in enumerate(links) if link.get("optional")], default=0)
    if first == 0:
        return None
    # A method that is called optionally must keep its owner.
    keeps_owner = links[first]["type"] == "CallExpression" and "object" in links[first + 1]
    held = js.name("$_")
    rest = tested = links[first + 1] | {"object": held} if keeps_owner else held
    for place in range(first, -1, -1):
        key = "object" if "object" in links[place] else "callee"
        rest = links[place] | {key: rest, "optional": links[place]["optional"] and place != first}
    if any([link["optional"] for link in links[:first]]):
        rest = {"type": "ChainExpression", "expression": rest}
    body = js.conditional(js.binary("==", tested, js.NULL), js.UNDEFINED, rest)
    arrow = js.function(None, [held], []) | {"type": "ArrowFunctionExpression", "expression": True}
    return js.call(arrow | {"body": body}, links[first + 1 + keeps_owner])


def _location(span: Span) -> dict[str, object]:
    start, end = [span.source.position(offset) for offset in (span.start, span.end)]
    return {
        "source": span.source.name,
        "start": {"line": start[0], "column": start[1] - 1},
        "end": {"line": end[0], "column": end[1] - 1},
    }
