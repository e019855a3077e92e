"""What two object types, or two polymorphic variant types, come to when they are unified.

Nothing here changes a type: `unify` installs the result and unifies the pairs.
After Garrigue, "Simple type inference for structural polymorphism", 2002.
"""

from __future__ import annotations

from functools import cache

from caml_llvm.typer.levels import Mismatch
from caml_llvm.typer.types import Object, Row, Tag, Type, Variant, resolve

Pairs = list[tuple[Type, Type]]
Changes = dict[str, object]

_HASHED: dict[int, list[str]] = {}


def present(arg: Type | None) -> Tag:
    return Tag(True, arg is None, () if arg is None else (arg,))


def is_exact(tags: dict[str, Tag], closed: bool) -> bool:
    return closed and all([tag.present for tag in tags.values()])


def merge_objects(a: Object, b: Object, pairs: Pairs) -> Changes:
    """The attributes of the merged row."""
    for one, other in ((a, b), (b, a)):
        if not other.is_flexible:
            for name in sorted(one.methods.keys() - other.methods.keys()):
                if not other.private or name not in other.private:
                    raise Mismatch("row", other, detail=f"has no method `{name}`")
                pairs.append((one.methods[name], other.private[name]))
        if one.self_level and other.rest is None:
            raise Mismatch("row", one, detail="is the type of self, which subclasses may extend")
    pairs += [(a.methods[name], b.methods[name]) for name in sorted(a.methods) if name in b.methods]
    methods = a.methods | b.methods
    names = [row.name for row in (b, a) if row.name and len(row.methods) == len(methods)]
    return {
        "methods": methods,
        "name": names[0] if names else None,
        "private": a.private or b.private,
        "self_level": max(a.self_level, b.self_level),
        **_rest(a, b, pairs),
    }


def merge_variants(a: Variant, b: Variant, pairs: Pairs) -> Changes:
    tags = a.tags | b.tags
    for name in sorted(a.tags.keys() & b.tags.keys()):
        tags[name] = _merge_tags(name, a, b, pairs)
    for own, other in ((a, b), (b, a)):
        if other.closed or not other.is_flexible:
            for name in [name for name in own.tags if name not in other.tags]:
                _require_droppable(name, own, other)
                del tags[name]
    is_new = len(tags) > max(len(a.tags), len(b.tags))
    if is_new and len(set(map(variant_hash, tags))) < len(tags):
        raise Mismatch("row", a, detail="has a tag with the same hash as one of the other type")
    closed = a.closed or b.closed
    if closed and not tags and a.tags and b.tags:
        raise Mismatch("row", a, detail="has no tag in common with the other type")
    for row in (a, b):
        if closed and not row.closed and not row.is_flexible:
            raise Mismatch("row", row, detail="may have further tags")
    names = [row.name for row in (a, b) if row.name and len(row.tags) == len(tags)]
    changes = {"tags": tags, "closed": closed, "name": names[0] if names else None}
    if is_exact(tags, closed):
        return {**changes, "rest": None}
    return {**changes, **_rest(a, b, pairs)}


def _rest(a: Row, b: Row, pairs: Pairs) -> Changes:
    if not a.is_flexible and not b.is_flexible:
        if a.rest is not None and b.rest is not None:
            pairs.append((a.rest, b.rest))
        elif a.rest is not b.rest:
            raise Mismatch("row", a if a.rest else b, detail="may have more in it")
    kept = b if a.is_flexible else a
    return {"rest": kept.rest, "fixed": kept.fixed}


def _require_droppable(name: str, own: Variant, other: Variant) -> None:
    """`other` cannot take the tag, so `own` must be able to do without it."""
    tag = own.tags[name]
    if not other.closed or tag.present or tag.matched or not own.is_flexible:
        raise Mismatch("row", other, detail=f"does not allow the tag `` `{name} ``")


def _merge_tags(name: str, a: Variant, b: Variant, pairs: Pairs) -> Tag:
    x, y = a.tags[name], b.tags[name]
    args = tuple(dict.fromkeys([resolve(arg) for arg in y.args + x.args]))
    constant = x.constant or y.constant
    rigid = [row.tags[name] for row in (a, b) if not row.is_flexible]
    if x.present or y.present:
        for row in (a, b):
            if not row.tags[name].present and not row.is_flexible:
                raise Mismatch("row", row, detail=f"may lack the tag `` `{name} ``")
    elif not (x.matched or y.matched or rigid):
        return Tag(False, constant, args)
    elif rigid and len(x.args) == len(y.args) and x.constant == y.constant:
        pairs += zip(x.args, y.args, strict=True)
        return rigid[0]
    if constant and args:
        detail = f"disagrees with the other type on whether `` `{name} `` has an argument"
        raise Mismatch("row", a, detail=detail)
    pairs += [(arg, args[0]) for arg in args[1:]]
    if rigid:
        return rigid[0]
    is_present = x.present or y.present
    return Tag(is_present, constant, args[:1], not is_present and (x.matched or y.matched))


def may_collide(name: str) -> bool:
    """Whether another tag that has been hashed has the same hash."""
    return len(_HASHED[variant_hash(name)]) > 1


@cache
def variant_hash(name: str) -> int:
    """The integer that stands for a tag or a method at run time."""
    value = 0
    for byte in name.encode():
        value = (value * 223 + byte) % 2**31
    value -= 2**31 if value >= 2**30 else 0
    _HASHED.setdefault(value, []).append(name)
    return value
