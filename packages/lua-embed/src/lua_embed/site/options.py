"""Reads typed options from a TOML file, and points at the key when one is wrong."""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Any, TypeVar, overload

from compilerkit_core.diagnostics import Diagnostic, DiagnosticError, did_you_mean
from compilerkit_core.source import Source, Span
from compilerkit_core.toml import parse_toml
from lua_embed.site.problems import blaming, problem

T = TypeVar("T")
REQUIRED: Any = object()

_KEY = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_DOTTED = rf"{_KEY}(?:[ \t]*\.[ \t]*{_KEY})*"
_TOKEN = re.compile(
    rf"""^[ \t]*\[\[?[ \t]*(?P<header>{_DOTTED})[ \t]*\]\]?[ \t]*(?:\#.*)?$
    | (?P<key>{_DOTTED})[ \t]*=[ \t]*
    | "{{3}}(?s:[^\\]|\\.)*?"{{3,5}} | '{{3}}(?s:.)*?'{{3,5}} | {_KEY}
    | \#.* | (?P<brace>[{{}}])""",
    re.VERBOSE | re.MULTILINE,
)


def plain(value: Any) -> Any:
    """Data with its dates as text, which is how plugins and templates get them."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date | datetime.time):
        return re.sub(r"\+00:00$", "Z", value.isoformat())
    return value


class ConfigFile:
    """A parsed file, and the warnings about it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.warnings: list[Diagnostic] = []
        try:
            self.data: dict[str, Any] = plain(parse_toml(source))
        except RecursionError:
            raise problem("bad-toml", "tables are nested too deeply", source.span(0, 0)) from None

    @cached_property
    def _places(self) -> dict[tuple[str, ...], tuple[Span, int]]:
        """Each key's span, and where its value starts. `tomllib` keeps no positions."""
        places: dict[tuple[str, ...], tuple[Span, int]] = {}
        tables: list[tuple[str, ...]] = [()]
        path: tuple[str, ...] = ()
        for token in _TOKEN.finditer(self.source.text):
            if token["brace"]:
                tables = [*tables, path] if token["brace"] == "{" else tables[:-1]
            elif group := token.lastgroup:
                path = () if group == "header" else tables[-1]
                for part in re.finditer(_KEY, token[group]):
                    path += (part[0].strip("\"'"),)
                    start = token.start(group) + part.start()
                    span = self.source.span(start, start + len(part[0]))
                    places.setdefault(path, (span, token.end()))
                if group == "header":
                    tables = [path]
        return places

    def place(self, path: tuple[str, ...]) -> tuple[Span, int]:
        while path and path not in self._places:
            path = path[:-1]
        return self._places.get(path, (self.source.span(0, 0), 0))


class Table:
    """One table of options. It notes which keys were asked for, so that it can refuse the rest."""

    def __init__(self, file: ConfigFile, path: tuple[str, ...], data: dict[str, Any]) -> None:
        self.file, self.path, self.data = file, path, data
        self.name = path[-1] if path else ""
        self._known: set[str] = set()

    def span(self, key: str | None = None) -> Span:
        return self.file.place((*self.path, key) if key else self.path)[0]

    def error(self, key: str | None, message: str, help: str | None = None) -> DiagnosticError:
        return problem("bad-config", message, self.span(key), help)

    def warn(self, key: str, message: str, help: str | None = None) -> None:
        self.file.warnings.append(Diagnostic.warning("config", message, self.span(key), help=help))

    def _get(self, key: str, default: Any, kind: str, convert: Callable[[Any], Any]) -> Any:
        self._known.add(key)
        if key not in self.data:
            if default is not REQUIRED:
                return default
            for other in self.data.keys() - self._known:
                if hint := did_you_mean(other, [key]):
                    raise self._unknown(other, hint)
            raise self.error(None, f"[{'.'.join(self.path)}] needs the option `{key}`")
        value = convert(self.data[key])
        if value is None:
            raise self.error(key, f"`{key}` must be {kind}")
        return value

    @overload
    def text(self, key: str, default: str = ...) -> str: ...
    @overload
    def text(self, key: str, default: None) -> str | None: ...
    def text(self, key: str, default: Any = REQUIRED) -> Any:
        return self._get(key, default, "a string", _as_text)

    def texts(self, key: str, default: Any = ()) -> tuple[str, ...]:
        """A list of strings, where one string stands for a list of one."""

        def convert(value: Any) -> tuple[str | None, ...] | None:
            items = tuple(map(_as_text, value if isinstance(value, list) else [value]))
            return None if None in items else items

        return tuple(self._get(key, default, "a string or a list of strings", convert))

    def flag(self, key: str, default: bool = False) -> bool:
        def convert(value: Any) -> bool | None:
            return {"true": True, "false": False, "1": True, "0": False}.get(_as_text(value) or "")

        return bool(self._get(key, default, "true or false", convert))

    def number(self, key: str, default: T) -> int | T:
        def convert(value: Any) -> int | None:
            return int(value) if re.fullmatch(r"-?\d+", _as_text(value) or "") else None

        number: int | T = self._get(key, default, "an integer", convert)
        return number

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key, default)
        if value not in choices:
            hint = did_you_mean(value, choices) or f"choose from {', '.join(choices)}"
            raise self.error(key, f"`{value}` is not a valid `{key}`", hint)
        return value

    def each(self, key: str, make: Callable[[str], T], default: Any = ()) -> list[T]:
        """Compile each string of an option, such as a selector or a regex."""
        values = self.texts(key, default)
        try:
            return [make(value) for value in values]
        except (DiagnosticError, ValueError):
            with blaming(f"in `{key}`", self.span(key)):
                raise

    def one(self, key: str, make: Callable[[str], T], default: str = REQUIRED) -> T:
        return self.each(key, make, [self.text(key, default)])[0]

    def optional(self, key: str, make: Callable[[str], T]) -> T | None:
        return None if self.text(key, None) is None else self.one(key, make)

    def table(self, key: str) -> Table:
        data = self._get(key, {}, "a table", lambda v: v if isinstance(v, dict) else None)
        return Table(self.file, (*self.path, key), data)

    def tables(self) -> Iterator[Table]:
        return (self.table(key) for key in list(self.data))

    def embedded(self, key: str) -> Source:
        """An option that holds code, padded so that its lines are the config file's."""
        text, source = self.text(key), self.file.source
        start = self.file.place((*self.path, key))[1]
        line = source.position(start)[0] + source.text.startswith(('"""\n', "'''\n"), start)
        return Source(source.name, "\n" * (line - 1) + text)

    def retired(self, key: str, why: str) -> None:
        self._known.add(key)
        if key in self.data:
            self.warn(key, f"`{key}` has no effect: {why}")

    def _unknown(self, key: str, hint: str | None) -> DiagnosticError:
        what = f"option `{key}` in [{'.'.join(self.path)}]" if self.path else f"section `{key}`"
        return problem("unknown-key", f"unknown {what}", self.span(key), hint)

    def finish(self, *, strict: bool = True) -> None:
        """Refuse the keys that nothing asked for. Where soupault lets them pass, only warn."""
        for key in self.data:
            if key not in self._known:
                error = self._unknown(key, did_you_mean(key, self._known))
                if strict:
                    raise error
                self.file.warnings.append(error.diagnostic._replace(severity="warning"))


def _as_text(value: Any) -> str | None:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else None
