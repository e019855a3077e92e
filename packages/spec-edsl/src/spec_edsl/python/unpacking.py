"""Finds the keywords of calls that CPython compiles through a dict.

Those are the calls with `**`, and the ones with 16 or more keywords.
"""

from __future__ import annotations

from collections import defaultdict

from spec_edsl import versions
from spec_edsl.python.calls import CallSite
from spec_edsl.python.flow import Flow


class Unpacking:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.additions: dict[int, list[int]] = defaultdict(list)
        """For the step that made a dict, the steps that add to it."""
        for index, step in flow:
            if step.name in ("MAP_ADD", "DICT_MERGE", "DICT_UPDATE"):
                self.additions[flow.stacks[index][step.effect() - step.arg]].append(index)

    def keywords(self, site: CallSite) -> tuple[dict[str, int], bool]:
        """The step that produced each known keyword's value, and whether there are no others."""
        entries = self._entries(self.flow.stacks[site.step][-1])
        known = {key: value for key, value in entries if isinstance(key, str)}
        return known, len(known) == len(entries)

    def _entries(self, made: int) -> list[tuple[object, int]]:
        """A dict's keys and values. The key None stands for all that is not known."""
        flow, step = self.flow, self.flow.producer(made)
        if step.name == "BUILD_CONST_KEY_MAP":
            *values, keys = flow.stacks[made][-1 - step.arg :]
            entries = list(zip(flow.producer(keys).arg, values, strict=True))
        elif step.name == "BUILD_MAP":
            slots = flow.stacks[made][len(flow.stacks[made]) - 2 * step.arg :]
            entries = [self._entry(*slots[at : at + 2]) for at in range(0, len(slots), 2)]
        else:
            return [(None, made)]
        for index in self.additions[made]:
            stack, name = flow.stacks[index], flow.steps[index].name
            if name == "MAP_ADD":
                entries.append(self._entry(*stack[-2:]))
            else:
                # An update belongs to a display, where it may replace the values before it.
                entries = (
                    entries + self._entries(stack[-1]) if name == "DICT_MERGE" else [(None, made)]
                )
        return entries

    def _entry(self, key: int, value: int) -> tuple[object, int]:
        step = self.flow.producer(key)
        return step.arg if step.name in versions.CONSTANT_LOADS else None, value
