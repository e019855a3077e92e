"""`python -m benchmarks`: measure the packages beside their peers, and write the reports."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness.page import page
from benchmarks.harness.results import Run
from benchmarks.harness.runner import BUILD, packages, run_suites
from benchmarks.harness.table import markdown
from compilerkit_core.files import write_atomic


def main(argv: Sequence[str] | None = None) -> int:
    """The status is 1 if a contender failed or was wrong. A missed goal is only reported."""
    known = packages()
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("packages", nargs="*", metavar="PACKAGE", help=f"{', '.join(known)} (default: all)")
    add("--quick", action="store_true", help="fewer and smaller cases, and fewer runs")
    add("--only", type=_pattern, default="", metavar="REGEX", help="cases whose name matches")
    add("--compare", type=_earlier, metavar="OLD.json", help="show the change since that result")
    add("--output", type=Path, default=BUILD, metavar="DIR", help="default: build/bench")
    arguments = parser.parse_args(argv)
    names = [name.replace("_", "-") for name in arguments.packages] or known
    if unknown := sorted(set(names) - set(known)):
        parser.error(f"no suite for {', '.join(unknown)}; choose from {', '.join(known)}")

    run = run_suites(names, quick=arguments.quick, only=arguments.only)
    if not run.cases and not run.failed:
        parser.error("no case was selected")
    table = markdown(run, arguments.compare)
    write_atomic(arguments.output / "results.json", run.to_json())
    write_atomic(arguments.output / "results.md", table)
    write_atomic(arguments.output / "report.html", page(run, arguments.compare))
    print(f"{table}\nWrote results.json, results.md and report.html in {arguments.output}")
    return int(run.failed)


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _earlier(path: str) -> Run:
    try:
        return Run.from_json(Path(path).read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise argparse.ArgumentTypeError(f"cannot read results from {path}: {error}") from None


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
