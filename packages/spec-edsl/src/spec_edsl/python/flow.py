"""Decodes a code object, and finds which instruction produced each slot of the stack.

Control flow is followed, never decompiled: CPython copies and reorders it too freely.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from types import CodeType
from typing import Any, NamedTuple

from bytecode import Bytecode, ConcreteBytecode, ConcreteInstr
from bytecode.instr import UNSET, Instr, InstrLocation, Label, TryBegin, TryEnd

from compilerkit_core.source import Span
from spec_edsl import versions
from spec_edsl.assemble import NOWHERE
from spec_edsl.errors import CodeSource

Stack = tuple[int, ...]
"""For each slot from the bottom, the index of the step that produced it, or `UNKNOWN`."""

UNKNOWN = -1


class Handler(NamedTuple):
    target: int
    depth: int
    lasti: bool


@dataclass(slots=True)
class Step:
    """An instruction, or the few that make up one `CALL` or the `ENTER` of a `with`."""

    name: str
    arg: Any
    instrs: list[Instr]
    keywords: tuple[str, ...] = ()
    handler: Handler | None = None
    target: int | None = None
    label: Label | None = None
    """Set if a jump or an exception can land here."""

    @property
    def location(self) -> InstrLocation:
        return self.instrs[-1].location or NOWHERE

    def effect(self, jumped: bool = False) -> int:
        return sum([instr.stack_effect(jumped) for instr in self.instrs])


_NO_STEP = Step("", None, [])


class Flow:
    """`stacks[i]` is the stack before `steps[i]`, for each step that can be reached."""

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.source = CodeSource(code.co_filename)
        self.bytecode = _read(code)
        self.steps = _decode(self.bytecode)
        _mark_globals(self.steps)
        self.stacks: dict[int, Stack] = {0: (UNKNOWN,) * versions.initial_depth(code)}
        self._propagate()

    def __iter__(self) -> Iterator[tuple[int, Step]]:
        return ((index, step) for index, step in enumerate(self.steps) if index in self.stacks)

    def producer(self, slot: int) -> Step:
        return _NO_STEP if slot == UNKNOWN else self.steps[slot]

    def span(self, index: int) -> Span:
        at = self.steps[index].location
        return self.source.between(at.lineno, at.end_lineno, at.col_offset, at.end_col_offset)

    def base(self, call: int) -> int:
        """The stack slot at which a call's operands start."""
        return len(self.stacks[call]) + self.steps[call].effect() - 1

    def is_followed_by(self, index: int, name: str) -> bool:
        """Whether the next step has this name, and can be reached from nowhere else."""
        following = self.steps[index + 1]
        return following.name == name and following.label is None

    def next_action(self, index: int) -> Step:
        """The step that runs after one that doesn't jump, past plain jumps and no-ops."""
        index += 1
        while True:
            step = self.steps[index]
            if step.name in versions.NO_OPS:
                index += 1
            elif step.target is not None and step.instrs[-1].is_uncond_jump():
                index = step.target
            else:
                return step

    def _propagate(self) -> None:
        # In order of address, a merge is mostly reached after all of its branches.
        pending = [0]
        while pending:
            index = heappop(pending)
            for successor, stack in self._successors(index):
                known = self.stacks.get(successor)
                if known == stack:
                    continue
                if known is not None:
                    stack = tuple(
                        [a if a == b else UNKNOWN for a, b in zip(known, stack, strict=True)]
                    )
                if stack != known:
                    self.stacks[successor] = stack
                    heappush(pending, successor)

    def _successors(self, index: int) -> list[tuple[int, Stack]]:
        step, stack = self.steps[index], self.stacks[index]
        edges = []
        if handler := step.handler:
            edges.append(
                (handler.target, stack[: handler.depth] + (UNKNOWN,) * (1 + handler.lasti))
            )
        if step.target is not None:
            edges.append((step.target, _after(step, index, stack, jumped=True)))
        if not step.instrs[-1].is_final():
            edges.append((index + 1, _after(step, index, stack, jumped=False)))
        return edges


def _after(step: Step, index: int, stack: Stack, *, jumped: bool) -> Stack:
    if step.name in ("SWAP", "COPY"):
        slots = list(stack)
        if step.name == "SWAP":
            slots[-1], slots[-step.arg] = slots[-step.arg], slots[-1]
        else:
            # A value that has two uses can no longer be moved or dropped.
            slots[-step.arg] = index
            slots.append(index)
        return tuple(slots)
    effect = step.effect(jumped)
    results = versions.results(step.name, step.arg, effect, jumped)
    return stack[: len(stack) + effect - results] + (index,) * results


def _read(code: CodeType) -> Bytecode:
    """`Bytecode.from_code`, which alone takes quadratic time to fold each `EXTENDED_ARG`."""
    concrete = ConcreteBytecode.from_code(code, extended_arg=True)
    folded = []
    high = count = 0
    for instr in concrete:
        assert isinstance(instr, ConcreteInstr)
        if instr.name == "EXTENDED_ARG":
            high, count = (high | instr.arg) << 8, count + 1
            continue
        if count:
            arg: Any = high | instr.arg if instr.require_arg() else UNSET
            instr = ConcreteInstr(instr.name, arg, location=instr.location, extended_args=count)
            high = count = 0
        folded.append(instr)
    concrete[:] = folded
    return concrete.to_bytecode(conserve_exception_block_stackdepth=True)


def _mark_globals(steps: list[Step]) -> None:
    """In a class body, a name that the body doesn't bind is a global."""
    bound = {"__annotations__", *[step.arg for step in steps if step.name == "STORE_NAME"]}
    for step in steps:
        if step.name == "LOAD_NAME" and step.arg not in bound:
            step.name = "LOAD_GLOBAL"


def _decode(bytecode: Bytecode) -> list[Step]:
    steps: list[Step] = []
    entries: list[TryBegin | None] = []
    places: dict[object, int] = {}
    instrs: list[Instr] = []
    entry = None
    for item in bytecode:
        if isinstance(item, Instr):
            name, fused, keywords = versions.fuse(item, instrs)
            instrs.append(item)
            if fused:
                del steps[-fused:], entries[-fused:]
            steps.append(Step(name, item.arg, instrs[-1 - fused :], keywords))
            entries.append(entry)
        elif isinstance(item, Label):
            places[item] = len(steps)
        elif isinstance(item, TryBegin | TryEnd):
            entry = item if isinstance(item, TryBegin) else None
    for label, index in places.items():
        assert isinstance(label, Label)
        steps[index].label = label
    for step, entry in zip(steps, entries, strict=True):
        # The argument of END_ASYNC_FOR is only a note for profilers.
        if isinstance(step.arg, Label) and step.name != "END_ASYNC_FOR":
            step.target = places[step.arg]
        if entry:
            assert isinstance(entry.stack_depth, int)
            step.handler = Handler(places[entry.target], entry.stack_depth, entry.push_lasti)
    return steps
