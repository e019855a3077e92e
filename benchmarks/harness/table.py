"""Results as rows of text, which both reports show, and the Markdown report."""

from __future__ import annotations

import statistics

from benchmarks.harness.results import CaseResult, Measurement, Run, geometric_means

LEGEND = (
    "Times are medians of interleaved runs, ± half the interquartile range. "
    "A ratio is a peer's time over ours: above 1, we are faster."
)
_HEADINGS = ["case", "contender", "time", "spread", "CPU", "peak memory", "ratio", "goal"]


def duration(seconds: float) -> str:
    for unit, size in ("s", 1.0), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{_three_digits(seconds / size)} {unit}"
    return f"{_three_digits(seconds * 1e9)} ns"


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{_three_digits(ratio)}x"


def _three_digits(number: float) -> str:
    return f"{number:.{2 if number < 10 else 1 if number < 100 else 0}f}"


def title(package: str, group: str) -> str:
    return f"{package}: {group}" if group else package


def rows(run: Run, cases: list[CaseResult], earlier: Run | None) -> list[list[str]]:
    """A heading row and a row for each contender, without the columns that are empty."""
    body = []
    for case in cases:
        speedup = run.speedup_since(earlier, case) if earlier else None
        facts = ", ".join([f"{name}: {value}" for name, value in case.facts.items()])
        body.append([case.name, *_figures(case.ours), "", "", times(speedup), facts])
        for peer in case.peers:
            goal = ""
            if peer is case.peers[0] and case.goal_met is not None:
                goal = f"{case.goal:.2g}x {'met' if case.goal_met else 'missed'}"
            body.append(["", *_figures(peer), times(case.ratio(peer)), goal, "", ""])
    table = [[*_HEADINGS, "earlier / now", "facts"], *body]
    used = [any(column) for column in zip(*body, strict=True)]
    return [[cell for cell, keep in zip(row, used, strict=True) if keep] for row in table]


def _figures(m: Measurement) -> list[str]:
    if m.status != "ok":
        return [m.name, m.status, "", "", ""]
    peak = f"{_three_digits(m.peak_bytes / 2**20)} MiB" if m.peak_bytes else ""
    return [
        m.name,
        duration(m.seconds),
        f"±{m.spread:.0%}",
        duration(statistics.median(m.cpu)),
        peak,
    ]


def summary(cases: list[CaseResult]) -> list[str]:
    lines = [
        f"Geometric mean against {peer}: {times(mean)} ({count} of {len(cases)} cases)"
        for peer, (mean, count) in geometric_means(cases).items()
    ]
    if goals := [case.goal_met for case in cases if case.goal is not None]:
        lines.append(f"Goals met: {goals.count(True)} of {len(goals)}")
    for case in cases:
        for m in case.contenders:
            if m.status != "ok":
                place = "" if m.status == "missing" else f" in {case.name}"
                lines.append(f"{m.name}: {m.status}{place}: {' '.join(m.detail.split())}")
    return list(dict.fromkeys(lines))


def preamble(run: Run) -> list[str]:
    broken = [f"The suite of {name} failed: {why}" for name, why in run.broken_suites.items()]
    return ["; ".join([f"{name}: {value}" for name, value in run.machine.items()]), LEGEND, *broken]


def markdown(run: Run, earlier: Run | None = None) -> str:
    blocks = ["# Benchmarks", *preamble(run)]
    for key, cases in run.groups().items():
        table = [[cell.replace("|", "\\|") for cell in row] for row in rows(run, cases, earlier)]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        table.insert(1, ["-" * width for width in widths])
        lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table]
        notes = [f"- {line}" for line in summary(cases)]
        blocks += [f"## {title(*key)}", "\n".join(lines), "\n".join(notes)]
    return "\n\n".join(filter(None, blocks)) + "\n"
