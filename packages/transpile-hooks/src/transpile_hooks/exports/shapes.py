"""The exports as IR, each with the functions that convert a JavaScript caller's arguments.

JavaScript has one kind of number and one of array. For `def area(sides: tuple[float, ...])`,
`[3, 4]` becomes `(3.0, 4.0)`. The converters are in `runtime/exports.js`.
"""

from __future__ import annotations

import json

from transpile_hooks import ir
from transpile_hooks.exports.interface import (
    NONE,
    Class,
    Function,
    Hint,
    Interface,
    Parameter,
    constructor,
)
from transpile_hooks.frontend.context import Lowering
from transpile_hooks.frontend.scopes import Binding

_PLAIN = "$plainFromJs"
_MAKERS = {"list": "$py$list", "tuple": "$py$tuple", "set": "$py$set", "frozenset": "$py$frozenset"}


def lower_exports(cx: Lowering, interface: Interface) -> tuple[tuple[str, ir.Expr], ...]:
    def shaped(binding: Binding, described: Function | Class) -> ir.Expr:
        writer = _Writer(interface, binding)
        text = (
            writer.methods(described)
            if isinstance(described, Class)
            else writer.table(described.parameters)
        )
        values = tuple([cx.use(each) for each in writer.used])
        return ir.Emit(f"$shaped($0, {text})", values, boxed=True)

    exports = []
    for name, binding in interface.bindings.items():
        described = interface.exports[name]
        exports.append(
            (name, cx.use(binding) if isinstance(described, Hint) else shaped(binding, described))
        )
    # The classes that are only mentioned get their shapes on the way to the first export.
    others = [
        shaped(*each)
        for each in interface.classes.items()
        if each[0] not in interface.bindings.values()
    ]
    if others:
        name, first = exports[0]
        exports[0] = name, ir.Emit("$1", (ir.Collection("list", tuple(others)), first), boxed=True)
    return tuple(exports)


class _Writer:
    def __init__(self, interface: Interface, subject: Binding) -> None:
        self.interface = interface
        self.used = [subject]
        """The values of the template's holes."""

    def methods(self, cls: Class) -> str:
        tables = {method.name: self.table(method.parameters) for method in cls.methods}
        if (parameters := constructor(cls)) is not None:
            tables["__init__"] = self.table(parameters)
        return _object({name: table for name, table in tables.items() if table != "{}"})

    def table(self, parameters: list[Parameter]) -> str:
        shapes = {"*" * (p.kind == "*") + p.name: self.shape(p.hint) for p in parameters}
        return _object({name: shape for name, shape in shapes.items() if shape != _PLAIN})

    def shape(self, hint: Hint) -> str:
        parts = [self.shape(arg) for arg in hint.args if arg.kind != "..." and arg != NONE]
        match hint.kind, parts:
            case "float" | "bytes", _:
                return f"${hint.kind}Shape"
            case "union", [only]:
                return only
            case "list", [] | ["$plainFromJs"]:
                return _PLAIN
            case kind, _ if kind in _MAKERS:
                return f"$itemsShape({_MAKERS[kind]}, {', '.join(parts or [_PLAIN])})"
            case "dict", [key, item] if hint.args[0].kind in ("int", "float"):
                return f"$dictShape($numberKey({key}), {item})"
            case "dict", [key, item] if {key, item} != {_PLAIN}:
                return f"$dictShape({key}, {item})"
            case "Callable", _:
                return f"$callbackShape({self.shape(hint.args[-1]) if hint.args else _PLAIN})"
            case "class", _ if isinstance(hint.value, Binding):
                return self.instance(hint.value)
        return _PLAIN

    def instance(self, binding: Binding) -> str:
        kind = self.interface.classes[binding].kind
        if kind not in ("enum", "dataclass", "NamedTuple"):
            return _PLAIN
        self.used.append(binding)
        return f"${'enum' if kind == 'enum' else 'record'}Shape(${len(self.used) - 1})"


def _object(entries: dict[str, str]) -> str:
    return "{" + ", ".join([f"{json.dumps(key)}: {value}" for key, value in entries.items()]) + "}"
