"""Keeps the cycle collector from rescanning a large tree again and again while it is built."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the process's collector. The block that paused it turns it on again."""
    pausing = gc.isenabled()
    if pausing:
        gc.disable()
    try:
        yield
    finally:
        if pausing:
            gc.enable()


@contextmanager
def lasting_imports() -> Iterator[None]:
    """For a command's imports: hide all that exists after them from the collector, for good.

    Searching it for cycles, then and again at exit, would take a tenth of a short run.
    A user's code must run only afterwards, or its open files may never be closed.
    """
    with collector_paused():
        yield
        gc.freeze()
