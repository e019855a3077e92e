"""Abstract base classes."""

from typing import Any

from transpile_hooks import js


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function


def abstractproperty(getter: Any) -> Any:
    return property(abstractmethod(getter))


def abstractclassmethod(function: Any) -> Any:
    return classmethod(abstractmethod(function))


def abstractstaticmethod(function: Any) -> Any:
    return staticmethod(abstractmethod(function))


def _is_abstract(member: Any) -> bool:
    return getattr(member, "__isabstractmethod__", False)


def update_abstractmethods(cls: Any) -> Any:
    names = {name for name, member in js("[...$0.$dict]", cls) if _is_abstract(member)}
    for base in cls.__bases__:
        inherited = getattr(base, "__abstractmethods__", ())
        names.update([name for name in inherited if _is_abstract(getattr(cls, name, None))])
    cls.__abstractmethods__ = frozenset(names)
    return cls


# The answers of `issubclass`, by the abstract class and then by the other.
_answers = js("new Map()")


class ABCMeta(type):
    __abc_registry__: list[type]

    def __new__(mcs, name: str, bases: Any, namespace: Any, /, **options: Any) -> Any:
        cls = super().__new__(mcs, name, bases, namespace, **options)
        cls.__abc_registry__ = []
        return update_abstractmethods(cls)

    def register(cls, subclass: Any) -> Any:
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        cls.__abc_registry__.append(subclass)
        js("$0.clear()", _answers)
        if hasattr(cls, "__match_kind__") and js("!!$0.$isUsers", subclass):
            js("$setMember($0, `__match_kind__`, $1)", subclass, cls.__match_kind__)
        return subclass

    def __instancecheck__(cls, instance: Any) -> bool:
        return issubclass(js("$typeOf($0)", instance), cls)

    def __subclasscheck__(cls, subclass: Any) -> bool:
        known = js("$0.get($1) ?? $0.set($1, new Map()).get($1)", _answers, cls)
        answer = js("$0.get($1)", known, subclass)
        if answer is None:
            answer = _covers(cls, subclass)
            js("$0.set($1, $2)", known, subclass, answer)
        return answer


def _covers(cls: Any, subclass: Any) -> bool:
    if not isinstance(subclass, type):
        raise TypeError("issubclass() arg 1 must be a class")
    verdict = cls.__subclasshook__(subclass)
    if verdict is not NotImplemented:
        return bool(verdict)
    if cls in subclass.__mro__:
        return True
    return any(issubclass(subclass, each) for each in cls.__abc_registry__ + cls.__subclasses__())


class ABC(metaclass=ABCMeta):
    __slots__ = ()
