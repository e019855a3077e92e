"""Names for the builtin types that have none, two small classes, and making classes."""

from typing import Any

from transpile_hooks import js

from ._shared import show_once, spell_arguments

FunctionType = js("$function")
LambdaType = FunctionType
BuiltinFunctionType = js("$builtinFunction")
BuiltinMethodType = BuiltinFunctionType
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


def coroutine(func: Any) -> Any:
    from functools import wraps

    @wraps(func)
    def start(*args: Any, **kwargs: Any) -> Any:
        result = func(*args, **kwargs)
        if isinstance(result, GeneratorType):
            js("($0.$isAwaitable = true)", result)
        return result

    return start


def resolve_bases(bases: Any) -> tuple[Any, ...]:
    resolved: list[Any] = []
    for base in bases:
        is_stand_in = not isinstance(base, type) and hasattr(base, "__mro_entries__")
        resolved += base.__mro_entries__(bases) if is_stand_in else [base]
    return tuple(resolved)


def prepare_class(name: str, bases: Any = (), kwds: Any = None) -> tuple[Any, Any, Any]:
    options = dict(kwds or {})
    meta = options.pop("metaclass", type)
    if isinstance(meta, type):
        meta = js("$metaclassFor($0, $1)", meta, list(bases))
    namespace = meta.__prepare__(name, bases, **options) if hasattr(meta, "__prepare__") else {}
    return meta, namespace, options


def new_class(name: str, bases: Any = (), kwds: Any = None, exec_body: Any = None) -> Any:
    making = _NewClass(name, bases, kwds)
    if exec_body is not None:
        exec_body(making.namespace)
    return making.finish()


class _NewClass:
    def __init__(self, name: str, written: tuple[Any, ...], options: Any) -> None:
        self.name, self.written, self.bases = name, written, resolve_bases(written)
        self.meta, self.namespace, self.options = prepare_class(name, self.bases, options)

    def finish(self, cell: Any = None) -> Any:
        if cell is not None:
            self.namespace["__classcell__"] = cell
        if self.bases != self.written:
            self.namespace["__orig_bases__"] = self.written
        return self.meta(self.name, self.bases, self.namespace, **self.options)


class _ClassInMaking(_NewClass):
    """What a `class` statement talks to if its metaclass may have a `__prepare__`."""

    def __init__(self, full_name: str, bases: list[Any], options: Any) -> None:
        module, qualname = full_name.split(":")
        super().__init__(qualname.rpartition(".")[2], tuple(bases), options)
        self.find("__name__")
        self.store("__module__", module)
        self.store("__qualname__", qualname)

    def find(self, name: str) -> list[Any]:
        try:
            return [self.namespace[name]]
        except KeyError:
            return []

    def store(self, name: str, value: Any) -> None:
        self.namespace[name] = value

    def delete(self, name: str) -> None:
        del self.namespace[name]


class SimpleNamespace:
    def __init__(self, /, **attributes: Any) -> None:
        for name, value in attributes.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return show_once(self, f"{name}(...)", lambda: f"{name}({spell_arguments((), vars(self))})")

    def __eq__(self, other: object) -> Any:
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented


class MappingProxyType:
    __match_kind__ = "mapping"
    _abstract_bases = ("Mapping",)

    def __init__(self, mapping: Any) -> None:
        self._mapping = mapping

    def __getitem__(self, key: Any) -> Any:
        return self._mapping[key]

    def __iter__(self) -> Any:
        return iter(self._mapping)

    def __reversed__(self) -> Any:
        return reversed(self._mapping)

    def __len__(self) -> int:
        return len(self._mapping)

    def __contains__(self, key: Any) -> bool:
        return key in self._mapping

    def __eq__(self, other: object) -> Any:
        return self._mapping == other

    def __or__(self, other: Any) -> Any:
        return self._mapping | other

    def __ror__(self, other: Any) -> Any:
        return other | self._mapping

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
