"""Measures a case: its contenders take turns, and every output is compared with ours."""

from __future__ import annotations

import gc
import reprlib

from benchmarks.harness.model import Call, Case, Missing, Process
from benchmarks.harness.results import CaseResult, Measurement, Status
from benchmarks.harness.sample import Sample, sample_call, sample_process

_MIN_ROUNDS, _MAX_ROUNDS = 3, 15
_CALL_SAMPLE_SECONDS = 0.01


class _Entrant:
    """A contender during a case. It drops out at its first failure or wrong output."""

    def __init__(self, contender: Process | Call, *, ours: bool) -> None:
        self.contender = contender
        self.required = ours or not contender.may_differ
        self.result = Measurement(contender.name)
        self.repeats = 1

    def drop(self, status: Status, detail: str) -> None:
        self.result = Measurement(self.result.name, status, detail.strip(), self.required)

    def sample(self, *, memory: bool = False) -> Sample | None:
        if self.result.status != "ok":
            return None
        try:
            if isinstance(self.contender, Process):
                return sample_process(self.contender, memory=memory)
            return sample_call(self.contender, self.repeats)
        except Exception as error:
            self.drop("failed", f"{type(error).__name__}: {error}")
            return None

    def warm_up(self) -> Sample | None:
        """Fill caches, and find how often a call must be repeated to be timed."""
        sample = self.sample()
        if isinstance(self.contender, Call) and sample and sample.elapsed < 1:
            while (sample := self.sample()) and sample.elapsed < _CALL_SAMPLE_SECONDS:
                self.repeats *= max(2, min(100, int(_CALL_SAMPLE_SECONDS / sample.elapsed)))
        return sample

    def record(self, sample: Sample, expected: object) -> None:
        if sample.output != expected:
            self.drop("wrong output", f"{_brief(sample.output)}, but ours was {_brief(expected)}")
            return
        self.result.wall.append(sample.wall)
        self.result.cpu.append(sample.cpu)
        self.result.peak_bytes = sample.peak_bytes


def measure(package: str, case: Case, seconds: float) -> CaseResult:
    """Run as many rounds as fit in about `seconds`, within the fixed bounds."""
    # The collector stays on, as it is for users, but doesn't scan the cases' inputs.
    gc.collect()
    gc.freeze()
    try:
        return _take_turns(package, case, seconds)
    finally:
        gc.unfreeze()


def _take_turns(package: str, case: Case, seconds: float) -> CaseResult:
    ours = _Entrant(case.ours, ours=True)
    peers = [p if isinstance(p, Missing) else _Entrant(p, ours=False) for p in case.peers]
    entrants = [ours, *[peer for peer in peers if isinstance(peer, _Entrant)]]
    warm = [entrant.warm_up() for entrant in entrants]
    if reference := next(filter(None, warm), None):
        round_seconds = sum([sample.elapsed for sample in warm if sample])
        rounds = max(_MIN_ROUNDS, min(_MAX_ROUNDS, int(seconds / round_seconds)))
        for number in range(rounds):
            first = number % len(entrants)
            for entrant in entrants[first:] + entrants[:first]:
                # Measuring memory costs a millisecond, so only one round pays for it.
                if sample := entrant.sample(memory=number == rounds - 1):
                    entrant.record(sample, reference.output)
    results = [
        Measurement(peer.name, "missing", peer.reason) if isinstance(peer, Missing) else peer.result
        for peer in peers
    ]
    return CaseResult(
        package, case.group, case.name, ours.result, results, case.goal, dict(case.facts)
    )


def _brief(output: object) -> str:
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = 160
    return shortener.repr(output)
