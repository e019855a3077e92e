"""Waiting for time to pass, and for other tasks."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Any

from ._loop import loop
from ._sync import Queue
from ._tasks import CancelledError, Future, Task, create_task, ensure_future

FIRST_COMPLETED = "FIRST_COMPLETED"
FIRST_EXCEPTION = "FIRST_EXCEPTION"
ALL_COMPLETED = "ALL_COMPLETED"


class _Turn:
    def __await__(self) -> Generator[None, None, None]:
        yield


async def sleep(delay: float, result: Any = None) -> Any:
    if delay <= 0:
        await _Turn()
    else:
        await _until(Future(), delay)
    return result


async def _until(signal: Future, timeout: float | None) -> None:
    timer = None if timeout is None else loop.call_later(timeout, signal._release)
    try:
        await signal
    finally:
        if timer is not None:
            timer.cancel()


def _outcome(future: Future) -> Any:
    if future.cancelled():
        return CancelledError(*(future._error.args or [""]))
    return future._value if future._error is None else future._error


class _Gathering(Future):
    def __init__(self, children: list[Future], keeps_errors: bool) -> None:
        super().__init__()
        self._children = children
        self._keeps_errors = keeps_errors
        self._left = len(children)
        self._is_cancelling = False
        for child in children:
            child.add_done_callback(self._count)
        if not children:
            self._release([])

    def _count(self, child: Future) -> None:
        self._left -= 1
        error = child._read_error()
        if self._is_done:
            return
        if error is not None and not self._keeps_errors:
            self._finish(None, error)
        elif self._left == 0:
            results = [_outcome(each) for each in self._children]
            self._finish(results, CancelledError() if self._is_cancelling else None)

    def cancel(self, msg: Any = None) -> bool:
        self._is_cancelling = not self._is_done and any(
            [child.cancel(msg) for child in self._children]
        )
        return self._is_cancelling


def gather(*aws: Any, return_exceptions: bool = False) -> Future:
    futures = {each: ensure_future(each) for each in dict.fromkeys(aws)}
    return _Gathering([futures[each] for each in aws], return_exceptions)


async def wait(fs: Any, *, timeout: float | None = None, return_when: str = ALL_COMPLETED) -> Any:
    futures = list(dict.fromkeys(fs))
    if not futures:
        raise ValueError("Set of Tasks/Futures is empty.")
    if not all(isinstance(each, Future) for each in futures):
        raise TypeError("Passing coroutines is forbidden, use tasks explicitly.")
    signal, left = Future(), len(futures)

    def count(future: Future) -> None:
        nonlocal left
        left -= 1
        has_failed = return_when == FIRST_EXCEPTION and isinstance(future._error, Exception)
        if not left or has_failed or return_when == FIRST_COMPLETED:
            signal._release()

    for future in futures:
        future.add_done_callback(count)
    try:
        await _until(signal, timeout)
    finally:
        for future in futures:
            future.remove_done_callback(count)
    return {each for each in futures if each.done()}, {each for each in futures if not each.done()}


async def wait_for(fut: Any, timeout: float | None) -> Any:
    if timeout is None:
        return await fut
    task = ensure_future(fut)
    try:
        if timeout > 0:
            await wait([task], timeout=timeout)
    finally:
        is_late = task.cancel()
        if is_late:
            await wait([task])
    if is_late and task.cancelled():
        raise TimeoutError from task._error
    return task.result()


def as_completed(fs: Any, *, timeout: float | None = None) -> Iterator[Any]:
    finished = Queue()
    futures = [ensure_future(each) for each in dict.fromkeys(fs)]
    deadline = None if timeout is None else loop.time() + timeout

    async def next_result() -> Any:
        async with Timeout(deadline):
            return (await finished.get()).result()

    for future in futures:
        future.add_done_callback(finished.put_nowait)
    return (next_result() for _ in futures)


def shield(arg: Any) -> Future:
    outer = Future()
    ensure_future(arg).add_done_callback(
        lambda inner: None if outer.done() else outer._finish(inner._value, inner._read_error())
    )
    return outer


async def to_thread(func: Any, /, *args: Any, **kwargs: Any) -> Any:
    """JavaScript has one thread, so the call takes a turn of its own on that."""
    await _Turn()
    return func(*args, **kwargs)


class Timeout:
    def __init__(self, when: float | None) -> None:
        self._when = when
        self._timer: Any = None
        self._has_expired = False

    def when(self) -> float | None:
        return self._when

    def expired(self) -> bool:
        return self._has_expired

    def reschedule(self, when: float | None) -> None:
        self._stop()
        self._when = when
        self._timer = None if when is None else loop.call_at(when, self._expire)

    def _stop(self) -> None:
        if self._timer is not None:
            self._timer.cancel()

    def _expire(self) -> None:
        self._has_expired = True
        self._task.cancel()

    async def __aenter__(self) -> Timeout:
        self._task = loop.current
        self._earlier = self._task.cancelling()
        self.reschedule(self._when)
        return self

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._stop()
        if self._has_expired and self._task.uncancel() <= self._earlier and kind is CancelledError:
            raise TimeoutError from error


def timeout(delay: float | None) -> Timeout:
    return Timeout(None if delay is None else loop.time() + delay)


timeout_at = Timeout


class TaskGroup:
    def __init__(self) -> None:
        self._running: dict[Task, None] = {}
        self._errors: list[BaseException] = []
        self._idle: Any = None
        self._is_stopping = self._has_interrupted = False

    async def __aenter__(self) -> TaskGroup:
        self._parent = loop.current
        return self

    def create_task(self, coro: Any, *, name: Any = None) -> Task:
        if self._is_stopping or (self._idle is not None and not self._running):
            raise RuntimeError("TaskGroup is shutting down or finished")
        task = create_task(coro, name=name)
        self._running[task] = None
        task.add_done_callback(self._note_end)
        return task

    def _stop(self) -> None:
        if not self._is_stopping:
            self._is_stopping = True
            for task in self._running:
                task.cancel()

    def _note_end(self, task: Task) -> None:
        del self._running[task]
        if self._idle is not None and not self._running:
            self._idle._release()
        if not task.cancelled() and task.exception() is not None:
            self._errors.append(task.exception())
            is_first = not self._is_stopping
            self._stop()
            if is_first and self._idle is None:
                self._has_interrupted = self._parent.cancel()

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> None:
        self._idle = Future()
        if self._has_interrupted:
            self._parent.uncancel()
        if error is not None:
            self._stop()
        while self._running:
            try:
                await self._idle
            except CancelledError as cancellation:
                error, self._idle = error or cancellation, Future()
                self._stop()
        for each in error, *self._errors:
            if isinstance(each, KeyboardInterrupt | SystemExit):
                raise each
        if error is not None and not isinstance(error, CancelledError):
            self._errors.append(error)
        if self._errors:
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", self._errors) from None
        if error is not None:
            raise error
