"""The functions behind an application whose argument count is not the closure's arity.

`Apply` calls the closure's own code if the counts agree, and `apply_N` if not.
Both are entered in the same way, so the choice takes no branch. A partial
application holds one argument; more make a chain of them.
"""

from __future__ import annotations

from caml_llvm.ir import nodes as ir

# A closure of a greater arity that is applied to still more arguments gets them one by one.
_LARGEST_SHORTCUT = 4


def currying_functions(arities: set[int], counts: set[int]) -> dict[int, ir.Function]:
    """`apply_N` for each N that closures of these arities and calls of these counts need."""
    longest = max(arities, default=1)
    helpers = {1: _apply_one(longest)}
    for count in range(2, max([longest, *counts]) + 1):
        closure, args = ir.Var("closure"), _variables(count)
        steps = [
            ((taken,), ir.Apply(ir.Apply(closure, args[:taken]), args[taken:]))
            for taken in range(1, min(count - 1, _LARGEST_SHORTCUT) + 1)
        ]
        body = ir.Switch(ir.Prim("closure_arity", (closure,)), tuple(steps[1:]), steps[0][1])
        helpers[count] = ir.Function(f"apply_{count}", args, body, closure=closure)
    return helpers


def _variables(count: int) -> tuple[ir.Var, ...]:
    return tuple([ir.Var("argument") for _ in range(count)])


def _apply_one(longest: int) -> ir.Function:
    closure, args = ir.Var("closure"), _variables(1)
    cases = [
        ((arity,), ir.Closure(_partial(arity - 1), (closure, *args)))
        for arity in range(2, longest + 1)
    ]
    body = ir.Switch(ir.Prim("closure_arity", (closure,)), tuple(cases))
    return ir.Function("apply_1", args, body, closure=closure)


def _partial(missing: int) -> ir.Function:
    closure, args = ir.Var("closure"), _variables(missing)
    body = ir.Apply(ir.Field(closure, 1), (ir.Field(closure, 2), *args))
    return ir.Function(f"partial_{missing}", args, body, closure=closure)
