"""Enumerations. A member's `name` and `value` are plain attributes, which are quick to read."""

import builtins
from typing import Any

from transpile_hooks import js


class auto:
    value: Any


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


property = builtins.property


class _Namespace(dict[str, Any]):
    """Sets the members apart as the class's body binds them, and gives each `auto()` its value."""

    def __init__(self, class_name: str, generate: Any) -> None:
        self.members: dict[str, Any] = {}
        self._private = f"_{class_name}__"
        self._generate = generate

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.members:
            raise TypeError(f"{name!r} already defined as {self[name]!r}")
        if isinstance(value, nonmember):
            value = value.value
        elif self._is_member(name, value):
            value = self.members[name] = self._resolve(name, value)
        super().__setitem__(name, value)

    def ignored(self) -> Any:
        names = self.get("_ignore_", ())
        return names.replace(",", " ").split() if isinstance(names, str) else names

    def _is_member(self, name: str, value: Any) -> bool:
        is_reserved = len(name) > 2 and name.startswith("_") and name.endswith("_")
        if is_reserved or name.startswith(self._private) or name in self.ignored():
            return False
        return js("!$special($0, '__get__') && (typeof $0 !== 'function' || $isClass($0))", value)

    def _resolve(self, name: str, value: Any) -> Any:
        if isinstance(value, member):
            return value.value
        if isinstance(value, tuple) and any(isinstance(item, auto) for item in value):
            return tuple([self._resolve(name, item) for item in value])
        if not isinstance(value, auto):
            return value
        if not hasattr(value, "value"):
            generate = self.get("_generate_next_value_", self._generate)
            value.value = generate(name, 1, len(self.members), list(self.members.values()))
        return value.value


def _data_type(cls: Any) -> Any:
    """The type that is mixed in to hold the value, such as the `int` of an IntEnum."""
    mixins = [base for base in cls.__mro__[:-1] if not isinstance(base, EnumType)]
    for base in mixins:
        if js("$0.$dict.has('__new__') || $0.$dict.has('__dataclass_fields__')", base):
            return next(each for each in mixins if issubclass(each, base))
    return object


def _instance(cls: Any, value: Any, name: Any) -> Any:
    args = value if isinstance(value, tuple) and cls._member_type_ is not tuple else (value,)
    if cls._make_ is not None:
        made = cls._make_(cls, *args)
    elif cls._member_type_.__new__ is object.__new__:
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


def _is_key(value: Any) -> bool:
    """Whether it is sure to have a hash, which a tuple is not."""
    return js("!!$special($0, '__hash__')", value) and not isinstance(value, tuple)


def _find(cls: Any, value: Any) -> Any:
    if _is_key(value):
        return cls._value2member_map_.get(value)
    return next((each for each in cls._member_map_.values() if each._value_ == value), None)


def _add_member(cls: Any, name: str, value: Any) -> None:
    made = _instance(cls, value, name)
    first = _find(cls, made._value_)
    if first is None:
        first = made
        if _is_key(made._value_):
            cls._value2member_map_[made._value_] = made
        if cls._is_listed_(made._value_):
            cls._members_.append(made)
    setattr(cls, name, first)
    cls._member_map_[name] = first


class EnumType(type):
    _kind_: str
    _member_map_: dict[str, Any]
    _members_: list[Any]
    _missing_: Any

    @classmethod
    def __prepare__(mcs, name: str, bases: Any, /, **options: Any) -> Any:
        for base in bases:
            if getattr(base, "_member_map_", None):
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        return _Namespace(name, bases and bases[-1]._generate_next_value_)

    def __new__(
        mcs, name: str, bases: Any, namespace: Any, *, boundary: Any = None, **options: Any
    ) -> Any:
        left_out = [*namespace.members, *namespace.ignored()]
        rest = {key: value for key, value in namespace.items() if key not in left_out}
        if "__new__" in rest:
            rest["_make_"] = staticmethod(rest.pop("__new__"))
        if boundary is not None:
            rest["_boundary_"] = boundary
        rest["_member_map_"], rest["_value2member_map_"], rest["_members_"] = {}, {}, []
        cls: Any = super().__new__(mcs, name, bases, rest, **options)
        data_type = cls._member_type_ = _data_type(cls)
        for key in ("__repr__", "__str__", "__format__") if data_type is not object else ():
            # The mixed-in type comes first in the order, but the enum's way of showing wins.
            if key not in rest and getattr(cls, key) is getattr(data_type, key):
                setattr(cls, key, getattr(bases[-1], key))
        for key, value in namespace.members.items():
            _add_member(cls, key, value)
        return cls

    def __call__(cls, value: Any, names: Any = None, **options: Any) -> Any:
        if names is not None:
            return _functional(cls, value, names, **options)
        if isinstance(value, cls):
            return value
        found = _find(cls, value)
        found = cls._missing_(value) if found is None else found
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        if isinstance(found, cls) or getattr(cls, "_boundary_", None) == "eject":
            return found
        problem = f"returned {found!r} instead of None or a valid member"
        raise TypeError(f"error in {cls.__name__}._missing_: {problem}")

    def __getattr__(cls, name: str) -> Any:
        raise AttributeError(name)

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, name: str) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {name!r}.")
        super().__delattr__(name)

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

    @builtins.property
    def _member_names_(cls) -> list[str]:
        return [each._name_ for each in cls._members_]

    @builtins.property
    def __members__(cls) -> Any:
        from types import MappingProxyType

        return MappingProxyType(cls._member_map_)


EnumMeta = EnumType


def _functional(
    base: Any,
    name: str,
    names: Any,
    *,
    module: str | None = None,
    qualname: str | None = None,
    type: Any = None,
    start: int = 1,
    boundary: Any = None,
) -> Any:
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    bases = (base,) if type is None else (type, base)
    namespace = base.__class__.__prepare__(name, bases)
    namespace["__module__"], namespace["__qualname__"] = module or "__main__", qualname or name
    for each in names.items() if isinstance(names, dict) else names:
        if isinstance(each, str):
            earlier = list(namespace.members.values())
            each = each, base._generate_next_value_(each, start, len(earlier), earlier)
        namespace[each[0]] = each[1]
    return base.__class__(name, bases, namespace, boundary=boundary)


class Enum(metaclass=EnumType):
    _members_: list[Any]
    _name_: Any
    _value_: Any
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
    def __new__(cls, value: Any) -> Any:
        if not isinstance(value, str):
            raise TypeError(f"{value!r} is not a string")
        return str.__new__(cls, value)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, earlier: list[Any]) -> Any:
        return name.lower()


class Flag(Enum):
    _kind_ = "flag"
    _boundary_ = "strict"

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, earlier: list[Any]) -> Any:
        return 1 << max(earlier).bit_length() if earlier else start

    @staticmethod
    def _is_listed_(value: int) -> bool:
        return value > 0 and value & (value - 1) == 0

    @classmethod
    def _missing_(cls: Any, value: Any) -> Any:
        if not isinstance(value, int):
            return None
        known = sum([each._value_ for each in cls._members_])
        if value < 0:
            return cls(
                value & ((1 << known.bit_length()) - 1 if cls._boundary_ == "keep" else known)
            )
        unknown = value & ~known
        if unknown and cls._boundary_ in ("conform", "eject"):
            return value if cls._boundary_ == "eject" else cls(value & known)
        if unknown and cls._boundary_ == "strict":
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

    def _combine_(self: Any, other: Any, operation: Any) -> Any:
        if isinstance(other, type(self)):
            other = other._value_
        elif not (isinstance(self, int) and isinstance(other, int)):
            return NotImplemented
        return self.__class__(operation(self._value_, other))

    def __or__(self, other: Any) -> Any:
        return self._combine_(other, lambda a, b: a | b)

    def __and__(self, other: Any) -> Any:
        return self._combine_(other, lambda a, b: a & b)

    def __xor__(self, other: Any) -> Any:
        return self._combine_(other, lambda a, b: a ^ b)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self: Any) -> Any:
        return self.__class__(~self._value_)

    def __contains__(self, other: Any) -> bool:
        if not isinstance(other, type(self)):
            kinds = f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            raise TypeError(f"unsupported operand type(s) for 'in': {kinds}")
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
    _boundary_ = "keep"
    __repr__, __invert__ = Flag.__repr__, Flag.__invert__
    __str__, __format__ = ReprEnum.__str__, ReprEnum.__format__
    __or__ = __ror__ = Flag.__or__
    __and__ = __rand__ = Flag.__and__
    __xor__ = __rxor__ = Flag.__xor__


def _aliases(cls: Any) -> str:
    pairs = cls._member_map_.items()
    return ", ".join([f"{name} -> {each.name}" for name, each in pairs if name != each.name])


def unique(enumeration: Any) -> Any:
    if aliases := _aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


class FlagBoundary(StrEnum):
    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT, CONFORM, EJECT, KEEP = FlagBoundary


class EnumCheck(StrEnum):
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck


def verify(*checks: Any) -> Any:
    def decorate(cls: Any) -> Any:
        for check in checks:
            {UNIQUE: _check_unique, CONTINUOUS: _check_gaps, NAMED_FLAGS: _check_names}[check](cls)
        return cls

    return decorate


def _check_unique(cls: Any) -> None:
    if aliases := _aliases(cls):
        raise ValueError(f"aliases found in {cls!r}: {aliases}")


def _check_gaps(cls: Any) -> None:
    values = [each.value for each in cls]
    if not values:
        return
    wanted: Any = range(min(values), max(values))
    if issubclass(cls, Flag):
        wanted = [1 << bit for bit in range(min(values).bit_length(), max(values).bit_length())]
    if missing := [str(value) for value in wanted if value not in values]:
        problem = f"invalid {cls._kind_} {cls.__name__!r}: missing values {', '.join(missing)}"
        raise ValueError(problem[:256])


def _check_names(cls: Any) -> None:
    named, names, unnamed = sum([each.value for each in cls]), [], 0
    for name, each in cls._member_map_.items():
        if each.value > 0 and each.value & ~named:
            names.append(name)
            unnamed |= each.value & ~named
    if names:
        listed = f"aliases {', '.join(names[:-1])} and {names[-1]} are"
        who = listed if names[1:] else f"alias {names[0]} is"
        what = "value" if unnamed.bit_count() == 1 else "combined values of"
        hint = "[use enum.show_flag_values(value) for details]"
        raise ValueError(f"invalid Flag {cls.__name__!r}: {who} missing {what} {unnamed:#x} {hint}")
