"""Queues for the one thread. A call that would wait for ever raises instead."""

from __future__ import annotations

from collections import deque
from heapq import heappop, heappush
from time import sleep
from typing import Any


class Empty(Exception):
    __module__ = "_queue"


class Full(Exception):
    """No room for another item."""


def _give_up(error: Any, block: bool, timeout: Any) -> None:
    if block and timeout is None:
        raise RuntimeError("no other thread can end this wait")
    if block:
        sleep(timeout)
    raise error


class Queue:
    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize, self.unfinished_tasks = maxsize, 0
        self.queue = self._store()

    def __class_getitem__(cls, item: Any) -> Any:
        return cls

    def _store(self) -> Any:
        return deque()

    def _put(self, item: Any) -> None:
        self.queue.append(item)

    def _get(self) -> Any:
        return self.queue.popleft()

    def qsize(self) -> int:
        return len(self.queue)

    def empty(self) -> bool:
        return len(self.queue) == 0

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item: Any, block: bool = True, timeout: Any = None) -> None:
        if self.full():
            _give_up(Full, block, timeout)
        self._put(item)
        self.unfinished_tasks += 1

    def get(self, block: bool = True, timeout: Any = None) -> Any:
        if self.empty():
            _give_up(Empty, block, timeout)
        return self._get()

    def put_nowait(self, item: Any) -> None:
        self.put(item, False)

    def get_nowait(self) -> Any:
        return self.get(False)

    def task_done(self) -> None:
        if self.unfinished_tasks == 0:
            raise ValueError("task_done() called too many times")
        self.unfinished_tasks -= 1

    def join(self) -> None:
        if self.unfinished_tasks:
            _give_up(None, True, None)


class SimpleQueue(Queue):
    """Without a bound."""


class LifoQueue(Queue):
    def _store(self) -> Any:
        return []

    def _get(self) -> Any:
        return self.queue.pop()


class PriorityQueue(Queue):
    def _store(self) -> Any:
        return []

    def _put(self, item: Any) -> None:
        heappush(self.queue, item)

    def _get(self) -> Any:
        return heappop(self.queue)
