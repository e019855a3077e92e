"""The classes of a module's records, variants, abstract types and exceptions."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, NoReturn

from caml_llvm.embed.errors import OCamlError
from caml_llvm.embed.names import case_key, class_name, field_names, python_name
from caml_llvm.embed.schema import Case, Declaration, Schema
from caml_llvm.embed.values import Handle

_PREDEFINED: dict[object, type] = {}
"""All modules share the classes of `Not_found` and the like."""


class Data:
    """Orders records and variants as OCaml's `compare` does, so that OCaml can sort them."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]
    _family: ClassVar[object]
    _rank: ClassVar[tuple[bool, int]]

    def __class_getitem__(cls, arguments: object) -> type:
        return cls

    def __lt__(self, other: object) -> bool:
        if not isinstance(other, Data) or other._family != self._family:
            return NotImplemented
        return _sort_key(self) < _sort_key(other)


def _sort_key(thing: Any) -> tuple[Any, ...]:
    """None comes before every other option."""
    parts = [getattr(thing, name) for name in thing.__match_args__]
    return thing._rank, *[(part is not None, part) for part in parts]


def _constant_equals(self: object, other: object) -> bool:
    """The class itself is equal too, so that both `case Red:` and `case Red():` match."""
    return other is type(self) or type(other) is type(self)


def _show_constructor(self: Any) -> str:
    parts = [repr(getattr(self, name)) for name in self.__match_args__]
    return f"{type(self).__name__}({', '.join(parts)})"


def _argument(position: int, error: OCamlError) -> object:
    return error.args[position]


def _refuse(self: object, *args: object, **keywords: object) -> NoReturn:
    raise TypeError(f"only OCaml can make a value of the private type {type(self).__qualname__}")


def linked(
    read: Callable[[], Any], record: Any, setters: Mapping[str, Callable[[Any], None]]
) -> Callable[[], object]:
    """Reads a top-level record as an object that passes assignments on to OCaml."""

    def assign(self: object, name: str, value: object) -> None:
        if name not in setters:
            raise dataclasses.FrozenInstanceError(f"cannot assign to field {name!r}")
        setters[name](value)
        object.__setattr__(self, name, value)

    def values(thing: object) -> tuple[object, ...]:
        return tuple([getattr(thing, name) for name in record.__match_args__])

    def equals(self: object, other: object) -> bool:
        return isinstance(other, record) and values(self) == values(other)

    def read_linked() -> object:
        thing = read()
        thing.__class__ = subclass
        return thing

    # Copies of it, by `copy` or `dataclasses.replace`, are plain records.
    namespace = {
        "__slots__": (),
        "__module__": record.__module__,
        "__setattr__": assign,
        "__eq__": equals,
        "__new__": lambda _, *args, **keywords: record(*args, **keywords),
        "__reduce_ex__": lambda self, _: (record, values(self)),
    }
    subclass = type(record.__name__, (record,), namespace)
    return read_linked


class Classes:
    """Makes each class when it is first needed."""

    def __init__(self, schema: Schema, module: str) -> None:
        self.schema = schema
        self.module = module
        self._made: dict[object, type] = {}

    def of_type(self, index: int) -> type:
        """A record's class, a handle's, or the base of a variant's constructors."""
        declaration = self.schema.declarations[index]
        if declaration.is_record:
            return self.of_case(index, 0)
        if index not in self._made:
            base = Data if declaration.cases else Handle
            namespace = {"__slots__": (), "__module__": self.module}
            made = self._made.setdefault(
                index, type(class_name(declaration.name), (base,), namespace)
            )
            for position, case in enumerate(declaration.cases):
                setattr(made, python_name(case.name), self.of_case(index, position))
        return self._made[index]

    def of_case(self, index: int, position: int) -> type:
        declaration = self.schema.declarations[index]
        case = declaration.cases[position]
        is_alone = declaration.is_record or case.layout == "hashed"
        base = Data if is_alone else self.of_type(index)
        key = case_key(index, position, case)
        if key not in self._made:
            family = None if case.layout == "hashed" else (self.module, index)
            self._made.setdefault(key, self._dataclass(declaration, case, base, family))
        return self._made[key]

    def of_exception(self, qualified_name: str, number: int | None) -> type[OCamlError]:
        """Without a number, all exceptions of that name share the class."""
        key = qualified_name, "exception", number
        is_predefined = number is not None and number < 0
        known, module = (_PREDEFINED, "caml_llvm") if is_predefined else (self._made, self.module)
        if key not in known:
            name = qualified_name.rpartition(".")[2]
            namespace = {"name": name, "qualified_name": qualified_name, "__module__": module}
            fields = () if number is None else self.schema.exceptions[number].fields
            names = field_names(fields)
            parts = {each: property(partial(_argument, at)) for at, each in enumerate(names)}
            parts = {each: part for each, part in parts.items() if not hasattr(OCamlError, each)}
            members = {**namespace, **parts, "__match_args__": tuple(names)}
            made = type(python_name(name), (OCamlError,), members)
            known.setdefault(key, made)
        return known[key]

    def _dataclass(self, declaration: Declaration, case: Case, base: type, family: object) -> type:
        namespace: dict[str, Any] = {"_family": family, "_rank": (bool(case.fields), case.tag)}
        if not case.fields:
            namespace |= {"__eq__": _constant_equals, "__hash__": lambda self: hash(type(self))}
        if not any([field.name for field in case.fields]):
            namespace["__repr__"] = _show_constructor
        made = dataclasses.make_dataclass(
            class_name(case.name),
            field_names(case.fields),
            bases=(base,),
            namespace=namespace,
            eq=bool(case.fields),
            frozen=declaration.is_private or not any([field.mutable for field in case.fields]),
            slots=True,
        )
        made.__module__ = self.module
        if declaration.is_private:
            made.__init__ = _refuse  # type: ignore[misc]
        return made
