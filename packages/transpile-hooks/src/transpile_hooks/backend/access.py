"""ESTree for attributes and items, read, written and deleted.

The property access stands at the place of use, where V8 caches it for that place alone:
`p.x` is `$attr(p?.x, p, "x")`, and the helper acts only on a missing value or a method.
"""

from __future__ import annotations

from transpile_hooks import ir
from transpile_hooks.analysis import kinds
from transpile_hooks.backend import estree as js
from transpile_hooks.backend.emitter import Emitter, emits
from transpile_hooks.backend.estree import Js

_GETTERS = {kinds.LIST: "$listItem", kinds.STR: "$strItem", kinds.DICT: "$dictItem"}
_SETTERS = {kinds.LIST: "$setListItem", kinds.DICT: "$dictSet"}
_TUPLE_FIELDS = ("$x", "$y", "$z")


def is_special(name: str) -> bool:
    """A class's own `__len__` and its metaclass's differ, and only the runtime can tell which."""
    return name.startswith("__") and name.endswith("__")


def is_self(em: Emitter, expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Name) and expr.variable is em.function.self


@emits(ir.Attribute)
def _attribute(em: Emitter, node: ir.Attribute) -> Js:
    em.needs.attributes.add(node.name)
    owner, name = em.value(node.owner), js.literal(node.name)
    is_own = is_self(em, node.owner)
    if is_special(node.name):
        return em.call("$getattr", owner, name)
    first, again = em.twice(owner)
    helper = "$objectAttr" if node.name in ("name", "length", "prototype") else "$attr"
    if node.name in em.facts.float_fields:
        # With `?.`, V8 would box the number to merge it with undefined.
        holder = first if is_own else js.binary("??", first, em.runtime("$blank"))
        return em.call("$floatField", js.member(holder, node.name), again, name)
    return em.call(helper, js.member(first, node.name, optional=not is_own), again, name)


@emits(ir.Index)
def _index(em: Emitter, node: ir.Index) -> Js:
    key = node.key
    if isinstance(key, ir.Slice):
        return em.call("$getSlice", *em.values([node.owner, key.start, key.stop, key.step]))
    general = "$item"
    if isinstance(key, ir.Const) and isinstance(key.value, str):
        general = "$namedItem"
    elif kinds.int_constant(key) in range(64):
        general = "$nthItem"
    return em.call(_GETTERS.get(em.kind(node.owner), general), *em.values([node.owner, key]))


def store(em: Emitter, target: ir.Expr, value: Js, kind: str = kinds.ANY) -> None:
    """Assign `value`, which is in the representation of `kind` and runs before the target."""
    if isinstance(target, ir.Name):
        if kind == kinds.FLOAT != em.facts.variable(target.variable):
            value = em.call("$box", value)
        em.add(js.assign(em.variable(target.variable), value))
        return
    if isinstance(target, ir.Attribute) and target.name in em.facts.float_fields:
        value = value if kind == kinds.FLOAT else em.call("$packField", value)
    elif kind == kinds.FLOAT:
        value = em.call("$box", value)
    if isinstance(target, ir.Unpack):
        _unpack(em, target, value)
        return
    assert isinstance(target, ir.Attribute | ir.Index)
    parts = [target.owner, *([target.key] if isinstance(target, ir.Index) else [])]
    is_direct = isinstance(target, ir.Index) or (
        is_self(em, target.owner) and em.function.stores_plainly
    )
    if not is_direct or not all([_is_fixed(em, part) for part in parts]):
        value = em.save(value)
    if isinstance(target, ir.Attribute) and not is_special(target.name):
        em.stored_attributes.add(target.name)
    value, *places = em.operands([(part, em.value) for part in parts], before=[value])
    if isinstance(target, ir.Index):
        em.add(em.call(_SETTERS.get(em.kind(target.owner), "$setItem"), *places, value))
    elif is_special(target.name) or _looks_like_class(em, target):
        em.needs.attributes.add(target.name)
        em.add(em.call("$py$setattr", places[0], js.literal(target.name), value))
    elif is_self(em, target.owner) and em.function.stores_plainly:
        em.add(js.assign(js.member(places[0], target.name), value))
    else:
        em.needs.attributes.add(target.name)
        first, again = em.twice(places[0])
        holder = em.call("$into", js.member(first, "$plain", optional=True), again)
        em.add(js.assign(js.member(holder, target.name), value))


def _looks_like_class(em: Emitter, target: ir.Attribute) -> bool:
    """A guess that saves a detour. The store is right either way."""
    name = target.owner.variable.name if isinstance(target.owner, ir.Name) else ""
    return (name == "cls" or name[:1].isupper()) and target.name not in em.facts.float_fields


def _is_fixed(em: Emitter, expr: ir.Expr) -> bool:
    """Whether evaluating `expr` before the value, instead of after, makes no difference."""
    if isinstance(expr, ir.Name):
        return expr.check is None and em.facts.is_constant(expr.variable)
    return isinstance(expr, ir.Const)


def _unpack(em: Emitter, target: ir.Unpack, value: Js) -> None:
    count = js.literal(len(target.targets))
    star = [js.literal(i) for i, each in enumerate(target.targets) if isinstance(each, ir.Star)]
    items = em.save(em.call("$unpackStar" if star else "$unpack", value, count, *star))
    for place, each in enumerate(target.targets):
        store(em, each.value if isinstance(each, ir.Star) else each, _tuple_item(items, place))


def _tuple_item(items: Js, place: int) -> Js:
    if place < len(_TUPLE_FIELDS):
        return js.member(items, _TUPLE_FIELDS[place])
    return js.member(js.member(items, "$all"), js.literal(place))


@emits(ir.Delete)
def _delete(em: Emitter, node: ir.Delete) -> None:
    match node.target:
        case ir.Name(variable):
            em.add(js.assign(em.variable(variable), js.UNDEFINED))
        case ir.Attribute(owner, name):
            em.add(em.call("$py$delattr", *em.values([owner, ir.Const(name)])))
        case ir.Index(owner, key):
            em.add(em.call("$deleteItem", *em.values([owner, key])))
