"""Waiting for files to change, by polling, which works on every file system."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from os import fspath, stat

from compilerkit_core.files import StrPath


def changes(files: Callable[[], Iterable[StrPath]], interval: float = 0.2) -> Iterator[set[str]]:
    """Yield all the paths at once, then the changed ones after each burst of changes.

    `files` is asked again at each poll. A change made while the caller handles
    the previous one is not lost.
    """
    seen = _stamps(files())
    yield set(seen)
    previous = seen
    while True:
        time.sleep(interval)
        current = _stamps(files())
        # Editors save in several steps: wait until two polls agree.
        if current == previous and current != seen:
            changed = {path for path, _ in current.items() ^ seen.items()}
            seen = current
            yield changed
        previous = current


def _stamps(paths: Iterable[StrPath]) -> dict[str, tuple[int, int, int]]:
    stamps = {}
    for path in paths:
        try:
            status = stat(path)
        except OSError:
            continue
        stamps[fspath(path)] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps
