"""Enumerations. A member's `name` and `value` are plain attributes, which are quick to read."""

from typing import Any

from transpile_hooks import js


class auto:
    """Stands for a value until the class is made. In a Flag, `A | B` may combine two of them."""

    def __init__(self, parts: Any = None) -> None:
        self.parts = parts

    def __or__(self, other: Any) -> Any:
        return auto([self, other])

    __ror__ = __or__


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


def _is_member(name: str, value: Any, class_name: str) -> bool:
    is_reserved = len(name) > 2 and name.startswith("_") and name.endswith("_")
    if is_reserved or name.startswith(f"_{class_name}__") or isinstance(value, nonmember):
        return False
    return js("!$special($0, '__get__') && (typeof $0 !== 'function' || $isClass($0))", value)


def _resolve(value: Any, name: str, generate: Any, earlier: list[Any]) -> Any:
    if isinstance(value, member):
        return value.value
    if isinstance(value, tuple) and any(isinstance(item, auto) for item in value):
        return tuple([_resolve(item, name, generate, earlier) for item in value])
    if not isinstance(value, auto):
        return value
    if value.parts is not None:
        return js(
            "$intOr(...$0)", [_resolve(part, name, generate, earlier) for part in value.parts]
        )
    if not hasattr(value, "value"):
        value.value = generate(name, 1, len(earlier), earlier[:])
    return value.value


def _data_type(cls: Any) -> Any:
    """The type that is mixed in to hold the value, such as the `int` of an IntEnum."""
    for base in cls.__mro__[:-1]:
        if not isinstance(base, EnumType) and js("$0.$dict.has('__new__')", base):
            return base
    return object


def _instance(cls: Any, value: Any, name: Any) -> Any:
    args = value if isinstance(value, tuple) and cls._member_type_ is not tuple else (value,)
    if cls._make_ is not None:
        made = cls._make_(cls, *args)
    elif cls._member_type_ is object:
        made = object.__new__(cls)
    else:
        made = cls._member_type_.__new__(cls, *args)
    if not hasattr(made, "_value_"):
        made._value_ = value if cls._member_type_ is object else cls._member_type_(*args)
    made._name_ = name
    _publish(made)
    if name is not None and cls.__init__ is not object.__init__:
        made.__init__(*args)
        _publish(made)
    return made


def _publish(made: Any) -> None:
    js("$storeOwn($0, 'name', $1)", made, made._name_)
    js("$storeOwn($0, 'value', $1)", made, made._value_)


def _find(cls: Any, value: Any) -> Any:
    if js("!!$special($0, '__hash__')", value) and not isinstance(value, tuple):
        return cls._value2member_map_.get(value)
    return next((each for each in cls._member_map_.values() if each._value_ == value), None)


class EnumType(type):
    def __new__(mcs, name: str, bases: Any, namespace: Any, **options: Any) -> Any:
        for base in bases:
            if getattr(base, "_member_map_", None):
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        written, rest = {}, {}
        ignored = namespace.get("_ignore_", [])
        for key, value in namespace.items():
            if key in (ignored.replace(",", " ").split() if isinstance(ignored, str) else ignored):
                continue
            if _is_member(key, value, name):
                written[key] = value
            else:
                rest[key] = value.value if isinstance(value, nonmember) else value
        if "__new__" in rest:
            rest["_make_"] = staticmethod(rest.pop("__new__"))
        rest["_member_map_"], rest["_value2member_map_"], rest["_members_"] = {}, {}, []
        cls = super().__new__(mcs, name, bases, rest, **options)
        cls._member_type_ = _data_type(cls)
        for key in "__repr__", "__str__", "__format__":
            # The mixed-in type comes first in the order, but the enum's way of showing wins.
            owner = next(base for base in cls.__mro__ if js("$0.$dict.has($1)", base, key))
            if not isinstance(owner, EnumType) and js("!$0.$isUsers", owner):
                setattr(cls, key, getattr(bases[-1] if bases else object, key))
        earlier: list[Any] = []
        for key, value in written.items():
            earlier.append(_resolve(value, key, cls._generate_next_value_, earlier))
            made = _instance(cls, earlier[-1], key)
            first = _find(cls, made._value_)
            if first is None:
                first = made
                if js("!!$special($0, '__hash__')", made._value_) and not isinstance(
                    made._value_, tuple
                ):
                    cls._value2member_map_[made._value_] = made
                if cls._is_listed_(made._value_):
                    cls._members_.append(made)
            setattr(cls, key, first)
            cls._member_map_[key] = first
        return cls

    def __call__(
        cls, value: Any, names: Any = None, *, type: Any = None, start: int = 1, **_: Any
    ) -> Any:
        if names is not None:
            return _functional(cls, value, names, type, start)
        if isinstance(value, cls):
            return value
        found = _find(cls, value)
        found = cls._missing_(value) if found is None else found
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return found

    def __getattr__(cls, name: str) -> Any:
        raise AttributeError(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Any:
        return iter(cls._members_)

    def __reversed__(cls) -> Any:
        return reversed(cls._members_)

    def __len__(cls) -> int:
        return len(cls._members_)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: Any) -> bool:
        if not isinstance(value, Enum):
            kinds = f"'{type(value).__name__}' and 'EnumType'"
            raise TypeError(f"unsupported operand type(s) for 'in': {kinds}")
        return isinstance(value, cls) and value._name_ in cls._member_map_

    def __repr__(cls) -> str:
        return f"<{cls._kind_} {cls.__name__!r}>"

    @property
    def _member_names_(cls) -> list[str]:
        return [each._name_ for each in cls._members_]

    @property
    def __members__(cls) -> Any:
        from types import MappingProxyType

        return MappingProxyType(cls._member_map_)


EnumMeta = EnumType


def _functional(base: Any, name: str, names: Any, data_type: Any, start: int) -> Any:
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    members: dict[str, Any] = {}
    for each in names.items() if isinstance(names, dict) else names:
        if isinstance(each, str):
            each = each, base._generate_next_value_(each, start, len(members), [*members.values()])
        members[each[0]] = each[1]
    return base.__class__(name, (base,) if data_type is None else (data_type, base), members)


class Enum(metaclass=EnumType):
    _kind_ = "enum"
    _make_ = None

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, earlier: list[Any]) -> Any:
        return max(earlier) + 1 if earlier else start

    @staticmethod
    def _is_listed_(value: Any) -> bool:
        return True

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "name" or name == "value":
            raise AttributeError(f"<enum 'Enum'> cannot set attribute {name!r}")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self


class ReprEnum(Enum):
    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec) if spec else str(self)


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, earlier: list[Any]) -> Any:
        return name.lower()


class Flag(Enum):
    _kind_ = "flag"
    _keeps_unknown_ = False

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, earlier: list[Any]) -> Any:
        return 1 << max(earlier).bit_length() if earlier else start

    @staticmethod
    def _is_listed_(value: int) -> bool:
        return value > 0 and value & (value - 1) == 0

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        known = sum([each._value_ for each in cls._members_])
        if value < 0:
            return cls(value & ((1 << known.bit_length()) - 1 if cls._keeps_unknown_ else known))
        unknown = value & ~known
        if unknown and not cls._keeps_unknown_:
            width = max(value, known).bit_length()
            given, allowed = [f"0b0 {bits:0{width}b}" for bits in (value, known)]
            raise ValueError(
                f"{cls!r} invalid value {value}\n    given {given}\n  allowed {allowed}"
            )
        made = cls._value2member_map_[value] = _instance(cls, value, None)
        if names := [each._name_ for each in made]:
            made._name_ = "|".join(names + [str(unknown)] * (unknown != 0))
            _publish(made)
        return made

    def _combine_(self, other: Any, operation: Any) -> Any:
        if isinstance(other, type(self)):
            other = other._value_
        elif not (self._keeps_unknown_ and isinstance(other, int)):
            return NotImplemented
        return self.__class__(operation(self._value_, other))

    def __or__(self, other: Any) -> Any:
        return self._combine_(other, lambda a, b: a | b)

    def __and__(self, other: Any) -> Any:
        return self._combine_(other, lambda a, b: a & b)

    def __xor__(self, other: Any) -> Any:
        return self._combine_(other, lambda a, b: a ^ b)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> Any:
        return self.__class__(~self._value_)

    def __contains__(self, other: Any) -> bool:
        return other._value_ & self._value_ == other._value_

    def __iter__(self) -> Any:
        return iter([each for each in self._members_ if each._value_ & self._value_])

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __repr__(self) -> str:
        name = "" if self._name_ is None else "." + self._name_
        return f"<{type(self).__name__}{name}: {self._value_}>"

    def __str__(self) -> str:
        return type(self).__name__ + (
            f"({self._value_})" if self._name_ is None else "." + self._name_
        )


class IntFlag(int, ReprEnum, Flag):
    _keeps_unknown_ = True
    __repr__, __invert__ = Flag.__repr__, Flag.__invert__
    __str__, __format__ = ReprEnum.__str__, ReprEnum.__format__
    __or__ = __ror__ = Flag.__or__
    __and__ = __rand__ = Flag.__and__
    __xor__ = __rxor__ = Flag.__xor__


def unique(enumeration: Any) -> Any:
    pairs = enumeration._member_map_.items()
    aliases = [f"{name} -> {each.name}" for name, each in pairs if name != each.name]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration
