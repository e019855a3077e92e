"""Which of a constructor's calls `[@tail_mod_cons]` makes last, as `[@tailcall]` directs.

The others become `let x = call in x`, so that lowering finds one call at most.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from caml_llvm.typer import tree
from caml_llvm.typer.env import Env
from caml_llvm.typer.errors import Rejected, error
from caml_llvm.typer.paths import Ident
from compilerkit_core.diagnostics import Label
from compilerkit_core.nodes import replace
from compilerkit_core.source import Span


class _Calls(IntEnum):
    NONE = 0
    SOME = 1
    REQUESTED = 2


def choose_tail_calls(env: Env, bindings: Sequence[tree.Binding]) -> list[tree.Binding]:
    marked = {}
    for binding in bindings:
        pattern, function = binding.pattern, binding.expr
        if binding.is_tail_mod_cons and isinstance(function, tree.Function):
            marked[id(binding)] = function
            if isinstance(pattern, tree.PVar):
                env.tail_mod_cons[pattern.ident] = len(function.params)
    chooser = _Chooser(env)
    chosen = [
        replace(binding, expr=replace(own, body=chooser.visit(own.body)[0]))
        if (own := marked.get(id(binding)))
        else binding
        for binding in bindings
    ]
    if chooser.problems:
        raise chooser.problems[0]
    return chosen


class _Chooser:
    """`problems` are the constructors that have no clear choice, and lie on a chosen path."""

    def __init__(self, env: Env) -> None:
        self.env = env
        self.problems: list[Rejected] = []

    def visit(self, expr: tree.Expr) -> tuple[tree.Expr, _Calls]:
        """The expression, and the calls that it may end in."""
        match expr:
            case tree.Apply(_, tree.Variable(_, path) as callee, args):
                if self.env.tail_mod_cons.get(path) == len(args) and None not in args:
                    wish = self.env.tail_calls.get(callee.span)
                    if wish is False:
                        return _apart(expr), _Calls.NONE
                    return expr, _Calls.REQUESTED if wish else _Calls.SOME
            case tree.Let(_, _, _, body) | tree.LetItem(_, _, body):
                body, calls = self.visit(body)
                return replace(expr, body=body), calls
            case tree.Sequence(_, _, second):
                second, calls = self.visit(second)
                return replace(expr, second=second), calls
            case tree.If(_, _, then, tree.Expr() as otherwise):
                (then, one), (otherwise, other) = self.visit(then), self.visit(otherwise)
                return replace(expr, then=then, otherwise=otherwise), max(one, other)
            case tree.Match(_, _, cases) | tree.Try(_, _, cases) if cases:
                bodies = [self.visit(case.body) for case in cases]
                pairs = zip(cases, bodies, strict=True)
                cases = tuple([replace(case, body=body) for case, (body, _) in pairs])
                return replace(expr, cases=cases), max([calls for _, calls in bodies])
            case tree.Variant(_, _, tree.Expr() as arg):
                arg, calls = self.visit(arg)
                return replace(expr, arg=arg), calls
            case tree.Tuple(_, items):
                items, calls = self.choose(items, expr.span)
                return replace(expr, items=items), calls
            case tree.Construct(_, _, args) if args:
                args, calls = self.choose(args, expr.span)
                return replace(expr, args=args), calls
            case tree.Record(_, fields) if fields[0][0].layout != "floats":
                given, calls = self.choose([value for _, value in fields if value], expr.span)
                values = iter(given)
                fields = tuple([(field, value and next(values)) for field, value in fields])
                return replace(expr, fields=fields), calls
        return expr, _Calls.NONE

    def choose(self, args: Sequence[tree.Expr], span: Span) -> tuple[tuple[tree.Expr, ...], _Calls]:
        earlier, visited, inner = self.problems, [], []
        for arg in args:
            self.problems = []
            visited.append(self.visit(arg))
            inner.append(self.problems)
        best = max([calls for _, calls in visited])
        self.problems = earlier
        rivals = [arg for arg, calls in visited if best and calls == best]
        if len(rivals) > 1:
            problem = error(
                "ambiguous-tail-call",
                "`[@tail_mod_cons]` can make only one of these calls a tail call",
                span,
                secondary=[Label(arg.span) for arg in rivals],
                help="mark exactly one, as in `(f [@tailcall]) x`",
            )
            earlier.append(problem)
        earlier += inner[[calls for _, calls in visited].index(best)]
        return tuple([_apart(arg) if 0 < calls < best else arg for arg, calls in visited]), best


def _apart(expr: tree.Expr) -> tree.Expr:
    name = Ident("value", "result")
    binding = tree.Binding(tree.PVar(expr.type, name), expr)
    return tree.Let(expr.type, False, (binding,), tree.Variable(expr.type, name), span=expr.span)
