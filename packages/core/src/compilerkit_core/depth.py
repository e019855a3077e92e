"""Room for passes that recurse over deep trees.

Calls from Python to Python use no C stack, so raising the limit is enough for
plain calls and list comprehensions. Recursion through generators, `map`, `==`
or pickle does use the C stack, and must not depend on the depth of the input.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.Lock()
_limits: list[int] = []


@contextmanager
def deep_recursion(frames: int = 1_000_000) -> Iterator[None]:
    """Raise the process's recursion limit until the last thread has left its block."""
    with _lock:
        _limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(frames, _limits[-1]))
    try:
        yield
    finally:
        with _lock:
            previous = _limits.pop()
            if not _limits:
                sys.setrecursionlimit(previous)
