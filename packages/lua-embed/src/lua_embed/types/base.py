"""The embed/project pair that every type is, and how generated code may shorten it."""

from __future__ import annotations

import marshal
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from operator import countOf
from typing import Any, Generic, NoReturn, TypeVar

from lua_embed.errors import Mismatch
from lua_embed.runtime import Raw, Runtime
from lua_embed.types.glue import Glue, Place

T = TypeVar("T")
U = TypeVar("U")

_PACKING: dict[type, tuple[bytes, int]] = {int: (b"i", 5), float: (b"g", 9)}


class Type(ABC, Generic[T]):
    """How Python values of type `T` look in Lua. Both directions raise `Mismatch`."""

    native: type | None = None
    """Values of exactly this class cross as they are."""
    may_be_string = True
    nullable = False
    """Whether nil is one of the type's values."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The type in LuaLS's notation, which messages use too."""

    @abstractmethod
    def project(self, raw: Raw, runtime: Runtime) -> T:
        """From Lua to Python."""

    @abstractmethod
    def embed(self, value: T, runtime: Runtime) -> Raw:
        """From Python to Lua."""

    def all_native(self, values: Sequence[Any]) -> bool:
        if not values or type(values[0]) is not self.native:
            return not values
        return _are_packed_alike(values) or countOf(map(type, values), self.native) == len(values)

    def project_list(self, table: Raw, length: int, runtime: Runtime) -> list[T] | None:
        """A whole list at once, if there is a quick way and every item fits."""
        return None

    def embed_all(self, values: Sequence[T]) -> Iterable[Raw] | None:
        """The same for the other direction. Reading the result may fail at an unfit item."""
        return values if self.all_native(values) else None

    @property
    def kept_keys(self) -> frozenset[str] | None:
        """The keys that a conversion keeps, if it ignores the others."""
        return None

    def parts(self) -> Sequence[Type[Any]]:
        """The types that this one is made of."""
        return ()

    def lane(self, *, wide: bool = False) -> Lane:
        """How generated code moves the type. Only a `wide` lane may take several slots."""
        return Lane(self)

    def map(
        self, project: Callable[[T], U], embed: Callable[[U], T], name: str | None = None
    ) -> Type[U]:
        """A new type that looks like this one in Lua. A `ValueError` becomes a mismatch."""
        return Mapped(self, project, embed, name)

    def __repr__(self) -> str:
        return f"<Lua type {self.name}>"


def _are_packed_alike(values: Any) -> bool:
    """Whether all are floats, or all integers of 32 bits, found faster than by asking each.

    `marshal` writes such a list as five bytes, and then a tag and a fixed width for each item.
    """
    if type(values[0]) not in _PACKING:
        return False
    tag, width = _PACKING[type(values[0])]
    try:
        return marshal.dumps(values, 2)[5::width] == tag * len(values)
    except ValueError:
        return False


def reject(expected: str, value: object) -> NoReturn:
    """Refuse a Python value."""
    shown = reprlib.repr(value) if isinstance(value, str | bytes | float | bool) else ""
    if type(value) is int and value.bit_length() < 256:
        shown = str(value)
    found = "None" if value is None else f"Python {type(value).__name__} {shown}".rstrip()
    raise Mismatch(expected, found)


class Lane:
    """Source for moving a value in slots, which are arguments or results of one call.

    Each crossing costs far more than the code on either side of it, so lanes check scalars
    inline and spread records over slots. Whatever is unusual goes to the type's own methods.
    """

    width = 1

    def __init__(self, type: Type[Any]) -> None:
        self.type = type
        self.may_be_string = [type.may_be_string]

    def lua_send(self, glue: Glue, value: str) -> list[str]:
        return [value]

    def receive(self, glue: Glue, slots: Sequence[str], place: Place) -> str:
        return f"{glue.constant(place.around(self.type.project))}({slots[0]}, runtime)"

    def send(self, glue: Glue, value: str, place: Place) -> list[str]:
        return [f"{glue.constant(place.around(self.type.embed))}({value}, runtime)"]

    def lua_receive(self, glue: Glue, slots: Sequence[str]) -> str:
        return slots[0]


class Mapped(Type[U], Generic[T, U]):
    """A type defined by two functions over another."""

    def __init__(
        self, base: Type[T], project: Callable[[T], U], embed: Callable[[U], T], name: str | None
    ) -> None:
        self.base, self.label = base, name
        self._project, self._embed = project, embed
        self.may_be_string, self.nullable = base.may_be_string, base.nullable

    @property
    def name(self) -> str:
        return self.label or self.base.name

    @property
    def kept_keys(self) -> frozenset[str] | None:
        return self.base.kept_keys

    def parts(self) -> Sequence[Type[Any]]:
        return (self.base,)

    def project(self, raw: Raw, runtime: Runtime) -> U:
        try:
            return self._project(self.base.project(raw, runtime))
        except ValueError as error:
            raise Mismatch(self.name, f"{runtime.describe(raw)} ({error})") from None

    def embed(self, value: U, runtime: Runtime) -> Raw:
        try:
            plain = self._embed(value)
        except (ValueError, TypeError, AttributeError):
            reject(self.name, value)
        return self.base.embed(plain, runtime)
