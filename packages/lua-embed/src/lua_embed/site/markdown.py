"""Built-in Markdown: pyromark's CommonMark events, as the HTML that soupault's sites expect."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from itertools import cycle
from typing import Any
from urllib.parse import quote

import pyromark
from pyromark import Options

from lua_embed.site.config import Settings
from lua_embed.site.values import encoded

_EXTENSIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
)
_PLAIN = {
    "Paragraph": ("<p>", "</p>\n"),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "BlockQuote": ("<blockquote>\n", "</blockquote>\n"),
    "Item": ("<li>", "</li>\n"),
    "TableHead": ("<tr>\n", "</tr>\n"),
    "TableRow": ("<tr>\n", "</tr>\n"),
    "HtmlBlock": ("", ""),
}
_LEAVES = {"SoftBreak": "\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}


def render_markdown(source: str, settings: Settings) -> str:
    source = encoded(source).decode(errors="replace")
    return _Renderer(source, settings).render()


def _split(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _url(url: str) -> str:
    return escape(quote(url, safe="%!$&'()*+,;=:/?#@"))


class _Renderer:
    def __init__(self, source: str, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.out: list[str] = []
        self.open: list[tuple[str, Any, str, int]] = []
        """Each open tag's name, its details, its closing text, and where it starts in `out`."""
        self.columns: Iterator[str] = iter(())
        self.notes: dict[str, str] = {}
        self.references: dict[str, int] = {}

    def render(self) -> str:
        options = Options(0) if self.settings.markdown_strict_commonmark else _EXTENSIONS
        encoded = self.source.encode()
        for event, place in pyromark.events_with_range(self.source, options=options):
            kind, value = _split(event)
            if kind == "Start":
                tag, details = _split(value)
                if tag == "Strikethrough":
                    details = encoded.startswith(b"~~", place["start"])
                opening, closing = _PLAIN.get(tag) or self._tag(tag, details)
                self.open.append((tag, details, closing, len(self.out)))
                self.out.append(opening)
            elif kind == "End":
                self._close(*self.open.pop())
            else:
                self.out.append(_LEAVES.get(kind) or self._leaf(kind, value))
        return "".join(self.out) + self._endnotes()

    def _tag(self, tag: str, details: Any) -> tuple[str, str]:
        if tag == "Heading":
            return f"<{details['level'].lower()}>", f"</{details['level'].lower()}>\n"
        if tag == "List":
            start = "" if details in (None, 1) else f' start="{details}"'
            return ("<ul>\n", "</ul>\n") if details is None else (f"<ol{start}>\n", "</ol>\n")
        if tag in ("Link", "Image"):
            url = _url("mailto:" * (details["link_type"] == "Email") + details["dest_url"])
            title = f' title="{escape(details["title"])}"' if details["title"] else ""
            if tag == "Image":
                return f'<img src="{url}" alt="', f'"{title}>'
            return f'<a href="{url}"{title}>', "</a>"
        if tag == "CodeBlock":
            language = [*(_split(details)[1] or "").split(), ""][0]
            if language == "math" and not self.settings.markdown_strict_commonmark:
                as_html = self.settings.markdown_math_delimiters_html
                return ('<div class="math-display">', "</div>") if as_html else ("\\[\n", "\\]\n")
            named = f' class="language-{escape(language)}"' if language else ""
            return f"<pre><code{named}>", "</code></pre>\n"
        if tag == "Table":
            self.columns = cycle(details)
            return '<div role="region"><table>\n', "</table></div>"
        if tag == "TableCell":
            cell, side = "th" if self.open[-1][0] == "TableHead" else "td", next(self.columns)
            aligned = "" if side in ("None", None) else f' class="{side.lower()}"'
            return f"<{cell}{aligned}>", f"</{cell}>\n"
        if tag == "Strikethrough":
            return ("<del>", "</del>") if details else ("~", "~")
        return "", ""

    def _close(self, tag: str, details: Any, closing: str, start: int) -> None:
        if tag == "Image":
            inside = "".join(self.out[start + 1 :])
            self.out[start + 1 :] = [re.sub(r"<[^>]*>", "", inside).replace('"', "&quot;")]
        elif tag == "FootnoteDefinition":
            self.notes[details.casefold()] = "".join(self.out[start:])
            del self.out[start:]
        self.out.append(closing)

    def _leaf(self, kind: str, value: Any) -> str:
        if kind == "Text":
            tag, details, _, _ = self.open[-1]
            literal = tag in ("CodeBlock", "HtmlBlock", "Image") or (
                tag == "Link" and details["link_type"] in ("Autolink", "Email")
            )
            return escape(value if literal else self._smarten(value), quote=False)
        if kind == "Code":
            return f"<code>{escape(value, quote=False)}</code>"
        if kind in ("InlineMath", "DisplayMath"):
            style, formula = kind.removesuffix("Math").lower(), escape(value, quote=False)
            if self.settings.markdown_math_delimiters_html:
                return f'<span class="math-{style}">{formula}</span>'
            return f"\\({formula}\\)" if style == "inline" else f"\\[{formula}\\]"
        if kind == "TaskListMarker":
            item = max([n for n, opened in enumerate(self.open) if opened[0] == "Item"])
            start = self.open[item][3]
            self.out[start] += (
                f'<div class="task"><input type="checkbox" disabled{" checked" * value}><div>'
            )
            self.open[item] = "Item", None, "</div></div></li>\n", start
            return ""
        if kind == "FootnoteReference":
            label = value.casefold()
            count = self.references[label] = self.references.get(label, 0) + 1
            name, number = _note_id(label), list(self.references).index(label) + 1
            return (
                f'<sup><a href="#{_url(name)}" id="ref-{count}-{escape(name)}" '
                f'role="doc-noteref" class="fn-label">[{number}]</a></sup>'
            )
        return str(value)

    def _smarten(self, text: str) -> str:
        settings = self.settings
        if not settings.markdown_smart_punctuation:
            return text
        if settings.markdown_smart_quotes and '"' in text:
            text = re.sub('"', self._quote, text)
        if settings.markdown_smart_apostrophe:
            text = text.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}")
        if settings.markdown_smart_dashes:
            text = text.replace("---", "\N{EM DASH}").replace("--", "\N{EN DASH}")
        return text.replace("...", "…") if settings.markdown_smart_ellipsis else text

    def _quote(self, found: re.Match[str]) -> str:
        """A quote opens after a space or a bracket, also when markup lies in between."""
        before = found.string[: found.start()][-1:]
        if not before:
            start = next(at for tag, _, _, at in reversed(self.open) if tag not in _INLINE)
            earlier = [
                re.sub(r"<[^>]*>", "", piece) for piece in self.out[max(start, len(self.out) - 8) :]
            ]
            before = "".join(earlier)[-1:]
        return "“" if not before or before.isspace() or before in "([{-/='" else "”"

    def _endnotes(self) -> str:
        items = []
        for label, count in self.references.items():
            name = _note_id(label)
            back = [
                f'<a href="#ref-{n}-{_url(name)}" role="doc-backlink" class="fn-label">'
                f"\u21a9\ufe0e\ufe0e{f'<sup>{n}</sup>' * (count > 1)}</a>"
                for n in range(1, count + 1)
            ]
            note = self.notes.get(label, "")
            items.append(f'<li id="{escape(name)}">\n{note}<span>{"".join(back)}</span></li>')
        return (
            f'<section role="doc-endnotes"><ol>\n{"".join(items)}</ol></section>\n' if items else ""
        )


_INLINE = ("Emphasis", "Strong", "Link", "Image", "Strikethrough")


def _note_id(label: str) -> str:
    return "fn-" + re.sub(r"[ \t]", "-", label)
