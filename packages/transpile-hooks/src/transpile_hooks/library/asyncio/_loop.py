"""The one event loop. It either blocks until a task ends, or takes its turns from JavaScript's."""

from __future__ import annotations

from heapq import heappop, heappush
from time import monotonic, sleep
from typing import Any

from transpile_hooks import js


class Handle:
    def __init__(self, callback: Any, args: Any) -> None:
        self._callback = callback
        self._args = args

    def cancel(self) -> None:
        self._callback = None
        loop._wake()

    def cancelled(self) -> bool:
        return self._callback is None


class Loop:
    def __init__(self) -> None:
        self._ready: list[Handle] = []
        self._timers: list[tuple[float, int, Handle]] = []
        self._count = 0
        self._is_blocking = self._is_turning = self._is_waking = False
        self._alarm = None
        self.current: Any = None
        self.tasks: dict[Any, None] = {}
        self.promises = 0
        """How many of JavaScript's promises the tasks wait for."""

    def time(self) -> float:
        return monotonic()

    def call_soon(self, callback: Any, *args: Any, context: Any = None) -> Handle:
        handle = Handle(callback, args)
        self._ready.append(handle)
        self._wake()
        return handle

    def call_later(self, delay: float, callback: Any, *args: Any) -> Handle:
        return self.call_at(monotonic() + delay, callback, *args)

    def call_at(self, when: float, callback: Any, *args: Any) -> Handle:
        handle = Handle(callback, args)
        self._count += 1
        heappush(self._timers, (when, self._count, handle))
        self._wake()
        return handle

    def _delay(self) -> float | None:
        """How long until there is something to do, if there ever will be."""
        timers = self._timers
        while timers and timers[0][2].cancelled():
            heappop(timers)
        return 0 if self._ready else max(timers[0][0] - monotonic(), 0) if timers else None

    def _turn(self) -> None:
        while self._timers and self._timers[0][0] <= monotonic():
            self._ready.append(heappop(self._timers)[2])
        batch, self._ready = self._ready, []
        self._is_turning = True
        try:
            for handle in batch:
                try:
                    if handle._callback is not None:
                        handle._callback(*handle._args)
                except Exception as error:
                    report("Exception in callback", error)
        finally:
            self._is_turning = False

    def _wake(self) -> None:
        if not (self._is_blocking or self._is_turning or self._is_waking):
            self._is_waking = True
            js("queueMicrotask($guarded($0))", self._work)

    def _work(self) -> None:
        """Take turns for a few milliseconds at most, and then let JavaScript have some."""
        self._is_waking = False
        end = monotonic() + 0.01
        while self._delay() == 0 and monotonic() < end:
            self._turn()
        delay = self._delay()
        js("clearTimeout($0)", self._alarm)
        if delay is not None:
            self._alarm = js(
                "setTimeout($guarded($0), Math.min($1 * 1000, 1e9))", self._work, delay
            )

    def _block(self, future: Any) -> None:
        self._is_blocking = True
        try:
            while not future.done():
                delay = self._delay()
                if delay is None or (delay and self.promises):
                    reason = "JavaScript: call asyncio.run() at the top level of the entry module"
                    raise RuntimeError(
                        f"the tasks are waiting for {reason if self.promises else 'each other'}"
                    )
                if delay:
                    sleep(delay)
                self._turn()
        finally:
            self._is_blocking = False

    def run_until_complete(self, future: Any) -> Any:
        from ._tasks import ensure_future

        if self._is_turning:
            raise RuntimeError("This event loop is already running")
        task = ensure_future(future)
        self._block(task)
        return task.result()

    def create_task(self, coro: Any, *, name: Any = None) -> Any:
        from ._tasks import Task

        return Task(coro, name=name)

    def create_future(self) -> Any:
        from ._tasks import Future

        return Future()

    def is_running(self) -> bool:
        return self._is_turning

    def close(self) -> None:
        self._ready, self._timers = [], []


loop = Loop()


def report(title: str, error: BaseException) -> None:
    js(r'$writeError($0 + "\n" + $formatException($1, new Set()))', title, error)


def get_event_loop() -> Loop:
    return loop


new_event_loop = get_event_loop


def set_event_loop(loop: Loop | None) -> None:
    """There is only one."""


def get_running_loop() -> Loop:
    if not loop._is_turning:
        raise RuntimeError("no running event loop")
    return loop
