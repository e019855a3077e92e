"""`[@tail_mod_cons]` makes a constructor's recursive call its last argument to be evaluated.

    f x :: map f rest      becomes      let head = f x in head :: map f rest

Programs can see that order. Turning the recursion into a loop is left to the optimiser.
"""

from __future__ import annotations

from collections.abc import Callable

from caml_llvm.ir import nodes as ir
from caml_llvm.ir.nodes import Expr
from caml_llvm.ir.traverse import PARTS, map_parts
from caml_llvm.lower import code, trail

_FIRST_TAIL_PART = {ir.Let: -1, ir.Seq: -1, ir.LetRec: -1, ir.If: 1, ir.Switch: 1, ir.Join: 0}


def calls_last(expr: Expr, is_recursive: Callable[[Expr], bool]) -> Expr | None:
    """The reordered expression, or None if it does not end in a recursive call."""
    # That call counts as a tail call, so it leaves no frame.
    expr = trail.unmarked(expr)
    if isinstance(expr, ir.Apply):
        return expr if is_recursive(expr.callee) else None
    if isinstance(expr, ir.Alloc):
        return _constructor(expr, is_recursive)
    if type(expr) not in _FIRST_TAIL_PART:
        return None
    tails = PARTS[type(expr)](expr)[_FIRST_TAIL_PART[type(expr)] :]
    changed = {id(tail): calls_last(tail, is_recursive) for tail in tails}
    if not any(changed.values()):
        return None
    return map_parts(expr, lambda part: changed.get(id(part)) or part)


def _constructor(block: ir.Alloc, is_recursive: Callable[[Expr], bool]) -> Expr | None:
    fields = [calls_last(field, is_recursive) for field in block.fields]
    calls = [(index, field) for index, field in enumerate(fields) if field is not None]
    if not calls:
        return None
    index, call = calls[-1]

    def allocate(*others: Expr) -> Expr:
        return ir.Alloc(block.tag, (*others[:index], call, *others[index:]), block.mutable)

    return code.with_atoms(block.fields[:index] + block.fields[index + 1 :], allocate)
