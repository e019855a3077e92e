"""Takes one sample of a process or a call."""

from __future__ import annotations

import gc
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness.model import Call, Process

TIMEOUT_SECONDS = 300


class Sample(NamedTuple):
    """Times are for one operation, except `elapsed`, which is the whole sample's."""

    wall: float
    cpu: float
    elapsed: float
    output: object
    peak_bytes: int | None = None


@cache
def gnu_time() -> str | None:
    """GNU time, which measures peak memory.

    The kernel counts a child's peak from its parent's size, so a process that
    the harness starts itself never appears smaller than the harness.
    """
    for path in filter(None, map(shutil.which, ["gtime", "time"])):
        answer = subprocess.run([path, "--version"], capture_output=True, check=False)
        if b"GNU" in answer.stdout + answer.stderr:
            return path
    return None


def sample_process(process: Process, *, memory: bool) -> Sample:
    if process.before:
        process.before()
    with tempfile.TemporaryDirectory() as folder:
        out, err, peak = [Path(folder, name) for name in ("out", "err", "peak")]
        meter = gnu_time() if memory else None
        prefix: list[str | Path] = [meter, "-f", "%M", "-o", peak] if meter else []
        status, wall, cpu = _run([*prefix, *process.argv], process, out, err)
        if status:
            raise ChildProcessError(f"status {status}: {err.read_text(errors='replace')[-600:]}")
        output = process.output(out.read_bytes()) if process.output else out.read_bytes()
        return Sample(wall, cpu, wall, output, int(peak.read_text()) * 1024 if meter else None)


def _run(
    argv: list[str | Path], process: Process, out: Path, err: Path
) -> tuple[int, float, float]:
    """The exit status, wall time and CPU time."""
    with open(process.stdin or os.devnull) as stdin, out.open("w") as o, err.open("w") as e:
        # Python modules are compiled once, as they are in an installed package.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **process.env}
        cpu, started = _children_cpu(), time.perf_counter()
        child = subprocess.Popen(
            argv, stdin=stdin, stdout=o, stderr=e, cwd=process.cwd, env=env, process_group=0
        )

        def stop() -> None:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)

        # `wait(timeout)` polls, which would round short times up.
        watchdog = threading.Timer(TIMEOUT_SECONDS, stop)
        watchdog.start()
        try:
            return child.wait(), time.perf_counter() - started, _children_cpu() - cpu
        finally:
            watchdog.cancel()
            if child.returncode is None:
                stop()
                child.wait()


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def sample_call(call: Call, repeats: int) -> Sample:
    function = call.function
    gc.collect()
    cpu, started = time.process_time(), time.perf_counter()
    for _ in repeat(None, repeats - 1):
        function()
    result = function()
    wall = max(time.perf_counter() - started, sys.float_info.epsilon)
    cpu = time.process_time() - cpu
    count = repeats * call.operations
    return Sample(wall / count, cpu / count, wall, call.output(result) if call.output else result)
