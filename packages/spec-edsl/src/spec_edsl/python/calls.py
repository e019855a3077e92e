"""Finds the calls that the user wrote: their callees, arguments and uses."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from bytecode.instr import FreeVar

from spec_edsl import versions
from spec_edsl.python.flow import UNKNOWN, Flow, Stack


class Use(Enum):
    STATEMENT = auto()
    WITH = auto()
    WITH_AS = auto()
    VALUE = auto()


class Scope(Enum):
    GLOBAL = auto()
    CLOSURE = auto()
    LOCAL = auto()


class Name(NamedTuple):
    """A variable, perhaps followed by attributes."""

    scope: Scope
    root: str
    attributes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return ".".join([self.root, *self.attributes])

    @property
    def is_plain_global(self) -> bool:
        return self.scope is Scope.GLOBAL and not self.attributes


class CallSite(NamedTuple):
    step: int
    base: int
    """The stack slot at which its operands start."""
    use: Use
    callee: Name | None
    loads: range
    """The steps that push the callee, if it is a name."""
    positional: bool
    keywords: dict[str, int] | None
    """The step that produced each keyword's value; None if the call unpacks."""


def find_calls(flow: Flow) -> list[CallSite]:
    found = []
    for index, step in flow:
        if step.name not in versions.CALLS:
            continue
        base = flow.base(index)
        operands = flow.stacks[index][base:]
        null = flow.producer(operands[1 - versions.CALLEE_SLOT])
        # CPython's own calls, of `__exit__`, decorators and comprehensions, fill both slots.
        if null.name != "PUSH_NULL" and not versions.fills_call_slots(null.name, null.arg):
            continue
        callee, loads = _callee(flow, operands)
        keywords = None
        if step.name == "CALL":
            values = operands[len(operands) - len(step.keywords) :]
            keywords = dict(zip(step.keywords, values, strict=True))
            positional = len(operands) > 2 + len(keywords)
        else:
            packed = flow.producer(operands[2])
            positional = (packed.name, packed.arg) not in [("LOAD_CONST", ()), ("BUILD_TUPLE", 0)]
        found.append(CallSite(index, base, _use(flow, index), callee, loads, positional, keywords))
    return found


def _use(flow: Flow, index: int) -> Use:
    if flow.is_followed_by(index, "ENTER"):
        return Use.WITH if flow.is_followed_by(index + 1, "POP_TOP") else Use.WITH_AS
    return Use.STATEMENT if flow.next_action(index).name == "POP_TOP" else Use.VALUE


def _callee(flow: Flow, operands: Stack) -> tuple[Name | None, range]:
    name, steps = named_value(flow, operands[versions.CALLEE_SLOT])
    loads = {*steps, operands[1 - versions.CALLEE_SLOT]}
    span = range(min(loads), max(loads) + 1)
    is_straight = name and UNKNOWN not in loads and len(span) == len(loads)
    return (name, span) if is_straight else (None, range(0))


def named_value(flow: Flow, slot: int) -> tuple[Name | None, list[int]]:
    """The name that a step's result was read from, if any, and the steps that read it."""
    loads = [slot]
    attributes: tuple[str, ...] = ()
    while (step := flow.producer(slot)).name in versions.ATTRIBUTE_LOADS:
        attributes = (versions.loaded_name(step.arg), *attributes)
        slot = flow.stacks[slot][-1]
        loads.append(slot)
    if step.name == "LOAD_GLOBAL":
        scope = Scope.GLOBAL
    elif step.name in versions.LOCAL_LOADS:
        scope = Scope.CLOSURE if isinstance(step.arg, FreeVar) else Scope.LOCAL
    else:
        return None, loads
    return Name(scope, versions.loaded_name(step.arg), attributes), loads
