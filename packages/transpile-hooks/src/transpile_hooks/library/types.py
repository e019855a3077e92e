"""Names for the builtin types that have none, and two small classes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from _shared import spell_arguments
from transpile_hooks import js

FunctionType = LambdaType = js("$function")
BuiltinFunctionType = BuiltinMethodType = js("$builtinFunction")
MethodType = js('($constructs($boundMethod, $py$boundMethod, "method(func,instance)"), $boundMethod)')
GenericAlias = js('($constructs($GenericAlias, $py$GenericAlias, "GenericAlias(origin,args)"), $GenericAlias)')
UnionType = js("$UnionType")
GeneratorType = js("$generator")
CoroutineType = js("$coroutine")
AsyncGeneratorType = js("$async_generator")
ModuleType = js("$module")
TracebackType = js("$traceback")
NoneType = js("$NoneType")
EllipsisType = js("$ellipsis")
NotImplementedType = js("$NotImplementedType")


class SimpleNamespace:
    def __init__(self, /, **kwargs: Any) -> None:
        for name, value in kwargs.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SimpleNamespace) and vars(self) == vars(other)

    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return f"{name}({spell_arguments((), vars(self))})"


class MappingProxyType:
    __qualname__ = "mappingproxy"
    __module__ = "builtins"
    __match_kind__ = "mapping"
    _abstract_bases = ("Mapping",)

    def __init__(self, mapping: Mapping[Any, Any]) -> None:
        self._mapping = mapping

    def __getattr__(self, name: str) -> Any:
        if name not in ("get", "keys", "values", "items", "copy"):
            raise AttributeError(f"'mappingproxy' object has no attribute '{name}'")
        return getattr(self._mapping, name)

    def __getitem__(self, key: Any) -> Any:
        return self._mapping[key]

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __iter__(self) -> Any:
        return iter(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __eq__(self, other: object) -> bool:
        return self._mapping == other

    def __or__(self, other: Any) -> Any:
        return {**self._mapping, **other}

    def __str__(self) -> str:
        return str(self._mapping)

    def __repr__(self) -> str:
        return f"mappingproxy({self._mapping!r})"


MappingProxyType.__name__ = "mappingproxy"
