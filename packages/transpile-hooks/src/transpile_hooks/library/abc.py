"""Abstract base classes."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js


def abstractmethod(funcobj: Any) -> Any:
    funcobj.__isabstractmethod__ = True
    return funcobj


def abstractproperty(fget: Any) -> Any:
    return property(abstractmethod(fget))


def update_abstractmethods(cls: Any) -> Any:
    cls.__abstractmethods__ = frozenset(js("$abstractMembers($0)", cls))
    return cls


class ABCMeta(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any, /, **kwargs: Any) -> Any:
        cls = super().__new__(mcls, name, bases, namespace, **kwargs)
        js("($0.$registered = []), ($0.$verdicts = new Map())", cls)
        return update_abstractmethods(cls)

    def register(cls, subclass: type) -> type:
        js("$0.$mro.forEach((base) => (base.$registered?.push($1), base.$verdicts?.clear()))", cls, subclass)
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        own = js("$typeOf($0)", instance)
        known = js("$0.$verdicts.get($1)", cls, own)
        return issubclass(own, cls) if known is None else known

    def __subclasscheck__(cls, subclass: type) -> bool:
        verdict = cls.__subclasshook__(subclass)
        if verdict is NotImplemented:
            others = js("$0.$registered", cls)
            verdict = cls in subclass.__mro__ or any(issubclass(subclass, other) for other in others)
        js("$0.$verdicts.set($1, $2)", cls, subclass, bool(verdict))
        return bool(verdict)


class ABC(metaclass=ABCMeta):
    __slots__ = ()
