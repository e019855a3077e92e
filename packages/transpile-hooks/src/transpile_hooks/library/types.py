"""Names for the builtin types that have none, and two small classes."""

from typing import Any

from transpile_hooks import js

FunctionType = js("$function")
LambdaType = FunctionType
BuiltinFunctionType = js("$builtinFunction")
MethodType = js("$withConstructor($boundMethod, $py$boundMethod)")
GeneratorType = js("$generator")
CoroutineType = js("$coroutine")
AsyncGeneratorType = js("$async_generator")
ModuleType = js("$module")
NoneType = js("$NoneType")
EllipsisType = js("$ellipsis")
NotImplementedType = js("$NotImplementedType")
TracebackType = js("$traceback")
GenericAlias = js("$withConstructor($GenericAlias, $py$GenericAlias)")
UnionType = js("$UnionType")


def coroutine(function: Any) -> Any:
    def start(*args: Any, **kwargs: Any) -> Any:
        return js("Object.assign($0, { $isAwaitable: true })", function(*args, **kwargs))

    return start


class SimpleNamespace:
    def __init__(self, /, **attributes: Any) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return f"{name}({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"

    def __eq__(self, other: object) -> Any:
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented


class MappingProxyType:
    __match_kind__ = "mapping"

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __getitem__(self, key: Any) -> Any:
        return self._mapping[key]

    def __iter__(self) -> Any:
        return iter(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __eq__(self, other: object) -> Any:
        return self._mapping == other

    def __or__(self, other: Any) -> Any:
        return self._mapping | other

    def __repr__(self) -> str:
        return f"mappingproxy({self._mapping!r})"

    def __str__(self) -> str:
        return str(self._mapping)

    def get(self, key: Any, default: Any = None) -> Any:
        return self._mapping.get(key, default)

    def keys(self) -> Any:
        return self._mapping.keys()

    def values(self) -> Any:
        return self._mapping.values()

    def items(self) -> Any:
        return self._mapping.items()

    def copy(self) -> Any:
        return self._mapping.copy()


MappingProxyType.__name__ = "mappingproxy"
