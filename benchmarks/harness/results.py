"""What a run measured, the figures derived from it, and its form as JSON."""

from __future__ import annotations

import json
import statistics
from dataclasses import asdict, dataclass, field
from typing import Literal

Status = Literal["ok", "missing", "failed", "wrong output"]


@dataclass
class Measurement:
    """One contender's samples, in seconds for each operation. Only `ok` ones have any."""

    name: str
    status: Status = "ok"
    detail: str = ""
    fatal: bool = False
    wall: list[float] = field(default_factory=list)
    cpu: list[float] = field(default_factory=list)
    peak_bytes: int | None = None

    @property
    def seconds(self) -> float:
        return statistics.median(self.wall)

    @property
    def spread(self) -> float:
        """Half the interquartile range, as a share of the median."""
        low, _, high = statistics.quantiles(self.wall, method="inclusive")
        return (high - low) / 2 / self.seconds


@dataclass
class CaseResult:
    package: str
    group: str
    name: str
    ours: Measurement
    peers: list[Measurement]
    goal: float | None = None
    facts: dict[str, str | float] = field(default_factory=dict)

    @property
    def contenders(self) -> list[Measurement]:
        return [self.ours, *self.peers]

    def ratio(self, peer: Measurement) -> float | None:
        """The peer's time over ours, if both were right."""
        return peer.seconds / self.ours.seconds if peer.wall and self.ours.wall else None

    @property
    def goal_met(self) -> bool | None:
        ratio = self.ratio(self.peers[0]) if self.peers else None
        return None if self.goal is None or ratio is None else ratio >= self.goal


@dataclass
class Run:
    machine: dict[str, str]
    cases: list[CaseResult] = field(default_factory=list)
    broken_suites: dict[str, str] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        fatal = [m for case in self.cases for m in case.contenders if m.fatal]
        return bool(fatal or self.broken_suites)

    def groups(self) -> dict[tuple[str, str], list[CaseResult]]:
        grouped: dict[tuple[str, str], list[CaseResult]] = {}
        for case in self.cases:
            grouped.setdefault((case.package, case.group), []).append(case)
        return grouped

    def speedup_since(self, earlier: Run, case: CaseResult) -> float | None:
        """Our earlier time for the same case over our time now."""
        for old in earlier.groups().get((case.package, case.group), []):
            if old.name == case.name:
                return case.ratio(old.ours)
        return None

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Run:
        data = json.loads(text)
        cases = []
        for case in data.pop("cases"):
            ours, *peers = [Measurement(**m) for m in (case.pop("ours"), *case.pop("peers"))]
            cases.append(CaseResult(ours=ours, peers=peers, **case))
        return cls(cases=cases, **data)


def geometric_means(cases: list[CaseResult]) -> dict[str, tuple[float, int]]:
    """For each peer, its mean ratio and the number of cases in which it has one."""
    ratios: dict[str, list[float]] = {}
    for case in cases:
        for peer in case.peers:
            if ratio := case.ratio(peer):
                ratios.setdefault(peer.name, []).append(ratio)
    return {name: (statistics.geometric_mean(r), len(r)) for name, r in ratios.items()}
