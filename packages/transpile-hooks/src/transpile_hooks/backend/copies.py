"""Giving each use of a small helper in a tight loop its own copy: `$item_3` for `$item`.

V8 learns types for a function, not for a call of it. A shared `$opAdd` has soon seen every kind
of number, and a shared `$item` every kind of array; a copy is compiled for what one place meets.
"""

from __future__ import annotations

from collections.abc import Sequence

from compilerkit_core.nodes import walk
from transpile_hooks import ir

_NAMES = """
    $item $listItem $setItem $setListItem $intAdd $intSub $intMul $intMod $intFloorDiv
    $opAdd $opSub $opMul $opMod $opFloorDiv $opAddInPlace $opSubInPlace $plusProduct $quotient
    $real $realAdd $realSub $realMul $realAttr $box $lesser $greater $ltTest $leTest $gtTest $geTest
    $floatField
"""
WORTH_COPYING = frozenset(_NAMES.split())


def is_tight(body: Sequence[ir.Stmt]) -> bool:
    """Whether a loop is an innermost one that does little besides arithmetic and indexing."""
    for statement in body:
        for node in walk(statement):
            if isinstance(node, ir.For | ir.While | ir.Text | ir.Dict | ir.Function | ir.Yield):
                return False
            if isinstance(node, ir.Call) and getattr(node.callee, "name", "append") != "append":
                return False
    return True
