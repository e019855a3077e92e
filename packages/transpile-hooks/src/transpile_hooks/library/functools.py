"""Functions on functions."""

from __future__ import annotations

from collections.abc import Iterable
from types import MethodType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from transpile_hooks import js

from ._shared import MISSING, Ordered, spell_arguments

WRAPPER_ASSIGNMENTS = ("__module__", "__name__", "__qualname__", "__doc__", "__annotations__")
WRAPPER_UPDATES = ("__dict__",)


def reduce(function: Any, iterable: Iterable[Any], initial: Any = MISSING, /) -> Any:
    total = initial
    for item in iterable:
        total = item if total is MISSING else function(total, item)
    if total is MISSING:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


def update_wrapper(
    wrapper: Any, wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES
) -> Any:
    for name in assigned:
        if hasattr(wrapped, name):
            setattr(wrapper, name, getattr(wrapped, name))
    for name in updated:
        for key, value in getattr(wrapped, name, {}).items():
            if name == "__dict__":
                setattr(wrapper, key, value)
            else:
                getattr(wrapper, name)[key] = value
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped: Any, assigned: Any = WRAPPER_ASSIGNMENTS, updated: Any = WRAPPER_UPDATES) -> Any:
    return lambda wrapper: update_wrapper(wrapper, wrapped, assigned, updated)


class partial:
    func: Any
    args: tuple[Any, ...]
    keywords: dict[str, Any]

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func):
            raise TypeError("the first argument must be callable")
        if type(func) is partial and len(vars(func)) == 3:
            func, args, keywords = func.func, func.args + args, {**func.keywords, **keywords}
        self.func = func
        self.args = args
        self.keywords = keywords
        quick = js("$partialCall($0, $1, $2)", func, list(args), keywords)
        js("$callsQuickly($0, $1, $2)", self, partial, quick)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if keywords or self.keywords:
            return self.func(*self.args, *args, **{**self.keywords, **keywords})
        return self.func(*self.args, *args)

    def __repr__(self) -> str:
        name = "functools.partial" if type(self) is partial else type(self).__name__
        return f"{name}({spell_arguments((self.func, *self.args), self.keywords)})"

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class partialmethod:
    func: Any
    args: tuple[Any, ...]
    keywords: dict[str, Any]

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if isinstance(func, partialmethod):
            func, args, keywords = func.func, func.args + args, {**func.keywords, **keywords}
        self.__isabstractmethod__ = getattr(func, "__isabstractmethod__", False)
        self.func = func
        self.args = args
        self.keywords = keywords

    def __get__(self, obj: Any, cls: Any = None) -> Any:
        if obj is None and not isinstance(self.func, (classmethod, staticmethod)):
            return lambda first, /, *args, **kwargs: self.__get__(first, cls)(*args, **kwargs)
        return partial(_bound(self.func, obj, cls), *self.args, **self.keywords)


def _bound(function: Any, obj: Any, cls: Any) -> Any:
    if isinstance(function, staticmethod):
        return function.__func__
    if isinstance(function, classmethod):
        return MethodType(function.__func__, cls)
    return function if obj is None else MethodType(function, obj)


def cmp_to_key(mycmp: Any) -> Any:
    return lambda obj: _Key(obj, mycmp)


class _Key(Ordered):
    def __init__(self, obj: Any, function: Any) -> None:
        self.obj = obj
        self._function = function

    def _compare(self, other: Any, is_equality: bool) -> Any:
        return self._function(self.obj, other.obj)


def total_ordering(cls: Any) -> Any:
    names = ["__lt__", "__le__", "__gt__", "__ge__"]
    given = [n for n in names if any(n in vars(base) for base in cls.__mro__[:-1])]
    if not given:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in given:
            setattr(cls, name, _derived(name, given[0]))
    return cls


def _derived(name: str, root: str) -> Any:
    is_opposite, allows_equal = name[2] != root[2], name[3] == "e"
    is_complement = is_opposite and name[3] != root[3]

    def compare(self: Any, other: Any) -> Any:
        answer = js("$special($0, $1).call($0, $2)", self, root, other)
        if answer is NotImplemented:
            return answer
        if is_opposite:
            answer = not answer
        if is_complement:
            return answer
        return (answer or self == other) if allows_equal else (answer and self != other)

    compare.__name__ = name
    return compare


class cached_property:
    def __init__(self, func: Any) -> None:
        self.func = func
        self.attrname: str | None = None
        self.__doc__ = func.__doc__

    def __set_name__(self, owner: Any, name: Any) -> None:
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        if self.attrname is None:
            raise TypeError(
                "Cannot use cached_property instance without calling __set_name__ on it."
            )
        if js("!$hasDict($0)", instance):
            owner = f"{type(instance).__name__!r} instance"
            raise TypeError(
                f"No '__dict__' attribute on {owner} to cache {self.attrname!r} property."
            )
        value = self.func(instance)
        js("$storeOwn($0, $1, $2)", instance, self.attrname, value)
        return value


class _CacheInfo(tuple[Any, ...]):
    hits = property(lambda self: self[0])
    misses = property(lambda self: self[1])
    maxsize = property(lambda self: self[2])
    currsize = property(lambda self: self[3])

    def __repr__(self) -> str:
        return f"CacheInfo(hits={self[0]}, misses={self[1]}, maxsize={self[2]}, currsize={self[3]})"


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _cached(maxsize, 128, typed)
    if maxsize is not None and not isinstance(maxsize, int):
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda function: _cached(function, maxsize and max(maxsize, 0), typed)


def cache(user_function: Any, /) -> Any:
    return _cached(user_function, None, False)


def _cached(function: Any, maxsize: int | None, typed: bool) -> Any:
    results: dict[Any, Any] = {}
    counts = [0, 0]
    wrapper = js("$memoized(...$0)", [function, results, counts, maxsize, bool(typed), MISSING])

    def cache_clear() -> None:
        counts[0] = counts[1] = 0
        results.clear()

    update_wrapper(wrapper, function)
    wrapper.cache_info = lambda: _CacheInfo((*counts, maxsize, len(results)))
    wrapper.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    wrapper.cache_clear = cache_clear
    return wrapper


class _Overloads:
    """Implementations by class."""

    def __init__(self, default: Any) -> None:
        self.registry = {object: default}
        self._chosen: dict[type, Any] = {}

    def register(self, cls: Any, func: Any = None) -> Any:
        if not isinstance(cls, type) and get_origin(cls) not in (Union, UnionType):
            hints = get_type_hints(getattr(cls, "__func__", cls))
            if not hints:
                raise TypeError(f"Invalid first argument to `register()`: {cls!r}.")
            cls, func = next(iter(hints.values())), cls
        if func is None:
            return lambda function: self.register(cls, function)
        for member in get_args(cls) or [cls]:
            self.registry[member] = func
        self._chosen.clear()
        return func

    def dispatch(self, cls: type) -> Any:
        if cls not in self._chosen:
            fitting = [base for base in cls.__mro__[:-1] if base in self.registry]
            fitting += [base for base in self.registry if issubclass(cls, base)]
            best = fitting[0]
            for base in fitting:
                if issubclass(base, best):
                    best = base
            for other in fitting:
                if (
                    best not in cls.__mro__
                    and other not in cls.__mro__
                    and not issubclass(best, other)
                ):
                    raise RuntimeError(f"Ambiguous dispatch: {best} or {other}")
            self._chosen[cls] = self.registry[best]
        return self._chosen[cls]


def singledispatch(func: Any) -> Any:
    overloads = _Overloads(func)

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if not args:
            raise TypeError(f"{func.__name__} requires at least 1 positional argument")
        return overloads.dispatch(type(args[0]))(*args, **kwargs)

    made = update_wrapper(wrapper, func)
    made.register, made.dispatch = overloads.register, overloads.dispatch
    made.registry = overloads.registry
    return made


class singledispatchmethod(_Overloads):
    def __get__(self, obj: Any, cls: Any = None) -> Any:
        def method(*args: Any, **kwargs: Any) -> Any:
            return _bound(self.dispatch(type(args[0])), obj, cls)(*args, **kwargs)

        default = self.registry[object]
        made = update_wrapper(method, getattr(default, "__func__", default))
        made.register = self.register
        return made
