"""Exceptions as text, in the form that an uncaught one has."""

from __future__ import annotations

import sys
from typing import Any

from transpile_hooks import js


def _chosen(exc: Any, value: Any) -> Any:
    return exc if value is None else value


def format_exception_only(exc: Any, /, value: Any = None) -> list[str]:
    error = _chosen(exc, value)
    if error is None:
        return ["NoneType: None\n"]
    return [f"{line}\n" for line in [js("$summary($0)", error), *getattr(error, "__notes__", [])]]


def format_exception(exc: Any, /, value: Any = None, tb: Any = None) -> list[str]:
    error = _chosen(exc, value)
    last = format_exception_only(error)
    if error is None:
        return last
    text = js("$formatException($0, new Set())", error)
    if not text.endswith("".join(last)):
        return text.splitlines(keepends=True)
    return text.removesuffix("".join(last)).splitlines(keepends=True) + last


def format_exc() -> str:
    return "".join(format_exception(sys.exception()))


def print_exception(exc: Any, /, value: Any = None, tb: Any = None, *, file: Any = None) -> None:
    (sys.stderr if file is None else file).write("".join(format_exception(exc, value)))


def print_exc(*, file: Any = None) -> None:
    print_exception(sys.exception(), file=file)
