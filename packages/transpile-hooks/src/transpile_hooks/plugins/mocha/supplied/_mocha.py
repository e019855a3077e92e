"""What the `unittest` and `pytest` modules share: Mocha's calls, and expecting an exception."""

from typing import Any

from transpile_hooks import js


class Skipped(BaseException):
    pass


def describe(title: str, register: Any) -> None:
    js("describe($0, () => { $1(); })", title, register)


def around_all(before: Any, after: Any) -> None:
    js("before(() => { $0(); })", before)
    after_all(after)


def after_all(action: Any) -> None:
    js("globalThis.after?.(() => { $0(); })", action)


def it(title: str, test: Any) -> None:
    def attempt() -> Any:
        try:
            test()
        except Skipped:
            return False
        except BaseException as error:
            report = js("$formatException($0, new Set())", error)
            summary = f"{type(error).__name__}: {error}"
            return js("Object.assign(new Error($0), { stack: $1 })", summary, report)
        return True

    js(
        """it($0, function () {
            const outcome = $1();
            if (outcome === false) this.skip();
            if (outcome !== true) throw outcome;
        })""",
        title,
        attempt,
    )


def finish(result: Any) -> None:
    """An `async def` test would otherwise pass without having run."""
    if hasattr(result, "__await__"):
        raise TypeError("the test is a coroutine: call asyncio.run() in a plain test instead")


def skipping(condition: Any, reason: Any) -> Any:
    def decorate(test: Any) -> Any:
        if condition:
            test.skip_reason = reason
        return test

    return decorate


def failing(test: Any, is_strict: bool = True, expected: Any = Exception) -> Any:
    test.should_fail, test.must_fail = expected, is_strict
    return test


def run(owner: Any, test: Any, call: Any) -> None:
    if hasattr(owner, "skip_reason") or hasattr(test, "skip_reason"):
        raise Skipped
    if not hasattr(test, "should_fail"):
        finish(call())
        return
    try:
        finish(call())
    except test.should_fail:
        return
    if test.must_fail:
        raise AssertionError("unexpected success")


class Raises:
    def __init__(self, expected: Any, search: Any) -> None:
        self.expected = expected
        self.search = search

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> Any:
        if kind is None:
            raise AssertionError(f"{getattr(self.expected, '__name__', self.expected)} not raised")
        if not issubclass(kind, self.expected):
            return False
        self.type, self.value, self.exception = kind, error, error
        if self.search is not None:
            self.match(self.search)
        return True

    def match(self, pattern: Any) -> Any:
        import re

        if not re.search(pattern, str(self.value)):
            raise AssertionError(f"{pattern!r} does not match {str(self.value)!r}")
        return True

    def call(self, args: Any, kwargs: Any) -> Any:
        if args:
            with self:
                args[0](*args[1:], **kwargs)
        return self
