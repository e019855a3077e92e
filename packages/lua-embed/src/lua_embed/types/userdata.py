"""Userdata: Python objects that Lua holds by reference, and sees only as declared."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from lua_embed.errors import Mismatch
from lua_embed.runtime import Raw, Runtime, lua_type, text
from lua_embed.types.base import Lane, Type, reject
from lua_embed.types.functions import Function
from lua_embed.types.glue import Glue, Place
from lua_embed.types.scalars import BOOL, String

T = TypeVar("T")

_BINARY = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div", "floordiv": "idiv"}
_BINARY |= {"mod": "mod", "pow": "pow", "and": "band", "or": "bor", "xor": "bxor"}
_BINARY |= {"lshift": "shl", "rshift": "shr", "concat": "concat"}
OPERATORS = {f"__{python}__": f"__{lua}" for python, lua in _BINARY.items()}
"""Python's special methods, and the metamethods that they become."""
OPERATORS |= {f"__r{python}__": f"r__{lua}" for python, lua in _BINARY.items()}
OPERATORS |= {"__neg__": "__unm", "__invert__": "__bnot", "__len__": "__len", "__call__": "__call"}
OPERATORS |= {"__lt__": "__lt", "__le__": "__le", "__gt__": "r__lt", "__ge__": "r__le"}
OPERATORS |= {"__getitem__": "get", "__setitem__": "set", "__iter__": "__pairs"}

_declared: dict[type, Userdata[Any]] = {}


class Method(NamedTuple):
    """`signature` includes the object, as its first parameter."""

    function: Callable[..., Any]
    signature: Function
    doc: str = ""


class Field(NamedTuple):
    type: Type[Any]
    writable: bool = False
    doc: str = ""


class Members(NamedTuple):
    """Methods go by their Lua names; operators by Python's, such as `__add__`."""

    methods: Mapping[str, Method] = {}
    fields: Mapping[str, Field] = {}


def userdata_of(cls: type) -> Userdata[Any] | None:
    """The userdata type declared for a class, or for its nearest base."""
    for base in cls.__mro__:
        if base in _declared:
            return _declared[base]
    return None


class Userdata(Type[T]):
    """Declares that instances of `cls` cross by reference. `members` is asked on first use."""

    may_be_string = False

    def __init__(
        self,
        cls: type[T],
        name: str | None = None,
        members: Callable[[], Members] = Members,
        *,
        equal: Callable[[T, T], bool] = operator.eq,
        show: Callable[[T], str] | None = None,
        doc: str = "",
    ) -> None:
        self.cls, self.label, self.doc = cls, name or cls.__name__, doc
        self._members, self._equal = members, equal
        # The default `repr` would show fields that were not declared.
        self._show = show or (str if cls.__str__ is not object.__str__ else lambda _: self.label)
        self._own_classes = {cls}
        _declared[cls] = self

    @property
    def name(self) -> str:
        return self.label

    @cached_property
    def members(self) -> Members:
        return self._members()

    def parts(self) -> Sequence[Type[Any]]:
        methods, fields = self.members
        return [*[m.signature for m in methods.values()], *[f.type for f in fields.values()]]

    def project(self, raw: Raw, runtime: Runtime) -> T:
        found = runtime.core.identify(raw) if lua_type(raw) == "table" else None
        return self._find(found or runtime.describe(raw).encode(), runtime)

    def _find(self, slot: int | bytes | None, runtime: Runtime) -> T:
        if not isinstance(slot, int):
            raise Mismatch(self.name, text(slot or b"nil"))
        value = runtime.objects[slot]
        if not isinstance(value, self.cls):
            other = userdata_of(type(value))
            raise Mismatch(self.name, other.name if other else "userdata")
        return value

    def embed(self, value: T, runtime: Runtime) -> Raw:
        if not isinstance(value, self.cls):
            reject(self.name, value)
        exact = userdata_of(type(value)) or self
        if exact is self:
            self._own_classes.add(type(value))
        metatable = exact.metatable(runtime)
        runtime.objects[id(value)] = value
        return runtime.push(runtime.core.proxy, id(value), metatable)

    def lane(self, *, wide: bool = False) -> Lane:
        return _ByNumber(self)

    def metatable(self, runtime: Runtime) -> Raw:
        if self in runtime.compiled:
            return runtime.compiled[self]
        # Methods mention the type itself, so the table exists before they do.
        metatable = runtime.compiled[self] = runtime.table_of(())
        methods, fields = self.members
        groups: dict[str, list[Raw]] = {"methods": [], "getters": [], "setters": [], "meta": []}

        def add(group: str, key: str, label: str, method: Method) -> None:
            name = self.name + label
            groups[group] += key.encode(), method.signature.export(method.function, name, runtime)

        add("meta", "__eq", " ==", Method(self._equal, Function([self, self], BOOL)))
        show = Method(self._show, Function([self], String("surrogateescape")))
        add("meta", "__tostring", ":__tostring", show)
        for key, method in methods.items():
            add(
                "meta" if key in OPERATORS else "methods",
                OPERATORS.get(key, key),
                f":{key}",
                method,
            )
        for key, field in fields.items():
            getter = Method(
                operator.attrgetter(key), Function({"self": self}, field.type, rest=False)
            )
            add("getters", key, f".{key}", getter)
            if field.writable:
                signature = Function({"self": self, "value": field.type}, rest=False)
                add("setters", key, f".{key}", Method(_setter(key), signature))
        tables = [runtime.build(runtime.core.update, slots, 2) for slots in groups.values()]
        runtime.push(runtime.core.define_userdata, metatable, self.name.encode(), *tables)
        return metatable


def _setter(key: str) -> Callable[[object, object], None]:
    return lambda target, value: setattr(target, key, value)


class _ByNumber(Lane):
    """Sends an object's number, and lets the Lua half find or make its proxy."""

    type: Userdata[Any]

    def lua_send(self, glue: Glue, value: str) -> list[str]:
        return [f"(ids[{value}] or id_or_description({value}))"]

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        [found], slot = glue.names(1), slots[0]
        otherwise = f"{glue.constant(place.around(self.type._find))}({slot}, runtime)"
        test = f"isinstance({found} := runtime.objects.get({slot}), {glue.constant(self.type.cls)})"
        return f"({found} if {test} else {otherwise})"

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        [otherwise] = super().send(glue, value, place)
        kept = f"id(runtime.objects.setdefault(id({value}), {value}))"
        return [
            f"({kept} if type({value}) in {glue.constant(self.type._own_classes)} else {otherwise})"
        ]

    def lua_receive(self, glue: Glue, slots: Sequence[str]) -> str:
        return f"proxy({slots[0]}, {glue.lua_constant(self.type.metatable)})"
