"""Types for annotations. They describe and check nothing, as in CPython."""

from __future__ import annotations

import collections
import collections.abc
import contextlib
import re
from abc import ABCMeta

from transpile_hooks import js

from ._shared import Value, is_mentioned

TYPE_CHECKING = False


class _Form:
    """Something that can stand in an annotation: `List`, `Literal[1]`, `Box[int]`."""

    def __init__(self, name: str, origin: Value = None, args: Value = None) -> None:
        self._name = name
        self.__origin__: Value = self if origin is None else origin
        if args is not None:
            self.__args__: Value = args

    def __getitem__(self, key: Value) -> Value:
        return (
            js("$substitute($0, $1)", self, key) if hasattr(self, "__args__") else self._with(key)
        )

    def _with(self, key: Value) -> Value:
        args = key if isinstance(key, tuple) else (key,)
        if self._name != "typing.Literal":
            args = tuple([None.__class__ if each is None else each for each in args])
        return _Form(self._name, self.__origin__, args)

    def __repr__(self) -> str:
        if not hasattr(self, "__args__"):
            return self._name
        return self._name + js("$typeText($0)", list(self.__args__))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Form) or self.__origin__ is not other.__origin__:
            return False
        return getattr(self, "__args__", None) == getattr(other, "__args__", None)

    def __hash__(self) -> int:
        return hash(self._name)

    def __or__(self, other: Value) -> Value:
        return Union[self, other]

    def __ror__(self, other: Value) -> Value:
        return Union[other, self]

    def __call__(self, *args: Value, **kwargs: Value) -> Value:
        if not isinstance(self.__origin__, type):
            raise TypeError(f"Cannot instantiate {self!r}")
        made = self.__origin__(*args, **kwargs)
        if is_mentioned("__orig_class__"):
            js("$hasDict($0) && $storeOwn($0, '__orig_class__', $1)", made, self)
        return made

    def __getattr__(self, name: str) -> Value:
        if name.startswith("__") or not isinstance(self.__origin__, type):
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __mro_entries__(self, bases: Value) -> Value:
        later = bases[[each is self for each in bases].index(True) + 1 :]
        is_implied = self._name == "typing.Generic" and any(isinstance(b, _Form) for b in later)
        return () if is_implied else (self.__origin__,)

    def __instancecheck__(self, instance: Value) -> bool:
        return self.__subclasscheck__(instance.__class__)

    def __subclasscheck__(self, cls: Value) -> bool:
        if hasattr(self, "__args__"):
            raise TypeError("Subscripted generics cannot be used with class and instance checks")
        if self.__origin__ is self:
            raise TypeError(f"{self!r} cannot be used with isinstance()")
        return issubclass(cls, self.__origin__)


class _Union(_Form):
    def _with(self, key: Value) -> Value:
        given = [*key] if isinstance(key, tuple) else [key]
        options: list[Value] = []
        for each in given + [None] * (self._name == "typing.Optional"):
            for option in (
                each.__args__ if _is_union(each) else [None.__class__ if each is None else each]
            ):
                if option not in options:
                    options.append(option)
        return _Union("typing.Union", Union, tuple(options)) if len(options) > 1 else options[0]

    def __repr__(self) -> str:
        args = getattr(self, "__args__", ())
        others = [each for each in args if each is not None.__class__]
        if len(args) == 2 and len(others) == 1:
            return "typing.Optional" + js("$typeText($0)", others)
        return super().__repr__()

    def __eq__(self, other: object) -> bool:
        if not _is_union(other) or not hasattr(self, "__args__"):
            return self is other
        theirs = get_args(other)
        return len(theirs) == len(self.__args__) and all(each in theirs for each in self.__args__)

    def __hash__(self) -> int:
        return len(get_args(self))

    def __subclasscheck__(self, cls: Value) -> bool:
        return issubclass(cls, self.__args__)


def _is_union(hint: Value) -> bool:
    return isinstance(hint, _Union) or js("$0?.$options !== undefined", hint)


class _Annotated(_Form):
    def _with(self, key: Value) -> Value:
        made = super()._with(key)
        made.__metadata__ = key[1:]
        return made


Union = _Union("typing.Union")
Optional = _Union("typing.Optional")
Annotated = _Annotated("typing.Annotated")
Any = _Form("typing.Any")
ClassVar = _Form("typing.ClassVar")
Concatenate = _Form("typing.Concatenate")
Final = _Form("typing.Final")
Literal = _Form("typing.Literal")
LiteralString = _Form("typing.LiteralString")
Never = _Form("typing.Never")
NoReturn = _Form("typing.NoReturn")
NotRequired = _Form("typing.NotRequired")
Required = _Form("typing.Required")
Self = _Form("typing.Self")
TypeAlias = _Form("typing.TypeAlias")
TypeGuard = _Form("typing.TypeGuard")
Unpack = _Form("typing.Unpack")
IO = _Form("typing.IO")
TextIO = _Form("typing.TextIO")
BinaryIO = _Form("typing.BinaryIO")
Text = str

Dict = _Form("typing.Dict", dict)
FrozenSet = _Form("typing.FrozenSet", frozenset)
List = _Form("typing.List", list)
Set = _Form("typing.Set", set)
Tuple = _Form("typing.Tuple", tuple)
Type = _Form("typing.Type", type)
ChainMap = _Form("typing.ChainMap", collections.ChainMap)
Counter = _Form("typing.Counter", collections.Counter)
DefaultDict = _Form("typing.DefaultDict", collections.defaultdict)
Deque = _Form("typing.Deque", collections.deque)
OrderedDict = _Form("typing.OrderedDict", collections.OrderedDict)
AbstractSet = _Form("typing.AbstractSet", collections.abc.Set)
ContextManager = _Form("typing.ContextManager", contextlib.AbstractContextManager)
AsyncContextManager = _Form("typing.AsyncContextManager", contextlib.AbstractAsyncContextManager)
Match = _Form("typing.Match", re.Match)
Pattern = _Form("typing.Pattern", re.Pattern)
AsyncGenerator = _Form("typing.AsyncGenerator", collections.abc.AsyncGenerator)
AsyncIterable = _Form("typing.AsyncIterable", collections.abc.AsyncIterable)
AsyncIterator = _Form("typing.AsyncIterator", collections.abc.AsyncIterator)
Awaitable = _Form("typing.Awaitable", collections.abc.Awaitable)
Callable = _Form("typing.Callable", collections.abc.Callable)
Collection = _Form("typing.Collection", collections.abc.Collection)
Container = _Form("typing.Container", collections.abc.Container)
Coroutine = _Form("typing.Coroutine", collections.abc.Coroutine)
Generator = _Form("typing.Generator", collections.abc.Generator)
Hashable = _Form("typing.Hashable", collections.abc.Hashable)
ItemsView = _Form("typing.ItemsView", collections.abc.ItemsView)
Iterable = _Form("typing.Iterable", collections.abc.Iterable)
Iterator = _Form("typing.Iterator", collections.abc.Iterator)
KeysView = _Form("typing.KeysView", collections.abc.KeysView)
MappingView = _Form("typing.MappingView", collections.abc.MappingView)
Mapping = _Form("typing.Mapping", collections.abc.Mapping)
MutableMapping = _Form("typing.MutableMapping", collections.abc.MutableMapping)
MutableSequence = _Form("typing.MutableSequence", collections.abc.MutableSequence)
MutableSet = _Form("typing.MutableSet", collections.abc.MutableSet)
Reversible = _Form("typing.Reversible", collections.abc.Reversible)
Sequence = _Form("typing.Sequence", collections.abc.Sequence)
Sized = _Form("typing.Sized", collections.abc.Sized)
ValuesView = _Form("typing.ValuesView", collections.abc.ValuesView)


class TypeVar:
    def __init__(
        self, name: str, *constraints: Value, bound: Value = None, **variance: bool
    ) -> None:
        self.__name__ = name
        self.__constraints__ = constraints
        self.__bound__ = bound
        self._sign = (
            "+" if variance.get("covariant") else "-" if variance.get("contravariant") else "~"
        )

    def __repr__(self) -> str:
        return self._sign + self.__name__

    def __or__(self, other: Value) -> Value:
        return Union[self, other]

    def __ror__(self, other: Value) -> Value:
        return Union[other, self]


class ParamSpec(TypeVar):
    args = kwargs = None


class TypeVarTuple(TypeVar):
    def __iter__(self) -> Value:
        yield Unpack[self]


AnyStr = TypeVar("AnyStr", bytes, str)


class NewType:
    def __init__(self, name: str, tp: Value) -> None:
        self.__name__ = name
        self.__supertype__ = tp

    def __call__(self, value: Value) -> Value:
        return value

    def __repr__(self) -> str:
        return f"__main__.{self.__name__}"

    def __or__(self, other: Value) -> Value:
        return Union[self, other]


class Generic:
    __slots__ = ()

    if is_mentioned("__parameters__"):

        def __init_subclass__(cls: Value, **options: Value) -> None:
            super().__init_subclass__(**options)
            bases = vars(cls).get("__orig_bases__", ())
            cls.__parameters__ = tuple(js("$typeVariables($0)", list(bases)))

    def __class_getitem__(cls, key: Value) -> Value:
        return _Form(js("$fullName($0)", cls), cls)[key]


_NOT_REQUIRED = "module qualname doc annotations init slots orig_bases classcell"


class _ProtocolMeta(ABCMeta):
    def __init__(cls, name: str, bases: Value, namespace: Value, **options: Value) -> None:
        cls.__is_protocol__ = any(base.__name__ == "Protocol" for base in bases)
        own = [*namespace, *namespace.get("__annotations__", ())]
        inherited = [name for base in bases for name in getattr(base, "__protocol_attrs__", ())]
        cls.__protocol_attrs__ = [
            n for n in own + inherited if n.strip("_") not in _NOT_REQUIRED.split()
        ]

    def __call__(cls, *args: Value, **kwargs: Value) -> Value:
        if cls.__is_protocol__:
            raise TypeError("Protocols cannot be instantiated")
        return super().__call__(*args, **kwargs)

    def _is_met_by(cls, value: Value) -> bool:
        if not hasattr(cls, "__is_runtime_protocol__"):
            rule = "can only be used with @runtime_checkable protocols"
            raise TypeError(f"Instance and class checks {rule}")
        return all(hasattr(value, name) for name in cls.__protocol_attrs__)

    def __instancecheck__(cls, instance: Value) -> bool:
        return (
            cls._is_met_by(instance) if cls.__is_protocol__ else super().__instancecheck__(instance)
        )

    def __subclasscheck__(cls, other: Value) -> bool:
        if cls.__is_protocol__ and cls not in other.__mro__:
            return cls._is_met_by(other)
        return super().__subclasscheck__(other)


class Protocol(Generic, metaclass=_ProtocolMeta):
    __slots__ = ()


def runtime_checkable(cls: Value) -> Value:
    cls.__is_runtime_protocol__ = True
    return cls


def _supports(name: str, method: str) -> Value:
    return runtime_checkable(
        _ProtocolMeta(name, (Protocol,), {method: None, "__module__": "typing"})
    )


SupportsAbs = _supports("SupportsAbs", "__abs__")
SupportsBytes = _supports("SupportsBytes", "__bytes__")
SupportsComplex = _supports("SupportsComplex", "__complex__")
SupportsRound = _supports("SupportsRound", "__round__")
SupportsFloat = _supports("SupportsFloat", "__float__")
SupportsIndex = _supports("SupportsIndex", "__index__")
SupportsInt = _supports("SupportsInt", "__int__")


class _NamedTupleMeta(type):
    def __new__(mcs, name: str, bases: Value, namespace: Value) -> Value:
        if not bases:
            return super().__new__(mcs, name, bases, namespace)
        names = list(namespace.get("__annotations__", ()))
        defaults = [namespace[each] for each in names if each in namespace]
        if any(each not in namespace for each in names[len(names) - len(defaults) :]):
            raise TypeError("Non-default namedtuple field cannot follow default field")
        module = namespace.get("__module__", "__main__")
        make: Value = collections.namedtuple
        cls = make(name, names, defaults=defaults, module=module)
        for key, value in namespace.items():
            if key not in names and key != "__orig_bases__":
                setattr(cls, key, value)
        if Generic in bases:
            cls.__class_getitem__ = classmethod(lambda cls, key: cls)
        return cls

    def __call__(cls, typename: str, fields: Value = (), /, **more: Value) -> Value:
        return _NamedTupleMeta(typename, (cls,), {"__annotations__": dict(fields, **more)})


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class _TypedDictMeta(type):
    def __new__(mcs, name: str, bases: Value, namespace: Value, total: bool = True) -> Value:
        cls: Value = super().__new__(mcs, name, bases, namespace)
        annotations = {}
        required: set[str] = set()
        for base in bases:
            annotations.update(base.__annotations__)
            required.update(getattr(base, "__required_keys__", ()))
        for key, annotation in namespace.get("__annotations__", {}).items():
            annotations[key] = annotation
            head = str(annotation).partition("[")[0].rpartition(".")[2]
            if head == "Required" or (total and head != "NotRequired"):
                required.add(key)
        cls.__annotations__, cls.__total__ = annotations, total
        cls.__required_keys__ = frozenset(required)
        cls.__optional_keys__ = frozenset(annotations) - required
        return cls

    def __call__(cls, /, *args: Value, **kwargs: Value) -> Value:
        if cls.__bases__ != (object,):
            return dict(*args, **kwargs)
        return _TypedDictMeta(args[0], (cls,), {"__annotations__": args[1]}, **kwargs)

    def __instancecheck__(cls, instance: Value) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")


class TypedDict(metaclass=_TypedDictMeta):
    pass


def is_typeddict(tp: Value) -> bool:
    return isinstance(tp, _TypedDictMeta)


def get_origin(tp: Value) -> Value:
    if js("$0?.$options !== undefined", tp):
        return tp.__class__
    origin = None if isinstance(tp, type) else getattr(tp, "__origin__", None)
    return None if origin is tp else origin


def get_args(tp: Value) -> Value:
    return getattr(tp, "__args__", ())


def get_type_hints(
    obj: Value, globalns: Value = None, localns: Value = None, include_extras: bool = False
) -> Value:
    hints = {}
    for owner in reversed(obj.__mro__) if isinstance(obj, type) else [obj]:
        if owner is not object:
            for name, hint in getattr(owner, "__annotations__", {}).items():
                evaluate = js("$hintEvaluator($0, $1)", getattr(owner, "__module__", None), hint)
                if isinstance(evaluate, str):
                    raise NameError(f"name '{evaluate}' is not defined")
                hints[name] = hint if evaluate is None else evaluate()
    for name, hint in hints.items():
        if isinstance(hint, str):
            raise NotImplementedError(f"the annotation {hint!r} is text, which would need eval()")
        is_extended = hasattr(hint, "__metadata__") and not include_extras
        hints[name] = None.__class__ if hint is None else hint.__args__[0] if is_extended else hint
    return hints


def cast(typ: Value, val: Value) -> Value:
    return val


def assert_type(val: Value, typ: Value, /) -> Value:
    return val


def assert_never(arg: Value, /) -> Value:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def overload(func: Value) -> Value:
    def refuse(*args: Value, **kwargs: Value) -> Value:
        raise NotImplementedError("You should not call an overloaded function.")

    return refuse


def final(f: Value) -> Value:
    if js("$hasDict($0) || $isClass($0)", f):
        f.__final__ = True
    return f


def no_type_check(arg: Value) -> Value:
    return arg


override = no_type_check


def dataclass_transform(**options: Value) -> Value:
    return no_type_check
