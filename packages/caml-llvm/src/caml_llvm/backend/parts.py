"""A program's LLVM text, whole or cut into parts that compile apart and in parallel."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from caml_llvm.backend.text import METADATA

_PART_SIZE = 200_000
_GLOBAL_NAME = re.compile(r'@(?:"[^"]*"|[\w.]+)')


class Effort(IntEnum):
    """How much of LLVM's optimiser some code is worth."""

    NONE = 0
    LIGHT = 1
    """Our own optimiser leaves it little to find, and the full one takes ten times as long."""
    FULL = 2
    """For tight loops over arrays, which it can hoist from and vectorise."""


class Part(NamedTuple):
    effort: Effort
    text: str


@dataclass
class Code:
    definitions: dict[str, Part] = field(default_factory=dict)
    declarations: dict[str, str] = field(default_factory=dict)
    """For each name, what a part needs that uses it and does not define it."""

    def function(
        self, name: str, head: str, lines: list[str], effort: Effort = Effort.LIGHT
    ) -> None:
        text = "\n".join([f"define dso_local {head} nounwind {{", *lines, "}\n"])
        self.definitions[name] = Part(effort, text)
        self.declarations[name] = f"declare dso_local {head} nounwind"

    def variable(self, name: str, type_: str, value: str = "zeroinitializer") -> None:
        text = f"{name} = dso_local global {type_} {value}, align 8"
        self.definitions[name] = Part(Effort.LIGHT, text)
        self.declarations[name] = f"{name} = external dso_local global [0 x i8], align 8"

    def whole(self) -> str:
        return self._module(list(self.definitions))

    def parts(self) -> list[Part]:
        parts = []
        for effort in Effort:
            groups: list[list[str]] = []
            size = _PART_SIZE
            for name, definition in self.definitions.items():
                if definition.effort is effort:
                    if size >= _PART_SIZE >> (effort is Effort.FULL):
                        groups.append([])
                        size = 0
                    groups[-1].append(name)
                    size += len(definition.text)
            parts += [Part(effort, self._module(names)) for names in groups]
        return parts

    def _module(self, names: list[str]) -> str:
        texts = [self.definitions[name].text for name in names]
        known = set(names)
        # The declaration of an inline function is its definition, which names more.
        for text in texts:
            for name in _GLOBAL_NAME.findall(text):
                if name not in known and name in self.declarations:
                    known.add(name)
                    texts.append(self.declarations[name])
        return "\n".join([*texts, METADATA, ""])
