"""Runs jobs in forked processes. Threads would not help: llvmlite takes one lock for every call."""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], cost: Callable[[Job], int]
) -> list[Result]:
    """The results in order. A share that a child fails to deliver is done here after all."""
    shares: list[list[int]] = [[] for _ in range(min(len(os.sched_getaffinity(0)), len(jobs)))]
    loads = [0] * len(shares)
    for index in sorted(range(len(jobs)), key=lambda index: -cost(jobs[index])):
        lightest = loads.index(min(loads))
        shares[lightest].append(index)
        loads[lightest] += cost(jobs[index])

    def do(share: list[int]) -> dict[int, Result]:
        return {index: work(jobs[index]) for index in share}

    children = []
    try:
        for share in shares[1:]:
            reading, writing = os.pipe()
            if (child := os.fork()) == 0:
                _serve(partial(do, share), writing)
            os.close(writing)
            children.append((child, os.fdopen(reading, "rb"), share))
        results = do(shares[0])
        for _, pipe, share in children:
            try:
                results |= pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):
                results |= do(share)
    finally:
        for child, pipe, _ in children:
            pipe.close()
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    return [results[index] for index in range(len(jobs))]


def _serve(compute: Callable[[], object], descriptor: int) -> NoReturn:
    try:
        with os.fdopen(descriptor, "wb") as pipe:
            pickle.dump(compute(), pipe)
    finally:
        os._exit(0)
