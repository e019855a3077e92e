"""The tree of loggers, and the functions that speak for its root."""

from __future__ import annotations

import sys
from typing import Any

from transpile_hooks import js

from ._handlers import Gate as _Gate
from ._handlers import StreamHandler as _StreamHandler
from ._records import (
    _PLACE,
    BASIC_FORMAT,
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    Formatter,
    LogRecord,
    getLevelName,
)

_loggers: dict[str, Logger] = {}
_silenced = NOTSET
_BASIC_FORMATS = {
    "%": BASIC_FORMAT,
    "{": "{levelname}:{name}:{message}",
    "$": "${levelname}:${name}:${message}",
}


class _Speaker:
    """A method for each level, from `log`."""

    log: Any

    def debug(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(DEBUG, msg, *args, **options)

    def info(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(INFO, msg, *args, **options)

    def warning(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(WARNING, msg, *args, **options)

    def error(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(ERROR, msg, *args, **options)

    def critical(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(CRITICAL, msg, *args, **options)

    def fatal(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(CRITICAL, msg, *args, **options)

    def warn(self, msg: Any, *args: Any, **options: Any) -> None:
        self.log(WARNING, msg, *args, **options)

    def exception(self, msg: Any, *args: Any, exc_info: Any = True, **options: Any) -> None:
        self.log(ERROR, msg, *args, exc_info=exc_info, **options)


class Logger(_Gate, _Speaker):
    __module__ = "logging"

    def __init__(self, name: str, level: Any = NOTSET) -> None:
        super().__init__(level)
        self.name, self.propagate, self.disabled = name, True, False
        self.handlers: list[Any] = []

    @property
    def parent(self) -> Any:
        if _loggers.get(self.name) is not self:
            return None
        name = self.name.rpartition(".")[0]
        while name and name not in _loggers:
            name = name.rpartition(".")[0]
        return _loggers[name] if name else root

    def getChild(self, suffix: str) -> Logger:
        return getLogger(suffix if self is root else f"{self.name}.{suffix}")

    def getEffectiveLevel(self) -> int:
        if self.level or self.parent is None:
            return self.level
        return self.parent.getEffectiveLevel()

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and level > _silenced and level >= self.getEffectiveLevel()

    def addHandler(self, hdlr: Any) -> None:
        self.handlers += [] if hdlr in self.handlers else [hdlr]

    def removeHandler(self, hdlr: Any) -> None:
        self.handlers[:] = [each for each in self.handlers if each != hdlr]

    def _audience(self) -> list[Any]:
        above = self.parent if self.propagate else None
        return self.handlers + ([] if above is None else above._audience())

    def hasHandlers(self) -> bool:
        return bool(self._audience())

    def handle(self, record: Any) -> None:
        if self.disabled or not self.filter(record):
            return
        audience = self._audience()
        if not audience and record.levelno >= WARNING:
            audience = [_StreamHandler()]
        for handler in audience:
            if record.levelno >= handler.level:
                handler.handle(record)

    def log(
        self,
        level: int,
        msg: Any,
        *args: Any,
        exc_info: Any = None,
        extra: Any = None,
        stacklevel: int = 1,
    ) -> None:
        if not self.isEnabledFor(level):
            return
        if isinstance(exc_info, BaseException):
            exc_info = type(exc_info), exc_info, exc_info.__traceback__
        elif exc_info and not isinstance(exc_info, tuple):
            exc_info = sys.exc_info()
        record = LogRecord(self.name, level, None, 0, msg, args, exc_info)
        js("$keepStack($0, $1)", record, stacklevel)
        for key in extra or ():
            if key in ("message", "asctime", *_PLACE) or key in vars(record):
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            setattr(record, key, extra[key])
        self.handle(record)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


class RootLogger(Logger):
    __module__ = "logging"


class LoggerAdapter(_Speaker):
    __module__ = "logging"

    def __init__(self, logger: Any, extra: Any = None) -> None:
        self.logger, self.extra = logger, extra

    def process(self, msg: Any, kwargs: Any) -> Any:
        return msg, kwargs | {"extra": self.extra}

    def isEnabledFor(self, level: int) -> bool:
        return self.logger.isEnabledFor(level)

    def log(self, level: int, msg: Any, *args: Any, **options: Any) -> None:
        if self.isEnabledFor(level):
            msg, options = self.process(msg, options)
            self.logger.log(level, msg, *args, **options)


root = RootLogger("root", WARNING)


def getLogger(name: Any = None) -> Logger:
    if not name or name == "root":
        return root
    if name not in _loggers:
        _loggers[name] = Logger(name)
    return _loggers[name]


def disable(level: int = CRITICAL) -> None:
    global _silenced
    _silenced = level


def basicConfig(
    *,
    level: Any = None,
    format: Any = None,
    datefmt: Any = None,
    style: str = "%",
    stream: Any = None,
    handlers: Any = None,
    force: bool = False,
) -> None:
    if force:
        root.handlers.clear()
    if root.handlers:
        return
    formatter = Formatter(format or _BASIC_FORMATS.get(style), datefmt, style)
    for handler in [_StreamHandler(stream)] if handlers is None else handlers:
        handler.formatter = handler.formatter or formatter
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)


class _Root(_Speaker):
    def log(self, level: int, msg: Any, *args: Any, **options: Any) -> None:
        basicConfig()
        root.log(level, msg, *args, **options)


_speaker = _Root()
debug = _speaker.debug
info = _speaker.info
warning = _speaker.warning
error = _speaker.error
critical = _speaker.critical
exception = _speaker.exception
log = _speaker.log
