"""Warnings on standard error, each once and without a place."""

from __future__ import annotations

from typing import Any

from transpile_hooks import js

filters: list[tuple[str, Any, Any]] = [
    ("ignore", None, (DeprecationWarning, PendingDeprecationWarning))
]
_shown: dict[str, None] = {}


def simplefilter(action: str, category: Any = Warning) -> None:
    filters.insert(0, (action, None, category))


def filterwarnings(action: str, message: str = "", category: Any = Warning) -> None:
    from re import IGNORECASE, compile

    filters.insert(0, (action, compile(message, IGNORECASE), category))


def warn(message: Any, category: Any = None, stacklevel: int = 1) -> None:
    warning = message if isinstance(message, Warning) else (category or UserWarning)(message)
    text = f"{type(warning).__name__}: {warning}\n"
    fitting = [
        rule[0]
        for rule in filters
        if isinstance(warning, rule[2]) and (not rule[1] or rule[1].match(str(warning)))
    ]
    action = fitting[0] if fitting else "default"
    if action == "error":
        raise warning
    if action == "always" or (action != "ignore" and text not in _shown):
        _shown[text] = None
        js("$writeError($0)", text)


class catch_warnings:
    def __enter__(self) -> None:
        self._filters = filters[:]

    def __exit__(self, *details: Any) -> None:
        filters[:] = self._filters
