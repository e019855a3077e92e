"""The hinted types of what comes out of containers."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence

from transpile_hooks import ir

_MAPPINGS = ("dict", "defaultdict", "DefaultDict", "OrderedDict", "Mapping", "MutableMapping")


def _is_mapping(held: ir.Type) -> bool:
    return held.name.rpartition(".")[2] in _MAPPINGS and len(held.args) == 2


def _iterable(*parts: ir.Type) -> ir.Type:
    item = parts[0] if len(parts) == 1 else ir.Type("builtins.tuple", parts)
    return ir.Type("typing.Iterable", (item,))


def item_of(held: ir.Type) -> ir.Type:
    if held.name == "builtins.range":
        return ir.INT
    if held.name == "builtins.tuple" and len(set(held.args) - {ir.ANY}) > 1:
        return ir.ANY
    return ir.STR if held == ir.STR else held.args[0] if held.args else ir.ANY


def subscripted(held: ir.Type, key: object) -> ir.Type:
    """`key` is the constant in the brackets, if it is one."""
    if _is_mapping(held):
        return held.args[1]
    if held.name == "builtins.tuple" and isinstance(key, int) and key < len(held.args):
        return held.args[key]
    return item_of(held)


def unpacked(target: ast.expr, held: ir.Type, name: str) -> ir.Type:
    """What the variable `name` gets when `held` is assigned to `target`."""
    match target:
        case ast.Name(found) if found == name:
            return held
        case ast.Tuple(items) | ast.List(items):
            for place, item in enumerate(items):
                if isinstance(item, ast.Starred):
                    break
                if (part := unpacked(item, subscripted(held, place), name)) != ir.ANY:
                    return part
    return ir.ANY


def of_function(name: str, args: Sequence[ir.Type]) -> ir.Type | None:
    """The result of a builtin that passes on the items of its arguments."""
    match name, [item_of(arg) for arg in args]:
        case "enumerate", [item, *_]:
            return _iterable(ir.INT, item)
        case "zip", [_, _, *_] as items:
            return _iterable(*items)
        case (("reversed" | "iter"), [item]) | ("filter", [_, item]):
            return _iterable(item)
        case (("list" | "sorted" | "set"), [item]) if item != ir.ANY:
            return ir.Type("builtins.set" if name == "set" else "builtins.list", (item,))
        case (("min" | "max" | "next"), [item]):
            return item
    return None


def of_method(owner: ir.Type, name: str) -> ir.Type | None:
    if _is_mapping(owner):
        key, value = owner.args
        views = {"keys": _iterable(key), "values": _iterable(value), "items": _iterable(key, value)}
        return value if name in ("get", "pop", "setdefault") else views.get(name)
    is_container = owner.name.startswith(("builtins.", "collections.")) and owner.args
    return item_of(owner) if is_container and name in ("pop", "popleft") else None


def substituted(hint: ir.Type, values: Mapping[ir.Type, ir.Type]) -> ir.Type:
    if hint in values:
        return values[hint]
    return ir.Type(hint.name, tuple([substituted(arg, values) for arg in hint.args]))
