"""JavaScript text as ESTree, by way of tree-sitter's syntax tree."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Any

import tree_sitter
import tree_sitter_javascript

from transpile_hooks.backend import estree
from transpile_hooks.backend.estree import Js

Syntax = tree_sitter.Node


class ParseError(Exception):
    pass


# Nodes that only need their fields renamed: the ESTree type, and then `key=field` pairs.
_PLAIN = {
    "assignment_expression": "AssignmentExpression left=left right=right",
    "augmented_assignment_expression": "AssignmentExpression left=left right=right",
    "assignment_pattern": "AssignmentPattern left=left right=right",
    "ternary_expression": "ConditionalExpression test=condition consequent=consequence "
    "alternate=alternative",
    "variable_declarator": "VariableDeclarator id=name init=value",
    "if_statement": "IfStatement test=condition consequent=consequence alternate=alternative",
    "while_statement": "WhileStatement test=condition body=body",
    "do_statement": "DoWhileStatement test=condition body=body",
    "try_statement": "TryStatement block=body handler=handler finalizer=finalizer",
    "catch_clause": "CatchClause param=parameter body=body",
    "labeled_statement": "LabeledStatement label=label body=body",
    "break_statement": "BreakStatement label=label",
    "continue_statement": "ContinueStatement label=label",
    "empty_statement": "EmptyStatement",
    "this": "ThisExpression",
    "super": "Super",
}
# Nodes with one operand, and nodes with a list: the ESTree type and the key.
_SINGLE = {
    "expression_statement": ("ExpressionStatement", "expression"),
    "return_statement": ("ReturnStatement", "argument"),
    "throw_statement": ("ThrowStatement", "argument"),
    "await_expression": ("AwaitExpression", "argument"),
    "spread_element": ("SpreadElement", "argument"),
    "rest_pattern": ("RestElement", "argument"),
}
_LISTS = {
    "statement_block": ("BlockStatement", "body"),
    "class_body": ("ClassBody", "body"),
    "sequence_expression": ("SequenceExpression", "expressions"),
    "object": ("ObjectExpression", "properties"),
    "object_pattern": ("ObjectPattern", "properties"),
}
_TRANSPARENT = ("parenthesized_expression", "else_clause", "finally_clause", "class_heritage")
_ESCAPE = re.compile(r"\\(?:u\{(\w+)\}|u(\w{4})|x(\w\w)|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_javascript.language()))


def parse_statements(text: str) -> list[Js]:
    root = _parser().parse(text.encode(errors="replace")).root_node
    if root.has_error:
        raise ParseError("it is not valid JavaScript")
    return _all(root)


def _parts(node: Syntax | None) -> list[Syntax]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _all(node: Syntax | None) -> list[Js]:
    return [_convert(child) for child in _parts(node)]


def _text(node: Syntax | None) -> str:
    return (node.text or b"").decode() if node else ""


def _field(node: Syntax, name: str) -> Any:
    child = node.child_by_field_name(name)
    return _convert(child) if child and child.is_named else None


def _has(node: Syntax, token: str) -> bool:
    return any([child.type == token for child in node.children])


def _convert(node: Syntax) -> Js:
    kind = node.type
    if kind == "shorthand_property_identifier" or kind == "shorthand_property_identifier_pattern":
        return estree.field(_text(node), estree.name(_text(node))) | {
            "key": estree.name(_text(node)),
            "shorthand": True,
        }
    if kind in ("identifier", "property_identifier", "statement_identifier", "undefined"):
        return estree.name(_text(node))
    if kind in _TRANSPARENT or kind == "computed_property_name":
        return _convert(_parts(node)[0])
    if kind in _PLAIN:
        name, *pairs = _PLAIN[kind].split()
        result: Js = {"type": name} | {
            p.split("=")[0]: _field(node, p.split("=")[1]) for p in pairs
        }
        if name == "AssignmentExpression":
            result["operator"] = _text(node.child_by_field_name("operator")) or "="
        return result
    if kind in _SINGLE:
        return {"type": _SINGLE[kind][0], _SINGLE[kind][1]: next(iter(_all(node)), None)}
    if kind in _LISTS:
        return {"type": _LISTS[kind][0], _LISTS[kind][1]: _all(node)}
    if kind not in _SPECIAL:
        raise ParseError(f"`{kind.replace('_', ' ')}` is not supported here")
    return _SPECIAL[kind](node)


def _unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        digits = match[1] or match[2] or match[3]
        return chr(int(digits, 16)) if digits else _ESCAPED.get(match[4], match[4])

    return _ESCAPE.sub(character, text)


def _number(node: Syntax) -> Js:
    raw = _text(node)
    if raw.endswith("n"):
        return {"type": "Literal", "value": None, "bigint": str(int(raw[:-1], 0)), "raw": raw}
    value = int(raw, 0) if raw.isdigit() or raw[:2].lower() in ("0x", "0o", "0b") else float(raw)
    return {"type": "Literal", "value": value, "raw": raw}


def _regex(node: Syntax) -> Js:
    regex = {key: _text(node.child_by_field_name(key)) for key in ("pattern", "flags")}
    return {"type": "Literal", "value": None, "regex": regex, "raw": _text(node)}


def _template(node: Syntax) -> Js:
    holes = [part for part in _parts(node) if part.type == "template_substitution"]
    edges = [node.start_byte + 1, *[e for h in holes for e in h.byte_range], node.end_byte - 1]
    data, base = node.text or b"", node.start_byte
    raws = [
        data[a - base : b - base].decode() for a, b in zip(edges[::2], edges[1::2], strict=True)
    ]
    quasis = [
        {"type": "TemplateElement", "value": {"raw": raw, "cooked": _unescape(raw)}, "tail": False}
        for raw in raws
    ]
    quasis[-1]["tail"] = True
    return {"type": "TemplateLiteral", "quasis": quasis, "expressions": [_all(h)[0] for h in holes]}


def _array(node: Syntax) -> Js:
    elements: list[Js | None] = []
    previous = "["
    for child in node.children[1:-1]:
        if child.type != "," and child.type != "comment":
            elements.append(_convert(child))
        elif child.type == "," and previous in "[,":
            elements.append(None)
        previous = child.type
    return {
        "type": "ArrayExpression" if node.type == "array" else "ArrayPattern",
        "elements": elements,
    }


def _access(node: Syntax) -> Js:
    """A member or a call. The outermost of a run that holds `?.` is a ChainExpression."""
    inner = node.child_by_field_name("object") or node.child_by_field_name("function")
    arguments = node.child_by_field_name("arguments")
    assert inner is not None
    if inner.type == "import":
        return {"type": "ImportExpression", "source": _all(arguments)[0]}
    head = _convert(inner)
    in_chain = head["type"] == "ChainExpression" and inner.type != "parenthesized_expression"
    head = head["expression"] if in_chain else head
    if arguments and arguments.type == "template_string":
        return {"type": "TaggedTemplateExpression", "tag": head, "quasi": _template(arguments)}
    if arguments:
        result = estree.call(head, *_all(arguments))
    else:
        result = estree.member(head, _field(node, "index") or _field(node, "property")["name"])
    result["optional"] = _has(node, "optional_chain") or _has(node, "?.")
    return (
        {"type": "ChainExpression", "expression": result}
        if in_chain or result["optional"]
        else result
    )


def _operation(node: Syntax) -> Js:
    operator = _text(node.child_by_field_name("operator"))
    if node.type == "binary_expression":
        return estree.binary(operator, _field(node, "left"), _field(node, "right"))
    result = estree.unary(operator, _field(node, "argument"))
    if node.type == "update_expression":
        result |= {"type": "UpdateExpression", "prefix": node.children[0].type == operator}
    return result


def _function(node: Syntax) -> Js:
    single, body = _field(node, "parameter"), _field(node, "body")
    params = [single] if single else _all(node.child_by_field_name("parameters"))
    result = estree.function(None, params, [], _has(node, "*"))
    result |= {"body": body, "async": _has(node, "async")}
    if node.type == "arrow_function":
        is_short = body["type"] != "BlockStatement"
        return result | {"type": "ArrowFunctionExpression", "expression": is_short}
    if node.type == "method_definition":
        return result
    kind = "FunctionDeclaration" if node.type.endswith("declaration") else "FunctionExpression"
    return result | {"type": kind, "id": _field(node, "name")}


def _property(node: Syntax) -> Js:
    keys = [node.child_by_field_name(name) for name in ("key", "name", "property", "left")]
    key = next(filter(None, keys))
    result = estree.field("_", estree.NULL) | {"computed": key.type == "computed_property_name"}
    if node.type == "object_assignment_pattern":
        name = estree.name(_text(key))
        default = {"type": "AssignmentPattern", "left": name, "right": _field(node, "right")}
        return result | {"key": name, "value": default, "shorthand": True}
    is_method = node.type == "method_definition"
    result |= {
        "key": _convert(key),
        "value": _function(node) if is_method else _field(node, "value"),
    }
    accessor = "get" if _has(node, "get") else "set" if _has(node, "set") else None
    if node.parent and node.parent.type == "class_body":
        role = accessor or ("constructor" if _text(key) == "constructor" else "method")
        kind = "MethodDefinition" if is_method else "PropertyDefinition"
        return result | {"type": kind, "kind": role, "static": _has(node, "static")}
    return result | {"kind": accessor or "init", "method": is_method and not accessor}


def _class(node: Syntax) -> Js:
    parent = next((_convert(part) for part in _parts(node) if part.type == "class_heritage"), None)
    name, body = _field(node, "name"), _field(node, "body")
    kind = "ClassExpression" if node.type == "class" else "ClassDeclaration"
    return {"type": kind, "id": name, "superClass": parent, "body": body}


def _for(node: Syntax) -> Js:
    def clause(name: str) -> Any:
        part = _field(node, name) or {"type": "EmptyStatement"}
        return None if part["type"] == "EmptyStatement" else part

    init, test, update = clause("initializer"), clause("condition"), clause("increment")
    body = _field(node, "body")
    return {"type": "ForStatement", "init": init, "test": test, "update": update, "body": body}


def _for_each(node: Syntax) -> Js:
    left, kind = _field(node, "left"), _text(node.child_by_field_name("kind"))
    return {
        "type": "ForOfStatement" if _has(node, "of") else "ForInStatement",
        "left": estree.declare(kind, [(left, None)]) if kind else left,
        "right": _field(node, "right"),
        "body": _field(node, "body"),
        "await": _has(node, "await"),
    }


def _switch(node: Syntax) -> Js:
    cases = []
    for case in _parts(node.child_by_field_name("body")):
        body = [_convert(each) for each in case.children_by_field_name("body")]
        cases.append({"type": "SwitchCase", "test": _field(case, "value"), "consequent": body})
    return {"type": "SwitchStatement", "discriminant": _field(node, "value"), "cases": cases}


def _declaration(node: Syntax) -> Js:
    return {
        "type": "VariableDeclaration",
        "kind": node.children[0].type,
        "declarations": _all(node),
    }


def _meta(node: Syntax) -> Js:
    meta, name = _text(node).split(".")
    return {"type": "MetaProperty", "meta": estree.name(meta), "property": estree.name(name)}


_SPECIAL: dict[str, Callable[[Syntax], Js]] = {
    "number": _number,
    "string": lambda node: estree.literal(_unescape(_text(node)[1:-1])),
    "true": lambda node: estree.literal(True),
    "false": lambda node: estree.literal(False),
    "null": lambda node: estree.literal(None),
    "regex": _regex,
    "template_string": _template,
    "meta_property": _meta,
    "new_expression": lambda node: estree.new(
        _field(node, "constructor"), *_all(node.child_by_field_name("arguments"))
    ),
    "yield_expression": lambda node: estree.yield_(_all(node)[0], _has(node, "*")),
    "for_statement": _for,
    "for_in_statement": _for_each,
    "switch_statement": _switch,
    **dict.fromkeys(["class", "class_declaration"], _class),
    **dict.fromkeys(["array", "array_pattern"], _array),
    **dict.fromkeys(["member_expression", "subscript_expression", "call_expression"], _access),
    **dict.fromkeys(["unary_expression", "binary_expression", "update_expression"], _operation),
    **dict.fromkeys(["lexical_declaration", "variable_declaration"], _declaration),
    **dict.fromkeys(["pair", "pair_pattern", "object_assignment_pattern"], _property),
    **dict.fromkeys(["method_definition", "field_definition"], _property),
    **dict.fromkeys(["arrow_function", "function_expression", "function_declaration"], _function),
    **dict.fromkeys(["generator_function", "generator_function_declaration"], _function),
}
