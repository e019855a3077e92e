"""The everyday part of `pytest`, run by Mocha."""

from typing import Any

from ._fixtures import Fixture, Request, clean_up, fixtures, parameters_of, reached_from
from ._fixtures import MonkeyPatch as MonkeyPatch
from ._mocha import Raises, Skipped, around_all, describe, failing, it, run, skipping


def raises(expected: Any, *args: Any, match: Any = None, **kwargs: Any) -> Any:
    return Raises(expected, match).call(args, kwargs)


def fail(reason: Any = "") -> None:
    raise AssertionError(reason)


def skip(reason: Any = "") -> None:
    raise Skipped(reason)


def fixture(
    function: Any = None,
    *,
    scope: str = "function",
    params: Any = None,
    autouse: bool = False,
    ids: Any = None,
    name: Any = None,
) -> Any:
    def decorate(function: Any) -> Any:
        fixtures[name or function.__name__] = Fixture(
            function, scope, params and [*params], autouse
        )
        function.is_fixture = True
        return function

    return decorate if function is None else decorate(function)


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


class _Case:
    """One run of a test: its arguments, the places of its fixtures' parameters, and its marks."""

    def __init__(self, labels: list[str], values: Any, places: Any, marks: Any) -> None:
        self.labels, self.values, self.places, self.marks = labels, values, places, marks

    def __add__(self, other: Any) -> Any:
        values, places = self.values | other.values, self.places | other.places
        return _Case(self.labels + other.labels, values, places, [*self.marks, *other.marks])


class param:
    def __init__(self, *values: Any, marks: Any = (), id: Any = None) -> None:
        self.values, self.id = values, id
        self.marks = marks if isinstance(marks, list | tuple) else [marks]


def _multiply(test: Any, cases: list[_Case]) -> Any:
    test.cases = [old + new for old in _cases_of(test) for new in cases]
    return test


def _cases_of(test: Any) -> Any:
    return getattr(test, "cases", [_Case([], {}, {}, [])])


class _Marks:
    def parametrize(self, argnames: Any, argvalues: Any, ids: Any = None) -> Any:
        is_text = isinstance(argnames, str)
        names = argnames.replace(",", " ").split() if is_text else argnames
        cases = []
        for place, row in enumerate(argvalues):
            if not isinstance(row, param):
                row = param(row) if is_text and len(names) == 1 else param(*row)
            label = row.id or (ids[place] if isinstance(ids, list | tuple) else None)
            labels = [label] if label else [str(value) for value in row.values]
            cases.append(_Case(labels, dict(zip(names, row.values, strict=True)), {}, row.marks))
        return lambda test: _multiply(test, cases)

    def usefixtures(self, *names: str) -> Any:
        def decorate(test: Any) -> Any:
            test.used_fixtures = [*names, *getattr(test, "used_fixtures", ())]
            return test

        return decorate

    def skip(self, reason: Any = "") -> Any:
        decorate = skipping(True, reason)
        return decorate(reason) if callable(reason) else decorate

    def skipif(self, condition: Any, reason: Any = "") -> Any:
        return skipping(condition, reason)

    def xfail(
        self, condition: Any = True, reason: Any = "", raises: Any = None, strict: bool = False
    ) -> Any:
        if callable(condition):
            return failing(condition, is_strict=False)
        return lambda test: failing(test, strict, raises or Exception) if condition else test

    def __getattr__(self, name: str) -> Any:
        """Any other mark is only a label."""

        def label(*args: Any, **kwargs: Any) -> Any:
            return args[0] if len(args) == 1 and callable(args[0]) else label

        return label


mark = _Marks()


def _run(cls: Any, name: str, test: Any, case: _Case, used: list[str]) -> Any:
    request = Request(cls, dict(case.values), case.places)
    try:
        for each in [*[n for n in fixtures if fixtures[n].is_automatic], *used]:
            request.provide(each)
        if cls is not None:
            instance = cls()
            test = request.values["method"] = getattr(instance, name)
            if hasattr(instance, "setup_method"):
                request.call(instance.setup_method)
            if hasattr(instance, "teardown_method"):
                request.cleanups.append(lambda: request.call(instance.teardown_method))
        return request.call(test)
    finally:
        clean_up(request.cleanups)


def _register_function(name: str, test: Any, cls: Any = None) -> None:
    if hasattr(test, "is_fixture"):
        return
    used = [*getattr(cls, "used_fixtures", ()), *getattr(test, "used_fixtures", ())]
    cases = [own + shared for own in _cases_of(test) for shared in _cases_of(cls)]
    for each in reached_from([*parameters_of(test), *used]):
        options = enumerate(fixtures[each].params or ())
        if variants := [_Case([str(value)], {}, {each: place}, []) for place, value in options]:
            cases = [variant + case for variant in variants for case in cases]
    for case in cases:
        _register_case(name, test, cls, case, used)


def _register_case(name: str, test: Any, cls: Any, case: _Case, used: list[str]) -> None:
    def attempt() -> Any:
        return _run(cls, name, test, case, used)

    vars(attempt).update(vars(test))
    for decorate in case.marks:
        decorate(attempt)
    title = f"{name}[{'-'.join(case.labels)}]" if case.labels else name
    it(title, lambda: run(cls, attempt, attempt))


def _register_class(title: str, cls: Any) -> None:
    def register() -> None:
        hooks = [getattr(cls, name, lambda: None) for name in ("setup_class", "teardown_class")]
        around_all(*hooks)
        for name in dir(cls):
            if name.startswith("test") and callable(getattr(cls, name)):
                _register_function(name, getattr(cls, name), cls)

    describe(title, register)
