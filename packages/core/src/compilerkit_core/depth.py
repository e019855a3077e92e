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

_lock = threading.RLock()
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


@contextmanager
def room_on_the_c_stack(frames: int = 4000) -> Iterator[None]:
    """For a call that recurses in C, such as `ast.parse`, whatever the limit is around it.

    Python 3.11 bounds such recursion only by the recursion limit, and crashes under a high one.
    """
    if sys.version_info >= (3, 12):
        yield
        return
    from traceback import walk_stack

    with _lock:
        previous = sys.getrecursionlimit()
        sys.setrecursionlimit(len(list(walk_stack(sys._getframe()))) + frames)
        try:
            yield
        finally:
            sys.setrecursionlimit(previous)
