"""Finds calls whose results only fill a container that is thrown away.

`part(),`, `one() + two()` and `[part(i) for i in x]` look like statements that splice, but lose
their operations.
"""

from __future__ import annotations

from collections import defaultdict
from types import CodeType

from bytecode import BinaryOp

from spec_edsl import versions
from spec_edsl.python.flow import Flow


def discarded_items(flow: Flow, *, returns_nowhere: bool) -> set[int]:
    """The steps that produce such items. With `returns_nowhere`, the caller drops the result."""
    parts: defaultdict[int, list[int]] = defaultdict(list)
    for index, step in flow:
        stack = flow.stacks[index]
        if step.name in ("BUILD_TUPLE", "BUILD_LIST"):
            parts[index] += stack[len(stack) - step.arg :]
        elif step.name == "BINARY_OP" and step.arg in (BinaryOp.ADD, BinaryOp.MULTIPLY):
            parts[index] += stack[-2:]
        elif step.name in ("LIST_APPEND", "LIST_EXTEND"):
            parts[stack[-1 - step.arg]].append(stack[-1])
    found: set[int] = set()
    unused = [flow.stacks[index][-1] for index, _ in flow if _drops(flow, index, returns_nowhere)]
    while unused:
        items = parts.pop(unused.pop(), [])
        found.update(items)
        unused += items
    return found


def _drops(flow: Flow, index: int, returns_nowhere: bool) -> bool:
    """Whether a step ends an expression statement, and not a failed match or an exception."""
    step = flow.steps[index]
    if step.name != "POP_TOP":
        return returns_nowhere and step.name == "RETURN_VALUE"
    return step.label is None and flow.steps[index - 1].name in versions.CONTAINER_ENDS


def discarded_comprehensions(flow: Flow) -> set[CodeType]:
    """Before Python 3.12, a comprehension is a function that is called at once."""
    found = set()
    for index, step in flow:
        if step.name == "CALL" and flow.is_followed_by(index, "POP_TOP"):
            made = flow.stacks[index][flow.base(index)]
            if flow.producer(made).name == "MAKE_FUNCTION":
                found.add(flow.producer(flow.stacks[made][-1]).arg)
    return found
