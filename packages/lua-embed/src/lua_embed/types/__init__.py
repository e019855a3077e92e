"""Embed/project pairs, and the combinators that make them.

Most hosts need none of these, since `of` derives types from annotations.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar, overload

from lua_embed.types import derive
from lua_embed.types.base import Type
from lua_embed.types.choices import Default, Enum, Option, Recursive, Union
from lua_embed.types.containers import Dict, List, Tuple
from lua_embed.types.derive import register, signature_of
from lua_embed.types.dynamic import ANY, FUNCTION, TABLE, VALUE, Dynamic
from lua_embed.types.functions import Function, Varargs
from lua_embed.types.records import Record
from lua_embed.types.scalars import (
    BOOL,
    BYTES,
    FLOAT,
    INT,
    STR,
    TRUTHY,
    UNIT,
    Bytes,
    Presence,
    String,
)
from lua_embed.types.userdata import Field, Members, Method, Userdata

if TYPE_CHECKING:
    from typing_extensions import TypeForm

__all__ = [
    "ANY", "BOOL", "BYTES", "FLOAT", "FUNCTION", "INT", "STR", "TABLE", "TRUTHY", "UNIT", "VALUE",
    "Bytes", "Default", "Dict", "Dynamic", "Enum", "Field", "Function", "List", "Members", "Method",
    "Option", "Presence", "Record", "Recursive", "String", "Tuple", "Type", "Union", "Userdata",
    "Varargs", "of", "register", "signature_of",
]  # fmt: skip

T = TypeVar("T")


@overload
def of(annotation: Type[T]) -> Type[T]: ...
@overload
def of(annotation: TypeForm[T]) -> Type[T]: ...
def of(annotation: Any) -> Type[Any]:
    """The type for an annotation, such as `list[Point] | None`."""
    return derive.derive(annotation)
