"""The process and its streams. Compiled code follows Python 3.11."""

from __future__ import annotations

from collections import namedtuple
from io import BytesIO, TextIOBase
from types import SimpleNamespace
from typing import Any, NoReturn

from transpile_hooks import js

argv = js('globalThis.process?.argv.slice(1) ?? [""]')
platform = js('globalThis.process?.platform ?? "browser"')
path: list[str] = []
"""Modules are found when compiling, so this has no effect."""
maxsize = 9223372036854775807
maxunicode = 1114111
byteorder = "little"
version = "3.11.0 (transpile-hooks)"
hexversion = 0x030B00F0
_Version = namedtuple("_Version", "major minor micro releaselevel serial")
_Version.__name__ = "sys.version_info"
version_info = _Version(3, 11, 0, "final", 0)
implementation = SimpleNamespace(name="transpile-hooks", version=version_info)
float_info = SimpleNamespace(
    max=1.7976931348623157e308,
    min=2.2250738585072014e-308,
    epsilon=2.220446049250313e-16,
    dig=15,
    mant_dig=53,
    radix=2,
    max_exp=1024,
    min_exp=-1021,
    max_10_exp=308,
    min_10_exp=-307,
)


class _Stream(TextIOBase):
    encoding = "utf-8"

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        js("($0 === 1 ? $writeOut : $writeError)($raw($1))", self._descriptor, text)
        return len(text)

    def flush(self) -> None:
        js("$flush()")

    def reconfigure(self, *, encoding: str = "utf-8", line_buffering: bool = False) -> None:
        if encoding.lower() not in ("utf-8", "utf8"):
            raise ValueError("the streams of a compiled program are UTF-8")

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return js('!!$fs && process.getBuiltinModule("tty").isatty($0)', self._descriptor)


class _Input(_Stream):
    _bytes = None

    @property
    def buffer(self) -> BytesIO:
        """The rest of the input, which must be UTF-8."""
        if self._bytes is None:
            self._bytes = BytesIO(self.read().encode())
        return self._bytes

    def readline(self, size: Any = -1, /) -> Any:
        return _first_part(js("$readLine()"), size)

    def read(self, size: int | None = -1, /) -> str:
        size = -1 if size is None else size
        lines, length = [], 0
        while (size < 0 or length < size) and (line := self.readline()):
            lines.append(line)
            length += len(line)
        return _first_part("".join(lines), size)


def _first_part(text: str, size: int | None) -> str:
    """The first `size` characters of what was just read. The rest is put back."""
    if size is None or size < 0:
        return text
    js("($input.at -= $0.length)", text[size:])
    return text[:size]


__stdin__ = _Input(0)
__stdout__ = _Stream(1)
__stderr__ = _Stream(2)
stdin = __stdin__
stdout = __stdout__
stderr = __stderr__

# A statement goes with the first name in it: `print` and `input` look here only if they must.
js("($io.stdout = $0)", lambda: None if stdout is __stdout__ else stdout.write)
js("($io.stdin = $0)", lambda: None if stdin is __stdin__ else stdin.readline)


def exit(status: Any = None, /) -> NoReturn:
    raise SystemExit() if status is None else SystemExit(status)


def exception() -> BaseException | None:
    return js("$currentException()")


def exc_info() -> tuple[Any, Any, Any]:
    error = exception()
    return (None, None, None) if error is None else (type(error), error, error.__traceback__)


_recursion_limit = 1000


def getrecursionlimit() -> int:
    return _recursion_limit


def setrecursionlimit(limit: int, /) -> None:
    """A main script that mentions this starts on a large stack: see `$moveToLargeStack`."""
    global _recursion_limit
    _recursion_limit = limit


def set_int_max_str_digits(maxdigits: int) -> None:
    """An int of any length converts to text and back."""


def getdefaultencoding() -> str:
    return "utf-8"


def intern(string: str, /) -> str:
    return string
