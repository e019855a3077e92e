"""Signatures, and what kind of thing a value is. There is no source code or frame to look at."""

from __future__ import annotations

from enum import IntEnum
from functools import partial
from textwrap import dedent
from types import (
    AsyncGeneratorType,
    CoroutineType,
    GeneratorType,
    MappingProxyType,
    MethodType,
    ModuleType,
)
from typing import Any

from transpile_hooks import js

from ._shared import hint_text


def isclass(object: Any) -> bool:
    return isinstance(object, type)


def isfunction(object: Any) -> bool:
    return js("$typeOf($0) === $function", object)


def isbuiltin(object: Any) -> bool:
    return js("$typeOf($0) === $builtinFunction || !!$0?.$func?.$native", object)


def ismethod(object: Any) -> bool:
    return isinstance(object, MethodType) and not isbuiltin(object)


def isroutine(object: Any) -> bool:
    return isfunction(object) or ismethod(object) or isbuiltin(object)


def ismodule(object: Any) -> bool:
    return isinstance(object, ModuleType)


def isgenerator(object: Any) -> bool:
    return isinstance(object, GeneratorType)


def iscoroutine(object: Any) -> bool:
    return isinstance(object, CoroutineType)


def isasyncgen(object: Any) -> bool:
    return isinstance(object, AsyncGeneratorType)


def isawaitable(object: Any) -> bool:
    return hasattr(type(object), "__await__") or js("!!$0?.$isAwaitable", object)


def isabstract(object: Any) -> bool:
    return isclass(object) and bool(getattr(object, "__abstractmethods__", ()))


def _makes(function: Any, kind: Any) -> bool:
    while isinstance(function, MethodType | partial):
        function = function.func if isinstance(function, partial) else function.__func__
    return js("[$0, $0?.$flat, $0?.$onThis].some((code) => code?.$makes === $1)", function, kind)


def isgeneratorfunction(obj: Any) -> bool:
    return _makes(obj, js("$Generator"))


def iscoroutinefunction(obj: Any) -> bool:
    return _makes(obj, js("$Coroutine"))


def isasyncgenfunction(obj: Any) -> bool:
    return _makes(obj, js("$AsyncGenerator"))


def getgeneratorstate(generator: Any) -> str:
    if generator.gi_running:
        return GEN_RUNNING
    if js("$0.$body === null", generator):
        return GEN_CLOSED
    return GEN_SUSPENDED if js("$0.$isStarted", generator) else GEN_CREATED


GEN_CREATED = "GEN_CREATED"
GEN_RUNNING = "GEN_RUNNING"
GEN_SUSPENDED = "GEN_SUSPENDED"
GEN_CLOSED = "GEN_CLOSED"


def getmro(cls: type) -> tuple[type, ...]:
    return cls.__mro__


def getmembers(object: Any, predicate: Any = None) -> list[tuple[str, Any]]:
    members = [(name, getattr(object, name)) for name in dir(object) if hasattr(object, name)]
    return [pair for pair in members if predicate is None or predicate(pair[1])]


def cleandoc(doc: str) -> str:
    first, _, rest = doc.expandtabs().partition("\n")
    return f"{first.lstrip()}\n{dedent(rest)}".strip("\n")


def unwrap(func: Any, *, stop: Any = None) -> Any:
    while hasattr(func, "__wrapped__") and not (stop and stop(func)):
        func = func.__wrapped__
    return func


class _empty:
    pass


class _ParameterKind(IntEnum):
    POSITIONAL_ONLY = 0
    POSITIONAL_OR_KEYWORD = 1
    VAR_POSITIONAL = 2
    KEYWORD_ONLY = 3
    VAR_KEYWORD = 4

    def __str__(self) -> str:
        return self.name


_POSITIONAL, _EITHER, _STAR, _KEYWORD, _STARS = _ParameterKind


class Parameter:
    empty = _empty
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL = _POSITIONAL, _EITHER, _STAR
    KEYWORD_ONLY, VAR_KEYWORD = _KEYWORD, _STARS

    def __init__(
        self, name: str, kind: Any, *, default: Any = _empty, annotation: Any = _empty
    ) -> None:
        self.name, self.kind, self.default, self.annotation = name, kind, default, annotation

    def replace(self, **changes: Any) -> Parameter:
        return Parameter(**{**vars(self), **changes})

    def __eq__(self, other: object) -> Any:
        return vars(self) == vars(other) if isinstance(other, Parameter) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.name, self.kind))

    def __str__(self) -> str:
        text, equals = {_STAR: "*", _STARS: "**"}.get(self.kind, "") + self.name, "="
        if self.annotation is not _empty:
            text, equals = f"{text}: {hint_text(self.annotation)}", " = "
        return text if self.default is _empty else f"{text}{equals}{self.default!r}"

    def __repr__(self) -> str:
        return f'<Parameter "{self}">'


class Signature:
    empty = _empty

    def __init__(self, parameters: Any = None, *, return_annotation: Any = _empty) -> None:
        from collections import OrderedDict

        self.parameters = MappingProxyType(OrderedDict([(p.name, p) for p in parameters or ()]))
        self.return_annotation = return_annotation

    def replace(self, **changes: Any) -> Signature:
        kept = {"parameters": self.parameters.values(), "return_annotation": self.return_annotation}
        return Signature(**{**kept, **changes})

    def bind(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(list(args), kwargs, False)

    def bind_partial(self, /, *args: Any, **kwargs: Any) -> BoundArguments:
        return self._bind(list(args), kwargs, True)

    def _bind(self, args: list[Any], kwargs: Any, is_partial: bool) -> BoundArguments:
        bound: dict[str, Any] = {}
        for name, each in self.parameters.items():
            if args and each.kind > _STAR:
                break
            if each.kind == _STAR or each.kind == _STARS:
                if rest := tuple(args) if each.kind == _STAR else dict(kwargs):
                    bound[name] = rest
                (args if each.kind == _STAR else kwargs).clear()
            elif args:
                if name in kwargs and each.kind != _POSITIONAL:
                    raise TypeError(f"multiple values for argument {name!r}")
                bound[name] = args.pop(0)
            elif name in kwargs:
                if each.kind == _POSITIONAL:
                    problem = "parameter is positional only, but was passed as a keyword"
                    raise TypeError(f"{name!r} {problem}")
                bound[name] = kwargs.pop(name)
            elif each.default is _empty and not is_partial:
                raise TypeError(f"missing a required argument: {name!r}")
        if args:
            raise TypeError("too many positional arguments")
        if kwargs:
            raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, bound)

    def __eq__(self, other: object) -> Any:
        return vars(self) == vars(other) if isinstance(other, Signature) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self.parameters))

    def __str__(self) -> str:
        parts = [str(each) for each in self.parameters.values()]
        kinds = [each.kind for each in self.parameters.values()]
        if _KEYWORD in kinds and _STAR not in kinds:
            parts.insert(kinds.index(_KEYWORD), "*")
        if _POSITIONAL in kinds:
            parts.insert(kinds.count(_POSITIONAL), "/")
        result = self.return_annotation
        return f"({', '.join(parts)})" + ("" if result is _empty else f" -> {hint_text(result)}")

    def __repr__(self) -> str:
        return f"<Signature {self}>"


class BoundArguments:
    def __init__(self, signature: Signature, arguments: dict[str, Any]) -> None:
        self.signature = signature
        self.arguments = arguments

    def _split(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Arguments go by position until one is left out."""
        args: list[Any] = []
        kwargs: dict[str, Any] = {}
        is_unbroken = True
        for name, each in self.signature.parameters.items():
            is_unbroken = is_unbroken and name in self.arguments and each.kind <= _STAR
            if is_unbroken:
                args += self.arguments[name] if each.kind == _STAR else [self.arguments[name]]
            elif name in self.arguments:
                value = self.arguments[name]
                kwargs.update(value if each.kind == _STARS else {name: value})
        return tuple(args), kwargs

    @property
    def args(self) -> tuple[Any, ...]:
        return self._split()[0]

    @property
    def kwargs(self) -> dict[str, Any]:
        return self._split()[1]

    def apply_defaults(self) -> None:
        filled = {}
        for name, each in self.signature.parameters.items():
            default = () if each.kind == _STAR else {} if each.kind == _STARS else each.default
            if name in self.arguments or default is not _empty:
                filled[name] = self.arguments.get(name, default)
        self.arguments = filled

    def __repr__(self) -> str:
        return f"<BoundArguments ({', '.join([f'{k}={v!r}' for k, v in self.arguments.items()])})>"


def signature(obj: Any, *, follow_wrapped: bool = True) -> Signature:
    if not callable(obj):
        raise TypeError(f"{obj!r} is not a callable object")
    if isinstance(obj, MethodType):
        return _after(signature(obj.__func__, follow_wrapped=follow_wrapped), (None,), {})
    if follow_wrapped:
        obj = unwrap(obj, stop=lambda each: hasattr(each, "__signature__"))
    if getattr(obj, "__signature__", None) is not None:
        return obj.__signature__
    if isinstance(obj, partial):
        return _after(signature(obj.func), obj.args, obj.keywords)
    if isfunction(obj):
        return _of_function(obj)
    owners = [type(obj).__call__, obj.__new__, obj.__init__] if isclass(obj) else [obj.__call__]
    for code in owners:
        if isfunction(getattr(code, "__func__", code)):
            return signature(MethodType(code, obj) if isclass(obj) else code)
    if isclass(obj) and obj.__init__ is object.__init__ and obj.__new__ is object.__new__:
        return Signature()
    raise ValueError(f"no signature found for builtin {obj!r}")


def _of_function(function: Any) -> Signature:
    names, only, count = js(
        "(({ names, only, count }) => [names, only, count])($signature($0.$sig))", function
    )
    last = function.__defaults__ or ()
    defaults = dict(zip(names[count - len(last) : count], last, strict=True))
    defaults.update(function.__kwdefaults__ or {})
    hints, parameters = function.__annotations__, []
    for place, word in enumerate(names):
        name = word.lstrip("*")
        kind = _POSITIONAL if place < only else _EITHER if place < count else _KEYWORD
        kind = [kind, _STAR, _STARS][word.count("*")]
        default, hint = defaults.get(name, _empty), hints.get(name, _empty)
        parameters.append(Parameter(name, kind, default=default, annotation=hint))
    return Signature(parameters, return_annotation=hints.get("return", _empty))


def _after(whole: Signature, args: tuple[Any, ...], keywords: dict[str, Any]) -> Signature:
    """What is left to give, once these arguments are fixed."""
    left, is_cut = [], False
    for place, each in enumerate(whole.parameters.values()):
        if each.name in keywords and each.kind in (_EITHER, _KEYWORD):
            is_cut = is_cut or each.kind == _EITHER
            left.append(each.replace(kind=_KEYWORD, default=keywords[each.name]))
        elif each.kind == _EITHER and is_cut:
            left.append(each.replace(kind=_KEYWORD))
        elif (each.kind >= _STAR or place >= len(args)) and not (is_cut and each.kind == _STAR):
            left.append(each)
    return whole.replace(parameters=left)
