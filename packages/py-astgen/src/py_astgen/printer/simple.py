"""Statements that hold no others."""

from __future__ import annotations
import __future__

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from py_astgen import nodes as n
from py_astgen.names import objection
from py_astgen.printer.blocks import type_comment
from py_astgen.printer.functions import annotation, type_parameters
from py_astgen.printer.marks import END_MAYBE, MAYBE, listed
from py_astgen.printer.operators import SIGNS
from py_astgen.printer.primaries import NAME, single_target, target
from py_astgen.printer.state import (
    ATOM,
    BARE_TUPLE,
    EXPRESSIONS,
    STATEMENT,
    TEST,
    Printer,
    Refusal,
    expression,
    too_few,
)
from py_astgen.schema import classes, sized

_ALIAS = classes("alias")
_MAX_IMPORT_LEVEL = 10_000
_LINES_SEARCHED = 200
# That one changes the grammar, and with it the meaning of `!=`.
_FEATURES = set(__future__.all_feature_names) - {"barry_as_FLUFL"}


def expression_statement(p: Printer, node: n.Expr, margin: str) -> None:
    value = node.value
    p.lines.append(f"{margin}{MAYBE}{EXPRESSIONS[type(value)](p, value, STATEMENT)}{END_MAYBE}")


def assign(p: Printer, node: n.Assign, margin: str) -> None:
    targets, value = node.targets, node.value
    if len(targets) == 1:
        only: Any = targets[0]
        left = (type(only) in NAME and p.names.get(only.id)) or target(p, only)
    elif targets:
        left = " = ".join([target(p, item) for item in targets])
    else:
        raise too_few(node, "targets")
    right = EXPRESSIONS[type(value)](p, value, STATEMENT)
    p.lines.append(f"{margin}{left} = {MAYBE}{right}{END_MAYBE}")
    if node.type_comment is not None:
        type_comment(p, node)


def augmented_assign(p: Printer, node: n.AugAssign, margin: str) -> None:
    left, right = single_target(p, node.target), expression(p, node.value)
    p.lines.append(f"{margin}{left} {SIGNS[type(node.op)]}= {MAYBE}{right}{END_MAYBE}")


def annotated_assign(p: Printer, node: n.AnnAssign, margin: str) -> None:
    left = single_target(p, node.target)
    if p.scope.declares:
        p.declaring[p.scope] = None
    if not node.simple and type(node.target) in NAME:
        left = f"({left})"
    right = "" if node.value is None else f" = {MAYBE}{expression(p, node.value)}{END_MAYBE}"
    p.lines.append(f"{margin}{left}: {annotation(p, node.annotation)}{right}")


def type_alias(p: Printer, node: n.TypeAlias, margin: str) -> None:
    p.require((3, 12), "a `type` statement", node)
    name = target(p, node.name)
    if type(node.name) not in NAME:
        raise Refusal("bad-target", "a type alias needs a plain name", node, "name")
    generic = type_parameters(p, node.type_params) if node.type_params else ""
    value = annotation(p, node.value, lazy=True)
    p.lines.append(f"{margin}type {name}{generic} = {MAYBE}{value}{END_MAYBE}")


def return_(p: Printer, node: n.Return, margin: str) -> None:
    scope, value = p.scope, node.value
    if scope.kind == "module" or scope.kind == "class":
        raise Refusal("misplaced", "`return` is outside a function")
    if scope.under_except_star:
        raise Refusal("misplaced", "`return` cannot leave an `except*` block")
    if value is None:
        p.lines.append(f"{margin}return")
        return
    if scope.returned is None:
        scope.returned = node
    text = EXPRESSIONS[type(value)](p, value, BARE_TUPLE)
    p.lines.append(f"{margin}return {MAYBE}{text}{END_MAYBE}")


def jump(p: Printer, node: n.Break | n.Continue, margin: str) -> None:
    word = type(node).__name__.lower()
    if p.scope.in_except_star:
        raise Refusal("misplaced", f"`{word}` cannot leave an `except*` block")
    if not p.scope.in_loop and p.scope.kind != "fragment":
        raise Refusal("misplaced", f"`{word}` is outside a loop")
    p.lines.append(margin + word)


def pass_(p: Printer, node: n.Pass, margin: str) -> None:
    p.lines.append(f"{margin}pass")


def delete(p: Printer, node: n.Delete, margin: str) -> None:
    texts = [target(p, item, ATOM, "delete") for item in node.targets]
    if not texts:
        raise too_few(node, "targets")
    p.lines.append(f"{margin}del {', '.join(texts)}")


def raise_(p: Printer, node: n.Raise, margin: str) -> None:
    exc = node.exc
    if hasattr(node, "type"):
        raise TypeError  # An old shape, for the bridge.
    text = "raise" if exc is None else f"raise {EXPRESSIONS[type(exc)](p, exc, TEST)}"
    if node.cause is not None:
        if exc is None:
            raise Refusal("misplaced", "a cause needs an exception", node, "cause")
        text += f" from {expression(p, node.cause)}"
    p.lines.append(margin + text)


def assert_(p: Printer, node: n.Assert, margin: str) -> None:
    message = "" if node.msg is None else f", {MAYBE}{expression(p, node.msg)}{END_MAYBE}"
    p.lines.append(f"{margin}assert {MAYBE}{expression(p, node.test)}{END_MAYBE}{message}")


def declaration(p: Printer, node: n.Global | n.Nonlocal, margin: str) -> None:
    if isinstance(node.names, str):
        raise TypeError
    names = [p.name(name) for name in node.names]
    if not names:
        raise too_few(node, "names")
    scope, word = p.scope, type(node).__name__.lower()
    scope.declares = True
    if scope not in p.declaring:
        # A name that the scope has not mentioned yet is seldom wrong, which spares a walk.
        earlier = p.lines[scope.first_line : scope.first_line + _LINES_SEARCHED]
        text = "\n".join(earlier)
        is_new = not any(
            ["__" in name or (name in text and _mentions(text, name)) for name in names]
        )
        if (
            len(earlier) == _LINES_SEARCHED
            or not is_new
            or (word == "nonlocal" and not _are_assigned_outside(p, names))
        ):
            p.declaring[scope] = None
    p.lines.append(f"{margin}{word} {', '.join(names)}")


def _mentions(text: str, name: str) -> bool:
    """Errs towards yes: a word in a string or after a dot counts too."""
    for before, after in pairwise(text.split(name)):
        if not before[-1:].isidentifier() and not after[:1].isidentifier():
            return True
    return False


def _are_assigned_outside(p: Printer, names: list[str]) -> bool:
    """Whether the enclosing function, which declares nothing, plainly assigns these names."""
    scope, outer = p.scope, p.scope.parent
    if not outer or outer.declares or not outer.kind.endswith("function"):
        return False
    header = p.lines[outer.first_line]
    start = header[: len(header) - len(header.lstrip(" \t"))] + p.indent
    lines = p.lines[outer.first_line : outer.first_line + _LINES_SEARCHED]
    assigned = {line.partition(" = ")[0] for line in lines[: scope.first_line - outer.first_line]}
    is_generic = getattr(scope.node, "type_params", None)
    return not is_generic and all([start + name in assigned for name in names])


def _module(name: str) -> str:
    """A module is a file that we don't write, so its name is never changed."""
    parts = str.split(name, ".")
    for part in parts:
        if reason := objection(part):
            raise Refusal("bad-identifier", f"cannot import the module: {reason}", name)
    return ".".join(parts)


def _aliases(node: n.Import | n.ImportFrom) -> Sequence[n.alias]:
    if not sized(node.names):
        raise too_few(node, "names")
    if not _ALIAS.issuperset([type(item) for item in node.names]):
        raise TypeError
    return node.names


def _imported_module(p: Printer, node: n.alias) -> str:
    text = _module(node.name)
    if node.asname is not None:
        return f"{text} as {p.name(node.asname, is_bound=True)}"
    p.name(text.partition(".")[0], is_bound=True)
    return text


def _imported_member(p: Printer, node: n.alias) -> str:
    if node.name == "*":
        raise Refusal("misplaced", "`*` must be the only name of an import, without `as`")
    if node.asname is None:
        return p.name(node.name, is_bound=True)
    return f"{p.name(node.name)} as {p.name(node.asname, is_bound=True)}"


def import_(p: Printer, node: n.Import, margin: str) -> None:
    p.lines.append(f"{margin}import {', '.join([_imported_module(p, x) for x in _aliases(node)])}")


def import_from(p: Printer, node: n.ImportFrom, margin: str) -> None:
    level, names = node.level or 0, _aliases(node)
    if not 0 <= level <= _MAX_IMPORT_LEVEL or not (level or node.module):
        raise Refusal("bad-import", "expected a module, or a level of 1 or more")
    module = "." * level + (_module(node.module) if node.module else "")
    if module == "__future__":
        _future(p, node)
    if len(names) == 1 and names[0].name == "*" and names[0].asname is None:
        if p.scope.parent:
            raise Refusal("misplaced", "`import *` is only allowed at module level")
        text = "*"
    else:
        text = f"{MAYBE}{listed([_imported_member(p, item) for item in names])}{END_MAYBE}"
    p.lines.append(f"{margin}from {module} import {text}")


def _future(p: Printer, node: Any) -> None:
    if not any([node is allowed for allowed in p.futures]):
        raise Refusal("misplaced", "a `__future__` import must be at the start of its module")
    p.futures = p.futures[1:]
    for item in node.names:
        if item.name not in _FEATURES:
            raise Refusal("bad-import", f"`{item.name}` is not a supported future feature", item)
        p.lazy_annotations |= item.name == "annotations"
