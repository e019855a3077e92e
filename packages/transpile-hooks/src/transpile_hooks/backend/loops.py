"""ESTree for `for` loops. Ranges, lists, `enumerate`, `zip` and `items()` need no iterator."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.loops import loop_parts
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.access import store
from transpile_hooks.backend.closing import hold_generator
from transpile_hooks.backend.emitter import Emitter, emits
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.expressions import is_literal


@dataclass
class _Head:
    """The three clauses of a JavaScript `for`, and the assignments that start its body."""

    em: Emitter
    is_hot: bool
    variables: list[tuple[Js, Js | None]] = field(default_factory=list)
    tests: list[Js] = field(default_factory=list)
    updates: list[Js] = field(default_factory=list)
    stores: list[tuple[ir.Expr, Js]] = field(default_factory=list)

    def hold(
        self, hint: str, expr: ir.Expr | None, convert: Callable[[Js], Js] | None = None
    ) -> Js:
        name = js.name(self.em.names.fresh(hint))
        value = None
        if expr:
            before = [value or js.UNDEFINED for _, value in self.variables]
            *before, value = self.em.operands([(expr, self.em.value)], before)
            self.variables = [
                (n, old and new) for (n, old), new in zip(self.variables, before, strict=True)
            ]
            value = convert(value) if convert else value
        self.variables.append((name, value))
        return name

    def integer(self, hint: str, expr: ir.Expr) -> Js:
        is_integer = self.em.kind(expr) in kinds.INTEGERS
        return self.hold(hint, expr, None if is_integer else lambda v: self.em.call("$index", v))

    def advance(self, counter: Js, step: Js, is_small: bool) -> None:
        if not is_small:
            self.updates.append(js.assign(counter, self.em.call("$intAdd", counter, step)))
        else:
            is_one = step.get("value") == 1
            self.updates.append(js.increment(counter) if is_one else js.assign(counter, step, "+="))

    def add(self, target: ir.Expr, iterable: ir.Expr) -> None:
        em = self.em
        match loop_parts(target, iterable), iterable:
            case ("enumerate", [count, item], [inner, start]), _:
                place = len(self.stores)
                self.add(item, inner)
                counter = self.integer("n", start)
                self.stores.insert(place, (count, counter))
                self.advance(counter, js.literal(1), em.kind(start) == kinds.SMALL)
            case ("zip", targets, iterables), _:
                for item, inner in zip(targets, iterables, strict=True):
                    self.add(item, inner)
            case ("items", [key, item], [owner]), _:
                em.needs.attributes.add("items")
                pairs = self.step(key, owner, "$pairs")
                self.stores.append((item, js.member(pairs, "$value")))
            case _, ir.RuntimeCall("$py$range", args) if all(args):
                self.count(target, [arg for arg in args if arg], em.facts.item_kind(iterable))
            case _, ir.Collection("tuple", items):
                keep = em.once if is_literal(iterable) else None
                self.walk(target, self.hold("list", ir.Collection("list", items), keep))
            case _ if em.kind(iterable) == kinds.LIST:
                self.walk(target, self.hold("list", iterable))
            case _ if self.is_hot and em.kind(iterable) in (kinds.ANY, kinds.TUPLE):
                self.walk_or_step(target, iterable)
            case _:
                self.step(target, iterable, "$iter")

    def walk(self, target: ir.Expr, items: Js) -> None:
        index = self.hold("i", ir.Const(0))
        self.tests.append(js.binary("<", index, js.member(items, "length")))
        self.updates.append(js.increment(index))
        self.stores.append((target, js.member(items, index)))

    def walk_or_step(self, target: ir.Expr, iterable: ir.Expr) -> None:
        """Both ways, of which V8 compiles only the one that this place takes."""
        source = self.hold("it", iterable, lambda value: self.em.call("$arrayOrIter", value))
        index, item = self.hold("i", ir.Const(0)), self.hold("x", None)
        steps = js.member(source, "$next")
        stepped = js.binary("!==", js.assign(item, js.method(source, "$next")), js.UNDEFINED)
        walked = js.binary("<", index, js.member(source, "length"))
        self.tests.append(js.conditional(steps, stepped, walked))
        self.updates.append(js.increment(index))
        self.stores.append((target, js.conditional(steps, item, js.member(source, index))))

    def step(self, target: ir.Expr, iterable: ir.Expr, start: str) -> Js:
        iterator = self.hold("it", iterable, lambda value: self.em.call(start, value))
        item = self.hold("x", None)
        self.tests.append(
            js.binary("!==", js.assign(item, js.method(iterator, "$next")), js.UNDEFINED)
        )
        self.stores.append((target, item))
        return iterator

    def count(self, target: ir.Expr, args: list[ir.Expr], kind: str) -> None:
        start, stop, step = (
            [ir.Const(0)] * (len(args) == 1) + args + [ir.Const(1)] * (len(args) < 3)
        )
        counter = self.integer("i", start)
        end = (
            self.em.value(stop)
            if kinds.int_constant(stop) is not None
            else self.integer("end", stop)
        )
        if constant := kinds.int_constant(step):
            stride = js.literal(constant)
            self.tests.append(js.binary("<" if constant > 0 else ">", counter, end))
        else:
            stride = self.hold("step", step, lambda value: self.em.call("$rangeStep", value))
            up, down = js.binary("<", counter, end), js.binary(">", counter, end)
            self.tests.append(js.conditional(js.binary(">", stride, js.literal(0)), up, down))
        self.advance(counter, stride, kind == self.em.kind(step) == kinds.SMALL)
        self.stores.append((target, counter))


@emits(ir.For)
def _for(em: Emitter, node: ir.For) -> None:
    iterable, closing = hold_generator(em, node.iterable)
    if closing is None:
        _loop(em, node, iterable)
        return
    with em.apart() as body:
        _loop(em, node, iterable)
    body[-1]["span"] = node.span
    with em.apart() as last:
        em.statements([closing])
    em.out.append(js.try_(body, None, last))


def _loop(em: Emitter, node: ir.For, iterable: ir.Expr) -> None:
    head = _Head(em, em.is_hot(node.body))
    head.add(node.target, iterable)
    test = head.tests[0]
    for other in head.tests[1:]:
        test = js.binary("&&", test, other)
    with em.apart() as body, em.looping(head.is_hot):
        for target, value in head.stores:
            store(em, target, value)
        em.statements(node.body)
    update = js.sequence(head.updates) if head.updates else None
    init = js.declare("let", head.variables)
    em.out.append(
        {
            "type": "ForStatement",
            "init": init,
            "test": test,
            "update": update,
            "body": js.block(body),
        }
    )
