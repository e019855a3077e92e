"""Fitting one polymorphic variant tag to a type, in time that does not grow with the type.

Unification merges whole rows, which would make a match of many tags quadratic.
"""

from __future__ import annotations

from caml_llvm.typer.definitions import type_decl
from caml_llvm.typer.expand import apply_params
from caml_llvm.typer.levels import Mismatch, lower_level
from caml_llvm.typer.rows import may_collide
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Con, Tag, Type, Variant, resolve


def known_tag(type: Type, name: str) -> Tag | None:
    """What the type says of the tag, if it is a variant type or a plain name for one."""
    type = resolve(type)
    if isinstance(type, Variant):
        return type.tags.get(name)
    if not isinstance(type, Con):
        return None
    decl = type_decl(type.path)
    if decl.manifest is None or decl.private or decl.local or decl.constrained:
        return None
    tag = known_tag(decl.manifest, name)
    if tag is None:
        return None
    args = [apply_params(decl.params, type.args, arg, type.level) for arg in tag.args]
    return tag._replace(args=tuple(args))


def add_tag(type: Type, name: str, tag: Tag) -> bool:
    """Add a new tag to an open row. If that is not done, it takes unification."""
    row, is_risky = resolve(type), may_collide(name)
    if not isinstance(row, Variant) or row.closed or not row.is_flexible or name in row.tags:
        return False
    if is_risky or state.equations or state.trail is not None or row.level > state.level:
        return False
    try:
        for arg in tag.args:
            lower_level(arg, row.level)
    except Mismatch:
        return False
    row.tags[name], row.name = tag, None
    return True
