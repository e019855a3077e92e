"""The operators as functions."""

from __future__ import annotations

import builtins
from typing import Any

from transpile_hooks import emit, js

from ._shared import spell_arguments


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def is_(a: Any, b: Any, /) -> Any:
    return a is b


def is_not(a: Any, b: Any, /) -> Any:
    return a is not b


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def matmul(a: Any, b: Any, /) -> Any:
    return a @ b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def pow(a: Any, b: Any, /) -> Any:
    return a**b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def imatmul(a: Any, b: Any, /) -> Any:
    a @= b
    return a


def itruediv(a: Any, b: Any, /) -> Any:
    a /= b
    return a


def ifloordiv(a: Any, b: Any, /) -> Any:
    a //= b
    return a


def imod(a: Any, b: Any, /) -> Any:
    a %= b
    return a


def ipow(a: Any, b: Any, /) -> Any:
    a **= b
    return a


def ilshift(a: Any, b: Any, /) -> Any:
    a <<= b
    return a


def irshift(a: Any, b: Any, /) -> Any:
    a >>= b
    return a


def iand(a: Any, b: Any, /) -> Any:
    a &= b
    return a


def ior(a: Any, b: Any, /) -> Any:
    a |= b
    return a


def ixor(a: Any, b: Any, /) -> Any:
    a ^= b
    return a


def neg(a: Any, /) -> Any:
    return -a


def pos(a: Any, /) -> Any:
    return +a


def invert(a: Any, /) -> Any:
    return ~a


def not_(a: Any, /) -> Any:
    return not a


def truth(a: Any, /) -> bool:
    return bool(a)


def abs(a: Any, /) -> Any:
    return builtins.abs(a)


def contains(a: Any, b: Any, /) -> bool:
    return b in a


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any, /) -> None:
    a[b] = c


def delitem(a: Any, b: Any, /) -> None:
    del a[b]


inv = invert
iconcat = iadd


def concat(a: Any, b: Any, /) -> Any:
    if not hasattr(a, "__getitem__"):
        raise TypeError(f"'{type(a).__name__}' object can't be concatenated")
    return a + b


@emit("$index($0)")
def index(a: Any, /) -> int: ...


def countOf(a: Any, b: Any, /) -> int:
    return list(a).count(b)


def indexOf(a: Any, b: Any, /) -> int:
    for place, item in enumerate(a):
        if item is b or item == b:
            return place
    raise ValueError("sequence.index(x): x not in sequence")


def length_hint(obj: Any, default: int = 0, /) -> int:
    if hasattr(obj, "__len__"):
        return len(obj)
    if hasattr(obj, "__length_hint__"):
        hint = obj.__length_hint__()
        return default if hint is NotImplemented else hint
    # The iterators of lists and tuples.
    return js("$0?.$items ? Math.max($0.$items.length - $0.$i, 0) : $1", obj, default)


def call(obj: Any, /, *args: Any, **kwargs: Any) -> Any:
    return obj(*args, **kwargs)


class _Getter:
    """What the three getters share: `_get` is the call."""

    def _define(self, cls: Any, get: Any, arguments: Any) -> None:
        self._get = get
        self._arguments = arguments
        js("$getsQuickly($0, $1, $2)", self, cls, get)

    def __call__(self, obj: Any, /) -> Any:
        return self._get(obj)

    def __repr__(self) -> str:
        return f"operator.{type(self).__name__}({spell_arguments(*self._arguments)})"


def _together(getters: list[Any]) -> Any:
    """One getter as it is, or else a getter of the tuple of their results."""
    if len(getters) == 2:
        first, second = getters
        return lambda obj: (first(obj), second(obj))
    return getters[0] if len(getters) == 1 else lambda obj: tuple([get(obj) for get in getters])


def _item_at(key: Any) -> Any:
    return lambda obj: obj[key]


def _attribute_at(path: str) -> Any:
    if not isinstance(path, str):
        raise TypeError("attribute name must be a string")
    if "." not in path:
        return lambda obj: getattr(obj, path)
    owner, _, name = path.rpartition(".")
    get_owner = _attribute_at(owner)
    return lambda obj: getattr(get_owner(obj), name)


class itemgetter(_Getter):
    def __init__(self, item: Any, /, *items: Any) -> None:
        keys = [item, *items]
        self._define(itemgetter, _together([_item_at(key) for key in keys]), (keys, {}))


class attrgetter(_Getter):
    def __init__(self, attr: str, /, *attrs: str) -> None:
        paths = [attr, *attrs]
        self._define(attrgetter, _together([_attribute_at(path) for path in paths]), (paths, {}))


class methodcaller(_Getter):
    def __init__(self, name: str, /, *args: Any, **kwargs: Any) -> None:
        def call(obj: Any) -> Any:
            return getattr(obj, name)(*args, **kwargs)

        self._define(methodcaller, call, ((name, *args), kwargs))


__lt__ = lt
__le__ = le
__eq__ = eq
__ne__ = ne
__ge__ = ge
__gt__ = gt
__add__ = add
__sub__ = sub
__mul__ = mul
__matmul__ = matmul
__truediv__ = truediv
__floordiv__ = floordiv
__mod__ = mod
__pow__ = pow
__lshift__ = lshift
__rshift__ = rshift
__and__ = and_
__or__ = or_
__xor__ = xor
__neg__ = neg
__pos__ = pos
__invert__ = invert
__not__ = not_
__abs__ = abs
__index__ = index
__contains__ = contains
__getitem__ = getitem
__setitem__ = setitem
__delitem__ = delitem
__iadd__ = iadd
__isub__ = isub
__imul__ = imul
