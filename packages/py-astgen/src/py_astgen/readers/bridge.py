"""The bridge: objects named like `ast`'s nodes become our nodes, by reflection."""

from __future__ import annotations

import ast
import dataclasses
from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple

from compilerkit_core.garbage import collector_paused
from compilerkit_core.nodes import Node
from compilerkit_core.source import Span
from py_astgen import nodes as n
from py_astgen.errors import brief
from py_astgen.readers.reader import (
    POSITIONS,
    Mismatch,
    Read,
    Reader,
    absent,
    by_count,
    by_names,
    kind_name,
    needs_no_reading,
    shapes_for,
)
from py_astgen.readers.shapes import CASES, ROOT, STAR_FIELDS, simplified
from py_astgen.schema import REQUIRED, SHAPE_OF, Shape

_PLAIN = (str, bytes, int, float, complex, list, dict, set, slice, type(None), type)
# A program that keeps making classes must not have them all kept alive here.
_MAX_PLANS = 1000


class _Plan(NamedTuple):
    """How to read one class: for each field its attribute, default, kept type and reader."""

    build: Callable[..., Any]
    fields: list[tuple[str, Any, type | None, Read]]
    annotations: list[str]


def convert(tree: object) -> Any:
    """Our nodes for a tree of dataclasses, named tuples, enums or `ast` nodes, in any mix."""
    return BRIDGE.convert(tree)


def _declared_attributes(value: Any) -> list[str] | None:
    """The fields that a value's class gives it; None if it is free to have any."""
    cls = type(value)
    if isinstance(value, Enum):
        return []
    if isinstance(value, Node | ast.AST):
        for base in cls.__mro__:
            if base in SHAPE_OF:
                # `ast`'s constructors take any keyword, so old programs still set these.
                old = STAR_FIELDS if base in (ast.Call, ast.ClassDef) else ()
                return [*[field.name for field in SHAPE_OF[base].fields], *old]
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    for declared in ("_fields", "__match_args__"):
        if names := getattr(cls, declared, None):
            return list(names)
    return None


def _own_attributes(value: object) -> list[str]:
    """The slots of a value's classes, and what its `__dict__` holds."""
    members = [item for base in type(value).__mro__[::-1] for item in _slots(base)]
    slots = [name for name in members if name not in ("__dict__", "__weakref__")]
    return [*slots, *getattr(value, "__dict__", ())]


def _slots(cls: type) -> list[str]:
    names = vars(cls).get("__slots__", ())
    return [names] if isinstance(names, str) else list(names)


def _plan_key(value: object) -> object:
    """What the values that one plan can read have in common."""
    if isinstance(value, Enum):
        return value
    is_declared = isinstance(value, Node | ast.AST) or hasattr(value, "__match_args__")
    return type(value) if is_declared else (type(value), *getattr(value, "__dict__", ()))


def _tag(value: object) -> str:
    if isinstance(value, Enum):
        return value.name
    known = [base.__name__ for base in type(value).__mro__ if base in SHAPE_OF]
    return known[0] if known else type(value).__name__


def _match(shapes: list[Shape], names: list[str]) -> tuple[Shape, list[str | None]]:
    """Fields go by name; if their names are the user's own, by position."""
    try:
        return by_names(shapes, names)
    except Mismatch:
        names = [name for name in names if simplified(name) not in POSITIONS]
        shape = by_count(shapes, len(names))
        ours = [simplified(field.name) for field in shape.fields]
        for index, name in enumerate(map(simplified, names)):
            if name in ours and ours[index] != name:
                raise
        return shape, [*names, *[None] * (len(ours) - len(names))]


class Bridge(Reader):
    def __init__(self, position: Callable[[Any], Span] | None = None) -> None:
        """`position` gives the span of an `ast` node that has a line number."""
        super().__init__()
        self.position = position
        self._kinds |= {
            "Value": lambda value: value,
            "number": self.instance("a number", int, float, complex),
            "text": self.instance("a string", str),
            "bytes": self.instance("bytes", bytes),
        }

    @collector_paused()
    def convert(self, tree: object, kind: str = ROOT) -> Any:
        return self.read(tree, type(tree) in (list, tuple), kind)

    def describe(self, value: object) -> str:
        is_plain = not isinstance(value, Enum) and isinstance(value, _PLAIN)
        return brief(value) if is_plain else f"`{_tag(value)}`"

    def instance(self, expected: str, *types: type) -> Read:
        def read(value: object) -> object:
            if not isinstance(value, types):
                raise Mismatch(expected, self.describe(value))
            return value

        return read

    def plan(self, kind: str, value: object) -> _Plan:
        if isinstance(value, type) and value.__name__ in CASES[kind]:
            raise Mismatch(kind_name(kind), f"the class `{value.__name__}`", "call it")
        if type(value) is tuple or (isinstance(value, _PLAIN) and not isinstance(value, Enum)):
            raise Mismatch(kind_name(kind), brief(value))
        declared = _declared_attributes(value)
        names = _own_attributes(value) if declared is None else declared
        shape, found = _match(shapes_for(kind, _tag(value)), names)
        fields = [
            (name or "", absent(field), needs_no_reading(field), read)
            for name, field, read in zip(
                found, shape.fields, self.field_readers(shape), strict=True
            )
        ]
        carried = ["span", "comment", "trailing_comment"] if isinstance(value, n.stmt) else ["span"]
        return _Plan(shape.build, fields, carried if hasattr(value, "span") else [])

    def node_reader(self, kind: str) -> Read:
        plans: dict[object, _Plan] = {}
        position = self.position

        def read_node(value: Any) -> Any:
            plan = plans.get(type(value))
            if plan is None:
                plan = plans.get(key := _plan_key(value))
            if plan is None:
                if len(plans) > _MAX_PLANS:
                    plans.clear()
                plan = plans[key] = self.plan(kind, value)
            build, fields, annotations = plan
            values = []
            try:
                for name, default, kept, read in fields:
                    item = getattr(value, name, default)
                    if item is REQUIRED:
                        raise Mismatch("a value", "none")
                    values.append(item if type(item) is kept else read(item))
            except Mismatch as mismatch:
                mismatch.steps.append(name)
                raise mismatch.with_traceback(None) from None
            if type(value) is ast.Raise and getattr(value, "type", None) is not None:
                raise Mismatch("the fields of `Raise(exc, cause)`", "Python 2's `type`")
            result = build(*values)
            for name in annotations:
                if isinstance(item := getattr(value, name), Span) or name != "span":
                    setattr(result, name, item)
            if position and hasattr(value, "end_col_offset"):
                result.span = position(value)
            return result

        return read_node


BRIDGE = Bridge()
