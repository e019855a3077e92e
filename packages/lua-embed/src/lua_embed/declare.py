"""The decorators that turn a class into userdata."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, overload

from lua_embed.types import ANY, Field, Members, Method, Userdata, signature_of
from lua_embed.types.derive import attribute_types, own_doc
from lua_embed.types.userdata import OPERATORS, userdata_of

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def export(method: F) -> F:
    """Let Lua see a method, an operator, or a property (put it below `@property`).

    A property can be assigned if its setter is exported too.
    """
    vars(method)["lua_exported"] = True
    return method


@overload
def userdata(cls: type[T], /, **options: Any) -> type[T]: ...
@overload
def userdata(
    *,
    name: str | None = None,
    methods: Iterable[str] = (),
    fields: Iterable[str] = (),
    writable: Iterable[str] = (),
    equal: Callable[[Any, Any], bool] = ...,
    show: Callable[[Any], str] | None = None,
) -> Callable[[type[T]], type[T]]: ...
def userdata(
    cls: type[T] | None = None,
    /,
    *,
    name: str | None = None,
    methods: Iterable[str] = (),
    fields: Iterable[str] = (),
    writable: Iterable[str] = (),
    equal: Callable[[Any, Any], bool] = operator.eq,
    show: Callable[[Any], str] | None = None,
    **unknown: Any,
) -> Any:
    """Pass a class's instances by reference. Lua sees what is named here or has `@export`."""
    if unknown:
        raise TypeError(f"`userdata` has no option `{min(unknown)}`")
    names, access = list(methods), dict.fromkeys(fields, False) | dict.fromkeys(writable, True)

    def declare(cls: type[T]) -> type[T]:
        for method in names:
            if not callable(getattr(cls, method, None)):
                raise TypeError(f"{cls.__name__} has no method `{method}`")
        base = userdata_of(cls)
        inherited = base if base and base.cls is not cls else None

        def members() -> Members:
            return _members(cls, names, access, inherited.members if inherited else Members())

        Userdata(cls, name, members, equal=equal, show=show, doc=own_doc(cls))
        return cls

    return declare if cls is None else declare(cls)


def _is_exported(member: object) -> bool:
    layers = member, getattr(member, "__func__", None)
    return any([getattr(layer, "lua_exported", False) is True for layer in layers])


def _members(cls: type, names: list[str], access: dict[str, bool], inherited: Members) -> Members:
    names = [*inherited.methods, *names]
    access = {key: field.writable for key, field in inherited.fields.items()} | access
    for base in reversed(cls.__mro__):
        for key, member in vars(base).items():
            if isinstance(member, property) and _is_exported(member.fget):
                access[key] = access.get(key) or _is_exported(member.fset)
            elif _is_exported(member):
                names.append(key)
    methods = {}
    for key in names:
        if key.startswith("__") and key not in OPERATORS:
            if key in ("__eq__", "__str__"):
                continue
            raise TypeError(f"Lua has no operator for {cls.__name__}.{key}")
        if isinstance(inspect.getattr_static(cls, key), staticmethod | classmethod):
            name = f"{cls.__name__}.{key}"
            raise TypeError(f'{name} takes no instance; expose it with `add("{name}", {name})`')
        function = getattr(cls, key)
        methods[key] = Method(function, signature_of(function, (cls, key)), own_doc(function))
    fields = {}
    for key, writable in access.items():
        member = inspect.getattr_static(cls, key, None)
        if isinstance(member, property) and member.fget:
            fields[key] = Field(
                signature_of(member.fget, (cls, key)).result, writable, own_doc(member)
            )
        else:
            fields[key] = Field(attribute_types(cls, [key]).get(key, ANY), writable)
    return Members(methods, fields)
