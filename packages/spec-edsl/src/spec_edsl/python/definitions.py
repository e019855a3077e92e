"""Finds the specs that a function defines in its own body."""

from __future__ import annotations

from functools import partial
from types import CodeType, FunctionType
from typing import NamedTuple

from spec_edsl import versions
from spec_edsl.decorator import config_spec
from spec_edsl.python.calls import Name, named_value
from spec_edsl.python.flow import Flow
from spec_edsl.python.names import lookup


class InnerSpecs(NamedTuple):
    codes: set[CodeType]
    """The inner functions that may be specs. Each is checked when it is called."""
    variables: set[str]
    """The variables that hold nothing but such a spec."""


def inner_specs(flow: Flow, function: FunctionType) -> InnerSpecs:
    """`flow` is that of `function`, or of code inside it."""
    inner = {constant for constant in flow.code.co_consts if isinstance(constant, CodeType)}
    if not inner:
        return InnerSpecs(set(), set())
    mentions = {i for i, _ in flow if _is_decorator(named_value(flow, i)[0], function)}
    codes, decorations = set(), set()
    for index, step in flow:
        operands = flow.stacks[index][flow.base(index) :] if step.name == "CALL" else ()
        if len(operands) == 2 and (code := _defined(flow, operands[1])):
            mention = _decorator(flow, operands[0])
            if mention in mentions:
                mentions.remove(mention)
                codes.add(code)
                decorations.add(index)
    held: set[str] = set()
    others: set[str] = set()
    for index, step in flow:
        if step.name.startswith(("STORE_FAST", "STORE_DEREF")):
            is_spec = flow.stacks[index][-1] in decorations
            (held if is_spec else others).add(versions.stored_name(step.arg))
    # A mention that decorates nothing, as in `config_spec(part)`, could reach any function.
    codes |= {code for code in inner if mentions and not code.co_name.startswith("<")}
    return InnerSpecs(codes, held - others)


def _is_decorator(name: Name | None, function: FunctionType) -> bool:
    if name is None:
        return False
    value = lookup(function, name)
    # `config_spec(keys=...)` gives a partial of a function in the decorator's module.
    value = value.func if type(value) is partial else value
    is_ours = type(value) is FunctionType and value.__module__ == config_spec.__module__
    return is_ours or (name.root, *name.attributes)[-1] == config_spec.__name__


def _defined(flow: Flow, slot: int) -> CodeType | None:
    """The code of the function in a slot, if a `def` has just made it."""
    while flow.producer(slot).name in versions.FUNCTION_MAKERS:
        slot = flow.stacks[slot][-1]
    code = flow.producer(slot).arg
    return code if isinstance(code, CodeType) else None


def _decorator(flow: Flow, slot: int) -> int:
    """The step that loads `name` in `@name` or `@name(...)`."""
    if flow.producer(slot).name in versions.CALLS:
        return flow.stacks[slot][flow.base(slot) + versions.CALLEE_SLOT]
    return slot
