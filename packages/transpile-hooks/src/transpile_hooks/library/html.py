"""Text made safe for HTML."""

from __future__ import annotations


def escape(s: str, quote: bool = True) -> str:
    marks = {38: "&amp;", 60: "&lt;", 62: "&gt;"}
    return s.translate(marks | {34: "&quot;", 39: "&#x27;"} if quote else marks)
