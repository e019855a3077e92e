"""pytest's fixtures: finding those that a test needs, making them, and cleaning up."""

import sys
from io import StringIO
from types import GeneratorType, SimpleNamespace
from typing import Any

from transpile_hooks import js

from ._mocha import after_all


class Fixture:
    def __init__(self, function: Any, scope: str, params: Any, is_automatic: bool) -> None:
        self.function = function
        self.scope = scope
        self.params = params
        self.is_automatic = is_automatic
        self.kept: dict[Any, Any] = {}
        """The values of a fixture that outlives a test, by its class and its parameter's place."""


fixtures: dict[str, Fixture] = {}


def parameters_of(function: Any) -> list[str]:
    signature = js("$signature(($0.$func ?? $0).$sig)", function)
    names: list[str] = js("$0.names.filter((_, i) => !$0.optional[i])", signature)
    return names[1:] if hasattr(function, "__self__") else names


def reached_from(names: list[str]) -> list[str]:
    """The fixtures behind these names, and the automatic ones."""
    found = [name for name in fixtures if fixtures[name].is_automatic or name in names]
    for name in found:
        wanted = parameters_of(fixtures[name].function)
        found += [each for each in wanted if each in fixtures and each not in found]
    return found


class Request:
    """The fixtures of one run of one test. `places` picks a value of those that have several."""

    def __init__(self, cls: Any, values: dict[str, Any], places: dict[str, int]) -> None:
        self.cls = cls
        self.values = values
        self.cleanups: list[Any] = []
        self._places = places

    def call(self, function: Any, request: Any = None) -> Any:
        """Call a test or a fixture with the fixtures that its parameters name."""
        own = {"request": request or self._view(self.cleanups)}
        names = parameters_of(function)
        return function(**{name: own.get(name) or self.provide(name) for name in names})

    def provide(self, name: str) -> Any:
        if name not in self.values:
            self.values[name] = self._make(name)
        return self.values[name]

    def _make(self, name: str) -> Any:
        if name not in fixtures:
            if name not in _BUILT_IN:
                raise LookupError(f"fixture {name!r} not found")
            made = _BUILT_IN[name]()
            self.cleanups.append(made.undo)
            return made
        fixture, place = fixtures[name], self._places.get(name)
        if fixture.scope == "function":
            return self._start(fixture, place, self.cleanups)
        key = self.cls if fixture.scope == "class" else None, place
        if key not in fixture.kept:
            fixture.kept[key] = self._start(fixture, place, _last_cleanups)
        return fixture.kept[key]

    def _start(self, fixture: Fixture, place: Any, cleanups: list[Any]) -> Any:
        request = self._view(cleanups)
        if place is not None:
            request.param = fixture.params[place]
        value = self.call(fixture.function, request)
        if not isinstance(value, GeneratorType):
            return value
        first = next(value)
        cleanups.append(lambda: next(value, None))
        return first

    def _view(self, cleanups: list[Any]) -> Any:
        return SimpleNamespace(
            cls=self.cls, addfinalizer=cleanups.append, getfixturevalue=self.provide
        )


def clean_up(cleanups: list[Any]) -> None:
    while cleanups:
        cleanups.pop()()


_last_cleanups: list[Any] = []
after_all(lambda: clean_up(_last_cleanups))


class _Capture:
    def __init__(self) -> None:
        self._real = sys.stdout, sys.stderr
        self._out, self._err = sys.stdout, sys.stderr = StringIO(), StringIO()

    def readouterr(self) -> Any:
        from collections import namedtuple

        CaptureResult = namedtuple("CaptureResult", "out err")
        result = CaptureResult(self._out.getvalue(), self._err.getvalue())
        self._out, self._err = sys.stdout, sys.stderr = StringIO(), StringIO()
        return result

    def undo(self) -> None:
        sys.stdout, sys.stderr = self._real


class MonkeyPatch:
    def __init__(self) -> None:
        self._undoings: list[Any] = []

    def setattr(self, target: Any, name: str, value: Any) -> None:
        old = getattr(target, name)
        if isinstance(target, type):
            old = vars(target).get(name, old)
        setattr(target, name, value)
        self._undoings.append(lambda: setattr(target, name, old))

    def setitem(self, dic: Any, name: Any, value: Any) -> None:
        self._keep(dic, name)
        dic[name] = value

    def delitem(self, dic: Any, name: Any, raising: bool = True) -> None:
        if raising or name in dic:
            self._keep(dic, name)
            del dic[name]

    def setenv(self, name: str, value: str) -> None:
        from os import environ

        self.setitem(environ, name, value)

    def delenv(self, name: str, raising: bool = True) -> None:
        from os import environ

        self.delitem(environ, name, raising)

    def _keep(self, mapping: Any, key: Any) -> None:
        old = {key: mapping[key]} if key in mapping else {}
        self._undoings.append(lambda: mapping.update(old) if old else mapping.pop(key, None))

    def undo(self) -> None:
        clean_up(self._undoings)


_BUILT_IN: dict[str, Any] = {"capsys": _Capture, "monkeypatch": MonkeyPatch}
