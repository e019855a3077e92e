"""The SPEC tree, which both front ends produce, and its drawing."""

from __future__ import annotations

from dataclasses import field
from typing import TYPE_CHECKING

from compilerkit_core.nodes import Node, node
from spec_edsl.vocabulary import Declared

if TYPE_CHECKING:
    from spec_edsl.python.calls import CallSite


@node
class Constant(Node):
    """An immutable value, which all results may share."""

    value: object


@node
class Parameter(Node):
    name: str


@node
class ListValue(Node):
    items: tuple[Value, ...]


@node
class MapValue(Node):
    entries: tuple[Argument, ...]


@node
class Python(Node):
    """An expression that stays ordinary Python. `text` is what is known of its source."""

    text: str = "…"


Value = Constant | Parameter | ListValue | MapValue | Python


@node
class Argument(Node):
    name: str
    value: Value


@node
class Statement(Node):
    """Anything that stands in a block."""


@node
class Operation(Statement):
    """`unpacked` stands for further arguments, whose names are known only at run time."""

    name: str
    arguments: tuple[Argument, ...] = ()
    body: tuple[Statement, ...] = ()
    unpacked: Python | None = None
    declared: Declared | None = field(default=None, compare=False)
    sites: tuple[CallSite, ...] = field(default=(), compare=False)
    """Its calls in the bytecode: several where CPython copied the end of a conditional."""


@node
class Call(Statement):
    """An ordinary call as a statement. If the callee turns out to be a spec, it is spliced in."""

    callee: str
    site: CallSite = field(compare=False)
    expected: object = field(default=None, compare=False)
    """The spec that the callee was while compiling, and most likely will be."""


@node
class Spec(Node):
    name: str
    parameters: tuple[str, ...]
    body: tuple[Statement, ...]


def as_value(data: object) -> Value:
    """The tree of plain data."""
    if isinstance(data, list):
        return ListValue(tuple([as_value(item) for item in data]))
    if isinstance(data, dict) and all([isinstance(key, str) for key in data]):
        return MapValue(tuple([Argument(key, as_value(item)) for key, item in data.items()]))
    return Python() if isinstance(data, dict | set) else Constant(data)


def operations(body: tuple[Statement, ...]) -> list[Operation]:
    """Every operation in `body` or below it, parents first."""
    found = []
    pending = list(reversed(body))
    while pending:
        if isinstance(statement := pending.pop(), Operation):
            found.append(statement)
            pending += reversed(statement.body)
    return found


def draw(spec: Spec) -> str:
    """An outline with a line for each operation and call statement."""
    return "\n".join([f"{spec.name}({', '.join(spec.parameters)})", *_outline(spec.body, "")])


def _outline(body: tuple[Statement, ...], indent: str) -> list[str]:
    # CPython compiles a `finally` body several times; the user wrote it once.
    unique = list({statement.span: statement for statement in body}.values())
    lines = []
    for statement in unique:
        branch, trunk = ("└─ ", "   ") if statement is unique[-1] else ("├─ ", "│  ")
        match statement:
            case Operation(name, arguments, nested, unpacked):
                shown = [f"{argument.name}={_text(argument.value)}" for argument in arguments]
                shown += [f"**{unpacked.text}"] if unpacked else []
                lines.append(f"{indent}{branch}{name}({', '.join(shown)})")
                lines += _outline(nested, indent + trunk)
            case Call(callee):
                lines.append(f"{indent}{branch}call {callee}")
    return lines


def _text(value: Value) -> str:
    match value:
        case Constant(constant):
            return repr(constant)
        case Parameter(text) | Python(text):
            return text
        case ListValue(items):
            return f"[{', '.join([_text(item) for item in items])}]"
        case MapValue(entries):
            return "{" + ", ".join([f"{e.name!r}: {_text(e.value)}" for e in entries]) + "}"
