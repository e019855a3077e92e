"""Enumerations."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from _shared import MISSING
from transpile_hooks import js


class auto:
    pass


class member:
    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    def __init__(self, value: Any) -> None:
        self.value = value


def _is_member(name: str, value: Any) -> bool:
    if (name[0] == "_" and name[-1] == "_") or (name[0] == "_" and "__" in name):
        return False
    return not isinstance(value, nonmember) and js("$special($0, '__get__')", value) is None


def _instance(cls: Any, value: Any) -> Any:
    """A member with no name yet."""
    args = value if isinstance(value, tuple) else (value,)
    made = cls.__new__(cls, *args) if cls._has_own_new() else object.__new__(cls)
    if js("$0._value_", made) is None:
        made._value_ = js("$0.$v", made) if js("$0.$v !== undefined", made) else value
    return made


class EnumType(type):
    def __new__(mcls, name: str, bases: Any, namespace: Any, boundary: Any = None, **kwargs: Any) -> Any:
        for base in bases:
            if isinstance(base, EnumType) and base._members:
                raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
        ignored = namespace.get("_ignore_", ())
        given, body = {}, {"_members": [], "_member_map_": {}, "_value2member_map_": {}}
        for key, value in namespace.items():
            if not _is_member(key, value):
                body[key] = value.value if isinstance(value, nonmember) else value
            elif key not in (ignored.split() if isinstance(ignored, str) else ignored):
                given[key] = value.value if isinstance(value, member) else value
        cls = super().__new__(mcls, name, bases, body, **kwargs)
        values: list[Any] = []
        resolved: dict[Any, Any] = {}
        for key, value in given.items():
            if isinstance(value, auto):
                if value not in resolved:
                    resolved[value] = cls._generate_next_value_(key, 1, len(values), values[:])
                value = resolved[value]
            values.append(value)
            cls._add(key, value)
        return cls

    def _has_own_new(cls) -> bool:
        return cls.__new__ is not object.__new__

    def _add(cls, name: str, value: Any) -> None:
        made = _instance(cls, value)
        made._name_ = name
        if cls.__init__ is not object.__init__:
            made.__init__(*(value if isinstance(value, tuple) else (value,)))
        known = cls._find(made._value_)
        if known is None:
            if js("$special($0, '__hash__')", made._value_):
                cls._value2member_map_[made._value_] = made
            if made._is_listed():
                cls._members.append(made)
        cls._member_map_[name] = made if known is None else known
        if name not in ("name", "value"):
            js("void $setMember($0, $1, $2)", cls, name, cls._member_map_[name])

    def _find(cls, value: Any) -> Any:
        if js("$special($0, '__hash__')", value):
            return cls._value2member_map_.get(value)
        return next((each for each in cls._members if each._value_ == value), None)

    def __call__(cls, value: Any, names: Any = MISSING, *, start: int = 1, type: Any = None, module: Any = None) -> Any:
        if names is not MISSING:
            if isinstance(names, str):
                names = names.replace(",", " ").split()
            body, values = {}, []
            for each in names.items() if isinstance(names, dict) else names:
                if isinstance(each, str):
                    each = each, cls._generate_next_value_(each, start, len(values), values[:])
                body[each[0]] = each[1]
                values.append(each[1])
            return EnumType(value, (type, cls) if type else (cls,), body)
        found = value if isinstance(value, cls) else cls._find(value)
        if found is None:
            found = cls._missing_(value)
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return found

    def __getitem__(cls, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls) -> Iterator[Any]:
        return iter(cls._members)

    def __reversed__(cls) -> Iterator[Any]:
        return iter(cls._members[::-1])

    def __len__(cls) -> int:
        return len(cls._members)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: Any) -> bool:
        return isinstance(value, cls) or cls._find(value) is not None

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    @property
    def __members__(cls) -> dict[str, Any]:
        return dict(cls._member_map_)

    def __repr__(cls) -> str:
        return f"<{'flag' if hasattr(cls, '_from_bits') else 'enum'} {cls.__name__!r}>"


EnumMeta = EnumType


class Enum(metaclass=EnumType):
    def __init_subclass__(cls, **kwargs: Any) -> None:
        """An enumeration shows as one, even where a mixed-in builtin comes first."""
        super().__init_subclass__(**kwargs)
        for name in "__repr__", "__str__", "__format__":
            method = js("$0.$mro.find((each) => each.$isUsers && each.$dict.has($1)).$dict.get($1)", cls, name)
            js("void $setMember($0, $1, $2)", cls, name, method)

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _is_listed(self) -> bool:
        return True

    @property
    def name(self) -> str:
        return self._name_

    @property
    def value(self) -> Any:
        return self._value_

    def __repr__(self) -> str:
        name = "" if self._name_ is None else "." + self._name_
        return f"<{type(self).__name__}{name}: {self._value_!r}>"

    def __str__(self) -> str:
        name = f"({self._value_!r})" if self._name_ is None else "." + self._name_
        return type(self).__name__ + name

    def __format__(self, spec: str) -> str:
        return format(str(self), spec) if spec else str(self)

    def __reduce__(self) -> str:
        return "member"


class ReprEnum(Enum):
    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec)


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return name.lower()


class Flag(Enum):
    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> Any:
        return 1 << max(last_values).bit_length() if last_values else start

    def _is_listed(self) -> bool:
        return self._value_.bit_count() == 1

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return cls._from_bits(value) if isinstance(value, int) else None

    @classmethod
    def _from_bits(cls, bits: int) -> Any:
        every = sum([each._value_ for each in cls._members])
        if bits < 0:
            return cls(bits & every)
        unknown = bits & ~every
        if unknown and not issubclass(cls, int):
            return None
        made = cls._value2member_map_[bits] = _instance(cls, bits)
        names = [each._name_ for each in made]
        made._name_ = "|".join(names + [str(unknown)] * bool(unknown)) if names else None
        return made

    def __iter__(self) -> Iterator[Any]:
        return iter([each for each in self._members if each._value_ & self._value_])

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __contains__(self, other: Any) -> bool:
        return other._value_ & self._value_ == other._value_

    def _combined(self, other: Any, operation: Any) -> Any:
        if not isinstance(other, int if isinstance(self, int) else type(self)):
            return NotImplemented
        return type(self)(operation(self._value_, getattr(other, "_value_", other)))

    def __or__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a | b)

    def __and__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a & b)

    def __xor__(self, other: Any) -> Any:
        return self._combined(other, lambda a, b: a ^ b)

    def __invert__(self) -> Any:
        return type(self)(~self._value_)


class IntFlag(int, ReprEnum, Flag):
    __or__ = __ror__ = Flag.__or__
    __and__ = __rand__ = Flag.__and__
    __xor__ = __rxor__ = Flag.__xor__
    __invert__ = Flag.__invert__


def unique(enumeration: Any) -> Any:
    aliases = [f"{key} -> {each.name}" for key, each in enumeration._member_map_.items() if key != each.name]
    if aliases:
        raise ValueError(f"duplicate values found in {enumeration!r}: {', '.join(aliases)}")
    return enumeration
