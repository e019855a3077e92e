"""Levels, what a logger records, and its spelling."""

from __future__ import annotations

import time
from collections.abc import Mapping
from string import Template
from traceback import format_exception
from typing import Any

from transpile_hooks import js

from .._shared import groups_of

NOTSET = 0
DEBUG = 10
INFO = 20
WARNING = WARN = 30
ERROR = 40
CRITICAL = FATAL = 50
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"
_NAMES = {50: "CRITICAL", 40: "ERROR", 30: "WARNING", 20: "INFO", 10: "DEBUG", 0: "NOTSET"}
_NUMBERS = {"FATAL": 50, "WARN": 30} | {name: number for number, name in _NAMES.items()}
_STARTED = time.time()
_PLACE = ("pathname", "filename", "module", "funcName", "lineno")
_MESSAGE_ONLY = {"%": "%(message)s", "{": "{message}", "$": "${message}"}


def getLevelName(level: Any) -> Any:
    return _NAMES.get(level, _NUMBERS.get(level, f"Level {level}"))


def addLevelName(level: int, levelName: str) -> None:
    _NAMES[level], _NUMBERS[levelName] = levelName, level


def _level_number(level: Any) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    if level not in _NUMBERS:
        raise ValueError(f"Unknown level: {level!r}")
    return _NUMBERS[level]


class LogRecord:
    __module__ = "logging"

    def __init__(
        self, name: str, level: int, pathname: Any, lineno: int, msg: Any, args: Any, exc_info: Any
    ) -> None:
        is_named = args and len(args) == 1 and isinstance(args[0], Mapping) and args[0]
        self.name, self.msg, self.args = name, msg, args[0] if is_named else args
        self.levelname, self.levelno = getLevelName(level), level
        if pathname is not None:
            self._place(pathname, lineno, None)
        self.exc_info, self.exc_text, self.stack_info = exc_info, None, None
        self.created = time.time()
        self.msecs = float(round(self.created * 1000) % 1000)
        self.relativeCreated = (self.created - _STARTED) * 1000
        self.threadName, self.processName = "MainThread", "MainProcess"

    def _place(self, path: str, line: int, function: Any) -> None:
        self.pathname, self.lineno, self.funcName = path, line, function
        self.filename = path.rpartition("/")[2]
        self.module = self.filename.removesuffix(".py")

    def __getattr__(self, name: str) -> Any:
        """The place of the call, which takes reading the source map, is found on demand."""
        if name not in _PLACE:
            raise AttributeError(f"'LogRecord' object has no attribute '{name}'")
        frames = js("$pythonFrames($stackBehind.get($0))", self)
        frame = (
            frames[max(len(frames) - js("$stackBehind.get($0).level", self), 0)] if frames else ""
        )
        found = groups_of(r'File "(.*?)", line (\d+), in (\S+)', frame)
        _, path, line, function = found or ["", "(unknown file)", "0", "(unknown function)"]
        self._place(path, int(line), function)
        return getattr(self, name)

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)


class Formatter:
    __module__ = "logging"

    def __init__(
        self, fmt: Any = None, datefmt: Any = None, style: str = "%", *, defaults: Any = None
    ) -> None:
        if style not in _MESSAGE_ONLY:
            raise ValueError("Style must be one of: %,{,$")
        self._fmt, self.datefmt = fmt or _MESSAGE_ONLY[style], datefmt
        self._style, self._defaults = style, defaults or {}

    @staticmethod
    def converter(seconds: float) -> Any:
        return time.localtime(seconds)

    def formatTime(self, record: Any, datefmt: Any = None) -> str:
        text = time.strftime(datefmt or "%Y-%m-%d %H:%M:%S", self.converter(record.created))
        return text if datefmt else f"{text},{record.msecs:03.0f}"

    def formatException(self, ei: Any) -> str:
        return "".join(format_exception(ei[1])).removesuffix("\n")

    def formatMessage(self, record: Any) -> str:
        place = {name: getattr(record, name) for name in _PLACE if name in self._fmt}
        fields = {**self._defaults, **vars(record), **place}
        try:
            if self._style == "%":
                return self._fmt % fields
            if self._style == "{":
                return self._fmt.format_map(fields)
            return Template(self._fmt).substitute(fields)
        except KeyError as missing:
            raise ValueError(f"Formatting field not found in record: {missing}") from missing

    def format(self, record: Any) -> str:
        record.message = record.getMessage()
        if "asctime" in self._fmt:
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        return text.removesuffix("\n") + "\n" + record.exc_text if record.exc_text else text
