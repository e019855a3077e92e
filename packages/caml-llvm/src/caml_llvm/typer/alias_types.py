"""The type of `x` in `pattern as x`, which says only what the pattern requires.

So `None as x` is any option, and `` (`A | `B) as x `` has only those two tags.
"""

from __future__ import annotations

from caml_llvm.typer import tree
from caml_llvm.typer.copying import instance, instances
from caml_llvm.typer.declarations import existentials
from caml_llvm.typer.errors import agree
from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.rows import present
from caml_llvm.typer.state import state
from caml_llvm.typer.types import Poly, Tag, Tuple, Type, Var, Variant, resolve
from caml_llvm.typer.unify import unify


def alias_type(pattern: tree.Pattern, stated: dict[int, Type]) -> Type:
    """`stated` has, by `id`, the types of annotated subpatterns and of `#name` ones."""
    try:
        with state.attempt():
            return _build(pattern, stated)
    except Mismatch:
        return pattern.type


def _build(pattern: tree.Pattern, stated: dict[int, Type]) -> Type:
    if id(pattern) in stated:
        return instance(stated[id(pattern)])
    level = state.level
    match pattern:
        case tree.PAlias(_, inner):
            return _build(inner, stated)
        case tree.POr() | tree.PVariant():
            return _alternatives(pattern, stated)
        case tree.PTuple(_, items):
            return Tuple(level, [_build(item, stated) for item in items])
        case tree.PConstruct(_, constructor, args):
            if not constructor.private and not existentials(constructor):
                result, *parts = instances([constructor.result, *constructor.args])
                for each, part in zip(args, parts, strict=True):
                    unify(_build(each, stated), part)
                return result
        case tree.PRecord(_, fields) if not fields[0][0].private:
            return _record(pattern, stated)
    return instance(pattern.type)


def _alternatives(pattern: tree.Pattern, stated: dict[int, Type]) -> Type:
    """Distinct tags go straight into one row: to unify each in turn would be quadratic."""
    type, pending = Var(state.level), [pattern]
    tags: dict[str, Tag] = {}
    while pending:
        each = pending.pop()
        if isinstance(each, tree.POr) and id(each) not in stated:
            pending += [each.right, each.left]
        elif isinstance(each, tree.PVariant) and id(each) not in stated:
            tag = present(None if each.arg is None else _build(each.arg, stated))
            for arg, first in zip(tag.args, tags.setdefault(each.tag, tag).args, strict=False):
                unify(arg, first)
        else:
            agree(each.span, _build(each, stated), type, "pattern")
    if tags:
        unify(Variant(state.level, tags, False, Var(state.level)), type)
    return resolve(type)


def _record(pattern: tree.PRecord, stated: dict[int, Type]) -> Type:
    type = Var(state.level)
    named = {field.index: inner for field, inner in pattern.fields}
    for field in pattern.fields[0][0].siblings:
        record, part = instances([field.record, field.type])
        unify(record, type)
        if field.index in named and not field.mutable and not isinstance(part, Poly):
            unify(_build(named[field.index], stated), part)
        else:
            old_record, old_part = instances([field.record, field.type])
            unify(old_part, part)
            unify(old_record, instance(pattern.type))
    return type
