"""Builders for ESTree nodes, which are the dicts that their JSON would give.

Two keys are ours: "span", the place in the Python source, and "stable", on an expression that
may be evaluated later or again to the same effect.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

Js = dict[str, Any]

MAX_SAFE_INTEGER = 2**53 - 1


def name(text: str, stable: bool = True) -> Js:
    return {"type": "Identifier", "name": text, "stable": stable}


def literal(value: str | float | bool | None) -> Js:
    if isinstance(value, float) and not math.isfinite(value):
        word = name("NaN" if math.isnan(value) else "Infinity")
        return unary("-", word) | {"stable": True} if value < 0 else word
    if isinstance(value, int | float) and (value or math.copysign(1, value)) < 0:
        return unary("-", literal(-value)) | {"stable": True}
    if type(value) is int and value > MAX_SAFE_INTEGER:
        return {
            "type": "Literal",
            "value": None,
            "bigint": hex(value) if value >> 256 else str(value),
            "stable": True,
        }
    return {"type": "Literal", "value": value, "stable": True}


UNDEFINED = name("undefined")
NULL = literal(None)
THIS: Js = {"type": "ThisExpression", "stable": True}


def call(callee: Js, *args: Js) -> Js:
    return {"type": "CallExpression", "callee": callee, "arguments": list(args), "optional": False}


def new(callee: Js, *args: Js) -> Js:
    return {"type": "NewExpression", "callee": callee, "arguments": list(args)}


def member(owner: Js, key: str | Js, optional: bool = False) -> Js:
    """`owner.key` for a str, and otherwise `owner[key]`."""
    if isinstance(key, str) and not key.replace("$", "_").isidentifier():
        key = literal(key)
    access = {
        "type": "MemberExpression",
        "object": owner,
        "property": name(key) if isinstance(key, str) else key,
        "computed": not isinstance(key, str),
        "optional": optional,
    }
    return {"type": "ChainExpression", "expression": access} if optional else access


def method(owner: Js, key: str, *args: Js) -> Js:
    return call(member(owner, key), *args)


def unary(operator: str, argument: Js) -> Js:
    return {"type": "UnaryExpression", "operator": operator, "prefix": True, "argument": argument}


def binary(operator: str, left: Js, right: Js) -> Js:
    kind = "LogicalExpression" if operator in ("&&", "||", "??") else "BinaryExpression"
    return {"type": kind, "operator": operator, "left": left, "right": right}


def assign(left: Js, right: Js, operator: str = "=") -> Js:
    return {"type": "AssignmentExpression", "operator": operator, "left": left, "right": right}


def increment(argument: Js) -> Js:
    return {"type": "UpdateExpression", "operator": "++", "prefix": False, "argument": argument}


def conditional(test: Js, then: Js, otherwise: Js) -> Js:
    return {
        "type": "ConditionalExpression",
        "test": test,
        "consequent": then,
        "alternate": otherwise,
    }


def sequence(expressions: Sequence[Js]) -> Js:
    if len(expressions) == 1:
        return expressions[0]
    return {"type": "SequenceExpression", "expressions": list(expressions)}


def array(elements: Sequence[Js]) -> Js:
    return {"type": "ArrayExpression", "elements": list(elements)}


def spread(argument: Js) -> Js:
    return {"type": "SpreadElement", "argument": argument}


def record(fields: Sequence[tuple[str, Js]]) -> Js:
    return {"type": "ObjectExpression", "properties": [field(*each) for each in fields]}


def field(key: str, value: Js) -> Js:
    is_word = key.isidentifier() and key != "__proto__"
    return {
        "type": "Property",
        "key": name(key) if is_word else literal(key),
        "value": value,
        "kind": "init",
        "computed": key == "__proto__",
        "method": False,
        "shorthand": is_word and value.get("name") == key,
    }


def function(
    label: str | None, params: Sequence[Js], body: list[Js], generator: bool = False
) -> Js:
    return {
        "type": "FunctionExpression",
        "id": name(label) if label else None,
        "params": list(params),
        "body": block(body),
        "generator": generator,
        "async": False,
    }


def yield_(argument: Js, delegate: bool = False) -> Js:
    return {"type": "YieldExpression", "argument": argument, "delegate": delegate}


def block(body: list[Js]) -> Js:
    return {"type": "BlockStatement", "body": body}


def statement(expression: Js) -> Js:
    return {"type": "ExpressionStatement", "expression": expression}


def declare(kind: str, variables: Sequence[tuple[Js, Js | None]]) -> Js:
    declarations = [{"type": "VariableDeclarator", "id": a, "init": b} for a, b in variables]
    return {"type": "VariableDeclaration", "kind": kind, "declarations": declarations}


def if_(test: Js, then: list[Js], otherwise: Sequence[Js] = ()) -> Js:
    is_chain = len(otherwise) == 1 and otherwise[0]["type"] == "IfStatement"
    alternate = otherwise[0] if is_chain else block(list(otherwise)) if otherwise else None
    return {"type": "IfStatement", "test": test, "consequent": block(then), "alternate": alternate}


def try_(body: list[Js], handler: tuple[Js, list[Js]] | None, cleanup: list[Js]) -> Js:
    clause = handler and {"type": "CatchClause", "param": handler[0], "body": block(handler[1])}
    final = block(cleanup)
    return {"type": "TryStatement", "block": block(body), "handler": clause, "finalizer": final}


def jump(kind: str, label: str | None = None) -> Js:
    return {"type": f"{kind}Statement", "label": name(label) if label else None}


def leave(kind: str, argument: Js) -> Js:
    """`kind` is "Return" or "Throw"."""
    return {"type": f"{kind}Statement", "argument": argument}


def program(body: list[Js], source_type: str) -> Js:
    return {"type": "Program", "sourceType": source_type, "body": body}
