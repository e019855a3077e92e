"""Recognising the loops that can run without making a tuple for each step."""

from __future__ import annotations

from collections.abc import Sequence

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
