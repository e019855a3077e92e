"""Where records go, and the filters on their way."""

from __future__ import annotations

import sys
from traceback import format_exc
from typing import Any

from ._records import NOTSET, Formatter, _level_number, getLevelName


class Filter:
    __module__ = "logging"

    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: Any) -> bool:
        return not self.name or f"{record.name}.".startswith(f"{self.name}.")


class Gate:
    """The level and the filters that loggers and handlers both have."""

    def __init__(self, level: Any = NOTSET) -> None:
        self.level = _level_number(level)
        self.filters: list[Any] = []

    def setLevel(self, level: Any) -> None:
        self.level = _level_number(level)

    def addFilter(self, filter: Any) -> None:
        self.filters += [] if filter in self.filters else [filter]

    def removeFilter(self, filter: Any) -> None:
        self.filters = [each for each in self.filters if each != filter]

    def filter(self, record: Any) -> bool:
        return all(getattr(each, "filter", each)(record) for each in self.filters)


class Handler(Gate):
    __module__ = "logging"
    formatter = name = None

    def setFormatter(self, fmt: Any) -> None:
        self.formatter = fmt

    def format(self, record: Any) -> str:
        return (self.formatter or Formatter()).format(record)

    def emit(self, record: Any) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record: Any) -> bool:
        passes = self.filter(record)
        if passes:
            self.emit(record)
        return passes

    def handleError(self, record: Any) -> None:
        given = f"Message: {record.msg!r}\nArguments: {record.args}\n"
        sys.stderr.write(f"--- Logging error ---\n{format_exc()}{given}")

    def flush(self) -> None:
        """For subclasses that buffer."""

    def close(self) -> None:
        """For subclasses that hold something."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ({getLevelName(self.level)})>"


class NullHandler(Handler):
    __module__ = "logging"

    def emit(self, record: Any) -> None:
        """Drops the record."""


class StreamHandler(Handler):
    __module__ = "logging"
    terminator = "\n"

    def __init__(self, stream: Any = None) -> None:
        super().__init__()
        self.stream = sys.stderr if stream is None else stream

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: Any) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
        except Exception:
            self.handleError(record)
