"""ESTree for calls: of known functions, of methods, of the runtime, and of anything else."""

from __future__ import annotations

from collections.abc import Sequence

from transpile_hooks import ir, signatures
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.inference import Callee
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.access import is_self, is_special
from transpile_hooks.backend.builtins import specialised
from transpile_hooks.backend.emitter import Emitter, Operand, emits
from transpile_hooks.backend.estree import Js
from transpile_hooks.linker.index import runtime_index
from transpile_hooks.linker.link import EXACT_TESTS, direct_method, dispatcher_name

# The methods of JavaScript's arrays, strings, numbers and functions, which Python's lack.
_NATIVE_NAMES = """
    anchor apply at big bind blink bold call concat constructor entries every fill filter fixed
    flat includes link map match normalize push reduce repeat search shift slice small some splice
    strike sub substr substring sup trim unshift valueOf toString forEach indexOf
"""
_NATIVE_METHODS = frozenset(_NATIVE_NAMES.split())


@emits(ir.Call)
def _call(em: Emitter, node: ir.Call) -> Js:
    if callee := em.facts.callee(node):
        return _known(em, node, callee)
    if isinstance(node.callee, ir.Attribute) and (result := _method(em, node, node.callee)):
        return result
    if node.keywords:
        return _with_keywords(em, node)
    is_function = isinstance(node.callee, ir.Runtime | ir.Function)

    def function(expr: ir.Expr) -> Js:
        return em.value(expr) if is_function else em.call("$fn", em.value(expr))

    return js.call(*em.operands([(node.callee, function), *_each(em, node.args)]))


def _each(em: Emitter, args: Sequence[ir.Expr]) -> list[Operand]:
    return [(arg, em.value) for arg in args]


def _optional(em: Emitter, first: Operand | None, args: Sequence[Operand | None]) -> list[Js]:
    given = iter(em.operands([each for each in (first, *args) if each]))
    return [
        next(given) if each else js.UNDEFINED for each in ([first] if first else []) + list(args)
    ]


def _known(em: Emitter, node: ir.Call, callee: Callee) -> Js:
    function, bound = callee.function, em.facts.bound_calls[id(node)]
    operands: list[Operand | None] = []
    for parameter, arg in zip(function.parameters, bound, strict=False):
        is_raw = callee.is_private and em.facts.variable(parameter.variable) == kinds.FLOAT
        operands.append((arg, em.natural if is_raw else em.value) if arg else None)
    target, *args = _optional(em, (node.callee, em.value), operands)
    if not callee.is_private and is_flat(function):
        target = js.member(target, "$flat")
    result = js.call(target, *args)
    return (
        em.call("$toFloat", result)
        if em.kind(node) == kinds.FLOAT and not callee.is_private
        else result
    )


def is_flat(function: ir.Function) -> bool:
    """Whether a wrapper stands between Python's calls and the JavaScript function."""
    return function.kind != "plain" or not signatures.is_positional(
        signatures.signature_of(function)
    )


def _method(em: Emitter, node: ir.Call, method: ir.Attribute) -> Js | None:
    owner, name = method.owner, method.name
    em.needs.attributes.add(name)
    declaration = runtime_index().declarations.get(f"${em.kind(owner)}${name}")
    if declaration and declaration.signature and f"${em.kind(owner)}" in EXACT_TESTS:
        bound = signatures.bind(declaration.signature, (owner, *node.args), node.keywords)
        if bound is not None:
            return _runtime_call(em, ir.RuntimeCall(declaration.name, tuple(bound)))
    if node.keywords:
        return None
    if isinstance(owner, ir.RuntimeCall) and owner.name == "$py$super" and len(owner.args) == 2:
        cls, instance = owner.args
        if cls and instance and is_self(em, instance):
            found = ir.RuntimeCall("$superMethod", (cls, instance, ir.Const(name)))
            target, *args = em.values([found, instance, *node.args])
            return js.method(target, "call", *args)
    if is_special(name) or name in em.facts.survey.computed_attributes:
        return None
    count = len(node.args)
    is_plain = not any([isinstance(arg, ir.Star) for arg in node.args])
    if (
        is_plain
        and not is_self(em, owner)
        and any([direct_method(t, name, count) for t in EXACT_TESTS])
    ):
        em.needs.dispatchers.add((name, count))
        return js.call(js.name(dispatcher_name(name, count)), *em.values([owner, *node.args]))

    def holder(expr: ir.Expr) -> Js:
        first, again = em.twice(em.value(expr))
        may_clash = name in _NATIVE_METHODS or name in runtime_index().members
        helper = "$onObject" if may_clash and not is_self(em, expr) else "$on"
        found = js.member(again, name, optional=not is_self(em, expr))
        return em.call(helper, first, found, js.literal(name))

    target, *args = em.operands([(owner, holder), *_each(em, node.args)])
    return js.method(target, name, *args)


def _with_keywords(em: Emitter, node: ir.Call) -> Js:
    values = [keyword.value for keyword in node.keywords]
    callee, *given = em.values([node.callee, *node.args, *values])
    names = js.array([js.literal(keyword.name) for keyword in node.keywords])
    if all([keyword.name for keyword in node.keywords]):
        match callee:
            case {"callee": {"name": "$attr"}, "arguments": [found, owner, name]}:
                access = found.get("expression", found)
                again = js.member(owner, name["value"], optional=True)
                head = access["object"], again, name
                return em.call("$callMethodNamed", *head, js.array(given), names)
        return em.call("$callNamed", callee, js.array(given), names)
    args, rest = given[: len(node.args)], given[len(node.args) :]
    return em.call("$callUnpacked", callee, js.array(args), names, js.array(rest))


@emits(ir.RuntimeCall)
def _runtime_call(em: Emitter, node: ir.RuntimeCall) -> Js:
    if result := specialised(em, node):
        return result
    return em.call(
        node.name, *_optional(em, None, [(arg, em.value) if arg else None for arg in node.args])
    )
