"""The everyday part of `unittest`, run by Mocha."""

from typing import Any

from ._mocha import Raises, around_all, describe, it, run, skipping
from ._mocha import Skipped as SkipTest
from ._mocha import failing as expectedFailure

__all__ = [
    "IsolatedAsyncioTestCase",
    "SkipTest",
    "TestCase",
    "expectedFailure",
    "main",
    "skip",
    "skipIf",
    "skipUnless",
]


def main(*args: Any, **kwargs: Any) -> None:
    """Mocha runs the tests."""


def skip(reason: Any) -> Any:
    return skipping(True, reason)


def skipIf(condition: Any, reason: Any) -> Any:
    return skipping(condition, reason)


def skipUnless(condition: Any, reason: Any) -> Any:
    return skipping(not condition, reason)


def _relation(test: Any, wording: str) -> Any:
    def check(self: Any, first: Any, second: Any, msg: Any = None) -> None:
        if not test(first, second):
            self._refuse(f"{first!r} {wording} {second!r}", msg)

    return check


def _property(test: Any, wording: str) -> Any:
    def check(self: Any, value: Any, msg: Any = None) -> None:
        if not test(value):
            self._refuse(f"{value!r} {wording}", msg)

    return check


def _has_same_items(first: Any, second: Any) -> Any:
    first, second = list(first), list(second)
    return len(first) == len(second) and all(first.count(x) == second.count(x) for x in first)


def _finds(text: Any, pattern: Any) -> Any:
    import re

    return re.search(pattern, text)


def _is_close(first: Any, second: Any, places: Any, delta: Any) -> Any:
    if first == second:
        return True
    gap = abs(first - second)
    return gap <= delta if delta is not None else round(gap, 7 if places is None else places) == 0


class _SubTest:
    def __init__(self, label: Any) -> None:
        self.label = label

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> None:
        if error is not None:
            error.add_note(f"in the subtest {self.label}")


class TestCase:
    failureException = AssertionError

    def __init__(self, methodName: str = "runTest") -> None:
        self._cleanups: list[Any] = []

    def _call(self, test: Any) -> Any:
        return test()

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    @classmethod
    def setUpClass(cls) -> None:
        pass

    @classmethod
    def tearDownClass(cls) -> None:
        pass

    def addCleanup(self, function: Any, *args: Any, **kwargs: Any) -> None:
        self._cleanups.append(lambda: function(*args, **kwargs))

    def subTest(self, msg: Any = None, **params: Any) -> Any:
        return _SubTest(msg or params)

    def skipTest(self, reason: Any) -> None:
        raise SkipTest(reason)

    def fail(self, msg: Any = None) -> None:
        raise self.failureException(msg)

    def _refuse(self, problem: str, msg: Any) -> None:
        self.fail(problem if msg is None else f"{problem} : {msg}")

    assertEqual = _relation(lambda a, b: a == b, "!=")
    assertListEqual = assertTupleEqual = assertDictEqual = assertSetEqual = assertEqual
    assertMultiLineEqual = assertEqual
    assertSequenceEqual = _relation(lambda a, b: list(a) == list(b), "!=")
    assertNotEqual = _relation(lambda a, b: a != b, "==")
    assertIs = _relation(lambda a, b: a is b, "is not")
    assertIsNot = _relation(lambda a, b: a is not b, "is")
    assertIn = _relation(lambda a, b: a in b, "not found in")
    assertNotIn = _relation(lambda a, b: a not in b, "unexpectedly found in")
    assertLess = _relation(lambda a, b: a < b, "not less than")
    assertLessEqual = _relation(lambda a, b: a <= b, "not less than or equal to")
    assertGreater = _relation(lambda a, b: a > b, "not greater than")
    assertGreaterEqual = _relation(lambda a, b: a >= b, "not greater than or equal to")
    assertIsInstance = _relation(isinstance, "is not an instance of")
    assertNotIsInstance = _relation(lambda a, b: not isinstance(a, b), "is an instance of")
    assertCountEqual = _relation(_has_same_items, "has other items than")
    assertRegex = _relation(_finds, "does not match")
    assertNotRegex = _relation(lambda a, b: not _finds(a, b), "matches")
    assertTrue = _property(bool, "is not true")
    assertFalse = _property(lambda x: not x, "is not false")
    assertIsNone = _property(lambda x: x is None, "is not None")
    assertIsNotNone = _property(lambda x: x is not None, "is None")

    def assertAlmostEqual(
        self, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        if not _is_close(first, second, places, delta):
            self._refuse(f"{first!r} is not close to {second!r}", msg)

    def assertNotAlmostEqual(
        self, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        if _is_close(first, second, places, delta):
            self._refuse(f"{first!r} is close to {second!r}", msg)

    def assertRaises(self, expected: Any, *args: Any, **kwargs: Any) -> Any:
        return Raises(expected, None).call(args, kwargs)

    def assertRaisesRegex(self, expected: Any, pattern: Any, *args: Any, **kwargs: Any) -> Any:
        return Raises(expected, pattern).call(args, kwargs)


class IsolatedAsyncioTestCase(TestCase):
    async def asyncSetUp(self) -> None:
        pass

    async def asyncTearDown(self) -> None:
        pass

    def _call(self, test: Any) -> Any:
        import asyncio

        async def steps() -> None:
            await self.asyncSetUp()
            try:
                if asyncio.iscoroutine(result := test()):
                    await result
            finally:
                await self.asyncTearDown()

        asyncio.run(steps())


def _run(cls: Any, name: str) -> None:
    case = cls(name)

    def steps() -> Any:
        try:
            case.setUp()
            try:
                return case._call(getattr(case, name))
            finally:
                case.tearDown()
        finally:
            for cleanup in reversed(case._cleanups):
                cleanup()

    run(cls, getattr(cls, name), steps)


def _register_case(title: str, cls: Any) -> None:
    def register() -> None:
        around_all(cls.setUpClass, cls.tearDownClass)
        for name in dir(cls):
            if name.startswith("test") and callable(getattr(cls, name)):
                it(name, lambda name=name: _run(cls, name))

    describe(title, register)
