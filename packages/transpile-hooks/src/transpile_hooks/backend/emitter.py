"""The state that the parts of the back end share: names, temporaries and pending statements.

An IR expression may need statements. They go to `out`, ahead of the statement being built,
and `values` saves the operands that Python would have evaluated before them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from compilerkit_core.source import Span
from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.inference import Facts
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.copies import WORTH_COPYING, is_tight
from transpile_hooks.backend.estree import Js
from transpile_hooks.backend.names import Names
from transpile_hooks.linker.link import Needs

Rule = TypeVar("Rule", bound=Callable[..., object])

_RULES: dict[type, Callable[[Emitter, Any], Any]] = {}

Operand = tuple[ir.Expr, Callable[[ir.Expr], Js]]


def emits(*nodes: type) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(nodes, rule))
        return rule

    return register


@dataclass
class Activation:
    """The JavaScript function being written."""

    declared: list[str] = field(default_factory=list)
    result: str = kinds.ANY
    self: ir.Variable | None = None
    stores_plainly: bool = False
    """Whether `self.x = v` is surely a plain store."""
    in_loop: bool = False
    in_tight_loop: bool = False


class Emitter:
    def __init__(self, facts: Facts, names: Names) -> None:
        self.facts = facts
        self.kind = facts.kind
        self.names = names
        self.needs = Needs()
        self.out: list[Js] = []
        self.function = self.top = Activation()
        self.in_library = False
        self.runs_foreign_code = False
        self.stored_attributes: set[str] = set()
        self.keeps_defaults = not facts.survey.attributes.isdisjoint(
            ["__defaults__", "__kwdefaults__"]
        )
        self.imports: dict[tuple[str, str], str] = {}
        self.function_spans: list[tuple[Span, str]] = []

    def natural(self, expr: ir.Expr) -> Js:
        """An expression in the representation of its kind, so that a float is not boxed."""
        result: Js = _RULES[type(expr)](self, expr)
        if result["type"] == "CallExpression" and expr.span.end and "span" not in result:
            result["span"] = expr.span
        return result

    def value(self, expr: ir.Expr) -> Js:
        """An expression in the general representation."""
        result = self.natural(expr)
        if self.kind(expr) != kinds.FLOAT:
            return result
        if (
            isinstance(expr, ir.Const)
            and isinstance(expr.value, float)
            and not expr.value.is_integer()
        ):
            return result
        return self.call("$box", result)

    def as_kind(self, expr: ir.Expr, kind: str) -> Js:
        """An expression for a place that holds values of `kind`."""
        return self.natural(expr) if kind == kinds.FLOAT else self.value(expr)

    def double(self, expr: ir.Expr) -> Js:
        """A number as a JavaScript number."""
        result = self.natural(expr)
        is_plain = self.kind(expr) in (kinds.FLOAT, kinds.SMALL)
        return result if is_plain else self.call("$toFloat", result)

    def test(self, expr: ir.Expr) -> Js:
        from transpile_hooks.backend.conditions import condition

        return condition(self, expr)

    def values(self, exprs: Sequence[ir.Expr]) -> list[Js]:
        return self.operands([(expr, self.value) for expr in exprs])

    def operands(self, operands: Sequence[Operand], before: Sequence[Js] = ()) -> list[Js]:
        """Expressions to be evaluated left to right, after those in `before`."""
        results = list(before)
        saved = 0
        for expr, translate in operands:
            mark = len(self.out)
            result = translate(expr)
            if len(self.out) > mark:
                later, self.out[mark:] = self.out[mark:], []
                results[saved:] = [self.save(each) for each in results[saved:]]
                saved = len(results)
                self.out += later
            results.append(result)
        return results

    def save(self, value: Js) -> Js:
        """Evaluate now, as a statement, and give something that stands for the result."""
        if value.get("stable"):
            return value
        if value["type"] == "SpreadElement":
            return js.spread(self.save(js.array([value])))
        held = self.temporary()
        self.add(js.assign(held, value))
        return held

    def twice(self, value: Js) -> tuple[Js, Js]:
        """An expression that evaluates `value`, and one that gives the result again right after."""
        if value["type"] == "Identifier" or value.get("stable"):
            return value, value
        held = self.temporary()
        return js.assign(held, value), held

    def once(self, constant: Js) -> Js:
        """A value that nothing changes, made when it is first needed."""
        if self.function is self.top and not self.function.in_loop:
            return constant
        self.names.shared.append(f"$constant{len(self.names.shared)}")
        return js.assign(js.name(self.names.shared[-1]), constant, "??=")

    def temporary(self, hint: str = "t") -> Js:
        name = self.names.fresh(hint)
        self.function.declared.append(name)
        return js.name(name)

    def variable(self, variable: ir.Variable) -> Js:
        name = self.names.known.get(variable)
        if name is None:
            name = self.names.introduce(variable)
            if not variable.shared:
                (self.top if variable.module else self.function).declared.append(name)
        return js.name(name, self.facts.is_constant(variable))

    def runtime(self, name: str) -> Js:
        self.needs.declarations.add(name)
        return js.name(name)

    def call(self, name: str, *args: Js) -> Js:
        if self.function.in_tight_loop and name in WORTH_COPYING:
            return js.call(js.name(self.needs.copy(name)), *args)
        return js.call(self.runtime(name), *args)

    def add(self, expression: Js) -> None:
        self.out.append(js.statement(expression))

    def statements(self, body: Sequence[ir.Stmt]) -> None:
        out = self.out
        for statement in body:
            start = len(out)
            _RULES[type(statement)](self, statement)
            if statement.span.end:
                for made in out[start:]:
                    made.setdefault("span", statement.span)

    def block(self, body: Sequence[ir.Stmt]) -> list[Js]:
        with self.apart() as out:
            self.statements(body)
        return out

    def is_hot(self, loop_body: Sequence[ir.Stmt]) -> bool:
        return not self.in_library and is_tight(loop_body)

    @contextmanager
    def looping(self, is_hot: bool) -> Iterator[None]:
        function = self.function
        around = function.in_loop, function.in_tight_loop
        function.in_loop, function.in_tight_loop = True, is_hot
        yield
        function.in_loop, function.in_tight_loop = around

    @contextmanager
    def apart(self) -> Iterator[list[Js]]:
        """Collect statements in a list of their own."""
        outer, self.out = self.out, []
        yield self.out
        self.out = outer

    def guarded(self, expr: ir.Expr, translate: Callable[[ir.Expr], Js]) -> tuple[list[Js], Js]:
        """An expression that may not run, with the statements that it needs, if any."""
        outer, self.out = self.out, []
        result = translate(expr)
        needed, self.out = self.out, outer
        if all([each["type"] == "ExpressionStatement" for each in needed]):
            return [], js.sequence([*[each["expression"] for each in needed], result])
        return needed, result
