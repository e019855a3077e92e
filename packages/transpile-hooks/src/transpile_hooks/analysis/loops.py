"""Recognising the loops that need no tuple for each step, or must close a generator."""

from __future__ import annotations

from collections.abc import Sequence

from compilerkit_core.nodes import walk
from transpile_hooks import ir

_ZERO = ir.Const(0)


def loop_parts(
    target: ir.Expr, iterable: ir.Expr
) -> tuple[str, Sequence[ir.Expr], Sequence[ir.Expr]] | None:
    """For `for a, b in f(x, y)`: the name of `f`, the targets and the arguments."""
    if not isinstance(target, ir.Unpack) or _has_star(target.targets):
        return None
    targets = target.targets
    match iterable:
        case ir.RuntimeCall("$py$enumerate", [ir.Expr() as inner, *start]) if len(targets) == 2:
            return "enumerate", targets, [inner, (start and start[0]) or _ZERO]
        case ir.RuntimeCall(
            "$py$zip", [ir.Collection(_, inners)] | [ir.Collection(_, inners), ir.Const(False)]
        ):
            if inners and len(inners) == len(targets) and not _has_star(inners):
                return "zip", targets, inners
        case ir.Call(ir.Attribute(owner, "items"), [], []) if len(targets) == 2:
            return "items", targets, [owner]
    return None


def _has_star(items: Sequence[ir.Expr]) -> bool:
    return any([isinstance(item, ir.Star) for item in items])


def cleans_up(function: ir.Function) -> bool:
    """Whether it is a generator that may do something on being closed."""
    return function.kind == "generator" and any(
        [isinstance(n, ir.Finally | ir.Try) for n in walk(function)]
    )


def cleaning_methods(program: ir.Program, functions: Sequence[ir.Function]) -> set[str]:
    """The names of the generators in the program's own classes that clean up."""
    library = {module.name for module in program.modules if module.is_library}
    own = [each for each in functions if "." in each.qualname and each.module not in library]
    return {each.qualname.rpartition(".")[2] for each in own if cleans_up(each)}
