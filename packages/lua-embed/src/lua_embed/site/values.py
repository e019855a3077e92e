"""Small facts about values that plugins and templates share."""

from __future__ import annotations


class PlainText(str):
    """Text that was never HTML, such as an attribute's value. A template escapes it."""

    __slots__ = ()


def number_text(number: float) -> str:
    """As Lua-ML prints a number: twelve digits, and no point for a whole one."""
    return f"{number:.12g}"
