"""Small facts about values that plugins and templates share."""

from __future__ import annotations


class PlainText(str):
    """Text that was never HTML, such as an attribute's value. A template escapes it."""

    __slots__ = ()


def number_text(number: float) -> str:
    """As Lua-ML prints a number: twelve digits, and no point for a whole one."""
    return f"{number:.12g}"


def encoded(text: str) -> bytes:
    """Bytes that are not UTF-8, such as half a character, survive a round trip through text."""
    return text.encode("utf-8", "surrogateescape")


def decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
