"""The state that the parts of the front end share while they lower one module."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from compilerkit_core.source import Span
from transpile_hooks import ir
from transpile_hooks.errors import CompileError, refuse
from transpile_hooks.frontend import prepared
from transpile_hooks.frontend.modules import SourceModule
from transpile_hooks.frontend.parse import Located, span_of
from transpile_hooks.frontend.scopes import Binding, Scope

if TYPE_CHECKING:
    from transpile_hooks.frontend.program import ProgramBuilder

Rule = TypeVar("Rule", bound=Callable[..., object])

_RULES: dict[str, Callable[[Lowering, Any], Any]] = {}

NONE = ir.Const(None)

# JavaScript engines parse by recursion, and give up at about twice this depth.
MAX_DEPTH = 1000


def lowers(*kinds: str) -> Callable[[Rule], Rule]:
    """Register a rule for `ast` classes. They go by name, as some exist only in newer Pythons."""

    def register(rule: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, rule))
        return rule

    return register


def runtime(name: str, *args: ir.Expr | None) -> ir.RuntimeCall:
    return ir.RuntimeCall(name, args)


def temporary(name: str = "t") -> ir.Name:
    return ir.Name(ir.Variable("$" + name))


class Lowering:
    def __init__(self, program: ProgramBuilder, module: SourceModule) -> None:
        self.program = program
        self.module = module
        self.resolver = program.resolver
        self.scope = module.scope
        self.catches_import_errors = False
        self._depth = 0
        self.callee: ast.expr | None = None
        """The function of a call that the plugins have declined: it is no read to offer them."""

    def expr(self, node: ast.expr) -> ir.Expr:
        self._depth += 1
        self.check_depth(self._depth, node)
        try:
            result: ir.Expr = self._rule(node)(self, node)
        finally:
            self._depth -= 1
        if result.span.end == 0 and result is not NONE:
            # The node is new, so nothing else can have seen it yet.
            object.__setattr__(result, "span", span_of(self.module.source, node))
        if self.program.wants_types and result.type is ir.ANY and result is not NONE:
            object.__setattr__(result, "type", self.program.hints.of(self.scope, node))
        return result

    def check_depth(self, depth: int, node: Located) -> None:
        if depth > MAX_DEPTH:
            message = f"the code nests or chains more than {MAX_DEPTH:,} operations"
            raise refuse("too-deep", message, self.span(node), help="split it into steps")

    def optional(self, node: ast.expr | None) -> ir.Expr:
        return NONE if node is None else self.expr(node)

    def exprs(self, nodes: Sequence[ast.expr]) -> tuple[ir.Expr, ...]:
        return tuple([self.expr(node) for node in nodes])

    def statement(self, node: ast.stmt) -> ir.Body:
        results: Sequence[ir.Stmt] = self._rule(node)(self, node)
        if self.scope.making:
            results = [*results, *prepared.announce(self, self.scope.making, node)]
        span = span_of(self.module.source, node)
        for result in results:
            if result.span.end == 0:
                object.__setattr__(result, "span", span)
        return tuple(results)

    def block(self, body: Sequence[ast.stmt]) -> ir.Body:
        frame = self.scope.frame
        before = frame.promised
        results: list[ir.Stmt] = []
        quiet_until = 0
        for index, node in enumerate(body):
            if index >= quiet_until and self.scope.kind != "class":
                quiet_until, frame.promised = self.program.quiet_run(self.scope, body, index)
            results += self.statement(node)
        frame.promised = before
        return tuple(results)

    def _rule(self, node: ast.expr | ast.stmt) -> Callable[[Lowering, Any], Any]:
        kind = type(node).__name__
        if kind not in _RULES:
            raise self.unsupported(f"the syntax `{kind}`", node)
        return _RULES[kind]

    @contextmanager
    def inside(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = self.scope, scope
        try:
            yield
        finally:
            self.scope = outer

    @contextmanager
    def maybe_skipped(self) -> Iterator[None]:
        """For code whose assignments may not happen."""
        frame = self.scope.frame
        before = frame.assigned
        yield
        frame.assigned = before

    def use(self, binding: Binding, check: str | None = None) -> ir.Name:
        if binding.scope.kind == "module":
            if binding.scope.frame is not self.scope.frame or self.scope.kind == "comprehension":
                binding.variable.shared = True
            self.program.demand(binding)
            uses, other = self.module.uses, binding.scope.module
            uses[other] = uses.get(other, False) or self.scope.frame is self.module.scope.frame
        return ir.Name(binding.variable, check)

    def is_bound(self, binding: Binding) -> bool:
        frame = binding.scope.frame
        if binding.scope.kind == "module" and binding.scope.module.is_library:
            return True
        mask = frame.assigned if frame is self.scope.frame else frame.assigned | frame.promised
        return bool(mask >> binding.bit & 1) and not binding.deleted

    def store(self, name: str) -> ir.Name:
        """The target for binding a name, which counts as bound from here on."""
        binding = self.scope.lookup(name) or self.module.scope.declare(name)
        if binding.scope.frame is self.scope.frame:
            binding.scope.frame.assigned |= 1 << binding.bit
        return self.use(binding)

    def span(self, node: Located) -> Span:
        return span_of(self.module.source, node)

    def unsupported(self, what: str, node: Located, why: str | None = None) -> CompileError:
        message = f"{what} cannot be compiled to JavaScript"
        return refuse("unsupported", message, self.span(node), note=why)
