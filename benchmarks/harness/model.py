"""What a benchmark suite declares.

`benchmarks/<module>/suite.py` defines `cases(context) -> Iterator[Case]`. The
harness runs a case's contenders in turn, several times, and checks that they
all give the same output.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Context:
    quick: bool
    """Fewer and smaller cases: the whole suite should take under a minute."""
    scratch: Path
    """An empty folder, removed afterwards."""
    tools: Path
    """A folder that is kept between runs, for installing peers."""
    wanted: Callable[[str], bool] = lambda name: True
    """Whether the user selected this case, so that a suite can skip costly preparation."""


@dataclass(frozen=True)
class Process:
    """A whole process: wall time and peak memory. Its output is its standard output."""

    name: str
    argv: Sequence[str | Path]
    stdin: Path | None = None
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    before: Callable[[], object] | None = None
    """Runs untimed before each run, for instance to empty a cache."""
    output: Callable[[bytes], object] | None = None
    """Runs untimed after each run, to compute what is compared from standard output."""
    may_differ: bool = False
    """A wrong output or a failure of this peer is reported, but does not fail the run."""


@dataclass(frozen=True)
class Call:
    """A call in the harness's process, repeated until it can be timed. Its output is its result."""

    name: str
    function: Callable[[], object]
    operations: int = 1
    """How many operations one call makes; times are reported for each operation."""
    output: Callable[[object], object] | None = None
    may_differ: bool = False


@dataclass(frozen=True)
class Missing:
    """A peer that is not installed here."""

    name: str
    reason: str


Contender = Process | Call | Missing


@dataclass(frozen=True)
class Case:
    """One job. Ratios are a peer's time over ours, so above 1 means that we are faster."""

    name: str
    ours: Process | Call
    peers: Sequence[Contender] = ()
    group: str = ""
    """Cases of one group share a table and a geometric mean for each peer."""
    goal: float | None = None
    """The ratio to reach against the first peer."""
    facts: Mapping[str, str | float] = field(default_factory=dict)
    """Other measured figures to show, such as output size."""
