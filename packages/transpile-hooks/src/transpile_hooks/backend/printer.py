"""ESTree as JavaScript text, with the brackets that precedence needs.

A node that has a span leaves a marker in the text, which `sourcemap` later takes out.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from compilerkit_core.source import Span
from transpile_hooks.backend.estree import Js

MARK = "\0"

_SEQUENCE, _ASSIGNMENT, _CONDITIONAL, _UNARY, _POSTFIX, _CALL, _ATOM = 0, 1, 2, 15, 16, 17, 18
_LEVELS = "??;||;&&;|;^;&;== != === !==;< > <= >= in instanceof;<< >> >>>;+ -;* / %;**"
_BINARY = {op: level for level, ops in enumerate(_LEVELS.split(";"), 3) for op in ops.split()}
_AMBIGUOUS_START = re.compile(r"(?:\0\d+\0)*(?:\{|(?:async )?function\b|class\b)")
_UNSAFE = re.compile("[\ud800-\udfff\u2028\u2029\x7f-\x9f]")


class Printer:
    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.indent = ""
        self._rules: dict[str, Callable[[Js], tuple[str, int]]] = {}

    def text(self, node: Js, level: int = _SEQUENCE) -> str:
        kind = node["type"]
        if kind == "Identifier":
            name: str = node["name"]
            return name
        rule = self._rules.get(kind)
        if rule is None:
            rule = self._rules[kind] = getattr(self, f"_{kind}")
        text, own = rule(node)
        if "span" in node:
            self.spans.append(node["span"])
            text = f"\0{len(self.spans) - 1}\0{text}"
        return text if own >= level else f"({text})"

    def _list(self, nodes: list[Js]) -> str:
        return ", ".join([self.text(node, _ASSIGNMENT) if node else "" for node in nodes])

    def _lines(self, nodes: list[Js], ending: str = "") -> str:
        outer = self.indent
        inner = self.indent = outer + "  " * (len(outer) < 80)
        lines = [f"{inner}{self.text(node)}{ending}\n" for node in nodes]
        self.indent = outer
        return f"{{\n{''.join(lines)}{outer}}}" if lines else "{}"

    def _Literal(self, node: Js) -> tuple[str, int]:
        value = node.get("value")
        if "raw" in node or "bigint" in node:
            return node.get("raw") or node["bigint"] + "n", _POSTFIX
        if isinstance(value, str):
            text = json.dumps(value, ensure_ascii=False)
            return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text), _ATOM
        if value is None or isinstance(value, bool):
            return json.dumps(value), _ATOM
        return repr(value), _POSTFIX

    def _TemplateLiteral(self, node: Js) -> tuple[str, int]:
        values = [f"${{{self.text(each)}}}" for each in node["expressions"]]
        pairs = zip(node["quasis"], [*values, ""], strict=True)
        return f"`{''.join([quasi['value']['raw'] + value for quasi, value in pairs])}`", _ATOM

    def _TaggedTemplateExpression(self, node: Js) -> tuple[str, int]:
        return self.text(node["tag"], _CALL) + self.text(node["quasi"]), _CALL

    def _ThisExpression(self, node: Js) -> tuple[str, int]:
        return "this", _ATOM

    def _MetaProperty(self, node: Js) -> tuple[str, int]:
        return f"{node['meta']['name']}.{node['property']['name']}", _ATOM

    def _ImportExpression(self, node: Js) -> tuple[str, int]:
        return f"import({self.text(node['source'], _ASSIGNMENT)})", _CALL

    def _ArrayExpression(self, node: Js) -> tuple[str, int]:
        return f"[{self._list(node['elements'])}]", _ATOM

    def _ObjectExpression(self, node: Js) -> tuple[str, int]:
        fields = node["properties"]
        if all([each.get("shorthand") for each in fields]):
            return f"{{ {self._list(fields)} }}" if fields else "{}", _ATOM
        return self._lines(fields, ","), _ATOM

    _ArrayPattern, _ObjectPattern = _ArrayExpression, _ObjectExpression

    def _Property(self, node: Js) -> tuple[str, int]:
        value, key = node["value"], self.text(node["key"], _ASSIGNMENT)
        key = f"[{key}]" if node["computed"] else key
        if node["method"] or node["kind"] != "init":
            prefix = "async " * value["async"] + "*" * value["generator"]
            prefix += "" if node["method"] else node["kind"] + " "
            return f"{prefix}{key}({self._list(value['params'])}) {self.text(value['body'])}", _ATOM
        is_short = node["shorthand"] and value.get("left", value).get("name") == key
        return ("" if is_short else f"{key}: ") + self.text(value, _ASSIGNMENT), _ATOM

    def _SpreadElement(self, node: Js) -> tuple[str, int]:
        return "..." + self.text(node["argument"], _ASSIGNMENT), _ATOM

    _RestElement = _SpreadElement

    def _FunctionExpression(self, node: Js) -> tuple[str, int]:
        head = "async " * node["async"] + "function" + "*" * node["generator"]
        name = node["id"]["name"] if node["id"] else ""
        return f"{head} {name}({self._list(node['params'])}) {self.text(node['body'])}", _POSTFIX

    _FunctionDeclaration = _FunctionExpression

    def _ArrowFunctionExpression(self, node: Js) -> tuple[str, int]:
        body = self.text(node["body"], _ASSIGNMENT)
        if node["body"]["type"] != "BlockStatement" and _AMBIGUOUS_START.match(body):
            body = f"({body})"
        return f"{'async ' * node['async']}({self._list(node['params'])}) => {body}", _ASSIGNMENT

    def _MemberExpression(self, node: Js) -> tuple[str, int]:
        owner, key = self.text(node["object"], _CALL), self.text(node["property"])
        if node["computed"]:
            return f"{owner}{'?.' * node['optional']}[{key}]", _CALL
        return f"{owner}{'?' * node['optional']}.{key}", _CALL

    def _ChainExpression(self, node: Js) -> tuple[str, int]:
        return self.text(node["expression"]), _POSTFIX

    def _CallExpression(self, node: Js) -> tuple[str, int]:
        callee = self.text(node["callee"], _CALL)
        return f"{callee}{'?.' * node['optional']}({self._list(node['arguments'])})", _CALL

    def _NewExpression(self, node: Js) -> tuple[str, int]:
        callee = self.text(node["callee"], _CALL)
        callee = f"({callee})" if "(" in callee else callee
        return f"new {callee}({self._list(node['arguments'])})", _CALL

    def _UnaryExpression(self, node: Js) -> tuple[str, int]:
        operator, argument = node["operator"], node["argument"]
        apart = operator.isalpha() or argument.get("operator", " ")[0] == operator != "!"
        return operator + " " * apart + self.text(argument, _UNARY), _UNARY

    def _UpdateExpression(self, node: Js) -> tuple[str, int]:
        argument, operator = self.text(node["argument"], _CALL), node["operator"]
        return (operator + argument, _UNARY) if node["prefix"] else (argument + operator, _POSTFIX)

    def _AwaitExpression(self, node: Js) -> tuple[str, int]:
        return "await " + self.text(node["argument"], _UNARY), _UNARY

    def _YieldExpression(self, node: Js) -> tuple[str, int]:
        argument = " " + self.text(node["argument"], _ASSIGNMENT) if node["argument"] else ""
        return "yield" + "*" * node["delegate"] + argument, _ASSIGNMENT

    def _BinaryExpression(self, node: Js) -> tuple[str, int]:
        operator = node["operator"]
        own = _BINARY[operator]
        left, right = own, own + 1
        if operator == "**":
            left, right = _POSTFIX, own
        elif operator == "??":
            left = right = _BINARY["|"]
        text = f"{self.text(node['left'], left)} {operator} {self.text(node['right'], right)}"
        # Bare, `in` would be misread at the head of a `for`.
        return text, _SEQUENCE if operator == "in" else own

    _LogicalExpression = _BinaryExpression

    def _AssignmentExpression(self, node: Js) -> tuple[str, int]:
        left, operator = self.text(node["left"]), node.get("operator", "=")
        return f"{left} {operator} {self.text(node['right'], _ASSIGNMENT)}", _ASSIGNMENT

    _AssignmentPattern = _AssignmentExpression

    def _ConditionalExpression(self, node: Js) -> tuple[str, int]:
        test = self.text(node["test"], _CONDITIONAL + 1)
        then = self.text(node["consequent"], _ASSIGNMENT)
        return f"{test} ? {then} : {self.text(node['alternate'], _ASSIGNMENT)}", _CONDITIONAL

    def _SequenceExpression(self, node: Js) -> tuple[str, int]:
        return self._list(node["expressions"]), _SEQUENCE

    def _Program(self, node: Js) -> tuple[str, int]:
        parts = [self.text(each) for each in node["body"]]
        return "".join([part + "\n" * (1 + ("\n" in part)) for part in parts]), _ATOM

    def _Verbatim(self, node: Js) -> tuple[str, int]:
        return node["text"], _ATOM

    def _BlockStatement(self, node: Js) -> tuple[str, int]:
        return self._lines(node["body"]), _ATOM

    def _EmptyStatement(self, node: Js) -> tuple[str, int]:
        return ";", _ATOM

    def _ExpressionStatement(self, node: Js) -> tuple[str, int]:
        text = self.text(node["expression"])
        return f"({text});" if _AMBIGUOUS_START.match(text) else text + ";", _ATOM

    def _VariableDeclaration(self, node: Js) -> tuple[str, int]:
        return f"{node['kind']} {self._list(node['declarations'])};", _ATOM

    def _VariableDeclarator(self, node: Js) -> tuple[str, int]:
        value = f" = {self.text(node['init'], _ASSIGNMENT)}" if node["init"] else ""
        return self.text(node["id"]) + value, _ATOM

    def _IfStatement(self, node: Js) -> tuple[str, int]:
        text = f"if ({self.text(node['test'])}) {self.text(node['consequent'])}"
        return text + (f" else {self.text(node['alternate'])}" if node["alternate"] else ""), _ATOM

    def _WhileStatement(self, node: Js) -> tuple[str, int]:
        return f"while ({self.text(node['test'])}) {self.text(node['body'])}", _ATOM

    def _DoWhileStatement(self, node: Js) -> tuple[str, int]:
        return f"do {self.text(node['body'])} while ({self.text(node['test'])});", _ATOM

    def _ForStatement(self, node: Js) -> tuple[str, int]:
        parts = [self.text(node[key]) if node[key] else "" for key in ("init", "test", "update")]
        head = "; ".join([part.removesuffix(";") for part in parts]).rstrip()
        return f"for ({head}) {self.text(node['body'])}", _ATOM

    def _ForOfStatement(self, node: Js) -> tuple[str, int]:
        word = "of" if node["type"] == "ForOfStatement" else "in"
        left, right = (
            self.text(node["left"]).removesuffix(";"),
            self.text(node["right"], _ASSIGNMENT),
        )
        head = "for await" if node.get("await") else "for"
        return f"{head} ({left} {word} {right}) {self.text(node['body'])}", _ATOM

    _ForInStatement = _ForOfStatement

    def _LabeledStatement(self, node: Js) -> tuple[str, int]:
        return f"{node['label']['name']}: {self.text(node['body'])}", _ATOM

    def _ReturnStatement(self, node: Js) -> tuple[str, int]:
        word = node["type"].removesuffix("Statement").lower()
        operand = node.get("argument") or node.get("label")
        return f"{word} {self.text(operand)};" if operand else f"{word};", _ATOM

    _ThrowStatement = _BreakStatement = _ContinueStatement = _ReturnStatement

    def _TryStatement(self, node: Js) -> tuple[str, int]:
        text = "try " + self.text(node["block"])
        if handler := node["handler"]:
            caught = f"({self.text(handler['param'])}) " if handler["param"] else ""
            text += f" catch {caught}{self.text(handler['body'])}"
        return text + (
            " finally " + self.text(node["finalizer"]) if node["finalizer"] else ""
        ), _ATOM

    def _SwitchStatement(self, node: Js) -> tuple[str, int]:
        return f"switch ({self.text(node['discriminant'])}) {self._lines(node['cases'])}", _ATOM

    def _SwitchCase(self, node: Js) -> tuple[str, int]:
        head = f"case {self.text(node['test'])}" if node["test"] else "default"
        return f"{head}: {self._lines(node['consequent'])}", _ATOM

    def _ImportDeclaration(self, node: Js) -> tuple[str, int]:
        [specifier] = node["specifiers"]
        local = specifier["local"]["name"]
        is_named = "imported" in specifier
        what = (
            f"{{ {self.text(specifier['imported'])} as {local} }}" if is_named else f"* as {local}"
        )
        return f"import {what} from {self.text(node['source'])};", _ATOM

    def _ExportNamedDeclaration(self, node: Js) -> tuple[str, int]:
        pairs = [f"{s['local']['name']} as {s['exported']['name']}" for s in node["specifiers"]]
        return f"export {{ {', '.join(pairs)} }};", _ATOM
