"""Lowering assignments and control flow, while tracking which variables are surely bound."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence

from transpile_hooks import ir
from transpile_hooks.frontend.annotations import annotation
from transpile_hooks.frontend.conditional import catches_import_errors
from transpile_hooks.frontend.context import NONE, Lowering, lowers, runtime, temporary
from transpile_hooks.frontend.expressions import OPERATORS, async_loop, target
from transpile_hooks.frontend.installed import known_truth
from transpile_hooks.frontend.scopes import FunctionNode, Loop

Statements = Sequence[ir.Stmt]

_UNREACHABLE = -1


@lowers("Pass", "Global", "Nonlocal")
def _nothing(cx: Lowering, node: ast.stmt) -> Statements:
    return ()


@lowers("Expr")
def _evaluate(cx: Lowering, node: ast.Expr) -> Statements:
    return () if isinstance(node.value, ast.Constant) else [ir.Evaluate(cx.expr(node.value))]


@lowers("Assign")
def _assign(cx: Lowering, node: ast.Assign) -> Statements:
    value = cx.expr(node.value)
    match node.targets, value:
        case [ast.Tuple(names)], ir.Collection("tuple", items) if len(names) == len(items):
            if not any([isinstance(each, ast.Starred | ir.Star) for each in (*names, *items)]):
                return _in_parallel([target(cx, name) for name in names], items)
    if len(node.targets) == 1 or isinstance(value, ir.Const):
        return [ir.Assign(target(cx, each), value) for each in node.targets]
    held = temporary()
    return [ir.Assign(held, value), *[ir.Assign(target(cx, each), held) for each in node.targets]]


def _in_parallel(places: list[ir.Expr], values: Sequence[ir.Expr]) -> Statements:
    """`a, b = b, a` needs no tuple."""
    held = [value if isinstance(value, ir.Const) else temporary() for value in values]
    saves = [ir.Assign(a, b) for a, b in zip(held, values, strict=True) if a is not b]
    return saves + [ir.Assign(a, b) for a, b in zip(places, held, strict=True)]


@lowers("AnnAssign")
def _annotated(cx: Lowering, node: ast.AnnAssign) -> Statements:
    result = []
    if node.value:
        value = cx.expr(node.value)
        result.append(ir.Assign(target(cx, node.target), value))
    recorded = cx.scope.bindings.get("__annotations__")
    if recorded and cx.scope.kind != "function" and isinstance(node.target, ast.Name):
        place = ir.Index(cx.use(recorded), ir.Const(cx.scope.mangle(node.target.id)))
        result.append(ir.Assign(place, annotation(cx, node.annotation)))
    return result


@lowers("AugAssign")
def _augmented(cx: Lowering, node: ast.AugAssign) -> Statements:
    before: list[ir.Stmt] = []
    if isinstance(node.op, ast.Pow):
        cx.program.note_exponent(cx, node.value)

    def is_steady(name: ir.Name) -> bool:
        """Whether evaluating the right side cannot rebind the name."""
        binding = cx.scope.lookup(name.variable.name)
        sites = binding.sites if binding else []
        return not cx.module.has_walrus and not any([isinstance(s, FunctionNode) for s in sites])

    def once(value: ir.Expr) -> ir.Expr:
        if isinstance(value, ir.Const) or (isinstance(value, ir.Name) and is_steady(value)):
            return value
        held = temporary()
        before.append(ir.Assign(held, value))
        return held

    old = cx.expr(node.target) if isinstance(node.target, ast.Name) else None
    place = target(cx, node.target)
    if isinstance(place, ir.Attribute):
        place = ir.Attribute(once(place.owner), place.name)
    elif isinstance(place, ir.Index):
        place = ir.Index(once(place.owner), once(place.key))
    new = ir.Binary(OPERATORS[type(node.op)], old or place, cx.expr(node.value), in_place=True)
    return [*before, ir.Assign(place, new)]


@lowers("Delete")
def _delete(cx: Lowering, node: ast.Delete) -> Statements:
    result: list[ir.Stmt] = []
    pending = node.targets[::-1]
    while pending:
        each = pending.pop()
        if isinstance(each, ast.Tuple | ast.List):
            pending += each.elts[::-1]
            continue
        if isinstance(each, ast.Name):
            result.append(ir.Evaluate(cx.expr(each)))
        result.append(ir.Delete(target(cx, each)))
    return result


@lowers("Return")
def _return(cx: Lowering, node: ast.Return) -> Statements:
    return _leave(cx, ir.Return(cx.optional(node.value)))


def _leave(cx: Lowering, statement: ir.Stmt) -> Statements:
    cx.scope.frame.assigned = _UNREACHABLE
    return [statement]


@lowers("Raise")
def _raise(cx: Lowering, node: ast.Raise) -> Statements:
    if node.exc is None:
        return _leave(cx, ir.Throw(runtime("$raiseAgain")))
    values = cx.exprs([node.exc, node.cause] if node.cause else [node.exc])
    return _leave(cx, ir.Throw(runtime("$raise", *values)))


@lowers("Assert")
def _assert(cx: Lowering, node: ast.Assert) -> Statements:
    test = cx.expr(node.test)
    with cx.maybe_skipped():
        error = ir.Call(ir.Runtime("$AssertionError"), cx.exprs([node.msg] if node.msg else []))
    return [ir.If(ir.Unary("not", test), (ir.Throw(runtime("$raise", error)),))]


@lowers("If")
def _if(cx: Lowering, node: ast.If) -> Statements:
    if cx.resolver.name_of(cx.scope, node.test) == "typing.TYPE_CHECKING":
        return cx.block(node.orelse)
    if (truth := known_truth(cx, node.test)) is not None:
        return cx.block(node.body if truth else node.orelse)
    frame = cx.scope.frame
    test = cx.expr(node.test)
    before = frame.assigned
    then = cx.block(node.body)
    after_then, frame.assigned = frame.assigned, before
    otherwise = cx.block(node.orelse)
    frame.assigned &= after_then
    return [ir.If(test, then, otherwise)]


@lowers("While")
def _while(cx: Lowering, node: ast.While) -> Statements:
    test = cx.expr(node.test)
    endless = isinstance(test, ir.Const) and bool(test.value)
    return _loop(cx, node, lambda: [ir.While(test, cx.block(node.body))], endless)


@lowers("For", "AsyncFor")
def _for(cx: Lowering, node: ast.For | ast.AsyncFor) -> Statements:
    iterable = cx.expr(node.iter)

    def build() -> Statements:
        names, body = target(cx, node.target), cx.block(node.body)
        if isinstance(node, ast.AsyncFor):
            return async_loop(names, iterable, body)
        return [ir.For(names, iterable, body, span=cx.span(node))]

    return _loop(cx, node, build, endless=False)


def _loop(
    cx: Lowering,
    node: ast.While | ast.For | ast.AsyncFor,
    build: Callable[[], Statements],
    endless: bool,
) -> Statements:
    frame = cx.scope.frame
    loop = Loop(ir.Variable("loop") if node.orelse else None)
    frame.loops.append(loop)
    with cx.maybe_skipped():
        result = build()
    frame.loops.pop()
    if endless:
        frame.assigned = _UNREACHABLE
    if loop.label:
        result = [ir.Labeled(loop.label, (*result, *cx.block(node.orelse)))]
    frame.assigned &= loop.assigned_at_breaks
    return result


@lowers("Break")
def _break(cx: Lowering, node: ast.Break) -> Statements:
    loop = cx.scope.frame.loops[-1]
    loop.assigned_at_breaks &= cx.scope.frame.assigned
    return _leave(cx, ir.Break(loop.label))


@lowers("Continue")
def _continue(cx: Lowering, node: ast.Continue) -> Statements:
    return _leave(cx, ir.Continue())


@lowers("Try", "TryStar")
def _try(cx: Lowering, node: ast.Try | ast.TryStar) -> Statements:
    frame = cx.scope.frame
    before = frame.assigned
    body = _try_except(cx, node) if node.handlers else cx.block(node.body)
    if not node.finalbody:
        return body
    after, frame.assigned = frame.assigned, before
    cleanup = cx.block(node.finalbody)
    frame.assigned |= after
    return [ir.Finally(body, cleanup)]


def _try_except(cx: Lowering, node: ast.Try | ast.TryStar) -> ir.Body:
    frame = cx.scope.frame
    before, outer = frame.assigned, cx.catches_import_errors
    cx.catches_import_errors = catches_import_errors(node)
    body = cx.block(node.body)
    cx.catches_import_errors = outer
    otherwise = cx.block(node.orelse)
    after = frame.assigned
    caught = temporary("error")
    part = temporary("part") if isinstance(node, ast.TryStar) else caught
    clauses = []
    for handler in node.handlers:
        frame.assigned = before
        kind = cx.expr(handler.type) if handler.type else None
        clauses.append((kind, _handler(cx, handler, part), cx.span(handler)))
        after &= frame.assigned
    frame.assigned = after

    chain: ir.Body = (ir.Throw(runtime("$rethrow", caught)),)
    if isinstance(node, ast.TryStar):
        chain = _star_handlers(caught, part, [(kind, block) for kind, block, _ in clauses])
    else:
        for kind, block, span in reversed(clauses):
            test = runtime("$matches", caught, kind)
            chain = (ir.If(test, block, chain, span=span),) if kind else block
    if not otherwise:
        return (ir.Try(body, caught.variable, chain),)
    label = ir.Variable("handled")
    guarded = ir.Try(body, caught.variable, (*chain, ir.Break(label)), span=cx.span(node))
    return (ir.Labeled(label, (guarded, *otherwise)),)


def _handler(cx: Lowering, handler: ast.ExceptHandler, caught: ir.Name) -> ir.Body:
    if handler.name is None:
        return cx.block(handler.body)
    name = cx.store(handler.name)
    body = cx.block(handler.body)
    binding, frame = cx.scope.lookup(handler.name), cx.scope.frame
    if binding and binding.scope.frame is frame and frame.assigned != _UNREACHABLE:
        frame.assigned &= ~(1 << binding.bit)
    return ir.Assign(name, caught), ir.Finally(body, (ir.Delete(name),), chains=False)


def _star_handlers(
    caught: ir.Name, part: ir.Name, clauses: list[tuple[ir.Expr | None, ir.Body]]
) -> ir.Body:
    state, raised = temporary("group"), temporary("error")
    steps: list[ir.Stmt] = [ir.Assign(state, runtime("$starBegin", caught))]
    for kind, block in clauses:
        record = ir.Evaluate(runtime("$starRaised", state, raised))
        steps.append(ir.Assign(part, runtime("$starMatch", state, kind)))
        guarded = ir.Try(block, raised.variable, (record,))
        steps.append(ir.If(ir.Compare("is not", part, NONE), (guarded,)))
    return (*steps, ir.Evaluate(runtime("$starEnd", state)))


@lowers("With", "AsyncWith")
def _with(cx: Lowering, node: ast.With | ast.AsyncWith, index: int = 0) -> Statements:
    if index == len(node.items):
        return cx.block(node.body)
    item, is_async = node.items[index], isinstance(node, ast.AsyncWith)
    manager, value, caught = temporary("manager"), temporary(), temporary("error")

    def call(name: str, *args: ir.Expr) -> ir.Expr:
        result = runtime(name, manager, *args)
        return ir.Delegate(result, is_await=True) if is_async else result

    start = ir.Assign(manager, runtime("$manager", cx.expr(item.context_expr), ir.Const(is_async)))
    bind = [ir.Assign(target(cx, item.optional_vars), value)] if item.optional_vars else []
    # The manager may swallow an exception, so the body's assignments are not certain.
    with cx.maybe_skipped():
        body = (*bind, *_with(cx, node, index + 1))
    span = cx.span(item.context_expr)
    rethrow = ir.Throw(runtime("$rethrow", caught))
    failed = ir.If(ir.Unary("not", call("$exitWith", caught)), (rethrow,), span=span)
    finished = ir.If(runtime("$isOpen", manager), (ir.Evaluate(call("$exitWith")),), span=span)
    guarded = ir.Try(body, caught.variable, (failed,))
    return [start, ir.Assign(value, call("$enter")), ir.Finally((guarded,), (finished,), False)]
