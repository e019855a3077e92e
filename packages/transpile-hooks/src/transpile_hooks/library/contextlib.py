"""Helpers for `with`."""

from __future__ import annotations

import sys
from functools import wraps
from typing import Any

from _shared import MISSING


class AbstractContextManager:
    def __enter__(self) -> Any:
        return self

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class AbstractAsyncContextManager:
    async def __aenter__(self) -> Any:
        return self

    def __class_getitem__(cls, item: Any) -> Any:
        return cls


class ContextDecorator:
    def _fresh(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        def inner(*args: Any, **kwargs: Any) -> Any:
            with self._fresh():
                return func(*args, **kwargs)

        return wraps(func)(inner)


def _overrun(error: Any) -> RuntimeError:
    return RuntimeError("generator didn't stop" + ("" if error is None else " after throw()"))


class _FromGenerator(ContextDecorator):
    def __init__(self, start: Any) -> None:
        self._start = start
        self.gen = start()

    def _fresh(self) -> Any:
        return _FromGenerator(self._start)

    def __enter__(self) -> Any:
        value = next(self.gen, MISSING)
        if value is MISSING:
            raise RuntimeError("generator didn't yield")
        return value

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if error is None:
            if next(self.gen, MISSING) is MISSING:
                return False
            raise _overrun(error)
        try:
            self.gen.throw(error)
        except StopIteration as stop:
            return stop is not error
        except BaseException as raised:
            if raised is error or (isinstance(error, StopIteration) and raised.__cause__ is error):
                return False
            raise
        raise _overrun(error)


def contextmanager(func: Any) -> Any:
    return wraps(func)(lambda *args, **kwargs: _FromGenerator(lambda: func(*args, **kwargs)))


class _FromAsyncGenerator:
    def __init__(self, generator: Any) -> None:
        self.gen = generator

    async def __aenter__(self) -> Any:
        value = await anext(self.gen, MISSING)
        if value is MISSING:
            raise RuntimeError("generator didn't yield")
        return value

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        try:
            await (anext(self.gen) if error is None else self.gen.athrow(error))
        except StopAsyncIteration:
            return True
        raise _overrun(error)


def asynccontextmanager(func: Any) -> Any:
    return wraps(func)(lambda *args, **kwargs: _FromAsyncGenerator(func(*args, **kwargs)))


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: Any) -> Any:
        return None

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *details: Any) -> Any:
        return None


class closing(nullcontext):
    def __exit__(self, *details: Any) -> None:
        self.enter_result.close()


class aclosing(nullcontext):
    async def __aexit__(self, *details: Any) -> None:
        await self.enter_result.aclose()


class suppress:
    def __init__(self, *exceptions: Any) -> None:
        self._kinds = exceptions

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        return isinstance(error, self._kinds)


@contextmanager
def redirect_stdout(new_target: Any) -> Any:
    before, sys.stdout = sys.stdout, new_target
    try:
        yield new_target
    finally:
        sys.stdout = before


@contextmanager
def redirect_stderr(new_target: Any) -> Any:
    before, sys.stderr = sys.stderr, new_target
    try:
        yield new_target
    finally:
        sys.stderr = before


class _Exit:
    """A context manager that only leaves."""

    def __init__(self, leave: Any) -> None:
        self._leave = leave

    def __enter__(self) -> None:
        return None

    def __exit__(self, *details: Any) -> Any:
        return self._leave(*details)

    async def __aenter__(self) -> None:
        return None

    async def __aexit__(self, *details: Any) -> Any:
        result = self._leave(*details)
        return await result if hasattr(result, "__await__") else result


class ExitStack:
    """Unwinds through nested `with` statements, which chain the exceptions as they should be."""

    def __init__(self) -> None:
        self._exits: list[_Exit] = []

    def push(self, exit: Any) -> Any:
        self._exits.append(_Exit(getattr(exit, "__exit__", exit)))
        return exit

    def enter_context(self, cm: Any) -> Any:
        value = cm.__enter__()
        self.push(cm)
        return value

    def callback(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        def leave(*details: Any) -> None:
            callback(*args, **kwargs)

        self.push(leave)
        return callback

    def pop_all(self) -> Any:
        other = type(self)()
        other._exits, self._exits = self._exits, []
        return other

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        exits, self._exits = self._exits, []
        _unwind(exits, error)
        return error is not None


def _unwind(exits: list[_Exit], error: Any) -> None:
    if len(exits) > 1:
        half = len(exits) // 2
        with _Exit(lambda kind, inner, traceback: _unwind(exits[:half], inner) is None):
            _unwind(exits[half:], error)
    elif not (exits and exits[0].__exit__(error and type(error), error, None)) and error is not None:
        raise error


class AsyncExitStack(ExitStack):
    def push_async_exit(self, exit: Any) -> Any:
        self._exits.append(_Exit(getattr(exit, "__aexit__", exit)))
        return exit

    async def enter_async_context(self, cm: Any) -> Any:
        value = await cm.__aenter__()
        self.push_async_exit(cm)
        return value

    def push_async_callback(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        async def leave(*details: Any) -> None:
            await callback(*args, **kwargs)

        self.push(leave)
        return callback

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)

    async def __aenter__(self) -> Any:
        return self

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if self._exits:
            async with self._exits.pop(0):
                await self.__aexit__(kind, error, traceback)
        elif error is not None:
            raise error
        return error is not None
