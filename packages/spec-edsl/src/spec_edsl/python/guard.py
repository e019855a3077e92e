"""The code that opens a compiled spec, and tests that its names still mean what they did."""

from __future__ import annotations

import weakref

from bytecode.instr import FreeVar, Label

from spec_edsl import versions
from spec_edsl.entry import HOLE
from spec_edsl.generate import POP, RETURN
from spec_edsl.python.calls import Name, Scope
from spec_edsl.python.names import Kind, Meaning
from spec_edsl.versions import Op
from spec_edsl.vocabulary import Declared


def guard(meanings: dict[Name, Meaning], stale: Label) -> list[Op]:
    """Falls through, or jumps to `stale`. The globals lie on the stack while it runs."""
    tests: list[Op] = []
    for name, found in meanings.items():
        if isinstance(found, Declared):
            tests += [*_load(name), *is_same(found), versions.jump_if("FALSE", stale)]
        elif name.is_plain_global:
            is_absent = int(found in (Kind.UNDEFINED, Kind.BUILTIN))
            tests += [("LOAD_CONST", name.root), ("COPY", 2), ("CONTAINS_OP", is_absent)]
            tests.append(versions.jump_if("FALSE", stale))
    return [*_result_of(globals), *tests, POP]


def start_again() -> list[Op]:
    """What follows `stale`: `entry` compiles the spec anew and makes the call."""
    return [POP, ("LOAD_CONST", HOLE), *_result_of(locals), *versions.call(1), RETURN]


def is_same(expected: object) -> list[Op]:
    """Replace the top of the stack by whether it is `expected`."""
    # The collector doesn't look inside code, so a strong reference would leak the module.
    reference = weakref.ref(expected)
    hash(reference)  # Keeps the code hashable after `expected` has gone.
    return [*_result_of(reference), ("IS_OP", 0)]


def _result_of(function: object) -> list[Op]:
    return [*versions.load_callee(function), *versions.call(1)]


def _load(name: Name) -> list[Op]:
    """Push the value of a name, or else False: None is what a dead weak reference gives."""
    ops: list[Op] = [("LOAD_DEREF", FreeVar(name.root))]
    if name.scope is Scope.GLOBAL:
        ops = [("LOAD_CONST", dict.get), ("COPY", 2), *_or_false(name.root)]
    for attribute in name.attributes:
        ops += [("LOAD_CONST", getattr), ("SWAP", 2), *_or_false(attribute)]
    return ops


def _or_false(key: str) -> list[Op]:
    return [("LOAD_CONST", key), ("LOAD_CONST", False), *versions.call(3)]
