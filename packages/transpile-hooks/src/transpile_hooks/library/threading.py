"""Locks for code that guards against threads. A compiled program has only one."""

from __future__ import annotations

from typing import Any


class Lock:
    def __init__(self) -> None:
        self._depth = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._depth and not isinstance(self, RLock):
            if blocking and timeout < 0:
                raise RuntimeError("the only thread would wait for this lock for ever")
            return False
        self._depth += 1
        return True

    __enter__ = acquire

    def release(self) -> None:
        if not self._depth:
            raise RuntimeError("release unlocked lock")
        self._depth -= 1

    def __exit__(self, *details: Any) -> None:
        self.release()

    def locked(self) -> bool:
        return self._depth > 0


class RLock(Lock):
    pass


class local:
    pass


def get_ident() -> int:
    return 1
