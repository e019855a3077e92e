"""Bytecode that builds an operation's dicts, for both front ends.

The lists of the open blocks live on the value stack, so a call shares no state
with any other, and adds no variable that `locals()` could see. An operation
joins its list before its body runs, which is why an exception loses nothing.
"""

from __future__ import annotations

from functools import lru_cache
from types import CodeType

from bytecode import Bytecode, CompilerFlags
from bytecode.instr import UNSET, InstrLocation

from spec_edsl import versions
from spec_edsl.assemble import Assembly
from spec_edsl.keys import Keys
from spec_edsl.tree import (
    Argument,
    Constant,
    ListValue,
    MapValue,
    Operation,
    Parameter,
    Spec,
    Value,
)
from spec_edsl.versions import Op

POP: Op = ("POP_TOP", UNSET)
RETURN: Op = ("RETURN_VALUE", UNSET)

HEADING_SLOTS = 2

# CPython reserves room for 30 attributes in a class's first instance, and one less in each next.
_INSTANCES_TO_SETTLE = 30


class _Template:
    """Holds a dict to be copied. A dict as a constant would make the code unhashable."""

    __slots__ = ("items",)

    def __init__(self, items: dict[str, object]) -> None:
        self.items = _sharing_keys(_shape(tuple(items)), items).copy()


def _sharing_keys(shape: type, items: dict[str, object]) -> dict[str, object]:
    """`items` as the dict of an instance.

    Such a dict shares its table of keys with its copies, which makes a copy
    quicker to build and smaller than a literal. It is a plain dict in all else.
    """
    attributes: dict[str, object] = vars(shape())
    for key, value in items.items():
        attributes[key] = value
    return attributes


@lru_cache(maxsize=1024)
def _shape(keys: tuple[str, ...]) -> type:
    shape = type("Shape", (), {})
    _sharing_keys(shape, dict.fromkeys(keys))
    for _ in range(_INSTANCES_TO_SETTLE):
        shape()
    return shape


def _copy(template: _Template) -> list[Op]:
    load = [("LOAD_CONST", dict.copy), ("LOAD_CONST", template), versions.load_attribute("items")]
    return [*load, *versions.call(1)]


class Generator:
    """An operation is `begin`, the values of its `pushed` arguments, `store`, then `attach`."""

    def __init__(self, keys: Keys) -> None:
        self.keys = keys
        self._headings: dict[str, _Template] = {}

    def heading(self, operation: Operation) -> list[Op]:
        """Push the operation's dict, and the key for its arguments."""
        name = operation.name
        if name not in self._headings:
            self._headings[name] = _Template(dict.fromkeys(self.keys) | {self.keys.name: name})
        return [*_copy(self._headings[name]), ("LOAD_CONST", self.keys.args)]

    def begin(self, operation: Operation) -> list[Op]:
        """Push the heading, and what goes below the values of the arguments."""
        arguments = operation.arguments
        if _has_template(operation):
            known = {
                a.name: a.value.value if isinstance(a.value, Constant) else None for a in arguments
            }
            return [*self.heading(operation), *_copy(_Template(known))]
        lone_key = [("LOAD_CONST", arguments[0].name)] if len(arguments) == 1 else []
        return [*self.heading(operation), *lone_key]

    def store(self, operation: Operation) -> list[Op]:
        """Turn the values on the stack into the dict of arguments."""
        names = [argument.name for argument in pushed(operation)]
        if _has_template(operation):
            ops: list[Op] = []
            for depth, name in reversed(list(enumerate(names, 1))):
                ops += [("LOAD_CONST", name), ("SWAP", 2), ("MAP_ADD", depth)]
            return ops
        if len(names) < 2:
            return [("BUILD_MAP", len(names))]
        return [("LOAD_CONST", tuple(names)), ("BUILD_CONST_KEY_MAP", len(names))]

    def attach(self, distance: int, *, opens: bool) -> list[Op]:
        """Append the operation to the list `distance` slots down. A block leaves its own list."""
        key = ("LOAD_CONST", self.keys.nested)
        if not opens:
            return [
                ("MAP_ADD", 1),
                key,
                ("BUILD_LIST", 0),
                ("MAP_ADD", 1),
                ("LIST_APPEND", distance),
            ]
        nested = [("BUILD_LIST", 0), key, ("COPY", 2), ("MAP_ADD", 2), ("SWAP", 2)]
        return [("MAP_ADD", 1), *nested, ("LIST_APPEND", distance + 1)]


def pushed(operation: Operation) -> list[Argument]:
    """The arguments whose values go on the stack. A template holds the others."""
    if _has_template(operation):
        return [a for a in operation.arguments if not isinstance(a.value, Constant)]
    return list(operation.arguments)


def opening_slots(operation: Operation) -> int:
    """The stack slots that `Generator.begin` fills."""
    return HEADING_SLOTS + (len(operation.arguments) == 1 or _has_template(operation))


def _has_template(operation: Operation) -> bool:
    """Copying pays only for several arguments, some of them constant."""
    constant = [isinstance(argument.value, Constant) for argument in operation.arguments]
    return len(constant) > 1 and (any(constant) or not versions.HAS_CONST_KEY_MAP)


def generate(spec: Spec, keys: Keys) -> CodeType:
    """A function of keyword parameters, for a tree that holds no Python."""
    generator = Generator(keys)
    ops: list[Op] = [("RESUME", 0), ("BUILD_LIST", 0)]

    def statement(operation: object) -> int:
        """Emit the code, and return a bound on the stack that it needs."""
        assert isinstance(operation, Operation)
        ops.extend(generator.begin(operation))
        needs = [value(a.value) + len(operation.arguments) for a in pushed(operation)]
        ops.extend(generator.store(operation) + generator.attach(1, opens=bool(operation.body)))
        needs += [statement(child) for child in operation.body]
        if operation.body:
            ops.append(POP)
        return max(needs, default=0) + HEADING_SLOTS + 2

    def value(item: Value) -> int:
        needs = [0]
        match item:
            case Constant(constant):
                ops.append(("LOAD_CONST", constant))
            case Parameter(name):
                ops.append(("LOAD_FAST", name))
            case ListValue(items):
                ops.append(("BUILD_LIST", 0))
                for element in items:
                    needs.append(value(element))
                    ops.append(("LIST_APPEND", 1))
            case MapValue(entries):
                ops.append(("BUILD_MAP", 0))
                for entry in entries:
                    ops.append(("LOAD_CONST", entry.name))
                    needs.append(value(entry.value))
                    ops.append(("MAP_ADD", 1))
        return max(needs) + 2

    stack_size = 1 + max([statement(operation) for operation in spec.body], default=0)
    header = Bytecode()
    header.name = header.qualname = spec.name
    header.filename = spec.span.source.name
    header.argnames = list(spec.parameters)
    header.kwonlyargcount = len(spec.parameters)
    header.flags = CompilerFlags.OPTIMIZED | CompilerFlags.NEWLOCALS
    assembly = Assembly()
    assembly.add([*ops, RETURN], InstrLocation(1, 1, None, None))
    return assembly.finish(header, stack_size)
