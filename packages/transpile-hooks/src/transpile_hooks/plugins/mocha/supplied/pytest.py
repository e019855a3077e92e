"""The everyday part of `pytest`, run by Mocha."""

from typing import Any

from transpile_hooks import js

from ._mocha import Raises, Skipped, around_all, describe, failing, it, run, skipping

_fixtures: dict[str, Any] = {}
_automatic: list[str] = []


def raises(expected: Any, *args: Any, match: Any = None, **kwargs: Any) -> Any:
    return Raises(expected, match).call(args, kwargs)


def fail(reason: Any = "") -> None:
    raise AssertionError(reason)


def skip(reason: Any = "") -> None:
    raise Skipped(reason)


def fixture(function: Any = None, *, autouse: bool = False, name: Any = None) -> Any:
    if function is None:
        return lambda function: fixture(function, autouse=autouse, name=name)
    _fixtures[name or function.__name__] = function
    if autouse:
        _automatic.append(name or function.__name__)
    return function


class approx:
    def __init__(self, expected: Any, rel: Any = None, abs: Any = None) -> None:
        self.expected = expected
        self.relative = (1e-6 if abs is None else 0) if rel is None else rel
        self.absolute = 1e-12 if abs is None else abs

    def __eq__(self, actual: Any) -> Any:
        return self._is_close(actual, self.expected)

    def __repr__(self) -> Any:
        return f"approx({self.expected!r})"

    def _is_close(self, actual: Any, expected: Any) -> Any:
        if isinstance(expected, dict):
            same_keys = actual.keys() == expected.keys()
            return same_keys and all(self._is_close(actual[k], expected[k]) for k in expected)
        if isinstance(expected, list | tuple):
            return len(actual) == len(expected) and all(map(self._is_close, actual, expected))
        if actual == expected:
            return True
        return abs(actual - expected) <= max(self.relative * abs(expected), self.absolute)


class mark:
    @staticmethod
    def parametrize(names: Any, rows: Any, ids: Any = None) -> Any:
        names = [name.strip() for name in names.split(",")] if isinstance(names, str) else names
        rows = [[row] if len(names) == 1 else row for row in rows]
        cases = [dict(zip(names, row, strict=True)) for row in rows]

        def decorate(test: Any) -> Any:
            test.cases = [old | new for old in getattr(test, "cases", [{}]) for new in cases]
            return test

        return decorate

    @staticmethod
    def skip(reason: Any = "") -> Any:
        decorate = skipping(True, reason)
        return decorate(reason) if callable(reason) else decorate

    @staticmethod
    def skipif(condition: Any, reason: Any = "") -> Any:
        return skipping(condition, reason)

    @staticmethod
    def xfail(condition: Any = True, reason: Any = "") -> Any:
        if callable(condition):
            return failing(condition)
        return failing if condition else lambda test: test


def _call(function: Any, values: Any, cleanups: Any) -> Any:
    """Call a test or a fixture with the fixtures that its parameters name."""
    signature = js("$signature(($0.$func ?? $0).$sig)", function)
    names = js("$0.names.filter((_, i) => !$0.optional[i])", signature)
    names = names[1:] if hasattr(function, "__self__") else names
    return function(**{name: _provide(name, values, cleanups) for name in names})


def _provide(name: str, values: Any, cleanups: Any) -> Any:
    if name not in values:
        if name not in _fixtures:
            raise LookupError(f"fixture {name!r} not found")
        value = _call(_fixtures[name], values, cleanups)
        if type(value).__name__ == "generator":
            cleanups.append(lambda steps=value: next(steps, None))
            value = next(value)
        values[name] = value
    return values[name]


def _run(cls: Any, name: str, test: Any, case: Any) -> Any:
    values = dict(case)
    cleanups: list[Any] = []
    try:
        for fixture_name in _automatic:
            _provide(fixture_name, values, cleanups)
        if cls is not None:
            instance = cls()
            test = getattr(instance, name)
            values["method"] = test
            if hasattr(instance, "setup_method"):
                _call(instance.setup_method, values, cleanups)
            if hasattr(instance, "teardown_method"):
                cleanups.append(lambda: _call(instance.teardown_method, values, []))
        return _call(test, values, cleanups)
    finally:
        for cleanup in reversed(cleanups):
            cleanup()


def _register_function(name: str, test: Any, cls: Any = None) -> None:
    if test in _fixtures.values():
        return
    for case in getattr(test, "cases", [{}]):
        title = f"{name}[{'-'.join(map(str, case.values()))}]" if case else name
        it(title, lambda c=case: run(cls, test, lambda: _run(cls, name, test, c)))


def _register_class(title: str, cls: Any) -> None:
    def register() -> None:
        hooks = [getattr(cls, name, lambda: None) for name in ("setup_class", "teardown_class")]
        around_all(*hooks)
        for name in dir(cls):
            if name.startswith("test") and callable(getattr(cls, name)):
                _register_function(name, getattr(cls, name), cls)

    describe(title, register)
