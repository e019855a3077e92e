"""Choosing the attributes that hold floats without boxes.

V8 updates a property in place only while it has held nothing but numbers, and one boxed `0.0`
ends that. So under these names a plain number is a float, and it is an int that is boxed.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from compilerkit_core.nodes import walk
from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.analysis.survey import Survey
from transpile_hooks.linker.index import runtime_index


def float_fields(survey: Survey, kind: Callable[[ir.Expr], str]) -> frozenset[str]:
    if survey.reaches_javascript:
        return frozenset()
    updates = [(n, v) for n, v in survey.field_stores if isinstance(v, ir.Binary) and v.in_place]
    chosen = {name for name, value in updates if kind(value) == kinds.FLOAT}
    # As `x` in `body.x += dt * body.vx`.
    for name, value in updates:
        if any([isinstance(n, ir.Attribute) and n.name in chosen for n in walk(value.right)]):
            chosen.add(name)
    for name, stored in survey.field_stores:
        if kind(stored) in kinds.INTEGERS and not isinstance(stored, ir.Const):
            chosen.discard(name)
    if not chosen:
        return frozenset()
    # Templates, modules and the builtin types reach their properties directly.
    taken = {*re.findall(r"\.(\w+)", " ".join(survey.templates)), *survey.module_members}
    return frozenset(
        chosen - taken - runtime_index().members.keys() - {"name", "length", "prototype"}
    )
