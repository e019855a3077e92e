"""Type hints as values. A hint that the program never reads costs nothing."""

from __future__ import annotations

from abc import ABCMeta
from collections import Counter as _Counter
from collections import OrderedDict as _OrderedDict
from collections import abc as _abc
from collections import defaultdict, deque, namedtuple
from types import UnionType

from transpile_hooks import js

TYPE_CHECKING = False


class Any:
    pass


class _Hint:
    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007

    def __ror__(self, other: Any) -> Any:
        return Union[other, self]  # noqa: UP007


class _Form(_Hint):
    """A name from this module that may take arguments, like `Optional` or `List`."""

    def __init__(self, name: str, origin: Any = None) -> None:
        self.__name__ = self._name = name
        self.__origin__ = origin

    def __getitem__(self, key: Any) -> Any:
        args = list(key) if type(key) is tuple else [key]
        if self._name == "Annotated":
            return _Applied(self, args[:1], tuple(args[1:]))
        if self._name != "Literal":
            args = [_as_type(arg) for arg in args]
        if self._name not in ("Union", "Optional"):
            return _Applied(self, args)
        options = []
        for arg in args + [type(None)] * (self._name == "Optional"):
            is_union = get_origin(arg) in (Union, UnionType)
            options += [each for each in (arg.__args__ if is_union else [arg]) if each not in options]
        return _Applied(Union, options) if len(options) > 1 else options[0]

    def __mro_entries__(self, bases: Any) -> Any:
        return (self.__origin__,) if self.__origin__ else ()

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, self.__origin__)

    def __subclasscheck__(self, cls: type) -> bool:
        return issubclass(cls, self.__origin__)

    def __repr__(self) -> str:
        return f"typing.{self._name}"


def _as_type(arg: Any) -> Any:
    return type(None) if arg is None else ForwardRef(arg) if isinstance(arg, str) else arg


class _Applied(_Hint):
    def __init__(self, head: Any, args: list[Any], metadata: Any = ()) -> None:
        self._head = head
        self.__origin__ = (head.__origin__ or head) if isinstance(head, _Form) else head
        self.__args__ = tuple(args)
        self.__metadata__ = metadata

    def __getitem__(self, key: Any) -> Any:
        variables = dict.fromkeys([arg for arg in self.__args__ if isinstance(arg, TypeVar)])
        given = dict(zip(variables, key if type(key) is tuple else [key], strict=False))
        return _Applied(self._head, [given[a] if isinstance(a, TypeVar) else a for a in self.__args__])

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.__origin__(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name[:2] == "__" and name != "__name__":
            raise AttributeError(name)
        return getattr(self._head, name)

    def __mro_entries__(self, bases: Any) -> Any:
        # Another generic base may already bring `Generic`, which must come last.
        others = [getattr(base, "__origin__", base) for base in bases if base is not self]
        if self._head is Generic and any(issubclass(other, Generic) for other in others):
            return ()
        return (self.__origin__,)

    def __instancecheck__(self, value: Any) -> bool:
        if self._head is not Union:
            raise TypeError("Subscripted generics cannot be used with class and instance checks")
        return isinstance(value, self.__args__)

    def __eq__(self, other: object) -> bool:
        if self._head is Union and get_origin(other) in (Union, UnionType):
            return all(arg in other.__args__ for arg in self.__args__) and len(self.__args__) == len(other.__args__)
        return isinstance(other, _Applied) and self._head is other._head and get_args(self) == get_args(other)

    def __hash__(self) -> int:
        return hash(self._head)

    def __repr__(self) -> str:
        head, args = self._head, list(get_args(self))
        if head is Union and len(args) == 2 and type(None) in args:
            head, args = Optional, [arg for arg in args if arg is not type(None)]
        return js("$typeText($0) + $typeText($1)", head, args)


class ForwardRef(_Hint):
    def __init__(self, arg: str) -> None:
        self.__forward_arg__ = arg

    def __repr__(self) -> str:
        return f"ForwardRef({self.__forward_arg__!r})"


class TypeVar(_Hint):
    def __init__(
        self, name: str, *constraints: Any, bound: Any = None, covariant: bool = False,
        contravariant: bool = False, default: Any = None,
    ) -> None:
        self.__name__ = name
        self.__constraints__, self.__bound__, self.__default__ = constraints, bound, default
        self.__covariant__, self.__contravariant__ = covariant, contravariant

    def __repr__(self) -> str:
        return ("+" if self.__covariant__ else "-" if self.__contravariant__ else "~") + self.__name__


class ParamSpec(TypeVar):
    args = kwargs = None


class TypeVarTuple(TypeVar):
    def __iter__(self) -> Any:
        yield self


class NewType(_Hint):
    def __init__(self, name: str, tp: Any) -> None:
        self.__name__, self.__supertype__ = name, tp

    def __call__(self, value: Any) -> Any:
        return value

    def __repr__(self) -> str:
        return f"__main__.{self.__name__}"


class Generic:
    __slots__ = ()

    def __class_getitem__(cls, key: Any) -> Any:
        return _Applied(cls, [_as_type(arg) for arg in (key if type(key) is tuple else [key])])


class _ProtocolMeta(ABCMeta):
    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if Protocol in cls.__bases__:
            raise TypeError("Protocols cannot be instantiated")
        return super().__call__(*args, **kwargs)

    def _conforms(cls, value: Any) -> bool:
        if Protocol not in cls.__bases__:
            return False
        if not getattr(cls, "_is_runtime_protocol", False):
            raise TypeError("Instance and class checks can only be used with @runtime_checkable protocols")
        for base in cls.__mro__:
            for name, member in vars(base).items() if Protocol in base.__bases__ else ():
                is_wanted = name[0] != "_" or callable(member)
                for each in member if name == "__annotations__" else [name] * is_wanted:
                    if not hasattr(value, each):
                        return False
        return True

    def __instancecheck__(cls, instance: Any) -> bool:
        return cls in type(instance).__mro__ or cls._conforms(instance)

    def __subclasscheck__(cls, subclass: type) -> bool:
        return cls in subclass.__mro__ or cls._conforms(subclass)


class Protocol(Generic, metaclass=_ProtocolMeta):
    __slots__ = ()


def runtime_checkable(cls: Any) -> Any:
    cls._is_runtime_protocol = True
    return cls


def _protocol(name: str, method: str) -> Any:
    return runtime_checkable(_ProtocolMeta(name, (Protocol,), {method: lambda self: None}))


class _NamedTupleMeta(type):
    def __new__(mcls, name: str, bases: Any, members: Any) -> Any:
        if not bases:
            return super().__new__(mcls, name, bases, members)
        fields = members.get("__annotations__", {})
        defaults = [members[field] for field in fields if field in members]
        cls = namedtuple(name, list(fields), defaults=defaults, module=members.get("__module__"))
        for key, member in members.items():
            if key not in fields:
                setattr(cls, key, member)
        return cls

    def __call__(cls, typename: str, fields: Any = (), /, **kwargs: Any) -> Any:
        return _NamedTupleMeta(typename, (cls,), {"__annotations__": dict(fields, **kwargs)})


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class _TypedDictMeta(type):
    def __new__(mcls, name: str, bases: Any, members: Any, total: bool = True) -> Any:
        hints, required = {}, []
        for base in bases:
            hints.update(getattr(base, "__annotations__", {}))
            required += getattr(base, "__required_keys__", ())
        for key, hint in members.get("__annotations__", {}).items():
            hints[key] = hint
            if "NotRequired[" not in str(hint) and (total or "Required[" in str(hint)):
                required.append(key)
        cls = super().__new__(mcls, name, bases, {**members, "__annotations__": hints})
        cls.__total__ = total
        cls.__required_keys__ = frozenset(required)
        cls.__optional_keys__ = frozenset([key for key in hints if key not in required])
        return cls

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        if cls is TypedDict:
            return _TypedDictMeta(args[0], (cls,), {"__annotations__": args[1]}, **kwargs)
        return dict(*args, **kwargs)

    def __instancecheck__(cls, instance: Any) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")


class TypedDict(metaclass=_TypedDictMeta):
    pass


def is_typeddict(tp: Any) -> bool:
    return isinstance(tp, _TypedDictMeta)


def get_origin(tp: Any) -> Any:
    if isinstance(tp, UnionType):
        return UnionType
    return None if isinstance(tp, type) else getattr(tp, "__origin__", None)


def get_args(tp: Any) -> tuple[Any, ...]:
    return () if isinstance(tp, type) else getattr(tp, "__args__", ()) + getattr(tp, "__metadata__", ())


def get_type_hints(obj: Any, globalns: Any = None, localns: Any = None, include_extras: bool = False) -> Any:
    hints = {}
    for owner in obj.__mro__[-2::-1] if isinstance(obj, type) else [obj]:
        for name, hint in getattr(owner, "__annotations__", {}).items():
            if isinstance(hint, str):
                raise NameError(f"the annotation {hint!r} is text, which compiled code cannot evaluate")
            is_stripped = getattr(hint, "__metadata__", ()) and not include_extras
            hints[name] = hint.__args__[0] if is_stripped else _as_type(hint)
    return hints


def cast(typ: Any, val: Any) -> Any:
    return val


def assert_type(val: Any, typ: Any, /) -> Any:
    return val


def assert_never(arg: Any, /) -> Any:
    raise AssertionError(f"Expected code to be unreachable, but got: {arg!r}")


def _unchanged(value: Any, /) -> Any:
    return value


def dataclass_transform(**options: Any) -> Any:
    return _unchanged


final = override = overload = no_type_check = _unchanged
Text = str
AnyStr = TypeVar("AnyStr", bytes, str)
Union = _Form("Union")
Optional = _Form("Optional")
Literal = _Form("Literal")
Annotated = _Form("Annotated")
ClassVar = _Form("ClassVar")
Final = _Form("Final")
Self = _Form("Self")
NoReturn = _Form("NoReturn")
Never = _Form("Never")
LiteralString = _Form("LiteralString")
TypeAlias = _Form("TypeAlias")
TypeGuard = _Form("TypeGuard")
TypeIs = _Form("TypeIs")
Concatenate = _Form("Concatenate")
Unpack = _Form("Unpack")
Required = _Form("Required")
NotRequired = _Form("NotRequired")
ReadOnly = _Form("ReadOnly")
IO = _Form("IO")
TextIO = _Form("TextIO")
BinaryIO = _Form("BinaryIO")
ContextManager = _Form("ContextManager")
AsyncContextManager = _Form("AsyncContextManager")
Pattern = _Form("Pattern")
Match = _Form("Match")
List = _Form("List", list)
Dict = _Form("Dict", dict)
Set = _Form("Set", set)
FrozenSet = _Form("FrozenSet", frozenset)
Tuple = _Form("Tuple", tuple)
Type = _Form("Type", type)
Deque = _Form("Deque", deque)
DefaultDict = _Form("DefaultDict", defaultdict)
Counter = _Form("Counter", _Counter)
OrderedDict = _Form("OrderedDict", _OrderedDict)
AbstractSet = _Form("AbstractSet", _abc.Set)
Hashable = _Form("Hashable", _abc.Hashable)
Sized = _Form("Sized", _abc.Sized)
Container = _Form("Container", _abc.Container)
Callable = _Form("Callable", _abc.Callable)
Iterable = _Form("Iterable", _abc.Iterable)
Iterator = _Form("Iterator", _abc.Iterator)
Reversible = _Form("Reversible", _abc.Reversible)
Generator = _Form("Generator", _abc.Generator)
Awaitable = _Form("Awaitable", _abc.Awaitable)
Coroutine = _Form("Coroutine", _abc.Coroutine)
AsyncIterable = _Form("AsyncIterable", _abc.AsyncIterable)
AsyncIterator = _Form("AsyncIterator", _abc.AsyncIterator)
AsyncGenerator = _Form("AsyncGenerator", _abc.AsyncGenerator)
Collection = _Form("Collection", _abc.Collection)
MutableSet = _Form("MutableSet", _abc.MutableSet)
KeysView = _Form("KeysView", _abc.KeysView)
ItemsView = _Form("ItemsView", _abc.ItemsView)
ValuesView = _Form("ValuesView", _abc.ValuesView)
Mapping = _Form("Mapping", _abc.Mapping)
MutableMapping = _Form("MutableMapping", _abc.MutableMapping)
Sequence = _Form("Sequence", _abc.Sequence)
MutableSequence = _Form("MutableSequence", _abc.MutableSequence)
SupportsInt = _protocol("SupportsInt", "__int__")
SupportsFloat = _protocol("SupportsFloat", "__float__")
SupportsComplex = _protocol("SupportsComplex", "__complex__")
SupportsBytes = _protocol("SupportsBytes", "__bytes__")
SupportsIndex = _protocol("SupportsIndex", "__index__")
SupportsAbs = _protocol("SupportsAbs", "__abs__")
SupportsRound = _protocol("SupportsRound", "__round__")
