"""ESTree for statements."""

from __future__ import annotations

from transpile_hooks import ir
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.access import store
from transpile_hooks.backend.conditions import negate
from transpile_hooks.backend.emitter import Emitter, emits
from transpile_hooks.backend.expressions import filled_template
from transpile_hooks.backend.functions import function_value
from transpile_hooks.backend.names import identifier


@emits(ir.Assign)
def _assign(em: Emitter, node: ir.Assign) -> None:
    target, value = node.target, node.value
    if not isinstance(target, ir.Name):
        store(em, target, em.natural(value), em.kind(value))
    elif isinstance(value, ir.Function):
        store(em, target, function_value(em, value, em.facts.callees.get(target.variable)))
    else:
        store(em, target, em.as_kind(value, em.facts.variable(target.variable)))


@emits(ir.Evaluate)
def _evaluate(em: Emitter, node: ir.Evaluate) -> None:
    value = node.value
    if isinstance(value, ir.Delegate) and not value.is_await and em.facts.only_iterates:
        item = ir.Name(ir.Variable("$item"))
        em.statements([ir.For(item, value.value, (ir.Evaluate(ir.Yield(item)),))])
        return
    result = filled_template(em, value) if isinstance(value, ir.Emit) else em.natural(value)
    if result.get("callee", {}).get("name") in ("$list$append",):
        result |= js.method(result["arguments"][0], "push", result["arguments"][1])
    if not result.get("stable"):
        em.add(result)


@emits(ir.If)
def _if(em: Emitter, node: ir.If) -> None:
    test = em.test(node.test)
    em.out.append(js.if_(test, em.block(node.then), em.block(node.otherwise)))


@emits(ir.While)
def _while(em: Emitter, node: ir.While) -> None:
    with em.looping(em.is_hot(node.body)):
        needed, test = em.guarded(node.test, em.test)
        body = em.block(node.body)
    if needed:
        body, test = [*needed, js.if_(negate(test), [js.jump("Break")]), *body], js.literal(True)
    em.out.append({"type": "WhileStatement", "test": test, "body": js.block(body)})


@emits(ir.Labeled)
def _labeled(em: Emitter, node: ir.Labeled) -> None:
    label = em.names.known[node.label] = em.names.fresh(identifier(node.label.name))
    body = js.block(em.block(node.body))
    em.out.append({"type": "LabeledStatement", "label": js.name(label), "body": body})


@emits(ir.Break)
def _break(em: Emitter, node: ir.Break) -> None:
    em.out.append(js.jump("Break", em.names.known[node.label] if node.label else None))


@emits(ir.Continue)
def _continue(em: Emitter, node: ir.Continue) -> None:
    em.out.append(js.jump("Continue"))


@emits(ir.Return)
def _return(em: Emitter, node: ir.Return) -> None:
    value = em.as_kind(node.value, em.function.result)
    em.out.append(js.leave("Return", value))


@emits(ir.Throw)
def _throw(em: Emitter, node: ir.Throw) -> None:
    value = em.value(node.value)
    em.out.append(js.leave("Throw", value))


@emits(ir.Try)
def _try(em: Emitter, node: ir.Try) -> None:
    body = em.block(node.body)
    with em.names.scope([node.caught]) as [name]:
        caught = js.name(name)
        handler = [
            js.statement(js.assign(caught, em.call("$catch", caught))),
            *em.block(node.handler),
        ]
    em.add(em.call("$try"))
    em.out.append(js.try_(body, (caught, handler), [js.statement(em.call("$leave"))]))


@emits(ir.Finally)
def _finally(em: Emitter, node: ir.Finally) -> None:
    body, cleanup = em.block(node.body), em.block(node.cleanup)
    if not node.chains:
        em.out.append(js.try_(body, None, cleanup))
        return
    caught = js.name(em.names.fresh("error"))
    passing = js.leave("Throw", em.call("$rethrow", em.call("$catch", caught)))
    em.add(em.call("$try"))
    finish = js.try_(cleanup, None, [js.statement(em.call("$leave"))])
    em.out.append(js.try_(body, (caught, [passing]), [finish]))


@emits(ir.RunModule)
def _run_module(em: Emitter, node: ir.RunModule) -> None:
    em.add(em.call("$runModule", js.name(em.names.module(node.name))))
