"""Helpers for `with` statements."""

import sys
from abc import ABC, abstractmethod
from functools import wraps
from typing import Any, Generic, NoReturn


def _has_methods(cls: type, *names: str) -> Any:
    return all(getattr(cls, name, None) is not None for name in names) or NotImplemented


class AbstractContextManager(ABC, Generic):
    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_root = cls is AbstractContextManager
        return _has_methods(other, "__enter__", "__exit__") if is_root else NotImplemented

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        return None


class AbstractAsyncContextManager(ABC, Generic):
    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        is_root = cls is AbstractAsyncContextManager
        return _has_methods(other, "__aenter__", "__aexit__") if is_root else NotImplemented

    async def __aenter__(self) -> Any:
        return self

    @abstractmethod
    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        return None


class ContextDecorator:
    def _fresh(self) -> Any:
        return self

    def __call__(self, function: Any) -> Any:
        @wraps(function)
        def inner(*args: Any, **kwargs: Any) -> Any:
            with self._fresh():
                return function(*args, **kwargs)

        return inner


class AsyncContextDecorator:
    def _fresh(self) -> Any:
        return self

    def __call__(self, function: Any) -> Any:
        @wraps(function)
        async def inner(*args: Any, **kwargs: Any) -> Any:
            async with self._fresh():
                return await function(*args, **kwargs)

        return inner


def _is_same_failure(raised: BaseException, error: BaseException) -> bool:
    """A StopIteration that passes through a generator comes out inside a RuntimeError."""
    is_stop = isinstance(error, StopIteration | StopAsyncIteration)
    return raised is error or (is_stop and raised.__cause__ is error)


class _GeneratorContextManager(ContextDecorator):
    def __init__(self, start: Any) -> None:
        self._start = start
        self.gen = start()

    def _fresh(self) -> Any:
        return _GeneratorContextManager(self._start)

    def __enter__(self) -> Any:
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if error is None:
            for _ in self.gen:
                raise RuntimeError("generator didn't stop")
            return False
        try:
            self.gen.throw(error)
        except BaseException as raised:
            if _is_same_failure(raised, error):
                return False
            if isinstance(raised, StopIteration):
                return True
            raise
        raise RuntimeError("generator didn't stop after throw()")


class _AsyncGeneratorContextManager(AsyncContextDecorator):
    def __init__(self, start: Any) -> None:
        self._start = start
        self.gen = start()

    def _fresh(self) -> Any:
        return _AsyncGeneratorContextManager(self._start)

    async def __aenter__(self) -> Any:
        async for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        try:
            await (anext(self.gen) if error is None else self.gen.athrow(error))
        except BaseException as raised:
            if _is_same_failure(raised, error):
                return False
            if isinstance(raised, StopAsyncIteration):
                return True
            raise
        raise RuntimeError("generator didn't stop" + " after athrow()" * (error is not None))


def _managed_by(manager: Any, function: Any) -> Any:
    @wraps(function)
    def make(*args: Any, **kwargs: Any) -> Any:
        return manager(lambda: function(*args, **kwargs))

    return make


def contextmanager(function: Any) -> Any:
    return _managed_by(_GeneratorContextManager, function)


def asynccontextmanager(function: Any) -> Any:
    return _managed_by(_AsyncGeneratorContextManager, function)


class nullcontext:
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: Any) -> None:
        pass

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *details: Any) -> None:
        pass


class closing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *details: Any) -> None:
        self.thing.close()


class aclosing:
    def __init__(self, thing: Any) -> None:
        self.thing = thing

    async def __aenter__(self) -> Any:
        return self.thing

    async def __aexit__(self, *details: Any) -> None:
        await self.thing.aclose()


class suppress:
    def __init__(self, *exceptions: Any) -> None:
        self._exceptions = exceptions

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        return kind is not None and issubclass(kind, self._exceptions)


class _Redirection:
    _swap: Any

    def __init__(self, new_target: Any) -> None:
        self._target = new_target
        self._earlier: list[Any] = []

    def __enter__(self) -> Any:
        self._earlier.append(self._swap(self._target))
        return self._target

    def __exit__(self, *details: Any) -> None:
        self._swap(self._earlier.pop())


class redirect_stdout(_Redirection):
    def _swap(self, new: Any) -> Any:
        old, sys.stdout = sys.stdout, new
        return old


class redirect_stderr(_Redirection):
    def _swap(self, new: Any) -> Any:
        old, sys.stderr = sys.stderr, new
        return old


class _Exit:
    """One step of an exit stack, as a context manager of which only the exit is left."""

    def __init__(self, function: Any, is_async: bool) -> None:
        self.function = function
        self.is_async = is_async

    def __enter__(self) -> None:
        pass

    def __exit__(self, *details: Any) -> Any:
        return self.function(*details)

    async def __aenter__(self) -> None:
        pass

    async def __aexit__(self, *details: Any) -> Any:
        return await self.function(*details) if self.is_async else self.function(*details)


class _Stack:
    def __init__(self) -> None:
        self._exits: list[_Exit] = []

    def enter_context(self, manager: Any) -> Any:
        if not hasattr(manager, "__enter__") or not hasattr(manager, "__exit__"):
            kind = f"{type(manager).__module__}.{type(manager).__qualname__}"
            raise TypeError(f"'{kind}' object does not support the context manager protocol")
        value = manager.__enter__()
        self.push(manager)
        return value

    def push(self, exit: Any) -> Any:
        self._exits.append(_Exit(getattr(exit, "__exit__", exit), False))
        return exit

    def callback(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.push(lambda *details: [callback(*args, **kwargs), False][1])
        return callback

    def pop_all(self) -> Any:
        other = type(self)()
        other._exits, self._exits = self._exits, []
        return other


def _raise_as_it_is(error: BaseException) -> NoReturn:
    """A plain `raise` would replace the context with the exception that is being handled."""
    context = error.__context__
    try:
        raise error
    finally:
        error.__context__ = context


class ExitStack(_Stack):
    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        pending = error
        while self._exits:
            try:
                with self._exits.pop():
                    if pending is not None:
                        _raise_as_it_is(pending)
                pending = None
            except BaseException as raised:
                pending = raised
        if pending is None or pending is error:
            return pending is not error
        _raise_as_it_is(pending)

    def close(self) -> None:
        self.__exit__(None, None, None)


class AsyncExitStack(_Stack):
    async def enter_async_context(self, manager: Any) -> Any:
        value = await manager.__aenter__()
        self.push_async_exit(manager)
        return value

    def push_async_exit(self, exit: Any) -> Any:
        self._exits.append(_Exit(getattr(exit, "__aexit__", exit), True))
        return exit

    def push_async_callback(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        async def finish(*details: Any) -> None:
            await callback(*args, **kwargs)

        self.push_async_exit(finish)
        return callback

    async def __aenter__(self) -> Any:
        return self

    async def __aexit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        await self._unwind(error, 0, self.pop_all()._exits)
        return error is not None

    async def _unwind(self, error: Any, place: int, exits: list[_Exit]) -> None:
        if place < len(exits):
            async with exits[place]:
                await self._unwind(error, place + 1, exits)
        elif error is not None:
            raise error

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)
