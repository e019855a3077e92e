"""Derives types from Python's annotations."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import sys
import typing
from collections import abc
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from inspect import get_annotations
from types import NoneType, UnionType
from typing import Annotated, Any, ForwardRef, Literal, TypeVar, get_args, get_origin

from lua_embed.types.base import Type
from lua_embed.types.choices import Default, Enum, Option, Recursive, Union
from lua_embed.types.containers import Dict, List, Tuple, Unique
from lua_embed.types.dynamic import (
    ANY,
    FUNCTION,
    TABLE,
    VALUE,
    Coroutine,
    LuaFunction,
    LuaTable,
    LuaValue,
    Reference,
)
from lua_embed.types.functions import Function, Varargs
from lua_embed.types.records import Record
from lua_embed.types.scalars import BOOL, BYTES, FLOAT, INT, STR, UNIT
from lua_embed.types.userdata import userdata_of

T = TypeVar("T")
Scope = Mapping[str, Any]
"""The names that annotations in quotes may use."""

_known: dict[Any, Type[Any]] = {
    bool: BOOL,
    int: INT,
    float: FLOAT,
    str: STR,
    bytes: BYTES,
    None: UNIT,
    NoneType: UNIT,
    typing.NoReturn: UNIT,
    typing.Never: UNIT,
    Any: ANY,
    object: ANY,
    inspect.Parameter.empty: ANY,
    LuaValue: VALUE,
    LuaTable: TABLE,
    LuaFunction: FUNCTION,
}
_classes: dict[type, Type[Any]] = {}


def register(cls: type[T], type: Type[T]) -> None:
    """Make annotations that name `cls`, and its instances as `Any`, use this type."""
    _classes[cls] = type
    _remember.cache_clear()
    _signatures.clear()


def declared_for(cls: type) -> Type[Any] | None:
    """The type of a class that is registered, or is a dataclass, named tuple or enum."""
    if cls not in _classes:
        registered = [_classes[base] for base in cls.__mro__ if base in _classes]
        if derived := _from_class(cls) or (registered[0] if registered else None):
            _classes[cls] = derived
    return _classes.get(cls)


def of_value(value: object) -> Type[Any]:
    """The type that shows a constant best in documentation."""
    cls = type(value)
    return userdata_of(cls) or declared_for(cls) or _known.get(cls, ANY)


def derive(annotation: Any) -> Type[Any]:
    """The type for an annotation. Raises `TypeError` if Lua has nothing for it."""
    if isinstance(annotation, Type):
        return annotation
    if annotation in _known:
        return _known[annotation]
    # Unions that differ in order are equal, but project differently.
    return _remember(annotation, repr(annotation))


@lru_cache(maxsize=1024)
def _remember(annotation: Any, spelling: str) -> Type[Any]:
    # A quoted name, as in a recursive alias, belongs to the module that called the library.
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("lua_embed."):
        frame = frame.f_back
    return _Deriver(frame.f_globals).of(annotation)


class _Deriver:
    def __init__(self, scope: Scope, variables: Mapping[Any, Type[Any]] = {}) -> None:
        self.scope, self.variables = scope, variables
        self.pending: dict[Any, Type[Any]] = {}

    def of(self, annotation: Any) -> Type[Any]:
        if isinstance(annotation, Type):
            return annotation
        if isinstance(annotation, ForwardRef):
            annotation = annotation.__forward_arg__
        if isinstance(annotation, str):
            return self._named(annotation, annotation, lambda: self._evaluate(annotation))
        if type(annotation).__name__ == "TypeAliasType":
            return self._named(annotation, annotation.__name__, lambda: annotation.__value__)
        if isinstance(annotation, TypeVar):
            return self.variables.get(annotation) or self.of(annotation.__bound__ or Any)
        if isinstance(annotation, typing.NewType):
            return self.of(annotation.__supertype__)
        if annotation is typing.Self:
            return self.of("Self")
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is None and annotation in _known:
            return _known[annotation]
        if found := self._generic(origin or annotation, arguments):
            return found
        cls = origin or annotation
        if isinstance(cls, type):
            variables = dict(zip(getattr(cls, "__parameters__", ()), arguments, strict=False))
            special = variables and _from_class(cls, {v: self.of(a) for v, a in variables.items()})
            if found := userdata_of(cls) or special or declared_for(cls):
                return found
        raise TypeError(
            f"Lua has no type for {annotation!r}: "
            "declare it with `userdata`, or give it one with `types.register`"
        )

    def _evaluate(self, source: str) -> Any:
        try:
            return eval(source, {}, self.scope)
        except NameError as error:
            raise TypeError(f"cannot resolve the annotation {source!r}: {error}") from None

    def _named(self, key: Any, name: str, annotation: Callable[[], Any]) -> Type[Any]:
        """Derive an alias or a quoted annotation, which may mention itself."""
        if key in self.pending:
            return self.pending[key]
        self.pending[key] = Recursive(name, lambda: made)
        made = self.of(annotation())
        del self.pending[key]
        return made

    def _generic(self, origin: Any, arguments: tuple[Any, ...]) -> Type[Any] | None:
        first, second = [*arguments, Any, Any][:2]
        if origin is Annotated:
            given = [extra for extra in arguments[1:] if isinstance(extra, Type)]
            return given[-1] if given else self.of(first)
        if origin in (typing.Required, typing.NotRequired, typing.Final):
            return self.of(first)
        if origin in (typing.Union, UnionType):
            present = [self.of(argument) for argument in arguments if argument is not NoneType]
            union = present[0] if len(present) == 1 else Union(*present)
            return union if len(present) == len(arguments) else Option(union)
        if origin is Literal:
            members = [(_enum_key(value), value) for value in arguments if value is not None]
            return Option(Enum(members)) if None in arguments else Enum(members)
        if origin in (list, abc.Sequence, abc.MutableSequence, abc.Collection):
            return List(self.of(first))
        if origin is abc.Iterable:
            return List(self.of(first)).map(lambda items: items, list)
        if origin in (set, frozenset, abc.Set):
            return Unique(self.of(first), frozen=origin is not set)
        if origin in (dict, abc.Mapping, abc.MutableMapping):
            return Dict(self.of(first), self.of(second))
        if origin is tuple:
            if second is ... or not arguments:
                return Varargs(self.of(first))
            return Tuple(*[self.of(argument) for argument in arguments])
        if origin is abc.Callable:
            if first is ... or not arguments:
                return Function([Varargs(ANY)], self.of(second))
            return Function([self.of(item) for item in arguments[0]], self.of(second), rest=False)
        if origin in (abc.Iterator, abc.Generator):
            return _iterator(self.of(first))
        if origin is Coroutine:
            yields = self.of(first)
            return Reference("thread", lambda raw, runtime: Coroutine(raw, runtime, yields))
        return None


def _iterator(item: Type[Any]) -> Type[Any]:
    """A function for a `for` loop, which gives nil at the end."""
    step: Type[Any] = Option(item)
    end: Any = None
    if isinstance(item, Tuple):
        step, end = Tuple(*[Option(part) for part in item.items]), (None,) * len(item.items)

    def embed(values: Iterable[Any]) -> Callable[[], Any]:
        iterator = iter(values)
        return lambda: next(iterator, end)

    return Function([], step).map(lambda function: iter(function, end), embed)


def _enum_key(value: Any) -> Any:
    """A member goes by its value if that is a string, and otherwise by its name."""
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, str) else value.name
    return value


def own_doc(value: Any) -> str:
    """A docstring that someone wrote: dataclasses make theirs up from the signature."""
    doc = inspect.cleandoc(value.__doc__ or "")
    return "" if doc.startswith(getattr(value, "__name__", "") + "(") else doc


def scope_of(owner: Any, *classes: type) -> Scope:
    """The names that a function's or a class's annotations can see."""
    module = sys.modules.get(getattr(owner, "__module__", ""))
    scope = dict(getattr(owner, "__globals__", None) or (vars(module) if module else {}))
    if inspect.isfunction(owner):
        for name, cell in zip(owner.__code__.co_freevars, owner.__closure__ or (), strict=True):
            with suppress(ValueError):
                scope[name] = cell.cell_contents
    for cls in classes:
        scope |= {cls.__name__: cls, "Self": cls}
    return scope


def attribute_types(
    cls: type, names: Iterable[str], variables: Mapping[Any, Type[Any]] = {}
) -> dict[str, Type[Any]]:
    """The types of a class's annotated attributes; `Any` for the others."""
    found = {}
    for name in names:
        owners = [base for base in cls.__mro__ if name in get_annotations(base)]
        deriver = _Deriver(scope_of(owners[0], owners[0], cls), variables) if owners else None
        found[name] = deriver.of(get_annotations(owners[0])[name]) if deriver else ANY
    return found


def _from_class(cls: Any, variables: Mapping[Any, Type[Any]] = {}) -> Type[Any] | None:
    if issubclass(cls, enum.Flag):
        return INT.map(cls, lambda flag: cls(flag).value, cls.__name__)
    if issubclass(cls, enum.Enum):
        return Enum({_enum_key(member): member for member in cls}, name=cls.__name__)
    defaults: dict[str, Callable[[], Any]] = {}
    optional: frozenset[str] = frozenset()
    assigned: list[str] = []
    if dataclasses.is_dataclass(cls):
        names = [field.name for field in dataclasses.fields(cls) if field.init]
        for field in dataclasses.fields(cls):
            if not field.init and not field.name.startswith("_"):
                assigned.append(field.name)
                defaults[field.name] = _always(None)
            if field.default is not dataclasses.MISSING:
                defaults[field.name] = _always(field.default)
            elif field.default_factory is not dataclasses.MISSING:
                defaults[field.name] = field.default_factory
    elif issubclass(cls, tuple) and hasattr(cls, "_fields"):
        names = list(cls._fields)
        defaults = {name: _always(value) for name, value in cls._field_defaults.items()}
    elif issubclass(cls, dict) and hasattr(cls, "__optional_keys__"):
        names = list(get_annotations(cls))
        # Python cannot see `NotRequired` inside an annotation in quotes.
        marked = {name: str(annotation) for name, annotation in get_annotations(cls).items()}
        optional = frozenset(
            [
                name
                for name, spelling in marked.items()
                if "NotRequired[" in spelling
                or (name in cls.__optional_keys__ and "Required[" not in spelling)
            ]
        )
        defaults = {name: _always(None) for name in optional}
    else:
        return None

    def fields() -> dict[str, Type[Any]]:
        types = attribute_types(cls, names, variables)
        for name in assigned:
            with suppress(TypeError, NameError):  # State such as a lock stays in Python.
                types |= attribute_types(cls, [name], variables)
        return types | {n: Default(types[n], factory=f) for n, f in defaults.items() if n in types}

    if issubclass(cls, dict):
        return Record(dict, fields, name=cls.__name__, doc=own_doc(cls), omitted=optional)
    positional = list(getattr(cls, "__match_args__", ())) == names
    return Record(
        cls, fields, doc=own_doc(cls), positional=positional, assigned=frozenset(assigned)
    )


def _always(value: Any) -> Callable[[], Any]:
    return lambda: value


_signatures: dict[Any, tuple[Function, object]] = {}


def signature_of(function: Callable[..., Any], method: tuple[type, str] | None = None) -> Function:
    """A callable's signature. `method` gives the class and the name, if it is a method."""
    owner, method_name = method or (None, None)
    # Closures of one `def` share a signature, unless they have defaults of their own.
    plain = inspect.isfunction(function) and not (
        function.__defaults__ or function.__kwdefaults__ or hasattr(function, "__wrapped__")
    )
    key = (
        (function.__code__, method, *map(id, function.__annotations__.values())) if plain else None
    )
    if key in _signatures:
        return _signatures[key][0]
    try:
        signature = inspect.signature(function)
    except ValueError:
        return Function([Varargs(ANY)], ANY)
    inner = inspect.unwrap(getattr(function, "func", None) or function)
    inner = getattr(inner, "__func__", inner)
    classes = [cls for cls in (owner, function) if isinstance(cls, type)]
    deriver = _Deriver(scope_of(inner, *classes))
    parameters: dict[str, Type[Any]] = {}
    keywords, rest = set(), False
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD or rest:
            if parameter.kind is parameter.KEYWORD_ONLY and parameter.default is parameter.empty:
                raise TypeError(f"Lua cannot pass `{name}`, which follows the varargs")
            continue
        kind = deriver.of(owner if owner and not parameters else parameter.annotation)
        if parameter.kind is parameter.VAR_POSITIONAL:
            kind, rest = Varargs(kind), True
        elif parameter.default is not parameter.empty:
            kind = Default(kind, parameter.default)
        if parameter.kind is parameter.KEYWORD_ONLY:
            keywords.add(name)
        parameters[name] = kind
    result = function if isinstance(function, type) else signature.return_annotation
    made = Function(
        parameters, deriver.of(result), keywords=frozenset(keywords), rest=rest, method=method_name
    )
    if key:
        if len(_signatures) > 1024:
            _signatures.clear()
        _signatures[key] = made, function.__annotations__  # Keeps the key's ids unique.
    return made
