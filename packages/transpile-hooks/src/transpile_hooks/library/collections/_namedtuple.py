"""Tuples with named fields."""

from __future__ import annotations

from collections.abc import Iterable
from keyword import iskeyword
from typing import Any

from transpile_hooks import js

from .._shared import class_of


def _fault(name: str) -> str:
    if not name.isidentifier():
        return "Type names and field names must be valid identifiers"
    return "Type names and field names cannot be a keyword" if iskeyword(name) else ""


def _checked(typename: str, names: list[str], rename: bool) -> tuple[str, ...]:
    if _fault(typename):
        raise ValueError(f"{_fault(typename)}: {typename!r}")
    for place, name in enumerate(names):
        fault = _fault(name)
        if name[:1] == "_":
            fault = "Field names cannot start with an underscore"
        elif name in names[:place]:
            fault = "Encountered duplicate field name"
        if fault and not rename:
            raise ValueError(f"{fault}: {name!r}")
        if fault:
            names[place] = f"_{place}"
    return tuple(names)


def _make(cls: Any, iterable: Iterable[Any]) -> Any:
    items = list(iterable)
    if len(items) != len(cls._fields):
        raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(items)}")
    return js("$recordOf($0, $1)", cls, items)


def _replace(self: Any, /, **changes: Any) -> Any:
    items = [changes.pop(name, self[place]) for place, name in enumerate(self._fields)]
    if changes:
        raise ValueError(f"Got unexpected field names: {list(changes)!r}")
    return _make(class_of(self), items)


def _asdict(self: Any) -> dict[str, Any]:
    return {name: self[place] for place, name in enumerate(self._fields)}


def _repr(self: Any) -> str:
    shown = [f"{name}={self[place]!r}" for place, name in enumerate(self._fields)]
    return f"{type(self).__name__}({', '.join(shown)})"


def namedtuple(
    typename: str,
    field_names: Any,
    *,
    rename: bool = False,
    defaults: Any = None,
    module: Any = None,
) -> Any:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    fields = _checked(typename, [str(name) for name in field_names], rename)
    given = list(defaults or ())
    required = len(fields) - len(given)
    if required < 0:
        raise TypeError("Got more default values than field names")
    members = {
        "__module__": module or "__main__",
        "__slots__": (),
        "__doc__": f"{typename}({', '.join(fields)}{',' * (len(fields) == 1)})",
        "__match_args__": fields,
        "__new__": js("$recordMaker($0, $1, $2)", typename, list(fields), given),
        "__repr__": _repr,
        "__getnewargs__": lambda self: tuple(self),
        "_fields": fields,
        "_field_defaults": {name: given[place] for place, name in enumerate(fields[required:])},
        "_make": classmethod(_make),
        "_replace": _replace,
        "_asdict": _asdict,
    }
    for place, name in enumerate(fields):
        members[name] = js("$recordField($0)", place)
    return type(typename, (tuple,), members)
