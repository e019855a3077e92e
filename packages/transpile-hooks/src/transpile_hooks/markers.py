"""What a program imports to reach JavaScript, as CPython sees it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def emit(template: str) -> Callable[[F], F]:
    """Compile the decorated function as `template`, with `$0`, `$1`… for its parameters.

    Under CPython the function's own body runs.
    """
    return lambda function: function


def js(template: str, *args: object) -> Any:
    """The value of a JavaScript expression in which `$0`, `$1`… stand for `args`."""
    raise RuntimeError(f"js({template!r}) runs only in a compiled program")


def import_js(module: str, name: str | None = None) -> Any:
    """A JavaScript module, or one export of it. Both arguments must be string literals."""
    raise RuntimeError(f"import_js({module!r}) runs only in a compiled program")


def to_python(value: object) -> Any:
    """A copy of a JavaScript value, with dicts for its plain objects and Maps."""
    return value


class JsError(Exception):
    """What JavaScript throws, or rejects a promise with."""

    name: str | None
    message: str | None
    code: Any
