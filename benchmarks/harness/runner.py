"""Finds the suites and runs their cases, with progress on standard error."""

from __future__ import annotations

import importlib
import os
import platform
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path

from benchmarks.harness.measure import measure
from benchmarks.harness.model import Context
from benchmarks.harness.results import Run
from benchmarks.harness.sample import gnu_time
from benchmarks.harness.table import duration, times

SUITES = Path(__file__).parent.parent
BUILD = SUITES.parent / "build" / "bench"


def packages() -> list[str]:
    return sorted([path.parent.name.replace("_", "-") for path in SUITES.glob("*/suite.py")])


def run_suites(names: list[str], *, quick: bool, only: re.Pattern[str]) -> Run:
    run = Run(_machine() | {"mode": "quick" if quick else "full"})
    tools = BUILD / "tools"
    tools.mkdir(parents=True, exist_ok=True)
    for name in names:
        with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
            context = Context(quick, Path(scratch), tools, lambda case: bool(only.search(case)))
            try:
                _run_suite(name, context, run)
            except Exception as error:
                # The other suites' results are still worth having.
                traceback.print_exc()
                run.broken_suites[name] = f"{type(error).__name__}: {error}"
    return run


def _run_suite(package: str, context: Context, run: Run) -> None:
    _progress(f"{package}: preparing\n")
    suite = importlib.import_module(f"benchmarks.{package.replace('-', '_')}.suite")
    for case in suite.cases(context):
        if not context.wanted(case.name):
            continue
        _progress(f"[{len(run.cases) + 1}] {package}: {case.name} ... ")
        result = measure(package, case, seconds=0.5 if context.quick else 2.5)
        run.cases.append(result)
        ours = duration(result.ours.seconds) if result.ours.wall else result.ours.status
        peers = [f"{peer.name} {times(result.ratio(peer)) or peer.status}" for peer in result.peers]
        _progress(", ".join([ours, *peers]) + "\n")


def _progress(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


def _machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    machine = {
        "date": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        "system": f"{platform.system()} {platform.machine()}",
        "CPU": f"{model[1] if model else platform.processor()}, {os.cpu_count()} cores",
        "load at the start": f"{os.getloadavg()[0]:.1f}",
        "Python": platform.python_version(),
    }
    return machine if gnu_time() else machine | {"peak memory": "needs GNU time, which is missing"}
