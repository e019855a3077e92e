"""A build's log, and on a terminal a line that shows how far it is."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Sequence

_QUIET_START, _INTERVAL, _BAR = 0.4, 0.1, 24


class Progress:
    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_START if sys.stderr.isatty() else float("inf")
        self._width = 0

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        self._clear()

    def _clear(self) -> None:
        if self._width:
            sys.stderr.write("\r" + " " * self._width + "\r")
            sys.stderr.flush()
            self._width = 0

    def show(self, title: str, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _INTERVAL
            line = f"[{'#' * (_BAR * done // total):{_BAR}}] {title} {done}/{total}"
            sys.stderr.write("\r" + line.ljust(self._width))
            sys.stderr.flush()
            self._width = len(line)

    def log(self, lines: Iterable[Sequence[str]]) -> None:
        for level, message in lines:
            self._clear()
            if level == "print":
                sys.stdout.write(message)
            else:
                sys.stderr.write(f"[{level.upper()}] {message}\n")
