"""Shallow and deep copies."""

from __future__ import annotations

from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from transpile_hooks import emit, js

from ._shared import blank


class Error(Exception):
    pass


def _is_atom(x: Any) -> bool:
    if js("Object($0) !== $0 || $0.$f !== undefined", x):
        return True
    if js("Array.isArray($0) || $0 instanceof $Dict || $isOrdinaryInstance($0)", x):
        return False
    kinds = type, FunctionType, BuiltinFunctionType, bytes, range, complex, property
    return x is ... or x is NotImplemented or isinstance(x, kinds)


@emit("$isOrdinaryInstance($0)")
def _is_ordinary(x: Any) -> bool: ...


@emit("$copyAttributes($0, $1, $2)")
def _filled(x: Any, twin: Any, convert: Any) -> Any: ...


def copy(x: Any) -> Any:
    cls = type(x)
    if cls is list or cls is dict or cls is set or cls is bytearray:
        return x.copy()
    if _is_ordinary(x):
        return _filled(x, blank(cls), lambda part: part)
    if _is_atom(x) or cls in (tuple, frozenset, slice, MethodType):
        return x
    if hasattr(cls, "__copy__"):
        return x.__copy__()
    return _rebuild(x, lambda part: part, {})


def deepcopy(x: Any, memo: Any = None) -> Any:
    if _is_atom(x):
        return x
    if memo is None:
        memo = {}
    identity, cls = id(x), type(x)
    if identity in memo:
        return memo[identity]
    twin: Any
    if cls is list:
        twin = memo[identity] = []
        for item in x:
            twin.append(deepcopy(item, memo))
    elif cls is dict:
        twin = memo[identity] = {}
        for key, value in x.items():
            twin[deepcopy(key, memo)] = deepcopy(value, memo)
    elif cls is tuple:
        items = [deepcopy(item, memo) for item in x]
        is_same = all(item is x[place] for place, item in enumerate(items))
        twin = memo.setdefault(identity, x if is_same else tuple(items))
    elif _is_ordinary(x):
        twin = memo[identity] = blank(cls)
        _filled(x, twin, lambda part: deepcopy(part, memo))
    elif cls is MethodType:
        twin = MethodType(x.__func__, deepcopy(x.__self__, memo))
    elif hasattr(cls, "__deepcopy__"):
        twin = memo[identity] = x.__deepcopy__(memo)
    else:
        twin = _rebuild(x, lambda part: deepcopy(part, memo), memo)
    return twin


def _recipe(x: Any) -> Any:
    """How to make the object again, in the form that `__reduce__` returns."""
    cls = type(x)
    if hasattr(cls, "__reduce_ex__"):
        return x.__reduce_ex__(4)
    if hasattr(cls, "__reduce__"):
        return x.__reduce__()
    if cls is slice:
        return cls, (x.start, x.stop, x.step)
    if hasattr(cls, "__next__") and not hasattr(x, "__dict__"):
        raise TypeError(f"cannot pickle '{cls.__name__}' object")
    state = x.__getstate__() if hasattr(cls, "__getstate__") else _attributes(x)
    if isinstance(x, BaseException):
        return cls, x.args, state
    if isinstance(x, (set, frozenset, bytearray)):
        return cls, (list(x),), state
    if hasattr(cls, "__getnewargs__"):
        args = x.__getnewargs__()
    else:
        immutable: Any = tuple, int, float, str, bytes
        args = [base(x) for base in immutable if isinstance(x, base)]
    items = x if isinstance(x, list) else None
    return cls.__new__, (cls, *args), state, items, x.items() if isinstance(x, dict) else None


def _attributes(x: Any) -> dict[str, Any]:
    found = dict(getattr(x, "__dict__", ()))
    for base in type(x).__mro__:
        slots = getattr(base, "__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if name[:2] != "__" and hasattr(x, name):
                found[name] = getattr(x, name)
    return found


def _rebuild(x: Any, convert: Any, memo: dict[int, Any]) -> Any:
    recipe = _recipe(x)
    if isinstance(recipe, str):
        return x
    padded: Any = (*recipe, None, None, None)
    make, args, state, items, pairs = padded[:5]
    twin = memo[id(x)] = make(*[convert(arg) for arg in args])
    if state is not None and hasattr(twin, "__setstate__"):
        twin.__setstate__(convert(state))
    elif state:
        for name, value in state.items():
            object.__setattr__(twin, name, convert(value))
    for item in items or ():
        twin.append(convert(item))
    for key, value in pairs or ():
        twin[convert(key)] = convert(value)
    return twin
