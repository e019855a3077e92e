"""Simple generators as closures that give the next item, which V8 runs twice as fast.

    while (more()) {         case 0: if (!more()) { $at = 2; continue; }
      yield item;                    $at = 1; return item;
    }                        case 1: $at = 0; continue;
                             case 2: return;

This serves a generator that only ever yields as a statement, and outside any `try`, so that
`send` and `throw` have nothing to reach. The others stay JavaScript generators.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from transpile_hooks.backend import estree as js
from transpile_hooks.backend.estree import Js

_AT, _RUN = js.name("$at"), "$run$"
_LOOPS = ("WhileStatement", "ForStatement")
_SPLITTABLE = (*_LOOPS, "IfStatement", "BlockStatement", "LabeledStatement")

_Targets = dict[tuple[str, str | None], Js]
"""The state to which each `break` or `continue`, with or without a label, leads."""


class _TooHard(Exception):
    pass


def as_machine(body: list[Js]) -> list[Js] | None:
    """The body of a function that returns the closure, or None if the generator is not simple."""
    start = next(i for i, each in enumerate(body) if each["type"] != "VariableDeclaration")
    machine = _Machine()
    try:
        machine.add(body[start:], {})
    except _TooHard:
        return None
    switch = {"type": "SwitchStatement", "discriminant": _AT, "cases": machine.cases}
    loop = {"type": "WhileStatement", "test": js.literal(True), "body": js.block([switch])}
    step = js.function(
        None, [], [{"type": "LabeledStatement", "label": js.name(_RUN), "body": loop}]
    )
    state = js.declare("let", [(_AT, js.literal(0)), *[(name, None) for name in machine.hoisted]])
    return [*body[:start], state, js.leave("Return", step)]


def _yields(value: Any) -> bool:
    if isinstance(value, list):
        return any([_yields(item) for item in value])
    if not isinstance(value, dict) or "Function" in value.get("type", ""):
        return False
    return value.get("type") == "YieldExpression" or _yields(list(value.values()))


class _Machine:
    def __init__(self) -> None:
        self.cases: list[Js] = []
        self.hoisted: list[Js] = []
        self.out: list[Js] = []
        self.enter(js.literal(None))

    def enter(self, state: Js) -> None:
        """Start a case. Jumps to it that are already written share the literal."""
        state["value"], self.out = len(self.cases), []
        self.cases.append({"type": "SwitchCase", "test": state, "consequent": self.out})

    def add(self, statements: Sequence[Js], targets: _Targets) -> None:
        for node in statements:
            kind = node["type"]
            if not _yields(node):
                self.out.append(_redirect(node, targets))
            elif kind == "ExpressionStatement":
                self.suspend(node)
            elif kind not in _SPLITTABLE or _yields(
                [node.get(k) for k in ("init", "test", "update")]
            ):
                raise _TooHard
            else:
                self.split(node, targets)

    def suspend(self, node: Js) -> None:
        value = node["expression"]
        if value["type"] != "YieldExpression" or value["delegate"] or _yields(value["argument"]):
            raise _TooHard
        after = js.literal(None)
        place = {"span": node["span"]} if "span" in node else {}
        self.out += [
            js.statement(js.assign(_AT, after)),
            js.leave("Return", value["argument"]) | place,
        ]
        self.enter(after)

    def split(self, node: Js, targets: _Targets) -> None:
        kind = node["type"]
        top, other, end = js.literal(None), js.literal(None), js.literal(None)
        place = {"span": node["span"]} if "span" in node else {}
        if kind == "BlockStatement":
            self.add(node["body"], targets)
            return
        if kind == "LabeledStatement":
            self.add([node["body"]], targets | {("BreakStatement", node["label"]["name"]): end})
        elif kind == "IfStatement":
            self.out.append(js.if_(js.unary("!", node["test"]), _go(other)) | place)
            self.add([node["consequent"]], targets)
            self.out += _go(end)
            self.enter(other)
            self.add([node["alternate"]] if node["alternate"] else [], targets)
        else:
            for each in (node.get("init") or {}).get("declarations", ()):
                self.hoisted.append(each["id"])
                if each["init"]:
                    self.out.append(js.statement(js.assign(each["id"], each["init"])) | place)
            self.enter(top)
            self.out.append(js.if_(js.unary("!", node["test"]), _go(end)) | place)
            exits: _Targets = {("BreakStatement", None): end, ("ContinueStatement", None): other}
            self.add([node["body"]], targets | exits)
            self.enter(other)
            self.out += [js.statement(node["update"])] if node.get("update") else []
            self.out += _go(top)
        self.enter(end)


def _go(state: Js) -> list[Js]:
    return [js.statement(js.assign(_AT, state)), js.jump("Continue", _RUN)]


def _redirect(node: Any, targets: _Targets) -> Any:
    """A statement without yields, with its ways out turned into changes of state."""
    if isinstance(node, list):
        return [_redirect(item, targets) for item in node]
    kind = node.get("type", "") if isinstance(node, dict) else ""
    if kind == "ReturnStatement":
        if node["argument"] != js.NULL:
            raise _TooHard
        return js.leave("Return", js.UNDEFINED)
    if kind in ("BreakStatement", "ContinueStatement"):
        state = targets.get((kind, node["label"] and node["label"]["name"]))
        return js.block(_go(state)) if state else node
    if not kind.endswith(("Statement", "Clause")):
        return node
    if kind in _LOOPS:
        targets = {key: state for key, state in targets.items() if key[1]}
    return {key: _redirect(item, targets) for key, item in node.items()}
