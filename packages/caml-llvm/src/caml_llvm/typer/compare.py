"""Comparing type schemes. One side's variables become rigid, and unification does the rest."""

from __future__ import annotations

from collections.abc import Sequence

from caml_llvm.typer.copying import Memo, copy_generic
from caml_llvm.typer.declarations import new_local_type
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.state import state
from caml_llvm.typer.types import GENERIC, Arrow, Con, Tuple, Type, Var, free_variables, resolve
from caml_llvm.typer.unify import unify

# Younger than any weak variable, so that none can come to stand for a rigid one.
RIGID_LEVEL = GENERIC - 1


def rigid_variables(types: Sequence[Type]) -> Memo:
    """A new abstract type for each generic variable, for `copy_generic`."""
    return {
        var: Con(RIGID_LEVEL, new_local_type(f"'{var.name or 'a'}", RIGID_LEVEL))
        for var in free_variables(*types)
        if var.level == GENERIC
    }


def more_general(general: Sequence[Type], specific: Sequence[Type]) -> bool:
    """Whether the second types are an instance of the first, whose weak variables may be set."""
    if _plainly_equal(general, specific):
        return True
    rigid = rigid_variables(specific)
    loose: Memo = {}
    try:
        with state.attempt():
            for a, b in zip(general, specific, strict=True):
                unify(copy_generic(a, RIGID_LEVEL, loose), copy_generic(b, RIGID_LEVEL, rigid))
    except Mismatch:
        return False
    return True


def equal(left: Sequence[Type], right: Sequence[Type]) -> bool:
    """Whether the types are the same up to the names of their generic variables."""
    if len(left) != len(right):
        return False
    return _plainly_equal(left, right) or (more_general(left, right) and more_general(right, left))


def _plainly_equal(left: Sequence[Type], right: Sequence[Type]) -> bool:
    """The common case, which needs no copies: both were written the same way."""
    forward: Memo = {}
    backward: Memo = {}
    pending = list(zip(left, right, strict=True))
    while pending:
        a, b = pending.pop()
        a, b = resolve(a), resolve(b)
        if type(a) is not type(b):
            return False
        if isinstance(a, Var):
            if a is not b and not a.level == b.level == GENERIC:
                return False
            if forward.setdefault(a, b) is not b or backward.setdefault(b, a) is not a:
                return False
        elif forward.get(a) is not b:
            forward[a] = b
            if not _same_head(a, b):
                return False
            pending += zip(a.parts(), b.parts(), strict=True)
    return True


def _same_head(a: Type, b: Type) -> bool:
    if isinstance(a, Con) and isinstance(b, Con):
        return a.path is b.path
    if isinstance(a, Arrow) and isinstance(b, Arrow):
        return a.label == b.label
    return isinstance(a, Tuple) and len(a.items) == len(b.parts())
