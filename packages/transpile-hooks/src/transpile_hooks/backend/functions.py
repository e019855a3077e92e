"""ESTree for functions, methods and generator expressions.

A function whose calls are all in sight is a bare JavaScript function. Any other checks its
arguments and carries its signature. A method takes `self` as `this`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from transpile_hooks import ir, signatures
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.inference import Callee
from transpile_hooks.analysis.survey import always_leaves
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.access import store
from transpile_hooks.backend.calls import is_flat
from transpile_hooks.backend.conditions import negate
from transpile_hooks.backend.emitter import Activation, Emitter, emits
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.machines import as_machine
from transpile_hooks.backend.names import identifier

_MAKERS = {
    "generator": "$generatorFunction",
    "coroutine": "$coroutineFunction",
    "async-generator": "$asyncGeneratorFunction",
}
_ARGUMENTS = js.name("arguments")


@contextmanager
def activation(
    em: Emitter, state: Activation, variables: Sequence[ir.Variable]
) -> Iterator[list[Js]]:
    """Collect a function's statements, and then put its declarations first."""
    outer, em.function = em.function, state
    with em.names.scope(variables) as names, em.apart() as body:
        yield body
    em.function = outer
    if declared := [*names, *state.declared]:
        body.insert(0, js.declare("let", [(js.name(name), None) for name in declared]))


@emits(ir.Function)
def function_value(em: Emitter, node: ir.Function, callee: Callee | None = None) -> Js:
    is_bare = not node.qualname or (callee is not None and callee.is_private)
    name = node.qualname.rpartition(".")[2]
    label = None if is_bare else identifier(name.strip("<>")) + "$"
    given = [p.default for p in node.parameters if p.default]
    is_kept = em.keeps_defaults or not all([isinstance(default, ir.Const) for default in given])
    defaults = [js.array(em.values(given))] if given and is_kept and not is_bare else []
    if node.span.end:
        em.function_spans.append((node.span, name))

    state = Activation(result=em.facts.variable(callee.result) if callee and is_bare else kinds.ANY)
    if node.is_method and not em.facts.is_assigned(node.parameters[0].variable):
        state.self = node.parameters[0].variable
        state.stores_plainly = node.stores_plainly
    with em.names.recounting(), em.names.scope([p.variable for p in node.parameters]):
        with activation(em, state, node.variables) as body:
            params = _parameters(em, node, label if defaults else None)
            em.statements(node.body)
            if not always_leaves(node.body):
                body.append(js.leave("Return", js.NULL))
        if node.is_method:
            body.insert(0, js.declare("const" if state.self else "let", [(params.pop(0), js.THIS)]))
    if label and not is_flat(node):
        body.insert(0, _arity_check(em, label, len(params), len(given)))

    machine = as_machine(body) if node.kind == "generator" else None
    result = js.function(label, params, machine or body, node.kind != "plain" and not machine)
    if node.kind != "plain":
        maker = "$machineFunction" if machine else _MAKERS[node.kind]
        result = em.call(maker, result, js.literal(node.qualname))
    if is_bare:
        return result
    maker = ("$method" if node.is_method else "$def") + "Flat" * is_flat(node)
    module = "" if node.module == "__main__" else node.module.lstrip("$") + ":"
    text = f"{module}{node.qualname}({signatures.spell(signatures.signature_of(node))})"
    return em.call(maker, result, js.literal(text), *defaults)


def _parameters(em: Emitter, node: ir.Function, holder: str | None) -> list[Js]:
    params = []
    optional = 0
    for parameter in node.parameters:
        name = em.variable(parameter.variable)
        default = None
        if parameter.kind == "*":
            default = js.array([])
            em.add(js.assign(name, js.new(em.runtime("$Tuple"), name)))
        elif parameter.kind == "**":
            default = em.natural(ir.Dict(()))
        elif parameter.default and holder:
            default = js.member(js.member(js.name(holder), "$defaults"), js.literal(optional))
            optional += 1
        elif parameter.default:
            default = em.as_kind(parameter.default, em.facts.variable(parameter.variable))
        params.append(
            {"type": "AssignmentPattern", "left": name, "right": default} if default else name
        )
    return params


def _arity_check(em: Emitter, label: str, count: int, optional: int) -> Js:
    given = js.member(_ARGUMENTS, "length")
    wrong = js.binary(">" if optional else "!==", given, js.literal(count))
    if 0 < optional < count:
        wrong = js.binary("||", js.binary("<", given, js.literal(count - optional)), wrong)
    refusal = js.statement(em.call("$arity", js.name(label), given))
    return js.if_(wrong, []) | {"consequent": refusal}


@emits(ir.Generator)
def _generator(em: Emitter, node: ir.Generator) -> Js:
    """A closure that gives the next item: each fresh `function*` would cost V8 a prototype.

    It keeps an iterator for each loop, and takes up the innermost one that is under way.
    """
    source = em.call("$iter", em.value(node.iterable))
    with (
        em.names.scope([node.source]) as [name],
        activation(em, Activation(), node.variables) as body,
    ):
        with em.apart() as steps:
            _resumable_loop(em, node.loop, js.name(name))
        body.append(js.leave("Return", js.function(None, [], steps)))
    return em.call(
        "$generatorExpression", js.call(js.function(None, [js.name(name)], body), source)
    )


def _resumable_loop(em: Emitter, loop: ir.For, iterator: Js) -> None:
    item = js.name(em.names.fresh("x"))
    advance = js.binary("===", js.assign(item, js.method(iterator, "$next")), js.UNDEFINED)
    inner: ir.Stmt = loop.body[0]
    with em.apart() as body:
        em.out += [js.declare("let", [(item, None)]), js.if_(advance, [js.jump("Break")])]
        store(em, loop.target, item)
        while isinstance(inner, ir.If):
            test = negate(em.test(inner.test))
            em.out.append(js.if_(test, [js.jump("Continue")]) | {"span": loop.span})
            inner = inner.then[0]
        if isinstance(inner, ir.For):
            nested = em.temporary("it")
            em.add(js.assign(nested, em.call("$iter", em.value(inner.iterable))))
            with em.apart() as resume:
                _resumable_loop(em, inner, nested)
                em.add(js.assign(nested, js.UNDEFINED))
            body.insert(0, js.if_(nested, resume))
        else:
            assert isinstance(inner, ir.Evaluate) and isinstance(inner.value, ir.Yield)
            result = em.value(inner.value.value)
            em.out.append(js.leave("Return", result) | {"span": loop.span})
    em.out.append({"type": "WhileStatement", "test": js.literal(True), "body": js.block(body)})
