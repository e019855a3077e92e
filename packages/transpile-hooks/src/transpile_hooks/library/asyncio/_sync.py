"""Locks, events and queues."""

from __future__ import annotations

from collections import deque
from heapq import heappop, heappush
from typing import Any

from ._tasks import CancelledError, Future


class _Line:
    """Tasks that wait to be woken, first come first served."""

    def __init__(self) -> None:
        self.waiting: deque[Future] = deque()

    async def join(self, pass_on: Any) -> None:
        """`pass_on` is called if the task is cancelled after it was woken."""
        future = Future()
        self.waiting.append(future)
        try:
            await future
        except CancelledError:
            if not future.cancelled():
                pass_on()
            raise

    def wake(self) -> bool:
        while self.waiting:
            future = self.waiting.popleft()
            if not future.done():
                future.set_result(None)
                return True
        return False


class Semaphore:
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        self._value = self._initial = value
        self._line = _Line()
        self._woken = 0
        """The tasks that have been given a permit and have not run yet. No newcomer passes them."""

    def locked(self) -> bool:
        return self._value == 0 or self._woken > 0

    async def acquire(self) -> bool:
        if Semaphore.locked(self):
            await self._line.join(self._give_back)
            self._woken -= 1
            self._hand_on()
        else:
            self._value -= 1
        return True

    def release(self) -> None:
        self._value += 1
        self._hand_on()

    def _hand_on(self) -> None:
        if self._value and self._line.wake():
            self._value -= 1
            self._woken += 1

    def _give_back(self) -> None:
        self._woken -= 1
        Semaphore.release(self)

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *details: Any) -> None:
        self.release()


class BoundedSemaphore(Semaphore):
    def release(self) -> None:
        if self._value >= self._initial:
            raise ValueError("BoundedSemaphore released too many times")
        super().release()


class Lock(Semaphore):
    def __init__(self) -> None:
        super().__init__()
        self._is_held = False

    def locked(self) -> bool:
        return self._is_held

    async def acquire(self) -> bool:
        await super().acquire()
        self._is_held = True
        return True

    def release(self) -> None:
        if not self._is_held:
            raise RuntimeError("Lock is not acquired.")
        self._is_held = False
        super().release()


class Event:
    def __init__(self) -> None:
        self._is_set = False
        self._line = _Line()

    def is_set(self) -> bool:
        return self._is_set

    def set(self) -> None:
        self._is_set = True
        while self._line.wake():
            pass

    def clear(self) -> None:
        self._is_set = False

    async def wait(self) -> bool:
        if not self._is_set:
            await self._line.join(lambda: None)
        return True


class Condition:
    def __init__(self, lock: Lock | None = None) -> None:
        lock = lock or Lock()
        self.acquire, self.release, self.locked = lock.acquire, lock.release, lock.locked
        self._line = _Line()

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *details: Any) -> None:
        self.release()

    async def wait(self) -> bool:
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        self.release()
        try:
            await self._line.join(self._line.wake)
        finally:
            await self._take_lock_back()
        return True

    async def _take_lock_back(self) -> None:
        """The caller goes on to release the lock, even if it is cancelled meanwhile."""
        try:
            await self.acquire()
        except CancelledError:
            await self._take_lock_back()
            raise

    async def wait_for(self, predicate: Any) -> Any:
        while not (result := predicate()):
            await self.wait()
        return result

    def notify(self, n: int = 1) -> None:
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")
        for _ in range(n):
            self._line.wake()

    def notify_all(self) -> None:
        self.notify(len(self._line.waiting))


class QueueEmpty(Exception):
    pass


class QueueFull(Exception):
    pass


class Queue:
    _container: Any = deque

    def __init__(self, maxsize: int = 0) -> None:
        self.maxsize = maxsize
        self._queue = self._container()
        self._readers, self._writers = _Line(), _Line()
        self._unfinished = 0
        self._drained = Event()

    def _put(self, item: Any) -> None:
        self._queue.append(item)

    def _get(self) -> Any:
        return self._queue.popleft()

    def qsize(self) -> int:
        return len(self._queue)

    def empty(self) -> bool:
        return not self._queue

    def full(self) -> bool:
        return 0 < self.maxsize <= len(self._queue)

    def put_nowait(self, item: Any) -> None:
        if self.full():
            raise QueueFull
        self._put(item)
        self._unfinished += 1
        self._drained.clear()
        self._readers.wake()

    def get_nowait(self) -> Any:
        if self.empty():
            raise QueueEmpty
        self._writers.wake()
        return self._get()

    async def put(self, item: Any) -> None:
        while self.full():
            await self._writers.join(self._writers.wake)
        self.put_nowait(item)

    async def get(self) -> Any:
        while self.empty():
            await self._readers.join(self._readers.wake)
        return self.get_nowait()

    def task_done(self) -> None:
        if not self._unfinished:
            raise ValueError("task_done() called too many times")
        self._unfinished -= 1
        if not self._unfinished:
            self._drained.set()

    async def join(self) -> None:
        if self._unfinished:
            await self._drained.wait()

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class LifoQueue(Queue):
    def _get(self) -> Any:
        return self._queue.pop()


class PriorityQueue(Queue):
    _container = list

    def _put(self, item: Any) -> None:
        heappush(self._queue, item)

    def _get(self) -> Any:
        return heappop(self._queue)
