"""Futures, and the tasks that drive coroutines."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

from transpile_hooks import js

from ._loop import get_running_loop, loop, report


class CancelledError(BaseException):
    __module__ = "asyncio.exceptions"


class InvalidStateError(Exception):
    __module__ = "asyncio.exceptions"


_unread: dict[Future, None] = {}
"""The futures that failed, until something asks how."""


class Future:
    _error: Any

    def __init__(self) -> None:
        self._is_done = False
        self._value = self._error = None
        self._callbacks: list[Any] = []

    def _finish(self, value: Any, error: Any) -> None:
        if self._is_done:
            raise InvalidStateError("invalid state")
        self._is_done, self._value, self._error = True, value, error
        if isinstance(error, Exception):
            _unread[self] = None
        for callback in self._callbacks:
            loop.call_soon(callback, self)
        self._callbacks = []

    def set_result(self, result: Any, /) -> None:
        self._finish(result, None)

    def set_exception(self, exception: Any, /) -> None:
        self._finish(None, exception() if isinstance(exception, type) else exception)

    def _release(self, value: Any = None) -> None:
        if not self._is_done:
            self._finish(value, None)

    def cancel(self, msg: Any = None) -> bool:
        if self._is_done:
            return False
        self._finish(None, _cancellation(msg))
        return True

    def done(self) -> bool:
        return self._is_done

    def cancelled(self) -> bool:
        return isinstance(self._error, CancelledError)

    def _read_error(self) -> Any:
        if self._error is not None:
            _unread.pop(self, None)
        return self._error

    def exception(self) -> Any:
        if not self._is_done:
            raise InvalidStateError("Exception is not set.")
        if self.cancelled():
            raise self._error
        return self._read_error()

    def result(self) -> Any:
        if not self._is_done:
            raise InvalidStateError("Result is not set.")
        if self._read_error() is not None:
            raise self._error
        return self._value

    def add_done_callback(self, fn: Any, /) -> None:
        if self._is_done:
            loop.call_soon(fn, self)
        else:
            self._callbacks.append(fn)

    def remove_done_callback(self, fn: Any, /) -> int:
        count = self._callbacks.count(fn)
        self._callbacks = [each for each in self._callbacks if each != fn]
        return count

    def get_loop(self) -> Any:
        return loop

    def __await__(self) -> Generator[Any, None, Any]:
        if not self._is_done:
            yield self
        return self.result()

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


def _cancellation(message: Any) -> CancelledError:
    return CancelledError() if message is None else CancelledError(message)


def iscoroutine(obj: Any) -> bool:
    return js("$0 instanceof $Coroutine", obj)


def isfuture(obj: Any) -> bool:
    return isinstance(obj, Future)


def _future_of(promise: Any) -> Future:
    future = Future()

    def settle(_: Any) -> None:
        loop.promises -= 1
        future._release()

    loop.promises += 1
    js("$0.then($1)", promise, settle)
    return future


class Task(Future):
    _awaited: Any
    _pending_error: Any
    _made = 0

    def __init__(self, coro: Any, *, name: Any = None) -> None:
        if not iscoroutine(coro):
            raise TypeError(f"a coroutine was expected, got {coro!r}")
        super().__init__()
        Task._made += 1
        self._name = f"Task-{Task._made}" if name is None else str(name)
        self._coroutine = coro
        self._awaited = self._pending_error = None
        self._cancellations = 0
        loop.tasks[self] = None
        loop.call_soon(self._step)

    def _step(self, finished: Any = None) -> None:
        error, self._pending_error, self._awaited = self._pending_error, None, None
        if error is None and finished is not None and finished.cancelled():
            error = finished._error
        loop.current = self
        try:
            # Wrapped in a list, which tells a bare `yield` from the end.
            step = js(
                "[$resume($0, $1, $1 !== null)].filter((x) => x !== undefined)",
                self._coroutine,
                error,
            )
        except BaseException as raised:
            self._end(None, raised)
            if isinstance(raised, (SystemExit, KeyboardInterrupt)):
                raise
        else:
            if step:
                self._suspend(step[0])
            else:
                self._end(js("$takeResult($0)", self._coroutine), self._pending_error)
        finally:
            loop.current = None

    def _suspend(self, awaited: Any) -> None:
        if awaited is None:
            loop.call_soon(self._step)
            return
        self._awaited = awaited if isinstance(awaited, Future) else _future_of(awaited)
        self._awaited.add_done_callback(self._step)
        if self._pending_error is not None and self._awaited.cancel(*self._pending_error.args):
            self._pending_error = None

    def _end(self, value: Any, error: Any) -> None:
        del loop.tasks[self]
        self._finish(value, error)

    def cancel(self, msg: Any = None) -> bool:
        if self._is_done:
            return False
        self._cancellations += 1
        if self._awaited is None or not self._awaited.cancel(msg):
            self._pending_error = _cancellation(msg)
        return True

    def cancelling(self) -> int:
        return self._cancellations

    def uncancel(self) -> int:
        self._cancellations = max(self._cancellations - 1, 0)
        return self._cancellations

    def get_name(self) -> str:
        return self._name

    def set_name(self, value: Any, /) -> None:
        self._name = str(value)

    def get_coro(self) -> Any:
        return self._coroutine


def _promise_of(future: Future) -> Any:
    def follow(resolve: Any, reject: Any) -> None:
        def settle(_: Future) -> None:
            js(
                "$0 === null ? $1($2) : $3($0)",
                future._read_error(),
                resolve,
                future._value,
                reject,
            )

        future.add_done_callback(settle)

    return js("new Promise($0)", follow)


# A coroutine that JavaScript starts is a task, in a program that has tasks.
js("($0, ($coroutines.start = $1))", Task, lambda coroutine: _promise_of(Task(coroutine)))


def create_task(coro: Any, *, name: Any = None, context: Any = None) -> Task:
    get_running_loop()
    return Task(coro, name=name)


async def _awaiting(awaitable: Any) -> Any:
    return await awaitable


def ensure_future(obj: Any) -> Any:
    if isinstance(obj, Future):
        return obj
    if not hasattr(obj, "__await__"):
        raise TypeError("An asyncio.Future, a coroutine or an awaitable is required")
    return Task(obj if iscoroutine(obj) else _awaiting(obj))


def current_task() -> Any:
    return get_running_loop().current


def all_tasks() -> set[Task]:
    return set(loop.tasks)


def _start(main: Any) -> Future:
    """A future for the main task's outcome, set once every other task is cancelled and over."""
    if loop.is_running():
        raise RuntimeError("asyncio.run() cannot be called from a running event loop")
    if not iscoroutine(main):
        raise ValueError(f"a coroutine was expected, got {main!r}")
    task, outcome = Task(main), Future()

    def conclude(finished: Any) -> None:
        for other in loop.tasks:
            other.add_done_callback(conclude)
            return
        outcome._finish(task._value, task._read_error())
        outcome._read_error()
        for failed in list(_unread):
            report("Task exception was never retrieved", failed._read_error())

    def stop(finished: Any) -> None:
        for other in list(loop.tasks):
            other.cancel()
        conclude(finished)

    task.add_done_callback(stop)
    return outcome


def run(main: Any, *, debug: bool | None = None) -> Any:
    outcome = _start(main)
    loop._block(outcome)
    return outcome.result()


def _run_at_top(main: Any, *, debug: bool | None = None) -> Any:
    """What a module that can be suspended yields for `run(main)`: a promise, or else a result."""
    return [run(main)] if js("$io.isAlone && !!$fs") else _promise_of(_start(main))
