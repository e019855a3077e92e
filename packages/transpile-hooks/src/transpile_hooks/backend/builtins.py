"""Shorter and faster ESTree for builtins whose arguments are of known kinds."""

from __future__ import annotations

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.kinds import FLOAT, INTEGERS, LIST, NUMBERS, SMALL, STR
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.conditions import negate
from transpile_hooks.backend.emitter import Emitter
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.expressions import concatenate, text_of

_MATH = js.name("Math")
_NAMED_BY_VALUE = ("$py$getattr", "$py$hasattr")


def specialised(em: Emitter, node: ir.RuntimeCall) -> Js | None:
    args = [arg for arg in node.args if arg]
    known = [em.kind(arg) for arg in args]
    if node.name == "$py$dir" or (node.name in _NAMED_BY_VALUE and _may_name_builtin(args[1])):
        em.needs.any_attribute |= not em.in_library
    if len(args) != len(node.args):
        return None
    match node.name, args, known:
        case "$py$print", [ir.Collection(_, items)], _:
            return _print(em, items)
        case "$py$len", [value], [kinds.LIST]:
            return js.member(em.value(value), "length")
        case "$py$len", [value], [kinds.STR]:
            return em.call("$strLength", em.value(value))
        case "$toFloat" | "$py$float", [value], [kind] if kind in NUMBERS:
            return em.double(value)
        case "$py$float", [ir.Const("inf" | "-inf" as word)], _:
            return js.literal(float(str(word)))
        case "$py$int", [value], [kind] if kind in (*INTEGERS, FLOAT):
            return em.value(value) if kind in INTEGERS else em.call("$truncate", em.double(value))
        case "$py$str", [value], [kind]:
            text = text_of(em, value, "$toStr")
            return concatenate([text]) if kind == SMALL else text
        case "$py$bool", [value], _:
            return js.unary("!", negate(em.test(value)))
        case "$py$abs", [value], [kind] if kind in (FLOAT, SMALL):
            return js.method(_MATH, "abs", em.natural(value))
        case "$lesser" | "$greater", _, [kinds.SMALL, kinds.SMALL]:
            return js.method(_MATH, "min" if node.name == "$lesser" else "max", *em.values(args))
        case "$lesser" | "$greater", _, [kinds.FLOAT, kinds.FLOAT]:
            return em.call(node.name + "Float", *em.operands([(arg, em.natural) for arg in args]))
        case "$py$isinstance", [value, classes], _:
            return _isinstance(em, value, classes)
        case "$isBound", [value], _:
            return js.binary("!==", em.natural(value), js.UNDEFINED)
        case "$entryName", [name], _:
            return em.call("$entryName", js.name("$url"), em.value(name))
    return None


def _may_name_builtin(name: ir.Expr) -> bool:
    """Whether a computed attribute name may be one that the program never spells out."""
    match name:
        case ir.Const():
            return False
        case ir.Text([ir.Const(str(prefix)), *_]) | ir.Binary("+", ir.Const(str(prefix))):
            return not prefix.strip("_") or not prefix.endswith("_")
    return not isinstance(name, ir.Name | ir.Attribute | ir.Index)


def _print(em: Emitter, items: tuple[ir.Expr, ...]) -> Js | None:
    """Python evaluates every argument before it converts one, which shows for a mutable one."""
    is_settled = [em.kind(item) in (*NUMBERS, STR, kinds.BOOL, kinds.NONE) for item in items[:-1]]
    if not all(is_settled) or any([isinstance(item, ir.Star) for item in items]):
        return None
    if len(items) > 1 and em.kind(items[-1]) in (kinds.ANY, LIST, kinds.TUPLE, kinds.DICT):
        return None
    texts = em.operands([(item, lambda e: text_of(em, e, "$toStr")) for item in items])
    spaced = [part for text in texts for part in (js.literal(" "), text)][1:]
    return em.call("$write", concatenate([*spaced, js.literal("\n")]))


def _isinstance(em: Emitter, value: ir.Expr, classes: ir.Expr) -> Js:
    def translate(expr: ir.Expr) -> Js:
        """A type that is only tested for needs no constructor."""
        if isinstance(expr, ir.Collection) and expr.kind == "tuple":
            items = em.operands([(item, translate) for item in expr.items])
            return js.new(em.runtime("$Tuple"), js.array(items))
        return em.runtime(expr.name) if isinstance(expr, ir.Runtime) else em.value(expr)

    return em.call("$py$isinstance", *em.operands([(value, em.value), (classes, translate)]))
