"""Runs named passes in order, timing them and, on request, dumping and checking each result."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TextIO, TypeVar

from compilerkit_core.diagnostics import DiagnosticError
from compilerkit_core.dump import dump

T = TypeVar("T")


class Pass(NamedTuple):
    """`show` prints the pass's result; `check` raises if that result is ill-formed."""

    name: str
    run: Callable[[Any], Any]
    show: Callable[[Any], str] = dump
    check: Callable[[Any], None] | None = None


class BrokenPassError(Exception):
    """A pass built a result that its check refuses: a fault in the compiler, not in the input."""


class PassRunner:
    """With `log`, writes each pass's result and time there. With `check`, checks each result."""

    def __init__(self, *, log: TextIO | None = None, check: bool = False) -> None:
        self.log = log
        self.check = check
        self.timings: list[tuple[str, float]] = []

    def run(self, passes: Iterable[Pass], value: Any, *, until: str | None = None) -> Any:
        """Feed `value` through the passes, stopping after the one named `until`."""
        for step in passes:
            started = time.perf_counter()
            value = step.run(value)
            elapsed = time.perf_counter() - started
            self.timings.append((step.name, elapsed))
            if self.log:
                self.log.write(f"=> {step.name} ({elapsed * 1000:.1f} ms)\n")
                if shown := step.show(value).rstrip("\n"):
                    self.log.write(shown + "\n")
            if self.check and step.check:
                try:
                    step.check(value)
                except DiagnosticError:
                    raise
                except Exception as error:
                    raise BrokenPassError(f"after `{step.name}`: {error}") from error
            if step.name == until:
                break
        return value

    def timing_table(self) -> str:
        rows = [*self.timings, ("total", sum([seconds for _, seconds in self.timings]))]
        width = max([len(name) for name, _ in rows])
        return "\n".join([f"{name:{width}} {seconds * 1000:9.1f} ms" for name, seconds in rows])
